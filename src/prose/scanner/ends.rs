//! Adds the pending cells to the run, and ends the run. Only then is it clear which marks were blanks.

use smallvec::SmallVec;

use super::{Drawing, Scanner};
use crate::prose::restated::is_check_of;
use crate::prose::run::OUT_OF_RANGE;

/// What follows the pending cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Next {
    Word,
    LineEnd,
}

impl Scanner<'_> {
    /// A word ends the run.
    pub(super) fn pass_word(&mut self) {
        // Most words follow a word, or a number that is part of the sentence.
        if self.run.cells.is_empty() && self.pending.len() < self.side && !self.in_list {
            self.pending.clear();
        } else {
            self.settle_pending(Next::Word);
        }
        self.end_run();
        self.after_word = true;
        self.in_list = false;
    }

    /// The pending cells join the run, start a new one, or are dropped as part of a sentence.
    #[inline]
    pub(super) fn settle_pending(&mut self, next: Next) {
        let is_among_words = next == Next::Word || self.after_word;
        let with_markup = self.pending.len();
        drop_markup(&mut self.pending.cells, self.side);
        if self.pending.len() != with_markup {
            self.pending.item_ends.clear();
        }
        // `needs 4, 5 and 9.` above a grid, or `2 checks done` below it, is no part of the grid.
        if is_among_words && self.pending.len() < self.side && !self.in_list {
            self.pending.clear();
        }
        let is_lone_row = !is_among_words && self.pending.len() == self.side;
        if self.run.len() >= self.grid_cells && !is_lone_row {
            self.end_run();
        }
        self.run.take_from(&mut self.pending);
    }

    #[inline]
    pub(super) fn end_run(&mut self) {
        // Most runs in prose are empty.
        if self.run.cells.is_empty() {
            self.drawing.has_heading = false;
            self.drawing.has_labels = false;
            self.drawing.has_ticks = false;
            self.drawing.dash_rows.clear();
        } else {
            self.visit_run();
        }
        self.run.clear();
    }

    /// Shows the run to `visit`, unless it has no digit or only goes over an earlier grid.
    #[inline(never)]
    fn visit_run(&mut self) {
        let drawing = std::mem::take(&mut self.drawing);
        drop_last_punctuation(&mut self.run.cells, self.grid_cells);
        self.apply_drawing(&drawing);
        let cells = &self.run.cells;
        let has_digit = cells.iter().any(|cell| matches!(cell, b'0'..=b'9' | b'A'..=b'P' | &OUT_OF_RANGE));
        let is_check = (drawing.has_labels || drawing.has_ticks)
            && is_check_of(cells, &self.last_grid, drawing.has_ticks, self.spelling.shape);
        if has_digit && !is_check {
            (self.visit)(&self.run);
            if cells.len() == self.grid_cells {
                self.last_grid = SmallVec::from_slice(cells);
            }
        }
    }

    /// A heading could be the first row, and a rule could be a row of blanks. Each is read so that the grid is whole.
    #[inline]
    fn apply_drawing(&mut self, drawing: &Drawing) {
        if drawing.has_heading && self.run.len() == self.grid_cells + self.side {
            self.run.remove_first(self.side);
        }
        let in_dash_rows = self.side * drawing.dash_rows.len();
        if in_dash_rows > 0 && self.run.len() + in_dash_rows == self.grid_cells {
            self.run.insert_blank_rows(&drawing.dash_rows, self.side);
        }
    }
}

/// Takes out the marks that were read as blanks, where a row has the right length without them.
#[inline]
fn drop_markup(cells: &mut Vec<u8>, side: usize) {
    // Markdown's `**`.
    if cells.contains(&b'*') {
        let stars = || cells.chunk_by(|a, b| a == b).filter(|same| same[0] == b'*');
        let others = cells.len().saturating_sub(2 * stars().count());
        let reads_better = (others > 0 && others.is_multiple_of(side)) || !cells.len().is_multiple_of(side);
        if stars().all(|same| same.len() == 2) && reads_better {
            cells.retain(|&cell| cell != b'*');
        }
    }
    match cells[..] {
        // A full stop after a row.
        [.., b'.'] if cells.len() == side + 1 => {
            cells.pop();
        }
        // A bullet before it.
        [b'-' | b'*', ..] if cells.len() == side + 1 => {
            cells.remove(0);
        }
        // Italics or a frame round it.
        [first @ (b'*' | b'_'), .., last] if first == last && cells.len() == side + 2 => {
            cells.pop();
            cells.remove(0);
        }
        _ => {}
    }
}

/// Takes off the `.`, `...`, `?` or `-` that ends a sentence. It is a blank only if the same mark stands among the
/// cells before it, and even then not if it is one cell too many.
#[inline]
fn drop_last_punctuation(cells: &mut Vec<u8>, grid_cells: usize) {
    let Some(&mark @ (b'.' | b'?' | b'-')) = cells.last() else { return };
    let before_marks = cells.iter().rposition(|&cell| cell != mark).map_or(0, |last| last + 1);
    if !cells[..before_marks].contains(&mark) {
        cells.truncate(before_marks);
    } else if cells.len() == grid_cells + 1 {
        cells.pop();
    }
}
