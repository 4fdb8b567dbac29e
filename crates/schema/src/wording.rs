//! The message, help and fix for each fault.

use ekslint_config::{Configuration, Target};
use ekslint_facts::schema::{self, BlockKind, Bounds, ProviderSchema, Shape};
use ekslint_facts::spelling::{is_near_miss, nearest};
use ekslint_model::{Deployment, Fix, Refusal, Rule, Span, Value};
use ekslint_value::Type;

use crate::fault::{Fault, Problem, WrittenAs};
use crate::rules::{listed_twin, text_of};
use crate::subject::Subject;
use crate::verdict::Verdict;

/// A longer list, such as that of instance types, would bury the help.
const MOST_VALUES_LISTED: usize = 12;
/// A longer value is not quoted in a message.
const LONGEST_VALUE_SHOWN: usize = 60;

#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub configuration: &'a Configuration,
    pub deployment: &'a Deployment,
    pub subject: &'a Subject<'a>,
    pub release: ProviderSchema<'a>,
    pub fault: &'a Fault,
    pub verdict: Verdict,
}

impl Wording<'_> {
    pub fn refusal(&self) -> Refusal {
        let refusal = Refusal { is_habit_of_0_11: self.fault.problem.is_habit_of_0_11(), ..self.plain_refusal() };
        let provider = self.subject.provider.type_name();
        let table = self.release.version().map(|version| version.to_string()).unwrap_or_default();
        let own = refusal.help.clone();
        let refusal = match self.verdict {
            Verdict::Certain => refusal,
            Verdict::RightIn(major) => refusal
                .help(format!("this is written for {provider} provider {major}; require that version, or rewrite it"))
                .fix(None),
            Verdict::RightInAllowed(major) => refusal.uncertain().fix(None).help(format!(
                "this is written for {provider} provider {major}, and with no lock file `terraform init` takes a newer \
                 one; require version = \"~> {major}.0\" of the provider, or rewrite it"
            )),
            Verdict::MayBeNew => refusal.uncertain().fix(None).help(format!(
                "ekslint knows the {provider} provider up to {table}, and a newer release may accept this; if not, {own}"
            )),
            Verdict::MayNotBeEnforced => refusal.uncertain().help(format!(
                "{provider} provider {table} refuses this, and the selected one may not yet; {own}"
            )),
        };
        if refusal.rule == Rule::MissingArgument && self.may_be_set_outside() {
            let help =
                format!("it is a root variable's default, so this fails unless the run sets one; {}", refusal.help);
            return refusal.uncertain().help(help);
        }
        if !self.fault.is_deferred {
            return refusal;
        }
        let help = format!("a value here is not known yet, so the plan passes and the apply fails; {}", refusal.help);
        refusal.uncertain().help(help)
    }

    /// A deployed root often gets a secret from its pipeline, through a variable whose default is null.
    fn may_be_set_outside(&self) -> bool {
        let variables = &self.configuration.root().variables;
        let is_from_root_default = |value: &Value| {
            let first = value.origin.trail().pop();
            first.is_some_and(|hop| variables.values().any(|variable| variable.block.span.contains(hop.waypoint.span)))
        };
        self.deployment.looks_deployed
            && self.fault.values.iter().any(|value| value.is_null() && is_from_root_default(value))
    }

    pub fn in_third_party_module(&self, refusal: Refusal) -> Refusal {
        let provider = self.subject.provider.type_name();
        let help = match self.verdict {
            Verdict::RightIn(major) | Verdict::RightInAllowed(major) => {
                format!("require version = \"~> {major}.0\" of the {provider} provider, or change the module's version")
            }
            _ => format!("choose versions of the module and of the {provider} provider that work together"),
        };
        let message = format!("this module does not fit the selected {provider} provider");
        let inner = refusal.message.clone();
        Refusal { message, ..refusal }.help(help).fix(None).related(self.fault.span, inner)
    }

    fn plain_refusal(&self) -> Refusal {
        let subject = self.subject.described();
        let path = &self.fault.path;
        let name = self.fault.name();
        let unknown = |message: String| Refusal::new(Rule::UnknownArgument, message);
        let missing = |message: String| Refusal::new(Rule::MissingArgument, message);
        let conflicting = |message: String| Refusal::new(Rule::ConflictingArguments, message);
        match &self.fault.problem {
            Problem::UnknownType { nearest } => self.unknown_type(nearest.as_deref()),
            Problem::UnknownName { written_as, nearest } => self.unknown_name(*written_as, nearest.as_deref()),
            Problem::BlockAsArgument { equals_sign } => {
                unknown(format!("`{path}` in {subject} is a block, not an argument"))
                    .help(format!(
                        "write `{name} {{ ... }}` with no `=`, or `dynamic \"{name}\"` to make blocks of a value"
                    ))
                    .fix(equals_sign.and_then(|span| self.remove_equals_sign(span)))
            }
            Problem::ArgumentAsBlock { takes_braces } => {
                let end = Span { start: self.fault.span.end, ..self.fault.span };
                unknown(format!("`{path}` in {subject} is an argument, not a block"))
                    .help(format!("write `{name} = {}`", if *takes_braces { "{ ... }" } else { "VALUE" }))
                    .fix(takes_braces.then(|| Fix::safe(format!("write `{name} = {{`"), end, " =")))
            }
            Problem::WrittenBothWays => unknown(format!("`{path}` in {subject} is both an argument and a block"))
                .help(format!("keep either `{name} = [...]` or the `{name}` blocks")),
            Problem::WrongLabels { expected: 0 } => {
                unknown(format!("a `{path}` block in {subject} takes no label")).help(format!("write `{name} {{`"))
            }
            Problem::WrongLabels { .. } => unknown(format!("a `{path}` block in {subject} takes one label"))
                .help(format!("write `{name} \"KEY\" {{`")),
            Problem::ReadOnly => unknown(format!("`{path}` in {subject} cannot be set"))
                .help(format!("remove `{name}`; the provider decides its value")),
            Problem::TooManyBlocks(most) => unknown(format!("{subject} takes at most {}", blocks(*most, path)))
                .help(format!("merge the `{name}` blocks, or remove some")),
            Problem::WrongStep(shape) => self.wrong_step(shape),
            Problem::AllInList => {
                unknown(format!("in a list, `all` names an attribute, which {subject} does not have"))
                    .help("write ignore_changes = all, with no brackets")
            }
            Problem::Missing { arguments, blocks } => self.missing(arguments, blocks),
            Problem::TooFewBlocks(least) => missing(format!("{subject} needs at least {}", blocks(*least, path)))
                .help(format!("add `{name} {{ ... }}`")),
            Problem::Null => {
                missing(format!("{subject} needs `{path}`, and it is null")).help(format!("give `{name}` a value"))
            }
            Problem::MissingKeys(keys) => {
                missing(format!("an object in `{path}` of {subject} lacks {}", all(keys, "and")))
                    .help("add each of them; a key that does not apply can be null")
            }
            Problem::NoneOf(paths) if paths.len() == 1 => {
                missing(format!("{subject} needs `{path}`")).help(format!("give `{name}` a value"))
            }
            Problem::NoneOf(paths) => {
                missing(format!("{subject} needs one of {}", all(paths, "or"))).help("give one of them a value")
            }
            Problem::Conflict(paths) => conflicting(format!("{} in {subject} exclude each other", all(paths, "and")))
                .help("keep one, and remove the rest or make them null; an empty value or false still counts as set"),
            Problem::Needs(paths) => conflicting(format!("`{path}` in {subject} needs {}", all(paths, "and")))
                .help(format!("set {} too, or remove `{name}`", all(paths, "and"))),
            Problem::WrongType(shape) => self.wrong_type(shape, &described(shape)),
            Problem::WrongElementType(shape) => {
                self.wrong_type(shape, &format!("{} as each element", described(shape)))
            }
            Problem::Breaks(rule) => self.broken_rule(rule),
        }
    }

    fn missing(&self, arguments: &[String], blocks: &[String]) -> Refusal {
        let name = |path: &'_ String| path.rsplit('.').next().unwrap_or_default().to_owned();
        let mut lines: Vec<String> = arguments.iter().map(|path| format!("{} = ...", name(path))).collect();
        lines.extend(blocks.iter().map(|path| format!("{} {{ ... }}", name(path))));
        let message = format!("{} needs {}", self.subject.described(), all(&[arguments, blocks].concat(), "and"));
        Refusal::new(Rule::MissingArgument, message).help(format!("add {}", all(&lines, "and")))
    }

    fn unknown_type(&self, nearest: Option<&str>) -> Refusal {
        let Subject { kind, type_name, .. } = *self.subject;
        let noun = |kind| match kind {
            BlockKind::Data => "data source",
            BlockKind::Ephemeral => "ephemeral resource",
            _ => "resource type",
        };
        let message = format!("the {} provider has no {} `{type_name}`", self.subject.provider.type_name(), noun(kind));
        let refusal = Refusal::new(Rule::UnknownResourceType, message);
        let other = if kind == BlockKind::Data { BlockKind::Resource } else { BlockKind::Data };
        if self.release.schema(other, type_name).is_some() {
            return refusal.help(format!("it is a {}, so start the block with `{}`", noun(other), other.keyword()));
        }
        let Some(nearest) = nearest else { return refusal.help("look the type up in the provider's documentation") };
        let fix = if self.is_type_referred_to() { None } else { self.rename(type_name, nearest) };
        refusal.help(format!("did you mean `{nearest}`?")).fix(fix)
    }

    /// Whether references repeat the misspelling, so that renaming the block alone would break them.
    fn is_type_referred_to(&self) -> bool {
        let header = self.subject.block.header;
        let mut modules = self.configuration.nodes.iter().map(|node| &node.module);
        let Some(module) = modules.find(|module| module.files.contains(&header.file)) else { return false };
        let mut is_referred_to = false;
        module.for_each_value(&mut |value| {
            value.for_each_reference(&mut |first, steps| {
                if let Target::Resource(position) = module.resolve(first, steps).target {
                    is_referred_to |= module.resources[position].block.header == header;
                }
            });
        });
        is_referred_to
    }

    fn unknown_name(&self, written_as: WrittenAs, nearest: Option<&str>) -> Refusal {
        let noun = match written_as {
            WrittenAs::Argument => "argument",
            WrittenAs::Block => "block",
            WrittenAs::Read => "attribute",
        };
        let message = format!("{} has no {noun} `{}`", self.subject.described(), self.fault.path);
        let refusal = Refusal::new(Rule::UnknownArgument, message);
        match nearest {
            Some(nearest) => {
                refusal.help(format!("did you mean `{nearest}`?")).fix(self.rename(self.fault.name(), nearest))
            }
            None => refusal.help("remove it, or look its name up in the provider's documentation"),
        }
    }

    /// A name that is further off than one slip is only a guess, so its fix is not applied.
    fn rename(&self, old: &str, new: &str) -> Option<Fix> {
        let span = self.fault.span;
        let text = self.configuration.sources.text(span);
        // The content of a `dynamic` block refers to its label.
        if text.starts_with("dynamic") {
            return None;
        }
        let start = span.start + u32::try_from(text.find(old)?).ok()?;
        let name = Span { start, end: start + u32::try_from(old.len()).ok()?, ..span };
        let fix = Fix::safe(format!("rename `{old}` to `{new}`"), name, new);
        // A meta-argument changes which instances exist and how they are applied, so the user must confirm it.
        let is_safe = is_near_miss(old, new) && !self.subject.kind.reserves(new);
        Some(if is_safe { fix } else { fix.only_shown() })
    }

    /// An object may also have commas, colons and quoted keys, which a block may not.
    fn remove_equals_sign(&self, between: Span) -> Option<Fix> {
        let mut is_like_a_block = false;
        let sources = &self.configuration.sources;
        self.subject.block.body.for_each_value(&mut |value| {
            if value.span.start != between.end {
                return;
            }
            let text = |start, end| sources.text(Span { start, end, ..between });
            is_like_a_block = value.items().iter().all(|item| {
                let is_bare = item.key.as_str() == Some(sources.text(item.key.span));
                let ends_its_line = text(item.value.span.end, value.span.end).starts_with(['\n', '\r']);
                let starts_its_line =
                    text(value.span.start, item.key.span.start).trim_end_matches([' ', '\t']).ends_with('\n');
                is_bare
                    && text(item.key.span.end, item.value.span.start).trim() == "="
                    && starts_its_line
                    && ends_its_line
            });
        });
        is_like_a_block.then(|| Fix::safe("remove the `=`", between, " "))
    }

    fn wrong_step(&self, shape: &Shape) -> Refusal {
        let name = self.fault.name();
        let help = match shape {
            Shape::List(_) => format!("choose an element first, as in `{name}[0]`, or all with `{name}[*]`"),
            Shape::Set(_) => format!("a set has no order; use `one(...{name})`, `{name}[*]` or a `for` expression"),
            Shape::Object(_) | Shape::Attributes(_) => "remove the index".to_owned(),
            _ => format!("end the reference at `{name}`"),
        };
        let message = format!("`{}` of {} is {}", self.fault.path, self.subject.described(), described(shape));
        Refusal::new(Rule::UnknownArgument, format!("{message}, so it has no such part")).help(help)
    }

    fn value(&self) -> Value {
        self.fault.values.first().cloned().unwrap_or_else(Value::null)
    }

    /// A scalar that is short enough to quote, or else its type.
    fn shown(&self) -> String {
        let value = self.value();
        match text_of(&value) {
            Some(text) if text.len() <= LONGEST_VALUE_SHOWN => value.to_string(),
            Some(_) => "this long text".to_owned(),
            None if value.rest().is_some() => "a whole resource".to_owned(),
            None if matches!(value.ty(), Type::Tuple(_)) => "a list".to_owned(),
            None => value.ty().described(),
        }
    }

    fn invalid(&self, expected: &str) -> Refusal {
        let message =
            format!("`{}` in {} takes {expected}, not {}", self.fault.path, self.subject.described(), self.shown());
        Refusal::new(Rule::InvalidArgumentValue, message)
    }

    fn wrong_type(&self, shape: &Shape, expected: &str) -> Refusal {
        let value = self.value();
        let is_list = value.as_sequence().is_some() || (!value.is_known() && value.ty().element().is_some());
        let help = match shape {
            _ if value.rest().is_some() => "read one of its attributes, such as `.id` or `.arn`".to_owned(),
            Shape::List(_) | Shape::Set(_) if value.ty().is_primitive() => "put it in brackets: `[...]`".to_owned(),
            Shape::String | Shape::Number | Shape::Bool if is_list => {
                "remove the brackets around it, or choose one element".to_owned()
            }
            Shape::Bool => "write true or false".to_owned(),
            _ => format!("write {}", described(shape)),
        };
        self.invalid(expected).help(help)
    }

    fn broken_rule(&self, rule: &schema::Rule) -> Refusal {
        let name = self.fault.name();
        match rule {
            schema::Rule::OneOf(listed) | schema::Rule::OneOfInAnyCase(listed) => self.unlisted(listed),
            schema::Rule::Range(bounds) => {
                self.invalid(&format!("a number {}", within(*bounds))).help(format!("choose one {}", within(*bounds)))
            }
            schema::Rule::Length(bounds) => self
                .invalid(&format!("text whose length is {}", within(*bounds)))
                .help(format!("make its length {}", within(*bounds))),
            schema::Rule::PrefixLength(bounds) => self
                .invalid(&format!("a CIDR block whose prefix length is {}", within(*bounds)))
                .help(format!("make the number after the slash {}", within(*bounds))),
            schema::Rule::WholeNumber => {
                self.invalid("a whole number").help("round it, with floor() or ceil() if need be")
            }
            schema::Rule::Arn => {
                self.invalid("an ARN").help("give the whole ARN, which starts with `arn:`, not a name or id")
            }
            schema::Rule::Cidr => {
                self.invalid("a CIDR block").help("write an address and a prefix length, as in 10.0.0.0/16")
            }
            schema::Rule::NetworkAddress => self
                .invalid("the first address of a CIDR block")
                .help("write cidrsubnet(BLOCK, 0, 0), or clear the bits after the prefix"),
            schema::Rule::DnsName => self
                .invalid("a DNS name")
                .help("use only lower-case letters, digits, `-` and `.`, and start with a letter or digit"),
            schema::Rule::Json => self.invalid("JSON").help("mend the JSON, or make it with jsonencode()"),
            schema::Rule::SomeElement => {
                let message = format!("`{}` in {} is empty", self.fault.path, self.subject.described());
                Refusal::new(Rule::InvalidArgumentValue, message).help(format!("give `{name}` at least one element"))
            }
        }
    }

    fn unlisted(&self, listed: &[String]) -> Refusal {
        let value = self.value();
        let message = format!("`{}` in {} cannot be {}", self.fault.path, self.subject.described(), self.shown());
        let refusal = Refusal::new(Rule::InvalidArgumentValue, message);
        let choices = format!(
            "use one of {}",
            listed.iter().filter(|own| !own.is_empty()).map(String::as_str).collect::<Vec<_>>().join(", ")
        );
        // Naming the nearest value would give a secret away.
        if value.sensitive {
            return refusal.help(choices);
        }
        let twin = listed_twin(&value, listed);
        let meant = twin.or_else(|| nearest(value.as_str()?, listed.iter().map(String::as_str)));
        let help = match meant {
            Some(meant) => format!("did you mean \"{meant}\"?"),
            None if listed.len() <= 2 * MOST_VALUES_LISTED => choices,
            None => format!("use one that the provider lists, such as {}", listed[..MOST_VALUES_LISTED].join(", ")),
        };
        refusal.help(help).fix(twin.and_then(|twin| self.replace_literal(&value, twin)))
    }

    fn replace_literal(&self, value: &Value, new: &str) -> Option<Fix> {
        let (span, written) = self.deployment.literal_of(value)?;
        let is_unchanged =
            value.as_str() == Some(&written) && self.configuration.sources.text(span) == format!("\"{written}\"");
        is_unchanged.then(|| Fix::safe(format!("write \"{new}\""), span, format!("\"{new}\"")))
    }
}

