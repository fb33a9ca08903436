//! Collects a run's hints, each once, and the doubts that keep it from passing.

use super::outcome::Outcome;
use crate::check::HintKind;
use crate::detect::{Request, list};
use crate::error::{Error, ErrorCode};
use crate::finding::{Hint, HintCode};
use crate::grid::{Role, Slot};
use crate::options::Options;
use crate::records::{Layout, Misfit, OtherGrid, Place, Standing};
use crate::setting::Setting;
use crate::text::quoted;

/// How many hints about unchecked columns a run gives. The summary names all of the columns.
const MOST_COLUMN_HINTS: usize = 8;

#[derive(Default)]
pub struct Hints {
    given: Vec<Given>,
    named_columns: Vec<String>,
    lone_inputs: Vec<LoneInput>,
    /// The first grid with no role that failed in a reference, with the reference's name.
    failed_in_reference: Option<(String, OtherGrid, Misfit)>,
}

struct Given {
    hint: HintKind,
    file: String,
    line: Option<u64>,
}

/// An input that has one kind of grid alone.
struct LoneInput {
    role: Role,
    records: u64,
    file: String,
}

impl Hints {
    pub fn give(&mut self, hint: HintKind, file: &str, line: Option<u64>) {
        let most = if matches!(hint, HintKind::UncheckedColumns { .. }) { MOST_COLUMN_HINTS } else { 1 };
        let is_alike = |given: &&Given| std::mem::discriminant(&given.hint) == std::mem::discriminant(&hint);
        if self.given.iter().filter(is_alike).count() < most {
            self.given.push(Given { hint, file: file.to_owned(), line });
        }
    }

    /// Notes what reading the reference `file` passed over.
    pub fn close_reference(&mut self, file: &str, outcome: &Outcome) {
        if let Some(grid) = outcome.other_grids.iter().find(|it| it.column.is_none() && it.standing == Standing::Named)
        {
            self.give(HintKind::SkippedGrid, file, grid.place.line);
        }
        if let Some((grid, misfit)) = first_failure(outcome) {
            self.failed_in_reference.get_or_insert((file.to_owned(), grid.clone(), misfit));
        }
    }

    /// Gives the hints about what reading `file` passed over, and returns its columns of grids with no role.
    pub fn close_input(&mut self, file: &str, layout: &Layout, outcome: &Outcome, request: Request<'_>) -> Vec<String> {
        // The way out is a setting for the inputs, so a reference's failure is worded with the first of them.
        if let Some((reference, grid, misfit)) = self.failed_in_reference.take() {
            let message = format!(
                "{}, and only the records' own grids are compared, so an overlap cannot be ruled out; take it out \
                 of the reference, or leave it alone with {}",
                describe_failure(&grid, misfit),
                leave_alone(layout, request)
            );
            self.give(HintKind::OtherGridFailed(message), &reference, grid.place.line);
        }
        if let Some((grid, misfit)) = first_failure(outcome) {
            let message = format!("{}; {}", describe_failure(grid, misfit), ways_out(grid, misfit, layout, request));
            self.give(HintKind::OtherGridFailed(message), grid.file.as_deref().unwrap_or(file), grid.place.line);
        }
        self.name_unchecked(file, layout, outcome, request);
        if let Some(role) = layout.lone {
            self.add_lone_input(LoneInput { role, records: outcome.counts.records, file: file.to_owned() });
        }
        let mut columns = layout.left_out.clone();
        for column in outcome.other_grids.iter().flat_map(|grid| &grid.column) {
            if !columns.contains(column) {
                columns.push(column.clone());
            }
        }
        columns
    }

    /// A strict run also names the grids that are sound, since it fails on them.
    fn name_unchecked(&mut self, file: &str, layout: &Layout, outcome: &Outcome, request: Request<'_>) {
        let is_left_out = |grid: &OtherGrid| grid.column.as_ref().is_some_and(|name| layout.left_out.contains(name));
        let is_named = |grid: &&OtherGrid| match grid.standing {
            Standing::Named => true,
            Standing::Sound => request.options.strict && !is_left_out(grid),
            Standing::Failed(_) => false,
        };
        let named: Vec<&OtherGrid> = outcome.other_grids.iter().filter(is_named).collect();
        let slot =
            [Slot::Prediction, Slot::Solution].into_iter().find(|&slot| layout.has(slot)).unwrap_or(Slot::Puzzle);
        let lacks_solutions = !layout.has(Role::Solution) && request.wants(Role::Solution);
        for together in named.chunk_by(|a, b| (a.place, &a.file) == (b.place, &b.file)) {
            let (file, Place { line, record }) = (together[0].file.as_deref().unwrap_or(file), together[0].place);
            if together.iter().any(|grid| grid.column.is_none()) {
                self.give(HintKind::SkippedGrid, file, line);
            }
            let mut new: Vec<String> = together.iter().flat_map(|grid| grid.column.clone()).collect();
            new.retain(|name| !self.named_columns.contains(name));
            new.dedup();
            if new.is_empty() {
                continue;
            }
            let lacks_puzzles = !layout.has(Role::Puzzle) && request.wants(Role::Puzzle);
            let are_puzzles = lacks_puzzles && together.iter().all(|grid| grid.is_puzzle);
            let may_be_solutions = lacks_solutions && together.iter().all(|grid| !grid.is_puzzle);
            let setting = request.setting(if are_puzzles {
                Slot::Puzzle
            } else if may_be_solutions {
                Slot::Solution
            } else {
                slot
            });
            let columns = list(&new.iter().map(quoted).collect::<Vec<_>>());
            let record = line.is_none().then_some(record);
            self.give(HintKind::UncheckedColumns { columns, record, setting }, file, line);
            self.named_columns.extend(new);
            self.named_columns.truncate(MOST_COLUMN_HINTS * 100);
        }
    }

