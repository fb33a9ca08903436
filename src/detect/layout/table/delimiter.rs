//! Finds a table's delimiter: the one that cuts the most grids out of its first lines.

use csv::ByteRecord;

use super::line::Line;
use super::marked_row::MarkedRow;
use crate::delimited::{Delimiter, Row, split, unclosed_quote, unquote};
use crate::detect::columns::{Name, cells};
use crate::detect::failure::is_null_word;
use crate::detect::grids::{
    Placement, has_grid_run, holds_grid, is_grid_of_any_size, looks_like_grid, read_leniently, search,
};
use crate::detect::layout::damage::has_nul_run;
use crate::detect::layout::head::{Extent, Head};
use crate::detect::layout::remarks::{Remarks, is_closing_line};
use crate::detect::layout::skipped_lines::is_filler;
use crate::detect::{Refusal, Request, SAMPLE};
use crate::error::Error;
use crate::grid::tokens::trim;
use crate::grid::{Spelling, Value};
use crate::lines::lines;

/// In the order in which they win a tie.
const DELIMITERS: &[u8] = b",;\t|: ";

/// How many lines may pass before the first grid.
const MOST_LINES_ABOVE: usize = 2000;

/// How many titles may quote a grid.
const MOST_QUOTING_TITLES: usize = 3;

/// How well a delimiter explains the sample. Earlier fields weigh more.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    /// Records with a grid in quotes and among words. Another delimiter would cut the prose into pieces.
    quoted_prose: usize,
    exact_grids: usize,
    grids: usize,
    known_names: usize,
}

/// The start of the text, split by one delimiter.
pub struct SplitHead<'a> {
    pub head: Head<'a>,
    pub delimiter: Delimiter,
    pub(super) lines: Vec<Line<'a>>,
    /// The first of the lines that plainly is a record.
    pub first_record: Option<usize>,
    /// What ended the lines early.
    pub obstacle: Option<Error>,
    pub(super) fit: Fit,
    pub(super) remarks: Remarks,
}

