//! Tells titles from the header, and both from a damaged first record.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use csv::ByteRecord;

use super::line::{Line, usual_width};
use crate::delimited::Delimiter;
use crate::detect::Request;
use crate::detect::columns::Meaning;
use crate::detect::failure::{
    is_failure_above_grids, is_failure_word, is_lone_verdict, is_null_word, mentions_failure,
};
use crate::detect::grids::{holds_grid, longest_spelled_run, looks_like_grid};
use crate::grid::tokens::{trim, without_digits};
use crate::grid::{BoxShape, Spelling, Value};

/// So many are enough to see where the grids are.
const ENOUGH_RECORDS: usize = 16;

/// What stands above the records, as indexes into the lines.
#[derive(Default)]
pub struct Top {
    pub header: Option<usize>,
    pub units: Option<usize>,
    /// The header's names, each over its column.
    pub names: Option<ByteRecord>,
    /// Lines before this one are skipped.
    pub body: usize,
}

/// How sure it is that a line is the header, from least to most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// `a,b`: it has a word over each column of grids. The last such line wins.
    Words { line: usize },
    /// `puzzle,rating` over two columns of grids. Here and below, the most known names win.
    SomeNames { known: usize },
    /// `# puzzle,solution`, as `numpy.savetxt` writes it, directly above the records.
    LastLine,
    /// `puzzle,solution`: a known name, and a name over each column of grids.
    Names { known: usize },
}

