//! Finds the object literals behind a call's arguments, through locals, `merge`, conditionals and loops.

use ekslint_syntax::{Block, Expr, ExprKind, For, Span};

use crate::folder::Folder;

/// Locals are followed no deeper.
const MAX_DEPTH: usize = 20;

#[derive(Clone)]
pub(crate) struct Item {
    pub name: String,
    pub name_span: Span,
    pub value: Expr,
}

impl Item {
    pub fn span(&self) -> Span {
        self.name_span.to(self.value.span)
    }
}

/// A pair of braces: an object literal, or the body of the call.
#[derive(Clone)]
pub(crate) struct Literal {
    pub span: Span,
    pub items: Vec<Item>,
}

/// One object or list as the module gets it, which several expressions may make up.
#[derive(Clone, Default)]
pub(crate) struct Object {
    /// Its key or position in the collection that holds it, if that is written.
    pub key: Option<String>,
    pub literals: Vec<Literal>,
    /// The elements of list literals, and the values of items with computed keys.
    elements: Vec<(Option<String>, Expr)>,
    loops: Vec<For>,
    /// The parts that cannot be seen into, such as variables.
    pub opaque: Vec<Span>,
    /// The locals that it came through.
    pub locals: Vec<String>,
}

impl Object {
    pub fn of_call(block: &Block) -> Object {
        let item = |argument: &ekslint_syntax::Attribute| Item {
            name: argument.name.to_string(),
            name_span: argument.name_span,
            value: argument.value.clone(),
        };
        let literal = Literal { span: block.span, items: block.body.attributes.iter().map(item).collect() };
        Object { literals: vec![literal], ..Object::default() }
    }

    pub fn items(&self) -> impl DoubleEndedIterator<Item = &Item> {
        self.literals.iter().flat_map(|literal| &literal.items)
    }

    /// Of several, the one that counts.
    pub fn item(&self, name: &str) -> Option<&Item> {
        self.items().rfind(|item| item.name == name)
    }

    pub fn span(&self) -> Option<Span> {
        self.literals.last().map(|literal| literal.span).or(self.opaque.first().copied())
    }

    /// Whether each of its elements is written out under a literal key.
    pub fn is_listed(&self) -> bool {
        self.opaque.is_empty() && self.loops.is_empty() && self.elements.iter().all(|(key, _)| key.is_some())
    }

    fn absorb(&mut self, other: Object) {
        self.literals.extend(other.literals);
        let offset = self.elements.len();
        let shifted = |key: String| key.parse::<usize>().map_or(key, |position| (position + offset).to_string());
        self.elements.extend(other.elements.into_iter().map(|(key, value)| (key.map(shifted), value)));
        self.loops.extend(other.loops);
        self.opaque.extend(other.opaque);
        self.locals.extend(other.locals);
    }
}

impl Folder {
    /// The objects at a dotted path from `start`, in which `*` is every element.
    pub fn objects(&self, start: &Object, path: &str) -> Vec<Object> {
        let steps = path.split('.').filter(|step| !step.is_empty());
        steps.fold(vec![start.clone()], |objects, step| {
            objects.iter().flat_map(|object| self.inside(object, step, 0)).collect()
        })
    }

    /// The expressions of a list's elements.
    pub fn elements(&self, list: &Expr) -> Option<Vec<Expr>> {
        let [list] = <[Object; 1]>::try_from(self.resolve(list, None, 0)).ok()?;
        list.is_listed().then(|| list.elements.into_iter().map(|(_, value)| value).collect())
    }

    fn inside(&self, object: &Object, step: &str, depth: usize) -> Vec<Object> {
        let items = object.items().map(|item| (Some(item.name.clone()), &item.value));
        let written = items.chain(object.elements.iter().map(|(key, value)| (key.clone(), value)));
        let keyed = |(key, value): (Option<String>, &Expr)| {
            self.resolve(value, None, depth).into_iter().map(move |inner| Object { key: key.clone(), ..inner })
        };
        let mut found: Vec<Object> =
            written.filter(|(key, _)| step == "*" || key.as_deref() == Some(step)).flat_map(keyed).collect();
        if step == "*" {
            found.extend(object.opaque.iter().map(|&span| Object { opaque: vec![span], ..Object::default() }));
            for each in object.loops.iter().filter(|_| depth < MAX_DEPTH) {
                let keeps_keys = each
                    .key
                    .as_ref()
                    .and_then(Expr::as_reference)
                    .is_some_and(|(name, steps)| steps.is_empty() && each.over.key_name.as_deref() == Some(name));
                let sources = self.resolve(&each.over.collection, None, depth + 1);
                for source in sources.iter().flat_map(|source| self.inside(source, "*", depth + 1)) {
                    let key = source.key.clone().filter(|_| keeps_keys);
                    let made = self.resolve(&each.value, Some((&each.over.value_name, &source)), depth + 1);
                    found.extend(made.into_iter().map(|inner| Object { key: key.clone(), ..inner }));
                }
            }
        }
        found.iter_mut().for_each(|inner| inner.locals.extend(object.locals.iter().cloned()));
        found
    }

    /// What an expression may be: one object, or one for each branch. `bound` is a loop's name and its element.
    fn resolve(&self, expr: &Expr, bound: Option<(&str, &Object)>, depth: usize) -> Vec<Object> {
        let inner = |expr| self.resolve(expr, bound, depth + 1);
        let mut object = Object::default();
        match (&expr.kind, expr.as_reference()) {
            _ if depth > MAX_DEPTH => object.opaque.push(expr.span),
            (
                ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) | ExprKind::Template(_),
                _,
            ) => return Vec::new(),
            (ExprKind::Object(items), _) => {
                let item = |item: &ekslint_syntax::ObjectItem| {
                    Some(Item { name: item.key.as_str()?.into(), name_span: item.key.span, value: item.value.clone() })
                };
                object.literals.push(Literal { span: expr.span, items: items.iter().filter_map(item).collect() });
                object.elements.extend(
                    items.iter().filter(|item| item.key.as_str().is_none()).map(|item| (None, item.value.clone())),
                );
            }
            (ExprKind::Tuple(elements), _) => {
                object.elements.extend((0..).map(|at: usize| Some(at.to_string())).zip(elements.iter().cloned()))
            }
            (ExprKind::Parenthesized(only), _) => return inner(only),
            (ExprKind::Conditional(parts), _) => return parts[1..].iter().flat_map(inner).collect(),
            (ExprKind::For(each), _) => object.loops.push(For::clone(each)),
            (ExprKind::Call(call), _)
                if matches!(call.name.as_str(), "merge" | "concat" | "tomap" | "tolist") && !call.expands_last =>
            {
                call.arguments.iter().flat_map(inner).for_each(|part| object.absorb(part));
            }
            (_, Some((name, []))) if let Some((_, element)) = bound.filter(|(own, _)| *own == name) => {
                object = element.clone()
            }
            (_, Some(("local", [first, rest @ ..])))
                if let Some((name, local)) = first.name().and_then(|name| Some((name, self.local(name)?))) =>
            {
                let mut found = self.resolve(local, None, depth + 1);
                // A computed key may pick any element.
                for step in rest {
                    found = found
                        .iter()
                        .flat_map(|outer| self.inside(outer, step.name().unwrap_or("*"), depth + 1))
                        .collect();
                }
                found.iter_mut().for_each(|found| found.locals.push(name.into()));
                return found;
            }
            _ => object.opaque.push(expr.span),
        }
        vec![object]
    }
}
