//! Attribute access, indexing and splats.

use ekslint_syntax::{Span, Step, StepKind};
use ekslint_value::{Form, Hidden, Kind, Origin, Type, Value};

use super::Scope;
use crate::evaluator::{Evaluated, Stop};

impl Scope<'_> {
    pub(super) fn traverse(&self, start: Value, steps: &[Step]) -> Evaluated {
        steps.iter().try_fold(start, |value, step| match &step.kind {
            StepKind::Attribute(name) => self.member(&value, name, step.span),
            StepKind::Index(key) => self.index(&value, &self.evaluate(key)?, step.span),
            StepKind::Splat(each) => self.splat(&value, each, step.span),
        })
    }

    fn member(&self, value: &Value, name: &str, span: Span) -> Evaluated {
        let found = match &value.kind {
            Kind::Unknown(..) | Kind::Undecided(..) => return self.hidden_part(value, &Value::string(name), span),
            // A nested block is held as a list, although its provider may allow just one and make it an object.
            Kind::Sequence(blocks) if blocks.items.len() == 1 && blocks.items[0].rest().is_some() => {
                Some(value.hide_as(Hidden::default()))
            }
            _ => value.get(name),
        };
        let found = found.ok_or(Stop::Invalid(span, "a value has no such attribute".into()))?;
        // An open object may lack an attribute of which not even the type is known.
        let is_open = value.as_mapping().is_none_or(|mapping| mapping.rest.is_some());
        self.risk_if(is_open && found.is_undecided() && found.ty() == Type::Dynamic);
        Ok(found)
    }

    fn index(&self, collection: &Value, key: &Value, span: Span) -> Evaluated {
        let invalid = |message: &'static str| Stop::Invalid(span, message.into());
        let key_type = match &collection.kind {
            _ if key.is_null() => return Err(invalid("an index is null")),
            Kind::Unknown(_, hidden)
                if matches!(hidden.ty, Type::Object(_))
                    && !self.evaluator.setting.release.indexes_unknown_objects() =>
            {
                self.converted(key, &Type::String, span)?;
                return Ok(Value::hidden_result(
                    "index",
                    &[collection.clone(), key.clone()],
                    collection,
                    Hidden::default(),
                ));
            }
            Kind::Unknown(..) | Kind::Undecided(..) => return self.hidden_part(collection, key, span),
            Kind::Sequence(_) if !collection.is_set() => Type::Number,
            Kind::Mapping(_) => Type::String,
            _ => return Err(invalid("a value cannot be indexed")),
        };
        let is_untyped = key.ty() == Type::Dynamic;
        let key = self.converted(key, &key_type, span)?;
        let item = match key.as_str() {
            Some(name) => self.member(collection, name, span)?,
            None if key.is_known() => {
                let position = key.as_i64().and_then(|position| usize::try_from(position).ok());
                position.and_then(|at| collection.item(at)).ok_or_else(|| invalid("an index is out of range"))?
            }
            None => {
                self.risk_if(key.is_undecided());
                let element = collection.ty().element().cloned().filter(|_| !is_untyped).unwrap_or_default();
                Value::hidden_result("index", &[collection.clone(), key.clone()], &key, Hidden::of(element))
            }
        };
        Ok(item.sensitive_if(key.sensitive))
    }

    /// A part of a hidden value, whose type may still be known.
    fn hidden_part(&self, whole: &Value, key: &Value, span: Span) -> Evaluated {
        self.risk_if(whole.is_undecided() || key.is_undecided());
        let position = key.convert(&Type::Number).ok().and_then(|key| usize::try_from(key.as_i64()?).ok());
        let ty = match &whole.ty() {
            Type::Dynamic => Some(Type::Dynamic),
            _ if key.is_untyped_unknown() => Some(Type::Dynamic),
            Type::Object(_) | Type::Tuple(_) if !key.is_known() => {
                key.convert(&Type::String).ok().map(|_| Type::Dynamic)
            }
            Type::Object(fields) => fields.iter().find(|f| Some(f.name.as_str()) == key.as_str()).map(|f| f.ty.clone()),
            Type::Tuple(elements) => position.and_then(|position| elements.get(position).cloned()),
            Type::List(element) => key.convert(&Type::Number).ok().map(|_| Type::clone(element)),
            Type::Map(element) => key.convert(&Type::String).ok().map(|_| Type::clone(element)),
            _ => None,
        };
        let ty = ty.ok_or(Stop::Invalid(span, "a value has no such attribute or index".into()))?;
        Ok(Value::hidden_result("index", &[whole.clone(), key.clone()], whole, Hidden::of(ty)))
    }

    fn splat(&self, source: &Value, each: &[Step], span: Span) -> Evaluated {
        let is_sequence = |ty: &Type| matches!(ty, Type::List(_) | Type::Set(_) | Type::Tuple(_));
        let items = match &source.kind {
            Kind::Null(ty) if is_sequence(ty) => return Err(Stop::Invalid(span, "a splat reads a null list".into())),
            Kind::Null(_) => Vec::new(),
            Kind::Unknown(_, hidden) | Kind::Undecided(_, hidden) => {
                let uses_bounds = source.is_undecided() || self.evaluator.setting.release.refines_unknowns();
                let is_lone =
                    uses_bounds && hidden.bounds.not_null && hidden.ty != Type::Dynamic && !is_sequence(&hidden.ty);
                if !is_lone {
                    return self.hidden_splat(source, each);
                }
                vec![source.clone()]
            }
            Kind::Sequence(_) => match source.unsettled_member().filter(Value::is_undecided) {
                Some(member) => return self.hidden_splat(&member.hide_as(Hidden::default()), each),
                None => source.items().collect(),
            },
            _ => vec![source.clone()],
        };
        self.evaluator.spend(items.len(), span)?;
        let items = items.into_iter().map(|item| self.traverse(item, each)).collect::<Evaluated<Vec<_>>>()?;
        let form = match source.as_sequence().map(|sequence| &sequence.form) {
            Some(Form::List(element) | Form::Set(element)) => Form::List(match items.first() {
                Some(first) => first.ty(),
                None => self.type_after(element, each),
            }),
            _ => Form::Tuple,
        };
        let origin = Origin::computed_from([source.origin.clone()]);
        self.lift(Value { origin, ..Value::sequence(form, items) }.sensitive_if(source.sensitive).within_limits(), span)
    }

    fn hidden_splat(&self, source: &Value, each: &[Step]) -> Evaluated {
        self.risk_if(source.is_undecided());
        let mut hidden = match source.ty() {
            Type::List(element) | Type::Set(element) => Hidden::not_null(Type::list(self.type_after(&element, each))),
            Type::Tuple(elements) => {
                Hidden::not_null(Type::Tuple(elements.iter().map(|ty| self.type_after(ty, each)).collect()))
            }
            _ => Hidden::default(),
        };
        if let (Some(own), Type::List(_)) = (source.hidden(), &hidden.ty) {
            (hidden.bounds.min, hidden.bounds.max, hidden.bounds.is_vague) =
                (own.bounds.min, own.bounds.max, own.bounds.is_vague);
        }
        Ok(source.hide_as(hidden).with_known_length())
    }

    /// The type that the steps lead to from an element of this type.
    fn type_after(&self, element: &Type, steps: &[Step]) -> Type {
        let probe = Value::unknown(ekslint_value::Cause::Plan, Hidden::of(element.clone()));
        self.traverse(probe, steps).map_or(Type::Dynamic, |value| value.ty())
    }
}
