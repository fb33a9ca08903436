use fastrand::Rng;

use super::*;
use crate::grid::{BoxShape, Role, Spelling, Value};
use crate::testing::{PUZZLE, SOLVED, grouped, nested};

fn extracted(text: &str, role: Role, shape: BoxShape) -> Option<String> {
    let mut cells = Vec::new();
    extract(text.as_bytes(), role, Spelling::of(shape), &mut cells).then(|| String::from_utf8(cells).unwrap())
}

fn answer(text: &str) -> Option<String> {
    extracted(&text.replace("$S", SOLVED), Role::Solution, BoxShape::CLASSIC)
}

fn found(text: &str) -> Option<Placement> {
    let found = search(Value::text(text.as_bytes()), Spelling::default());
    assert!(found.is_none() || may_hold_grid(text.as_bytes(), BoxShape::CLASSIC), "the quick look missed {text}");
    found
}

/// `cells` in one of the styles that models write.
fn styled(cells: &[String], shape: BoxShape, random: &mut Rng) -> String {
    let rows = |separator: &str| cells.chunks(shape.side()).map(|row| row.join(separator)).collect::<Vec<_>>();
    let labelled = |label: fn(usize) -> String| {
        rows(" ").iter().zip(1..).map(|(row, n)| label(n) + row).collect::<Vec<_>>().join("\n")
    };
    let boxed = |bar: &str, rule: &str| {
        let row = |row: &[String]| row.chunks(shape.columns()).map(|part| part.join(" ")).collect::<Vec<_>>().join(bar);
        let rows: Vec<String> = cells.chunks(shape.side()).map(row).collect();
        format!(
            "\n{rule}\n{}\n{rule}\n",
            rows.chunks(shape.rows()).map(|band| band.join("\n")).collect::<Vec<_>>().join(&format!("\n{rule}\n"))
        )
    };
    let counted = (1..=shape.side()).map(|n| n.to_string()).collect::<Vec<_>>().join(" | ");
    let in_italics = |row: &[String]| {
        let cell = |(cell, nth): (&String, usize)| if nth % 3 == 1 { cell.clone() } else { format!("*{cell}*") };
        row.iter().zip(0..).map(cell).collect::<Vec<_>>().join(" ")
    };
    match random.usize(..37) {
        0 if shape.side() <= 9 => cells.concat(),
        1 if shape.side() <= 9 => format!("**{}**", cells.concat()),
        2 if shape.side() <= 9 => format!("\n```\n{}\n```\n", rows("").join("\n")),
        3 => format!("[[{}]]", rows(", ").join("], [")),
        4 => boxed(" | ", "------+-------+------"),
        5 => boxed(" │ ", "──────┼───────┼──────"),
        6 => format!("\n|---|---|\n| {} |\n", rows(" | ").join(" |\n| ")),
        7 => format!("$$\\begin{{array}}{{ccc|ccc}}\n{}\n\\end{{array}}$$", rows(" & ").join(" \\\\ \\hline\n")),
        8 => format!("\n{}\n", labelled(|n| format!("Row {n}: "))),
        9 => format!("\n{}\n", labelled(|n| format!("- **Row {n}:** "))),
        10 => format!("\n{}\n", labelled(|n| format!("{n}. "))),
        11 => format!("\n{}\n", labelled(|_| "> ".to_owned())),
        12 => {
            let rows: Vec<String> =
                rows(" | ").iter().zip(1..).map(|(row, n)| format!("| **{n}** | {row} |")).collect();
            format!("\n| | {counted} |\n|---|---|\n{}\n", rows.join("\n"))
        }
        13 => format!("\n| {counted} |\n|---|---|\n| {} |\n", rows(" | ").join(" |\n| ")),
        14 if shape.side() <= 9 => format!("\n{}\n", labelled(|n| format!("{}: ", char::from(b'@' + n as u8)))),
        15 if shape.side() <= 16 => {
            let rows = cells
                .chunks(shape.side())
                .map(|row| format!("**{}**", row.join("** & **")).replace("**3**", "\\color{red}{3}"));
            format!("\n{}\n", rows.collect::<Vec<_>>().join(" \\\\[2pt]\n"))
        }
        16 => format!("\n{}<|im_end|>", rows(" ").join("\n")),
        17 => format!("\n{} ✓\n", rows(" ").join(" ✔️\n")),
        18 => format!("<br>{}<br/>", rows(" ").join("<br>")),
        19 => format!("\n╔═══╗\n║ {} ║\n╚═══╝\n", rows(" ").join(" ║\n║ ")),
        20 => format!("\n*-------*\n! {} !\n*-------*\n", rows(" ").join(" !\n! ")),
        21 => format!("\n{}\n", cells.chunks(shape.side()).map(in_italics).collect::<Vec<_>>().join("\n")),
        22 => format!("\n{}\n", rows(random.choice(["\u{202F}", "\u{3000}", "、", "，"]).unwrap()).join("\n")),
        23 => format!("\n{}\n", labelled(|n| format!("第{n}行："))),
        24 => format!("\n{}\n", labelled(|n| format!("**Строка {n}:** "))),
        25 => format!("\n{}\n", labelled(|n| format!("Fila {n} - "))),
        26 => format!("\n{}\n", labelled(|n| format!("{} Zeile: ", ["Die", "Eine"][n % 2]))),
        27 => {
            let rows: Vec<String> = rows(", ").iter().zip(1..).map(|(row, n)| format!("\"row{n}\": [{row}]")).collect();
            format!("{{{}}}", rows.join(", "))
        }
        28 if shape.side() <= 9 => {
            let heading = counted.replace(" |", "");
            format!("\n  {heading}\n{}\n  {heading}\n", labelled(|n| format!("{n} ")))
        }
        29 if shape.side() <= 9 => format!("\n{}\n", labelled(|n| format!("{} | ", char::from(b'`' + n as u8)))),
        30 => format!("\n{}\n", labelled(|n| format!("{n}. Row {n}: "))),
        31 => format!("\n{}\n", labelled(|n| format!("{n}. Zeile: "))),
        32 => format!("\n{}\n", labelled(|n| format!("Row {}: ", char::from(b'@' + n as u8)))),
        33 => format!("\n{}\n", labelled(|n| format!("Row {n} → "))),
        34 => format!("\n{} # row 9\n", rows(" ").join(" # a row\n")),
        35 if shape.side() <= 9 => {
            let heading = counted.replace(" |", "");
            format!("\n  {heading}\n{}\n", labelled(|n| format!("{} ", char::from(b'@' + n as u8))))
        }
        _ => format!("\n{}\n", rows(" ").join("\n")),
    }
}

