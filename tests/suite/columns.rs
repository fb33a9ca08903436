//! Which column gets which role, and when the run refuses to guess.

use sudoku_check::{Options, Role};

use crate::support::grids::{fill, grouped, pairs};
use crate::support::{json, options};

/// `puzzle column/solution column`, then unchecked columns and hints; or the error's message.
fn roles(template: &str, options: &Options) -> String {
    let mut options = options.clone();
    options.wording = Some(|setting| format!("--{}", setting.name().replace('_', "-")));
    let summary = &json(fill(template), &options)["summary"];
    if let Some(message) = summary["errors"][0]["message"].as_str() {
        return message.to_owned();
    }
    let input = &summary["inputs"][0];
    let [puzzle, solution] = ["puzzle_column", "solution_column"].map(|key| input[key].as_str().unwrap_or(""));
    let unchecked = input["unchecked_columns"].as_array().unwrap().iter();
    let hints = summary["hints"].as_array().unwrap().iter().map(|hint| &hint["code"]);
    unchecked
        .chain(hints)
        .fold(format!("{puzzle}/{solution}"), |text, word| format!("{text} {}", word.as_str().unwrap()))
}

fn choosing(puzzle: Option<&str>, solution: Option<&str>) -> Options {
    options(|options| (options.puzzle, options.solution) = (puzzle.map(Into::into), solution.map(Into::into)))
}

