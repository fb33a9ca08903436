//! A model may revise its answer in rows that have words between them, as in `Row 1: 7 6 9 … (valid)`. Such rows are
//! not read as a grid, but the draft before them must not count in their place.

use crate::grid::BoxShape;
use crate::prose::{Run, is_check_of};

/// Follows the lone rows after the last answer of a text.
#[derive(Default)]
pub(super) struct Revision {
    /// The cells of the latest rows, up to a whole grid.
    rows: Vec<u8>,
    pub is_found: bool,
}

impl Revision {
    /// Call it for each run that is a new answer.
    pub fn forget(&mut self) {
        self.rows.clear();
        self.is_found = false;
    }

    /// `run` is too short to be an answer, and `answer` has the decoded cells of the last one.
    pub fn note(&mut self, run: &Run, answer: &[u8], shape: BoxShape) {
        if run.len() != shape.side() || answer.len() != shape.cells() || run.has_blank() {
            return;
        }
        if self.rows.len() == shape.cells() {
            self.rows.drain(..shape.side());
        }
        self.rows.extend(run.decoded());
        if self.rows.len() < shape.cells() {
            return;
        }
        // A revision keeps most cells. A listing of the answer's columns or boxes moves them, even if it has a slip.
        let kept = self.rows.iter().zip(answer).filter(|(new, old)| new == old).count();
        if kept == shape.cells() {
            self.is_found = false;
        } else if 3 * kept > 2 * shape.cells() && !is_check_of(&self.rows, answer, false, shape) {
            self.is_found = true;
        }
    }
}
