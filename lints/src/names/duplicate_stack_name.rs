//! Two CloudFormation stacks with one name.

use ekslint_model::{At, Deployment, Finding, Lookup, Resource};

use crate::common::{collide, repeats};

const HELP: &str =
    "give each stack its own name; in eks-blueprints-addons, upgrade to 1.18.1 or set observability_tag = null";

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let stacks = deployment.resources("aws_cloudformation_stack").filter(|stack| !stack.attribute("name").is_blank());
    let keyed =
        stacks.clone().filter_map(|stack| Some(((stack.region_key()?, stack.attribute("name").identity()?), stack)));
    let duplicate = |(first, second): (&Resource, &Resource)| {
        let (first, second) = if second.is_created() { (first, second) } else { (second, first) };
        let name = second.attribute("name");
        Finding::error(
            At::attribute(second, "name"),
            format!("two CloudFormation stacks in one region are both named {name}"),
        )
        .label("names the second stack")
        .end_label("the stack is named here")
        .related(At::attribute(first, "name"), format!("names {}", first.address))
        .help(HELP)
    };
    let duplicates = repeats(keyed).into_iter().filter(|(first, second)| collide(first, second)).map(duplicate);
    duplicates.chain(stacks.filter_map(across_roots)).collect()
}

fn across_roots(stack: &Resource) -> Option<Finding> {
    let (name, region) = (stack.attribute("name"), stack.region());
    let finding = Finding::warning(
        At::attribute(stack, "name"),
        format!("another root also has a stack named {name} in {region}"),
    )
    .help(HELP)
    .note("this is harmless if the two roots use different accounts")
    .if_another_root_claims(format!("{} {}", region.as_str()?, name.as_str()?));
    Some(finding).filter(|_| stack.is_created())
}
