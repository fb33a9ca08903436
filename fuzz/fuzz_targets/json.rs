//! JSON splitting, judged by `serde_json` on the whole document.

#![no_main]

use serde_json::Value;
use sudoku_check::{InputFormat, Options, Verdict};
use sudoku_check_fuzz::{WRONG, expand, one_answer};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [holder, chunk, data @ ..] = data else { return };
    let (start, end): (&[u8], &[u8]) = match holder % 4 {
        0 => (b"[{\xA6},", b"]"),
        1 => (b"{\"data\": [{\xA6},", b"]}"),
        2 => (b"{\"id\": 1, \xA6}\n{\"id\": 2, \xA6}\n", b""),
        _ => (b"{\n\xA6\n}\n", b""),
    };
    let text = expand(&[start, data, end].concat());
    let (summary, _) = one_answer(&text, &Options::default(), *chunk);

    let Ok(document) = serde_json::from_slice::<Value>(&text) else { return };
    if let Some(records) = document.as_array().or(document["data"].as_array())
        && summary.complete
    {
        // Another list in the same object is an input of its own.
        let found = (summary.inputs[0].format, summary.inputs[0].records);
        assert_eq!(found, (InputFormat::Json, records.len() as u64), "\"{}\"", text.escape_ascii());
        let has_wrong_grid = records.iter().any(|record| record["solution"] == WRONG);
        assert!(!has_wrong_grid || summary.verdict() == Verdict::Invalid, "\"{}\"", text.escape_ascii());
    }
});
