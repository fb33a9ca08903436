//! Cuts text into runs of cells.
//!
//! A run ends at a word. It also ends with the line on which it has a whole grid, unless the next
//! line is one more row. Drawn rules, the labels of rows and columns, emphasis and the full stop of a sentence are no cells.

use smallvec::SmallVec;

use super::labels::{Numbering, is_heading, without_row_label};
use super::marks::{Mark, mark_starting};
use super::pieces::Pieces;
use super::plain_row::PlainRow;
use super::restated::is_check_of;
use super::run::{Counts, OUT_OF_RANGE, Run};
use crate::grid::drawn::is_rule;
use crate::grid::{Blank, STRAY, Spelling, Symbols, is_decimal, whole_number};

/// Shows `visit` each run of `text` that has a digit, in order.
pub fn for_each_run(text: &[u8], spelling: Spelling, visit: &mut dyn FnMut(&Run)) {
    scan_runs(text, spelling, false, visit);
}

/// [`for_each_run`]. If it `takes_shortcuts`, a line that is plainly one row of digits is taken whole.
pub fn scan_runs(text: &[u8], spelling: Spelling, takes_shortcuts: bool, visit: &mut dyn FnMut(&Run)) {
    let (side, cells) = (spelling.shape.side(), spelling.shape.cells());
    let mut scanner = Scanner {
        spelling: Spelling { blank: Some(Blank::MinusOne), ..spelling },
        side,
        cells,
        digits: std::array::from_fn(|digit| decoded(spelling.symbol(b'0' + digit as u8), b'0')),
        run: Run::default(),
        stretch: Run::default(),
        after_word: false,
        in_list: false,
        has_italics: false,
        drawing: Drawing::default(),
        last_grid: SmallVec::new(),
        visit,
    };
    scanner.run.cells.reserve(2 * cells);
    scanner.stretch.cells.reserve(2 * cells);
    let (mut lines, mut numbering) = (Pieces::new(text), Numbering::default());
    while let Some(line) = lines.next() {
        // Markdown's `>` quotes a line.
        let line = line.strip_prefix(b"> ").unwrap_or(line);
        // Under labelled rows, a line of digits may name the columns.
        if takes_shortcuts
            && !scanner.drawing.has_labels
            && let Some(row) = PlainRow::of(line, side)
        {
            numbering.pass_unlabelled(row.digits(), side);
            scanner.plain_row(&row);
            continue;
        }
        let (cells, is_labelled) = match numbering.strip(line, &lines, side) {
            Some(row) => {
                if row.is_first {
                    scanner.begin_labelled_rows();
                }
                (row.cells, true)
            }
            None => {
                let cells = without_row_label(line);
                (cells, cells.len() < line.len())
            }
        };
        // A board with labelled rows may name its columns again under them.
        if !is_labelled && scanner.drawing.has_labels && scanner.run.len() == scanner.cells && is_heading(line, side) {
            continue;
        }
        scanner.line(cells);
        scanner.drawing.has_labels |= is_labelled && scanner.run.len() > 0;
    }
    scanner.end_run();
}

struct Scanner<'a> {
    spelling: Spelling,
    side: usize,
    cells: usize,
    /// The cell that each of `0-9` stands for.
    digits: [u8; 10],
    run: Run,
    /// The cells since the last word or the line's start. They may yet turn out to be part of a sentence.
    stretch: Run,
    /// A word stands before the stretch on its line.
    after_word: bool,
    /// The stretch has opened a bracket.
    in_list: bool,
    /// On this line, `*5*` is one cell in italics, and no box's row with two blanks.
    has_italics: bool,
    drawing: Drawing,
    /// The cells of the last run that was a whole grid.
    last_grid: SmallVec<[u8; 96]>,
    visit: &'a mut dyn FnMut(&Run),
}

/// How the current run is drawn.
#[derive(Default)]
struct Drawing {
    /// It starts with a line that counts the columns, and is set off from the rows.
    has_heading: bool,
    has_labels: bool,
    has_ticks: bool,
    /// How many cells stand before each line such as `- - - - - - - - -`, which is a rule or a row of blanks.
    dash_rows: Counts,
}

