//! The labels in front of a grid's rows, which are no cells.

/// Follows a list or a table whose rows count up: `1. …`, `| 1 | …` or `A: …`.
///
/// A bare number could be a cell, so it is a label only where a whole grid's rows have theirs in order.
#[derive(Default)]
pub struct Numbering {
    next: Option<usize>,
}

impl Numbering {
    /// The number of `line` and the rest of it, if it is such a row. `later` are the lines after it.
    #[inline]
    pub fn strip<'a>(
        &mut self,
        line: &'a [u8],
        later: &(impl Iterator<Item = &'a [u8]> + Clone),
        side: usize,
    ) -> Option<(usize, &'a [u8])> {
        let is_between_rows = |line: &[u8]| !line.iter().any(u8::is_ascii_alphanumeric);
        let Some((number, rest)) = numbered(line, side) else {
            if !is_between_rows(line) {
                self.next = None;
            }
            return None;
        };
        let starts = || {
            let rows = later.clone().filter(|line| !is_between_rows(line)).take(side - 1);
            number == 1 && rows.map_while(|row| Some(numbered(row, side)?.0)).eq(2..=side)
        };
        self.next = (self.next == Some(number) || starts()).then_some(number + 1);
        self.next.map(|_| (number, rest))
    }
}

#[inline]
fn numbered(line: &[u8], side: usize) -> Option<(usize, &[u8])> {
    let text = &line[skip(line, |byte| b" \t*|".contains(byte))..];
    let (number, rest) = match *text {
        [tens @ b'1'..=b'9', ones @ b'0'..=b'9', ..] => (10 * (tens - b'0') + (ones - b'0'), &text[2..]),
        [digit @ b'1'..=b'9', ..] => (digit - b'0', &text[1..]),
        [letter @ b'A'..=b'J', b' ' | b':' | b')' | b'*', ..] if side <= 9 => {
            return Some((usize::from(letter - b'A') + 1, text[1..].strip_prefix(b"**").unwrap_or(&text[1..])));
        }
        _ => return None,
    };
    let rest = rest.strip_prefix(b"**").unwrap_or(rest);
    // In a table, the first column is the labels only if there is a column to spare.
    let has_whole_row =
        || rest.split(|&byte| byte == b'|').filter(|cell| !cell.trim_ascii().is_empty()).count() == side;
    match rest {
        [b'.', b' ', ..] => Some((number.into(), &rest[1..])),
        [b'|', ..] | [b' ', b'|', ..] if has_whole_row() => Some((number.into(), rest)),
        _ => None,
    }
}

fn skip(text: &[u8], keep: fn(&u8) -> bool) -> usize {
    text.iter().take_while(|byte| keep(byte)).count()
}

/// `line` without a label such as `Row 1:`, `**R2**` or `| row 3 |`.
pub fn without_row_label(line: &[u8]) -> &[u8] {
    let start = skip(line, |byte| b" \t-*|#".contains(byte));
    let word = skip(&line[start..], u8::is_ascii_alphabetic);
    if ![&b"row"[..], b"r"].iter().any(|label| label.eq_ignore_ascii_case(&line[start..start + word])) {
        return line;
    }
    let number = line[start + word..].trim_ascii_start();
    match skip(number, u8::is_ascii_digit) {
        digits @ (1 | 2) if number.get(digits).is_some_and(|byte| b":.)*|= ".contains(byte)) => {
            let rest = &number[digits..];
            let rest = rest.strip_prefix(b"**").unwrap_or(rest);
            let rest = &rest[usize::from(matches!(rest, [b':' | b'.' | b')', ..]))..];
            rest.strip_prefix(b"** ").unwrap_or(rest)
        }
        _ => line,
    }
}
