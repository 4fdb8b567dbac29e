//! The source address that identifies a provider.

use std::fmt;

/// The public registries serve the same providers under the same names.
const PUBLIC_HOSTS: [&str; 2] = ["registry.terraform.io", "registry.opentofu.org"];
const DEFAULT_NAMESPACE: &str = "hashicorp";

/// Such as `hashicorp/aws`. Providers of one type in two namespaces, such as `alekc/kubectl` and
/// `gavinbunney/kubectl`, are unrelated.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProviderAddress {
    /// None for either public registry.
    host: Option<String>,
    namespace: String,
    type_name: String,
}

impl ProviderAddress {
    /// Reads `aws`, `hashicorp/aws` or `registry.terraform.io/hashicorp/aws`, in any case.
    pub fn parse(source: &str) -> Option<ProviderAddress> {
        let source = source.to_lowercase();
        let parts: Vec<&str> = source.split('/').collect();
        if parts.contains(&"") {
            return None;
        }
        match parts[..] {
            [type_name] => Some(ProviderAddress::implied(type_name)),
            [namespace, type_name] => Some(ProviderAddress::new(None, namespace, type_name)),
            [host, namespace, type_name] if PUBLIC_HOSTS.contains(&host) => {
                Some(ProviderAddress::new(None, namespace, type_name))
            }
            [host, namespace, type_name] => Some(ProviderAddress::new(Some(host), namespace, type_name)),
            _ => None,
        }
    }

    /// What a local name means in a module that gives no `source` for it.
    pub fn implied(local_name: &str) -> ProviderAddress {
        if local_name == "terraform" {
            return ProviderAddress::new(Some("terraform.io"), "builtin", local_name);
        }
        ProviderAddress::new(None, DEFAULT_NAMESPACE, local_name)
    }

    fn new(host: Option<&str>, namespace: &str, type_name: &str) -> ProviderAddress {
        ProviderAddress { host: host.map(String::from), namespace: namespace.into(), type_name: type_name.into() }
    }

    /// The last part, such as `aws`.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// Whether it is HashiCorp's provider of this type, from a public registry.
    pub fn is_hashicorp(&self, type_name: &str) -> bool {
        self.host.is_none() && self.namespace == DEFAULT_NAMESPACE && self.type_name == type_name
    }
}

/// The usual source of a provider that is common beside EKS, if `address` wrongly takes it for HashiCorp's.
pub fn published_elsewhere(address: &ProviderAddress) -> Option<&'static str> {
    let sources = [("datadog", "datadog/datadog"), ("flux", "fluxcd/flux"), ("kubectl", "gavinbunney/kubectl")];
    sources.into_iter().find(|(type_name, _)| address.is_hashicorp(type_name)).map(|(_, source)| source)
}

impl fmt::Display for ProviderAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(host) = &self.host {
            write!(f, "{host}/")?;
        }
        write!(f, "{}/{}", self.namespace, self.type_name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_public_provider_is_one_address() {
        for source in
            ["aws", "HashiCorp/AWS", "registry.terraform.io/hashicorp/aws", "registry.opentofu.org/hashicorp/aws"]
        {
            assert_eq!(ProviderAddress::parse(source), Some(ProviderAddress::implied("aws")), "{source}");
        }
        assert_eq!(
            ProviderAddress::parse("terraform.io/builtin/terraform"),
            Some(ProviderAddress::implied("terraform"))
        );
    }

    #[test]
    fn namespaces_and_private_hosts_keep_providers_apart() {
        assert_ne!(ProviderAddress::parse("alekc/kubectl"), ProviderAddress::parse("gavinbunney/kubectl"));
        let private = ProviderAddress::parse("example.com/hashicorp/aws").unwrap();
        assert!(!private.is_hashicorp("aws"));
        assert_eq!(private.to_string(), "example.com/hashicorp/aws");
    }

    #[test]
    fn a_malformed_source_is_no_address() {
        for source in ["", "hashicorp/", "a/b/c/d"] {
            assert_eq!(ProviderAddress::parse(source), None, "{source}");
        }
    }
}
