//! Draws grids with characters, and fits text to a screen's width.

use textwrap::core::{Word, display_width};
use textwrap::{WordSeparator, WordSplitter};

use super::drawing::{DrawnCell, Panel};
use super::paint::{Paint, Tone};
use crate::grid::Symbols;

/// The width that is assumed where none is known. Every drawing fits it.
const USUAL_WIDTH: usize = 80;

/// Between things that stand side by side.
const GAP: usize = 3;

/// Before the rest of a wrapped line.
const INDENT: &str = "    ";

/// Where text for a person goes.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    pub paint: Paint,
    /// A terminal's columns. Lines that go elsewhere are not wrapped.
    pub width: Option<usize>,
}

impl Screen {
    /// Breaks each long line between words, and indents its rest. A command in backticks stays
    /// whole, so that it can be copied.
    pub fn wrap(self, text: &str) -> String {
        let Some(width) = self.width else { return text.to_owned() };
        let options = textwrap::Options::new(width)
            .subsequent_indent(INDENT)
            .word_separator(WordSeparator::Custom(words))
            .word_splitter(WordSplitter::NoHyphenation)
            .break_words(false);
        // Line by line, or every line but the first would be indented.
        text.split('\n').map(|line| textwrap::fill(line, &options)).collect::<Vec<_>>().join("\n")
    }

    /// The panels and then the lines of `note`, as many side by side as fit.
    pub(super) fn draw(self, panels: &[Panel], note: Vec<String>) -> String {
        let mut blocks: Vec<Vec<String>> = panels.iter().map(|panel| self.lines_of(panel)).collect();
        if !note.is_empty() {
            blocks.push(note);
        }
        let width = self.width.unwrap_or(USUAL_WIDTH);
        let mut out = String::new();
        let mut left = &blocks[..];
        while let [first, ..] = left {
            let indent = width.saturating_sub(width_of(first)).min(2);
            let fits = |count: &usize| {
                indent + left[..*count].iter().map(|block| width_of(block) + GAP).sum::<usize>() <= width + GAP
            };
            let (row, rest) = left.split_at((1..=left.len()).rfind(fits).unwrap_or(1));
            write_side_by_side(row, indent, &mut out);
            left = rest;
        }
        out
    }

    /// Marked cells stand in brackets, so that they show without colour.
    fn lines_of(self, panel: &Panel) -> Vec<String> {
        let shape = panel.grid.shape;
        let faint = |text: &str| self.paint.apply(Tone::Faint, text);
        let (side, across) = (shape.side(), shape.columns());
        // Past 9x9 the cells lose their margins, or a 25x25 grid of numbers would not fit.
        let is_tight = side > 9;
        // The widths of a row's number and of a cell.
        let label = side.to_string().len();
        let digits = if panel.grid.symbols == Symbols::Numbers { label } else { 1 };
        let box_width = if is_tight { (digits + 1) * across - 1 } else { 3 * across };
        let rule = |[left, middle, right]: [&str; 3]| {
            faint(&format!("{:label$} {left}{}{right}", "", vec!["─".repeat(box_width); shape.rows()].join(middle)))
        };
        let heading = |number: &dyn Fn(usize) -> String| {
            let over = |column: usize| {
                if is_tight {
                    return format!(" {:>digits$}", number(column + 1));
                }
                format!("{} {} ", if column.is_multiple_of(across) { " " } else { "" }, number(column + 1))
            };
            faint(format!("{:label$} {}", "", (0..side).map(over).collect::<String>()).trim_end())
        };

        let mut lines = vec![format!("{:label$} {}", "", panel.title)];
        // Over cells of one character, the columns' numbers take two lines: tens, then units.
        if digits < label {
            lines.push(heading(&|number| if number < 10 { String::new() } else { (number / 10).to_string() }));
        }
        lines.push(heading(&|number| (if digits < label { number % 10 } else { number }).to_string()));
        for (number, row) in panel.rows().enumerate() {
            if number.is_multiple_of(shape.rows()) {
                lines.push(rule(if number == 0 { ["┌", "┬", "┐"] } else { ["├", "┼", "┤"] }));
            }
            let cells = if is_tight { self.tight_row(&row, across, digits) } else { self.roomy_row(&row, across) };
            lines.push(faint(&format!("{:>label$} ", number + 1)) + &cells);
        }
        lines.push(rule(["└", "┴", "┘"]));
        lines
    }

