//! Reads the records of a table whose columns are known.

use std::ops::Range;

use csv::ByteRecord;

use super::fields::Splitter;
use super::framing::{Delimiter, Frame, RawFields, frame, whole_records};
use crate::error::{Error, ErrorCode};
use crate::finding::Damage;
use crate::format::asides::{is_comment, is_fence, is_remark};
use crate::format::batch::{Batch, Record, Value};
use crate::format::plan::TextFormat;
use crate::format::template::{Piece, Template, Variable};
use crate::grid::likeness::{has_grid_run, looks_like_grid};
use crate::grid::spelling::{self, Notation, join_cells, trim, unguard};
use crate::grid::{ByRole, CELLS, Grid, Role};

/// What the columns are.
#[derive(Clone)]
pub struct Shape {
    pub delimiter: Delimiter,
    /// Fields from here on are surplus.
    pub width: usize,
    pub grids: ByRole<Option<Range<usize>>>,
    pub id: Option<usize>,
    /// The header and its row of units, which `cat` may repeat.
    pub headings: Vec<ByteRecord>,
}

#[derive(Clone)]
pub struct Table {
    shape: Shape,
    template: Option<Template>,
    splitter: Splitter,
    fields: ByteRecord,
    joined: ByRole<Vec<u8>>,
}

impl Table {
    /// Takes its template from the first of `sample` that has one: records with their line ends.
    pub fn new<'a>(shape: Shape, mut sample: impl Iterator<Item = &'a [u8]> + Clone) -> Table {
        let splitter = Splitter::new(shape.delimiter);
        let mut template = sample.clone().find_map(|line| shape.template(line));
        if sample.any(|line| line.contains(&b'"')) {
            template.iter_mut().for_each(Template::expect_quotes);
        }
        Table { shape, template, splitter, fields: ByteRecord::new(), joined: ByRole::default() }
    }

    fn read(&mut self, record: &Frame<'_>, span: Range<usize>, batch: &mut Batch) {
        let Table { shape, fields, joined, .. } = self;
        if is_filler(record.text) {
            return batch.skip_lines(record.lines);
        }
        self.splitter.split(record, fields);
        if !record.text_after_quote && (shape.is_comment(record, fields) || shape.is_heading(fields)) {
            return batch.skip_lines(record.lines);
        }
        let whole_line = shape.spells_one_grid(record, fields);
        let ByRole { puzzle: joined_puzzle, solution: joined_solution } = joined;
        let value = |role, joined| {
            let columns = shape.grids[role].clone()?;
            if whole_line { Some(Value::text(record.text)) } else { value_in(fields, columns, shape.width, joined) }
        };
        let values =
            ByRole { puzzle: value(Role::Puzzle, joined_puzzle), solution: value(Role::Solution, joined_solution) };
        let damage = if record.text_after_quote {
            Some(Damage::TextAfterQuote)
        } else {
            let surplus = (shape.width..fields.len()).find(|&field| !whole_line && looks_like_grid(&fields[field]));
            surplus.map(|field| Damage::SurplusGrid(field + 1))
        };
        batch.push(Record { span, id: shape.id.and_then(|id| fields.get(id)), values, damage }, record.lines);
    }
}

/// Whether `line` is blank, bare separators or a code fence.
pub fn is_filler(line: &[u8]) -> bool {
    trim(line).iter().all(|byte| matches!(byte, b',' | b';' | b'|' | b':' | b' ' | b'\t')) || is_fence(line)
}

/// The grid in `columns` of a record that should have `width` fields.
pub fn value_in<'a>(
    fields: &'a ByteRecord,
    columns: Range<usize>,
    width: usize,
    joined: &'a mut Vec<u8>,
) -> Option<Value<'a>> {
    if columns.len() == 1 {
        return fields.get(columns.start).map(|field| Value::text(without_comment(field)));
    }
    // A cell too many at the end of the line belongs to the grid, which is never cut to fit.
    let last_filled = (width..fields.len()).rfind(|&field| columns.end == width && !trim(&fields[field]).is_empty());
    let end = last_filled.map_or(columns.end.min(fields.len()), |field| field + 1);
    let notation = join_cells((columns.start..end).map(|field| trim(&fields[field])), joined);
    (columns.start < end).then_some(Value { text: joined, notation })
}

/// `field` without a trailing `# comment`, unless a grid hides in that.
fn without_comment(field: &[u8]) -> &[u8] {
    match memchr::memchr(b'#', field) {
        Some(at @ CELLS..) if field[at - 1].is_ascii_whitespace() && !has_grid_run(&field[at..]) => &field[..at],
        _ => field,
    }
}