fn sentences(random: &mut Rng) -> String {
    const SENTENCES: [&str; 7] = [
        "Step 1: row 3 needs 4, 5 and 9.\n",
        "So r1c2 is 5 in this 9x9 grid. ",
        "Each of 1-9 appears once... right?\n\n",
        "Attempt 2\nHmm, no. ",
        "Confidence: 0.95, or about 95% overall. ",
        "---\n## Result\n",
        "2 checks done — voilà! ",
    ];
    (0..random.usize(..4)).map(|_| SENTENCES[random.usize(..SENTENCES.len())]).collect()
}

#[test]
fn a_grid_comes_back_exactly_as_it_was_put_in() {
    for seed in 0..3000 {
        let random = &mut Rng::with_seed(seed);
        let shape = BoxShape::USUAL[random.usize(..12) % 7 * usize::from(random.bool())];
        let mut grid = |least: usize| {
            let values: Vec<usize> = (0..shape.cells())
                .map(|cell| if cell == 1 { least } else { random.usize(least.max(1 - cell.min(1))..=shape.side()) })
                .collect();
            let decoded: String =
                values.iter().map(|&value| char::from_digit(value as u32, 36).unwrap().to_ascii_uppercase()).collect();
            (styled(&values.iter().map(usize::to_string).collect::<Vec<_>>(), shape, random), decoded)
        };
        let ((draft, _), (text, cells), (puzzle, clues)) = (grid(1), grid(1), grid(0));
        let [before, after] = [(); 2].map(|()| sentences(random));
        let response = match random.usize(..5) {
            0 => format!("<think>{before}Try {draft}</think>So it is {text}.\nDone. {after}"),
            1 => format!("Try {draft} or so.\n{before}<Answer>{text}</Answer>{after}Not {draft}"),
            2 => format!("Try {draft}</think>{before}<answer>{text}"),
            3 => format!("{before}Answer 2: {text}\nDone. <think>{after}Or {draft}"),
            _ => format!("First {draft} but no. {before}Finally: {text}"),
        };
        assert_eq!(extracted(&response, Role::Solution, shape), Some(cells), "seed {seed}: {response}");
        let prompt = format!("{before}Solve {puzzle}\nAn answer looks like {draft}.\nGo. {after}");
        assert_eq!(extracted(&prompt, Role::Puzzle, shape), Some(clues), "seed {seed}: {prompt}");
    }
}

