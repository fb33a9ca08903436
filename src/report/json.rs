//! JSON Lines, and the one streamed JSON document.

use std::io::{self, Write};

use super::{Needs, Writer};
use crate::finding::{Finding, REPORT_VERSION, Summary};

fn write(finding: &Finding, out: &mut Vec<u8>) {
    serde_json::to_writer(out, finding).expect("a finding has only text and numbers, and memory takes any bytes");
}

pub struct JsonLines;

impl Writer for JsonLines {
    fn needs(&self) -> Needs {
        Needs::text(|finding, out| {
            write(finding, out);
            out.push(b'\n');
        })
    }

    fn finish(&mut self, _: &Summary, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Default)]
pub struct Json {
    is_open: bool,
}

impl Writer for Json {
    /// A worker cannot know which finding is the first, so each comes after a comma.
    fn needs(&self) -> Needs {
        Needs::text(|finding, out| {
            out.extend_from_slice(b",\n  ");
            write(finding, out);
        })
    }

    fn text(&mut self, bytes: &[u8], out: &mut dyn Write) -> io::Result<()> {
        if std::mem::replace(&mut self.is_open, true) {
            return out.write_all(bytes);
        }
        write!(out, "{{\"version\": {REPORT_VERSION},\n \"findings\": [")?;
        out.write_all(bytes.strip_prefix(b",").unwrap_or(bytes))
    }

    fn finish(&mut self, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        self.text(&[], out)?;
        out.write_all(b"],\n \"summary\": ")?;
        serde_json::to_writer(&mut *out, summary)?;
        out.write_all(b"}\n")
    }
}
