//! `file:line: code: message`, which editors and CI systems turn into annotations.

use std::io::{self, Write};

use super::totals::{Paint, Tone, totals};
use super::{Renderer, Writer};
use crate::finding::{Finding, Problem, Summary};
use crate::text::visible;

pub struct Text(pub Paint);

impl Writer for Text {
    fn renderer(&self) -> Option<Renderer> {
        Some(match self.0 {
            Paint::Plain => Renderer(|findings, out| render(findings, Paint::Plain, out)),
            Paint::Colour => Renderer(|findings, out| render(findings, Paint::Colour, out)),
        })
    }

    fn finish(&mut self, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(totals(summary, self.0).as_bytes())
    }
}

fn render(findings: &[Finding], paint: Paint, out: &mut Vec<u8>) -> io::Result<()> {
    let mut text = String::new();
    findings.iter().try_for_each(|finding| {
        text.clear();
        write_lines(finding, &finding.problems, paint, &mut text);
        out.write_all(text.as_bytes())
    })
}

/// A line for each of `problems`.
pub fn write_lines(finding: &Finding, problems: &[Problem], paint: Paint, out: &mut String) {
    let mut place = visible(finding.file()).into_owned();
    if let Some(line) = finding.line {
        place.extend([":", itoa::Buffer::new().format(line)]);
    }
    for problem in problems {
        paint.write(Tone::Strong, &place, out);
        out.push_str(": ");
        write_problem(problem, paint, out);
        if !finding.format.is_line_based() {
            out.extend([" (record ", itoa::Buffer::new().format(finding.record), ")"]);
        }
        out.push('\n');
    }
}

/// `code: message`.
pub fn write_problem(problem: &Problem, paint: Paint, out: &mut String) {
    paint.write(Tone::Bad, problem.code().name(), out);
    out.push_str(": ");
    let start = out.len();
    problem.write_message(out);
    if let std::borrow::Cow::Owned(shown) = visible(&out[start..]) {
        out.replace_range(start.., &shown);
    }
}
