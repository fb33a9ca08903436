//! Which columns are written, and that their values stay as they were.

use sudoku_check::ExportFormat::{self, Csv, Json, Jsonl, Npy, Npz, Txt};
use sudoku_check::{HintCode, Input, Options, Role, Verdict, validate};

use super::{csv_of, one_answer, run, settings, text_of};
use crate::support::grids::{fill, pairs};
use crate::support::options;

fn exported(templates: &[&str], columns: &str, format: ExportFormat) -> String {
    text_of(templates, &settings(columns, format, |_| {}), &Options::default())
}

#[track_caller]
fn assert_says(message: &str, words: &str) {
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

#[test]
fn every_column_keeps_its_name_and_its_text() {
    for (input, expected) in [
        ("quizzes,answer,n\n$P,$S,007\n$P,$W,1\n", "quizzes,answer,n\n$P,$S,007\n"),
        ("$S $P easy\n", "solution,puzzle,column3\n$S,$P,easy\n"),
        ("$P\n", "puzzle\n$P\n"),
        ("$R\n", "solution\n$S\n"),
        ("$C\n", "solution\n$S\n"),
        ("id | puzzle | by\n1 | $P | Ann Lee\n", "id,puzzle,by\n1,$P,Ann Lee\n"),
        (
            "solution,note\n$S, x \n$S,\"a \"\"b\"\",\nc\"\n$S,\n",
            "solution,note\n$S, x \n$S,\"a \"\"b\"\",\nc\"\n$S,\n",
        ),
        ("id,solution\n\"#1\",$S\n", "id,solution\n\"#1\",$S\n"),
        (
            "{\"solution\": $L, \"pred\": $L, \"n\": -1e-5, \"tags\": [\"a\", 1]}\n",
            "solution,pred,n,tags\n$S,$S,-1e-5,\"[\"\"a\"\",1]\"\n",
        ),
        ("{\"prompt\": \"Solve $P now\", \"answer\": \"$S\"}\n", "prompt,answer\nSolve $P now,$S\n"),
        (
            "{\"n\": 1, \"meta\": {\"puzzle\": \"$P\", \"solution\": $L, \"k\": 2}}\n",
            "n,meta.puzzle,meta.solution,meta.k\n1,$P,$S,2\n",
        ),
    ] {
        assert_eq!(exported(&[input], "*", Csv), expected, "{input}");
    }
}

#[test]
fn a_hash_in_a_long_note_starts_no_comment() {
    let input = format!("solution,note\n$S,{} #1 fan\n", "word ".repeat(20));
    assert!(exported(&[&input], "note", Csv).ends_with(" #1 fan\"\n"));
}

#[test]
fn a_chat_is_copied_or_gives_its_grids() {
    let chat = r#"{"messages":[{"role":"user","content":"Solve $P"},{"role":"assistant","content":"It is $S"}]}"#;
    let input = format!("{chat}\n");
    assert_eq!(exported(&[&input], "*", Jsonl), input);
    assert_eq!(exported(&[&input], "puzzle,solution", Txt), "$P $S\n");
}

#[test]
fn json_keeps_its_types_and_objects() {
    let input = r#"[{"id": 1, "solution": "$S", "meta": {"a": [1.50, NaN],
        "b": {"c": "x y"}}, "none": {}, "text": "é\n", "big": 123456789012345678901234567890},
        {"id": "2", "solution": "$S", "meta": null, "text": ""}]"#;
    let expected = [
        r#"{"id":1,"solution":"$S","meta":{"a":[1.50,null],"b":{"c":"x y"}},"none":{},"text":"é\n","big":123456789012345678901234567890}"#,
        r#"{"id":"2","solution":"$S","meta":null,"none":null,"text":"","big":null}"#,
    ];
    assert_eq!(exported(&[input], "*", Jsonl), expected.join("\n") + "\n");
    assert_eq!(exported(&[input], "*", Json), format!("[\n{}\n]\n", expected.join(",\n")));
    assert_eq!(exported(&[input], "c=meta.b.c", Jsonl), "{\"c\":\"x y\"}\n{\"c\":null}\n");
    assert_eq!(exported(&["n,solution,e\n1,$S,\n"], "*", Jsonl), "{\"n\":\"1\",\"solution\":\"$S\",\"e\":null}\n");
}

#[test]
fn columns_are_chosen_by_role_name_position_and_property() {
    let input = "Key,quiz,answer,Level\nk,$P,$S,a b\n";
    assert_eq!(exported(&[input], "x=solution,level,#1,@file,puzzle", Csv), "x,Level,Key,file,puzzle\n$S,a b,k,a,$P\n");
    assert_eq!(exported(&[input], "puzzle,Level,note?", Txt), "$P \"a b\" \"\"\n");
    assert_eq!(exported(&["$P\n"], "*,@solution", Csv), "puzzle,solution\n$P,$S\n");
    assert_eq!(exported(&[&"0".repeat(81)], "@solution", Csv), "solution\n\"\"\n");
    assert_eq!(exported(&["solution\n$W\n"], "*", Json), "[\n]\n");
}

