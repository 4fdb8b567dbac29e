//! The members of JSON objects, with their values left as text.
//!
//! A lint reads one attribute of every resource of a type. In the plan those lie so far apart that each read would wait
//! for main memory, so objects with the same names are copied into one table, with a column for each name.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ekslint_model::SmolStr;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use crate::mask::Masks;
use crate::member_names::{Names, unescape};
use crate::reader::{Read, Reader, slice};

/// One object.
pub(crate) struct Members {
    table: Arc<Table>,
    row: usize,
}

struct Table {
    names: Names,
    /// The thread that reads the plan adds rows, and another one may use them.
    columns: Mutex<Vec<Column>>,
}

impl Table {
    fn columns(&self) -> MutexGuard<'_, Vec<Column>> {
        self.columns.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default, Clone)]
struct Column {
    /// Each value as it is written, with a space after it. Rows that follow each other share an equal value.
    text: String,
    /// For each row, where its value starts in `text`.
    starts: Vec<u32>,
}

impl Column {
    fn add(&mut self, value: &str) {
        if let Some(&last) = self.starts.last()
            && self.text[last as usize..self.text.len() - 1] == *value
        {
            self.starts.push(last);
            return;
        }
        self.starts.push(self.text.len() as u32);
        self.text.reserve(value.len() + 1);
        self.text.push_str(value);
        self.text.push(' ');
    }
}

/// What the objects that have been read have in common. Resources of one type have the same few lists of names.
#[derive(Default)]
pub(crate) struct SharedParts {
    pub masks: Masks,
    names: FxHashSet<SmolStr>,
    /// Each key is the names as they are written, with a line break after each. JSON allows none inside a name.
    tables: FxHashMap<Box<[u8]>, Arc<Table>>,
    /// The key and the places of the values of the object that is being read. They are kept here to reuse their memory.
    key: Vec<u8>,
    places: Vec<Range<u32>>,
}

impl SharedParts {
    /// The one copy of a part of an address.
    pub fn name(&mut self, text: &str) -> SmolStr {
        if let Some(known) = self.names.get(text) {
            return known.clone();
        }
        let name = SmolStr::new(text);
        self.names.insert(name.clone());
        name
    }

    fn table(&mut self) -> Arc<Table> {
        if let Some(table) = self.tables.get(self.key.as_slice()) {
            return table.clone();
        }
        let names = Names::new(String::from_utf8_lossy(&self.key).lines().map(unescape).collect());
        let table = Arc::new(Table { names, columns: Mutex::new(vec![Column::default(); self.places.len()]) });
        self.tables.insert(self.key.as_slice().into(), table.clone());
        table
    }
}

impl Members {
    pub fn read(reader: &mut Reader, shared: &mut SharedParts) -> Read<Members> {
        shared.key.clear();
        shared.places.clear();
        reader.raw_members(|name, place| {
            shared.key.extend_from_slice(name);
            shared.key.push(b'\n');
            shared.places.push(place);
        })?;
        let table = shared.table();
        let mut columns = table.columns();
        let row = columns.first().map_or(0, |column| column.starts.len());
        for (column, place) in columns.iter_mut().zip(&shared.places) {
            column.add(slice(reader.text(), place));
        }
        drop(columns);
        Ok(Members { table, row })
    }

    /// Gives `read` a reader at a member's value. None if there is no such member.
    pub fn value<T>(&self, name: &str, read: impl FnOnce(&mut Reader) -> T) -> Option<T> {
        let position = self.table.names.position(name)?;
        let columns = self.table.columns();
        let column = columns.get(position)?;
        Some(read(&mut Reader::new(&column.text, column.starts[self.row] as usize)))
    }

    /// A value that nests too deep for the parser gives `true`, which is no expression.
    pub fn parse(&self, name: &str) -> Option<Json> {
        self.value(name, |reader| reader.deserialize().unwrap_or(Json::Bool(true)))
    }
}
