//! What programs print when they have no grid to give.
//!
//! | A whole value is | Example | Test |
//! |---|---|---|
//! | Missing | `None`, `N/A` | [`is_missing_word`] |
//! | That, or a spreadsheet's error | `#REF!` | [`is_null_word`] |
//! | A solver's word for no result | `timeout`, `None` | [`is_failure_word`] |
//! | Such a word that is no null | `timeout` | [`is_explicit_failure`] |
//! | Any of these, empty, or still to be written | `TODO` | [`is_placeholder`] |
//!
//! A longer text is judged by the words in it, with [`mentions_failure`].

use crate::grid::Value;
use crate::text::is_among;

/// The longest value that can be a flag or a count.
pub(crate) const SHORT: usize = 12;

/// A solver may return one of these in place of a grid. Anywhere else they only say that there is no value.
const NULLS: &[&str] = &["none", "null", "nan"];

/// What stands around a word that is meant to stand out: `[ERROR]` or `*** timed out ***`.
const FRAME: &[u8] = b"()[]{}<>*!";

/// What pandas, R and people write where a value is missing.
pub(crate) fn is_missing_word(text: &[u8]) -> bool {
    is_among(text, NULLS) || is_among(text, &["na", "n/a", "<na>", "inf", "[]"])
}

/// What programs and spreadsheets write where they have no value, or could not work one out.
pub(crate) fn is_null_word(text: &[u8]) -> bool {
    const ERRORS: &[&str] =
        &["error", "#n/a", "#num!", "#value!", "#ref!", "#div/0!", "#name?", "#null!", "#spill!", "#calc!", "#error!"];
    is_missing_word(text) || is_among(text, ERRORS)
}

/// What pandas, R, SQL or a spreadsheet writes for an empty value beside a grid. There `none` and `inf` may be meant,
/// as a level or a count.
pub(crate) fn is_empty_cell(text: &[u8]) -> bool {
    text.is_empty() || is_among(text, &["nan", "na", "<na>", "null", "n/a", "#n/a"])
}

/// Whether a value in a column of grids is more than `N/A` or `no solution found`.
pub(crate) fn stands_for_a_grid(value: Value<'_>) -> bool {
    value.text.trim_ascii().len() > SHORT && !is_failure_word(value.text)
}

/// What a solver prints in place of a grid, such as `timeout`, `(No solution)` or `None`.
pub(crate) fn is_failure_word(text: &[u8]) -> bool {
    let word = without_frame(text);
    is_among(word, NULLS) || is_explicit_failure(word)
}

/// A failure word that is no null. It means a failure wherever it stands: `status: timeout`, but not `status: none`.
pub(crate) fn is_explicit_failure(text: &[u8]) -> bool {
    const WORDS: &[&str] = &[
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
    ];
    is_among(without_frame(text), WORDS)
}

/// What a solver may print as its whole answer, though a title or a record could have these words among others.
pub(crate) fn is_lone_verdict(line: &[u8]) -> bool {
    is_among(without_frame(line), &["false", "multiple solutions"])
}

/// `text` without the frame, quotes, full stop and spaces around it.
fn without_frame(text: &[u8]) -> &[u8] {
    let is_kept = |byte: &u8| !(FRAME.contains(byte) || b"\"'.".contains(byte) || byte.is_ascii_whitespace());
    match (text.iter().position(is_kept), text.iter().rposition(is_kept)) {
        (Some(start), Some(end)) => &text[start..=end],
        _ => &[],
    }
}

/// What people and programs write where they have no grid. `text` has no quotes around it.
pub(crate) fn is_placeholder(text: &[u8]) -> bool {
    text.trim_ascii().is_empty()
        || is_failure_word(text)
        || is_null_word(text)
        || is_among(text, &["todo", "tbd", "nil", "undefined"])
}

/// The same for a JSON value as it is written. An empty list is none, since settings have many.
pub(crate) fn is_json_placeholder(raw: &[u8]) -> bool {
    match raw {
        [b'"', text @ .., b'"'] => is_placeholder(text),
        _ => is_failure_word(raw),
    }
}

/// Whether a JSON value is `""`, `null` or a failure word. Unlike `"TODO"`, those are what a program leaves.
pub(crate) fn is_failed_json_value(raw: &[u8]) -> bool {
    raw == b"\"\"" || is_failure_word(raw)
}

