//! Random solutions, and puzzles that have only them.

use super::random::Random;
use crate::grid::{CELLS, ClassicGrid, Unit};

/// Fills an empty grid by backtracking.
pub fn fresh(random: &mut Random) -> ClassicGrid {
    fn fill(grid: &mut ClassicGrid, used: &mut [u16; 27], cell: usize, random: &mut Random) -> bool {
        if cell == CELLS {
            return true;
        }
        let units = Unit::indexes_of(cell);
        let mut options = units.iter().fold(0x3FE, |options: u16, &unit| options & !used[unit]);
        while options != 0 {
            let rest = (0..random.below(options.count_ones() as usize)).fold(options, |rest, _| rest & (rest - 1));
            let digit = rest.trailing_zeros();
            options ^= 1 << digit;
            grid.0[cell] = digit as u8;
            units.iter().for_each(|&unit| used[unit] ^= 1 << digit);
            if fill(grid, used, cell + 1, random) {
                return true;
            }
            units.iter().for_each(|&unit| used[unit] ^= 1 << digit);
        }
        false
    }
    let mut grid = ClassicGrid::EMPTY;
    fill(&mut grid, &mut [0; 27], 0, random);
    grid
}

/// Turns a solution into one that no symmetry gives, many times faster than [`fresh`].
///
/// Two lines of a band can trade any cells that hold the same digits between them. Each line keeps
/// its digits, and so does every crossing line and box.
/// Successive calls take different lines, by `turn`, so that one cannot undo the one before.
pub fn vary(grid: &mut ClassicGrid, turn: usize, random: &mut Random) {
    const TRADES: usize = 5;
    let mut trades = 0;
    for (turn, band) in (turn..turn + 4).flat_map(|turn| [0, 3, 1, 4, 2, 5].map(|band| (turn, band))) {
        let (line, step) = if band < 3 { (9, 1) } else { (1, 9) };
        let (first, mut at) = (turn % 3, random.below(9));
        let [one, other] = [first, (first + 1) % 3].map(|nth| (band % 3 * 3 + nth) * line);
        let mut place_in_one = [0; 10];
        (0..9).for_each(|place| place_in_one[usize::from(grid.0[one + place * step])] = place);
        let (start, mut cells) = (at, 0);
        loop {
            grid.0.swap(one + at * step, other + at * step);
            at = place_in_one[usize::from(grid.0[one + at * step])];
            cells += 1;
            if at == start {
                break;
            }
        }
        // To trade whole lines is only a symmetry.
        trades += usize::from(cells < 9);
        if trades == TRADES {
            return;
        }
    }
}

/// Takes out each clue that the remaining ones force at once. The solution stays the only one,
/// with no need to search.
pub fn puzzle_for(solution: &ClassicGrid, random: &mut Random) -> ClassicGrid {
    let mut order: [u8; CELLS] = std::array::from_fn(|cell| cell as u8);
    random.shuffle(&mut order);
    let mut puzzle = *solution;
    // The digits in each unit; each digit's columns; the empty columns of each row.
    let (mut digits, mut columns, mut holes) = ([0x1FF_u32; 27], [0x1FF_u32; 10], [0_u32; 9]);
    for cell in order.map(usize::from) {
        let (digit, units) = (usize::from(solution.0[cell]), Unit::indexes_of(cell));
        let (bit, row, column) = (1 << (digit - 1), cell / 9, cell % 9);
        let is_only_digit = digits[units[0]] | digits[units[1]] | digits[units[2]] == 0x1FF;
        let barred = |stack: usize| {
            u32::from(digits[18 + row / 3 * 3 + stack] & bit != 0 && stack != column / 3) * (7 << (3 * stack))
        };
        let is_only_place = holes[row] & !(columns[digit] | barred(0) | barred(1) | barred(2)) == 0;
        // Without a branch, which would be a coin toss.
        let goes = u32::from(is_only_digit | is_only_place);
        units.iter().for_each(|&unit| digits[unit] ^= goes * bit);
        columns[digit] ^= goes << column;
        holes[row] |= goes << column;
        puzzle.0[cell] *= 1 - goes as u8;
    }
    puzzle
}
