//! Cuts text into runs of cells.
//!
//! A run ends at a word. It also ends with the line on which it has a whole grid, unless the next line is one more
//! row. Drawn rules, the labels of rows and columns, emphasis and the full stop of a sentence are no cells.
//!
//! | File | Job |
//! |---|---|
//! | This one | Goes through the lines, and takes off their labels |
//! | `line.rs` | Cuts a line into tokens, and reads the punctuation between them |
//! | `token.rs` | Says whether a token is a cell, a group of cells or a word |
//! | `ends.rs` | Adds the pending cells to the run, and ends the run |

mod ends;
mod line;
#[cfg(test)]
mod tests;
mod token;

use std::borrow::Cow;

use smallvec::SmallVec;

use super::capitals::with_capital_symbols;
use super::labels::{Numbering, is_heading, without_row_label};
use super::lines::Lines;
use super::plain_row::PlainRow;
use super::run::{Counts, Run, cell_of_value};
use crate::grid::{Blank, Spelling, Symbols};

/// Shows `visit` each run of `text` that has a digit, in order.
pub fn for_each_run(text: &[u8], spelling: Spelling, visit: &mut dyn FnMut(&Run)) {
    scan_runs(text, spelling, false, visit);
}

/// [`for_each_run`]. If it `takes_shortcuts`, a line that is plainly one row of digits is taken whole.
pub fn scan_runs(text: &[u8], spelling: Spelling, takes_shortcuts: bool, visit: &mut dyn FnMut(&Run)) {
    let side = spelling.shape.side();
    let mut scanner = Scanner::new(spelling, visit);
    let text =
        if spelling.symbols == Symbols::Numbers { Cow::Borrowed(text) } else { with_capital_symbols(text, side) };
    let mut lines = Lines::new(&text);
    let mut numbering = Numbering::default();
    while let Some(line) = lines.next() {
        // Markdown's `>` quotes a line.
        let line = line.strip_prefix(b"> ").unwrap_or(line);
        // The shortcut is not taken under labelled rows, where a line of digits may name the columns.
        if takes_shortcuts
            && !scanner.drawing.has_labels
            && let Some(row) = PlainRow::of(line, side)
        {
            numbering.pass_unlabelled(row.digits(), side);
            scanner.read_plain_row(&row);
            continue;
        }
        let (cells, is_labelled) = match numbering.strip(line, &lines, side) {
            Some(row) => {
                if row.is_first {
                    scanner.begin_labelled_rows();
                }
                (row.cells, true)
            }
            None => {
                let cells = without_row_label(line);
                (cells, cells.len() < line.len())
            }
        };
        // A board with labelled rows may name its columns again under them.
        let is_under_board = scanner.drawing.has_labels && scanner.run.len() == scanner.grid_cells;
        if !is_labelled && is_under_board && is_heading(line, side) {
            continue;
        }
        scanner.read_line(cells);
        if is_labelled && scanner.run.len() > 0 {
            scanner.drawing.has_labels = true;
        }
    }
    scanner.end_run();
}

struct Scanner<'a> {
    spelling: Spelling,
    /// How many cells a row has.
    side: usize,
    /// How many cells a whole grid has.
    grid_cells: usize,
    /// The cell that each of `0-9` stands for.
    digits: [u8; 10],
    run: Run,
    /// The cells since the last word or the line's start. They may yet turn out to be part of a sentence.
    pending: Run,
    /// A word stands before the pending cells on their line.
    after_word: bool,
    /// A `[` stands before or among the pending cells, so they are kept even if they are few and beside a word.
    in_list: bool,
    /// On this line, `*5*` is one cell in italics, and not a 5 between two blanks.
    has_italics: bool,
    drawing: Drawing,
    /// The cells of the last run that was a whole grid.
    last_grid: SmallVec<[u8; 96]>,
    visit: &'a mut dyn FnMut(&Run),
}

/// How the current run is drawn.
#[derive(Default)]
struct Drawing {
    /// It starts with a line that counts the columns, and is set off from the rows.
    has_heading: bool,
    /// Some row has a label, such as `Row 1:`.
    has_labels: bool,
    /// Some row has a tick or a cross.
    has_ticks: bool,
    /// How many cells stand before each line such as `- - - - - - - - -`, which is a rule or a row of blanks.
    dash_rows: Counts,
}

impl<'a> Scanner<'a> {
    #[inline]
    fn new(spelling: Spelling, visit: &'a mut dyn FnMut(&Run)) -> Scanner<'a> {
        let mut scanner = Scanner {
            spelling: Spelling { blank: Some(Blank::MinusOne), ..spelling },
            side: spelling.shape.side(),
            grid_cells: spelling.shape.cells(),
            digits: std::array::from_fn(|digit| cell_of_value(spelling.symbol(b'0' + digit as u8))),
            run: Run::default(),
            pending: Run::default(),
            after_word: false,
            in_list: false,
            has_italics: false,
            drawing: Drawing::default(),
            last_grid: SmallVec::new(),
            visit,
        };
        scanner.run.cells.reserve(2 * scanner.grid_cells);
        scanner.pending.cells.reserve(2 * scanner.grid_cells);
        scanner
    }

    fn read_plain_row(&mut self, row: &PlainRow) {
        self.pending.cells.extend(row.digits().iter().map(|digit| self.digits[usize::from(digit - b'0')]));
        if row.ends_item {
            self.pending.end_item();
        }
        self.run.take_from(&mut self.pending);
    }

    /// The first label starts a grid. What stands above it is a heading, or another grid.
    fn begin_labelled_rows(&mut self) {
        self.note_heading();
        if self.drawing.has_heading && self.run.len() == self.side {
            self.run.clear();
        }
        self.end_run();
    }

    /// Notes whether the run so far is `1 2 3 …` or `0 1 2 …`. Called where a rule or a label sets it off.
    fn note_heading(&mut self) {
        let counts_from = |first: usize| self.run.values().map(usize::from).eq(first..first + self.side);
        if self.run.len() == self.side && (counts_from(1) || counts_from(0)) {
            self.drawing.has_heading = true;
        }
    }
}
