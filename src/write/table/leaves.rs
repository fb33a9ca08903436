//! Turns rows into Parquet's leaves: the columns that hold values, at the ends of the schema's tree.
//!
//! Every level of a value may be null, and a list has Parquet's usual three levels. Beside each value,
//! null or empty list, a leaf stores how many of the optional and repeated steps above it exist (its
//! definition level), and the depth of the list that it continues (its repetition level).

use std::io;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, LogicalType, Repetition, TimeUnit as ParquetUnit, Type as Physical};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::{ByteArray, FixedLenByteArray};
use parquet::errors::ParquetError;
use parquet::schema::types::{SchemaDescriptor, Type};

use super::groups::Columnar;
use super::{GridStyle, Table, exact_float, misfit};
use crate::datum::{DataType, Datum, Packed, ScalarType, Temporal, TimeUnit};
use crate::json::{Node, unescape};
use crate::records::ParquetSchema;
use crate::write::Destination;
use crate::write::parquet::{ParquetWriter, into_io_error};

/// The bytes of a decimal.
const DECIMAL_SIZE: usize = size_of::<i128>();

pub struct Leaves<'t, 'o> {
    table: &'t Table,
    /// The destination, until the first group opens the writer.
    out: Option<Destination<'o>>,
    writer: Option<ParquetWriter<'o>>,
}

impl<'t, 'o> Leaves<'t, 'o> {
    pub fn new(table: &'t Table, out: Destination<'o>) -> Self {
        Leaves { table, out: Some(out), writer: None }
    }

    fn open(&mut self, types: &[DataType]) -> io::Result<()> {
        let Some(out) = self.out.take() else { return Ok(()) };
        let names = self.table.columns.iter().map(|column| column.name.as_str());
        let root = Type::group_type_builder("schema").with_fields(fields(names.zip(types)).map_err(into_io_error)?);
        let root = Arc::new(root.build().map_err(into_io_error)?);
        let descriptor = SchemaDescriptor::new(Arc::clone(&root));
        // The codec that pyarrow uses.
        let codecs = descriptor.columns().iter().map(|leaf| (leaf.path().clone(), Compression::SNAPPY)).collect();
        self.writer = Some(ParquetWriter::begin(&ParquetSchema { root, metadata: None, codecs }, out)?);
        Ok(())
    }
}

impl Columnar for Leaves<'_, '_> {
    fn must_wait(&self) -> bool {
        self.table.columns.iter().any(|column| column.is_inferred)
    }

    fn write_group(&mut self, types: &[DataType], rows: Packed<'_>) -> io::Result<()> {
        self.open(types)?;
        let Leaves { table, writer: Some(writer), .. } = self else { return Ok(()) };
        let mut group = writer.begin_row_group()?;
        // One column's leaves are in memory at a time.
        for (index, (column, data_type)) in table.columns.iter().zip(types).enumerate() {
            let mut leaves = vec![Leaf::default(); count_leaves(data_type)];
            for datum in rows.clone().skip(index).step_by(types.len()) {
                add_to_leaves(datum, data_type, Levels::default(), table.style, &mut leaves)
                    .ok_or_else(|| misfit(column, datum.bytes()))?;
            }
            for leaf in leaves {
                group.add(|out| leaf.write(out.untyped()).map_err(into_io_error))?;
            }
        }
        group.finish()
    }

    fn finish(mut self, types: &[DataType]) -> io::Result<()> {
        self.open(types)?;
        self.writer.map_or(Ok(()), ParquetWriter::finish)
    }
}

/// What Parquet makes of a type.
enum Stored<'a> {
    Scalar(ScalarType),
    List(&'a DataType),
    Struct(&'a [(String, DataType)]),
}

impl Stored<'_> {
    fn of(data_type: &DataType) -> Stored<'_> {
        let at_least_millis = |unit: TimeUnit| unit.max(TimeUnit::Millis);
        match data_type {
            DataType::List(items) => Stored::List(items),
            DataType::Struct(fields) if !fields.is_empty() => Stored::Struct(fields),
            DataType::Scalar(ScalarType::Temporal(temporal)) => Stored::Scalar(ScalarType::Temporal(match *temporal {
                Temporal::Date => Temporal::Date,
                Temporal::Time(unit) => Temporal::Time(at_least_millis(unit)),
                Temporal::Timestamp { unit, is_utc } => Temporal::Timestamp { unit: at_least_millis(unit), is_utc },
            })),
            DataType::Scalar(scalar) => Stored::Scalar(*scalar),
            DataType::Unknown | DataType::Mixed | DataType::Struct(_) => Stored::Scalar(ScalarType::Text),
        }
    }
}

