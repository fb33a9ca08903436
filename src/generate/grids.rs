//! Random solutions, and puzzles that have no other.

use super::random::Random;
use crate::grid::{BoxShape, CELLS, Unit};

const MOST_LINES: usize = BoxShape::LARGEST_SIDE;
pub const MOST_CELLS: usize = MOST_LINES * MOST_LINES;

/// Fills `grid` with a new random solution.
pub fn fresh(shape: BoxShape, grid: &mut [u8], random: &mut Random) {
    if shape == BoxShape::CLASSIC {
        backtrack(grid, &mut [0; 27], 0, random);
        return;
    }
    // Backtracking can take for ever in a large grid. So each row starts as a rotation of the
    // first, and `vary` then removes that pattern.
    let side = shape.side();
    for (row, cells) in grid.chunks_exact_mut(side).enumerate() {
        let turn = row % shape.rows() * shape.columns() + row / shape.rows();
        (turn..).zip(cells).for_each(|(digit, cell)| *cell = (digit % side + 1) as u8);
    }
    for turn in 0..2 * side {
        Shuffle::new(shape, random).apply(shape, &Vec::from(&*grid), grid);
        vary(shape, grid, turn, random);
    }
}

/// Fills a 9x9 grid from `cell` on.
fn backtrack(grid: &mut [u8], used: &mut [u16; 27], cell: usize, random: &mut Random) -> bool {
    if cell == CELLS {
        return true;
    }
    let units = Unit::indexes_of(cell);
    let mut options = units.iter().fold(0x3FE, |options: u16, &unit| options & !used[unit]);
    while options != 0 {
        let rest = (0..random.below(options.count_ones() as usize)).fold(options, |rest, _| rest & (rest - 1));
        let digit = rest.trailing_zeros();
        options ^= 1 << digit;
        grid[cell] = digit as u8;
        units.iter().for_each(|&unit| used[unit] ^= 1 << digit);
        if backtrack(grid, used, cell + 1, random) {
            return true;
        }
        units.iter().for_each(|&unit| used[unit] ^= 1 << digit);
    }
    false
}

/// Turns a solution into another that is not merely a symmetry of it, many times faster than [`fresh`].
///
/// Two lines of a band can trade any cells that hold the same digits between them. Each line keeps
/// its digits, and so does every crossing line and box.
/// Successive calls take different lines, by `turn`, so that one cannot undo the one before.
pub fn vary(shape: BoxShape, grid: &mut [u8], turn: usize, random: &mut Random) {
    let (side, rows, columns) = (shape.side(), shape.rows(), shape.columns());
    let mut trades_left = rows + columns - 1;
    for turn in turn..turn + 4 {
        // Bands and stacks alternate.
        for nth in 0..2 * rows.max(columns) {
            let band = nth / 2;
            // The distances between lines and between the cells of one, and the lines in a band.
            let (line, step, lines) = if nth % 2 == 0 { (side, 1, rows) } else { (1, side, columns) };
            if band * lines >= side {
                continue;
            }
            let (one, other) = ((band * lines + turn % lines) * line, (band * lines + (turn + 1) % lines) * line);
            let mut place_in_one = [0; MOST_LINES + 1];
            (0..side).for_each(|place| place_in_one[usize::from(grid[one + place * step])] = place as u8);
            let start = random.below(side);
            let (mut at, mut cells) = (start, 0);
            loop {
                grid.swap(one + at * step, other + at * step);
                at = usize::from(place_in_one[usize::from(grid[one + at * step])]);
                cells += 1;
                if at == start {
                    break;
                }
            }
            // To trade whole lines is only a symmetry.
            trades_left -= usize::from(cells < side);
            if trades_left == 0 {
                return;
            }
        }
    }
}

/// A random symmetry of a grid of any size.
pub struct Shuffle {
    pub transpose: bool,
    /// For each new row, the row that it comes from.
    pub rows: [u8; MOST_LINES],
    pub columns: [u8; MOST_LINES],
    /// The new name of each digit.
    pub digits: [u8; MOST_LINES + 1],
}

impl Shuffle {
    pub fn new(shape: BoxShape, random: &mut Random) -> Shuffle {
        let rows = shuffled_lines(shape.columns(), shape.rows(), random);
        let columns = shuffled_lines(shape.rows(), shape.columns(), random);
        let mut digits = std::array::from_fn(|digit| digit as u8);
        random.shuffle(&mut digits[1..=shape.side()]);
        Shuffle { transpose: shape.rows() == shape.columns() && random.below(2) == 1, rows, columns, digits }
    }

    pub fn apply(&self, shape: BoxShape, grid: &[u8], image: &mut [u8]) {
        let side = shape.side();
        let (down, across) = if self.transpose { (1, side) } else { (side, 1) };
        for (cells, row) in image.chunks_exact_mut(side).zip(self.rows) {
            for (cell, column) in cells.iter_mut().zip(self.columns) {
                *cell = self.digits[usize::from(grid[usize::from(row) * down + usize::from(column) * across])];
            }
        }
    }
}

/// An order of the lines that keeps each band together.
fn shuffled_lines(bands: usize, lines_each: usize, random: &mut Random) -> [u8; MOST_LINES] {
    let (mut order, mut lines): ([u8; MOST_LINES], _) = (std::array::from_fn(|band| band as u8), [0; MOST_LINES]);
    random.shuffle(&mut order[..bands]);
    for (lines, &band) in lines.chunks_exact_mut(lines_each).zip(&order[..bands]) {
        (band * lines_each as u8..).zip(&mut *lines).for_each(|(from, line)| *line = from);
        random.shuffle(lines);
    }
    lines
}

/// Takes each clue out of a solution that the remaining ones force at once. The solution stays the
/// only one, with no need to search.
pub fn remove_clues(shape: BoxShape, grid: &mut [u8], random: &mut Random) {
    let (side, width) = (shape.side(), shape.columns());
    let mut order = [0; MOST_CELLS];
    let order = &mut order[..shape.cells()];
    (0_u16..).zip(&mut *order).for_each(|(cell, place)| *place = cell);
    random.shuffle(order);
    let all: u32 = (1 << side) - 1;
    // The digits that each unit still has as clues.
    let [mut in_row, mut in_column, mut in_box] = [[all; MOST_LINES]; 3];
    // The columns that still have each digit as a clue.
    let mut columns = [all; MOST_LINES];
    // The blank columns of each row.
    let mut blanks = [0; MOST_LINES];
    for cell in order.iter().map(|&cell| usize::from(cell)) {
        let (digit, row, column) = (usize::from(grid[cell]) - 1, cell / side, cell % side);
        let (bit, own_box) = (1 << digit, shape.box_of(row, column));
        let is_only_digit = in_row[row] | in_column[column] | in_box[own_box] == all;
        // The columns of this row in which another clue rules the digit out.
        let mut barred = columns[digit];
        for stack in 0..shape.rows() {
            let other = shape.box_of(row, 0) + stack;
            barred |=
                u32::from((in_box[other] & bit != 0) & (other != own_box)) * (((1 << width) - 1) << (width * stack));
        }
        let is_only_place = blanks[row] & !barred == 0;
        // 1 or 0, and not a branch, which the CPU could not predict.
        let removed = u32::from(is_only_digit | is_only_place);
        in_row[row] ^= removed * bit;
        in_column[column] ^= removed * bit;
        in_box[own_box] ^= removed * bit;
        columns[digit] ^= removed << column;
        blanks[row] |= removed << column;
        grid[cell] *= 1 - removed as u8;
    }
}
