//! Functions of numbers.

use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, RoundingMode, ToPrimitive};
use ekslint_value::{Number, Type, Value};

use crate::call::{Call, Outcome, invalid};
use crate::signature::{Function, function};
use crate::sort::Sort::{Any, List, Numeric, OnlyText};

/// Terraform's own limit.
const MAX_RANGE: usize = 1024;

pub(crate) const FUNCTIONS: &[Function] = &[
    function("abs", &[Numeric], Numeric, |call| decimal(call.number(0).to_decimal().abs())),
    function("ceil", &[Numeric], Numeric, |call| round(call, RoundingMode::Ceiling)),
    function("floor", &[Numeric], Numeric, |call| round(call, RoundingMode::Floor)),
    function("signum", &[Numeric], Numeric, |call| Ok(Value::int(call.whole(0)?.signum()))),
    function("max", &[Numeric], Numeric, |call| Ok(Value::number(numbers(call).max()))).then(Numeric),
    function("min", &[Numeric], Numeric, |call| Ok(Value::number(numbers(call).min()))).then(Numeric),
    function("log", &[Numeric, Numeric], Numeric, |call| inexact(call, |x, base| x.ln() / base.ln())),
    function("pow", &[Numeric, Numeric], Numeric, |call| inexact(call, f64::powf)),
    function("parseint", &[OnlyText, Numeric], Numeric, parse_int),
    function("sum", &[Any], Numeric, sum),
    function("range", &[Numeric], List, range).then(Numeric).typed(|_| Ok(Type::list(Type::Number))),
];

fn numbers<'a>(call: &'a Call) -> impl Iterator<Item = Number> + 'a {
    call.iter().filter_map(Value::as_number).cloned()
}

fn decimal(number: BigDecimal) -> Outcome {
    Ok(Value::number(Number::from_decimal(number)))
}

fn round(call: &Call, mode: RoundingMode) -> Outcome {
    decimal(call.number(0).to_decimal().with_scale_round(0, mode))
}

/// Terraform works these out in floating point, whose last digits differ between libraries.
fn inexact(call: &Call, calculate: fn(f64, f64) -> f64) -> Outcome {
    let [a, b] = [0, 1].map(|position| call.number(position).to_decimal().to_f64().unwrap_or(f64::NAN));
    let result = calculate(a, b);
    Ok(Value::number(Number::parse(&result.to_string()).filter(|_| result.abs() < 1e15)))
}

fn parse_int(call: &Call) -> Outcome {
    let (Some(digits), base @ 2..=62) = (call[0].as_str(), call.whole(1)?) else {
        return invalid("parseint needs a string and a base from 2 to 62");
    };
    if base > 36 || digits.len() > 1000 {
        return call.unpredictable();
    }
    match BigInt::parse_bytes(digits.as_bytes(), base as u32).filter(|_| !digits.contains('_')) {
        Some(number) => decimal(number.into()),
        None => invalid("parseint cannot read its string"),
    }
}

fn sum(call: &Call) -> Outcome {
    if call[0].items().len() == 0 {
        return invalid("sum needs a list that is not empty");
    }
    let mut total = Some(Number::Small(0));
    for item in call[0].items() {
        let Some(number) = item.convert(&Type::Number)?.as_number().cloned() else {
            return invalid("sum needs numbers");
        };
        total = total.and_then(|total| total.add(&number));
    }
    Ok(Value::number(total))
}

fn range(call: &Call) -> Outcome {
    let zero = Number::Small(0);
    let towards = |start: &Number, end: &Number| Number::Small(if end < start { -1 } else { 1 });
    let (mut next, end, step) = match numbers(call).collect::<Vec<_>>().as_slice() {
        [end] => (zero.clone(), end.clone(), towards(&zero, end)),
        [start, end] => (start.clone(), end.clone(), towards(start, end)),
        [start, end, step] => (start.clone(), end.clone(), step.clone()),
        _ => return invalid("range takes at most three arguments"),
    };
    let is_down = step < zero;
    if if is_down { end > next } else { end < next } {
        return invalid("the step of a range leads away from its end");
    }
    let mut items = Vec::new();
    while if is_down { next > end } else { next < end } {
        if items.len() == MAX_RANGE {
            return invalid("a range has more than 1024 elements");
        }
        let Some(following) = next.add(&step) else { return call.unpredictable() };
        items.push(Value::number(Some(std::mem::replace(&mut next, following))));
    }
    Ok(Value::list(Type::Number, items))
}
