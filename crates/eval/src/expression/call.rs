//! Function calls, and the functions that evaluate expressions themselves.

use ekslint_model::GapKind;
use ekslint_syntax::{Call, Expr, Span};
use ekslint_value::{Fault, Hidden, Reason, Type, Value};

use super::{Scope, tentatively};
use crate::evaluator::{Evaluated, Stop};

/// What touching a file, or a page of one, counts as against the limit on work.
const FILE_WORK: usize = 100;

impl Scope<'_> {
    pub(super) fn call(&self, call: &Call, span: Span) -> Evaluated {
        let name = call.name.trim_start_matches("core::");
        match (name, call.arguments.as_slice()) {
            ("try", candidates) if !call.expands_last => return self.first_that_works(candidates, span),
            ("can", [expr]) if !call.expands_last => return self.can(expr),
            _ => {}
        }
        let mut arguments =
            call.arguments.iter().map(|argument| self.evaluate(argument)).collect::<Evaluated<Vec<_>>>()?;
        if call.expands_last
            && let Some(list) = arguments.pop()
        {
            if let Some(obstacle) = self.obstacle(&list, span)? {
                return Ok(obstacle);
            }
            if list.as_sequence().is_none() {
                return Err(Stop::Invalid(span, "only a list can be expanded into arguments".into()));
            }
            arguments.extend(list.items());
        }
        self.risk_if(arguments.iter().any(Value::is_undecided));
        let result = match (name, arguments.as_slice()) {
            ("templatefile", [path, variables]) => {
                self.render(&self.function("file", vec![path.clone()], span)?, variables, span)?
            }
            ("templatestring", [text, variables]) => {
                self.render(&self.converted(text, &Type::String, span)?, variables, span)?
            }
            ("sensitive", [value]) if self.template_variables.is_none() => {
                self.evaluator.conceal(value.clone(), Some(call.arguments[0].span))
            }
            _ => self.function(name, arguments, span)?,
        };
        self.risk_if(result.is_undecided());
        Ok(result)
    }

    fn function(&self, name: &str, arguments: Vec<Value>, span: Span) -> Evaluated {
        // These pick one element, so their cost does not grow with the collection.
        let picks = matches!(name, "lookup" | "element" | "length");
        let weight = |value: &Value| if picks { 0 } else { value.contents().weight as usize };
        self.evaluator.spend(arguments.iter().map(weight).sum::<usize>() / 8, span)?;
        let coalesced = name.starts_with("coalesce").then(|| arguments.clone());
        let path = name.starts_with("file").then(|| arguments.first().cloned()).flatten();
        let result = match (ekslint_functions::call(name, arguments, &self.evaluator.files), coalesced) {
            (Err(Fault::NothingToCoalesce), Some(values)) => {
                return Err(Stop::EmptyCoalesce(Box::new((span, name.into(), values))));
            }
            (result, _) => self.lift(result, span)?,
        };
        self.evaluator.spend(weight(&result) / 2 + self.evaluator.files.touched.take() * FILE_WORK, span)?;
        if let Some(path) = path.filter(|path| path.is_known() && result.reason() == Some(Reason::File)) {
            self.evaluator.add_gap(GapKind::UnreadFile, path);
        }
        Ok(result)
    }

    /// The expression's result, and whether an undecided operand could make it fail.
    fn attempt(&self, expr: &Expr) -> Evaluated<(Evaluated, bool)> {
        let risks = self.evaluator.risks.get();
        let result = tentatively(self.evaluate(expr))?;
        Ok((result, self.evaluator.risks.replace(risks) != risks))
    }

    fn first_that_works(&self, candidates: &[Expr], span: Span) -> Evaluated {
        for (position, candidate) in candidates.iter().enumerate() {
            let (Ok(value), may_fail) = self.attempt(candidate)? else { continue };
            if may_fail && !(value.is_undecided() && position + 1 == candidates.len()) {
                let mut hidden = Hidden::default();
                if let Some(own) = value.hidden().filter(|own| own.reference.is_some()) {
                    (hidden.identity, hidden.reference) = (own.identity, own.reference.clone());
                }
                let undecided = value.find_undecided().unwrap_or_else(|| Value::anything(Reason::NotModelled));
                return Ok(undecided.hide_as(hidden).sensitive_if(value.has_sensitive()));
            }
            self.risk_if(may_fail);
            let Some(unknown) = value.find_unknown() else { return Ok(value) };
            // Terraform drops all that it knew of a value with any unknown part. What it will be stays the same.
            let mut hidden =
                Hidden { identity: value.identity(), reference: value.reference().cloned(), ..Hidden::default() };
            hidden.members = Some(value.members()).filter(|members| !members.is_empty()).map(Into::into);
            hidden.bounds.min_characters = value.hidden().map_or(0, |own| own.bounds.min_characters);
            return Ok(unknown.hide_as(hidden).sensitive_if(value.has_sensitive()));
        }
        Err(Stop::Invalid(span, "no argument of try can be evaluated".into()))
    }

    fn can(&self, expr: &Expr) -> Evaluated {
        let (Ok(value), may_fail) = self.attempt(expr)? else { return Ok(Value::bool(false)) };
        let undecided = || value.find_undecided().unwrap_or_else(|| Value::anything(Reason::NotModelled));
        Ok(match may_fail.then(undecided).or_else(|| value.find_unknown()) {
            Some(culprit) => Value { sensitive: false, ..culprit.hide_as(Hidden::of(Type::Bool)) },
            None => Value::bool(true),
        })
    }
}
