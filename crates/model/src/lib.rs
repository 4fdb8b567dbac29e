//! The one view that lints see, [`Deployment`], and what they give back, [`Finding`].
//!
//! The evaluator builds a deployment from source and the ingester from a plan. This crate knows neither.

mod address;
mod blame;
mod coverage;
mod deferred;
mod deployment;
mod earlier;
mod failure;
mod finding;
mod gap;
mod links;
mod lookup;
mod module;
mod outline;
mod placed;
mod resource;
mod review;
mod undecided;
mod wording;

pub use address::{InstanceKey, ModuleAddress, ResourceAddress, without_keys};
pub use coverage::{Cluster, NearestCluster, UncheckedCluster, shown_text, tagged_clusters};
pub use deferred::Deferred;
pub use deployment::{Basis, Dependencies, Deployment, PlanStatus, Unlisted};
pub use earlier::{EarlierAddress, EarlierPlace, subject_of};
pub use ekslint_facts::provider_address::ProviderAddress;
pub use ekslint_facts::provider_version::ProviderVersion;
pub use ekslint_syntax::{FileId, Span};
pub use ekslint_value::{Cause, Hop, Identity, Kind, Reason, Reference, Role, SmolStr, Value};
pub use failure::{ExpressionFault, Failure, FailureKind, Refusal, Rule, When};
pub use finding::{At, Finding, Fix, Level};
pub use gap::{Gap, GapKind};
pub use jiff::civil::Date;
pub use lookup::Lookup;
pub use module::{ModuleId, ModuleInstance, Provider};
pub use outline::{
    CallSite, Interface, Name, NonexistentModule, Outline, Package, RepeatedKey, Requirement, Site, UndeclaredInput,
    UnindexedRead, UnitOutline, UnreadKey, WrittenBlock, WrittenPart,
};
pub use placed::{Place, PlacedFinding, Related, Step};
pub use resource::{Action, Mode, Resource};
pub use review::{ClusterChange, ClusterReview, Impact, Part, Review};
pub use undecided::{UndecidedRead, UndecidedReads};
pub use wording::{counted, some_of};
