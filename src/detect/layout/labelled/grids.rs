//! Gathers tokens into grids.
//!
//! A *segment* is cells with only spaces or commas between them. A grid is one segment, or several that are about a
//! row each and have the same kind of *gap* between them, such as `], [` or `),⏎ intArrayOf(`.

use std::borrow::Cow;

use super::comments::comment_length;
use super::tokens::{Token, TokenKind, cell_text, token_at};
use crate::detect::grids::{FEWEST_CLUES, has_few_repeats};
use crate::grid::tokens::characters;
use crate::grid::{Blank, BoxShape, Notation, STRAY, Spelling, Value, is_cell, join_cells};

/// The most bytes between two rows of a grid.
const LONGEST_GAP: usize = 400;

/// A grid, or what is left of one.
pub struct Spelled<'t> {
    text: Cow<'t, [u8]>,
    notation: Notation,
    /// How many cells it has.
    pub length: usize,
    pub division: Division,
}

/// How a grid is cut up, which tells how many of the bullets or tags before it are its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Division {
    String,
    /// Separate cells, with nothing between its rows.
    Flat,
    Rows,
    /// A line for each cell.
    Cells,
}

impl Spelled<'_> {
    pub fn value(&self) -> Value<'_> {
        Value { text: &self.text, notation: self.notation }
    }
}

/// Cells that belong together, and where they end.
pub struct Stretch<'t> {
    pub end: usize,
    /// `None` if they are nothing like a grid.
    pub grid: Option<Spelled<'t>>,
}

#[derive(Clone, Copy)]
struct Segment {
    end: usize,
    cells: usize,
    /// It is one token, as `530070000` is.
    is_one_token: bool,
}

/// What stands between two segments.
#[derive(Clone, Copy, Default)]
struct Gap {
    /// Its marks and words, whatever the words are, as one number. It is 0 if it has none.
    look: u64,
    /// The same without its quotes.
    look_unquoted: u64,
    /// How many brackets it closes before it opens any, and how many more it opens than it closes.
    closes: i32,
    opens: i32,
    quotes: usize,
    /// The spaces that start its last line.
    indent: usize,
    has_words: bool,
    has_blank_line: bool,
    has_plus: bool,
    has_sign: bool,
}

impl Gap {
    const COMMA: u64 = b',' as u64;
    const BULLET: u64 = b'-' as u64;

    fn add(&mut self, byte: u8) {
        self.look = self.look.wrapping_mul(257).wrapping_add(byte.into());
        if !matches!(byte, b'"' | b'\'') {
            self.look_unquoted = self.look_unquoted.wrapping_mul(257).wrapping_add(byte.into());
        }
        match byte {
            b'[' | b'(' | b'{' => self.opens += 1,
            b']' | b')' | b'}' => {
                self.opens -= 1;
                self.closes = self.closes.max(-self.opens);
            }
            b'"' | b'\'' | b'`' => self.quotes += 1,
            b'+' => self.has_plus = true,
            b':' | b'=' => self.has_sign = true,
            _ => {}
        }
    }

    /// YAML quotes only the rows that would be numbers, as in `- 000000950⏎ - '000640070'`. Those gaps are all alike.
    fn finished(self) -> Gap {
        if self.look_unquoted == Gap::BULLET { Gap { look: Gap::BULLET, quotes: 0, ..self } } else { self }
    }
}

/// Reads stretches from one text. It reuses its buffers for each.
pub struct Gatherer<'t> {
    spelling: Spelling,
    /// The first cells of the stretch.
    cells: Vec<&'t [u8]>,
    /// How many cells each of its rows has.
    rows: Vec<usize>,
}

