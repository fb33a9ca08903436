//! Both searches, on every kernel, against a plain backtracking counter.

use super::*;
use crate::generate::grids::{fresh, remove_clues};
use crate::generate::random::Random;
use crate::grid::ClassicGrid;
use crate::testing::{grid, random_solution, random_symmetry, shapes};

const CLASSIC: BoxShape = BoxShape::CLASSIC;

fn allows(shape: BoxShape, grid: &[u8], cell: usize, digit: u8) -> bool {
    let (side, rows, columns) = (shape.side(), shape.rows(), shape.columns());
    let (row, column) = (cell / side, cell % side);
    let corner = (row - row % rows) * side + column - column % columns;
    let peers = |nth: usize| [row * side + nth, nth * side + column, corner + nth / columns * side + nth % columns];
    (0..side).flat_map(peers).all(|peer| peer == cell || grid[peer] != digit)
}

/// How many solutions there are, up to `most`. The clues must not conflict.
fn backtrack(shape: BoxShape, grid: &mut [u8], most: usize) -> usize {
    let options = |cell: usize| (1..=shape.side() as u8).filter(|&d| allows(shape, grid, cell, d)).collect::<Vec<u8>>();
    let blanks = (0..grid.len()).filter(|&cell| grid[cell] == 0);
    let Some((cell, digits)) = blanks.map(|cell| (cell, options(cell))).min_by_key(|(_, digits)| digits.len()) else {
        return 1;
    };
    let mut found = 0;
    for digit in digits {
        if found < most {
            grid[cell] = digit;
            found += backtrack(shape, grid, most - found);
        }
    }
    grid[cell] = 0;
    found
}

fn assert_solves(shape: BoxShape, puzzle: &[u8], solution: &[u8]) {
    assert_eq!(solution.len(), puzzle.len());
    for (cell, (&clue, &digit)) in puzzle.iter().zip(solution).enumerate() {
        assert!((1..=shape.side() as u8).contains(&digit) && allows(shape, solution, cell, digit));
        assert!(clue == 0 || clue == digit);
    }
}

/// The number that an answer stands for, once its two solutions are shown to be real.
fn verified(shape: BoxShape, puzzle: &[u8], answer: &Solutions) -> usize {
    match answer {
        Solutions::None => 0,
        Solutions::One => 1,
        Solutions::Several(both) => {
            assert_ne!(both[0], both[1]);
            both.iter().for_each(|solution| assert_solves(shape, puzzle, solution));
            2
        }
        Solutions::OverBudget => panic!("over budget: {puzzle:?}"),
    }
}

fn count_weighted(shape: BoxShape, puzzle: &[u8], budget: u64) -> Solutions {
    let mut answer = None;
    weighted::solve(shape, puzzle, Goal { wanted: 2, budget }, &mut |_, found| answer = Some(found.into()));
    answer.unwrap()
}

fn assert_counts_in(shape: BoxShape, puzzles: &[u8], expected: &[usize]) {
    let first = count(Kernel::default(), shape, puzzles);
    assert_eq!(first.len(), expected.len());
    for ((puzzle, answer), &expected) in puzzles.chunks(shape.cells()).zip(&first).zip(expected) {
        assert_eq!(verified(shape, puzzle, answer), expected, "{shape}: {puzzle:?}");
        assert_eq!(verified(shape, puzzle, &count_weighted(shape, puzzle, u64::MAX)), expected, "weighted: {puzzle:?}");
        let only = only_solution(Kernel::default(), shape, puzzle);
        assert_eq!(only.inspect(|solution| assert_solves(shape, puzzle, solution)).is_some(), expected == 1);
    }
    for kernel in Kernel::available() {
        let in_other_company = puzzles.chunks(7 * shape.cells()).flat_map(|few| count(kernel, shape, few));
        assert_eq!(in_other_company.collect::<Vec<_>>(), first, "{kernel}");
    }
}

fn assert_counts(puzzles: &[ClassicGrid], expected: &[usize]) {
    assert_counts_in(CLASSIC, &puzzles.iter().flat_map(|puzzle| puzzle.0).collect::<Vec<u8>>(), expected);
}

