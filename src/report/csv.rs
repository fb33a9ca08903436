//! One row for each finding, safe to open in a spreadsheet.

use std::io::{self, Write};

use memchr::{memchr, memchr3};

use super::{Renderer, Writer};
use crate::finding::{Finding, Summary};
use crate::grid::is_cell;

const HEADER: &[u8] = b"file,line,record,id,codes,message,puzzle,solution\n";

#[derive(Default)]
pub struct Csv {
    has_header: bool,
}

impl Writer for Csv {
    fn renderer(&self) -> Option<Renderer> {
        Some(Renderer(render))
    }

    fn rendered(&mut self, bytes: &[u8], out: &mut dyn Write) -> io::Result<()> {
        if !std::mem::replace(&mut self.has_header, true) {
            out.write_all(HEADER)?;
        }
        out.write_all(bytes)
    }

    fn finish(&mut self, _: &Summary, out: &mut dyn Write) -> io::Result<()> {
        self.rendered(&[], out)
    }
}

/// Written by hand: through `csv::Writer`, rendering was a third of the time on all-invalid input.
fn render(findings: &[Finding], out: &mut Vec<u8>) -> io::Result<()> {
    let (mut message, mut number) = (String::new(), itoa::Buffer::new());
    for finding in findings {
        write_text(Some(finding.file()), b',', out);
        out.extend_from_slice(finding.line.map_or("", |line| number.format(line)).as_bytes());
        out.push(b',');
        out.extend_from_slice(number.format(finding.record).as_bytes());
        out.push(b',');
        write_text(finding.id(), b',', out);
        for code in finding.codes().iter() {
            out.extend_from_slice(code.name().as_bytes());
            out.push(b' ');
        }
        out.pop();
        out.push(b',');
        message.clear();
        for problem in &finding.problems {
            problem.write_message(&mut message);
            message.push_str("; ");
        }
        write_text(message.strip_suffix("; "), b',', out);
        write_text(finding.puzzle(), b',', out);
        write_text(finding.solution(), b'\n', out);
    }
    Ok(())
}

/// Quotes where needed, and puts a `'` before what a spreadsheet would run as a formula.
#[inline]
fn write_text(text: Option<&str>, end: u8, out: &mut Vec<u8>) {
    if let Some(text @ [first, ..]) = text.map(str::as_bytes) {
        let has_quote = memchr(b'"', text).is_some();
        let is_quoted = has_quote || memchr3(b',', b'\n', b'\r', text).is_some();
        out.extend(is_quoted.then_some(b'"'));
        if b"=+-@\t\r".contains(first) && !text.iter().all(|&byte| is_cell(byte)) {
            out.push(b'\'');
        }
        if has_quote {
            out.extend(text.iter().flat_map(|&byte| std::iter::repeat_n(byte, 1 + usize::from(byte == b'"'))));
        } else {
            out.extend_from_slice(text);
        }
        out.extend(is_quoted.then_some(b'"'));
    }
    out.push(end);
}
