//! Cuts text in any language into words, marks and cells.

use crate::detect::grids::{has_unknown_blanks, is_digit_or_dot, is_figure, is_signed_decimals};
use crate::detect::layout::blocks::has_date;
use crate::grid::{Blank, BoxShape, is_cell, whole_number};
use crate::lines::line_end_length;

/// How far a token looks along its line, to tell a dash that is a blank from one that is drawn.
const LINE_REACH: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Spaces, and the bars between the boxes of a drawn grid.
    Space,
    LineEnd,
    /// The `-` or `*` before an item of a list.
    Bullet,
    /// `-------` in a drawn grid.
    Rule,
    /// Any other punctuation.
    Mark,
    Word,
    /// One cell: `7`, `12`, `.`, `"7"` or `None`.
    Cell,
    /// The cells that a row has in a box: `53.` in `53. .7. ...`.
    Box,
    /// About a row or more, with a character for each cell.
    Symbols,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub start: usize,
    pub end: usize,
}

impl Token {
    pub fn has_cells(self) -> bool {
        matches!(self.kind, TokenKind::Cell | TokenKind::Box | TokenKind::Symbols)
    }
}

/// The token that starts at `start`, or `None` at the end of `text`.
#[inline]
pub fn token_at(text: &[u8], start: usize, shape: BoxShape) -> Option<Token> {
    let (before, rest) = text.split_at(start);
    let (kind, length) = match rest {
        [] => return None,
        [b' ' | b'\t' | b'|', ..] => (TokenKind::Space, rest.iter().take_while(|byte| b" \t|".contains(byte)).count()),
        [b'\n' | b'\r', ..] => (TokenKind::LineEnd, line_end_length(rest)),
        // Most cells of a list, which the last arms would read the same way.
        [b'0'..=b'9', b',' | b' ', ..] => (TokenKind::Cell, 1),
        [b'"' | b'\'', ..] => {
            quoted_cell_length(before, rest, shape).map_or((TokenKind::Mark, 1), |it| (TokenKind::Cell, it))
        }
        [b'\\', b'n' | b'r' | b't', ..] => (TokenKind::Mark, 2),
        [b'?', ..] if starts_query(before, rest) => (TokenKind::Mark, 1),
        [first, ..] if is_in_word(*first) => wide_punctuation(rest).unwrap_or_else(|| {
            let length = word_length(rest, shape);
            (kind_of_word(before, &rest[..length], &rest[length..], shape), length)
        }),
        _ => (TokenKind::Mark, 1),
    };
    Some(Token { kind, start, end: start + length })
}

/// No-break spaces, byte order marks and box drawing are spaces. Curly quotes and full-width signs are marks.
fn wide_punctuation(text: &[u8]) -> Option<(TokenKind, usize)> {
    match text {
        [0xC2, 0xA0, ..] => Some((TokenKind::Space, 2)),
        [0xE2, 0x94 | 0x95, _, ..] | [0xEF, 0xBB, 0xBF, ..] => Some((TokenKind::Space, 3)),
        [0xE2 | 0xE3, 0x80, 0x80..=0xBF, ..] | [0xEF, 0xBC, 0x80..=0x8F | 0x9A..=0xA0, ..] => {
            Some((TokenKind::Mark, 3))
        }
        _ => None,
    }
}

#[inline]
fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'-' | b'*' | b'?' | 0x80..)
}

/// Whether `text` starts with two letters, which no blank has.
fn starts_with_word(text: &[u8]) -> bool {
    text.first_chunk::<2>().is_some_and(|two| two.iter().all(|byte| byte.is_ascii_lowercase() && *byte != b'x'))
}

/// Whether the `?` that starts `rest` is that of a link, as in `play?0043…` and `…8643?level=3`, and no blank.
fn starts_query(before: &[u8], rest: &[u8]) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_lowercase() || *byte == b'/';
    before.last().is_some_and(is_letter) || rest.get(1).is_some_and(is_letter)
}

/// A grid ends before the `.png` of a file's name.
#[inline]
fn word_length(text: &[u8], shape: BoxShape) -> usize {
    let ends_word = |at: usize| match text[at] {
        b'?' => starts_query(&text[..at], &text[at..]),
        b'.' => at >= shape.cells() && starts_with_word(&text[at + 1..]),
        0x80.. => wide_punctuation(&text[at..]).is_some(),
        byte => !is_in_word(byte),
    };
    (1..text.len()).find(|&at| ends_word(at)).unwrap_or(text.len())
}

/// The length of `"5"`, `'.'` or `""`, if that is an element of a list.
fn quoted_cell_length(before: &[u8], rest: &[u8], shape: BoxShape) -> Option<usize> {
    let length = rest[1..].iter().take(3).position(|&byte| byte == rest[0])?;
    let inside = rest[1..=length].trim_ascii();
    let is_element = matches!(before.trim_ascii_end().last(), Some(b'[' | b'{' | b'(' | b','));
    (is_element && (inside.is_empty() || is_one_cell(inside, shape))).then_some(length + 2)
}

/// The cell that a token of [`TokenKind::Cell`] stands for.
pub fn cell_text(token: &[u8]) -> &[u8] {
    match token {
        [b'"' | b'\'', inside @ .., _] => inside.trim_ascii(),
        b"nil" | b"NULL" => b"null",
        bare => bare,
    }
}

