//! The control plane, its add-ons and access to it.

lints! {
    kubernetes_version_invalid: "kubernetes-version-invalid", Error, Either;
    kubernetes_version_retired: "kubernetes-version-retired", Warning, Either;
    duplicate_access_entry: "duplicate-access-entry", Error, EitherInPart;
    invalid_access_entry: "invalid-access-entry", Error, Either;
    no_cluster_access: "no-cluster-access", Warning, Source;
    cluster_read_too_early: "cluster-read-too-early", Error, Source;
    unknown_provider_config: "unknown-provider-config", Error, EitherInPart;
    addon_before_nodes: "addon-before-nodes", Error, Either;
    auto_mode_conflict: "auto-mode-conflict", Error, Either;
    invalid_eks_argument: "invalid-eks-argument", Error, EitherInPart;
}
