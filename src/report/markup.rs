//! Tables in text and in Markdown, in which users' text stays text.

use textwrap::core::display_width;

use crate::text::starting_line;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    Text,
    Markdown,
}

impl Markup {
    pub fn escape(self, text: &str) -> String {
        let is_special = |c: char| self == Markup::Markdown && "\\`*_[]<>|&~$#".contains(c);
        starting_line(text).chars().flat_map(|c| is_special(c).then_some('\\').into_iter().chain([c])).collect()
    }

    /// The first row is the header. Only the first column may have users' text, and the others are set to the right.
    pub fn table(self, mut rows: Vec<Vec<String>>) -> String {
        rows.iter_mut().for_each(|row| row[0] = self.escape(&row[0]));
        let width = |column: usize| rows.iter().map(|row| display_width(&row[column])).fold(3, usize::max);
        let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
        if self == Markup::Markdown {
            let rule = |(column, width): (usize, &usize)| "-".repeat(width - 1) + if column == 0 { "-" } else { ":" };
            rows.insert(1, widths.iter().enumerate().map(rule).collect());
        }
        let line = |row: &Vec<String>| {
            let pad = |(column, (cell, &width)): (usize, (&String, &usize))| {
                let gap = " ".repeat(width - display_width(cell));
                if column == 0 { format!("{cell}{gap}") } else { format!("{gap}{cell}") }
            };
            let cells: Vec<String> = row.iter().zip(&widths).enumerate().map(pad).collect();
            match self {
                Markup::Text => format!("{}\n", cells.join("  ").trim_end()),
                Markup::Markdown => format!("| {} |\n", cells.join(" | ")),
            }
        };
        rows.iter().map(line).collect()
    }
}

/// What a table calls the group with this value.
pub fn group_name(value: &str) -> &str {
    if value.is_empty() { "(none)" } else { value }
}
