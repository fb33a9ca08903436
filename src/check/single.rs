//! Checks of grids that are already in memory.

use super::explain;
use crate::detect::size::spellings_of_pair;
use crate::finding::Problem;
use crate::grid::{ByRole, Value};
use crate::kernel::Kernel;
use crate::options::Options;
use crate::parallel;

/// Everything that is wrong with a solution: nothing, if it is valid.
///
/// The grid may have any size and spelling that a dataset may use.
///
/// ```
/// let problems = sudoku_check::check_grid(
///     "657291843894673215123584796568347182731928564482165379276839451345716928918452637",
/// );
/// assert_eq!(problems.len(), 3);
/// assert_eq!(problems[1].to_string(), "8 appears twice in column 3 (r4c3, r9c3)");
/// ```
pub fn check_grid(solution: impl AsRef<[u8]>) -> Vec<Problem> {
    problems_of(ByRole { puzzle: None, solution: Some(solution.as_ref()) })
}

/// Everything that is wrong with a puzzle and its solution.
///
/// ```
/// use sudoku_check::{Code, check_pair};
///
/// let solution = "483921657967345821251876493548132976729564138136798245372689514814253769695417382";
/// assert!(check_pair(format!("4{}", ".".repeat(80)), solution).is_empty());
/// assert_eq!(check_pair(format!("5{}", ".".repeat(80)), solution)[0].code(), Code::ClueMismatch);
/// ```
pub fn check_pair(puzzle: impl AsRef<[u8]>, solution: impl AsRef<[u8]>) -> Vec<Problem> {
    problems_of(ByRole { puzzle: Some(puzzle.as_ref()), solution: Some(solution.as_ref()) })
}

/// The index and the problems of each invalid solution, in order. It runs on rayon's global pool.
///
/// ```
/// let solved = "483921657967345821251876493548132976729564138136798245372689514814253769695417382";
/// let invalid = sudoku_check::check_batch(&[solved, &solved[..80], solved]);
/// assert_eq!(invalid.len(), 1);
/// assert_eq!((invalid[0].0, invalid[0].1[0].code()), (1, sudoku_check::Code::BadLength));
/// ```
pub fn check_batch<S: AsRef<[u8]> + Sync>(solutions: &[S]) -> Vec<(usize, Vec<Problem>)> {
    let kernel = Kernel::default();
    parallel::filter_map(solutions, |index, solution| match solution.as_ref() {
        plain if plain.try_into().is_ok_and(|grid| kernel.passes(None, Some(grid))) => None,
        other => Some((index, check_grid(other))).filter(|(_, problems)| !problems.is_empty()),
    })
}

fn problems_of(texts: ByRole<Option<&[u8]>>) -> Vec<Problem> {
    let values = ByRole::from_fn(|role| texts[role].map(Value::text));
    let spellings = spellings_of_pair(values, &Options::default());
    let readings = ByRole::from_fn(|role| Some(values[role]?.read(spellings[role])));
    let mut problems = Vec::new();
    explain(Kernel::default(), &readings, spellings, &mut problems);
    problems
}
