//! The labels in front of a grid's rows, which are no cells.

use crate::text::is_among;

/// The most bytes that stand before the colon of a label.
const LONGEST_LABEL: usize = 40;

/// Two or three lines such as `Missing: 1 2 3` may follow a 4x4 answer, and are not the start of another.
const FEWEST_WEAK_LABELS: usize = 4;

/// In UTF-8, `│` and the other characters that draw frames start with this byte.
const FRAME: u8 = 0xE2;

/// In UTF-8, the letters beyond ASCII start with this byte or a higher one.
const FIRST_LETTER_BYTE: u8 = 0xC3;

/// Follows a list or a table whose rows count up: `1. …`, `| 1 | …`, `A: …` or `Zeile 1: …`.
///
/// A bare number could be a cell, and a word could be part of a sentence. So either is a label only where the next
/// rows have theirs in order.
#[derive(Default)]
pub struct Numbering {
    /// The label of the last row, and how many rows have had theirs.
    last: Option<(Label, usize)>,
    /// The line above names the columns, so a bare number in front of each row is its label.
    is_under_heading: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    /// `3.`, `3 |` or `C`.
    Number(usize),
    /// `Zeile 3:`, `第3行：` or `"row3":`.
    WordAndNumber(usize),
    /// `Third row:` or `第三行：`.
    Words,
}

impl Label {
    fn next(self) -> Label {
        match self {
            Label::Number(number) => Label::Number(number + 1),
            Label::WordAndNumber(number) => Label::WordAndNumber(number + 1),
            Label::Words => Label::Words,
        }
    }

    /// How many rows must have their labels in order, if this one can be the first. An answer that was cut short has
    /// only some, and must still be found, so that no draft stands in for it.
    fn rows_needed(self, side: usize) -> Option<usize> {
        match self {
            Label::Number(0 | 1) | Label::Words => Some(side.div_ceil(2).max(FEWEST_WEAK_LABELS)),
            Label::WordAndNumber(0 | 1) => Some(side.div_ceil(2)),
            _ => None,
        }
    }
}

/// A line without its label.
pub struct Row<'a> {
    pub cells: &'a [u8],
    pub is_first: bool,
}

impl Numbering {
    /// The row in `line`, if it has such a label. `later` are the lines after it.
    #[inline]
    pub fn strip<'a>(
        &mut self,
        line: &'a [u8],
        later: &(impl Iterator<Item = &'a [u8]> + Clone),
        side: usize,
    ) -> Option<Row<'a>> {
        let is_between_rows = |line: &[u8]| !line.iter().any(u8::is_ascii_alphanumeric);
        let labelled = |line| worded(line, side).or_else(|| numbered(line, side, self.is_under_heading));
        let Some((label, cells)) = labelled(line) else {
            if !is_between_rows(line) {
                self.pass_unlabelled(line, side);
            }
            return None;
        };
        if let Some((last, rows)) = self.last
            && label == last.next()
            && (rows < side || label != Label::Words)
        {
            self.last = Some((label, rows + 1));
            return Some(Row { cells, is_first: false });
        }
        // The label starts a new count only if the later rows go on with it.
        self.last = None;
        let needed = label.rows_needed(side)?;
        // `Confidence: 0.95, or so` starts no grid. Only a last row has words after it.
        if !matches!(label, Label::Number(_)) && before_words(cells).len() < cells.len() {
            return None;
        }
        let found = later.clone().filter(|line| !is_between_rows(line)).map_while(|row| Some(labelled(row)?.0));
        let expected = std::iter::successors(Some(label.next()), |label| Some(label.next()));
        if !found.take(needed - 1).eq(expected.take(needed - 1)) {
            return None;
        }
        self.last = Some((label, 1));
        Some(Row { cells, is_first: true })
    }

    /// Notes a line that has letters or digits, but no label.
    #[inline]
    pub fn pass_unlabelled(&mut self, line: &[u8], side: usize) {
        *self = Numbering { last: None, is_under_heading: is_heading(line, side) };
    }
}

