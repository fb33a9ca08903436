//! Refuses roles that could leave grids unchecked.

use super::by_content::is_solver_output;
use super::chooser::{Chooser, Roles, Rule};
use crate::detect::columns::Profile;
use crate::detect::{Purpose, Refusal};
use crate::grid::{Role, Slot};

/// `puzzle` with `scans/1.png` in it. Its puzzles may be written in a way that is not read.
pub fn puzzle_name_without_grids(chooser: &mut Chooser<'_>) -> Result<(), Refusal> {
    name_without_grids(chooser, Role::Puzzle)
}

/// `solution` with `see the appendix` in it.
pub fn solution_name_without_grids(chooser: &mut Chooser<'_>) -> Result<(), Refusal> {
    name_without_grids(chooser, Role::Solution)
}

/// `clues` with counts and `Solved` with flags are no doubt. Nor is an empty `input`, if another column can take its role.
fn name_without_grids(chooser: &Chooser<'_>, role: Role) -> Result<(), Refusal> {
    if !chooser.is_unfilled(role) {
        return Ok(());
    }
    let is_named = |column: &Profile| column.name.role() == Some(role) && column.name.depth == 0;
    let can_take_role = |column: &Profile| {
        let has_its_grids = column.holds_grids() && column.holds_puzzles() == (role == Role::Puzzle);
        column.name.role().is_none() && (has_its_grids || (role == Role::Solution && column.finished_answers > 0))
    };
    let has_stand_in = !chooser.free(can_take_role).is_empty();
    let is_no_doubt = |column: &Profile| column.holds_only_short_values() || (column.is_empty() && has_stand_in);
    let named = chooser.free(|column| is_named(column) && !is_no_doubt(column));
    match named.into_iter().find(|&column| Some(column) != chooser.roles.id) {
        Some(column) => Err(without_grids(role, &chooser.columns[column])),
        None => Ok(()),
    }
}

fn without_grids(role: Role, column: &Profile) -> Refusal {
    if column.is_half_or_more(column.lists) {
        return Refusal::SeveralAnswers(column.quoted_name());
    }
    Refusal::NamedWithoutGrids { role, column: column.quoted_name() }
}

/// Returns the roles, once all rules have had their turn, unless a doubt is left.
pub fn settle(mut chooser: Chooser<'_>) -> Result<Roles, Refusal> {
    refuse_lists_of_answers(&chooser)?;
    if let Some(column) = unnamed_solutions_alone(&chooser) {
        let (column, request) = (&chooser.columns[column], chooser.request);
        chooser.roles.look_like_puzzles = column.is_all(column.puzzles);
        if request.purpose == Purpose::Check && request.wants(Role::Puzzle) {
            refuse_if_maybe_puzzles(column)?;
            if is_solver_output(&chooser, column) && !column.name.is_of_predictions() {
                return match request.options.audit_of_clues() {
                    Some(audit) => Err(Refusal::FullGrids(audit)),
                    None => Ok(chooser.roles),
                };
            }
        }
    }
    leave_out_unwanted(&mut chooser);
    refuse_missing_role(&chooser)?;
    Ok(chooser.roles)
}

/// `"solution": ["8643…", "8643…"]`: a score takes several predictions for a record, but only one label.
fn refuse_lists_of_answers(chooser: &Chooser<'_>) -> Result<(), Refusal> {
    let mut with_role = Role::BOTH.into_iter().filter_map(|role| Some(&chooser.columns[chooser.roles.column(role)?]));
    match with_role.find(|column| column.holds_lists()) {
        Some(column) if chooser.request.scoring.is_some() => Err(Refusal::SeveralAnswers(column.quoted_name())),
        _ => Ok(()),
    }
}

fn unnamed_solutions_alone(chooser: &Chooser<'_>) -> Option<usize> {
    let solutions = chooser.roles.given[Slot::Solution]?;
    let is_named = matches!(solutions.rule, Rule::Chosen | Rule::Name);
    if is_named || chooser.has(Slot::Puzzle) || chooser.has(Slot::Prediction) {
        return None;
    }
    Some(solutions.column)
}