#[test]
fn nothing_is_padded_cut_or_taken_from_a_draft() {
    let rows = grouped(SOLVED, 9, "\n");
    for (text, cells) in [
        (format!("It is {}.", &SOLVED[..80]), Some(80)),
        (format!("{}\n2 checks done.", &SOLVED[..80]), Some(80)),
        (format!("First $S but finally {}", &SOLVED[..41]), Some(41)),
        ("<answer>$S 1</answer>".to_owned(), Some(82)),
        (format!("{rows}\n123456789"), Some(90)),
        (format!("{rows}\n\n123456789"), Some(81)),
        ("$S\n<answer>no idea</answer>".to_owned(), None),
        ("<think>$S".to_owned(), None),
        ("$S</think>No idea.".to_owned(), None),
        (format!("Like {}.", "*".repeat(81)), None),
    ] {
        assert_eq!(answer(&text).map(|cells| cells.len()), cells, "{text}");
    }
}

#[test]
fn cells_that_count_up_are_not_taken_for_labels() {
    let answer = |text: &str| extracted(text, Role::Solution, BoxShape::of_side(4).unwrap()).unwrap();
    let table = "| 1 | 2 | 3 | 4 |\n|---|---|---|---|\n| 2 | 1 | 4 | 3 |\n| 3 | 4 | 1 | 2 |\n| 4 | 3 | 2 | 1 |";
    assert_eq!(answer(table), "1234214334124321");
    assert_eq!(answer("1 2 3 4 1\n2 3 4 1 2\n3 4 1 2 3\n4 1 2 3 4").len(), 20);
    assert_eq!(answer(&"1234\n".repeat(5)).len(), 20);
    assert_eq!(answer("1. 1234\n2. 3412\n3. 2143\n4. 4321\n5. 1234").len(), 20);
}

#[test]
fn a_last_dot_is_a_blank_only_among_other_dots() {
    let dotted = format!("{}.", &PUZZLE.replace('0', ".")[..80]);
    for text in [format!("Solve {dotted}"), format!("Solve {dotted}. Thanks")] {
        assert_eq!(extracted(&text, Role::Puzzle, BoxShape::CLASSIC).as_ref(), Some(&dotted));
    }
}

