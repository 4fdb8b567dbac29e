//! User data that does not suit who chooses the image.

use base64::Engine;
use ekslint_model::{At, Deployment, Finding, Lookup, ModuleInstance, Resource};

use crate::eks::{self, NODE_GROUP, System};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let renderers: rustc_hash::FxHashMap<_, _> =
        eks::user_data_modules(deployment).map(|(_, module)| (module.parent, module)).collect();
    let finding = |group: &Resource| {
        let template = eks::launch_template(deployment, group)
            .filter(|template| group.is_created() || template.applies("user_data"))?;
        let (image, user_data) = (template.attribute("image_id"), template.attribute("user_data"));
        if eks::is_set(&image) && user_data.is_blank() {
            let finding = Finding::warning(
                At::resource(template).value(&image),
                "nodes with this image get no user data, so they may never join the cluster",
            )
            .label("EKS does not bootstrap an image that you name")
            .help("set enable_bootstrap_user_data = true in the eks module, or give the launch template user_data")
            .note("this is harmless if the image joins the cluster by itself");
            return Some(finding);
        }
        if !image.is_blank() || !eks::has_amazon_linux_type(deployment, group) {
            return None;
        }
        let flag = renderers.get(&Some(template.module)).and_then(|module| bootstrap_flag(module));
        let at = match flag {
            Some(flag) => At::resource(template).value(flag),
            None if user_data.as_str().is_some_and(is_not_mime) => At::attribute(template, "user_data"),
            None => return None,
        };
        let finding = Finding::error(at, "EKS needs MIME multipart user data for its own Amazon Linux images")
            .label("gives user data that is not MIME")
            .help("in the eks module, use enable_bootstrap_user_data only with ami_id; otherwise wrap the script with the cloudinit_config data source");
        Some(finding)
    };
    deployment.resources(NODE_GROUP).filter_map(finding).collect()
}

/// The input that makes a module render a bare bootstrap script.
fn bootstrap_flag(module: &ModuleInstance) -> Option<&ekslint_model::Value> {
    let flag = module.input("enable_bootstrap_user_data").filter(|flag| flag.as_bool() == Some(true));
    flag.filter(|_| eks::user_data_system(module) == Some(System::AmazonLinux2))
}

fn is_not_mime(encoded: &str) -> bool {
    let text =
        base64::engine::general_purpose::STANDARD.decode(encoded).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    text.is_some_and(|text| !text.trim().is_empty() && !text.to_lowercase().contains("multipart/"))
}
