//! A Kubernetes version that is not `1.` and two digits.

use ekslint_facts::kubernetes::Minor;
use ekslint_model::{At, Deployment, Finding, Fix, Resource};

use crate::eks::{CLUSTER, NODE_GROUP};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let finding = |resource: &Resource| {
        let version = resource.attribute("version");
        let text = version
            .as_str()
            .filter(|text| !text.is_empty() && Minor::parse(text).is_none() && resource.applies("version"))?;
        let finding = Finding::error(
            At::attribute(resource, "version"),
            format!("{version} is not a Kubernetes version that EKS accepts"),
        );
        let unquoted = deployment
            .literal_of(&version)
            .filter(|(_, written)| Minor::parse(written).is_some() && written.trim_end_matches('0') == text);
        Some(match unquoted {
            Some((span, written)) => finding
                .label("a number loses its last zero")
                .help(format!("write \"{written}\" in quotes"))
                .fix(Some(Fix::safe(format!("quote {written}"), span, format!("\"{written}\"")))),
            None => finding.help("write the major and minor version only, in quotes, such as \"1.34\""),
        })
    };
    deployment.resources(CLUSTER).chain(deployment.resources(NODE_GROUP)).filter_map(finding).collect()
}
