//! The first records of an input, as fields, in one form for every format.

use std::ops::Range;

use super::columns::Name;
use crate::datum::DataType;
use crate::grid::tokens::trim;
use crate::grid::{Notation, Value, join_cells};

/// How many records decide the roles.
pub(crate) const SAMPLE: usize = 256;

/// How many of them vote on the size of the grids.
const VOTERS: usize = 16;

#[derive(Default)]
pub(crate) struct Sample {
    /// One for each field.
    pub names: Vec<Name>,
    /// The same, in an export from a format that declares types.
    pub types: Vec<DataType>,
    /// In an export of such a format, how many numbers or flags each field has in the first record, if it has a shape.
    pub numbers_in_first_row: Vec<Option<usize>>,
    records: Vec<Record>,
}

struct Record {
    line: Option<u64>,
    values: Vec<Option<(Range<usize>, Notation)>>,
    text: Vec<u8>,
}

impl Sample {
    pub fn new(names: Vec<Name>) -> Sample {
        Sample { names, ..Sample::default() }
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// Adds a record with no values yet.
    pub fn add_record(&mut self, line: Option<u64>) {
        self.records.push(Record { line, values: Vec::new(), text: Vec::new() });
    }

    pub fn set(&mut self, record: usize, field: usize, value: Value<'_>) {
        let Record { values, text, .. } = &mut self.records[record];
        values.resize(values.len().max(field + 1), None);
        values[field] = Some((text.len()..text.len() + value.text.len(), value.notation));
        text.extend_from_slice(value.text);
    }

    /// The text of the first few records, with a line for each field.
    pub(super) fn texts(&self) -> Vec<Vec<u8>> {
        let text_of = |record: usize| {
            let values = (0..self.names.len()).filter_map(|field| self.field(record, field));
            values.map(|value| value.text).collect::<Vec<_>>().join(&b'\n')
        };
        (0..self.len().min(VOTERS)).map(text_of).collect()
    }

    pub fn line(&self, record: usize) -> Option<u64> {
        self.records[record].line
    }

    pub fn field(&self, record: usize, field: usize) -> Option<Value<'_>> {
        let Record { values, text, .. } = &self.records[record];
        values.get(field)?.clone().map(|(place, notation)| Value { text: &text[place], notation })
    }

    /// The value of a column: one field, or one for each cell.
    pub fn value<'a>(&'a self, record: usize, fields: Range<usize>, joined: &'a mut Vec<u8>) -> Option<Value<'a>> {
        if fields.len() == 1 {
            return self.field(record, fields.start);
        }
        let cells = fields.map(|field| self.field(record, field).map_or(&[][..], |value| trim(value.text)));
        let notation = join_cells(cells, joined);
        Some(Value { text: joined, notation })
    }
}
