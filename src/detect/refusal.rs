//! Why an input cannot be read as it is, and the words for it.

use super::{Purpose, Request};
use crate::error::{Error, ErrorCode};
use crate::grid::{BoxShape, Role, Slot};
use crate::options::Column;
use crate::property::Property;
use crate::setting::Setting;

/// Columns are named as messages mention them.
#[derive(Debug)]
pub(crate) enum Refusal {
    /// Detection has seen too little of the input.
    NeedMore,
    Empty,
    NoRecords,
    NoGrids,
    TwoSizes(BoxShape, BoxShape),
    TwoAlphabets,
    NoSuchColumn {
        setting: Setting,
        choice: Column,
        columns: Vec<String>,
    },
    /// A choice that fits two columns, at these positions.
    TwoColumns {
        setting: Setting,
        choice: Column,
        positions: [usize; 2],
    },
    SameColumn(Slot, Slot),
    /// Several columns could fill the slot. `also` is another that is still open.
    Undecided {
        slot: Slot,
        columns: Vec<String>,
        also: Option<Slot>,
    },
    NamedWithoutGrids {
        role: Role,
        column: String,
    },
    /// The run needs a kind of grid, and `column` has only the other.
    Lacks {
        role: Role,
        column: String,
    },
    /// A lone column with no name, whose grids all have many blanks.
    PuzzlesOrUnsolved,
    /// A lone column with no name, whose grids are too full for this audit of puzzles to mean anything.
    FullGrids(Setting),
    NoPrediction,
    NothingToScoreBy,
    /// A column with no label's name, and no puzzles to show that it holds the right answers.
    UnprovedLabel(String),
    /// Such a column, with a grid that does not solve its puzzle.
    DisprovedLabel(String),
    SeveralAnswers(String),
    /// A reference whose grids could never match, which would give a false "no overlap".
    Swapped {
        role: Role,
        column: String,
    },
    ZeroBased {
        role: Role,
        column: String,
    },
    /// A failure of the format or the system.
    Failed(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        Refusal::Failed(error)
    }
}

