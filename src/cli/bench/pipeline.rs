//! The whole pipeline at each thread count, beside the same reads with no checking.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Serialize;
use sudoku_check::unstable::{Probe, Recipe};
use sudoku_check::{Input, InputFormat, Options, Report, ReportFormat, Summary, Validator};

use super::timing::{Spread, race, verify};
use crate::cli::status::Failure;

/// The generated file repeats one block: 328 MB, which no CPU cache holds.
const BLOCK: Recipe =
    Recipe { records: 250_000, seed: 0, pairs: false, invalid: 0.001, shape: sudoku_check::BoxShape::CLASSIC };
const REPEATS: u64 = 16;

#[derive(Serialize)]
pub struct Dataset {
    /// `None` if it was generated.
    pub file: Option<String>,
    pub bytes: u64,
    pub records: u64,
    pub invalid: u64,
}

#[derive(Serialize)]
pub struct Figures {
    pub threads: usize,
    pub records_per_second: Spread,
    pub gb_per_second: Spread,
    /// Parquet cannot be read without decoding it, so it has no ceiling.
    pub ceiling_gb_per_second: Option<Spread>,
    pub share_of_ceiling: Option<Spread>,
}

pub struct Subject<'a> {
    path: &'a Path,
    options: &'a Options,
    pub dataset: Dataset,
    covered: u64,
    has_ceiling: bool,
}

pub fn generate(out: &mut impl Write) -> io::Result<()> {
    let mut block = Vec::new();
    BLOCK.write(None, &mut block)?;
    (0..REPEATS).try_for_each(|_| out.write_all(&block))
}

impl<'a> Subject<'a> {
    /// Takes the right counts from a run on the portable kernel, and for a generated file from its recipe too.
    pub fn new(path: &'a Path, is_generated: bool, options: &'a Options) -> Result<Subject<'a>, Failure> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) || path == Path::new("-") {
            return Err(Failure::Message(format!(
                "{}: bench needs a regular file, to read it many times",
                path.display()
            )));
        }
        let (mut reference, probe) = (options.clone(), Probe::default());
        reference.kernel = "portable".parse()?;
        let summary = check(path, &reference, &probe)?;
        if let Some(error) = summary.errors.first() {
            return Err(error.clone().into());
        }
        let Summary { records, invalid, .. } = summary;
        if is_generated {
            verify(
                "the pipeline",
                (records, invalid),
                (REPEATS * BLOCK.records, REPEATS * BLOCK.invalid_among(BLOCK.records)),
            )?;
        }
        let has_ceiling = summary.inputs.iter().all(|input| input.format != InputFormat::Parquet);
        let file = (!is_generated).then(|| path.display().to_string());
        let dataset = Dataset { file, bytes: path.metadata()?.len(), records, invalid };
        Ok(Subject { path, options, dataset, covered: probe.covered(), has_ceiling })
    }

    fn run(&self, threads: usize, probe: &Probe) -> Result<Summary, Failure> {
        let mut options = self.options.clone();
        options.threads = NonZeroUsize::new(threads);
        check(self.path, &options, probe)
    }

    fn run_in_full(&self, threads: usize, probe: &Probe) -> Result<(), Failure> {
        let Summary { records, invalid, complete, .. } = self.run(threads, probe)?;
        verify("the pipeline", (records, invalid, complete), (self.dataset.records, self.dataset.invalid, true))
    }

    pub fn measure(&self, thread_counts: &[usize], budget: Duration) -> Result<Vec<Figures>, Failure> {
        let kinds = 1 + usize::from(self.has_ceiling);
        let seconds = race(kinds * thread_counts.len(), budget, |contender| {
            let threads = thread_counts[contender / kinds];
            if contender % kinds == 0 {
                return self.run_in_full(threads, &Probe::default());
            }
            let probe = Probe::reads_only();
            self.run(threads, &probe)?;
            verify("reading alone", probe.covered(), self.covered)
        })?;
        let per_second = |amount: f64, seconds: &[f64]| Spread::of(seconds.iter().map(|seconds| amount / seconds));
        let gigabytes = self.dataset.bytes as f64 / 1e9;
        let figures = thread_counts.iter().zip(seconds.chunks(kinds)).map(|(&threads, seconds)| Figures {
            threads,
            records_per_second: per_second(self.dataset.records as f64, &seconds[0]),
            gb_per_second: per_second(gigabytes, &seconds[0]),
            ceiling_gb_per_second: seconds.get(1).map(|bare| per_second(gigabytes, bare)),
            share_of_ceiling: seconds
                .get(1)
                .map(|bare| Spread::of(bare.iter().zip(&seconds[0]).map(|(bare, full)| bare / full))),
        });
        Ok(figures.collect())
    }

    /// The share of a one-thread run that more threads could not take part in.
    pub fn serial_share(&self) -> Result<Spread, Failure> {
        let share = |_| {
            let (probe, start) = (Probe::default(), Instant::now());
            self.run_in_full(1, &probe).map(|()| probe.serial_time().as_secs_f64() / start.elapsed().as_secs_f64())
        };
        Ok(Spread::of((0..3).map(share).collect::<Result<Vec<f64>, Failure>>()?.into_iter()))
    }
}

/// The full job, with a CSV report that goes nowhere.
fn check(path: &Path, options: &Options, probe: &Probe) -> Result<Summary, Failure> {
    Ok(Validator::new(options)
        .probe(probe)
        .run([Input::path(path)], &mut Report::new(ReportFormat::Csv, io::sink()))?)
}
