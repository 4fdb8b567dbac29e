//! `count` and `for_each`: the instances that a resource or module block has.

use ekslint_model::{Failure, FailureKind, GapKind, InstanceKey, SmolStr, When, without_keys};
use ekslint_syntax::{Attribute, Block};
use ekslint_value::{Cause, Hidden, Reason, Role, Type, Value};

use crate::evaluator::{Evaluated, Stop};
use crate::expression::{Scope, elements};

/// One instance of a block.
#[derive(Clone, Default)]
pub(crate) struct Member {
    pub key: InstanceKey,
    /// `each` or `count`, and its value.
    pub binding: Option<(&'static str, Value)>,
}

pub(crate) enum Expansion {
    Single([Member; 1]),
    Counted(Vec<Member>),
    Keyed(Vec<Member>),
    /// Holds the undecided value that a reference to the block has.
    Undecided(Value),
}

impl Expansion {
    pub fn members(&self) -> &[Member] {
        match self {
            Expansion::Single(member) => member,
            Expansion::Counted(members) | Expansion::Keyed(members) => members,
            Expansion::Undecided(_) => &[],
        }
    }

    /// What a reference to the block gives, from the values of its members.
    pub fn gather(&self, mut values: Vec<Value>) -> Value {
        match self {
            Expansion::Single(_) => values.pop().unwrap_or_else(|| Value::anything(Reason::Failed)),
            Expansion::Counted(_) => Value::tuple(values),
            Expansion::Keyed(members) => {
                let name = |member: &Member| match &member.key {
                    InstanceKey::Name(name) => name.clone(),
                    _ => SmolStr::default(),
                };
                Value::object(members.iter().map(name).zip(values).collect())
            }
            Expansion::Undecided(value) => value.clone(),
        }
    }
}

impl Scope<'_> {
    /// `name` is the block's address within its module.
    pub fn expand(&self, block: &Block, name: &dyn std::fmt::Display) -> Expansion {
        // OpenTofu's `enabled` gives one instance or none.
        let is_switched = block.body.blocks_of("lifecycle").any(|lifecycle| lifecycle.body.value("enabled").is_some());
        let Some(argument) = block.body.attribute("count").or(block.body.attribute("for_each")) else {
            if is_switched {
                self.evaluator.add_gap(GapKind::UndecidedInstances, name);
                return Expansion::Undecided(Value::anything(Reason::NotModelled));
            }
            let _ = self.evaluator.add_instances(1, block.header);
            return Expansion::Single([Member::default()]);
        };
        let address = || self.instance.qualify(name, &InstanceKey::None);
        let expanded = self.evaluate(&argument.value).and_then(|value| match argument.name.as_str() {
            "count" => self.count(argument, &value),
            _ => self.for_each(argument, &value),
        });
        match expanded {
            Ok(Ok(expansion)) => expansion,
            Ok(Err(culprit)) => Expansion::Undecided(self.hidden_instances(argument, &culprit, address())),
            Err(stop) => Expansion::Undecided(self.settle(stop, address())),
        }
    }

    /// The inner error is the hidden value that leaves the instances open.
    fn count(&self, argument: &Attribute, value: &Value) -> Evaluated<Result<Expansion, Value>> {
        let number = self.converted(value, &Type::Number, argument.span())?;
        if !number.is_known() {
            return Ok(Err(number));
        }
        let Some(count) = number.as_i64().and_then(|count| usize::try_from(count).ok()) else {
            return Err(Stop::Invalid(argument.span(), "count is not a whole number".into()));
        };
        self.evaluator.add_instances(count, argument.span())?;
        let member = |index: usize| Member {
            key: InstanceKey::Index(index as u64),
            binding: Some(("count", Value::object(vec![("index".into(), Value::int(index as i64))]))),
        };
        Ok(Ok(Expansion::Counted((0..count).map(member).collect())))
    }

    fn for_each(&self, argument: &Attribute, value: &Value) -> Evaluated<Result<Expansion, Value>> {
        let invalid = |message: &'static str| Err(Stop::Invalid(argument.span(), message.into()));
        if !value.is_known() || value.rest().is_some() {
            return Ok(Err(if value.is_known() { value.hide_as(Hidden::default()) } else { value.clone() }));
        }
        if value.is_set()
            && let Some(culprit) = value.find_unknown().or_else(|| value.find_undecided())
        {
            return Ok(Err(culprit));
        }
        // Its keys would be printed in addresses. Terraform refuses it if it marks the value too.
        if value.sensitive {
            return Ok(Err(Value::anything(Reason::NotModelled)));
        }
        if !value.is_set() && value.as_mapping().is_none() {
            return invalid("for_each is neither a map nor a set");
        }
        let mut members = Vec::new();
        for (key, item) in elements(value) {
            let Some(name) = key.as_str().map(SmolStr::from) else { return invalid("a for_each key is not a string") };
            let each = Value::object(vec![("key".into(), key), ("value".into(), item)]);
            members.push(Member { key: InstanceKey::Name(name), binding: Some(("each", each)) });
        }
        self.evaluator.add_instances(members.len(), argument.span())?;
        Ok(Ok(Expansion::Keyed(members)))
    }

    /// Records the failure or the gap, and gives the value that stands in for the block.
    fn hidden_instances(&self, argument: &Attribute, culprit: &Value, address: SmolStr) -> Value {
        let Some(cause) = culprit.cause() else {
            match culprit.reason() {
                Some(Reason::Function(name)) => self.evaluator.add_gap(GapKind::UnknownFunction, name),
                Some(Reason::DataSource(_) | Reason::Provider | Reason::NotModelled) => {
                    self.evaluator.add_gap(GapKind::UndecidedInstances, without_keys(&address));
                }
                // The other reasons are noted where they arise.
                _ => {}
            }
            return Value { sensitive: false, ..culprit.hide_as(Hidden::default()) };
        };
        let is_always = matches!(cause, Cause::Function(_)) || self.evaluator.setting.plan.is_some();
        self.evaluator.failures.borrow_mut().push(Failure {
            kind: if argument.name == "count" { FailureKind::UnknownCount } else { FailureKind::UnknownForEach },
            when: if is_always { When::Now } else { When::FirstApply },
            module: self.instance.id,
            address,
            span: argument.span(),
            values: vec![self.pass(culprit.clone(), Role::Argument, argument.name.clone(), argument.span())],
            is_cured_by_upgrade: false,
        });
        Value::anything(Reason::Failed)
    }
}