impl Scanner<'_> {
    fn line(&mut self, line: &[u8]) {
        (self.after_word, self.in_list) = (false, false);
        if !line.iter().any(u8::is_ascii_alphanumeric) && self.take_rule(line) {
            return self.end_stretch(false);
        }
        let mut rest = line;
        let (has_commas, has_bangs) = (line.contains(&b','), line.trim_ascii_start().starts_with(b"! "));
        self.has_italics = memchr::memchr2(b'*', b'_', line).is_some() && has_a_token_for_each_cell(line, self.side);
        while let Some(&first) = rest.first() {
            let length = match rest {
                // Most of a drawn grid, which the arms below would read the same way, only more slowly.
                [b'0'..=b'9', b' ', ..] | [b'0'..=b'9'] => {
                    self.stretch.cells.push(self.digits[usize::from(first - b'0')]);
                    rest.len().min(2)
                }
                [b' ' | b'|', ..] => 1,
                _ if is_in_token(first) => {
                    let token = &rest[..token_length(rest)];
                    self.token(self.without_emphasis(token), &rest[token.len()..], has_commas);
                    token.len()
                }
                // `5 3 4 6 7 8 9 1 2 # row 1`.
                [b'#', b' ', ..] | [b'/', b'/', b' ', ..]
                    if self.stretch.len() == self.side && is_short_remark(rest) =>
                {
                    rest.len()
                }
                [b']' | b')' | b';' | b'/', ..] => {
                    self.stretch.end_item();
                    1
                }
                // LaTeX: `\hline` and `\mathbf` may stand inside a grid.
                [b'\\', command @ ..] => {
                    let length = command.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
                    if command.starts_with(b"\\") {
                        self.stretch.end_item();
                    }
                    if matches!(&command[..length], b"begin" | b"end") {
                        self.word();
                    }
                    1 + length + layout_argument(&command[..length], &command[length..])
                }
                // An empty element, as in `[5, "", 3]` or `5,,3`.
                [b'"', b'"', b',' | b']', ..] | [b'\'', b'\'', b',' | b']', ..] | [b',', b',', ..] => {
                    self.stretch.cells.push(b'.');
                    1
                }
                // Some frames are drawn with `!`.
                [b'!', ..] if has_bangs => 1,
                [0x80..=0xFF, ..] => self.beyond_ascii(rest),
                [b'<' | b'>' | b'%' | b'!' | b'@', ..] => {
                    self.word();
                    1
                }
                _ => {
                    self.in_list |= first == b'[';
                    1
                }
            };
            rest = &rest[length..];
        }
        self.end_stretch(false);
    }

    fn plain_row(&mut self, row: &PlainRow) {
        self.stretch.cells.extend(row.digits().iter().map(|digit| self.digits[usize::from(digit - b'0')]));
        if row.ends_item {
            self.stretch.end_item();
        }
        self.run.take_from(&mut self.stretch);
    }

    /// Returns whether `line`, which has no letter or digit, is a drawn rule or may be one.
    fn take_rule(&mut self, line: &[u8]) -> bool {
        let strokes = || line.split(|byte| b" |\t".contains(byte)).filter(|stroke| !stroke.is_empty());
        let is_spaced_dashes = strokes().all(|stroke| stroke == b"-") && strokes().count() == self.side;
        if is_spaced_dashes && self.drawing.dash_rows.len() <= self.side {
            self.drawing.dash_rows.push(self.run.len());
        }
        let has_dash_blanks = || self.run.cells[..self.run.len().min(self.cells)].contains(&b'-');
        let is_drawn = is_spaced_dashes || is_rule(line, self.side, has_dash_blanks());
        if is_drawn {
            self.note_heading();
        }
        is_drawn
    }

    fn note_heading(&mut self) {
        let counts_from = |first: usize| self.run.values().map(usize::from).eq(first..first + self.side);
        self.drawing.has_heading |= self.run.len() == self.side && (counts_from(1) || counts_from(0));
    }

    /// The first label starts a grid. What stands above it is a heading, or another grid.
    fn begin_labelled_rows(&mut self) {
        self.note_heading();
        if self.drawing.has_heading && self.run.len() == self.side {
            self.run.clear();
        }
        self.end_run();
    }

    /// Passes the character that starts `text`, and returns its length.
    fn beyond_ascii(&mut self, text: &[u8]) -> usize {
        let Some((mark, length)) = mark_starting(text) else {
            self.word();
            return 1;
        };
        if let Mark::Digit(digit) = mark {
            self.stretch.cells.push(self.digits[usize::from(digit)]);
        }
        self.drawing.has_ticks |= mark == Mark::Tick;
        // After a whole grid it is a verdict, and the next rows are another grid.
        if mark == Mark::Tick && self.run.len() + self.stretch.len() >= self.cells {
            self.word();
        }
        length
    }

    /// Markdown's marks round one cell or a whole grid, where they cannot be its blanks.
    #[inline]
    fn without_emphasis<'t>(&self, token: &'t [u8]) -> &'t [u8] {
        let [mark @ (b'*' | b'_'), _, _, ..] = token else { return token };
        let marks = token.iter().take_while(|byte| *byte == mark).count();
        let is_one_cell = |inside: &[u8]| {
            let is_bold = marks == 2 && !token.len().is_multiple_of(self.spelling.shape.columns());
            inside.len() <= 2 && (is_bold || self.has_italics)
        };
        let inside = token[marks..].strip_suffix(&token[..marks]).filter(|it| !it.is_empty() && !it.contains(mark));
        inside.filter(|inside| inside.len() == self.cells || is_one_cell(inside)).unwrap_or(token)
    }

    /// `rest` is what follows the token on its line.
    #[inline]
    fn token(&mut self, token: &[u8], rest: &[u8], has_commas: bool) {
        if let [byte] = token {
            return match self.symbol(*byte) {
                Some(_) if self.is_label(rest) => {}
                Some(cell) => self.stretch.cells.push(cell),
                None => self.word(),
            };
        }
        // Most tokens of prose are words.
        let is_no_symbol = |byte: &u8| byte.is_ascii_lowercase() && *byte != b'x';
        if token[0].is_ascii_alphabetic() && token.iter().any(is_no_symbol) && Blank::of(token) != Some(Blank::Null) {
            return self.glued(token);
        }
        // The full stop after `… 7 11.`
        let token = match token {
            [b'1' | b'2', b'0'..=b'9', b'.'] if self.side > 9 && self.spelling.symbols == Symbols::Numbers => {
                &token[..2]
            }
            _ => token,
        };
        let columns = self.spelling.shape.columns();
        let has_digit = token.iter().any(u8::is_ascii_digit);
        let is_grouped = token.len().is_multiple_of(columns) && (self.side <= 9 || token.len() > 2);
        // `0.25` is a figure, but `1.3` may be a box's row in a puzzle with dots.
        let is_float = is_decimal(token) && 2 * token.len() < self.cells && token.len() != self.side;
        // No puzzle has two kinds of blank, as `0.4` would.
        let has_zero = || token.contains(&b'0') && self.spelling.symbols != Symbols::FromZero;
        let is_number = (token.len() == 2 && !is_grouped)
            || (is_float && (has_commas || !is_grouped || has_zero()))
            || token.contains(&b'+');
        let number = if is_number || is_float || token == b"-1" { whole_number(token) } else { None };
        match number {
            Some(_) if self.is_label(rest) => {}
            Some(number) => self.stretch.cells.push(decoded(self.spelling.number(number), b'0')),
            None if Blank::of(token) == Some(Blank::Null) => self.stretch.cells.push(b'.'),
            None if is_number && is_float => self.word(),
            // A rule in the middle of a line.
            None if !has_digit && token.len() > self.side && token.iter().all(|byte| !byte.is_ascii_alphabetic()) => {}
            // `3x3` is a word, but `5x3xx7xxx` is a row.
            None if token.iter().all(|&byte| self.symbol(byte).is_some())
                && (token.len() >= self.side || !token.iter().any(|byte| byte.eq_ignore_ascii_case(&b'x'))) =>
            {
                self.group(token);
                self.stretch.in_decimals +=
                    if is_decimal(token) && 2 * token.len() < self.cells { token.len() } else { 0 };
            }
            None => self.glued(token),
        }
    }

    /// Whether the number before `rest` numbers what follows it, as in `Puzzle 2: 4839…`.
    fn is_label(&self, rest: &[u8]) -> bool {
        self.stretch.cells.is_empty() && matches!(rest, [b':' | b')'] | [b':' | b')', b' ', ..])
    }

    fn group(&mut self, group: &[u8]) {
        // `Attempt 2 4839…`: the number belongs to the sentence.
        if self.after_word && group.len() >= self.cells && self.stretch.len() < self.side {
            self.stretch.clear();
        }
        let size = group.iter().filter(|&&byte| byte != b'*').count();
        let is_part = size > 1 && group.len() < self.cells && !group.len().is_multiple_of(self.side);
        self.stretch.by_boxes += usize::from(is_part);
        self.stretch.irregular += usize::from(is_part && !group.len().is_multiple_of(self.spelling.shape.columns()));
        for &byte in group {
            let cell = self.symbol(byte).unwrap_or(OUT_OF_RANGE);
            self.stretch.cells.push(cell);
        }
        if group.len() > self.spelling.shape.columns() {
            self.stretch.end_item();
        }
    }

    /// A word, which may have a grid stuck to it: `hard4839…`.
    fn glued(&mut self, word: &[u8]) {
        self.word();
        if 2 * word.len() < self.cells {
            return;
        }
        let symbols = self.spelling.symbols;
        let ends_cells =
            |byte: &u8| byte.is_ascii_lowercase() || (byte.is_ascii_uppercase() && symbols == Symbols::Numbers);
        for part in word.split(ends_cells) {
            if 2 * part.len() >= self.cells {
                self.group(part);
                self.stretch.is_glued = true;
                self.word();
            }
        }
    }

    /// The cell that one character stands for, if it is no part of a word.
    #[inline]
    fn symbol(&self, byte: u8) -> Option<u8> {
        match byte {
            b'.' | b'_' | b'-' | b'*' | b'?' => Some(byte),
            b'0'..=b'9' => Some(self.digits[usize::from(byte - b'0')]),
            b'A'..=b'Z' if self.spelling.symbol(byte) < STRAY => Some(decoded(self.spelling.symbol(byte), b'0')),
            b'x' | b'X' => Some(b'x'),
            _ => None,
        }
    }

    fn word(&mut self) {
        // Most words follow a word, or a number that is part of the sentence.
        if self.run.cells.is_empty() && self.stretch.len() < self.side && !self.in_list {
            self.stretch.clear();
        } else {
            self.end_stretch(true);
        }
        self.end_run();
        (self.after_word, self.in_list) = (true, false);
    }

    #[inline]
    fn end_stretch(&mut self, before_word: bool) {
        let (side, among_words) = (self.side, before_word || self.after_word);
        let with_markup = self.stretch.len();
        self.drop_markup();
        if self.stretch.len() != with_markup {
            self.stretch.item_ends.clear();
        }
        // `needs 4, 5 and 9.` above a grid, or `2 checks done` below it, is no part of the grid.
        if among_words && self.stretch.len() < side && !self.in_list {
            self.stretch.clear();
        }
        if self.run.len() >= self.cells && (among_words || self.stretch.len() != side) {
            self.end_run();
        }
        self.run.take_from(&mut self.stretch);
    }

    /// Takes out Markdown's `**`, italics or a frame round a row, a bullet before one, and a full stop after one.
    #[inline]
    fn drop_markup(&mut self) {
        let (cells, side) = (&mut self.stretch.cells, self.side);
        if cells.contains(&b'*') {
            let stars = || cells.chunk_by(|a, b| a == b).filter(|same| same[0] == b'*');
            let others = cells.len().saturating_sub(2 * stars().count());
            let reads_better = (others > 0 && others.is_multiple_of(side)) || !cells.len().is_multiple_of(side);
            if stars().all(|same| same.len() == 2) && reads_better {
                cells.retain(|&cell| cell != b'*');
            }
        }
        match cells[..] {
            [.., b'.'] if cells.len() == side + 1 => drop(cells.pop()),
            [b'-' | b'*', ..] if cells.len() == side + 1 => drop(cells.remove(0)),
            [first @ (b'*' | b'_'), .., last] if first == last && cells.len() == side + 2 => {
                cells.pop();
                cells.remove(0);
            }
            _ => {}
        }
    }

    #[inline]
    fn end_run(&mut self) {
        // Most runs in prose are empty.
        if self.run.cells.is_empty() {
            (self.drawing.has_heading, self.drawing.has_labels, self.drawing.has_ticks) = (false, false, false);
            self.drawing.dash_rows.clear();
        } else {
            self.visit_run();
        }
        self.run.clear();
    }

    /// Takes what was only drawn out of the run, and shows it to `visit` unless it only goes over an earlier grid.
    #[inline(never)]
    fn visit_run(&mut self) {
        let drawing = std::mem::take(&mut self.drawing);
        let cells = &mut self.run.cells;
        // A last `.` is a blank only among others like it, and then not if it is one cell too many.
        if let Some(&mark @ (b'.' | b'?' | b'-')) = cells.last() {
            let body = cells.iter().rposition(|&cell| cell != mark).map_or(0, |last| last + 1);
            if !cells[..body].contains(&mark) {
                cells.truncate(body);
            } else if cells.len() == self.cells + 1 {
                cells.pop();
            }
        }
        // The same line may be the first row of a table that has no heading.
        if drawing.has_heading && cells.len() == self.cells + self.side {
            cells.drain(..self.side);
            for end in self.run.line_ends.iter_mut().chain(&mut self.run.item_ends) {
                *end = end.saturating_sub(self.side);
            }
        }
        if !drawing.dash_rows.is_empty() && cells.len() + self.side * drawing.dash_rows.len() == self.cells {
            self.run.insert_blank_rows(&drawing.dash_rows, self.side);
        }
        let cells = &self.run.cells;
        let has_digit = cells.iter().any(|cell| matches!(cell, b'0'..=b'9' | b'A'..=b'P' | &OUT_OF_RANGE));
        let is_check = (drawing.has_labels || drawing.has_ticks)
            && is_check_of(cells, &self.last_grid, drawing.has_ticks, self.spelling.shape);
        if has_digit && !is_check {
            (self.visit)(&self.run);
            if cells.len() == self.cells {
                self.last_grid = SmallVec::from_slice(cells);
            }
        }
    }
}

