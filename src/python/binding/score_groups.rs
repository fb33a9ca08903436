//! The figures of a score for each group, as the command works them out.

use std::sync::atomic::AtomicBool;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sudoku_check::{Column, Error, Input, Property, Role, Scorer, Table};

use crate::call::{Length, call, in_memory_error, to_json};
use crate::column::PyColumn;
use crate::options::reading;

/// What the rows are grouped by.
#[derive(FromPyObject)]
pub enum By {
    Property(String),
    Values(PyColumn),
}

/// The groups as JSON. `grids` are the predictions, the puzzles and the labels.
#[pyfunction]
pub fn score_groups(
    py: Python<'_>,
    grids: (PyColumn, Option<PyColumn>, Option<PyColumn>),
    by: By,
    bins: Option<&str>,
    offset: i16,
    r#box: Option<&str>,
    answer_tag: bool,
) -> PyResult<String> {
    let (predictions, puzzles, labels) = grids;
    let mut options = reading(offset, r#box)?;
    let refusal = |keyword: &str, cause: Error| PyValueError::new_err(format!("{keyword}=: {cause}"));
    options.bins = bins.map(str::parse).transpose().map_err(|cause| refusal("bins", cause))?;
    let (by, values): (Column, _) = match by {
        By::Property(name) => (name.parse::<Property>().map_err(|cause| refusal("by", cause))?.into(), None),
        By::Values(values) => ("by".into(), Some(values)),
    };
    options.puzzle = puzzles.is_some().then(|| "puzzles".into());
    options.solution = labels.is_some().then(|| "labels".into());
    // Values that are grids must not take a role that has no column.
    if values.is_some() {
        options.only = match (&puzzles, &labels) {
            (Some(_), Some(_)) => None,
            (Some(_), None) => Some(Role::Puzzle),
            (None, _) => Some(Role::Solution),
        };
    }
    let columns = [("predictions", Some(predictions)), ("puzzles", puzzles), ("labels", labels), ("by", values)];

    let work = move |cancel: &AtomicBool| {
        let mut chunks = Vec::new();
        for (name, column) in &columns {
            if let Some(column) = column {
                chunks.push((name.to_string(), column.chunks()?));
            }
        }
        let scorer = Scorer::new(&options).prediction("predictions").by(by.clone());
        let input = Input::table("<score>", Table::from_chunks(&chunks)?);
        let summary = scorer.answer_tag(answer_tag).cancel_on(cancel).run([input])?;
        summary.errors.into_iter().next().map_or(Ok(summary.groups), Err)
    };
    to_json(&call(py, Length::Long, &mut || Ok(()), work)?.map_err(in_memory_error)?)
}