#[test]
fn inputs_merge_by_the_names_of_their_columns() {
    let inputs = ["n,puzzle,solution\n1,$P,$S\n", "{\"solution\": $L, \"puzzle\": \"$P\", \"n\": 2}\n"];
    assert_eq!(exported(&inputs, "*", Csv), "n,puzzle,solution\n1,$P,$S\n2,$P,$S\n");
    let inputs = ["n,quiz,answer\n1,$P,$S\n", "$P\n"];
    assert_says(&exported(&inputs, "*", Csv), "b: its columns, \"puzzle\", differ from those of a");
    assert_eq!(exported(&inputs, "puzzle,@solution,n?", Csv), "puzzle,solution,n\n$P,$S,1\n$P,$S,\n");
    assert_says(&exported(&["$S\n", "1234341221434321\n"], "*", Csv), "b: its grids are 4x4, but those of a are 9x9");
}

#[test]
fn what_cannot_be_written_is_refused_by_name() {
    for (input, columns, format, words) in [
        ("puzzle,n\n$P,1\n", "nope", Csv, "asks for \"nope\", and this input has only \"puzzle\", \"n\""),
        ("puzzle,n\n$P,1\n", "solution", Csv, "@solution works it out"),
        ("puzzle,n\n$P,1\n", "rating", Csv, "the property is @rating"),
        ("puzzle,n,n\n$P,1,2\n", "n", Csv, "several columns have that name"),
        ("puzzle,n,n\n$P,1,2\n", "*", Csv, "two columns would be named \"n\""),
        ("puzzle,solution\n$P,$S\n", "*,@solution", Csv, "two columns would be named \"solution\""),
        ("puzzle,solution\n$P,$S\n", "*", Npy, "an .npy file holds one column"),
        ("puzzle,solution\n$P,$S\n", "a/b=puzzle", Npz, "cannot be the name of an array"),
        ("solution\n$S\n", "@clues", Csv, "puzzles"),
    ] {
        assert_says(&exported(&[input], columns, format), words);
    }
    let latin = [fill("solution,by\n$S,Zo").as_bytes(), b"\xEB\n"].concat();
    let export = |format| one_answer(&[&latin], &settings("*", format, |_| {}), &Options::default());
    assert_eq!(export(Csv).unwrap(), [&latin[..]]);
    assert_says(&export(Jsonl).unwrap_err().to_string(), "a:2: \"by\" has a value that is not UTF-8");
}

#[test]
fn a_value_that_has_no_column_is_never_lost() {
    let early = "{\"id\": 1, \"solution\": \"$S\"}\n".repeat(300);
    let late_key = format!("{early}{{\"id\": 2, \"solution\": \"$S\", \"note\": 5}}\n");
    assert_says(&exported(&[&late_key], "*", Csv), "a:301: the first records have no key \"note\"");
    assert_says(&exported(&[&late_key], "*", Csv), "*,note?");
    assert!(exported(&[&late_key], "*,note?", Csv).ends_with("1,$S,\n2,$S,5\n"));
    assert!(exported(&[&late_key], "id", Csv).ends_with("1\n2\n"));
    assert!(
        exported(&[&late_key.replace("2, \"solution\": \"$S", "2, \"solution\": \"$W")], "*", Csv).ends_with("1,$S\n")
    );

    let early = "{\"solution\": \"$S\", \"meta\": {\"a\": 1}}\n".repeat(300);
    let late_member = format!("{early}{{\"solution\": \"$S\", \"meta\": {{\"b\": 2}}}}\n");
    assert!(exported(&[&late_member], "*", Jsonl).ends_with("\"meta\":{\"b\":2}}\n"));

    let wide_row = format!("solution,by\n{}$S,Lee, Ann\n", "$S,Bo\n".repeat(9));
    assert_says(&exported(&[&wide_row], "*", Csv), "a:11: this record has more values than its input has columns");
}

#[test]
fn a_wrong_grid_with_no_role_stops_an_export_only_if_it_is_written() {
    let input = "puzzle,solution,prediction\n$P,$S,$S\n$P,$W,$S\n$P,$S,$W\n";
    for columns in ["*", "puzzle,prediction"] {
        assert_says(&exported(&[input], columns, Csv), "\"prediction\"");
    }
    let (sides, summary) =
        run(&[fill(input).as_bytes()], &settings("puzzle", Csv, |_| {}), &Options::default()).unwrap();
    assert_eq!(sides, [fill("puzzle\n$P\n$P\n").into_bytes()]);
    assert_eq!(summary.inputs[0].unchecked_columns, ["prediction"]);
}

