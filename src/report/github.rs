//! Workflow commands, which GitHub Actions turns into annotations.

use std::io::{self, Write};

use super::escape::escape_from;
use super::text::write_lines;
use super::totals::Paint;
use super::{Needs, Writer};
use crate::finding::{Finding, Summary};
use crate::text::{counted, visible};

/// An annotation is a small box beside a line.
const PROBLEMS_SHOWN: usize = 10;

pub struct Github;

impl Writer for Github {
    fn needs(&self) -> Needs {
        Needs::text(render)
    }

    fn finish(&mut self, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        let mut text = Vec::new();
        for hint in &summary.hints {
            let place = (Some(&*hint.file), hint.line);
            command("warning", place, "hint", visible(&hint.to_string()).as_bytes(), &mut text);
        }
        for error in &summary.errors {
            let place = (error.file.as_deref(), error.line);
            command("error", place, "not checked", visible(&error.to_string()).as_bytes(), &mut text);
        }
        out.write_all(&text)
    }
}

/// The job's log shows the message alone, so that has the place too.
fn render(finding: &Finding, out: &mut Vec<u8>) {
    let ((shown, hidden), mut message) = (finding.first_problems(PROBLEMS_SHOWN), Vec::new());
    write_lines(finding, &shown, Paint::Plain, &mut message);
    if hidden > 0 {
        message.extend(format!("and {}", counted(hidden as u64, "more problem")).bytes());
    }
    let codes: Vec<&str> = finding.codes().iter().map(|code| code.name()).collect();
    let id = finding.id().map(|id| format!(" (id {})", visible(id))).unwrap_or_default();
    command("error", (Some(finding.file()), finding.line), &(codes.join(" ") + &id), message.trim_ascii_end(), out);
}

fn command(level: &str, (file, line): (Option<&str>, Option<u64>), title: &str, message: &[u8], out: &mut Vec<u8>) {
    // Standard input is no file of the repository.
    let file = file.filter(|file| *file != "-").map(visible);
    let line = line.filter(|_| file.is_some()).map(|line| line.to_string());
    out.extend(format!("::{level} ").bytes());
    for (name, value) in [("file=", file.as_deref()), ("line=", line.as_deref()), ("title=", Some(title))] {
        let Some(value) = value else { continue };
        out.extend_from_slice(name.as_bytes());
        write_escaped(value.as_bytes(), b"%\r\n:,", out);
        out.push(b',');
    }
    out.pop();
    out.extend_from_slice(b"::");
    write_escaped(message, b"%\r\n", out);
    out.push(b'\n');
}

fn write_escaped(text: &[u8], special: &[u8], out: &mut Vec<u8>) {
    out.extend_from_slice(text);
    let escape = |byte, out: &mut Vec<u8>| out.extend(format!("%{byte:02X}").bytes());
    escape_from(out.len() - text.len(), out, |byte| special.contains(&byte), escape);
}
