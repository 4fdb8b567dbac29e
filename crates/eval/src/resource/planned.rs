//! A resource as a plan would hold it: the configured values, and the provider's for the rest.

use std::rc::Rc;

use ekslint_facts::provider::{Attribute, Schema, Shape, Unset};
use ekslint_model::{Lookup, Mode, Provider};
use ekslint_value::{Cause, Hidden, Kind, Reason, Reference, Rest, SmolStr, Type, Value};
use smol_str::format_smolstr;

/// What becomes of the attributes that the configuration does not set.
#[derive(Debug, Clone)]
pub(super) enum Fate {
    New,
    /// A data source that is read during apply.
    Deferred(Cause),
    /// A data source that is read while planning.
    Read,
    /// It may or may not exist already, or be deferred.
    Open,
}

#[derive(Debug)]
pub(super) struct Subject {
    pub address: SmolStr,
    pub type_name: SmolStr,
    pub mode: Mode,
    pub fate: Fate,
    pub provider: Option<Rc<Provider>>,
    pub provider_major: Option<u64>,
}

impl Subject {
    pub fn object(self, arguments: Value, schema: Option<&'static Schema>) -> Value {
        Value::open(Planned { subject: Rc::new(self), path: SmolStr::default(), arguments, schema })
    }

    pub fn undecided(&self, path: &str, hidden: impl FnOnce(Hidden) -> Hidden) -> Value {
        let reason = if self.mode == Mode::Data { Reason::DataSource(self.address.clone()) } else { Reason::Provider };
        Value::undecided(reason, hidden(Hidden::attribute(Type::Dynamic, self.reference(path))))
    }

    fn reference(&self, path: &str) -> Reference {
        Reference { resource: self.address.clone(), attribute: path.into() }
    }
}

/// A resource, or one of its nested blocks.
#[derive(Debug)]
struct Planned {
    subject: Rc<Subject>,
    /// Such as `vpc_config.0.`; empty for the resource itself.
    path: SmolStr,
    arguments: Value,
    schema: Option<&'static Schema>,
}

impl Rest for Planned {
    fn attribute(&self, name: &str) -> Value {
        let declared = self.schema.and_then(|schema| schema.attribute(name));
        let is_blocks = declared.is_some_and(|declared| matches!(declared.shape, Shape::Blocks(_)));
        let value = match self.arguments.get(name) {
            Some(given) if given.is_null() || (is_blocks && given.is_blank()) => {
                let unset = self.unset(name, declared);
                if unset.origin.is_none() && !unset.is_unknown() { given.with_kind(unset.kind) } else { unset }
            }
            Some(given) => self.configured(name, given, declared),
            None => self.unset(name, declared),
        };
        value.sensitive_if(declared.is_some_and(|declared| declared.sensitive))
    }

    fn unknown(&self) -> Option<Value> {
        self.path.is_empty().then(|| self.attribute("id")).filter(Value::is_unknown)
    }

    fn names(&self) -> Vec<SmolStr> {
        let declared = self.schema.iter().flat_map(|schema| schema.attributes());
        let declared =
            declared.filter(|attribute| attribute.exists_in(self.subject.provider_major.unwrap_or(u64::MAX)));
        let id = self.path.is_empty().then(|| "id".into());
        declared
            .map(|attribute| attribute.name.into())
            .chain(self.arguments.entries().map(|(name, _)| name))
            .chain(id)
            .collect()
    }
}

