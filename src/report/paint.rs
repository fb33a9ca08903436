//! Colours for a terminal.

use anstyle::{AnsiColor, Style};

use super::escape::append;
use crate::rate::Level;

/// Whether text may carry ANSI colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    /// No escape sequences.
    Plain,
    /// Colours and bold.
    Colour,
}

/// What a piece of text means, which decides its colour.
#[derive(Clone, Copy)]
pub enum Tone {
    Strong,
    Faint,
    Good,
    Bad,
    Warning,
    /// A cell of a solution for which the puzzle has no clue.
    Solved,
    /// Puzzles of this level, in a chart.
    Level(Level),
}

impl Tone {
    fn style(self) -> Style {
        match self {
            Tone::Strong => Style::new().bold(),
            Tone::Faint => Style::new().dimmed(),
            Tone::Good => AnsiColor::Green.on_default().bold(),
            Tone::Bad => AnsiColor::Red.on_default().bold(),
            Tone::Solved => AnsiColor::Cyan.on_default(),
            Tone::Level(Level::Easy) => AnsiColor::Green.on_default(),
            Tone::Level(Level::Medium) => AnsiColor::Cyan.on_default(),
            Tone::Level(Level::Hard) => AnsiColor::Yellow.on_default(),
            Tone::Level(Level::Diabolical) => AnsiColor::Red.on_default(),
            Tone::Level(Level::Extreme) => AnsiColor::Magenta.on_default(),
            Tone::Warning => AnsiColor::Yellow.on_default().bold(),
        }
    }
}

impl Paint {
    pub fn apply(self, tone: Tone, text: &str) -> String {
        let style = if self == Paint::Colour { tone.style() } else { Style::new() };
        format!("{style}{text}{style:#}")
    }

    #[inline]
    pub(super) fn append<'a>(self, tone: Tone, parts: impl IntoIterator<Item = &'a str>, out: &mut Vec<u8>) {
        if self == Paint::Plain {
            return append(parts, out);
        }
        let _ = tone.style().write_to(out);
        append(parts, out);
        let _ = tone.style().write_reset_to(out);
    }

    pub(super) fn write(self, tone: Tone, text: &str, out: &mut String) {
        out.push_str(&self.apply(tone, text));
    }
}