/// Such as "`a`, `b` and `c`".
fn all(names: &[String], conjunction: &str) -> String {
    let quoted: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
    match quoted.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} {conjunction} {last}", others.join(", ")),
        _ => quoted.concat(),
    }
}

fn blocks(count: usize, path: &str) -> String {
    if count == 1 { format!("one `{path}` block") } else { format!("{count} `{path}` blocks") }
}

fn within(bounds: Bounds) -> String {
    match (bounds.least, bounds.most) {
        (Some(least), Some(most)) => format!("from {least} to {most}"),
        (Some(least), None) => format!("at least {least}"),
        (None, most) => format!("at most {}", most.unwrap_or(i64::MAX)),
    }
}

fn described(shape: &Shape) -> String {
    match shape {
        Shape::List(element) | Shape::Set(element) | Shape::Map(element) => {
            format!("a {} of {}s", noun(shape), noun(element))
        }
        Shape::Object(_) | Shape::Attributes(_) => "an object".to_owned(),
        _ => format!("a {}", noun(shape)),
    }
}

fn noun(shape: &Shape) -> &'static str {
    match shape {
        Shape::String => "string",
        Shape::Number => "number",
        Shape::Bool => "bool",
        Shape::Any => "value",
        Shape::List(_) => "list",
        Shape::Set(_) => "set",
        Shape::Map(_) => "map",
        Shape::Object(_) | Shape::Attributes(_) => "object",
        Shape::Blocks(_) => "block",
    }
}
