//! JSON of any shape: a wrong solution never passes wherever it lies, and a split is JSON again.

#![no_main]

use serde_json::{Value, json};
use sudoku_check::{Finding, Input, Options, Validator, Verdict};
use sudoku_check_fuzz::{SOLVED, WRONG, one_answer};

const KEYS: [&str; 8] = ["easy", "hard", "no1", "no2", "no3", "puzzles", "data", "name"];

/// The value that the next bytes stand for.
fn value(bytes: &mut impl Iterator<Item = u8>, depth: usize) -> Value {
    let byte = bytes.next().unwrap_or(0);
    let children = if depth < 12 { byte / 8 % 5 } else { 0 };
    match byte % 8 {
        0 => json!({"solution": SOLVED}),
        1 => json!({"solution": WRONG}),
        2 => json!(SOLVED),
        3 => [json!(null), json!(7), json!("a, \"word\"]")][usize::from(byte) % 3].clone(),
        4 | 5 => (0..children).map(|_| value(bytes, depth + 1)).collect(),
        _ => {
            (0..children).map(|_| (KEYS[usize::from(bytes.next().unwrap_or(0) % 8)], value(bytes, depth + 1))).collect()
        }
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [chunk, data @ ..] = data else { return };
    let document = value(&mut data.iter().copied(), 0);
    let text = if chunk % 2 == 0 { document.to_string() } else { format!("{document:#}") };
    let (summary, _) = one_answer(text.as_bytes(), &Options::default(), *chunk);
    assert!(!text.contains(WRONG) || summary.verdict() != Verdict::Valid, "{document}");

    let (mut valid, mut findings) = (Vec::new(), Vec::<Finding>::new());
    let validator = Validator::new(&Options::default()).valid_out(&mut valid);
    let split = validator.run([Input::reader("in", text.as_bytes())], &mut findings);
    if split.is_ok_and(|summary| summary.complete && summary.valid > 0) {
        let kept: Value = serde_json::from_slice(&valid).unwrap_or_else(|error| panic!("{error}: {document}"));
        assert!(!findings.is_empty() || kept == document, "{document}");
    }
});
