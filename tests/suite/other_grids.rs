//! A grid with no role must fit its record, or the run is no pass.

use serde_json::Value;
use sudoku_check::{Input, Options, ReportFormat, Validator};

use crate::support::grids::{fill, grouped, pairs};
use crate::support::{gist, one_answer, options, report_of};

/// `$Q` is the puzzle that `$T` solves, and `$H` is `$P` with one more cell filled in.
fn filled(template: &str) -> String {
    let [pair, other] = &pairs(2, 7)[..] else { unreachable!() };
    let blank = pair.puzzle.find('0').unwrap();
    let step = format!("{}{}", &pair.solution[..=blank], &pair.puzzle[blank + 1..]);
    fill(template).replace("$Q", &other.puzzle).replace("$H", &step)
}

/// The report's gist, and then its hints.
fn outcome_of(report: &Value) -> String {
    let hints = report["summary"]["hints"].as_array().unwrap().iter().map(|hint| hint["code"].as_str().unwrap());
    [gist(report).as_str()].into_iter().chain(hints).collect::<Vec<_>>().join("; ")
}

fn outcome(text: &str, options: &Options) -> String {
    outcome_of(&one_answer(filled(text).as_bytes(), options, &[90, 4000]))
}

/// A table and JSON Lines whose third column has `usual` in 300 records, and then `last`.
fn both_formats(name: &str, usual: &str, last: &str) -> [(String, u64); 2] {
    let row = |value: &str| {
        format!("$P,$S,{}\n", if filled(value).contains([',', '\n']) { format!("\"{value}\"") } else { value.into() })
    };
    let line = |value: &str| format!("{{\"puzzle\": \"$P\", \"solution\": \"$S\", \"{name}\": {:?}}}\n", filled(value));
    let table = format!("puzzle,solution,{name}\n{}{}", row(usual).repeat(300), row(last));
    let last_line = 2 + 300 * filled(&row(usual)).lines().count() as u64;
    [(table, last_line), (line(usual).repeat(300) + &line(last), 301)]
}

#[test]
fn a_sound_grid_with_no_role_passes_in_silence() {
    for (name, usual, last) in [
        ("prediction", "$S", "$S"),
        ("prediction", "$S", "So it is\n$R"),
        ("response", "<think>$W</think><answer>$S</answer>", "$L"),
        ("start", "$P", "$H"),
        ("start", "$S", ""),
        ("start", "$H", "NaN"),
        ("prompt", "Solve $P now", "Since $Q gives $T, solve $P"),
        ("system", "Here $Q is solved by $T", "An example: $Q,$T"),
        ("reasoning", "Try $W. No, it is $S", "It is $S <think>or $T</think>"),
        ("reasoning", "<thinking>$W</thinking>", "It is $S [THINK]or $T[/THINK]"),
        ("note", "easy", "It is $S"),
        ("minlex", "$Q", "$W"),
        ("input_ids", "$W", "$W"),
    ] {
        for (text, _) in both_formats(name, usual, last) {
            assert_eq!(outcome(&text, &Options::default()), "301 records", "{name}: {last}");
        }
    }
}

#[test]
fn one_that_does_not_fit_its_record_is_an_error_at_its_line() {
    let cut = &fill("$S")[..80];
    for (name, usual, last) in [
        ("prediction", "$S", "$W"),
        ("prediction", "$S", "$T"),
        ("prediction", "$S", "$P"),
        ("prediction", "$S", "$H"),
        ("prediction", "$S", cut),
        ("prediction", "$S", ""),
        ("prediction", "", "$S"),
        ("response", "It is $S", "I give up."),
        ("response", "It is $S", "<think>$S</think>"),
        ("guess", "$S", "$W"),
        ("guess", "$S", "$T"),
        ("guess", "$S", "timeout"),
        ("guess", "$S", &cut[..50]),
        ("start", "$P", "$Q"),
        ("prompt", "Solve $P now", "Solve $Q and put it in <answer> tags"),
        ("system", "Here $Q is solved by $T", "Here $Q is solved by $W"),
        ("reasoning", "It is $S", "Try $S. No, it is $W"),
        ("note", "a note of some length", "[$W, $S]"),
        ("note", "a note of some length", "cut\n17,$Q,$T,5 inch"),
    ] {
        for (text, line) in both_formats(name, usual, last) {
            let expected = format!("301 records; unchecked@{line}");
            assert_eq!(outcome(&text, &Options::default()), expected, "{name}: {last}");
            let chosen = options(|options| options.solution = Some("solution".into()));
            assert_eq!(outcome(&text, &chosen), "301 records; unchecked-column", "{name}: {last}");
        }
    }
}

