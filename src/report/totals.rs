//! The counts of a run, to be read at a glance.

use anstyle::{AnsiColor, Style};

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
}

impl Tone {
    fn style(self) -> Style {
        match self {
            Tone::Strong => Style::new().bold(),
            Tone::Faint => Style::new().dimmed(),
            Tone::Good => AnsiColor::Green.on_default().bold(),
            Tone::Bad => AnsiColor::Red.on_default().bold(),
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
        match self {
            Paint::Plain => parts.into_iter().for_each(|part| out.extend_from_slice(part.as_bytes())),
            Paint::Colour => out.extend_from_slice(self.apply(tone, &parts.into_iter().collect::<String>()).as_bytes()),
        }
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
        paint.write(Tone::Warning, "not checked", &mut out);
        out += &format!(": the grids in {}\n", visible(&list(&unchecked)));
    }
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
