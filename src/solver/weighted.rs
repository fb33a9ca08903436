//! A search that learns where a puzzle is tight, for any shape of box.
//!
//! A sparse puzzle can hide a small contradiction in a wide-open grid, and a search that guesses
//! elsewhere proves it anew under each of millions of guesses. This one treats the puzzle as an
//! exact cover, weighs each constraint by how often it has failed, branches on the one with the
//! fewest options for its weight, and restarts so that its first guesses gain from what it learned.

use std::ops::{Index, IndexMut};

use super::Found;
use crate::bits::SetBits;
use crate::grid::BoxShape;

/// When the search of one puzzle ends.
#[derive(Clone, Copy)]
pub struct Goal {
    /// How many solutions are enough.
    pub wanted: u32,
    /// How many digits it may place.
    pub budget: u64,
}

/// How many more failures a round is allowed for each solution after its first, so that a long count
/// is not restarted while it goes well.
const FAILURES_PER_SOLUTION: u64 = 8;

/// Calls `answer` with each puzzle's index and what was found.
pub fn solve(shape: BoxShape, puzzles: &[u8], goal: Goal, answer: &mut dyn FnMut(usize, Found<'_>)) {
    match shape.side() {
        4 => solve_all::<4>(shape, puzzles, goal, answer),
        6 => solve_all::<6>(shape, puzzles, goal, answer),
        8 => solve_all::<8>(shape, puzzles, goal, answer),
        9 => solve_all::<9>(shape, puzzles, goal, answer),
        12 => solve_all::<12>(shape, puzzles, goal, answer),
        super::LARGEST_SIDE => solve_all::<16>(shape, puzzles, goal, answer),
        _ => (0..puzzles.len() / shape.cells()).for_each(|index| answer(index, Found::OverBudget)),
    }
}

fn solve_all<const SIDE: usize>(shape: BoxShape, puzzles: &[u8], goal: Goal, answer: &mut dyn FnMut(usize, Found<'_>)) {
    let boxes = Boxes::<SIDE>::of(shape);
    let mut search = Search {
        boxes: &boxes,
        failures: ByConstraint::all(1),
        untried: Vec::new(),
        found: Vec::new(),
        count: 0,
        left: goal,
    };
    for (index, puzzle) in puzzles.chunks_exact(SIDE * SIDE).enumerate() {
        let is_finished = search.run(puzzle, goal);
        let found = match &search.found[..] {
            _ if !is_finished => Found::OverBudget,
            [] => Found::None,
            [only] => Found::One(&|cells| cells.copy_from_slice(only.as_flattened())),
            [first, second, ..] => {
                Found::Several { count: search.count.max(2), two: [first.as_flattened(), second.as_flattened()] }
            }
        };
        answer(index, found);
    }
}

/// All three count from 0.
#[derive(Clone, Copy)]
struct Placement {
    row: usize,
    column: usize,
    digit: usize,
}

/// Something that exactly one placement must satisfy. Its options are the placements that could.
///
/// | `family` | `first` | `second` | An option is |
/// |---|---|---|---|
/// | [`CELL`] | row | column | a digit |
/// | [`ROW`] | row | digit | a column |
/// | [`COLUMN`] | column | digit | a row |
/// | [`BOX`] | box | digit | a place in the box |
#[derive(Clone, Copy)]
struct Constraint {
    family: usize,
    first: usize,
    second: usize,
}

const CELL: usize = 0;
const ROW: usize = 1;
const COLUMN: usize = 2;
const BOX: usize = 3;

/// A value for each constraint.
#[derive(Clone)]
struct ByConstraint<T, const SIDE: usize>([[[T; SIDE]; SIDE]; 4]);

impl<T: Copy, const SIDE: usize> ByConstraint<T, SIDE> {
    fn all(value: T) -> Self {
        ByConstraint([[[value; SIDE]; SIDE]; 4])
    }

    fn as_slice(&self) -> &[T] {
        self.0.as_flattened().as_flattened()
    }
}

impl<T, const SIDE: usize> Index<Constraint> for ByConstraint<T, SIDE> {
    type Output = T;

    #[inline(always)]
    fn index(&self, Constraint { family, first, second }: Constraint) -> &T {
        &self.0[family][first][second]
    }
}

impl<T, const SIDE: usize> IndexMut<Constraint> for ByConstraint<T, SIDE> {
    #[inline(always)]
    fn index_mut(&mut self, Constraint { family, first, second }: Constraint) -> &mut T {
        &mut self.0[family][first][second]
    }
}

/// From a row and column to a box and a place in it. The same table leads back.
struct Boxes<const SIDE: usize>([[[u8; 2]; SIDE]; SIDE]);

impl<const SIDE: usize> Boxes<SIDE> {
    fn of(shape: BoxShape) -> Self {
        let place = |row, column| row % shape.rows() * shape.columns() + column % shape.columns();
        let entry = |row, column| [shape.box_of(row, column) as u8, place(row, column) as u8];
        Boxes(std::array::from_fn(|row| std::array::from_fn(|column| entry(row, column))))
    }

    /// The four constraints that a placement satisfies, and which option it is of each.
    #[inline(always)]
    fn constraints(&self, Placement { row, column, digit }: Placement) -> [(Constraint, usize); 4] {
        let [box_number, place] = self.0[row][column].map(usize::from);
        [
            (Constraint { family: CELL, first: row, second: column }, digit),
            (Constraint { family: ROW, first: row, second: digit }, column),
            (Constraint { family: COLUMN, first: column, second: digit }, row),
            (Constraint { family: BOX, first: box_number, second: digit }, place),
        ]
    }

    #[inline(always)]
    fn placement(&self, Constraint { family, first, second }: Constraint, option: usize) -> Placement {
        let ([row, column], digit) = match family {
            CELL => ([first, second], option),
            ROW => ([first, option], second),
            COLUMN => ([option, first], second),
            _ => (self.0[first][option].map(usize::from), second),
        };
        Placement { row, column, digit }
    }
}

/// Stands for the number of options of a constraint that has its placement.
const SATISFIED: u8 = u8::MAX;

#[derive(Clone)]
struct State<const SIDE: usize> {
    grid: [[u8; SIDE]; SIDE],
    /// A bit for each option that is still possible.
    options: ByConstraint<u16, SIDE>,
    options_left: ByConstraint<u8, SIDE>,
}

impl<const SIDE: usize> State<SIDE> {
    /// `None` if two clues conflict.
    fn of(puzzle: &[u8], boxes: &Boxes<SIDE>) -> Option<Self> {
        let mut state = State {
            grid: [[0; SIDE]; SIDE],
            options: ByConstraint::all(u16::MAX >> (16 - SIDE)),
            options_left: ByConstraint::all(SIDE as u8),
        };
        for (cell, &clue) in puzzle.iter().enumerate().filter(|&(_, &clue)| clue > 0) {
            let (row, column, digit) = (cell / SIDE, cell % SIDE, usize::from(clue) - 1);
            if state.options[Constraint { family: CELL, first: row, second: column }] >> digit & 1 == 0 {
                return None;
            }
            state.place(Placement { row, column, digit }, boxes);
        }
        Some(state)
    }

    fn place(&mut self, placement: Placement, boxes: &Boxes<SIDE>) {
        self.grid[placement.row][placement.column] = placement.digit as u8 + 1;
        self.rule_out(placement, boxes);
        let [cell, row, column, in_box] = boxes.constraints(placement);
        self.satisfy(cell.0, boxes);
        self.satisfy(row.0, boxes);
        self.satisfy(column.0, boxes);
        self.satisfy(in_box.0, boxes);
    }

    #[inline(always)]
    fn satisfy(&mut self, constraint: Constraint, boxes: &Boxes<SIDE>) {
        for rival in self.options[constraint].set_bits() {
            self.rule_out(boxes.placement(constraint, rival), boxes);
        }
        self.options_left[constraint] = SATISFIED;
    }

    /// The placement must still be possible.
    #[inline(always)]
    fn rule_out(&mut self, placement: Placement, boxes: &Boxes<SIDE>) {
        for (constraint, option) in boxes.constraints(placement) {
            self.options[constraint] &= !(1 << option);
            self.options_left[constraint] -= 1;
        }
    }
}

struct Search<'a, const SIDE: usize> {
    boxes: &'a Boxes<SIDE>,
    failures: ByConstraint<u32, SIDE>,
    /// For each guess that is in force, the state in which it was wrong.
    untried: Vec<State<SIDE>>,
    /// The first two solutions, of any rounds.
    found: Vec<[[u8; SIDE]; SIDE]>,
    /// The solutions of this round, which all differ.
    count: u32,
    /// The goal, with what is left of its budget.
    left: Goal,
}

impl<const SIDE: usize> Search<'_, SIDE> {
    /// Counts every solution, or as many as are wanted. Returns `false` if the budget ran out first.
    fn run(&mut self, puzzle: &[u8], goal: Goal) -> bool {
        self.found.clear();
        (self.failures, self.left) = (ByConstraint::all(1), goal);
        let Some(start) = State::of(puzzle, self.boxes) else { return true };
        // The search restarts after this many failures. That grows without bound, so some round ends.
        let mut allowance = 64;
        while !self.explore(start.clone(), allowance) {
            if self.left.budget == 0 {
                return false;
            }
            allowance += allowance / 2;
        }
        true
    }

    /// Whether the search came to an end, before `allowance` failures and within the budget.
    fn explore(&mut self, mut state: State<SIDE>, mut allowance: u64) -> bool {
        self.untried.clear();
        self.count = 0;
        while allowance > 0 && self.left.budget > 0 {
            match self.tightest(&state) {
                None => {
                    allowance += FAILURES_PER_SOLUTION * u64::from(self.count > 0);
                    self.count += 1;
                    // A later round may meet an earlier round's solution again.
                    if self.found.len() < 2 && !self.found.contains(&state.grid) {
                        self.found.push(state.grid);
                    }
                }
                Some(constraint) if state.options[constraint] == 0 => {
                    self.failures[constraint] = self.failures[constraint].saturating_add(1);
                    allowance -= 1;
                }
                Some(constraint) => {
                    let options = state.options[constraint];
                    let placement = self.boxes.placement(constraint, options.trailing_zeros() as usize);
                    if !options.is_power_of_two() {
                        let mut otherwise = state.clone();
                        otherwise.rule_out(placement, self.boxes);
                        self.untried.push(otherwise);
                    }
                    state.place(placement, self.boxes);
                    self.left.budget -= 1;
                    continue;
                }
            }
            match self.untried.pop() {
                Some(next) if self.count.max(self.found.len() as u32) < self.left.wanted => state = next,
                _ => return true,
            }
        }
        false
    }

    /// The first constraint with no option, or else with one, or else the one with the fewest options
    /// for each of its failures. `None` if all are satisfied.
    fn tightest(&self, state: &State<SIDE>) -> Option<Constraint> {
        let options_left = state.options_left.as_slice();
        let tightest = match options_left.iter().fold(SATISFIED, |fewest, &left| fewest.min(left)) {
            SATISFIED => return None,
            fewest @ (0 | 1) => memchr::memchr(fewest, options_left)?,
            _ => {
                let (mut tightest, mut least_slack) = (0, u64::MAX);
                let failures = self.failures.as_slice();
                for (constraint, (&left, &failures)) in options_left.iter().zip(failures).enumerate() {
                    // Slack is options over failures. Multiplying spares most of the divisions.
                    let (options, failures) = (u64::from(left) << 32, u64::from(failures));
                    if (left != SATISFIED) & (options < least_slack.saturating_mul(failures)) {
                        (tightest, least_slack) = (constraint, options / failures);
                    }
                }
                tightest
            }
        };
        Some(Constraint { family: tightest / (SIDE * SIDE), first: tightest / SIDE % SIDE, second: tightest % SIDE })
    }
}
