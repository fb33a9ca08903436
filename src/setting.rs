//! The settings that a message may advise. The library does not know what its caller calls them.

use std::fmt;

use crate::grid::{BoxShape, Role};

/// Stands for a name in a setting's value, until a message puts the name there.
pub(crate) const FILE: &str = "FILE";

/// A setting that an error or a hint names as the way out.
///
/// By default a message gives its [`name`](Setting::name). A program with flags or keywords of its
/// own words it through [`Options::wording`](crate::Options::wording).
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Setting {
    /// The column with this kind of grid.
    Column(Role),
    /// The column with each record's id.
    Id,
    /// The column with a model's answers, in a score.
    Prediction,
    /// The column with the right answers, in a score.
    Label,
    /// The column or property to group by.
    By,
    /// The ranges in which its numbers are gathered.
    Bins,
    /// Checking this kind of grid alone.
    Only(Role),
    /// A second input with the puzzles.
    PuzzlesFrom,
    /// A second input with the right answers, in a score.
    LabelsFrom,
    /// The columns by which two inputs are paired.
    Join,
    /// Reading columns as prose.
    Extract,
    /// The number that was added to each digit.
    Offset(i32),
    /// The same for one file. In its value, `FILE` stands for the file's name.
    FileOffset(i32),
    /// Leaving a member out.
    Exclude,
    /// Reading only some members.
    Include,
    /// The shape of the boxes, with the one that would fit if it is known.
    Box(Option<BoxShape>),
    /// Proving that puzzles have one solution.
    Unique,
    /// Proving that no clue can go.
    Minimal,
    /// The range of clue counts.
    Clues,
    /// Counting the clues of all puzzles.
    Stats,
    /// Rating all puzzles.
    Rate,
    /// The range of ratings.
    Rating,
    /// The columns that state a property.
    Verify,
    /// Where a count of solutions stops.
    CountTo,
    /// The columns of an export.
    Columns,
    /// The sides of an export.
    Split,
    /// The number of records that an export keeps.
    Sample,
    /// The number of copies of each exported record.
    Augment,
    /// The character for a blank in an export.
    Blank,
    /// The number that an export adds to each cell of an array.
    OutputOffset,
    /// Comparing this kind of grid.
    MatchOn(Role),
    /// Refusing a run that left grids unchecked.
    Strict,
    /// Stopping at the first invalid record.
    FailFast,
    /// The values of k for pass@k.
    PassAt,
}

impl Setting {
    /// Its name in lower case, with `_` between words.
    pub fn name(self) -> &'static str {
        match self {
            Setting::Column(role) => role.name(),
            Setting::Only(Role::Puzzle) => "puzzles_only",
            Setting::Only(Role::Solution) => "solutions_only",
            Setting::FileOffset(_) => "offset",
            other => other.into(),
        }
    }

    /// The value that the message advises, if it has one.
    pub fn value(self) -> Option<String> {
        match self {
            Setting::Offset(offset) => Some(offset.to_string()),
            Setting::FileOffset(offset) => Some(format!("{FILE}={offset}")),
            Setting::Box(shape) => shape.map(|shape| shape.to_string()),
            Setting::MatchOn(role) => Some(role.to_string()),
            _ => None,
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value() {
            Some(value) => write!(f, "`{} = {value}`", self.name()),
            None => write!(f, "`{}`", self.name()),
        }
    }
}