/// Lines like `0043…` could be a bank of puzzles, or the output of a solver that solved nothing.
fn refuse_if_maybe_puzzles(column: &Profile) -> Result<(), Refusal> {
    let is_named_as_solutions = column.name.is_of_predictions() || column.name.likely == Some(Role::Solution);
    if !is_named_as_solutions && column.full == 0 && 2 * column.sparse > column.bare {
        return Err(Refusal::PuzzlesOrUnsolved);
    }
    Ok(())
}

/// A reference keeps both roles, so that each of its records can be seen not to be swapped.
fn leave_out_unwanted(chooser: &mut Chooser<'_>) {
    if matches!(chooser.request.purpose, Purpose::Reference(_)) {
        return;
    }
    for role in Role::BOTH {
        if !chooser.request.wants(role)
            && let Some(given) = chooser.roles.given[role].take()
        {
            chooser.roles.left_out.get_or_insert(given.column);
        }
    }
}

/// `puzzle,rating` in a check of solutions, or predictions with nothing to be scored by.
fn refuse_missing_role(chooser: &Chooser<'_>) -> Result<(), Refusal> {
    // A partner must have the grids that it is there to supply.
    let is_supplied = |role: Role| chooser.request.supplied[role] && chooser.request.purpose != Purpose::Partner(role);
    let has = |role: Role| chooser.has(role) || is_supplied(role);
    let Some(role) = chooser.request.needs() else {
        return if has(Role::Puzzle) || has(Role::Solution) { Ok(()) } else { Err(Refusal::NothingToScoreBy) };
    };
    if has(role) || (has(Role::Puzzle) && chooser.request.takes_puzzles_alone()) {
        return Ok(());
    }
    if let Some(column) = disproved_labels(chooser) {
        return Err(Refusal::DisprovedLabel(chooser.columns[column].quoted_name()));
    }
    let first_with_grids =
        chooser.all(|column| column.holds_grids() || column.is_half_or_more(column.lists)).first().copied();
    let Some(column) = chooser.roles.column(role.other()).or(chooser.roles.left_out).or(first_with_grids) else {
        return Err(Refusal::NoGrids);
    };
    let column = &chooser.columns[column];
    if column.lists > 0 {
        return Err(without_grids(role, column));
    }
    Err(Refusal::Lacks { role, column: column.quoted_name() })
}

/// The column of `--labels-from` that would have been the labels, had its grids solved their puzzles.
fn disproved_labels(chooser: &Chooser<'_>) -> Option<usize> {
    if chooser.request.purpose != Purpose::Partner(Role::Solution) {
        return None;
    }
    let puzzles = chooser.roles.left_out?;
    chooser.all(Profile::holds_grids).into_iter().find(|&column| column != puzzles)
}

/// A reference whose columns are swapped, or whose digits run 0-8, would never match, and so prove "no overlap".
pub fn refuse_incomparable(columns: &[Profile], roles: &Roles, role: Role) -> Result<(), Refusal> {
    let Some(compared) = roles.column(role).map(|column| &columns[column]) else { return Ok(()) };
    let are_puzzles = |column: &Profile| column.is_half_or_more(column.puzzles);
    let are_solutions = |column: &Profile| column.is_half_or_more(column.right_length) && column.blanks == 0;
    let is_swapped = match role {
        Role::Puzzle => are_solutions(compared) && columns.iter().any(are_puzzles),
        Role::Solution => are_puzzles(compared) && columns.iter().any(are_solutions),
    };
    if is_swapped {
        return Err(Refusal::Swapped { role, column: compared.quoted_name() });
    }
    if compared.is_half_or_more(compared.zero_based) {
        return Err(Refusal::ZeroBased { role, column: compared.quoted_name() });
    }
    Ok(())
}
