//! Which column is which. Every format decides it here, from a sample of its first records.
//!
//! The rules are there to stop false passes: where a guess could leave grids unchecked, the run
//! stops and names the setting that settles it.

pub(crate) mod cells;
mod failure;
mod label;
mod names;
mod own_size;
mod profile;
mod refusal;
mod request;
mod roles;
mod sample;
mod size;

pub(crate) use failure::{is_failure_word, mentions_failure, reports_failure};
pub(crate) use label::stands_for_a_grid;
pub(crate) use names::{Meaning, Name, is_null_word};
pub(crate) use own_size::{Spellings, Values, has_sound_references, other_size, own_spellings};
pub(crate) use profile::{Profile, SHORT};
pub(crate) use refusal::{Refusal, list};
pub(crate) use request::{BySlot, Purpose, Request, Slot};
pub(crate) use roles::{Roles, assign};
pub(crate) use sample::{SAMPLE, Sample};
pub(crate) use size::choose_size;
