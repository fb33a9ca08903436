//! Tells titles from the header, and both from a damaged first record.

use std::collections::BTreeSet;

use csv::ByteRecord;

use super::framing::Delimiter;
use crate::grid::CELLS;
use crate::grid::likeness::{longest_spelled_run, looks_like_grid};
use crate::grid::spelling::trim;
use crate::read::columns::{Meaning, Request, is_null_word};

/// A line of the sample that is not blank.
pub struct Row<'a> {
    pub start: usize,
    /// With the line end.
    pub line: &'a [u8],
    pub fields: ByteRecord,
    pub is_comment: bool,
}

impl Row<'_> {
    pub fn end(&self) -> usize {
        self.start + self.line.len()
    }
}

/// Indexes into the rows.
#[derive(Default)]
pub struct Top {
    pub header: Option<usize>,
    pub units: Option<usize>,
    /// Rows before this one are skipped.
    pub body: usize,
}

/// `rows[first_data]` is the first that plainly holds a grid, or a part of one.
pub fn find(rows: &[Row<'_>], first_data: usize, delimiter: Delimiter, request: Request<'_>) -> Top {
    let (openers, data) = rows.split_at(first_data);
    let data = Data::of(data.iter().filter(|row| !row.is_comment).map(|row| &row.fields).collect());
    let plain = || (0..openers.len()).filter(|&row| !openers[row].is_comment);
    let known_names = |row: usize| names(&openers[row]).iter().filter(|name| request.knows(name)).count();
    let same_width = |row: usize| openers[row].fields.len() == data.width;
    let best_known = |suits: &dyn Fn(usize) -> bool| {
        let is_title = |row: usize| data.width == 1 && known_names(row) == 1 && is_phrase(&openers[row]);
        plain()
            .rev()
            .filter(|&row| known_names(row) > 0 && !is_title(row) && suits(row))
            .max_by_key(|&row| known_names(row))
    };
    // Between spaces, any title has several fields, and may well say "puzzles".
    let is_split = |row: usize| {
        delimiter != Delimiter::Spaces
            || same_width(row)
            || (row + 1 == openers.len() && data.is_plainly_headed_by(&openers[row]))
            || data.rows.is_empty()
    };

    let header = best_known(&|row| data.is_named_by(&openers[row].fields) && is_split(row))
        .or_else(|| {
            // As `numpy.savetxt` writes it, or with `#` as the name of the index.
            let last = openers.len().checked_sub(1)?;
            (known_names(last) > 0 && same_width(last) && data.width > 1 && delimiter != Delimiter::Spaces)
                .then_some(last)
        })
        .or_else(|| best_known(&|row| openers[row].fields.len() > 1 && is_split(row)))
        .or_else(|| plain().rfind(|&row| same_width(row) && data.could_be_headed_by(&openers[row].fields)));
    let Some(header) = header else {
        let is_one_of_many = |row: usize| openers.get(row + 1).is_some_and(|next| are_alike(&openers[row], next));
        let first_record = plain().find(|&row| data.resembles(&openers[row].fields) || is_one_of_many(row));
        let after_titles = plain().next_back().map_or(0, |title| title + 1);
        return Top {
            body: first_record.unwrap_or(if data.rows.is_empty() { 0 } else { after_titles }),
            ..Top::default()
        };
    };
    let units = Some(header + 1).filter(|&row| openers.get(row).is_some_and(|row| is_units(&row.fields)));
    Top { header: Some(header), units, body: units.unwrap_or(header) + 1 }
}

/// Whether the separators in `row` are punctuation, as in `Puzzles: 300` or `Sudoku, 2024 edition`.
fn is_phrase(row: &Row<'_>) -> bool {
    let is_no_name = |field: &[u8]| field.first().is_some_and(u8::is_ascii_digit) || field.contains(&b' ');
    row.fields.len() > 1
        && (row.line.windows(2).any(|pair| pair == b": ") || row.fields.iter().map(trim).any(is_no_name))
}

/// Whether two lines are no titles: the same failure twice, or rows of a nine-line grid.
fn are_alike(a: &Row<'_>, b: &Row<'_>) -> bool {
    let [a, b] = [a, b].map(|row| trim(row.line));
    (a == b && a.iter().any(u8::is_ascii_alphanumeric)) || [a, b].iter().all(|line| longest_spelled_run(line) >= 9)
}

/// The header's names, each over its column. R and pandas may write none over the rows' names, and
/// one name may stand for 81 cells.
pub fn names_over(header: &Row<'_>, rows: &[&ByteRecord]) -> ByteRecord {
    let (names, data) = (names(header), Data::of(rows.to_vec()));
    if data.width == CELLS * names.len() {
        return names.iter().flat_map(|name| [name].into_iter().chain([&b""[..]; CELLS - 1])).collect();
    }
    let telling = || (0..names.len()).filter(|&field| grid_meaning(&names[field]).is_some());
    let fits = |shift: usize| telling().filter(|field| data.grid_fields.contains(&(field + shift))).count();
    let is_shifted = names.len() + 1 == data.width && fits(1) > fits(0) && fits(1) == telling().count();
    if is_shifted { [&b""[..]].into_iter().chain(&names).collect() } else { names }
}

/// What `name` says, if it is a name for grids.
fn grid_meaning(name: &[u8]) -> Option<Meaning> {
    Meaning::of(name).filter(|&meaning| meaning != Meaning::Id)
}

/// The names in a header, which may stand behind a `#`.
fn names(row: &Row<'_>) -> ByteRecord {
    let names = row.fields.iter().map(trim).enumerate();
    names.map(|(field, name)| if field == 0 { trim(name.strip_prefix(b"#").unwrap_or(name)) } else { name }).collect()
}

/// The most common number of fields, and the larger of two that tie.
pub fn usual_width(rows: &[&ByteRecord]) -> usize {
    let mut widths: Vec<usize> = rows.iter().map(|row| row.len()).collect();
    widths.sort_unstable();
    widths.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map_or(0, |same| same[0])
}

/// Whether each field is a unit in brackets, or the rule under a Markdown table's header.
fn is_units(fields: &ByteRecord) -> bool {
    let is_unit = |field: &[u8]| {
        let text = String::from_utf8_lossy(field);
        let in_brackets = text.starts_with(['(', '[', '（', '［']) && text.ends_with([')', ']', '）', '］']);
        (in_brackets && !is_null_word(field)) || (field.len() >= 3 && field.iter().all(|byte| b"-:".contains(byte)))
    };
    let mut fields = fields.iter().map(trim);
    fields.clone().any(is_unit) && fields.all(|field| is_unit(field) || matches!(field, b"" | b"-"))
}

/// The rows that plainly are records.
struct Data<'a> {
    rows: Vec<&'a ByteRecord>,
    width: usize,
    grid_fields: Vec<usize>,
}

