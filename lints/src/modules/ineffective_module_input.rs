//! Node group inputs that the module accepts and then, under the other settings, does not use.

use ekslint_model::{At, Deployment, Finding, Lookup, ModuleId, ModuleInstance, Resource, Value};
use rustc_hash::FxHashSet;

use crate::common::is_blank_or_false;
use crate::eks::{self, NODE_GROUP, System};

const TEMPLATE_INPUTS: [&str; 7] = [
    "ami_id",
    "block_device_mappings",
    "key_name",
    "metadata_options",
    "network_interfaces",
    "user_data_template_path",
    "vpc_security_group_ids",
];
const USER_DATA_INPUTS: [&str; 5] = [
    "pre_bootstrap_user_data",
    "post_bootstrap_user_data",
    "bootstrap_extra_args",
    "cloudinit_pre_nodeadm",
    "cloudinit_post_nodeadm",
];

/// An input of one module instance, and why it has no effect there; none if it has one.
type Verdict = (ModuleId, &'static str, Value, Option<(&'static str, &'static str)>);

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let groups = deployment
        .resources(NODE_GROUP)
        .filter(|group| deployment[group.module].input("enable_bootstrap_user_data").is_some());
    let untemplated: FxHashSet<_> =
        groups.clone().filter(|group| !eks::has_launch_template(group)).map(|group| Some(group.module)).collect();
    let renderers = eks::user_data_modules(deployment).filter(|(_, module)| !untemplated.contains(&module.parent));
    let verdicts: Vec<Verdict> = groups
        .flat_map(|group| of_group(deployment, group))
        .chain(renderers.flat_map(|(id, module)| of_user_data(id, module)))
        .collect();
    let written = verdicts
        .into_iter()
        .filter(|(_, _, value, _)| is_meant(value))
        .filter_map(|verdict| Some((deployment.written_at(&verdict.2)?, verdict)));
    let (idle, used): (Vec<_>, Vec<_>) = written.partition(|(_, verdict)| verdict.3.is_some());
    // A default for all groups is right if any of them uses it.
    let used: FxHashSet<_> = used.into_iter().map(|(span, (_, name, ..))| (span, name)).collect();
    let finding = |(module, name, value, verdict): Verdict| {
        let (why, help) = verdict?;
        Some(
            Finding::warning(At::module(deployment, module).value(&value), format!("`{name}` has no effect {why}"))
                .label("is dropped without a word")
                .help(help),
        )
    };
    idle.into_iter()
        .filter(|(span, (_, name, ..))| !used.contains(&(*span, *name)))
        .filter_map(|(_, verdict)| finding(verdict))
        .collect()
}

fn is_meant(value: &Value) -> bool {
    (value.is_given() || value.is_unknown()) && value.as_str().is_none_or(|text| !text.trim().is_empty())
}

fn of_group(deployment: &Deployment, group: &Resource) -> Vec<Verdict> {
    let module = &deployment[group.module];
    // The eks module adds its own group to this list, so only the user's key shows that they asked for any.
    let input = |name| match name {
        "vpc_security_group_ids" => eks::group_setting(deployment, group.module, name),
        _ => module.input(name).cloned(),
    };
    let verdict =
        |name, is_idle: bool, why, help| Some((group.module, name, input(name)?, is_idle.then_some((why, help))));
    let mappings = eks::launch_template(deployment, group)
        .map(|template| template.attribute("block_device_mappings"))
        .unwrap_or_else(Value::null);
    let has_same_size = |size: &Value| {
        !mappings.is_known()
            || mappings
                .items()
                .map(|mapping| mapping.at("ebs.0.volume_size"))
                .any(|own| !own.is_known() || own.is_same_as(size))
    };
    let drops_size = eks::has_launch_template(group)
        && group.argument("disk_size").is_null()
        && !module.input("disk_size").is_some_and(has_same_size);
    let is_latest = module.input("use_latest_ami_release_version").and_then(Value::as_bool) == Some(true);
    let lacks_template = group.argument("launch_template").is_blank();
    let help = "remove it, or let the module make its launch template (use_custom_launch_template = true), which replaces the group";
    // With a template, the module that renders the user data decides about those inputs.
    let template_inputs = TEMPLATE_INPUTS
        .iter()
        .chain(USER_DATA_INPUTS.iter().filter(|_| lacks_template))
        .map(|name| verdict(name, lacks_template, "without a launch template", help));
    let others = [
        verdict(
            "disk_size",
            drops_size,
            "while the group has a launch template",
            "size the disk in the template, which rolls the nodes: block_device_mappings = { xvda = { device_name = \"/dev/xvda\", ebs = { volume_size = SIZE } } }",
        ),
        verdict(
            "ami_release_version",
            is_latest,
            "while use_latest_ami_release_version is true",
            "set use_latest_ami_release_version = false",
        ),
    ];
    template_inputs.chain(others).flatten().collect()
}

fn of_user_data(id: ModuleId, module: &ModuleInstance) -> Vec<Verdict> {
    let system = eks::user_data_system(module);
    let is_unbootstrapped = module.input("enable_bootstrap_user_data").is_some_and(is_blank_or_false);
    let verdict = |name| {
        let idle = match (system, name) {
            (
                Some(System::AmazonLinux2023),
                "pre_bootstrap_user_data" | "post_bootstrap_user_data" | "bootstrap_extra_args",
            ) => Some(("on AL2023", "pass scripts and NodeConfig documents in cloudinit_pre_nodeadm instead")),
            (Some(System::AmazonLinux2), "post_bootstrap_user_data" | "bootstrap_extra_args")
            | (Some(System::AmazonLinux2023), "cloudinit_post_nodeadm")
                if is_unbootstrapped =>
            {
                Some((
                    "while EKS bootstraps the nodes",
                    "set ami_id and enable_bootstrap_user_data = true, or run it before the bootstrap",
                ))
            }
            (Some(System::AmazonLinux2 | System::Other), "cloudinit_pre_nodeadm" | "cloudinit_post_nodeadm") => Some((
                "unless the AMI type is AL2023",
                "set ami_type to an AL2023 type, which replaces the group, or remove it",
            )),
            _ => None,
        };
        Some((id, name, module.input(name)?.clone(), idle))
    };
    USER_DATA_INPUTS.into_iter().filter_map(verdict).collect()
}