#[test]
fn names_then_blanks_give_the_roles() {
    for (template, expected) in [
        ("Solved,Problem\n$S,$P", "Problem/Solved"),
        ("$S,$P", "#2/#1"),
        ("a,b\n$P,$S", "a/b"),
        ("puzzle,solution,clues\n$P,$S,34", "puzzle/solution"),
        ("id,clues,solution\n1,$P,$S", "clues/solution"),
        ("Board,Solved\n$S,true", "/Board"),
        ("board,solution\n$P,$S", "board/solution"),
        ("puzzle,prediction\n$P,$S", "puzzle/prediction"),
        ("solution,prediction\n$S,$S", "/solution prediction"),
        ("puzzle,solution,mine\n$P,$S,$S", "puzzle/solution mine"),
        ("question,puzzle,answer\nPlease solve this one,$P,$S", "puzzle/answer"),
        ("puzzle,solution\n$P,\n$P,\n$P,$S", "puzzle/solution"),
        ("#,puzzle,solution\n1,$P,$S", "puzzle/solution"),
        (&format!("0{}", &fill("$S")[1..]), "/#1 puzzles-only"),
        ("\"puzzle\" \"solution\"\n\"1\" \"$P\" \"$S\"", "puzzle/solution"),
        ("  puzzle  solution\n0  $S  $P", "puzzle/solution swapped"),
        ("puzzle solution time (ms)\n$P $S 3", "puzzle/solution"),
        ("  puzzle  solution  pred\n0  $P  $S  $S", "puzzle/solution pred"),
        ("board,prediction\n$W,$S\n$S,no\n$S,no", "/board prediction unchecked-column"),
        (&format!("{},$S", fill("$P").replace('0', "x")), "#1/#2"),
        (r#"{"solution": "$S", "meta": {"p": "$P"}}"#, "/solution meta.p"),
        (
            r#"{"answer": "$S", "metadata": {"puzzle": "$P", "solution": "$S"}}"#,
            "metadata.puzzle/answer metadata.solution",
        ),
        (r#"[{"n": 0, "row": {"puzzle": "$P", "solution": "$S"}}]"#, "row.puzzle/row.solution"),
        ("inputs,labels\n$P,$S", "inputs/labels"),
        ("ground_truth,other\n$S,$S", "/ground_truth other"),
        ("question,answer\nSolve this Sudoku please: $P,$S", "question/answer"),
    ] {
        assert_eq!(roles(template, &Options::default()), expected, "{template}");
    }
}

#[test]
fn an_unsafe_guess_names_the_flag_that_settles_it() {
    for (template, expected) in [
        ("$P,$S,$T", "#1, #2, #3 each hold grids; choose the solutions with --solution"),
        ("$S,$T", "--solution"),
        (
            "input,target,output\n$P,$S,$S",
            "\"target\", \"output\" each hold grids; choose the solutions with --solution",
        ),
        ("question,answer\nSolve this Sudoku please,$S", "\"question\" is named as puzzles but holds no grids"),
        ("puzzle,solution\n,$S", "--solutions-only"),
        ("puzzle,solution\nNone,$S", "--solutions-only"),
        ("puzzle,solution\n$P,", "--puzzles-only"),
        ("puzzle,rating\n$P,1", "--puzzles-only"),
        ("reference,answer\n$S,ERROR", "\"answer\" is named as solutions but holds no grids"),
    ] {
        let message = roles(template, &Options::default());
        assert!(message.contains(expected), "{template}: {message}");
    }
}

#[test]
fn flags_choose_by_name_or_position() {
    let three = "puzzle,solution,Pred\n$P,$S,$W";
    assert_eq!(roles(three, &choosing(None, Some("pred"))), "puzzle/Pred solution unchecked-column");
    assert_eq!(roles("$P,$S,$T", &choosing(None, Some("3"))), "#1/#3 #2 unchecked-column");
    assert_eq!(roles("0,1\n$P,$S", &choosing(Some("#1"), Some("#2"))), "0/1");
    assert!(roles("0,1\n$P,$S", &choosing(None, Some("1"))).contains("say '#1' or '#2'"));
    assert!(roles(three, &choosing(None, Some("nope"))).contains("nope: no such column; there are \"puzzle\""));
    assert!(roles(three, &choosing(Some("2"), Some("solution"))).contains("the same column"));
}

#[test]
fn one_kind_of_grid_alone() {
    let only = |role| options(|options| options.only = Some(role));
    assert_eq!(roles("puzzle,solution\n$P,$W", &only(Role::Puzzle)), "puzzle/ solution");
    assert_eq!(roles("question,answer\nSolve this Sudoku please,$S", &only(Role::Solution)), "/answer");
    assert_eq!(roles("$P", &only(Role::Puzzle)), "#1/");
    assert!(roles("solution\n$S", &only(Role::Puzzle)).contains("--puzzle"));

    let unique = options(|options| options.unique = true);
    assert_eq!(roles("$P", &unique), "#1/");
    assert!(roles("solution\n$S", &unique).contains("no puzzles"));
}

#[test]
fn a_column_for_each_cell() {
    let pair = &pairs(1, 1)[0];
    let names = |stem: &str| (0..81).map(|cell| format!("{stem}{cell}")).collect::<Vec<_>>().join(",");
    let cells = format!("{},{}", grouped(&pair.solution, 1, ","), grouped(&pair.puzzle, 1, ",").replace('0', ""));
    let text = format!(",{},{},level\n0,{cells},3\n", names("solution_"), names("puzzle_"));
    assert_eq!(roles(&text, &Options::default()), "puzzle_0/solution_0");
    assert_eq!(json(text, &Options::default())["summary"]["valid"], 1);
}

#[test]
fn a_chosen_delimiter_overrides_detection() {
    let report = json(fill("puzzle~solution\n$P~$S\n"), &options(|options| options.delimiter = Some(b'~')));
    assert_eq!(report["summary"]["valid"], 1);
}

#[test]
fn hints_name_the_likely_cause_once() {
    let pair = pairs(20, 1).into_iter().find(|pair| pair.puzzle.starts_with('0')).unwrap();
    let zero_based: String = pair.solution.bytes().map(|digit| char::from(digit - 1)).collect();
    for (row, hint) in [
        ("4.00276E+79,8.43128E+80".to_owned(), "scientific-notation"),
        ("$P,$S.0".to_owned(), "float-suffix"),
        (format!("{},{}", pair.puzzle.trim_start_matches('0'), pair.solution), "leading-zeros"),
        (format!("{},{zero_based}", ".".repeat(81)), "zero-based offset"),
        ("$S,$P".to_owned(), "swapped"),
    ] {
        assert_eq!(
            roles(&format!("puzzle,solution\n{row}\n{row}\n"), &Options::default()),
            format!("puzzle/solution {hint}")
        );
    }
    assert_eq!(roles("puzzle,solution\n$P,$W\n$P,$T\n$P,1\n", &Options::default()), "puzzle/solution");
}
