//! The messages of problems.

use std::fmt;

use super::problem::{Damage, Fault, Origin, Problem};
use crate::grid::{Role, Unit};

impl Problem {
    /// Appends the message, in UTF-8. A weak model's output has dozens a record, so the two common
    /// kinds are put together from pieces of fixed size, which are copied without a call.
    pub(crate) fn write_message(&self, out: &mut Vec<u8>) {
        match self.fault {
            Fault::Repeat { digit, unit } => {
                if self.field == Some(Role::Puzzle) {
                    out.extend_from_slice(b"the clue ");
                }
                if self.cells.iter().nth(2).is_none() {
                    fill(*b"# appears twice in ", [digit], out);
                } else {
                    fill(*b"# appears # times in ", [digit, self.cells.len() as u8], out);
                }
                match unit {
                    Unit::Row(n) => fill(*b"row #", [n + 1], out),
                    Unit::Column(n) => fill(*b"column #", [n + 1], out),
                    Unit::Box(n) => fill(*b"box #", [n + 1], out),
                }
            }
            Fault::Mismatch { clue, digit } => fill(*b"# stands where the puzzle has the clue #", [digit, clue], out),
            _ => out.extend_from_slice(self.rare_message().as_bytes()),
        }
        self.write_cells(out);
    }

    #[inline(never)]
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
            (Fault::Duplicate(origin, how), _) => format!("the {field} repeats {}{}", place(origin), how.proviso()),
            (Fault::Overlap(origin, how), _) => {
                format!("the {field} also occurs at {}{}", place(origin), how.proviso())
            }
            (Fault::Repeat { .. } | Fault::Mismatch { .. }, _) => String::new(),
        }
    }

    /// Names up to a unit's worth of cells. The JSON report has them all.
    fn write_cells(&self, out: &mut Vec<u8>) {
        let mut cells = self.cells.iter();
        let Some(first) = cells.next() else { return };
        fill(*b" (r#c#", [first.row(), first.column()], out);
        for cell in cells.by_ref().take(8) {
            fill(*b", r#c#", [cell.row(), cell.column()], out);
        }
        if cells.next().is_some() {
            out.extend_from_slice(", …".as_bytes());
        }
        out.push(b')');
    }
}

/// Appends `pattern` with one of `digits` in place of each `#`.
#[inline(always)]
fn fill<const N: usize, const DIGITS: usize>(pattern: [u8; N], digits: [u8; DIGITS], out: &mut Vec<u8>) {
    out.extend_from_slice(&pattern);
    let (start, mut next) = (out.len() - N, 0);
    let written = &mut out[start..];
    for at in 0..N {
        if pattern[at] == b'#' {
            written[at] = b'0' + digits[next];
            next += 1;
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut message = Vec::with_capacity(64);
        self.write_message(&mut message);
        f.write_str(str::from_utf8(&message).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Damage::TextAfterQuote => f.write_str("text follows a closing quote; stray quotes may have swallowed rows"),
            Damage::SurplusGrid(position) => write!(f, "field {position} holds a grid, but has no column"),
            Damage::LateKey(key) => write!(f, "the key {key} holds a grid, but the first records lack it"),
            Damage::LateGrid(name) => write!(f, "{name} holds a grid here, but had none in the first records"),
            Damage::RepeatedKey(key) => write!(f, "the key {key} occurs twice"),
            Damage::Syntax(complaint) => write!(f, "not valid JSON: {complaint}"),
            Damage::WrongShape(shape) => write!(f, "the record is not {shape} like the others"),
            Damage::Prose(text) => write!(f, "{text} stands where a grid should"),
        }
    }
}
