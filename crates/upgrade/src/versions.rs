//! The module's version, and the constraints on the tool and the providers.

use ekslint_config::Configuration;
use ekslint_facts::upgrade::Step;
use ekslint_facts::version::{Constraint, Release, Tool, Version};
use ekslint_syntax::Expr;

use crate::folder::{Edited, Folder};
use crate::rules::Upgrader;

impl Upgrader<'_> {
    /// An exact version stays exact, and a range stays a range.
    pub fn raise_version(&mut self) -> Edited {
        let release = &self.context.step.release;
        let Some(call) = self.folder.call(self.context.name) else { return Ok(()) };
        let range = format!("\"~> {}\"", release.rsplit_once('.').map_or(release.as_str(), |(minor, _)| minor));
        match (call.body.value("version"), call.body.value("source")) {
            (Some(version), _) => {
                let is_exact =
                    version.as_str().and_then(|text| Version::parse(text.trim_start_matches(['=', ' ']))).is_some();
                self.folder.replace(version.span, &if is_exact { format!("\"{release}\"") } else { range })
            }
            (None, Some(source)) if self.folder.text(source.span).contains("ref=") => {
                let text = self.folder.text(source.span).replace(&self.context.edition.version.to_string(), release);
                self.folder.replace(source.span, &text)
            }
            (None, source) => {
                let Some(source) = source.map(|source| source.span) else { return Ok(()) };
                let line = format!("\n{}version = {range}", self.folder.indent(source));
                self.folder.replace(ekslint_syntax::Span { start: source.end, ..source }, &line)
            }
        }
    }
}

/// Rewrites each constraint in the folder that selects no version which works.
pub(crate) fn require(folder: &mut Folder, step: &Step, is_root: bool) -> Edited {
    for (name, requirement) in &step.requires {
        let works = Constraint::parse(&requirement.works).unwrap_or_default();
        let is_unfit = |written: &&Expr| {
            let Some(own) = written.as_str().and_then(Constraint::parse) else { return false };
            let is_too_old = own.upper_bound().zip(works.lowest()).is_some_and(|(bound, lowest)| bound <= lowest);
            is_too_old
                || (is_root
                    && works.upper_bound().is_some_and(|limit| own.upper_bound().is_none_or(|bound| bound > limit)))
        };
        while let Some(span) = constraints(folder, name).into_iter().find(is_unfit).map(|written| written.span) {
            folder.replace(span, &format!("\"{}\"", requirement.write))?;
        }
        let first_call = folder.blocks().find(|block| block.kind == "module").map(|block| block.header);
        if let Some(span) =
            first_call.filter(|_| is_root && works.upper_bound().is_some() && constraints(folder, name).is_empty())
        {
            folder.add_step(
                span,
                format!(
                    "require version \"{}\" of the {name} provider; this version of the module needs {}",
                    requirement.write, requirement.works
                ),
            );
        }
    }
    Ok(())
}

fn constraints<'a>(folder: &'a Folder, name: &'a str) -> Vec<&'a Expr> {
    let settings = || folder.blocks().filter(|block| block.kind == "terraform");
    if name == "terraform" {
        return settings().filter_map(|block| block.body.value("required_version")).collect();
    }
    let required = settings()
        .flat_map(|block| block.body.blocks_of("required_providers"))
        .filter_map(|list| list.body.value(name));
    let required =
        required.filter_map(|entry| entry.item("version").map(|item| &item.value).or(entry.as_str().map(|_| entry)));
    let providers = folder.blocks().filter(|block| block.kind == "provider" && block.labels == [name]);
    required.chain(providers.filter_map(|block| block.body.value("version"))).collect()
}

/// The release that will apply the step: the root's, unless the step needs a later one.
pub(crate) fn release_after(current: Release, step: &Step) -> Release {
    let lowest = step.requires.get("terraform").and_then(|tool| Constraint::parse(&tool.works)?.lowest());
    Release {
        version: lowest
            .filter(|_| current.tool == Tool::Terraform)
            .map_or(current.version, |lowest| lowest.max(current.version)),
        ..current
    }
}

/// From the region of the root's providers. It is the commercial one unless that says otherwise.
pub(crate) fn partition(configuration: &Configuration) -> &'static str {
    let mut partition = "aws";
    let mut look = |value: &Expr| {
        value.walk(&mut |expr| match expr.as_str() {
            Some("us-gov-east-1" | "us-gov-west-1") => partition = "aws-us-gov",
            Some("cn-north-1" | "cn-northwest-1") => partition = "aws-cn",
            _ => {}
        });
    };
    let root = configuration.root();
    for region in root.providers.iter().filter_map(|provider| provider.body.value("region")) {
        let named = region.as_reference().and_then(|(first, steps)| Some((first, steps.first()?.name()?)));
        let written = match named {
            Some(("local", name)) => root.locals.get(name).map(|local| &local.value),
            Some(("var", name))
                if let Some(ekslint_config::RootValue::Given(given)) = configuration.values.get(name) =>
            {
                Some(&given.value)
            }
            Some(("var", name)) => root.variables.get(name).and_then(|variable| variable.body.value("default")),
            _ => None,
        };
        look(written.unwrap_or(region));
    }
    partition
}