fn is_symbol(byte: u8, shape: BoxShape) -> bool {
    let is_letter = match byte {
        b'A'..=b'Z' | b'a'..=b'g' => usize::from(byte.to_ascii_uppercase() - b'A') < shape.side(),
        _ => false,
    };
    is_cell(byte) || matches!(byte, b'*' | b'?' | b'x' | b'X') || (shape.side() > 9 && is_letter)
}

fn is_one_cell(word: &[u8], shape: BoxShape) -> bool {
    match word {
        [byte] => is_symbol(*byte, shape) && (*byte == b'x' || !byte.is_ascii_lowercase()),
        // In a 4x4 grid, `12` and `3.` are the cells of a box.
        [_, _] if shape.columns() == 2 => word == b"-1",
        [_, _] | [_, b'.', b'0'] | [_, _, b'.', b'0'] => whole_number(word).is_some(),
        _ => matches!(word, b"nil" | b"NULL") || Blank::of(word) == Some(Blank::Null),
    }
}

fn kind_of_word(before: &[u8], word: &[u8], after: &[u8], shape: BoxShape) -> TokenKind {
    // `Row 2:` and `int[9]` count something.
    let is_label = after.starts_with(b":") && word.len() < shape.side();
    let is_index = is_index(before, after) && word.len() < shape.side();
    if is_label || is_index {
        return TokenKind::Word;
    }
    if matches!(word, b"-" | b"*") && is_bullet(before, after, shape) {
        return TokenKind::Bullet;
    }
    if word == b"**" {
        return TokenKind::Mark;
    }
    if word.len() >= 3 && word.iter().all(|byte| b"-_".contains(byte)) && is_drawn(before, after) {
        return TokenKind::Rule;
    }
    if is_one_cell(word, shape) {
        return TokenKind::Cell;
    }
    if is_box(before, word, after, shape) {
        return TokenKind::Box;
    }
    if word.len() + 1 >= shape.side() && is_mostly_symbols(word, shape) { TokenKind::Symbols } else { TokenKind::Word }
}

/// Whether a word stands alone in the brackets of `int[9]` or `[9]int`.
fn is_index(before: &[u8], after: &[u8]) -> bool {
    let (Some(before), Some(after)) = (before.strip_suffix(b"["), after.strip_prefix(b"]")) else { return false };
    before.last().is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b']')
        || after.first().is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'[')
}

/// What stands on the line before and after a token, as far as [`LINE_REACH`].
fn rest_of_line<'t>(before: &'t [u8], after: &'t [u8]) -> (&'t [u8], &'t [u8]) {
    let is_line_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let left = before[before.len().saturating_sub(LINE_REACH)..].rsplit(is_line_end).next().unwrap_or_default();
    (left, after[..after.len().min(LINE_REACH)].split(is_line_end).next().unwrap_or_default())
}

/// `- 0043…` and `- - 5` have bullets, but `- 4 - - 2 7 5 9 -` is a row with dashes for blanks.
fn is_bullet(before: &[u8], after: &[u8], shape: BoxShape) -> bool {
    let (left, right) = rest_of_line(before, after);
    if !left.iter().all(|byte| b" \t-".contains(byte)) || !matches!(right, [] | [b' ', ..]) {
        return false;
    }
    let words = || [left, right].into_iter().flat_map(|it| it.split(|byte| b" \t|,".contains(byte)));
    let is_clue_or_blank = |word: &[u8]| word.is_empty() || (is_one_cell(word, shape) && !matches!(word, b"0" | b"."));
    let cells = 1 + words().filter(|word| !word.is_empty()).count();
    !(cells.is_multiple_of(shape.side()) && words().all(is_clue_or_blank))
}

/// Dashes on a line with no digits are a rule, unless they are in quotes.
fn is_drawn(before: &[u8], after: &[u8]) -> bool {
    let (left, right) = rest_of_line(before, after);
    !matches!(left.last(), Some(b'"' | b'\'')) && !left.iter().chain(right).any(u8::is_ascii_digit)
}

/// Between commas, `255` is a number.
fn is_box(before: &[u8], word: &[u8], after: &[u8], shape: BoxShape) -> bool {
    word.len() == shape.columns()
        && word.iter().all(|&byte| is_symbol(byte, shape) && (byte == b'x' || !byte.is_ascii_lowercase()))
        && !after.starts_with(b",")
        && !before.trim_ascii_end().ends_with(b",")
}

/// Whether `word` is cells, though some may be mistyped. A date, a decimal and a hash are none.
fn is_mostly_symbols(word: &[u8], shape: BoxShape) -> bool {
    if word.contains(&b'-') && is_signed_decimals(word) {
        return false;
    }
    let strays = word.iter().filter(|&&byte| !is_symbol(byte, shape)).count();
    if strays == 0 {
        return !(is_figure(word, shape) || (word.len() < shape.cells() / 2 && has_date(word)));
    }
    let is_hash = strays > 3 && word.iter().all(u8::is_ascii_hexdigit);
    let has_half_a_grid = word.split(|&byte| !is_digit_or_dot(byte)).any(|run| 2 * run.len() > shape.cells().max(64));
    (!is_hash && (4 * strays <= word.len() || has_half_a_grid)) || has_unknown_blanks(word)
}
