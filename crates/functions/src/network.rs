//! Functions of IP address ranges.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ekslint_value::{Fault, Value};
use ipnet::IpNet;

use crate::call::{Call, Outcome, invalid, string, strings};
use crate::signature::{Function, function};
use crate::sort::Sort::{Flag, Numeric, Text, Texts};

pub(crate) const FUNCTIONS: &[Function] = &[
    function("cidrhost", &[Text, Numeric], Text, host),
    function("cidrsubnet", &[Text, Numeric, Numeric], Text, subnet),
    function("cidrsubnets", &[Text], Texts, subnets).then(Numeric),
    function("cidrnetmask", &[Text], Text, |call| match network(call.text(0))? {
        IpNet::V4(network) => string(network.netmask().to_string()),
        IpNet::V6(_) => invalid("an IPv6 range has no netmask"),
    }),
    function("cidrcontains", &[Text, Text], Flag, contains),
];

fn network(text: &str) -> Result<IpNet, Fault> {
    text.parse::<IpNet>().map(|network| network.trunc()).map_err(|_| Fault::invalid("a string is not a CIDR range"))
}

fn host_bits(network: IpNet) -> u32 {
    u32::from(network.max_prefix_len() - network.prefix_len())
}

/// The highest number that fits in so many bits.
fn highest(bits: u32) -> u128 {
    u128::MAX.checked_shr(128 - bits).unwrap_or(0)
}

fn address_at(network: IpNet, offset: u128) -> Result<IpAddr, Fault> {
    match network.addr() {
        _ if offset > highest(host_bits(network)) => invalid("an address lies outside its range"),
        IpAddr::V4(start) => Ok(Ipv4Addr::from_bits(start.to_bits() + offset as u32).into()),
        IpAddr::V6(start) => Ok(Ipv6Addr::from_bits(start.to_bits() + offset).into()),
    }
}

fn host(call: &Call) -> Outcome {
    let network = network(call.text(0))?;
    let Some(number) = call.number(1).as_i64() else { return call.unpredictable() };
    let from_end = || highest(host_bits(network)).checked_sub(u128::from(number.unsigned_abs()) - 1);
    let Some(offset) = u128::try_from(number).ok().or_else(from_end) else {
        return invalid("an address lies outside its range");
    };
    string(address_at(network, offset)?.to_string())
}

/// The bits left for hosts once the prefix grows by the argument at `position`.
fn bits_left(call: &Call, network: IpNet, position: usize) -> Result<u32, Fault> {
    let left = u32::try_from(call.whole(position)?).ok().and_then(|added| host_bits(network).checked_sub(added));
    left.ok_or(Fault::invalid("a range has no room for so long a prefix"))
}

fn subnet_at(network: IpNet, offset: u128, bits_left: u32) -> Result<String, Fault> {
    Ok(format!("{}/{}", address_at(network, offset)?, u32::from(network.max_prefix_len()) - bits_left))
}

fn subnet(call: &Call) -> Outcome {
    let network = network(call.text(0))?;
    let (0.., number) = (call.whole(1)?, call.whole(2)?) else { return call.unpredictable() };
    let left = bits_left(call, network, 1)?;
    let Ok(number) = u128::try_from(number) else { return call.unpredictable() };
    if number > highest(host_bits(network) - left) {
        return invalid("a range has no subnet of this number");
    }
    string(subnet_at(network, number.checked_shl(left).unwrap_or(0), left)?)
}

fn subnets(call: &Call) -> Outcome {
    let (network, mut free, mut ranges) = (network(call.text(0))?, Some(0_u128), Vec::new());
    for position in 1..call.len() {
        let left = bits_left(call, network, position)?;
        let size = 1_u128.checked_shl(left).filter(|_| left < host_bits(network));
        let start = free.zip(size).and_then(|(free, size)| free.checked_next_multiple_of(size));
        let Some((start, size)) = start.zip(size) else { return invalid("a range has no room for these subnets") };
        ranges.push(subnet_at(network, start, left)?);
        free = start.checked_add(size);
    }
    Ok(strings(ranges))
}

fn contains(call: &Call) -> Outcome {
    let inner = call.text(1).parse::<IpAddr>().map(IpNet::from).or_else(|_| network(call.text(1)))?;
    let outer = network(call.text(0))?;
    if outer.max_prefix_len() != inner.max_prefix_len() {
        return invalid("cidrcontains mixes IPv4 and IPv6");
    }
    Ok(Value::bool(outer.contains(&inner)))
}
