//! Refuses a reference whose grids could never match, since it would give a false "no overlap".

use super::Profile;
use crate::error::{Error, ErrorCode};
use crate::finding::HintCode;
use crate::grid::Role;

/// `compared` is the column that got `role`.
pub fn verify_comparable(compared: &Profile, role: Role, columns: &[Profile]) -> Result<(), Error> {
    let are_puzzles = |column: &Profile| column.is_most(column.puzzles);
    let are_solutions = |column: &Profile| column.is_most(column.exact) && column.blanks == 0;
    let is_swapped = match role {
        Role::Puzzle => are_solutions(compared) && columns.iter().any(are_puzzles),
        Role::Solution => are_puzzles(compared) && columns.iter().any(are_solutions),
    };
    let cause = if is_swapped {
        "puzzle and solution seem to be swapped"
    } else if compared.is_most(compared.zero_based) {
        HintCode::ZeroBased.advice()
    } else {
        return Ok(());
    };
    let message = format!("{} cannot be compared with the inputs' {role}s: {cause}", compared.mention());
    Err(Error::new(ErrorCode::Incomparable, message))
}