impl<'t> Gatherer<'t> {
    pub fn new(spelling: Spelling) -> Gatherer<'t> {
        Gatherer { spelling, cells: Vec::new(), rows: Vec::new() }
    }

    /// The stretch that starts with `first`, a token that has cells.
    pub fn stretch(&mut self, text: &'t [u8], first: Token) -> Stretch<'t> {
        let shape = self.spelling.shape;
        if first.kind == TokenKind::Symbols && first.end - first.start + shape.side() > shape.cells() {
            return self.one_token(text, first);
        }
        self.cells.clear();
        self.rows.clear();
        let mut last = self.segment(text, first);
        self.rows.push(last.cells);
        let (mut count, mut first_gap, mut whole) = (last.cells, None, None);
        while last.cells < shape.cells()
            && count < 2 * shape.cells()
            && let Some((gap, next)) = self.gap(text, last, first_gap)
        {
            let stored = self.cells.len();
            let next = self.segment(text, next);
            let is_wrapped = is_wrapped_list(gap, last, next) && next.cells < shape.cells();
            if !is_wrapped && !is_next_row(gap, first_gap, [last, next], count, shape) {
                self.cells.truncate(stored);
                break;
            }
            if count == shape.cells() {
                whole = Some((last.end, self.rows.clone()));
            }
            match self.rows.last_mut() {
                Some(row) if is_wrapped || gap.has_plus && next.cells > shape.side() + 1 => *row += next.cells,
                _ => self.rows.push(next.cells),
            }
            if !is_wrapped {
                first_gap.get_or_insert(gap);
            }
            (last, count) = (next, count + next.cells);
        }
        let (mut end, has_rows) = (last.end, last.cells < count);
        // Ten rows are one bad grid, but eighteen are two grids.
        if count >= 2 * shape.cells()
            && let Some(first_grid) = whole
        {
            (end, self.rows) = first_grid;
            count = shape.cells();
            self.cells.truncate(count);
        }
        if !has_rows && last.is_one_token {
            return self.one_token(text, first);
        }
        let division = match last.cells {
            _ if !has_rows => Division::Flat,
            1 if first_gap.is_none() => Division::Cells,
            _ => Division::Rows,
        };
        // Nine lines such as `id: 100200300` are rows only if they look like Sudoku.
        let are_labelled_numbers = last.is_one_token && first_gap.is_some_and(|gap| gap.has_words && gap.has_sign);
        let is_grid = (!are_labelled_numbers && self.has_size_of_grid(count)) || self.is_piece();
        Stretch { end, grid: is_grid.then(|| self.spell(count, division)) }
    }

    /// A grid as one string, which is the usual way.
    fn one_token(&mut self, text: &'t [u8], token: Token) -> Stretch<'t> {
        let shape = self.spelling.shape;
        let end = end_of_broken_string(text, token, shape);
        let word = without_markup(&text[token.start..end], shape);
        // Sixteen digits are a 4x4 grid only if they go no higher than 4.
        let is_long = shape.side() > 6 && 2 * word.len() + 1 >= shape.cells();
        let mut is_grid = is_long && word.iter().any(u8::is_ascii_alphanumeric);
        if !is_grid {
            self.cells.clear();
            self.cells.extend(characters(word).take(2 * shape.cells()));
            self.rows.clear();
            is_grid = self.has_size_of_grid(word.len()) || self.is_piece();
        }
        let grid =
            Spelled { text: word.into(), notation: Notation::Text, length: word.len(), division: Division::String };
        Stretch { end, grid: is_grid.then_some(grid) }
    }

    /// Adds the cells of the segment that starts with `token`.
    fn segment(&mut self, text: &'t [u8], mut token: Token) -> Segment {
        let (shape, mut count) = (self.spelling.shape, 0);
        loop {
            let mut add = |cell: &'t [u8]| {
                count += 1;
                if self.cells.len() < 3 * shape.cells() {
                    self.cells.push(cell);
                }
            };
            match token.kind {
                TokenKind::Cell => add(cell_text(&text[token.start..token.end])),
                _ => characters(&text[token.start..token.end]).for_each(add),
            }
            let is_one_token = matches!(token.kind, TokenKind::Symbols | TokenKind::Rule | TokenKind::Word);
            match next_in_segment(text, token.end, shape) {
                Some(next) if !is_one_token => token = next,
                _ => return Segment { end: token.end, cells: count, is_one_token },
            }
        }
    }

    /// The gap after `last`, and the token that starts the next segment.
    fn gap(&self, text: &[u8], last: Segment, first_gap: Option<Gap>) -> Option<(Gap, Token)> {
        let shape = self.spelling.shape;
        // After a lone number, only more of a flat list can follow.
        let is_in_grid = self.cells.len() + 1 >= shape.side();
        let (mut gap, mut at, mut is_line_empty) = (Gap::default(), last.end, false);
        while at - last.end <= LONGEST_GAP {
            if let Some(length) = comment_length(text, at, shape) {
                (at, is_line_empty) = (at + length, false);
                continue;
            }
            let token = token_at(text, at, shape)?;
            match token.kind {
                TokenKind::Cell | TokenKind::Box | TokenKind::Symbols => return Some((gap.finished(), token)),
                TokenKind::Rule if self.is_row_of_dashes(text, token) => return Some((gap.finished(), token)),
                // `"5307"` where the next row should be is that row.
                TokenKind::Word
                    if first_gap.is_some_and(|first| first.look == gap.finished().look)
                        && is_short_row(text, token) =>
                {
                    return Some((gap.finished(), token));
                }
                TokenKind::Space if is_line_empty => gap.indent = token.end - at,
                TokenKind::Space => {}
                TokenKind::LineEnd => (gap.has_blank_line, gap.indent) = (gap.has_blank_line || is_line_empty, 0),
                TokenKind::Bullet if gap.look == Gap::BULLET => {}
                TokenKind::Bullet => gap.add(b'-'),
                TokenKind::Mark if text[at] == b',' => gap.add(b','),
                _ if !is_in_grid => return None,
                TokenKind::Rule => gap.add(b'_'),
                TokenKind::Mark => gap.add(text[at]),
                TokenKind::Word => {
                    gap.has_words = true;
                    gap.add(b'a');
                }
            }
            is_line_empty = token.kind == TokenKind::LineEnd || (is_line_empty && text[at] == b' ');
            at = token.end;
        }
        None
    }

    /// `---------` below `53--7----` is a row with no clues.
    fn is_row_of_dashes(&self, text: &[u8], rule: Token) -> bool {
        rule.end - rule.start == self.spelling.shape.side()
            && !matches!(text[rule.start - 1], b'+' | b'|')
            && text.get(rule.end) != Some(&b'+')
            && self.cells.contains(&&text[rule.start..=rule.start])
    }

    /// The values of the cells. Any blank is 0.
    fn values(&self) -> Vec<u8> {
        let spelling = match self.spelling.shape.side() {
            ..=9 => self.spelling,
            _ => self.spelling.suited_to(&self.cells.join(&b' ')),
        };
        self.cells.iter().map(|cell| if Blank::of(cell).is_some() { 0 } else { spelling.cell(cell) }).collect()
    }

    /// Whether the cells are a grid by their number alone, give or take a row, however wrong their digits are.
    fn has_size_of_grid(&self, count: usize) -> bool {
        let shape = self.spelling.shape;
        if count.abs_diff(shape.cells()) > shape.side() {
            return false;
        }
        let strays = self.values().iter().filter(|&&value| value == STRAY).count();
        let even_rows = self.rows.iter().filter(|row| row.is_multiple_of(shape.side())).count();
        8 * strays <= count
            && (self.rows.len() <= 2 || 2 * even_rows > self.rows.len())
            && self.cells.iter().any(|cell| matches!(cell, [b'0'..=b'9' | b'A'..=b'Z', ..]))
    }

    /// Whether the cells are enough for a piece of a grid, and repeat as rarely as one, wherever in a row it starts.
    fn is_piece(&self) -> bool {
        let shape = self.spelling.shape;
        if self.cells.len() < FEWEST_CLUES.max(2 * shape.side() - 1).min(3 * shape.cells() / 4) {
            return false;
        }
        let values = self.values();
        let values = &values[..values.len().min(shape.cells())];
        // `0, 0, 0, 1, 0, …` and `1, 2, 3, 4, …` have no repeats either.
        let clues = values.iter().filter(|&&value| value != 0 && value != STRAY).count();
        let is_piece_from = |lost: usize| has_few_repeats(&[&vec![0; lost], values].concat(), shape.side());
        clues >= 3 && !values.is_sorted() && (0..shape.side()).any(is_piece_from)
    }

    fn spell(&self, length: usize, division: Division) -> Spelled<'t> {
        let (side, mut text) = (self.spelling.shape.side(), Vec::new());
        let has_even_rows = self.rows.len() == 1 || self.rows.iter().all(|row| row.is_multiple_of(side));
        if has_even_rows {
            let notation = join_cells(self.cells.iter().copied(), &mut text);
            return Spelled { text: text.into(), notation, length, division };
        }
        let mut cells = self.cells.iter().map(|&cell| if cell.is_empty() { b"." } else { cell });
        let rows = self.rows.iter().map(|&row| cells.by_ref().take(row).collect::<Vec<_>>().join(&b' '));
        Spelled { text: rows.collect::<Vec<_>>().join(&b'\n').into(), notation: Notation::Rows, length, division }
    }
}