    /// Puzzles in one input and as many solutions in another were probably meant to be paired.
    fn add_lone_input(&mut self, input: LoneInput) {
        let Some(earlier) = self.lone_inputs.iter().find(|earlier| earlier.records == input.records) else {
            return self.lone_inputs.push(input);
        };
        let (puzzles, solutions) = match (earlier.role, input.role) {
            (Role::Puzzle, Role::Solution) => (earlier.file.clone(), input.file),
            (Role::Solution, Role::Puzzle) => (input.file, earlier.file.clone()),
            _ => return,
        };
        self.give(HintKind::Unpaired(puzzles), &solutions, None);
    }

    /// The hints in words, and the error that keeps the run from passing, if there is a doubt.
    /// A run that `has_invalid` records does not pass anyway, so there a doubt stays a hint.
    pub fn finish(&mut self, options: &Options, has_invalid: bool) -> (Vec<Hint>, Option<Error>) {
        let is_doubt = |given: &Given| matches!(given.hint, HintKind::OtherGridFailed(_) | HintKind::Unpaired(_));
        let doubt = self.given.iter().position(is_doubt);
        let word = |Given { hint, file, line }| Hint { code: hint.code(), file, line, message: hint.message(options) };
        let mut hints: Vec<Hint> = self.given.drain(..).map(word).collect();
        let error = |hint: &Hint, message: String| Error {
            line: hint.line,
            ..Error::new(ErrorCode::Unchecked, message).in_file(&hint.file)
        };
        if let Some(index) = doubt
            && (!has_invalid || options.strict)
        {
            let hint = hints.remove(index);
            return (hints, Some(error(&hint, hint.message.clone())));
        }
        let is_forbidden = |hint: &&Hint| matches!(hint.code, HintCode::UncheckedColumn | HintCode::SkippedGrid);
        let forbidden = if options.strict { hints.iter().find(is_forbidden) } else { None };
        let strict = options.word(Setting::Strict);
        let error =
            forbidden.map(|it| error(it, format!("a grid has no role, which {strict} forbids: {}", it.message)));
        (hints, error)
    }
}

fn first_failure(outcome: &Outcome) -> Option<(&OtherGrid, Misfit)> {
    outcome.other_grids.iter().find_map(|grid| match grid.standing {
        Standing::Failed(misfit) => Some((grid, misfit)),
        Standing::Named | Standing::Sound => None,
    })
}

fn describe_failure(grid: &OtherGrid, misfit: Misfit) -> String {
    let subject = grid.column.as_ref().map_or_else(|| "the title".to_owned(), quoted);
    match grid.place {
        Place { line: None, record } => format!("in record {record}, {subject} {}", misfit.describe()),
        Place { line: Some(_), .. } => format!("{subject} {}", misfit.describe()),
    }
}

fn ways_out(grid: &OtherGrid, misfit: Misfit, layout: &Layout, request: Request<'_>) -> String {
    let leave_alone = leave_alone(layout, request);
    let Some(column) = &grid.column else {
        return format!("put a # in front of it to make it a comment, or leave it alone with {leave_alone}");
    };
    let role = if misfit == Misfit::OtherPuzzle && request.wants(Role::Puzzle) { Role::Puzzle } else { Role::Solution };
    // An earlier reply in a chat stands in the very column that is checked already.
    let has_role_already = layout.columns[role].as_ref().is_some_and(|checked| checked.report_name() == *column);
    if has_role_already
        || grid.file.is_some()
        || !layout.column_names.contains(column)
        || matches!(misfit, Misfit::Unreadable | Misfit::OverlongLine | Misfit::OneOfList)
    {
        return format!("mend it, or leave it alone with {leave_alone}");
    }
    let check = request.options.word_with(Setting::Column(role), column);
    format!("check that column with {check}, or leave it alone with {leave_alone}")
}

/// The setting that checks what the run checks now, and only names all other grids.
fn leave_alone(layout: &Layout, request: Request<'_>) -> String {
    let options = request.options;
    match &layout.columns[Role::Solution] {
        None => options.word(Setting::Only(Role::Puzzle)),
        Some(solutions) => options.word_with(Setting::Column(Role::Solution), &solutions.report_name()),
    }
}
