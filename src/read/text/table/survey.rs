//! Finds a table's delimiter, header and columns from the start of its text.

use csv::ByteRecord;

use super::fields::{Delimiter, MOST_COLUMNS, split, unquote};
use super::header::{self, Line, usual_width};
use super::reader::{Form, Table, is_filler, unclosed_quote};
use super::record::TableRecord;
use crate::columns::{Name, Refusal, Request, SAMPLE, Sample, Slot, cells, is_null_word};
use crate::error::{Error, ErrorCode};
use crate::grid::Value;
use crate::grid::likeness::{has_grid_run, is_grid_of_any_size, looks_like_grid, read_leniently};
use crate::grid::tokens::trim;
use crate::lines::{count_line_ends, lines};
use crate::prose::{Found, may_hold_grid, search};
use crate::read::text::asides::{has_nul_run, is_comment};
use crate::read::text::format::{Draft, Extent, Head};
use crate::records::{Dialect, Fields};
use crate::text::thousands;

/// In the order in which they win a tie.
const DELIMITERS: &[u8] = b",;\t|: ";

/// How many lines may pass before the first grid.
const MOST_OPENERS: usize = 2000;

/// How well a delimiter explains the sample. Earlier fields weigh more.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    /// Records with a grid in quotes and among words. Another delimiter would cut the prose into pieces.
    quoted_prose: usize,
    exact_grids: usize,
    grids: usize,
    known_names: usize,
}

/// The start of the text, split by the delimiter that suits it best.
pub struct Survey<'a> {
    head: Head<'a>,
    delimiter: Delimiter,
    lines: Vec<Line<'a>>,
    first_data: Option<usize>,
    score: Score,
    /// What ended the lines early.
    obstacle: Option<Error>,
}

