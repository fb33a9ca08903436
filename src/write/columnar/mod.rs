//! Splits Parquet and Arrow files. They hold some of their data outside their rows, which a split must keep too.
//!
//! | Outside the rows | A split | In |
//! |---|---|---|
//! | Types that only the metadata has | Refuses inputs that differ in them | `types.rs` |
//! | pandas' index, if it is a range | Stores it as a column | `added.rs` |
//! | Partitions, such as the folder `level=easy` | Stores each as a column | `added.rs` |
//! | The order of a Parquet column's categories | Keeps the dictionary page | `categories.rs` |

mod added;
mod arrow_copy;
#[cfg(feature = "parquet")]
mod categories;
#[cfg(feature = "parquet")]
mod parquet_copy;
mod plan;
mod types;

pub use arrow_copy::ArrowCopy;
#[cfg(feature = "parquet")]
pub use parquet_copy::ParquetCopy;
pub use plan::ColumnarPlan;
