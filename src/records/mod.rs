//! The seam between formats and checks.
//!
//! Every format is a [`Source`] of records. Its readers only find fields. The input's [`Binding`]
//! says which field has which role, and looks through the others for grids. What comes out is a
//! [`Batch`], which is all that the checks ever see.

mod batch;
mod binding;
mod collection;
mod column_values;
mod compared;
mod copier;
mod even_lines;
mod fields;
mod job_size;
mod layout;
mod original;
mod other_fields;
mod other_grids;
#[cfg(feature = "arrow")]
pub(crate) mod pandas;
mod schema;
mod source;

pub(crate) use batch::{Batch, Counts, Handling, Keep, KeptRecord, OtherGrid, Place, Record};
pub(crate) use binding::Binding;
pub(crate) use collection::{CollectionPlace, JsonDocument};
pub(crate) use column_values::ColumnValues;
pub(crate) use compared::{ComparedRecord, hash_of_cells};
pub(crate) use copier::{CopiedValues, Copier, Loss};
pub(crate) use even_lines::EvenLines;
pub(crate) use fields::{Fields, Frame};
pub(crate) use job_size::JobSize;
pub(crate) use layout::{Dialect, Layout, Opening};
#[cfg(feature = "arrow")]
pub(crate) use original::ArrowRows;
pub(crate) use original::{InParts, NumpyRows, Original, OtherArray};
#[cfg(feature = "parquet")]
pub(crate) use original::{ParquetRows, StoredStrings};
pub(crate) use other_grids::{Misfit, OtherField, Standing, Verifier};
#[cfg(feature = "parquet")]
pub(crate) use schema::ParquetSchema;
#[cfg(feature = "arrow")]
pub(crate) use schema::{ArrowColumns, ArrowSchema};
pub(crate) use schema::{Constant, FormatSchema, NumpyArrayType, NumpySchema, Schema};
pub(crate) use source::{Dataset, Reader, Source};