/// `1 2 3 4 5 6 7 8 9` or `A B C | D E F | G H I`.
pub fn is_heading(line: &[u8], side: usize) -> bool {
    let mut names = line.iter().filter(|byte| byte.is_ascii_alphanumeric()).copied();
    let Some(first @ (b'0' | b'1' | b'A' | b'a')) = names.next() else { return false };
    side <= 9 && names.eq((1..side as u8).map(|nth| first + nth))
}

/// The label and the cells of `3. 5 3 4 …`, `| 3 | 5 | …` or `C: 5 3 4 …`.
#[inline]
fn numbered(line: &[u8], side: usize, is_under_heading: bool) -> Option<(Label, &[u8])> {
    let text = &line[count_leading(line, |byte| b" \t*|".contains(byte))..];
    let (number, rest) = match *text {
        [tens @ b'1'..=b'9', ones @ b'0'..=b'9', ..] => (10 * (tens - b'0') + (ones - b'0'), &text[2..]),
        [digit @ b'0'..=b'9', ..] => (digit - b'0', &text[1..]),
        [letter @ (b'A'..=b'J' | b'a'..=b'j'), b' ' | b':' | b')' | b'*' | b'|' | FRAME, ..] if side <= 9 => {
            // Some boards leave out I, which looks like a 1.
            let number = usize::from(letter.to_ascii_uppercase() - b'A').min(8) + 1;
            return Some((Label::Number(number), after_bold(&text[1..])));
        }
        _ => return None,
    };
    let (label, rest) = (Label::Number(number.into()), after_bold(rest));
    // The first number of a line is a label only if there is a whole row without it.
    let has_whole_row = || count_cells(before_words(rest), side) == side;
    match rest {
        [b'.', b' ', ..] if number > 0 => Some((label, &rest[1..])),
        [b'|' | FRAME, ..] | [b' ', b'|' | b' ' | FRAME, ..] if has_whole_row() => Some((label, rest)),
        [b' ' | b'\t', ..] if is_under_heading && has_whole_row() => Some((label, rest)),
        _ => None,
    }
}

/// A few words in any language, or a key in quotes, and then one row.
#[inline]
fn worded(line: &[u8], side: usize) -> Option<(Label, &[u8])> {
    let (label, cells) = split_at_colon(line).or_else(|| split_after_number(line))?;
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || *byte >= FIRST_LETTER_BYTE;
    let is_quoted = matches!(label.last(), Some(b'"' | b'\''));
    if !(is_quoted || label.iter().any(is_letter)) {
        return None;
    }
    if count_cells(before_words(cells), side).abs_diff(side) > 1 || names_another_unit(label) {
        return None;
    }
    let mut numbers = label.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty());
    match numbers.next() {
        None => Some((Label::Words, cells)),
        // A list may count the rows again: `1. Row 1:`.
        Some(digits) if numbers.all(|other| other == digits) => {
            Some((Label::WordAndNumber(str::from_utf8(digits).ok()?.parse::<u8>().ok()?.into()), cells))
        }
        _ => None,
    }
}

#[inline]
fn split_at_colon(line: &[u8]) -> Option<(&[u8], &[u8])> {
    const FULL_WIDTH_COLON: &[u8] = "：".as_bytes();
    let at = memchr::memchr3(b':', b'=', FULL_WIDTH_COLON[0], &line[..line.len().min(LONGEST_LABEL)])?;
    let rest = if line[at].is_ascii() { &line[at + 1..] } else { line[at..].strip_prefix(FULL_WIDTH_COLON)? };
    Some((&line[..at], after_bold(rest)))
}

