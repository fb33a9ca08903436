//! An answer for each row of columns in memory, with no findings and no report.
//!
//! Each function tries 9x9 grids a block at a time, on the kernels. A row that this does not settle
//! is read by itself.

mod bad_references;
mod comparable;
mod reader;
mod solving;
mod spellings;
#[cfg(test)]
mod tests;
mod transforms;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::array::{Array, Piece, common_length, pieces};
use crate::canon;
use crate::check::{Digits, Entry, Register, key_of};
use crate::error::{Error, ErrorCode};
use crate::grid::{BoxShape, BySlot, Matching};
use crate::options::Options;
use crate::parallel::{Sharing, Stages, Threads};
use crate::score::{Judge, Mark};
use comparable::Side;
use reader::Reader;

/// For each slot that has a column, its chunks.
type Columns<'c, 'a> = BySlot<Option<&'c [Array<'a>]>>;

/// Checks, compares, scores and solves grids in memory, with one answer for each row.
///
/// A column is one or more chunks of rows. A row that is null or no grid is an error only where it
/// could hide a match, or where its answer would be a grid. A small call stays on the calling thread, and a large one starts threads of
/// its own, so all work in a forked child.
///
/// ```
/// use sudoku_check::{Array, ArrayChecker, Element, Options};
///
/// let cells = [1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1].repeat(3);
/// let solutions = [Array::contiguous(&cells, Element::U8, &[3, 16])?];
/// let puzzles = [Array::texts([Some("12.4.41.2..3.32."), Some("2..............."), None])];
///
/// let options = Options::default();
/// let checker = ArrayChecker::new(&options);
/// assert_eq!(checker.is_valid(&solutions, Some(&puzzles))?, [true, false, false]);
/// assert_eq!(checker.count_solutions(&puzzles)?, [1, 2, 0]);
/// assert_eq!(checker.groups(&solutions)?, [0, 0, 0]);
/// # Ok::<(), sudoku_check::Error>(())
/// ```
///
/// # Errors
///
/// Every method fails if its columns differ in length, if an array of numbers has the shape of no
/// grids or of another size than the rest, or if it is cancelled.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct ArrayChecker<'a> {
    options: &'a Options,
    cancel: Option<&'a AtomicBool>,
    needs_tag: bool,
}