impl<'a> SplitHead<'a> {
    pub fn by_best_delimiter(head: Head<'a>, request: Request<'_>) -> Result<SplitHead<'a>, Refusal> {
        let text = head.whole_lines();
        let chosen = request.delimiter(text).or_else(|| declared_delimiter(text));
        let remarks = super::remarks::find(head, request);
        let split_by = |byte| SplitHead::split(head, Delimiter::from_byte(byte), &remarks, request);
        let mut best = split_by(chosen.unwrap_or(DELIMITERS[0]));
        if chosen.is_none() && !best.is_mostly_quoted_prose() {
            for rival in best.rival_delimiters().into_iter().map(split_by) {
                if rival.rank() > best.rank() {
                    best = rival;
                }
            }
        }
        if best.first_record.is_some() || best.lines.iter().filter(|line| !line.is_comment).count() < MOST_LINES_ABOVE {
            head.require_sample(best.records())?;
        }
        Ok(best)
    }

    /// The delimiters that are worth a try after the first.
    fn rival_delimiters(&self) -> Vec<u8> {
        let text = self.head.whole_lines();
        let seen = if self.obstacle.is_some() { text } else { &text[..self.lines.last().map_or(0, Line::end)] };
        // Delimiters that do not occur all read each line as one value, so one of them will do. It is of use where the
        // commas stand between cells.
        let mut needs_absent_one = self.fit.exact_grids < self.records();
        let mut rivals = Vec::new();
        for &byte in &DELIMITERS[1..] {
            if seen.contains(&byte) || std::mem::take(&mut needs_absent_one) {
                rivals.push(byte);
            }
        }
        rivals
    }

    pub fn is_mostly_quoted_prose(&self) -> bool {
        2 * self.fit.quoted_prose > self.records()
    }

    /// A few notes that quote a grid say nothing about the delimiter.
    fn rank(&self) -> Fit {
        Fit { quoted_prose: usize::from(self.is_mostly_quoted_prose()), ..self.fit }
    }

    fn split(head: Head<'a>, delimiter: Delimiter, remarks: &Remarks, request: Request<'_>) -> SplitHead<'a> {
        let text = head.whole_lines();
        let mut so_far = SplitHead {
            head,
            delimiter,
            lines: Vec::new(),
            first_record: None,
            fit: Fit::default(),
            obstacle: None,
            remarks: remarks.clone(),
        };
        let (mut places, mut scratch) = (Vec::new(), Vec::new());
        let (mut start, mut records, mut comments) = (0, 0, 0);
        while start < text.len()
            && records < SAMPLE
            && (records > 0 || so_far.lines.len() - comments < MOST_LINES_ABOVE)
        {
            let Some(row) = split(&text[start..], delimiter, &mut places) else {
                let cause = if head.extent == Extent::Whole { unclosed_quote() } else { Error::record_too_long() };
                so_far.obstacle = Some(cause.at_line(head.line_of(start)));
                break;
            };
            let line = &text[start..start + row.length];
            start += row.length;
            let is_remark = records > 0 && (is_closing_line(row.text) || remarks.has(row.text, request.spelling()));
            if is_filler(row.text) || is_remark {
                continue;
            }
            let marked = MarkedRow::of(&row, &places, delimiter, request.spelling());
            let is_comment = marked.is_some_and(|marked| !so_far.has_header_for(&marked, request));
            if is_comment && records > 0 {
                continue;
            }
            // Of many comments only the last can be a header.
            if is_comment && comments >= MOST_LINES_ABOVE && so_far.lines.pop_if(|line| line.is_comment).is_some() {
                comments -= 1;
            }
            let mut fields = ByteRecord::with_capacity(line.len(), places.len());
            places.iter().for_each(|place| fields.push_field(unquote(&row.text[place.clone()], &mut scratch)));
            if !is_comment && so_far.has_only_titles_above(&fields, request) {
                (so_far.first_record, records) = (None, 0);
            }
            if !is_comment && (so_far.judge(&row, &fields, request) || records > 0) {
                so_far.first_record.get_or_insert(so_far.lines.len());
                records += 1;
            }
            comments += usize::from(is_comment);
            so_far.lines.push(Line { start: start - line.len(), text: line, fields, is_comment });
        }
        so_far
    }

    /// Whether a line above the records has a known name, and makes `row` a record, as `id,puzzle` does `# 1,0043…`.
    fn has_header_for(&self, row: &MarkedRow<'_>, request: Request<'_>) -> bool {
        let is_header = |line: &Line<'_>| {
            line.fields.len() == row.width() && !line.is_comment && line.names().iter().any(|name| request.knows(name))
        };
        row.is_record_by_its_own_grid() && self.above().iter().any(is_header)
    }

    /// The lines above the first record.
    fn above(&self) -> &[Line<'a>] {
        &self.lines[..self.first_record.unwrap_or(self.lines.len())]
    }

    /// Whether a line such as `id,puzzle` stands above the records. `INSERT INTO games (id, puzzle)` is no such line.
    pub fn has_plain_header(&self) -> bool {
        let is_plain = |name: &[u8]| {
            let count = |bytes: &[u8]| name.iter().filter(|byte| bytes.contains(byte)).count();
            count(b"=<{:") == 0 && count(b"([") == count(b")]")
        };
        let is_header = |line: &Line<'_>| {
            let names = line.names();
            names.len() > 1 && names.iter().any(|name| Name::of(name).role().is_some()) && names.iter().all(is_plain)
        };
        matches!(self.delimiter.byte(), b',' | b';' | b'\t' | b'|') && self.above().iter().any(is_header)
    }

    /// Whether `fields` are a header, and the few lines that were taken for records only quote a
    /// grid: `An example: 0043…` above `puzzle,solution`.
    fn has_only_titles_above(&self, fields: &ByteRecord, request: Request<'_>) -> bool {
        let quotes_grid = |line: &Line<'_>| {
            !has_nul_run(line.text) && search(Value::text(line.text), request.spelling()) == Some(Placement::Apart)
        };
        // A short sentence round a grid looks like a damaged grid, but has not the header's columns.
        let is_sentence = |line: &Line<'_>| line.fields.len() != fields.len() && has_word(line.text);
        if !(1..=MOST_QUOTING_TITLES).contains(&self.records()) {
            return false;
        }
        let above = &self.lines[self.lines.len() - self.records()..];
        (self.fit.grids == 0 || above.iter().all(is_sentence))
            && fields.iter().map(trim).any(|name| Name::of(name).role().is_some())
            && above.iter().all(quotes_grid)
            && !fields.iter().any(|field| has_grid_run(field, request.spelling().shape))
    }

    /// Adds a line to the fit, and says whether it must be a record.
    fn judge(&mut self, row: &Row<'_>, fields: &ByteRecord, request: Request<'_>) -> bool {
        let (line, spelling, before) = (row.text, request.spelling(), self.fit);
        // Split at spaces, `"0043…","8643…"` is one field with text after its quote, and no prose.
        let is_quoted = row.is_quoted && !row.has_text_after_quote;
        // The dashes that underline a title would pass for a grid of blanks.
        if line.iter().all(|byte| b"-|: ".contains(byte)) && trim(line).len() != spelling.shape.cells() {
            return false;
        }
        // A sentence is a record, but its words are no fields.
        if self.delimiter == Delimiter::Spaces && ends_with_solution_and_stop(fields, spelling) {
            return true;
        }
        let in_cells = cells::grids_in(&fields.iter().collect::<Vec<_>>(), spelling);
        self.fit.exact_grids += in_cells;
        self.fit.grids += in_cells;
        let holds_grid = |text: &[u8]| request.is_worth_searching(text) && holds_grid(Value::text(text), spelling);
        for field in fields {
            if looks_like_grid(Value::text(field), spelling) {
                self.fit.grids += 1;
                let is_exact = read_leniently(Value::text(field), spelling).0.shaped().is_some();
                self.fit.exact_grids += usize::from(is_exact && !row.has_text_after_quote);
            } else if is_quoted
                && self.fit.quoted_prose == before.quoted_prose
                && field.iter().any(u8::is_ascii_lowercase)
                && holds_grid(field)
            {
                self.fit.quoted_prose += 1;
            } else if self.first_record.is_none() {
                self.fit.known_names += usize::from(request.knows(trim(field)));
            }
        }
        let is_void = |field: &[u8]| field.is_empty() || is_null_word(field);
        self.first_record.is_some()
            || self.fit.grids > before.grids
            || has_grid_run(line, spelling.shape)
            || looks_like_grid(Value::text(line), spelling)
            || fields.iter().map(trim).all(is_void)
            || has_nul_run(line)
            || is_of_another_size(line, fields)
            || holds_grid(line)
    }

    fn records(&self) -> usize {
        self.first_record.map_or(0, |first| self.lines.len() - first)
    }

    /// How many values look like grids, or have one among words.
    pub fn grids(&self) -> usize {
        self.fit.grids + self.fit.quoted_prose
    }

    pub fn is_mostly_grids(&self) -> bool {
        let grids = self.fit.exact_grids + self.fit.quoted_prose;
        grids > 0 && 2 * grids >= self.lines.iter().filter(|line| !line.is_comment).count()
    }
}

