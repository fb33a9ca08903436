//! The counts of a run, to be read at a glance.

use crate::finding::{Summary, Verdict};
use crate::text::{counted, percent, thousands};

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
}

impl Paint {
    /// `text` between the sequences that start and end `tone`.
    #[inline]
    pub(super) fn wrap(self, tone: Tone, text: &str) -> impl Iterator<Item = &str> {
        let start = match tone {
            Tone::Strong => "\x1b[1m",
            Tone::Faint => "\x1b[2m",
            Tone::Good => "\x1b[1;32m",
            Tone::Bad => "\x1b[1;31m",
        };
        let if_colour = |sequence| (self == Paint::Colour).then_some(sequence);
        if_colour(start).into_iter().chain([text]).chain(if_colour("\x1b[0m"))
    }

    pub(super) fn write(self, tone: Tone, text: &str, out: &mut String) {
        out.extend(self.wrap(tone, text));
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
