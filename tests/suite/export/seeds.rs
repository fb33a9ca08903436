//! Splits, samples and copies.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::num::NonZeroU64;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use sudoku_check::ExportFormat::{Csv, Txt};
use sudoku_check::unstable::Recipe;
use sudoku_check::{BoxShape, Code, ErrorCode, Export, Input, Matching, Options, Role, Validator, validate};

use super::{csv_of, one_answer, settings, text_of};
use crate::support::grids::{Pair, disguised, generated, pairs};
use crate::support::options;

/// The first column of each side.
fn lines(input: &[u8], export: &Export, options: &Options) -> Vec<Vec<String>> {
    let first_column = |side: Vec<u8>| {
        String::from_utf8(side).unwrap().lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect()
    };
    one_answer(&[input], export, options).unwrap().into_iter().map(first_column).collect()
}

fn split(columns: &str, shares: &str, seed: u64) -> Export {
    settings(columns, Txt, |export| (export.split, export.seed) = (Some(shares.parse().unwrap()), seed))
}

fn sample(size: u64, seed: u64) -> Export {
    settings("id", Txt, |export| (export.sample, export.seed) = (NonZeroU64::new(size), seed))
}

/// Users store these. If this test fails, a released seed gives other records.
#[test]
fn a_seed_gives_the_records_that_it_always_gave() {
    let (input, plain) = (csv_of(&pairs(30, 1)), Options::default());
    let by_puzzle = options(|options| options.match_on = Some(Role::Puzzle));
    assert_eq!(lines(&input, &split("id", "train=0.8,test=0.2", 7), &plain)[0].join(" "), "0 1 16 22 27");
    assert_eq!(lines(&input, &split("id", "train=0.8,test=0.2", 7), &by_puzzle)[0].join(" "), "6 7 15 17 23 24 26");
    assert_eq!(lines(&input, &sample(5, 7), &plain)[0].join(" "), "6 7 8 13 24");
    let copies = settings("solution", Txt, |export| (export.augment, export.seed) = (2, 7));
    assert_eq!(
        lines(&input, &copies, &plain)[0][5],
        "586471923419623587723598461358962714294715836167384295841256379675839142932147658"
    );
    assert_eq!(lines(b"1234341221434321\n", &copies, &plain)[0][2], "2134431234211243");
}

#[test]
fn records_that_share_a_solution_never_part() {
    let (pairs, plain) = (pairs(100, 2), Options::default());
    let sides = lines(&csv_of(&pairs), &split("id", "train=0.7,test=0.3", 1), &plain);
    assert!((18..42).contains(&sides[0].len()) && sides[0].len() + sides[1].len() == 100);

    let other_puzzle = |pair: &Pair| disguised(&format!("{}{}", &pair.solution[..30], &pair.puzzle[30..]));
    let twins: Vec<Pair> =
        pairs.iter().map(|it| Pair { puzzle: other_puzzle(it), solution: disguised(&it.solution) }).collect();
    assert_eq!(lines(&csv_of(&twins), &split("id", "test=0.3,train=0.7", 1), &plain), sides);
    assert_ne!(lines(&csv_of(&pairs), &split("id", "train=0.7,test=0.3", 2), &plain), sides);

    // Solutions that the export works out count as stored ones do.
    let puzzles: String = twins.iter().enumerate().map(|(id, pair)| format!("{id},{}\n", pair.puzzle)).collect();
    let puzzles = format!("id,puzzle\n{puzzles}").into_bytes();
    assert_eq!(lines(&puzzles, &split("id,@solution", "train=0.7,test=0.3", 1), &plain), sides);
    let mixed = one_answer(&[&csv_of(&pairs), &puzzles], &split("id", "train=0.7,test=0.3", 1), &plain).unwrap();
    assert_eq!(String::from_utf8_lossy(&mixed[0]), (sides[0].join("\n") + "\n").repeat(2));

    let by_puzzle = options(|options| options.match_on = Some(Role::Puzzle));
    let export = split("id", "train=0.7,test=0.3", 1);
    assert_eq!(lines(&puzzles, &export, &plain), lines(&csv_of(&twins), &export, &by_puzzle));
}

#[test]
fn bad_shares_are_refused() {
    for shares in ["a=0.5,b=0.2", "a=0.5,A=0.5", "a=1,b=0", "a=90,b=10", "a", "../a=1", "=1", "a=NaN"] {
        assert!(shares.parse::<sudoku_check::Shares>().is_err(), "{shares}");
    }
    assert!("a=0.333333,b=0.333333,c=0.333333".parse::<sudoku_check::Shares>().is_ok());
}

#[test]
fn a_sample_is_in_order_and_a_larger_one_holds_it() {
    let (input, plain) = (csv_of(&pairs(200, 3)), Options::default());
    let ids = |size, seed| -> Vec<u32> {
        lines(&input, &sample(size, seed), &plain)[0].iter().map(|id| id.parse().unwrap()).collect()
    };
    let (small, large) = (ids(20, 1), ids(60, 1));
    assert!(small.len() == 20 && large.len() == 60 && large.is_sorted() && small[19] > 150 && small[0] < 50);
    assert!(small.iter().all(|id| large.contains(id)) && small != ids(20, 2));
    assert_eq!(ids(200, 1), (0..200).collect::<Vec<_>>());
    assert!(one_answer(&[&input], &sample(201, 1), &plain).unwrap_err().message.contains("only 200 valid records"));
}

