//! Security groups, subnets and storage.

mod rules;

lints! {
    duplicate_security_group_rule: "duplicate-security-group-rule", Error, Either;
    multiple_cluster_security_groups: "multiple-cluster-security-groups", Warning, Either;
    wrong_subnet_kind: "wrong-subnet-kind", Error, Either;
    control_plane_subnets: "control-plane-subnets", Error, EitherInPart;
    efs_unreachable: "efs-unreachable", Warning, Either;
}
