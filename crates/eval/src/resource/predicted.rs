//! A resource as a plan would hold it: the configured values, and the provider's for the rest.

use std::rc::Rc;

use ekslint_facts::provider::{Attribute, Schema, Shape, Unset};
use ekslint_facts::schema::Names;
use ekslint_model::{Action, Lookup, Mode, Provider};
use ekslint_value::{Cause, Kind, Reason, Reference, Rest, SmolStr, Type, Unresolved, Value};
use smol_str::format_smolstr;

/// When Terraform learns the attributes that the configuration does not set.
#[derive(Debug, Clone)]
pub(super) enum ReadTiming {
    /// A new resource gets them during apply.
    OnCreation,
    /// A data source that is read during apply.
    Deferred(Cause),
    /// A data source that is read while planning.
    WhilePlanning,
    /// The resource may exist already, or the data source may be deferred.
    Undecided,
}

impl ReadTiming {
    pub fn action(&self) -> Action {
        match self {
            ReadTiming::OnCreation => Action::Create,
            ReadTiming::Deferred(_) => Action::Read,
            ReadTiming::WhilePlanning => Action::NoOp,
            ReadTiming::Undecided => Action::Other,
        }
    }
}

/// What a resource instance's attributes depend on, besides its arguments.
#[derive(Debug)]
pub(super) struct InstanceContext {
    pub address: SmolStr,
    pub type_name: SmolStr,
    pub mode: Mode,
    pub timing: ReadTiming,
    pub provider: Option<Rc<Provider>>,
    pub provider_major: Option<u64>,
    /// All that its type has, if its provider's schema is at hand.
    pub names: Option<Names>,
}

impl InstanceContext {
    pub fn object(self, arguments: Value, schema: Option<&'static Schema>) -> Value {
        Value::open(Predicted { context: Rc::new(self), path: SmolStr::default(), arguments, schema })
    }

    pub fn undecided(&self, path: &str, unresolved: impl FnOnce(Unresolved) -> Unresolved) -> Value {
        let reason = if self.mode == Mode::Data { Reason::DataSource(self.address.clone()) } else { Reason::Provider };
        Value::undecided(reason, unresolved(Unresolved::attribute(Type::Dynamic, self.reference(path))))
    }

    fn reference(&self, path: &str) -> Reference {
        Reference { resource: self.address.clone(), attribute: path.into() }
    }
}

/// A resource, or one of its nested blocks.
#[derive(Debug)]
struct Predicted {
    context: Rc<InstanceContext>,
    /// Such as `vpc_config.0.`; empty for the resource itself.
    path: SmolStr,
    arguments: Value,
    schema: Option<&'static Schema>,
}

impl Rest for Predicted {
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

    fn lacks(&self, name: &str) -> bool {
        self.context.names.as_ref().is_some_and(|names| names.lacks(&self.path, name))
    }

    fn unknown(&self) -> Option<Value> {
        if !self.path.is_empty() {
            return None;
        }
        let id = self.attribute("id");
        id.is_unknown().then_some(id)
    }

    fn names(&self) -> Vec<SmolStr> {
        let declared = self.schema.iter().flat_map(|schema| schema.attributes());
        let declared =
            declared.filter(|attribute| attribute.exists_in(self.context.provider_major.unwrap_or(u64::MAX)));
        let id = self.path.is_empty().then(|| "id".into());
        declared
            .map(|attribute| attribute.name.into())
            .chain(self.arguments.entries().map(|(name, _)| name))
            .chain(id)
            .collect()
    }
}