/// Excel reads the delimiter from a first line such as `sep=;`.
fn declared_delimiter(text: &[u8]) -> Option<u8> {
    let byte = *lines(text).next()?.text.strip_prefix(b"sep=")?.first()?;
    DELIMITERS.contains(&byte).then_some(byte)
}

/// `The answer is 8643….` Split at its spaces, it would have a grid with one blank too many.
fn ends_with_solution_and_stop(words: &ByteRecord, spelling: Spelling) -> bool {
    let Some(grid) = words.iter().next_back().and_then(|last| last.strip_suffix(b".")) else { return false };
    let is_solution = grid.len() == spelling.shape.cells() && grid.iter().all(u8::is_ascii_alphanumeric);
    is_solution && words.iter().filter(|word| has_word(word)).count() > 1
}

fn has_word(text: &[u8]) -> bool {
    text.windows(2).any(|pair| pair.iter().all(u8::is_ascii_lowercase))
}

/// Whether a line has a grid of any size and no words, as a 4x4 grid above 9x9 ones has. That is no title.
fn is_of_another_size(line: &[u8], fields: &ByteRecord) -> bool {
    let has_no_word = |field: &[u8]| !field.iter().any(u8::is_ascii_alphabetic) || is_grid_of_any_size(field);
    is_grid_of_any_size(line) || (fields.iter().any(is_grid_of_any_size) && fields.iter().all(has_no_word))
}
