//! Lines that every text format skips: comments and Markdown code fences.

use super::columns::is_null_word;
use crate::grid::likeness::{has_grid_run, looks_like_grid};

/// Whether `line` is a Markdown code fence, such as a model puts around its output.
pub fn is_fence(line: &[u8]) -> bool {
    let language =
        |rest: &[u8]| rest.trim_ascii().iter().all(|byte| byte.is_ascii_alphabetic() || b"`~".contains(byte));
    matches!(line.trim_ascii_start(), [b'`', b'`', b'`', rest @ ..] | [b'~', b'~', b'~', rest @ ..] if language(rest))
}

/// Whether `line` starts with a `#` that stands alone. `#17` and `#N/A` may be data instead.
pub fn is_remark(line: &[u8]) -> bool {
    matches!(line, [b'#'] | [b'#', b' ' | b'\t' | b'\r' | b'\n', ..])
}

/// Whether `line` starts with a `#` and cannot be a damaged record, whatever the columns are.
pub fn is_comment(line: &[u8]) -> bool {
    let first_field = || line.split(|byte| b",;|: \t".contains(byte)).next().unwrap_or(line);
    let has_grid = || has_grid_run(line) || (looks_like_grid(line) && line.iter().any(u8::is_ascii_digit));
    line.starts_with(b"#") && (is_remark(line) || !(is_null_word(first_field()) || has_grid()))
}