/// Whether the rest of a line has no more digits than a row's number.
fn is_short_remark(rest: &[u8]) -> bool {
    rest.iter().filter(|byte| byte.is_ascii_digit()).nth(2).is_none()
}

fn has_a_token_for_each_cell(line: &[u8], side: usize) -> bool {
    line.split(|&byte| !is_in_token(byte)).filter(|token| token.iter().any(u8::is_ascii_digit)).count() >= side
}

/// The length of what only lays out a LaTeX array: the colour in `\textcolor{red}{5}`, or the gap in `\\[2pt]`.
fn layout_argument(command: &[u8], rest: &[u8]) -> usize {
    let end = |closer: u8| rest.iter().take(24).position(|&byte| byte == closer);
    let end = match (command, rest) {
        (b"color" | b"textcolor" | b"cellcolor" | b"cline", [b'{', ..]) => end(b'}'),
        (b"", [b'[', ..]) => {
            end(b']').filter(|&end| [b"pt", b"ex", b"em", b"mm"].iter().any(|it| rest[..end].ends_with(*it)))
        }
        _ => None,
    };
    end.map_or(0, |end| end + 1)
}

#[inline]
fn decoded(value: u8, blank: u8) -> u8 {
    match value {
        0 => blank,
        STRAY => OUT_OF_RANGE,
        1..=9 => b'0' + value,
        _ => b'A' + value - 10,
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::BoxShape;

    /// All that can be seen of each run.
    fn runs(text: &[u8], spelling: Spelling, takes_shortcuts: bool) -> Vec<String> {
        let mut runs = Vec::new();
        scan_runs(text, spelling, takes_shortcuts, &mut |run| {
            let counts = (run.by_boxes, run.irregular, run.in_decimals, run.is_glued);
            runs.push(format!("{:?} {:?} {:?} {counts:?}", run.cells, run.line_ends, run.item_ends));
        });
        runs
    }

    #[test]
    fn plain_rows_give_the_same_runs_among_any_lines_and_with_any_damage() {
        const STYLES: [[&str; 3]; 7] = [
            ["", "", ""],
            ["", " ", ""],
            ["| ", " | ", " |"],
            ["[", ", ", "],"],
            ["[[", ",", "]]"],
            ["# | ", " ", ""],
            ["Row #: ", " ", " ✓"],
        ];
        const OTHER_LINES: [&str; 5] = ["", "------+------", "- - - -", "So it is:", "```"];
        let (mut random, mut plain_rows) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..3000 {
            let side = *random.choice(&[4, 6, 9]).unwrap();
            let spelling = Spelling { offset: random.i32(-1..=1), ..Spelling::of(BoxShape::of_side(side).unwrap()) };
            let mut text = String::new();
            for _ in 0..3 {
                let [before, between, after] = *random.choice(&STYLES).unwrap();
                let (rows, is_heading) = (*random.choice(&[1, side, side, side + 1]).unwrap(), random.bool());
                for row in 1..=rows {
                    let cell = |nth| if rows == 1 && is_heading { nth } else { random.usize(..10) }.to_string();
                    let cells = (1..=side).map(cell).collect::<Vec<_>>().join(between);
                    text += &format!("{}{cells}{after}\n", before.replace('#', &row.to_string()));
                    if random.usize(..8) == 0 {
                        text += &format!("{}\n", random.choice(OTHER_LINES).unwrap());
                    }
                }
            }
            let mut text = text.into_bytes();
            for _ in 0..random.usize(..4) {
                let (at, byte) = (random.usize(..text.len()), *random.choice(b"5 ,|[]).:*\n\ta").unwrap());
                text.splice(at..at + random.usize(..2), random.bool().then_some(byte));
            }
            plain_rows += Pieces::new(&text).filter(|line| PlainRow::of(line, side).is_some()).count();
            assert_eq!(runs(&text, spelling, true), runs(&text, spelling, false), "{}", text.escape_ascii());
        }
        assert!(plain_rows > 20_000, "{plain_rows}");
    }
}
