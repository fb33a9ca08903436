//! Writes datasets. Each format has a writer that knows nothing of inputs. A [`Splitter`] feeds one of them with an
//! input's records as they are, and a [`TableWriter`] with the typed rows of an export.

#[cfg(feature = "arrow")]
mod arrow;
#[cfg(feature = "arrow")]
mod columnar;
mod encodings;
mod json_document;
mod numpy;
#[cfg(feature = "parquet")]
mod parquet;
mod plan;
mod row_copier;
mod split;
mod table;
mod text;

pub(crate) use encodings::Encodings;
pub(crate) use plan::SplitPlan;
pub(crate) use split::Splitter;
pub use table::ExportFormat;
pub(crate) use table::{Chunk, GridStyle, Table, TableColumn, TableWriter, Unwritable};

/// Where a writer's bytes go.
pub(crate) type Destination<'o> = &'o mut (dyn std::io::Write + Send);

/// The bytes that a writer collects before it writes to its destination.
const BUFFER_SIZE: usize = 64 << 10;
