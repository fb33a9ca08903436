//! `sudoku-check bench`: throughput on this machine.

mod ceiling;
mod kernels;
mod pipeline;
mod rater;
mod timing;

use std::time::Duration;

use serde::Serialize;

use super::args::{BenchArgs, BenchFormat, MachineArgs};
use super::console::abbreviated;
use super::output::Scratch;
use super::status::{Failure, Status};
use super::tools::print;
use crate::text::{thousands, visible};
use pipeline::{Benchmark, Inputs};
use timing::Spread;

#[derive(Serialize)]
struct Results {
    version: u32,
    cpu: String,
    threads: usize,
    kernel: &'static str,
    kernels: Vec<kernels::KernelFigures>,
    rater: Vec<rater::RaterFigures>,
    dataset: pipeline::Dataset,
    pipeline: Vec<pipeline::PipelineFigures>,
    serial_share: Spread,
    /// Why the pipeline's figures may not be those of a real dataset.
    caveats: Vec<&'static str>,
}

pub fn run(args: &BenchArgs, machine: &MachineArgs) -> Result<Status, Failure> {
    let mut options = machine.options(&args.columns)?;
    args.audit.apply(&mut options)?;
    let threads = options.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
    let mut thread_counts: Vec<usize> = (0..).map(|power| 1 << power).take_while(|&count| count < threads).collect();
    thread_counts.push(threads);

    let scratch;
    let path = match &args.file {
        Some(path) => path,
        None => {
            scratch = Scratch::with(|out| pipeline::generate(options.puzzle_audit().is_some(), out))?;
            scratch.path()
        }
    };
    let inputs = Inputs {
        path,
        puzzles: args.columns.puzzles_from.as_deref(),
        references: &args.audit.against,
        may_map: !machine.no_mmap,
    };
    // The generated file repeats one block, so an audit finds more in it than the recipe says.
    let has_known_counts =
        args.file.is_none() && options.puzzle_audit().is_none() && !options.duplicates && inputs.references.is_empty();
    let mut benchmark = Benchmark::new(inputs, has_known_counts, &options)?;
    benchmark.dataset.file = args.file.as_ref().map(|path| path.display().to_string());
    let budget = Duration::from_secs(args.seconds.into());
    let pipeline = benchmark.measure(&thread_counts, budget * 2 / 3)?;
    let results = Results {
        version: 1,
        cpu: cpu_name().unwrap_or_else(|| std::env::consts::ARCH.to_owned()),
        threads,
        kernel: options.kernel.name(),
        kernels: kernels::measure(budget / 4)?,
        rater: rater::measure(options.kernel, budget / 12)?,
        caveats: caveats(&benchmark.dataset, &pipeline),
        pipeline,
        serial_share: benchmark.serial_share()?,
        dataset: benchmark.dataset,
    };
    let text = match args.format {
        BenchFormat::Text => table(&results),
        BenchFormat::Json => serde_json::to_string_pretty(&results).map_err(std::io::Error::from)? + "\n",
    };
    print(text.as_bytes())
}

fn caveats(dataset: &pipeline::Dataset, figures: &[pipeline::PipelineFigures]) -> Vec<&'static str> {
    /// In a shorter run, detection and starting the threads take a good part of the time.
    const FEWEST_SECONDS: f64 = 0.01;
    const FEWEST_RECORDS: u64 = 1000;
    let is_brief = figures.iter().any(|row| dataset.records as f64 / row.records_per_second.median < FEWEST_SECONDS);
    let mut caveats = Vec::new();
    if is_brief || dataset.records < FEWEST_RECORDS {
        caveats.push("The file is too small to time: these figures are mostly the cost of starting a run.");
    }
    if dataset.invalid == dataset.records {
        caveats.push("Every record is invalid, so this times the reporting. Were the right columns read?");
    }
    caveats
}

fn cpu_name() -> Option<String> {
    if cfg!(target_os = "macos") {
        let sysctl = std::process::Command::new("sysctl").args(["-n", "machdep.cpu.brand_string"]).output().ok()?;
        return Some(String::from_utf8(sysctl.stdout).ok()?.trim().to_owned());
    }
    if cfg!(windows) {
        return std::env::var("PROCESSOR_IDENTIFIER").ok();
    }
    let info = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    Some(info.lines().find(|line| line.starts_with("model name"))?.split_once(':')?.1.trim().to_owned())
}

fn table(results: &Results) -> String {
    let mut notes: Vec<String> = results.caveats.iter().map(|&caveat| caveat.to_owned()).collect();
    notes.push("Medians after a warm-up; the spread is half the interquartile range.".to_owned());
    notes.push("The ceiling is the same way of reading, with no checking. Every run verified its counts.".to_owned());
    let machine = vec![format!("CPU: {}; threads: {}", results.cpu, results.threads)];
    let sections = [machine, kernel_lines(results), rater_lines(results), pipeline_lines(results), notes];
    sections.map(|lines| lines.join("\n")).join("\n\n") + "\n"
}

fn kernel_lines(results: &Results) -> Vec<String> {
    let mut lines = vec!["Kernels, on one thread and in cache".to_owned()];
    lines.push(format!("  {:10}{:>10}{:>10}{:>9}", "kernel", "grids/s", "ns/grid", "spread"));
    for kernels::KernelFigures { name, grids_per_second, ns_per_grid } in &results.kernels {
        let rate = abbreviated(grids_per_second.median);
        lines.push(format!("  {name:10}{rate:>10}{:>10.2}{:>9}", ns_per_grid.median, spread(*ns_per_grid)));
    }
    lines
}

fn rater_lines(results: &Results) -> Vec<String> {
    let mut lines = vec![format!("Solving and rating, with the {} kernel on one thread", results.kernel)];
    lines.push(format!("  {:10}{:>10}{:>9}", "puzzles", "puzzles/s", "spread"));
    for &rater::RaterFigures { puzzles, puzzles_per_second: rate } in &results.rater {
        lines.push(format!("  {puzzles:10}{:>10}{:>9}", abbreviated(rate.median), spread(rate)));
    }
    lines
}

fn pipeline_lines(results: &Results) -> Vec<String> {
    let Results { kernel, dataset, .. } = results;
    let file = visible(dataset.file.as_deref().unwrap_or("generated data"));
    let mut lines = vec![format!("Pipeline, with the {kernel} kernel and a CSV report, on {file}")];
    let (records, invalid) = (thousands(dataset.records), thousands(dataset.invalid));
    lines.push(format!("  {records} records, {invalid} invalid, {:.1} MB", dataset.bytes as f64 / 1e6));
    lines.push(format!(
        "  {:>7}{:>12}{:>8}{:>9}{:>15}{:>9}{:>10}",
        "threads", "records/s", "GB/s", "spread", "ceiling GB/s", "spread", "reached"
    ));
    for row in &results.pipeline {
        let (rate, speed) = (abbreviated(row.records_per_second.median), row.gb_per_second);
        let ceiling = match (row.ceiling_gb_per_second, row.share_of_ceiling) {
            (Some(ceiling), Some(share)) => {
                format!("{:>15.2}{:>9}{:>9.0}%", ceiling.median, spread(ceiling), 100.0 * share.median)
            }
            _ => format!("{:>15}", "none"),
        };
        lines.push(format!("  {:>7}{rate:>12}{:>8.2}{:>9}{ceiling}", row.threads, speed.median, spread(speed)));
    }
    lines.push(format!("  serial share (cutting, committing, writing): {:.1}%", 100.0 * results.serial_share.median));
    lines
}

fn spread(of: Spread) -> String {
    format!("±{:.1}%", of.percent())
}
