//! JSON documents whose records lie at any depth.

use serde_json::{Value, json};
use sudoku_check::{Input, Options, Report, ReportFormat, Role, Validator};

use crate::support::grids::{fill, pairs};
use crate::support::{divided, gist, one_answer, options};

/// `G` is a sound record and `B` one with a wrong solution.
fn document(template: &str) -> String {
    let text = template.replace('G', r#"{"puzzle": "$P", "solution": "$S"}"#);
    fill(&text.replace('B', r#"{"puzzle": "$P", "solution": "$W"}"#))
}

fn checked(template: &str, options: &Options) -> Value {
    one_answer(document(template).as_bytes(), options, &[1, 150, 400])
}

/// The paths in a list of inputs or of skipped members.
fn paths(names: impl Iterator<Item = Value>) -> Vec<String> {
    let path = |name: &str| name.split_once(".tmp").unwrap().1.split_once('/').map_or("", |it| it.1).to_owned();
    names.map(|name| path(name.as_str().unwrap())).collect()
}

fn inputs(report: &Value) -> Vec<String> {
    paths(report["summary"]["inputs"].as_array().unwrap().iter().map(|input| input["file"].clone()))
}

#[test]
fn each_collection_is_an_input_named_by_its_path() {
    for (template, expected, names) in [
        (r#"{"v": 2, "a": {"b": [G, B]}}"#, "2 records; 1:repeats", &[""][..]),
        ("{\"packs\": [\n{\"of\": [G]},\n{\"of\": [G,\nB]}]}", "3 records; 4:repeats", &["packs/0/of", "packs/1/of"]),
        (
            r#"[{"lesson": 1, "puzzles": [B]}, {"lesson": 2, "puzzles": [G]}]"#,
            "2 records; 1:repeats",
            &["0/puzzles", "1/puzzles"],
        ),
        (r#"[["$S", "$T", "$S"], ["$T", "$T", "$W"]]"#, "6 records; 1:repeats", &["0", "1"]),
        ("{\"no1\": G,\n\"no2\": B,\n\"no3\": null}", "3 records; 2:repeats; 3:missing-grid", &[""]),
        (r#"{"easy": {"1": G, "2": G}, "hard": {"1": B}}"#, "3 records; 1:repeats", &["easy", "hard"]),
        (r#"{"name": "Mine", "a1": "$S", "a2": "$W", "count": 2}"#, "2 records; 1:repeats", &[""]),
        (r#"{"easy": "$S", "medium": "$T", "hard": "TODO"}"#, "3 records; 1:bad-length,bad-character", &[""]),
        (r#"{"$P": "$T"}"#, "1 records; 1:clue-mismatch", &[""]),
        (r#"{"a": ["$P", "$S"], "b": ["$P", "$T"]}"#, "2 records; 1:clue-mismatch", &[""]),
        (r#"{"daily": B, "easy": [G], "spare": "$S"}"#, "3 records; 1:repeats", &["daily", "easy", "spare"]),
        ("{\"n\": 1, \"of\": [G]}\n{\"n\": 2, \"of\": [B]}\n", "2 records; 2:repeats", &["0/of", "1/of"]),
        (r#"{"puzzle": "$P", "tries": [{"grid": "$S"}, {"grid": "$T"}]}"#, "2 records; 1:clue-mismatch", &[""]),
        (r#"{"start": "$P", "solutions": ["$S", "$T"]}"#, "2 records; 1:clue-mismatch", &[""]),
        (r#"{"$P": ["$S", "$T"]}"#, "2 records; 1:clue-mismatch", &[""]),
        (r#"{"date": "May 1", "easy": G, "hard": B, "editor": "Me"}"#, "2 records; 1:repeats", &[""]),
        (r#"{"users": {"u1": {"name": "x"}}, "of": {"k1": G, "k2": B}}"#, "2 records; 1:repeats", &[""]),
        (r#"{"regions": {"eu": [B]}, "one": [$L]}"#, "2 records; 1:repeats", &["regions/eu", "one"]),
        ("{\"of\": []}\n{\"of\": [B]}\n", "1 records; 2:repeats", &[""]),
        (r#"{"a":{"a":{"a":{"a":{"a":{"a":{"a":{"a":{"a":{"a":{"a":[G, B]}}}}}}}}}}}"#, "2 records; 1:repeats", &[""]),
    ] {
        let report = checked(template, &Options::default());
        assert_eq!((gist(&report), inputs(&report)), (expected.to_owned(), paths_of(names)), "{template}");
    }
}

fn paths_of(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

#[test]
fn a_long_document_may_break_its_line_after_a_key() {
    let text = document(&format!("{{\"bank\":\n[\n{}B\n]}}\n", "G,\n".repeat(999)));
    assert_eq!(gist(&one_answer(text.as_bytes(), &Options::default(), &[])), "1000 records; 1002:repeats");
}

#[test]
fn a_key_is_the_id_of_a_record_that_has_none() {
    let report =
        checked(r#"{"k1": {"id": 7, "solution": "$W"}, "k2": {"solution": "$W"}, "k3": 0}"#, &Options::default());
    let ids: Vec<&Value> = report["findings"].as_array().unwrap().iter().map(|finding| &finding["id"]).collect();
    assert_eq!(ids, ["7", "k2", "k3"]);
}

#[test]
fn what_could_hide_a_record_is_refused() {
    let puzzles_only = options(|it| it.only = Some(Role::Puzzle));
    for (template, code) in [
        (r#"{"easy": {"puzzles": ["$P"], "solutions": ["$T"]}}"#, "ambiguous"),
        (r#"{"start": {"0": "$P", "1": "$P"}, "end": {"0": "$S", "1": "$T"}}"#, "ambiguous"),
        (r#"[{"puzzles": ["$P"]}, {"puzzles": ["TODO"]}]"#, "ambiguous"),
        (r#"[{"puzzles": ["$P"]}, {"puzzles": null}]"#, "ambiguous"),
        (r#"[{"puzzles": ["$P"]}, {"pack": 2, "error": "the generator crashed"}]"#, "ambiguous"),
        (r#"{"easy": {"1": "$P", "2": "$P"}, "hard": {"1": "TODO"}}"#, "ambiguous"),
        (r#"{"puzzle": "$P", "levels": ["$P", "$P"]}"#, "ambiguous"),
        (r#"{"easy": ["$P"], "hard": [{"puzzle": "004300209000"}]}"#, "no-records"),
        (r#"{"easy": {"of": ["$P"]}, "hard": {"of": ["$P"]"#, "corrupt"),
        (r#"{"a1": "$P", "a2": "$P","#, "corrupt"),
        (r#"{"easy": ["$P"], "note": oops}"#, "corrupt"),
        ("{\"of\": [\"$P\"]}\n{\"puzzle\": \"$P\"}\n", "ambiguous"),
    ] {
        let summary = &checked(template, &puzzles_only)["summary"];
        assert_eq!((&summary["complete"], &summary["errors"][0]["code"]), (&json!(false), &json!(code)), "{template}");
    }
}

#[test]
fn a_placeholder_is_a_lost_record_unless_its_name_describes_the_others() {
    for (template, records, invalid) in [
        (r#"{"description": "", "no1": "$S", "no2": "$T", "author": null}"#, 2, 0),
        (r#"{"comment": "timeout", "no1": "$S", "no2": "$T"}"#, 3, 1),
        (r#"{"mon": {"solution": "$S"}, "tue": {"solution": "$T"}, "wed": "N/A"}"#, 3, 1),
        (r#"{"mon": {"solution": "$S"}, "tue": {"solution": "$T"}, "by": "Al"}"#, 2, 0),
    ] {
        let summary = &checked(template, &Options::default())["summary"];
        assert_eq!([&summary["records"], &summary["invalid"]], [records, invalid], "{template}");
    }
}

#[test]
fn lists_with_no_grid_are_named() {
    let template = r#"{"tags": ["a"], "config": {"stop": [""]}, "packs": [{"of": [G]}, {"of": []}]}"#;
    let report = checked(template, &Options::default());
    let mut skipped = paths(report["summary"]["skipped_members"].as_array().unwrap().iter().cloned());
    skipped.sort();
    assert_eq!((gist(&report), skipped), ("1 records".to_owned(), paths_of(&["packs/1", "packs/1/of", "tags"])));
}

#[test]
fn a_list_of_groups_that_has_a_record_in_it_is_one_collection() {
    let groups = r#"{"of": [G]},"#.repeat(5);
    let report = checked(&format!(r#"{{"runs": [{groups} G]}}"#), &Options::default());
    assert_eq!(inputs(&report), [""]);
    assert_eq!((&report["summary"]["records"], &report["summary"]["valid"]), (&json!(6), &json!(1)));
}

/// The valid and the invalid output for some documents.
fn split(documents: &[String], options: &Options) -> Result<[String; 2], String> {
    let (mut valid, mut invalid) = (Vec::new(), Vec::new());
    let inputs = documents.iter().map(|text| Input::reader("in", text.as_bytes()));
    let validator = Validator::new(options).valid_out(&mut valid).invalid_out(&mut invalid);
    validator.run(inputs, &mut Report::new(ReportFormat::Json, Vec::new())).map_err(|error| error.message)?;
    Ok([valid, invalid].map(|bytes| String::from_utf8(bytes).unwrap()))
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("{error}: {text}"))
}

#[test]
fn a_split_keeps_the_shape_of_its_document() {
    for (template, valid, invalid) in [
        (
            r#"{"v": 3, "a": [B, G], "b": [B], "c": "x"}"#,
            r#"{"v": 3, "a": [G], "b": [], "c": "x"}"#,
            r#"{"v": 3, "a": [B], "b": [B], "c": "x"}"#,
        ),
        (
            r#"{"name": "x", "k1": B, "k2": G, "n": 2}"#,
            r#"{"name": "x", "k2": G, "n": 2}"#,
            r#"{"name": "x", "k1": B, "n": 2}"#,
        ),
        (r#"{"daily": B, "a": [G], "weekly": G}"#, r#"{"a": [G], "weekly": G}"#, r#"{"daily": B, "a": []}"#),
        (
            r#"{"columns": ["solution"], "index": ["a", "b", "c"], "data": [["$S"], ["$W"], ["$T"]]}"#,
            r#"{"columns": ["solution"], "index": ["a", "c"], "data": [["$S"], ["$T"]]}"#,
            r#"{"columns": ["solution"], "index": ["b"], "data": [["$W"]]}"#,
        ),
    ] {
        let outputs = split(&[document(template)], &Options::default()).unwrap();
        assert_eq!(outputs.each_ref().map(|text| parsed(text)), [valid, invalid].map(|it| parsed(&document(it))));
        assert_eq!(split(&[document(template)], &divided(&Options::default(), 1, 2)).unwrap(), outputs);
    }
}

#[test]
fn documents_share_an_output_only_if_nothing_would_be_lost() {
    let run =
        |templates: &[&str]| split(&templates.iter().map(|it| document(it)).collect::<Vec<_>>(), &Options::default());
    let [valid, _] = run(&[r#"{"v": 1, "a": [G, B]}"#, "{\n  \"v\":1,\n  \"a\":[G]\n}"]).unwrap();
    assert_eq!(parsed(&valid), parsed(&document(r#"{"v": 1, "a": [G, G]}"#)));
    assert!(run(&[r#"{"v": 1, "a": [G]}"#, r#"{"v": 2, "a": [G]}"#]).unwrap_err().contains("separate runs"));
    assert!(run(&[r#"{"k1": G, "k2": G}"#, r#"{"k1": G, "k2": G}"#]).unwrap_err().contains("separate runs"));
    assert!(run(&[r#"{"grids": ["$W", "$S"], "ratings": [1, 2]}"#]).unwrap_err().contains("out of step"));
    assert!(run(&[r#"{"of": [G, B], "meta": {"ratings": [1, 2]}}"#]).unwrap_err().contains("out of step"));
}

/// A tree of containers with records at its leaves. With `keeps_wrong` off, it lacks those with a wrong solution.
fn random_tree(random: &mut fastrand::Rng, depth: usize, keeps_wrong: bool, counts: &mut [u64; 2]) -> Value {
    let (children, is_list) = (random.usize(2..5), random.bool());
    let mut values = Vec::new();
    for (nth, pair) in pairs(children, random.u64(..)).into_iter().enumerate() {
        let is_wrong = depth == 0 && random.u8(..4) == 0;
        let value = if depth == 0 {
            counts[usize::from(is_wrong)] += 1;
            json!({"puzzle": pair.puzzle, "solution": if is_wrong { pair.wrong_solution() } else { pair.solution }})
        } else if random.bool() {
            json!({"title": "A, \"pack\" [1]", "inner": random_tree(random, depth - 1, keeps_wrong, counts)})
        } else {
            random_tree(random, depth - 1, keeps_wrong, counts)
        };
        if keeps_wrong || !is_wrong {
            values.push((format!("no{nth}"), value));
        }
    }
    if is_list {
        values.into_iter().map(|(_, value)| value).collect()
    } else {
        Value::Object(values.into_iter().collect())
    }
}

#[test]
fn every_record_of_a_random_tree_is_found_and_split() {
    for seed in 0..40 {
        let tree = |keeps_wrong, counts: &mut [u64; 2]| {
            random_tree(&mut fastrand::Rng::with_seed(seed), seed as usize % 3, keeps_wrong, counts)
        };
        let mut counts = [0; 2];
        let whole = tree(true, &mut counts);
        let text = if seed % 2 == 0 { format!("{whole:#}\n").replace('\n', "\r\n") } else { whole.to_string() };
        let summary = &one_answer(text.as_bytes(), &Options::default(), &[300])["summary"];
        assert_eq!(
            json!([summary["valid"], summary["invalid"], summary["complete"]]),
            json!([counts[0], counts[1], true])
        );
        let [valid, _] = split(std::slice::from_ref(&text), &Options::default()).unwrap();
        assert_eq!(parsed(&valid), tree(false, &mut [0; 2]), "{text}");
    }
}

#[test]
fn the_members_outside_the_collections_have_a_limit() {
    let text = document(&format!(r#"{{"of": [G], {}"z": 0}}"#, r#""a":0,"#.repeat(1_000_000)));
    let report = crate::support::json(text, &Options::default());
    assert!(report["summary"]["errors"][0]["message"].as_str().unwrap().contains("limit of 1,000,000 members"));
}

#[test]
fn a_document_that_is_cut_anywhere_is_no_pass() {
    let whole = fill(r#"[{"day": 0, "easy": {"puzzle": "$P"}, "hard": {"puzzle": "$P"}}]"#);
    let only_puzzles = options(|it| it.only = Some(Role::Puzzle));
    assert_eq!(one_answer(whole.as_bytes(), &only_puzzles, &[])["summary"]["valid"], 2);
    for end in 1..whole.len() {
        let summary = &one_answer(&whole.as_bytes()[..end], &only_puzzles, &[])["summary"];
        assert!(summary["complete"] == false || summary["invalid"] != 0, "{}", &whole[..end]);
    }
}