impl Planned {
    fn configured(&self, name: &str, given: Value, declared: Option<&'static Attribute>) -> Value {
        let nested = |schema, position: usize, arguments: Value| match arguments.as_mapping() {
            Some(_) => {
                let (subject, path) = (self.subject.clone(), format_smolstr!("{}{name}.{position}.", self.path));
                let origin = arguments.origin.clone();
                Value {
                    origin,
                    ..Value::open(Planned {
                        subject,
                        path,
                        arguments: Value { origin: Default::default(), ..arguments },
                        schema,
                    })
                }
            }
            None => arguments,
        };
        let blocks = |schema, items: Vec<Value>| {
            let blocks = items.into_iter().enumerate().map(|(position, item)| nested(schema, position, item));
            given.with_kind(Value::tuple(blocks.collect()).kind)
        };
        // An argument's value has passed the argument, and a list of blocks has not.
        let is_written_as_blocks = given.origin.is_none();
        match (declared, given.as_sequence()) {
            (Some(Attribute { shape: Shape::Blocks(schema), .. }), Some(list)) => {
                blocks(Some(schema), list.items.clone())
            }
            // The JSON syntax writes a lone block as an object.
            (Some(Attribute { shape: Shape::Blocks(schema), .. }), None) if given.is_known() => {
                blocks(Some(schema), vec![given.clone()])
            }
            (_, Some(list)) if is_written_as_blocks => blocks(None, list.items.clone()),
            (Some(_), _) if name == "protocol" && matches!(given.as_str(), Some("tcp" | "udp" | "icmp" | "-1")) => {
                given
            }
            // The provider may plan its own value for an empty one.
            (Some(declared), _)
                if given.is_known()
                    && (declared.rewritten
                        || (given.is_blank() && !matches!(declared.unset, Unset::Null | Unset::Empty))) =>
            {
                given.with_kind(self.subject.undecided(&self.path_of(name), |hidden| hidden).kind)
            }
            (Some(declared), _) => given.convert(&type_of(&declared.shape)).unwrap_or(given),
            (None, _) => given,
        }
    }

    fn unset(&self, name: &str, declared: Option<&Attribute>) -> Value {
        let (subject, path) = (&self.subject, self.path_of(name));
        let ty = declared.map_or(Type::Dynamic, |declared| type_of(&declared.shape));
        if let Some(value) = subject.modelled(&path, &self.arguments, declared.is_some()) {
            return value;
        }
        let is_id = path == "id" && self.schema.is_none();
        let unset = declared.map_or(if is_id { Unset::Unknown } else { Unset::Undecided }, |declared| declared.unset);
        let unknown = |cause| {
            let mut hidden = Hidden::attribute(ty.clone(), subject.reference(&path));
            hidden.bounds.not_null = subject.type_name == "terraform_data" && path == "id";
            hidden.bounds.min_characters = subject.min_characters(&path, &self.arguments);
            Value::unknown(cause, hidden)
        };
        match (&subject.fate, unset) {
            (Fate::New, Unset::Unknown) => unknown(Cause::Resource(subject.reference(&path))),
            (Fate::New, Unset::Null) => Value::of(Kind::Null(ty)),
            (Fate::New, Unset::Default(text)) => {
                Value::string(text).convert(&ty).unwrap_or_else(|_| Value::string(text))
            }
            (Fate::New, Unset::Empty) => {
                let empty =
                    if matches!(ty, Type::Map(_)) { Value::object(Vec::new()) } else { Value::tuple(Vec::new()) };
                empty.convert(&ty).unwrap_or(empty)
            }
            // What is read from a data source and not set in it is its result, whichever provider it is from.
            (Fate::Deferred(cause), _)
                if unset == Unset::Unknown || (self.schema.is_none() && self.path.is_empty()) =>
            {
                unknown(cause.clone())
            }
            _ => subject.undecided(&path, |hidden| Hidden { ty: ty.clone(), ..hidden }),
        }
    }

    fn path_of(&self, name: &str) -> SmolStr {
        format_smolstr!("{}{name}", self.path)
    }
}

pub(super) fn type_of(shape: &Shape) -> Type {
    match shape {
        Shape::String => Type::String,
        Shape::Number => Type::Number,
        Shape::Bool => Type::Bool,
        Shape::List(element) => Type::list(type_of(element)),
        Shape::Set(element) => Type::set(type_of(element)),
        Shape::Map(element) => Type::map(type_of(element)),
        Shape::Blocks(_) | Shape::Other => Type::Dynamic,
    }
}
