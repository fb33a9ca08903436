use std::num::NonZeroUsize;

use super::*;
use crate::array::Element;
use crate::check::check_pair;
use crate::kernel::Kernel;
use crate::score::GridRef;
use crate::testing::{PUZZLE, SOLVED, grouped, nested};

/// Puzzles and solutions, of which about half have a cell changed.
fn records() -> [Vec<String>; 2] {
    let mut random = fastrand::Rng::with_seed(1);
    [PUZZLE, SOLVED].map(|grid| {
        let damaged = |_| {
            let (mut grid, cell) = (grid.as_bytes().to_vec(), random.usize(..250));
            grid.get_mut(cell).into_iter().for_each(|cell| *cell = random.u8(b'0'..=b':'));
            String::from_utf8(grid).unwrap()
        };
        (0..300).map(damaged).collect()
    })
}

fn texts(texts: &[impl AsRef<[u8]>]) -> [Array<'_>; 1] {
    [Array::texts(texts.iter().map(Some))]
}

/// Every way to do the same work.
fn strategies() -> impl Iterator<Item = Options> {
    let ways = [(0, 1, false), (7, 3, false), (40, 1, true)];
    Kernel::available().into_iter().flat_map(move |kernel| {
        ways.map(|(chunk, threads, no_fast_paths)| {
            let (chunk_size, threads) = (NonZeroUsize::new(chunk), NonZeroUsize::new(threads));
            Options { kernel, chunk_size, threads, no_fast_paths, ..Options::default() }
        })
    })
}

#[test]
fn numbers_and_text_in_any_chunks_get_the_answers_of_single_grids() {
    let [puzzles, solutions] = records();
    let pairs = || puzzles.iter().zip(&solutions);
    let valid: Vec<bool> = pairs().map(|(puzzle, solution)| check_pair(puzzle, solution).is_empty()).collect();
    assert!(valid.contains(&true) && valid.contains(&false));
    let mut judge = Judge::new(&Options::default());
    let mut mark = |(puzzle, solution): (&String, &String)| {
        let [puzzle, solution, label] = [puzzle, solution, SOLVED].map(|it: &str| GridRef::Text(it.as_bytes()));
        judge.mark(solution, Some(puzzle), Some(label))
    };
    // A colon separates in text, and is a ten among numbers.
    let mistyped = |grid: &String| grid.replace(':', "!");
    let marks: Vec<Mark> = pairs().map(|(puzzle, solution)| mark((&mistyped(puzzle), &mistyped(solution)))).collect();

    let numbers = [&puzzles, &solutions]
        .map(|grids| grids.concat().bytes().flat_map(|cell| i64::from(cell - b'0').to_le_bytes()).collect::<Vec<u8>>());
    let spelled = [&puzzles, &solutions].map(|grids| {
        let spell = |(nth, grid): (usize, String)| [grouped(&grid, 1, " "), nested(&grid), grid][nth % 3].clone();
        grids.iter().map(mistyped).enumerate().map(spell).collect::<Vec<_>>()
    });
    let forms = |nth: usize, cut: usize| {
        let [text] = texts(&spelled[nth]);
        [Array::contiguous(&numbers[nth], Element::I64, &[300, 9, 9]).unwrap(), text]
            .map(|whole| [0..cut, cut..cut, cut..300].map(|rows| whole.clone().slice(rows)))
    };
    for options in strategies() {
        let checker = ArrayChecker::new(&options);
        for (puzzles, solutions) in forms(0, 21).iter().flat_map(|it| forms(1, 150).map(|other| (it, other))) {
            assert_eq!(checker.is_valid(&solutions, Some(puzzles)).unwrap(), valid);
            assert_eq!(checker.score(&solutions, Some(puzzles), Some(&texts(&[SOLVED; 300]))).unwrap(), marks);
        }
    }
}

#[test]
fn groups_and_membership_agree_with_comparing_all_pairs() {
    let [grids, _] = records();
    let is_same = |one: &String, other: &String| one == other && !one.contains(':');
    let first = |(row, grid)| grids.iter().position(|other| is_same(grid, other)).unwrap_or(row);
    let firsts: Vec<usize> = grids.iter().enumerate().map(first).collect();
    let reference: Vec<String> = grids[..40].iter().filter(|grid| is_same(grid, grid)).cloned().collect();
    let found: Vec<bool> = grids.iter().map(|grid| reference.iter().any(|other| is_same(grid, other))).collect();
    for options in strategies() {
        let checker = ArrayChecker::new(&options);
        assert_eq!(checker.groups(&texts(&grids)).unwrap(), firsts);
        assert_eq!(checker.is_in(&texts(&grids), &texts(&reference)).unwrap(), found);
    }
}

