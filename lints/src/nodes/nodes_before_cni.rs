//! Managed nodes on a new cluster that has no CNI yet.

use ekslint_model::{At, Deployment, Finding, Resource};

use crate::eks::{self, ADDON, CLUSTER, NODE_GROUP};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let (groups, addons) = (eks::by_cluster(deployment, NODE_GROUP), eks::by_cluster(deployment, ADDON));
    let is_other_cni = |release: &Resource| {
        release
            .attribute("chart")
            .as_str()
            .is_none_or(|chart| ["cilium", "calico", "tigera", "cni"].iter().any(|name| chart.contains(name)))
    };
    let may_have_other_cni = deployment.resources("helm_release").any(is_other_cni)
        || !deployment.lists_all(&[ADDON])
        || deployment
            .resources(ADDON)
            .any(|addon| addon.attribute("addon_name").as_str().is_none() || deployment.cluster_of(addon).is_none());
    let finding = |cluster: &Resource| {
        let bootstrap = cluster.attribute("bootstrap_self_managed_addons");
        let groups = groups
            .get(cluster.address.as_str())
            .filter(|_| cluster.is_created() && bootstrap.as_bool() == Some(false))?;
        let mut groups = groups.iter().filter(|group| eks::starts_nodes(group));
        let mut addons = addons.get(cluster.address.as_str()).into_iter().flatten();
        let Some(cni) = addons.find(|addon| addon.attribute("addon_name").as_str() == Some("vpc-cni")) else {
            let finding = Finding::warning(
                At::resource(cluster).value(&bootstrap),
                "this cluster starts with no CNI, so its nodes never become ready",
            )
            .help("add the vpc-cni add-on (with before_compute = true in the eks module), and kube-proxy and coredns")
            .note("this is harmless if something else installs a CNI while the nodes start");
            return groups.next().filter(|_| !may_have_other_cni && !deployment.looks_deployed).map(|_| finding);
        };
        let group = groups.find(|group| deployment.waits_for(cni, group) == Some(true))?;
        let finding = Finding::error(
            At::attribute(cni, "addon_name"),
            "vpc-cni waits for the nodes, which cannot become ready without it",
        )
        .label(format!("is created after {}", group.block_address()))
        .end_label("the add-on")
        .help(
            "set before_compute = true on vpc-cni in the eks module; on your own aws_eks_addon, remove its depends_on",
        );
        Some(finding.on_first_apply())
    };
    deployment.resources(CLUSTER).filter_map(finding).collect()
}
