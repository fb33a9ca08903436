//! The check for grids of any size, which also says which rules a record breaks.
//!
//! Each digit has a five-bit counter in one wide word, so a unit's digits are counted by adding its
//! cells' words. A digit repeats if its counter has any bit but the lowest. The code is compiled once
//! for each shape of box, which unrolls its loops.
//!
//! ```text
//! digit              4     3     2     1
//! the row 1 3 3 4    00001 00010 00000 00001
//! ```

use std::ops::{AddAssign, BitOr};

use super::Kernel;
use crate::grid::{BoxShape, ByRole, Plain, Reading};

/// The rules that a record's grids break.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BrokenRules {
    /// A digit repeats in a row of the solution.
    pub row: bool,
    /// A digit repeats in a column of the solution.
    pub column: bool,
    /// A digit repeats in a box of the solution.
    pub boxed: bool,
    /// The solution has a blank.
    pub blank: bool,
    /// The solution has another digit in a clue's cell. A blank there is only a blank.
    pub mismatch: bool,
    /// A clue repeats in a unit of the puzzle.
    pub conflict: bool,
}

impl BrokenRules {
    #[inline]
    pub fn any(self) -> bool {
        self.row | self.column | self.boxed | self.blank | self.mismatch | self.conflict
    }
}

/// The rules that a record's grids break, if every cell of them could be read.
#[inline]
pub(crate) fn broken_rules_in(kernel: Kernel, readings: &ByRole<Option<Reading>>) -> Option<BrokenRules> {
    let (puzzle, solution) = match (&readings.puzzle, &readings.solution) {
        (Some(Reading::Grid(puzzle)), Some(Reading::Grid(solution))) => (Some(puzzle), Some(solution)),
        (Some(Reading::Grid(puzzle)), None) => (Some(puzzle), None),
        (None, Some(Reading::Grid(solution))) => (None, Some(solution)),
        _ => return None,
    };
    let [puzzle_cells, solution_cells] = [puzzle, solution].map(|grid| Some(&grid?.cells[..]));
    Some(broken_rules(kernel, puzzle.or(solution)?.shape, puzzle_cells, solution_cells))
}

/// Each grid must have the shape's number of cells, each from 0 for a blank up to the side. A grid
/// that is absent breaks no rule.
#[inline]
pub(crate) fn broken_rules(
    kernel: Kernel,
    shape: BoxShape,
    puzzle: Option<&[u8]>,
    solution: Option<&[u8]>,
) -> BrokenRules {
    let check = match (shape.rows(), shape.columns()) {
        // A direct call: a 4x4 grid is so little work that one through a pointer would slow it.
        (2, 2) => return check::<u64, 2, 2, 4>(kernel, puzzle, solution),
        (2, 3) => check::<u64, 2, 3, 6>,
        (3, 2) => check::<u64, 3, 2, 6>,
        (2, 4) => check::<u64, 2, 4, 8>,
        (4, 2) => check::<u64, 4, 2, 8>,
        (3, 3) => check::<u64, 3, 3, 9>,
        (2, 6) => check::<u64, 2, 6, 12>,
        (3, 4) => check::<u64, 3, 4, 12>,
        (4, 3) => check::<u64, 4, 3, 12>,
        (6, 2) => check::<u64, 6, 2, 12>,
        (2, 8) => check::<u128, 2, 8, 16>,
        (4, 4) => check::<u128, 4, 4, 16>,
        (8, 2) => check::<u128, 8, 2, 16>,
        (5, 5) => check::<u128, 5, 5, 25>,
        _ => unreachable!("no grid has {shape} boxes"),
    };
    check(kernel, puzzle, solution)
}

