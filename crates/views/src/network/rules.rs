//! Security group rules in one shape, whichever resource or block declares them.

use ekslint_model::{Deployment, Identity, Lookup, Resource, Value};

const EITHER_DIRECTION: &str = "aws_security_group_rule";
const INGRESS: &str = "aws_vpc_security_group_ingress_rule";
const EGRESS: &str = "aws_vpc_security_group_egress_rule";
pub(super) const RULE_TYPES: [&str; 3] = [EITHER_DIRECTION, INGRESS, EGRESS];

const ALL_PROTOCOLS: &str = "-1";

pub struct Rule<'a> {
    /// The rule's own resource, or the security group that has it as a block.
    pub owner: &'a Resource,
    pub group: Value,
    direction: Value,
    /// A name in lower case, or `-1`.
    pub protocol: Value,
    pub from_port: Value,
    to_port: Value,
    /// Address ranges, prefix lists and security groups. A list that is not known counts as one.
    pub peers: Vec<Value>,
}

impl<'a> Rule<'a> {
    /// The rules that are resources of their own.
    pub fn resources(deployment: &Deployment) -> impl Iterator<Item = &Resource> {
        RULE_TYPES.iter().flat_map(|type_name| deployment.resources(type_name))
    }

    /// `values` is the resource's before or after.
    pub fn of(resource: &'a Resource, values: &Value) -> Rule<'a> {
        let group = values.at("security_group_id");
        if resource.type_name == EITHER_DIRECTION {
            let peer_names = ["cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids", "source_security_group_id"];
            return Rule::new(resource, group, values.at("type"), values, "protocol", peer_names);
        }
        let direction = Value::string(if resource.type_name == INGRESS { "ingress" } else { "egress" });
        let peer_names = ["cidr_ipv4", "cidr_ipv6", "prefix_list_id", "referenced_security_group_id"];
        Rule::new(resource, group, direction, values, "ip_protocol", peer_names)
    }

    /// An `ingress` block of a security group.
    pub(super) fn inline(group: &'a Resource, block: &Value) -> Rule<'a> {
        let peer_names = ["cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids", "security_groups"];
        Rule::new(group, group.attribute("id"), Value::string("ingress"), block, "protocol", peer_names)
    }

    fn new(
        owner: &'a Resource,
        group: Value,
        direction: Value,
        values: &Value,
        protocol_name: &str,
        peer_names: [&str; 4],
    ) -> Rule<'a> {
        let mut peers = Vec::new();
        for name in peer_names {
            let value = values.at(name);
            if value.as_sequence().is_some() {
                peers.extend(value.members());
            } else if !is_left_to_provider(owner, name, &value) {
                peers.push(value);
            }
        }
        peers.retain(|peer| !peer.is_blank());
        if values.at("self").as_bool() == Some(true) {
            peers.push(group.clone());
        }
        let protocol = normal_protocol(values.at(protocol_name));
        Rule {
            owner,
            group,
            direction,
            protocol,
            from_port: values.at("from_port"),
            to_port: values.at("to_port"),
            peers,
        }
    }

    /// One for each peer, equal for what EC2 takes as the same permission.
    pub fn keys(&self) -> Vec<Identity> {
        let mut shared = vec![&self.group, &self.direction, &self.protocol];
        if self.protocol.as_str() != Some(ALL_PROTOCOLS) {
            shared.extend([&self.from_port, &self.to_port]);
        }
        let Some(shared) = Identity::of_result("rule", shared) else { return Vec::new() };
        // A value that is not known may turn out empty, unless it is another resource's id.
        let certain_peers = self.peers.iter().filter(|peer| peer.is_known() || peer.reference().is_some());
        certain_peers.filter_map(|peer| Some(Identity::of((shared, peer.identity()?)))).collect()
    }

    pub(super) fn may_be_ingress(&self) -> bool {
        self.direction.as_str() != Some("egress")
    }

    pub(super) fn may_cover_tcp(&self, port: i64) -> bool {
        match self.protocol.as_str() {
            Some("tcp") => {
                self.from_port.as_i64().is_none_or(|from| from <= port)
                    && self.to_port.as_i64().is_none_or(|to| port <= to)
            }
            Some(ALL_PROTOCOLS) | None => true,
            Some(_) => false,
        }
    }
}

/// Whether a peer is unknown only because the provider computes it when it is not set.
fn is_left_to_provider(owner: &Resource, name: &str, value: &Value) -> bool {
    let refers_to_itself = value.reference().is_some_and(|reference| reference.resource == owner.address);
    let is_computed = name == "source_security_group_id" || !RULE_TYPES.contains(&owner.type_name.as_str());
    refers_to_itself && is_computed
}

fn normal_protocol(written: Value) -> Value {
    let name = match (written.as_str(), written.as_i64()) {
        (Some(name), _) => name.to_lowercase(),
        (None, Some(number)) => number.to_string(),
        (None, None) => return written,
    };
    let normal = match name.as_str() {
        "all" => ALL_PROTOCOLS,
        "6" => "tcp",
        "17" => "udp",
        "1" => "icmp",
        other => other,
    };
    written.with_kind(Value::string(normal).kind)
}
