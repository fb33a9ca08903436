//! Copies rows from Arrow inputs to an Arrow output.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, DictionaryArray, Int32Array, Int64Array, RecordBatch, StringArray};

use super::added::{self, AddedColumn, AddedType, InputValues};
use super::plan::ColumnarPlan;
use crate::records::{ArrowRows, ArrowSchema, Schema};
use crate::write::Destination;
use crate::write::arrow::ArrowWriter;
use crate::write::row_copier::CopyRows;

pub struct ArrowCopy<'o> {
    writer: ArrowWriter<'o>,
    added: Vec<AddedColumn>,
    /// What the current input gives to the added columns.
    values: InputValues,
}

impl<'o> ArrowCopy<'o> {
    /// `first` is the schema of the first input, and `stored` is its Arrow part.
    pub fn begin(first: &Schema, stored: &ArrowSchema, plan: &ColumnarPlan, out: Destination<'o>) -> io::Result<Self> {
        let names: Vec<&str> = stored.columns.fields().iter().map(|field| field.name().as_str()).collect();
        let added = plan.added_columns(&names);
        let description = added::new_description(&stored.columns.metadata, &added);
        let columns = Arc::new(added::extend(&stored.columns, &added, description.as_deref()));
        let writer = ArrowWriter::begin(&ArrowSchema { columns, ..stored.clone() }, out)?;
        Ok(ArrowCopy { writer, added, values: InputValues::of(first) })
    }

    fn added_array(&self, column: &AddedColumn, spans: &[Range<usize>], rows: usize) -> ArrayRef {
        match &column.added_type {
            AddedType::Index(_) => Arc::new(Int64Array::from(self.values.ids(spans))),
            AddedType::Numbers => Arc::new(Int32Array::from(vec![self.values.number(column); rows])),
            AddedType::Categories(all) => {
                let key = all.iter().position(|value| Some(value.as_str()) == self.values.text(column));
                let keys = Int32Array::from(vec![key.map(|key| key as i32); rows]);
                Arc::new(DictionaryArray::new(keys, Arc::new(StringArray::from_iter_values(all))))
            }
        }
    }
}

impl CopyRows for ArrowCopy<'_> {
    type File = dyn ArrowRows;

    fn begin_input(&mut self, schema: &Schema) {
        self.values = InputValues::of(schema);
    }

    fn copy_rows(&mut self, file: &dyn ArrowRows, spans: &[Range<usize>]) -> io::Result<()> {
        let stored = file.record_batch(spans).map_err(io::Error::other)?;
        let names = stored.schema_ref().fields().iter().map(|field| field.name());
        let stored_columns = names.zip(stored.columns().iter().cloned());
        let added = self.added.iter().map(|column| (&column.name, self.added_array(column, spans, stored.num_rows())));
        let batch = RecordBatch::try_from_iter(stored_columns.chain(added)).map_err(io::Error::other)?;
        let metadata = file.batch_metadata(spans[0].start).map_err(io::Error::other)?;
        self.writer.write(&batch, &metadata)
    }

    fn finish(self) -> io::Result<()> {
        self.writer.finish()
    }
}
