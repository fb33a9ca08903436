//! A search that learns where a puzzle is tight, for any shape of box.
//!
//! A sparse puzzle can hide a small contradiction in a wide-open grid, and a search that guesses
//! elsewhere proves it anew under each of millions of guesses. This one treats the puzzle as an
//! exact cover, weighs each constraint by how often it has failed, branches on the one with the
//! fewest options for its weight, and restarts so that its first guesses gain from what it learned.

use super::Found;
use crate::grid::BoxShape;

/// Tells `answer` of each puzzle in turn. Each may place `budget` digits.
pub fn solve(shape: BoxShape, puzzles: &[u8], budget: u64, answer: &mut dyn FnMut(usize, Found<'_>)) {
    match shape.side() {
        4 => solve_all::<4>(shape, puzzles, budget, answer),
        6 => solve_all::<6>(shape, puzzles, budget, answer),
        8 => solve_all::<8>(shape, puzzles, budget, answer),
        9 => solve_all::<9>(shape, puzzles, budget, answer),
        12 => solve_all::<12>(shape, puzzles, budget, answer),
        super::LARGEST_SIDE => solve_all::<16>(shape, puzzles, budget, answer),
        _ => (0..puzzles.len() / shape.cells()).for_each(|index| answer(index, Found::OverBudget)),
    }
}

fn solve_all<const SIDE: usize>(
    shape: BoxShape,
    puzzles: &[u8],
    budget: u64,
    answer: &mut dyn FnMut(usize, Found<'_>),
) {
    let boxes = Boxes::<SIDE>::of(shape);
    let mut search =
        Search { boxes: &boxes, failures: [[[1; SIDE]; SIDE]; 4], untried: Vec::new(), found: Vec::new(), budget };
    for (index, puzzle) in puzzles.chunks_exact(SIDE * SIDE).enumerate() {
        let is_settled = search.run(puzzle, budget);
        let found = match &search.found[..] {
            _ if !is_settled => Found::OverBudget,
            [] => Found::None,
            [only] => Found::One(&|| only.as_flattened().to_vec()),
            [first, second, ..] => Found::Several([first.as_flattened(), second.as_flattened()]),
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

/// A kind, and two numbers that pick one of that kind. A cell (row, column) holds one digit; a row
/// (row, digit), a column (column, digit) and a box (box, digit) hold that digit once. Its options
/// are numbered too: by digit, column, row and place in the box.
type Constraint = [usize; 3];

type ByConstraint<T, const SIDE: usize> = [[[T; SIDE]; SIDE]; 4];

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
        let [block, place] = self.0[row][column].map(usize::from);
        [([0, row, column], digit), ([1, row, digit], column), ([2, column, digit], row), ([3, block, digit], place)]
    }

    #[inline(always)]
    fn placement(&self, [kind, first, second]: Constraint, option: usize) -> Placement {
        let ([row, column], digit) = match kind {
            0 => ([first, second], option),
            1 => ([first, option], second),
            2 => ([option, first], second),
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
            options: [[[u16::MAX >> (16 - SIDE); SIDE]; SIDE]; 4],
            options_left: [[[SIDE as u8; SIDE]; SIDE]; 4],
        };
        for (cell, &clue) in puzzle.iter().enumerate().filter(|&(_, &clue)| clue > 0) {
            let (row, column, digit) = (cell / SIDE, cell % SIDE, usize::from(clue) - 1);
            if state.options[0][row][column] >> digit & 1 == 0 {
                return None;
            }
            state.place(Placement { row, column, digit }, boxes);
        }
        Some(state)
    }

    fn place(&mut self, placement: Placement, boxes: &Boxes<SIDE>) {
        self.grid[placement.row][placement.column] = placement.digit as u8 + 1;
        self.rule_out(placement, boxes);
        let [cell, row, column, block] = boxes.constraints(placement);
        self.satisfy(cell.0, boxes);
        self.satisfy(row.0, boxes);
        self.satisfy(column.0, boxes);
        self.satisfy(block.0, boxes);
    }

    #[inline(always)]
    fn satisfy(&mut self, constraint @ [kind, first, second]: Constraint, boxes: &Boxes<SIDE>) {
        let mut rivals = self.options[kind][first][second];
        while rivals != 0 {
            self.rule_out(boxes.placement(constraint, rivals.trailing_zeros() as usize), boxes);
            rivals &= rivals - 1;
        }
        self.options_left[kind][first][second] = SATISFIED;
    }

    /// The placement must still be possible.
    #[inline(always)]
    fn rule_out(&mut self, placement: Placement, boxes: &Boxes<SIDE>) {
        for ([kind, first, second], option) in boxes.constraints(placement) {
            self.options[kind][first][second] &= !(1 << option);
            self.options_left[kind][first][second] -= 1;
        }
    }
}

struct Search<'a, const SIDE: usize> {
    boxes: &'a Boxes<SIDE>,
    failures: ByConstraint<u32, SIDE>,
    /// For each guess that is in force, the state in which it was wrong.
    untried: Vec<State<SIDE>>,
    found: Vec<[[u8; SIDE]; SIDE]>,
    /// How many more digits it may place.
    budget: u64,
}

impl<const SIDE: usize> Search<'_, SIDE> {
    /// Whether `found` is the answer: every solution, or two of them.
    fn run(&mut self, puzzle: &[u8], budget: u64) -> bool {
        self.found.clear();
        (self.failures, self.budget) = ([[[1; SIDE]; SIDE]; 4], budget);
        let Some(start) = State::of(puzzle, self.boxes) else { return true };
        // The allowance grows without bound, so some round runs to the end.
        let mut allowance = 64;
        while !self.explore(start.clone(), allowance) {
            if self.budget == 0 {
                return false;
            }
            allowance += allowance / 2;
        }
        true
    }

    /// Whether the search came to an end, before `allowance` failures and within the budget.
    fn explore(&mut self, mut state: State<SIDE>, mut allowance: u64) -> bool {
        self.untried.clear();
        while allowance > 0 && self.budget > 0 {
            match self.tightest(&state) {
                // A later round may meet an earlier round's solution again.
                None if self.found.contains(&state.grid) => {}
                None => self.found.push(state.grid),
                Some([kind, first, second]) if state.options[kind][first][second] == 0 => {
                    self.failures[kind][first][second] = self.failures[kind][first][second].saturating_add(1);
                    allowance -= 1;
                }
                Some(constraint @ [kind, first, second]) => {
                    let options = state.options[kind][first][second];
                    let placement = self.boxes.placement(constraint, options.trailing_zeros() as usize);
                    if !options.is_power_of_two() {
                        let mut otherwise = state.clone();
                        otherwise.rule_out(placement, self.boxes);
                        self.untried.push(otherwise);
                    }
                    state.place(placement, self.boxes);
                    self.budget -= 1;
                    continue;
                }
            }
            match self.untried.pop() {
                Some(next) if self.found.len() < 2 => state = next,
                _ => return true,
            }
        }
        false
    }

    /// The first constraint that has failed, or else is forced, or else has the least slack.
    fn tightest(&self, state: &State<SIDE>) -> Option<Constraint> {
        let options_left = state.options_left.as_flattened().as_flattened();
        let tightest = match options_left.iter().fold(SATISFIED, |fewest, &left| fewest.min(left)) {
            SATISFIED => return None,
            fewest @ (0 | 1) => memchr::memchr(fewest, options_left)?,
            _ => {
                let (mut tightest, mut least_slack) = (0, u64::MAX);
                let failures = self.failures.as_flattened().as_flattened();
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
        Some([tightest / (SIDE * SIDE), tightest / SIDE % SIDE, tightest % SIDE])
    }
}
