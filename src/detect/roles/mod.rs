//! Gives columns their roles, by an ordered list of rules. A rule never takes a role away from an earlier one,
//! unless its comment says so. `tests.rs` has an example input for each.

mod by_choice;
mod by_content;
mod by_name;
mod chooser;
mod doubts;
mod label;
mod prediction;
#[cfg(test)]
mod tests;

use super::columns::Profile;
use super::{Purpose, Refusal, Request, Sample};
use chooser::{Chooser, Positions};
pub(crate) use chooser::{Roles, Rule};

type Step = fn(&mut Chooser<'_>) -> Result<(), Refusal>;

/// The user's choices come first, then names, and then what the columns hold. Columns that only look like grids, such
/// as masks, were set aside by [`Profile::of_all`].
const STEPS: &[Step] = &[
    by_choice::chosen_roles,
    by_choice::id_group_and_join,
    prediction::by_name, // Only in a score.
    by_name::shared,
    by_name::puzzle,
    by_name::prompt_or_board,
    doubts::puzzle_name_without_grids,
    by_name::solution,
    doubts::solution_name_without_grids,
    prediction::only_one_left,      // Only in a score.
    label::ground_truth_over_parse, // Only in a score.
    label::by_name,                 // Only in a score.
    by_content::puzzle_beside_answers,
    by_content::bare_grids_by_blanks,
    by_content::answers_among_words,
    label::prove, // Only in a score.
];

pub(super) fn assign(sample: &Sample, columns: &[Profile], request: Request<'_>) -> Result<Roles, Refusal> {
    let follow_rules = |positions: Positions| {
        let mut chooser = Chooser { sample, columns, request, positions, roles: Roles::default() };
        for step in STEPS {
            step(&mut chooser)?;
        }
        doubts::settle(chooser)
    };
    let Purpose::Reference(compared) = request.purpose else { return follow_rules(Positions::Follow) };
    // `--puzzle 2` tells where the inputs have their puzzles. A reference follows it only if nothing else decides.
    let roles = match follow_rules(Positions::Ignore) {
        Err(Refusal::Undecided { .. } | Refusal::NamedWithoutGrids { .. }) => follow_rules(Positions::Follow)?,
        outcome => outcome?,
    };
    doubts::refuse_incomparable(columns, &roles, compared)?;
    Ok(roles)
}