#[test]
fn solutions_are_counted_up_to_two() {
    let puzzles =
        [SOLVED.replace('5', "x"), "0".repeat(81), format!("11{}", ".".repeat(79)), "?".into(), SOLVED.into()];
    let puzzles: Vec<&String> = puzzles.iter().cycle().take(100).collect();
    for options in strategies() {
        assert_eq!(ArrayChecker::new(&options).count_solutions(&texts(&puzzles)).unwrap(), [1, 2, 0, 0, 1].repeat(20));
    }
}

#[test]
fn the_size_and_the_symbols_are_those_of_most_rows() {
    let options = Options::default();
    let (checker, small) = (ArrayChecker::new(&options), "1234341221434321");
    assert_eq!(checker.is_valid(&texts(&["", SOLVED, small, small]), None).unwrap(), [false, false, true, true]);
    let symbol = |cell: usize| char::from(b"123456789ABCDEFG"[(cell / 16 % 4 * 4 + cell / 64 + cell) % 16]);
    let large: String = (0..256).map(symbol).collect();
    let unfinished = large.replace('G', "0");
    assert_eq!(checker.is_valid(&texts(&[&unfinished, &large, &large]), None).unwrap(), [false, true, true]);
    let marks = checker.score(&texts(&[small]), Some(&texts(&["Solve 1..4 .... .... ...1, please"])), None).unwrap();
    assert_eq!(marks[0].solved, Some(true));
}

#[test]
fn a_score_of_mostly_class_indexes_is_refused_until_1_is_added() {
    let options = Options::default();
    let solved = |indexes: usize, digits: usize| {
        let grid = |zero: u8| SOLVED.bytes().map(|digit| digit - zero).collect::<Vec<u8>>();
        let cells = [grid(b'0').repeat(digits), grid(b'1').repeat(indexes)].concat();
        let predictions = [Array::contiguous(&cells, Element::U8, &[indexes + digits, 81]).unwrap()];
        let puzzles = vec![PUZZLE; indexes + digits];
        let marks = ArrayChecker::new(&options).score(&predictions, Some(&texts(&puzzles)), None);
        marks.map(|marks| marks.iter().filter(|mark| mark.is_right()).count()).map_err(|error| error.message)
    };
    for (indexes, digits) in [(11, 9), (501, 500)] {
        let message = solved(indexes, digits).unwrap_err();
        assert!(message.starts_with(&format!("{indexes} of ")) && message.ends_with("add 1 to each"), "{message}");
    }
    assert_eq!([solved(0, 20), solved(10, 10), solved(19, 0)], [Ok(20), Ok(10), Ok(0)]);
}

#[test]
fn misuse_and_cancelling_are_errors() {
    let (options, flag) = (Options::default(), AtomicBool::new(true));
    let checker = ArrayChecker::new(&options);
    let zeros = |shape: &[usize]| [Array::contiguous(&[0; 625], Element::U8, shape).unwrap()];
    let outcomes = [
        checker.is_valid(&zeros(&[1, 80]), None).map(drop),
        checker.is_valid(&zeros(&[1, 3, 27]), None).map(drop),
        checker.is_valid(&zeros(&[1, 81]), Some(&zeros(&[2, 81]))).map(drop),
        checker.is_in(&zeros(&[1, 81]), &zeros(&[1, 16])).map(drop),
        checker.score(&zeros(&[1, 81]), None, None).map(drop),
    ];
    assert_eq!(outcomes.map(|outcome| outcome.unwrap_err().code), [ErrorCode::Usage; 5]);
    assert_eq!(checker.count_solutions(&zeros(&[1, 625])).unwrap_err().code, ErrorCode::Unsupported);
    for options in strategies() {
        let outcome = ArrayChecker::new(&options).cancel_on(&flag).is_valid(&texts(&[SOLVED; 100]), None);
        assert_eq!(outcome.unwrap_err().code, ErrorCode::Cancelled);
    }
}
