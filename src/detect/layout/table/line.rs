//! A line at the start of a table, split into fields.

use csv::ByteRecord;

use crate::grid::tokens::trim;

/// A line of the sample that is not blank.
pub struct Line<'a> {
    pub start: usize,
    /// With the line end.
    pub text: &'a [u8],
    pub fields: ByteRecord,
    pub is_comment: bool,
}

impl Line<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Its fields as names, which may stand behind a `#`.
    pub fn names(&self) -> ByteRecord {
        let mut names = self.fields.iter().map(trim);
        let first = names.next().map(|name| trim(name.strip_prefix(b"#").unwrap_or(name)));
        first.into_iter().chain(names).collect()
    }
}

/// The most common number of fields, and the larger of two that tie.
pub fn usual_width(rows: &[&ByteRecord]) -> usize {
    let mut widths: Vec<usize> = rows.iter().map(|row| row.len()).collect();
    widths.sort_unstable();
    widths.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map_or(0, |same| same[0])
}
