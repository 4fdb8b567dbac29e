//! Follows a demand back through one module's expressions, to its variables and object literals.
//!
//! Every branch counts, whatever the inputs are, so a key is unread only if no setting makes the module read it.

use std::rc::Rc;

use ekslint_config::Module;
use ekslint_syntax::{BinaryOp, Body, Call, Expr, ExprKind, For, Span, Step, StepKind, TemplatePart};
use rustc_hash::FxHashMap;

use crate::demand::{Demand, Grow};

/// Past this many steps in a module, it is taken to read everything.
const MAX_STEPS: usize = 2_000_000;

/// What is read of each object literal in the user's files.
pub(crate) type Literals<'a> = FxHashMap<Span, (&'a Expr, Rc<Demand>)>;

pub(crate) struct Flow<'a, 'l> {
    module: &'a Module,
    literals: &'l mut Literals<'a>,
    variables: Vec<Rc<Demand>>,
    locals: Vec<Rc<Demand>>,
    /// The locals whose demand has grown since it was last followed.
    pending: std::collections::BTreeSet<usize>,
    /// The names that loops bind, innermost last, with what is read of each.
    names: Vec<(&'a str, Rc<Demand>)>,
    steps: usize,
}

impl<'a, 'l> Flow<'a, 'l> {
    pub fn new(module: &'a Module, literals: &'l mut Literals<'a>) -> Flow<'a, 'l> {
        let (variables, locals) =
            (vec![Rc::default(); module.variables.len()], vec![Rc::default(); module.locals.len()]);
        Flow {
            module,
            literals,
            variables,
            locals,
            pending: (0..module.locals.len()).collect(),
            names: Vec::new(),
            steps: 0,
        }
    }

    /// What is read of each variable. None if the module is past the limit.
    pub fn finish(mut self) -> Option<Vec<Rc<Demand>>> {
        // Locals mostly read earlier ones, so going backwards settles them soonest.
        while let Some(position) = self.pending.pop_last() {
            self.follow(&self.module.locals[position].value, &self.locals[position].clone());
        }
        (self.steps <= MAX_STEPS).then_some(self.variables)
    }

    /// Follows a top-level block. `demand_on` says what is read of each of its arguments.
    pub fn block(&mut self, body: &'a Body, demand_on: &dyn Fn(&str) -> Rc<Demand>) {
        let each = self.binding("each", |flow| {
            let arguments = body.attributes.iter().filter(|argument| argument.name != "for_each");
            arguments.for_each(|argument| flow.follow(&argument.value, &demand_on(&argument.name)));
            flow.nested_blocks(body);
        });
        if let Some(collection) = body.value("for_each") {
            self.follow(collection, &each.part(Some("value")).within(None));
        }
    }

    fn nested_blocks(&mut self, body: &'a Body) {
        for block in &body.blocks {
            let named = block.body.value("iterator").and_then(Expr::as_reference).map(|(name, _)| name);
            let iterator =
                named.or(block.labels.first().map(|label| label.as_str())).filter(|_| block.kind == "dynamic");
            let round = self.binding(iterator.unwrap_or_default(), |flow| {
                let arguments =
                    block.body.attributes.iter().filter(|argument| iterator.is_none() || argument.name != "for_each");
                arguments.for_each(|argument| flow.follow(&argument.value, &Demand::whole()));
                flow.nested_blocks(&block.body);
            });
            if let Some(collection) = block.body.value("for_each").filter(|_| iterator.is_some()) {
                self.follow(collection, &round.part(Some("value")).within(None));
            }
        }
    }

    /// What `inside` reads of a name that is bound around it.
    fn binding(&mut self, name: &'a str, inside: impl FnOnce(&mut Self)) -> Rc<Demand> {
        self.names.push((name, Rc::default()));
        inside(self);
        self.names.pop().map(|(_, demand)| demand).unwrap_or_default()
    }

    pub fn follow(&mut self, expr: &'a Expr, demand: &Rc<Demand>) {
        self.steps += 1;
        match &expr.kind {
            _ if self.steps > MAX_STEPS => {}
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => {}
            ExprKind::Name(name) => self.reference(name, &[], demand),
            ExprKind::Traversal(base, steps) => match &base.kind {
                ExprKind::Name(name) => self.reference(name, steps, demand),
                _ => {
                    let demand = self.before(steps, demand);
                    self.follow(base, &demand);
                }
            },
            ExprKind::Parenthesized(inner) => self.follow(inner, demand),
            ExprKind::Tuple(elements) => elements.iter().for_each(|element| self.follow(element, &demand.part(None))),
            ExprKind::Object(items) => {
                if !self.module.is_third_party {
                    self.literals.entry(expr.span).or_insert_with(|| (expr, Rc::default())).1.add(demand);
                }
                for item in items {
                    self.follow(&item.key, &Demand::whole());
                    self.follow(&item.value, &demand.part(item.key.as_str()));
                }
            }
            ExprKind::Conditional(parts) => {
                self.follow(&parts[0], &Demand::whole());
                parts[1..].iter().for_each(|result| self.follow(result, demand));
            }
            // Testing whether something is there reads none of its keys.
            ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, operands) => {
                operands.iter().for_each(|operand| self.follow(operand, &Rc::default()));
            }
            ExprKind::Binary(_, operands) => operands.iter().for_each(|operand| self.follow(operand, &Demand::whole())),
            ExprKind::Unary(_, operand) => self.follow(operand, &Demand::whole()),
            ExprKind::For(each) => self.for_expression(each, demand),
            ExprKind::Call(call) => self.call(call, demand),
            ExprKind::Template(parts) => self.template(parts),
        }
    }

