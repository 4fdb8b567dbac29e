//! `for` expressions, and the iteration that templates and dynamic blocks share with them.

use std::collections::BTreeMap;

use ekslint_syntax::{For, Loop, Span};
use ekslint_value::{Cause, Hidden, Origin, Reason, SmolStr, Type, Value};

use super::{Scope, culprit};
use crate::evaluator::{Evaluated, Stop};

/// The keys and values of a collection. A key takes its value's origin, which starts where the key is written.
pub(crate) fn elements(collection: &Value) -> impl Iterator<Item = (Value, Value)> {
    let items = collection.items().enumerate();
    let items = items.map(|(at, item)| (if collection.is_set() { item.clone() } else { Value::int(at as i64) }, item));
    items.chain(collection.entries().map(|(key, item)| {
        (Value { origin: item.origin.clone(), ..Value::string(key) }.sensitive_if(collection.sensitive), item)
    }))
}

impl Scope<'_> {
    /// The hidden value that keeps a collection from being listed; none if it can be.
    pub fn obstacle(&self, collection: &Value, span: Span) -> Evaluated<Option<Value>> {
        let is_collection = match collection.hidden() {
            Some(hidden) => !hidden.ty.is_primitive() || collection.is_undecided(),
            None => collection.as_sequence().is_some() || collection.as_mapping().is_some(),
        };
        if !is_collection {
            return Err(Stop::Invalid(span, "a loop needs a collection".into()));
        }
        let is_listed = collection.is_known() && collection.rest().is_none();
        let obstacle = match is_listed {
            true => collection.unsettled_member().filter(Value::is_undecided),
            false => Some(collection.hide_as(Hidden::default())),
        };
        self.risk_if(obstacle.as_ref().is_some_and(Value::is_undecided));
        Ok(obstacle)
    }

    pub(super) fn each(
        &self,
        over: &Loop,
        collection: &Value,
        mut visit: impl FnMut(&Scope) -> Evaluated<()>,
    ) -> Evaluated<()> {
        elements(collection).try_for_each(|(key, item)| {
            self.evaluator.spend(1, over.collection.span)?;
            self.with(over.key_name.as_deref().unwrap_or_default(), key, |scope| {
                scope.with(&over.value_name, item, &mut visit)
            })
        })
    }

    /// Terraform first tries the filter with unknown names. That matters only where no element puts it to the test.
    fn try_filter(&self, each: &For) -> Evaluated<()> {
        let Some(filter) = &each.filter else { return Ok(()) };
        let (unknown, risks) = (Value::unknown(Cause::Plan, Hidden::default()), self.evaluator.risks.get());
        let verdict = self.with(each.over.key_name.as_deref().unwrap_or_default(), unknown.clone(), |scope| {
            scope.with(&each.over.value_name, unknown, |scope| scope.evaluate_as(filter, &Type::Bool))
        })?;
        self.evaluator.risks.set(risks);
        self.risk_if(matches!(verdict.reason(), Some(Reason::Function(_))));
        Ok(())
    }

    pub(super) fn for_expression(&self, each: &For, span: Span) -> Evaluated {
        let collection = self.evaluate(&each.over.collection)?;
        let obstacle = self.obstacle(&collection, span)?;
        let is_untyped = !collection.is_known() && collection.ty() == Type::Dynamic;
        let is_passed_over = collection.is_unknown() && !self.evaluator.setting.release.is_at_least((1, 15), (1, 11));
        if !is_untyped && !is_passed_over && elements(&collection).next().is_none() {
            self.try_filter(each)?;
        }
        if let Some(obstacle) = obstacle {
            return Ok(obstacle.hide_as(Hidden::default()));
        }
        let (mut items, mut groups) = (Vec::new(), BTreeMap::<SmolStr, Vec<Value>>::new());
        let (mut culprits, mut is_sensitive) = (Vec::new(), collection.sensitive);
        self.each(&each.over, &collection, |scope| {
            let mut part = |expr, ty| {
                let value = scope.evaluate(expr)?;
                // Once the result is unknown, Terraform passes over a key or a condition of the wrong type.
                let value = scope
                    .converted_loosely(&value, ty, expr.span)
                    .or_else(|stop| culprits.first().cloned().ok_or(stop))?;
                is_sensitive |= value.sensitive;
                culprits.extend(Some(value.clone()).filter(|value| !value.is_known()));
                Ok(value)
            };
            if let Some(filter) = &each.filter
                && part(filter, &Type::Bool)?.as_bool() != Some(true)
            {
                return Ok(());
            }
            match each.key.as_ref().map(|key| part(key, &Type::String)).transpose()? {
                None => items.push(scope.evaluate(&each.value)?),
                Some(key) if key.is_known() => {
                    groups
                        .entry(key.as_str().unwrap_or_default().into())
                        .or_default()
                        .push(scope.evaluate(&each.value)?);
                }
                Some(_) => {}
            }
            Ok(())
        })?;
        if !each.groups && !self.outlives_errors && groups.values().any(|group| group.len() > 1) {
            return Err(Stop::Invalid(span, "a for expression gives the same key twice".into()));
        }
        if let Some(culprit) = culprit(&culprits) {
            self.try_filter(each)?;
            self.risk_if(culprit.is_undecided());
            return Ok(culprit.hide_as(Hidden::default()));
        }
        let entry = |(key, mut group): (SmolStr, Vec<Value>)| {
            (key, if each.groups { Value::tuple(group) } else { group.swap_remove(0) })
        };
        let result = if each.key.is_some() {
            Value::object(groups.into_iter().map(entry).collect())
        } else {
            Value::tuple(items)
        };
        let origin = Origin::computed_from([collection.origin]);
        self.lift(Value { origin, ..result }.sensitive_if(is_sensitive).within_limits(), span)
    }
}
