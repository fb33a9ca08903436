//! The counts of a run, to be read at a glance.

use anstyle::{AnsiColor, Style};

use super::escape::append;
use super::histogram::Histogram;
use crate::columns::list;
use crate::finding::{Summary, Verdict};
use crate::text::{counted, percent, quoted, thousands, visible};

/// Whether text may carry ANSI colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    /// No escape sequences.
    Plain,
    /// Colours and bold.
    Colour,
}

#[derive(Clone, Copy)]
pub enum Tone {
    Strong,
    Faint,
    Good,
    Bad,
    Warning,
    /// A cell that is no clue.
    Solved,
}

impl Tone {
    fn style(self) -> Style {
        match self {
            Tone::Strong => Style::new().bold(),
            Tone::Faint => Style::new().dimmed(),
            Tone::Good => AnsiColor::Green.on_default().bold(),
            Tone::Bad => AnsiColor::Red.on_default().bold(),
            Tone::Solved => AnsiColor::Cyan.on_default(),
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

/// The counts, a line for each code, and what was left out or left unread.
pub fn totals(summary: &Summary, paint: Paint) -> String {
    let Summary { records, valid, invalid, listed, .. } = *summary;
    let mut out = String::new();
    paint.write(Tone::Strong, &counted(records, "record"), &mut out);
    out.push_str(": ");
    let valid_tone = if summary.verdict() == Verdict::Valid { Tone::Good } else { Tone::Strong };
    paint.write(valid_tone, &format!("{} valid", thousands(valid)), &mut out);
    out.push_str(", ");
    match invalid {
        0 => out.push_str("0 invalid"),
        _ => {
            paint.write(Tone::Bad, &format!("{} invalid ({})", thousands(invalid), percent(invalid, records)), &mut out)
        }
    }
    if let skipped @ 1.. = summary.inputs.iter().map(|input| input.skipped_lines).sum() {
        out += &format!("; {} skipped", counted(skipped, "line"));
    }
    out.push('\n');
    let (names, counts) =
        (summary.codes.keys().map(|code| code.name().len()).max().unwrap_or(0), thousands(invalid).len());
    for (code, &count) in &summary.codes {
        out += &format!("  {code:names$}  {:>counts$}\n", thousands(count));
    }
    let mut unchecked: Vec<String> = Vec::new();
    for name in summary.inputs.iter().flat_map(|input| &input.unchecked_columns).map(quoted) {
        unchecked.extend((!unchecked.contains(&name)).then_some(name));
    }
    if !unchecked.is_empty() {
        out += &format!("grids with no role: in {}\n", visible(&list(&unchecked)));
    }
    out.extend(summary.stats.as_ref().and_then(Histogram::of_clues).map(|histogram| chart(&histogram, paint)));
    if listed < invalid {
        out += &format!("{} not listed", counted(invalid - listed, "more finding"));
        out.push('\n');
    }
    if !summary.complete {
        let cause = match summary.errors.len() {
            0 => "stopped at the first invalid record".to_owned(),
            errors => format!("{}, so not everything was checked", counted(errors as u64, "error")),
        };
        paint.write(Tone::Bad, "incomplete", &mut out);
        out += &format!(" ({cause})\n");
    }
    out
}

/// A bar for each number of clues, in 80 columns.
fn chart(histogram: &Histogram, paint: Paint) -> String {
    const LONGEST_BAR: u64 = 40;
    let mut out = paint.apply(Tone::Strong, &histogram.gist) + "\n";
    let labels = histogram.bars.iter().map(|bar| bar.label.len()).max().unwrap_or(0);
    let counts = thousands(histogram.most).len();
    for bar in &histogram.bars {
        let length = histogram.length(bar, LONGEST_BAR) as usize;
        let line = format!("  {:>labels$}  {:>counts$}  {}", bar.label, thousands(bar.count), "█".repeat(length));
        out.extend([line.trim_end(), "\n"]);
    }
    out
}

#[cfg(feature = "cli")]
pub fn hint_line(hint: &crate::finding::Hint, paint: Paint) -> String {
    let kind = if hint.code == crate::HintCode::BadReference { "warning" } else { "hint" };
    format!("{}: {}\n", paint.apply(Tone::Warning, kind), visible(&hint.to_string()))
}
