//! Lines that every text format skips, and the damage that none may skip.

use crate::columns::is_null_word;
use crate::grid::likeness::{has_grid_run, looks_like_grid};
use crate::grid::{Spelling, Value, is_cell};
use crate::prose::search;

/// Whether `text` has what a crashed writer leaves: a page that was never filled.
pub fn has_nul_run(text: &[u8]) -> bool {
    memchr::memchr(0, text).is_some_and(|first| memchr::memmem::find(&text[first..], &[0; 16]).is_some())
}

/// Whether `line` is a Markdown code fence, such as a model puts around its output.
pub fn is_fence(line: &[u8]) -> bool {
    let language =
        |rest: &[u8]| rest.trim_ascii().iter().all(|byte| byte.is_ascii_alphabetic() || b"`~".contains(byte));
    matches!(line.trim_ascii_start(), [b'`', b'`', b'`', rest @ ..] | [b'~', b'~', b'~', rest @ ..] if language(rest))
}

/// Whether `line` starts with a `#` or `//` that stands alone. `#17` and `#N/A` may be data instead.
#[inline]
pub fn is_remark(line: &[u8]) -> bool {
    matches!(line, [b'#', rest @ ..] | [b'/', b'/', rest @ ..] if rest.first().is_none_or(u8::is_ascii_whitespace))
}

/// Whether `line` starts with `#` or `//` and cannot be a damaged record, whatever the columns are.
#[inline]
pub fn is_comment(line: &[u8], spelling: Spelling) -> bool {
    let first_field = || line.split(|byte| b",;|: \t".contains(byte)).next().unwrap_or(line);
    let is_like_grid = || looks_like_grid(Value::text(line), spelling) && line.iter().any(u8::is_ascii_digit);
    let may_be_data = || is_null_word(first_field()) || has_grid_run(line, spelling.shape) || is_like_grid();
    matches!(line, [b'#', ..] | [b'/', b'/', ..])
        && (is_remark(line) || !may_be_data())
        && !has_nul_run(line)
        && !has_swallowed_record(line, spelling)
}

/// Whether `line` is a comment that lost its newline, so that the next record is stuck to its last
/// letter or digit: `# made by solver4839…`. A grid that was commented out stands apart.
pub fn has_swallowed_record(line: &[u8], spelling: Spelling) -> bool {
    let cells = spelling.shape.cells();
    if line.len() <= cells || !matches!(line, [b'#', ..] | [b'/', b'/', ..]) {
        return false;
    }
    let has_grid = |text: &[u8]| search(Value::text(text), spelling.suited_to(text)).is_some();
    let ends_with_stuck_grid = |word: &[u8]| {
        let Some(start) = word.len().checked_sub(cells).filter(|&start| start > 0) else { return false };
        word[start - 1].is_ascii_alphanumeric() && has_grid(&word[start..])
    };
    let mut words = line.split(|&byte| !is_cell(byte) && !byte.is_ascii_alphanumeric());
    // A record may also open with a quote or a bracket: `# note{"solution": …` or `# note"4839…`.
    let opens_stuck_record = |at: usize| {
        let opens_record = match line[at..] {
            [b'{', b'"', ..] | [b'[', b'[' | b'"', ..] => true,
            [b'"' | b'[', cell, ..] => is_cell(cell),
            _ => false,
        };
        opens_record && line[at - 1].is_ascii_alphanumeric()
    };
    words.any(ends_with_stuck_grid)
        || (1..line.len()).find(|&at| opens_stuck_record(at)).is_some_and(|at| has_grid(&line[at..]))
}
