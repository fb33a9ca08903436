//! The column that holds a score's right answers. A log may keep its own parse of each response, and scored against
//! that, the model would be its own label.

use super::chooser::{Chooser, Rule};
use crate::detect::failure::stands_for_a_grid;
use crate::detect::size::{has_sound_references, other_size, own_spellings};
use crate::detect::{Purpose, Refusal};
use crate::grid::{BySlot, Role, Slot};

/// `gold` or `labels`, however many blanks it seems to have.
pub fn by_name(chooser: &mut Chooser<'_>) -> Result<(), Refusal> {
    if chooser.request.scoring.is_none() || !chooser.is_unfilled(Role::Solution) {
        return Ok(());
    }
    let bare = chooser.free(|column| column.name.is_label() && column.holds_grids());
    chooser.give_to_one_of(Slot::Solution, &chooser.outermost(bare), Rule::LikelyName)?;
    let prose = chooser.free(|column| column.name.is_label() && chooser.has_prose(column, Role::Solution));
    chooser.give_to_one_of(Slot::Solution, &chooser.outermost(prose), Rule::LikelyName)
}

/// `ground_truth` takes the role from an `answer`, which may be the log's parse of each response. It takes it from a
/// `solution` only if the puzzles show that one to be wrong. With no puzzles, two that differ are a doubt.
pub fn ground_truth_over_parse(chooser: &mut Chooser<'_>) -> Result<(), Refusal> {
    let Some(given) = chooser.roles.given[Slot::Solution] else { return Ok(()) };
    if chooser.request.scoring.is_none() || given.rule != Rule::Name || !chooser.request.wants(Role::Solution) {
        return Ok(());
    }
    let rivals = chooser.free(|it| it.name.is_ground_truth() && it.holds_grids() && !it.holds_puzzles());
    let [rival] = chooser.outermost(rivals)[..] else { return Ok(()) };
    let may_be_parse = chooser.columns[given.column].name.may_be_a_models();
    let takes_role = match chooser.roles.column(Slot::Puzzle) {
        Some(puzzles) => solves(chooser, rival, puzzles) && (may_be_parse || !solves(chooser, given.column, puzzles)),
        None if !may_be_parse && differ(chooser, given.column, rival) => {
            return Err(chooser.undecided(Slot::Solution, &[given.column, rival]));
        }
        None => may_be_parse,
    };
    if takes_role {
        chooser.give(Slot::Solution, rival, Rule::LikelyName);
    }
    Ok(())
}

/// Whether some record of the sample has a grid in both columns, and not the same one.
fn differ(chooser: &Chooser<'_>, one: usize, other: usize) -> bool {
    let grid = |record: usize, column: usize| {
        let mut cells = Vec::new();
        let value = chooser.sample.value(record, chooser.columns[column].fields.clone(), &mut cells)?;
        value.read(chooser.request.spelling().suited_to(value.text)).grid().cloned()
    };
    (0..chooser.sample.len()).any(|record| match (grid(record, one), grid(record, other)) {
        (Some(one), Some(other)) => one.cells != other.cells,
        _ => false,
    })
}

/// Whether `column` may get a role for what it holds. In a score, a label's name is never the puzzle's, drafts are
/// nobody's, and a log's own `parsed_board` is no label if one of its grids is wrong.
pub fn may_go_by_content(chooser: &Chooser<'_>, column: usize) -> bool {
    if chooser.request.scoring.is_none() {
        return true;
    }
    let name = &chooser.columns[column].name;
    if name.is_label() || name.is_reasoning() {
        return false;
    }
    let needs_proof = chooser.is_unfilled(Role::Solution) && !is_alone_in_file_of_labels(chooser, column);
    !needs_proof || chooser.roles.column(Slot::Puzzle).is_none_or(|puzzles| solves(chooser, column, puzzles))
}

/// Labels with no label's name, such as `truth`, keep their role only if puzzles show them to be right.
pub fn prove(chooser: &mut Chooser<'_>) -> Result<(), Refusal> {
    let request = chooser.request;
    let Some(labels) = chooser.roles.column(Slot::Solution) else { return Ok(()) };
    if request.scoring.is_none() || !request.wants(Role::Solution) || request.choice(Slot::Solution).is_some() {
        return Ok(());
    }
    if chooser.columns[labels].name.is_label() || is_alone_in_file_of_labels(chooser, labels) {
        return Ok(());
    }
    let will_have_puzzles = request.supplied.puzzle || request.options.only != Some(Role::Solution);
    match chooser.roles.column(Slot::Puzzle) {
        Some(puzzles) if !solves(chooser, labels, puzzles) => chooser.roles.given[Slot::Solution] = None,
        Some(_) if will_have_puzzles => chooser.roles.is_label_guessed = true,
        None if request.supplied.puzzle => chooser.roles.is_label_guessed = true,
        _ => return Err(Refusal::UnprovedLabel(chooser.columns[labels].quoted_name())),
    }
    Ok(())
}

fn is_alone_in_file_of_labels(chooser: &Chooser<'_>, column: usize) -> bool {
    chooser.request.purpose == Purpose::Partner(Role::Solution) && chooser.all(|it| it.with_grid > 0) == [column]
}

/// Whether each grid that the sample has in `labels` solves the record's grid in `puzzles`.
fn solves(chooser: &Chooser<'_>, labels: usize, puzzles: usize) -> bool {
    let (sample, kernel, spelling) = (chooser.sample, chooser.request.options.kernel, chooser.request.spelling());
    let (mut puzzle_cells, mut label_cells) = (Vec::new(), Vec::new());
    (0..sample.len()).all(|record| {
        let puzzle = sample.value(record, chooser.columns[puzzles].fields.clone(), &mut puzzle_cells);
        let label = sample.value(record, chooser.columns[labels].fields.clone(), &mut label_cells);
        if !label.is_some_and(stands_for_a_grid) {
            return true;
        }
        let values = BySlot([puzzle, label, None]);
        let usual = own_spellings(&values, &BySlot([Some(spelling), Some(spelling), None]), spelling.shape);
        has_sound_references(kernel, &values, &usual)
            || other_size(kernel, &values, &usual).is_some_and(|own| has_sound_references(kernel, &values, &own))
    })
}
