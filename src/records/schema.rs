//! The columns of a binary format, and what else a split must know of a file before it copies any row.

use crate::detect::Request;
use crate::io::partition::{Partition, partitions};

#[derive(Clone, Debug)]
pub(crate) struct Schema {
    pub format: FormatSchema,
    #[cfg_attr(not(feature = "arrow"), allow(dead_code))]
    pub rows: u64,
    /// The columns whose values stand in the file's path.
    #[cfg_attr(not(feature = "arrow"), allow(dead_code))]
    pub partitions: Vec<Partition>,
    /// They are worked out only if the request is for a split.
    pub constants: Vec<Constant>,
    /// Why its rows cannot be copied, if there is a reason.
    pub obstacle: Option<String>,
}

impl Schema {
    pub fn new(format: FormatSchema, rows: u64, request: Request<'_>) -> Schema {
        Schema { format, rows, partitions: partitions(request.file), constants: Vec::new(), obstacle: None }
    }

    /// The keys and values that describe the whole file.
    #[cfg(feature = "arrow")]
    pub fn file_metadata(&self) -> arrow_schema::Metadata {
        match &self.format {
            FormatSchema::Numpy(_) => arrow_schema::Metadata::default(),
            FormatSchema::Arrow(arrow) => arrow.columns.metadata.clone(),
            #[cfg(feature = "parquet")]
            FormatSchema::Parquet(stored, arrow) => {
                let entries = stored.metadata.iter().flatten().filter(|entry| entry.key != ArrowColumns::PARQUET_KEY);
                let in_footer = entries.filter_map(|entry| Some((&entry.key, entry.value.as_ref()?)));
                // pyarrow prefers those in the file's Arrow schema, so they come last and replace the others.
                let in_arrow_schema = arrow.iter().flat_map(|arrow| &arrow.schema.metadata);
                in_footer.chain(in_arrow_schema).collect()
            }
        }
    }

    /// The index that pandas keeps there, if there is one.
    #[cfg(feature = "arrow")]
    pub fn range_index(&self) -> Option<super::pandas::RangeIndex> {
        super::pandas::Description::of(&self.file_metadata()).range_index(self.rows)
    }
}

/// Something that a file has once for all its rows, so that all inputs of a split must agree in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Constant {
    /// As a message calls it, such as `the array "names"`.
    pub name: String,
    pub hash: u128,
}

/// The columns, and how a file of them is written.
#[derive(Clone, Debug)]
pub(crate) enum FormatSchema {
    Numpy(NumpySchema),
    #[cfg(feature = "arrow")]
    Arrow(ArrowSchema),
    #[cfg(feature = "parquet")]
    Parquet(ParquetSchema, Option<ArrowColumns>),
}

/// Schemas are equal if they store their rows alike. Their codecs and the files' own metadata may differ.
impl PartialEq for Schema {
    fn eq(&self, other: &Schema) -> bool {
        match (&self.format, &other.format) {
            (FormatSchema::Numpy(one), FormatSchema::Numpy(other)) => one.arrays == other.arrays,
            #[cfg(feature = "arrow")]
            (FormatSchema::Arrow(one), FormatSchema::Arrow(other)) => {
                one.has_same_columns(other) && one.is_file == other.is_file
            }
            #[cfg(feature = "parquet")]
            (FormatSchema::Parquet(one, _), FormatSchema::Parquet(other, _)) => {
                one.root.get_fields() == other.root.get_fields()
            }
            #[cfg(feature = "arrow")]
            _ => false,
        }
    }
}

/// An Arrow schema as it was read, from an Arrow file or from the metadata of a Parquet file.
#[cfg(feature = "arrow")]
#[derive(Clone, Debug)]
pub(crate) struct ArrowColumns {
    pub schema: arrow_schema::SchemaRef,
    /// polars has 128-bit integers, and arrow-rs has none. They are read as decimals, and cannot be written.
    pub has_wide_integers: bool,
}

#[cfg(feature = "parquet")]
impl ArrowColumns {
    /// The key under which a Parquet file keeps its Arrow schema.
    pub const PARQUET_KEY: &str = "ARROW:schema";

    /// For each of Parquet's leaf columns, the fields on the way to it.
    pub fn leaves(&self) -> Vec<Vec<&arrow_schema::FieldRef>> {
        use arrow_schema::DataType;

        let mut leaves = Vec::new();
        let mut paths: Vec<_> = self.schema.fields().iter().rev().map(|field| vec![field]).collect();
        while let Some(path) = paths.pop() {
            let children = match path[path.len() - 1].data_type() {
                DataType::Struct(fields) => &fields[..],
                DataType::List(items)
                | DataType::LargeList(items)
                | DataType::FixedSizeList(items, _)
                | DataType::ListView(items)
                | DataType::LargeListView(items)
                | DataType::Map(items, _) => std::slice::from_ref(items),
                _ => {
                    leaves.push(path);
                    continue;
                }
            };
            paths.extend(children.iter().rev().map(|child| [&path[..], &[child]].concat()));
        }
        leaves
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
    pub footer_metadata: arrow_schema::Metadata,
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
