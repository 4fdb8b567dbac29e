//! Functions of dates and times.

use ekslint_value::{Fault, Value};
use jiff::SignedDuration;
use jiff::civil::DateTime;

use crate::call::{Call, Outcome, invalid, string};
use crate::signature::{Function, function};
use crate::sort::Sort::{Numeric, Text};

pub(crate) const FUNCTIONS: &[Function] = &[
    function("timestamp", &[], Text, |call| call.unknown_until_apply()).sees_hidden(),
    function("plantimestamp", &[], Text, |call| call.unpredictable()),
    function("timeadd", &[Text, Text], Text, add).may_give_null(),
    function("timecmp", &[Text, Text], Numeric, |call| {
        Ok(Value::int(Moment::parse(call.text(0))?.in_utc().cmp(&Moment::parse(call.text(1))?.in_utc()) as i64))
    }),
    function("formatdate", &[Text, Text], Text, format_date),
];

/// A local time with its offset from UTC.
struct Moment {
    local: DateTime,
    offset_minutes: i64,
}

impl Moment {
    /// Reads RFC 3339.
    fn parse(text: &str) -> Result<Moment, Fault> {
        let read = || {
            let (local, zone) = text.split_at(text.rfind(['Z', '+', '-']).filter(|&at| at >= 19)?);
            let offset_minutes = match zone.split_once(':') {
                None if zone == "Z" => 0,
                None => return None,
                Some((hours, minutes)) => {
                    let size = i64::from(hours[1..].parse::<u8>().ok()?) * 60 + i64::from(minutes.parse::<u8>().ok()?);
                    if zone.starts_with('-') { -size } else { size }
                }
            };
            Some(Moment { local: local.parse().ok().filter(|_| local.contains('T'))?, offset_minutes })
        };
        read().ok_or(Fault::invalid("a string is not an RFC 3339 time"))
    }

    fn in_utc(&self) -> DateTime {
        self.local.saturating_sub(SignedDuration::from_mins(self.offset_minutes))
    }

    fn offset(&self, separator: &str) -> String {
        let (sign, size) = (if self.offset_minutes < 0 { '-' } else { '+' }, self.offset_minutes.abs());
        format!("{sign}{:02}{separator}{:02}", size / 60, size % 60)
    }

    fn field(&self, code: &str) -> Option<String> {
        let pattern = match code {
            "YYYY" => "%Y",
            "YY" => "%y",
            "MMMM" => "%B",
            "MMM" => "%b",
            "MM" => "%m",
            "M" => "%-m",
            "DD" => "%d",
            "D" => "%-d",
            "EEEE" => "%A",
            "EEE" => "%a",
            "hh" => "%H",
            "h" => "%-H",
            "HH" => "%I",
            "H" => "%-I",
            "AA" => "%p",
            "aa" => "%P",
            "mm" => "%M",
            "m" => "%-M",
            "ss" => "%S",
            "s" => "%-S",
            "Z" if self.offset_minutes == 0 => "Z",
            "ZZZ" if self.offset_minutes == 0 => "UTC",
            "Z" | "ZZZZZ" => return Some(self.offset(":")),
            "ZZZ" | "ZZZZ" => return Some(self.offset("")),
            _ => return None,
        };
        jiff::fmt::strtime::format(pattern, self.local).ok()
    }
}

fn add(call: &Call) -> Outcome {
    let start = Moment::parse(call.text(0))?;
    let is_plain = call.text(1).chars().all(|c| "0123456789.+-hmsnu".contains(c));
    let duration = call.text(1).parse::<SignedDuration>().ok().filter(|_| is_plain);
    let Some(local) = duration.and_then(|duration| start.local.checked_add(duration).ok()) else {
        return call.unpredictable();
    };
    let zone = Moment { local, ..start }.field("Z").unwrap_or_default();
    string(format!("{:.0}{zone}", local))
}

fn format_date(call: &Call) -> Outcome {
    let (moment, mut rest, mut text) = (Moment::parse(call.text(1))?, call.text(0), String::new());
    let mut is_quoted = false;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        match first {
            '\'' if rest.starts_with("''") => {
                text.push('\'');
                length = 2;
            }
            '\'' => is_quoted = !is_quoted,
            _ if first.is_ascii_alphabetic() && !is_quoted => {
                length = rest.len() - rest.trim_start_matches(first).len();
                text += &moment.field(&rest[..length]).ok_or(Fault::invalid("formatdate has no such code"))?;
            }
            _ => text.push(first),
        }
        rest = &rest[length..];
    }
    if is_quoted { invalid("a date format leaves a quote open") } else { string(text) }
}
