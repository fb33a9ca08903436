//! One table of example inputs, with the role that each column gets and the rule that gives it.

use crate::detect::columns::Name;
use crate::detect::{Purpose, Request, Sample, decide_on};
use crate::grid::{Role, Slot, Value};
use crate::options::Options;
use crate::testing::{PUZZLE, SOLVED};

#[derive(Clone, Copy)]
enum Run {
    Check,
    CheckChoosingB,
    Unique,
    Score,
    Reference,
}

/// The run, the columns' names, one record, and the outcome. In a record, `P` is a puzzle, `S` its solution and `W` a
/// wrong one.
const EXAMPLES: &[(Run, &str, &str, &str)] = &[
    (Run::CheckChoosingB, "puzzle|solution|b", "P|S|S", "puzzle: Name, b: Chosen"),
    (Run::Check, "Solved|quizzes", "S|P", "quizzes: Name, Solved: Name"),
    (Run::Check, "question|answer", "Please solve the puzzle P for me|S", "question: Name, answer: Name"),
    (Run::Check, "question|puzzle|answer", "Please solve the puzzle P for me|P|S", "puzzle: Name, answer: Name"),
    (Run::Check, "puzzle|meta.solution|grid", "P|S|S", "puzzle: Name, grid: Remaining"),
    (Run::Check, "prompt|x|solution", "Please solve the puzzle P for me|P|S", "prompt: LikelyName, solution: Name"),
    (Run::Check, "prompt|board|solution", "Please solve the puzzle P for me|P|S", "board: LikelyName, solution: Name"),
    (
        Run::Check,
        "messages",
        r#"[{"role": "user", "content": "P"}, {"role": "assistant", "content": "S"}]"#,
        "messages: Chat, messages: Chat",
    ),
    (Run::Check, "clues|solution", "34|S", "-, solution: Name"),
    (Run::Check, "puzzle|solution", "scans/page-17.png|S", "NamedWithoutGrids"),
    (Run::Check, "puzzle|solution", "P|see the appendix", "NamedWithoutGrids"),
    (Run::Check, "puzzle|rating", "P|3", "Lacks"),
    (Run::Check, "start|text", "P|The answer that I found is S here", "start: Blanks, text: AnswerAmongWords"),
    (Run::Check, "text", "The answer that I found is S here", "-, text: AnswerAmongWords"),
    (Run::Check, "a|b", "S|P", "b: Blanks, a: Remaining"),
    (Run::Check, "a|b", "S|S", "Undecided"),
    (Run::Check, "a|labels", "S|S", "-, labels: LikelyName"),
    (Run::Check, "puzzle|prediction", "P|P", "puzzle: Name, prediction: Remaining"),
    (Run::Check, "generation|solution", "P|S", "-, solution: Name"),
    (Run::Unique, "predictions", "P", "Lacks"),
    (Run::Check, "a|mask", "S|P", "-, a: Lone"),
    (Run::Check, "a", "S", "-, a: Lone"),
    (Run::Check, "a", "timeout", "-, a: Lone"),
    (Run::Check, "a", "P", "PuzzlesOrUnsolved"),
    (Run::Unique, "a", "P", "a: Lone, -"),
    (Run::Unique, "a", "S", "-, a: Lone"),
    (Run::Unique, "solution", "S", "Lacks"),
    (Run::Score, "puzzle|solution|response", "P|S|I give up", "puzzle: Name, solution: Name, response: Name"),
    (Run::Score, "puzzle|reasoning|content", "P|S|I give up", "puzzle: Name, -, content: Name"),
    (Run::Score, "puzzle|solution|guess", "P|S|W", "puzzle: Name, solution: Name, guess: Remaining"),
    (Run::Score, "inputs|labels|guess", "P|S|W", "inputs: LikelyName, labels: LikelyName, guess: Remaining"),
    (Run::Score, "puzzle|output", "P|W", "puzzle: Name, -, output: Remaining"),
    (Run::Score, "puzzle|solution", "P|S", "NoPrediction"),
    (Run::Score, "puzzle|gold|pred", "P|W|S", "puzzle: Name, gold: LikelyName, pred: Name"),
    (Run::Score, "puzzle|answer|gold|pred", "P|W|S|W", "puzzle: Name, gold: LikelyName, pred: Name"),
    (Run::Score, "puzzle|answer|gold|pred", "P|S|S|W", "puzzle: Name, gold: LikelyName, pred: Name"),
    (Run::Score, "puzzle|answer|gold|pred", "P|S|W|W", "puzzle: Name, answer: Name, pred: Name"),
    (Run::Score, "puzzle|solution|gold|pred", "P|W|S|W", "puzzle: Name, gold: LikelyName, pred: Name"),
    (Run::Score, "puzzle|solution|gold|pred", "P|S|S|W", "puzzle: Name, solution: Name, pred: Name"),
    (Run::Score, "solution|gold|pred", "W|S|W", "Undecided"),
    (Run::Score, "puzzle|solution|true_solution", "P|W|S", "NoPrediction"),
    (Run::Score, "puzzle|correct_answer|guess", "P|S|W", "puzzle: Name, correct_answer: LikelyName, guess: Remaining"),
    (Run::Score, "puzzle|truth|pred", "P|S|W", "puzzle: Name, truth: Remaining, pred: Name"),
    (Run::Score, "puzzle|parsed|pred", "P|W|W", "puzzle: Name, -, pred: Name"),
    (Run::Score, "parsed|pred", "S|S", "UnprovedLabel"),
    (Run::Score, "pred", "S", "NothingToScoreBy"),
    (Run::Reference, "easy|hard", "P|H", "Undecided"),
    (Run::Reference, "puzzle|solution", "S|P", "Swapped"),
];

