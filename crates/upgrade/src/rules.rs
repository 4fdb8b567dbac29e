//! Applies one step's rules to one call.

use std::collections::BTreeMap;

use ekslint_config::LoadError;
use ekslint_facts::upgrade::{Action, Condition, Rule};
use ekslint_facts::version::Version;
use ekslint_syntax::{Expr, Span};

use crate::Context;
use crate::folder::{Edited, Folder};
use crate::objects::{Item, Object};
use crate::state::StateChanges;
use crate::writing::{indented, is_off, key_text};

pub(crate) struct Upgrader<'a> {
    pub folder: &'a mut Folder,
    pub context: Context<'a>,
    pub state: StateChanges,
}

/// One of the objects that a rule works on. Edits move it, so it is looked up afresh each time.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    path: &'a str,
    position: usize,
    /// The path of the object that it falls back on.
    defaults: Option<&'a str>,
    pub is_defaults: bool,
}

impl<'a> Target<'a> {
    fn only(path: &'a str) -> Target<'a> {
        Target { path, position: 0, defaults: None, is_defaults: false }
    }
}

impl<'a> Upgrader<'a> {
    pub fn new(folder: &'a mut Folder, context: Context<'a>) -> Upgrader<'a> {
        Upgrader { folder, context, state: StateChanges::default() }
    }

    /// Gives the commands that the user must run.
    pub fn run(mut self) -> Result<Vec<String>, LoadError> {
        self.context.step.rules.iter().try_for_each(|rule| self.apply(rule))?;
        self.retire_leftovers()?;
        self.rewrite_outputs()?;
        self.raise_version()?;
        self.write_state_changes()
    }

    pub fn objects(&self, path: &str) -> Vec<Object> {
        self.folder
            .call(self.context.name)
            .map(|call| self.folder.objects(&Object::of_call(call), path))
            .unwrap_or_default()
    }

    pub fn object(&self, target: Target) -> Object {
        self.objects(target.path).into_iter().nth(target.position).unwrap_or_default()
    }

    /// The defaults come first.
    fn targets(&self, place: &'a str) -> Vec<Target<'a>> {
        let place = self
            .context
            .step
            .places
            .get(place)
            .map_or((place, None), |place| (place.each.as_str(), place.defaults.as_deref()));
        let all = |path: &'a str, defaults, is_defaults| {
            (0..self.objects(path).len()).map(move |position| Target { path, position, defaults, is_defaults })
        };
        place.1.into_iter().flat_map(|path| all(path, None, true)).chain(all(place.0, place.1, false)).collect()
    }

    /// What is written at a path: in the target or its defaults if it starts with a dot, and else from the call.
    pub fn written(&self, target: Target, path: &str) -> Option<Expr> {
        let within = |target, path: &str| {
            let (outer, name) = path.rsplit_once('.').unwrap_or(("", path));
            self.folder
                .objects(&self.object(target), outer)
                .iter()
                .find_map(|object| Some(object.item(name)?.value.clone()))
        };
        match path.strip_prefix('.') {
            Some(own) => within(target, own).or_else(|| within(Target::only(target.defaults?), own)),
            None => within(Target::only(""), path),
        }
    }

    fn holds(&self, target: Target, conditions: &[Condition]) -> bool {
        let is_off = |path| self.written(target, path).map(|value| is_off(&value));
        conditions.iter().all(|condition| match condition {
            Condition::On(path) => is_off(path) == Some(false),
            Condition::NotOn(path) => is_off(path) != Some(false),
            Condition::Off(path) => is_off(path) == Some(true),
            Condition::NotOff(path) => is_off(path) != Some(true),
            Condition::Absent(path) => is_off(path).is_none(),
            Condition::Below(path, limit) => {
                let written = self.written(target, path).and_then(|value| Version::parse(value.as_str()?));
                written.is_some_and(|version| Some(version) < Version::parse(limit))
            }
            Condition::NotPartition(name) => self.context.partition != name,
        })
    }

    /// Fills in a text's placeholders. None if one stands for something that is not written.
    pub fn filled(&self, target: Target, text: &str, extra: &[(&str, &str)]) -> Option<String> {
        let (mut filled, mut rest) = (String::new(), text);
        while let Some((before, tail)) = rest.split_once('<')
            && let Some((name, after)) = tail.split_once('>')
        {
            let value = match name {
                "key" => self.object(target).key?.replace('\\', "\\\\").replace('"', "\\\""),
                "call" => self.context.name.into(),
                "partition" => self.context.partition.into(),
                _ if let Some((_, value)) = extra.iter().find(|(own, _)| *own == name) => (*value).into(),
                path => self.folder.portable(self.written(target, path)?.span),
            };
            // A quoted string needs no interpolation inside another.
            let inner =
                value.strip_prefix('"').and_then(|value| value.strip_suffix('"')).filter(|inner| !inner.contains('"'));
            (filled, rest) = match (before.strip_suffix("${"), inner, after.strip_prefix('}')) {
                (Some(before), Some(inner), Some(after)) => (filled + before + inner, after),
                _ => (filled + before + &value, after),
            };
        }
        Some(filled + rest)
    }

