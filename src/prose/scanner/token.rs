//! Says whether a token is a cell, a group of cells or a word.
//!
//! A group is several cells with nothing between them, such as `53.` or `534678912`.

use super::Scanner;
use crate::grid::{Blank, STRAY, Symbols, is_decimal, whole_number};
use crate::prose::run::{OUT_OF_RANGE, cell_of_value};

impl Scanner<'_> {
    /// `token` without Markdown's marks round one cell or a whole grid, as in `**5**`, where they cannot be its blanks.
    #[inline]
    pub(super) fn without_emphasis<'t>(&self, token: &'t [u8]) -> &'t [u8] {
        let [mark @ (b'*' | b'_'), _, _, ..] = token else { return token };
        let marks = token.iter().take_while(|byte| *byte == mark).count();
        let Some(inside) = token[marks..].strip_suffix(&token[..marks]) else { return token };
        if inside.is_empty() || inside.contains(mark) {
            return token;
        }
        // `**53**` could be the rows of two boxes, with four blanks.
        let is_bold = marks == 2 && !self.fills_boxes(token);
        let is_one_cell = inside.len() <= 2 && (is_bold || self.has_italics);
        if is_one_cell || inside.len() == self.grid_cells { inside } else { token }
    }

    /// `rest` is what follows the token on its line, and `has_commas` says that the line has any.
    #[inline]
    pub(super) fn read_token(&mut self, token: &[u8], rest: &[u8], has_commas: bool) {
        if let [byte] = token {
            return match self.cell_of(*byte) {
                Some(_) if self.is_label(rest) => {}
                Some(cell) => self.pending.cells.push(cell),
                None => self.pass_word(),
            };
        }
        // Most tokens of prose are words.
        let is_no_symbol = |byte: &u8| byte.is_ascii_lowercase() && *byte != b'x';
        if token[0].is_ascii_alphabetic() && token.iter().any(is_no_symbol) && Blank::of(token) != Some(Blank::Null) {
            return self.read_word(token);
        }
        let token = self.without_full_stop(token);
        // Above 9x9, two digits are one cell, even where a box is two cells wide.
        let fits_boxes = self.fills_boxes(token) && (self.side <= 9 || token.len() > 2);
        let is_short_decimal = is_decimal(token) && 2 * token.len() < self.grid_cells;
        // `53.678912` is a row with one blank.
        let may_be_float = is_short_decimal && token.len() != self.side;
        // `0.25` is a figure, but `1.3` may be a box's row in a puzzle with dots.
        let is_float = may_be_float && (has_commas || !fits_boxes || self.has_zero_as_blank(token));
        // `12`, or `7.0e+00`.
        let is_number = is_float || (token.len() == 2 && !fits_boxes) || token.contains(&b'+');

        if (is_number || may_be_float || token == b"-1")
            && let Some(number) = whole_number(token)
        {
            if !self.is_label(rest) {
                self.pending.cells.push(cell_of_value(self.spelling.number(number)));
            }
        } else if Blank::of(token) == Some(Blank::Null) {
            self.pending.cells.push(b'.');
        } else if is_number && may_be_float {
            self.pass_word();
        } else if token.len() > self.side && !token.iter().any(u8::is_ascii_alphanumeric) {
            // A rule in the middle of a line is passed over.
        } else if self.is_group(token) {
            self.read_group(token);
            if is_short_decimal {
                self.pending.in_decimals += token.len();
            }
        } else {
            self.read_word(token);
        }
    }

    /// `11` for the `11.` that ends a sentence, in a grid that has such numbers.
    #[inline]
    fn without_full_stop<'t>(&self, token: &'t [u8]) -> &'t [u8] {
        let has_two_digit_cells = self.side > 9 && self.spelling.symbols == Symbols::Numbers;
        match token {
            [b'1' | b'2', b'0'..=b'9', b'.'] if has_two_digit_cells => &token[..2],
            _ => token,
        }
    }

    /// Whether `token` is as long as the rows of some whole boxes.
    #[inline]
    fn fills_boxes(&self, token: &[u8]) -> bool {
        token.len().is_multiple_of(self.spelling.shape.columns())
    }

    /// Read as cells, `0.4` would have two kinds of blank, and no puzzle has.
    #[inline]
    fn has_zero_as_blank(&self, token: &[u8]) -> bool {
        token.contains(&b'0') && self.spelling.symbols != Symbols::FromZero
    }

    /// Whether the number before `rest` numbers what follows it, as in `Puzzle 2: 4839…`.
    fn is_label(&self, rest: &[u8]) -> bool {
        self.pending.cells.is_empty() && matches!(rest, [b':' | b')'] | [b':' | b')', b' ', ..])
    }

    #[inline]
    fn is_group(&self, token: &[u8]) -> bool {
        if !token.iter().all(|&byte| self.cell_of(byte).is_some()) {
            return false;
        }
        // `3x3` is a word, but `5x3xx7xxx` is a row.
        token.len() >= self.side || !token.iter().any(|byte| byte.eq_ignore_ascii_case(&b'x'))
    }

    fn read_group(&mut self, group: &[u8]) {
        // `Attempt 2 4839…`: the number belongs to the sentence.
        if self.after_word && group.len() >= self.grid_cells && self.pending.len() < self.side {
            self.pending.clear();
        }
        let without_stars = group.iter().filter(|&&byte| byte != b'*').count();
        let has_part_of_a_row = group.len() < self.grid_cells && !group.len().is_multiple_of(self.side);
        if without_stars > 1 && has_part_of_a_row {
            self.pending.partial_rows += 1;
            if !self.fills_boxes(group) {
                self.pending.irregular += 1;
            }
        }
        for &byte in group {
            let cell = self.cell_of(byte).unwrap_or(OUT_OF_RANGE);
            self.pending.cells.push(cell);
        }
        if group.len() > self.spelling.shape.columns() {
            self.pending.end_item();
        }
    }

    /// Reads a word, which may have a grid stuck to it: `hard4839…`. Half of a grid's cells are enough for that.
    fn read_word(&mut self, word: &[u8]) {
        self.pass_word();
        if 2 * word.len() < self.grid_cells {
            return;
        }
        let symbols = self.spelling.symbols;
        let ends_cells =
            |byte: &u8| byte.is_ascii_lowercase() || (byte.is_ascii_uppercase() && symbols == Symbols::Numbers);
        for part in word.split(ends_cells) {
            if 2 * part.len() >= self.grid_cells {
                self.read_group(part);
                self.pending.is_glued = true;
                self.pass_word();
            }
        }
    }

    /// The cell that one character stands for, if it is no part of a word.
    #[inline]
    fn cell_of(&self, byte: u8) -> Option<u8> {
        match byte {
            b'.' | b'_' | b'-' | b'*' | b'?' => Some(byte),
            b'0'..=b'9' => Some(self.digits[usize::from(byte - b'0')]),
            b'A'..=b'Z' if self.spelling.symbol(byte) < STRAY => Some(cell_of_value(self.spelling.symbol(byte))),
            b'x' | b'X' => Some(b'x'),
            _ => None,
        }
    }
}
