//! A table's delimiter, header and columns.

mod delimiter;
mod header;
mod line;
mod marked_row;
mod remarks;

use std::cmp::Reverse;
use std::ops::Range;

use csv::ByteRecord;

pub(super) use delimiter::SplitHead;
pub(crate) use marked_row::MarkedRow;

use super::remarks::Remarks;
use super::{RecordLayout, TextLayout};
use crate::delimited::{Delimiter, MOST_COLUMNS};
use crate::detect::columns::Name;
use crate::detect::grids::looks_like_grid;
use crate::detect::{Refusal, Request};
use crate::error::{Error, ErrorCode};
use crate::grid::tokens::trim;
use crate::grid::{Slot, Value};
use crate::lines::count_line_ends;
use crate::text::thousands;
use line::{Line, usual_width};

/// What a table is, apart from its roles.
#[derive(Clone)]
pub struct TableLayout {
    pub delimiter: Delimiter,
    pub width: usize,
    /// `cat` may repeat these. The units count only directly under the header.
    pub header: Option<ByteRecord>,
    pub units: Option<Vec<u8>>,
    /// Some of the first records have line ends inside quotes.
    pub has_tall_records: bool,
    pub remarks: Remarks,
}

/// What the head shows of a table.
pub struct TableHead<'h> {
    pub layout: TableLayout,
    /// One for each column.
    pub names: Vec<Name>,
    /// All lines of the header as they are written, with their line ends.
    pub header: Option<&'h [u8]>,
    /// Where the first records are in the head, with their line ends.
    pub records: Vec<Range<usize>>,
    /// What ended them early.
    pub obstacle: Option<Error>,
}

pub(super) fn detect<'h>(split: SplitHead<'h>, request: Request<'_>) -> Result<TextLayout<'h>, Refusal> {
    let SplitHead { head, delimiter, lines, first_record, obstacle, remarks, .. } = split;
    let mut top = header::find(&lines, first_record.unwrap_or(lines.len()), delimiter, request);
    if top.header.is_none()
        && let Some(first) = remarks::first_of_lost_records(&lines[..top.body], &remarks, request.spelling())
    {
        top.body = first;
    }
    let (above, below) = lines.split_at(top.body);
    let header = top.header.map(|line| &lines[line]);
    let units = top.units.map(|line| trim(lines[line].text));
    let is_heading = |line: &Line<'_>| {
        header.is_some_and(|header| same_names(&header.fields, &line.fields)) || Some(trim(line.text)) == units
    };
    let is_record =
        |line: &&Line<'_>| !line.is_comment && !is_heading(line) && !remarks.has(line.text, request.spelling());
    let records: Vec<&Line<'_>> = below.iter().filter(is_record).collect();
    let Some(first) = records.first() else { return Err(obstacle.map_or(Refusal::NoRecords, Refusal::Failed)) };
    let width = width(top.names.as_ref(), &records, request);
    if width > MOST_COLUMNS {
        let message = format!("the table has more than the limit of {} columns", thousands(MOST_COLUMNS as u64));
        return Err(Error::new(ErrorCode::Limit, message).at_line(head.line_of(first.start)).into());
    }

    let mut titles = Vec::new();
    for (index, line) in above.iter().enumerate() {
        // A lone word above the grids may be a name or a failed first record, so it is listed as a title too.
        let is_plainly_header = Some(index) == top.header && (width > 1 || request.gives_meaning_to(trim(line.text)));
        if !line.is_comment && !is_plainly_header {
            titles.push(trim(line.text));
        }
    }
    titles.extend(remarks.examples(head.text, request.spelling()));
    let heading = &lines[top.heading(&lines, request.spelling())];
    let name = |field: usize| Name::of(top.names.as_ref().and_then(|names| names.get(field)).unwrap_or_default());
    let table = TableHead {
        layout: TableLayout {
            delimiter,
            width,
            header: header.map(|header| header.fields.clone()),
            units: units.map(<[u8]>::to_vec),
            has_tall_records: records.iter().any(|line| count_line_ends(line.text) > 1),
            remarks,
        },
        names: (0..width).map(name).collect(),
        header: heading.first().zip(heading.last()).map(|(first, last)| &head.text[first.start..last.end()]),
        records: records.iter().map(|line| line.start..line.end()).collect(),
        obstacle,
    };
    Ok(TextLayout { records: RecordLayout::Table(Box::new(table)), body: above.last().map_or(0, Line::end), titles })
}

/// Whether two lines have the same names, whatever their case, padding and trailing separators.
fn same_names(a: &ByteRecord, b: &ByteRecord) -> bool {
    (0..a.len().max(b.len())).all(|field| {
        let [a, b] = [a, b].map(|row| trim(row.get(field).unwrap_or_default()));
        a.eq_ignore_ascii_case(b)
    })
}

/// How many fields are columns.
fn width(names: Option<&ByteRecord>, records: &[&Line<'_>], request: Request<'_>) -> usize {
    let rows: Vec<&ByteRecord> = records.iter().map(|line| &line.fields).collect();
    let mut width = names.map_or_else(|| usual_width(&rows), ByteRecord::len).max(1);

    // A field that only a trailing separator makes is no column, so that a grid in it counts as surplus.
    let is_empty = |row: &ByteRecord, field: usize| row.get(field).is_none_or(|text| trim(text).is_empty());
    let is_unused = |field: usize| {
        let empty_rows = rows.iter().filter(|row| is_empty(row, field)).count();
        names.is_none_or(|names| is_empty(names, field)) && 2 * empty_rows > rows.len()
    };
    while width > 1 && !width.is_multiple_of(request.spelling().shape.cells()) && is_unused(width - 1) {
        width -= 1;
    }

    if names.is_none() {
        width = width.max(width_of_a_quarter(&rows, width, request));
    }

    // A field that the user chose is a column if any record reaches it: `puzzle:1:solution` among many `puzzle:0`.
    let choices = Slot::ALL.map(|slot| request.choice(slot)).into_iter().chain([request.options.id.as_ref()]);
    for position in choices.flatten().filter_map(|choice| choice.position) {
        if rows.iter().any(|row| row.len() >= position) {
            width = width.max(position);
        }
    }
    width
}

/// How many fields a quarter of the rows have, as in `puzzle:count[:solution]`. One longer row is only damaged.
fn width_of_a_quarter(rows: &[&ByteRecord], width: usize, request: Request<'_>) -> usize {
    // The commas of `5,3,0,…` are no further fields, and nor are the words of a comment.
    let is_grid = |field: &[u8]| looks_like_grid(Value::text(field), request.spelling());
    let with_grid = rows.iter().filter(|row| row.len() > width && row.iter().take(width).any(is_grid));
    let filled = |row: &&ByteRecord| {
        let fields: Vec<&[u8]> = row.iter().map(trim).take_while(|field| !field.starts_with(b"#")).collect();
        fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
    };
    let mut widths: Vec<usize> = with_grid.map(filled).collect();
    widths.sort_unstable_by_key(|&width| Reverse(width));
    widths.get(rows.len().div_ceil(4).max(2) - 1).copied().unwrap_or(0)
}