#[test]
fn chat_messages_give_the_last_puzzle_and_the_last_answer() {
    let chat = format!(
        r#"[{{"role": "user", "content": "Solve {PUZZLE}"}}, {{"role": "assistant", "content": "{SOLVED}"}},
            {{"role": "user", "content": "Sure?"}}, {{"role": "assistant", "content": "No."}}]"#
    );
    assert_eq!(extracted(&chat, Role::Puzzle, BoxShape::CLASSIC).as_deref(), Some(PUZZLE));
    assert_eq!(answer(&chat), None);
    let choices = r#"[{"index": 0, "message": {"role": "assistant", "content": "\u003cthink>$S"}}]"#;
    assert_eq!(answer(choices), None);
    assert_eq!(answer(&choices.replace("think", "answer")).as_deref(), Some(SOLVED));
    assert_eq!(answer(&chat.replace("No.", "Yes, $S")).as_deref(), Some(SOLVED));
}

#[test]
fn a_grid_is_found_in_any_spelling() {
    let labelled: String =
        grouped(SOLVED, 9, " ").split(' ').zip(1..).map(|(row, n)| format!("R{n}:{row}\n")).collect();
    for blank in ["null", "None", "-1", "\"\"", "\"*\"", "x", "0.0"] {
        assert_eq!(found(&nested(PUZZLE).replace('0', blank)), Some(Placement::Apart), "{blank}");
    }
    let wrong = grouped(&"123456789".repeat(9), 1, " ");
    for text in [&labelled, &wrong, &PUZZLE.replace('0', "o"), &grouped(&PUZZLE.replace('0', "."), 3, "|")] {
        assert_eq!(found(&format!("see\n{text}")), Some(Placement::Apart), "{text}");
    }
    for text in [format!("hard{SOLVED}"), format!("1.5{PUZZLE}"), format!("hard{}", grouped(SOLVED, 1, " "))] {
        assert_eq!(found(&text), Some(Placement::Glued), "{text}");
    }
}

#[test]
fn figures_are_no_grids() {
    let random = &mut Rng::with_seed(1);
    let kinds: [fn(&mut Rng) -> String; 7] = [
        |random| format!("{:.4}", random.f64()),
        |random| format!("{:.1}", random.f64()),
        |random| random.u32(..50_000).to_string(),
        |random| random.u32(100..1000).to_string(),
        |random| random.u8(..2).to_string(),
        |random| format!("{:032x}", random.u128(..)),
        |random| format!("2024-01-0{} 03:04:0{}", random.u8(1..9), random.u8(..9)),
    ];
    for count in 1..200 {
        for (kind, separator) in kinds.iter().flat_map(|kind| [(kind, ", "), (kind, " ")]) {
            let text = (0..count).map(|_| kind(random)).collect::<Vec<_>>().join(separator);
            assert_eq!(found(&text), None, "{text}");
        }
        assert_eq!(found(&format!("{}{}", random.u128(..), random.u128(..))), None);
        assert_eq!(found(&format!("[101, 2054, 2003, 1037, 102{}]", ", 0".repeat(count))), None);
    }
}

/// A quadratic step would take hours on these.
#[test]
fn megabytes_from_a_model_that_looped() {
    for token in [
        "1 ",
        "1",
        "<think>",
        "<answer>",
        "</think>",
        "* ",
        "1 2 3 4 5 6 7 8 9\n",
        "Row 1: ",
        "---\n",
        "0\n---\n",
        "1. No\n\n",
        "\\color{",
        "<br>",
        "{\"a\": [1], ",
        "Zeile: 1 2 3 4 5 6 7 8\nA\n",
        "- - - - - - - - -\n",
    ] {
        let text = token.repeat((1 << 20) / token.len());
        assert!(answer(&text).is_none_or(|cells| cells.len() != 81) && found(&text).is_none(), "{token}");
    }
}

#[test]
fn a_puzzle_is_found_whatever_letter_its_blank_is_and_wherever_it_starts() {
    for blank in 'a'..='z' {
        for words in 0..16 {
            let text = format!("{}{} as given", "this ".repeat(words), PUZZLE.replace('0', &blank.to_string()));
            assert!(found(&text).is_some(), "{text}");
        }
    }
}

