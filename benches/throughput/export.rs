//! Exports to nowhere, on one thread.

use std::io;
use std::num::NonZeroUsize;

use criterion::{Criterion, Throughput};
use sudoku_check::{Event, Export, ExportFormat, Input, Options, Validator};

use crate::support::grids::{Pair, pairs};

const RECORDS: usize = 20_000;

fn settings(columns: &str, change: impl FnOnce(&mut Export)) -> Export {
    let mut export = Export::default();
    export.columns = columns.parse().unwrap();
    change(&mut export);
    export
}

pub fn exports(criterion: &mut Criterion) {
    let records = pairs(RECORDS, 1);
    let line = |(id, Pair { puzzle, solution }): (usize, &Pair)| {
        format!("{{\"id\": {id}, \"puzzle\": \"{puzzle}\", \"solution\": \"{solution}\"}}\n")
    };
    let json: String = records.iter().enumerate().map(line).collect();
    let puzzles: String = records.iter().map(|pair| format!("{}\n", pair.puzzle)).collect();
    let mut options = Options::default();
    options.threads = NonZeroUsize::new(1);

    let group = &mut criterion.benchmark_group("export");
    for (name, input, export) in [
        ("csv", &json, settings("*", |_| {})),
        ("npz", &json, settings("puzzle,solution", |it| it.format = ExportFormat::Npz)),
        ("solve", &puzzles, settings("puzzle,@solution", |_| {})),
        ("minlex", &puzzles, settings("@minlex", |_| {})),
        ("split", &json, settings("*", |it| it.split = "all=1".parse().ok())),
        ("augment", &json, settings("*", |it| it.augment = 9)),
    ] {
        let expected = RECORDS as u64 * u64::from(1 + export.augment);
        group.sample_size(10).throughput(Throughput::Elements(expected));
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let (mut out, mut written) = (io::sink(), 0);
                let validator = Validator::new(&options).export(&export, vec![&mut out]).on_event(|event| {
                    if let Event::Exported { rows, .. } = event {
                        written = rows;
                    }
                });
                validator.run([Input::reader("in", input.as_bytes())], &mut ()).unwrap();
                assert_eq!(written, expected);
            });
        });
    }
}
