//! One array in a file, read a run of rows at a time.

use std::io::Read;
use std::ops::Range;

use super::header::{Header, corrupt};
use crate::array::{Array, Holds};
use crate::error::{Error, RECORD_LIMIT};
use crate::grid::BoxShape;
use crate::io::{Region, Window};
use crate::text::thousands;

#[derive(Clone)]
pub struct Column {
    /// Its name in an archive, with no extension.
    pub name: String,
    pub header: Header,
    /// The elements.
    pub data: Region,
    /// Its dimensions are all those of one row.
    pub is_one_row: bool,
}

/// Where a thread keeps the rows that it has loaded.
#[derive(Default)]
pub struct Room {
    pub window: Window,
    gathered: Vec<u8>,
}

impl Column {
    pub fn open(name: String, region: &Region) -> Result<Column, Error> {
        let (mut header, start) = Header::read(region.quiet_reader())?;
        let (data, size) = (region.after(start), header.size_of(&header.shape));
        if data.len() < size {
            let (shape, length) = (&header.shape, thousands(data.len()));
            return Err(corrupt(&format!(
                "truncated: {length} bytes are too few for the shape {shape:?} in its header"
            )));
        }
        if data.len() > size {
            let surplus = thousands(data.len() - size);
            return Err(corrupt(&format!("corrupt, or joined to another: {surplus} bytes follow its last element")));
        }
        header.is_fortran &= header.shape.len() > 1;
        Ok(Column { name, is_one_row: header.shape.is_empty(), header, data })
    }

    /// The size of the one grid that the whole array could be.
    pub fn as_one_grid(&self) -> Option<BoxShape> {
        let is_short = Holds::of(self.header.element, false) == Holds::Scalar || self.header.element.size() <= 4;
        let fits = |shape: &BoxShape| self.header.shape == [shape.cells()] || self.header.shape == [shape.side(); 2];
        BoxShape::USUAL.into_iter().find(fits).filter(|_| is_short)
    }

    pub fn rows(&self) -> usize {
        if self.is_one_row { 1 } else { self.header.shape[0] }
    }

    /// The dimensions of a row.
    pub fn inner(&self) -> &[usize] {
        &self.header.shape[usize::from(!self.is_one_row)..]
    }

    pub fn row_size(&self) -> u64 {
        self.header.size_of(self.inner())
    }

    pub fn holds(&self) -> Holds {
        if self.row_size() == 0 { Holds::Nothing } else { Holds::of(self.header.element, !self.inner().is_empty()) }
    }

    /// The bytes of `rows` in C order.
    pub fn bytes<'r>(&self, rows: Range<usize>, room: &'r mut Room) -> Result<&'r [u8], Error> {
        let (row_size, size) = (self.row_size(), self.header.element.size());
        if !self.header.is_fortran || row_size == 0 {
            return self.data.view(rows.start as u64 * row_size..rows.end as u64 * row_size, &mut room.window);
        }
        // In Fortran order each cell has a run of its own, and the first dimension counts fastest.
        let (row_size, mut run) = (row_size as usize, vec![0; rows.len() * size]);
        room.gathered.resize(rows.len() * row_size, 0);
        for nth in 0..row_size / size {
            let start = (nth as u64 * self.rows() as u64 + rows.start as u64) * size as u64;
            self.data.after(start).quiet_reader().read_exact(&mut run).map_err(Error::reading)?;
            let (cell, _) = self
                .inner()
                .iter()
                .fold((0, nth), |(cell, rest), length| (cell * length + rest % length, rest / length));
            for (row, element) in room.gathered.chunks_exact_mut(row_size).zip(run.chunks_exact(size)) {
                row[cell * size..][..size].copy_from_slice(element);
            }
        }
        Ok(&room.gathered)
    }

    pub fn array<'r>(&self, rows: Range<usize>, room: &'r mut Room) -> Result<Array<'r>, Error> {
        if self.row_size() > RECORD_LIMIT as u64 {
            return Err(Error::value_too_long());
        }
        let shape = [&[rows.len()], self.inner()].concat();
        let array = Array::contiguous(self.bytes(rows, room)?, self.header.element, &shape)?;
        Ok(if self.header.descr.starts_with('>') { array.big_endian() } else { array })
    }
}