fn solution_in(shape: BoxShape, seed: u64) -> Vec<u8> {
    let mut solution = vec![0; shape.cells()];
    fresh(shape, &mut solution, &mut Random::new(seed, 0));
    solution
}

#[test]
fn seeded_puzzles_of_every_shape_with_none_one_and_several() {
    let mut random = fastrand::Rng::with_seed(5);
    for shape in shapes().filter(|shape| shape.side() <= LARGEST_SIDE) {
        // The plain counter is lost in a large grid with few clues.
        let (seeds, percentages) = match shape.side() {
            ..9 => (300, 25..70),
            9 => (1500, 32..62),
            _ => (45, 55..80),
        };
        let (mut puzzles, mut expected) = (Vec::new(), Vec::new());
        for seed in 0..seeds {
            let (solution, percent) = (solution_in(shape, seed), random.u8(percentages.clone()));
            let mut puzzle: Vec<u8> =
                solution.iter().map(|&digit| digit * u8::from(random.u8(..100) < percent)).collect();
            // A wrong clue that conflicts with no other usually leaves no solution.
            let any = (0..200).map(|_| (random.usize(..shape.cells()), random.u8(1..=shape.side() as u8)));
            let mut wrong = any.filter(|&(cell, digit)| seed % 3 == 0 && digit != solution[cell]);
            if let Some((cell, digit)) = wrong.find(|&(cell, digit)| allows(shape, &puzzle, cell, digit)) {
                puzzle[cell] = digit;
            }
            expected.push(backtrack(shape, &mut puzzle, 2));
            puzzles.extend(puzzle);
        }
        for solutions in 0..=2 {
            let found = expected.iter().filter(|&&found| found == solutions).count();
            assert!(found as u64 > seeds / 15, "{shape}: {found} with {solutions}");
        }
        assert_counts_in(shape, &puzzles, &expected);
    }
}

#[test]
fn empty_nearly_empty_full_and_conflicting_grids() {
    for shape in shapes().filter(|shape| shape.side() <= LARGEST_SIDE) {
        let (side, cells) = (shape.side(), shape.cells());
        let with = |places: &[usize]| (0..cells).map(|cell| side as u8 * u8::from(places.contains(&cell))).collect();
        let puzzles: [Vec<u8>; 7] = [
            with(&[]),
            with(&[cells / 2]),
            solution_in(shape, 1),
            with(&[0, cells - side]),
            with(&[0, side - 1]),
            with(&[0, side + 1]),
            vec![3; cells],
        ];
        assert_counts_in(shape, &puzzles.concat(), &[2, 2, 1, 0, 0, 0, 0]);
    }
}

/// Takes out each clue in turn that the solver can do without, and returns every puzzle on the way.
fn ever_fewer_clues(shape: BoxShape, seed: u64) -> Vec<Vec<u8>> {
    let mut puzzles = vec![solution_in(shape, seed)];
    for cell in (0..shape.cells()).map(|n| n * 37 % shape.cells()) {
        let mut fewer = puzzles[puzzles.len() - 1].clone();
        fewer[cell] = 0;
        if count(Kernel::default(), shape, &fewer) == [Solutions::One] {
            puzzles.push(fewer);
        }
    }
    puzzles
}

#[test]
fn a_search_that_is_cut_short_proves_nothing() {
    let shape = BoxShape::new(3, 4).unwrap();
    let unique = ever_fewer_clues(shape, 0).pop().unwrap();
    for puzzle in [unique, vec![0; shape.cells()]] {
        let whole = count_weighted(shape, &puzzle, BUDGET);
        let enough = (0..).find(|&budget| count_weighted(shape, &puzzle, budget) != Solutions::OverBudget).unwrap();
        assert!(enough > 90 && count_weighted(shape, &puzzle, enough) == whole, "{enough}");
    }
    let largest = BoxShape::new(5, 5).unwrap();
    assert_eq!(count(Kernel::default(), largest, &solution_in(largest, 0)), [Solutions::OverBudget]);
    assert_eq!(only_solution(Kernel::default(), largest, &solution_in(largest, 0)), None);
}

