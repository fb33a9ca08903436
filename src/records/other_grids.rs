//! Grids that are neither a record's puzzle nor its solution. A check proves that they fit their record.

use crate::detect::Expected;
use crate::detect::failure::is_missing_word;
use crate::detect::grids::{
    Context, Response, UnclearKeys, WholeGrids, find_answer, looks_like_grid, read_leniently, samples_in,
};
use crate::grid::tokens::{trim, unguard};
use crate::grid::{ByRole, Grid, Notation, Reading, Role, STRAY, Spelling, Value};
use crate::kernel::{Kernel, any_size};
use crate::prose::is_truncated_chat;

/// What became of a grid with no role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// It was not checked, and is only named.
    Named,
    /// It fits its record.
    Sound,
    Failed(Misfit),
}

impl Standing {
    pub fn is_failed(self) -> bool {
        matches!(self, Standing::Failed(_))
    }

    /// Whether both are the same but for the cause of a failure.
    pub fn is_like(self, other: Standing) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }
}

/// Why a field with no role fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Misfit {
    NoAnswer,
    LateAnswer,
    NoGrid,
    NoSolution,
    OtherPuzzle,
    OverlongLine,
    /// One in a list of responses has no answer, or a wrong one.
    OneOfList,
    /// The column has a prediction's name, and is past a limit or of a type that is not read.
    Unreadable,
}

impl Misfit {
    /// What follows the column's name in a message.
    pub fn describe(self) -> &'static str {
        match self {
            Misfit::NoAnswer => "has no answer",
            Misfit::LateAnswer => "has an answer, though the first records have none",
            Misfit::NoGrid => "has a value that is no whole grid",
            Misfit::NoSolution => "has a grid that is no solution of its record",
            Misfit::OtherPuzzle => "has a grid with blanks that does not agree with its record",
            Misfit::OverlongLine => "has a grid run together with other numbers, as a stray quote leaves it",
            Misfit::OneOfList => "has a list of answers, and one of them is no solution of its record",
            Misfit::Unreadable => "may hold answers, but is too large or of a type that is not read",
        }
    }
}

/// A field that waits for its record's puzzle and solution to be known.
#[derive(Clone)]
pub(crate) struct OtherField {
    /// `None` for a title.
    pub column: Option<String>,
    pub expected: Expected,
    text: Vec<u8>,
    notation: Notation,
}

impl OtherField {
    pub fn new(column: Option<&str>, expected: Expected, value: Value<'_>) -> OtherField {
        OtherField { column: column.map(str::to_owned), expected, text: value.text.to_vec(), notation: value.notation }
    }

    pub fn value(&self) -> Value<'_> {
        Value { text: &self.text, notation: self.notation }
    }
}

/// Judges the fields with no role in one input.
#[derive(Clone, Copy)]
pub(crate) struct Verifier {
    pub kernel: Kernel,
    /// How the input writes its cells.
    pub spelling: Spelling,
    /// How it writes the records' own grids, of those that it has.
    pub own_spellings: ByRole<Option<Spelling>>,
    /// In a reference, a worked example is a puzzle that would not be compared.
    pub allows_examples: bool,
    /// The solutions are in another file, so a partly filled grid cannot be held against them.
    pub lacks_solutions: bool,
}

/// Whether `value` is spelt just as the record's solution is, whose own check then stands for both.
#[inline]
pub(crate) fn is_copy_of_solution(value: Value<'_>, own: ByRole<Option<Value<'_>>>) -> bool {
    own.solution.is_some_and(|it| it.notation == value.notation && it.text == value.text && !it.text.is_empty())
}

impl Verifier {
    /// `own` are the record's puzzle and solution. An absent field is an empty `value`.
    pub fn verify(&self, expected: Expected, value: Value<'_>, own: ByRole<Option<Value<'_>>>) -> Standing {
        let read = |role: Role| match own[role]?.read(self.own_spellings[role]?) {
            Reading::Grid(grid) => Some(grid),
            _ => None,
        };
        let is_truncated =
            expected == Expected::CutAnswer || (expected == Expected::Answer && is_truncated_chat(value.text));
        let context = Context { puzzle: own.puzzle.zip(self.own_spellings.puzzle), is_truncated, ..Context::default() };
        let record = OwnGrids { verifier: self, grids: ByRole::from_fn(read), context };
        match expected {
            Expected::Answer | Expected::CutAnswer => record.verify_answers(value),
            Expected::NoAnswer => Standing::Failed(Misfit::LateAnswer),
            Expected::Grid if is_empty(value) => Standing::Sound,
            Expected::Grid => record.verify_bare(value),
            Expected::Words if looks_like_grid(value, self.spelling) => record.verify_bare(value),
            Expected::Words => {
                let found = WholeGrids::of(value.text, self.spelling);
                record.verify_among_words(&found, found.apart.last())
            }
            Expected::WordsWithPuzzle => {
                let found = WholeGrids::of(value.text, self.spelling);
                record.verify_among_words(&found, found.apart.iter().rfind(|grid| grid.count(0) > 0))
            }
        }
    }

    fn solves(&self, grid: &Grid, puzzle: &Grid) -> bool {
        let are_readable = !grid.cells.contains(&STRAY) && !puzzle.cells.contains(&STRAY);
        are_readable && !any_size::broken_rules(self.kernel, grid.shape, Some(&puzzle.cells), Some(&grid.cells)).any()
    }
}

