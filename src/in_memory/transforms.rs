//! The answers that are grids again: a grid's minlex form, and its equivalent copies.

use super::ArrayChecker;
use super::reader::{Reader, grids_of};
use crate::array::{Array, common_length};
use crate::canon;
use crate::error::{Error, ErrorCode};
use crate::generate::copies::{MOST_COPIES, Symmetries};
use crate::grid::{BoxShape, BySlot};
use crate::options::Options;
use crate::setting::Setting;
use crate::text::thousands;

impl ArrayChecker<'_> {
    /// The cells of each grid's minlex form, end to end and in the options' offset. That is the least,
    /// as a string with 0 for a blank, of all grids that are equivalent to it.
    ///
    /// # Errors
    ///
    /// Also if the grids are not 4x4 or 9x9, if a row is no grid, or if the offset takes a cell out of
    /// a byte's range.
    pub fn minlex(&self, grids: &[Array<'_>]) -> Result<Vec<u8>, Error> {
        let shape = self.box_shape(grids)?;
        if !canon::has_form(shape) {
            return Err(Error::wrong_size(&shape.size(), "the minlex form", canon::SIZES));
        }
        let stored = Stored::new(shape, self.options)?;
        self.collect(BySlot([Some(grids), None, None]), &self.at(shape), 128, &|reader| {
            let mut forms = all_grids(reader, shape)?;
            for cells in forms.chunks_mut(shape.cells()) {
                let form = canon::minlex(shape, cells);
                cells.copy_from_slice(&form);
            }
            stored.convert(&mut forms).map(|()| forms)
        })
    }

    /// For each column, the cells of so many random equivalent `copies` of each row, end to end and in
    /// the options' offset. All columns move alike, and as the records of an export with this seed do.
    ///
    /// # Errors
    ///
    /// Also if a row is no grid, if there are over 1,000,000 copies or too many to fit in memory, or
    /// if the offset takes a cell out of a byte's range.
    pub fn augment(&self, columns: &[&[Array<'_>]], copies: u32, seed: u64) -> Result<Vec<Vec<u8>>, Error> {
        let refuse = |message: String| Error::new(ErrorCode::Usage, message);
        if copies > MOST_COPIES {
            return Err(refuse(format!("a row can have at most {} copies", thousands(MOST_COPIES.into()))));
        }
        let (rows, mut augmented) = (common_length(columns)?, Vec::new());
        let Some(first) = columns.first() else { return Ok(augmented) };
        let shape = self.box_shape(first)?;
        let (stored, size) = (Stored::new(shape, self.options)?, shape.cells());
        let copy_rows = |reader: &mut Reader<'_, '_>| {
            let mut images = vec![0; reader.piece.rows * copies as usize * size];
            let mut places = images.chunks_mut(size);
            for (row, cells) in (reader.piece.first as u64..).zip(all_grids(reader, shape)?.chunks(size)) {
                let symmetries = Symmetries::new(seed, row);
                for (copy, image) in (0..copies).zip(&mut places) {
                    symmetries.first_draw(copy, shape).apply(shape, cells, image);
                }
            }
            stored.convert(&mut images).map(|()| images)
        };
        for &column in columns {
            let mut all = Vec::new();
            all.try_reserve_exact(rows.saturating_mul(copies as usize).saturating_mul(size))
                .map_err(|_| Error::new(ErrorCode::Limit, "so many copies do not fit in memory"))?;
            let job = (2048 / copies.max(1) as usize).max(1);
            let grids = BySlot([Some(column), None, None]);
            self.run(grids, &self.at(shape), job, &copy_rows, &mut |images| all.extend(images))?;
            augmented.push(all);
        }
        Ok(augmented)
    }
}

/// The cells of all rows, end to end. No array of cells could stand for a row that is no grid.
fn all_grids(reader: &mut Reader<'_, '_>, shape: BoxShape) -> Result<Vec<u8>, Error> {
    let (rows, cells) = grids_of(reader);
    match (0..reader.piece.rows).find(|&row| rows.get(row) != Some(&row)) {
        None => Ok(cells),
        Some(row) => {
            let message = format!("the row at index {} is no {} grid", reader.piece.first + row, shape.size());
            Err(Error::new(ErrorCode::Usage, message))
        }
    }
}

/// Turns cells into the bytes that stand for them in the options' offset.
#[derive(Clone, Copy)]
pub(super) struct Stored<'a>(&'a Options);

impl<'a> Stored<'a> {
    pub fn new(shape: BoxShape, options: &'a Options) -> Result<Stored<'a>, Error> {
        let stored = Stored(options);
        let fits = (-1..=i32::from(u8::MAX) - shape.side() as i32).contains(&options.offset);
        if fits { Ok(stored) } else { Err(stored.refusal("digit")) }
    }

    pub fn convert(self, cells: &mut [u8]) -> Result<(), Error> {
        if self.0.offset < 0 && cells.contains(&0) {
            return Err(self.refusal("blank"));
        }
        cells.iter_mut().for_each(|cell| *cell = cell.wrapping_add(self.0.offset as u8));
        Ok(())
    }

    fn refusal(self, cell: &str) -> Error {
        let offset = self.0.word(Setting::Offset(self.0.offset));
        let message = format!("with {offset}, a {cell} of the result is not from 0 to 255; subtract the offset first");
        Error::new(ErrorCode::Usage, message)
    }
}
