//! What one release's schema refuses, before anything is decided about its level or wording.

use std::mem::discriminant;

use ekslint_facts::schema::{Rule, Shape};
use ekslint_model::{Span, Value};

/// A block with more faults than this was not written for the provider at all.
pub const MOST_FAULTS_IN_A_BLOCK: usize = 20;

#[derive(Debug, Clone)]
pub struct Fault {
    pub problem: Problem,
    /// The names that lead to it from the top of the block, such as `launch_template.version`.
    pub path: String,
    /// The name or header at fault. For a value, the header of the whole block.
    pub span: Span,
    pub values: Vec<Value>,
    /// The provider checks this only during apply, because something beside it is unknown in the plan.
    pub is_deferred: bool,
}

#[derive(Debug, Clone)]
pub enum Problem {
    UnknownType {
        nearest: Option<String>,
    },
    UnknownName {
        written_as: WrittenAs,
        nearest: Option<String>,
    },
    /// `name = { ... }` where a block belongs.
    BlockAsArgument {
        equals_sign: Option<Span>,
    },
    /// `name { ... }` where an argument belongs.
    ArgumentAsBlock {
        takes_braces: bool,
    },
    /// Both `name = [...]` and `name { ... }`.
    WrittenBothWays,
    WrongLabels {
        expected: usize,
    },
    ReadOnly,
    /// These required members of one block are left out.
    Missing {
        arguments: Vec<String>,
        blocks: Vec<String>,
    },
    TooFewBlocks(usize),
    TooManyBlocks(usize),
    /// A required argument is null.
    Null,
    /// An object lacks these keys.
    MissingKeys(Vec<String>),
    /// A read takes a step that a value of this shape does not have.
    WrongStep(Shape),
    /// `ignore_changes = [all]`, where `all` is no attribute.
    AllInList,
    WrongType(Shape),
    /// Holds the shape that each element of a list, set or map must have.
    WrongElementType(Shape),
    Breaks(Rule),
    /// These are all set, and exclude each other.
    Conflict(Vec<String>),
    /// None of these is set.
    NoneOf(Vec<String>),
    /// It is set, and these are not.
    Needs(Vec<String>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WrittenAs {
    Argument,
    Block,
    Read,
}

impl Fault {
    pub fn new(problem: Problem, path: impl Into<String>, span: Span) -> Fault {
        Fault { problem, path: path.into(), span, values: Vec::new(), is_deferred: false }
    }

    /// The last name of the path.
    pub fn name(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }

    /// The first name of the path.
    pub fn top_name(&self) -> &str {
        self.path.split('.').next().unwrap_or_default()
    }

    /// Whether a release that has this fault also refuses what has the `other` fault in another release.
    pub fn covers(&self, other: &Fault) -> bool {
        let is_same = self.path == other.path && discriminant(&self.problem) == discriminant(&other.problem);
        let encloses = other.path.strip_prefix(&self.path).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        is_same || (encloses && self.problem.is_of_names())
    }
}

impl Problem {
    /// Whether it is about which names exist and how they are written, which is what major versions change.
    pub fn is_of_names(&self) -> bool {
        matches!(
            self,
            Problem::UnknownType { .. }
                | Problem::UnknownName { .. }
                | Problem::BlockAsArgument { .. }
                | Problem::ArgumentAsBlock { .. }
                | Problem::ReadOnly
                | Problem::WrongStep(_)
        )
    }

    /// Terraform 0.11 took a map for a block and the reverse, and flattened a list within a list.
    pub fn is_habit_of_0_11(&self) -> bool {
        matches!(self, Problem::BlockAsArgument { .. } | Problem::ArgumentAsBlock { .. } | Problem::WrongElementType(_))
    }

    /// Whether it breaks a rule that is in no schema, and was learnt by asking the provider.
    pub fn is_learnt(&self) -> bool {
        matches!(self, Problem::Breaks(_) | Problem::Conflict(_) | Problem::NoneOf(_) | Problem::Needs(_))
    }
}

/// The path of a member of the block at `block`.
pub fn join(block: &str, name: &str) -> String {
    if block.is_empty() { name.to_owned() } else { format!("{block}.{name}") }
}
