//! Where the members of a JSON object lie in the plan's text.

use std::hash::BuildHasher;

use jiter::Peek;
use rustc_hash::FxBuildHasher;
use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;

use crate::reader::{Read, Reader, range_in, slice};

#[derive(Default)]
pub(crate) struct Members(Box<[Member]>);

/// Small, since a large plan has a million of them. A lookup reads no text until it has its member, because the text is
/// seldom in the processor's cache.
#[derive(Clone)]
struct Member {
    name_hash: [u8; 8],
    /// Where the value starts, or else `FIRST_COMMON` plus its place in `COMMON`.
    start: u32,
}

/// Most values are one of these.
const COMMON: [&str; 6] = ["null", "true", "false", "[]", "{}", "\"\""];
/// No plan is this long.
const FIRST_COMMON: u32 = 1 << 31;

fn hash(name: &[u8]) -> [u8; 8] {
    FxBuildHasher.hash_one(name).to_ne_bytes()
}

impl Members {
    pub fn read(reader: &mut Reader) -> Read<Members> {
        Members::read_where(reader, |_| true)
    }

    fn read_where(reader: &mut Reader, is_kept: impl Fn(&str) -> bool) -> Read<Members> {
        let (text, mut members) = (reader.text(), Vec::with_capacity(48));
        reader.keyed(hash, |reader, name_hash| {
            let value = reader.skip()?;
            let written = slice(text, &value);
            if is_kept(written) {
                let common = COMMON.iter().position(|common| *common == written);
                members.push(Member { name_hash, start: common.map_or(value.start, |at| FIRST_COMMON + at as u32) });
            }
            Ok(())
        })?;
        Ok(Members(members.as_slice().into()))
    }

    /// None for an absent object, or one past the limit on nesting.
    pub fn of(text: &str, object: Option<&RawValue>) -> Option<Members> {
        Members::read(&mut reader_of(text, object?)?).ok()
    }

    /// The text from the start of a member's value on.
    pub fn get<'a>(&self, text: &'a str, name: &str) -> Option<&'a str> {
        let wanted = (!self.0.is_empty()).then(|| hash(name.as_bytes()))?;
        let start = self.0.iter().find(|member| member.name_hash == wanted)?.start;
        Some(start.checked_sub(FIRST_COMMON).map_or_else(|| &text[start as usize..], |at| COMMON[at as usize]))
    }

    /// A value that nests too deep for the parser gives `true`, which as a mask hides everything.
    pub fn parse(&self, text: &str, name: &str) -> Option<Json> {
        Some(
            Json::deserialize(&mut serde_json::Deserializer::from_str(self.get(text, name)?))
                .unwrap_or(Json::Bool(true)),
        )
    }
}

/// Which of an object's attributes are unknown, or which are sensitive.
pub(crate) enum Mask {
    All,
    /// Only the members that may mark something.
    Some(Members),
}

impl Default for Mask {
    fn default() -> Mask {
        Mask::Some(Members::default())
    }
}

impl Mask {
    pub fn read(reader: &mut Reader) -> Read<Mask> {
        let may_mark = |mask: &str| mask == "true" || (mask.len() > "false".len() && mask.contains("true"));
        match reader.peek()? {
            Peek::True => reader.skip().map(|_| Mask::All),
            Peek::False => reader.skip().map(|_| Mask::default()),
            _ => Members::read_where(reader, may_mark).map(Mask::Some),
        }
    }

    /// One that cannot be read marks everything, so that no secret shows.
    pub fn of(text: &str, mask: Option<&RawValue>) -> Mask {
        let reader = mask.and_then(|mask| reader_of(text, mask));
        reader.map_or_else(Mask::default, |mut reader| Mask::read(&mut reader).unwrap_or(Mask::All))
    }

    /// Null where nothing in the attribute is marked.
    pub fn get(&self, text: &str, name: &str) -> Json {
        match self {
            Mask::All => Json::Bool(true),
            Mask::Some(members) => members.parse(text, name).unwrap_or_default(),
        }
    }
}

fn reader_of<'a>(text: &'a str, value: &RawValue) -> Option<Reader<'a>> {
    Some(Reader::new(text, range_in(text, value.get())?.start as usize))
}
