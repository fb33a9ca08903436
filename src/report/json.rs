//! JSON Lines, and the one streamed JSON document.

use std::io::{self, Write};

use super::{Renderer, Writer};
use crate::finding::{REPORT_VERSION, Summary};

pub struct JsonLines;

impl Writer for JsonLines {
    fn renderer(&self) -> Option<Renderer> {
        Some(Renderer(|findings, out| {
            findings.iter().try_for_each(|finding| {
                serde_json::to_writer(&mut *out, finding)?;
                out.write_all(b"\n")
            })
        }))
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
    fn renderer(&self) -> Option<Renderer> {
        Some(Renderer(|findings, out| {
            findings.iter().try_for_each(|finding| {
                out.write_all(b",\n  ")?;
                Ok(serde_json::to_writer(&mut *out, finding)?)
            })
        }))
    }

    fn rendered(&mut self, bytes: &[u8], out: &mut dyn Write) -> io::Result<()> {
        if std::mem::replace(&mut self.is_open, true) {
            return out.write_all(bytes);
        }
        write!(out, "{{\"version\": {REPORT_VERSION},\n \"findings\": [")?;
        out.write_all(bytes.strip_prefix(b",").unwrap_or(bytes))
    }

    fn finish(&mut self, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        self.rendered(&[], out)?;
        out.write_all(b"],\n \"summary\": ")?;
        serde_json::to_writer(&mut *out, summary)?;
        out.write_all(b"}\n")
    }
}
