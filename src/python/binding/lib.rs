//! The module `sudoku_check._native`. The Python code beside it sorts out arguments and dresses up
//! results; this borrows their memory and calls the library.

mod arrow;
mod call;
mod column;
mod ndarray;
mod objects;
mod options;
mod validate;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::Write;

    use numpy::PyArray1;
    use pyo3::prelude::*;
    use sudoku_check::{Array, ArrayChecker, BoxShape, Error, Explanation, Mark, Options, Score, Verdict};

    use crate::call::{Length, call, in_memory_error, to_json};
    use crate::column::PyColumn;
    use crate::options::{box_shape, matching, reading};
    #[pymodule_export]
    use crate::validate::validate;

    type Chunks<'a> = Option<&'a [Array<'a>]>;
    type Vector<'py, T> = Bound<'py, PyArray1<T>>;

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        // A panic is raised or, for a corrupt Parquet file, reported. It need not be printed too.
        std::panic::set_hook(Box::new(|_| {}));
        module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
        module.add("SIDES", (0..=255).filter(|&side| BoxShape::of_side(side).is_some()).collect::<Vec<usize>>())
    }

    /// The side of a grid with these boxes.
    #[pyfunction]
    fn side(r#box: &str) -> PyResult<usize> {
        box_shape(r#box).map(BoxShape::side)
    }

    /// Runs `work` on the chunks of each of `columns`.
    fn over<const N: usize, T: Send + 'static>(
        py: Python<'_>,
        columns: [Option<PyColumn>; N],
        options: Options,
        length: Length,
        work: fn(ArrayChecker<'_>, [Chunks<'_>; N]) -> Result<T, Error>,
    ) -> PyResult<T> {
        let length = columns.iter().flatten().map(PyColumn::length).fold(length, Length::max);
        let outcome = call(py, length, &mut || Ok(()), move |cancel| {
            let mut chunks = [const { None }; N];
            for (chunks, column) in chunks.iter_mut().zip(&columns) {
                *chunks = column.as_ref().map(PyColumn::chunks).transpose()?;
            }
            work(ArrayChecker::new(&options).cancel_on(cancel), chunks.each_ref().map(Option::as_deref))
        });
        outcome?.map_err(in_memory_error)
    }

    #[pyfunction]
    fn is_valid<'py>(
        py: Python<'py>,
        solutions: PyColumn,
        puzzles: Option<PyColumn>,
        offset: i16,
        r#box: Option<&str>,
    ) -> PyResult<Vector<'py, bool>> {
        let (columns, options) = ([Some(solutions), puzzles], reading(offset, r#box)?);
        let valid = over(py, columns, options, Length::Instant, |it, [solutions, puzzles]| {
            it.is_valid(solutions.unwrap_or_default(), puzzles)
        });
        Ok(PyArray1::from_vec(py, valid?))
    }

    #[pyfunction]
    fn count_solutions<'py>(
        py: Python<'py>,
        puzzles: PyColumn,
        offset: i16,
        r#box: Option<&str>,
    ) -> PyResult<Vector<'py, u8>> {
        let options = reading(offset, r#box)?;
        // One large puzzle may take seconds.
        let shape = || puzzles.chunks().and_then(|chunks| ArrayChecker::new(&options).box_shape(&chunks));
        let is_quick = puzzles.rows() <= 64 && shape().is_ok_and(|shape| shape.side() <= 9);
        let length = if is_quick { Length::Short } else { Length::Long };
        let counts =
            over(py, [Some(puzzles)], options, length, |it, [all]| it.count_solutions(all.unwrap_or_default()));
        Ok(PyArray1::from_vec(py, counts?))
    }

    #[pyfunction]
    fn groups<'py>(
        py: Python<'py>,
        grids: PyColumn,
        r#match: &str,
        offset: i16,
        r#box: Option<&str>,
    ) -> PyResult<Vector<'py, i64>> {
        let mut options = reading(offset, r#box)?;
        options.matching = matching(r#match)?;
        let firsts = over(py, [Some(grids)], options, Length::Instant, |it, [all]| it.groups(all.unwrap_or_default()));
        Ok(PyArray1::from_iter(py, firsts?.into_iter().map(|first| first as i64)))
    }

    #[pyfunction]
    fn isin<'py>(
        py: Python<'py>,
        grids: PyColumn,
        reference: PyColumn,
        r#match: &str,
        offset: i16,
        r#box: Option<&str>,
    ) -> PyResult<Vector<'py, bool>> {
        let mut options = reading(offset, r#box)?;
        options.matching = matching(r#match)?;
        let found = over(py, [Some(grids), Some(reference)], options, Length::Instant, |it, [grids, reference]| {
            it.is_in(grids.unwrap_or_default(), reference.unwrap_or_default())
        });
        Ok(PyArray1::from_vec(py, found?))
    }

    /// The totals as JSON, and an array for each figure. One that a record lacks is false or NaN.
    #[pyfunction]
    fn score<'py>(
        py: Python<'py>,
        predictions: PyColumn,
        puzzles: Option<PyColumn>,
        labels: Option<PyColumn>,
        offset: i16,
        r#box: Option<&str>,
    ) -> PyResult<(String, Vec<Bound<'py, PyAny>>)> {
        let (columns, options) = ([Some(predictions), puzzles, labels], reading(offset, r#box)?);
        let (total, flags, shares) =
            over(py, columns, options, Length::Instant, |it, [predictions, puzzles, labels]| {
                let marks = it.score(predictions.unwrap_or_default(), puzzles, labels)?;
                let flags = [
                    each(&marks, |mark| mark.parsed),
                    each(&marks, |mark| mark.solved == Some(true)),
                    each(&marks, |mark| mark.exact == Some(true)),
                ];
                let shares = [
                    each(&marks, |mark| mark.cell_accuracy().unwrap_or(f64::NAN)),
                    each(&marks, |mark| mark.blank_accuracy().unwrap_or(f64::NAN)),
                ];
                Ok((marks.into_iter().collect::<Score>(), flags, shares))
            })?;
        let flags = flags.map(|it| PyArray1::from_vec(py, it).into_any());
        let shares = shares.map(|it| PyArray1::from_vec(py, it).into_any());
        Ok((to_json(&total)?, flags.into_iter().chain(shares).collect()))
    }

    fn each<T>(marks: &[Mark], figure: impl Fn(&Mark) -> T) -> Vec<T> {
        marks.iter().map(figure).collect()
    }

    /// Whether it is valid, the problems as JSON, the correct solution, and the drawing as text and as HTML.
    #[pyfunction]
    fn explain(
        py: Python<'_>,
        solution: Option<Vec<u8>>,
        puzzle: Option<Vec<u8>>,
        offset: i16,
        r#box: Option<&str>,
    ) -> PyResult<(bool, String, Option<String>, String, String)> {
        let (options, length) =
            (reading(offset, r#box)?, if puzzle.is_some() { Length::Long } else { Length::Instant });
        let work = move |_: &_| Explanation::new(solution.as_deref(), puzzle.as_deref(), &options);
        let it = call(py, length, &mut || Ok(()), work)?;
        Ok((it.verdict() == Verdict::Valid, to_json(&it.problems())?, it.correct(), it.to_string(), it.to_html()))
    }

    /// The command. It takes over the process.
    #[pyfunction]
    fn main(py: Python<'_>, args: Vec<OsString>) -> u8 {
        let status = py.detach(|| sudoku_check::cli::main(args));
        // In an executable, Rust's runtime does this.
        let _ = std::io::stdout().flush();
        status
    }
}