/// `lines[first_record]` is the first that plainly holds a grid, or a part of one.
pub fn find(lines: &[Line<'_>], first_record: usize, delimiter: Delimiter, request: Request<'_>) -> Top {
    let rows = lines[first_record..].iter().filter(|line| !line.is_comment).map(|line| &line.fields);
    let records = Records::of(rows.collect(), delimiter, request);
    // `a1,timeout` is a record, and so no line under it is a header.
    let first_failure = lines[..first_record].iter().position(|line| records.is_failure(line));
    let above = &lines[..first_failure.unwrap_or(first_record)];

    let Some(header) = likeliest_header(above, &records) else {
        return Top { body: end_of_titles(above, &records), ..Top::default() };
    };
    let has_units =
        above.get(header + 1).is_some_and(|next| next.start == above[header].end() && is_units(&next.fields));
    let units = has_units.then_some(header + 1);
    let names = records.names_over_columns(&above[header]);
    Top { header: Some(header), units, names: Some(names), body: units.unwrap_or(header) + 1 }
}

impl Top {
    /// The lines that a split copies: the header, its units, and the lines directly above it that belong to it.
    pub fn heading(&self, lines: &[Line<'_>], spelling: Spelling) -> Range<usize> {
        let Some(header) = self.header else {
            let names_cells = self.body.checked_sub(1).is_some_and(|last| is_over_cells(&lines[last], spelling));
            return self.body - usize::from(names_cells)..self.body;
        };
        let mut first = header;
        while first > 0 && is_upper_header(&lines[first - 1], &lines[first], spelling) {
            first -= 1;
        }
        first..self.body
    }
}

/// `c0,c1,…,c80`. If a row has too few cells, each line is read as one grid, and this line is left with no columns.
fn is_over_cells(line: &Line<'_>, spelling: Spelling) -> bool {
    let names = |separator: &u8| line.text.split(|byte| byte == separator).count();
    b",;\t| ".iter().any(|separator| names(separator) == spelling.shape.cells())
}

/// Excel's `sep=;`, or an outer level of pandas' column names: `input,grids,grids` over `id,puzzle,solution`. A title
/// that a spreadsheet has padded with separators fills only one field.
fn is_upper_header(line: &Line<'_>, below: &Line<'_>, spelling: Spelling) -> bool {
    let names = line.fields.iter().filter(|field| !trim(field).is_empty()).count();
    let is_level = line.fields.len() == below.fields.len() && names > 1 && !is_phrase(line) && !line.is_comment;
    let has_grid = holds_grid(Value::text(line.text), spelling);
    line.end() == below.start && (line.text.starts_with(b"sep=") || is_level) && !has_grid
}

/// Of lines with equal evidence, the first is the header.
fn likeliest_header(above: &[Line<'_>], records: &Records<'_>) -> Option<usize> {
    let candidates = (0..above.len()).filter_map(|line| Some((records.evidence(above, line)?, Reverse(line))));
    candidates.max().map(|(_, Reverse(line))| line)
}

/// With no header, the lines above the grids are titles, up to the first that is a damaged record.
fn end_of_titles(above: &[Line<'_>], records: &Records<'_>) -> usize {
    let mut end = 0;
    for (index, line) in above.iter().enumerate().filter(|(_, line)| !line.is_comment) {
        let is_one_of_many = above.get(index + 1).is_some_and(|next| are_alike(line, next, records.spelling.shape));
        if records.resembles(&line.fields) || is_one_of_many || is_failure_above_grids(line.text) {
            return index;
        }
        end = index + 1;
    }
    // In a text with no grids at all, every line is a record.
    if records.rows.is_empty() { 0 } else { end }
}

/// Whether the separators in `line` are punctuation, as in `Puzzles: 300` or `Sudoku, 2024 edition`.
fn is_phrase(line: &Line<'_>) -> bool {
    let is_no_name = |field: &[u8]| field.first().is_some_and(u8::is_ascii_digit) || field.contains(&b' ');
    line.fields.len() > 1
        && (line.text.windows(2).any(|pair| pair == b": ") || line.fields.iter().map(trim).any(is_no_name))
}

/// In a sentence, a space follows each comma.
fn has_spaced_separator(line: &Line<'_>) -> bool {
    line.fields.iter().skip(1).any(|field| field.starts_with(b" "))
}

/// Whether two lines are no titles: the same complaint twice, or rows of a grid that has a line for each.
fn are_alike(a: &Line<'_>, b: &Line<'_>, shape: BoxShape) -> bool {
    let [a, b] = [a, b].map(|line| trim(line.text));
    (a == b && a.iter().any(u8::is_ascii_alphanumeric))
        || [a, b].iter().all(|line| longest_spelled_run(line, shape) >= shape.side())
}

/// What `name` says, if it is a name for grids.
fn grid_meaning(name: &[u8]) -> Option<Meaning> {
    Meaning::of(name).filter(|&meaning| meaning != Meaning::Id)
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

/// The lines that plainly are records.
struct Records<'a> {
    rows: Vec<&'a ByteRecord>,
    width: usize,
    grid_fields: Vec<usize>,
    is_spaced: bool,
    spelling: Spelling,
    request: Request<'a>,
}

impl<'a> Records<'a> {
    fn of(mut rows: Vec<&'a ByteRecord>, delimiter: Delimiter, request: Request<'a>) -> Records<'a> {
        let (width, spelling) = (usual_width(&rows), request.spelling());
        rows.truncate(ENOUGH_RECORDS);
        let is_grid = |field: &[u8]| looks_like_grid(Value::text(field), spelling);
        let holds_grids =
            |&field: &usize| 2 * rows.iter().filter(|row| row.get(field).is_some_and(is_grid)).count() >= rows.len();
        let grid_fields = (0..width).filter(holds_grids).collect();
        Records { rows, width, grid_fields, is_spaced: delimiter == Delimiter::Spaces, spelling, request }
    }

    /// Whether `line` names no role, and has a failure word where the grids stand: `a1,timeout`.
    fn is_failure(&self, line: &Line<'_>) -> bool {
        let is_failure = |text: &[u8]| is_failure_word(text) && !self.request.knows(trim(text));
        let names_role =
            || line.names().iter().any(|name| self.request.knows(name) && Meaning::of(name) != Some(Meaning::Id));
        // Between spaces, `No solution` is two fields, and one of them a name.
        let phrase_from = |field: usize| line.fields.iter().skip(field).collect::<Vec<_>>().join(&b' ');
        let fails_at = |&field: &usize| {
            (line.fields.get(field).is_some_and(is_failure) && !names_role())
                || (self.is_spaced && is_failure(&phrase_from(field)))
        };
        !line.is_comment
            && (is_failure(line.text) || is_lone_verdict(line.text) || self.grid_fields.iter().any(fails_at))
    }

    fn evidence(&self, above: &[Line<'_>], index: usize) -> Option<Evidence> {
        let (line, is_last) = (&above[index], index + 1 == above.len());
        let known = line.names().iter().filter(|name| self.request.knows(name)).count();
        if known == 1 && self.has_count_over_grids(line) {
            return None;
        }
        let is_as_wide = line.fields.len() == self.width;
        // Between spaces, any title has several fields, and may well say "puzzles".
        let has_columns =
            !self.is_spaced || is_as_wide || self.rows.is_empty() || (is_last && self.is_plainly_headed_by(line));
        // Over one grid a line, a role's name does not make a header of `Sudoku, easy`.
        let is_one_grid_a_line = self.width == 1 || (self.width == self.spelling.shape.cells() && !is_as_wide);
        let is_title = is_one_grid_a_line && known == 1 && (is_phrase(line) || has_spaced_separator(line));
        let has_names = known > 0 && has_columns && !is_title && !line.is_comment;
        if has_names && self.is_named_by(&line.fields) {
            return Some(Evidence::Names { known });
        }
        if known > 0 && is_last && is_as_wide && self.width > 1 && !self.is_spaced {
            return Some(Evidence::LastLine);
        }
        if has_names && line.fields.len() > 1 {
            return Some(Evidence::SomeNames { known });
        }
        if is_as_wide && !line.is_comment && self.could_be_headed_by(line) {
            return Some(Evidence::Words { line: index });
        }
        None
    }

    /// Whether a number and words follow a comma, where a name for grids would stand: `Solutions, 2024 edition`.
    fn has_count_over_grids(&self, line: &Line<'_>) -> bool {
        let is_count_and_words = |field: &[u8]| match field {
            [b' ', b'0'..=b'9', rest @ ..] => rest.trim_ascii_end().contains(&b' '),
            _ => false,
        };
        self.grid_fields.iter().any(|&field| line.fields.get(field).is_some_and(is_count_and_words))
    }

    /// R and pandas may write no name over the rows' names, and one name may stand for all cells of a grid.
    fn names_over_columns(&self, header: &Line<'_>) -> ByteRecord {
        let (names, cells) = (header.names(), self.spelling.shape.cells());
        if self.width == cells * names.len() {
            return names
                .iter()
                .flat_map(|name| [name].into_iter().chain(std::iter::repeat_n(&b""[..], cells - 1)))
                .collect();
        }
        let grid_names = || (0..names.len()).filter(|&field| grid_meaning(&names[field]).is_some());
        let fits = |shift: usize| grid_names().filter(|field| self.grid_fields.contains(&(field + shift))).count();
        let is_shifted = names.len() + 1 == self.width && fits(1) > fits(0) && fits(1) == grid_names().count();
        if is_shifted { [&b""[..]].into_iter().chain(&names).collect() } else { names }
    }

    /// A title that a spreadsheet padded with separators has no name over some grids.
    fn is_named_by(&self, row: &ByteRecord) -> bool {
        self.grid_fields.iter().all(|&field| row.get(field).is_some_and(|name| !trim(name).is_empty()))
    }

    /// Whether `line` is a header though it has more or fewer words than there are columns, as in
    /// `puzzle solution time (ms)`.
    fn is_plainly_headed_by(&self, line: &Line<'_>) -> bool {
        let names = self.names_over_columns(line);
        let over_grids = || self.grid_fields.iter().filter_map(|&field| grid_meaning(names.get(field)?));
        let is_quoted = line.text.starts_with(b"\"") && names.len() == self.width;
        is_quoted || over_grids().any(|a| over_grids().any(|b| a != b))
    }

    /// Over a lone column, `My puzzles` is a title and `board` a name. `Killed` is neither, and nor
    /// is `Segmentation fault` over two columns. `a,b,error_count` names its grids in other words.
    fn could_be_headed_by(&self, line: &Line<'_>) -> bool {
        let row = &line.fields;
        let is_one_word = |name: &[u8]| name.iter().all(|&byte| byte.is_ascii_alphabetic() || byte == b'_');
        let fails_over_grids = self.grid_fields.iter().any(|&field| row.get(field).is_some_and(mentions_failure));
        if fails_over_grids || (self.is_spaced && mentions_failure(line.text)) {
            return false;
        }
        self.is_named_by(row) && !self.resembles(row) && (self.width > 1 || is_one_word(trim(&row[0])))
    }

    /// Whether `row` is a record that lost its grids, as `p7,` is among `p8,4839…`.
    fn resembles(&self, row: &ByteRecord) -> bool {
        let Some(model) = self.rows.first() else { return false };
        if row.len() != self.width || self.is_numbering(row) {
            return false;
        }
        let has_digit = |field: &[u8]| field.iter().any(u8::is_ascii_digit);
        row.iter().zip(*model).enumerate().any(|(field, (ours, theirs))| {
            if self.grid_fields.contains(&field) {
                is_null_word(trim(ours))
            } else {
                has_digit(ours) && has_digit(theirs) && without_digits(ours) == without_digits(theirs)
            }
        })
    }

    /// Whether `row` is `0,1,2`, the header that pandas gives columns with no names, or numbers a grid's cells in any way.
    fn is_numbering(&self, row: &ByteRecord) -> bool {
        let numbers = || row.iter().map(trim).skip_while(|name| name.is_empty());
        (0..2).any(|first| numbers().zip(first..).all(|(name, n): (_, usize)| name == n.to_string().as_bytes()))
            || numbers().collect::<BTreeSet<_>>().len() >= self.spelling.shape.cells()
    }
}