/// The token with the next cells, if only spaces and one comma stand before it.
fn next_in_segment(text: &[u8], mut at: usize, shape: BoxShape) -> Option<Token> {
    let mut has_comma = false;
    loop {
        let token = token_at(text, at, shape)?;
        match token.kind {
            TokenKind::Cell | TokenKind::Box => return Some(token),
            TokenKind::Space => {}
            TokenKind::Mark if text[at] == b',' && !has_comma => has_comma = true,
            TokenKind::Mark | TokenKind::Word if is_stray_cell(text, token) => {
                return Some(Token { kind: TokenKind::Cell, ..token });
            }
            _ => return None,
        }
        at = token.end;
    }
}

/// Whether one character stands between two cells as they do, like the `o` in `5, o, 3`.
fn is_stray_cell(text: &[u8], token: Token) -> bool {
    let is_one_character = token.end == token.start + 1 && !b"[](){}<>\"'`,;:=+/\\".contains(&text[token.start]);
    let is_before_cell = match text[token.end..] {
        [b',', b' ', next, ..] | [b',', next, ..] => is_cell(next),
        // `5 3 0 # 1 is easy` has a comment.
        [b' ', next, b' ', ..] => is_cell(next) && text[token.start] != b'#',
        _ => false,
    };
    is_one_character && is_before_cell && matches!(text[token.start - 1], b' ' | b',')
}

