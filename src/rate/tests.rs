//! The solution judges the plain rater's steps, and the plain rater judges the fast one.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use strum::IntoEnumIterator;

use super::board::Board;
use super::*;
use crate::generate::minimal::MinimalPuzzles;
use crate::grid::BoxShape;
use crate::solver::only_solution;
use crate::testing::{PUZZLE, grid};

pub struct Case {
    pub puzzle: [u8; CELLS],
    pub solution: [u8; CELLS],
    pub plain: Walkthrough,
}

impl Case {
    fn of(puzzle: [u8; CELLS]) -> Case {
        let solution = only_solution(Kernel::default(), BoxShape::CLASSIC, &puzzle).unwrap();
        Case::new(puzzle, solution.try_into().unwrap())
    }

    fn new(puzzle: [u8; CELLS], solution: [u8; CELLS]) -> Case {
        Case { puzzle, solution, plain: walk_through(&puzzle) }
    }

    /// Each step, with the board before it.
    pub fn steps(&self) -> impl Iterator<Item = (Board, &Step)> {
        self.plain.steps.iter().scan(Board::of(&self.puzzle), |board, step| {
            let before = board.clone();
            board.apply(&step.action);
            Some((before, step))
        })
    }
}

/// The rating, the technique and the puzzle of each example.
fn examples() -> impl Iterator<Item = [&'static str; 3]> {
    let lines = include_str!("examples.txt").lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().try_into().unwrap())
}

/// Generated puzzles that a simpler fast rater would get wrong.
const TRAPS: [&str; 5] = [
    // A direct hidden set is still the easiest step, after a pointing or a claiming has raised the rating.
    "200001900080050000340600078000000089030000500708000000010040093000370600000200005",
    "650000700000183000003000009000900070960005208400000000006050000300402010000370000",
    // The search for cycles misses one, because of a path that is not part of it.
    "000954003000000000000023570005060000020000054086007000400000006007090000900805300",
    "700056904000420000000000068005080037000900080060302090030060000810007000940200000",
    "700823000805100000036070000040600209160000000000000500200705004000060900007000308",
];

/// The examples, the traps, and then random minimal puzzles.
pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let chosen = examples().map(|[_, _, puzzle]| puzzle).chain(TRAPS).map(|puzzle| grid(puzzle).0);
    let MinimalPuzzles { puzzles, solutions } = MinimalPuzzles::new(250, 1);
    let generated = puzzles.into_iter().zip(solutions).map(|(puzzle, solution)| Case::new(puzzle, solution));
    chosen.map(Case::of).chain(generated).collect()
});

#[test]
fn each_technique_is_the_hardest_step_of_its_example() {
    let mut shown = BTreeSet::new();
    for ([rating, technique, puzzle], case) in examples().zip(&*CASES) {
        let expected = match technique {
            "extreme" => Difficulty::Extreme,
            _ => Difficulty::Rated { rating: rating.parse().unwrap(), technique: technique.parse().unwrap() },
        };
        assert_eq!(case.plain.difficulty, expected, "{puzzle}");
        shown.extend(expected.technique());
    }
    let others: Vec<Technique> = Technique::iter().filter(|technique| !shown.contains(technique)).collect();
    assert_eq!(others, [Technique::DirectClaiming]);
}

#[test]
fn every_step_agrees_with_the_solution() {
    for case in &*CASES {
        let is_right = |candidate: &Candidate| case.solution[candidate.indexes().0] == candidate.digit;
        let mut blanks = case.puzzle.iter().filter(|&&clue| clue == 0).count();
        for (board, step) in case.steps() {
            let is_left = |candidate: &Candidate| board.digits(candidate.indexes().0).has(candidate.indexes().1);
            let is_sound = match &step.action {
                Action::Place(placed) => is_left(placed) && is_right(placed),
                Action::Remove(all) => !all.is_empty() && all.iter().all(|it| is_left(it) && !is_right(it)),
            };
            assert!(is_sound, "{step:?} in {:?}", case.puzzle);
            blanks -= usize::from(matches!(step.action, Action::Place(_)));
        }
        let highest = case.plain.steps.iter().map(|step| step.value).max().unwrap_or(Rating::from_tenths(0));
        assert_eq!(case.plain.difficulty.rating(), (blanks == 0).then_some(highest));
    }
}