impl<'a> ArrayChecker<'a> {
    /// Of the options, it heeds `box_shape`, `offset`, `matching`, `threads`, `kernel` and `wording`.
    /// With no shape, the grids tell their size, once for each call.
    pub fn new(options: &'a Options) -> ArrayChecker<'a> {
        ArrayChecker { options, cancel: None, needs_tag: false }
    }

    /// Ends a call soon after `flag` is set, with the error [`Cancelled`](ErrorCode::Cancelled).
    pub fn cancel_on(self, flag: &'a AtomicBool) -> Self {
        ArrayChecker { cancel: Some(flag), ..self }
    }

    /// Makes a score count only an answer that stands in an `<answer>` tag.
    pub fn answer_tag(self, is_needed: bool) -> Self {
        ArrayChecker { needs_tag: is_needed, ..self }
    }

    /// The shape of boxes that a call with this column alone would take.
    pub fn box_shape(&self, grids: &[Array<'_>]) -> Result<BoxShape, Error> {
        spellings::shape(BySlot([Some(grids), None, None]), self.options)
    }

    /// Whether each solution obeys the rules, and keeps the clues of its puzzle.
    pub fn is_valid(&self, solutions: &[Array<'_>], puzzles: Option<&[Array<'_>]>) -> Result<Vec<bool>, Error> {
        let columns = BySlot([puzzles, Some(solutions), None]);
        self.collect(columns, self.options, 16 << 10, &|reader| Ok(reader.are_valid()))
    }

    /// How many solutions each puzzle has: 0, 1, or 2 for several.
    ///
    /// # Errors
    ///
    /// Also if the puzzles are larger than 16x16, or one above 9x9 is too hard.
    pub fn count_solutions(&self, puzzles: &[Array<'_>]) -> Result<Vec<u8>, Error> {
        Ok(self.count_solutions_to(puzzles, 2)?.into_iter().map(|count| count as u8).collect())
    }

    /// For each grid, the index of the first that is the same. A row that is no grid has its own.
    ///
    /// # Errors
    ///
    /// Also if most rows are no grids, or if grids other than 4x4 and 9x9 are to be matched up to symmetry.
    pub fn groups(&self, grids: &[Array<'_>]) -> Result<Vec<usize>, Error> {
        let (mut firsts, mut seen): (Vec<usize>, _) = ((0..common_length(&[grids])?).collect(), Register::default());
        seen.begin_input("");
        let shape = self.box_shape(grids)?;
        let side = self.for_each_key("grids", grids, shape, &mut |entries| {
            seen.enter_all(entries, |at, first| firsts[entries[at].record as usize] = first.record as usize);
        })?;
        side.require_most_rows(shape, self.options)?;
        Ok(firsts)
    }

    /// Whether each grid is the same as one in `reference`, which may have any length.
    ///
    /// # Errors
    ///
    /// Also if grids other than 4x4 and 9x9 are to be matched up to symmetry, and where "no match" would
    /// prove nothing: if most of `grids` or any of `reference` are no grids, or if 20 or more grids
    /// on one side never use a digit that the other side does.
    pub fn is_in(&self, grids: &[Array<'_>], reference: &[Array<'_>]) -> Result<Vec<bool>, Error> {
        let shape = spellings::shape(BySlot([Some(grids), Some(reference), None]), self.options)?;
        let (mut found, mut known) = (vec![false; common_length(&[grids])?], Register::default());
        known.begin_input("");
        let theirs =
            self.for_each_key("reference", reference, shape, &mut |entries| known.enter_all(entries, |_, _| {}))?;
        theirs.require_all_rows(shape, self.options)?;
        let ours = self.for_each_key("grids", grids, shape, &mut |entries| {
            known.find_all(entries, |at, _| found[entries[at].record as usize] = true);
        })?;
        ours.require_most_rows(shape, self.options)?;
        ours.require_digits_of(&theirs)?;
        theirs.require_digits_of(&ours)?;
        Ok(found)
    }

    /// Marks each prediction, as a [`Judge`] does: text may have its grid among words. The marks
    /// collect into a [`Score`](crate::Score).
    ///
    /// # Errors
    ///
    /// Also if there are neither puzzles nor labels, or if they fail the check in more than half of 20 or more rows.
    pub fn score(
        &self,
        predictions: &[Array<'_>],
        puzzles: Option<&[Array<'_>]>,
        labels: Option<&[Array<'_>]>,
    ) -> Result<Vec<Mark>, Error> {
        if puzzles.is_none() && labels.is_none() {
            let message = "there are neither puzzles nor labels to score by, and without them a single memorised \
                           grid would score 100%";
            return Err(Error::new(ErrorCode::Usage, message));
        }
        let columns = BySlot([puzzles, labels, Some(predictions)]);
        let shape = spellings::shape(columns, self.options)?;
        let mark = |reader: &mut Reader<'_, '_>| {
            reader.marks(&mut Judge::expecting(shape, self.options).answer_tag(self.needs_tag))
        };
        let marks = self.collect(columns, &self.at(shape), 4 << 10, &mark)?;
        bad_references::refuse_if_most(&marks, columns, shape, self.options)?;
        Ok(marks)
    }

    fn at(&self, shape: BoxShape) -> Options {
        Options { box_shape: Some(shape), ..self.options.clone() }
    }

    /// Shows `commit` the keys of the rows that are grids, in order. `name` is that of the argument.
    fn for_each_key(
        &self,
        name: &'static str,
        grids: &[Array<'_>],
        shape: BoxShape,
        commit: &mut (dyn FnMut(&[Entry]) + Send),
    ) -> Result<Side, Error> {
        let matching = self.options.matching;
        if matching == Matching::Equivalent && !canon::has_form(shape) {
            return Err(Error::wrong_size(&shape.size(), "matching up to symmetry", canon::SIZES));
        }
        let keys = |reader: &mut Reader<'_, '_>| {
            let (mut entries, first) = (Vec::with_capacity(reader.piece.rows), reader.piece.first);
            let mut digits = Digits::default();
            reader.for_each_grid(|row, grid| {
                digits.add(grid);
                entries.push(Entry { key: key_of(grid, matching), line: None, record: (first + row) as u64 });
            });
            Ok((entries, digits))
        };
        let job = if matching == Matching::Exact { 4 << 10 } else { 512 };
        let mut side = Side::new(name, common_length(&[grids])?);
        self.run(BySlot([Some(grids), None, None]), &self.at(shape), job, &keys, &mut |(entries, digits)| {
            side.add(&entries, digits);
            commit(&entries);
        })?;
        Ok(side)
    }

    fn collect<T: Send>(
        &self,
        columns: Columns<'_, '_>,
        options: &Options,
        job: usize,
        work: &Work<'_, Vec<T>>,
    ) -> Result<Vec<T>, Error> {
        let mut all = Vec::new();
        self.run(columns, options, job, work, &mut |some| if all.is_empty() { all = some } else { all.extend(some) })?;
        Ok(all)
    }

    /// Gives `work` about `job` rows at a time, which must be worth more than the start of a thread.
    fn run<T: Send>(
        &self,
        columns: Columns<'_, '_>,
        options: &Options,
        job: usize,
        work: &Work<'_, T>,
        commit: &mut (dyn FnMut(T) + Send),
    ) -> Result<(), Error> {
        let (present, spellings): (Vec<_>, _) =
            (columns.0.into_iter().flatten().collect(), spellings::of(columns, options)?);
        let rows = common_length(&present)?;
        let mut pieces = pieces(&present, options.chunk_size.map_or(job, Into::into));
        let work = |piece: Piece<'_, '_>| match self.cancel.is_some_and(|flag| flag.load(Relaxed)) {
            true => Err(Error::cancelled()),
            false => work(&mut Reader::new(piece, spellings, options)),
        };
        if rows <= 2 * options.chunk_size.map_or(job, Into::into) {
            return pieces.try_for_each(|piece| work(piece).map(&mut *commit));
        }
        let mut outcome = Ok(());
        let stages = Stages {
            worker: &|| (),
            take: &mut |()| pieces.next(),
            work: &|(), piece| (work(piece), None),
            commit: &mut |worked: Result<T, Error>| {
                outcome = worked.map(&mut *commit);
                if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
            render: &|()| (),
            deliver: &mut ControlFlow::Continue,
        };
        Threads::new(options.threads).run(Sharing::AllStages, stages);
        outcome
    }
}

type Work<'w, T> = dyn Fn(&mut Reader<'_, '_>) -> Result<T, Error> + Sync + 'w;