impl<'a> Survey<'a> {
    pub fn of(head: Head<'a>, request: Request<'_>) -> Result<Survey<'a>, Refusal> {
        let text = head.whole_lines();
        let declared = lines(text).next().and_then(|line| match line.text {
            [b's', b'e', b'p', b'=', byte, ..] if DELIMITERS.contains(byte) => Some(*byte),
            _ => None,
        });
        let chosen = request.delimiter(text).or(declared);
        let split_by = |byte| Survey::split(head, Delimiter::from_byte(byte), request);
        let mut best = split_by(chosen.unwrap_or(DELIMITERS[0]));
        if chosen.is_none() && 2 * best.score.quoted_prose <= best.records() {
            let seen = if best.obstacle.is_some() { text } else { &text[..best.lines.last().map_or(0, Line::end)] };
            // Delimiters that do not occur all read each line as one value, so one of them will do.
            let (present, absent): (Vec<u8>, Vec<u8>) = DELIMITERS[1..].iter().partition(|byte| seen.contains(byte));
            let whole_lines = absent.first().filter(|_| best.score.exact_grids < best.records());
            for &byte in DELIMITERS.iter().filter(|&byte| present.contains(byte) || whole_lines == Some(byte)) {
                let rival = split_by(byte);
                if rival.rank() > best.rank() {
                    best = rival;
                }
            }
        }
        if best.first_data.is_some() || best.lines.len() < MOST_OPENERS {
            head.require_sample(best.records())?;
        }
        Ok(best)
    }

    /// A few notes that quote a grid say nothing about the delimiter.
    fn rank(&self) -> Score {
        Score { quoted_prose: usize::from(2 * self.score.quoted_prose > self.records()), ..self.score }
    }

    fn split(head: Head<'a>, delimiter: Delimiter, request: Request<'_>) -> Survey<'a> {
        let text = head.whole_lines();
        let mut survey =
            Survey { head, delimiter, lines: Vec::new(), first_data: None, score: Score::default(), obstacle: None };
        let (mut places, mut scratch) = (Vec::new(), Vec::new());
        let (mut start, mut records, mut comments) = (0, 0, 0);
        while start < text.len() && records < SAMPLE && (records > 0 || survey.lines.len() - comments < MOST_OPENERS) {
            let Some(row) = split(&text[start..], delimiter, &mut places) else {
                let cause = if head.extent == Extent::Whole { unclosed_quote() } else { Error::record_too_long() };
                survey.obstacle = Some(cause.at_line(head.line_of(start)));
                break;
            };
            let line = &text[start..start + row.length];
            start += row.length;
            let is_comment = row.lines == 1 && is_comment(row.text.trim_ascii_start(), request.spelling());
            if is_filler(row.text) || (is_comment && (records > 0 || comments >= MOST_OPENERS)) {
                continue;
            }
            let mut fields = ByteRecord::with_capacity(line.len(), places.len());
            places.iter().for_each(|place| fields.push_field(unquote(&row.text[place.clone()], &mut scratch)));
            if !is_comment && survey.has_only_titles_above(&fields, request) {
                (survey.first_data, records) = (None, 0);
            }
            if !is_comment && (survey.judge(row.text, &fields, row.is_quoted, request) || records > 0) {
                survey.first_data.get_or_insert(survey.lines.len());
                records += 1;
            }
            comments += usize::from(is_comment);
            survey.lines.push(Line { start: start - line.len(), text: line, fields, is_comment });
        }
        survey
    }

    /// Whether `fields` are a header, and the few lines that were taken for records only quote a
    /// grid: `An example: 0043…` above `puzzle,solution`.
    fn has_only_titles_above(&self, fields: &ByteRecord, request: Request<'_>) -> bool {
        let quotes_grid = |line: &Line<'_>| {
            !has_nul_run(line.text) && search(Value::text(line.text), request.spelling()) == Some(Found::Apart)
        };
        // A short sentence round a grid looks like a damaged grid, but has not the header's columns.
        let is_sentence = |line: &Line<'_>| line.fields.len() != fields.len() && has_word(line.text);
        (1..=3).contains(&self.records())
            && (self.score.grids == 0 || self.lines[self.lines.len() - self.records()..].iter().all(is_sentence))
            && fields.iter().map(trim).any(|name| Name::of(name).role().is_some())
            && self.lines[self.lines.len() - self.records()..].iter().all(quotes_grid)
            && !fields.iter().any(|field| has_grid_run(field, request.spelling().shape))
    }

    /// Scores a line, and says whether it must be a record.
    fn judge(&mut self, line: &[u8], fields: &ByteRecord, is_quoted: bool, request: Request<'_>) -> bool {
        let (spelling, before) = (request.spelling(), self.score);
        // A line under a title is long, and dashes are blanks.
        if line.iter().all(|byte| b"-|: ".contains(byte)) && trim(line).len() != spelling.shape.cells() {
            return false;
        }
        let in_cells = cells::grids_in(&fields.iter().collect::<Vec<_>>(), spelling);
        self.score.exact_grids += in_cells;
        self.score.grids += in_cells;
        let holds_grid = |text: &[u8]| {
            may_hold_grid(text, spelling.shape) && search(Value::text(text), spelling.suited_to(text)).is_some()
        };
        for field in fields {
            if looks_like_grid(Value::text(field), spelling) {
                self.score.grids += 1;
                self.score.exact_grids +=
                    usize::from(read_leniently(Value::text(field), spelling).0.shaped().is_some());
            } else if is_quoted
                && self.score.quoted_prose == before.quoted_prose
                && field.iter().any(u8::is_ascii_lowercase)
                && holds_grid(field)
            {
                self.score.quoted_prose += 1;
            } else if self.first_data.is_none() {
                self.score.known_names += usize::from(request.knows(trim(field)));
            }
        }
        let is_void = |field: &[u8]| field.is_empty() || is_null_word(field);
        self.first_data.is_some()
            || self.score.grids > before.grids
            || has_grid_run(line, spelling.shape)
            || looks_like_grid(Value::text(line), spelling)
            || fields.iter().map(trim).all(is_void)
            || has_nul_run(line)
            || is_of_another_size(line, fields)
            || holds_grid(line)
    }

    fn records(&self) -> usize {
        self.first_data.map_or(0, |first| self.lines.len() - first)
    }

    /// How many values look like grids, or have one among words.
    pub fn grids(&self) -> usize {
        self.score.grids + self.score.quoted_prose
    }

    pub fn is_mostly_grids(&self) -> bool {
        let grids = self.score.exact_grids + self.score.quoted_prose;
        grids > 0 && 2 * grids >= self.lines.iter().filter(|line| !line.is_comment).count()
    }

    pub fn draft(self, request: Request<'_>) -> Result<Draft<'a>, Refusal> {
        let Survey { head, delimiter, lines, obstacle, .. } = self;
        let top = header::find(&lines, self.first_data.unwrap_or(lines.len()), delimiter, request);
        let (header, units) = (top.header.map(|line| &lines[line]), top.units.map(|line| trim(lines[line].text)));
        let is_heading = |line: &Line<'_>| {
            header.is_some_and(|header| same_names(&header.fields, &line.fields)) || Some(trim(line.text)) == units
        };
        let body: Vec<&Line<'_>> =
            lines[top.body..].iter().filter(|line| !line.is_comment && !is_heading(line)).collect();
        if body.is_empty() {
            return Err(obstacle.map_or(Refusal::NoRecords, Refusal::Failed));
        }
        let width = width(top.names.as_ref(), &body, request);
        if width > MOST_COLUMNS {
            let message = format!("the table has more than the limit of {} columns", thousands(MOST_COLUMNS as u64));
            return Err(Error::new(ErrorCode::Limit, message).at_line(head.line_of(body[0].start)).into());
        }
        let name = |field: usize| Name::of(top.names.as_ref().and_then(|names| names.get(field)).unwrap_or_default());
        let (mut sample, mut line_of) = (Sample::new((0..width).map(name).collect()), head.line_counter());
        let (mut places, mut scratch, spelling) = (Vec::new(), Vec::new(), request.spelling());
        for (index, line) in body.iter().enumerate() {
            sample.add_record(Some(line_of(line.start)));
            let Some(row) = split(line.text, delimiter, &mut places) else { continue };
            let record = TableRecord::new(&row, &places, width, spelling);
            for field in 0..width {
                record
                    .value(field, spelling, &mut scratch)
                    .into_iter()
                    .for_each(|value| sample.set(index, field, value));
            }
        }

        let form = Form {
            delimiter,
            width,
            header: header.map(|header| header.fields.clone()),
            units: units.map(<[u8]>::to_vec),
            has_tall_records: body.iter().any(|line| count_line_ends(line.text) > 1),
        };
        let (skipped, records) = (&lines[..top.body], body.iter().map(|line| line.text).collect::<Vec<_>>());
        // A lone word above the grids may be a name or a failed first record, so it is quoted too.
        let is_named = |line: usize| Some(line) == top.header && (width > 1 || request.knows(trim(skipped[line].text)));
        let titles = (0..skipped.len()).filter(|&line| !skipped[line].is_comment && !is_named(line));
        Ok(Draft {
            dialect: if width == 1 { Dialect::Lines } else { Dialect::Separated(delimiter.byte()) },
            sample,
            body: skipped.last().map_or(0, Line::end),
            header: header.map(|header| header.text),
            titles: titles.map(|line| trim(skipped[line].text)).collect(),
            obstacle,
            finish: Box::new(move |binding, request| {
                Box::new(Table::new(form, binding, if request.options.no_fast_paths { &[] } else { &records }))
            }),
        })
    }
}

