//! What programs print when they have no grid to give.

use crate::grid::Value;
use crate::text::is_among;

/// The longest value that can be a flag or a count.
pub(crate) const SHORT: usize = 12;

/// What programs and spreadsheets write where they have no value.
pub(crate) fn is_null_word(text: &[u8]) -> bool {
    const WORDS: [&str; 19] = [
        "none", "null", "nan", "na", "n/a", "<na>", "inf", "error", "[]", "#n/a", "#num!", "#value!", "#ref!",
        "#div/0!", "#name?", "#null!", "#spill!", "#calc!", "#error!",
    ];
    is_among(text, &WORDS)
}

/// Whether a value in a column of grids is more than `N/A` or `no solution found`.
pub(crate) fn stands_for_a_grid(value: Value<'_>) -> bool {
    value.text.trim_ascii().len() > SHORT && !is_failure_word(value.text)
}

/// What a solver prints in place of a grid, such as `timeout` or `(No solution)`.
pub(crate) fn is_failure_word(text: &[u8]) -> bool {
    const WORDS: [&str; 14] = [
        "timeout",
        "timed out",
        "no solution",
        "no solutions",
        "no solution found",
        "no solution exists",
        "unsolvable",
        "unsat",
        "error",
        "failed",
        "failure",
        "none",
        "null",
        "nan",
    ];
    let is_kept = |byte: &u8| !(b"()[]{}<>\"'.!".contains(byte) || byte.is_ascii_whitespace());
    let word = text.iter().position(is_kept).zip(text.iter().rposition(is_kept)).map(|(start, end)| &text[start..=end]);
    word.is_some_and(|word| is_among(word, &WORDS))
}

/// Whether a word of `text` starts with a word of failure, as in `Segmentation fault` or
/// `Error: solver timed out`. `Default set` has none, since its `fault` starts no word.
pub(crate) fn mentions_failure(text: &[u8]) -> bool {
    const WORDS: &[&str] = &[
        "no solution",
        "unsolvable",
        "not possible",
        "impossible",
        "invalid",
        "error",
        "fail",
        "fault",
        "segfault",
        "exception",
        "traceback",
        "panic",
        "abort",
        "timeout",
        "timed out",
        "out of memory",
        "killed",
        "gave up",
        "not found",
        "denied",
        "limit exceeded",
        "terminated",
        "could not",
        "unauthorized",
        "forbidden",
        "too many requests",
    ];
    let mut word_starts = (0..text.len()).filter(|&at| starts_word(text, at));
    word_starts.any(|at| WORDS.iter().any(|word| starts_with_phrase(&text[at..], word)))
}

/// Whether a line above the grids is what a solver printed for its first puzzle, such as
/// `Segmentation fault` or `-1`. With no header under it, it is no title.
pub(crate) fn reports_failure(line: &[u8]) -> bool {
    mentions_failure(line) || line.trim_ascii() == b"-1"
}

/// A capital after a small letter starts a word too, as in `ValueError`.
fn starts_word(text: &[u8], at: usize) -> bool {
    if !text[at].is_ascii_alphabetic() {
        return false;
    }
    let Some(before) = text[..at].last() else { return true };
    !before.is_ascii_alphabetic() || (before.is_ascii_lowercase() && text[at].is_ascii_uppercase())
}

/// In a key or a status, `_` or `-` may stand for the space: `timed_out`.
fn starts_with_phrase(text: &[u8], phrase: &str) -> bool {
    let is_same = |(byte, wanted): (&u8, u8)| match wanted {
        b' ' => matches!(byte, b' ' | b'_' | b'-'),
        letter => byte.eq_ignore_ascii_case(&letter),
    };
    text.len() >= phrase.len() && text.iter().zip(phrase.bytes()).all(is_same)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_of_failure_must_start_a_word() {
        for text in [
            "Segmentation fault",
            "404: Not Found",
            "ValueError: x",
            "timed_out",
            "3 puzzles FAILED",
            "Time limit exceeded",
        ] {
            assert!(mentions_failure(text.as_bytes()), "{text}");
        }
        for text in ["Default set, week 12", "Terror puzzles", "Skilled players", "No. 12", ""] {
            assert!(!mentions_failure(text.as_bytes()), "{text}");
        }
    }
}
