//! One thing that is wrong with a record.

use std::sync::Arc;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::Code;
use crate::grid::{Cell, CellSet, ClassicGrid, Matching, Role, Unit};

/// Where the first of several equal records stands.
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

    /// The physical line on which the record starts, from 1. Parquet has none.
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
pub(crate) enum Damage {
    TextAfterQuote,
    /// The field's position, from 1.
    SurplusGrid(usize),
    LateKey(String),
    /// The column's name.
    LateGrid(String),
    RepeatedKey(String),
    /// The parser's complaint.
    Syntax(String),
    /// What the other records are, such as "an object".
    WrongShape(&'static str),
    Prose(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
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
    Malformed(Box<Damage>),
    NoSolution,
    Solutions(Box<[ClassicGrid; 2]>),
    Duplicate(Box<Origin>, Matching),
    Overlap(Box<Origin>, Matching),
}

/// One thing that is wrong with a record.
///
/// It displays as its message, such as `8 appears twice in column 3 (r4c3, r9c3)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub(crate) field: Option<Role>,
    pub(crate) cells: CellSet,
    pub(crate) fault: Fault,
}

impl Problem {
    pub(crate) fn new(field: Role, fault: Fault, cells: CellSet) -> Problem {
        Problem { field: Some(field), cells, fault }
    }

    pub(crate) fn malformed(damage: Damage) -> Problem {
        Problem { field: None, cells: CellSet::NONE, fault: Fault::Malformed(Box::new(damage)) }
    }

    /// The kind of problem.
    pub fn code(&self) -> Code {
        match self.fault {
            Fault::Repeat { .. } if self.field == Some(Role::Puzzle) => Code::ClueConflict,
            Fault::Repeat { unit: Unit::Row(_), .. } => Code::RowRepeat,
            Fault::Repeat { unit: Unit::Column(_), .. } => Code::ColumnRepeat,
            Fault::Repeat { unit: Unit::Box(_), .. } => Code::BoxRepeat,
            Fault::Blanks => Code::BlankCell,
            Fault::Mismatch { .. } => Code::ClueMismatch,
            Fault::Length(_) | Fault::Ragged => Code::BadLength,
            Fault::Stray(_) | Fault::Misgrouped => Code::BadCharacter,
            Fault::Missing => Code::MissingGrid,
            Fault::Malformed(_) => Code::MalformedRecord,
            Fault::NoSolution => Code::NoSolution,
            Fault::Solutions(_) => Code::MultipleSolutions,
            Fault::Duplicate(..) => Code::Duplicate,
            Fault::Overlap(..) => Code::Overlap,
        }
    }

    /// The grid that has the problem, or `None` if it concerns the whole record.
    pub fn field(&self) -> Option<Role> {
        self.field
    }

    /// The cells at fault, in reading order. For two solutions, the cells where they differ.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        self.cells.iter()
    }

    /// Two different solutions of 81 digits each, for [`Code::MultipleSolutions`].
    pub fn solutions(&self) -> Option<[String; 2]> {
        match &self.fault {
            Fault::Solutions(grids) => Some(grids.map(|grid| grid.to_string())),
            _ => None,
        }
    }

    /// The record that this one repeats, for [`Code::Duplicate`] and [`Code::Overlap`].
    pub fn first(&self) -> Option<&Origin> {
        match &self.fault {
            Fault::Duplicate(origin, _) | Fault::Overlap(origin, _) => Some(origin),
            _ => None,
        }
    }
}

impl Serialize for Problem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Cells(CellSet);
        impl Serialize for Cells {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self.0.iter().map(|cell| [cell.row(), cell.column()]))
            }
        }
        let mut entry = serializer.serialize_map(None)?;
        entry.serialize_entry("code", &self.code())?;
        entry.serialize_entry("field", &self.field)?;
        entry.serialize_entry("message", &format_args!("{self}"))?;
        entry.serialize_entry("cells", &Cells(self.cells))?;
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
