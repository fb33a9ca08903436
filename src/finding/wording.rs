//! The messages of problems.

use std::fmt;
use std::io::Write;

use super::problem::{Malformation, Problem, ProblemKind};
use crate::grid::{Role, Spelling, Symbols, Unit};

/// How many cells a message names. The JSON report has them all.
const CELLS_NAMED: usize = 9;

/// Appends each piece, which is text or a number.
macro_rules! put {
    ($out:ident, $($piece:expr),+) => {{ $($piece.append_to($out);)+ }};
}

/// Appends a pattern with one of the digits in place of each `#`.
macro_rules! fill {
    ($pattern:literal, $digits:expr, $out:ident) => {
        fill_places($pattern, const { places_in($pattern) }, $digits, $out)
    };
}

trait Piece {
    fn append_to(self, out: &mut Vec<u8>);
}

impl Piece for &str {
    #[inline(always)]
    fn append_to(self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.as_bytes());
    }
}

impl Piece for usize {
    #[inline]
    fn append_to(self, out: &mut Vec<u8>) {
        itoa::Buffer::new().format(self).append_to(out);
    }
}

impl Piece for fmt::Arguments<'_> {
    fn append_to(self, out: &mut Vec<u8>) {
        out.write_fmt(self).expect("memory takes any bytes");
    }
}

impl Problem {
    /// Appends the message, in UTF-8. A weak model's output has dozens a record, so up to 9x9 the commonest are
    /// patterns of fixed size, which are copied without a call.
    pub(crate) fn write_message(&self, out: &mut Vec<u8>) {
        let has_single_digits = self.spelling.shape.side() <= 9;
        match (&self.kind, &self.cells[..]) {
            (&ProblemKind::Repeat { digit, unit }, &[one, other]) if has_single_digits => {
                if self.field == Some(Role::Puzzle) {
                    put!(out, "the clue ");
                }
                let digits = |number: u8| [digit, number + 1, one.row(), one.column(), other.row(), other.column()];
                match unit {
                    Unit::Row(n) => fill!(b"# appears twice in row # (r#c#, r#c#)", digits(n), out),
                    Unit::Column(n) => fill!(b"# appears twice in column # (r#c#, r#c#)", digits(n), out),
                    Unit::Box(n) => fill!(b"# appears twice in box # (r#c#, r#c#)", digits(n), out),
                }
            }
            (&ProblemKind::Mismatch { clue, digit }, &[cell]) if has_single_digits => {
                fill!(
                    b"# stands where the puzzle has the clue # (r#c#)",
                    [digit, clue, cell.row(), cell.column()],
                    out
                );
            }
            _ => {
                self.write_kind(out);
                self.write_cells(out);
            }
        }
    }

    /// Whether the message is ASCII with no quotes, whatever the input: one that no format must escape.
    #[inline]
    pub(crate) fn has_plain_message(&self) -> bool {
        matches!(self.kind, ProblemKind::Repeat { .. } | ProblemKind::Mismatch { .. })
            && self.cells.len() <= CELLS_NAMED
    }

    #[inline(never)]
    fn write_kind(&self, out: &mut Vec<u8>) {
        let (field, count) = (self.field.map_or("record", Role::name), self.cells.len());
        let (show, plural) = (|digit| self.spelling.symbols.show(digit), |count| if count == 1 { "" } else { "s" });
        match &self.kind {
            &ProblemKind::Repeat { digit, unit } => {
                put!(out, if self.field == Some(Role::Puzzle) { "the clue " } else { "" }, show(digit), " appears ");
                if count == 2 {
                    put!(out, "twice")
                } else {
                    put!(out, count, " times")
                }
                let (kind, number) = match unit {
                    Unit::Row(n) => (" in row ", n),
                    Unit::Column(n) => (" in column ", n),
                    Unit::Box(n) => (" in box ", n),
                };
                put!(out, kind, usize::from(number) + 1);
            }
            &ProblemKind::Mismatch { clue, digit } => {
                put!(out, show(digit), " stands where the puzzle has the clue ", show(clue));
            }
            &ProblemKind::ClueCount(clues, ref range) => {
                let (least, most) = (*range.start() as usize, *range.end() as usize);
                put!(out, "the puzzle has ", clues, " clue", plural(clues));
                if clues < least { put!(out, ", fewer than ", least) } else { put!(out, ", more than ", most) }
            }
            ProblemKind::Blanks => put!(out, count, if count == 1 { " cell is blank" } else { " cells are blank" }),
            &ProblemKind::Length(cells) => {
                put!(out, "the ", field, " has ", cells, " cell", plural(cells), ", not ", self.spelling.shape.cells());
            }
            ProblemKind::Ragged => put!(out, "the ", field, " has rows of different lengths"),
            ProblemKind::Stray(stray) => {
                let digits = self.spelling.digit_range();
                match count {
                    0 | 1 => put!(out, stray, " in the ", field, format_args!(" is neither {digits} nor a blank")),
                    _ => {
                        put!(out, count, " cells of the ", field);
                        put!(out, format_args!(" are neither {digits} nor a blank, first {stray}"));
                    }
                }
            }
            ProblemKind::Misgrouped => put!(out, "separators cut the ", field, " into numbers that are not cells"),
            ProblemKind::Missing => put!(out, "the ", field, " is missing"),
            ProblemKind::Malformed(malformation) => put!(out, format_args!("{malformation}")),
            ProblemKind::Worded(_, message) => put!(out, &**message),
            ProblemKind::Solutions(_) => {
                put!(out, "the puzzle has more than one solution; two differ in ", count, " cells")
            }
            ProblemKind::Duplicate(origin, how) | ProblemKind::Overlap(origin, how) => {
                let verb =
                    if matches!(self.kind, ProblemKind::Duplicate(..)) { " repeats " } else { " also occurs at " };
                put!(out, "the ", field, verb, origin.file());
                let mut number = itoa::Buffer::new();
                if let Some(line) = origin.line {
                    put!(out, ":", number.format(line));
                }
                put!(out, " (record ", number.format(origin.record), ")", how.proviso());
            }
        }
    }

