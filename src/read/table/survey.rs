//! Finds a table's delimiter, header and columns from the start of its text.

use csv::ByteRecord;

use super::fields::Splitter;
use super::framing::{Delimiter, frame};
use super::header::{self, Row, usual_width};
use super::reader::{Table, is_filler, unclosed_quote};
use super::shape::{Shape, same_names, value_in};
use crate::error::Error;
use crate::finding::InputFormat;
use crate::grid::likeness::{has_grid_run, looks_like_grid, other_side};
use crate::grid::spelling::{self, Notation, trim};
use crate::grid::{ByRole, CELLS};
use crate::lines::lines;
use crate::read::asides::is_comment;
use crate::read::columns::{self, Profile, Request, SAMPLE, cells, is_null_word};
use crate::read::plan::{Extent, Head, Layout, Opening, Setback, TextPlan};
use crate::read::refusal;

/// In the order in which they win a tie.
const DELIMITERS: &[u8] = b",;\t|: ";

/// How many rows may pass before the first grid.
const MOST_OPENERS: usize = 2000;

/// Bounds the memory that a line of nothing but separators can take.
const MOST_FIELDS: usize = 10_000;

/// How well a delimiter explains the sample. Earlier fields weigh more.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    exact_grids: usize,
    grids: usize,
    other_sizes: usize,
    known_names: usize,
}

/// The start of the text, split by the delimiter that suits it best.
pub struct Survey<'a> {
    text: &'a [u8],
    delimiter: Delimiter,
    rows: Vec<Row<'a>>,
    first_data: Option<usize>,
    score: Score,
    /// What ended the rows early.
    obstacle: Option<Error>,
}

