//! What the fuzz targets share.

use std::num::NonZeroUsize;

use sudoku_check::{Finding, Input, Options, Summary, Validator, validate};

pub const SOLVED: &str = "483921657967345821251876493548132976729564138136798245372689514814253769695417382";
pub const WRONG: &str = "657291843894673215123584796568347182731928564482165379276839451345716928918452637";
const PUZZLE: &str = "400020650007300021050006003540100900009060108130008040070680004804000700690010302";

/// A fuzzer would never spell a grid, so some bytes stand for grids, rows and names.
pub fn expand(data: &[u8]) -> Vec<u8> {
    let grouped = |grid: &str, size: usize, separator: u8| -> Vec<u8> {
        grid.as_bytes().chunks(size).collect::<Vec<_>>().join(&separator)
    };
    let word = |&byte: &u8| match byte {
        0x80..0x88 => SOLVED.into(),
        0x88..0x8C => WRONG.into(),
        0x8C..0x90 => PUZZLE.into(),
        0x90..0x94 => grouped(SOLVED, 9, b'\n'),
        0x94..0x96 => grouped(WRONG, 9, b'\n'),
        0x96..0x98 => grouped(SOLVED, 1, b','),
        0x98..0x9C => SOLVED[..9].into(),
        0x9C..0xA0 => "solution".into(),
        0xA0..0xA2 => "puzzle".into(),
        0xA2..0xA4 => "id".into(),
        0xA4..0xA6 => "\u{FEFF}".into(),
        0xA6..0xAA => format!("\"solution\":\"{SOLVED}\"").into(),
        0xAA..0xAC => [&b"["[..], &grouped(SOLVED, 1, b','), b"]"].concat(),
        0xAC..0xAE => grouped(PUZZLE, 1, b' '),
        _ => vec![byte],
    };
    data.iter().flat_map(word).collect()
}

/// The outcome for `text`, once it is shown to be the same whole, in ranges of a file, in chunks of
/// a pipe, while splitting, and with every fast path off.
pub fn one_answer(text: &[u8], options: &Options, chunk: u8) -> (Summary, Vec<Finding>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let name = file.path().to_str().unwrap();
    let run = |input: Input<'_>, chunk: usize| {
        let (mut options, mut findings) = (options.clone(), Vec::new());
        (options.chunk_size, options.threads) = (NonZeroUsize::new(chunk), NonZeroUsize::new(1));
        (validate([input], &options, &mut findings).unwrap(), findings)
    };
    let (whole, chunk) = (run(Input::reader(name, text), 1 << 16), 1 + usize::from(chunk));
    assert_eq!(run(Input::reader(name, text), chunk), whole, "a pipe: \"{}\"", text.escape_ascii());
    assert_eq!(run(Input::path(name), chunk), whole, "a file: \"{}\"", text.escape_ascii());
    let (mut slow, mut findings) = (options.clone(), Vec::new());
    slow.no_fast_paths = true;
    let summary = validate([Input::path(name)], &slow, &mut findings).unwrap();
    assert_eq!((summary, findings), whole, "no fast paths: \"{}\"", text.escape_ascii());
    let (mut findings, mut valid) = (Vec::new(), std::io::sink());
    if let Ok(summary) = Validator::new(options).valid_out(&mut valid).run([Input::reader(name, text)], &mut findings) {
        assert_eq!((summary, findings), whole, "a split: \"{}\"", text.escape_ascii());
    }
    whole
}

/// Whether `grid` stands in `text` outside a `#` comment.
pub fn holds(text: &[u8], grid: &str) -> bool {
    let lines = String::from_utf8_lossy(text);
    lines.split(['\r', '\n']).any(|line| line.split('#').next().is_some_and(|data| data.contains(grid)))
}
