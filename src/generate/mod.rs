//! Seeded datasets for tests and benchmarks.

pub(crate) mod copies;
pub(crate) mod grids;
#[cfg(any(test, feature = "cli"))]
pub(crate) mod minimal;
pub(crate) mod random;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::{ControlFlow, Range};

use crate::grid::BoxShape;
use crate::parallel::{Sharing, Stages, Threads};
use grids::Shuffle;
use random::Random;

/// Each block of records has a random stream of its own, so the threads cannot change the output.
const BLOCK: u64 = 1024;

/// A grid is filled afresh once in this many records. The others are variations of it, which cost less.
const FAMILY: u64 = 64;

/// What to generate.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recipe {
    /// How many records.
    pub records: u64,
    /// The same seed gives the same bytes.
    pub seed: u64,
    /// `puzzle,solution` CSV instead of one solution a line. Each puzzle has one solution.
    pub pairs: bool,
    /// The share of records to damage, from 0 to 1.
    pub invalid: f64,
    /// The boxes of each grid. A cell is one symbol: `1` to `9`, then `A` to `P`, and `0` for a blank.
    pub shape: BoxShape,
}

impl Recipe {
    /// How many of the first `records` are damaged, where that is a whole block or the whole file.
    pub fn invalid_among(&self, records: u64) -> u64 {
        ((records as f64 * self.invalid).round() as u64).min(records)
    }

