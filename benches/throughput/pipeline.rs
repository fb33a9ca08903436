//! The whole pipeline, from a file to a report that goes nowhere, on all cores.

use std::io;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput};
use sudoku_check::{Input, Options, Report, ReportFormat, Scorer, Validator, validate};

use crate::support::containers::{Container, utf16};
use crate::support::grids::{Pair, grouped, nested, pairs};

const RECORDS: usize = 200_000;
const RESPONSES: usize = 10_000;
const ONE_BAD_IN: usize = 1000;

/// A file, and what a run must find in it.
pub struct Case<'a> {
    pub bytes: &'a [u8],
    pub records: usize,
    pub invalid: usize,
}

impl Case<'_> {
    pub fn bench(&self, group: &mut BenchmarkGroup<'_, WallTime>, name: &str, options: &Options, format: ReportFormat) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, self.bytes).unwrap();
        group.sample_size(10).throughput(Throughput::Elements(self.records as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let summary = validate([Input::path(&file)], options, &mut Report::new(format, io::sink())).unwrap();
                let expected = (self.records as u64, self.invalid as u64, true);
                assert_eq!((summary.records, summary.invalid, summary.complete), expected);
            });
        });
    }
}

fn records(one_bad_in: usize) -> Vec<Pair> {
    let mut records = pairs(RECORDS, 1);
    records.iter_mut().step_by(one_bad_in).for_each(|pair| pair.solution = pair.wrong_solution());
    records
}

fn text(header: &str, records: &[Pair], line: impl Fn(usize, &str, &str) -> String) -> String {
    let lines = records.iter().enumerate().map(|(id, pair)| line(id, &pair.puzzle, &pair.solution));
    [header.to_owned()].into_iter().chain(lines).collect()
}

fn csv(records: &[Pair]) -> String {
    text("puzzle,solution\n", records, |_, puzzle, solution| format!("{puzzle},{solution}\n"))
}

fn boxed(grid: &str) -> String {
    let rows: Vec<String> = grouped(grid, 9, "\n").lines().map(|row| grouped(row, 3, " | ")).collect();
    rows.chunks(3).map(|band| band.join("\n")).collect::<Vec<_>>().join("\n----+-----+----\n") + "\n\n"
}

fn bench_mostly_valid(group: &mut BenchmarkGroup<'_, WallTime>, name: &str, bytes: impl AsRef<[u8]>) {
    let case = Case { bytes: bytes.as_ref(), records: RECORDS, invalid: RECORDS / ONE_BAD_IN };
    case.bench(group, name, &Options::default(), ReportFormat::Csv);
}

