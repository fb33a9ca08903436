//! One thing that is wrong with a record, and its wording.

use std::fmt;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::Code;
use crate::grid::{Cell, CellSet, Grid, Role, Unit};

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
    Solutions(Box<[Grid; 2]>),
    Duplicate(Box<Origin>),
    Overlap(Box<Origin>),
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
            Fault::Duplicate(_) => Code::Duplicate,
            Fault::Overlap(_) => Code::Overlap,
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
            Fault::Duplicate(origin) | Fault::Overlap(origin) => Some(origin),
            _ => None,
        }
    }

    /// Appends the message. A weak model's output has dozens a record, so the two common kinds
    /// avoid the formatting machinery.
    pub(crate) fn write_message(&self, out: &mut String) {
        let numeral = |digit: u8| char::from(b'0' + (digit & 0xF));
        match self.fault {
            Fault::Repeat { digit, unit } => {
                if self.field == Some(Role::Puzzle) {
                    out.push_str("the clue ");
                }
                out.push(numeral(digit));
                match self.cells.len() {
                    2 => out.push_str(" appears twice in "),
                    times => {
                        out.push_str(" appears ");
                        out.push(numeral(times as u8));
                        out.push_str(" times in ");
                    }
                }
                let (kind, number) = unit.label();
                out.push_str(kind);
                out.push(' ');
                out.push(numeral(number));
            }
            Fault::Mismatch { clue, digit } => {
                out.push(numeral(digit));
                out.push_str(" stands where the puzzle has the clue ");
                out.push(numeral(clue));
            }
            _ => out.push_str(&self.rare_message()),
        }
        self.write_cells(out);
    }

    fn rare_message(&self) -> String {
        let field = self.field.map_or("record", Role::name);
        let place = |origin: &Origin| match origin.line {
            Some(line) => format!("{}:{line} (record {})", origin.file, origin.record),
            None => format!("{} (record {})", origin.file, origin.record),
        };
        match (&self.fault, self.cells.len()) {
            (Fault::Blanks, 1) => "1 cell is blank".to_owned(),
            (Fault::Blanks, count) => format!("{count} cells are blank"),
            (Fault::Length(1), _) => format!("the {field} has 1 cell, not 81"),
            (Fault::Length(cells), _) => format!("the {field} has {cells} cells, not 81"),
            (Fault::Ragged, _) => format!("the {field} has rows of different lengths"),
            (Fault::Stray(stray), 0 | 1) => format!("{stray} in the {field} is neither 1-9 nor a blank"),
            (Fault::Stray(stray), count) => {
                format!("{count} cells of the {field} are neither 1-9 nor a blank, first {stray}")
            }
            (Fault::Misgrouped, _) => format!("separators cut the {field} into numbers that are not cells"),
            (Fault::Missing, _) => format!("the {field} is missing"),
            (Fault::Malformed(damage), _) => damage.to_string(),
            (Fault::NoSolution, _) => "the puzzle has no solution".to_owned(),
            (Fault::Solutions(_), count) => {
                format!("the puzzle has more than one solution; two differ in {count} cells")
            }
            (Fault::Duplicate(origin), _) => format!("the {field} repeats {}", place(origin)),
            (Fault::Overlap(origin), _) => format!("the {field} also occurs at {}", place(origin)),
            (Fault::Repeat { .. } | Fault::Mismatch { .. }, _) => String::new(),
        }
    }

    /// Names up to a unit's worth of cells. The JSON report has them all.
    fn write_cells(&self, out: &mut String) {
        if self.cells.is_empty() {
            return;
        }
        let mut cells = self.cells.iter();
        for (nth, cell) in cells.by_ref().take(9).enumerate() {
            out.push_str(if nth == 0 { " (" } else { ", " });
            out.push_str(cell.label());
        }
        if cells.next().is_some() {
            out.push_str(", …");
        }
        out.push(')');
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut message = String::with_capacity(64);
        self.write_message(&mut message);
        f.write_str(&message)
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Damage::TextAfterQuote => f.write_str("text follows a closing quote; stray quotes may have swallowed rows"),
            Damage::SurplusGrid(position) => write!(f, "field {position} holds a grid, but has no column"),
            Damage::LateKey(key) => write!(f, "the key {key} holds a grid, but the first records lack it"),
            Damage::RepeatedKey(key) => write!(f, "the key {key} occurs twice"),
            Damage::Syntax(complaint) => write!(f, "not valid JSON: {complaint}"),
            Damage::WrongShape(shape) => write!(f, "the record is not {shape} like the others"),
            Damage::Prose(text) => write!(f, "{text} stands where a grid should"),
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