#[test]
fn a_sample_has_as_many_of_each_group() {
    let rows = pairs(60, 4).into_iter().enumerate().map(|(id, it)| format!("{id},{},{}\n", it.solution, id % 6 / 5));
    let input = format!("id,solution,set\n{}", rows.collect::<String>()).into_bytes();
    let by_set = options(|options| options.by = Some("set".parse().unwrap()));
    let ids = &lines(&input, &sample(7, 1), &by_set)[0];
    assert_eq!((ids.len(), ids.iter().filter(|id| id.parse::<u32>().unwrap() % 6 == 5).count()), (14, 7));
    let refusal = one_answer(&[&input], &sample(11, 1), &by_set).unwrap_err();
    assert!(refusal.message.contains("\"1\" has only 10 valid records"), "{refusal}");
}

#[test]
fn copies_are_sound_equivalent_and_on_the_side_of_their_record() {
    let input = csv_of(&pairs(20, 5));
    let mut export = split("*,@minlex", "a=0.5,b=0.5", 3);
    let originals = lines(&input, &export, &Options::default());
    export.augment = 4;
    for (side, originals) in lines(&input, &export, &Options::default()).iter().zip(&originals) {
        assert_eq!(*side, originals.iter().flat_map(|id| [id; 5]).cloned().collect::<Vec<_>>());
    }
    export.format = Csv;
    let text = String::from_utf8(one_answer(&[&input], &export, &Options::default()).unwrap().remove(0)).unwrap();
    let records = originals[0].len();
    assert_eq!(text.lines().skip(1).collect::<BTreeSet<_>>().len(), 5 * records);
    let repeats = options(|options| (options.duplicates, options.matching) = (true, Matching::Equivalent));
    let summary = validate([Input::reader("a", text.as_bytes())], &repeats, &mut ()).unwrap();
    assert_eq!(summary.codes.into_iter().collect::<Vec<_>>(), [(Code::Duplicate, 4 * records as u64)]);
}

/// There are only 288 solutions of 4x4, so most copies are also records.
#[test]
fn copies_of_small_grids_never_equal_a_record_of_another_side() {
    let shape = BoxShape::of_side(4).unwrap();
    let input = generated(Recipe { records: 300, pairs: true, invalid: 0.0, shape, ..Recipe::default() });
    for (columns, role) in [("solution", Role::Solution), ("puzzle", Role::Puzzle)] {
        for sample in [None, NonZeroU64::new(200)] {
            let mut export = split(columns, "a=0.8,b=0.2", 1);
            (export.augment, export.sample) = (10, sample);
            let sides = lines(input.as_bytes(), &export, &options(|options| options.match_on = Some(role)));
            let [a, b] = [&sides[0], &sides[1]].map(|side| side.iter().collect::<BTreeSet<_>>());
            assert!(a.is_disjoint(&b), "{columns}");
            let moved = sides[1].chunks(11).filter(|copies| copies[1] != copies[0]).count();
            assert!(10 * moved > 8 * sides[1].len() / 11, "{columns}");
        }
    }
}

#[test]
fn a_column_that_would_go_stale_is_refused() {
    let augmented =
        |input: &str, columns| text_of(&[input], &settings(columns, Csv, |it| it.augment = 1), &Options::default());
    let mask = format!("puzzle,mask\n$P,{}\n", "01".repeat(41).split_at(1).1);
    let late = format!("solution,note\n{}$S,see $S\n", "$S,x\n".repeat(300));
    for (input, column) in [
        ("puzzle,solution,pred\n$P,$S,$S\n", "pred"),
        ("{\"prompt\": \"Solve $P\", \"solution\": \"$S\"}\n", "prompt"),
        ("{\"solution\": \"$S\", \"meta\": {\"copy\": $L}}\n", "meta"),
        (&mask, "mask"),
        (&late, "note"),
    ] {
        assert!(augmented(input, "*").contains(&format!("\"{column}\" holds a grid, which would go stale")), "{input}");
        assert!(augmented(input, "@solution").starts_with("solution\n$S\n"), "{input}");
    }
    assert!(augmented("puzzle,minlex\n$P,$T\n", "*").starts_with("puzzle,minlex\n$P,"));
}

#[test]
fn a_flood_of_copies_can_be_cancelled() {
    struct Cancelling<'a>(&'a AtomicBool, usize);
    impl Write for Cancelling<'_> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.store(true, Relaxed);
            self.1 += bytes.len();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let (flag, input) = (AtomicBool::new(false), csv_of(&pairs(1, 1)));
    let (mut out, export) = (Cancelling(&flag, 0), settings("*", Csv, |export| export.augment = 100_000));
    let validator = Validator::new(&Options::default()).cancel_on(&flag).export(&export, vec![&mut out]);
    let summary = validator.run([Input::reader("a", &input[..])], &mut ()).unwrap();
    assert!(summary.errors[0].code == ErrorCode::Cancelled && out.1 < 1 << 20);
}
