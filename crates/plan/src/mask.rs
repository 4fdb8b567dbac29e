//! Which of an object's attributes are unknown, or which are sensitive.

use std::sync::Arc;

use jiter::Peek;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use crate::member_names::{Names, unescape};
use crate::reader::{Read, Reader, slice};

#[derive(Default, Clone)]
pub(crate) enum Mask {
    #[default]
    None,
    All,
    Some(Arc<Marked>),
}

/// Only the attributes in which something may be marked, each with its own mask.
pub(crate) struct Marked {
    names: Names,
    masks: Vec<Json>,
}

/// The masks that have been met, by their text. Resources of one type have the same few, so each is parsed once and
/// then stays in the processor's cache.
#[derive(Default)]
pub(crate) struct Masks(FxHashMap<Box<str>, Mask>);

impl Masks {
    pub fn read(&mut self, reader: &mut Reader) -> Read<Mask> {
        let kind = reader.peek()?;
        let place = reader.skip()?;
        match kind {
            Peek::True => return Ok(Mask::All),
            Peek::False => return Ok(Mask::None),
            _ => {}
        }
        let written = slice(reader.text(), &place);
        if let Some(known) = self.0.get(written) {
            return Ok(known.clone());
        }
        let mask = Mask::of_object(&mut Reader::new(reader.text(), place.start as usize))?;
        self.0.insert(written.into(), mask.clone());
        Ok(mask)
    }
}

impl Mask {
    fn of_object(reader: &mut Reader) -> Read<Mask> {
        let text = reader.text();
        let mut names = Vec::new();
        let mut masks = Vec::new();
        reader.raw_members(|name, place| {
            let written = slice(text, &place);
            if written.contains("true") {
                names.push(unescape(&String::from_utf8_lossy(name)));
                // A mask that nests too deep for the parser marks everything.
                masks.push(serde_json::from_str(written).unwrap_or(Json::Bool(true)));
            }
        })?;
        if names.is_empty() {
            return Ok(Mask::None);
        }
        Ok(Mask::Some(Arc::new(Marked { names: Names::new(names), masks })))
    }

    /// Null where nothing in the attribute is marked.
    pub fn get(&self, name: &str) -> &Json {
        match self {
            Mask::None => &Json::Null,
            Mask::All => &Json::Bool(true),
            Mask::Some(marked) => marked.names.position(name).map_or(&Json::Null, |position| &marked.masks[position]),
        }
    }
}
