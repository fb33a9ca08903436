//! Reads one of Parquet's leaves, a slab of rows at a time, and lays it out as Arrow would.

use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::{ByteArray, DataType, FixedLenByteArray, Int96};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::writer::SerializedColumnWriter;

use super::pages::{File, SLAB, Spent, external};
use super::schema::Leaf;
use crate::array::{Array, Element, Offsets};
use crate::error::{Error, ErrorCode, RECORD_LIMIT};

/// A dictionary can repeat one long value in every row, so the strings of a slab have a limit too.
const MOST_TEXT: usize = 256 << 20;

pub trait Column: Send {
    /// Moves on by `rows` rows without decoding more than it must.
    fn skip(&mut self, rows: usize) -> Result<()>;

    /// Decodes the next `rows` rows. With `is_last`, it fails if there are more.
    fn load(&mut self, rows: usize, is_last: bool) -> Result<()>;

    /// Makes the loaded rows ready for [`Column::values`] and [`Column::offsets`].
    fn lay_out(&mut self) -> Result<()>;

    /// The innermost values, with their nulls.
    fn values(&self) -> std::result::Result<Array<'_>, Error>;

    /// Those of the lists at `depth`. A null list is an empty one.
    fn offsets(&self, depth: usize) -> Offsets<'_>;

    /// Writes the loaded rows to a column of the same type.
    fn write(&self, out: &mut SerializedColumnWriter<'_>) -> Result<()>;
}

pub fn open(file: &File, group: &RowGroupMetaData, place: usize, leaf: &Leaf) -> Result<Box<dyn Column>> {
    let (descriptor, spent) = (group.column(place).column_descr_ptr(), Spent::default());
    let levels = Levels { present: descriptor.max_def_level(), lists: leaf.lists().collect(), ..Levels::default() };
    let parts = (levels, leaf.element, spent.clone());
    Ok(match get_column_reader(descriptor, file.pages(group, place, spent)?) {
        ColumnReader::BoolColumnReader(reader) => Typed::boxed(reader, parts),
        ColumnReader::Int32ColumnReader(reader) => Typed::boxed(reader, parts),
        ColumnReader::Int64ColumnReader(reader) => Typed::boxed(reader, parts),
        ColumnReader::Int96ColumnReader(reader) => Typed::boxed(reader, parts),
        ColumnReader::FloatColumnReader(reader) => Typed::boxed(reader, parts),
        ColumnReader::DoubleColumnReader(reader) => Typed::boxed(reader, parts),
        ColumnReader::ByteArrayColumnReader(reader) => Typed::boxed(reader, parts),
        ColumnReader::FixedLenByteArrayColumnReader(reader) => Typed::boxed(reader, parts),
    })
}

/// Where a slab's values stand.
#[derive(Default)]
struct Levels {
    /// The definition level of a value that is not null, and the least of an item in each list.
    present: i16,
    lists: Vec<i16>,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    /// What they come to: the bytes of each list's offsets, and the number of innermost places.
    offsets: Vec<Vec<u8>>,
    places: usize,
    /// A bit for each place that has a value. It is empty if all do.
    validity: Vec<u8>,
}

impl Levels {
    fn lay_out(&mut self, values: usize) {
        let Levels { present, lists, definitions, repetitions, offsets, places, validity } = self;
        *places = definitions.len().max(values);
        offsets.resize(lists.len(), Vec::new());
        for (depth, offsets) in (0..).zip(offsets) {
            let (least, outer) = (lists[depth as usize], if depth == 0 { 0 } else { lists[depth as usize - 1] });
            let mut items = 0_u32;
            offsets.clear();
            for (&repetition, &definition) in repetitions.iter().zip(&*definitions) {
                if repetition <= depth && definition >= outer {
                    offsets.extend(items.to_le_bytes());
                }
                items += u32::from((repetition <= depth + 1) & (definition >= least));
            }
            offsets.extend(items.to_le_bytes());
            *places = items as usize;
        }
        validity.clear();
        if *places > values {
            validity.resize(places.div_ceil(8), 0);
            let innermost = definitions.iter().filter(|&level| level >= lists.last().unwrap_or(&0));
            for (place, level) in innermost.take(*places).enumerate() {
                validity[place / 8] |= u8::from(level == present) << (place % 8);
            }
        }
    }

    /// Each place's value.
    fn spread<'v, V>(&self, values: &'v [V]) -> impl Iterator<Item = Option<&'v V>> {
        let mut values = values.iter();
        let is_present = |place: usize| self.validity.get(place / 8).is_none_or(|bits| bits >> (place % 8) & 1 == 1);
        (0..self.places).map(move |place| is_present(place).then(|| values.next()).flatten())
    }
}

struct Typed<T: DataType> {
    reader: ColumnReaderImpl<T>,
    levels: Levels,
    element: Option<Element>,
    spent: Spent,
    /// Nulls are absent from here.
    values: Vec<T::T>,
    /// An element for each place, unless the values are strings.
    elements: Vec<u8>,
}

