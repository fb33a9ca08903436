//! Criterion benchmarks. Each one asserts its result, on every iteration.

mod audits;
mod export;
mod kernels;
mod pipeline;
mod rating;

/// The tests' own ways of making inputs.
#[path = "../../tests/suite/support"]
#[allow(dead_code, reason = "the tests use the rest")]
mod support {
    pub mod containers;
    pub mod grids;
    #[cfg(feature = "parquet")]
    pub mod parquet;
}

criterion::criterion_group!(
    all,
    kernels::in_cache,
    pipeline::formats,
    pipeline::other_runs,
    pipeline::containers,
    pipeline::all_invalid,
    audits::solver,
    audits::comparison,
    export::exports,
    rating::rater
);
criterion::criterion_main!(all);
