//! A whole check, of files or data frames.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyList;
use sudoku_check::{Error, Event, Input, Progress, Report, ReportFormat, Sink, Table, Validator, Verdict};

use crate::call::{Error as Refusal, Length, call, error, to_json};
use crate::column::PyColumn;
use crate::options::parse;

pub enum Source {
    Path(PathBuf),
    /// Its name in reports, and its columns. One with no name may be a whole Arrow table.
    Frame(String, Vec<(Option<String>, PyColumn)>),
}

impl<'py> FromPyObject<'_, 'py> for Source {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Source> {
        match object.extract::<(String, Bound<'py, PyList>)>() {
            Ok((name, columns)) => Ok(Source::Frame(name, columns.extract()?)),
            Err(_) => object.extract().map(Source::Path),
        }
    }
}

impl Source {
    fn input(&self) -> Result<Input<'_>, Error> {
        let (name, columns) = match self {
            Source::Path(path) => return Ok(Input::path(path)),
            Source::Frame(name, columns) => (name, columns),
        };
        let mut named = Vec::new();
        for (name, column) in columns {
            if let (None, PyColumn::Arrow(arrow)) = (name, column)
                && let Some(frame_columns) = arrow.frame_columns()?
            {
                named.extend(frame_columns);
            } else {
                named.push((name.clone().unwrap_or_default(), column.chunks()?));
            }
        }
        Ok(Input::table(name, Table::from_chunks(&named)?))
    }
}

/// Whether all is valid (`None` if the check failed), the summary as JSON, the findings as JSON Lines, and the page.
type Outcome = (Option<bool>, String, Vec<u8>, Vec<u8>);

#[pyfunction]
pub fn validate(
    py: Python<'_>,
    sources: Vec<Source>,
    against: Vec<Source>,
    puzzles_from: Option<Source>,
    keywords: Bound<'_, PyAny>,
    progress: Option<Bound<'_, PyAny>>,
) -> PyResult<Outcome> {
    let (options, files) =
        parse(&keywords, !against.is_empty()).map_err(|it| Refusal::new_err(it.value(py).to_string()))?;
    let latest = Arc::new(Mutex::new(Progress::default()));
    let theirs = Arc::clone(&latest);
    let work = move |cancel: &AtomicBool| {
        let mut validator = Validator::new(&options).cancel_on(cancel).on_event(|event| {
            if let Event::Progress(progress) = event {
                *theirs.lock().unwrap_or_else(PoisonError::into_inner) = progress;
            }
        });
        for reference in &against {
            validator = validator.against(reference.input()?);
        }
        if let Some(puzzles) = &puzzles_from {
            validator = validator.puzzles_from(puzzles.input()?);
        }
        let (inputs, mut lines, mut page) =
            (sources.iter().map(Source::input).collect::<Result<_, _>>()?, Vec::new(), Vec::new());
        let mut reports = [Report::new(ReportFormat::Jsonl, &mut lines), Report::new(ReportFormat::Html, &mut page)];
        let summary = files.run(validator, inputs, &mut reports.each_mut().map(|report| report as &mut dyn Sink))?;
        drop(reports);
        Ok((summary, lines, page))
    };
    let mut tell = || {
        let Progress { records, invalid, bytes, total_bytes, .. } =
            *latest.lock().unwrap_or_else(PoisonError::into_inner);
        progress.iter().try_for_each(|callback| callback.call1((records, invalid, bytes, total_bytes)).map(drop))
    };
    let (summary, lines, page) = call(py, Length::Long, &mut tell, work)?.map_err(error)?;
    tell()?;
    let verdict = summary.verdict();
    Ok(((verdict != Verdict::Failed).then_some(verdict == Verdict::Valid), to_json(&summary)?, lines, page))
}
