//! Both searches, on every kernel, against a plain backtracking counter.

use super::*;
use crate::grid::Unit;
use crate::testing::{grid, random_solution, random_symmetry};

fn allows(grid: &ClassicGrid, cell: usize, digit: u8) -> bool {
    let holds = |unit: usize| Unit::CELLS[unit].iter().any(|&peer| peer.index() != cell && grid.digit(peer) == digit);
    !Unit::indexes_of(cell).into_iter().any(holds)
}

/// How many solutions there are, up to `most`.
fn backtrack(grid: &mut ClassicGrid, most: usize) -> usize {
    let options = |cell: usize| (1..=9).filter(|&digit| allows(grid, cell, digit)).collect::<Vec<u8>>();
    let blanks = (0..81).filter(|&cell| grid.0[cell] == 0);
    let Some((cell, digits)) = blanks.map(|cell| (cell, options(cell))).min_by_key(|(_, digits)| digits.len()) else {
        return 1;
    };
    let mut found = 0;
    for digit in digits {
        if found < most {
            grid.0[cell] = digit;
            found += backtrack(grid, most - found);
        }
    }
    grid.0[cell] = 0;
    found
}

/// The number that an answer stands for, once its two solutions are shown to be real.
fn verified(puzzle: &ClassicGrid, answer: &Solutions) -> usize {
    match answer {
        Solutions::None => 0,
        Solutions::One => 1,
        Solutions::Several(both) => {
            assert_ne!(both[0], both[1]);
            for solution in both.iter() {
                assert!((0..81).all(|cell| solution.0[cell] > 0 && allows(solution, cell, solution.0[cell])));
                assert!((0..81).all(|cell| puzzle.0[cell] == 0 || puzzle.0[cell] == solution.0[cell]));
            }
            2
        }
    }
}

fn assert_counts(puzzles: &[ClassicGrid], expected: &[usize]) {
    let first = count(Kernel::default(), puzzles);
    for ((puzzle, answer), &expected) in puzzles.iter().zip(&first).zip(expected) {
        assert_eq!(verified(puzzle, answer), expected, "{puzzle}");
        assert_eq!(verified(puzzle, &weighted::count(puzzle)), expected, "weighted: {puzzle}");
    }
    for kernel in Kernel::available() {
        let in_other_company: Vec<Solutions> = puzzles.chunks(7).flat_map(|few| count(kernel, few)).collect();
        assert_eq!(in_other_company, first, "{kernel}");
    }
}

#[test]
fn seeded_puzzles_with_none_one_and_several() {
    let mut random = fastrand::Rng::with_seed(5);
    let make = |seed: u64| {
        let (solution, clues) = (random_solution(seed), random.usize(26..50));
        let mut puzzle = ClassicGrid(solution.0.map(|digit| if random.usize(..81) < clues { digit } else { 0 }));
        // A wrong clue that conflicts with no other usually leaves no solution.
        let wrong = (0..81 * 9).map(|n| (n / 9, n as u8 % 9 + 1)).filter(|&(cell, digit)| digit != solution.0[cell]);
        if let Some((cell, digit)) =
            wrong.filter(|&(cell, digit)| allows(&puzzle, cell, digit)).nth(random.usize(..150))
        {
            puzzle.0[cell] = digit;
        }
        puzzle
    };
    let puzzles: Vec<ClassicGrid> = (0..1500).map(make).collect();
    let expected: Vec<usize> = puzzles.iter().map(|puzzle| backtrack(&mut puzzle.clone(), 2)).collect();
    for solutions in 0..=2 {
        assert!(expected.iter().filter(|&&found| found == solutions).count() > 100, "too few with {solutions}");
    }
    assert_counts(&puzzles, &expected);
}

/// Puzzles from which no clue can go need real search, and each clue taken out makes them ambiguous.
#[test]
fn minimal_puzzles() {
    let (mut puzzles, mut expected) = (Vec::new(), Vec::new());
    for seed in 0..4 {
        let mut puzzle = random_solution(seed);
        for cell in (0..81).map(|n| n * 37 % 81) {
            let mut fewer = puzzle;
            fewer.0[cell] = 0;
            puzzles.push(fewer);
            expected.push(backtrack(&mut fewer, 2));
            if expected.last() == Some(&1) {
                puzzle = fewer;
            }
        }
    }
    assert_counts(&puzzles, &expected);
}

#[test]
fn empty_nearly_empty_full_and_conflicting_grids() {
    let with = |clues: &[(usize, u8)]| {
        ClassicGrid(std::array::from_fn(|cell| clues.iter().find(|c| c.0 == cell).map_or(0, |c| c.1)))
    };
    let puzzles = [
        with(&[]),
        with(&[(40, 9)]),
        random_solution(1),
        with(&[(0, 3), (72, 3)]),
        with(&[(0, 3), (8, 3)]),
        ClassicGrid([5; 81]),
    ];
    assert_counts(&puzzles, &[2, 2, 1, 0, 0, 0]);
}

/// The clues leave 1, 2 and 3 only two cells of the first box, and the rest of the grid wide open.
#[test]
fn a_small_contradiction_in_an_open_grid() {
    let trap = grid(concat!(
        "..4......",
        "...123...",
        "......123",
        ".........",
        ".........",
        ".........",
        ".........",
        ".........",
        ".........",
    ));
    let hidden = grid(concat!(
        "....4....",
        "123......",
        ".........",
        "...1.....",
        "...2.....",
        "...3.....",
        ".....1...",
        ".....2...",
        ".....3...",
    ));
    let mut random = fastrand::Rng::with_seed(2);
    let puzzles: Vec<ClassicGrid> =
        [trap, hidden].iter().cycle().take(20).map(|p| random_symmetry(&mut random).apply(p)).collect();
    assert_counts(&puzzles, &[0; 20]);
}
