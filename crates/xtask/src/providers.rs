//! Writes the tables of provider attributes from schema dumps and recorded plans.
//!
//! `docs/generated-tables.md` gives the rules, the format and the way to make the recordings.

mod attribute;
mod observe;
mod recording;
mod row;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Context;

use attribute::{Attribute, Attributes, Kind};
use recording::Recording;

#[derive(clap::Args)]
pub struct Args {
    /// Folders that each hold a schema.json and a plan.json of one configuration in testdata/providers
    #[arg(required = true)]
    recordings: Vec<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let recordings = args.recordings.iter().map(|folder| Recording::read(folder)).collect::<Result<Vec<_>, _>>()?;
    let (resources, data_sources) = tables(&recordings)?;
    for (name, table) in [("resources", resources), ("data-sources", data_sources)] {
        let path = format!("crates/facts/data/provider-{name}.tsv");
        std::fs::write(crate::repository_path(&path), &table).with_context(|| format!("cannot write {path}"))?;
        println!("{path}: {} types, {} bytes", table.lines().count(), table.len());
    }
    Ok(())
}

/// The text of the resource table and of the data source table.
fn tables(recordings: &[Recording]) -> anyhow::Result<(String, String)> {
    let (mut resources, mut data_sources) = (Attributes::new(), Attributes::new());
    let mut majors_by_recording = Vec::new();
    for recording in recordings {
        let mut majors = BTreeMap::new();
        for (address, provider) in &recording.providers {
            let major = recording.major(address)?;
            majors.insert(address.as_str(), major);
            for (types, schemas, kind) in [
                (&mut resources, &provider.resource_schemas, Kind::Resource),
                (&mut data_sources, &provider.data_source_schemas, Kind::DataSource),
            ] {
                for (name, schema) in schemas {
                    types.entry(name.clone()).or_insert_with(Attribute::default).add_type(major, &schema.block, kind);
                }
            }
        }
        majors_by_recording.push(majors);
    }
    for (recording, majors) in recordings.iter().zip(&majors_by_recording) {
        for planned in recording.new_resources()? {
            let missing = || format!("{}: no schema for {}", recording.folder.display(), planned.type_name);
            let major = *majors.get(planned.provider).with_context(missing)?;
            let resource = resources.get_mut(planned.type_name).with_context(missing)?;
            observe::block(resource, major, planned.expressions, planned.after, planned.after_unknown);
        }
    }
    Ok((row::table(&resources), row::table(&data_sources)))
}
