//! Each kernel on grids that stay in the cache, beside the check that a textbook would write.

use std::hint::black_box;
use std::time::Duration;

use serde::Serialize;

use super::timing::{Spread, time_in_turns, verify};
use crate::Kernel;
use crate::cli::status::Failure;
use crate::generate::Recipe;

/// 20 KiB, which fits any L1 cache.
const GRIDS: usize = 256;
const PASSES: usize = 200;

#[derive(Serialize)]
pub struct KernelFigures {
    pub name: &'static str,
    pub grids_per_second: Spread,
    pub ns_per_grid: Spread,
}

pub fn measure(budget: Duration) -> Result<Vec<KernelFigures>, Failure> {
    let mut text = Vec::new();
    Recipe { records: GRIDS as u64, ..Recipe::default() }.write(None, &mut text)?;
    let mut grids: Vec<[u8; 81]> = text.chunks(82).filter_map(|line| line.first_chunk().copied()).collect();
    // With one invalid grid, a check that passes everything gets the wrong count.
    grids[GRIDS / 2].swap(79, 80);

    // `None` stands for the textbook check.
    let contenders: Vec<Option<Kernel>> = [None].into_iter().chain(Kernel::available().into_iter().map(Some)).collect();
    let name = |contender: usize| contenders[contender].map_or("textbook", Kernel::name);
    let seconds = time_in_turns(contenders.len(), budget, |contender| {
        let count = |grids: &[[u8; 81]]| match contenders[contender] {
            Some(kernel) => kernel.count_solved(grids),
            None => grids.iter().filter(|grid| textbook(grid)).count(),
        };
        let solved: usize = (0..PASSES).map(|_| count(black_box(&grids))).sum();
        verify(name(contender), solved, PASSES * (GRIDS - 1))
    })?;
    let checked = (GRIDS * PASSES) as f64;
    let figures = seconds.iter().enumerate().map(|(contender, seconds)| KernelFigures {
        name: name(contender),
        grids_per_second: Spread::of(seconds.iter().map(|seconds| checked / seconds)),
        ns_per_grid: Spread::of(seconds.iter().map(|seconds| 1e9 * seconds / checked)),
    });
    Ok(figures.collect())
}

/// Counts the digits in each row, column and box.
fn textbook(grid: &[u8; 81]) -> bool {
    let mut counts = [[0_u8; 9]; 27];
    for (cell, &byte) in grid.iter().enumerate() {
        let (row, column) = (cell / 9, cell % 9);
        if !(b'1'..=b'9').contains(&byte) {
            return false;
        }
        for unit in [row, 9 + column, 18 + row / 3 * 3 + column / 3] {
            counts[unit][usize::from(byte - b'1')] += 1;
        }
    }
    counts.iter().flatten().all(|&count| count == 1)
}
