//! Reads one leaf column a few rows at a time, and lays those out as Arrow would.

use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::{ByteArray, DataType, FixedLenByteArray, Int96};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::writer::SerializedColumnWriter;

use super::error::external;
use super::levels::Levels;
use super::pages::{MemoryUsed, ROWS_AT_ONCE, open_pages};
use super::schema::Leaf;
use crate::array::{Array, Element};
use crate::error::{Error, ErrorCode, RECORD_LIMIT};
use crate::io::Region;
use crate::records::StoredStrings;

/// A dictionary can repeat one long value in every row, so the strings that are loaded at once have a limit too.
const MOST_TEXT: usize = 256 << 20;

pub trait LeafReader: Send {
    /// Moves on by `rows` rows without decoding more than it must.
    fn skip(&mut self, rows: usize) -> Result<()>;

    /// Decodes the next `rows` rows. With `is_last`, it fails if there are more.
    fn load(&mut self, rows: usize, is_last: bool) -> Result<()>;

    /// Makes the loaded rows ready for [`LeafReader::values`] and [`LeafReader::levels`].
    fn lay_out(&mut self) -> Result<()>;

    /// The innermost values, with their nulls.
    fn values(&self) -> std::result::Result<Array<'_>, Error>;

    /// How they lie in lists.
    fn levels(&self) -> &Levels;

