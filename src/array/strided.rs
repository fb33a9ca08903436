//! Elements of one size at regular distances, as NumPy lays them out.

use std::ops::Range;

use super::{Element, Scalar, malformed, require};
use crate::error::Error;

#[derive(Clone)]
pub struct Strided<'a> {
    bytes: &'a [u8],
    pub element: Element,
    pub is_big_endian: bool,
    /// Where the first row starts in `bytes`.
    start: usize,
    row_stride: isize,
    /// The dimensions within a row. There are none if a row is one element.
    pub row_shape: Vec<Dimension>,
    pub elements_per_row: usize,
    /// Whether the elements of a row follow each other in order.
    is_row_contiguous: bool,
}

#[derive(Clone, Copy)]
pub struct Dimension {
    pub length: usize,
    /// The bytes from one index to the next. It may be zero or negative.
    pub stride: isize,
}

impl Dimension {
    /// The place of each index, if the first is at `start`.
    pub fn places(self, start: usize) -> impl Iterator<Item = usize> {
        (0..self.length).map(move |index| start.wrapping_add_signed(self.stride.wrapping_mul(index as isize)))
    }
}

impl<'a> Strided<'a> {
    /// The first of `dimensions` counts the rows.
    pub fn new(bytes: &'a [u8], start: usize, element: Element, dimensions: &[Dimension]) -> Result<Self, Error> {
        let Some((rows, row_shape)) = dimensions.split_first() else {
            return Err(malformed("an array needs a dimension, and a stride for each"));
        };

        let mut lowest = start as i128;
        let mut highest = start as i128;
        for dimension in dimensions {
            let first_to_last = (dimension.length as i128 - 1) * dimension.stride as i128;
            lowest = lowest.saturating_add(first_to_last.min(0));
            highest = highest.saturating_add(first_to_last.max(0));
        }
        let fits = lowest >= 0 && highest <= bytes.len() as i128 - element.size() as i128;
        let is_empty = dimensions.iter().any(|dimension| dimension.length == 0);
        require(fits || is_empty, "an array's elements lie outside its bytes")?;

        let mut elements_per_row = 1_usize;
        let mut is_row_contiguous = true;
        for &Dimension { length, stride } in row_shape.iter().rev() {
            let contiguous_stride = elements_per_row.saturating_mul(element.size());
            is_row_contiguous &= length == 1 || usize::try_from(stride) == Ok(contiguous_stride);
            elements_per_row = elements_per_row.saturating_mul(length);
        }
        Ok(Strided {
            bytes,
            element,
            is_big_endian: false,
            start,
            row_stride: rows.stride,
            row_shape: row_shape.to_vec(),
            elements_per_row,
            is_row_contiguous,
        })
    }

    /// Where `row` starts in the bytes.
    #[inline(always)]
    pub fn place_of(&self, row: usize) -> usize {
        self.start.wrapping_add_signed(self.row_stride.wrapping_mul(row as isize))
    }

    #[inline]
    pub(super) fn scalar_at(&self, place: usize) -> Scalar<'a> {
        let bytes = self.bytes.get(place..).and_then(|rest| rest.get(..self.element.size()));
        bytes.map_or(Scalar::Null, |bytes| self.element.read(bytes, self.is_big_endian))
    }

    /// Calls `visit` for each element of `rows`, in C order.
    pub(super) fn for_each(&self, rows: Range<usize>, visit: &mut impl FnMut(Scalar<'a>)) {
        for row in rows {
            self.for_each_at(self.place_of(row), &self.row_shape, visit);
        }
    }

    fn for_each_at(&self, start: usize, shape: &[Dimension], visit: &mut impl FnMut(Scalar<'a>)) {
        let Some((outer, inner)) = shape.split_first() else { return visit(self.scalar_at(start)) };
        for place in outer.places(start) {
            self.for_each_at(place, inner, visit);
        }
    }

    /// The bytes of the `count` elements in `rows`, if they follow each other and are little-endian.
    #[inline]
    pub fn contiguous_bytes(&self, rows: Range<usize>, count: usize) -> Option<&'a [u8]> {
        let size = self.element.size();
        let row_size = self.elements_per_row.saturating_mul(size);
        let rows_follow = rows.len() == 1 || usize::try_from(self.row_stride) == Ok(row_size);
        if !rows_follow || !self.is_row_contiguous || self.is_big_endian {
            return None;
        }
        self.bytes.get(self.place_of(rows.start)..)?.get(..count.checked_mul(size)?)
    }
}
