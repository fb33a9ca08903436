//! From keyword arguments to the library's options, and back for its messages.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sudoku_check::cli::OutputFiles;
use sudoku_check::{BoxShape, Column, Matching, Options, ReportFormat, Role, Setting};

/// The keywords of `validate`, but for those that are inputs.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Keywords {
    solution: Option<String>,
    puzzle: Option<String>,
    id: Option<String>,
    join: Option<String>,
    puzzles_only: bool,
    solutions_only: bool,
    delimiter: Option<String>,
    include: Vec<String>,
    exclude: Vec<String>,
    offset: i16,
    file_offsets: Vec<(PathBuf, i16)>,
    #[pyo3(item("box"))]
    box_shape: Option<String>,
    extract: bool,
    strict: bool,
    unique: bool,
    minimal: bool,
    clues: Option<(Option<u32>, Option<u32>)>,
    stats: bool,
    duplicates: bool,
    #[pyo3(item("match"))]
    matching: Option<String>,
    match_on: Option<String>,
    output: Option<PathBuf>,
    format: Option<String>,
    summary: Option<PathBuf>,
    max_findings: Option<u64>,
    fail_fast: bool,
    valid_out: Option<PathBuf>,
    invalid_out: Option<PathBuf>,
    threads: Option<u16>,
    kernel: String,
}

impl Keywords {
    pub fn parse(self, has_references: bool) -> PyResult<(Options, OutputFiles)> {
        refuse(self.puzzles_only && self.solutions_only, "puzzles_only=True cannot be used with solutions_only=True")?;
        let chooses_match = self.matching.is_some() || self.match_on.is_some();
        refuse(
            chooses_match && !self.duplicates && !has_references,
            "match= and match_on= need duplicates=True or against=",
        )?;
        refuse(self.format.is_some() && self.output.is_none(), "format= needs output=")?;
        refuse(self.threads > Some(1024), "threads= is at most 1024")?;

        let mut options = reading(self.offset, self.box_shape.as_deref())?;
        [options.solution, options.puzzle, options.id] =
            [self.solution, self.puzzle, self.id].map(|name| name.as_deref().map(Column::from));
        if let Some(join) = self.join {
            let Ok(join) = join.parse();
            options.join = join;
        }
        options.only = self.puzzles_only.then_some(Role::Puzzle).or(self.solutions_only.then_some(Role::Solution));
        (options.include, options.exclude) = (self.include, self.exclude);
        options.file_offsets = self.file_offsets.into_iter().map(|(file, offset)| (file, offset.into())).collect();
        options.delimiter = self.delimiter.as_deref().map(delimiter).transpose()?;
        (options.extract, options.strict, options.unique) = (self.extract, self.strict, self.unique);
        (options.minimal, options.stats, options.duplicates) = (self.minimal, self.stats, self.duplicates);
        options.clues = self.clues.map(|(least, most)| least.unwrap_or(0)..=most.unwrap_or(u32::MAX));
        options.matching = self.matching.as_deref().map(matching).transpose()?.unwrap_or_default();
        let roles = [("puzzle", Role::Puzzle), ("solution", Role::Solution)];
        options.match_on = self.match_on.map(|name| choose("match_on", &name, &roles)).transpose()?;
        (options.max_findings, options.fail_fast) = (self.max_findings, self.fail_fast);
        options.threads = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        options.kernel = self.kernel.parse().map_err(crate::call::in_memory_error)?;

        let mut files = OutputFiles::default();
        (files.report, files.summary, files.valid, files.invalid) =
            (self.output, self.summary, self.valid_out, self.invalid_out);
        files.format = self.format.as_deref().map(format).transpose()?;
        Ok((options, files))
    }
}

/// The options that every function has.
pub fn reading(offset: i16, shape: Option<&str>) -> PyResult<Options> {
    let mut options = Options::default();
    (options.offset, options.box_shape) = (offset.into(), shape.map(box_shape).transpose()?);
    options.wording = Some(as_keyword);
    Ok(options)
}

pub fn box_shape(text: &str) -> PyResult<BoxShape> {
    text.parse().map_err(|error| PyValueError::new_err(format!("box={text:?}: {error}")))
}

pub fn matching(name: &str) -> PyResult<Matching> {
    choose("match", name, &[("exact", Matching::Exact), ("equivalent", Matching::Equivalent)])
}

fn format(name: &str) -> PyResult<ReportFormat> {
    choose("format", name, &ReportFormat::named())
}

fn delimiter(text: &str) -> PyResult<u8> {
    match text.as_bytes() {
        b"tab" => Ok(b'\t'),
        b"space" => Ok(b' '),
        [byte] => Ok(*byte),
        _ => Err(PyValueError::new_err(format!("delimiter={text:?}: give one ASCII character"))),
    }
}

fn choose<T: Copy>(keyword: &str, given: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|(name, _)| *name == given).map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<String> = choices.iter().map(|(name, _)| format!("{name:?}")).collect();
        PyValueError::new_err(format!("{keyword}={given:?}: give one of {}", names.join(", ")))
    })
}

fn refuse(is_wrong: bool, message: &'static str) -> PyResult<()> {
    if is_wrong { Err(PyValueError::new_err(message)) } else { Ok(()) }
}

/// A setting as a keyword argument: `puzzles_only=True`, `box="3x2"`, `offset=-1` or `solution=`.
fn as_keyword(setting: Setting) -> String {
    use Setting::*;
    let value = match (setting, setting.value()) {
        (Only(_) | Extract | Unique | Minimal | Stats | Strict | FailFast, _) => "True".to_owned(),
        (Offset(offset), _) => offset.to_string(),
        (FileOffset(offset), _) => format!(r#"{{"FILE": {offset}}}"#),
        (_, value) => value.map(|value| format!("{value:?}")).unwrap_or_default(),
    };
    format!("{}={value}", setting.name())
}