/// `NaN` or `None` is an empty value, but `error` or `#REF!` is not.
fn is_empty(value: Value<'_>) -> bool {
    let text = unguard(value.text);
    text.is_empty() || is_missing_word(text)
}

/// One record's puzzle and solution, as far as they can be read.
struct OwnGrids<'a> {
    verifier: &'a Verifier,
    grids: ByRole<Option<Grid>>,
    context: Context<'a>,
}

impl OwnGrids<'_> {
    /// A list of responses, as sampling a model several times gives, has an answer in each.
    fn verify_answers(&self, value: Value<'_>) -> Standing {
        let samples_at = |key: Option<&str>| samples_in(value, key, self.verifier.spelling);
        let samples: Vec<Response> = match samples_at(None) {
            None => return self.verify_answer(value, self.context),
            Some(Ok(samples)) => samples,
            // Each key that could hold the response must hold a solution.
            Some(Err(UnclearKeys(keys))) => {
                keys.iter().filter_map(|key| samples_at(Some(key))?.ok()).flatten().collect()
            }
        };
        let fails = |sample: &Response| {
            let is_truncated = self.context.is_truncated || sample.is_truncated;
            self.verify_answer(sample.value(), Context { is_truncated, ..self.context }).is_failed()
        };
        if samples.iter().any(fails) { Standing::Failed(Misfit::OneOfList) } else { Standing::Sound }
    }

    fn verify_answer(&self, value: Value<'_>, context: Context<'_>) -> Standing {
        let (spelling, mut cells) = (self.verifier.spelling, Vec::new());
        let Some(answer) = find_answer(value, spelling, context, &mut cells) else {
            return Standing::Failed(Misfit::NoAnswer);
        };
        match answer.read(spelling) {
            Reading::Missing => Standing::Failed(Misfit::NoAnswer),
            Reading::Grid(grid) if self.is_solution(&grid) => Standing::Sound,
            _ => Standing::Failed(Misfit::NoSolution),
        }
    }

    fn verify_bare(&self, value: Value<'_>) -> Standing {
        let (spelling, value) = (self.verifier.spelling, Value { text: trim(value.text), ..value });
        if let Reading::Grid(grid) = value.read(spelling) {
            return self.verify_grid(&grid);
        }
        if let (Reading::Grid(grid), _) = read_leniently(value, spelling) {
            return self.verify_grid(&grid);
        }
        // It may be a list of grids, or the odd sentence in a column of bare ones.
        let found = WholeGrids::of(value.text, spelling);
        if found.all().next().is_none() {
            return Standing::Failed(Misfit::NoGrid);
        }
        self.verify_among_words(&found, found.apart.last())
    }

    /// Of the grids that stand apart only `last` counts, since those before it may be drafts.
    fn verify_among_words(&self, found: &WholeGrids, last: Option<&Grid>) -> Standing {
        if found.has_overlong_line {
            return Standing::Failed(Misfit::OverlongLine);
        }
        for (nth, grid) in found.listed.iter().chain(last).enumerate() {
            let standing = self.verify_grid(grid);
            if standing.is_failed() && !self.is_worked_example(grid, nth, found) {
                return standing;
            }
        }
        if found.has_piece && found.all().next().is_none() { Standing::Named } else { Standing::Sound }
    }

    fn verify_grid(&self, grid: &Grid) -> Standing {
        let has_blanks = grid.count(0) > 0;
        if has_blanks && !self.agrees_with(grid) {
            return if self.verifier.lacks_solutions { Standing::Named } else { Standing::Failed(Misfit::OtherPuzzle) };
        }
        if !has_blanks && !self.is_solution(grid) {
            return Standing::Failed(Misfit::NoSolution);
        }
        Standing::Sound
    }

    /// With no puzzle, one memorised grid must not pass for the solution of every record.
    fn is_solution(&self, grid: &Grid) -> bool {
        match (&self.grids.puzzle, &self.grids.solution) {
            (_, Some(solution)) if solution.cells == grid.cells => true,
            (Some(puzzle), _) => self.verifier.solves(grid, puzzle),
            (None, _) => false,
        }
    }

    /// Whether a grid with blanks is the puzzle, or a step on the way to the solution.
    fn agrees_with(&self, grid: &Grid) -> bool {
        if self.grids.puzzle.as_ref().is_some_and(|puzzle| puzzle.cells == grid.cells) {
            return true;
        }
        let Some(solution) = &self.grids.solution else { return false };
        grid.cells.iter().zip(&solution.cells).all(|(&digit, &solved)| digit == 0 || digit == solved)
    }

    /// Whether `grid` is one half of a puzzle and its solution that the same field has. In a list, where
    /// it is the `nth`, the other half stands beside it.
    fn is_worked_example(&self, grid: &Grid, nth: usize, found: &WholeGrids) -> bool {
        let is_pair = |puzzle: &Grid, solution: &Grid| {
            puzzle.count(0) > 0 && puzzle.clues() > 0 && self.verifier.solves(solution, puzzle)
        };
        // A field with thousands of examples would otherwise take quadratic time.
        const MOST_COMPARED: usize = 256;
        let beside = found.listed.iter().skip(nth.saturating_sub(1)).take(3);
        let mut others = beside.chain(found.apart.iter().rev().chain(&found.listed).take(MOST_COMPARED));
        self.verifier.allows_examples && others.any(|other| is_pair(other, grid) || is_pair(grid, other))
    }
}