fn has_word(text: &[u8]) -> bool {
    text.windows(2).any(|pair| pair.iter().all(u8::is_ascii_lowercase))
}

/// Whether a line has a grid of any size and no words, as a 4x4 grid above 9x9 ones has. That is no title.
fn is_of_another_size(line: &[u8], fields: &ByteRecord) -> bool {
    let has_no_word = |field: &[u8]| !field.iter().any(u8::is_ascii_alphabetic) || is_grid_of_any_size(field);
    is_grid_of_any_size(line) || (fields.iter().any(is_grid_of_any_size) && fields.iter().all(has_no_word))
}

/// Whether two lines have the same names, whatever their case, padding and trailing separators.
fn same_names(a: &ByteRecord, b: &ByteRecord) -> bool {
    (0..a.len().max(b.len())).all(|field| {
        let [a, b] = [a, b].map(|row| trim(row.get(field).unwrap_or_default()));
        a.eq_ignore_ascii_case(b)
    })
}

/// How many fields are columns. One that only a trailing separator makes is none, so that a grid
/// in it counts as surplus. One that the user chose is a column if any record reaches it, as
/// `puzzle:1:solution` does among many `puzzle:0`.
fn width(names: Option<&ByteRecord>, body: &[&Line<'_>], request: Request<'_>) -> usize {
    let rows: Vec<&ByteRecord> = body.iter().map(|line| &line.fields).collect();
    let is_empty = |row: &ByteRecord, field: usize| row.get(field).is_none_or(|text| trim(text).is_empty());
    let is_unused = |field: usize| {
        names.is_none_or(|names| is_empty(names, field))
            && 2 * rows.iter().filter(|row| is_empty(row, field)).count() > rows.len()
    };
    let mut width = names.map_or_else(|| usual_width(&rows), ByteRecord::len);
    while width > 1 && !width.is_multiple_of(request.spelling().shape.cells()) && is_unused(width - 1) {
        width -= 1;
    }
    let choices = Slot::ALL.map(|slot| request.choice(slot)).into_iter().chain([request.options.id.as_ref()]);
    let chosen = choices
        .flatten()
        .filter_map(|choice| choice.position)
        .filter(|&position| rows.iter().any(|row| row.len() >= position));
    chosen.fold(width.max(1), usize::max)
}