    /// `│ 5 [8] 2 │`
    fn roomy_row(self, row: &[DrawnCell], across: usize) -> String {
        let bar = self.paint.apply(Tone::Faint, "│");
        let cell = |cell: &DrawnCell| {
            if cell.marked {
                self.paint.apply(Tone::Bad, &format!("[{}]", cell.symbol))
            } else {
                format!(" {} ", self.symbol(cell, 1))
            }
        };
        row.chunks(across).fold(bar.clone(), |line, cells| line + &cells.iter().map(cell).collect::<String>() + &bar)
    }

    /// `│5 A[8 3]│`: one character between cells, where a bracket takes the place of a space or a bar.
    fn tight_row(self, row: &[DrawnCell], across: usize, digits: usize) -> String {
        let is_marked = |at: usize| row.get(at).is_some_and(|cell| cell.marked);
        let mut line = String::new();
        for at in 0..=row.len() {
            match (at.checked_sub(1).is_some_and(is_marked), is_marked(at)) {
                (false, true) => self.paint.write(Tone::Bad, "[", &mut line),
                (true, false) => self.paint.write(Tone::Bad, "]", &mut line),
                _ if at.is_multiple_of(across) => self.paint.write(Tone::Faint, "│", &mut line),
                _ => line.push(' '),
            }
            line.extend(row.get(at).map(|cell| self.symbol(cell, digits)));
        }
        line
    }

    fn symbol(self, cell: &DrawnCell, digits: usize) -> String {
        let tone = match cell {
            DrawnCell { marked: true, .. } => Tone::Bad,
            DrawnCell { symbol: ".", .. } => Tone::Faint,
            DrawnCell { solved: true, .. } => Tone::Solved,
            _ => return format!("{:>digits$}", cell.symbol),
        };
        self.paint.apply(tone, &format!("{:>digits$}", cell.symbol))
    }
}

/// The words of `line`, each with the spaces after it. Text in backticks is one word, and the spaces
/// that start the line belong to its first.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let mut words = Vec::new();
    let (mut start, mut in_command) = (0, false);
    for (at, character) in line.char_indices() {
        let word = &line[start..at];
        if !in_command && character != ' ' && word.ends_with(' ') && !word.trim().is_empty() {
            words.push(Word::from(word));
            start = at;
        }
        in_command ^= character == '`';
    }
    words.push(Word::from(&line[start..]));
    Box::new(words.into_iter())
}

fn width_of(block: &[String]) -> usize {
    block.iter().map(|line| display_width(line)).max().unwrap_or(0)
}

fn write_side_by_side(blocks: &[Vec<String>], indent: usize, out: &mut String) {
    for nth in 0..blocks.iter().map(Vec::len).max().unwrap_or(0) {
        let mut line = " ".repeat(indent);
        for block in blocks {
            let part = block.get(nth).map_or("", String::as_str);
            line.extend([part, &" ".repeat(width_of(block) + GAP - display_width(part))]);
        }
        out.extend([line.trim_end(), "\n"]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_but_not_in_a_command() {
        let wrap = |text| Screen { paint: Paint::Plain, width: Some(12) }.wrap(text);
        assert_eq!(wrap("one two \x1b[1msix\x1b[0m seven\nten\n"), "one two \x1b[1msix\x1b[0m\n    seven\nten\n");
        assert_eq!(wrap("then run `a b c` it"), "then run\n    `a b c`\n    it");
        assert_eq!(wrap("now try `a very long command`"), "now try\n    `a very long command`");
        assert_eq!(wrap("twelve chars and more"), "twelve chars\n    and more");
        assert_eq!(wrap("  a-very-long-word ends"), "  a-very-long-word\n    ends");
    }

    #[test]
    fn a_wide_character_takes_two_columns() {
        assert_eq!(Screen { paint: Paint::Plain, width: Some(12) }.wrap("数独数独 data"), "数独数独\n    data");
    }
}
