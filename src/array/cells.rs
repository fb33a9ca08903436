//! Reads rows as grids, with no detour through text.

use std::ops::Range;

use super::narrow::{NO_CELL, Narrow};
use super::{Array, Element, Kind, Scalar, Strided};
use crate::grid::{Blank, CELLS, Notation, Plain, STRAY, Spelling, Value, is_cell};
use crate::kernel::{Kernel, prefetch_ahead};

/// So many grids are narrowed at once. They stay in the first cache, and their stores have landed
/// by the time that a kernel loads them.
pub(crate) const BLOCK: usize = 32;

/// Room for [`Array::plain`].
pub(crate) struct Block {
    grids: [Plain; BLOCK],
    text: Vec<u8>,
}

impl Default for Block {
    fn default() -> Block {
        Block { grids: [[0; CELLS]; BLOCK], text: Vec::new() }
    }
}

impl<'a> Array<'a> {
    /// The value of a row that should be a grid, or `None` for null. Sound numbers are decoded, and
    /// any others are left as they are stored, for messages to show.
    #[inline]
    pub(crate) fn grid<'s>(
        &'s self,
        row: usize,
        spelling: Spelling,
        kernel: Kernel,
        scratch: &'s mut Vec<u8>,
    ) -> Option<Value<'s>> {
        match self.decode(row, spelling, kernel, scratch) {
            Some(notation) if !has_stray(scratch) => Some(Value { text: scratch, notation }),
            _ => self.value(row, scratch),
        }
    }

    /// At most [`BLOCK`] rows of 9x9 grids, as the kernels take them. One that cannot be put so is
    /// made a grid that fails.
    #[inline]
    pub(crate) fn plain<'s>(
        &'s self,
        rows: Range<usize>,
        spelling: Spelling,
        kernel: Kernel,
        block: &'s mut Block,
    ) -> &'s [Plain] {
        let own = self.rows.start + rows.start..self.rows.start + rows.end;
        if let Kind::Strings(offsets, bytes) = self.kind
            && spelling.is_classic()
            && !self.has_nulls(rows.clone())
            && offsets.common_size(own.clone()) == Some(CELLS)
            && let Some(text) = bytes.get(offsets.span(own))
            && text.len() == rows.len() * CELLS
        {
            (0..text.len().div_ceil(64)).for_each(|line| prefetch_ahead(text, 64 * line));
            return text.as_chunks().0;
        }
        let grids = &mut block.grids[..rows.len()];
        let numbers = self.elements(rows.clone(), CELLS).filter(|_| spelling.blank.is_none());
        if !numbers.is_some_and(|(numbers, rows)| numbers.narrow(rows, spelling, kernel, grids.as_flattened_mut())) {
            for (grid, row) in grids.iter_mut().zip(rows) {
                let value = match self.decode(row, spelling, kernel, &mut block.text) {
                    Some(notation) => Some(Value { text: &block.text, notation }),
                    None => self.value(row, &mut block.text),
                };
                *grid = *value.and_then(|value| value.plain(spelling)).unwrap_or(&[NO_CELL; CELLS]);
            }
        }
        grids
    }

    /// Rows of 9x9 grids where they lie, if each cell is a byte that is its own digit.
    #[inline]
    pub(crate) fn bytes(&self, rows: Range<usize>, spelling: Spelling) -> Option<&'a [[u8; CELLS]]> {
        let (strided, own) = self.elements(rows.clone(), CELLS)?;
        let is_verbatim = matches!(strided.element, Element::I8 | Element::U8) && spelling == Spelling::default();
        Some(strided.packed(own, rows.len() * CELLS).filter(|_| is_verbatim)?.as_chunks().0)
    }

    /// Whether `row` is numbers that lack the digits for a grid, as token ids and embeddings do.
    pub(crate) fn lacks_digits(&self, row: usize, spelling: Spelling) -> bool {
        let Some((items, rows)) = self.leaves(row..row + 1, None) else { return false };
        let Kind::Strided(strided) = &items.kind else { return false };
        let (side, mut digits, mut is_other) = (spelling.shape.side(), 0_u32, false);
        // So few numbers may each be a row or a box of digits.
        if !(3 * side + 1..=1 << 20).contains(&rows.len().saturating_mul(strided.count)) {
            return false;
        }
        for row in rows {
            strided.for_each(strided.place(items.rows.start + row), &strided.inner, &mut |scalar| {
                is_other |= matches!(scalar, Scalar::Text(_) | Scalar::Utf32(..));
                digits |= 1 << scalar.whole().map_or(STRAY, |number| spelling.number(number.into()));
            });
        }
        !is_other && 2 * ((digits & !(1 | 1 << STRAY)).count_ones() as usize) < side
    }

    /// Puts one symbol for each cell into `cells`, if the row is a grid with an element for each.
    /// A number that is no digit and no blank becomes [`NO_CELL`].
    #[inline]
    pub(crate) fn decode(
        &self,
        row: usize,
        spelling: Spelling,
        kernel: Kernel,
        cells: &mut Vec<u8>,
    ) -> Option<Notation> {
        let count = spelling.shape.cells();
        let (items, rows) = self.leaves(row..row + 1, Some(count))?;
        let Kind::Strided(strided) = &items.kind else { return items.join_symbols(rows, cells) };
        if strided.element.is_text() {
            return None;
        }
        let own = items.rows.start + rows.start..items.rows.start + rows.end;
        cells.resize(count, 0);
        if !strided.narrow(own.clone(), spelling, kernel, cells) || (spelling.blank.is_some() && has_stray(cells)) {
            cells.clear();
            let value = |scalar: Scalar<'_>| match scalar {
                Scalar::Single(number) if number.is_nan() && spelling.blank == Some(Blank::Null) => 0,
                Scalar::Double(number) if number.is_nan() && spelling.blank == Some(Blank::Null) => 0,
                _ => scalar.whole().map_or(STRAY, |number| spelling.number(number.into())),
            };
            let mut push =
                |scalar| cells.push(Some(value(scalar)).filter(|&it| it != STRAY).map_or(NO_CELL, |it| b'0' + it));
            own.for_each(|row| strided.for_each(strided.place(row), &strided.inner, &mut push));
        }
        if spelling.shape.side() > 9 {
            cells.iter_mut().for_each(|cell| *cell += if (b':'..NO_CELL).contains(cell) { b'A' - b':' } else { 0 });
        }
        Some(Notation::Decoded)
    }

    /// A list of digits as strings, as Python's `list("4839…")` gives, is read as the one string.
    fn join_symbols(&self, rows: Range<usize>, cells: &mut Vec<u8>) -> Option<Notation> {
        cells.clear();
        for row in rows {
            cells.extend(self.text(row).filter(|text| matches!(text, [byte] if is_cell(*byte)))?);
        }
        Some(Notation::Text)
    }

    /// The innermost items under `rows`, if none is null. With `each`, all lists at one depth must
    /// be equally long, and each row must have that many elements.
    #[inline]
    fn leaves(&self, rows: Range<usize>, mut each: Option<usize>) -> Option<(&Array<'a>, Range<usize>)> {
        let (mut array, mut rows) = (self, rows);
        while let Kind::Lists(offsets, items) = &array.kind {
            if array.has_nulls(rows.clone()) {
                return None;
            }
            let own = array.rows.start + rows.start..array.rows.start + rows.end;
            if let Some(each) = &mut each {
                *each /= offsets.common_size(own.clone()).filter(|&size| size > 0 && each.is_multiple_of(size))?;
            }
            (array, rows) = (items, offsets.span(own));
        }
        let count = if let Kind::Strided(strided) = &array.kind { strided.count } else { 1 };
        (each.is_none_or(|each| each == count) && !array.has_nulls(rows.clone())).then_some((array, rows))
    }

    /// The rows of a strided array that hold the `each` elements of every one of `rows`.
    #[inline]
    fn elements(&self, rows: Range<usize>, each: usize) -> Option<(&Strided<'a>, Range<usize>)> {
        let (items, rows) = self.leaves(rows, Some(each))?;
        let Kind::Strided(strided) = &items.kind else { return None };
        Some((strided, items.rows.start + rows.start..items.rows.start + rows.end))
    }
}

impl<'a> Strided<'a> {
    /// The bytes of the `count` elements in `rows`, if they follow each other and are little-endian.
    #[inline]
    fn packed(&self, rows: Range<usize>, count: usize) -> Option<&'a [u8]> {
        let size = self.element.size();
        let follow = rows.len() == 1 || usize::try_from(self.stride) == Ok(self.count.saturating_mul(size));
        let bytes = self.bytes.get(self.place(rows.start)..)?.get(..count.checked_mul(size)?);
        bytes.filter(|_| follow && self.is_packed && !self.is_big_endian)
    }

    /// Fills `cells` from `rows`, if they are packed and their elements have a fast loop.
    #[inline]
    fn narrow(&self, rows: Range<usize>, spelling: Spelling, kernel: Kernel, cells: &mut [u8]) -> bool {
        let element = self.element;
        self.packed(rows, cells.len()).is_some_and(|numbers| kernel.run(Narrow { element, numbers, spelling, cells }))
    }
}

#[inline]
fn has_stray(cells: &[u8]) -> bool {
    cells.iter().fold(false, |any, &cell| any | (cell == NO_CELL))
}
