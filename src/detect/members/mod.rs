//! The members of a folder or an archive that hold no dataset.

mod no_data;
mod shards;

pub(crate) use no_data::GridSigns;
pub(crate) use shards::{DataNames, Gridless, MemberFormat};
