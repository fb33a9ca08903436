//! What is expected of the columns that have no role.

use std::ops::Range;

use super::columns::{Name, Profile};
use super::roles::Roles;
use super::{Purpose, Request, Sample};
use crate::grid::{ByRole, Role, Slot};

#[derive(Clone)]
pub(crate) struct OtherColumns {
    pub columns: Vec<OtherColumn>,
    /// The columns of grids that the user asked to leave out.
    pub left_out: Vec<String>,
    pub second_grid: Option<SecondGrid>,
    /// The columns of chats that have a role. Their earlier exchanges have none.
    pub chats: Vec<ChatColumn>,
    /// The field `response`, if a score found its predictions in `response.text`. Some records may have them there.
    pub around_prediction: Option<usize>,
    /// For each role that the run wants, how deep a field can lie and still have a claim to it.
    deepest_claims: ByRole<Option<usize>>,
}

/// A column with no role, which has grids or in which one may yet turn up.
#[derive(Clone)]
pub(crate) struct OtherColumn {
    /// Its name in reports.
    pub name: String,
    pub fields: Range<usize>,
    pub search_rule: SearchRule,
    /// It is always `Words` in a run that only names such grids.
    pub expected: Expected,
    /// Set if the sample shows that it is a column of grids.
    pub first_grid: Option<FirstGrid>,
    /// If it holds answers, the fields that say why the model stopped writing them.
    pub stop_reasons: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct FirstGrid {
    pub line: Option<u64>,
    /// From 1.
    pub record: u64,
    /// Most of the column's grids have blanks.
    pub is_puzzle: bool,
}

/// What a field with no role should hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Expected {
    /// An answer in every record: the column has a prediction's name, and some grids.
    Answer,
    /// The same, in a record that says that the model was cut off. Only a closed `<answer>` or a bare grid counts.
    CutAnswer,
    /// No grid: the column has a prediction's name, but the first records had no answer in it.
    NoAnswer,
    /// A bare grid, or nothing.
    Grid,
    /// Words, whose last whole grid counts.
    Words,
    /// Words that gave the record its solution. Their last grid with blanks counts.
    WordsWithPuzzle,
}

/// What it means to find a grid in a column with no role.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SearchRule {
    /// The column is named for a role but had no grids in the sample, as `clues` with counts. The record is malformed.
    RoleName,
    /// Its values are short, as ratings are. A grid that is stuck to one shows a lost newline.
    ShortValues,
    /// The sample showed its grids, so one more is no surprise.
    HasGrids,
    /// Its name says that its numbers are no grids, as `mask` does. Only a lost newline can put one there.
    NamedAsNoGrids,
    Other,
}

/// A column of prose that has one role, and may hold a grid for the other too: `Puzzle: 0043… Solution: 8643…` as
/// the only column, or a chat beside the `answer`.
#[derive(Clone)]
pub(crate) struct SecondGrid {
    pub field: usize,
    pub name: String,
    /// The role that it was not given.
    pub role: Role,
}

#[derive(Clone)]
pub(crate) struct ChatColumn {
    pub field: usize,
    pub name: String,
}

impl OtherColumn {
    /// Whether even a short value has to be read.
    #[inline]
    pub fn is_always_read(&self) -> bool {
        self.fields.len() > 1 || matches!(self.expected, Expected::Answer | Expected::Grid)
    }
}

impl OtherColumns {
    pub(super) fn new(sample: &Sample, columns: &[Profile], roles: &Roles, request: Request<'_>) -> OtherColumns {
        let depth_of = |role: Role| roles.column(role).map_or(usize::MAX, |column| columns[column].name.depth);
        let mut others = OtherColumns {
            columns: Vec::new(),
            left_out: Vec::new(),
            second_grid: second_grid(columns, roles, request),
            chats: Vec::new(),
            around_prediction: None,
            deepest_claims: ByRole::from_fn(|role| request.wants(role).then(|| depth_of(role))),
        };
        for (index, column) in columns.iter().enumerate() {
            if roles.has_role(index) {
                if column.chats > 0 && request.scoring.is_none() && !matches!(request.purpose, Purpose::Partner(_)) {
                    others.chats.push(ChatColumn { field: column.fields.start, name: column.report_name() });
                }
                continue;
            }
            if is_around_prediction(column, columns, roles, request) {
                others.around_prediction = Some(column.fields.start);
                continue;
            }
            let expected = expected_in(column, request);
            let first_grid = first_grid(column, expected, sample);
            if first_grid.is_some() && is_left_out(column, roles.left_out == Some(index), request) {
                others.left_out.push(column.report_name());
                // The solutions beside a partner's puzzles are no surprise, but a wrong one must not pass.
                let is_verified = matches!(request.purpose, Purpose::Partner(_)) && request.verifies_other_grids();
                if !is_verified {
                    continue;
                }
            }
            let search_rule = if first_grid.is_some() { SearchRule::HasGrids } else { others.rule_for_column(column) };
            let (name, fields) = (column.report_name(), column.fields.clone());
            let stop_reasons = if expected == Expected::Answer { stop_reasons(column, columns) } else { Vec::new() };
            others.columns.push(OtherColumn { name, fields, search_rule, expected, first_grid, stop_reasons });
        }
        others
    }

