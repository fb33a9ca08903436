//! Python's way of printing a list, which is what pandas writes to CSV.

use super::grammar::Json;
use super::strings::string_end;

/// `[{'role': 'user', 'weight': None}]` as JSON. `None` if `text` is no whole list or dictionary of plain values.
pub(crate) fn from_python(text: &[u8]) -> Option<Vec<u8>> {
    let mut json = Vec::with_capacity(text.len() + 8);
    let mut rest = text.trim_ascii();
    while let Some(&first) = rest.first() {
        let starts_value = matches!(first, b'\'' | b'"' | b'[' | b'{' | b'a' | b'N');
        // NumPy prints the items of an array with no commas between them.
        if starts_value && matches!(json.last(), Some(b'"' | b']' | b'}' | b'l')) {
            json.push(b',');
        }
        let length = match first {
            b'\'' | b'"' => add_string(rest, &mut json)?,
            _ if first.is_ascii_whitespace() => 1,
            _ => add_word_or_mark(rest, &mut json),
        };
        rest = &rest[length..];
    }
    (Json::on_many_lines(&json).value_end(0, 0) == Ok(json.len())).then_some(json)
}

/// Returns how much of `text` it has used.
fn add_word_or_mark(text: &[u8], json: &mut Vec<u8>) -> usize {
    const WORDS: [(&str, &str); 7] = [
        ("None", "null"),
        ("True", "true"),
        ("False", "false"),
        ("nan", "NaN"),
        ("inf", "Infinity"),
        ("array(", ""),
        (")", ""),
    ];
    if let Some((word, in_json)) = WORDS.iter().find(|(word, _)| text.starts_with(word.as_bytes())) {
        json.extend_from_slice(in_json.as_bytes());
        return word.len();
    }
    if text.starts_with(b"dtype=object") {
        json.pop_if(|last| *last == b',');
        return b"dtype=object".len();
    }
    json.push(text[0]);
    1
}

/// `text` starts with a quote. Returns the length of the string, with its quotes.
fn add_string(text: &[u8], json: &mut Vec<u8>) -> Option<usize> {
    let (start, mut at) = (json.len(), 1);
    json.push(b'"');
    while *text.get(at)? != text[0] {
        let (in_json, length): (&[u8], usize) = match text[at..] {
            [b'\\', b'\'', ..] => (b"'", 2),
            [b'\\', b'x', ..] => (b"\\u00", 2),
            // Python escapes only the characters that cannot be printed, so none of them is a cell.
            [b'\\', b'U', _, _, _, _, _, _, _, _, ..] => (b"\\ufffd", 10),
            [b'\\', _, ..] => (&text[at..at + 2], 2),
            [b'"', ..] => (b"\\\"", 1),
            _ => (&text[at..=at], 1),
        };
        json.extend_from_slice(in_json);
        at += length;
    }
    json.push(b'"');
    string_end(json, start).ok().map(|_| at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_as_pandas_and_numpy_print_them_become_json() {
        for (python, json) in [
            (r#"['it\'s "x"\n', "it's\xa0", None]"#, Some(r#"["it's \"x\"\n","it's\u00a0",null]"#)),
            ("[{'a': True}\n {'a': array(['x', 'y'],\n dtype=object)}]", Some(r#"[{"a":true},{"a":["x","y"]}]"#)),
            ("[None None 'x']", Some(r#"[null,null,"x"]"#)),
            ("[{'a': 'cut", None),
            ("['a'] and more", None),
        ] {
            assert_eq!(from_python(python.as_bytes()).as_deref(), json.map(str::as_bytes), "{python}");
        }
    }
}
