//! Workflow commands, which GitHub Actions turns into annotations.

use std::io::{self, Write};
use std::path::Path;

use super::escape::escape_from;
use super::paint::Paint;
use super::text::write_lines;
use super::{Needs, Writer};
use crate::finding::{Finding, Summary};
use crate::io::inner::{is_in_archive, real_file};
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
            let annotation =
                Annotation { level: Level::Warning, file: Some(&hint.file), line: hint.line, title: "hint" };
            annotation.write(visible(&hint.to_string()).as_bytes(), &mut text);
        }
        for error in &summary.errors {
            let file = error.file.as_deref();
            let annotation = Annotation { level: Level::Error, file, line: error.line, title: "not checked" };
            annotation.write(visible(&error.to_string()).as_bytes(), &mut text);
        }
        out.write_all(&text)
    }
}

/// The job's log shows only the message, so the message names the file and the line too.
fn render(finding: &Finding, out: &mut Vec<u8>) {
    let (shown, hidden) = finding.first_problems(PROBLEMS_SHOWN);
    let mut message = Vec::new();
    write_lines(finding, &shown, Paint::Plain, &mut message);
    if hidden > 0 {
        message.extend(format!("and {}", counted(hidden as u64, "more problem")).bytes());
    }
    let codes: Vec<&str> = finding.codes().iter().map(|code| code.name()).collect();
    let id = finding.id().map(|id| format!(" (id {})", visible(id))).unwrap_or_default();
    let title = codes.join(" ") + &id;
    let annotation = Annotation { level: Level::Error, file: Some(finding.file()), line: finding.line, title: &title };
    annotation.write(message.trim_ascii_end(), out);
}

#[derive(strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Level {
    Warning,
    Error,
}

struct Annotation<'a> {
    level: Level,
    file: Option<&'a str>,
    line: Option<u64>,
    title: &'a str,
}

impl Annotation<'_> {
    /// `::error file=a.csv,line=5,title=row-repeat::message`
    fn write(&self, message: &[u8], out: &mut Vec<u8>) {
        const SPECIAL_IN_PROPERTY: &[u8] = b"%\r\n:,";
        out.extend(format!("::{} ", self.level).bytes());
        // Standard input is no file of the repository.
        if let Some(file) = self.file
            && file != "-"
        {
            out.extend_from_slice(b"file=");
            let in_repository = real_file(Path::new(file)).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            write_escaped(visible(&in_repository).as_bytes(), SPECIAL_IN_PROPERTY, out);
            out.push(b',');
            if let Some(line) = self.line
                && !is_in_archive(Path::new(file))
            {
                out.extend(format!("line={line},").bytes());
            }
        }
        out.extend_from_slice(b"title=");
        write_escaped(self.title.as_bytes(), SPECIAL_IN_PROPERTY, out);
        out.extend_from_slice(b"::");
        write_escaped(message, b"%\r\n", out);
        out.push(b'\n');
    }
}

fn write_escaped(text: &[u8], special: &[u8], out: &mut Vec<u8>) {
    out.extend_from_slice(text);
    let escape = |byte, out: &mut Vec<u8>| out.extend(format!("%{byte:02X}").bytes());
    escape_from(out.len() - text.len(), out, |byte| special.contains(&byte), escape);
}
