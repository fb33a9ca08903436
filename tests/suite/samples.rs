//! Makes the files in `data/`, and fails if they are stale. `UPDATE_SAMPLES=1` rewrites them.

use sudoku_check::{Array, ArrayChecker, Finding, Input, Level, Matching, Options, Validator};

use crate::support::grids::{LOOKS_SOLVED, Pair, disguised, grouped, nested, pairs, with_cell};
use crate::support::options;

fn csv(pairs: &[Pair]) -> String {
    pairs.iter().fold("puzzle,solution\n".to_owned(), |text, pair| format!("{text}{},{}\n", pair.puzzle, pair.solution))
}

/// Two made-up samples of each of six puzzles.
fn responses() -> String {
    let rows =
        |grid: &str| grouped(grid, 9, "\n").lines().map(|row| grouped(row, 1, " ")).collect::<Vec<_>>().join("\n");
    let record = |(nth, pair): (usize, &Pair)| {
        let response = match nth {
            3 | 6 | 10 => format!("<answer>\n{}\n</answer>", rows(&pair.wrong_solution())),
            7 => format!("<answer>\n{}", rows(&pair.solution[..72])),
            9 => "I cannot solve this one.".to_owned(),
            _ if nth % 2 == 1 => format!("The finished grid is {}.", nested(&pair.solution)),
            _ => format!("<think>Start with row 1.</think>\n<answer>{}</answer>", pair.solution),
        };
        let (level, prompt) = (["easy", "hard"][nth / 6], format!("Solve this Sudoku:\n{}", rows(&pair.puzzle)));
        let (id, solution) = (nth / 2, &pair.solution);
        format!(
            r#"{{"id": {id}, "level": "{level}", "prompt": {prompt:?}, "solution": "{solution}", "response": {response:?}}}"#
        ) + "\n"
    };
    pairs(6, 6).iter().flat_map(|pair| [pair, pair]).enumerate().map(record).collect()
}

/// Puzzles with no clue to spare, sorted by level. Two are filed under a wrong one.
fn levels() -> String {
    let options = Options::default();
    let checker = ArrayChecker::new(&options);
    let mut puzzles: Vec<String> = pairs(12, 7).into_iter().map(|pair| pair.puzzle).collect();
    for cell in 0..81 {
        let thinner: Vec<String> = puzzles.iter().map(|puzzle| with_cell(puzzle, cell, '0')).collect();
        let counts = checker.count_solutions(&[Array::texts(thinner.iter().map(Some))]).unwrap();
        for (nth, thinner) in thinner.into_iter().enumerate().filter(|&(nth, _)| counts[nth] == 1) {
            puzzles[nth] = thinner;
        }
    }
    let rated = checker.rate(&[Array::texts(puzzles.iter().map(Some))]).unwrap();
    let mut bank: Vec<(Level, String)> =
        rated.into_iter().map(|difficulty| difficulty.unwrap().level().min(Level::Diabolical)).zip(puzzles).collect();
    bank.sort_by_key(|&(level, _)| level);
    let first_of = |level| bank.iter().position(|&(stated, _)| stated == level).unwrap();
    let (medium, hard) = (first_of(Level::Medium), first_of(Level::Hard));
    (bank[medium].0, bank[hard].0) = (Level::Hard, Level::Easy);
    bank.sort_by_key(|&(level, _)| level);
    let line = |(nth, (level, puzzle)): (usize, &(Level, String))| format!("{},{level},{puzzle}\n", nth + 1);
    "id,level,puzzle\n".to_owned() + &bank.iter().enumerate().map(line).collect::<String>()
}

/// A dataset as it is found: with a bad row, a repeat, a repeat in disguise, and puzzles that share their solutions.
fn raw() -> String {
    let mut records = pairs(100, 8);
    records[6].solution = records[6].wrong_solution();
    records[30] = records[2].clone();
    records[55] = Pair { puzzle: disguised(&records[9].puzzle), solution: disguised(&records[9].solution) };
    for nth in 80..100 {
        let Pair { puzzle, solution } = &records[nth - 20];
        let with_first_row = format!("{}{}", &solution[..9], &puzzle[9..]);
        records[nth] = Pair { puzzle: disguised(&with_first_row), solution: disguised(solution) };
    }
    let row = |(id, pair): (usize, &Pair)| format!("{id},{},{}\n", pair.puzzle.replace('0', "."), pair.solution);
    records.iter().enumerate().map(row).fold("id,quizzes,solutions\n".to_owned(), |text, row| text + &row)
}

