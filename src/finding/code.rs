//! The stable names of problems.

use std::fmt;

use strum::VariantArray;

use crate::bits::SetBits;

/// The kind of a problem. It displays as the name that reports use, such as `row-repeat`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Code {
    /// A digit stands more than once in a row of the solution.
    RowRepeat,
    /// A digit stands more than once in a column of the solution.
    ColumnRepeat,
    /// A digit stands more than once in a box of the solution.
    BoxRepeat,
    /// The solution is unfinished.
    BlankCell,
    /// The solution has another digit where the puzzle has a clue.
    ClueMismatch,
    /// The puzzle's own clues repeat in a unit.
    ClueConflict,
    /// The grid has the wrong number of cells.
    BadLength,
    /// A cell is neither a digit nor a blank.
    BadCharacter,
    /// The field is empty, only padding, null or absent.
    MissingGrid,
    /// The record cannot be parsed, or has a grid where none belongs.
    MalformedRecord,
    /// The puzzle cannot be solved.
    NoSolution,
    /// The puzzle has more than one solution.
    MultipleSolutions,
    /// The record repeats an earlier one.
    Duplicate,
    /// The record also occurs in a reference input.
    Overlap,
    /// The puzzle would still have one solution without one of its clues.
    RedundantClue,
    /// The puzzle has fewer or more clues than it should.
    ClueCount,
    /// The puzzle is easier or harder than it should be.
    Rating,
    /// A column states something else than the property that it was compared with.
    WrongClaim,
}

impl Code {
    pub(crate) const ALL: [Code; Code::VARIANTS.len()] = *Code::VARIANTS.first_chunk().expect("the length is its own");

    /// The name that reports use.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl serde::Serialize for Code {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// The distinct codes of one record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CodeSet(u32);

impl CodeSet {
    #[inline]
    pub fn add_if(&mut self, code: Code, applies: bool) {
        self.0 |= u32::from(applies) << code as u32;
    }

    pub fn contains(self, code: Code) -> bool {
        self.0 >> code as u32 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Code> {
        self.0.set_bits().map(|index| Code::ALL[index])
    }
}

impl FromIterator<Code> for CodeSet {
    fn from_iter<I: IntoIterator<Item = Code>>(codes: I) -> CodeSet {
        CodeSet(codes.into_iter().fold(0, |set, code| set | 1 << code as u32))
    }
}
