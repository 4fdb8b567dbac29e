//! Kubernetes minor versions, and the facts about EKS that age: the calendar, instance families and zones.
//!
//! Every such fact is in this file, as it stood on [`AS_OF`]. What the tables lack is never a finding.

use std::fmt;

use jiff::civil::{Date, date};

/// The day on which the tables below were last brought up to date.
pub const AS_OF: Date = date(2026, 12, 25);

/// Each version with the ends of its standard and extended support, oldest first. From the EKS User Guide, and from
/// endoflife.date for 1.24 to 1.28 and 1.35.
const CALENDAR: &[(Minor, Date, Date)] = &[
    (Minor(24), date(2024, 1, 31), date(2025, 1, 31)),
    (Minor(25), date(2024, 5, 1), date(2025, 5, 1)),
    (Minor(26), date(2024, 6, 11), date(2025, 6, 11)),
    (Minor(27), date(2024, 7, 24), date(2025, 7, 24)),
    (Minor(28), date(2024, 11, 26), date(2025, 11, 26)),
    (Minor(29), date(2025, 3, 23), date(2026, 3, 23)),
    (Minor(30), date(2025, 7, 23), date(2026, 7, 23)),
    (Minor(31), date(2025, 11, 26), date(2026, 11, 26)),
    (Minor(32), date(2026, 3, 23), date(2027, 3, 23)),
    (Minor(33), date(2026, 7, 29), date(2027, 7, 29)),
    (Minor(34), date(2026, 12, 2), date(2027, 12, 2)),
    (Minor(35), date(2027, 3, 27), date(2028, 3, 27)),
];

/// The last version for which EKS has Amazon Linux 2 images.
pub const LAST_WITH_AMAZON_LINUX_2: Minor = Minor(32);

/// The first version on which a new managed node group with no `ami_type` gets Amazon Linux 2023.
pub const FIRST_WITH_AL2023_DEFAULT: Minor = Minor(30);

/// The ids of the availability zones that cannot hold a control plane.
pub const ZONES_WITHOUT_CONTROL_PLANE: &[&str] = &["cac1-az3", "use1-az3", "usw1-az2"];

const ARM_FAMILIES: &str = "a1 c6g c6gd c6gn c7g c7gd c7gn c8g c8gb c8gd c8gn g5g hpc7g i4g i8g i8ge im4gn is4gen \
    m6g m6gd m7g m7gd m8g m8gd r6g r6gd r7g r7gd r8g r8gb r8gd r8gn t4g x2gd x8g";

const X86_FAMILIES: &str = "c1 c3 c4 c5 c5a c5ad c5d c5n c6a c6i c6id c6in c7a c7i c7i-flex c8a c8i c8i-flex d2 d3 \
    d3en dl1 dl2q f1 f2 g2 g3 g3s g4ad g4dn g5 g6 g6e g6f gr6 gr6f h1 hpc6a hpc6id hpc7a i2 i3 i3en i4i i7i i7ie inf1 \
    inf2 m1 m2 m3 m4 m5 m5a m5ad m5d m5dn m5n m5zn m6a m6i m6id m6idn m6in m7a m7i m7i-flex m8a m8i m8i-flex p2 p3 \
    p3dn p4d p4de p5 p5e p5en p6-b200 r3 r4 r5 r5a r5ad r5b r5d r5dn r5n r6a r6i r6id r6idn r6in r7a r7i r7iz r8a r8i \
    r8i-flex t1 t2 t3 t3a trn1 trn1n trn2 vt1 x1 x1e x2idn x2iedn x2iezn z1d";

/// A Kubernetes version as EKS takes it: `Minor(33)` is 1.33.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Minor(pub u8);

impl Minor {
    /// Reads `1.` and exactly two digits, so not `1.3`, `1.03`, `v1.33` or `1.33.1`.
    pub fn parse(text: &str) -> Option<Minor> {
        let [tens @ b'1'..=b'9', ones @ b'0'..=b'9'] = text.strip_prefix("1.")?.as_bytes() else { return None };
        Some(Minor((tens - b'0') * 10 + (ones - b'0')))
    }