#[inline]
fn check<W: Word, const ROWS: usize, const COLUMNS: usize, const SIDE: usize>(
    kernel: Kernel,
    puzzle: Option<&[u8]>,
    solution: Option<&[u8]>,
) -> BrokenRules {
    let (puzzle, solution) = (puzzle.map(rows::<SIDE>), solution.map(rows::<SIDE>));
    // A 9x9 puzzle as text, for the kernel. It is made early, since a vector load must wait for recent stores.
    let classic = puzzle.and_then(|rows| Plain::try_from(rows.as_flattened()).ok()).map(|c| c.map(|clue| b'0' + clue));
    let mut broken = BrokenRules::default();
    if let Some(solution) = solution {
        [broken.row, broken.column, broken.boxed] = repeats::<W, ROWS, COLUMNS, SIDE>(solution);
        broken.blank = solution.as_flattened().iter().fold(false, |any, &digit| any | (digit == 0));
    }
    if let Some((puzzle, solution)) = puzzle.zip(solution) {
        let cells = puzzle.as_flattened().iter().zip(solution.as_flattened());
        broken.mismatch = cells.fold(false, |any, (&clue, &digit)| any | (clue.min(digit) != 0) & (clue != digit));
    }
    // Clues that a valid solution keeps cannot conflict.
    if let Some(puzzle) = puzzle
        && (solution.is_none() | broken.any())
    {
        broken.conflict = match &classic {
            // Which unit does not matter here, so the faster 9x9 check will do.
            Some(classic) => !kernel.passes(Some(classic), None),
            None => repeats::<W, ROWS, COLUMNS, SIDE>(puzzle).contains(&true),
        };
    }
    broken
}

#[inline(always)]
fn rows<const SIDE: usize>(cells: &[u8]) -> &[[u8; SIDE]; SIDE] {
    assert!(cells.len() == SIDE * SIDE, "a grid has the cells of its shape");
    cells.as_chunks().0.try_into().expect("the length is checked")
}

/// Enough to count to 25. Twelve counters fit in 64 bits, and 25 in 128.
const COUNTER_BITS: usize = 5;

/// A counter for each digit.
trait Word: Copy + Default + AddAssign + BitOr<Output = Self> {
    /// A 1 in the digit's counter, and nothing for a blank or a stray.
    fn one(digit: u8) -> Self;

    fn has_repeat(self) -> bool;
}

/// All but the lowest bit of each counter.
const REPEAT_BITS: u128 = !(((1 << (COUNTER_BITS * BoxShape::LARGEST_SIDE)) - 1) / ((1 << COUNTER_BITS) - 1));

macro_rules! word {
    ($word:ty) => {
        impl Word for $word {
            #[inline(always)]
            fn one(digit: u8) -> $word {
                // Any byte is an index, so that no bounds are checked.
                static ONES: [$word; 256] = {
                    let (mut ones, mut digit) = ([0; 256], 1);
                    while COUNTER_BITS * digit <= <$word>::BITS as usize {
                        ones[digit] = 1 << (COUNTER_BITS * (digit - 1));
                        digit += 1;
                    }
                    ones
                };
                ONES[usize::from(digit)]
            }

            #[inline(always)]
            fn has_repeat(self) -> bool {
                self & REPEAT_BITS as $word != 0
            }
        }
    };
}
word!(u64);
word!(u128);

