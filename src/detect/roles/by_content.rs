//! Fills the roles that are left from the columns whose names do not decide.

use super::chooser::{Chooser, Rule};
use super::label::may_go_by_content;
use crate::detect::columns::Profile;
use crate::detect::{Purpose, Refusal};
use crate::grid::{Role, Slot};

/// `start,text`, where `start` has bare puzzles and `text` has their answers among words.
pub fn puzzle_beside_answers(chooser: &mut Chooser<'_>) -> Result<(), Refusal> {
    let answers = columns_of_answers(chooser);
    let [puzzles] = columns_of_bare_grids(chooser)[..] else { return Ok(()) };
    if answers.is_empty() || !chooser.columns[puzzles].holds_puzzles() {
        return Ok(());
    }
    if !chooser.has(Slot::Puzzle) {
        chooser.give(Slot::Puzzle, puzzles, Rule::Blanks);
    }
    give_to_best_answers(chooser, answers)
}

/// `a,b` or no header: of two columns, the one with more blanks is the puzzle. Names such as `inputs` and `labels`
/// break the ties that are left.
pub fn bare_grids_by_blanks(chooser: &mut Chooser<'_>) -> Result<(), Refusal> {
    let mut candidates = columns_of_bare_grids(chooser);
    while let Some(undecided) = give_by_blanks(chooser, &candidates) {
        let likely =
            [undecided, undecided.other()].into_iter().find_map(|role| only_likely(chooser, &candidates, role));
        let Some((role, column)) = likely else { return Err(chooser.undecided(undecided.into(), &candidates)) };
        chooser.give(role, column, Rule::LikelyName);
        candidates.retain(|&other| other != column);
    }
    Ok(())
}

/// `text` or `response`, with a finished grid among its words.
pub fn answers_among_words(chooser: &mut Chooser<'_>) -> Result<(), Refusal> {
    give_to_best_answers(chooser, columns_of_answers(chooser))
}

/// Returns the role that the blanks leave undecided, if there is one.
fn give_by_blanks(chooser: &mut Chooser<'_>, candidates: &[usize]) -> Option<Role> {
    let columns = chooser.columns;
    // A model's blanks are cells that it did not finish.
    let blanks = |column: usize| if columns[column].name.is_of_predictions() { 0 } else { columns[column].blanks };
    let with_blanks: Vec<usize> = candidates.iter().copied().filter(|&column| blanks(column) > 0).collect();
    match (chooser.has(Slot::Puzzle), chooser.has(Slot::Solution), candidates) {
        (_, _, []) => {}
        (false, false, &[lone]) => chooser.give(role_of_lone(chooser, &columns[lone]), lone, Rule::Lone),
        (false, false, &[one, other]) if are_two_sets_of_puzzles(chooser, [one, other]) => return Some(Role::Puzzle),
        (false, false, &[one, other]) if blanks(one) != blanks(other) => {
            let (puzzles, solutions) = if blanks(one) > blanks(other) { (one, other) } else { (other, one) };
            chooser.give(Slot::Puzzle, puzzles, Rule::Blanks);
            chooser.give(Slot::Solution, solutions, Rule::Remaining);
        }
        (true, false, &[left]) => chooser.give(Slot::Solution, left, Rule::Remaining),
        (false, true, _) if with_blanks.len() == 1 => chooser.give(Slot::Puzzle, with_blanks[0], Rule::Blanks),
        _ if chooser.is_unfilled(Role::Solution) => return Some(Role::Solution),
        (_, has_solution, _) if chooser.is_unfilled(Role::Puzzle) && (with_blanks.len() > 1 || !has_solution) => {
            return Some(Role::Puzzle);
        }
        _ => {}
    }
    None
}

/// `date,easy,hard`. Taken for solutions, the easy puzzles would be reported. But a run that checks no solutions would
/// pass over them.
fn are_two_sets_of_puzzles(chooser: &Chooser<'_>, columns: [usize; 2]) -> bool {
    let request = chooser.request;
    let checks_solutions = request.wants(Role::Solution) && !matches!(request.purpose, Purpose::Reference(_));
    let is_puzzles = |column: &Profile| column.holds_puzzles() && column.is_half_or_more(column.sparse);
    !checks_solutions && columns.iter().all(|&column| is_puzzles(&chooser.columns[column]))
}

