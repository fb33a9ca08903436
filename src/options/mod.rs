//! What to check, and how.

mod bins;
mod column;
mod rating_range;
mod wants;

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;

pub use bins::Bins;
pub use column::{Claim, Column, Join};
pub use rating_range::RatingRange;
pub(crate) use wants::{Exported, Lookup};

use crate::error::{Error, ErrorCode};
use crate::grid::{BoxShape, Matching, Role, is_cell};
use crate::kernel::Kernel;
use crate::setting::{FILE, Setting};
use crate::solver::MOST_COUNTED;
use crate::text::thousands;

/// The settings of a run. Start from the default and change what you need.
///
/// ```
/// let mut options = sudoku_check::Options::default();
/// options.solution = Some("prediction".into());
/// options.unique = true;
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The column or key that holds the solutions, where detection should not choose.
    pub solution: Option<Column>,
    /// The column or key that holds the puzzles.
    pub puzzle: Option<Column>,
    /// The column or key that names each record. By default, one named `id`.
    pub id: Option<Column>,
    /// How records are paired with those of an input that supplies their puzzles or labels.
    pub join: Join,
    /// Check this kind of grid alone, and expect no other.
    pub only: Option<Role>,
    /// The byte between columns. A space stands for any run of spaces and tabs.
    pub delimiter: Option<u8>,
    /// The shape of the boxes, and so the size of the grids, where detection should not choose.
    pub box_shape: Option<BoxShape>,
    /// Each stored number is its digit plus this, and a blank is this.
    pub offset: i32,
    /// The offsets of single files, in place of `offset`. Each is named as an input is, or as a
    /// report names a member. A folder, an archive or a pattern stands for all of its files.
    pub file_offsets: Vec<(PathBuf, i32)>,
    /// If there are any, only those members of folders and archives, and matches of patterns, are
    /// read that one of these globs matches. A glob matches a member's path or its name alone.
    pub include: Vec<String>,
    /// Members and matches that one of these globs matches are not read. It outranks `include`.
    pub exclude: Vec<String>,
    /// Look for the grids among words, even in a column where most stand alone.
    pub extract: bool,
    /// Fail the run if there is any grid with no role, even a sound one or one in a comment.
    pub strict: bool,
    /// Prove that each puzzle has exactly one solution.
    pub unique: bool,
    /// Prove that too, and that no clue of a puzzle could be removed.
    pub minimal: bool,
    /// Flag each puzzle whose number of clues is outside this range.
    pub clues: Option<RangeInclusive<u32>>,
    /// Count the puzzles that have each number of clues, for [`Summary::stats`](crate::Summary::stats).
    pub stats: bool,
    /// Rate each puzzle, and count the ratings and levels too. It implies `unique` and `stats`.
    pub rate: bool,
    /// Flag each puzzle whose rating is outside this range. It implies `unique`.
    pub rating: Option<RatingRange>,
    /// Flag each record in which one of these columns states something else than its property.
    pub claims: Vec<Claim>,
    /// Also give the figures for each value of this column, or of a [`Property`](crate::Property) such as
    /// `"@level"`. There may be 1,000 values. In a check it implies `stats`.
    pub by: Option<Column>,
    /// Gather the numbers of `by` in these ranges.
    pub bins: Option<Bins>,
    /// Where the count of a puzzle's solutions stops: 1,000 by default, and at most 1,000,000.
    pub count_to: Option<u32>,
    /// Flag each record that repeats an earlier one, across all inputs.
    pub duplicates: bool,
    /// What counts as the same grid, for duplicates and overlaps.
    pub matching: Matching,
    /// The grid to compare. By default, the puzzle if the first input has one.
    pub match_on: Option<Role>,
    /// List at most this many findings. Totals stay exact.
    pub max_findings: Option<u64>,
    /// Stop at the first invalid record in input order.
    pub fail_fast: bool,
    /// How many threads to use. By default, one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The kernel to use. By default, the fastest that this CPU has.
    pub kernel: Kernel,
    /// How errors and hints word a setting that they advise. By default, as the setting displays.
    pub wording: Option<fn(Setting) -> String>,
    /// Fixes the bytes (for Parquet, rows) in a unit of work. It cannot change a report, and is
    /// there for the tests that show so.
    #[doc(hidden)]
    pub chunk_size: Option<NonZeroUsize>,
    /// Sends every record the slow way, past all shortcuts. Nor can this change a report.
    #[doc(hidden)]
    pub no_fast_paths: bool,
    /// What the run writes out of each record, if it is an export.
    pub(crate) exported: Option<Exported>,
}

