//! Where a plan's bytes come from.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use ekslint_config::LoadError;
use ekslint_plan::MAX_PLAN_BYTES;
use rayon::prelude::*;

use crate::inputs::real_path;

/// Most of a read's time goes on getting fresh memory from the system, so a file is read in parts of this size at once.
const PART_BYTES: usize = 8 << 20;

/// A file, or else standard input.
pub struct PlanInput(Option<PathBuf>);

impl PlanInput {
    pub fn new(path: &Path) -> PlanInput {
        PlanInput((path != Path::new("-")).then(|| real_path(path)))
    }

    pub fn file(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    pub fn name(&self) -> &Path {
        self.file().unwrap_or(Path::new("standard input"))
    }

    pub fn read(&self) -> Result<Vec<u8>, LoadError> {
        let bytes = match self.file() {
            Some(path) if path.is_file() => read_file(path),
            Some(pipe) => File::open(pipe).and_then(read_stream),
            None => read_stream(io::stdin().lock()),
        };
        bytes.map_err(|error| {
            let problem = match error.kind() {
                io::ErrorKind::FileTooLarge => {
                    format!("is larger than {} MiB, which is ekslint's limit", MAX_PLAN_BYTES >> 20)
                }
                _ => format!("cannot be read: {error}"),
            };
            LoadError::new(self.name(), problem)
        })
    }
}

fn within_limit(size: u64) -> io::Result<usize> {
    if size > MAX_PLAN_BYTES { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(size as usize) }
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; within_limit(path.metadata()?.len())?];
    bytes.par_chunks_mut(PART_BYTES).enumerate().try_for_each(|(number, part)| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start((number * PART_BYTES) as u64))?;
        file.read_exact(part)
    })?;
    Ok(bytes)
}

fn read_stream(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // Room that is never filled costs nothing, whereas growing holds two copies.
    _ = bytes.try_reserve(128 << 20);
    within_limit(stream.take(MAX_PLAN_BYTES + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}