#[test]
fn a_record_that_lacks_the_key_of_the_predictions_has_no_answer() {
    let text = "{\"solution\": \"$S\", \"pred\": \"$S\"}\n".to_owned() + &"{\"solution\": \"$S\"}\n".repeat(300);
    assert_eq!(outcome(&text, &Options::default()), "301 records; unchecked@2");
}

#[test]
fn each_response_in_a_list_is_an_answer() {
    let record =
        |list: &str| format!("{{\"puzzle\": \"$P\", \"solution\": \"$S\", \"generations\": {list}}}\n").repeat(2);
    assert_eq!(outcome(&record(r#"["It is $S", "$S"]"#), &Options::default()), "2 records");
    assert_eq!(outcome(&record(r#"["It is $W", "$S"]"#), &Options::default()), "2 records; unchecked@1");
}

#[test]
fn with_no_puzzle_only_the_records_own_solution_is_one() {
    assert_eq!(outcome("solution,prediction\n$S,$S\n$T,$T\n", &Options::default()), "2 records");
    assert_eq!(outcome("solution,prediction\n$S,$S\n$T,$S\n", &Options::default()), "2 records; unchecked@3");
}

#[test]
fn a_run_with_invalid_records_keeps_its_status_and_gets_a_hint() {
    let text = "puzzle,solution,prediction\n$P,$S,$W\n$P,$W,$S\n";
    assert_eq!(outcome(text, &Options::default()), "2 records; 3:repeats; unchecked-column");
}

#[test]
fn a_grid_in_a_title_goes_with_the_first_record() {
    let titled = |title: &str| outcome(&format!("{title}\npuzzle,solution\n$P,$S\n$P,$S\n"), &Options::default());
    assert_eq!(titled("The first is $P here"), "2 records");
    assert_eq!(titled("For example $Q gives $T here"), "2 records");
    assert_eq!(titled("The first is $W here"), "2 records; unchecked@1");
    assert_eq!(titled("# The first is $W here"), "2 records; skipped-grid");
}

#[test]
fn a_grid_that_is_stuck_to_a_comment_is_a_malformed_record() {
    for (text, expected) in [
        ("$S\n# by the solver$W\n$S\n", "3 records; 2:malformed-record"),
        ("# week 12$S\n$S\n$S\n", "3 records; 1:malformed-record"),
        ("puzzle,solution\n$P,$S\n# part 2$P,$S\n", "2 records; 3:malformed-record"),
        ("{\"solution\": \"$S\"}\n# part 2{\"solution\": \"$W\"}\n", "2 records; 2:malformed-record"),
        ("$R\n\n# note$W\n\n$R\n", "3 records; 11:malformed-record"),
        ("puzzle,solution\n$P,$S\n# $P,$W\n", "1 records; skipped-grid"),
        ("{\"solution\": \"$S\"}\n# {\"solution\": \"$W\"}\n", "1 records; skipped-grid"),
    ] {
        assert_eq!(outcome(text, &Options::default()), expected, "{text}");
    }
}

#[test]
fn a_puzzle_from_another_input_judges_the_other_grids() {
    let paired = |solutions: &str| {
        let (solutions, puzzles, options) = (filled(solutions), filled("$P\n$Q\n"), Options::default());
        let validator = Validator::new(&options).puzzles_from(Input::reader("p", puzzles.as_bytes()));
        let report = report_of(validator, [Input::reader("s", solutions.as_bytes())], ReportFormat::Json);
        outcome_of(&serde_json::from_str(&report).unwrap())
    };
    let spaced = grouped(&fill("$T"), 9, " ");
    assert_eq!(paired(&format!("solution,prediction\n$S,$S\n$T,{spaced}\n")), "2 records");
    assert_eq!(paired("solution,prediction\n$S,$S\n$T,$S\n"), "2 records; unchecked@3");
}

#[cfg(feature = "cli")]
mod command {
    use super::filled;
    use crate::support::command::Folder;

    #[test]
    fn each_way_out_of_the_error_gives_the_right_result() {
        let folder = Folder::with(&[("a.csv", "puzzle,solution,guess\n$P,$S,$S\n$P,$S,$W\n")]);
        let refusal = folder.run("a.csv");
        refusal.fails_saying("a.csv:3: \"guess\" has a grid that is no solution of its record");
        refusal.fails_saying("check that column with --solution guess, or leave it alone with --solution solution");
        assert!(folder.run("a.csv --solution guess").stdout.starts_with("a.csv:3: row-repeat"));
        assert_eq!(folder.run("a.csv --solution solution").status, 0);

        let folder = Folder::with(&[("a.csv", &filled("puzzle,solution,start\n$P,$S,$Q\n"))]);
        folder.run("a.csv").fails_saying("--puzzle start");
        assert!(folder.run("a.csv --puzzle start").stdout.contains("clue-mismatch"));
    }

    #[test]
    fn an_example_in_a_reference_could_hide_an_overlap() {
        let folder = Folder::with(&[
            ("test.csv", &filled("puzzle,solution\n$Q,$T\n")),
            ("train.csv", &filled("puzzle,solution,system\n$P,$S,As $Q is solved by $T\n")),
        ]);
        assert_eq!(folder.run("train.csv").status, 0);
        let refusal = folder.run("test.csv --against train.csv");
        refusal.fails_saying("train.csv:2: \"system\"");
        refusal.fails_saying("--solution solution");
        assert_eq!(folder.run("test.csv --against train.csv --solution solution").status, 0);
    }
}

#[test]
fn a_draft_in_a_response_that_was_cut_off_is_no_answer() {
    let outcome_with = |response: &str, reason: &str| {
        let text = format!("puzzle,solution,response,finish_reason\n$P,$S,It is $S,stop\n$P,$S,{response},{reason}\n");
        outcome(&text, &Options::default())
    };
    assert_eq!(outcome_with("A draft is $S and now", "stop"), "2 records");
    assert_eq!(outcome_with("<answer>$S</answer> and now", "length"), "2 records");
    assert!(outcome_with("A draft is $S and now", "length").contains("unchecked"));
}

#[test]
fn each_of_several_samples_is_checked_whatever_holds_it() {
    for item in [r#""It is $X""#, r#"{"text": "$X"}"#, r#"{"message": {"role": "assistant", "content": "So $X"}}"#] {
        let with_first = |first: &str| {
            let list = format!("[{}, {}]", item.replace("$X", first), item.replace("$X", "$S"));
            outcome(
                &format!("{{\"puzzle\": \"$P\", \"solution\": \"$S\", \"generations\": {list}}}\n").repeat(2),
                &Options::default(),
            )
        };
        assert_eq!(with_first("$S"), "2 records", "{item}");
        assert!(with_first("$W").contains("unchecked"), "{item}");
    }
}

#[test]
fn each_reply_in_a_list_of_choices_must_solve_its_record() {
    for name in ["choices", "candidates", "completions"] {
        let line = |first: &str| {
            format!(r#"{{"puzzle": "$P", "solution": "$S", "{name}": [{{"text": "{first}"}}, {{"text": "$S"}}]}}"#)
                + "\n"
        };
        let row = |first: &str| format!("$P,$S,\"[{{'text': '{first}'}}, {{'text': '$S'}}]\"\n");
        let defaults = Options::default();
        assert_eq!(outcome(&line("$S").repeat(2), &defaults), "2 records", "{name}");
        assert_eq!(outcome(&(line("$S") + &line("$W")), &defaults), "2 records; unchecked@2", "{name}");
        let table = format!("puzzle,solution,{name}\n{}{}", row("$S"), row("$W"));
        assert_eq!(outcome(&table, &defaults), "2 records; unchecked@3", "{name}");
    }
}