    /// How many minor versions this one is ahead of `other`; negative if it is behind.
    pub fn ahead_of(self, other: Minor) -> i16 {
        i16::from(self.0) - i16::from(other.0)
    }

    pub fn next(self) -> Minor {
        Minor(self.0.saturating_add(1))
    }

    /// How many minor versions a kubelet may lag behind a control plane of this version.
    pub fn allowed_kubelet_lag(self) -> i16 {
        if self >= Minor(28) { 3 } else { 2 }
    }

    /// `None` for a version outside the calendar.
    pub fn end_of_standard_support(self) -> Option<Date> {
        CALENDAR.iter().find(|row| row.0 == self).map(|row| row.1)
    }

    /// `None` for a version outside the calendar.
    pub fn end_of_extended_support(self) -> Option<Date> {
        CALENDAR.iter().find(|row| row.0 == self).map(|row| row.2)
    }

    /// Whether extended support has ended. It ended earlier still for a version older than the calendar.
    pub fn is_retired(self, today: Date) -> bool {
        CALENDAR.iter().find(|row| row.0 >= self).is_some_and(|row| row.2 <= today)
    }

    /// The oldest version in the calendar that is not retired.
    pub fn oldest_supported(today: Date) -> Option<Minor> {
        CALENDAR.iter().find(|row| row.2 > today).map(|row| row.0)
    }

    /// The oldest version in the calendar that is still in standard support.
    pub fn oldest_in_standard_support(today: Date) -> Option<Minor> {
        CALENDAR.iter().find(|row| row.1 > today).map(|row| row.0)
    }
}

impl fmt::Display for Minor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "1.{}", self.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Architecture {
    Arm,
    X86,
}

impl Architecture {
    /// The architecture of an instance type such as `m7g.large`, if its family is in the table.
    pub fn of_instance_type(instance_type: &str) -> Option<Architecture> {
        let (family, _size) = instance_type.split_once('.')?;
        let tables = [(ARM_FAMILIES, Architecture::Arm), (X86_FAMILIES, Architecture::X86)];
        tables.into_iter().find(|(families, _)| families.split(' ').any(|name| name == family)).map(|table| table.1)
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Architecture::Arm { "ARM" } else { "x86" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_dot_and_two_digits_is_a_version() {
        assert_eq!(Minor::parse("1.30").map(|minor| minor.to_string()).as_deref(), Some("1.30"));
        for text in ["1.3", "1.03", "1.300", "1.21.2", "v1.33", "2.10", "1.+3", " 1.33", "1.é", ""] {
            assert_eq!(Minor::parse(text), None, "{text}");
        }
    }

    #[test]
    fn a_version_newer_than_the_calendar_never_retires() {
        let retired = |minor, today| Minor(minor).is_retired(today);
        assert!(retired(18, AS_OF) && retired(31, date(2026, 11, 26)));
        assert!(!retired(31, date(2026, 11, 25)) && !retired(60, date(2040, 1, 1)));
        assert_eq!(Minor::oldest_supported(AS_OF), Some(Minor(32)));
    }

    #[test]
    fn the_calendar_has_no_gap_and_runs_forwards() {
        for (older, newer) in CALENDAR.iter().zip(&CALENDAR[1..]) {
            assert!(older.0.next() == newer.0 && older.1 < newer.1 && older.2 < newer.2, "{}", newer.0);
        }
    }

    #[test]
    fn only_listed_families_have_an_architecture() {
        let of = ["g5g.xlarge", "g5.xlarge", "mac2.metal", "m99g.large"].map(Architecture::of_instance_type);
        assert_eq!(of, [Some(Architecture::Arm), Some(Architecture::X86), None, None]);
    }
}
