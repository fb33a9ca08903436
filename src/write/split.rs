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
use super::text::{Encoder, TextWriter};
#[cfg(feature = "arrow")]
use crate::records::ArrowRows;
#[cfg(feature = "parquet")]
use crate::records::ParquetRows;
use crate::records::{Dialect, FormatSchema, InParts, Layout, NumpyRows, Original, Schema};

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
        if let Some(place) = &opening.collection {
            let out = Encoder::begin(opening.encoding.unwrap_or_default(), out)?;
            return Ok(Splitter(Format::Document(DocumentWriter::new(Arc::clone(&place.document), out))));
        }
        let Some(schema) = &opening.schema else {
            let encoding = opening.encoding.unwrap_or_default();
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
                // They come from the first input, even if none of its rows go here.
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
            Format::Numpy(copier) => copier.into_writer()?.finish(),
            #[cfg(feature = "arrow")]
            Format::Arrow(copier) => copier.into_writer()?.finish(),
            #[cfg(feature = "parquet")]
            Format::Parquet(copier) => copier.into_writer()?.finish(),
        }
    }
}

/// A writer that can take its rows from files of its own format.
trait CopyRows {
    type File: InParts + ?Sized;

    /// Called before the rows of each input.
    fn begin_input(&mut self, _: &Schema) {}

    fn copy_rows(&mut self, file: &Self::File, spans: &[Range<usize>]) -> io::Result<()>;
}

impl CopyRows for NumpyWriter<'_> {
    type File = dyn NumpyRows;

    fn copy_rows(&mut self, file: &dyn NumpyRows, spans: &[Range<usize>]) -> io::Result<()> {
        let count = spans.iter().map(Range::len).sum();
        self.write_rows(count, |array, out| file.copy_array(array, spans, out))
    }
}

#[cfg(feature = "arrow")]
impl CopyRows for ArrowCopy<'_> {
    type File = dyn ArrowRows;

    fn begin_input(&mut self, schema: &Schema) {
        ArrowCopy::begin_input(self, schema);
    }

    fn copy_rows(&mut self, file: &dyn ArrowRows, spans: &[Range<usize>]) -> io::Result<()> {
        self.copy(file, spans)
    }
}

#[cfg(feature = "parquet")]
impl CopyRows for ParquetCopy<'_> {
    type File = dyn ParquetRows;

    fn begin_input(&mut self, schema: &Schema) {
        ParquetCopy::begin_input(self, schema);
    }

    fn copy_rows(&mut self, file: &dyn ParquetRows, spans: &[Range<usize>]) -> io::Result<()> {
        self.copy(file, spans)
    }
}

/// Collects rows until a part of the input is complete, and then copies them. The output is thus
/// the same however the work was divided among threads.
struct RowCopier<W: CopyRows> {
    writer: W,
    part: Option<Part<W::File>>,
}

/// The rows of one part that wait to be copied.
struct Part<F: ?Sized> {
    file: Arc<F>,
    end: usize,
    spans: Vec<Range<usize>>,
}

impl<W: CopyRows> RowCopier<W> {
    fn new(writer: W) -> Box<RowCopier<W>> {
        Box::new(RowCopier { writer, part: None })
    }

    fn begin_input(&mut self, schema: &Schema) -> io::Result<()> {
        self.copy_part()?;
        self.writer.begin_input(schema);
        Ok(())
    }

    fn add(&mut self, file: &Arc<W::File>, spans: &[Range<usize>]) -> io::Result<()> {
        for span in spans {
            let mut start = span.start;
            while start < span.end {
                let part = self.part_with(file, start)?;
                let end = span.end.min(part.end);
                match part.spans.last_mut() {
                    Some(last) if last.end == start => last.end = end,
                    _ => part.spans.push(start..end),
                }
                start = end;
            }
        }
        Ok(())
    }

    /// The part that has `row`. If that is a new one, the earlier one is copied first.
    fn part_with(&mut self, file: &Arc<W::File>, row: usize) -> io::Result<&mut Part<W::File>> {
        let is_current = self.part.as_ref().is_some_and(|part| Arc::ptr_eq(&part.file, file) && row < part.end);
        if !is_current {
            self.copy_part()?;
        }
        let new_part = || Part { file: Arc::clone(file), end: file.end_of_part(row), spans: Vec::new() };
        Ok(self.part.get_or_insert_with(new_part))
    }

    fn copy_part(&mut self) -> io::Result<()> {
        match self.part.take() {
            Some(part) => self.writer.copy_rows(&part.file, &part.spans),
            None => Ok(()),
        }
    }

    /// Copies the last part.
    fn into_writer(mut self) -> io::Result<W> {
        self.copy_part()?;
        Ok(self.writer)
    }
}