    #[inline(never)]
    fn write_cells(&self, out: &mut Vec<u8>) {
        for (nth, cell) in self.cells.iter().take(CELLS_NAMED).enumerate() {
            let (row, column) = (cell.row(), cell.column());
            match (nth, row.max(column)) {
                (0, ..=9) => fill!(b" (r#c#", [row, column], out),
                (_, ..=9) => fill!(b", r#c#", [row, column], out),
                _ => put!(out, if nth == 0 { " (r" } else { ", r" }, usize::from(row), "c", usize::from(column)),
            }
        }
        match self.cells.len() {
            0 => {}
            1..=CELLS_NAMED => out.push(b')'),
            _ => put!(out, ", …)"),
        }
    }
}

impl Spelling {
    /// What a cell may hold, as it is stored: `1-9`, `2-10` or `A-P`.
    pub(crate) fn digit_range(self) -> impl fmt::Display {
        let (side, offset) = (self.shape.side(), i64::from(self.offset));
        fmt::from_fn(move |f| match self.symbols {
            Symbols::Numbers => write!(f, "{}-{}", 1 + offset, side as i64 + offset),
            symbols => write!(f, "{}-{}", symbols.show(1), symbols.show(side as u8)),
        })
    }
}

/// Where `pattern` has a `#`. It does not compile unless there are `N`.
const fn places_in<const N: usize>(pattern: &[u8]) -> [usize; N] {
    let (mut places, mut found, mut at) = ([0; N], 0, 0);
    while at < pattern.len() {
        if pattern[at] == b'#' {
            places[found] = at;
            found += 1;
        }
        at += 1;
    }
    assert!(found == N);
    places
}

#[inline(always)]
fn fill_places<const N: usize>(pattern: &[u8], places: [usize; N], digits: [u8; N], out: &mut Vec<u8>) {
    out.extend_from_slice(pattern);
    let start = out.len() - pattern.len();
    let written = &mut out[start..];
    for nth in 0..N {
        written[places[nth]] = b'0' + digits[nth];
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut message = Vec::with_capacity(64);
        self.write_message(&mut message);
        f.write_str(str::from_utf8(&message).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Display for Malformation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Malformation::TextAfterQuote => {
                f.write_str("text follows a closing quote; stray quotes may have swallowed rows")
            }
            Malformation::SurplusGrid(position) => write!(f, "field {position} holds a grid, but has no column"),
            Malformation::Nuls => f.write_str("the record has a run of NUL bytes, as a crashed writer leaves"),
            Malformation::GluedGrid(name) => {
                write!(f, "a grid is stuck to the value of {name}; a newline may have been lost")
            }
            Malformation::GluedToComment => f.write_str("a grid is stuck to a comment; a newline may have been lost"),
            Malformation::Piece(name) => write!(f, "{name} holds a piece of a grid"),
            Malformation::InPartner => f.write_str("the record that it is paired with is malformed"),
            Malformation::LateGrid(name) => write!(f, "{name} holds a grid here, but had none in the first records"),
            Malformation::RepeatedKey(key) => write!(f, "the key {key} occurs twice"),
            Malformation::Syntax(complaint) => write!(f, "not valid JSON: {complaint}"),
            Malformation::WrongShape(shape) => write!(f, "the record is not {shape} like the others"),
            Malformation::Prose(text) => write!(f, "{text} stands where a grid should"),
        }
    }
}