    fn apply(&mut self, rule: &'a Rule) -> Edited {
        let mut targets = self.targets(&rule.place);
        targets.retain(|&target| self.holds(target, &rule.conditions));
        let includes_defaults = targets.iter().any(|target| target.is_defaults);
        if let Action::Spread(_) = rule.action {
            return self.spread(&rule.place);
        }
        // A group copies what it inherits before the defaults lose it.
        if let Action::Relocate(_) = rule.action {
            targets.sort_by_key(|target| target.is_defaults);
        }
        for target in targets {
            match &rule.action {
                Action::Rename(names) => names.iter().try_for_each(|(old, new)| self.rename(target, old, new))?,
                Action::Relocate(names) => self.relocate(target, names, includes_defaults)?,
                Action::Set(values) => values.iter().try_for_each(|(path, text)| self.pin(target, path, text))?,
                Action::Wrap(texts) => texts.iter().try_for_each(|(name, text)| self.wrap(target, name, text))?,
                Action::Reshape(shapes) => {
                    for (name, shape) in shapes {
                        self.change_values(target, name, |upgrader, value| {
                            upgrader.folder.reshaped(value, *shape, upgrader.context.partition)
                        })?;
                    }
                }
                Action::Remove(names) => {
                    names.iter().try_for_each(|name| self.each_item(target, name, Folder::remove))?
                }
                Action::Retire { names, step } => names.iter().try_for_each(|name| self.retire(target, name, step))?,
                Action::Append(text) => self.state.blocks.extend(self.filled(target, text, &[])),
                Action::Move { addresses, over } => self.add_moves(target, addresses, over.as_deref()),
                Action::Forget(addresses) => self.state.forgotten.extend(addresses.iter().cloned()),
                Action::Manual(text) if !target.is_defaults => {
                    self.object(target).span().into_iter().for_each(|span| self.folder.add_step(span, text))
                }
                Action::Manual(_) | Action::Spread(_) => {}
            }
        }
        Ok(())
    }

    /// Edits each item of this name until none is left.
    fn each_item(&mut self, target: Target, name: &str, mut edit: impl FnMut(&mut Folder, &Item) -> Edited) -> Edited {
        while let Some(item) = self.object(target).item(name) {
            edit(self.folder, item)?;
        }
        Ok(())
    }

    fn retire(&mut self, target: Target, name: &str, step: &str) -> Edited {
        self.each_item(target, name, |folder, item| folder.retire(item, step))
    }

    fn rename(&mut self, target: Target, old: &str, new: &str) -> Edited {
        let object = self.object(target);
        let clashes = |literal: &crate::objects::Literal| {
            [old, new].iter().all(|name| literal.items.iter().any(|item| item.name == *name))
        };
        if object.literals.iter().any(clashes) {
            self.retire(target, new, &format!("the old version ignored this, and `{old}` has now taken its name"))?;
        }
        if object.item(old).is_some() {
            self.rename_reads(&object.locals, old, new)?;
        }
        self.each_item(target, old, |folder, item| folder.rename(item, new))
    }

    fn relocate(&mut self, target: Target, names: &BTreeMap<String, String>, includes_defaults: bool) -> Edited {
        // A group's nested object replaces the defaults' whole, so it needs its own copy of the other parts.
        let inherits = !includes_defaults || names.keys().any(|name| self.object(target).item(name).is_some());
        for (old, new) in names {
            if !new.contains('.') {
                self.rename(target, old, new)?;
            } else if let Some(value) = self.written(target, &format!(".{old}")).filter(|_| inherits) {
                let text = self.folder.portable(value.span);
                self.set(target, new, &text)?;
                self.each_item(target, old, Folder::remove)?;
            }
        }
        Ok(())
    }

    /// A path that starts with `!` is set even if the defaults have it.
    fn pin(&mut self, target: Target, path: &str, text: &str) -> Edited {
        let is_inherited = !path.starts_with('!') && self.written(target, &format!(".{path}")).is_some();
        match self.filled(target, text, &[]).filter(|_| !is_inherited) {
            Some(text) => self.set(target, path.trim_start_matches('!'), &text),
            None => Ok(()),
        }
    }

