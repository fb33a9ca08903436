//! Copies rows from Arrow inputs to an Arrow output.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, DictionaryArray, Int32Array, Int64Array, RecordBatch, StringArray};

use super::ColumnarPlan;
use super::added::{self, AddedColumn, InputValues, Kind};
use crate::records::{ArrowRows, ArrowSchema, Schema};
use crate::write::Destination;
use crate::write::arrow::ArrowWriter;

pub struct ArrowCopy<'o> {
    writer: ArrowWriter<'o>,
    added: Vec<AddedColumn>,
    /// Those of the input whose rows are being copied.
    values: InputValues,
}

impl<'o> ArrowCopy<'o> {
    /// `stored` is the format of `first`.
    pub fn begin(first: &Schema, stored: &ArrowSchema, plan: &ColumnarPlan, out: Destination<'o>) -> io::Result<Self> {
        let names: Vec<&str> = stored.columns.fields().iter().map(|field| field.name().as_str()).collect();
        let added = plan.added_columns(&names);
        let description = added::new_description(&stored.columns.metadata, &added);
        let columns = Arc::new(added::extend(&stored.columns, &added, description.as_deref()));
        let writer = ArrowWriter::begin(&ArrowSchema { columns, ..stored.clone() }, out)?;
        Ok(ArrowCopy { writer, added, values: InputValues::of(first) })
    }

    pub fn begin_input(&mut self, schema: &Schema) {
        self.values = InputValues::of(schema);
    }

    pub fn copy(&mut self, file: &dyn ArrowRows, spans: &[Range<usize>]) -> io::Result<()> {
        let stored = file.record_batch(spans).map_err(io::Error::other)?;
        let names = stored.schema_ref().fields().iter().map(|field| field.name());
        let stored_columns = names.zip(stored.columns().iter().cloned());
        let added = self.added.iter().map(|column| (&column.name, self.array(column, spans, stored.num_rows())));
        let batch = RecordBatch::try_from_iter(stored_columns.chain(added)).map_err(io::Error::other)?;
        self.writer.write(&batch, &file.batch_metadata(spans[0].start).map_err(io::Error::other)?)
    }

    fn array(&self, column: &AddedColumn, spans: &[Range<usize>], rows: usize) -> ArrayRef {
        match &column.kind {
            Kind::Index(_) => Arc::new(Int64Array::from(self.values.ids(spans))),
            Kind::Numbers => Arc::new(Int32Array::from(vec![self.values.number(column); rows])),
            Kind::Categories(all) => {
                let key = all.iter().position(|value| Some(value.as_str()) == self.values.text(column));
                let keys = Int32Array::from(vec![key.map(|key| key as i32); rows]);
                Arc::new(DictionaryArray::new(keys, Arc::new(StringArray::from_iter_values(all))))
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        self.writer.finish()
    }
}