/// Whether a digit repeats in some row, in some column, and in some box.
#[inline(always)]
fn repeats<W: Word, const ROWS: usize, const COLUMNS: usize, const SIDE: usize>(
    grid: &[[u8; SIDE]; SIDE],
) -> [bool; 3] {
    let zero = W::default();
    let (mut any_row, mut any_box, mut columns) = (zero, zero, [zero; SIDE]);
    for band in grid.as_chunks::<ROWS>().0 {
        let mut rows = [zero; ROWS];
        for stack in 0..ROWS {
            let mut in_box = zero;
            for nth in 0..COLUMNS {
                let (column, mut down) = (stack * COLUMNS + nth, zero);
                for row in 0..ROWS {
                    let one = W::one(band[row][column]);
                    rows[row] += one;
                    down += one;
                }
                columns[column] += down;
                in_box += down;
            }
            any_box = any_box | in_box;
        }
        any_row = rows.into_iter().fold(any_row, W::bitor);
    }
    let any_column = columns.into_iter().fold(zero, W::bitor);
    [any_row.has_repeat(), any_column.has_repeat(), any_box.has_repeat()]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::shapes;

    /// Ticks off each digit in each unit.
    fn naive(shape: BoxShape, puzzle: Option<&[u8]>, solution: Option<&[u8]>) -> BrokenRules {
        let units = |cell: usize| {
            let (row, column) = (cell / shape.side(), cell % shape.side());
            [row, column, row / shape.rows() * shape.rows() + column / shape.columns()]
        };
        let repeats = |grid: &[u8], kind: usize| {
            let mut seen = [[false; 26]; 25];
            let mut tick = |cell: usize| std::mem::replace(&mut seen[units(cell)[kind]][usize::from(grid[cell])], true);
            (0..grid.len()).any(|cell| grid[cell] != 0 && tick(cell))
        };
        let [row, column, boxed] = [0, 1, 2].map(|kind| solution.is_some_and(|grid| repeats(grid, kind)));
        let differ = |(p, s): (&[u8], &[u8])| (0..p.len()).any(|at| p[at] != 0 && s[at] != 0 && p[at] != s[at]);
        BrokenRules {
            row,
            column,
            boxed,
            blank: solution.is_some_and(|grid| grid.contains(&0)),
            mismatch: puzzle.zip(solution).is_some_and(differ),
            conflict: puzzle.is_some_and(|grid| (0..3).any(|kind| repeats(grid, kind))),
        }
    }

    /// Each row is the first one, rotated.
    fn solved(shape: BoxShape) -> Vec<u8> {
        let turn = |row: usize| row % shape.rows() * shape.columns() + row / shape.rows();
        (0..shape.cells()).map(|cell| ((cell + turn(cell / shape.side())) % shape.side() + 1) as u8).collect()
    }

    #[test]
    fn every_shape_agrees_with_a_naive_checker_on_seeded_damage() {
        let mut random = fastrand::Rng::with_seed(3);
        for shape in shapes() {
            let (side, cells, mut seen) = (shape.side(), shape.cells(), Vec::new());
            for _ in 0..400 {
                let mut solution = solved(shape);
                let mut puzzle: Vec<u8> = solution.iter().map(|&digit| digit * random.u8(..2)).collect();
                for _ in 0..random.usize(..3) {
                    let grid = if random.bool() { &mut puzzle } else { &mut solution };
                    let (cell, digit) = (random.usize(..cells), random.u8(1..=side as u8));
                    match random.usize(..6) {
                        0 => grid[cell] = 0,
                        1 => grid[cell] = digit,
                        2 => grid.swap(cell, cell / side * side + random.usize(..side)),
                        3 => grid.swap(cell, cell % side + side * random.usize(..side)),
                        4 => (0..side).for_each(|at| grid.swap(at, cell / side * side + at)),
                        _ => *grid = vec![digit; cells],
                    }
                }
                let (puzzle, solution) = (Some(&puzzle[..]), Some(&solution[..]));
                for (puzzle, solution) in [(puzzle, solution), (puzzle, None), (None, solution)] {
                    let expected = naive(shape, puzzle, solution);
                    for kernel in Kernel::available() {
                        assert_eq!(
                            broken_rules(kernel, shape, puzzle, solution),
                            expected,
                            "{shape} {puzzle:?} {solution:?}"
                        );
                    }
                    assert_eq!(expected.any(), expected != BrokenRules::default());
                    if !seen.contains(&expected) {
                        seen.push(expected);
                    }
                }
            }
            assert!(seen.len() > 12 && seen.contains(&BrokenRules::default()), "{shape}: {seen:?}");
        }
    }

    #[test]
    fn the_288_smallest_grids_pass_and_no_changed_cell_does() {
        let shape = BoxShape::new(2, 2).unwrap();
        let fails = |grid: &[u8]| broken_rules(Kernel::default(), shape, None, Some(grid)).any();
        let spelt = |n: usize| [0, 2, 4, 6].map(|shift| (n >> shift & 3) as u8 + 1);
        let rows: Vec<[u8; 4]> = (0..256).map(spelt).filter(|row| (1..=4).all(|digit| row.contains(&digit))).collect();
        let stacked = |n: usize| [1, 24, 24 * 24, 24 * 24 * 24].map(|unit| rows[n / unit % 24]).concat();
        let passed: Vec<Vec<u8>> = (0..24_usize.pow(4)).map(stacked).filter(|grid| !fails(grid)).collect();
        assert_eq!(passed.len(), 288);
        for grid in passed {
            assert_eq!(naive(shape, None, Some(&grid)), BrokenRules::default());
            for (cell, digit) in (0..16).flat_map(|cell| (0..=4).map(move |digit| (cell, digit))) {
                let mut changed = grid.clone();
                changed[cell] = digit;
                assert_eq!(fails(&changed), changed != grid);
            }
        }
    }
}
