//! Chunk cutting and the fast path: a table that starts well, judged by one serial `csv::Reader`.

#![no_main]

use sudoku_check::{InputFormat, Options, Verdict};
use sudoku_check_fuzz::{SOLVED, WRONG, expand, one_answer};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [line_end, chunk, data @ ..] = data else { return };
    let end = ["\n", "\r\n", "\r"][usize::from(line_end % 3)];
    let text = [format!("id,solution,note{end}1,{SOLVED},a{end}").into_bytes(), expand(data)].concat();
    let mut options = Options::default();
    (options.delimiter, options.solution) = (Some(b','), Some("solution".into()));
    let (summary, _) = one_answer(&text, &options, *chunk);

    // The crate knows no comments, and no byte order marks between joined files.
    let is_plain_csv = text.is_ascii() && !text.contains(&b'#');
    if summary.verdict() == Verdict::Valid && is_plain_csv && summary.inputs[0].format == InputFormat::Table {
        let rows = csv::ReaderBuilder::new().flexible(true).from_reader(&text[..]).into_records();
        let solutions: Vec<String> = rows.filter_map(|row| row.unwrap().get(1).map(String::from)).collect();
        assert!(!solutions.iter().any(|solution| solution.contains(WRONG)), "\"{}\"", text.escape_ascii());
    }
});