impl Shape {
    fn is_comment(&self, record: &Frame<'_>, fields: &ByteRecord) -> bool {
        let line = record.text.trim_ascii_start();
        if record.lines > 1 || !is_comment(line) {
            return false;
        }
        let columns = || Role::BOTH.iter().filter_map(|&role| self.grids[role].as_ref());
        // The `#` may be the start of an id, and the line a record.
        let in_id_column = columns().all(|grid| grid.start > 0);
        let has_grid = columns().any(|grid| fields.get(grid.start).is_some_and(looks_like_grid));
        let fills_the_row = self.width > 1 && fields.len() >= self.width && self.delimiter != Delimiter::Spaces;
        !(in_id_column && (has_grid || (fills_the_row && !is_remark(line))))
    }

    fn is_heading(&self, fields: &ByteRecord) -> bool {
        self.headings.iter().any(|heading| same_names(heading, fields))
    }

    /// Whether the delimiters in a one-column table stand between the cells of its grid.
    fn spells_one_grid(&self, record: &Frame<'_>, fields: &ByteRecord) -> bool {
        let first_is_grid = || spelling::read(without_comment(&fields[0]), Notation::Text).has_81_cells();
        self.width == 1 && fields.len() > 1 && !record.quoted && !first_is_grid()
    }

    fn template(&self, line: &[u8]) -> Option<Template> {
        let record = frame(line, self.delimiter)?;
        if record.lines > 1 || record.text_after_quote || !line.starts_with(record.text) || is_remark(line) {
            return None;
        }
        let variable = match self.delimiter {
            Delimiter::Byte(delimiter) => Variable::Field { delimiter },
            Delimiter::Spaces => Variable::Word,
        };
        let (mut pieces, mut done, mut grids) = (Vec::new(), 0, ByRole::<bool>::default());
        for (index, place) in RawFields::new(record.text, self.delimiter).enumerate() {
            pieces.push(match self.delimiter {
                Delimiter::Spaces if index > 0 => Piece::Variable(Variable::Spaces),
                _ => Piece::Text(&line[done..place.start]),
            });
            done = place.end;
            let field = &line[place];
            if let Some(role) = Role::BOTH.into_iter().find(|&role| self.grids[role] == Some(index..index + 1)) {
                let cells = Some(unguard(field)).filter(|cells| Grid::from_plain(cells).is_some())?;
                let start = memchr::memmem::find(field, cells)?;
                pieces.extend([Piece::Text(&field[..start]), Piece::Grid(role), Piece::Text(&field[start + CELLS..])]);
                grids[role] = true;
            } else if index >= self.width {
                pieces.push(Piece::Text(Some(field).filter(|field| trim(field).is_empty())?));
            } else {
                pieces.push(if self.id == Some(index) { Piece::Id(variable) } else { Piece::Variable(variable) });
            }
        }
        pieces.push(Piece::Text(&record.text[done..]));
        let id_is_grid = Role::BOTH
            .iter()
            .any(|&role| self.id.is_some() && self.grids[role].as_ref().map(|grid| grid.start) == self.id);
        let has_every_grid = grids == ByRole::from_fn(|role| self.grids[role].is_some());
        Template::new(&pieces, &line[record.text.len()..]).filter(|_| has_every_grid && !id_is_grid)
    }
}

/// Whether two rows have the same names, whatever their case, padding and trailing separators.
pub fn same_names(a: &ByteRecord, b: &ByteRecord) -> bool {
    (0..a.len().max(b.len())).all(|field| {
        let [a, b] = [a, b].map(|row| trim(row.get(field).unwrap_or_default()));
        a.eq_ignore_ascii_case(b)
    })
}

pub fn unclosed_quote() -> Error {
    Error::new(ErrorCode::UnclosedQuote, "a quote opens in this record and is never closed")
}

impl TextFormat for Table {
    fn fork(&self) -> Box<dyn TextFormat> {
        Box::new(self.clone())
    }

    fn has_line_records(&self) -> bool {
        true
    }

    fn cut(&self, text: &[u8]) -> usize {
        whole_records(text, self.shape.delimiter)
    }

    fn decode(&mut self, chunk: &[u8], last: bool, batch: &mut Batch) -> usize {
        let mut at = 0;
        loop {
            at = self.template.as_ref().map_or(at, |template| template.skim(chunk, at, batch));
            if at == chunk.len() {
                return at;
            }
            let Some(record) = frame(&chunk[at..], self.shape.delimiter) else {
                batch.failure = last.then(unclosed_quote);
                return at;
            };
            self.read(&record, at..at + record.length, batch);
            at += record.length;
        }
    }
}
