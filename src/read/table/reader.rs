//! Reads the records of a table whose columns are known.

use std::ops::Range;

use csv::ByteRecord;

use super::fields::Splitter;
use super::framing::{Frame, frame, whole_records};
use super::shape::Shape;
use super::template::template_of;
use crate::error::{Error, ErrorCode};
use crate::finding::Damage;
use crate::grid::ByRole;
use crate::grid::likeness::looks_like_grid;
use crate::grid::spelling::trim;
use crate::read::asides::is_fence;
use crate::read::batch::{Batch, Record};
use crate::read::plan::TextFormat;
use crate::read::template::Template;

#[derive(Clone)]
pub struct Table {
    shape: Shape,
    template: Option<Template>,
    splitter: Splitter,
    fields: ByteRecord,
    joined: ByRole<Vec<u8>>,
}

impl Table {
    /// Takes its template from `sample`: records with their line ends.
    pub fn new<'a>(shape: Shape, mut sample: impl Iterator<Item = &'a [u8]> + Clone) -> Table {
        let mut splitter = Splitter::new(shape.delimiter);
        let mut template = Template::choose(sample.clone().filter_map(|line| template_of(line, &shape, &mut splitter)));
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
        let values = shape.values(whole_line.then_some(record.text), fields, joined);
        let damage = if record.text_after_quote {
            Some(Damage::TextAfterQuote)
        } else {
            let surplus = (shape.width..fields.len()).find(|&field| !whole_line && looks_like_grid(&fields[field]));
            let late = || shape.watched.iter().find_map(|column| column.damage(fields.get(column.field)?));
            surplus.map(|field| Damage::SurplusGrid(field + 1)).or_else(late)
        };
        batch.push(Record { span, id: shape.id.and_then(|id| fields.get(id)), values, damage }, record.lines);
    }
}

/// Whether `line` is blank, bare separators or a code fence.
pub fn is_filler(line: &[u8]) -> bool {
    trim(line).iter().all(|byte| matches!(byte, b',' | b';' | b'|' | b':' | b' ' | b'\t')) || is_fence(line)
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
