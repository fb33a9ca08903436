//! Writes datasets. Each format has a writer that knows nothing of inputs, and [`Splitter`] feeds
//! one of them with an input's records.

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
mod split;
mod text;

pub(crate) use encodings::Encodings;
pub(crate) use plan::SplitPlan;
pub(crate) use split::Splitter;

/// Where a writer's bytes go.
pub(crate) type Destination<'o> = &'o mut (dyn std::io::Write + Send);

/// The bytes that a writer collects before it writes to its destination.
const BUFFER_SIZE: usize = 64 << 10;
