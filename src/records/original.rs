//! What a split needs from an input: the schema of its columns, and a way back to its rows.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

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
    fn record_batch(&self, spans: &[Range<usize>]) -> Result<arrow_array::RecordBatch, crate::error::Error>;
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
    ) -> Result<parquet::errors::Result<()>, crate::error::Error>;
}

/// An array of an `.npz` archive that has no row for each record, such as a version or a vocabulary.
#[derive(Clone)]
pub(crate) struct OtherArray {
    pub name: String,
    /// Its whole `.npy` file.
    pub file: Region,
}

/// The columns of a binary format, and how a file of them is written.
#[derive(Clone, Debug)]
pub(crate) enum Schema {
    Numpy(NumpySchema),
    #[cfg(feature = "arrow")]
    Arrow(ArrowSchema),
    #[cfg(feature = "parquet")]
    Parquet(ParquetSchema),
}

/// Schemas are equal if their rows can go into one file. Their codecs and the files' own metadata may differ.
impl PartialEq for Schema {
    fn eq(&self, other: &Schema) -> bool {
        match (self, other) {
            (Schema::Numpy(one), Schema::Numpy(other)) => one.arrays == other.arrays,
            #[cfg(feature = "arrow")]
            (Schema::Arrow(one), Schema::Arrow(other)) => one.has_same_columns(other) && one.is_file == other.is_file,
            #[cfg(feature = "parquet")]
            (Schema::Parquet(one), Schema::Parquet(other)) => one.root.get_fields() == other.root.get_fields(),
            #[cfg(any(feature = "arrow", feature = "parquet"))]
            _ => false,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct NumpySchema {
    pub arrays: Vec<NumpyArrayType>,
    /// How an `.npz` archive stores its members. `None` for an `.npy` file, which has one array.
    pub archive: Option<zip::CompressionMethod>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NumpyArrayType {
    pub name: String,
    /// The type of its elements as NumPy writes it, such as `<i8`.
    pub descr: String,
    pub row_shape: Vec<usize>,
}

#[cfg(feature = "arrow")]
#[derive(Clone, Debug)]
pub(crate) struct ArrowSchema {
    pub columns: arrow_schema::SchemaRef,
    /// Whether it is Arrow's file format, with a footer, and not its stream format.
    pub is_file: bool,
    pub codec: Option<arrow_ipc::CompressionType>,
    /// Whether dictionaries grow by deltas. Not every program reads those.
    pub has_deltas: bool,
}

#[cfg(feature = "arrow")]
impl ArrowSchema {
    fn has_same_columns(&self, other: &ArrowSchema) -> bool {
        // arrow-rs leaves out of its comparison whether a dictionary's categories are ordered.
        let orders = |schema: &ArrowSchema| -> Vec<Option<bool>> {
            schema.columns.flattened_fields().iter().map(|field| field.dict_is_ordered()).collect()
        };
        self.columns.fields() == other.columns.fields() && orders(self) == orders(other)
    }
}

#[cfg(feature = "parquet")]
#[derive(Clone, Debug)]
pub(crate) struct ParquetSchema {
    pub root: parquet::schema::types::TypePtr,
    /// Arrow and pandas keep their own types here.
    pub metadata: Option<Vec<parquet::file::metadata::KeyValue>>,
    /// The codec of each leaf column.
    pub codecs: Vec<(parquet::schema::types::ColumnPath, parquet::basic::Compression)>,
}
