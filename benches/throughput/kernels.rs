//! Each kernel that this CPU has, on grids that stay in the L1 cache.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use sudoku_check::Kernel;

use crate::support::grids::{LOOKS_SOLVED, pairs};

const GRIDS: usize = 256;

pub fn in_cache(criterion: &mut Criterion) {
    let plain = |grid: &str| <[u8; 81]>::try_from(grid.as_bytes()).unwrap();
    let mut grids: Vec<[u8; 81]> = pairs(GRIDS, 1).iter().map(|pair| plain(&pair.solution)).collect();
    grids[GRIDS / 2] = plain(LOOKS_SOLVED);

    let mut group = criterion.benchmark_group("kernel");
    group.throughput(Throughput::Elements(GRIDS as u64));
    for kernel in Kernel::available() {
        group.bench_function(kernel.name(), |bencher| {
            bencher.iter(|| assert_eq!(kernel.count_solved(black_box(&grids)), GRIDS - 1));
        });
    }
}