impl<'a> Survey<'a> {
    pub fn of(head: Head<'a>, request: Request<'_>) -> Result<Survey<'a>, Setback> {
        let text = head.whole_lines();
        let declared = lines(text).next().and_then(|line| match line.text {
            [b's', b'e', b'p', b'=', byte, ..] if DELIMITERS.contains(byte) => Some(*byte),
            _ => None,
        });
        let chosen = request.delimiter(text).or(declared);
        let split_by = |byte| Survey::split(head, Delimiter::from_byte(byte), request);
        let mut best = split_by(chosen.unwrap_or(DELIMITERS[0]));
        if chosen.is_none() {
            let seen = if best.obstacle.is_some() { text } else { &text[..best.rows.last().map_or(0, Row::end)] };
            // Delimiters that do not occur all read each line as one value, so one of them will do.
            let (present, absent): (Vec<u8>, Vec<u8>) = DELIMITERS[1..].iter().partition(|byte| seen.contains(byte));
            let whole_lines = absent.first().filter(|_| best.score.exact_grids < best.records());
            for &byte in DELIMITERS.iter().filter(|&byte| present.contains(byte) || whole_lines == Some(byte)) {
                let rival = split_by(byte);
                if rival.score > best.score {
                    best = rival;
                }
            }
        }
        if best.first_data.is_some() || best.rows.len() < MOST_OPENERS {
            head.require_sample(best.records())?;
        }
        Ok(best)
    }

    fn split(head: Head<'a>, delimiter: Delimiter, request: Request<'_>) -> Survey<'a> {
        let text = head.whole_lines();
        let mut survey =
            Survey { text, delimiter, rows: Vec::new(), first_data: None, score: Score::default(), obstacle: None };
        let mut splitter = Splitter::new(delimiter);
        let (mut start, mut records, mut comments) = (0, 0, 0);
        while start < text.len() && records < SAMPLE && (records > 0 || survey.rows.len() - comments < MOST_OPENERS) {
            let Some(record) = frame(&text[start..], delimiter) else {
                let cause = if head.extent == Extent::Whole { unclosed_quote() } else { Error::record_too_long() };
                survey.obstacle = Some(cause.at_line(head.line_of(start)));
                break;
            };
            let line = &text[start..start + record.length];
            start += record.length;
            if is_filler(record.text) {
                continue;
            }
            let is_comment = record.lines == 1 && is_comment(record.text.trim_ascii_start());
            let mut fields = ByteRecord::with_capacity(line.len(), 4);
            splitter.split(&record, &mut fields);
            fields.truncate(MOST_FIELDS);
            if is_comment && (records > 0 || comments >= MOST_OPENERS) {
                continue;
            }
            if !is_comment && (survey.judge(record.text, &fields, request) || records > 0) {
                survey.first_data.get_or_insert(survey.rows.len());
                records += 1;
            }
            comments += usize::from(is_comment);
            survey.rows.push(Row { start: start - line.len(), line, fields, is_comment });
        }
        survey
    }

    /// Scores a row, and says whether it must be a record.
    fn judge(&mut self, line: &[u8], fields: &ByteRecord, request: Request<'_>) -> bool {
        // A line under a title is long, and dashes are blanks.
        if line.iter().all(|byte| b"-|: ".contains(byte)) && trim(line).len() != CELLS {
            return false;
        }
        let before = self.score.grids;
        let in_cells = cells::grids_in(fields);
        self.score.exact_grids += in_cells;
        self.score.grids += in_cells;
        for field in fields {
            if looks_like_grid(field) {
                self.score.grids += 1;
                self.score.exact_grids += usize::from(spelling::read(field, Notation::Text).has_81_cells());
            } else if self.first_data.is_none() {
                self.score.other_sizes += usize::from(field.len() >= 16 && other_side(field).is_some());
                self.score.known_names += usize::from(request.knows(trim(field)));
            }
        }
        let is_void = |field: &[u8]| field.is_empty() || is_null_word(field);
        self.score.grids > before || has_grid_run(line) || looks_like_grid(line) || fields.iter().map(trim).all(is_void)
    }

    fn records(&self) -> usize {
        self.first_data.map_or(0, |first| self.rows.len() - first)
    }

    /// How many values look like grids.
    pub fn grids(&self) -> usize {
        self.score.grids
    }

    pub fn has_exact_grids(&self) -> bool {
        self.score.exact_grids > 0
    }

    pub fn is_mostly_grids(&self) -> bool {
        self.has_exact_grids() && 2 * self.score.exact_grids >= self.rows.iter().filter(|row| !row.is_comment).count()
    }

    pub fn plan(mut self, request: Request<'_>) -> Result<TextPlan, Error> {
        let top = header::find(&self.rows, self.first_data.unwrap_or(self.rows.len()), self.delimiter, request);
        let headings: Vec<ByteRecord> =
            top.header.iter().chain(&top.units).map(|&row| self.rows[row].fields.clone()).collect();
        let is_record =
            |row: &&Row<'_>| !row.is_comment && !headings.iter().any(|names| same_names(names, &row.fields));
        let body: Vec<&Row<'_>> = self.rows[top.body..].iter().filter(is_record).collect();
        let sample: Vec<&ByteRecord> = body.iter().map(|row| &row.fields).collect();
        if sample.is_empty() {
            return Err(self.obstacle.take().unwrap_or_else(refusal::no_records));
        }

        let names = top.header.map(|row| header::names_over(&self.rows[row], &sample));
        let width = width(names.as_ref(), &sample);
        let profiles = profiles(width, names.as_ref(), &sample);
        let roles = columns::assign(&profiles, request).map_err(|error| self.obstacle.take().unwrap_or(error))?;
        let grids = ByRole::from_fn(|role| roles.grids[role].map(|column| profiles[column].fields.clone()));
        let id = roles.id.map(|column| profiles[column].fields.start);
        let shape = Shape { delimiter: self.delimiter, width, grids, id, watched: roles.watched.clone(), headings };

        let dialect = if width == 1 { "one grid a line".to_owned() } else { self.delimiter.describe() };
        let skipped = &self.rows[..top.body];
        // A lone word above the grids may be a name or a failed first record, so it is quoted too.
        let is_named = |row: usize| Some(row) == top.header && (width > 1 || request.knows(trim(skipped[row].line)));
        let titles = (0..skipped.len()).filter(|&row| !skipped[row].is_comment && !is_named(row));
        Ok(TextPlan {
            layout: Layout::new(InputFormat::Table, dialect, &profiles, &roles),
            opening: Opening::new(
                &self.text[..skipped.last().map_or(0, Row::end)],
                top.header.map(|row| self.rows[row].line),
                titles.map(|row| trim(skipped[row].line)),
            ),
            format: Box::new(Table::new(shape, body.iter().map(|row| row.line))),
        })
    }
}

/// How many fields are columns. One that only a trailing separator makes is none, so that a grid
/// in it counts as surplus.
fn width(names: Option<&ByteRecord>, sample: &[&ByteRecord]) -> usize {
    let is_empty = |row: &ByteRecord, field: usize| row.get(field).is_none_or(|text| trim(text).is_empty());
    let is_unused = |field: usize| {
        names.is_none_or(|names| is_empty(names, field))
            && 2 * sample.iter().filter(|row| is_empty(row, field)).count() > sample.len()
    };
    let mut width = names.map_or_else(|| usual_width(sample), ByteRecord::len);
    while width > 1 && !width.is_multiple_of(CELLS) && is_unused(width - 1) {
        width -= 1;
    }
    width.max(1)
}

fn profiles(width: usize, names: Option<&ByteRecord>, sample: &[&ByteRecord]) -> Vec<Profile> {
    let mut joined = Vec::new();
    let profile = |fields: std::ops::Range<usize>| {
        let mut profile = Profile::new(names.and_then(|names| names.get(fields.start)), fields.clone(), sample.len());
        for row in sample {
            value_in(row, fields.clone(), width, &mut joined).into_iter().for_each(|value| profile.observe(value));
        }
        profile
    };
    cells::columns(width, names, sample).into_iter().map(profile).collect()
}
