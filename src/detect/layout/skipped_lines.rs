//! Lines that every text format skips.

use super::damage::{has_nul_run, has_swallowed_record};
use super::head::Head;
use crate::detect::Request;
use crate::detect::failure::is_null_word;
use crate::detect::grids::{has_grid_run, holds_grid, longest_spelled_run, looks_like_grid, search};
use crate::grid::tokens::trim;
use crate::grid::{BoxShape, Spelling, Value};
use crate::lines::{has_lone_comment_mark, lines};

/// Whether `line` is a Markdown code fence, such as a model puts around its output.
pub fn is_fence(line: &[u8]) -> bool {
    let language =
        |rest: &[u8]| rest.trim_ascii().iter().all(|byte| byte.is_ascii_alphabetic() || b"`~".contains(byte));
    matches!(line.trim_ascii_start(), [b'`', b'`', b'`', rest @ ..] | [b'~', b'~', b'~', rest @ ..] if language(rest))
}

/// Whether `line` starts with `#` or `//` and cannot be a damaged record, whatever the columns are.
#[inline]
pub fn is_comment(line: &[u8], spelling: Spelling) -> bool {
    let first_field = || line.split(|byte| b",;|: \t".contains(byte)).next().unwrap_or(line);
    let is_like_grid = || looks_like_grid(Value::text(line), spelling) && line.iter().any(u8::is_ascii_digit);
    let may_be_data = || is_null_word(first_field()) || has_grid_run(line, spelling.shape) || is_like_grid();
    matches!(line, [b'#', ..] | [b'/', b'/', ..])
        && (has_lone_comment_mark(line) || !may_be_data())
        && !has_nul_run(line)
        && !has_swallowed_record(line, spelling)
}

/// Whether `line` is blank, bare separators or a code fence.
#[inline]
pub fn is_filler(line: &[u8]) -> bool {
    !line.first().is_some_and(u8::is_ascii_alphanumeric)
        && (trim(line).iter().all(|byte| matches!(byte, b',' | b';' | b'|' | b':' | b' ' | b'\t')) || is_fence(line))
}

/// How many bytes at the start of `head` are comments and blank lines that can be passed over unseen. The last comment
/// is not among them, since it may be a header, and nor is one with a piece of a grid.
pub fn leading_comments(head: Head<'_>, request: Request<'_>) -> usize {
    let has_cells =
        |line: &[u8]| request.spellings().into_iter().any(|spelling| holds_grid(Value::text(line), spelling));
    let is_plain = |line: &[u8]| {
        let may_be_row = longest_spelled_run(line, BoxShape::CLASSIC) >= 4;
        line.is_empty() || (is_comment(line, request.spelling()) && !may_be_row && !has_cells(line))
    };
    let plain = lines(head.whole_lines()).take_while(|line| is_plain(line.text.trim_ascii()));
    plain.filter(|line| !line.text.trim_ascii().is_empty()).last().map_or(0, |last| last.start)
}

/// Whether a line among JSON records is blank, a comment or a code fence.
pub fn is_skipped_in_json(line: &[u8], spelling: Spelling) -> bool {
    let line = trim(line);
    line.is_empty() || is_comment(line, spelling) || is_fence(line)
}

/// `field` without a trailing `# comment`, unless a grid hides in that.
pub fn without_comment(field: &[u8], spelling: Spelling) -> &[u8] {
    let hides_grid =
        |comment| has_grid_run(comment, spelling.shape) || search(Value::text(comment), spelling).is_some();
    match memchr::memchr(b'#', field) {
        Some(at)
            if at >= spelling.shape.cells() && field[at - 1].is_ascii_whitespace() && !hides_grid(&field[at..]) =>
        {
            &field[..at]
        }
        _ => field,
    }
}