/// `Fila 1 - 5 3 4 …` or `| 第1行 | 5 | 3 | …`.
#[inline]
fn split_after_number(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let start = count_leading(line, |byte| b" \t-*|#".contains(byte));
    let word = count_leading(&line[start..], |byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
    if word == 0 || line[start] == FRAME {
        return None;
    }
    // In `B 9 . . . . . 1 4 .` the letter alone names the row, and the number is its first cell.
    if matches!(line[start..], [b'A'..=b'J' | b'a'..=b'j', b' ', ..]) {
        return None;
    }
    let number = start + word + usize::from(matches!(line.get(start + word), Some(b' ' | b'_')));
    let digits = count_leading(&line[number..], u8::is_ascii_digit);
    if !matches!(digits, 1 | 2) {
        return None;
    }
    let end =
        number + digits + count_leading(&line[number + digits..], |byte| !byte.is_ascii() || b"*.)".contains(byte));
    Some((&line[..end], line[end..].strip_prefix(b" - ").unwrap_or(&line[end..])))
}

/// `Column 1: 5 6 1 …` lists no row, and nor does `Step 1: 1 2 3 …`.
fn names_another_unit(label: &[u8]) -> bool {
    const UNITS: &[&str] = &[
        "col", "column", "box", "block", "square", "subgrid", "grid", "region", "step", "attempt", "cell", "digit",
        "spalte", "columna", "colonne", "colonna", "coluna",
    ];
    /// Chinese for box, and Russian for column without its first letter, which may have either case.
    const UNITS_BEYOND_ASCII: [&str; 2] = ["宫", "толбец"];
    let has_word = label.split(|byte| !byte.is_ascii_alphabetic()).any(|word| is_among(word, UNITS));
    let is_short_name = matches!(label.trim_ascii_start(), [b'c' | b'C' | b'b' | b'B', b'0'..=b'9', ..]);
    let contains = |unit: &&str| memchr::memmem::find(label, unit.as_bytes()).is_some();
    has_word || is_short_name || UNITS_BEYOND_ASCII.iter().any(contains)
}

/// `row` without a tag or a sentence after it, as in `1 3 7 9 4 5 8 6 2<eos>`.
#[inline]
fn before_words(row: &[u8]) -> &[u8] {
    match row.iter().position(|&byte| byte == b'<' || (byte.is_ascii_lowercase() && byte != b'x')) {
        None => row,
        // The word starts with a capital.
        Some(end) if row[end] != b'<' && row[..end].last().is_some_and(u8::is_ascii_uppercase) => &row[..end - 1],
        Some(end) => &row[..end],
    }
}

/// About how many cells a row has. Above 9x9, a cell may be a number of two digits.
fn count_cells(row: &[u8], side: usize) -> usize {
    let is_cell = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-?".contains(byte);
    let groups = row.split(|byte| !is_cell(byte)).filter(|group| !group.is_empty());
    groups.map(|group| if side > 9 && group.len() <= 2 { 1 } else { group.len() }).sum()
}

fn count_leading(text: &[u8], is_counted: fn(&u8) -> bool) -> usize {
    text.iter().take_while(|byte| is_counted(byte)).count()
}

/// `text` without the `**` that ends a label in bold.
#[inline]
fn after_bold(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"**").unwrap_or(text)
}

/// `line` without a label such as `Row 1:`, `**R2**` or `| row 3 |`. Such a label counts even if no other row has one.
pub fn without_row_label(line: &[u8]) -> &[u8] {
    let start = count_leading(line, |byte| b" \t-*|#".contains(byte));
    let word = count_leading(&line[start..], u8::is_ascii_alphabetic);
    if ![&b"row"[..], b"r"].iter().any(|label| label.eq_ignore_ascii_case(&line[start..start + word])) {
        return line;
    }
    let number = line[start + word..].trim_ascii_start();
    let (digits, rest) = number.split_at(count_leading(number, u8::is_ascii_digit));
    let ends_label = matches!(rest, [b':' | b'.' | b')' | b'*' | b'|' | b'=' | b' ', ..]);
    if !matches!(digits.len(), 1 | 2) || !ends_label {
        return line;
    }
    // The bold may end before the colon or after it.
    let rest = match after_bold(rest) {
        [b':' | b'.' | b')', after @ ..] => after,
        rest => rest,
    };
    rest.strip_prefix(b"** ").unwrap_or(rest)
}