fn only_likely(chooser: &Chooser<'_>, candidates: &[usize], role: Role) -> Option<(Role, usize)> {
    let mut likely = candidates.to_vec();
    likely.retain(|&column| chooser.columns[column].name.likely == Some(role));
    match likely[..] {
        [column] if !chooser.has(role) => Some((role, column)),
        _ => None,
    }
}

fn role_of_lone(chooser: &Chooser<'_>, column: &Profile) -> Role {
    let is_puzzle = match chooser.request.purpose {
        Purpose::Check if is_solver_output(chooser, column) => false,
        Purpose::Check if chooser.request.takes_puzzles_alone() && 2 * column.puzzles > column.bare => true,
        Purpose::Check | Purpose::Partner(_) => chooser.request.needs() == Some(Role::Puzzle),
        // One unfinished grid does not turn a file of solutions into puzzles.
        Purpose::Reference(Role::Puzzle) => column.blanks > 0 && 2 * column.puzzles >= column.right_length,
        Purpose::Reference(Role::Solution) | Purpose::Score => column.is_half_or_more(column.puzzles),
    };
    if is_puzzle && !column.name.is_of_predictions() { Role::Puzzle } else { Role::Solution }
}

/// Whether a lone column is solutions, though an audit asks for puzzles: 999 full grids and one that the solver left
/// unfinished. As puzzles, all would pass.
pub fn is_solver_output(chooser: &Chooser<'_>, column: &Profile) -> bool {
    let options = chooser.request.options;
    options.puzzle_audit().is_some() && options.only.is_none() && 2 * column.full > column.bare
}

fn columns_of_bare_grids(chooser: &Chooser<'_>) -> Vec<usize> {
    let columns = chooser.columns;
    let has_no_roles = Slot::ALL.into_iter().all(|slot| !chooser.has(slot));
    let mut bare = if has_no_roles && !columns.iter().any(Profile::holds_grids) {
        // Output that mostly failed is still a dataset, and its failures are findings.
        let is_all_failures = |column: &Profile| columns.len() == 1 && column.holds_only_failures();
        chooser.free(|column| (column.bare > 0 && !column.is_prose()) || is_all_failures(column))
    } else {
        chooser.free(|column| column.name.role().is_none() && column.holds_grids())
    };
    bare.retain(|&column| !is_second_prediction(chooser, &columns[column]) && may_go_by_content(chooser, column));

    // A grid in `meta.start` gets no role by a guess if the record has grids of its own further out.
    let depth = |column: usize| columns[column].name.depth;
    let least_depth = bare.iter().copied().chain(chooser.roles.column(Slot::Solution)).map(depth).min();
    bare.retain(|&column| Some(depth(column)) == least_depth || columns[column].name.likely.is_some());
    bare
}

fn columns_of_answers(chooser: &Chooser<'_>) -> Vec<usize> {
    if !chooser.is_unfilled(Role::Solution) {
        return Vec::new();
    }
    let has_answers = |column: &Profile| {
        let name = &column.name;
        if !chooser.has_prose(column, Role::Solution) || name.role().is_some() || is_second_prediction(chooser, column)
        {
            return false;
        }
        let is_named = name.likely == Some(Role::Solution) || name.is_of_predictions();
        is_named || column.is_half_or_more(column.chats) || column.is_half_or_more(column.finished_answers)
    };
    let mut answers = chooser.free(has_answers);
    answers.retain(|&column| may_go_by_content(chooser, column));
    chooser.outermost(answers)
}

/// `ground_truth` comes before `response`, and that before a column whose name says nothing.
fn give_to_best_answers(chooser: &mut Chooser<'_>, answers: Vec<usize>) -> Result<(), Refusal> {
    let those = |suits: fn(&Profile) -> bool| -> Vec<usize> {
        answers.iter().copied().filter(|&column| suits(&chooser.columns[column])).collect()
    };
    let labels = those(|column| column.name.likely == Some(Role::Solution));
    let predictions = those(|column| column.name.is_of_predictions());
    chooser.give_to_one_of(Slot::Solution, &labels, Rule::LikelyName)?;
    chooser.give_to_one_of(Slot::Solution, &predictions, Rule::LikelyName)?;
    let are_chats = answers.iter().all(|&column| chooser.columns[column].chats > 0);
    chooser.give_to_one_of(Slot::Solution, &answers, if are_chats { Rule::Chat } else { Rule::AnswerAmongWords })
}

/// A model's second column is no label: its `pred` would be scored against its own `response`.
fn is_second_prediction(chooser: &Chooser<'_>, column: &Profile) -> bool {
    chooser.is_score() && column.name.is_scored
}
