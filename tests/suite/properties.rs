//! Ratings, claims and groups, through the library.

use serde_json::{Value, json};
use sudoku_check::{Array, Explanation, Input, Options, Property, RowFormat, Scorer, Table, Validator, validate};

use crate::support::grids::{RATED, SIX_SOLUTIONS, fill, pairs};
use crate::support::{gist, json, one_answer, options};

const MANY_SOLUTIONS: &str = "500090000872000090600700000000350004900400000060000008000000040106024500490005000";
const SMALL: &str = "12.4.41.2..3.32.";

fn table(header: &str, rows: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> String {
    rows.into_iter().fold(format!("{header}\n"), |text, (a, b)| format!("{text}{},{}\n", a.as_ref(), b.as_ref()))
}

/// The rated puzzles, each with one of `values`.
fn bank(values: [&str; 8]) -> String {
    table("puzzle,stated", RATED.iter().map(|(_, puzzle)| puzzle).zip(values))
}

fn verifying(claim: &str) -> Options {
    options(|options| options.claims = vec![claim.parse().unwrap()])
}

fn by(column: &str) -> Options {
    options(|options| options.by = Some(column.into()))
}

fn messages(report: &Value) -> Vec<&str> {
    let problems = report["findings"].as_array().unwrap().iter().flat_map(|it| it["problems"].as_array().unwrap());
    let errors = report["summary"]["errors"].as_array().unwrap();
    problems.chain(errors).map(|it| it["message"].as_str().unwrap()).collect()
}

/// `easy=1 hard=2`, from each group's value and its `figure`.
fn groups(groups: &Value, figure: &str) -> String {
    let group = |group: &Value| format!("{}={}", group["value"].as_str().unwrap(), group[figure]);
    groups.as_array().unwrap().iter().map(group).collect::<Vec<_>>().join(" ")
}

fn records_by(input: impl AsRef<[u8]>, options: &Options) -> String {
    groups(&json(input, options)["summary"]["stats"]["groups"], "records")
}

#[test]
fn ratings_and_groups_have_one_answer() {
    let mut input = bank(["b", "b", "b", "a", "a", "a", "a", "a"]);
    input += &format!("{SIX_SOLUTIONS},a\n123,\n");
    let options = options(|options| (options.rate, options.by) = (true, Some("stated".into())));
    let report = one_answer(input.as_bytes(), &options, &[90, 400]);
    assert_eq!(gist(&report), "10 records; 10:multiple-solutions; 11:bad-length");
    let stats = &report["summary"]["stats"];
    assert_eq!(stats["ratings"], json!({"1.2": 1, "1.5": 1, "2.3": 1, "2.6": 1, "3.2": 1, "4.2": 1, "6.6": 1}));
    assert_eq!(stats["levels"], json!({"easy": 1, "medium": 2, "hard": 3, "diabolical": 1, "extreme": 1}));
    assert_eq!(groups(&stats["groups"], "invalid"), "=1 a=1 b=0");
    let easiest = json!({
        "value": "b", "records": 3, "invalid": 0, "clues": {"24": 1, "26": 1, "27": 1},
        "ratings": {"1.2": 1, "1.5": 1, "2.3": 1}, "levels": {"easy": 1, "medium": 2},
    });
    assert_eq!(stats["groups"][2], easiest);
}

#[test]
fn a_range_has_both_ends_and_extreme_is_above_every_number() {
    let report = |range: &str| json(bank([""; 8]), &options(|options| options.rating = Some(range.parse().unwrap())));
    assert_eq!(gist(&report("1.5..6.6")), "8 records; 2:rating; 9:rating");
    assert_eq!(gist(&report("1.5..")), "8 records; 2:rating");
    assert_eq!(
        messages(&report("1.5..99")),
        [
            "the puzzle is rated 1.2 (hidden-single), below 1.5",
            "the puzzle is extreme (no technique of the scale finishes it), above 99.0"
        ]
    );
    assert!(report("1..")["summary"].get("stats").is_none());
}

#[test]
fn claims_are_read_as_people_write_them() {
    let wrong = |claim, values| gist(&json(bank(values), &verifying(claim)));
    let ratings = ["1.20", " 1.5", "\"2,3\"", "2.5999999", "", "NaN", "6.6", "8.3"];
    assert_eq!(wrong("stated=@rating", ratings), "8 records");
    let ratings = ["1.25", "easy", "", "", "", "", "8.3", "7.5"];
    assert_eq!(wrong("2=@rating", ratings), "8 records; 2:wrong-claim; 3:wrong-claim; 8:wrong-claim; 9:wrong-claim");
    let levels = ["Easy", "MEDIUM", "", "hard", "hard", "easy", "extreme", "Diabolical"];
    assert_eq!(wrong("Stated=@level", levels), "8 records; 7:wrong-claim; 8:wrong-claim");
    let techniques = ["Hidden Single", "", "naked_single", "", "X-Wing", "x-wing", "", "x-wing"];
    assert_eq!(wrong("stated=@technique", techniques), "8 records; 7:wrong-claim; 9:wrong-claim");
    assert_eq!(wrong("stated=@clues", ["26.0", "25", "27", "", "", "", "", ""]), "8 records; 3:wrong-claim");
}

#[test]
fn a_wrong_claim_says_what_is_true() {
    let input = table("puzzle,tier", [(RATED[4].1, "Easy"), (SIX_SOLUTIONS, "hard"), ("123", "hard")]);
    let said = [
        "column \"tier\" says \"Easy\", but @level is hard: the puzzle is rated 3.2 (x-wing)",
        "column \"tier\" says \"hard\", but @level is empty: the puzzle has more than one solution",
        "the puzzle has 3 cells, not 81",
    ];
    assert_eq!(messages(&json(input, &verifying("tier=@level"))), said);
}

#[test]
fn a_count_is_settled_past_the_limit() {
    let conflict = format!("11{}", "0".repeat(79));
    let rows = [
        (RATED[0].1, "1"),
        (SIX_SOLUTIONS, "6"),
        (MANY_SOLUTIONS, "\"2,630\""),
        (&conflict, "0"),
        (SIX_SOLUTIONS, "1"),
        (SIX_SOLUTIONS, "8"),
        (MANY_SOLUTIONS, "2629"),
        (MANY_SOLUTIONS, "1000"),
        (SIX_SOLUTIONS, "2000000"),
    ];
    for limit in [1, 6] {
        let mut options = verifying("count=@solution_count");
        options.count_to = Some(limit);
        let report = json(table("puzzle,count", rows), &options);
        let wrong: String = (6..=10).map(|line| format!("; {line}:wrong-claim")).collect();
        assert_eq!(gist(&report), format!("9 records; 5:clue-conflict{wrong}"), "{limit}");
        assert!(messages(&report)[4].ends_with("says \"2629\", but @solution_count is 2,630"), "{report}");
    }
}

#[test]
fn a_column_that_is_verified_has_no_role() {
    let report = json(fill("puzzle,solution\n$P,$S\n$P,$T\n$P,\n"), &verifying("solution=@solution"));
    assert_eq!(gist(&report), "3 records; 3:wrong-claim");
    assert_eq!(report["summary"]["inputs"][0]["checks"], json!(["clues", "claims"]));
    // Its grids fit no record, which would be exit 2 in any other column.
    let forms = table("a,form", [("0310200404001043", "0001120300322100"), ("0000012000000400", "0000000100000023")]);
    let report = json(forms, &verifying("form=@minlex"));
    assert_eq!(gist(&report), "2 records; 2:wrong-claim; 3:wrong-claim");
    let true_forms = messages(&report).into_iter().map(|message| message.rsplit(' ').next().unwrap().to_owned());
    let forms = table("a,form", ["0310200404001043", "0000012000000400"].into_iter().zip(true_forms));
    assert_eq!(gist(&json(forms, &verifying("form=@minlex"))), "2 records");
}

#[test]
fn typed_columns_state_and_group_as_text_does() {
    let lines: String = [("1.2", 0), ("null", 1), ("2.4", 2)]
        .map(|(rating, nth)| format!("{{\"puzzle\": \"{}\", \"meta\": {{\"se\": {rating}}}}}\n", RATED[nth].1))
        .concat();
    assert_eq!(gist(&json(&lines, &verifying("meta.se=@rating"))), "3 records; 3:wrong-claim");
    assert_eq!(records_by(&lines, &by("meta.se")), "=1 1.2=1 2.4=1");

    let ratings: Vec<u8> = [1.2f32, f32::NAN, 2.4].iter().flat_map(|rating| rating.to_le_bytes()).collect();
    let mut frame = Table::new(["puzzle", "se"]);
    let puzzles = Array::texts(RATED[..3].iter().map(|(_, puzzle)| Some(*puzzle)));
    frame.push(vec![puzzles, Array::contiguous(&ratings, sudoku_check::Element::F32, &[3]).unwrap()]).unwrap();
    let mut findings = Vec::new();
    validate([Input::table("frame", frame)], &verifying("se=@rating"), &mut findings).unwrap();
    assert_eq!(findings.iter().map(|finding| finding.record()).collect::<Vec<_>>(), [3]);
}

#[test]
fn groups_are_in_the_order_of_their_values() {
    let input = bank(["10", "9", "50", "", "-1", "9", "49.9", "1e2"]);
    assert_eq!(records_by(&input, &by("stated")), "=1 -1=1 9=2 10=1 49.9=1 50=1 1e2=1");
    assert_eq!(records_by(&input, &by("@level")), "easy=1 medium=2 hard=3 diabolical=1 extreme=1");
    assert_eq!(records_by(&input, &by("@file")), "in=8");
    let binned = |column: &str, bins: &str| {
        options(|options| (options.by, options.bins) = (Some(column.into()), Some(bins.parse().unwrap())))
    };
    assert_eq!(records_by(&input, &binned("stated", "10,50")), "=1 <10=3 10-50=2 50+=2");
    assert_eq!(records_by(&input, &binned("@rating", "2.3,5")), "=1 <2.3=2 2.3-5=4 5+=1");
    assert_eq!(gist(&json(bank(["1", "hard", "", "", "", "", "", ""]), &binned("stated", "2"))), "1 records; usage@3");
}

#[test]
fn solutions_alone_have_groups_but_no_property_of_puzzles() {
    let input = fill("solution,model\n$S,a\n$W,b\n$T,b\n");
    assert_eq!(groups(&json(&input, &by("model"))["summary"]["stats"]["groups"], "invalid"), "a=0 b=1");
    assert_eq!(gist(&json(&input, &by("@clues"))), "0 records; ambiguous");
    // A lone column of full grids is a solver's output.
    let rated = [options(|it| it.rate = true), options(|it| it.rating = Some("2..".parse().unwrap()))];
    for options in rated.iter().chain([&verifying("2=@clues")]) {
        let report = json(fill("$S,81\n$T,81\n$P,81\n"), options);
        assert!(gist(&report) == "0 records; ambiguous" && messages(&report)[0].contains("are full"), "{report}");
    }
}

#[test]
fn a_size_without_the_property_is_refused() {
    let input = table("puzzle,n", [(SMALL, "9")]);
    let said = |options: &Options| messages(&json(&input, options)).concat();
    assert_eq!(said(&verifying("n=@clues")), "");
    assert_eq!(said(&by("@level")), "these are 4x4 grids, and @level works only on 9x9 ones");
    assert_eq!(said(&options(|it| it.rate = true)), "these are 4x4 grids, and `rate` works only on 9x9 ones");
}

#[test]
fn too_many_groups_end_the_run() {
    let input = table("solution,n", pairs(1100, 1).into_iter().zip(0..).map(|(it, n)| (it.solution, n.to_string())));
    let report = one_answer(input.as_bytes(), &by("n"), &[5000]);
    assert_eq!(gist(&report), "1000 records; limit@1002");
    assert!(report["summary"]["stats"].get("groups").is_none());
}

#[test]
fn the_first_invalid_record_ends_the_groups_too() {
    let mut options = verifying("stated=@clues");
    (options.by, options.fail_fast) = (Some("@file".into()), true);
    let report = one_answer(bank(["26", "1", "1", "", "", "", "", ""]).as_bytes(), &options, &[100]);
    assert_eq!(groups(&report["summary"]["stats"]["groups"], "records").split('=').next_back(), Some("2"));
}

fn solution_of(puzzle: &str) -> String {
    Explanation::new(None, Some(puzzle.as_bytes()), &Options::default()).correct().unwrap()
}

fn score(scorer: Scorer<'_>, input: &str) -> Value {
    serde_json::to_value(scorer.run([Input::reader("in", input.as_bytes())]).unwrap()).unwrap()
}

#[test]
fn a_score_is_grouped_by_a_property() {
    let answer = |nth: usize| if nth < 2 { solution_of(RATED[nth].1) } else { "none".to_owned() };
    let input = table("puzzle,prediction", [4, 0, 1, 2].map(|nth| (RATED[nth].1, answer(nth))));
    let (options, mut rows) = (Options::default(), Vec::new());
    let report = score(Scorer::new(&options).by(Property::Level).rows_out(RowFormat::Csv, &mut rows), &input);
    assert_eq!(groups(&report["groups"], "solved"), "easy=1 medium=1 hard=0");
    assert!(String::from_utf8(rows).unwrap().contains("\nin,2,1,,hard,"));

    // Each record has the size of its own puzzle.
    let mixed = format!("{input}{SMALL},1234341221434321\n");
    let report = score(Scorer::new(&options).by("@clues"), &mixed);
    assert_eq!(groups(&report["groups"], "solved"), "9=1 24=1 26=1 27=0 29=0");
    let refusal = &score(Scorer::new(&options).by("@level"), &mixed)["errors"][0];
    assert!(refusal["line"] == 6 && refusal["message"].as_str().unwrap().contains("4x4"), "{refusal}");
}

#[test]
fn a_column_may_be_in_the_paired_file() {
    let puzzles = (0..3).fold("id,puzzle,tier,n\n".to_owned(), |text, id| {
        format!("{text}{id},{},{},26\n", RATED[id].1, ["x", "y", "y"][id])
    });
    let partner = || Input::reader("puzzles", puzzles.as_bytes());
    // In step, out of step, and with a puzzle that has no answer.
    for (ids, solved) in [(&[0, 1, 2][..], "x=1 y=2"), (&[0, 2, 1], "x=1 y=2"), (&[2, 1], "x=0 y=2")] {
        let answers = table("id,prediction", ids.iter().map(|&id| (id.to_string(), solution_of(RATED[id].1))));
        let report = score(Scorer::new(&Options::default()).puzzles_from(partner()).by("tier"), &answers);
        assert_eq!(groups(&report["groups"], "solved"), solved);
    }
    let answers = table("id,prediction", [1, 0, 2].map(|id| (id.to_string(), solution_of(RATED[id].1))));
    let mut findings = Vec::new();
    let validator = Validator::new(&verifying("n=@clues")).puzzles_from(partner());
    validator.run([Input::reader("in", answers.as_bytes())], &mut findings).unwrap();
    assert_eq!(findings.iter().map(|finding| finding.id().unwrap()).collect::<Vec<_>>(), ["1", "2"]);

    let refusal = &score(Scorer::new(&Options::default()).puzzles_from(partner()).by("level"), &answers)["errors"][0];
    assert!(refusal["message"].as_str().unwrap().contains("\"prediction\", \"id\", \"puzzle\", \"tier\""), "{refusal}");
}
