//! A split's way back to the rows of an input.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

#[cfg(feature = "arrow")]
use crate::error::Error;
use crate::io::Region;

/// What a batch's records were read from. A record's span is its bytes in the text, or its row in the file.
pub(crate) enum Original {
    Text(Vec<u8>),
    Numpy(Arc<dyn NumpyRows>),
    #[cfg(feature = "arrow")]
    Arrow(Arc<dyn ArrowRows>),
    #[cfg(feature = "parquet")]
    Parquet(Arc<dyn ParquetRows>),
}

/// A file whose rows are copied one part at a time, such as a row group. The spans that its other
/// methods take are in order, are not empty, and all lie in one part.
pub(crate) trait InParts: Send + Sync {
    /// Where the part that has `row` ends.
    fn end_of_part(&self, row: usize) -> usize;
}

pub(crate) trait NumpyRows: InParts {
    /// Writes the elements of some rows of one array, in C order.
    fn copy_array(&self, array: usize, spans: &[Range<usize>], out: &mut dyn Write) -> io::Result<()>;

    fn other_arrays(&self) -> Vec<OtherArray>;
}

#[cfg(feature = "arrow")]
pub(crate) trait ArrowRows: InParts {
    fn record_batch(&self, spans: &[Range<usize>]) -> Result<arrow_array::RecordBatch, Error>;

    /// That of the batch that has `row`.
    fn batch_metadata(&self, row: usize) -> Result<arrow_schema::Metadata, Error>;
}

#[cfg(feature = "parquet")]
pub(crate) trait ParquetRows: InParts {
    /// Writes some rows of one leaf column with the values as they are stored. The outer error is
    /// from reading them, and the inner one from writing.
    fn copy_column(
        &self,
        leaf: usize,
        spans: &[Range<usize>],
        out: &mut parquet::file::writer::SerializedColumnWriter<'_>,
    ) -> Result<parquet::errors::Result<()>, Error>;

    /// The dictionary page of a leaf column of strings, in the row group that has `row`, if there is one.
    fn dictionary(&self, leaf: usize, row: usize) -> Result<Option<Vec<Vec<u8>>>, Error>;

    /// Shows `visit` some rows of a leaf column of strings, a few at a time.
    fn show_strings(
        &self,
        leaf: usize,
        spans: &[Range<usize>],
        visit: &mut dyn FnMut(StoredStrings<'_>),
    ) -> Result<(), Error>;
}

/// Whole rows of a leaf column, as Parquet stores them. A column that needs no levels of a kind has none.
#[cfg(feature = "parquet")]
pub(crate) struct StoredStrings<'a> {
    /// Without the nulls.
    pub values: &'a [&'a [u8]],
    pub definitions: &'a [i16],
    pub repetitions: &'a [i16],
}

/// An array of an `.npz` archive that has no row for each record, such as a version or a vocabulary.
#[derive(Clone)]
pub(crate) struct OtherArray {
    pub name: String,
    /// Its whole `.npy` file.
    pub file: Region,
}
