//! The addresses in `moved`, `import` and `removed` blocks, such as `module.eks.aws_iam_role.this[0]`.

use std::fmt;

use ekslint_syntax::{Expr, ExprKind, Step, StepKind};

use crate::{Mode, Name};

/// Module calls from the outermost in, and then at most one resource.
pub struct WrittenAddress<'a> {
    pub parts: Vec<AddressPart<'a>>,
}

#[derive(Clone, Copy)]
pub struct AddressPart<'a> {
    pub name: Name<'a>,
    pub key: Option<&'a Expr>,
}

impl<'a> WrittenAddress<'a> {
    /// None for an expression that is no address.
    pub fn parse(written: &'a Expr) -> Option<WrittenAddress<'a>> {
        let (first, mut steps) = written.as_reference()?;
        let mut parts = Vec::new();
        let mut word = first;
        loop {
            let second = take_name(&mut steps)?;
            let name = match word {
                "module" => Name::Call(second),
                "data" => Name::Resource { mode: Mode::Data, type_name: second, name: take_name(&mut steps)? },
                "resource" => Name::Resource { mode: Mode::Managed, type_name: second, name: take_name(&mut steps)? },
                _ => Name::Resource { mode: Mode::Managed, type_name: word, name: second },
            };
            parts.push(AddressPart { name, key: take_key(&mut steps) });
            if steps.is_empty() {
                return Some(WrittenAddress { parts });
            }
            if word != "module" {
                return None;
            }
            word = take_name(&mut steps)?;
        }
    }

    pub fn last(&self) -> AddressPart<'a> {
        self.parts[self.parts.len() - 1]
    }

    pub fn is_module(&self) -> bool {
        matches!(self.last().name, Name::Call(_))
    }

    pub fn is_data_source(&self) -> bool {
        matches!(self.last().name, Name::Resource { mode: Mode::Data, .. })
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a Expr> {
        self.parts.iter().filter_map(|part| part.key)
    }

    pub fn has_only_constant_keys(&self) -> bool {
        self.keys().all(is_literal)
    }
}

/// A computed key is shown as `[...]`.
impl fmt::Display for WrittenAddress<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (position, part) in self.parts.iter().enumerate() {
            let separator = if position == 0 { "" } else { "." };
            write!(f, "{separator}{}", part.name)?;
            match part.key.map(|key| &key.kind) {
                None => {}
                Some(ExprKind::Number(digits)) => write!(f, "[{digits}]")?,
                Some(ExprKind::String(text)) => write!(f, "[{text:?}]")?,
                Some(_) => f.write_str("[...]")?,
            }
        }
        Ok(())
    }
}

fn take_name<'a>(steps: &mut &'a [Step]) -> Option<&'a str> {
    let [Step { kind: StepKind::Attribute(name), .. }, rest @ ..] = steps else { return None };
    *steps = rest;
    Some(name)
}

fn take_key<'a>(steps: &mut &'a [Step]) -> Option<&'a Expr> {
    let [Step { kind: StepKind::Index(key), .. }, rest @ ..] = steps else { return None };
    *steps = rest;
    Some(key)
}

/// Whether Terraform can follow these steps without evaluating anything.
pub fn is_static(steps: &[Step]) -> bool {
    steps.iter().all(|step| match &step.kind {
        StepKind::Attribute(_) => true,
        StepKind::Index(key) => is_literal(key),
        StepKind::Splat(_) => false,
    })
}

/// Whether the key of an index needs no evaluation.
pub fn is_literal(key: &Expr) -> bool {
    matches!(key.kind, ExprKind::Number(_) | ExprKind::String(_) | ExprKind::Bool(_) | ExprKind::Null)
}