    /// Writes the loaded rows to a column of the same type.
    fn write(&self, out: &mut SerializedColumnWriter<'_>) -> Result<()>;

    /// Shows `visit` the loaded rows of a column of strings.
    fn show_strings(&self, visit: &mut dyn FnMut(StoredStrings<'_>));
}

/// Opens `leaf`, which is column `number` of `group`.
pub fn open(region: &Region, group: &RowGroupMetaData, number: usize, leaf: &Leaf) -> Result<Box<dyn LeafReader>> {
    let descriptor = group.column(number).column_descr_ptr();
    let used = MemoryUsed::default();
    let levels = Levels::new(descriptor.max_def_level(), leaf.item_levels(), leaf.kept_structs());
    Ok(match get_column_reader(descriptor, open_pages(region, group, number, used.clone())?) {
        ColumnReader::BoolColumnReader(reader) => TypedReader::boxed(reader, leaf, levels, used),
        ColumnReader::Int32ColumnReader(reader) => TypedReader::boxed(reader, leaf, levels, used),
        ColumnReader::Int64ColumnReader(reader) => TypedReader::boxed(reader, leaf, levels, used),
        ColumnReader::Int96ColumnReader(reader) => TypedReader::boxed(reader, leaf, levels, used),
        ColumnReader::FloatColumnReader(reader) => TypedReader::boxed(reader, leaf, levels, used),
        ColumnReader::DoubleColumnReader(reader) => TypedReader::boxed(reader, leaf, levels, used),
        ColumnReader::ByteArrayColumnReader(reader) => TypedReader::boxed(reader, leaf, levels, used),
        ColumnReader::FixedLenByteArrayColumnReader(reader) => TypedReader::boxed(reader, leaf, levels, used),
    })
}

struct TypedReader<T: DataType> {
    reader: ColumnReaderImpl<T>,
    levels: Levels,
    /// `None` for strings.
    element: Option<Element>,
    used: MemoryUsed,
    /// The loaded values, without the nulls.
    values: Vec<T::T>,
    /// The same as little-endian elements, with a gap for each null. Strings need none.
    elements: Vec<u8>,
}

impl<T: DataType<T: StoredValue>> TypedReader<T> {
    fn boxed(reader: ColumnReaderImpl<T>, leaf: &Leaf, levels: Levels, used: MemoryUsed) -> Box<dyn LeafReader> {
        Box::new(TypedReader { reader, levels, element: leaf.element, used, values: Vec::new(), elements: Vec::new() })
    }

    fn verify_text_lengths(&self) -> Result<()> {
        let mut total = 0;
        for value in &self.values {
            let length = value.text().len();
            if length > RECORD_LIMIT {
                return Err(external(Error::value_too_long()));
            }
            total += length;
        }
        if total > MOST_TEXT {
            let limit = MOST_TEXT >> 20;
            let message = format!("{ROWS_AT_ONCE} Parquet rows have more text than the limit of {limit} MiB");
            return Err(external(Error::new(ErrorCode::Limit, message)));
        }
        Ok(())
    }

    fn fill_elements(&mut self, element: Element) {
        self.elements.resize(self.levels.slots * element.size(), 0);
        let slots = self.elements.chunks_exact_mut(element.size());
        if self.levels.validity.is_empty() {
            for (out, value) in slots.zip(&self.values) {
                value.store(element, out);
            }
            return;
        }
        for (out, value) in slots.zip(self.levels.with_nulls(&self.values)) {
            if let Some(value) = value {
                value.store(element, out);
            }
        }
    }
}

impl<T: DataType<T: StoredValue>> LeafReader for TypedReader<T> {
    fn skip(&mut self, mut rows: usize) -> Result<()> {
        // Whole pages of scalars are passed unread. Lists must be decoded, so they go in steps that fit the limit.
        let longest_step = if self.levels.has_lists() { ROWS_AT_ONCE } else { rows };
        while rows > 0 {
            self.used.reset();
            let step = longest_step.min(rows);
            if self.reader.skip_records(step)? < step {
                return Err(wrong_length());
            }
            rows -= step;
        }
        Ok(())
    }

    fn load(&mut self, rows: usize, is_last: bool) -> Result<()> {
        let has_lists = self.levels.has_lists();
        let Levels { definitions, repetitions, .. } = &mut self.levels;
        self.used.reset();
        self.values.clear();
        definitions.clear();
        repetitions.clear();
        // Asking for one more finds rows that the metadata does not count, which would go unchecked.
        let wanted = rows + usize::from(is_last);
        let (mut rows_read, ..) =
            self.reader.read_records(wanted, Some(definitions), Some(repetitions), &mut self.values)?;
        if has_lists {
            rows_read = repetitions.iter().filter(|&&level| level == 0).count();
        }
        let starts_within_row = repetitions.first().is_some_and(|&level| level != 0);
        if rows_read != rows || starts_within_row {
            return Err(wrong_length());
        }
        Ok(())
    }

    fn lay_out(&mut self) -> Result<()> {
        self.levels.lay_out(self.values.len());
        match self.element {
            Some(element) => self.fill_elements(element),
            None => self.verify_text_lengths()?,
        }
        Ok(())
    }

    fn values(&self) -> std::result::Result<Array<'_>, Error> {
        let Some(element) = self.element else {
            return Ok(Array::texts(self.levels.with_nulls(&self.values).map(|value| value.map(StoredValue::text))));
        };
        let array = Array::contiguous(&self.elements, element, &[self.levels.slots])?;
        if self.levels.validity.is_empty() { Ok(array) } else { array.with_validity(&self.levels.validity) }
    }

    fn levels(&self) -> &Levels {
        &self.levels
    }

    fn write(&self, out: &mut SerializedColumnWriter<'_>) -> Result<()> {
        fn if_any(levels: &[i16]) -> Option<&[i16]> {
            if levels.is_empty() { None } else { Some(levels) }
        }
        let Levels { definitions, repetitions, .. } = &self.levels;
        out.typed::<T>().write_batch(&self.values, if_any(definitions), if_any(repetitions))?;
        Ok(())
    }

    fn show_strings(&self, visit: &mut dyn FnMut(StoredStrings<'_>)) {
        let values: Vec<&[u8]> = self.values.iter().map(StoredValue::text).collect();
        let Levels { definitions, repetitions, .. } = &self.levels;
        visit(StoredStrings { values: &values, definitions, repetitions });
    }
}

fn wrong_length() -> ParquetError {
    ParquetError::General("a column's length differs from its row group's".to_owned())
}

/// A value as Parquet stores it.
trait StoredValue {
    /// Fills `out` with it as a little-endian `element`.
    fn store(&self, element: Element, out: &mut [u8]);

    /// Its bytes, if it is a string.
    fn text(&self) -> &[u8] {
        &[]
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl StoredValue for $number {
            #[inline]
            fn store(&self, _: Element, out: &mut [u8]) {
                out.copy_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}
numbers!(i32, i64, f32, f64);

impl StoredValue for bool {
    fn store(&self, _: Element, out: &mut [u8]) {
        out.fill(u8::from(*self));
    }
}

impl StoredValue for Int96 {
    fn store(&self, _: Element, out: &mut [u8]) {
        for (out, word) in out.as_chunks_mut().0.iter_mut().zip(self.data()) {
            *out = word.to_le_bytes();
        }
    }
}

impl StoredValue for ByteArray {
    fn store(&self, element: Element, out: &mut [u8]) {
        let bytes = self.data();
        match element {
            // A decimal is big-endian, and may be shorter than its type.
            Element::Decimal { .. } if bytes.len() <= out.len() => {
                out.fill(if bytes.first().is_some_and(|&first| first >= 0x80) { 0xFF } else { 0 });
                out.iter_mut().zip(bytes.iter().rev()).for_each(|(out, &byte)| *out = byte);
            }
            _ if bytes.len() == out.len() => out.copy_from_slice(bytes),
            // One that does not fit its type must not be cut down to a digit.
            _ => out.fill(0x7F),
        }
    }

    fn text(&self) -> &[u8] {
        self.data()
    }
}

impl StoredValue for FixedLenByteArray {
    fn store(&self, element: Element, out: &mut [u8]) {
        ByteArray::store(self, element, out);
    }

    fn text(&self) -> &[u8] {
        self.data()
    }
}
