//! One record, explained and drawn at any size.

use fastrand::Rng;
use sudoku_check::{Code, Explanation, Options, Verdict};

use crate::support::grids::fill;
use crate::support::plain::Boxes;

type Spell<'a> = dyn Fn(&[usize]) -> String + 'a;

fn explain(solution: Option<&str>, puzzle: Option<&str>) -> Explanation {
    Explanation::new(solution.map(str::as_bytes), puzzle.map(str::as_bytes), &Options::default())
}

#[test]
fn a_small_pair_beside_its_correct_solution() {
    let drawing = "    puzzle              solution            correct solution
      1  2   3  4         1  2   3  4         1  2   3  4
    ┌──────┬──────┐     ┌──────┬──────┐     ┌──────┬──────┐
  1 │ 1  2 │ .  4 │   1 │ 1  2 │ 3  4 │   1 │ 1  2 │ 3  4 │
  2 │ .  4 │ 1  . │   2 │ 3  4 │ 1  2 │   2 │ 3  4 │ 1  2 │
    ├──────┼──────┤     ├──────┼──────┤     ├──────┼──────┤
  3 │ 2  . │ .  3 │   3 │ 2  1 │ 4  3 │   3 │ 2  1 │ 4  3 │
  4 │ .  3 │ 2  . │   4 │ 4  3 │ 2 [.]│   4 │ 4  3 │ 2 [1]│
    └──────┴──────┘     └──────┴──────┘     └──────┴──────┘
blank-cell: 1 cell is blank (r4c4)
correct: 1234341221434321";
    assert_eq!(explain(Some("1234341221434320"), Some("12x4x41x2xx3x32x")).to_string(), drawing);
}

#[test]
fn every_size_and_spelling_is_told_and_drawn_in_80_columns() {
    for boxes in Boxes::ALL {
        let (side, solution) = (boxes.side(), boxes.solution(&mut Rng::with_seed(1)));
        let (puzzle, wrong) = ([&[0], &solution[1..]].concat(), [&solution[1..2], &solution[1..]].concat());
        let from = |symbols: &'static str| {
            move |grid: &[usize]| grid.iter().map(|&digit| &symbols[digit..=digit]).collect::<String>()
        };
        let spellings: [&Spell<'_>; 4] = [
            &|grid| boxes.symbols(grid),
            &|grid| format!("{:?}", Vec::from_iter(grid.chunks(side))),
            &from(".0123456789ABCDEFGHIJKLMNO"),
            &from(".ABCDEFGHIJKLMNOPQRSTUVWXY"),
        ];
        for spell in &spellings[..if side > 9 { 4 } else { 2 }] {
            assert_eq!(explain(Some(&spell(&solution)), Some(&spell(&puzzle))).verdict(), Verdict::Valid);
            let explanation = explain(Some(&spell(&wrong)), Some(&spell(&puzzle)));
            let cells = explanation.problems().iter().map(|problem| {
                let cells = problem.cells().map(|cell| (cell.row().into(), cell.column().into()));
                (problem.code().to_string(), "solution".to_owned(), cells.collect())
            });
            assert_eq!(std::collections::BTreeSet::from_iter(cells), boxes.faults(Some(&puzzle), Some(&wrong)));
            assert_eq!(explanation.correct().is_some(), side <= 16);
            assert!(explanation.correct().is_none_or(|correct| explain(Some(&correct), None).problems().is_empty()));

            let (text, panels) = (explanation.to_string(), if side <= 16 { 3 } else { 2 });
            assert!(text.lines().all(|line| line.chars().count() <= 80 || line.starts_with("correct: ")), "{text}");
            assert!(text.matches('┌').count() == panels && text.matches('[').count() == text.matches(']').count());
            let width = |line: &&str| line.chars().count();
            let first: Vec<&str> = text.lines().skip_while(|line| !line.contains('┌')).take(side).collect();
            assert!(first.iter().all(|line| width(line) == width(&first[0])), "{text}");
            assert_eq!(explanation.to_html().matches("<tr>").count(), panels * side);
        }
    }
}

#[test]
fn a_grid_of_the_wrong_length_is_held_to_the_likeliest_size() {
    let large = Boxes(4, 4).symbols(&Boxes(4, 4).solution(&mut Rng::with_seed(1)));
    let nine = fill("$S");
    for (grid, wanted) in [(&nine[..16], 81), (&nine[..36], 81), (&nine[..64], 81), (&large[..255], 256)] {
        let message = format!("the solution has {} cells, not {wanted}", grid.len());
        assert_eq!(explain(Some(grid), None).problems()[0].to_string(), message);
    }
    assert_eq!(explain(None, None).problems()[0].code(), Code::MissingGrid);
}

#[test]
fn only_a_puzzle_alone_must_have_one_solution() {
    let open = ".".repeat(81);
    assert_eq!(explain(None, Some(&open)).problems()[0].code(), Code::MultipleSolutions);
    let pair = explain(Some(&fill("$S")), Some(&open));
    assert!(pair.verdict() == Verdict::Valid && pair.to_string().contains("note: the puzzle has more than one"));
    assert_eq!(explain(None, Some(&fill("$P"))).correct(), Some(fill("$S")));
}

#[test]
fn text_stays_text() {
    let explanation = explain(Some(&format!("<img>\x1b{}", &fill("$S")[6..])), None);
    assert!(!explanation.to_html().contains("<img") && explanation.to_html().contains("bad-character"));
    assert!(!explain(Some(&format!("\x1b{}", &fill("$S")[1..])), None).to_string().contains('\x1b'));
}
