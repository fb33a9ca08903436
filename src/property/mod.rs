//! Properties: the values that are worked out for a record, such as its rating.
//!
//! [`Property::entry`] is the one table of them. A caller puts a batch's grids in [`Facts`], has it do the
//! [`Work`] that its properties need, and then asks for [`Facts::value`]. So a puzzle is solved once, however many
//! properties need its solution, and the solver and the rater get whole batches for their vector code.

mod facts;
#[cfg(test)]
mod tests;
mod value;
mod work;

use std::fmt;
use std::str::FromStr;

use strum::VariantArray;

pub(crate) use facts::{Facts, TooHard};
pub(crate) use value::{PropertyValue, ValueType};
pub(crate) use work::Work;

use crate::canon;
use crate::error::{Error, ErrorCode};
use crate::grid::BoxShape;
use crate::rate::Difficulty;
use crate::solver;
use crate::text::quoted;
use work::Need;

/// A value that is worked out for a record. It displays as, and parses from, its name after an `@`.
///
/// ```
/// assert_eq!("@solution_count".parse(), Ok(sudoku_check::Property::SolutionCount));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Property {
    /// The input's name.
    File,
    /// The puzzle's number of clues.
    Clues,
    /// The record's own solution, or else the puzzle's only one.
    Solution,
    /// How many solutions the puzzle has, up to [`Options::count_to`](crate::Options::count_to).
    SolutionCount,
    /// The puzzle's [`Rating`](crate::Rating).
    Rating,
    /// The [`Technique`](crate::Technique) that set the rating.
    Technique,
    /// The puzzle's [`Level`](crate::Level).
    Level,
    /// Of all grids that are equivalent to the puzzle, or with no puzzle to the solution, the least as a string.
    Minlex,
}

/// All that is particular to one property.
struct Entry {
    value_type: ValueType,
    sizes: Sizes,
    need: Need,
    /// Takes the index of a record.
    value: fn(&Facts, usize) -> Option<PropertyValue<'_>>,
}

/// The sizes of grid that have a property.
#[derive(Clone, Copy)]
enum Sizes {
    All,
    Solvable,
    Classic,
    WithForm,
}

impl Property {
    fn entry(self) -> Entry {
        use PropertyValue as Value;
        match self {
            Property::File => Entry {
                value_type: ValueType::Text,
                sizes: Sizes::All,
                need: Need::Nothing,
                value: |facts, _| Some(Value::Text(facts.file())),
            },
            Property::Clues => Entry {
                value_type: ValueType::Integer,
                sizes: Sizes::All,
                need: Need::Puzzle,
                value: |facts, record| {
                    Some(Value::Integer(facts.puzzle(record)?.iter().filter(|&&cell| cell != 0).count() as u32))
                },
            },
            Property::Solution => Entry {
                value_type: ValueType::Grid,
                sizes: Sizes::Solvable,
                need: Need::Solution,
                value: |facts, record| {
                    Some(Value::Grid(facts.grid(facts.own_solution(record).or(facts.only_solution(record))?)))
                },
            },
            Property::SolutionCount => Entry {
                value_type: ValueType::Integer,
                sizes: Sizes::Solvable,
                need: Need::Count,
                value: |facts, record| facts.solution_count(record).map(Value::Integer),
            },
            Property::Rating => Entry {
                value_type: ValueType::Decimal,
                sizes: Sizes::Classic,
                need: Need::Difficulty,
                value: |facts, record| facts.difficulty(record).and_then(Difficulty::rating).map(Value::Decimal),
            },
            Property::Technique => Entry {
                value_type: ValueType::Text,
                sizes: Sizes::Classic,
                need: Need::Difficulty,
                value: |facts, record| Some(Value::Text(facts.difficulty(record)?.technique()?.name())),
            },
            Property::Level => Entry {
                value_type: ValueType::Text,
                sizes: Sizes::Classic,
                need: Need::Difficulty,
                value: |facts, record| Some(Value::Text(facts.difficulty(record)?.level().name())),
            },
            Property::Minlex => Entry {
                value_type: ValueType::Grid,
                sizes: Sizes::WithForm,
                need: Need::EitherGrid,
                value: |facts, record| {
                    let cells = facts.puzzle(record).or(facts.own_solution(record))?;
                    Some(Value::Grid(facts.grid(&canon::minlex(facts.shape(), cells))))
                },
            },
        }
    }

    /// Its name with no `@`, which is also the name of its column in an export.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn value_type(self) -> ValueType {
        self.entry().value_type
    }

    /// Whether a record needs a puzzle to have it.
    pub(crate) fn is_of_puzzles(self) -> bool {
        matches!(self.entry().need, Need::Puzzle | Need::Count | Need::Difficulty)
    }

    /// Whether it is worked out from a record's grids.
    pub(crate) fn is_of_grids(self) -> bool {
        self.entry().need != Need::Nothing
    }

    /// Refuses records that cannot have it.
    pub(crate) fn verify(self, shape: BoxShape, has_puzzles: bool) -> Result<(), Error> {
        let (fits, sizes) = match self.entry().sizes {
            Sizes::All => (true, ""),
            Sizes::Solvable => (shape.side() <= solver::LARGEST_SIDE, "16x16 and smaller"),
            Sizes::Classic => (shape == BoxShape::CLASSIC, "9x9"),
            Sizes::WithForm => (canon::has_form(shape), canon::SIZES),
        };
        if !fits {
            return Err(Error::wrong_size(&shape.size(), &self.to_string(), sizes));
        }
        if self.is_of_puzzles() && !has_puzzles {
            let message = format!("{self} is a property of puzzles, and these records have none");
            return Err(Error::new(ErrorCode::Usage, message));
        }
        Ok(())
    }

    /// `@file, @clues, …`, with every property.
    pub(crate) fn list() -> String {
        Property::VARIANTS.iter().map(Property::to_string).collect::<Vec<_>>().join(", ")
    }

    /// The one that `text` names after an `@`, in any case.
    pub(crate) fn named(text: &str) -> Option<Property> {
        let name = text.trim().strip_prefix('@')?;
        Property::VARIANTS.iter().copied().find(|property| property.name().eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{}", self.name())
    }
}

impl FromStr for Property {
    type Err = Error;

    fn from_str(text: &str) -> Result<Property, Error> {
        Property::named(text).ok_or_else(|| {
            Error::new(ErrorCode::Usage, format!("{} is no property; there are {}", quoted(text), Property::list()))
        })
    }
}