pub fn formats(criterion: &mut Criterion) {
    let (group, records) = (&mut criterion.benchmark_group("format"), &records(ONE_BAD_IN));
    let object = |id, p: &str, s: &str| format!(r#"{{"id": {id}, "puzzle": "{p}", "solution": "{s}"}}"#);
    let wide = |id, p: &str, s: &str| format!("{id},{p},{s},{},{}.5\r\n", 81 - p.matches('0').count(), id % 12);
    let array = text("[", records, |id, p, s| object(id, p, s) + if id + 1 < RECORDS { ",\n" } else { "]" });

    bench_mostly_valid(group, "lines", text("", records, |_, _, s| format!("{s}\n")));
    bench_mostly_valid(group, "csv", csv(records));
    bench_mostly_valid(group, "csv-wide", text("id,puzzle,solution,clues,difficulty\r\n", records, wide));
    bench_mostly_valid(group, "csv-quoted", text("", records, |_, p, s| format!("\"{p}\",\"{s}\"\n")));
    bench_mostly_valid(group, "csv-utf16", utf16(&csv(records), u16::to_le_bytes));
    bench_mostly_valid(group, "cell-columns", text("", records, |_, _, s| grouped(s, 1, ",") + "\n"));
    bench_mostly_valid(group, "blocks", text("", records, |_, _, s| grouped(s, 9, "\n") + "\n\n"));
    bench_mostly_valid(group, "jsonl", text("", records, |id, p, s| object(id, p, s) + "\n"));
    bench_mostly_valid(group, "jsonl-lists", text("", records, |_, _, s| nested(s) + "\n"));
    bench_mostly_valid(group, "json", array);
    let indented = |id, _: &str, s: &str| {
        format!("[\n    {}\n]{}", grouped(s, 1, ",\n    "), if id + 1 < RECORDS { ",\n" } else { "]" })
    };
    bench_mostly_valid(group, "json-indented", text("[", records, indented));
    bench_mostly_valid(group, "blocks-boxed", text("", records, |_, _, s| boxed(s)));
    let small = |id: usize, _: &str, _: &str| {
        format!("0310200404001043,431221343421124{}\n", if id.is_multiple_of(ONE_BAD_IN) { 1 } else { 3 })
    };
    bench_mostly_valid(group, "csv-4x4", text("puzzle,solution\n", records, small));
    #[cfg(feature = "parquet")]
    {
        let snappy = parquet::basic::Compression::SNAPPY;
        let properties = parquet::file::properties::WriterProperties::builder().set_compression(snappy);
        let row_groups: Vec<&[Pair]> = records.chunks(RECORDS / 4).collect();
        bench_mostly_valid(group, "parquet", crate::support::parquet::pairs_file(properties, &row_groups));
    }
}

/// Runs that take more than one file's check: puzzles in a file of their own, and scores.
pub fn other_runs(criterion: &mut Criterion) {
    let (group, records) = (&mut criterion.benchmark_group("run"), &records(ONE_BAD_IN));
    let file_of = |text: String| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        file
    };
    let puzzles = file_of(text("", records, |_, p, _| format!("{p}\n")));
    let solutions = file_of(text("", records, |_, _, s| format!("{s}\n")));
    let predictions = file_of(text("puzzle,prediction\n", records, |_, p, s| format!("{p},{s}\n")));
    let (options, valid) = (Options::default(), (RECORDS - RECORDS / ONE_BAD_IN) as u64);
    group.sample_size(10).throughput(Throughput::Elements(RECORDS as u64));
    group.bench_function("two-files", |bencher| {
        bencher.iter(|| {
            let validator = Validator::new(&options).puzzles_from(Input::path(&puzzles));
            let summary = validator.run([Input::path(&solutions)], &mut Report::new(ReportFormat::Csv, io::sink()));
            assert_eq!(summary.unwrap().valid, valid);
        });
    });
    let thoughts = "Row 1 still needs a 4, so r1c3 is forced.\\n".repeat(40);
    let responses = |opening: &str, closing: &str| {
        file_of(text("", &records[..RESPONSES], |_, p, s| {
            format!("{{\"puzzle\": \"{p}\", \"response\": \"{opening}{thoughts}{closing}The answer is {s}\"}}\n")
        }))
    };
    let scores = [
        ("score", predictions, RECORDS),
        ("score-think", responses("<think>", "</think>"), RESPONSES),
        ("score-words", responses("", ""), RESPONSES),
    ];
    for (name, file, count) in scores {
        group.throughput(Throughput::Elements(count as u64)).bench_function(name, |bencher| {
            bencher.iter(|| {
                let summary = Scorer::new(&options).run([Input::path(&file)]).unwrap();
                assert_eq!(summary.score.solved, Some((count - count / ONE_BAD_IN) as u64));
            });
        });
    }
}

pub fn containers(criterion: &mut Criterion) {
    let (group, text) = (&mut criterion.benchmark_group("container"), csv(&records(ONE_BAD_IN)));
    for container in Container::ALL {
        bench_mostly_valid(group, &format!("{container:?}").to_lowercase(), container.pack_stream(text.as_bytes()));
    }
}

/// Here the cost is explaining and rendering.
pub fn all_invalid(criterion: &mut Criterion) {
    let (group, text) = (&mut criterion.benchmark_group("all-invalid"), csv(&records(1)));
    let case = Case { bytes: text.as_bytes(), records: RECORDS, invalid: RECORDS };
    for format in [ReportFormat::Text, ReportFormat::Csv, ReportFormat::Json, ReportFormat::Html] {
        case.bench(group, &format!("{format:?}").to_lowercase(), &Options::default(), format);
    }
}
