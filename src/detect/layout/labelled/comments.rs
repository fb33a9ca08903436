//! Comments, in the few forms that most languages share.

use crate::detect::grids::has_grid_run;
use crate::detect::layout::damage::{has_nul_run, has_swallowed_record};
use crate::detect::layout::skipped_lines::is_comment;
use crate::grid::{BoxShape, Spelling};
use crate::lines::{last_line_start, line_at};

/// A comment beside a grid's row is no longer than this.
const LONGEST_BESIDE_ROW: usize = 300;

/// Whether all of `line` is a comment. A grid in a comment of several lines is checked like any other.
pub fn is_comment_line(line: &[u8], spelling: Spelling) -> bool {
    let line = line.trim_ascii();
    let is_closed_by = |end: &[u8]| memchr::memmem::find(line, end).is_some_and(|at| at + end.len() == line.len());
    let is_marked = match line {
        [b'#', ..] => return is_comment(line, spelling),
        [b'/', b'/', ..] => !has_swallowed_record(line, spelling),
        [b'-', b'-', b' ', rest @ ..] => rest.iter().any(u8::is_ascii_lowercase) || rest.contains(&b'\''),
        [b'/', b'*', ..] => is_closed_by(b"*/"),
        [b'<', b'!', b'-', b'-', ..] => is_closed_by(b"-->"),
        _ => false,
    };
    is_marked && !has_nul_run(line)
}

/// Whether `line` is a comment that has swallowed a record or a run of NULs. All of it is one damaged record.
pub fn is_damaged_comment(line: &[u8], spelling: Spelling) -> bool {
    let line = line.trim_ascii();
    let is_marked = matches!(line, [b'#' | b'/', b' ' | b'/', ..] | [b'-', b'-', b' ', ..]);
    is_marked && (has_swallowed_record(line, spelling) || has_nul_run(line))
}

/// The length of the comment that starts at `at`, between two rows of a grid: `// row 1`. One that hides a grid is none.
#[inline]
pub fn comment_length(text: &[u8], at: usize, shape: BoxShape) -> Option<usize> {
    let rest = &text[at..text.len().min(at + LONGEST_BESIDE_ROW)];
    let length = match rest {
        [b'/', b'/', ..] | [b'#', b' ', ..] => memchr::memchr2(b'\n', b'\r', rest)?,
        [b'/', b'*', ..] => memchr::memmem::find(rest, b"*/")? + 2,
        _ => return None,
    };
    (!has_grid_run(&rest[..length], shape)).then_some(length)
}

/// `line` without a comment at its end.
pub fn without_last_comment(line: &[u8]) -> &[u8] {
    let starts_comment = |at: usize| {
        (at == 0 || line[at - 1].is_ascii_whitespace()) && matches!(line[at..], [b'#', ..] | [b'/', b'/' | b'*', ..])
    };
    &line[..(0..line.len()).find(|&at| starts_comment(at)).unwrap_or(line.len())]
}

/// `text` without the spaces, and the comments to the end of a line, that start it.
pub fn after_comments(mut text: &[u8]) -> &[u8] {
    loop {
        text = text.trim_ascii_start();
        match text {
            [b'#', ..] | [b'/', b'/', ..] => text = &text[line_at(text, 0).next..],
            _ => return text,
        }
    }
}

/// `text` without the spaces and comments that end it.
pub fn before_comments(mut text: &[u8]) -> &[u8] {
    loop {
        text = text.trim_ascii_end();
        let start = last_line_start(text);
        let length = start + without_last_comment(&text[start..]).len();
        if length == text.len() {
            return text;
        }
        text = &text[..length];
    }
}
