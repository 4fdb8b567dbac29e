//! Addresses, such as `module.eks["a"].aws_iam_role.this[0]`.

use std::fmt::{self, Write};

use crate::SmolStr;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum InstanceKey {
    #[default]
    None,
    Index(u64),
    Name(SmolStr),
}

/// As in an address: nothing, `[0]` or `["a"]`.
impl fmt::Display for InstanceKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = match self {
            InstanceKey::None => return Ok(()),
            InstanceKey::Index(index) => return write!(f, "[{index}]"),
            InstanceKey::Name(name)
                if name.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"\\{".contains(&byte)) =>
            {
                return write!(f, "[\"{name}\"]");
            }
            InstanceKey::Name(name) => name.replace("${", "$${").replace("%{", "%%{"),
        };
        f.write_str("[\"")?;
        for character in name.chars() {
            match character {
                '"' | '\\' | '\n' | '\r' | '\t' => write!(f, "{}", character.escape_default())?,
                _ if character.is_control() => write!(f, "\\u{:04x}", u32::from(character))?,
                _ => f.write_char(character)?,
            }
        }
        f.write_str("\"]")
    }
}

/// The parts of an address between its instance keys, with their offsets.
fn between_keys(address: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut start = Some(0);
    std::iter::from_fn(move || {
        let (at, rest) = (start?, &address[start?..]);
        let (part, key) = rest.split_once('[').unwrap_or((rest, ""));
        start = key_length(key).map(|length| at + part.len() + 1 + length);
        Some((at, part))
    })
}

/// From after a key's opening bracket to after its closing one.
fn key_length(key: &str) -> Option<usize> {
    let (mut in_quotes, mut is_escaped) = (false, false);
    let is_closing = |byte| {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' if in_quotes => is_escaped = true,
            b'"' => in_quotes = !in_quotes,
            _ => return byte == b']' && !in_quotes,
        }
        false
    };
    Some(key.bytes().position(is_closing)? + 1)
}

/// An address without its instance keys, which names a block of the configuration.
pub fn without_keys(address: &str) -> String {
    let mut block = String::with_capacity(address.len());
    block.extend(between_keys(address).map(|(_, part)| part));
    block
}

/// The addresses of a module instance's callers, outermost first, and then its own. The root has none.
pub fn module_lineage(address: &str) -> impl Iterator<Item = &str> {
    let dots = between_keys(address).flat_map(|(start, part)| part.match_indices('.').map(move |(at, _)| start + at));
    let callers = dots.skip(1).step_by(2).map(|at| &address[..at]);
    callers.chain(Some(address).filter(|address| !address.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_may_hold_anything() {
        let module = format!("module.m{}", InstanceKey::Name("a\"].b[\\".into()));
        assert_eq!(without_keys(&format!("{module}.aws_vpc.this[0]")), "module.m.aws_vpc.this");
        let inner = format!("{module}.module.n");
        assert_eq!(module_lineage(&inner).collect::<Vec<_>>(), [&module, &inner]);
    }
}
