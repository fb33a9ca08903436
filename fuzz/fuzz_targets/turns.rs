//! Pairs in turn and remarks: whatever follows some sound records, a wrong grid never passes unmentioned.

#![no_main]

use sudoku_check::{Options, Verdict};
use sudoku_check_fuzz::{WRONG, expand, holds, one_answer};

const RECORDS: [&[u8]; 4] = [b"\x8C\n\x80\n", b"\x8C\n\x80\nIn 1 ms\n", b"No 1\n\x80\nIn 1 ms\n", b"\x90\n\nIn 1 ms\n"];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [style, chunk, data @ ..] = data else { return };
    let text = expand(&[&RECORDS[usize::from(*style) % RECORDS.len()].repeat(8), data].concat());
    let (summary, _) = one_answer(&text, &Options::default(), *chunk);
    if summary.verdict() == Verdict::Valid {
        let is_named = !summary.hints.is_empty() || !summary.inputs[0].unchecked_columns.is_empty();
        assert!(is_named || !holds(&text, WRONG), "\"{}\"", text.escape_ascii());
    }
});
