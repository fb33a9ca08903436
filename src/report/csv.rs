//! One row for each finding, safe to open in a spreadsheet.

use std::io::{self, Write};

use super::escape::escape_from;
use super::{Needs, Writer};
use crate::csv_field::write_field;
use crate::finding::{Finding, Summary};

pub const HEADER: &[u8] = b"file,line,record,id,codes,message,puzzle,solution\n";

#[derive(Default)]
pub struct Csv {
    has_header: bool,
}

impl Writer for Csv {
    fn needs(&self) -> Needs {
        Needs::text(render)
    }

    fn text(&mut self, bytes: &[u8], out: &mut dyn Write) -> io::Result<()> {
        if !self.has_header {
            self.has_header = true;
            out.write_all(HEADER)?;
        }
        out.write_all(bytes)
    }

    fn finish(&mut self, _: &Summary, out: &mut dyn Write) -> io::Result<()> {
        self.text(&[], out)
    }
}

/// It avoids `csv::Writer`, with which rendering takes a third of the time on all-invalid input.
fn render(finding: &Finding, out: &mut Vec<u8>) {
    let mut number = itoa::Buffer::new();
    write_text(finding.file(), out);
    out.push(b',');
    out.extend_from_slice(finding.line.map_or("", |line| number.format(line)).as_bytes());
    out.push(b',');
    out.extend_from_slice(number.format(finding.record).as_bytes());
    out.push(b',');
    if let Some(id) = finding.id() {
        write_text(id, out);
    }
    out.push(b',');
    write_problems(finding, out);
    for value in [finding.puzzle(), finding.solution()] {
        out.push(b',');
        if let Some(text) = value {
            write_text(text, out);
        }
    }
    out.push(b'\n');
}

/// The codes and the message. The message is always quoted, since nearly every one has a comma. It
/// cannot be taken for a formula, since none starts with the user's text.
fn write_problems(finding: &Finding, out: &mut Vec<u8>) {
    for code in finding.codes().iter() {
        out.extend_from_slice(code.name().as_bytes());
        out.push(b' ');
    }
    out.pop();
    out.extend_from_slice(b",\"");
    for (nth, problem) in finding.problems.iter().enumerate() {
        if nth > 0 {
            out.extend_from_slice(b"; ");
        }
        let start = out.len();
        problem.write_message(out);
        if !problem.has_plain_message() {
            double_quotes(start, out);
        }
    }
    out.push(b'"');
}

pub fn write_text(text: &str, out: &mut Vec<u8>) {
    write_field(text.as_bytes(), out);
}

fn double_quotes(start: usize, out: &mut Vec<u8>) {
    escape_from(start, out, |byte| byte == b'"', |quote, out| out.extend([quote; 2]));
}
