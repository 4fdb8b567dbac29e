//! The key of one instance of a block with `count` or `for_each`.

use std::fmt::{self, Write};

use crate::SmolStr;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum InstanceKey {
    #[default]
    None,
    Index(u64),
    Name(SmolStr),
}

impl InstanceKey {
    /// Reads what `Display` writes.
    pub(super) fn parse(text: &str) -> InstanceKey {
        if let Some(quoted) = text.strip_prefix("[\"").and_then(|rest| rest.strip_suffix("\"]")) {
            return InstanceKey::Name(unescape(quoted).into());
        }
        text.trim_matches(['[', ']']).parse().map_or(InstanceKey::None, InstanceKey::Index)
    }

    /// As in an address: nothing, `[0]` or `["a"]`.
    pub(super) fn write_to(&self, f: &mut impl Write) -> fmt::Result {
        match self {
            InstanceKey::None => Ok(()),
            InstanceKey::Index(index) => write!(f, "[{index}]"),
            InstanceKey::Name(name) => {
                f.write_str("[\"")?;
                write_escaped(name, f)?;
                f.write_str("\"]")
            }
        }
    }

    pub fn as_name(&self) -> Option<&str> {
        match self {
            InstanceKey::Name(name) => Some(name),
            InstanceKey::None | InstanceKey::Index(_) => None,
        }
    }
}

impl fmt::Display for InstanceKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write_to(f)
    }
}

fn write_escaped(name: &str, f: &mut impl Write) -> fmt::Result {
    let needs_no_escape = |byte: u8| byte.is_ascii_graphic() && !b"\"\\{".contains(&byte);
    if name.bytes().all(needs_no_escape) {
        return f.write_str(name);
    }
    for character in name.replace("${", "$${").replace("%{", "%%{").chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => write!(f, "{}", character.escape_default())?,
            _ if character.is_control() => write!(f, "\\u{:04x}", u32::from(character))?,
            _ => f.write_char(character)?,
        }
    }
    Ok(())
}

fn unescape(quoted: &str) -> String {
    let mut name = String::new();
    let mut characters = quoted.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            name.push(character);
            continue;
        }
        match characters.next() {
            Some('n') => name.push('\n'),
            Some('r') => name.push('\r'),
            Some('t') => name.push('\t'),
            Some('u') => {
                let digits: String = characters.by_ref().take(4).collect();
                name.extend(u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32));
            }
            other => name.extend(other),
        }
    }
    name.replace("$${", "${").replace("%%{", "%{")
}

/// The length of the key, with its brackets, that `text` starts with. Zero if it starts with none.
pub(super) fn key_length(text: &str) -> usize {
    if !text.starts_with('[') {
        return 0;
    }
    let mut is_in_quotes = false;
    let mut bytes = text.bytes().enumerate();
    while let Some((position, byte)) = bytes.next() {
        match byte {
            b'\\' if is_in_quotes => {
                bytes.next();
            }
            b'"' => is_in_quotes = !is_in_quotes,
            b']' if !is_in_quotes => return position + 1,
            _ => {}
        }
    }
    text.len()
}

/// Takes the instance keys out of an address that is at hand only as text, such as one that the user wrote.
pub fn without_keys(address: &str) -> String {
    let mut block = String::with_capacity(address.len());
    let mut rest = address;
    while let Some(bracket) = rest.find('[') {
        block.push_str(&rest[..bracket]);
        rest = &rest[bracket + key_length(&rest[bracket..])..];
    }
    block + rest
}
