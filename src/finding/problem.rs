//! One thing that is wrong with a record.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::Code;
use crate::grid::{Cell, Cells, Grid, Matching, Role, Spelling, Unit};

/// Where another record stands: the first of several equal ones, or the one that supplied a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub(crate) file: Arc<str>,
    pub(crate) line: Option<u64>,
    pub(crate) record: u64,
}

impl Origin {
    /// The input's name.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The physical line on which the record starts, from 1. Binary formats have none.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The record's number in its input, from 1.
    pub fn record(&self) -> u64 {
        self.record
    }
}

/// Why a record as a whole cannot be trusted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Malformation {
    TextAfterQuote,
    /// The field's position, from 1.
    SurplusGrid(usize),
    /// The column's name.
    LateGrid(String),
    GluedGrid(String),
    GluedToComment,
    /// The name that it stands under.
    Piece(String),
    /// The record that supplies its puzzle or label is damaged.
    InPartner,
    Nuls,
    RepeatedKey(String),
    /// The parser's complaint.
    Syntax(String),
    /// What the other records are, such as "an object".
    WrongShape(&'static str),
    Prose(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ProblemKind {
    Repeat {
        digit: u8,
        unit: Unit,
    },
    Blanks,
    Mismatch {
        clue: u8,
        digit: u8,
    },
    Length(usize),
    Ragged,
    /// The first cell that is neither a digit nor a blank.
    Stray(String),
    Misgrouped,
    Missing,
    Malformed(Box<Malformation>),
    Solutions(Box<[Grid; 2]>),
    ClueCount(usize, RangeInclusive<u32>),
    Duplicate(Box<Origin>, Matching),
    Overlap(Box<Origin>, Matching),
    /// A problem whose message is worded where it is found. The others wait until they are listed, which is quicker
    /// where millions of records fail.
    Worded(Code, Box<str>),
}

/// One thing that is wrong with a record.
///
/// It displays as its message, such as `8 appears twice in column 3 (r4c3, r9c3)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub(crate) field: Option<Role>,
    pub(crate) cells: Cells,
    pub(crate) kind: ProblemKind,
    /// How the grid is written, for the message.
    pub(crate) spelling: Spelling,
}

impl Problem {
    #[inline]
    pub(crate) fn new(field: Role, spelling: Spelling, kind: ProblemKind, cells: Cells) -> Problem {
        Problem { field: Some(field), cells, kind, spelling }
    }

    pub(crate) fn malformed(malformation: Malformation) -> Problem {
        let kind = ProblemKind::Malformed(Box::new(malformation));
        Problem { field: None, cells: Cells::new(), kind, spelling: Spelling::default() }
    }

    pub(crate) fn wrong_claim(message: String) -> Problem {
        let kind = ProblemKind::Worded(Code::WrongClaim, message.into());
        Problem { field: None, cells: Cells::new(), kind, spelling: Spelling::default() }
    }

    /// The kind of problem.
    pub fn code(&self) -> Code {
        match self.kind {
            ProblemKind::Repeat { .. } if self.field == Some(Role::Puzzle) => Code::ClueConflict,
            ProblemKind::Repeat { unit: Unit::Row(_), .. } => Code::RowRepeat,
            ProblemKind::Repeat { unit: Unit::Column(_), .. } => Code::ColumnRepeat,
            ProblemKind::Repeat { unit: Unit::Box(_), .. } => Code::BoxRepeat,
            ProblemKind::Blanks => Code::BlankCell,
            ProblemKind::Mismatch { .. } => Code::ClueMismatch,
            ProblemKind::Length(_) | ProblemKind::Ragged => Code::BadLength,
            ProblemKind::Stray(_) | ProblemKind::Misgrouped => Code::BadCharacter,
            ProblemKind::Missing => Code::MissingGrid,
            ProblemKind::Malformed(_) => Code::MalformedRecord,
            ProblemKind::Solutions(_) => Code::MultipleSolutions,
            ProblemKind::ClueCount(..) => Code::ClueCount,
            ProblemKind::Duplicate(..) => Code::Duplicate,
            ProblemKind::Overlap(..) => Code::Overlap,
            ProblemKind::Worded(code, _) => code,
        }
    }

    /// The grid that has the problem, or `None` if it concerns the whole record.
    pub fn field(&self) -> Option<Role> {
        self.field
    }

    /// The cells that are wrong, in reading order. For two solutions, the cells where they differ.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        self.cells.clone().into_iter()
    }

    /// Two different solutions, each on one line, for [`Code::MultipleSolutions`].
    pub fn solutions(&self) -> Option<[String; 2]> {
        match &self.kind {
            ProblemKind::Solutions(grids) => Some(grids.each_ref().map(Grid::to_line)),
            _ => None,
        }
    }

    /// The record that this one repeats, for [`Code::Duplicate`] and [`Code::Overlap`].
    pub fn first(&self) -> Option<&Origin> {
        self.twin().map(|(origin, _)| origin)
    }

    pub(crate) fn twin(&self) -> Option<(&Origin, Matching)> {
        match &self.kind {
            ProblemKind::Duplicate(origin, how) | ProblemKind::Overlap(origin, how) => Some((origin, *how)),
            _ => None,
        }
    }
}

impl Serialize for Problem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Places<'a>(&'a [Cell]);
        impl Serialize for Places<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self.0.iter().map(|cell| [cell.row(), cell.column()]))
            }
        }
        let mut entry = serializer.serialize_map(None)?;
        entry.serialize_entry("code", &self.code())?;
        entry.serialize_entry("field", &self.field)?;
        entry.serialize_entry("message", &format_args!("{self}"))?;
        entry.serialize_entry("cells", &Places(&self.cells))?;
        if let Some(solutions) = self.solutions() {
            entry.serialize_entry("solutions", &solutions)?;
        }
        if let Some(first) = self.first() {
            entry.serialize_entry("first", first)?;
        }
        entry.end()
    }
}

impl Serialize for Origin {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entry = serializer.serialize_map(Some(3))?;
        entry.serialize_entry("file", self.file())?;
        entry.serialize_entry("line", &self.line)?;
        entry.serialize_entry("record", &self.record)?;
        entry.end()
    }
}
