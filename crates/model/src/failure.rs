//! What evaluation met that Terraform would refuse.

use crate::{ModuleId, SmolStr, Span, Value};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FailureKind {
    UnknownForEach,
    UnknownCount,
    /// The function's name.
    EmptyCoalesce(SmolStr),
    /// A `precondition` that is false, with its message.
    Precondition(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum When {
    Now,
    /// While the resources are new. No plan says whether they are.
    FirstApply,
    /// The plan works, and it would not on an empty state.
    Rebuild,
    /// Once the counted resources have no instances.
    Teardown,
}

#[derive(Debug, Clone)]
pub struct Failure {
    pub kind: FailureKind,
    pub when: When,
    pub module: ModuleId,
    /// The address of the resource, module call, local or output that fails.
    pub address: SmolStr,
    /// The `for_each`, `count`, call or condition.
    pub span: Span,
    /// The unknown value, the call's arguments, or what the condition reads.
    pub values: Vec<Value>,
    /// A newer release of the tool does not fail here.
    pub is_cured_by_upgrade: bool,
}
