//! Authentication modes that EKS refuses to create, to change to, or to use access entries with.

use ekslint_model::{Action, At, Deployment, Finding, Resource};

use crate::eks::{self, ACCESS_ENTRY, CLUSTER};

const MODE: &str = "access_config.0.authentication_mode";
/// The only way that the mode can change, one step at a time.
const ORDER: [&str; 3] = ["CONFIG_MAP", "API_AND_CONFIG_MAP", "API"];

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let entries = eks::by_cluster(deployment, ACCESS_ENTRY);
    let finding = |cluster: &Resource| {
        let (at, mode) = (At::attribute(cluster, MODE), cluster.attribute(MODE));
        let step = |mode: &ekslint_model::Value| ORDER.iter().position(|name| mode.as_str() == Some(name));
        let (from, to) = (step(&cluster.prior(MODE)).filter(|_| cluster.action == Action::Update), step(&mode)?);
        let use_both = "set authentication_mode = \"API_AND_CONFIG_MAP\"";
        let has_new_entry =
            || entries.get(cluster.address.as_str()).is_some_and(|own| own.iter().any(|entry| entry.is_created()));
        let lacks_admin =
            cluster.attribute("access_config.0.bootstrap_cluster_creator_admin_permissions").as_bool() == Some(false);
        Some(match (from, to) {
            (Some(0), 2) => Finding::error(at, "EKS cannot go from CONFIG_MAP to API in one step")
                .help(format!("{use_both} and apply, then change it to \"API\"")),
            (Some(from), to) if from > to => {
                Finding::error(at, format!("EKS cannot go back from {} to {}", ORDER[from], ORDER[to]))
                    .help(format!("set authentication_mode = \"{}\"", ORDER[from]))
            }
            (_, 0) if has_new_entry() => {
                Finding::error(at, "access entries need a cluster that is not in CONFIG_MAP mode").help(use_both)
            }
            (_, 0) if cluster.is_created() && lacks_admin => {
                Finding::error(at, "EKS refuses to create a CONFIG_MAP cluster whose creator has no access")
                    .help(use_both)
                    .on_first_apply()
            }
            (_, 0) if eks::is_auto_mode(cluster) => {
                Finding::warning(at, "Auto Mode needs a cluster that is not in CONFIG_MAP mode").help(use_both)
            }
            _ => return None,
        })
    };
    deployment.resources(CLUSTER).filter_map(finding).collect()
}
