//! A function's signature: it checks and converts the arguments, and says what a hidden one does to the result.

use ekslint_value::{Fault, Type, Value};

use crate::Host;
use crate::call::{Call, Outcome, hidden_part, outermost_hidden};
use crate::sort::Sort;

type Typing = fn(&Call) -> Result<Type, Fault>;

/// How much of its arguments a body needs. Where that is hidden, so is the result.
#[derive(Clone, Copy, PartialEq)]
enum Needs {
    /// The result is a new value, made from all of them.
    Everything,
    /// The body moves elements about, and they keep their own origins.
    Outermost,
    Nothing,
}

pub(crate) struct Function {
    pub name: &'static str,
    parameters: &'static [Sort],
    repeated: Option<Sort>,
    pub result: Sort,
    /// The result's type, where the arguments tell more than `result` does.
    pub typing: Option<Typing>,
    pub may_give_null: bool,
    pub keeps_members: bool,
    keeps_shape: bool,
    needs: Needs,
    body: fn(&Call) -> Outcome,
}

pub(crate) const fn function(
    name: &'static str,
    parameters: &'static [Sort],
    result: Sort,
    body: fn(&Call) -> Outcome,
) -> Function {
    Function {
        name,
        parameters,
        repeated: None,
        result,
        typing: None,
        may_give_null: false,
        keeps_members: false,
        keeps_shape: false,
        needs: Needs::Everything,
        body,
    }
}

impl Function {
    /// Takes any number of further arguments.
    pub const fn then(self, sort: Sort) -> Function {
        Function { repeated: Some(sort), ..self }
    }

    /// Works on collections whose elements are hidden.
    pub const fn shallow(self) -> Function {
        Function { needs: Needs::Outermost, ..self }
    }

    /// Deals with hidden arguments itself.
    pub const fn sees_hidden(self) -> Function {
        Function { needs: Needs::Nothing, ..self }
    }

    /// Works out the type of a hidden result from the arguments, and refuses those whose types do not fit together.
    pub const fn typed(self, typing: Typing) -> Function {
        Function { typing: Some(typing), ..self }
    }

    /// Terraform does not promise that a hidden result is not null.
    pub const fn may_give_null(self) -> Function {
        Function { may_give_null: true, ..self }
    }

    /// A hidden result will hold the arguments' elements, unless they turn out empty.
    pub const fn keeps_members(self) -> Function {
        Function { keeps_members: true, ..self }
    }

    /// See [`Call::by_shape`].
    pub const fn keeps_shape(self) -> Function {
        Function { keeps_shape: true, ..self }
    }

    /// Whether the result keeps its type although an argument has none.
    pub fn takes_untyped(&self) -> bool {
        self.needs == Needs::Nothing || self.parameters == [Sort::AnyOrNull]
    }

    /// Checks and converts the arguments. False where Terraform's verdict on them is not modelled.
    fn prepare(&self, arguments: &mut [Value]) -> Result<bool, Fault> {
        if arguments.len() < self.parameters.len() {
            return Err(Fault::invalid("a function has too few arguments"));
        }
        if arguments.len() > self.parameters.len() && self.repeated.is_none() {
            return Err(Fault::invalid("a function has too many arguments"));
        }
        let sorts = self.parameters.iter().copied().chain(self.repeated.into_iter().cycle());
        // Of a collection whose type Terraform does not know, it checks only that no argument before it is null. An
        // undecided one may be such.
        let is_untyped = |(argument, sort): (&Value, Sort)| {
            let has_no_type = argument.hidden().is_some_and(|hidden| hidden.ty == Type::Dynamic);
            has_no_type && sort.ty() == Type::Dynamic && sort != Sort::AnyOrNull
        };
        let first_untyped = arguments.iter().zip(sorts.clone()).position(is_untyped);
        let mut is_modelled = true;
        for (position, (argument, sort)) in arguments.iter_mut().zip(sorts).enumerate() {
            if first_untyped.is_none_or(|first| position < first) && argument.is_null() && sort != Sort::AnyOrNull {
                return Err(Fault::invalid("a function's argument is null"));
            }
            if first_untyped.is_none() && !sort.admits(argument) {
                return Err(Fault::invalid("a function's argument is the wrong kind of collection"));
            }
            let wanted = sort.ty();
            if wanted == Type::Dynamic {
                continue;
            }
            // Terraform refuses to convert the elements of a set if it does not know how many there are.
            let is_refused = |set: &Value, wanted: &Type| {
                set.unsettled_member().is_some_and(|member| member.is_unknown())
                    && set.ty().element() != wanted.element()
            };
            is_modelled &= match sort {
                Sort::Texts | Sort::Flags => !is_refused(argument, &wanted),
                Sort::TextsByKey => !argument.entries().any(|(_, list)| is_refused(&list, &Sort::Texts.ty())),
                _ => true,
            };
            let converted = argument.convert(&wanted)?;
            is_modelled &= argument.has_undecided() || !converted.is_undecided();
            *argument = converted;
        }
        Ok(is_modelled)
    }

    pub fn call(&self, mut arguments: Vec<Value>, host: &dyn Host) -> Outcome {
        let is_modelled = self.prepare(&mut arguments)?;
        let call = Call { function: self, arguments: &arguments, host };
        if !is_modelled {
            return call.unpredictable();
        }
        let culprit = match self.needs {
            Needs::Everything => hidden_part(&arguments),
            Needs::Outermost => outermost_hidden(&arguments),
            Needs::Nothing => None,
        };
        match (culprit, self.needs) {
            (Some(_), _)
                if self.keeps_shape
                    && let Some(outcome) = call.by_shape() =>
            {
                outcome
            }
            (Some(culprit), _) => call.typed_hidden(&culprit),
            (None, Needs::Everything) => Ok((self.body)(&call)?.computed_from(&arguments)),
            (None, _) => (self.body)(&call),
        }
    }
}