/// A test set, and the answers to three of its four puzzles in another order, as a batch API returns them.
fn batch() -> [String; 2] {
    let records = pairs(4, 10);
    let row = |(nth, pair): (usize, &Pair)| format!("p{nth},{},{}\n", pair.puzzle, pair.solution);
    let result = |nth: usize| {
        format!(r#"{{"custom_id": "p{nth}", "response": "The solution is {}."}}"#, records[nth].solution) + "\n"
    };
    let rows: String = records.iter().enumerate().map(row).collect();
    [format!("id,puzzle,solution\n{rows}"), [3, 0, 2].map(result).concat()]
}

fn samples() -> Vec<(&'static str, String)> {
    let mut sample = pairs(20, 1);
    sample[3].solution = sample[3].wrong_solution();
    sample[10].solution.pop();
    let blank = sample[16].puzzle.find('0').unwrap();
    sample[16].solution = with_cell(&sample[16].solution, blank, '0');

    let train = pairs(12, 2);
    let mut test = pairs(6, 3);
    test[1] = train[4].clone();
    test[4] = Pair { puzzle: disguised(&train[9].puzzle), solution: disguised(&train[9].solution) };

    let mut bank: Vec<String> = pairs(10, 4).into_iter().map(|pair| pair.puzzle).collect();
    bank[2] = bank[2].replace(['1', '2'], "0");
    bank[6] = bank[0].clone();
    bank[8] = disguised(&bank[4]);

    let mut ambiguous = pairs(6, 9);
    ambiguous[2].puzzle = ambiguous[2].puzzle.replace(['1', '2'], "0");

    let [batch_test, batch_results] = batch();

    let prediction = |(id, pair): (usize, &Pair)| {
        let answer = match id {
            2 => format!("\"{}\"", pair.wrong_solution()),
            5 => "null".to_owned(),
            _ => format!("\"{}\"", pair.solution),
        };
        format!(
            "{{\"id\": {id}, \"puzzle\": \"{}\", \"solution\": \"{}\", \"prediction\": {answer}}}\n",
            pair.puzzle, pair.solution
        )
    };
    vec![
        ("sample.csv", csv(&sample)),
        ("looks-solved.txt", format!("{LOOKS_SOLVED}\n")),
        ("train.csv", csv(&train)),
        ("test.csv", csv(&test)),
        ("bank.txt", bank.join("\n").replace('0', ".") + "\n"),
        ("predictions.jsonl", pairs(8, 5).iter().enumerate().map(prediction).collect()),
        ("responses.jsonl", responses()),
        ("raw/sudoku.csv", raw()),
        ("levels.csv", levels()),
        ("ambiguous.csv", csv(&ambiguous)),
        ("batch/test.csv", batch_test),
        ("batch/results.jsonl", batch_results),
    ]
}

/// This also pins what a seed generates, which must not change between releases.
#[test]
fn the_samples_are_fresh() {
    for (name, text) in samples() {
        let path = format!("data/{name}");
        if std::env::var_os("UPDATE_SAMPLES").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text, "{path} is stale");
    }
}

#[test]
fn the_samples_have_the_faults_that_their_note_lists() {
    let lines = |validator: Validator<'_>, name: &str| {
        let mut findings: Vec<Finding> = Vec::new();
        validator.run([Input::path(format!("data/{name}"))], &mut findings).unwrap();
        findings.iter().filter_map(Finding::line).collect::<Vec<u64>>()
    };
    let equivalent = options(|options| options.matching = Matching::Equivalent);
    let audit =
        options(|options| (options.unique, options.duplicates, options.matching) = (true, true, Matching::Equivalent));
    assert_eq!(lines(Validator::new(&Options::default()), "sample.csv"), [5, 12, 18]);
    assert_eq!(lines(Validator::new(&equivalent).against(Input::path("data/train.csv")), "test.csv"), [3, 6]);
    assert_eq!(lines(Validator::new(&audit), "bank.txt"), [3, 7, 9]);
    assert_eq!(
        lines(Validator::new(&options(|options| options.solution = Some("prediction".into()))), "predictions.jsonl"),
        [3, 6]
    );
}
