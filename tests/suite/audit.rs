//! Uniqueness, clue counts, duplicates and overlaps.

use serde_json::{Value, json};
use sudoku_check::unstable::Recipe;
use sudoku_check::{Input, Matching, Options, ReportFormat, Role, Validator, check_pair};

use crate::support::grids::{disguised, fill, generated, pairs};
use crate::support::{gist, json, one_answer, options, report, report_of};

/// Inputs and references are named `a`, `b` and `x`, `y`.
fn audit(inputs: &[&str], references: &[&str], options: &Options) -> Value {
    let named = |templates: &[&str], names: [&str; 2]| -> Vec<Input<'static>> {
        templates
            .iter()
            .zip(names)
            .map(|(template, name)| Input::reader(name, std::io::Cursor::new(fill(template))))
            .collect()
    };
    let validator = named(references, ["x", "y"]).into_iter().fold(Validator::new(options), Validator::against);
    serde_json::from_str(&report_of(validator, named(inputs, ["a", "b"]), ReportFormat::Json)).unwrap()
}

fn first(report: &Value, finding: usize) -> &Value {
    &report["findings"][finding]["problems"].as_array().unwrap().last().unwrap()["first"]
}

#[test]
fn none_one_or_several_solutions() {
    let padded = |start: &str| format!("{start:.<81}");
    let (stuck, conflicting, open) = (padded("12345678.........9"), padded("11"), padded("5"));
    let report = json(
        fill(&format!("$P\n{stuck}\n{conflicting}\n{open}\n$S\n{}\n", &open[1..])),
        &options(|options| options.unique = true),
    );
    assert_eq!(gist(&report), "6 records; 2:no-solution; 3:clue-conflict; 4:multiple-solutions; 6:bad-length");
    assert_eq!(report["summary"]["inputs"][0]["checks"], json!(["clues", "unique"]));

    let problem = &report["findings"][2]["problems"][0];
    let [one, other] = [0, 1].map(|nth| problem["solutions"][nth].as_str().unwrap());
    assert!(check_pair(&open, one).is_empty() && check_pair(&open, other).is_empty());
    let differences: Vec<[usize; 2]> = (0..81)
        .filter(|&cell| one[cell..=cell] != other[cell..=cell])
        .map(|cell| [cell / 9 + 1, cell % 9 + 1])
        .collect();
    assert!(differences.len() >= 4 && problem["cells"] == json!(differences));
}

#[test]
fn a_wrong_solution_does_not_hide_an_ambiguous_puzzle() {
    let text = fill(&format!("puzzle,solution\n$P,$W\n{0},$W\n{0},$S\n", ".".repeat(81)));
    let report = one_answer(text.as_bytes(), &options(|options| options.unique = true), &[1, 200]);
    assert_eq!(gist(&report), "3 records; 2:repeats; 3:repeats,multiple-solutions; 4:multiple-solutions");
}

#[test]
fn a_finding_has_the_correct_solution_only_if_puzzles_are_solved() {
    let text = fill(&format!("puzzle,solution\n$P,$W\n$P,\n{},$W\n", ".".repeat(81)));
    let correct = |options| [0, 1, 2].map(|nth| json(&text, options)["findings"][nth].get("correct").cloned());
    let (plain, unique) = (Options::default(), options(|options| options.unique = true));
    assert_eq!(correct(&unique), [Some(json!(fill("$S"))), Some(json!(fill("$S"))), None]);
    assert_eq!(correct(&plain), [None, None, None]);
    assert_eq!(report(&text, &unique, ReportFormat::Html).matches("<caption>correct solution").count(), 2);
}

/// A puzzle with each number of clues, and one that cannot be read.
fn with_clues(counts: &[usize]) -> String {
    let solution = fill("$S");
    counts.iter().map(|&clues| format!("{:.<81}\n", &solution[..clues])).collect::<String>() + "123\n"
}

#[test]
fn both_ends_of_a_range_of_clues_count() {
    let report = json(with_clues(&[29, 30, 32, 33]), &options(|options| options.clues = Some(30..=32)));
    assert_eq!(gist(&report), "5 records; 1:clue-count; 4:clue-count; 5:bad-length");
    let messages = [0, 1].map(|nth| &report["findings"][nth]["problems"][0]["message"]);
    assert_eq!(messages, ["the puzzle has 29 clues, fewer than 30", "the puzzle has 33 clues, more than 32"]);
}

