//! What the tests share: grids, containers, and ways to run the library and the command.

pub mod columnar;
#[cfg(feature = "cli")]
pub mod command;
pub mod containers;
pub mod grids;
#[cfg(feature = "parquet")]
pub mod parquet;
pub mod plain;
#[cfg(all(feature = "cli", target_os = "linux"))]
pub mod terminal;
#[cfg(all(feature = "cli", unix))]
pub mod transcript;

use std::io::Read;
use std::num::NonZeroUsize;

use serde_json::Value;
use sudoku_check::{Input, Options, Report, ReportFormat, Validator};

pub fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

/// `options`, with the work cut and spread in a given way.
pub fn divided(options: &Options, chunk: usize, threads: usize) -> Options {
    let mut options = options.clone();
    (options.chunk_size, options.threads) = (NonZeroUsize::new(chunk), NonZeroUsize::new(threads));
    options
}

pub fn report_of<'a>(
    validator: Validator<'_>,
    inputs: impl IntoIterator<Item = Input<'a>>,
    format: ReportFormat,
) -> String {
    let mut bytes = Vec::new();
    validator.run(inputs, &mut Report::new(format, &mut bytes)).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// The report on one input named `in`.
pub fn report(input: impl AsRef<[u8]>, options: &Options, format: ReportFormat) -> String {
    report_of(Validator::new(options), [Input::reader("in", input.as_ref())], format)
}

pub fn json(input: impl AsRef<[u8]>, options: &Options) -> Value {
    serde_json::from_str(&report(input, options, ReportFormat::Json)).unwrap()
}

/// A JSON report in a few words: `3 records; 2:row-repeat,box-repeat; corrupt@4`, where findings
/// and errors are placed by line, or by record if they have no line.
pub fn gist(report: &Value) -> String {
    let list = |value: &Value| value.as_array().unwrap().clone();
    let mut parts = vec![format!("{} records", report["summary"]["records"])];
    for finding in list(&report["findings"]) {
        let mut codes: Vec<String> =
            list(&finding["problems"]).iter().map(|p| p["code"].as_str().unwrap().to_owned()).collect();
        codes.dedup();
        let place = finding["line"].as_u64().or(finding["record"].as_u64()).unwrap();
        parts.push(format!("{place}:{}", codes.join(",").replace("row-repeat,column-repeat,box-repeat", "repeats")));
    }
    for error in list(&report["summary"]["errors"]) {
        let place = error["line"].as_u64().map_or(String::new(), |line| format!("@{line}"));
        parts.push(format!("{}{place}", error["code"].as_str().unwrap()));
    }
    parts.join("; ")
}

/// The JSON report on `bytes`, once it is shown to be the same from a file and from a pipe, in
/// chunks of each size, on one thread and on several, and with every fast path off.
pub fn one_answer(bytes: &[u8], options: &Options, chunks: &[usize]) -> Value {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let name = file.path().to_str().unwrap();
    let run = |input: Input<'_>, options: &Options| report_of(Validator::new(options), [input], ReportFormat::Json);
    let expected = run(Input::path(name), options);
    let show = || String::from_utf8_lossy(&bytes[..bytes.len().min(3000)]);
    let mut slow = options.clone();
    slow.no_fast_paths = true;
    assert_eq!(run(Input::path(name), &slow), expected, "with no fast paths:\n{}", show());
    for (nth, &chunk) in chunks.iter().enumerate() {
        let from_file = run(Input::path(name), &divided(options, chunk, 1 + nth % 3));
        assert_eq!(from_file, expected, "a file in chunks of {chunk}:\n{}", show());
        let from_pipe = run(Input::reader(name, Trickle(bytes, 1 + 97 * chunk)), &divided(options, chunk, 3 - nth % 3));
        assert_eq!(from_pipe, expected, "a pipe in chunks of {chunk}:\n{}", show());
    }
    serde_json::from_str(&expected).unwrap()
}

/// A pipe that gives at most so many bytes at a time.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let most = buffer.len().min(self.1);
        self.0.read(&mut buffer[..most])
    }
}
