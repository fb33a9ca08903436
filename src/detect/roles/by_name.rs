//! The columns whose names say that they hold the puzzles or the solutions.

use super::chooser::{Chooser, Rule};
use crate::detect::Refusal;
use crate::detect::columns::Profile;
use crate::grid::{Role, Slot};

/// `{"puzzle": …, "solution": …, "samples": [...]}`: the grids above the records outrank the records' own, which
/// may be a log's parse of each response.
pub fn shared(chooser: &mut Chooser<'_>) -> Result<(), Refusal> {
    for role in Role::BOTH {
        let is_named = |column: &Profile| column.name.is_shared && column.name.role() == Some(role);
        let mut columns = chooser.free(|column| is_named(column) && column.holds_grids());
        if columns.is_empty() {
            let is_likely = |column: &Profile| column.name.is_shared && column.name.likely == Some(role);
            columns = chooser.free(|column| is_likely(column) && column.holds_grids());
        }
        let mut columns = chooser.outermost(columns);
        if !columns.is_empty() && chooser.request.wants(role) {
            columns.extend(own_grids_left_unchecked(chooser, role));
        }
        chooser.give_to_one_of(role.into(), &columns, Rule::Shared)?;
    }
    Ok(())
}

/// `{"puzzle": …, "puzzles": [...]}` with `--puzzles-only`: nothing would look at the records' own puzzles.
fn own_grids_left_unchecked(chooser: &Chooser<'_>, role: Role) -> Vec<usize> {
    if chooser.request.scoring.is_some() || chooser.request.verifies_other_grids() {
        return Vec::new();
    }
    chooser.free(|it| !it.name.is_shared && it.holds_grids() && it.holds_puzzles() == (role == Role::Puzzle))
}

/// `quizzes` with bare grids, or else `question` with a puzzle among its words.
pub fn puzzle(chooser: &mut Chooser<'_>) -> Result<(), Refusal> {
    named(chooser, Role::Puzzle)
}

/// `solutions` with bare grids, or else `answer` with a grid among its words.
pub fn solution(chooser: &mut Chooser<'_>) -> Result<(), Refusal> {
    named(chooser, Role::Solution)
}

fn named(chooser: &mut Chooser<'_>, role: Role) -> Result<(), Refusal> {
    if chooser.has(role) {
        return Ok(());
    }
    let is_named = |column: &Profile| column.name.role() == Some(role);
    let mut bare = chooser.outermost(chooser.free(|column| is_named(column) && column.holds_grids()));
    if let Some(depth) = depth_of_unnamed_rival(chooser, role) {
        bare.retain(|&column| chooser.columns[column].name.depth <= depth);
    }
    // A role that the run leaves out is still given, so that its column is not taken for the other role.
    if !chooser.request.wants(role) {
        if let [column] = bare[..] {
            chooser.give(role, column, Rule::Name);
        }
        return Ok(());
    }
    chooser.give_to_one_of(role.into(), &bare, Rule::Name)?;
    let prose = chooser.outermost(chooser.free(|column| is_named(column) && chooser.has_prose(column, role)));
    chooser.give_to_one_of(role.into(), &prose, Rule::Name)
}

/// In a check, `meta.solution` does not take the role from a `grid` further out that can fill it. In a score, that
/// `grid` may be the prediction.
fn depth_of_unnamed_rival(chooser: &Chooser<'_>, role: Role) -> Option<usize> {
    if chooser.is_score() {
        return None;
    }
    let is_rival = |column: &Profile| {
        column.name.role().is_none() && column.holds_grids() && column.holds_puzzles() == (role == Role::Puzzle)
    };
    chooser.free(is_rival).into_iter().map(|column| chooser.columns[column].name.depth).min()
}

/// `prompt` or chat messages, with a puzzle among the words. A `board` of bare puzzles beats a prompt, and a
/// prompt beats a column with an unknown name.
pub fn prompt_or_board(chooser: &mut Chooser<'_>) -> Result<(), Refusal> {
    if !chooser.is_unfilled(Role::Puzzle) {
        return Ok(());
    }
    let is_likely = |column: &Profile| column.name.likely == Some(Role::Puzzle) || column.is_half_or_more(column.chats);
    let mut prompts = chooser.all(|column| is_likely(column) && chooser.has_prose(column, Role::Puzzle));
    prompts.retain(|&column| chooser.is_free(column) || chooser.columns[column].chats > 0);
    let prompts = chooser.outermost(prompts);
    let Some(&first) = prompts.first() else { return Ok(()) };

    let boards = chooser.free(|column| is_likely(column) && column.holds_grids() && column.blanks > 0);
    chooser.give_to_one_of(Slot::Puzzle, &boards, Rule::LikelyName)?;
    let rule = if chooser.columns[first].chats > 0 { Rule::Chat } else { Rule::LikelyName };
    chooser.give_to_one_of(Slot::Puzzle, &prompts, rule)
}
