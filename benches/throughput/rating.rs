//! The rater alone, with each kernel, on puzzles whose solutions are known.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use sudoku_check::unstable::{rate, walk_through};
use sudoku_check::{Difficulty, Kernel, Level};

use crate::audits::{GRIDS, minimal};
use crate::support::grids::pairs;

const PUZZLES: usize = 1000;

pub fn rater(criterion: &mut Criterion) {
    let numbers = |grid: &str| <[u8; 81]>::try_from(grid.as_bytes()).unwrap().map(|digit| digit - b'0');
    let puzzles: Vec<[u8; 81]> = minimal()[..PUZZLES].iter().map(|puzzle| numbers(puzzle)).collect();
    let solutions: Vec<[u8; 81]> = pairs(GRIDS, 1).iter().map(|pair| numbers(&pair.solution)).collect();
    let by_plain_rater: Vec<Difficulty> = puzzles.iter().map(|puzzle| walk_through(puzzle).difficulty).collect();

    let mut group = criterion.benchmark_group("rater");
    for (name, levels) in [
        ("all", Level::Easy..=Level::Extreme),
        ("easy-and-medium", Level::Easy..=Level::Medium),
        ("diabolical", Level::Diabolical..=Level::Diabolical),
        ("extreme", Level::Extreme..=Level::Extreme),
    ] {
        let chosen = (0..PUZZLES).filter(|&nth| levels.contains(&by_plain_rater[nth].level()));
        let (puzzles, solutions, expected): (Vec<_>, Vec<_>, Vec<_>) =
            chosen.map(|nth| (puzzles[nth], solutions[nth], by_plain_rater[nth])).collect();
        group.throughput(Throughput::Elements(puzzles.len() as u64));
        for kernel in Kernel::available() {
            group.bench_function(format!("{name}/{kernel}"), |bencher| {
                bencher.iter(|| assert_eq!(rate(kernel, black_box(&puzzles), &solutions), expected));
            });
        }
    }
}
