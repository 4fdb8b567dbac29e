//! Which of an object's attributes are unknown, or which are sensitive.

use std::ops::Range;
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
pub(crate) struct Masks {
    by_text: FxHashMap<Arc<str>, Mask>,
    /// The last one that started with these bytes. Comparing a text is far quicker than finding where it ends.
    by_start: FxHashMap<[u8; 32], (Arc<str>, Mask)>,
}

impl Masks {
    pub fn read(&mut self, reader: &mut Reader) -> Read<Mask> {
        let kind = reader.peek()?;
        let rest = &reader.text()[reader.offset()..];
        let start = rest.as_bytes().first_chunk();
        if let Some((written, mask)) = start.and_then(|start| self.by_start.get(start))
            && rest.starts_with(&**written)
        {
            reader.move_to(reader.offset() + written.len());
            return Ok(mask.clone());
        }
        let place = reader.skip()?;
        match kind {
            Peek::True => return Ok(Mask::All),
            Peek::False => return Ok(Mask::None),
            _ => {}
        }
        let (written, mask) = self.parsed(reader.text(), &place)?;
        if let Some(start) = written.as_bytes().first_chunk() {
            self.by_start.insert(*start, (written, mask.clone()));
        }
        Ok(mask)
    }

    fn parsed(&mut self, text: &str, place: &Range<u32>) -> Read<(Arc<str>, Mask)> {
        let written = slice(text, place);
        if let Some((written, mask)) = self.by_text.get_key_value(written) {
            return Ok((written.clone(), mask.clone()));
        }
        let mask = Mask::of_object(&mut Reader::new(text, place.start as usize))?;
        let written: Arc<str> = written.into();
        self.by_text.insert(written.clone(), mask.clone());
        Ok((written, mask))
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