fn is_short_row(text: &[u8], word: Token) -> bool {
    text[word.start..word.end].iter().all(|&byte| is_cell(byte)) && text.get(word.end) != Some(&b':')
}

/// A flat list goes on after a comma at the end of a line, or after the bullet of a single cell.
fn is_wrapped_list(gap: Gap, last: Segment, next: Segment) -> bool {
    if last.is_one_token || next.is_one_token {
        return false;
    }
    gap.look == Gap::COMMA || (gap.look == Gap::BULLET && last.cells == 1 && next.cells == 1)
}

/// Whether `next` is a further row of the grid that has `count` cells so far.
fn is_next_row(gap: Gap, first_gap: Option<Gap>, [last, next]: [Segment; 2], count: usize, shape: BoxShape) -> bool {
    let side = shape.side();
    let is_rows = |it: Segment| it.cells.abs_diff(side) <= 1 || it.cells.is_multiple_of(side);
    if next.cells + side > shape.cells() {
        return false;
    }
    let Some(first_gap) = first_gap else {
        let is_balanced = gap.opens == 0 && gap.quotes.is_multiple_of(2) && last.is_one_token == next.is_one_token;
        let fits = if gap.has_words {
            last.cells == side && next.cells == side
        } else {
            (is_rows(last) && is_rows(next)) || (gap.has_plus && next.is_one_token)
        };
        // Two grids that each lost some rows are not the two parts of one.
        return is_balanced && fits && count + next.cells <= shape.cells() + side;
    };
    if (gap.look, gap.has_blank_line) == (first_gap.look, first_gap.has_blank_line) {
        // A number on the line below a grid is no row, unless it is indented as the rows are.
        return gap.look != 0
            || is_rows(next)
            || count < shape.cells()
            || (gap.indent > 0 && gap.indent == first_gap.indent);
    }
    // Between bands there may be a rule or a blank line.
    let is_between_bands = count.is_multiple_of(side * shape.rows());
    count < shape.cells()
        && is_rows(next)
        && (!gap.has_words || first_gap.has_words && !gap.has_sign)
        && gap.closes <= first_gap.closes
        && (is_between_bands || !gap.has_blank_line)
}

/// Where a string ends that one stray character has broken in two, as in `4839…7#1…`. That is one bad grid.
fn end_of_broken_string(text: &[u8], first: Token, shape: BoxShape) -> usize {
    let is_short = first.end - first.start < shape.cells();
    let is_stray = text.get(first.end).is_some_and(|byte| byte.is_ascii() && !b"\"'`,<&\\\r\n".contains(byte));
    if !is_short || !is_stray {
        return first.end;
    }
    match token_at(text, first.end + 1, shape) {
        Some(next) if next.kind == TokenKind::Symbols && next.end - first.start <= shape.cells() + 1 => next.end,
        _ => first.end,
    }
}

/// A grid without Markdown's emphasis, or the full stop of its sentence.
fn without_markup(word: &[u8], shape: BoxShape) -> &[u8] {
    match word {
        [b'*', b'*', grid @ .., b'*', b'*'] if grid.len() == shape.cells() && !grid.contains(&b'*') => grid,
        [grid @ .., b'.'] if grid.len() == shape.cells() && !grid.contains(&b'.') => grid,
        _ => word,
    }
}
