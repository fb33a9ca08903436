//! The answers that take a search: how many solutions each puzzle has, which one, and how hard it is to find.

use super::ArrayChecker;
use super::reader::{Reader, grids_of};
use super::transforms::Stored;
use crate::array::Array;
use crate::check::over_budget;
use crate::error::{Error, ErrorCode};
use crate::grid::{BoxShape, BySlot, CELLS};
use crate::options::Options;
use crate::rate::{self, Difficulty};
use crate::solver::{self, Solutions};
use crate::text::thousands;

impl ArrayChecker<'_> {
    /// How many solutions each puzzle has, or `limit` if that is less.
    ///
    /// # Errors
    ///
    /// Also if `limit` is not from 1 to 1,000,000, if the puzzles are larger than 16x16, or if one
    /// that is not 9x9 is too hard.
    pub fn count_solutions_to(&self, puzzles: &[Array<'_>], limit: u32) -> Result<Vec<u32>, Error> {
        if !(1..=solver::MOST_COUNTED).contains(&limit) {
            let message = format!("the limit of a count must be from 1 to {}", thousands(solver::MOST_COUNTED.into()));
            return Err(Error::new(ErrorCode::Usage, message));
        }
        let shape = self.solvable_shape(puzzles, "counting solutions")?;
        // A job must end soon, so that a call can be cancelled.
        let job = (job_size(shape) * 1000 / limit as usize).clamp(1, job_size(shape));
        self.collect(BySlot([Some(puzzles), None, None]), &self.at(shape), job, &|reader| {
            let (rows, cells) = grids_of(reader);
            let mut counts = vec![0; reader.piece.rows];
            for (row, count) in rows.into_iter().zip(solver::count_to(self.options.kernel, shape, &cells, limit)) {
                counts[row] = count.ok_or_else(|| too_hard(shape, reader.piece.first + row))?;
            }
            Ok(counts)
        })
    }

    /// The cells of each puzzle's only solution, end to end and in the options' offset. A puzzle that
    /// has none or several, and a row that is no grid, get zeros.
    ///
    /// # Errors
    ///
    /// Also if the puzzles are larger than 16x16, if one that is not 9x9 is too hard, or if the offset
    /// takes a digit out of a byte's range.
    pub fn solve(&self, puzzles: &[Array<'_>]) -> Result<Vec<u8>, Error> {
        let shape = self.solvable_shape(puzzles, "solving")?;
        let (stored, size) = (Stored::new(shape, self.options)?, shape.cells());
        self.collect(BySlot([Some(puzzles), None, None]), &self.at(shape), job_size(shape), &|reader| {
            let unique = Unique::of(reader, shape, self.options)?;
            let mut solutions = vec![0; reader.piece.rows * size];
            for (row, solution) in unique.rows.into_iter().zip(unique.solutions.chunks(size)) {
                let place = &mut solutions[row * size..][..size];
                place.copy_from_slice(solution);
                stored.convert(place)?;
            }
            Ok(solutions)
        })
    }

    /// How hard each puzzle is. It is `None` unless the row is a puzzle with exactly one solution.
    ///
    /// # Errors
    ///
    /// Also if the puzzles are not 9x9.
    pub fn rate(&self, puzzles: &[Array<'_>]) -> Result<Vec<Option<Difficulty>>, Error> {
        let shape = self.box_shape(puzzles)?;
        if shape != BoxShape::CLASSIC {
            return Err(Error::wrong_size(&shape.size(), "rating", "9x9"));
        }
        self.collect(BySlot([Some(puzzles), None, None]), &self.at(shape), 64, &|reader| {
            let Unique { rows, puzzles, solutions } = Unique::of(reader, shape, self.options)?;
            let rated = rate::rate(self.options.kernel, puzzles.as_chunks::<CELLS>().0, solutions.as_chunks().0);
            let mut difficulties = vec![None; reader.piece.rows];
            for (row, difficulty) in rows.into_iter().zip(rated) {
                difficulties[row] = Some(difficulty);
            }
            Ok(difficulties)
        })
    }

    fn solvable_shape(&self, puzzles: &[Array<'_>], job: &str) -> Result<BoxShape, Error> {
        let shape = self.box_shape(puzzles)?;
        if shape.side() > solver::LARGEST_SIDE {
            return Err(Error::wrong_size(&shape.size(), job, "16x16 and smaller"));
        }
        Ok(shape)
    }
}

/// The puzzles of a piece that have exactly one solution. Their cells lie end to end.
#[derive(Default)]
struct Unique {
    rows: Vec<usize>,
    puzzles: Vec<u8>,
    solutions: Vec<u8>,
}

impl Unique {
    fn of(reader: &mut Reader<'_, '_>, shape: BoxShape, options: &Options) -> Result<Unique, Error> {
        let (rows, puzzles) = grids_of(reader);
        let mut solutions = vec![0; puzzles.len()];
        let answers = solver::solve(options.kernel, shape, &puzzles, &mut solutions);
        let mut unique = Unique::default();
        for (nth, (row, answer)) in rows.into_iter().zip(answers).enumerate() {
            let cells = nth * shape.cells()..(nth + 1) * shape.cells();
            match answer {
                Solutions::None | Solutions::Several(_) => continue,
                Solutions::OverBudget => return Err(too_hard(shape, reader.piece.first + row)),
                Solutions::One => unique.rows.push(row),
            }
            unique.puzzles.extend_from_slice(&puzzles[cells.clone()]);
            unique.solutions.extend_from_slice(&solutions[cells]);
        }
        Ok(unique)
    }
}

/// How many puzzles to give a thread at once. A large one may take seconds.
fn job_size(shape: BoxShape) -> usize {
    if shape.side() > 9 { 1 } else { 256 }
}

fn too_hard(shape: BoxShape, index: usize) -> Error {
    let Error { code, message, .. } = over_budget(shape);
    Error::new(code, format!("at index {index}, {message}"))
}
