//! Draws grids with characters, and fits text to a screen's width.

use super::drawing::{Drawn, Panel};
use super::totals::{Paint, Tone};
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
        let mut out = String::new();
        for line in text.split_inclusive('\n') {
            let (mut column, mut in_command) = (0, false);
            let ends_word = |c| {
                in_command ^= c == '`';
                c == ' ' && !in_command
            };
            for word in line.split_inclusive(ends_word) {
                let length = columns(word.trim_end());
                if column > INDENT.len() && length > 0 && column + length > width {
                    out.truncate(out.trim_end_matches(' ').len());
                    out.extend(["\n", INDENT]);
                    column = INDENT.len();
                }
                out += word;
                column += columns(word);
            }
        }
        out
    }

    /// The panels and then the lines of `note`, as many side by side as fit.
    pub(super) fn draw(self, panels: &[Panel], note: Vec<String>) -> String {
        let mut blocks: Vec<Vec<String>> = panels.iter().map(|panel| self.lines_of(panel)).collect();
        blocks.extend((!note.is_empty()).then_some(note));
        let width_of = |block: &Vec<String>| block.iter().map(|line| columns(line)).max().unwrap_or(0);
        let (mut out, mut left, width) = (String::new(), &blocks[..], self.width.unwrap_or(USUAL_WIDTH));
        while let [first, ..] = left {
            let indent = width.saturating_sub(width_of(first)).min(2);
            let fits = |count: &usize| {
                indent + left[..*count].iter().map(|block| width_of(block) + GAP).sum::<usize>() <= width + GAP
            };
            let (row, rest) = left.split_at((1..=left.len()).rfind(fits).unwrap_or(1));
            for nth in 0..row.iter().map(Vec::len).max().unwrap_or(0) {
                let mut line = " ".repeat(indent);
                for block in row {
                    let part = block.get(nth).map_or("", String::as_str);
                    line.extend([part, &" ".repeat(width_of(block) + GAP - columns(part))]);
                }
                out.extend([line.trim_end(), "\n"]);
            }
            left = rest;
        }
        out
    }

    /// Marked cells stand in brackets, so that they show without colour.
    fn lines_of(self, panel: &Panel) -> Vec<String> {
        let (shape, faint) = (panel.grid.shape, |text: &str| self.paint.apply(Tone::Faint, text));
        let (side, across) = (shape.side(), shape.columns());
        // Past 9x9 the cells lose their margins, or a 25x25 grid of numbers would not fit.
        let (is_tight, label) = (side > 9, side.to_string().len());
        let digits = if panel.grid.symbols == Symbols::Numbers { label } else { 1 };
        let box_width = if is_tight { (digits + 1) * across - 1 } else { 3 * across };
        let rule = |[left, middle, right]: [&str; 3]| {
            faint(&format!("{:label$} {left}{}{right}", "", vec!["─".repeat(box_width); shape.rows()].join(middle)))
        };
        let heading = |number: &dyn Fn(usize) -> String| {
            let over = |column: usize| match is_tight {
                true => format!(" {:>digits$}", number(column + 1)),
                false => format!("{} {} ", if column.is_multiple_of(across) { " " } else { "" }, number(column + 1)),
            };
            faint(format!("{:label$} {}", "", (0..side).map(over).collect::<String>()).trim_end())
        };

        let mut lines = vec![format!("{:label$} {}", "", panel.title)];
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
    fn roomy_row(self, row: &[Drawn], across: usize) -> String {
        let bar = self.paint.apply(Tone::Faint, "│");
        let cell = |cell: &Drawn| match cell.marked {
            true => self.paint.apply(Tone::Bad, &format!("[{}]", cell.symbol)),
            false => format!(" {} ", self.symbol(cell, 1)),
        };
        row.chunks(across).fold(bar.clone(), |line, cells| line + &cells.iter().map(cell).collect::<String>() + &bar)
    }

    /// `│5 A[8 3]│`: one character between cells, where a bracket takes the place of a space or a bar.
    fn tight_row(self, row: &[Drawn], across: usize, digits: usize) -> String {
        let (mut line, is_marked) = (String::new(), |at: usize| row.get(at).is_some_and(|cell| cell.marked));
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

    fn symbol(self, cell: &Drawn, digits: usize) -> String {
        let tone = match cell {
            Drawn { marked: true, .. } => Tone::Bad,
            Drawn { symbol: ".", .. } => Tone::Faint,
            Drawn { solved: true, .. } => Tone::Solved,
            _ => return format!("{:>digits$}", cell.symbol),
        };
        self.paint.apply(tone, &format!("{:>digits$}", cell.symbol))
    }
}

/// The characters of `text` that take room. Its only escape sequences are ours, which end in `m`.
fn columns(text: &str) -> usize {
    let mut parts = text.split('\x1b');
    let shown = parts.next().into_iter().chain(parts.map(|part| part.split_once('m').map_or("", |(_, rest)| rest)));
    shown.map(|part| part.chars().count()).sum()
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
    }
}