    /// Adds a value at a dotted path, with the objects that lead to it, unless it is there.
    fn set(&mut self, target: Target, path: &str, text: &str) -> Edited {
        let nested = |names: &[&str]| {
            names.iter().rfold(text.to_owned(), |inner, name| {
                format!("{{\n  {} = {}\n}}", key_text(name), indented(&inner, "  "))
            })
        };
        let (names, mut object): (Vec<&str>, _) = (path.split('.').collect(), self.object(target));
        for (depth, name) in names.iter().enumerate() {
            let inner = self.folder.objects(&object, name);
            match (object.item(name), object.literals.last()) {
                (Some(_), _) if depth + 1 == names.len() => break,
                (Some(_), _) if inner.len() == 1 && inner[0].opaque.is_empty() && !inner[0].literals.is_empty() => {
                    object = inner[0].clone()
                }
                // What cannot be seen into may have the key already, so it comes last and wins.
                (Some(item), _) => {
                    let merged =
                        format!("merge({}, {})", nested(&names[depth + 1..]), self.folder.portable(item.value.span));
                    let is_merged = inner.iter().any(|inner| inner.item(names[depth + 1]).is_some());
                    return match inner.first().and_then(|inner| inner.literals.first()) {
                        _ if is_merged => Ok(()),
                        Some(first) if inner.len() == 1 => {
                            self.folder.insert(first, names[depth + 1], &nested(&names[depth + 2..]))
                        }
                        _ => self.folder.replace_value(item.value.span, &merged),
                    };
                }
                (None, Some(literal)) if object.opaque.is_empty() => {
                    return self.folder.insert(literal, name, &nested(&names[depth + 1..]));
                }
                (None, _) => {
                    let shown =
                        if text.contains('\n') { "as the upgrade guide says".into() } else { format!("to {text}") };
                    object.opaque.iter().for_each(|&span| {
                        self.folder
                            .add_step(span, format!("unless it has one, set `{path}` {shown} in what this gives"))
                    });
                    break;
                }
            }
        }
        Ok(())
    }

    fn wrap(&mut self, target: Target, name: &str, text: &str) -> Edited {
        self.change_values(target, name, |upgrader, value| {
            let old = upgrader.folder.portable(value.span);
            // Several groups may share the literal, which is wrapped only once.
            let start =
                upgrader.filled(target, text.split("<value>").next().unwrap_or(text).trim_end_matches("${"), &[])?;
            upgrader.filled(target, text, &[("value", &old)]).filter(|_| !old.starts_with(&start) || start == "merge(")
        })
    }

    fn change_values(&mut self, target: Target, name: &str, change: impl Fn(&Self, &Expr) -> Option<String>) -> Edited {
        let named = |upgrader: &Self| {
            upgrader
                .object(target)
                .items()
                .filter(|item| item.name == name)
                .map(|item| item.value.clone())
                .collect::<Vec<_>>()
        };
        for position in 0..named(self).len() {
            if let Some((span, text)) =
                named(self).get(position).and_then(|value| Some((value.span, change(self, value)?)))
            {
                self.folder.replace_value(span, &text)?;
            }
        }
        Ok(())
    }

    fn spread(&mut self, place: &'a str) -> Edited {
        let Some((each, defaults)) = self
            .context
            .step
            .places
            .get(place)
            .and_then(|place| Some((place.each.as_str(), place.defaults.as_deref()?)))
        else {
            return Ok(());
        };
        let (call, collection) = (Target::only(""), each.trim_end_matches(".*"));
        let is_plain = |object: &Object| object.opaque.is_empty() && !object.literals.is_empty();
        if matches!(self.objects(defaults).as_slice(), [only] if is_plain(only) && only.is_listed())
            && self.objects(each).iter().all(is_plain)
        {
            let own = self.object(Target::only(defaults));
            let counting = own.items().filter_map(|item| own.item(&item.name));
            let values: Vec<_> = counting.map(|item| (&item.name, self.folder.portable(item.value.span))).collect();
            for target in self.targets(each) {
                values.iter().try_for_each(|(name, text)| self.set(target, name, text))?;
            }
        } else {
            self.wrap(
                call,
                collection,
                &format!("{{ for name, group in <value> : name => merge(<{defaults}>, group) }}"),
            )?;
        }
        self.each_item(call, defaults, Folder::remove)
    }
}

impl Folder {
    pub fn retire(&mut self, item: &Item, step: &str) -> Edited {
        self.add_step(item.span(), format!("`{}` is commented out: {step}", item.name));
        self.comment_out(item)
    }

    /// Keeps the `=` in its column where the padding allows.
    fn rename(&mut self, item: &Item, new: &str) -> Edited {
        let gap = self.text(Span { start: item.name_span.end, end: item.value.span.start, ..item.name_span });
        let padding = gap.len() - gap.trim_start_matches(' ').len();
        let old = Span { end: item.name_span.end + padding as u32, ..item.name_span };
        let width = if padding > 1 || new.len() < item.name.len() && !self.text(item.value.span).contains('\n') {
            old.range().len()
        } else {
            0
        };
        self.replace(old, &format!("{:width$}", format!("{new}{}", " ".repeat(padding.min(1)))))
    }
}
