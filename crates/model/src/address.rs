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

/// The characters of an address that are no part of an instance key, with their offsets.
fn outside_keys(address: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut in_key, mut in_quotes, mut is_escaped) = (false, false, false);
    address.char_indices().filter(move |&(_, character)| {
        let was_in_key = in_key;
        match character {
            _ if is_escaped => is_escaped = false,
            '\\' if in_quotes => is_escaped = true,
            '"' => in_quotes = !in_quotes,
            '[' | ']' if !in_quotes => in_key = character == '[',
            _ => {}
        }
        !was_in_key && !in_key
    })
}

/// An address without its instance keys, which names a block of the configuration.
pub fn without_keys(address: &str) -> String {
    let mut block = String::with_capacity(address.len());
    block.extend(outside_keys(address).map(|(_, character)| character));
    block
}

/// The addresses of a module instance's callers, outermost first, and then its own. The root has none.
pub fn module_lineage(address: &str) -> impl Iterator<Item = &str> {
    let dots = outside_keys(address).filter(|(_, character)| *character == '.');
    let callers = dots.skip(1).step_by(2).map(|(at, _)| &address[..at]);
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