    /// Writes the dataset.
    pub fn write(&self, threads: Option<NonZeroUsize>, out: &mut (dyn Write + Send)) -> io::Result<()> {
        if self.pairs {
            out.write_all(b"puzzle,solution\n")?;
        }
        let mut written = Ok(());
        let mut starts = (0..self.records).step_by(BLOCK as usize);
        let stages = Stages {
            worker: &|| (),
            take: &mut |()| starts.next(),
            work: &|(), start| (self.block(start..self.records.min(start.saturating_add(BLOCK))), None),
            commit: &mut ControlFlow::Continue,
            render: &|text| text,
            deliver: &mut |text: Vec<u8>| {
                written = out.write_all(&text);
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        };
        let sharing = if self.records > BLOCK { Sharing::AllStages } else { Sharing::Nothing };
        Threads::new(threads).run(sharing, stages);
        written.and_then(|()| out.flush())
    }

    /// The text of `records`, which are one block.
    fn block(&self, records: Range<u64>) -> Vec<u8> {
        let shape = self.shape;
        let mut random = Random::new(self.seed, records.start);
        let mut to_damage = self.invalid_among(records.end) - self.invalid_among(records.start);
        let mut text = Vec::with_capacity(BLOCK as usize * (shape.cells() + 2) * (1 + usize::from(self.pairs)));
        let mut grids = [[0; grids::MOST_CELLS]; 3];
        let [ancestor, solution, puzzle] = &mut grids;
        let cells = ..shape.cells();
        let (ancestor, solution, puzzle) = (&mut ancestor[cells], &mut solution[cells], &mut puzzle[cells]);
        for record in records.clone() {
            match record % FAMILY {
                0 => grids::fresh(shape, ancestor, &mut random),
                turn => grids::vary(shape, ancestor, turn as usize, &mut random),
            }
            Shuffle::new(shape, &mut random).apply(shape, ancestor, solution);
            let start = text.len();
            if self.pairs {
                puzzle.copy_from_slice(solution);
                grids::remove_clues(shape, puzzle, &mut random);
                text.extend(puzzle.iter().map(|&clue| symbol(clue)));
                text.push(b',');
            }
            text.extend(solution.iter().map(|&digit| symbol(digit)));
            // This chance damages exactly the block's share, with each record as likely as another.
            if (random.below((records.end - record) as usize) as u64) < to_damage {
                to_damage -= 1;
                damage(&mut text, start, solution, &mut random);
            }
            text.push(b'\n');
        }
        text
    }
}

fn symbol(digit: u8) -> u8 {
    digit + if digit < 10 { b'0' } else { b'A' - 10 }
}

/// Makes the record that runs from `start` to the end of `text` invalid, in one of several ways.
/// It ends with the symbols of `digits`.
fn damage(text: &mut Vec<u8>, start: usize, digits: &[u8], random: &mut Random) {
    let (solution, side) = (text.len() - digits.len(), digits.len().isqrt());
    let cell = random.below(digits.len());
    let at = solution + cell;
    let another_digit = symbol(1 + (digits[cell] + random.below(side - 1) as u8) % side as u8);
    match random.below(if solution > start { 8 } else { 7 }) {
        0 | 1 => text[at] = another_digit,
        // Two cells of a row trade places.
        2 => text.swap(at, solution + cell / side * side + (cell + 1 + random.below(side - 1)) % side),
        3 => text[at] = b'0',
        4 => text[at] = b'x',
        5 => drop(text.remove(at)),
        6 => text.insert(at, another_digit),
        // A wrong clue, if there is a puzzle.
        _ => text[start + cell] = another_digit,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::kernel::Kernel;
    use crate::kernel::any_size::broken_rules;
    use crate::solver;
    use crate::testing::shapes;

    /// Each record's puzzle and solution, or `None` if it has a wrong length or a stray symbol.
    fn pairs(recipe: Recipe) -> Vec<Option<(Vec<u8>, Vec<u8>)>> {
        let mut text = Vec::new();
        Recipe { pairs: true, ..recipe }.write(None, &mut text).unwrap();
        let symbols = &"0123456789ABCDEFGHIJKLMNOP"[..=recipe.shape.side()];
        let read = |text: &str| {
            let cells: Vec<u8> = text.chars().map(|cell| Some(symbols.find(cell)? as u8)).collect::<Option<_>>()?;
            (cells.len() == recipe.shape.cells()).then_some(cells)
        };
        let lines = str::from_utf8(&text).unwrap().lines().skip(1).map(|line| line.split_once(',').unwrap());
        lines.map(|(puzzle, solution)| read(puzzle).zip(read(solution))).collect()
    }

    #[test]
    fn exactly_the_damaged_share_is_invalid_in_every_shape() {
        for (shape, invalid, valid) in
            shapes().flat_map(|shape| [(shape, 0.0, 400), (shape, 0.25, 300), (shape, 1.0, 0)])
        {
            let records = pairs(Recipe { records: 400, invalid, shape, ..Recipe::default() });
            let passed = records
                .iter()
                .flatten()
                .filter(|(p, s)| !broken_rules(Kernel::default(), shape, Some(p), Some(s)).any());
            assert_eq!((records.len(), passed.count()), (400, valid), "{shape}");
        }
    }

    /// Filling in, again and again, a cell that has one digit left or a row that has one place for it.
    fn is_solved_by_singles(shape: BoxShape, mut grid: Vec<u8>) -> bool {
        let side = shape.side();
        loop {
            let (before, mut used) = (grid.clone(), vec![[false; 26]; 3 * side]);
            let units =
                |cell: usize| [cell / side, side + cell % side, 2 * side + shape.box_of(cell / side, cell % side)];
            (0..grid.len())
                .for_each(|cell| units(cell).iter().for_each(|&unit| used[unit][usize::from(grid[cell])] = true));
            let fits =
                |cell: usize, digit: usize| before[cell] == 0 && units(cell).iter().all(|&unit| !used[unit][digit]);
            for (cell, digit) in (0..grid.len()).flat_map(|cell| (1..=side).map(move |digit| (cell, digit))) {
                let digits = || (1..=side).filter(|&digit| fits(cell, digit)).count();
                let places = || (0..side).filter(|&column| fits(cell / side * side + column, digit)).count();
                if fits(cell, digit) && (digits() == 1 || places() == 1) {
                    grid[cell] = digit as u8;
                }
            }
            if grid == before {
                return !grid.contains(&0);
            }
        }
    }

    #[test]
    fn puzzles_of_every_shape_have_one_solution_and_many_blanks() {
        for shape in shapes() {
            let records = pairs(Recipe { records: 70, seed: 1, shape, ..Recipe::default() });
            for (nth, (puzzle, solution)) in records.into_iter().map(Option::unwrap).enumerate() {
                assert!(4 * puzzle.iter().filter(|&&clue| clue == 0).count() > shape.cells(), "{shape}");
                if shape.side() <= solver::LARGEST_SIDE {
                    assert_eq!(solver::only_solution(Kernel::default(), shape, &puzzle), Some(solution));
                }
                assert!(nth % 16 > 0 || is_solved_by_singles(shape, puzzle), "{shape}");
            }
        }
    }

    #[test]
    fn solutions_vary() {
        for shape in shapes() {
            let (records, distinct) = if shape.side() == 4 { (10_000, 288) } else { (200, 200) };
            let records = pairs(Recipe { records, shape, ..Recipe::default() });
            let solutions: HashSet<Vec<u8>> = records.into_iter().map(|pair| pair.unwrap().1).collect();
            assert_eq!(solutions.len(), distinct, "{shape}");
        }
    }
}