impl Refusal {
    /// The cause and the way out, with settings in the caller's words.
    pub fn into_error(self, request: Request<'_>) -> Error {
        use ErrorCode::{Ambiguous, Incomparable, NoRecords, Usage};
        let word = |setting| request.options.word(setting);
        let chooser = |slot: Slot| word(request.setting(slot));
        let plural = |slot: Slot| format!("{}s", request.setting(slot).name());
        let is_reference = matches!(request.purpose, Purpose::Reference(_));
        let (code, message) = match self {
            Refusal::Failed(error) => return error,
            Refusal::NeedMore => return Error::record_too_long(),
            Refusal::Empty => (NoRecords, "no records: the input is empty".to_owned()),
            Refusal::NoRecords => return Error::no_records(),
            Refusal::NoGrids => {
                let mut message = format!(
                    "no grids found: nothing in the first records looks like {} digits and blanks (0 . _ -)",
                    request.spelling().shape.cells()
                );
                if request.options.box_shape.is_none() {
                    let sizes: Vec<String> = BoxShape::USUAL.into_iter().map(BoxShape::size).collect();
                    message += &format!("; the sizes that are read are {}", sizes.join(", "));
                }
                (NoRecords, message)
            }
            Refusal::TwoSizes(one, other) => (
                Ambiguous,
                format!(
                    "the grids could be {} or {}; say which with {} or {}",
                    one.size(),
                    other.size(),
                    word(Setting::Box(Some(one))),
                    word(Setting::Box(Some(other)))
                ),
            ),
            Refusal::TwoAlphabets => (
                Ambiguous,
                format!(
                    "the grids use different symbols, such as 0-9A-F and 1-9A-G; with {}, all are read in the commonest",
                    word(Setting::Box(request.shape))
                ),
            ),
            Refusal::NoSuchColumn { setting, choice, columns } => {
                let mut message = format!("{} {choice}: no such column; there are {}", word(setting), list(&columns));
                if setting == Setting::By {
                    message += &format!(", and the properties are {}", Property::list());
                }
                (Usage, message)
            }
            Refusal::TwoColumns { setting, choice, positions: [one, other] } => {
                (Ambiguous, format!("{} {choice}: that fits two columns; say '#{one}' or '#{other}'", word(setting)))
            }
            Refusal::SameColumn(one, other) => {
                (Usage, format!("{} and {} choose the same column", chooser(one), chooser(other)))
            }
            Refusal::Undecided { slot, columns, .. } if is_reference => (
                Ambiguous,
                format!(
                    "the columns {} each hold grids; name the one to compare \"{}\" in the file, \
                     or choose it with {} if the inputs have the same columns",
                    list(&columns),
                    slot.role(),
                    chooser(slot)
                ),
            ),
            Refusal::Undecided { slot, columns, also } => {
                let also = also.map(|other| format!(", and the {} with {}", plural(other), chooser(other)));
                let (columns, also) = (list(&columns), also.unwrap_or_default());
                (
                    Ambiguous,
                    format!(
                        "the columns {columns} each hold grids; choose the {} with {}{also}",
                        plural(slot),
                        chooser(slot)
                    ),
                )
            }
            Refusal::NamedWithoutGrids { role, column } => (
                Ambiguous,
                format!(
                    "{column} is named as {role}s but holds no grids ({} cells, with 0 . _ or - for blanks); \
                     choose the column with {}, or leave it out with {}",
                    request.spelling().shape.cells(),
                    chooser(role.into()),
                    word(Setting::Only(role.other()))
                ),
            ),
            // Tokens whose blank is 1 look like full grids. So may plain puzzles, if they are read as such tokens.
            Refusal::Lacks { role: Role::Puzzle, column } if is_reference => {
                let blank = if request.options.offset == 0 { 1 } else { 0 };
                let message = format!(
                    "the run compares puzzles, but {column} holds solutions; give a reference with puzzles, or use {} or \
                     {} if the inputs hold solutions too, or {} if this file has puzzles with {blank} for a blank",
                    word(Setting::MatchOn(Role::Solution)),
                    word(Setting::Only(Role::Solution)),
                    request.options.word_for(Setting::FileOffset(blank), request.file)
                );
                (Incomparable, message)
            }
            Refusal::Lacks { role, column } if is_reference => (
                Incomparable,
                format!(
                    "the run compares {role}s, but {column} holds {other}s; give a reference with {role}s, or use {} or {} \
                     if the inputs hold {other}s too",
                    word(Setting::MatchOn(role.other())),
                    word(Setting::Only(role.other())),
                    other = role.other()
                ),
            ),
            Refusal::Lacks { role: Role::Solution, column }
                if request.options.only.is_none() && request.wants(Role::Puzzle) =>
            {
                (
                    Ambiguous,
                    format!(
                        "{column} holds puzzles, and there are no solutions; use {} to check the clues, {} to solve them, \
                     or {} if it holds solutions",
                        word(Setting::Only(Role::Puzzle)),
                        word(Setting::Unique),
                        chooser(Slot::Solution)
                    ),
                )
            }
            Refusal::Lacks { role, column } => (
                Ambiguous,
                format!(
                    "there are no {role}s to check: {column} holds {}s; choose the column with {}",
                    role.other(),
                    chooser(role.into())
                ),
            ),
            Refusal::PuzzlesOrUnsolved => (
                Ambiguous,
                format!(
                    "these grids have many blanks, so they could be puzzles, or the output of a solver that solved \
                     nothing; use {} to prove that each has one solution, {} to check their clues alone, or {} if \
                     they should be solutions",
                    word(Setting::Unique),
                    word(Setting::Only(Role::Puzzle)),
                    word(Setting::Only(Role::Solution))
                ),
            ),
            Refusal::FullGrids(audit) => (
                Ambiguous,
                format!(
                    "most of these grids are full, so they seem to be solutions, and {0} is about puzzles; leave {0} \
                     out, or add {1} if they are puzzles",
                    word(audit),
                    word(Setting::Only(Role::Puzzle))
                ),
            ),
            Refusal::NoPrediction => {
                (Ambiguous, format!("no column holds predictions; choose one with {}", chooser(Slot::Prediction)))
            }
            Refusal::NothingToScoreBy => (
                Usage,
                format!(
                    "there is neither a puzzle nor a label to score by, and without one a single memorised grid would \
                     score 100%; choose a column with {} or {}, or add a file with {} or {}",
                    chooser(Slot::Puzzle),
                    chooser(Slot::Solution),
                    word(Setting::PuzzlesFrom),
                    word(Setting::LabelsFrom)
                ),
            ),
            Refusal::UnprovedLabel(column) => (
                Ambiguous,
                format!(
                    "{column} has no label's name, and there is no puzzle to show that its grids are right and not \
                     the model's own; if they are the labels, choose the column with {}",
                    chooser(Slot::Solution)
                ),
            ),
            Refusal::DisprovedLabel(column) => {
                let mut message = format!(
                    "{column} has no label's name, and a grid in it does not solve its puzzle, so it may be the \
                     model's own; if it holds the labels, choose it with {}",
                    chooser(Slot::Solution)
                );
                if !request.supplied.solution {
                    message += &format!(", and if not, leave it out with {}", word(Setting::Only(Role::Puzzle)));
                }
                (Ambiguous, message)
            }
            Refusal::SeveralAnswers(column) => (
                ErrorCode::Unsupported,
                format!(
                    "{column} has a list of several answers in each record; give one a row, as pandas' explode does"
                ),
            ),
            Refusal::Swapped { role, column } => (
                Incomparable,
                format!("{column} cannot be compared with the inputs' {role}s: puzzle and solution seem to be swapped"),
            ),
            Refusal::ZeroBased { role, column } => (
                Incomparable,
                format!(
                    "{column} cannot be compared with the inputs' {role}s: its digits seem to run 0-8 instead of 1-9; \
                     read this file with {}",
                    request.options.word_for(Setting::FileOffset(request.options.offset - 1), request.file)
                ),
            ),
        };
        Error::new(code, message)
    }
}

/// Names for a message, cut short if there are many.
pub(crate) fn list(names: &[String]) -> String {
    const MOST: usize = 12;
    let shown = names[..names.len().min(MOST)].join(", ");
    if names.len() > MOST { format!("{shown} and {} more", names.len() - MOST) } else { shown }
}