    fn rule_for_column(&self, column: &Profile) -> SearchRule {
        let has_short_values = column.holds_short_values();
        // Prose under a role's name that now and then quotes a grid is not damaged by one more.
        if column.is_prose() && !has_short_values {
            return SearchRule::Other;
        }
        match self.rule_for_name(&column.name) {
            SearchRule::Other if has_short_values => SearchRule::ShortValues,
            rule => rule,
        }
    }

    /// The rule for a field of which only the name is known, such as a key that the sample lacked.
    pub fn rule_for_name(&self, name: &Name) -> SearchRule {
        let deepest_claim = name.role().and_then(|role| self.deepest_claims[role]);
        if deepest_claim.is_some_and(|deepest| name.depth <= deepest) {
            return SearchRule::RoleName;
        }
        if name.says_no_grids { SearchRule::NamedAsNoGrids } else { SearchRule::Other }
    }
}

/// The fields that say why the model stopped writing `answers`.
pub(super) fn stop_reasons(answers: &Profile, columns: &[Profile]) -> Vec<usize> {
    let reasons = columns.iter().filter(|column| column.name.is_stop_reason_of(&answers.name));
    reasons.map(|column| column.fields.start).collect()
}

fn is_around_prediction(column: &Profile, columns: &[Profile], roles: &Roles, request: Request<'_>) -> bool {
    let Some(predictions) = roles.column(Slot::Prediction) else { return false };
    let is_outermost = column.name.depth == 0 && columns[predictions].name.is_inside(&column.name);
    is_outermost && request.choice(Slot::Prediction).is_none()
}

fn expected_in(column: &Profile, request: Request<'_>) -> Expected {
    if !request.verifies_other_grids() {
        return Expected::Words;
    }
    if column.name.is_of_predictions() {
        return if column.with_grid > 0 { Expected::Answer } else { Expected::NoAnswer };
    }
    if column.name.is_of_samples() && column.holds_lists() {
        return Expected::Answer;
    }
    // `"choices": [{"message": …}, {"message": …}]`. Plain strings there may be the options of a question.
    let is_of_replies = column.name.is_of_samples() || column.name.is_of_choices();
    if is_of_replies && column.with_grid > 0 && column.is_half_or_more(column.lists_of_objects) {
        return Expected::Answer;
    }
    if column.holds_only_bare_grids() { Expected::Grid } else { Expected::Words }
}

fn first_grid(column: &Profile, expected: Expected, sample: &Sample) -> Option<FirstGrid> {
    let first = column.first_with_grid?;
    if !column.holds_grids() && !column.is_half_or_more(column.with_grid) && expected != Expected::Answer {
        return None;
    }
    let is_puzzle = column.is_half_or_more(column.puzzles.max(column.among_words.puzzle));
    Some(FirstGrid { line: sample.line(first), record: first as u64 + 1, is_puzzle })
}

/// Whether the column has the kind of grid that the run does not want, as `solution` has with `--puzzles-only`.
fn is_left_out(column: &Profile, lost_its_role: bool, request: Request<'_>) -> bool {
    // A file's own puzzles are not left out by choice just because another file supplies some.
    if request.purpose == Purpose::Check && request.supplied.puzzle {
        return false;
    }
    lost_its_role || column.name.possible_role().is_some_and(|role| !request.wants(role))
}

fn second_grid(columns: &[Profile], roles: &Roles, request: Request<'_>) -> Option<SecondGrid> {
    if request.purpose != Purpose::Check {
        return None;
    }
    let (column, role) = match (roles.column(Slot::Puzzle), roles.column(Slot::Solution)) {
        (None, Some(answers)) if columns[answers].is_read_as_prose(request) => (&columns[answers], Role::Puzzle),
        (Some(chats), answers) if columns[chats].chats > 0 && answers != Some(chats) => {
            (&columns[chats], Role::Solution)
        }
        _ => return None,
    };
    request.wants(role).then(|| SecondGrid { field: column.fields.start, name: column.report_name(), role })
}
