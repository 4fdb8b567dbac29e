//! The names of a JSON object's members.

use ekslint_model::SmolStr;

pub(crate) struct Names {
    texts: Vec<SmolStr>,
    /// A byte for each name, so that a search compares few of the names themselves.
    digests: Vec<u8>,
}

impl Names {
    pub fn new(texts: Vec<SmolStr>) -> Names {
        Names { digests: texts.iter().map(|name| digest(name)).collect(), texts }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        memchr::memchr_iter(digest(name), &self.digests).find(|&position| self.texts[position] == name)
    }
}

fn digest(name: &str) -> u8 {
    let first = name.bytes().next().unwrap_or_default();
    first.wrapping_mul(37).wrapping_add(name.len() as u8)
}

pub(crate) fn unescape(name: &str) -> SmolStr {
    if !name.contains('\\') {
        return name.into();
    }
    serde_json::from_str::<String>(&format!("\"{name}\"")).unwrap_or_default().into()
}
