//! `file:line: code: message`, which editors and CI systems turn into annotations.

use std::borrow::Cow;
use std::io::{self, Write};

use super::escape::append;
use super::paint::{Paint, Tone};
use super::totals::totals;
use super::{Needs, Writer};
use crate::finding::{Finding, Problem, Summary};
use crate::text::{starting_line, visible};

pub struct Text(pub Paint);

impl Writer for Text {
    fn needs(&self) -> Needs {
        Needs::text(match self.0 {
            Paint::Plain => |finding, out| write_lines(finding, &finding.problems, Paint::Plain, out),
            Paint::Colour => |finding, out| write_lines(finding, &finding.problems, Paint::Colour, out),
        })
    }

    fn finish(&mut self, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(totals(summary, self.0).as_bytes())
    }
}

/// A line for each of `problems`.
pub fn write_lines(finding: &Finding, problems: &[Problem], paint: Paint, out: &mut Vec<u8>) {
    let (mut number, start) = (itoa::Buffer::new(), out.len());
    let line = finding.line.map(|line| [":", number.format(line)]);
    paint.append(Tone::Strong, [&*starting_line(finding.file())].into_iter().chain(line.into_iter().flatten()), out);
    // `file:line` is written once, and copied for each later problem.
    let place = start..out.len();
    for (nth, problem) in problems.iter().enumerate() {
        if nth > 0 {
            out.extend_from_within(place.clone());
        }
        out.extend_from_slice(b": ");
        write_problem(problem, paint, out);
        if !finding.format.is_line_based() || finding.line.is_none() {
            // The message of a repeat has the other record's number in brackets.
            let (before, after) = if problem.twin().is_some() { ("; this is record ", "") } else { (" (record ", ")") };
            append([before, number.format(finding.record), after], out);
        }
        out.push(b'\n');
    }
}

/// `code: message`.
pub fn write_problem(problem: &Problem, paint: Paint, out: &mut Vec<u8>) {
    paint.append(Tone::Bad, [problem.code().name()], out);
    out.extend_from_slice(b": ");
    let start = out.len();
    problem.write_message(out);
    if !problem.has_plain_message()
        && let Ok(Cow::Owned(shown)) = str::from_utf8(&out[start..]).map(visible)
    {
        out.truncate(start);
        out.extend_from_slice(shown.as_bytes());
    }
}
