//! Reads one Parquet column as text, a slab of rows at a time.

use std::ops::Range;

use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::RowGroupMetaData;

use super::pages::{File, Spent};
use super::scalar::{Logical, Scalar};
use crate::error::{Error, RECORD_LIMIT};
use crate::grid::{CELLS, Notation, Value};

/// Rows are decoded this many at a time, counted from their group's start. A damaged page then
/// ends the run at the same row however the work was divided.
pub const SLAB: usize = 256;

pub trait Column: Send {
    /// Moves on by `rows` rows without decoding more than it must.
    fn skip(&mut self, rows: usize) -> Result<()>;

    /// Loads the next `rows` rows, or as many as are left, and says how many that is.
    fn load(&mut self, rows: usize) -> Result<usize>;

    /// A loaded row, or `None` for null.
    fn value(&self, row: usize) -> Option<Value<'_>>;
}

pub fn open(file: &File, group: &RowGroupMetaData, column: usize) -> Result<Box<dyn Column>> {
    let descriptor = group.column(column).column_descr_ptr();
    let levels = Levels {
        present: descriptor.max_def_level(),
        element: descriptor.repeated_ancestor_def_level(),
        depth: descriptor.max_rep_level(),
    };
    let (logical, spent) = (Logical::of(&descriptor), Spent::default());
    Ok(match get_column_reader(descriptor, file.pages(group, column, spent.clone())?) {
        ColumnReader::BoolColumnReader(reader) => Typed::boxed(reader, levels, logical, spent),
        ColumnReader::Int32ColumnReader(reader) => Typed::boxed(reader, levels, logical, spent),
        ColumnReader::Int64ColumnReader(reader) => Typed::boxed(reader, levels, logical, spent),
        ColumnReader::Int96ColumnReader(reader) => Typed::boxed(reader, levels, logical, spent),
        ColumnReader::FloatColumnReader(reader) => Typed::boxed(reader, levels, logical, spent),
        ColumnReader::DoubleColumnReader(reader) => Typed::boxed(reader, levels, logical, spent),
        ColumnReader::ByteArrayColumnReader(reader) => Typed::boxed(reader, levels, logical, spent),
        ColumnReader::FixedLenByteArrayColumnReader(reader) => Typed::boxed(reader, levels, logical, spent),
    })
}

#[derive(Clone, Copy)]
struct Levels {
    /// The definition level of a value that is not null.
    present: i16,
    /// The lowest definition level of a list's element. Below it, the list is null or empty.
    element: i16,
    /// How many lists deep the values lie.
    depth: i16,
}

enum Slot {
    Null,
    /// The index of a value that is text already.
    Text(usize),
    Spelled(Range<usize>, Notation),
}

struct Typed<T: DataType> {
    reader: ColumnReaderImpl<T>,
    levels: Levels,
    logical: Option<Logical>,
    spent: Spent,
    /// Nulls are absent from here, so rows find their values through `slots`.
    values: Vec<T::T>,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    slots: Vec<Slot>,
    spelled: Vec<u8>,
}

impl<T: DataType<T: Scalar>> Typed<T> {
    fn boxed(reader: ColumnReaderImpl<T>, levels: Levels, logical: Option<Logical>, spent: Spent) -> Box<dyn Column> {
        let (values, definitions, repetitions, slots, spelled) = Default::default();
        Box::new(Typed { reader, levels, logical, spent, values, definitions, repetitions, slots, spelled })
    }

    fn place_scalars(&mut self, rows: usize) {
        let mut values = self.values.iter().enumerate();
        for row in 0..rows {
            let is_present = self.definitions.get(row).is_none_or(|&level| level == self.levels.present);
            self.slots.push(match is_present.then(|| values.next()).flatten() {
                None => Slot::Null,
                Some((index, value)) if value.as_text().is_some() && self.logical.is_none() => Slot::Text(index),
                Some((_, value)) => {
                    let start = self.spelled.len();
                    match self.logical {
                        Some(logical) => logical.spell(value, &mut self.spelled),
                        None => value.spell(&mut self.spelled),
                    }
                    Slot::Spelled(start..self.spelled.len(), Notation::Text)
                }
            });
        }
    }

