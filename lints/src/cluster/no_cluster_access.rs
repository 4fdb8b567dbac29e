//! A new cluster that the Terraform run which creates it cannot use.

use ekslint_model::{At, Deployment, Finding, Resource};

use crate::eks::{self, ACCESS_ENTRY};

const BOOTSTRAP: &str = "access_config.0.bootstrap_cluster_creator_admin_permissions";

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let may_be_standard = |entry: &Resource| entry.attribute("type").as_str().is_none_or(|name| name == "STANDARD");
    // A cluster that was created before the eks module 20 keeps its creator's access.
    if deployment.looks_deployed
        || !deployment.lists_all(&[ACCESS_ENTRY])
        || deployment.resources(ACCESS_ENTRY).any(may_be_standard)
    {
        return Vec::new();
    }
    let finding = |resource: &Resource| {
        let cluster = eks::target_cluster(deployment, resource)?;
        (cluster.is_created() && cluster.attribute(BOOTSTRAP).as_bool() == Some(false)).then(|| {
            Finding::warning(At::attribute(cluster, BOOTSTRAP), "nobody has access to this new cluster, yet the same run creates Kubernetes objects in it")
                .related(At::resource(resource), "this is refused as Unauthorized")
                .help("set enable_cluster_creator_admin_permissions = true in the eks module, or add an access entry with an admin policy")
        })
    };
    eks::kubernetes_resources(deployment).filter_map(finding).collect()
}
