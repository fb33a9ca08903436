//! Builds the form a row at a time.
//!
//! Columns that are blank in all the rows so far are *free*: nothing tells them apart, so their order
//! is left open. Blanks sort first, so the free columns are the leftmost of their stack, and stacks
//! that are wholly free are the leftmost of the grid. A column is fixed by its first clue. Where a row
//! fixes several, each order of them is tried.

use super::lines::{Lines, MOST, ORDERS, Row};
use super::solved::Start;
use crate::bits::SetBits;
use crate::grid::CellValues;

/// A way to get the rows so far from the grid.
#[derive(Clone, Copy)]
struct Arrangement {
    direction: u8,
    /// For each place, the column that stands there.
    columns: [u8; MOST],
    /// A bit for each column that is not free.
    fixed: u16,
    /// A bit for each row that is still to be placed.
    rows_left: u16,
    /// The rows of the band that is being placed.
    band: u16,
    /// The new name of each digit, or 0 if it has not appeared.
    names: [u8; MOST + 1],
    digits_named: u8,
}

impl Arrangement {
    fn new<const BOX: usize>(direction: usize) -> Arrangement {
        Arrangement {
            direction: direction as u8,
            columns: [0, 1, 2, 3, 4, 5, 6, 7, 8],
            fixed: 0,
            rows_left: (1 << (BOX * BOX)) - 1,
            band: 0,
            names: [0; MOST + 1],
            digits_named: 0,
        }
    }

    /// Digits are named in the order in which they appear.
    #[inline(always)]
    fn name(&mut self, digit: u8) -> u8 {
        let name = &mut self.names[usize::from(digit)];
        // With no branch, which the CPU could not predict.
        let is_new = u8::from((*name == 0) & (digit != 0));
        self.digits_named += is_new;
        *name += is_new * self.digits_named;
        *name
    }

    #[inline(always)]
    fn is_among(&self, place: usize, columns: u16) -> bool {
        columns >> self.columns[place] & 1 == 1
    }
}

/// The row that is being tried as the next one.
#[derive(Clone, Copy)]
struct Trial<'a> {
    cells: &'a [u8; 16],
    /// A bit for each column that gets its first clue from this row.
    fixes: u16,
}

pub struct Search<'a, const BOX: usize> {
    lines: &'a Lines<BOX>,
    /// The rows of the form that are known.
    form: CellValues,
    /// The least that the next row has been so far.
    least: Row,
    /// The arrangements in which it is that.
    tied: Vec<Arrangement>,
}

impl<'a, const BOX: usize> Search<'a, BOX> {
    const SIDE: usize = BOX * BOX;

    fn new(lines: &'a Lines<BOX>) -> Self {
        Search { lines, form: CellValues::new(), least: Row::MAX, tied: Vec::with_capacity(32) }
    }

    /// A search that has tried each line as the first row.
    pub fn from_top(lines: &'a Lines<BOX>) -> Self {
        let mut search = Search::new(lines);
        let patterns = lines.filled.map(|rows| rows.map(Self::least_pattern));
        let least = patterns.iter().flat_map(|rows| &rows[..Self::SIDE]).fold(u16::MAX, |least, &it| least.min(it));
        // The row with that pattern is at most this, which it is if no digit repeats in it.
        search.least = 0;
        for place in (0..Self::SIDE).rev() {
            let name = (least >> place).count_ones() * u32::from(least >> place & 1);
            search.least = search.least << 4 | Row::from(name);
        }
        for (direction, patterns) in patterns.iter().enumerate() {
            for (row, pattern) in patterns[..Self::SIDE].iter().enumerate() {
                if pattern.leading_zeros() == least.leading_zeros() && lines.twins[direction][row] == 0 {
                    search.try_row(Arrangement::new::<BOX>(direction), row);
                }
            }
        }
        search
    }

    /// The places of a first row's clues when they stand as late as they can, with the first place highest.
    fn least_pattern(filled: u16) -> u16 {
        let mut clues = [0; 3];
        for (stack, clues) in clues.iter_mut().enumerate() {
            *clues = Self::count_in_stack(filled, stack * BOX);
        }
        let [a, b, c] = clues;
        let (fewest, most) = (a.min(b).min(c), a.max(b).max(c));
        [fewest, a + b + c - fewest - most, most].iter().fold(0, |pattern, clues| pattern << BOX | ((1 << clues) - 1))
    }

    /// How many of `columns` are in the stack that starts at the column `first`.
    #[inline(always)]
    fn count_in_stack(columns: u16, first: usize) -> u8 {
        const ONES: [u8; 8] = [0, 1, 1, 2, 1, 2, 2, 3];
        ONES[usize::from(columns >> first) & ((1 << BOX) - 1)]
    }

    /// A search of a solved grid that has tried each of `starts` as the first two rows.
    pub fn from_two_rows(lines: &'a Lines<BOX>, starts: &[Start]) -> Self {
        let mut search = Search::new(lines);
        search.form.extend(1..=Self::SIDE as u8);
        for &Start { direction, top, second, columns } in starts {
            let mut arrangement = Arrangement { columns, fixed: u16::MAX, ..Arrangement::new::<BOX>(direction) };
            arrangement.rows_left &= !(1 << top);
            for column in columns {
                arrangement.name(lines.cells[direction][top][usize::from(column)]);
            }
            search.try_row(arrangement, second);
        }
        search
    }

