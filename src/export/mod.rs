//! Makes a new dataset of the records that pass a check.
//!
//! An export adds to each stage of a check:
//!
//! | Stage | It |
//! |---|---|
//! | Before the run | Looks at every input, and settles the columns and their types in a [`Plan`] |
//! | Commit | Numbers the records that pass, and draws the sample: [`Selector`] |
//! | Render | Gathers each record's values, finds its side, makes its copies and encodes them: [`Renderer`] |
//! | Deliver | Writes that, or holds the records of a sample until the end: [`Outputs`] |

mod columns;
mod context;
mod encoder;
mod outputs;
mod plan;
mod render;
mod sample;
mod settings;
mod sides;
mod source;

pub use columns::ColumnList;
pub(crate) use context::Context;
pub(crate) use outputs::Outputs;
pub(crate) use plan::Plan;
pub(crate) use render::{Rendered, Renderer};
pub(crate) use sample::{Selection, Selector};
pub use settings::Export;
pub use sides::Shares;
