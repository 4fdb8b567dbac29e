//! The arguments and nested blocks of a resource or provider block.

use std::collections::BTreeMap;

use ekslint_facts::provider::{Schema, Shape};
use ekslint_syntax::{Block, Body};
use ekslint_value::{Hidden, Role, SmolStr, Value};

use crate::evaluator::{Evaluated, Stop};
use crate::expression::{Scope, elements};

impl Scope<'_> {
    /// An object of what the body sets, with the nested blocks of each kind as a list.
    pub fn body(&self, body: &Body, skipped: &[&str], schema: Option<&Schema>, address: &SmolStr) -> Value {
        let declared = |name: &str| schema.and_then(|schema| schema.attribute(name));
        let mut entries = Vec::with_capacity(body.attributes.len() + body.blocks.len());
        for argument in body.attributes.iter().filter(|argument| !skipped.contains(&argument.name.as_str())) {
            let mut value = self.evaluate(&argument.value).unwrap_or_else(|stop| self.settle(stop, address.clone()));
            if declared(&argument.name).is_some_and(|attribute| attribute.sensitive) {
                value = self.evaluator.conceal(value, Some(argument.value.span));
            }
            entries.push((
                argument.name.clone(),
                self.pass(value, Role::Argument, argument.name.clone(), argument.span()),
            ));
        }
        // The error is the hidden value that leaves the list open.
        let mut lists: BTreeMap<&SmolStr, Result<Vec<Value>, Value>> = BTreeMap::new();
        for block in body.blocks.iter().filter(|block| !skipped.contains(&block.kind.as_str())) {
            let kind = block.labels.first().filter(|_| block.kind == "dynamic").unwrap_or(&block.kind);
            let nested = declared(kind).and_then(|attribute| match &attribute.shape {
                Shape::Blocks(nested) => Some(nested),
                _ => None,
            });
            let blocks = match block.kind == "dynamic" {
                true => self
                    .dynamic(block, kind, nested, address)
                    .unwrap_or_else(|stop| Err(self.settle(stop, address.clone()))),
                false => Ok(vec![self.body(&block.body, &[], nested, address)]),
            };
            match (lists.entry(kind).or_insert(Ok(Vec::new())), blocks) {
                (Ok(list), Ok(blocks)) => {
                    list.extend(
                        blocks.into_iter().map(|one| self.pass(one, Role::Argument, kind.clone(), block.header)),
                    );
                }
                (list @ Ok(_), hidden) => *list = hidden,
                (Err(_), _) => {}
            }
        }
        entries.extend(
            lists.into_iter().map(|(kind, list)| (kind.clone(), list.map_or_else(|hidden| hidden, Value::tuple))),
        );
        Value::object(entries)
    }

    fn dynamic(
        &self,
        block: &Block,
        kind: &str,
        schema: Option<&Schema>,
        address: &SmolStr,
    ) -> Evaluated<Result<Vec<Value>, Value>> {
        let (Some(for_each), Some(content)) = (block.body.value("for_each"), block.body.blocks_of("content").next())
        else {
            return Err(Stop::Invalid(block.header, "a dynamic block lacks for_each or content".into()));
        };
        let collection = self.evaluate(for_each)?;
        if let Some(obstacle) = self.obstacle(&collection, for_each.span)? {
            return Ok(Err(obstacle.hide_as(Hidden::default())));
        }
        let iterator =
            block.body.value("iterator").and_then(|name| name.as_reference().map(|(name, _)| name).or(name.as_str()));
        let blocks = elements(&collection).map(|(key, value)| {
            self.evaluator.spend(2, block.header)?;
            // The element's origin leads to the user's line that asks for this block.
            let origin = ekslint_value::Origin::computed_from([value.leading_origin()]);
            let round = Value::object(vec![("key".into(), key), ("value".into(), value)]);
            let made =
                self.with(iterator.unwrap_or(kind), round, |scope| scope.body(&content.body, &[], schema, address));
            Ok(Value { origin, ..made })
        });
        blocks.collect::<Evaluated<_>>().map(Ok)
    }
}
