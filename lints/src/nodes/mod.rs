//! Node groups, their images and their launch templates.

lints! {
    launch_template_drift: "launch-template-drift", Error, Either;
    nodes_before_cni: "nodes-before-cni", Error, Either;
    node_group_size: "node-group-size", Error, EitherInPart;
    ami_unsupported: "ami-unsupported", Error, Either;
    ami_architecture: "ami-architecture", Error, Either;
    user_data_mismatch: "user-data-mismatch", Error, Either;
    launch_template_conflict: "launch-template-conflict", Error, Either;
    reserved_node_label: "reserved-node-label", Error, Either;
    node_version_skew: "node-version-skew", Error, EitherInPart;
    metadata_hop_limit: "metadata-hop-limit", Warning, Either;
    instance_refresh_never_starts: "instance-refresh-never-starts", Warning, Either;
}
