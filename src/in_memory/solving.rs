//! The answers that take a search: how many solutions each puzzle has, and which.

use super::ArrayChecker;
use super::reader::Reader;
use crate::array::Array;
use crate::check::over_budget;
use crate::error::{Error, ErrorCode};
use crate::grid::{BoxShape, BySlot};
use crate::solver;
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

    fn solvable_shape(&self, puzzles: &[Array<'_>], job: &str) -> Result<BoxShape, Error> {
        let shape = self.box_shape(puzzles)?;
        if shape.side() > solver::LARGEST_SIDE {
            return Err(Error::wrong_size(&shape.size(), job, "16x16 and smaller"));
        }
        Ok(shape)
    }
}

/// How many puzzles to give a thread at once. A large one may take seconds.
fn job_size(shape: BoxShape) -> usize {
    if shape.side() > 9 { 1 } else { 256 }
}

/// The rows that are grids, and their cells end to end.
fn grids_of(reader: &mut Reader<'_, '_>) -> (Vec<usize>, Vec<u8>) {
    let (mut rows, mut cells) = (Vec::new(), Vec::new());
    reader.for_each_grid(|row, grid| {
        rows.push(row);
        cells.extend_from_slice(&grid.cells);
    });
    (rows, cells)
}

fn too_hard(shape: BoxShape, index: usize) -> Error {
    let Error { code, message, .. } = over_budget(shape);
    Error::new(code, format!("at index {index}, {message}"))
}
