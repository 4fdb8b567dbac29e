//! Splits the large tables that every run reads.

/// As `str::split` with an ASCII separator, and several times as fast where the parts are long.
pub(crate) fn split_at_each(separator: u8, text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    memchr::memchr_iter(separator, text.as_bytes()).chain([text.len()]).map(move |end| {
        let part = &text[start..end];
        start = end + 1;
        part
    })
}
