//! Labelled text: whatever follows some sound records, a wrong grid never passes unmentioned.

#![no_main]

use sudoku_check::{InputFormat, Options, Verdict};
use sudoku_check_fuzz::{WRONG, expand, holds, one_answer};

const STARTS: [&[u8]; 6] = [
    b"- \xA0: \x8C\n  \x9C: \x80\n- \xA0: \x8C\n  \x9C: \x80\n",
    b"<a>\n<b c='\x80'/>\n<b c='\x80'/>\n",
    b"<a>\n<item>\x80</item>\n<item>\x80</item>\n",
    b"a = [\n \"\x80\",\n \"\x80\",\n",
    b"a = [\n (1, '\x8C', '\x80'),\n (2, '\x8C', '\x80'),\n",
    b"a = {\n \x9C: \xAA,\n \x9C: \xAA,\n",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [style, chunk, data @ ..] = data else { return };
    let text = expand(&[STARTS[usize::from(*style) % STARTS.len()], data].concat());
    let (summary, _) = one_answer(&text, &Options::default(), *chunk);
    if summary.verdict() == Verdict::Valid && summary.inputs[0].format == InputFormat::Labelled {
        let is_named = !summary.hints.is_empty() || !summary.inputs[0].unchecked_columns.is_empty();
        assert!(is_named || !holds(&text, WRONG), "\"{}\"", text.escape_ascii());
    }
});
