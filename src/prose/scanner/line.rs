//! Cuts a line into tokens, and reads the punctuation between them.
//!
//! A token is a sequence of letters, digits and the characters that can be blanks.

use super::Scanner;
use super::ends::Next;
use crate::grid::drawn::is_rule;
use crate::prose::marks::{Mark, mark_starting};

/// A longer argument of a LaTeX command is no colour and no gap.
const LONGEST_LAYOUT_ARGUMENT: usize = 24;

impl Scanner<'_> {
    pub(super) fn read_line(&mut self, line: &[u8]) {
        self.after_word = false;
        self.in_list = false;
        if !line.iter().any(u8::is_ascii_alphanumeric) && self.read_rule(line) {
            return self.settle_pending(Next::LineEnd);
        }
        let has_commas = line.contains(&b',');
        let has_exclamation_frame = line.trim_ascii_start().starts_with(b"! ");
        self.has_italics = memchr::memchr2(b'*', b'_', line).is_some() && has_a_token_for_each_cell(line, self.side);
        let mut rest = line;
        while let Some(&first) = rest.first() {
            // Each arm gives the number of bytes that it has read.
            let length = match rest {
                // Most of a drawn grid, which the arms below would read the same way, only more slowly.
                [b'0'..=b'9', b' ', ..] | [b'0'..=b'9'] => {
                    self.pending.cells.push(self.digits[usize::from(first - b'0')]);
                    rest.len().min(2)
                }
                [b' ' | b'|', ..] => 1,
                _ if is_in_token(first) => {
                    let token = &rest[..token_length(rest)];
                    self.read_token(self.without_emphasis(token), &rest[token.len()..], has_commas);
                    token.len()
                }
                // `5 3 4 6 7 8 9 1 2 # row 1`.
                [b'#', b' ', ..] | [b'/', b'/', b' ', ..]
                    if self.pending.len() == self.side && is_short_remark(rest) =>
                {
                    rest.len()
                }
                [b']' | b')' | b';' | b'/', ..] => {
                    self.pending.end_item();
                    1
                }
                [b'\\', after_backslash @ ..] => 1 + self.read_latex(after_backslash),
                // An empty element, as in `[5, "", 3]` or `5,,3`.
                [b'"', b'"', b',' | b']', ..] | [b'\'', b'\'', b',' | b']', ..] | [b',', b',', ..] => {
                    self.pending.cells.push(b'.');
                    1
                }
                // `! 5 3 4 ! 6 7 8 ! 9 1 2 !`.
                [b'!', ..] if has_exclamation_frame => 1,
                [0x80..=0xFF, ..] => self.read_beyond_ascii(rest),
                [b'<' | b'>' | b'%' | b'!' | b'@', ..] => {
                    self.pass_word();
                    1
                }
                _ => {
                    self.in_list |= first == b'[';
                    1
                }
            };
            rest = &rest[length..];
        }
        self.settle_pending(Next::LineEnd);
    }

    /// Returns whether `line`, which has no letter or digit, is a drawn rule or may be one.
    fn read_rule(&mut self, line: &[u8]) -> bool {
        let strokes = || line.split(|byte| b" |\t".contains(byte)).filter(|stroke| !stroke.is_empty());
        let is_spaced_dashes = strokes().all(|stroke| stroke == b"-") && strokes().count() == self.side;
        if is_spaced_dashes && self.drawing.dash_rows.len() <= self.side {
            self.drawing.dash_rows.push(self.run.len());
        }
        let has_dash_blanks = || self.run.cells[..self.run.len().min(self.grid_cells)].contains(&b'-');
        let is_drawn = is_spaced_dashes || is_rule(line, self.side, has_dash_blanks());
        if is_drawn {
            self.note_heading();
        }
        is_drawn
    }

    /// Reads the LaTeX command that starts `text`, after its backslash, and returns its length.
    ///
    /// `\\` ends a row, and `\begin` and `\end` are words. Any other, such as `\hline`, may stand inside a grid.
    #[inline]
    fn read_latex(&mut self, text: &[u8]) -> usize {
        let length = text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let (command, rest) = text.split_at(length);
        if text.starts_with(b"\\") {
            self.pending.end_item();
        }
        if matches!(command, b"begin" | b"end") {
            self.pass_word();
        }
        length + layout_argument_length(command, rest)
    }

    /// Reads the character that starts `text`, and returns its length.
    fn read_beyond_ascii(&mut self, text: &[u8]) -> usize {
        let Some((mark, length)) = mark_starting(text) else {
            self.pass_word();
            return 1;
        };
        match mark {
            Mark::Separator => {}
            Mark::Digit(digit) => self.pending.cells.push(self.digits[usize::from(digit)]),
            Mark::Tick => {
                self.drawing.has_ticks = true;
                // After a whole grid it is a verdict, and the next rows are another grid.
                if self.run.len() + self.pending.len() >= self.grid_cells {
                    self.pass_word();
                }
            }
        }
        length
    }
}

/// Whether the rest of a line has at most two digits, as a row's number has.
#[inline]
fn is_short_remark(rest: &[u8]) -> bool {
    rest.iter().filter(|byte| byte.is_ascii_digit()).nth(2).is_none()
}

#[inline]
fn has_a_token_for_each_cell(line: &[u8], side: usize) -> bool {
    line.split(|&byte| !is_in_token(byte)).filter(|token| token.iter().any(u8::is_ascii_digit)).count() >= side
}

/// The length of what only lays out a LaTeX array: the colour in `\textcolor{red}{5}`, or the gap in `\\[2pt]`.
#[inline]
fn layout_argument_length(command: &[u8], rest: &[u8]) -> usize {
    let find = |closer: u8| rest.iter().take(LONGEST_LAYOUT_ARGUMENT).position(|&byte| byte == closer);
    let ends_with_unit = |end: usize| matches!(rest[..end].last_chunk(), Some(b"pt" | b"ex" | b"em" | b"mm"));
    let end = match (command, rest) {
        (b"color" | b"textcolor" | b"cellcolor" | b"cline", [b'{', ..]) => find(b'}'),
        (b"", [b'[', ..]) => find(b']').filter(|&end| ends_with_unit(end)),
        _ => None,
    };
    end.map_or(0, |end| end + 1)
}

#[inline]
fn is_in_token(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'-' | b'*' | b'?')
}

/// The `+` of `7.0e+00` is part of its token.
#[inline]
fn token_length(text: &[u8]) -> usize {
    let ends = |&at: &usize| !(is_in_token(text[at]) || (text[at] == b'+' && text[at - 1] == b'e'));
    (1..text.len()).find(ends).unwrap_or(text.len())
}