impl<T: DataType<T: Physical>> Typed<T> {
    fn boxed(
        reader: ColumnReaderImpl<T>,
        (levels, element, spent): (Levels, Option<Element>, Spent),
    ) -> Box<dyn Column> {
        Box::new(Typed { reader, levels, element, spent, values: Vec::new(), elements: Vec::new() })
    }
}

impl<T: DataType<T: Physical>> Column for Typed<T> {
    fn skip(&mut self, mut rows: usize) -> Result<()> {
        // Whole pages of scalars are passed unread. Lists must be decoded, within the budget.
        let stride = if self.levels.lists.is_empty() { rows } else { SLAB };
        while rows > 0 {
            self.spent.reset();
            let step = stride.min(rows);
            if self.reader.skip_records(step)? < step {
                return Err(wrong_length());
            }
            rows -= step;
        }
        Ok(())
    }

    fn load(&mut self, rows: usize, is_last: bool) -> Result<()> {
        let Levels { definitions, repetitions, lists, .. } = &mut self.levels;
        self.spent.reset();
        self.values.clear();
        definitions.clear();
        repetitions.clear();
        // Rows that the metadata does not count would otherwise go unchecked.
        let wanted = rows + usize::from(is_last);
        let (read, ..) = self.reader.read_records(wanted, Some(definitions), Some(repetitions), &mut self.values)?;
        let read = if lists.is_empty() { read } else { repetitions.iter().filter(|&&level| level == 0).count() };
        if read == rows && repetitions.first().is_none_or(|&level| level == 0) { Ok(()) } else { Err(wrong_length()) }
    }

    fn lay_out(&mut self) -> Result<()> {
        self.levels.lay_out(self.values.len());
        let Some(element) = self.element else {
            let lengths = self.values.iter().map(|value| value.text().len());
            return match lengths.fold((0, 0), |(longest, sum), length| (length.max(longest), sum + length)) {
                (..=RECORD_LIMIT, ..=MOST_TEXT) => Ok(()),
                (..=RECORD_LIMIT, _) => {
                    let message =
                        format!("{SLAB} Parquet rows have more text than the limit of {} MiB", MOST_TEXT >> 20);
                    Err(external(Error::new(ErrorCode::Limit, message)))
                }
                _ => Err(external(Error::value_too_long())),
            };
        };
        self.elements.resize(self.levels.places * element.size(), 0);
        let places = self.elements.chunks_exact_mut(element.size());
        if self.levels.validity.is_empty() {
            places.zip(&self.values).for_each(|(out, value)| value.store(element, out));
        } else {
            let values = self.levels.spread(&self.values);
            places.zip(values).for_each(|(out, value)| value.into_iter().for_each(|value| value.store(element, out)));
        }
        Ok(())
    }

    fn values(&self) -> std::result::Result<Array<'_>, Error> {
        let Levels { places, validity, .. } = &self.levels;
        let Some(element) = self.element else {
            return Ok(Array::texts(self.levels.spread(&self.values).map(|value| value.map(Physical::text))));
        };
        let array = Array::contiguous(&self.elements, element, &[*places])?;
        if validity.is_empty() { Ok(array) } else { array.with_validity(validity) }
    }

    fn offsets(&self, depth: usize) -> Offsets<'_> {
        Offsets::I32(&self.levels.offsets[depth])
    }

    fn write(&self, out: &mut SerializedColumnWriter<'_>) -> Result<()> {
        let [definitions, repetitions] =
            [&self.levels.definitions, &self.levels.repetitions].map(|it| Some(&it[..]).filter(|it| !it.is_empty()));
        out.typed::<T>().write_batch(&self.values, definitions, repetitions).map(drop)
    }
}

fn wrong_length() -> ParquetError {
    ParquetError::General("a column's length differs from its row group's".to_owned())
}

/// A value as Parquet stores it.
trait Physical {
    /// Fills `out` with it as a little-endian `element`.
    fn store(&self, element: Element, out: &mut [u8]);

    fn text(&self) -> &[u8] {
        &[]
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Physical for $number {
            #[inline]
            fn store(&self, _: Element, out: &mut [u8]) {
                out.copy_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}
numbers!(i32, i64, f32, f64);

impl Physical for bool {
    fn store(&self, _: Element, out: &mut [u8]) {
        out.fill(u8::from(*self));
    }
}

impl Physical for Int96 {
    fn store(&self, _: Element, out: &mut [u8]) {
        out.iter_mut().zip(self.data().iter().flat_map(|word| word.to_le_bytes())).for_each(|(out, byte)| *out = byte);
    }
}

impl Physical for ByteArray {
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

impl Physical for FixedLenByteArray {
    fn store(&self, element: Element, out: &mut [u8]) {
        ByteArray::store(self, element, out);
    }

    fn text(&self) -> &[u8] {
        self.data()
    }
}