impl Predicted {
    /// The value of an attribute that the configuration sets.
    fn configured(&self, name: &str, given: Value, declared: Option<&'static Attribute>) -> Value {
        if let Some(Attribute { shape: Shape::Blocks(schema), .. }) = declared
            && given.is_known()
        {
            // The JSON syntax writes a lone block as an object.
            let items = given.as_sequence().map_or(std::slice::from_ref(&given), |list| &list.items);
            return given.with_kind(self.blocks(name, items, Some(schema)).kind);
        }
        // An argument's value has an origin, since it has passed the argument. A list of blocks has none.
        if given.origin.is_none()
            && let Some(list) = given.as_sequence()
        {
            return given.with_kind(self.blocks(name, &list.items, None).kind);
        }
        // The provider plans the URL as it is given and reads it back without its scheme, so its start is not certain.
        if name == "url"
            && self.context.type_name == "aws_iam_openid_connect_provider"
            && let Some(url) = given.unresolved()
        {
            return given.unresolved_like(ekslint_value::Unresolved { composed: None, ..url.clone() });
        }
        let Some(declared) = declared else { return given };
        if name == "protocol" && matches!(given.as_str(), Some("tcp" | "udp" | "icmp" | "-1")) {
            return given;
        }
        // The provider may plan its own value for an empty one.
        let may_be_filled = given.is_blank() && !matches!(declared.unset, Unset::Null | Unset::Empty);
        if given.is_known() && (declared.rewritten || may_be_filled) {
            return given.with_kind(self.context.undecided(&self.path_of(name), |unresolved| unresolved).kind);
        }
        given.convert(&type_of(&declared.shape)).unwrap_or(given)
    }

    /// The nested blocks of one kind, from the arguments of each.
    fn blocks(&self, name: &str, items: &[Value], schema: Option<&'static Schema>) -> Value {
        let block = |(position, arguments): (usize, &Value)| {
            if arguments.as_mapping().is_none() {
                return arguments.clone();
            }
            let block = Predicted {
                context: self.context.clone(),
                path: format_smolstr!("{}{name}.{position}.", self.path),
                arguments: Value { origin: Default::default(), ..arguments.clone() },
                schema,
            };
            Value { origin: arguments.origin.clone(), ..Value::open(block) }
        };
        Value::tuple(items.iter().enumerate().map(block).collect())
    }

    /// The value of an attribute that the configuration leaves out.
    fn unset(&self, name: &str, declared: Option<&Attribute>) -> Value {
        let context = &self.context;
        let path = self.path_of(name);
        let ty = declared.map_or(Type::Dynamic, |declared| type_of(&declared.shape));
        if let Some(value) = context.modelled(&path, &self.arguments, declared.is_some()) {
            return value;
        }
        let unset = match declared {
            Some(declared) => declared.unset,
            None if path == "id" && self.schema.is_none() => Unset::Unknown,
            None => Unset::Undecided,
        };
        let unknown = |cause| {
            let mut unresolved = Unresolved::attribute(ty.clone(), context.reference(&path));
            unresolved.bounds.not_null = context.type_name == "terraform_data" && path == "id";
            unresolved.bounds.min_characters = context.min_characters(&path, &self.arguments);
            Value::unknown(cause, unresolved)
        };
        let value = match (&context.timing, unset) {
            (ReadTiming::OnCreation, Unset::Unknown) => unknown(Cause::Resource(context.reference(&path))),
            (ReadTiming::OnCreation, Unset::Null) => Value::of(Kind::Null(ty)),
            (ReadTiming::OnCreation, Unset::Default(text)) => {
                Value::string(text).convert(&ty).unwrap_or_else(|_| Value::string(text))
            }
            (ReadTiming::OnCreation, Unset::Empty) => {
                let empty =
                    if matches!(ty, Type::Map(_)) { Value::object(Vec::new()) } else { Value::tuple(Vec::new()) };
                empty.convert(&ty).unwrap_or(empty)
            }
            // With any provider, an attribute that a data source does not set is part of its result.
            (ReadTiming::Deferred(cause), _)
                if unset == Unset::Unknown || (self.schema.is_none() && self.path.is_empty()) =>
            {
                unknown(cause.clone())
            }
            _ => context.undecided(&path, |unresolved| Unresolved { ty: ty.clone(), ..unresolved }),
        };
        context.with_eventual_shape(&path, value)
    }

    fn path_of(&self, name: &str) -> SmolStr {
        if self.path.is_empty() {
            return name.into();
        }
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