fn sample(names: &str, record: &str) -> Sample {
    let name = |path: &str| Name::of_path(&path.split('.').collect::<Vec<_>>());
    let mut sample = Sample::new(names.split('|').map(name).collect());
    sample.add_record(None);
    let wrong = format!("{}{}", &SOLVED[1..2], &SOLVED[1..]);
    for (field, text) in record.split('|').enumerate() {
        let fill = |word: &str| match word.trim_matches(|letter: char| !letter.is_alphabetic()) {
            "P" => word.replace('P', PUZZLE),
            "H" => word.replace('H', &format!("{}{}", "0".repeat(9), &PUZZLE[9..])),
            "S" => word.replace('S', SOLVED),
            "W" => word.replace('W', &wrong),
            _ => word.to_owned(),
        };
        sample.set(0, field, Value::text(text.split(' ').map(fill).collect::<Vec<_>>().join(" ").as_bytes()));
    }
    sample
}

fn outcome(run: Run, sample: &Sample) -> String {
    let solution = matches!(run, Run::CheckChoosingB).then(|| "b".into());
    let options = Options { solution, unique: matches!(run, Run::Unique), ..Options::default() };
    let (request, slots) = match run {
        Run::Score => (Request::new(&options, Purpose::Score).scoring(None), &Slot::ALL[..]),
        Run::Reference => (Request::new(&options, Purpose::Reference(Role::Puzzle)), &Slot::ALL[..2]),
        _ => (Request::new(&options, Purpose::Check), &Slot::ALL[..2]),
    };
    let decision = match decide_on(sample, request) {
        Ok(decision) => decision,
        Err(refusal) => return format!("{refusal:?}").chars().take_while(|letter| letter.is_alphabetic()).collect(),
    };
    let describe = |&slot: &Slot| match &decision.roles[slot] {
        Some(column) => format!("{}: {:?}", column.report_name(), column.rule),
        None => "-".to_owned(),
    };
    slots.iter().map(describe).collect::<Vec<_>>().join(", ")
}

#[test]
fn each_example_gets_its_roles_by_its_rule() {
    for &(run, names, record, expected) in EXAMPLES {
        assert_eq!(outcome(run, &sample(names, record)), expected, "{names} over {record}");
    }
}
