//! Copies rows from Parquet inputs to a Parquet output, a row group at a time.
//!
//! A *leaf* is a column as Parquet stores it. A list has one, and a struct has one for each member.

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

use super::added::{self, AddedColumn, AddedType, InputValues};
use super::categories::CategoryChunk;
use super::plan::ColumnarPlan;
use crate::records::pandas::{self, Description};
use crate::records::{ArrowColumns, ParquetRows, ParquetSchema, Schema, StoredStrings};
use crate::write::Destination;
use crate::write::arrow::schema_message;
use crate::write::parquet::{ParquetWriter, RowGroup, into_io_error};
use crate::write::row_copier::CopyRows;

pub struct ParquetCopy<'o> {
    writer: ParquetWriter<'o>,
    /// The leaves of the inputs, and then one for each added column.
    leaves: Vec<ColumnDescPtr>,
    /// For each leaf of the inputs, whether readers take its categories from its dictionary page.
    has_categories: Vec<bool>,
    added: Vec<AddedColumn>,
    /// What the current input gives to the added columns.
    values: InputValues,
}

impl<'o> ParquetCopy<'o> {
    /// `first` is the schema of the first input. `stored` is its Parquet part, and `arrow` its Arrow schema, if any.
    pub fn begin(
        first: &Schema,
        stored: &ParquetSchema,
        arrow: Option<&ArrowColumns>,
        plan: &ColumnarPlan,
        out: Destination<'o>,
    ) -> io::Result<Self> {
        let names: Vec<&str> = stored.root.get_fields().iter().map(|field| field.name()).collect();
        let added = plan.added_columns(&names);
        let schema = output_schema(first, stored, arrow, &added)?;
        let leaves = SchemaDescriptor::new(Arc::clone(&schema.root)).columns().to_vec();
        let has_categories = find_categories(first, arrow, &leaves[..leaves.len() - added.len()]);
        let writer = ParquetWriter::begin(&schema, out)?;
        Ok(ParquetCopy { writer, leaves, has_categories, added, values: InputValues::of(first) })
    }
}

impl CopyRows for ParquetCopy<'_> {
    type File = dyn ParquetRows;

    fn begin_input(&mut self, schema: &Schema) {
        self.values = InputValues::of(schema);
    }

    fn copy_rows(&mut self, file: &dyn ParquetRows, spans: &[Range<usize>]) -> io::Result<()> {
        let mut group = self.writer.begin_row_group()?;
        let (stored_leaves, added_leaves) = self.leaves.split_at(self.has_categories.len());
        for (number, leaf) in stored_leaves.iter().enumerate() {
            if self.has_categories[number]
                && let Some(categories) = file.dictionary(number, spans[0].start).map_err(io::Error::other)?
            {
                let mut chunk = CategoryChunk::new(leaf, categories);
                file.show_strings(number, spans, &mut |rows| chunk.add(&rows)).map_err(io::Error::other)?;
                chunk.write(&mut group)?;
            } else {
                group.add(|out| {
                    let written = file.copy_column(number, spans, out).map_err(io::Error::other)?;
                    written.map_err(into_io_error)
                })?;
            }
        }
        for (column, leaf) in self.added.iter().zip(added_leaves) {
            write_added(column, leaf, &self.values, spans, &mut group)?;
        }
        group.finish()
    }

    fn finish(self) -> io::Result<()> {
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
    let is_present = matches!(column.added_type, AddedType::Index(_)) || values.text(column).is_some();
    // The definition level is 1 for a value, and 0 for a null.
    let definitions = &vec![i16::from(is_present); rows];
    let written = |count: Result<usize, ParquetError>| count.map(|_| ()).map_err(into_io_error);
    match &column.added_type {
        AddedType::Index(_) => {
            group.add(|out| written(out.typed::<Int64Type>().write_batch(&values.ids(spans), Some(definitions), None)))
        }
        AddedType::Numbers => {
            let numbers = values.number(column).map_or(Vec::new(), |number| vec![number; rows]);
            group.add(|out| written(out.typed::<Int32Type>().write_batch(&numbers, Some(definitions), None)))
        }
        AddedType::Categories(all) => {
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
    let pandas = Description::of(&first.file_metadata());
    let has_categories = |(number, leaf): (usize, &ColumnDescPtr)| {
        let field = arrow_leaves.get(number).and_then(|path| path.last());
        let is_dictionary = field.is_some_and(|field| matches!(field.data_type(), DataType::Dictionary(..)));
        let is_categorical = pandas.is_categorical(&leaf.path().string());
        leaf.physical_type() == Physical::BYTE_ARRAY && (is_dictionary || is_categorical)
    };
    leaves.iter().enumerate().map(has_categories).collect()
}

/// The output's schema. Its metadata is the first input's, byte for byte, unless something must change.
fn output_schema(
    first: &Schema,
    stored: &ParquetSchema,
    arrow: Option<&ArrowColumns>,
    added: &[AddedColumn],
) -> io::Result<ParquetSchema> {
    let description = added::new_description(&first.file_metadata(), added);
    if added.is_empty() && description.is_none() {
        return Ok(stored.clone());
    }
    let mut entries = stored.metadata.clone().unwrap_or_default();
    let mut replace = |key: &str, value: String| {
        entries.retain(|entry| entry.key != key);
        entries.push(KeyValue::new(key.to_owned(), value));
    };
    if let Some(arrow) = arrow {
        // The Arrow schema must be written anew, and arrow-rs has no such type.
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
    let (physical, logical) = match column.added_type {
        AddedType::Index(_) => (Physical::INT64, None),
        AddedType::Numbers => (Physical::INT32, None),
        AddedType::Categories(_) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
    };
    let builder = Type::primitive_type_builder(&column.name, physical);
    builder.with_repetition(Repetition::OPTIONAL).with_logical_type(logical).build()
}
