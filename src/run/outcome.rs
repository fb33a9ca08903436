//! What reading one dataset came to.

use crate::error::Error;
use crate::records::{Counts, OtherGrid};

pub struct Outcome {
    pub counts: Counts,
    /// In the order of their records.
    pub other_grids: Vec<OtherGrid>,
    /// What kept the input from being read in full.
    pub failure: Option<Error>,
    /// What `deliver` failed with. It has stopped the run.
    pub output_failure: Option<Error>,
}