fn count_leaves(data_type: &DataType) -> usize {
    match Stored::of(data_type) {
        Stored::Scalar(_) => 1,
        Stored::List(items) => count_leaves(items),
        Stored::Struct(fields) => fields.iter().map(|(_, field)| count_leaves(field)).sum(),
    }
}

fn fields<'a>(fields: impl Iterator<Item = (&'a str, &'a DataType)>) -> Result<Vec<Arc<Type>>, ParquetError> {
    fields.map(|(name, data_type)| field(name, data_type).map(Arc::new)).collect()
}

fn field(name: &str, data_type: &DataType) -> Result<Type, ParquetError> {
    let group = Type::group_type_builder(name).with_repetition(Repetition::OPTIONAL);
    match Stored::of(data_type) {
        Stored::Scalar(scalar) => leaf_field(name, scalar),
        Stored::List(items) => {
            let list = Type::group_type_builder("list").with_repetition(Repetition::REPEATED);
            let list = list.with_fields(vec![Arc::new(field("element", items)?)]).build()?;
            group.with_logical_type(Some(LogicalType::List)).with_fields(vec![Arc::new(list)]).build()
        }
        Stored::Struct(members) => {
            group.with_fields(fields(members.iter().map(|(name, member)| (name.as_str(), member)))?).build()
        }
    }
}

fn leaf_field(name: &str, scalar: ScalarType) -> Result<Type, ParquetError> {
    let unit_of = |unit| match unit {
        TimeUnit::Seconds | TimeUnit::Millis => ParquetUnit::MILLIS,
        TimeUnit::Micros => ParquetUnit::MICROS,
        TimeUnit::Nanos => ParquetUnit::NANOS,
    };
    let (physical, logical) = match scalar {
        ScalarType::Bool => (Physical::BOOLEAN, None),
        ScalarType::Integer { bits, is_signed } => (
            if bits == 64 { Physical::INT64 } else { Physical::INT32 },
            Some(LogicalType::integer(bits as i8, is_signed)),
        ),
        ScalarType::Float32 => (Physical::FLOAT, None),
        ScalarType::Float64 => (Physical::DOUBLE, None),
        ScalarType::Decimal { precision, scale } => {
            (Physical::FIXED_LEN_BYTE_ARRAY, Some(LogicalType::decimal(scale.into(), precision.into())))
        }
        ScalarType::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        ScalarType::Binary => (Physical::BYTE_ARRAY, None),
        ScalarType::Temporal(Temporal::Date) => (Physical::INT32, Some(LogicalType::Date)),
        ScalarType::Temporal(Temporal::Time(unit)) => {
            let physical = if unit == TimeUnit::Millis { Physical::INT32 } else { Physical::INT64 };
            (physical, Some(LogicalType::time(false, unit_of(unit))))
        }
        ScalarType::Temporal(Temporal::Timestamp { unit, is_utc }) => {
            (Physical::INT64, Some(LogicalType::timestamp(is_utc, unit_of(unit))))
        }
    };
    let mut leaf =
        Type::primitive_type_builder(name, physical).with_repetition(Repetition::OPTIONAL).with_logical_type(logical);
    if let ScalarType::Decimal { precision, scale } = scalar {
        leaf = leaf.with_length(DECIMAL_SIZE as i32).with_precision(precision.into()).with_scale(scale.into());
    }
    leaf.build()
}

/// Where a value stands in its row.
#[derive(Clone, Copy, Default)]
struct Levels {
    /// The definition level of a null in its place.
    definition: i16,
    repetition: i16,
    /// How many lists it lies in.
    lists: i16,
}

