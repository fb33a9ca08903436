//! `file:line: code: message`, which editors and CI systems turn into annotations.

use std::io::{self, Write};

use super::totals::{Paint, Tone, totals};
use super::{Renderer, Writer};
use crate::finding::{Finding, Problem, Summary};
use crate::text::{is_printable_ascii, visible};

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
    findings.iter().for_each(|finding| write_lines(finding, &finding.problems, paint, out));
    Ok(())
}

/// A line for each of `problems`.
pub fn write_lines(finding: &Finding, problems: &[Problem], paint: Paint, out: &mut Vec<u8>) {
    let mut number = itoa::Buffer::new();
    let file = visible(finding.file());
    let place = finding.line.map_or_else(|| file.to_string(), |line| [&file, ":", number.format(line)].concat());
    for problem in problems {
        append(paint.wrap(Tone::Strong, &place), out);
        out.extend_from_slice(b": ");
        write_problem(problem, paint, out);
        if !finding.format.is_line_based() {
            append([" (record ", number.format(finding.record), ")"], out);
        }
        out.push(b'\n');
    }
}

/// `code: message`.
pub fn write_problem(problem: &Problem, paint: Paint, out: &mut Vec<u8>) {
    append(paint.wrap(Tone::Bad, problem.code().name()), out);
    out.extend_from_slice(b": ");
    let start = out.len();
    problem.write_message(out);
    if !is_printable_ascii(&out[start..]) {
        out.truncate(start);
        out.extend_from_slice(visible(&problem.to_string()).as_bytes());
    }
}

#[inline]
fn append<'a>(parts: impl IntoIterator<Item = &'a str>, out: &mut Vec<u8>) {
    parts.into_iter().for_each(|part| out.extend_from_slice(part.as_bytes()));
}
