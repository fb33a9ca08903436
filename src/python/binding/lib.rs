//! The module `sudoku_check._native`. The Python code beside it sorts out arguments and dresses up
//! results; this borrows their memory and calls the library.

mod arrow;
mod call;
mod column;
mod ndarray;
mod objects;
mod options;
mod score_groups;
mod validate;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::Write;

    use numpy::{PyArray1, PyArray2, PyArrayMethods};
    use pyo3::prelude::*;
    use sudoku_check::{Array, ArrayChecker, BoxShape, Error, Explanation, Mark, Options, Score, Verdict};

    use crate::call::{Length, call, in_memory_error, to_json};
    use crate::column::PyColumn;
    use crate::options::{box_shape, matching, reading};
    #[pymodule_export]
    use crate::score_groups::score_groups;
    #[pymodule_export]
    use crate::validate::validate;

    type Chunks<'a> = Option<&'a [Array<'a>]>;
    type Vector<'py, T> = Bound<'py, PyArray1<T>>;
    type Grids<'py> = Bound<'py, PyArray2<u8>>;
    /// A column of a few different words: those, and for each row the index of its own.
    type Words<'py> = (Vec<&'static str>, Vector<'py, u8>);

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
        work: impl Fn(ArrayChecker<'_>, [Chunks<'_>; N]) -> Result<T, Error> + Send + Sync + 'static,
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

    /// One large puzzle may take seconds to solve.
    fn length_of_search(puzzles: &PyColumn, options: &Options) -> Length {
        let shape = || puzzles.chunks().and_then(|chunks| ArrayChecker::new(options).box_shape(&chunks));
        let is_quick = puzzles.rows() <= 64 && shape().is_ok_and(|shape| shape.side() <= 9);
        if is_quick { Length::Short } else { Length::Long }
    }

    /// The counts are bytes if the limit allows.
    #[pyfunction]
    fn count_solutions<'py>(
        py: Python<'py>,
        puzzles: PyColumn,
        limit: i64,
        offset: i16,
        r#box: Option<&str>,
    ) -> PyResult<Bound<'py, PyAny>> {
        // The library refuses a limit of 0.
        let (options, limit) = (reading(offset, r#box)?, u32::try_from(limit).unwrap_or(0));
        let length = if limit > 1000 { Length::Long } else { length_of_search(&puzzles, &options) };
        let counts = over(py, [Some(puzzles)], options, length, move |it, [all]| {
            it.count_solutions_to(all.unwrap_or_default(), limit)
        })?;
        if limit > u8::MAX.into() {
            return Ok(PyArray1::from_iter(py, counts.into_iter().map(i64::from)).into_any());
        }
        Ok(PyArray1::from_iter(py, counts.into_iter().map(|count| count as u8)).into_any())
    }

    /// Grids whose cells lie end to end, as an array with a row for each.
    fn rows_of(py: Python<'_>, cells: Vec<u8>, shape: BoxShape) -> PyResult<Grids<'_>> {
        let rows = cells.len() / shape.cells();
        PyArray1::from_vec(py, cells).reshape([rows, shape.cells()])
    }

    #[pyfunction]
    fn solve<'py>(py: Python<'py>, puzzles: PyColumn, offset: i16, r#box: Option<&str>) -> PyResult<Grids<'py>> {
        let options = reading(offset, r#box)?;
        let length = length_of_search(&puzzles, &options);
        let (cells, shape) = over(py, [Some(puzzles)], options, length, |it, [all]| {
            Ok((it.solve(all.unwrap_or_default())?, it.box_shape(all.unwrap_or_default())?))
        })?;
        rows_of(py, cells, shape)
    }

    #[pyfunction]
    fn minlex<'py>(py: Python<'py>, grids: PyColumn, offset: i16, r#box: Option<&str>) -> PyResult<Grids<'py>> {
        let (cells, shape) = over(py, [Some(grids)], reading(offset, r#box)?, Length::Instant, |it, [all]| {
            Ok((it.minlex(all.unwrap_or_default())?, it.box_shape(all.unwrap_or_default())?))
        })?;
        rows_of(py, cells, shape)
    }

    #[pyfunction]
    fn augment<'py>(
        py: Python<'py>,
        columns: Vec<PyColumn>,
        copies: u32,
        seed: u64,
        offset: i16,
        r#box: Option<&str>,
    ) -> PyResult<Vec<Grids<'py>>> {
        let options = reading(offset, r#box)?;
        let rows: usize = columns.iter().map(PyColumn::rows).sum();
        let length = if rows.saturating_mul(copies as usize) <= 64 << 10 { Length::Short } else { Length::Long };
        let outcome = call(py, length, &mut || Ok(()), move |cancel| {
            let chunks = columns.iter().map(PyColumn::chunks).collect::<Result<Vec<_>, _>>()?;
            let chunks: Vec<&[Array<'_>]> = chunks.iter().map(Vec::as_slice).collect();
            let checker = ArrayChecker::new(&options).cancel_on(cancel);
            Ok((checker.augment(&chunks, copies, seed)?, checker.box_shape(chunks.first().unwrap_or(&&[][..]))?))
        });
        let (augmented, shape) = outcome?.map_err(in_memory_error)?;
        augmented.into_iter().map(|cells| rows_of(py, cells, shape)).collect()
    }

    /// The ratings, the levels and the techniques.
    #[pyfunction]
    fn rate<'py>(
        py: Python<'py>,
        puzzles: PyColumn,
        offset: i16,
        r#box: Option<&str>,
    ) -> PyResult<(Vector<'py, f64>, Words<'py>, Words<'py>)> {
        let options = reading(offset, r#box)?;
        let length = length_of_search(&puzzles, &options);
        let rated = over(py, [Some(puzzles)], options, length, |it, [all]| it.rate(all.unwrap_or_default()))?;
        let ratings = rated.iter().map(|it| it.and_then(|it| it.rating()).map_or(f64::NAN, |it| it.to_f64()));
        let levels = rated.iter().map(|it| it.map_or("", |it| it.level().name()));
        let techniques = rated.iter().map(|it| it.and_then(|it| it.technique()).map_or("", |it| it.name()));
        Ok((PyArray1::from_iter(py, ratings), words(py, levels), words(py, techniques)))
    }

    fn words(py: Python<'_>, rows: impl Iterator<Item = &'static str>) -> Words<'_> {
        let mut distinct = Vec::new();
        let indexes = rows.map(|word| {
            let index = distinct.iter().position(|&known| known == word).unwrap_or(distinct.len());
            if index == distinct.len() {
                distinct.push(word);
            }
            index as u8
        });
        let indexes = PyArray1::from_iter(py, indexes);
        (distinct, indexes)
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
        answer_tag: bool,
    ) -> PyResult<(String, Vec<Bound<'py, PyAny>>)> {
        let (columns, options) = ([Some(predictions), puzzles, labels], reading(offset, r#box)?);
        let (total, flags, shares) =
            over(py, columns, options, Length::Instant, move |it, [predictions, puzzles, labels]| {
                let marks = it.answer_tag(answer_tag).score(predictions.unwrap_or_default(), puzzles, labels)?;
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
