//! The places where a grid should stand and does not: after its name, among the items of its list, or on a line like
//! those with grids.

use std::ops::Range;

use super::comments::{after_comments, before_comments};
use super::names::{Frame, Label, REACH, ROW_TAGS, Sign};
use crate::detect::failure::{is_null_word, is_placeholder};
use crate::detect::grids::is_digit_or_dot;
use crate::lines::last_line_start;
use crate::text::is_among;

/// A value that is no grid.
pub struct Vacancy {
    /// Without its quotes.
    pub value: Range<usize>,
    pub end: usize,
}

/// The value that starts at `start` or after some spaces: a string, or else the text up to a comma, a tag or the like.
pub fn value_at(text: &[u8], start: usize) -> Vacancy {
    let text = &text[..text.len().min(start + REACH)];
    let start = start + text[start..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let end_at = |from: usize, is_end: &dyn Fn(u8) -> bool| {
        (from..text.len()).find(|&at| matches!(text[at], b'\n' | b'\r') || is_end(text[at])).unwrap_or(text.len())
    };
    // Python's `"""` is no empty string. The value starts after it.
    if let [b'"', b'"', b'"', rest @ ..] | [b'\'', b'\'', b'\'', rest @ ..] = &text[start..] {
        let first = text.len() - rest.trim_ascii_start().len();
        let end = end_at(first, &|byte| byte == text[start]);
        return Vacancy { value: first..end, end: end + usize::from(text.get(end) == Some(&text[start])) };
    }
    if let Some(&quote @ (b'"' | b'\'' | b'`')) = text.get(start) {
        let end = end_at(start + 1, &|byte| byte == quote);
        return Vacancy { value: start + 1..end, end: end + usize::from(text.get(end) == Some(&quote)) };
    }
    let end = start + text[start..end_at(start, &|byte| b",;<&)}\"".contains(&byte))].trim_ascii_end().len();
    Vacancy { value: start..end, end }
}

/// Whether what follows `name` at `start` is code, as in `puzzle: string;` or `puzzle = bank[i]`, and no lost grid.
pub fn is_code(text: &[u8], name: Label<'_>, start: usize) -> bool {
    const TYPES: [&str; 9] = ["string", "str", "int", "integer", "number", "text", "grid", "board", "array"];
    let vacancy = value_at(text, start);
    let (value, after) = (&text[vacancy.value.clone()], &text[vacancy.end..]);
    if name.sign == Sign::Tag {
        // `<puzzle>` holds other elements.
        let next = after[..after.len().min(REACH)].trim_ascii_start();
        let Some(tag) = next.strip_prefix(b"<") else { return false };
        let tag = tag.split(|byte| !byte.is_ascii_alphabetic()).next().unwrap_or_default();
        return value.is_empty() && !tag.is_empty() && !is_among(tag, &ROW_TAGS);
    }
    let is_quoted = vacancy.end > vacancy.value.end;
    if is_quoted || is_placeholder(value) {
        // Rust has `puzzle: &str`.
        return !is_quoted && name.sign == Sign::Colon && after.starts_with(b"&");
    }
    let first = value.iter().find(|&&byte| byte != b'[');
    let is_identifier = first.is_some_and(|first| first.is_ascii_alphabetic() || b"_$".contains(first));
    let has_punctuation =
        value.iter().any(|byte| b"[(.?".contains(byte)) || after.first().is_some_and(u8::is_ascii_punctuation);
    is_identifier
        && !is_call_with_cells(&text[start..text.len().min(start + REACH)])
        && (name.sign == Sign::Equals || has_punctuation || is_among(value, &TYPES))
}

/// Whether `code` starts as `arrayOf(intArrayOf(5, 3` or `np.array([[]` does.
fn is_call_with_cells(code: &[u8]) -> bool {
    let is_in_calls = |byte: &u8| byte.is_ascii_alphabetic() || byte.is_ascii_whitespace() || b"._([".contains(byte);
    let (calls, rest) = code.split_at(code.iter().position(|byte| !is_in_calls(byte)).unwrap_or(code.len()));
    let brackets = calls.iter().filter(|byte| b"([".contains(byte)).count();
    let has_cells = matches!(rest, [b'0'..=b'9', b',', ..]);
    matches!(calls.last(), Some(b'(' | b'[')) && (has_cells || (brackets > 1 && matches!(rest, [b')' | b']', ..])))
}

/// The value on `line`, if that starts as the lines with grids do, but has only a few cells or a placeholder.
/// `start` is such a beginning without its digits: `INSERT INTO games VALUES(,'`.
pub fn value_on_line(line: &[u8], start: &[u8]) -> Option<Range<usize>> {
    let (before_quote, has_quote) = match start {
        [before @ .., b'"' | b'\''] if !before.trim_ascii().is_empty() => (before, true),
        _ => (start, false),
    };
    let Some(at) = length_without_digits(line, start) else {
        // `VALUES(7,NULL)` has no quote.
        let value = value_at(line, length_without_digits(line, before_quote)?).value;
        return (has_quote && is_null_word(&line[value.clone()]) && !value.is_empty()).then_some(value);
    };
    let length = line[at..].iter().take(REACH).take_while(|byte| !b"\"'`<?&,;)".contains(byte)).count();
    let value = &line[at..at + length];
    let is_cells = value.len() > 3 && value.iter().all(|&byte| is_digit_or_dot(byte));
    let is_blank_line = value.trim_ascii().is_empty() && start.trim_ascii().len() < 2;
    // The same statement with any other string has lost its grid.
    let is_same_statement = has_quote && start.contains(&b'(') && line.trim_ascii_end().ends_with(b");");
    (is_cells || is_same_statement || (is_placeholder(value) && !is_blank_line && !value.starts_with(b" ")))
        .then_some(at..at + length)
}

/// How much of `line` is `start`, with any digits among its bytes.
fn length_without_digits(line: &[u8], start: &[u8]) -> Option<usize> {
    let mut at = 0;
    for &wanted in start {
        at += line[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        if line.get(at) != Some(&wanted) {
            return None;
        }
        at += 1;
    }
    Some(at)
}

/// The next item of a list, if `text` starts right after an item with this frame.
pub fn next_item(text: &[u8], frame: Frame<'_>) -> Option<Vacancy> {
    let near = &text[..text.len().min(REACH)];
    let start_of = |rest: &[u8]| near.len() - rest.len();
    match frame {
        Frame::None => None,
        Frame::Quote(opener) | Frame::Bracket(opener) => {
            let rest = after_comments(near.trim_ascii_start().strip_prefix(b",")?);
            let mut item = value_at(text, start_of(rest));
            let has_same_frame = rest.first() == Some(&opener);
            // `null]` is the last item.
            if !has_same_frame && let Some(closer) = memchr::memchr(b']', &text[item.value.clone()]) {
                item.end = item.value.start + closer;
                item.value.end = item.end;
            }
            let is_word = !item.value.is_empty() && is_placeholder(&text[item.value.clone()]);
            (has_same_frame || is_word).then_some(item)
        }
        Frame::Bullet(bullet) => {
            let line = &near[memchr::memchr2(b'\n', b'\r', near)?..];
            let line = &line[line.iter().take_while(|byte| matches!(byte, b'\n' | b'\r')).count()..];
            let rest = line.strip_prefix(bullet)?;
            rest.first().is_none_or(u8::is_ascii_whitespace).then(|| value_at(text, start_of(rest)))
        }
        Frame::Tag(name) => {
            let rest = near.trim_ascii_start().strip_prefix(b"<")?.strip_prefix(name)?;
            if let Some(after) = rest.trim_ascii_start().strip_prefix(b"/>") {
                return Some(Vacancy { value: start_of(after)..start_of(after), end: start_of(after) });
            }
            let item = value_at(text, start_of(rest.strip_prefix(b">")?));
            Some(Vacancy { end: item.end + closing_tag_length(&text[item.end..], name), ..item })
        }
    }
}

/// The length of `</name>` with the spaces before it, if `text` starts so.
pub fn closing_tag_length(text: &[u8], name: &[u8]) -> usize {
    let near = &text[..text.len().min(REACH)];
    let rest = || near.trim_ascii_start().strip_prefix(b"</")?.strip_prefix(name)?.strip_prefix(b">");
    rest().map_or(0, |rest| near.len() - rest.len())
}

/// The item before one with this frame, if `before` ends with one. It has no grid, or it would have been found.
pub fn previous_item(before: &[u8], frame: Frame<'_>) -> Option<Vacancy> {
    let reach = before.len().saturating_sub(REACH);
    let near = before[reach..].trim_ascii_end();
    let vacancy = |start: usize, end: usize| Vacancy { value: reach + start..reach + end, end: reach + near.len() };
    match frame {
        Frame::None => None,
        Frame::Quote(_) | Frame::Bracket(_) => {
            let item = before_comments(near).strip_suffix(b",")?;
            if let (Frame::Quote(quote), [inside @ .., last]) = (frame, item)
                && *last == quote
            {
                // Python's `"""` closes the grid before, on a line of its own.
                if item.ends_with(&[quote; 3]) && !item.ends_with(&[quote; 6]) {
                    return None;
                }
                let open = memchr::memrchr(quote, inside)?;
                // In `level: "easy", "0043…"` it is the value of a key.
                let is_value = matches!(inside[..open].trim_ascii_end().last(), Some(b':' | b'='));
                return (!is_value).then(|| vacancy(open + 1, inside.len()));
            }
            if let (Frame::Bracket(opener), Some(start)) = (frame, start_of_list(item)) {
                let is_item =
                    item[start] == opener && !matches!(item[..start].trim_ascii_end().last(), Some(b':' | b'='));
                return is_item.then(|| vacancy(start, item.len()));
            }
            let start = item.iter().rposition(|byte| b",( \t\r\n".contains(byte)).map_or(0, |at| at + 1);
            let word = &item[start..];
            (!word.is_empty() && is_placeholder(word)).then(|| vacancy(start, item.len()))
        }
        Frame::Bullet(bullet) => {
            let line_end = memchr::memrchr2(b'\n', b'\r', near)?;
            let above = near[..line_end].trim_ascii_end();
            let start = last_line_start(above);
            let rest = above[start..].strip_prefix(bullet)?;
            let is_item = rest.first().is_none_or(u8::is_ascii_whitespace);
            is_item.then(|| Vacancy { end: reach + above.len(), ..value_at(before, reach + above.len() - rest.len()) })
        }
        Frame::Tag(name) => {
            let inside = near.strip_suffix(b">")?.strip_suffix(name)?.strip_suffix(b"</")?;
            Some(vacancy(memchr::memrchr(b'>', inside)? + 1, inside.len()))
        }
    }
}

/// Where the bracket opens that closes at the end of `text`.
fn start_of_list(text: &[u8]) -> Option<usize> {
    if !matches!(text.last(), Some(b']' | b')' | b'}')) {
        return None;
    }
    let mut depth = 0;
    text.iter().rposition(|byte| {
        depth += i32::from(b"])}".contains(byte)) - i32::from(b"[({".contains(byte));
        depth == 0
    })
}
