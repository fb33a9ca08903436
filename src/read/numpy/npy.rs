//! One array in the `.npy` format, read a run of rows at a time.

use std::io::Read;
use std::ops::Range;

use super::header::{Header, corrupt};
use crate::array::{Array, ValueKind};
use crate::error::{Error, RECORD_LIMIT};
use crate::grid::BoxShape;
use crate::io::{Region, Window};
use crate::text::{quoted, thousands};

#[derive(Clone)]
pub struct NpyArray {
    /// Its name in an archive, with no extension.
    pub name: String,
    pub header: Header,
    /// The header and the elements.
    pub file: Region,
    /// The elements alone.
    pub data: Region,
    /// The whole array is one record, so its first dimension does not count rows.
    pub is_one_row: bool,
}

/// Where a thread keeps the rows that it has loaded.
#[derive(Default)]
pub struct RowBuffer {
    pub window: Window,
    /// The rows of an array in Fortran order, put into C order.
    reordered: Vec<u8>,
}

impl NpyArray {
    pub fn open(name: String, region: &Region) -> Result<NpyArray, Error> {
        let (mut header, start) = Header::read(region.quiet_reader())?;
        let data = region.after(start);
        let size = if header.unread.is_some() { data.len() } else { header.size_of(&header.shape) };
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
        // With one dimension, the two orders are the same.
        header.is_fortran &= header.shape.len() > 1;
        Ok(NpyArray { name, is_one_row: header.shape.is_empty(), header, file: region.clone(), data })
    }

    pub fn verify_readable(&self) -> Result<(), Error> {
        self.header.unread.clone().map_or(Ok(()), |error| Err(in_array(&self.name, error)))
    }

    /// The size of the one grid that the whole array could be.
    pub fn as_one_grid(&self) -> Option<BoxShape> {
        let Header { element, shape, unread: None, .. } = &self.header else { return None };
        // A cell is a number, or a string of one character. Longer strings are grids themselves.
        if ValueKind::of(*element, false) != ValueKind::Scalar && element.size() > 4 {
            return None;
        }
        BoxShape::USUAL.into_iter().find(|grid| *shape == [grid.cells()] || *shape == [grid.side(); 2])
    }

    pub fn rows(&self) -> usize {
        if self.is_one_row { 1 } else { self.header.shape[0] }
    }

    /// The dimensions of a row.
    pub fn row_shape(&self) -> &[usize] {
        &self.header.shape[usize::from(!self.is_one_row)..]
    }

    pub fn row_size(&self) -> u64 {
        self.header.size_of(self.row_shape())
    }

    pub fn holds(&self) -> ValueKind {
        if self.header.unread.is_some() {
            ValueKind::Anything
        } else if self.row_size() == 0 {
            ValueKind::Nothing
        } else {
            ValueKind::of(self.header.element, !self.row_shape().is_empty())
        }
    }

    /// The bytes of `rows` in C order.
    pub fn bytes<'r>(&self, rows: Range<usize>, buffer: &'r mut RowBuffer) -> Result<&'r [u8], Error> {
        let row_size = self.row_size();
        if self.header.is_fortran && row_size > 0 {
            self.reorder(rows, &mut buffer.reordered)?;
            return Ok(&buffer.reordered);
        }
        self.data.view(rows.start as u64 * row_size..rows.end as u64 * row_size, &mut buffer.window)
    }

    /// Fortran order stores one cell of every row, then the next cell of every row, and so on.
    fn reorder(&self, rows: Range<usize>, out: &mut Vec<u8>) -> Result<(), Error> {
        let (row_size, size) = (self.row_size() as usize, self.header.element.size());
        let mut run = vec![0; rows.len() * size];
        out.resize(rows.len() * row_size, 0);
        for stored_cell in 0..row_size / size {
            let start = (stored_cell as u64 * self.rows() as u64 + rows.start as u64) * size as u64;
            self.data.after(start).quiet_reader().read_exact(&mut run).map_err(Error::reading)?;
            let cell = self.cell_in_c_order(stored_cell);
            for (row, element) in out.chunks_exact_mut(row_size).zip(run.chunks_exact(size)) {
                row[cell * size..][..size].copy_from_slice(element);
            }
        }
        Ok(())
    }

    /// In Fortran order the first dimension counts fastest, and in C order the last.
    fn cell_in_c_order(&self, mut fortran_cell: usize) -> usize {
        let mut cell = 0;
        for length in self.row_shape() {
            cell = cell * length + fortran_cell % length;
            fortran_cell /= length;
        }
        cell
    }

    pub fn array<'r>(&self, rows: Range<usize>, buffer: &'r mut RowBuffer) -> Result<Array<'r>, Error> {
        self.verify_readable()?;
        if self.row_size() > RECORD_LIMIT as u64 {
            return Err(Error::value_too_long());
        }
        let shape = [&[rows.len()], self.row_shape()].concat();
        let array = Array::contiguous(self.bytes(rows, buffer)?, self.header.element, &shape)?;
        Ok(if self.header.descr.starts_with('>') { array.big_endian() } else { array })
    }
}

/// `error`, as one of the array `name` of an archive.
pub fn in_array(name: &str, error: Error) -> Error {
    if name.is_empty() { error } else { Error { message: format!("{}: {}", quoted(name), error.message), ..error } }
}
