//! Nine-line grids: whatever follows some sound ones, a wrong grid never passes.

#![no_main]

use sudoku_check::{InputFormat, Options, Verdict};
use sudoku_check_fuzz::{WRONG, expand, holds, one_answer};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [style, chunk, data @ ..] = data else { return };
    let start = [&b"\x90\n\x90\n"[..], b"\x90\n\n\x90\n\n", b"Grid 1\n\x90\nGrid 2\n\x90\n"][usize::from(style % 3)];
    let text = expand(&[start, data].concat());
    let (summary, _) = one_answer(&text, &Options::default(), *chunk);
    if summary.verdict() == Verdict::Valid && summary.inputs[0].format == InputFormat::Blocks {
        assert!(!holds(&text, &WRONG[27..36]), "\"{}\"", text.escape_ascii());
    }
});
