//! The messages of problems.

use std::fmt;

use super::problem::{Damage, Fault, Origin, Problem};
use crate::grid::{Role, Symbols, Unit};

impl Problem {
    /// Appends the message, in UTF-8. A weak model's output has dozens a record, so the two common
    /// kinds are put together from pieces of fixed size, which are copied without a call.
    pub(crate) fn write_message(&self, out: &mut Vec<u8>) {
        match self.fault {
            _ if self.spelling.shape.side() > 9 => out.extend_from_slice(self.message().as_bytes()),
            Fault::Repeat { digit, unit } => {
                if self.field == Some(Role::Puzzle) {
                    out.extend_from_slice(b"the clue ");
                }
                match self.cells.len() {
                    2 => fill(*b"# appears twice in ", [digit], out),
                    times => fill(*b"# appears # times in ", [digit, times as u8], out),
                }
                match unit {
                    Unit::Row(n) => fill(*b"row #", [n + 1], out),
                    Unit::Column(n) => fill(*b"column #", [n + 1], out),
                    Unit::Box(n) => fill(*b"box #", [n + 1], out),
                }
            }
            Fault::Mismatch { clue, digit } => fill(*b"# stands where the puzzle has the clue #", [digit, clue], out),
            _ => out.extend_from_slice(self.message().as_bytes()),
        }
        self.write_cells(out);
    }

    #[inline(never)]
    fn message(&self) -> String {
        let field = self.field.map_or("record", Role::name);
        let place = |origin: &Origin| match origin.line {
            Some(line) => format!("{}:{line} (record {})", origin.file, origin.record),
            None => format!("{} (record {})", origin.file, origin.record),
        };
        let (show, wanted) = (|digit| self.spelling.symbols.show(digit), self.spelling.shape.cells());
        let digits = self.digit_range();
        match (&self.fault, self.cells.len()) {
            (&Fault::Repeat { digit, unit }, count) => {
                let clue = if self.field == Some(Role::Puzzle) { "the clue " } else { "" };
                let times = if count == 2 { "twice".to_owned() } else { format!("{count} times") };
                format!("{clue}{} appears {times} in {unit}", show(digit))
            }
            (&Fault::Mismatch { clue, digit }, _) => {
                format!("{} stands where the puzzle has the clue {}", show(digit), show(clue))
            }
            (Fault::Redundant, 1) => "1 clue could be removed, and the solution would stay unique".to_owned(),
            (Fault::Redundant, count) => {
                format!("{count} clues could each be removed, and the solution would stay unique")
            }
            (Fault::ClueCount(clues, range), _) => {
                let bound =
                    if *clues < *range.start() as usize { ("fewer", range.start()) } else { ("more", range.end()) };
                format!("the puzzle has {}, {} than {}", crate::text::counted(*clues as u64, "clue"), bound.0, bound.1)
            }
            (Fault::Blanks, 1) => "1 cell is blank".to_owned(),
            (Fault::Blanks, count) => format!("{count} cells are blank"),
            (Fault::Length(1), _) => format!("the {field} has 1 cell, not {wanted}"),
            (Fault::Length(cells), _) => format!("the {field} has {cells} cells, not {wanted}"),
            (Fault::Ragged, _) => format!("the {field} has rows of different lengths"),
            (Fault::Stray(stray), 0 | 1) => format!("{stray} in the {field} is neither {digits} nor a blank"),
            (Fault::Stray(stray), count) => {
                format!("{count} cells of the {field} are neither {digits} nor a blank, first {stray}")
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
        }
    }

    /// What a cell may hold, as it is stored: `1-9`, `2-10` or `A-P`.
    fn digit_range(&self) -> String {
        let (symbols, side, offset) =
            (self.spelling.symbols, self.spelling.shape.side(), i64::from(self.spelling.offset));
        match symbols {
            Symbols::Numbers => format!("{}-{}", 1 + offset, side as i64 + offset),
            _ => format!("{}-{}", symbols.show(1), symbols.show(side as u8)),
        }
    }

    /// Names up to nine cells. The JSON report has them all.
    fn write_cells(&self, out: &mut Vec<u8>) {
        for (nth, cell) in self.cells.iter().take(9).enumerate() {
            match (nth, cell.row().max(cell.column())) {
                (0, ..=9) => fill(*b" (r#c#", [cell.row(), cell.column()], out),
                (_, ..=9) => fill(*b", r#c#", [cell.row(), cell.column()], out),
                _ => out.extend_from_slice(format!("{}{cell}", if nth == 0 { " (" } else { ", " }).as_bytes()),
            }
        }
        match self.cells.len() {
            0 => {}
            1..=9 => out.push(b')'),
            _ => out.extend_from_slice(", …)".as_bytes()),
        }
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
            Damage::Nuls => f.write_str("the record has a run of NUL bytes, as a crashed writer leaves"),
            Damage::GluedGrid(name) => {
                write!(f, "a grid is stuck to the value of {name}; a newline may have been lost")
            }
            Damage::LateGrid(name) => write!(f, "{name} holds a grid here, but had none in the first records"),
            Damage::RepeatedKey(key) => write!(f, "the key {key} occurs twice"),
            Damage::Syntax(complaint) => write!(f, "not valid JSON: {complaint}"),
            Damage::WrongShape(shape) => write!(f, "the record is not {shape} like the others"),
            Damage::Prose(text) => write!(f, "{text} stands where a grid should"),
        }
    }
}