#[test]
fn a_chat_that_is_not_valid_json_gives_no_answer() {
    let chat = r#"[{"role": "user", "content": "Is it $S"}, {"role": "assistant", "content": "No", "score": NaN}]"#;
    assert_eq!(answer(chat), None);
    assert_eq!(answer(chat.trim_end_matches(']')), None);
    assert_eq!(answer(&chat.replace("No", "$S")).as_deref(), Some(SOLVED));
}

#[test]
fn a_puzzle_that_got_no_reply_has_no_answer() {
    let has_answer = |last: &str| {
        let chat =
            format!(r#"[{{"role": "assistant", "content": "{SOLVED}"}}, {{"role": "user", "content": "{last}"}}]"#);
        find_answer(Value::text(chat.as_bytes()), Spelling::default(), Context::default(), &mut Vec::new()).is_some()
    };
    assert!(has_answer("Thanks"));
    assert!(!has_answer(PUZZLE));
}

#[test]
fn a_check_under_the_answer_is_no_second_answer() {
    let cell = |row: usize, column: usize| &SOLVED[9 * row + column..][..1];
    let listed = |label: &str, units: usize, cell: &dyn Fn(usize, usize) -> String| -> String {
        let unit = |unit: usize| (0..9).map(|nth| cell(unit, nth)).collect::<Vec<_>>().join(" ");
        (0..units).map(|nth| format!("{label} {}: {} ✓\n", nth + 1, unit(nth))).collect()
    };
    for check in [
        listed("Kolom", 9, &|unit, nth| cell(nth, unit).to_owned()),
        listed("Vak", 9, &|unit, nth| cell(unit / 3 * 3 + nth / 3, unit % 3 * 3 + nth % 3).to_owned()),
        listed("Row", 9, &|_, nth| (nth + 1).to_string()),
        listed("Row", 5, &|unit, nth| cell(unit, nth).to_owned()),
    ] {
        assert_eq!(answer(&format!("It is $S.\nCheck:\n{check}")).as_deref(), Some(SOLVED), "{check}");
    }
    let cut = listed("Zeile", 6, &|unit, nth| cell(8 - unit, nth).to_owned());
    assert_eq!(answer(&format!("A draft: $S.\nNo:\n{cut}")).map(|cells| cells.len()), Some(54));
}

#[test]
fn spaced_dashes_are_a_row_of_blanks_only_where_that_completes_a_grid() {
    let (dashes, rows) = ("- - - - - - - - -", grouped(&PUZZLE.replace('0', "-"), 9, "\n"));
    let rows: Vec<String> = rows.lines().map(|row| grouped(row, 1, " ")).collect();
    let puzzle =
        |lines: &[String]| extracted(&format!("Solve:\n{}\nGo.", lines.join("\n")), Role::Puzzle, BoxShape::CLASSIC);
    for row in [0, 4, 8] {
        let (mut blanked, mut ruled) = (rows.clone(), rows.clone());
        blanked[row] = dashes.to_owned();
        ruled.insert(row, dashes.to_owned());
        assert_eq!(puzzle(&blanked), Some(blanked.concat().replace(' ', "")));
        assert_eq!(puzzle(&ruled), Some(rows.concat().replace(' ', "")));
    }
}

#[test]
fn a_chat_is_a_chat_however_it_was_saved() {
    for chat in [
        "[{'role': 'assistant', 'reasoning_content': '$S', 'content': 'No idea.', 'refusal': None}]",
        r#"[{"role": "User", "content": "Is it $S"}, {"type": "function_call"}, {"role": "assistant", "content": "No idea"}]"#,
        r#"[{"type": "reasoning", "text": "$S"}, {"type": "text", "text": "No idea."}]"#,
        r#"[{"content": {"role": "model", "parts": [{"text": "$S", "thought": true}, {"text": "No idea."}]}}]"#,
    ] {
        assert_eq!(answer(chat), None, "{chat}");
        assert_eq!(answer(&chat.replace("No idea", "It is $S")).as_deref(), Some(SOLVED), "{chat}");
    }
}
