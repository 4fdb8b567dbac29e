//! Amazon Linux 2 on a Kubernetes version that has no such image.

use ekslint_facts::kubernetes::{LAST_WITH_AMAZON_LINUX_2, Minor};
use ekslint_model::{At, Deployment, Finding, Resource};

use crate::eks::{self, NODE_GROUP};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let groups: Vec<_> = deployment
        .resources(NODE_GROUP)
        .filter_map(|group| Some((group.module, node_group(deployment, group)?)))
        .collect();
    let modules: rustc_hash::FxHashSet<_> =
        groups.iter().map(|(module, _)| *module).filter(|&module| deployment[module].is_third_party).collect();
    let parameters =
        deployment.data_sources("aws_ssm_parameter").filter(|parameter| !modules.contains(&parameter.module));
    parameters.filter_map(image_parameter).chain(groups.into_iter().map(|(_, finding)| finding)).collect()
}

fn finding(at: At, version: Minor) -> Option<Finding> {
    let finding = Finding::error(
        at,
        format!("there is no Amazon Linux 2 image for Kubernetes {version}; the last is {LAST_WITH_AMAZON_LINUX_2}"),
    )
    .help("use an AL2023 or Bottlerocket image, such as ami_type = \"AL2023_x86_64_STANDARD\"")
    .note("that replaces the nodes, and AL2023 does not run the AL2 bootstrap inputs");
    Some(finding).filter(|_| version > LAST_WITH_AMAZON_LINUX_2)
}

fn node_group(deployment: &Deployment, group: &Resource) -> Option<Finding> {
    let ami_type = Some(group.attribute("ami_type"))
        .filter(|ami_type| ami_type.as_str().is_some_and(|name| name.starts_with("AL2_")))?;
    let own = group.attribute("version");
    if eks::minor(&own).is_some() {
        let at = At::resource(group).value(&ami_type).value(&own);
        return finding(at, eks::minor(&own)?).filter(|_| group.applies("version") || group.applies("ami_type"));
    }
    // A new group with no version takes the cluster's.
    let version = deployment
        .cluster_of(group)
        .filter(|_| group.is_created() && group.argument("version").is_null())?
        .attribute("version");
    finding(At::resource(group).value(&ami_type).value(&version), eks::minor(&version)?).map(Finding::on_first_apply)
}

fn image_parameter(parameter: &Resource) -> Option<Finding> {
    let name = parameter.attribute("name");
    let (version, rest) =
        name.as_str().filter(|_| !name.sensitive)?.strip_prefix("/aws/service/eks/optimized-ami/")?.split_once('/')?;
    let is_amazon_linux_2 = rest.starts_with("amazon-linux-2/") || rest.starts_with("amazon-linux-2-");
    finding(At::attribute(parameter, "name"), Minor::parse(version).filter(|_| is_amazon_linux_2)?)
}
