//! Security group rules in one shape, whichever resource or block declares them.

use ekslint_model::{Deployment, Identity, Lookup, Resource, Value};

pub const TYPES: [&str; 3] =
    ["aws_security_group_rule", "aws_vpc_security_group_ingress_rule", "aws_vpc_security_group_egress_rule"];

pub fn resources(deployment: &Deployment) -> impl Iterator<Item = &Resource> {
    TYPES.iter().flat_map(|type_name| deployment.resources(type_name))
}

pub struct Rule {
    pub group: Value,
    direction: Value,
    pub protocol: Value,
    pub from_port: Value,
    to_port: Value,
    /// Address ranges, prefix lists and security groups. A list that is hidden counts as one.
    pub peers: Vec<Value>,
}

impl Rule {
    /// `values` is the resource's before or after.
    pub fn of(resource: &Resource, values: &Value) -> Rule {
        let group = values.at("security_group_id");
        if resource.type_name == TYPES[0] {
            let mut names = vec!["cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids"];
            // The provider computes this one when it is not set.
            let source = values.at("source_security_group_id");
            names.extend(
                source
                    .reference()
                    .is_none_or(|own| own.resource != resource.address)
                    .then_some("source_security_group_id"),
            );
            return Rule::new(group, values.at("type"), values, "protocol", &names);
        }
        let direction = Value::string(if resource.type_name == TYPES[1] { "ingress" } else { "egress" });
        Rule::new(
            group,
            direction,
            values,
            "ip_protocol",
            &["cidr_ipv4", "cidr_ipv6", "prefix_list_id", "referenced_security_group_id"],
        )
    }

    /// An `ingress` block of a security group.
    pub fn inline(group: &Resource, block: &Value) -> Rule {
        let given = |name: &&str| block.at(name).reference().is_none_or(|own| own.resource != group.address);
        let names: Vec<_> = ["cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids", "security_groups"]
            .into_iter()
            .filter(given)
            .collect();
        Rule::new(group.attribute("id"), Value::string("ingress"), block, "protocol", &names)
    }

    fn new(group: Value, direction: Value, values: &Value, protocol: &str, peer_names: &[&str]) -> Rule {
        let listed = |peers: Value| if peers.as_sequence().is_some() { peers.members() } else { vec![peers] };
        let mut peers: Vec<Value> =
            peer_names.iter().flat_map(|name| listed(values.at(name))).filter(|peer| !peer.is_blank()).collect();
        peers.extend((values.at("self").as_bool() == Some(true)).then(|| group.clone()));
        let written = values.at(protocol);
        let name = written.as_str().map(str::to_lowercase).or(written.as_i64().map(|number| number.to_string()));
        let protocol = match name.as_deref() {
            Some("all" | "-1") => "-1",
            Some("6") => "tcp",
            Some("17") => "udp",
            Some("1") => "icmp",
            other => other.unwrap_or_default(),
        };
        let protocol = if name.is_some() { written.with_kind(Value::string(protocol).kind) } else { written };
        Rule { group, direction, protocol, from_port: values.at("from_port"), to_port: values.at("to_port"), peers }
    }

    /// One for each peer, equal for what EC2 takes as the same permission.
    pub fn keys(&self) -> Vec<Identity> {
        let ports = [&self.from_port, &self.to_port].into_iter().filter(|_| self.protocol.as_str() != Some("-1"));
        let Some(shared) =
            Identity::of_result("rule", [&self.group, &self.direction, &self.protocol].into_iter().chain(ports))
        else {
            return Vec::new();
        };
        // A hidden value may turn out empty, unless it is another resource's id.
        let peers = self.peers.iter().filter(|peer| peer.is_known() || peer.reference().is_some());
        peers.filter_map(|peer| Some(Identity::of((shared, peer.identity()?)))).collect()
    }

    pub fn may_admit_tcp(&self, port: i64) -> bool {
        let has_port = self.from_port.as_i64().is_none_or(|from| from <= port)
            && self.to_port.as_i64().is_none_or(|to| port <= to);
        self.direction.as_str() != Some("egress")
            && match self.protocol.as_str() {
                Some("tcp") => has_port,
                Some("-1") | None => true,
                Some(_) => false,
            }
    }
}
