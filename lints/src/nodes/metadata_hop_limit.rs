//! Pods that need the instance metadata service, on nodes that keep it from them.

use ekslint_model::{At, Deployment, Finding, Lookup, Resource, Value};

use crate::eks::{self, ADDON, AUTOSCALING_GROUP, NODE_GROUP};

const ASSOCIATION: &str = "aws_eks_pod_identity_association";
/// The settings with which the controller finds its VPC, or reaches the metadata service anyway.
const VPC_SETTINGS: [&str; 4] = ["vpcId", "vpcTags", "aws-vpc-", "hostNetwork"];

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let mut groups = deployment.resources(NODE_GROUP).chain(deployment.resources(AUTOSCALING_GROUP)).peekable();
    if groups.peek().is_none()
        || !deployment.lists_all(&[NODE_GROUP, AUTOSCALING_GROUP])
        || !groups.all(|group| blocks_pods(deployment, group))
    {
        return Vec::new();
    }
    let why = "every node group has a metadata hop limit of 1, which keeps pods from the metadata service";
    let controllers = deployment.resources("helm_release").filter(|release| lacks_vpc(release)).map(|release| {
        Finding::warning(
            At::attribute(release, "chart"),
            "the load balancer controller is given no VPC id, and cannot look it up",
        )
        .help("set the chart's vpcId and region values")
        .note(why)
    });
    let may_be_associated = !deployment.lists_all(&[ASSOCIATION])
        || deployment
            .resources(ASSOCIATION)
            .any(|link| link.attribute("service_account").as_str().is_none_or(|name| name.contains("ebs")));
    let drivers = deployment.resources(ADDON).filter(|addon| !may_be_associated && lacks_role(addon)).map(|addon| {
        Finding::warning(
            At::attribute(addon, "addon_name"),
            "the EBS CSI driver has no role of its own, and cannot use the node's",
        )
        .help("give the add-on a pod_identity_association or a service_account_role_arn")
        .note(why)
    });
    controllers.chain(drivers).collect()
}

fn blocks_pods(deployment: &Deployment, group: &Resource) -> bool {
    match eks::launch_template(deployment, group) {
        Some(template) => {
            let options = template.attribute("metadata_options.0");
            options.at("http_put_response_hop_limit").as_i64() == Some(1)
                && options.at("http_tokens").as_str() != Some("optional")
        }
        None => {
            group.attribute("launch_template").is_blank()
                && group.attribute("ami_type").as_str().is_some_and(|name| name.starts_with("AL2023_"))
        }
    }
}

/// Whether a text is known, and mentions none of these.
fn is_without(text: &Value, words: &[&str]) -> bool {
    text.is_null() || text.as_str().is_some_and(|text| !words.iter().any(|word| text.contains(word)))
}

fn lacks_vpc(release: &Resource) -> bool {
    let all = |name, test: &dyn Fn(Value) -> bool| {
        Some(release.configured(name)).is_some_and(|list| list.is_known() && list.items().all(test))
    };
    release.attribute("chart").as_str().is_some_and(|chart| chart.ends_with("aws-load-balancer-controller"))
        && all("values", &|text| is_without(&text, &VPC_SETTINGS))
        && ["set", "set_sensitive"]
            .into_iter()
            .all(|name| all(name, &|setting| is_without(&setting.at("name"), &VPC_SETTINGS)))
}

fn lacks_role(addon: &Resource) -> bool {
    addon.attribute("addon_name").as_str() == Some("aws-ebs-csi-driver")
        && addon.attribute("service_account_role_arn").is_blank()
        && addon.attribute("pod_identity_association").is_blank()
        && is_without(&addon.argument("configuration_values"), &["role-arn", "hostNetwork"])
}
