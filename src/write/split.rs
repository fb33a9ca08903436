//! Copies some of the inputs' records to one output, with every column and in the format that they came in.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::Destination;
#[cfg(feature = "arrow")]
use super::columnar::ArrowCopy;
#[cfg(feature = "parquet")]
use super::columnar::ParquetCopy;
use super::json_document::DocumentWriter;
use super::numpy::NumpyWriter;
use super::plan::SplitPlan;
use super::row_copier::RowCopier;
use super::text::{Encoder, TextWriter};
use crate::records::{Dialect, FormatSchema, Layout, Original};

pub(crate) struct Splitter<'o>(Format<'o>);

enum Format<'o> {
    Text(TextWriter<'o>),
    Document(DocumentWriter<'o>),
    Numpy(Box<RowCopier<NumpyWriter<'o>>>),
    #[cfg(feature = "arrow")]
    Arrow(Box<RowCopier<ArrowCopy<'o>>>),
    #[cfg(feature = "parquet")]
    Parquet(Box<RowCopier<ParquetCopy<'o>>>),
}

impl<'o> Splitter<'o> {
    /// Starts an output in the format of `layout`. `plan` must have taken all inputs that add to it.
    #[cfg_attr(not(feature = "arrow"), expect(unused_variables))]
    pub fn begin(layout: &Layout, plan: &SplitPlan, out: Destination<'o>) -> io::Result<Splitter<'o>> {
        if layout.dialect == Dialect::Memory {
            let cause = "a table in memory has no format to be split in; select its rows by the findings";
            return Err(io::Error::other(cause));
        }
        let opening = &layout.opening;
        let encoding = opening.encoding.unwrap_or_default();
        if let Some(place) = &opening.collection {
            let out = Encoder::begin(encoding, out)?;
            return Ok(Splitter(Format::Document(DocumentWriter::new(Arc::clone(&place.document), out))));
        }
        let Some(schema) = &opening.schema else {
            let header = opening.header.as_deref().unwrap_or_default();
            return Ok(Splitter(Format::Text(TextWriter::begin(&layout.dialect, encoding, header, out)?)));
        };
        Ok(Splitter(match &schema.format {
            FormatSchema::Numpy(stored) => Format::Numpy(RowCopier::new(NumpyWriter::begin(stored, out))),
            #[cfg(feature = "arrow")]
            FormatSchema::Arrow(stored) => {
                Format::Arrow(RowCopier::new(ArrowCopy::begin(schema, stored, &plan.columnar, out)?))
            }
            #[cfg(feature = "parquet")]
            FormatSchema::Parquet(stored, arrow) => {
                let copy = ParquetCopy::begin(schema, stored, arrow.as_ref(), &plan.columnar, out)?;
                Format::Parquet(RowCopier::new(copy))
            }
        }))
    }

    /// Called before the records of each input, the first included.
    pub fn begin_input(&mut self, layout: &Layout) -> io::Result<()> {
        match (&mut self.0, &layout.opening.collection, &layout.opening.schema) {
            (Format::Document(writer), Some(place), _) => writer.begin_collection(place),
            (Format::Numpy(copier), _, Some(schema)) => copier.begin_input(schema),
            #[cfg(feature = "arrow")]
            (Format::Arrow(copier), _, Some(schema)) => copier.begin_input(schema),
            #[cfg(feature = "parquet")]
            (Format::Parquet(copier), _, Some(schema)) => copier.begin_input(schema),
            _ => Ok(()),
        }
    }

    /// Adds the records that `spans` cover in `original`.
    pub fn write(&mut self, original: &Original, spans: &[Range<usize>]) -> io::Result<()> {
        match (&mut self.0, original) {
            (Format::Text(writer), Original::Text(text)) => {
                spans.iter().try_for_each(|span| writer.write(&text[span.clone()]))
            }
            (Format::Document(writer), Original::Text(text)) => writer.write(text, spans),
            (Format::Numpy(copier), Original::Numpy(file)) => {
                // The arrays that have no rows come from the first input, even if none of its rows go here.
                copier.writer.other_arrays.get_or_insert_with(|| file.other_arrays());
                copier.add(file, spans)
            }
            #[cfg(feature = "arrow")]
            (Format::Arrow(copier), Original::Arrow(file)) => copier.add(file, spans),
            #[cfg(feature = "parquet")]
            (Format::Parquet(copier), Original::Parquet(file)) => copier.add(file, spans),
            _ => Err(io::Error::other("an input has another format than the first")),
        }
    }

    /// Ends the output, and flushes it.
    pub fn finish(self) -> io::Result<()> {
        match self.0 {
            Format::Text(writer) => writer.finish(),
            Format::Document(writer) => writer.finish(),
            Format::Numpy(copier) => copier.finish(),
            #[cfg(feature = "arrow")]
            Format::Arrow(copier) => copier.finish(),
            #[cfg(feature = "parquet")]
            Format::Parquet(copier) => copier.finish(),
        }
    }
}
