//! Encodes a record, and its equivalent copies after it.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Plan;
use super::sides::ignores_symmetry;
use crate::datum::{Datum, Packed};
use crate::error::{Error, ErrorCode};
use crate::generate::copies::Symmetries;
use crate::generate::grids::Shuffle;
use crate::records::Place;
use crate::text::quoted;
use crate::write::{Chunk, Unwritable};

/// How many symmetries are tried for a copy that must stay on its side. This is part of what a seed chooses.
const MOST_DRAWS: usize = 1000;

/// A value for each column.
pub(super) type Row<'a> = SmallVec<[Datum<'a>; 8]>;

/// What the records of one input share.
pub(super) struct Origin {
    pub file: String,
    /// For each column, whether a copy has its grid moved.
    pub moves: Vec<bool>,
}

impl Origin {
    /// Gives `error` the record's place.
    pub fn place(&self, error: Error, place: Place) -> Error {
        match place {
            Place { line: Some(line), .. } => error.at_line(line),
            Place { record, .. } => Error { message: format!("in record {record}, {}", error.message), ..error },
        }
        .in_file(&self.file)
    }
}

/// What is known of a record beside its values.
#[derive(Clone)]
pub(super) struct Tag {
    /// It counts the records that pass, from 0.
    pub number: u64,
    pub side: usize,
    /// The grid that gave it that side, if its copies could have another.
    pub deciding_grid: Option<Box<[u8]>>,
    pub place: Place,
}

/// A record that outlives its batch.
pub(super) struct OwnedRecord {
    pub origin: Arc<Origin>,
    pub tag: Tag,
    values: Vec<u8>,
}

impl OwnedRecord {
    pub fn new(origin: &Arc<Origin>, tag: Tag, row: &[Datum<'_>]) -> OwnedRecord {
        let mut values = Vec::with_capacity(size_of_row(row));
        row.iter().for_each(|datum| datum.pack(&mut values));
        OwnedRecord { origin: Arc::clone(origin), tag, values }
    }

    pub fn row(&self) -> Row<'_> {
        Packed(&self.values).collect()
    }
}

/// About how many bytes a row takes in any format.
#[inline]
pub(super) fn size_of_row(row: &[Datum<'_>]) -> usize {
    row.iter().map(|datum| datum.bytes().len() + 8).sum()
}

impl Plan {
    /// Adds the record and its copies to `chunk`. `after_copy` may empty it, so that a million copies need no memory.
    #[inline]
    pub(super) fn encode(
        &self,
        origin: &Origin,
        tag: &Tag,
        row: &[Datum<'_>],
        chunk: &mut Chunk,
        mut after_copy: impl FnMut(&mut Chunk) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let refuse = |Unwritable { column, cause }| {
            let message = format!("{} has a value that {cause}", quoted(&self.table.columns[column].name));
            origin.place(Error::new(ErrorCode::Unsupported, message), tag.place)
        };
        self.table.encode(row, chunk).map_err(refuse)?;
        if self.export.augment == 0 {
            return Ok(());
        }
        let (shape, symmetries) = (self.table.style.shape, Symmetries::new(self.export.seed, tag.number));
        let mut images = vec![0; shape.cells() * row.len()];
        for copy in 0..self.export.augment {
            let (symmetry, mut moved) = (self.symmetry_of_copy(symmetries, copy, tag), Row::from_slice(row));
            for ((datum, image), &moves) in moved.iter_mut().zip(images.chunks_mut(shape.cells())).zip(&origin.moves) {
                if moves && let (Datum::Grid(cells), Some(symmetry)) = (*datum, &symmetry) {
                    symmetry.apply(shape, cells, image);
                    *datum = Datum::Grid(image);
                }
            }
            self.table.encode(&moved, chunk).map_err(refuse)?;
            after_copy(chunk)?;
        }
        Ok(())
    }

    /// Whether a copy's own grid may belong to another side than its record's.
    pub(super) fn copies_may_stray(&self) -> bool {
        self.export.augment > 0 && self.export.split.is_some() && !ignores_symmetry(self.table.style.shape)
    }

    /// A copy whose grid belongs to another side could equal a record there, so such symmetries are passed over.
    /// `None`, if no other turns up, leaves the copy as its record is.
    fn symmetry_of_copy(&self, symmetries: Symmetries, copy: u32, tag: &Tag) -> Option<Shuffle> {
        let shape = self.table.style.shape;
        let (Some(shares), Some(grid)) = (&self.export.split, &tag.deciding_grid) else {
            return Some(symmetries.first_draw(copy, shape));
        };
        let mut image = vec![0; grid.len()];
        symmetries.draws(copy, shape).take(MOST_DRAWS).find(|symmetry| {
            symmetry.apply(shape, grid, &mut image);
            shares.side_of(self.export.seed, shape, &image) == tag.side
        })
    }
}
