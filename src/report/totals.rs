//! The counts of a run, to be read at a glance.

use super::paint::{Paint, Tone};
use super::text_charts::charts;
use crate::detect::list;
use crate::finding::{Summary, Verdict};
use crate::text::{counted, percent, quoted, thousands, visible};

/// The counts, a line for each code, and what was left out or left unread.
pub fn totals(summary: &Summary, paint: Paint) -> String {
    let Summary { records, valid, invalid, listed, .. } = *summary;
    let mut out = String::new();
    paint.write(Tone::Strong, &counted(records, "record"), &mut out);
    out.push_str(": ");
    let valid_tone = if summary.verdict() == Verdict::Valid { Tone::Good } else { Tone::Strong };
    paint.write(valid_tone, &format!("{} valid", thousands(valid)), &mut out);
    out.push_str(", ");
    if invalid == 0 {
        out.push_str("0 invalid");
    } else {
        paint.write(Tone::Bad, &format!("{} invalid ({})", thousands(invalid), percent(invalid, records)), &mut out);
    }
    let skipped = summary.inputs.iter().map(|input| input.skipped_lines).sum();
    if skipped > 0 {
        out += &format!("; {} skipped", counted(skipped, "line"));
    }
    out.push('\n');
    let name_width = summary.codes.keys().map(|code| code.name().len()).max().unwrap_or(0);
    let count_width = thousands(invalid).len();
    for (code, &count) in &summary.codes {
        out += &format!("  {code:name_width$}  {:>count_width$}\n", thousands(count));
    }
    let mut unchecked: Vec<String> = Vec::new();
    for name in summary.inputs.iter().flat_map(|input| &input.unchecked_columns).map(quoted) {
        if !unchecked.contains(&name) {
            unchecked.push(name);
        }
    }
    if !unchecked.is_empty() {
        out += &format!("grids with no role: in {}\n", visible(&list(&unchecked)));
    }
    out.extend(summary.stats.as_ref().map(|stats| charts(stats, paint)));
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

#[cfg(feature = "cli")]
pub fn hint_line(hint: &crate::finding::Hint, paint: Paint) -> String {
    let kind = if hint.code == crate::HintCode::BadReference { "warning" } else { "hint" };
    format!("{}: {}\n", paint.apply(Tone::Warning, kind), visible(&hint.to_string()))
}
