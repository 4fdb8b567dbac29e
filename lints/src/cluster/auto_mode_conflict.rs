//! Auto Mode settings that must agree and do not.

use ekslint_model::{At, Deployment, Finding, Resource};

use crate::eks::{self, CLUSTER};

const FLAGS: [&str; 3] = [
    "compute_config.0.enabled",
    "kubernetes_network_config.0.elastic_load_balancing.0.enabled",
    "storage_config.0.block_storage.0.enabled",
];

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let finding = |cluster: &Resource| {
        let flags = FLAGS.map(|path| cluster.configured(path));
        let is_off =
            |flag: &ekslint_model::Value| flag.as_bool() == Some(false) || (flag.is_null() && cluster.is_created());
        let on = flags.iter().find(|flag| flag.as_bool() == Some(true))?;
        if let Some(off) = flags.iter().find(|flag| is_off(flag)) {
            let at = if off.is_null() {
                At::resource(cluster).value(on)
            } else {
                At::resource(cluster).value(off).value(on)
            };
            let finding = Finding::error(at, "Auto Mode's compute, load balancing and block storage must all be on or all be off")
                .help("give compute_config, kubernetes_network_config.elastic_load_balancing and storage_config.block_storage the same `enabled`");
            return Some(finding);
        }
        let bootstrap = cluster.attribute("bootstrap_self_managed_addons");
        (cluster.is_created() && eks::is_auto_mode(cluster) && bootstrap.as_bool() == Some(true)).then(|| {
            Finding::error(
                At::resource(cluster).value(&bootstrap).value(on),
                "a new Auto Mode cluster must not bootstrap the self-managed add-ons",
            )
            .help(
                "set bootstrap_self_managed_addons = false; on a live cluster that would replace it, so leave it there",
            )
            .on_first_apply()
        })
    };
    deployment.resources(CLUSTER).filter_map(finding).collect()
}
