//! Attributes that follow from the configuration although it does not set them.

use ekslint_model::{Lookup, Mode};
use ekslint_value::{Hidden, Identity, Type, Value};

use super::planned::{Fate, Subject};

impl Subject {
    /// `arguments` are those of the block that holds the attribute.
    pub(super) fn modelled(&self, path: &str, arguments: &Value, is_declared: bool) -> Option<Value> {
        match (self.mode, &self.fate, path) {
            (Mode::Data, Fate::Read, _) => self.read(path, arguments),
            (Mode::Managed, Fate::New, _) if !is_declared || !self.type_name.starts_with("aws_") => None,
            (Mode::Managed, Fate::New, "region") if self.provider_major.is_none_or(|major| major >= 6) => {
                self.region(arguments)
            }
            (Mode::Managed, Fate::New, "tags_all") => self.all_tags(arguments),
            _ => None,
        }
    }

    fn region(&self, arguments: &Value) -> Option<Value> {
        let providers = || Some(self.provider.as_ref()?.arguments.at("region"));
        Some(arguments.at("region"))
            .filter(|own| !own.is_null())
            .or_else(providers)
            .filter(|region| region.as_str().is_some())
    }

    fn default_tags(&self) -> Option<Value> {
        let provider = self.provider.as_ref().filter(|provider| provider.header.is_some())?;
        provider
            .arguments
            .at("default_tags.0.tags")
            .convert(&Type::map(Type::String))
            .ok()
            .filter(Value::is_wholly_known)
    }

    /// Provider versions differ on no tags, and on empty and unknown values.
    fn all_tags(&self, arguments: &Value) -> Option<Value> {
        let own = arguments.at("tags").convert(&Type::map(Type::String)).ok().filter(Value::is_wholly_known)?;
        let all = Value::map(Type::String, self.default_tags()?.entries().chain(own.entries()).collect());
        (all.is_given() && all.entries().all(|(_, value)| value.is_given())).then_some(all)
    }

    /// The predictable part of a data source's result.
    fn read(&self, path: &str, arguments: &Value) -> Option<Value> {
        let partition = self.region(arguments).and_then(|region| partition(region.as_str()?));
        let text = |prefix: &str, min_characters: usize| {
            self.undecided(path, |hidden| {
                let mut text = Hidden { bounds: Hidden::not_null(Type::String).bounds, ty: Type::String, ..hidden };
                (text.bounds.prefix, text.bounds.min_characters) = (prefix.into(), min_characters);
                text
            })
        };
        // Every read of these through one provider gives the same answer.
        let shared = |name: &str, value: Value| {
            let identity = self.provider.as_ref().map(|provider| Identity::of((&provider.key, name)));
            value.hide_as(Hidden { identity, ..value.hidden().cloned().unwrap_or_default() })
        };
        Some(match (self.type_name.as_str(), path, partition) {
            ("aws_partition", "partition" | "id", Some((name, _))) => Value::string(name),
            ("aws_partition", "dns_suffix", Some((_, suffix))) => Value::string(suffix),
            ("aws_partition", "reverse_dns_prefix", Some((_, suffix))) => {
                Value::string(suffix.rsplit('.').collect::<Vec<_>>().join("."))
            }
            ("aws_partition", "partition" | "id", None) => shared("partition", text("aws", 3)),
            ("aws_partition", "dns_suffix", None) => shared(path, text("", 3)),
            ("aws_region", "name" | "id" | "region", _) => {
                let named = Some(arguments.at("name")).filter(|name| !name.is_null());
                named.or_else(|| self.region(arguments)).unwrap_or_else(|| shared("region", text("", 9)))
            }
            ("aws_service_principal", "name", Some(("aws", _))) => {
                Value::string(format!("{}.amazonaws.com", arguments.at("service_name").as_str()?))
            }
            ("aws_default_tags", "tags", _) => Value::map(Type::String, self.default_tags()?.entries().collect()),
            ("aws_caller_identity", "account_id" | "id", _) => shared("account", text("", 12)),
            ("aws_caller_identity", "arn", _) => shared("caller", text("arn:", 20)),
            ("aws_iam_session_context", "issuer_arn", _) => {
                let issuer = text("arn:", 20);
                let identity = Identity::of_result("issuer", [&arguments.at("arn")]);
                issuer.hide_as(Hidden { identity, ..issuer.hidden()?.clone() })
            }
            ("aws_iam_policy_document", "json" | "minified_json", _) => text("{", 2),
            ("cloudinit_config" | "template_cloudinit_config", "rendered", _) => text("", 1),
            _ => return None,
        })
    }

    /// The fewest characters that an unknown attribute will have.
    pub(super) fn min_characters(&self, path: &str, arguments: &Value) -> usize {
        let number = |name| arguments.at(name).as_i64().and_then(|n| usize::try_from(n).ok()).unwrap_or(0).min(10_000);
        let prefix = || arguments.at("prefix").as_str().map_or(0, |prefix| prefix.chars().count());
        match (self.type_name.as_str(), path) {
            ("random_id", "hex") => prefix() + 2 * number("byte_length"),
            ("random_string" | "random_password", "result" | "id") => number("length"),
            ("random_uuid", "result" | "id") => 36,
            ("random_pet", "id") => prefix() + 2,
            (_, "id" | "arn" | "name") => 1,
            _ => 0,
        }
    }
}

/// A region's partition and its DNS suffix. The isolated partitions are left undecided.
fn partition(region: &str) -> Option<(&'static str, &'static str)> {
    match region.split('-').collect::<Vec<_>>()[..] {
        ["cn", _, _] => Some(("aws-cn", "amazonaws.com.cn")),
        ["us", "gov", _, _] => Some(("aws-us-gov", "amazonaws.com")),
        [_, _, _] => Some(("aws", "amazonaws.com")),
        _ => None,
    }
}
