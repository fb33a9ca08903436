//! The whole pipeline at each thread count, beside the same reads with no checking.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::ceiling;
use super::timing::{Spread, time_in_turns, verify};
use crate::cli::status::Failure;
use crate::generate::Recipe;
use crate::parallel::Threads;
use crate::{BoxShape, Input, Options, Report, ReportFormat, Summary, Validator};

/// The generated file repeats one block: 328 MB, which no CPU cache holds.
const BLOCK: Recipe = Recipe { records: 250_000, seed: 0, pairs: false, invalid: 0.001, shape: BoxShape::CLASSIC };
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
pub struct PipelineFigures {
    pub threads: usize,
    pub records_per_second: Spread,
    pub gb_per_second: Spread,
    /// A binary format cannot be read without decoding it, so it has no ceiling.
    pub ceiling_gb_per_second: Option<Spread>,
    pub share_of_ceiling: Option<Spread>,
}

/// What to read, as the command line gave it.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub path: &'a Path,
    pub puzzles: Option<&'a Path>,
    pub references: &'a [PathBuf],
    pub may_map: bool,
}

pub struct Benchmark<'a> {
    inputs: Inputs<'a>,
    options: &'a Options,
    pub dataset: Dataset,
    /// How many bytes reading alone goes through, unless the format has to be decoded to be read.
    text_length: Option<u64>,
}

pub fn generate(pairs: bool, out: &mut impl Write) -> io::Result<()> {
    let mut block = Vec::new();
    Recipe { pairs, ..BLOCK }.write(None, &mut block)?;
    (0..REPEATS).try_for_each(|_| out.write_all(&block))
}

impl<'a> Benchmark<'a> {
    /// Learns the counts that each timed run must give, from a run on the portable kernel. With
    /// `has_known_counts`, those must also match the recipe.
    pub fn new(inputs: Inputs<'a>, has_known_counts: bool, options: &'a Options) -> Result<Benchmark<'a>, Failure> {
        let path = inputs.path;
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) || path == Path::new("-") {
            return Err(Failure::Message(format!(
                "{}: bench needs a regular file, to read it many times",
                path.display()
            )));
        }
        let mut reference = options.clone();
        reference.kernel = "portable".parse()?;
        let summary = inputs.check(&reference, &Threads::new(options.threads))?;
        if let Some(error) = summary.errors.first() {
            return Err(error.clone().into());
        }
        let Summary { records, invalid, .. } = summary;
        if has_known_counts {
            verify(
                "the pipeline",
                (records, invalid),
                (REPEATS * BLOCK.records, REPEATS * BLOCK.invalid_among(BLOCK.records)),
            )?;
        }
        let is_text = summary.inputs.iter().all(|input| input.format.has_lines());
        let text_length =
            is_text.then(|| ceiling::read(inputs.input(path), &Threads::new(options.threads))).transpose()?;
        let dataset = Dataset { file: None, bytes: path.metadata()?.len(), records, invalid };
        Ok(Benchmark { inputs, options, dataset, text_length })
    }

    fn run_in_full(&self, threads: &Threads) -> Result<(), Failure> {
        let Summary { records, invalid, complete, .. } = self.inputs.check(self.options, threads)?;
        verify("the pipeline", (records, invalid, complete), (self.dataset.records, self.dataset.invalid, true))
    }

    fn read_alone(&self, threads: &Threads) -> Result<(), Failure> {
        let length = ceiling::read(self.inputs.input(self.inputs.path), threads)?;
        verify("reading alone", Some(length), self.text_length)
    }

    pub fn measure(&self, thread_counts: &[usize], budget: Duration) -> Result<Vec<PipelineFigures>, Failure> {
        // For each count of threads there is the whole check, and for text the reading alone too.
        let runs_per_count = if self.text_length.is_some() { 2 } else { 1 };
        let seconds = time_in_turns(runs_per_count * thread_counts.len(), budget, |contender| {
            let threads = Threads::new(NonZeroUsize::new(thread_counts[contender / runs_per_count]));
            if contender % runs_per_count == 0 { self.run_in_full(&threads) } else { self.read_alone(&threads) }
        })?;
        let per_second = |amount: f64, seconds: &[f64]| Spread::of(seconds.iter().map(|seconds| amount / seconds));
        let gigabytes = self.dataset.bytes as f64 / 1e9;
        let mut figures = Vec::new();
        for (&threads, runs) in thread_counts.iter().zip(seconds.chunks(runs_per_count)) {
            let (checking, reading) = (&runs[0], runs.get(1));
            let share = |reading: &Vec<f64>| Spread::of(reading.iter().zip(checking).map(|(read, check)| read / check));
            figures.push(PipelineFigures {
                threads,
                records_per_second: per_second(self.dataset.records as f64, checking),
                gb_per_second: per_second(gigabytes, checking),
                ceiling_gb_per_second: reading.map(|reading| per_second(gigabytes, reading)),
                share_of_ceiling: reading.map(share),
            });
        }
        Ok(figures)
    }

    /// The share of a one-thread run that more threads could not take part in.
    pub fn serial_share(&self) -> Result<Spread, Failure> {
        const ROUNDS: usize = 3;
        let mut shares = Vec::new();
        for _ in 0..ROUNDS {
            let threads = Threads::new(NonZeroUsize::new(1));
            let start = Instant::now();
            self.run_in_full(&threads)?;
            shares.push(threads.serial_time().as_secs_f64() / start.elapsed().as_secs_f64());
        }
        Ok(Spread::of(shares.into_iter()))
    }
}

impl Inputs<'_> {
    fn input(&self, path: &Path) -> Input<'static> {
        if self.may_map { Input::path(path).mapped() } else { Input::path(path) }
    }

    /// The whole check, with a CSV report that goes nowhere.
    fn check(&self, options: &Options, threads: &Threads) -> Result<Summary, Failure> {
        let mut validator = Validator::new(options);
        for reference in self.references {
            validator = validator.against(self.input(reference));
        }
        if let Some(puzzles) = self.puzzles {
            validator = validator.puzzles_from(self.input(puzzles));
        }
        Ok(validator.run_on(threads, [self.input(self.path)], &mut Report::new(ReportFormat::Csv, io::sink()))?)
    }
}