#[test]
fn redundant_clues_are_those_that_can_go_alone() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut puzzles = Vec::new();
    for seed in 0..80 {
        let all = ever_fewer_clues(CLASSIC, seed);
        let some = all.iter().rev().take(6).chain([&all[0], &all[random.usize(..all.len())]]);
        puzzles
            .extend(some.map(|cells| random_symmetry(&mut random).apply(&ClassicGrid(cells[..].try_into().unwrap()))));
    }
    let plainly = |puzzle: &ClassicGrid| {
        let can_go = |&cell: &usize| {
            let mut fewer = puzzle.0;
            std::mem::take(&mut fewer[cell]) > 0 && count_weighted(CLASSIC, &fewer, u64::MAX) == Solutions::One
        };
        (0..81).filter(can_go).map(|cell| 1 << cell).sum()
    };
    let mut expected: Vec<u128> = puzzles.iter().map(plainly).collect();
    assert!((80..100).contains(&expected.iter().filter(|&&cells| cells == 0).count()));
    puzzles.extend([ClassicGrid::EMPTY, ClassicGrid([5; 81])]);
    expected.extend([0, 0]);
    for kernel in Kernel::available() {
        assert_eq!(redundant_clues(kernel, &puzzles), expected, "{kernel}");
    }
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
            expected.push(backtrack(CLASSIC, &mut fewer.0, 2));
            if expected.last() == Some(&1) {
                puzzle = fewer;
            }
        }
    }
    assert_counts(&puzzles, &expected);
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

#[test]
fn counts_to_a_limit_agree_with_plain_backtracking() {
    let random = &mut fastrand::Rng::with_seed(11);
    for (side, percent_kept) in [(4, 15), (6, 25), (9, 40)] {
        let shape = BoxShape::of_side(side).unwrap();
        let cells = (0..20).flat_map(|seed| solution_in(shape, seed));
        let puzzles: Vec<u8> = cells.map(|digit| if random.u8(..100) < percent_kept { digit } else { 0 }).collect();
        let expected: Vec<u32> =
            puzzles.chunks(shape.cells()).map(|puzzle| backtrack(shape, &mut puzzle.to_vec(), 60) as u32).collect();
        assert!(expected.iter().any(|count| (3..60).contains(count)));
        for limit in [1, 2, 3, 60] {
            let limited: Vec<_> = expected.iter().map(|&count| Some(count.min(limit))).collect();
            assert_eq!(count_to(Kernel::default(), shape, &puzzles, limit), limited, "{shape} to {limit}");
        }
    }
}

#[test]
fn long_counts_are_exact_in_both_searches() {
    assert_eq!(count_to(Kernel::default(), BoxShape::of_side(4).unwrap(), &[0; 16], MOST_COUNTED), [Some(288)]);
    assert_eq!(count_to(Kernel::default(), CLASSIC, &[0; 81], 20_000), [Some(20_000)]);
    // Enough solutions and failures for the weighted search to restart.
    let random = &mut fastrand::Rng::with_seed(5);
    let puzzle = random_solution(3).0.map(|digit| if random.u8(..100) < 33 { digit } else { 0 });
    let mut weighted = None;
    weighted::solve(CLASSIC, &puzzle, Goal { wanted: MOST_COUNTED, budget: u64::MAX }, &mut |_, found| {
        if let Found::Several { count, .. } = found {
            weighted = Some(count);
        }
    });
    assert!(weighted.is_some_and(|count| (500..MOST_COUNTED).contains(&count)), "{weighted:?}");
    assert_eq!(count_to(Kernel::default(), CLASSIC, &puzzle, MOST_COUNTED), [weighted]);
}

#[test]
fn a_batch_gets_only_the_solutions_that_are_unique() {
    let solution = random_solution(1);
    let mut puzzle = solution;
    remove_clues(CLASSIC, &mut puzzle.0, &mut Random::new(1, 0));
    let puzzles = [[0; 81], puzzle.0, [1; 81], solution.0];
    let mut solutions = [[0; 81]; 4];
    solve(Kernel::default(), CLASSIC, puzzles.as_flattened(), solutions.as_flattened_mut());
    assert_eq!(solutions, [[0; 81], solution.0, [0; 81], solution.0]);
}
