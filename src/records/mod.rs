//! The seam between formats and checks.
//!
//! Every format is a [`Source`] of records. Its readers only find fields. The input's [`Binding`]
//! says which field has which role, and looks through the others for grids. What comes out is a
//! [`Batch`], which is all that the checks ever see.

mod batch;
mod binding;
mod layout;
mod other_grids;
mod pace;
mod source;
mod stop_reason;
mod watch;

pub(crate) use batch::{Batch, Counts, Handling, Held, Keep, PassedOver, Place, Record};
pub(crate) use binding::{Binding, Fields, Frame};
pub(crate) use layout::{Dialect, JoinColumn, Layout, Opening};
pub(crate) use other_grids::{Expected, Misfit, OtherField, Standing, Verifier};
pub(crate) use pace::Pace;
pub(crate) use source::{Dataset, Reader, Source, Splitter};
