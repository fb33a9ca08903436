//! Finds the clues that a 9x9 puzzle does not need.
//!
//! A clue is needed if some grid keeps the other clues and has another digit in its cell. To search
//! the whole grid for one takes a dozen guesses in a sparse puzzle. But one that differs from the
//! solution in only a few digits, or in one band or stack, usually exists too, and is found at
//! once. So the search widens in steps, and only the last can prove a clue redundant.

use super::lanes::{self, End};
use super::node::{BAND, Node, ROW_STARTS, ROW_STRIDE};
use super::sweep::{columns_used, rows_flagged, spread_down};
use super::{Found, only_solution, search};
use crate::bits::SetBits;
use crate::grid::{BoxShape, ClassicGrid};
use crate::kernel::{Core, Kernel, Task};

/// Cells, band by band, as in a [`Node`].
type Cells = [u32; 3];

/// The cells in which a search may depart from the solution.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Band,
    Stack,
    /// Those of this many digits: the clue's own, and the ones with the fewest clues.
    Digits(usize),
    Grid,
}

const STEPS: [Scope; 5] = [Scope::Band, Scope::Stack, Scope::Digits(4), Scope::Digits(6), Scope::Grid];

/// With more clues than this, most are redundant, and narrow searches only add to the whole one.
const SPARSE: u32 = 28;

/// For each puzzle, a bit (`1 << cell`) for each clue without which it would still have only one
/// solution. A puzzle that has none or several gets no bits.
pub(crate) fn redundant_clues(kernel: Kernel, puzzles: &[ClassicGrid]) -> Vec<u128> {
    // Few enough to stay in the cache from step to step.
    puzzles.chunks(512).flat_map(|few| redundant_among(kernel, few)).collect()
}

fn redundant_among(kernel: Kernel, puzzles: &[ClassicGrid]) -> Vec<u128> {
    let mut solved = Vec::with_capacity(puzzles.len());
    let cells: Vec<_> = puzzles.iter().map(|puzzle| puzzle.0).collect();
    search(kernel, BoxShape::CLASSIC, cells.as_flattened(), 2, &mut |index, found| {
        if let Found::One(write) = found {
            let mut solution = ClassicGrid::EMPTY;
            write(&mut solution.0);
            solved.push(Solved::new(index, &puzzles[index], &solution));
        }
    });
    let mut undecided = kernel.run(Undecided(&solved));
    let mut redundant = vec![0; puzzles.len()];
    for scope in STEPS {
        let (tried, skipped): (Vec<Clue<'_>>, _) =
            undecided.into_iter().partition(|clue| clue.puzzle.is_sparse || scope == Scope::Grid);
        undecided = skipped;
        lanes::search(
            kernel,
            &tried,
            #[inline(always)]
            |clue| clue.contradicted(scope),
            1,
            |at, end| {
                let (clue, index) = (tried[at], tried[at].puzzle.index);
                match end {
                    // Another solution exists without the clue, so it is needed.
                    End::Found { count: 1.., .. } => {}
                    _ if scope != Scope::Grid => undecided.push(clue),
                    End::Found { count: 0, .. } => redundant[index] |= 1 << clue.cell(),
                    End::GaveUp => {
                        let mut fewer = puzzles[index].0;
                        fewer[clue.cell()] = 0;
                        let is_unique = only_solution(kernel, BoxShape::CLASSIC, &fewer).is_some();
                        redundant[index] |= u128::from(is_unique) << clue.cell();
                    }
                }
            },
        );
    }
    redundant
}

/// Lists the clues that may be redundant: those for which [`Clue::stops_a_swap`] is false.
struct Undecided<'a>(&'a [Solved]);

impl<'a> Task for Undecided<'a> {
    type Output = Vec<Clue<'a>>;

    #[inline(always)]
    fn run<C: Core>(self, _: C) -> Vec<Clue<'a>> {
        let mut undecided = Vec::new();
        for puzzle in self.0 {
            for band in 0..3 {
                for bit in puzzle.clues.lone[band].set_bits() {
                    let clue = Clue::new(puzzle, band, bit);
                    if !clue.stops_a_swap() {
                        undecided.push(clue);
                    }
                }
            }
        }
        undecided
    }
}

/// A puzzle with its only solution.
struct Solved {
    index: usize,
    clues: Node,
    /// The cells of each digit.
    solution: [Cells; 9],
    /// From the digit with the fewest clues to the one with the most.
    digits: [usize; 9],
    is_sparse: bool,
}

