//! Copies some of the inputs' records to one output, with every column and in the format that they came in.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::Destination;
#[cfg(feature = "arrow")]
use super::arrow::ArrowWriter;
use super::json_document::DocumentWriter;
use super::numpy::NumpyWriter;
#[cfg(feature = "parquet")]
use super::parquet::{self, ParquetWriter};
use super::text::{Encoder, TextWriter};
#[cfg(feature = "arrow")]
use crate::records::ArrowRows;
#[cfg(feature = "parquet")]
use crate::records::ParquetRows;
use crate::records::{Dialect, InParts, Layout, NumpyRows, Original, Schema};

pub(crate) struct Splitter<'o>(Format<'o>);

enum Format<'o> {
    Text(TextWriter<'o>),
    Document(DocumentWriter<'o>),
    Numpy(Box<RowCopier<NumpyWriter<'o>>>),
    #[cfg(feature = "arrow")]
    Arrow(Box<RowCopier<ArrowWriter<'o>>>),
    #[cfg(feature = "parquet")]
    Parquet(Box<RowCopier<ParquetWriter<'o>>>),
}

impl<'o> Splitter<'o> {
    /// Starts an output in the format of `layout`. All inputs that add to it must have a like one.
    pub fn begin(layout: &Layout, out: Destination<'o>) -> io::Result<Splitter<'o>> {
        if layout.dialect == Dialect::Memory {
            let cause = "a table in memory has no format to be split in; select its rows by the findings";
            return Err(io::Error::other(cause));
        }
        let opening = &layout.opening;
        if let Some(place) = &opening.collection {
            let out = Encoder::begin(opening.encoding.unwrap_or_default(), out)?;
            return Ok(Splitter(Format::Document(DocumentWriter::new(Arc::clone(&place.document), out))));
        }
        Ok(Splitter(match &opening.schema {
            None => {
                let encoding = opening.encoding.unwrap_or_default();
                let header = opening.header.as_deref().unwrap_or_default();
                Format::Text(TextWriter::begin(&layout.dialect, encoding, header, out)?)
            }
            Some(Schema::Numpy(schema)) => Format::Numpy(RowCopier::new(NumpyWriter::begin(schema, out))),
            #[cfg(feature = "arrow")]
            Some(Schema::Arrow(schema)) => {
                for field in schema.columns.fields() {
                    crate::array::ArrowField::new(field).verify_readable().map_err(io::Error::other)?;
                }
                Format::Arrow(RowCopier::new(ArrowWriter::begin(schema, out)?))
            }
            #[cfg(feature = "parquet")]
            Some(Schema::Parquet(schema)) => Format::Parquet(RowCopier::new(ParquetWriter::begin(schema, out)?)),
        }))
    }

    /// Called before the records of each input, the first included.
    pub fn begin_input(&mut self, layout: &Layout) -> io::Result<()> {
        match (&mut self.0, &layout.opening.collection) {
            (Format::Document(writer), Some(place)) => writer.begin_collection(place),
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
impl CopyRows for ArrowWriter<'_> {
    type File = dyn ArrowRows;

    fn copy_rows(&mut self, file: &dyn ArrowRows, spans: &[Range<usize>]) -> io::Result<()> {
        self.write(&file.record_batch(spans).map_err(io::Error::other)?)
    }
}

#[cfg(feature = "parquet")]
impl CopyRows for ParquetWriter<'_> {
    type File = dyn ParquetRows;

    fn copy_rows(&mut self, file: &dyn ParquetRows, spans: &[Range<usize>]) -> io::Result<()> {
        self.write_row_group(|leaf, out| {
            let written = file.copy_column(leaf, spans, out).map_err(io::Error::other)?;
            written.map_err(parquet::into_io_error)
        })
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
