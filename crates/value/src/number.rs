//! Numbers, exact in decimal.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::str::FromStr;

use bigdecimal::{BigDecimal, ToPrimitive, Zero};

/// Numbers with more digits than this, written out, are not modelled.
const MAX_DIGITS: u64 = 2_000;

/// A whole number that fits is always `Small`, so equal numbers have equal forms.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Number {
    Small(i64),
    Decimal(Rc<BigDecimal>),
}

impl Number {
    /// None if the text is no number, or one too long to model.
    pub fn parse(text: &str) -> Option<Number> {
        if let Ok(small) = text.parse() {
            return Some(Number::Small(small));
        }
        let is_plausible = text.len() as u64 <= MAX_DIGITS && !text.contains('_');
        Number::from_decimal(BigDecimal::from_str(Some(text).filter(|_| is_plausible)?).ok()?)
    }

    pub fn from_decimal(decimal: BigDecimal) -> Option<Number> {
        if decimal.digits().saturating_add(decimal.fractional_digit_count().unsigned_abs()) > MAX_DIGITS {
            return None;
        }
        let small = decimal.to_i64().filter(|_| decimal.is_integer());
        Some(small.map_or_else(|| Number::Decimal(Rc::new(decimal.normalized())), Number::Small))
    }

    pub fn to_decimal(&self) -> BigDecimal {
        match self {
            Number::Small(small) => BigDecimal::from(*small),
            Number::Decimal(decimal) => BigDecimal::clone(decimal),
        }
    }

    pub fn as_i64(&self) -> Option<i64> {
        match self {
            Number::Small(small) => Some(*small),
            Number::Decimal(_) => None,
        }
    }

    /// The arithmetic gives none for a result that is not modelled: an infinity, or too many digits.
    pub fn add(&self, other: &Number) -> Option<Number> {
        self.calculate(other, i64::checked_add, |a, b| Some(a + b))
    }

    pub fn subtract(&self, other: &Number) -> Option<Number> {
        self.calculate(other, i64::checked_sub, |a, b| Some(a - b))
    }

    pub fn multiply(&self, other: &Number) -> Option<Number> {
        self.calculate(other, i64::checked_mul, |a, b| Some(a * b)).filter(|_| !self.gives_negative_zero(other))
    }

    pub fn divide(&self, other: &Number) -> Option<Number> {
        let whole = |a: i64, b: i64| a.checked_div(b).filter(|_| a.checked_rem(b) == Some(0));
        self.calculate(other, whole, |a, b| (!b.is_zero()).then(|| a / b)).filter(|_| !self.gives_negative_zero(other))
    }

    pub fn remainder(&self, other: &Number) -> Option<Number> {
        self.calculate(other, i64::checked_rem, |a, b| (!b.is_zero()).then(|| a % b))
    }

    /// In a product or a quotient. Terraform writes it as `-0`.
    fn gives_negative_zero(&self, other: &Number) -> bool {
        let zero = Number::Small(0);
        *self.max(other) == zero && *self.min(other) < zero
    }

    fn calculate(
        &self,
        other: &Number,
        small: fn(i64, i64) -> Option<i64>,
        decimal: fn(BigDecimal, BigDecimal) -> Option<BigDecimal>,
    ) -> Option<Number> {
        match self.as_i64().zip(other.as_i64()).and_then(|(a, b)| small(a, b)) {
            Some(result) => Some(Number::Small(result)),
            None => Number::from_decimal(decimal(self.to_decimal(), other.to_decimal())?),
        }
    }
}

/// A value's identity is its hash, and `BigDecimal`'s own leaves out the exponent.
impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Number::Small(small) => small.hash(state),
            Number::Decimal(decimal) => decimal.normalized().into_bigint_and_exponent().hash(state),
        }
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Number) -> Ordering {
        match (self, other) {
            (Number::Small(a), Number::Small(b)) => a.cmp(b),
            _ => self.to_decimal().cmp(&other.to_decimal()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Number) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Number::Small(small) => small.fmt(f),
            Number::Decimal(decimal) => decimal.write_plain_string(f),
        }
    }
}
