//! The header of a NumPy array, and the rows that it claims.

#![no_main]

use sudoku_check::{Options, Verdict};
use sudoku_check_fuzz::{expand, one_answer};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [chunk, length, data @ ..] = data else { return };
    let Some((header, body)) = data.split_at_checked(usize::from(*length)) else { return };
    // With an odd chunk, the grids are numbers and not strings.
    let body: Vec<u8> = expand(body).iter().map(|byte| byte.wrapping_sub(b'0' * (chunk % 2))).collect();
    let file = [b"\x93NUMPY\x01\0", &[*length, 0][..], header, &body].concat();
    let (summary, _) = one_answer(&file, &Options::default(), *chunk);
    if summary.verdict() == Verdict::Valid {
        let cells = summary.inputs[0].box_shape.cells() as u64;
        assert!(summary.records * cells <= body.len() as u64, "\"{}\"", file.escape_ascii());
    }
});