/// Takes `datum` apart, and adds its values to the leaves of its type. `None` if that type cannot hold it.
fn add_to_leaves(
    datum: Datum<'_>,
    data_type: &DataType,
    at: Levels,
    style: GridStyle,
    leaves: &mut [Leaf],
) -> Option<()> {
    let inside = Levels { definition: at.definition + 1, ..at };
    let mut scratch = Vec::new();
    match (Stored::of(data_type), datum) {
        (_, Datum::Null) => leaves.iter_mut().for_each(|leaf| leaf.add_levels(at)),
        (Stored::Scalar(scalar), _) => {
            leaves[0].add_value(datum, scalar, style)?;
            leaves[0].add_levels(inside);
        }
        (Stored::List(item_type), Datum::Json(list @ [b'[', ..])) => {
            let mut items = Node::parse(list).ok()?.items().peekable();
            if items.peek().is_none() {
                leaves.iter_mut().for_each(|leaf| leaf.add_levels(inside));
            }
            // An item lies two steps down: the list is no null, and it is not empty.
            let mut at = Levels { definition: at.definition + 2, lists: at.lists + 1, ..at };
            for item in items {
                add_to_leaves(Datum::of_json(item.raw(), &mut scratch), item_type, at, style, leaves)?;
                at.repetition = at.lists;
            }
        }
        (Stored::Struct(fields), Datum::Json(object @ [b'{', ..])) => {
            let mut values: Vec<&[u8]> = vec![b"null"; fields.len()];
            for (key, value) in Node::parse(object).ok()?.members() {
                let key = unescape(key, &mut scratch);
                values[fields.iter().position(|(name, _)| name.as_bytes() == key)?] = value.raw();
            }
            let mut rest = leaves;
            for ((_, field_type), value) in fields.iter().zip(values) {
                let own = rest.split_off_mut(..count_leaves(field_type))?;
                add_to_leaves(Datum::of_json(value, &mut scratch), field_type, inside, style, own)?;
            }
        }
        _ => return None,
    }
    Some(())
}

/// One leaf of one group. Its type uses one of the lists of values.
#[derive(Clone, Default)]
struct Leaf {
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    integers: Vec<i64>,
    floats: Vec<f64>,
    /// Strings and decimals end to end, and where each ends.
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Leaf {
    fn add_levels(&mut self, levels: Levels) {
        self.definitions.push(levels.definition);
        self.repetitions.push(levels.repetition);
    }

    fn add_value(&mut self, datum: Datum<'_>, scalar: ScalarType, style: GridStyle) -> Option<()> {
        let text = || str::from_utf8(datum.bytes()).ok();
        match scalar {
            ScalarType::Bool => self.integers.push(text()?.parse::<bool>().ok()?.into()),
            // An unsigned number is stored in the bits of a signed one.
            ScalarType::Integer { .. } => self.integers.push(text()?.parse::<i128>().ok()? as i64),
            ScalarType::Temporal(temporal) => self.integers.push(temporal.parse(text()?)?),
            ScalarType::Float32 => self.floats.push(text()?.parse::<f32>().ok()?.into()),
            ScalarType::Float64 => self.floats.push(exact_float(text()?)?),
            ScalarType::Decimal { .. } => {
                self.bytes.extend(text()?.replace('.', "").parse::<i128>().ok()?.to_be_bytes());
                self.ends.push(self.bytes.len());
            }
            ScalarType::Text | ScalarType::Binary => {
                match datum {
                    Datum::Grid(cells) => style.write(cells, &mut self.bytes),
                    _ => self.bytes.extend_from_slice(datum.bytes()),
                }
                self.ends.push(self.bytes.len());
            }
        }
        Some(())
    }

    fn write(self, out: &mut ColumnWriter<'_>) -> Result<(), ParquetError> {
        fn each<T: Copy, U>(values: &[T], convert: impl Fn(T) -> U) -> Vec<U> {
            values.iter().copied().map(convert).collect()
        }
        let Leaf { definitions, repetitions, integers, floats, bytes, ends } = self;
        let (definitions, repetitions, bytes) = (Some(&definitions[..]), Some(&repetitions[..]), Bytes::from(bytes));
        let starts = std::iter::once(&0).chain(&ends);
        let strings = starts.zip(&ends).map(|(&start, &end)| ByteArray::from(bytes.slice(start..end)));
        match out {
            ColumnWriter::BoolColumnWriter(out) => {
                out.write_batch(&each(&integers, |it| it != 0), definitions, repetitions)
            }
            ColumnWriter::Int32ColumnWriter(out) => {
                out.write_batch(&each(&integers, |it| it as i32), definitions, repetitions)
            }
            ColumnWriter::Int64ColumnWriter(out) => out.write_batch(&integers, definitions, repetitions),
            ColumnWriter::FloatColumnWriter(out) => {
                out.write_batch(&each(&floats, |it| it as f32), definitions, repetitions)
            }
            ColumnWriter::DoubleColumnWriter(out) => out.write_batch(&floats, definitions, repetitions),
            ColumnWriter::ByteArrayColumnWriter(out) => {
                out.write_batch(&strings.collect::<Vec<_>>(), definitions, repetitions)
            }
            ColumnWriter::FixedLenByteArrayColumnWriter(out) => {
                out.write_batch(&strings.map(FixedLenByteArray::from).collect::<Vec<_>>(), definitions, repetitions)
            }
            ColumnWriter::Int96ColumnWriter(_) => Err(ParquetError::General("no export has INT96 values".to_owned())),
        }?;
        Ok(())
    }
}