#[test]
fn a_formula_is_guarded_and_that_is_told() {
    let input = fill("solution,by,n\n$S,=1+1,-1e-05\n");
    let export = |format| run(&[input.as_bytes()], &settings("by,n", format, |_| {}), &Options::default()).unwrap();
    let (sides, summary) = export(Csv);
    assert_eq!(sides, [b"by,n\n'=1+1,-1e-05\n"]);
    assert!(
        matches!(&summary.hints[..], [hint] if hint.code == HintCode::GuardedFormula && hint.message.contains("\"by\""))
    );
    assert!(export(Jsonl).1.hints.is_empty());
}

#[test]
fn a_check_reads_every_export_back() {
    let formats = <ExportFormat as strum::VariantArray>::VARIANTS;
    for shape in ["2x2", "2x3", "3x3", "4x4", "5x5"] {
        let recipe = sudoku_check::unstable::Recipe {
            records: 6,
            pairs: true,
            shape: shape.parse().unwrap(),
            ..Default::default()
        };
        let text = crate::support::grids::generated(recipe);
        for (&format, blank) in formats.iter().flat_map(|format| "0.-*".chars().map(move |blank| (format, blank))) {
            let is_array = matches!(format, Npy | Npz);
            let export = settings(if format == Npy { "solution" } else { "*" }, format, |export| {
                export.blank = if is_array { None } else { Some(blank) };
            });
            let (sides, _) = run(&[text.as_bytes()], &export, &Options::default()).unwrap();
            let (back, _) = run(&[&sides[0]], &settings("*", Csv, |_| {}), &Options::default()).unwrap();
            let expected = text.lines().map(|line| if format == Npy { line.split_once(',').unwrap().1 } else { line });
            let back = String::from_utf8(back.concat()).unwrap();
            assert!(
                back.lines().map(|it| it.replace('0', ".")).eq(expected.map(|it| it.replace('0', "."))),
                "{shape} {format:?} {blank}"
            );
        }
    }
}

#[test]
fn arrays_have_the_offset_that_was_asked_for() {
    let pairs = pairs(3, 1);
    let export = settings("puzzle", Npy, |export| export.output_offset = 1);
    let array = &one_answer(&[&csv_of(&pairs)], &export, &Options::default()).unwrap()[0];
    let cells: Vec<u8> = pairs.iter().flat_map(|pair| pair.puzzle.bytes()).map(|digit| digit - b'0' + 1).collect();
    assert!(array.ends_with(&cells) && String::from_utf8_lossy(array).contains("'shape': (3, 81)"));
    let reading = options(|options| (options.offset, options.only) = (1, Some(Role::Puzzle)));
    assert_eq!(validate([Input::reader("x.npy", &array[..])], &reading, &mut ()).unwrap().verdict(), Verdict::Valid);
}

/// The copies fill several groups of rows, and are too many to be encoded before their turn.
#[test]
fn large_outputs_are_the_same_however_the_work_is_divided() {
    let pairs = pairs(4, 2);
    let lines = pairs.iter().zip(["1", "2", "3", "4.5"]).map(|(pair, n)| {
        format!("{{\"solution\": \"{}\", \"n\": {n}, \"text\": \"{}\"}}\n", pair.solution, "x".repeat(3000))
    });
    let input = lines.collect::<String>();
    #[cfg(feature = "parquet")]
    let format = ExportFormat::Parquet;
    #[cfg(not(feature = "parquet"))]
    let format = Jsonl;
    let export = settings("*", format, |export| export.augment = 749);
    let sides = one_answer(&[input.as_bytes()], &export, &Options::default()).unwrap();
    let (back, _) = run(&[&sides[0]], &settings("n", Txt, |_| {}), &Options::default()).unwrap();
    let numbers: Vec<f64> = String::from_utf8_lossy(&back[0]).lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(numbers, [1.0, 2.0, 3.0, 4.5].map(|number| [number; 750]).concat());
}

#[test]
fn every_blank_is_spelt_anew_in_every_format_of_text() {
    let puzzles: String = [".", "_", "-", "0"].map(|blank| fill("$P").replace('0', blank) + ",$S\n").concat();
    let dotted = fill("$P").replace('0', ".");
    for format in [Csv, Txt, Jsonl, Json] {
        let export = settings("*", format, |export| export.blank = Some('.'));
        let text = text_of(&[&format!("puzzle,solution\n{puzzles}")], &export, &Options::default());
        assert_eq!((text.matches(&dotted).count(), text.matches("$S").count()), (4, 4), "{text}");
    }
}