    fn place_lists(&mut self) {
        let (mut definitions, mut values) = (&self.definitions[..], &self.values[..]);
        for repetitions in self.repetitions.chunk_by(|_, &next| next != 0) {
            let defined = definitions.split_off(..repetitions.len()).unwrap_or_default();
            let present = defined.iter().filter(|&&level| level == self.levels.present).count();
            let elements = values.split_off(..present).unwrap_or_default();
            let start = self.spelled.len();
            self.slots.push(if matches!(defined, [only] if *only < self.levels.element) {
                Slot::Null
            } else {
                let notation = spell_list(self.levels, repetitions, defined, elements, &mut self.spelled);
                Slot::Spelled(start..self.spelled.len(), notation)
            });
        }
    }
}

/// Spells a sound list as 81 digits, and any other as a list.
fn spell_list<V: Scalar>(
    levels: Levels,
    repetitions: &[i16],
    defined: &[i16],
    elements: &[V],
    out: &mut Vec<u8>,
) -> Notation {
    let start = out.len();
    let mut rows = repetitions.chunk_by(|_, &next| next == levels.depth).map(<[i16]>::len);
    if elements.len() == CELLS
        && defined.len() == CELLS
        && rows.next().is_some_and(|first| rows.all(|row| row == first))
    {
        out.extend(elements.iter().map_while(Scalar::as_cell));
        if out.len() == start + CELLS {
            return Notation::Text;
        }
        out.truncate(start);
    }
    let mut elements = elements.iter();
    let depth = usize::from(levels.depth.unsigned_abs());
    for (nth, (&repetition, &definition)) in repetitions.iter().zip(defined).enumerate() {
        let opened = depth.saturating_sub(usize::from(repetition.unsigned_abs()));
        if nth > 0 {
            out.extend(std::iter::repeat_n(b']', opened).chain([b',']));
        }
        out.extend(std::iter::repeat_n(b'[', opened));
        match (definition == levels.present).then(|| elements.next()).flatten() {
            Some(element) => element.spell(out),
            None => out.extend(b"null"),
        }
    }
    out.extend(std::iter::repeat_n(b']', depth));
    Notation::List
}

impl<T: DataType<T: Scalar>> Column for Typed<T> {
    fn skip(&mut self, mut rows: usize) -> Result<()> {
        // Whole pages of scalars are passed unread. Lists must be decoded, within the budget.
        let stride = if self.levels.depth == 0 { rows } else { SLAB };
        while rows > 0 {
            self.spent.reset();
            let step = stride.min(rows);
            if self.reader.skip_records(step)? < step {
                return Err(too_few_rows());
            }
            rows -= step;
        }
        Ok(())
    }

    fn load(&mut self, rows: usize) -> Result<usize> {
        self.spent.reset();
        self.values.clear();
        self.definitions.clear();
        self.repetitions.clear();
        self.slots.clear();
        self.spelled.clear();
        let (definitions, repetitions) = (Some(&mut self.definitions), Some(&mut self.repetitions));
        let (rows, ..) = self.reader.read_records(rows, definitions, repetitions, &mut self.values)?;
        if self.levels.depth == 0 {
            self.place_scalars(rows)
        } else {
            self.place_lists()
        }
        Ok(self.slots.len())
    }

    fn value(&self, row: usize) -> Option<Value<'_>> {
        match self.slots.get(row)? {
            Slot::Null => None,
            Slot::Text(index) => self.values[*index].as_text().map(Value::text),
            Slot::Spelled(place, notation) => Some(Value { text: &self.spelled[place.clone()], notation: *notation }),
        }
    }
}

pub fn too_few_rows() -> ParquetError {
    ParquetError::General("a column's length differs from its row group's".to_owned())
}

/// A dictionary can repeat one long value in every row, so the limit is on a slab's sum too.
pub fn verify_lengths(lengths: impl Iterator<Item = usize>) -> std::result::Result<(), Error> {
    let (longest, sum) = lengths.fold((0, 0), |(longest, sum), length| (length.max(longest), sum + length));
    if longest > RECORD_LIMIT || sum > 4 * RECORD_LIMIT { Err(Error::record_too_long()) } else { Ok(()) }
}
