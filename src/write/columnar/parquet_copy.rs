//! Copies rows from Parquet inputs to a Parquet output, a row group at a time.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use arrow_schema::DataType;
use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::data_type::{Int32Type, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::schema::types::{ColumnDescPtr, SchemaDescriptor, Type};

use super::added::{self, AddedColumn, InputValues, Kind};
use super::categories::CategoryChunk;
use super::{ColumnarPlan, metadata, pandas};
use crate::records::{ArrowColumns, ParquetRows, ParquetSchema, Schema, StoredStrings};
use crate::write::Destination;
use crate::write::arrow::schema_message;
use crate::write::parquet::{ParquetWriter, RowGroup, into_io_error};

pub struct ParquetCopy<'o> {
    writer: ParquetWriter<'o>,
    /// Those of the inputs, and then one for each added column.
    leaves: Vec<ColumnDescPtr>,
    /// For each leaf of the inputs, whether readers take its categories from its dictionary page.
    has_categories: Vec<bool>,
    added: Vec<AddedColumn>,
    /// Those of the input whose rows are being copied.
    values: InputValues,
}

impl<'o> ParquetCopy<'o> {
    /// `stored` and `arrow` are the format of `first`.
    pub fn begin(
        first: &Schema,
        stored: &ParquetSchema,
        arrow: Option<&ArrowColumns>,
        plan: &ColumnarPlan,
        out: Destination<'o>,
    ) -> io::Result<Self> {
        let names: Vec<&str> = stored.root.get_fields().iter().map(|field| field.name()).collect();
        let added = plan.added_columns(&names);
        let schema = extend(first, stored, arrow, &added)?;
        let leaves = SchemaDescriptor::new(Arc::clone(&schema.root)).columns().to_vec();
        let has_categories = find_categories(first, arrow, &leaves[..leaves.len() - added.len()]);
        let writer = ParquetWriter::begin(&schema, out)?;
        Ok(ParquetCopy { writer, leaves, has_categories, added, values: InputValues::of(first) })
    }

    pub fn begin_input(&mut self, schema: &Schema) {
        self.values = InputValues::of(schema);
    }

    pub fn copy(&mut self, file: &dyn ParquetRows, spans: &[Range<usize>]) -> io::Result<()> {
        let mut group = self.writer.begin_row_group()?;
        for (leaf, &has_categories) in self.has_categories.iter().enumerate() {
            let dictionary = if has_categories { file.dictionary(leaf, spans[0].start) } else { Ok(None) };
            let Some(categories) = dictionary.map_err(io::Error::other)? else {
                group
                    .add(|out| file.copy_column(leaf, spans, out).map_err(io::Error::other)?.map_err(into_io_error))?;
                continue;
            };
            let mut chunk = CategoryChunk::new(&self.leaves[leaf], categories);
            file.show_strings(leaf, spans, &mut |rows| chunk.add(&rows)).map_err(io::Error::other)?;
            chunk.write(&mut group)?;
        }
        for (column, leaf) in self.added.iter().zip(&self.leaves[self.has_categories.len()..]) {
            write_added(column, leaf, &self.values, spans, &mut group)?;
        }
        group.finish()
    }

    pub fn finish(self) -> io::Result<()> {
        self.writer.finish()
    }
}

fn write_added(
    column: &AddedColumn,
    leaf: &ColumnDescPtr,
    values: &InputValues,
    spans: &[Range<usize>],
    group: &mut RowGroup<'_, '_>,
) -> io::Result<()> {
    let rows = spans.iter().map(Range::len).sum();
    let is_present = matches!(column.kind, Kind::Index(_)) || values.text(column).is_some();
    let definitions = &vec![i16::from(is_present); rows];
    let written = |count: Result<usize, ParquetError>| count.map(|_| ()).map_err(into_io_error);
    match &column.kind {
        Kind::Index(_) => {
            group.add(|out| written(out.typed::<Int64Type>().write_batch(&values.ids(spans), Some(definitions), None)))
        }
        Kind::Numbers => {
            let numbers = values.number(column).map_or(Vec::new(), |number| vec![number; rows]);
            group.add(|out| written(out.typed::<Int32Type>().write_batch(&numbers, Some(definitions), None)))
        }
        Kind::Categories(all) => {
            let texts = values.text(column).map_or(Vec::new(), |text| vec![text.as_bytes(); rows]);
            let mut chunk = CategoryChunk::new(leaf, all.iter().map(|value| value.as_bytes().to_vec()).collect());
            chunk.add(&StoredStrings { values: &texts, definitions, repetitions: &[] });
            chunk.write(group)
        }
    }
}

/// pyarrow marks categories in its Arrow schema, and fastparquet only in pandas' metadata.
fn find_categories(first: &Schema, arrow: Option<&ArrowColumns>, leaves: &[ColumnDescPtr]) -> Vec<bool> {
    let arrow_leaves = arrow.map(ArrowColumns::leaves).unwrap_or_default();
    let pandas = pandas::parse(&metadata(first));
    let described = pandas["columns"].as_array().into_iter().flatten();
    let categorical: Vec<_> =
        described.filter(|it| it["pandas_type"] == "categorical").map(|it| &it["field_name"]).collect();
    let has_categories = |(number, leaf): (usize, &ColumnDescPtr)| {
        let field = arrow_leaves.get(number).and_then(|path| path.last());
        let is_dictionary = field.is_some_and(|field| matches!(field.data_type(), DataType::Dictionary(..)));
        let is_categorical = categorical.iter().any(|name| **name == leaf.path().string());
        leaf.physical_type() == Physical::BYTE_ARRAY && (is_dictionary || is_categorical)
    };
    leaves.iter().enumerate().map(has_categories).collect()
}

/// The output's schema. Its metadata is the first input's, byte for byte, unless something must change.
fn extend(
    first: &Schema,
    stored: &ParquetSchema,
    arrow: Option<&ArrowColumns>,
    added: &[AddedColumn],
) -> io::Result<ParquetSchema> {
    let description = added::new_description(&metadata(first), added);
    if added.is_empty() && description.is_none() {
        return Ok(stored.clone());
    }
    let mut entries = stored.metadata.clone().unwrap_or_default();
    let mut replace = |key: &str, value: String| {
        entries.retain(|entry| entry.key != key);
        entries.push(KeyValue::new(key.to_owned(), value));
    };
    if let Some(arrow) = arrow {
        if arrow.has_wide_integers {
            return Err(io::Error::other("no column can be added beside one of 128-bit integers; cast that one"));
        }
        let message = schema_message(&added::extend(&arrow.schema, added, description.as_deref()))?;
        replace(ArrowColumns::PARQUET_KEY, BASE64_STANDARD.encode(message));
    }
    if let Some(description) = description {
        replace(pandas::KEY, description);
    }
    let mut fields = stored.root.get_fields().to_vec();
    for column in added {
        fields.push(Arc::new(stored_type(column).map_err(into_io_error)?));
    }
    let root = Type::group_type_builder(stored.root.name()).with_fields(fields).build().map_err(into_io_error)?;
    Ok(ParquetSchema { root: Arc::new(root), metadata: Some(entries), codecs: stored.codecs.clone() })
}

fn stored_type(column: &AddedColumn) -> Result<Type, ParquetError> {
    let (physical, logical) = match column.kind {
        Kind::Index(_) => (Physical::INT64, None),
        Kind::Numbers => (Physical::INT32, None),
        Kind::Categories(_) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
    };
    let builder = Type::primitive_type_builder(&column.name, physical);
    builder.with_repetition(Repetition::OPTIONAL).with_logical_type(logical).build()
}
