//! The files of one module while they are being edited.

use std::path::PathBuf;

use ekslint_config::{Configuration, LoadError, NodeId};
use ekslint_edit::{Edit, Rewrite};
use ekslint_syntax::{Block, Body, Expr, FileId, Span, parse_file};

use crate::{ManualStep, Outcome};

struct File {
    path: PathBuf,
    original: String,
    text: String,
    body: Body,
}

/// Its spans count files from 0, in its own list.
pub(crate) struct Folder {
    pub path: PathBuf,
    files: Vec<File>,
    /// The manual steps, each at a place that follows the edits.
    steps: Vec<(Span, String)>,
}

pub(crate) type Edited = Result<(), LoadError>;

impl Folder {
    pub fn open(configuration: &Configuration, node: NodeId) -> Result<Folder, LoadError> {
        let module = &configuration[node].module;
        let mut folder = Folder { path: module.folder.clone(), files: Vec::new(), steps: Vec::new() };
        let sources = module.files.iter().map(|&id| &configuration.sources[id]);
        for source in sources.filter(|source| source.path.extension().is_none_or(|ending| ending != "json")) {
            let (path, original, text) = (source.path.clone(), source.text.clone(), source.text.clone());
            folder.files.push(File { path, original, text, body: Body::default() });
            folder.replace(Span::new(FileId(folder.files.len() as u32 - 1), 0..0), "")?;
        }
        Ok(folder)
    }

    pub fn whole_text(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].text
    }

    pub fn text(&self, span: Span) -> &str {
        &self.whole_text(span.file)[span.range()]
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.files.iter().flat_map(|file| &file.body.blocks)
    }

    pub fn call(&self, name: &str) -> Option<&Block> {
        self.blocks().find(|block| block.kind == "module" && block.labels == [name])
    }

    pub fn local(&self, name: &str) -> Option<&Expr> {
        self.blocks().filter(|block| block.kind == "locals").find_map(|block| block.body.value(name))
    }

    /// Every span that was taken before this is stale after it.
    pub fn replace(&mut self, span: Span, text: &str) -> Edited {
        let file = &mut self.files[span.file.0 as usize];
        let edit = Edit { range: span.range(), text: text.into() };
        let rewrite = Rewrite::new(&file.path, &file.text, &[edit])
            .map_err(|error| LoadError::new(&error.path, error.message))?;
        let growth = rewrite.text().len() as i64 - file.text.len() as i64;
        file.text = rewrite.text().into();
        file.body = parse_file(&file.text, span.file).map_err(|error| LoadError::new(&file.path, error.message))?.body;
        for (place, _) in self.steps.iter_mut().filter(|(place, _)| place.file == span.file && place.start > span.start)
        {
            place.start = if place.start < span.end { span.start } else { (i64::from(place.start) + growth) as u32 };
        }
        Ok(())
    }

    pub fn add_step(&mut self, span: Span, text: impl Into<String>) {
        self.steps.push((span, text.into()));
    }

    pub fn finish(self, outcome: &mut Outcome) -> Edited {
        for (place, text) in self.steps {
            let file = &self.files[place.file.0 as usize];
            let line = file.text.bytes().take(place.start as usize).filter(|&byte| byte == b'\n').count() + 1;
            outcome.manual_steps.push(ManualStep { path: file.path.clone(), line, text });
        }
        for File { path, original, text, .. } in self.files.into_iter().filter(|file| file.text != file.original) {
            outcome.rewrites.push(Rewrite::to(&path, original, text));
        }
        Ok(())
    }
}