impl Solved {
    fn new(index: usize, puzzle: &ClassicGrid, solution: &ClassicGrid) -> Solved {
        let solution = Node::of(&solution.0).candidates;
        let mut counts = [0; 10];
        puzzle.0.iter().for_each(|&clue| counts[usize::from(clue)] += 1);
        let mut digits = std::array::from_fn(|digit| digit);
        digits.sort_by_key(|&digit| counts[digit + 1]);
        Solved { index, clues: Node::of(&puzzle.0), solution, digits, is_sparse: 81 - counts[0] <= SPARSE }
    }
}

#[derive(Clone, Copy)]
struct Clue<'a> {
    puzzle: &'a Solved,
    band: usize,
    bit: usize,
    /// From 0.
    digit: usize,
}

impl<'a> Clue<'a> {
    fn new(puzzle: &'a Solved, band: usize, bit: usize) -> Clue<'a> {
        let digit = (0..9).map(|digit| digit * (puzzle.solution[digit][band] >> bit & 1) as usize).sum();
        Clue { puzzle, band, bit, digit }
    }

    fn cell(self) -> usize {
        27 * self.band + self.bit - self.bit / ROW_STRIDE as usize
    }

    /// The set of just this cell.
    fn alone(self) -> Cells {
        [0, 1, 2].map(|band| u32::from(band == self.band) << self.bit)
    }

    /// Whether, without this clue, its digit could trade some cells with another digit and give a second
    /// solution. That shows most clues of a sparse puzzle to be needed, with no search.
    ///
    /// A cell that trades forces the other digit's cells in its row, column and box to trade too.
    /// The eight other digits are followed at once, in loops with no branches.
    #[inline(always)]
    fn stops_a_swap(self) -> bool {
        let (Solved { clues, solution, .. }, alone) = (self.puzzle, self.alone());
        let with =
            |band: usize, nth: usize| solution[self.digit][band] | solution[nth + usize::from(nth >= self.digit)][band];
        let both: [[u32; 8]; 3] = std::array::from_fn(|band| std::array::from_fn(|nth| with(band, nth)));
        let other_clues = [0, 1, 2].map(|band| clues.lone[band] & !alone[band]);
        let mut trading = alone.map(|cell| [cell; 8]);
        loop {
            let (mut grown, mut blocked) = ([0; 8], [0; 8]);
            for nth in 0..8 {
                let used =
                    [columns_used(trading[0][nth]), columns_used(trading[1][nth]), columns_used(trading[2][nth])];
                for band in 0..3 {
                    let boxes = (used[band] | used[band] >> 1 | used[band] >> 2) & 0o111;
                    let seen = spread_down(used[0] | used[1] | used[2] | (boxes << 3).wrapping_sub(boxes))
                        | rows_flagged(trading[band][nth].wrapping_add(BAND));
                    let cells = seen & both[band][nth];
                    grown[nth] |= cells ^ trading[band][nth];
                    blocked[nth] |= cells & other_clues[band];
                    trading[band][nth] = cells;
                }
            }
            // A trade fails once it reaches another clue, and works once it stops growing short of one.
            let any_possible = blocked.iter().fold(false, |any, &cells| any | (cells == 0));
            let any_works = (0..8).fold(false, |any, nth| any | (blocked[nth] | grown[nth] == 0));
            if any_works || !any_possible {
                return any_works;
            }
        }
    }

    /// The puzzle with any digit but this clue's in its cell, and the solution outside `scope`.
    #[inline(always)]
    fn contradicted(self, scope: Scope) -> Node {
        let (Solved { clues, solution, digits, .. }, alone) = (self.puzzle, self.alone());
        let free = match scope {
            Scope::Band => [0, 1, 2].map(|band| if band == self.band { BAND } else { 0 }),
            Scope::Stack => [(7 * ROW_STARTS) << (self.cell() % 9 / 3 * 3); 3],
            Scope::Digits(count) => {
                let others = digits.iter().filter(|&&digit| digit != self.digit).take(count - 1);
                others
                    .fold(solution[self.digit], |free, &digit| [0, 1, 2].map(|band| free[band] | solution[digit][band]))
            }
            Scope::Grid => [BAND; 3],
        };
        let mut node = *clues;
        for band in 0..3 {
            node.lone[band] = (node.lone[band] ^ alone[band]) | (BAND & !free[band]);
            for (candidates, solution) in node.candidates.iter_mut().zip(solution) {
                candidates[band] = (candidates[band] ^ alone[band]) & (free[band] | solution[band]);
            }
        }
        node
    }
}
