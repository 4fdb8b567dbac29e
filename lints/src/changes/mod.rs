//! What a plan does to a live cluster.

lints! {
    plan_errored: "plan-errored", Error, Plan;
    cluster_replaced: "cluster-replaced", Error, Plan;
    node_group_replaced: "node-group-replaced", Warning, Plan;
    policy_detached: "policy-detached", Error, Plan;
    replacement_name_collision: "replacement-name-collision", Error, Plan;
    missing_moved_block: "missing-moved-block", Warning, Plan;
    kubernetes_version_skip: "kubernetes-version-skip", Error, Plan;
    authentication_mode: "authentication-mode", Error, EitherInPart;
}