    fn template(&mut self, parts: &'a [TemplatePart]) {
        for part in parts {
            match part {
                TemplatePart::Text(_) => {}
                TemplatePart::Interpolation(expr) => self.follow(expr, &Demand::whole()),
                TemplatePart::If(condition, then, otherwise) => {
                    self.follow(condition, &Demand::whole());
                    self.template(then);
                    self.template(otherwise);
                }
                TemplatePart::For(over, body) => {
                    self.follow(&over.collection, &Demand::whole());
                    self.template(body);
                }
            }
        }
    }

    /// The demand on a value, given that on what these steps take from it.
    fn before(&mut self, steps: &'a [Step], demand: &Rc<Demand>) -> Rc<Demand> {
        steps.iter().rev().fold(demand.clone(), |demand, step| match &step.kind {
            StepKind::Splat(each) => {
                // A splat makes a list of a lone object.
                let of_element = self.before(each, &demand.part(None));
                let mut either = of_element.clone().within(None);
                either.add(&of_element);
                either
            }
            StepKind::Index(key) if step.name().is_none() => {
                self.follow(key, &Demand::whole());
                demand.within(None)
            }
            _ => demand.within(step.name()),
        })
    }

    fn reference(&mut self, name: &str, steps: &'a [Step], demand: &Rc<Demand>) {
        if let Some(position) = self.names.iter().rposition(|(bound, _)| *bound == name) {
            let demand = self.before(steps, demand);
            self.names[position].1.add(&demand);
            return;
        }
        let [first, rest @ ..] = steps else { return };
        let (demand, declared) = (self.before(rest, demand), first.name().unwrap_or_default());
        match name {
            "var" if let Some(position) = self.module.variables.get_index_of(declared) => {
                self.variables[position].add(&demand);
            }
            "local" if let Some(position) = self.module.locals.get_index_of(declared) => {
                self.pending.extend(self.locals[position].add(&demand).then_some(position));
            }
            _ => {}
        }
    }

    fn for_expression(&mut self, each: &'a For, demand: &Rc<Demand>) {
        let of_result = if each.groups { demand.part(None).part(None) } else { demand.part(None) };
        let of_element = self.binding(&each.over.value_name, |flow| {
            flow.binding(each.over.key_name.as_deref().unwrap_or_default(), |flow| {
                each.key.iter().chain(&each.filter).for_each(|part| flow.follow(part, &Demand::whole()));
                flow.follow(&each.value, &of_result);
            });
        });
        self.follow(&each.over.collection, &of_element.within(None));
    }

    fn call(&mut self, call: &'a Call, demand: &Rc<Demand>) {
        let passed = match (call.name.as_str(), call.arguments.as_slice()) {
            ("lookup", [map, key, defaults @ ..]) => {
                self.follow(map, &demand.clone().within(key.as_str()));
                self.follow(key, &Demand::whole());
                return defaults.iter().for_each(|default| self.follow(default, demand));
            }
            ("contains", [list, key])
                if let (ExprKind::Call(inner), Some(key)) = (&list.kind, key.as_str())
                    && inner.name == "keys" =>
            {
                return inner
                    .arguments
                    .iter()
                    .for_each(|map| self.follow(map, &Rc::<Demand>::default().within(Some(key))));
            }
            (
                "try" | "merge" | "coalesce" | "coalescelist" | "concat" | "tomap" | "tolist" | "sensitive"
                | "nonsensitive",
                _,
            ) => demand.clone(),
            ("length" | "can", _) => Rc::default(),
            ("keys", _) => Rc::<Demand>::default().within(None),
            ("values", _) => demand.part(None).within(None),
            ("element" | "one", _) => demand.clone().within(None),
            _ => Demand::whole(),
        };
        for (position, argument) in call.arguments.iter().enumerate() {
            let is_expanded = call.expands_last && position + 1 == call.arguments.len();
            self.follow(argument, &if is_expanded { passed.clone().within(None) } else { passed.clone() });
        }
    }
}