    /// Finds the other rows, and gives the form.
    pub fn finish(mut self) -> CellValues {
        let mut earlier = Vec::with_capacity(32);
        loop {
            let row: [u8; MOST] = std::array::from_fn(|place| (self.least >> (4 * (MOST - 1 - place))) as u8 & 15);
            self.form.extend_from_slice(&row[MOST - Self::SIDE..]);
            if self.form.len() == Self::SIDE * Self::SIDE {
                return self.form;
            }
            std::mem::swap(&mut earlier, &mut self.tied);
            self.tied.clear();
            self.least = Row::MAX;
            for arrangement in &earlier {
                self.try_next_rows(arrangement);
            }
        }
    }

    fn try_next_rows(&mut self, arrangement: &Arrangement) {
        let in_band = arrangement.rows_left & arrangement.band;
        let rows = if in_band == 0 { arrangement.rows_left } else { in_band };
        for row in rows.set_bits() {
            if self.lines.twins[usize::from(arrangement.direction)][row] & arrangement.rows_left == 0 {
                self.try_row(*arrangement, row);
            }
        }
    }

    #[inline(always)]
    fn try_row(&mut self, mut arrangement: Arrangement, row: usize) {
        let direction = usize::from(arrangement.direction);
        let fixes = self.lines.filled[direction][row] & !arrangement.fixed;
        let trial = Trial { cells: &self.lines.cells[direction][row], fixes };
        arrangement.rows_left &= !(1 << row);
        arrangement.band = Lines::<BOX>::band_of(row);
        if fixes != 0 {
            return self.try_stack_orders(arrangement, trial);
        }
        let mut value = 0;
        for place in 0..Self::SIDE {
            let digit = trial.cells[usize::from(arrangement.columns[place] & 15)];
            value = value << 4 | Row::from(arrangement.name(digit));
            if place % BOX == BOX - 1 && self.is_beaten(value, place) {
                return;
            }
        }
        self.keep(arrangement, value);
    }

    /// Puts the row's blanks as early as they can go, and tries each order of the stacks that does so.
    fn try_stack_orders(&mut self, mut arrangement: Arrangement, trial: Trial<'_>) {
        let (mut free_stacks, mut clues) = (0, [0; 3]);
        let fixed = arrangement.fixed;
        arrangement.fixed |= trial.fixes;
        for (stack, columns) in arrangement.columns.as_chunks_mut::<BOX>().0[..BOX].iter_mut().enumerate() {
            let first = usize::from(columns[0]) / BOX * BOX;
            clues[stack] = Self::count_in_stack(trial.fixes, first);
            free_stacks += usize::from(Self::count_in_stack(fixed, first) == 0);
            // Columns that stay free go before those that this row fixes.
            for place in (1..BOX).chain(1..BOX - 1) {
                let (left, right) = (columns[place - 1], columns[place]);
                let must_swap = trial.fixes >> left & !arrangement.fixed >> right & 1 == 1;
                (columns[place - 1], columns[place]) = if must_swap { (right, left) } else { (left, right) };
            }
        }
        if free_stacks < 2 {
            return self.try_column_orders(arrangement, trial, 0, 0);
        }
        for order in &ORDERS[..if free_stacks == 2 { 2 } else { 6 }] {
            // Stacks with no clue stay free, so one order of them is enough.
            let may_precede = |left: usize, right: usize| {
                clues[left] < clues[right] || (clues[left] == clues[right] && (clues[left] > 0 || left < right))
            };
            if (1..free_stacks).all(|stack| may_precede(order[stack - 1], order[stack])) {
                let mut ordered = arrangement;
                let stacks = arrangement.columns.as_chunks::<BOX>().0;
                for (stack, &from) in ordered.columns.as_chunks_mut::<BOX>().0.iter_mut().zip(order) {
                    *stack = stacks[from];
                }
                self.try_column_orders(ordered, trial, 0, 0);
            }
        }
    }

    /// Tries each order of the columns that the row fixes, from the place `from`. `value` is the row before it.
    fn try_column_orders(&mut self, mut arrangement: Arrangement, trial: Trial<'_>, from: usize, mut value: Row) {
        for place in from..Self::SIDE {
            let later = place + 1..place - place % BOX + BOX;
            if !later.is_empty() && arrangement.is_among(place, trial.fixes) {
                for other in later {
                    if !arrangement.is_among(other, trial.fixes) || self.has_twin(&arrangement, place, other) {
                        continue;
                    }
                    let mut swapped = arrangement;
                    swapped.columns.swap(place, other);
                    let digit = trial.cells[usize::from(swapped.columns[place] & 15)];
                    let value = value << 4 | Row::from(swapped.name(digit));
                    if !self.is_beaten(value, place) {
                        self.try_column_orders(swapped, trial, place + 1, value);
                    }
                }
            }
            let digit = trial.cells[usize::from(arrangement.columns[place] & 15)];
            value = value << 4 | Row::from(arrangement.name(digit));
            if self.is_beaten(value, place) {
                return;
            }
        }
        self.keep(arrangement, value);
    }

    /// Whether the column at `place` is the same as one from `first` up to it. Without this test, a grid
    /// of one repeated digit would have millions of tied arrangements.
    fn has_twin(&self, arrangement: &Arrangement, first: usize, place: usize) -> bool {
        let columns = &self.lines.cells[usize::from(1 - arrangement.direction)];
        let at = |place: usize| &columns[usize::from(arrangement.columns[place])];
        (first..place).any(|earlier| at(earlier) == at(place))
    }

    /// Whether a row that is `value` up to and including `place` is greater than the least so far.
    #[inline(always)]
    fn is_beaten(&self, value: Row, place: usize) -> bool {
        value > self.least >> (4 * (Self::SIDE - 1 - place))
    }

    #[inline(always)]
    fn keep(&mut self, arrangement: Arrangement, value: Row) {
        if value < self.least {
            self.least = value;
            self.tied.clear();
        }
        self.tied.push(arrangement);
    }
}
