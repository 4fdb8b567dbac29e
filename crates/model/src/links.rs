//! Which resource a value names, and whether two resources share an account and a region.

use std::cell::RefCell;

use ekslint_value::Identity;
use rustc_hash::FxHashMap;

use crate::{Basis, Deployment, Lookup, Mode, ModuleId, Resource, SmolStr, Value};

/// The attributes by which one resource names another.
const NAMING_ATTRIBUTES: [&str; 3] = ["id", "arn", "name"];

/// Resources are named here by their positions in the deployment.
#[derive(Default)]
pub(crate) struct LinkIndex {
    /// Only the types that have been asked about.
    types: RefCell<FxHashMap<SmolStr, TypeIndex>>,
    followed: RefCell<FxHashMap<Link, Option<usize>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Link {
    from: usize,
    to_type: &'static str,
}

#[derive(Default)]
struct TypeIndex {
    by_name: FxHashMap<Identity, Vec<usize>>,
    created_by_module: FxHashMap<ModuleId, Vec<usize>>,
}

impl Deployment {
    /// The instance of `type_name` that `value`, an attribute of `from`, names by its id, ARN or name.
    ///
    /// A plan alone does not say what an unknown value refers to. There it is taken to be the only new instance of the
    /// type in the nearest module that has one.
    pub fn linked(&self, from: &Resource, value: &Value, type_name: &str) -> Option<&Resource> {
        if let Some(target) = self.referenced(from, value, type_name) {
            return (target.mode == Mode::Managed).then_some(target);
        }
        let mut indexes = self.link_index.types.borrow_mut();
        let index = indexes.entry(type_name.into()).or_insert_with(|| self.index_type(type_name));
        if let Some(named) = value.identity().and_then(|identity| index.by_name.get(&identity)) {
            let targets = named.iter().map(|&position| &self.all()[position]);
            return only(targets.filter(|target| named.len() == 1 || from.shares_region_with(target)));
        }
        if self.basis != Basis::Plan || !value.is_unknown() {
            return None;
        }
        let mut modules = std::iter::successors(Some(from.module), |&module| self[module].parent);
        let created = modules.find_map(|module| index.created_by_module.get(&module))?;
        self.all().get(*only(created.iter())?)
    }

    /// The same, without the guess that a plan alone calls for.
    pub fn surely_linked(&self, from: &Resource, value: &Value, type_name: &str) -> Option<&Resource> {
        if self.basis == Basis::Plan && !value.is_known() {
            return None;
        }
        self.linked(from, value, type_name)
    }

    /// The instance of `type_name` whose attribute `value` is, unchanged.
    fn referenced(&self, from: &Resource, value: &Value, type_name: &str) -> Option<&Resource> {
        let reference = value.reference()?;
        // In a plan alone, an unknown attribute refers only to itself, which says nothing about another type.
        if from.type_name != type_name && reference.resource == from.address {
            return None;
        }
        self.find(&reference.resource).filter(|target| target.type_name == type_name)
    }

    /// The cluster, managed here, that a node group, add-on, access entry or Fargate profile belongs to.
    pub fn cluster_of(&self, resource: &Resource) -> Option<&Resource> {
        let find = || self.linked(resource, &resource.attribute("cluster_name"), "aws_eks_cluster");
        self.remembered_link(resource, "aws_eks_cluster", find)
    }

    /// What `find` gave the first time for this resource and type. Many lints follow the same links.
    pub fn remembered_link<'a>(
        &'a self,
        from: &Resource,
        type_name: &'static str,
        find: impl FnOnce() -> Option<&'a Resource>,
    ) -> Option<&'a Resource> {
        let Some(position) = self.all().element_offset(from) else { return find() };
        let link = Link { from: position, to_type: type_name };
        if let Some(&remembered) = self.link_index.followed.borrow().get(&link) {
            return self.all().get(remembered?);
        }
        let target = find();
        let target_position = target.and_then(|target| self.all().element_offset(target));
        self.link_index.followed.borrow_mut().insert(link, target_position);
        target
    }

    fn index_type(&self, type_name: &str) -> TypeIndex {
        let mut index = TypeIndex::default();
        for resource in self.resources(type_name) {
            let Some(position) = self.all().element_offset(resource) else { continue };
            let names = NAMING_ATTRIBUTES.map(|attribute| resource.after.at(attribute));
            for identity in names.iter().filter(|name| !name.is_blank()).filter_map(Value::identity) {
                let named = index.by_name.entry(identity).or_default();
                if named.last() != Some(&position) {
                    named.push(position);
                }
            }
            if resource.is_created() {
                index.created_by_module.entry(resource.module).or_default().push(position);
            }
        }
        index
    }
}

/// The item, if there is exactly one.
fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next();
    if items.next().is_some() { None } else { first }
}

impl Resource {
    /// Equal for resources that are certain to be in one AWS account. None where nothing is certain.
    pub fn account_key(&self) -> Option<Identity> {
        Some(self.provider.as_ref()?.account)
    }

    /// Equal for resources that are certain to be in one account and region.
    pub fn region_key(&self) -> Option<Identity> {
        let provider = self.provider.as_ref()?;
        let region = match self.region().identity() {
            Some(region) => region,
            // Whatever the provider's region is, all resources that set none of their own share it.
            None if self.argument("region").is_null() => Identity::of(&provider.key),
            None => return None,
        };
        Some(Identity::of((provider.account, region)))
    }

    pub fn shares_region_with(&self, other: &Resource) -> bool {
        self.region_key().is_some_and(|key| other.region_key() == Some(key))
    }
}
