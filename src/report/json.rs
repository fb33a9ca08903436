//! JSON Lines, and the one streamed JSON document.

use std::io::{self, Write};

use super::escape::append;
use super::{Needs, Writer};
use crate::bytes::{any_of, between, has_any};
use crate::finding::{Finding, Origin, Problem, ProblemKind, REPORT_VERSION, Summary};
use crate::grid::{Grid, Role};

/// Writes the fixed keys and punctuation as they are, and leaves escaping to `serde_json`. Its
/// `Serialize` would look at every byte of every key and grid, which takes four times the instructions.
fn write(finding: &Finding, out: &mut Vec<u8>) {
    write_place(finding.file(), finding.line, finding.record, out);
    for (key, text) in
        [(r#","id":"#, finding.id()), (r#","puzzle":"#, finding.puzzle()), (r#","solution":"#, finding.solution())]
    {
        append([key], out);
        match text {
            Some(text) => write_text(text, out),
            None => append(["null"], out),
        }
    }
    append([r#","problems":["#], out);
    for (nth, problem) in finding.problems.iter().enumerate() {
        if nth > 0 {
            out.push(b',');
        }
        write_problem(problem, out);
    }
    out.push(b']');
    if let Some(origin) = &finding.puzzle_from {
        write_origin(r#","puzzle_from":"#, origin, out);
    }
    if let Some(grid) = &finding.correct {
        write_grid(r#","correct":"#, grid, out);
    }
    out.push(b'}');
}

fn write_problem(problem: &Problem, out: &mut Vec<u8>) {
    append([r#"{"code":""#, problem.code().name()], out);
    match problem.field {
        Some(Role::Solution) => append([r#"","field":"solution","message":"#], out),
        Some(Role::Puzzle) => append([r#"","field":"puzzle","message":"#], out),
        None => append([r#"","field":null,"message":"#], out),
    }
    let start = out.len();
    out.push(b'"');
    problem.write_message(out);
    if !problem.has_plain_message() && needs_escapes(&out[start + 1..]) {
        out.truncate(start);
        write_text(&problem.to_string(), out);
    } else {
        out.push(b'"');
    }
    append([r#","cells":["#], out);
    for cell in &problem.cells {
        match (cell.row(), cell.column()) {
            (row @ ..=9, column @ ..=9) => out.extend_from_slice(&[b'[', b'0' + row, b',', b'0' + column, b']', b',']),
            (row, column) => {
                append(["[", itoa::Buffer::new().format(row), ",", itoa::Buffer::new().format(column), "],"], out)
            }
        }
    }
    out.pop_if(|last| *last == b',');
    out.push(b']');
    if let ProblemKind::Solutions(both) = &problem.kind {
        write_grid(r#","solutions":["#, &both[0], out);
        write_grid(",", &both[1], out);
        out.push(b']');
    }
    if let Some(origin) = problem.first() {
        write_origin(r#","first":"#, origin, out);
    }
    out.push(b'}');
}

/// Opens an object, and writes its `file`, `line` and `record`.
fn write_place(file: &str, line: Option<u64>, record: u64, out: &mut Vec<u8>) {
    let mut number = itoa::Buffer::new();
    append([r#"{"file":"#], out);
    write_text(file, out);
    append([r#","line":"#, line.map_or("null", |line| number.format(line))], out);
    append([r#","record":"#, number.format(record)], out);
}

fn write_origin(key: &str, origin: &Origin, out: &mut Vec<u8>) {
    append([key], out);
    write_place(&origin.file, origin.line, origin.record, out);
    out.push(b'}');
}

fn write_grid(key: &str, grid: &Grid, out: &mut Vec<u8>) {
    append([key, "\"", &grid.to_line(), "\""], out);
}

fn write_text(text: &str, out: &mut Vec<u8>) {
    if needs_escapes(text.as_bytes()) {
        serde_json::to_writer(out, text).expect("memory takes any bytes");
    } else {
        append(["\"", text, "\""], out);
    }
}

fn needs_escapes(text: &[u8]) -> bool {
    has_any(text, |lanes| between(lanes, 0, b' ' - 1) | any_of(lanes, *b"\"\\"))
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
        if self.is_open {
            return out.write_all(bytes);
        }
        self.is_open = true;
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