#[test]
fn direct_claiming_is_sound_and_an_easier_step_always_comes_first() {
    let mut found = 0;
    for case in &*CASES {
        for (board, first) in case.steps() {
            let Some(Step { action: Action::Place(placed), .. }) = plain::locked::direct_claiming(&board) else {
                continue;
            };
            assert_eq!(case.solution[placed.indexes().0], placed.digit);
            assert!(first.technique < Technique::DirectClaiming, "{first:?} in {:?}", case.puzzle);
            found += 1;
        }
    }
    assert!(found > 100, "{found}");
}

#[test]
fn the_fast_rater_gives_the_plain_difficulty_with_every_kernel() {
    let (puzzles, solutions): (Vec<_>, Vec<_>) = CASES.iter().map(|case| (case.puzzle, case.solution)).unzip();
    for kernel in Kernel::available() {
        for (case, fast) in CASES.iter().zip(rate(kernel, &puzzles, &solutions)) {
            assert_eq!(fast, case.plain.difficulty, "{kernel}: {:?}", case.puzzle);
        }
    }
}

/// Callers never pass these. They have the most candidates, and so the largest searches.
#[test]
fn a_grid_with_many_solutions_ends_as_extreme() {
    let solution = CASES[0].solution;
    for clues in [0, 9, 20] {
        let puzzle = std::array::from_fn(|cell| if cell < clues { solution[cell] } else { 0 });
        assert_eq!(walk_through(&puzzle).difficulty, Difficulty::Extreme);
        assert_eq!(rate(Kernel::default(), &[puzzle], &[solution]), [Difficulty::Extreme]);
    }
}

#[test]
fn steps_say_what_they_do() {
    let first = walk_through(&grid(PUZZLE).0).steps.remove(0);
    assert_eq!(format!("{} {} {}", first.value, first.technique, first.action), "1.2 hidden-single places 3 in r1c3");
    let removal = Action::Remove(vec![Candidate::new(1, 3), Candidate::new(2, 3), Candidate::new(80, 6)]);
    assert_eq!(removal.to_string(), "removes 4 from r1c2, r1c3; 7 from r9c9");
}

#[test]
fn a_rating_is_read_as_people_write_it() {
    for (text, shown) in
        [("2.6", "2.6"), ("5", "5.0"), ("2.60", "2.6"), ("0", "0.0"), ("11.9", "11.9"), ("07.0", "7.0")]
    {
        let rating: Rating = text.parse().unwrap();
        assert_eq!((rating.to_string().as_str(), rating.to_f64()), (shown, shown.parse().unwrap()));
    }
    for text in ["", ".", "2.", "2.65", "-1", "+2", "2,6", "1e1", "2.6.1", "hard", "2.é", "99999"] {
        assert_eq!(text.parse::<Rating>(), Err(ParseRatingError), "{text}");
    }
}

#[test]
fn a_level_includes_its_lowest_rating() {
    let levels = [14, 15, 24, 25, 49, 50, 77].map(|tenths| Level::of(Rating::from_tenths(tenths)).name());
    assert_eq!(levels, ["easy", "medium", "medium", "hard", "hard", "diabolical", "diabolical"]);
    assert_eq!(Difficulty::Extreme.level().name(), "extreme");
}

#[test]
fn the_manual_lists_each_technique_in_order_with_its_value() {
    let page = include_str!("../../docs/scale.md");
    let mut rest = page;
    for technique in Technique::iter().skip(1) {
        let row = format!("| `{technique}` | {}", technique.base());
        rest = rest.split_once(&row).unwrap_or_else(|| panic!("{row}")).1;
    }
}
