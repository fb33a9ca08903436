//! The solver and the canonical form, on one thread.

use std::num::NonZeroUsize;

use criterion::Criterion;
use sudoku_check::{Finding, Input, Matching, Options, ReportFormat, Role, validate};

use crate::pipeline::Case;
use crate::support::grids::{disguised, pairs, with_cell};

pub const GRIDS: usize = 5000;

fn on_puzzles(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    (options.only, options.threads) = (Some(Role::Puzzle), NonZeroUsize::new(1));
    change(&mut options);
    options
}

/// Puzzles that singles solve.
fn easy() -> Vec<String> {
    pairs(GRIDS, 1).into_iter().map(|pair| pair.puzzle).collect()
}

/// Puzzles from which no clue can go, with the solutions of `pairs(GRIDS, 1)`. Many need search.
pub fn minimal() -> Vec<String> {
    (0..81).map(|nth| nth * 37 % 81).fold(easy(), |puzzles, cell| {
        let mut fewer: Vec<String> = puzzles.iter().map(|puzzle| with_cell(puzzle, cell, '0')).collect();
        let (text, mut ambiguous) = (fewer.join("\n"), Vec::<Finding>::new());
        let unique = on_puzzles(|options| options.unique = true);
        validate([Input::reader("fewer", text.as_bytes())], &unique, &mut ambiguous).unwrap();
        for index in ambiguous.iter().map(|finding| finding.record() as usize - 1) {
            fewer[index].clone_from(&puzzles[index]);
        }
        fewer
    })
}

pub fn solver(criterion: &mut Criterion) {
    let (group, minimal) = (&mut criterion.benchmark_group("solver"), minimal());
    let ambiguous = minimal.iter().map(|puzzle| with_cell(puzzle, puzzle.find(|c| c != '0').unwrap(), '0')).collect();
    for (name, puzzles, invalid) in [("easy", easy(), 0), ("minimal", minimal, 0), ("ambiguous", ambiguous, GRIDS)] {
        let case = Case { bytes: &puzzles.join("\n").into_bytes(), records: GRIDS, invalid };
        case.bench(group, name, &on_puzzles(|options| options.unique = true), ReportFormat::Csv);
    }
}

pub fn comparison(criterion: &mut Criterion) {
    let group = &mut criterion.benchmark_group("comparison");
    let solutions: Vec<String> = pairs(GRIDS, 1).into_iter().map(|pair| pair.solution).collect();
    // Each row is the one above, shifted. No grid has more symmetries, so none has more ties to break.
    let symmetric: String =
        (0..81_u8).map(|cell| char::from(b'1' + (cell / 9 * 3 + cell / 27 + cell % 9) % 9)).collect();
    let one_clue = (0..GRIDS).map(|nth| with_cell(&"0".repeat(81), nth % 81, '5')).collect();
    for (name, matching, mut grids, classes) in [
        ("exact", Matching::Exact, easy(), GRIDS + 1),
        ("canonical-puzzles", Matching::Equivalent, easy(), GRIDS),
        ("canonical-solutions", Matching::Equivalent, solutions, GRIDS),
        ("canonical-one-clue", Matching::Equivalent, one_clue, 1),
        ("canonical-symmetric", Matching::Equivalent, vec![symmetric; GRIDS], 1),
    ] {
        grids.push(disguised(&grids[0]));
        let case = Case { bytes: &grids.join("\n").into_bytes(), records: grids.len(), invalid: grids.len() - classes };
        let options = on_puzzles(|options| (options.duplicates, options.matching) = (true, matching));
        case.bench(group, name, &options, ReportFormat::Csv);
    }
}
