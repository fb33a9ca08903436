//! From keyword arguments to the library's options, and back for its messages.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use sudoku_check::cli::{Flag, OutputFiles};
use sudoku_check::{BoxShape, Export, Matching, Options, ReportFormat, Setting};

/// The options and the output files that the keywords of `validate` ask for.
pub fn parse(keywords: &Bound<'_, PyAny>, has_references: bool) -> PyResult<(Options, OutputFiles)> {
    let is_given = |keyword: &str| keywords.get_item(keyword)?.is_truthy();
    let has_both_only = is_given("puzzles_only")? && is_given("solutions_only")?;
    refuse(has_both_only, "puzzles_only=True cannot be used with solutions_only=True")?;
    let export =
        keywords.get_item("export")?.extract::<Option<ExportKeywords>>()?.map(ExportKeywords::parse).transpose()?;
    let splits = export.as_ref().is_some_and(|(_, export)| export.split.is_some());
    let (chooses_match, compares) = (is_given("match")? || is_given("match_on")?, is_given("duplicates")? || splits);
    refuse(chooses_match && !compares && !has_references, "match= and match_on= need duplicates=True or against=")?;
    let others: OtherKeywords = keywords.extract()?;
    refuse(others.format.is_some() && others.output.is_none(), "format= needs output=")?;
    refuse(others.threads > Some(1024), "threads= is at most 1024")?;

    let mut options = reading(0, None)?;
    for flag in Flag::all() {
        let keyword = flag.name().replace('-', "_");
        for value in uses(&flag, &keywords.get_item(&keyword)?)? {
            let refusal = |cause| PyValueError::new_err(format!("{keyword}={value:?}: {cause}"));
            flag.apply(&mut options, &value).map_err(refusal)?;
        }
    }
    options.threads = others.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
    options.kernel = others.kernel.parse().map_err(crate::call::in_memory_error)?;

    let mut files = OutputFiles::default();
    files.report = others.output;
    files.format = others.format.as_deref().map(format).transpose()?;
    files.summary = others.summary;
    files.valid = others.valid_out;
    files.invalid = others.invalid_out;
    files.export = export;
    Ok((options, files))
}

/// The keywords that are neither an input nor a [`Flag`].
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct OtherKeywords {
    output: Option<PathBuf>,
    format: Option<String>,
    summary: Option<PathBuf>,
    valid_out: Option<PathBuf>,
    invalid_out: Option<PathBuf>,
    threads: Option<u16>,
    kernel: String,
}

/// The keywords that only `export` has, each as the text of its flag.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct ExportKeywords {
    path: PathBuf,
    columns: String,
    split: Option<String>,
    sample: Option<String>,
    augment: String,
    seed: String,
    blank: Option<String>,
    output_offset: String,
}

impl ExportKeywords {
    fn parse(self) -> PyResult<(PathBuf, Export)> {
        fn value<T: FromStr<Err: Display>>(keyword: &str, text: &str) -> PyResult<T> {
            text.parse().map_err(|cause| PyValueError::new_err(format!("{keyword}={text}: {cause}")))
        }
        let mut export = Export::default();
        export.columns = value("columns", &self.columns)?;
        export.split = self.split.map(|text| value("split", &text)).transpose()?;
        export.sample = self.sample.map(|text| value("sample", &text)).transpose()?;
        export.augment = value("augment", &self.augment)?;
        export.seed = value("seed", &self.seed)?;
        export.blank = self.blank.map(|text| value("blank", &text)).transpose()?;
        export.output_offset = value("output_offset", &self.output_offset)?;
        Ok((self.path, export))
    }
}

/// A keyword's value as uses of its flag, each with the text that the command line would have.
fn uses(flag: &Flag, value: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    if flag.is_switch() {
        return Ok(if value.is_truthy()? { vec![String::new()] } else { Vec::new() });
    }
    if value.is_none() {
        return Ok(Vec::new());
    }
    if value.is_instance_of::<PyList>() {
        return value.extract();
    }
    Ok(vec![value.str()?.extract()?])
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
    let is_switch = Flag::all().iter().any(|flag| flag.is_switch() && flag.name().replace('-', "_") == setting.name());
    let value = match (setting, setting.value()) {
        _ if is_switch => "True".to_owned(),
        (Setting::Offset(offset), _) => offset.to_string(),
        (Setting::FileOffset(offset), _) => format!(r#"{{"FILE": {offset}}}"#),
        (_, value) => value.map(|value| format!("{value:?}")).unwrap_or_default(),
    };
    format!("{}={value}", setting.name())
}