/// Whether a member of a JSON object says that the object failed: `"status": "timeout"` or `"error": "disk full"`.
pub(crate) fn is_failure_member(key: &[u8], raw: &[u8]) -> bool {
    raw.starts_with(b"\"") && raw != b"\"\"" && (is_failure_word(raw) || is_failure_word(key))
}

/// Whether a word of `text` starts with a word of failure, as in `Segmentation fault` or
/// `Error: solver timed out`. `Default set` has none, since its `fault` starts no word.
pub(crate) fn mentions_failure(text: &[u8]) -> bool {
    const WORDS: &[&str] = &[
        "no solution",
        "unsolvable",
        "not solvable",
        "infeasible",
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
pub(crate) fn is_failure_above_grids(line: &[u8]) -> bool {
    mentions_failure(line) || line.trim_ascii() == b"-1"
}

/// Whether a line of a log is what a solver printed in place of a grid: `Segmentation fault`, `Error: no memory` or
/// `status: timeout`. It may start with a time. `errors: 0` and `difficulty: impossible` are not, and nor is a long
/// sentence.
pub(crate) fn is_failure_in_log(line: &[u8]) -> bool {
    const LONGEST_SENTENCE: usize = 60;
    if starts_with_framed_failure(line) {
        return true;
    }
    let (time, line) = line.split_at(line.iter().take_while(|byte| b"0123456789[]:.,-/ ".contains(byte)).count());
    if !(time.is_empty() || time.contains(&b':')) || !line.first().is_some_and(u8::is_ascii_alphabetic) {
        return false;
    }
    let Some(colon) = line.iter().take(LONGEST_SENTENCE).position(|byte| b":=".contains(byte)) else {
        return line.len() <= LONGEST_SENTENCE
            && !line.starts_with(b"import ")
            && (mentions_failure(line) || is_failure_word(line));
    };
    let (key, value) = (&line[..colon], line[colon + 1..].trim_ascii());
    if is_among(key, &["status", "outcome"]) {
        return is_explicit_failure(value);
    }
    // The numbers in `panicked at main.rs:3:5:` are a place, and count nothing.
    let is_figure = value.first().is_some_and(u8::is_ascii_digit) && !value.ends_with(b":");
    let denies = is_among(value, &["false", "no", "none", "null", "[]", "\"\"", "-"]);
    line[colon] == b':' && !is_figure && !denies && mentions_failure(key)
}

/// `[ERROR] solver crashed`, `(No solution)` or `*** timed out ***`. `[null]` is a list.
fn starts_with_framed_failure(line: &[u8]) -> bool {
    let opening = line.iter().take_while(|byte| FRAME.contains(byte)).count();
    let inside = &line[opening..];
    let length = inside.iter().take_while(|byte| byte.is_ascii_alphabetic() || **byte == b' ').count();
    let is_framed = opening > 0 && inside.get(length).is_some_and(|byte| FRAME.contains(byte));
    is_framed && is_explicit_failure(&inside[..length])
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
    fn each_test_of_a_whole_value_has_its_own_words() {
        let tests = [is_missing_word, is_null_word, is_failure_word, is_explicit_failure, is_placeholder];
        for (text, expected) in [
            ("None", "yyy-y"),
            ("N/A", "yy--y"),
            ("#REF!", "-y--y"),
            ("error", "-yyyy"),
            ("(NaN)", "--y-y"),
            ("*** timed out ***", "--yyy"),
            ("TODO", "----y"),
            ("", "----y"),
            ("easy", "-----"),
        ] {
            let found: String = tests.iter().map(|test| if test(text.as_bytes()) { 'y' } else { '-' }).collect();
            assert_eq!(found, expected, "{text}");
        }
    }

    #[test]
    fn a_null_in_a_log_is_a_failure_only_on_a_line_of_its_own() {
        for line in ["None", "status: timeout", "[ERROR] crashed", "{failed}", "[12:00:01] worker 3 was killed"] {
            assert!(is_failure_in_log(line.as_bytes()), "{line}");
        }
        for line in ["status: none", "status: \"null\"", "[null]", "errors: 0", "\"error\": false", "{error: 0}"] {
            assert!(!is_failure_in_log(line.as_bytes()), "{line}");
        }
    }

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
