//! Layout detection: any text, with any of the options that steer it.

#![no_main]

use sudoku_check::{Options, Role};
use sudoku_check_fuzz::{expand, one_answer};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, chunk, data @ ..] = data else { return };
    let mut options = Options::default();
    match choice % 12 {
        0 => options.only = Some(Role::Puzzle),
        1 => options.only = Some(Role::Solution),
        2 => options.solution = Some("2".into()),
        3 => options.id = Some("1".into()),
        4 => options.delimiter = Some(b' '),
        5 => options.duplicates = true,
        6 => options.fail_fast = true,
        7 => options.extract = true,
        8 => options.offset = 1,
        _ => {}
    }
    let (summary, findings) = one_answer(&expand(data), &options, *chunk);
    assert_eq!(summary.invalid, findings.len() as u64);
    assert!(summary.records > 0 || !summary.errors.is_empty());
});