impl<'a> Data<'a> {
    fn of(mut rows: Vec<&'a ByteRecord>) -> Data<'a> {
        let width = usual_width(&rows);
        // A few are enough to see where the grids are.
        rows.truncate(16);
        let holds_grids = |&field: &usize| {
            2 * rows.iter().filter(|row| row.get(field).is_some_and(looks_like_grid)).count() >= rows.len()
        };
        let grid_fields = (0..width).filter(holds_grids).collect();
        Data { rows, width, grid_fields }
    }

    /// A title that a spreadsheet padded with separators has no name over some grids.
    fn is_named_by(&self, row: &ByteRecord) -> bool {
        self.grid_fields.iter().all(|&field| row.get(field).is_some_and(|name| !trim(name).is_empty()))
    }

    /// Whether `row` is a header, though it has more or fewer words than there are columns.
    fn is_plainly_headed_by(&self, row: &Row<'_>) -> bool {
        let names = names_over(row, &self.rows);
        let over_grids = || self.grid_fields.iter().filter_map(|&field| grid_meaning(names.get(field)?));
        let is_quoted = row.line.starts_with(b"\"") && names.len() == self.width;
        is_quoted || over_grids().any(|a| over_grids().any(|b| a != b))
    }

    fn could_be_headed_by(&self, row: &ByteRecord) -> bool {
        let is_one_word = |name: &[u8]| name.iter().all(|&byte| byte.is_ascii_alphabetic() || byte == b'_');
        self.is_named_by(row) && !self.resembles(row) && (self.width > 1 || is_one_word(trim(&row[0])))
    }

    /// Whether `row` is a record that lost its grids: it has their places, and an id like the others.
    fn resembles(&self, row: &ByteRecord) -> bool {
        let Some(model) = self.rows.first().filter(|_| row.len() == self.width && !is_numbering(row)) else {
            return false;
        };
        let letters =
            |field: &[u8]| trim(field).iter().copied().filter(|byte| !byte.is_ascii_digit()).collect::<Vec<u8>>();
        let has_digit = |field: &[u8]| field.iter().any(u8::is_ascii_digit);
        row.iter().zip(*model).enumerate().any(|(field, (ours, theirs))| {
            if self.grid_fields.contains(&field) {
                is_null_word(trim(ours))
            } else {
                has_digit(ours) && has_digit(theirs) && letters(ours) == letters(theirs)
            }
        })
    }
}

/// Whether `row` is `0,1,2`, the header that pandas gives columns with no names, or numbers 81 cells in any way.
fn is_numbering(row: &ByteRecord) -> bool {
    let numbers = || row.iter().map(trim).skip_while(|name| name.is_empty());
    (0..2).any(|first| numbers().zip(first..).all(|(name, n): (_, usize)| name == n.to_string().as_bytes()))
        || numbers().collect::<BTreeSet<_>>().len() >= CELLS
}