impl Options {
    pub(crate) fn column(&self, role: Role) -> Option<&Column> {
        match role {
            Role::Puzzle => self.puzzle.as_ref(),
            Role::Solution => self.solution.as_ref(),
        }
    }

    /// A setting in the caller's words.
    pub(crate) fn word(&self, setting: Setting) -> String {
        self.wording.map_or_else(|| setting.to_string(), |wording| wording(setting))
    }

    /// A setting that applies to the file `name`, in the caller's words.
    pub(crate) fn word_for(&self, setting: Setting, name: &str) -> String {
        self.word(setting).replace(FILE, name)
    }

    /// A setting with a value of the user's own, such as a column's name, ready to be pasted.
    pub(crate) fn word_with(&self, setting: Setting, value: &str) -> String {
        let word = self.word(setting);
        if word.ends_with('=') {
            return format!("{word}{value:?}");
        }
        if let Some(open) = word.strip_suffix('`') {
            return format!("{open} = {value:?}`");
        }
        let needs_no_quotes = |c: char| c.is_alphanumeric() || "_-./=".contains(c);
        if value.chars().all(needs_no_quotes) {
            return format!("{word} {value}");
        }
        // cmd.exe has no single quotes. It and PowerShell both take a doubled quote for one.
        if cfg!(windows) {
            return format!("{word} \"{}\"", value.replace('"', "\"\""));
        }
        format!("{word} '{}'", value.replace('\'', r"'\''"))
    }

    pub(crate) fn contradiction(&self, one: Setting, other: Setting) -> Error {
        Error::new(ErrorCode::Usage, format!("{} cannot be used with {}", self.word(one), self.word(other)))
    }

    fn setting_that_needs(&self, role: Role) -> Option<Setting> {
        if self.column(role).is_some() {
            return Some(Setting::Column(role));
        }
        if self.match_on == Some(role) {
            return Some(Setting::MatchOn(role));
        }
        if role == Role::Puzzle { self.puzzle_audit() } else { None }
    }

    /// Refuses settings that contradict each other.
    pub(crate) fn verify(&self) -> Result<(), Error> {
        let refuse = |message: String| Err(Error::new(ErrorCode::Usage, message));
        if let Some(only) = self.only
            && let Some(setting) = self.setting_that_needs(only.other())
        {
            return Err(self.contradiction(setting, Setting::Only(only)));
        }
        if self.clues.as_ref().is_some_and(RangeInclusive::is_empty) {
            return refuse(format!("the range of {} ends before it starts", self.word(Setting::Clues)));
        }
        if self.count_to.is_some_and(|limit| !(1..=MOST_COUNTED).contains(&limit)) {
            let most = thousands(MOST_COUNTED.into());
            return refuse(format!("{} must be from 1 to {most}", self.word(Setting::CountTo)));
        }
        if self.bins.is_some() {
            let (bins, by) = (self.word(Setting::Bins), self.word(Setting::By));
            let Some(column) = &self.by else {
                return refuse(format!("{bins} gathers the numbers of {by}, so it needs that"));
            };
            if column.property().is_some_and(|property| !property.value_type().is_number()) {
                return refuse(format!("{bins} gathers numbers, and {column} is no number"));
            }
        }
        match self.delimiter {
            Some(byte) if is_cell(byte) || !byte.is_ascii() || b"\"#\r\n".contains(&byte) => {
                refuse(format!("'{}' cannot be the delimiter: it has another meaning", byte.escape_ascii()))
            }
            _ => Ok(()),
        }
    }
}
