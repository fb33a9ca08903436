//! The column that a score marks.

use super::chooser::{Chooser, Rule};
use crate::detect::Refusal;
use crate::detect::columns::{Name, Profile};
use crate::grid::{Role, Slot};

/// `response`, or else `resps`, or else `content`. A model that never gave a grid still has a score, so the name is enough.
pub fn by_name(chooser: &mut Chooser<'_>) -> Result<(), Refusal> {
    if !chooser.is_score() {
        return Ok(());
    }
    let beside = Beside::of(chooser.columns);
    let rank = |column: &Profile| rank_of_name(column, &beside);
    let named = chooser.free(|column| rank(column).is_some());
    let best = named.iter().filter_map(|&column| rank(&chooser.columns[column])).min();
    let named = chooser.free(|column| best.is_some() && rank(column) == best);
    chooser.give_to_one_of(Slot::Prediction, &chooser.outermost(named), Rule::Name)
}

/// How well a name says that its column holds the predictions, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// `response`, with some grids.
    NamedWithGrids,
    /// `response.content`, with none.
    ContentOfNamed,
    /// `response` or `output.completion`, with none.
    Named,
    /// `resps` or `choices`, with some grids.
    SamplesWithGrids,
    /// `output` beside `gts`.
    Output,
    /// `message.content`, with some grids.
    ContentWithGrids,
    /// `resps`, with none.
    Samples,
    /// `content`, with none.
    Content,
}

/// What the other columns show.
struct Beside<'a> {
    has_reasoning: bool,
    has_ground_truth: bool,
    /// The nested columns that have answers in them.
    nested_answers: Vec<&'a Name>,
}

impl<'a> Beside<'a> {
    fn of(columns: &'a [Profile]) -> Beside<'a> {
        let has_answers = |it: &&Profile| it.name.depth > 0 && it.with_grid > 0 && !it.name.is_reasoning();
        Beside {
            has_reasoning: columns.iter().any(|column| column.name.is_reasoning()),
            has_ground_truth: columns.iter().any(|column| column.name.is_ground_truth()),
            nested_answers: columns.iter().filter(has_answers).map(|column| &column.name).collect(),
        }
    }
}

fn rank_of_name(column: &Profile, beside: &Beside<'_>) -> Option<Rank> {
    let (name, has_grids) = (&column.name, column.with_grid > 0);
    if name.is_reasoning() {
        return None;
    }
    if name.is_scored && has_grids {
        return Some(Rank::NamedWithGrids);
    }
    let is_of_samples = name.is_of_samples() || name.is_of_choices();
    if name.is_scored && (name.is_content() || is_of_samples) {
        return Some(Rank::ContentOfNamed);
    }
    // `response` is only the object round `response.board`.
    let is_wrapper = || beside.nested_answers.iter().any(|inner| inner.is_inside(name) && !inner.is_label());
    let is_outermost = name.depth == 0 || name.is_in_output();
    if name.is_scored && is_outermost && !is_wrapper() {
        return Some(Rank::Named);
    }
    if is_of_samples && has_grids && column.is_half_or_more(column.lists_of_text) {
        return Some(Rank::SamplesWithGrids);
    }
    if name.is_output() && beside.has_ground_truth && !is_wrapper() {
        return Some(Rank::Output);
    }
    if name.is_content() && has_grids {
        return Some(Rank::ContentWithGrids);
    }
    if is_of_samples && is_outermost && (column.is_half_or_more(column.lists_of_text) || name.is_in_output()) {
        return Some(Rank::Samples);
    }
    // Where the model never got past its reasoning, `message.content` has no grid and is still the answer.
    let is_reply = name.depth == 0 || beside.has_reasoning || name.is_of_predictions();
    (name.is_content() && is_reply).then_some(Rank::Content)
}

/// `guess` beside `puzzle` and `solution`: with no name for it, the prediction is the one column of answers that the
/// other roles leave. It may take the role from an `output` or an `answer`.
pub fn only_one_left(chooser: &mut Chooser<'_>) -> Result<(), Refusal> {
    if !chooser.is_score() || chooser.has(Slot::Prediction) {
        return Ok(());
    }
    let has_answers =
        |column: &Profile| column.holds_grids() || column.holds_lists() || chooser.has_prose(column, Role::Solution);
    let mut left = chooser.free(|column| has_answers(column) && !column.name.is_reasoning());
    for role in Role::BOTH {
        give_likely_role(chooser, role, &mut left);
    }
    left.retain(|&column| !is_second_copy(&chooser.columns[column]));
    if left.is_empty()
        && let Some(column) = chooser.roles.column(Slot::Solution)
        && is_solution_a_models(chooser, column)
    {
        chooser.roles.given[Slot::Solution] = None;
        left.push(column);
    }
    // A file of nothing but `timeout` scores 0%.
    if left.is_empty() && chooser.columns.len() == 1 {
        left = chooser.free(Profile::holds_only_failures);
    }
    chooser.give_to_one_of(Slot::Prediction, &left, Rule::Remaining)?;
    if chooser.has(Slot::Prediction) { Ok(()) } else { Err(Refusal::NoPrediction) }
}

/// Of `inputs,labels,guess`, the first two take their roles, as long as a column is left to score.
fn give_likely_role(chooser: &mut Chooser<'_>, role: Role, left: &mut Vec<usize>) {
    if !chooser.is_unfilled(role) || left.len() < 2 {
        return;
    }
    let is_likely = |column: &Profile| column.name.likely == Some(role);
    let has_blanks = |column: &Profile| role == Role::Puzzle && column.holds_puzzles() && !column.name.is_label();
    let mut suited = left.clone();
    suited.retain(|&column| is_likely(&chooser.columns[column]) || has_blanks(&chooser.columns[column]));
    if let [column] = suited[..] {
        let rule = if is_likely(&chooser.columns[column]) { Rule::LikelyName } else { Rule::Blanks };
        chooser.give(role, column, rule);
        left.retain(|&other| other != column);
    }
}

/// A dataset may have its grids twice: a `prompt` beside the `puzzle`, or a `ground_truth` or a `doc.solution` beside
/// the `target`.
fn is_second_copy(column: &Profile) -> bool {
    let is_prompt = column.name.likely == Some(Role::Puzzle) && column.is_prose() && column.chats == 0;
    let is_nested_label = column.name.depth > 0 && column.name.is_label() && !column.name.may_be_a_models();
    is_prompt
        || is_nested_label
        || column.name.role() == Some(Role::Puzzle)
        || column.name.likely == Some(Role::Solution)
}

/// An `output` or an `answer` may be a model's. A `solution` that is scored against itself would be 100%.
fn is_solution_a_models(chooser: &Chooser<'_>, solutions: usize) -> bool {
    let column = &chooser.columns[solutions];
    if chooser.request.choice(Slot::Solution).is_some() || column.name.likely == Some(Role::Solution) {
        return false;
    }
    let name = column.report_name();
    if chooser.columns.len() == 1 || name.eq_ignore_ascii_case("output") {
        return true;
    }
    // Another column may hold the model's words, with never a grid in them.
    let has_a_use =
        [&[chooser.roles.id, chooser.roles.column(Slot::Puzzle)], &chooser.roles.value_columns[..]].concat();
    let with_words = chooser.free(|other| !other.holds_short_values());
    if with_words.into_iter().any(|other| !has_a_use.contains(&Some(other))) {
        return false;
    }
    name.eq_ignore_ascii_case("answer") || chooser.request.supplied.solution
}
