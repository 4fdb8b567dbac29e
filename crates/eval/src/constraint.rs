//! The `type` of a variable.

use ekslint_syntax::{Expr, ExprKind, ObjectItem};
use ekslint_value::{Field, Role, Type, Value};

use crate::expression::Scope;

impl Scope<'_> {
    /// None for an expression that is no type.
    pub fn constraint(&self, written: &Expr) -> Option<Type> {
        let call = match &written.kind {
            // Terraform 0.11 quoted the name.
            ExprKind::Name(name) | ExprKind::String(name) => {
                return match name.as_str() {
                    "string" => Some(Type::String),
                    "number" => Some(Type::Number),
                    "bool" => Some(Type::Bool),
                    "any" => Some(Type::Dynamic),
                    "list" => Some(Type::list(Type::Dynamic)),
                    "map" => Some(Type::map(Type::Dynamic)),
                    _ => None,
                };
            }
            ExprKind::Parenthesized(inner) => return self.constraint(inner),
            ExprKind::Call(call) => call,
            _ => return None,
        };
        let inner = call.arguments.first()?;
        match call.name.as_str() {
            "list" => self.constraint(inner).map(Type::list),
            "set" => self.constraint(inner).map(Type::set),
            "map" => self.constraint(inner).map(Type::map),
            "tuple" => {
                inner.elements().iter().map(|item| self.constraint(item)).collect::<Option<_>>().map(Type::Tuple)
            }
            "object" => inner.items().iter().map(|item| self.field(item)).collect::<Option<_>>().map(Type::object),
            _ => None,
        }
    }

    fn field(&self, item: &ObjectItem) -> Option<Field> {
        let name = item.key.as_str()?.into();
        let arguments = match &item.value.kind {
            ExprKind::Call(call) if call.name == "optional" => &call.arguments,
            _ => return Some(Field { name, ty: self.constraint(&item.value)?, default: None }),
        };
        let ty = self.constraint(arguments.first()?)?;
        let default = match arguments.get(1) {
            Some(default) => self.pass(self.evaluate(default).ok()?, Role::Default, name.clone(), item.span()),
            None => Value::null(),
        };
        Some(Field { name, default: Some(default.conform(&ty).ok()?), ty })
    }
}