#[test]
fn statistics_count_and_chart_the_readable_puzzles() {
    let (text, stats) = (with_clues(&[30, 32, 30, 30, 30]), options(|options| options.stats = true));
    assert_eq!(
        one_answer(text.as_bytes(), &stats, &[1, 200])["summary"]["stats"],
        json!({"clues": {"30": 4, "32": 1}})
    );
    let gist = "5 puzzles have 30 to 32 clues; the median is 30";
    let chart = format!("{gist}\n  30  4  {}\n  31  0\n  32  1  {}\n", "█".repeat(40), "█".repeat(10));
    assert!(report(&text, &stats, ReportFormat::Text).ends_with(&chart));
    let page = report(&text, &stats, ReportFormat::Html);
    assert!(page.contains(gist) && page.contains(r#">32</th><td class="n">1</td><td><i style="width:25%">"#));

    let wide = report(with_clues(&Vec::from_iter(20..80)), &stats, ReportFormat::Text);
    assert!(wide.contains("\n  20-22  3  █") && wide.matches("  3  █").count() == 20, "{wide}");
}

#[test]
fn generated_puzzles_are_unique_and_their_solutions_vary() {
    let text = generated(Recipe { records: 20_000, seed: 9, pairs: true, invalid: 0.0, ..Recipe::default() });
    let strict = options(|options| {
        (options.unique, options.duplicates) = (true, true);
        (options.matching, options.match_on) = (Matching::Equivalent, Some(Role::Solution));
    });
    // There are only 5.5 billion classes, so chance alone can repeat one. Relabelled copies would repeat thousands.
    let gist = gist(&json(text, &strict));
    let findings: Vec<&str> = gist.split("; ").skip(1).collect();
    assert!(gist.starts_with("20000 records") && findings.len() <= 1, "{gist}");
    assert!(findings.iter().all(|finding| finding.ends_with(":duplicate")), "{gist}");
}

#[test]
fn a_duplicate_points_at_the_first_across_inputs_and_spellings() {
    let dotted = fill("$P").replace('0', ".");
    let inputs = [
        "id,puzzle,solution\n\n1,$P,$S\n2,$P,$S\n",
        &format!("{{\"id\": \"z\", \"puzzle\": \"{dotted}\", \"solution\": $W}}"),
    ];
    let report = audit(&inputs, &[], &options(|options| options.duplicates = true));
    assert_eq!(gist(&report), "3 records; 4:duplicate; 1:repeats,duplicate");
    assert_eq!((&report["findings"][0]["id"], &report["findings"][1]["id"]), (&json!("2"), &json!("z")));
    for finding in 0..2 {
        assert_eq!(*first(&report, finding), json!({"file": "a", "line": 3, "record": 1}));
    }
}

#[test]
fn what_counts_as_the_same() {
    let pair = &pairs(1, 4)[0];
    let (puzzle, solution) = (&pair.puzzle, &pair.solution);
    let text = format!(
        "puzzle,solution\n{puzzle},{solution}\n{},{}\n{solution},{solution}\n",
        disguised(puzzle),
        disguised(solution)
    );
    for (matching, match_on, expected) in [
        (Matching::Exact, None, "3 records"),
        (Matching::Equivalent, None, "3 records; 3:duplicate"),
        (Matching::Exact, Some(Role::Solution), "3 records; 4:duplicate"),
        (Matching::Equivalent, Some(Role::Solution), "3 records; 3:duplicate; 4:duplicate"),
    ] {
        let options =
            options(|options| (options.duplicates, options.matching, options.match_on) = (true, matching, match_on));
        assert_eq!(gist(&one_answer(text.as_bytes(), &options, &[1])), expected);
    }
}

#[test]
fn references_are_compared_but_not_reported_on() {
    let report = audit(&["$P,$S\n$P,$S\n"], &["puzzle\n$T\n", "$P,$W\n"], &Options::default());
    assert_eq!(gist(&report), "2 records; 1:overlap; 2:overlap");
    assert_eq!(*first(&report, 1), json!({"file": "y", "line": 1, "record": 1}));
    assert_eq!(report["summary"]["inputs"].as_array().unwrap().len(), 1);
    assert_eq!(gist(&audit(&["$P,$S"], &["$P"], &Options::default())), "1 records; 1:overlap");
}

#[test]
fn what_cannot_be_compared_is_never_no_overlap() {
    let damaged = audit(&["$P,$S"], &["puzzle\n$T\n123\n\"\"\n"], &Options::default());
    assert_eq!(gist(&damaged), "0 records; incomparable@3");
    assert!(damaged["summary"]["errors"][0]["message"].as_str().unwrap().starts_with("2 records"));
    assert_eq!(gist(&audit(&["$P,$S"], &["$S"], &Options::default())), "0 records; incomparable");
    assert_eq!(gist(&audit(&["$P,$S"], &[""], &Options::default())), "0 records; no-records");
    assert_eq!(
        gist(&audit(&["$P,$S", "$S"], &[], &options(|options| options.duplicates = true))),
        "1 records; incomparable"
    );
}

#[test]
fn a_reference_that_could_never_match_is_refused() {
    let refusal = "0 records; incomparable";
    assert_eq!(gist(&audit(&["$P,$S"], &["puzzle,solution\n$S,$P"], &Options::default())), refusal);
    assert_eq!(gist(&audit(&["$P,$S"], &["$S\n$T\n$P"], &Options::default())), refusal);
    let zero_based: String = fill("$S").bytes().map(|digit| char::from(digit - 1)).collect();
    assert_eq!(gist(&audit(&["$S"], &[&zero_based], &Options::default())), refusal);
}

#[test]
fn choices_for_the_inputs_do_not_mislead_a_reference() {
    let chosen = options(|options| {
        (options.puzzle, options.solution, options.delimiter) = (Some("2".into()), Some("1".into()), Some(b';'));
    });
    for reference in ["puzzle,solution\n$P,$S", "$P,$S", "$S;$P;$T"] {
        assert_eq!(gist(&audit(&["$S;$P"], &[reference], &chosen)), "1 records; 1:overlap", "{reference}");
    }
}

#[test]
fn the_summary_says_what_was_compared() {
    let report = audit(&["$P,$S"], &["$P\n$P"], &options(|options| options.matching = Matching::Equivalent));
    let expected = json!({"match": "equivalent", "match_on": "puzzle", "against": [{"file": "x", "records": 2}]});
    assert_eq!(report["summary"]["comparison"], expected);
    assert_eq!(
        report["findings"][0]["problems"][0]["message"],
        "the puzzle also occurs at x:1 (record 1), up to symmetry"
    );
    assert!(audit(&["$P,$S"], &[], &Options::default())["summary"].get("comparison").is_none());
}
