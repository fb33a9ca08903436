//! One row for each finding, safe to open in a spreadsheet.

use std::io::{self, Write};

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

fn render(findings: &[Finding], out: &mut Vec<u8>) -> io::Result<()> {
    let mut writer = ::csv::WriterBuilder::new().buffer_capacity(2048).from_writer(out);
    let (mut row, mut text, mut number) = (::csv::ByteRecord::new(), String::new(), itoa::Buffer::new());
    for finding in findings {
        row.clear();
        push_text(&mut row, Some(finding.file()));
        row.push_field(finding.line.map_or("", |line| number.format(line)).as_bytes());
        row.push_field(number.format(finding.record).as_bytes());
        push_text(&mut row, finding.id());

        text.clear();
        finding.codes().iter().for_each(|code| text.extend([code.name(), " "]));
        row.push_field(text.trim_ascii_end().as_bytes());

        text.clear();
        for problem in &finding.problems {
            text.push_str(if text.is_empty() { "" } else { "; " });
            problem.write_message(&mut text);
        }
        push_text(&mut row, Some(&text));
        push_text(&mut row, finding.puzzle());
        push_text(&mut row, finding.solution());
        writer.write_byte_record(&row)?;
    }
    writer.flush()
}

/// Puts a `'` before what a spreadsheet would run as a formula.
fn push_text(row: &mut ::csv::ByteRecord, text: Option<&str>) {
    let text = text.unwrap_or_default().as_bytes();
    if matches!(text.first(), Some(b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r'))
        && !text.iter().all(|&byte| is_cell(byte))
    {
        row.push_field(&[b"'", text].concat());
    } else {
        row.push_field(text);
    }
}
