//! Grids among words, at every size: nothing is made up, and no text upsets the tags.

#![no_main]

use sudoku_check::{BoxShape, GridRef, Judge, Options};
use sudoku_check_fuzz::{SOLVED, expand};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [size, data @ ..] = data else { return };
    let markup = |&byte: &u8| match byte {
        0xB0 => &b"<think>"[..],
        0xB1 => b"</think>",
        0xB2 => b"<answer>",
        0xB3 => b"</answer>",
        0xB4 => b"Row 1: ",
        0xB5 => b"\n------+------\n",
        0xB6 => b"\\textcolor{red}",
        0xB7 => b"\n1. 4\n2. 8\n3. 3\n4. 9\n",
        0xB8 => b"[{\"role\": \"assistant\", \"content\": \"",
        0xB9 => b"\"}]",
        0xBA => b"[{'role': 'assistant', 'content': '",
        0xBB => b"'}]",
        0xBC => b"<br>",
        0xBD => "\n第1行：".as_bytes(),
        0xBE => b"\n- - - - - - - - -\n",
        _ => &[],
    };
    let word = |byte: &u8| if markup(byte).is_empty() { expand(&[*byte]) } else { markup(byte).to_vec() };
    let text: Vec<u8> = data.iter().flat_map(word).collect();

    let mut options = Options::default();
    options.box_shape = BoxShape::of_side([4, 6, 8, 9, 12, 16, 25][usize::from(size % 7)]);
    let anything = GridRef::Text(&text);
    let mark = Judge::new(&options).mark(anything, Some(anything), Some(anything));
    assert!(mark.parsed || (mark.solved, mark.cell_accuracy()) == (Some(false), Some(0.0)));

    let mut judge = Judge::new(&Options::default());
    let mut is_exact = |parts: &[&[u8]]| {
        judge.mark(GridRef::Text(&parts.concat()), None, Some(GridRef::Text(SOLVED.as_bytes()))).exact == Some(true)
    };
    // JSON's escapes can spell a digit without it.
    let mut bytes = text.iter();
    let has_the_digits = SOLVED.bytes().all(|digit| bytes.any(|&byte| byte == digit)) || text.contains(&b'\\');
    assert!(has_the_digits || !is_exact(&[&text]), "made up: \"{}\"", text.escape_ascii());
    let tagged = is_exact(&[&text, b"</think><answer>", SOLVED.as_bytes(), b"</answer>"]);
    // Text after the start of a chat makes it invalid JSON, which has no answer.
    let is_chat = text.trim_ascii_start().starts_with(b"[");
    // `</think>` does not end an analysis channel.
    let has_analysis =
        text.starts_with(b"analysis") || text.windows(11).any(|it| it.eq_ignore_ascii_case(b"<|channel|>"));
    assert!(tagged || is_chat || has_analysis, "lost: \"{}\"", text.escape_ascii());
    assert!(!is_exact(&[&text, b"</think><answer>I give up."]), "a draft: \"{}\"", text.escape_ascii());
});
