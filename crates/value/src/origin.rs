//! Where a value came from: a shared chain of the places that it passed.

use std::rc::Rc;

use ekslint_syntax::Span;
use smol_str::SmolStr;

/// No real value passes more places than this, and a report could not show them.
const MAX_TRAIL: usize = 400;
/// A chain stops growing here, since dropping it takes a stack frame for each link.
const MAX_LENGTH: usize = 2_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// An argument of a resource, module or provider block.
    Argument,
    /// A key of an object literal.
    Key,
    Local,
    Output,
    /// A variable's `default`, or the default in `optional()`.
    Default,
    /// A line of a variable file.
    Assignment,
    /// A reference to a resource or data source.
    Reference,
    /// A literal in the user's code, named by its text. It is there for fixes, and is never blamed.
    Literal,
}

/// One place that a value passed.
#[derive(Debug, Clone)]
pub struct Waypoint {
    pub role: Role,
    pub name: SmolStr,
    pub span: Span,
    /// The user can edit this place.
    pub is_users: bool,
}

/// A waypoint on a value's trail.
#[derive(Debug, Clone)]
pub struct Hop {
    pub waypoint: Waypoint,
    /// How many objects enclosed the value there; 0 where the place carries the value itself.
    pub depth: usize,
}

#[derive(Debug, Clone, Default)]
pub struct Origin(Option<Rc<Node>>);

#[derive(Debug)]
struct Node {
    link: Link,
    touches_user: bool,
    length: usize,
}

#[derive(Debug)]
enum Link {
    Passed(Waypoint, Origin),
    /// The value was taken out of a collection, which had its own way here.
    Element {
        item: Origin,
        container: Origin,
        is_keyed: bool,
    },
    /// The value was computed from this input.
    Computed(Origin),
}

impl Origin {
    fn of(link: Link, touches_user: bool) -> Origin {
        let (before, length) = match &link {
            Link::Passed(_, before) | Link::Computed(before) => (before, before.length()),
            Link::Element { item, container, .. } => (item, item.length().max(container.length())),
        };
        if length >= MAX_LENGTH {
            return before.clone();
        }
        Origin(Some(Rc::new(Node { link, touches_user, length: length + 1 })))
    }

    fn length(&self) -> usize {
        self.0.as_ref().map_or(0, |node| node.length)
    }

    pub fn is_none(&self) -> bool {
        self.0.is_none()
    }

    pub fn touches_user(&self) -> bool {
        self.0.as_ref().is_some_and(|node| node.touches_user)
    }

    pub fn through(self, waypoint: Waypoint) -> Origin {
        let touches_user = waypoint.is_users || self.touches_user();
        Origin::of(Link::Passed(waypoint, self), touches_user)
    }

    /// The origin of an item once it is taken out of `container`, by key or by position.
    pub fn taken_from(&self, container: &Origin, is_keyed: bool) -> Origin {
        match (&self.0, &container.0) {
            (None, _) => container.clone(),
            (_, None) => self.clone(),
            _ => {
                let link = Link::Element { item: self.clone(), container: container.clone(), is_keyed };
                Origin::of(link, self.touches_user() || container.touches_user())
            }
        }
    }

    /// The origin of a result. It follows one input: the first that the user had a hand in, or else the first.
    pub fn computed_from(inputs: impl IntoIterator<Item = Origin>) -> Origin {
        let inputs = inputs.into_iter().filter(|input| !input.is_none());
        match inputs.min_by_key(|input| !input.touches_user()) {
            Some(input) => Origin::of(Link::Computed(input.clone()), input.touches_user()),
            None => Origin::default(),
        }
    }

    /// The places that the value passed, from where it is now back to where it began.
    pub fn trail(&self) -> Vec<Hop> {
        let mut hops = Vec::new();
        let mut pending = vec![(self, 0, false)];
        for _ in 0..MAX_TRAIL {
            let Some((origin, depth, is_container)) = pending.pop() else { break };
            match origin.0.as_deref().map(|node| &node.link) {
                Some(Link::Passed(waypoint, before)) => {
                    hops.push(Hop { waypoint: waypoint.clone(), depth });
                    pending.push((before, depth, is_container));
                }
                Some(Link::Element { item, container, is_keyed }) => {
                    pending.push((item, depth, is_container));
                    pending.push((container, depth + usize::from(*is_keyed), true));
                }
                // The input of `merge(a, b)` that is followed may not be the one that held the item.
                Some(Link::Computed(input)) if !is_container => pending.push((input, depth, false)),
                _ => {}
            }
        }
        hops
    }
}
