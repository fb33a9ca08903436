//! Reads rows as grids, with no detour through text.

use std::ops::{Range, RangeInclusive};

use super::narrow::{NO_CELL, Narrow};
use super::{Array, Element, Scalar, Strided, Values};
use crate::grid::{Blank, CELLS, Notation, Plain, STRAY, Spelling, Value, is_cell};
use crate::kernel::{Kernel, prefetch_ahead};

/// So many grids are converted at once. They stay in the first cache, and their stores have landed
/// by the time that a kernel loads them.
pub(crate) const BLOCK: usize = 32;

/// Where [`Array::plain`] puts the grids that it has to convert.
pub(crate) struct GridBuffer {
    grids: [Plain; BLOCK],
    text: Vec<u8>,
}

impl Default for GridBuffer {
    fn default() -> GridBuffer {
        GridBuffer { grids: [[0; CELLS]; BLOCK], text: Vec::new() }
    }
}

impl<'a> Array<'a> {
    /// The value of a row that should be a grid, or `None` for a null. Numbers that are all digits
    /// or blanks are decoded. Any others are left as they are stored, for messages to show.
    #[inline]
    pub(crate) fn grid<'s>(
        &'s self,
        row: usize,
        spelling: Spelling,
        kernel: Kernel,
        scratch: &'s mut Vec<u8>,
    ) -> Option<Value<'s>> {
        match self.decode(row, spelling, kernel, scratch) {
            Some(notation) if !has_bad_cell(scratch) => Some(Value { text: scratch, notation }),
            _ => self.value(row, scratch),
        }
    }

    /// At most [`BLOCK`] rows of 9x9 grids, as the kernels take them. A row that is no such grid
    /// becomes one that fails.
    #[inline]
    pub(crate) fn plain<'s>(
        &'s self,
        rows: Range<usize>,
        spelling: Spelling,
        kernel: Kernel,
        block: &'s mut GridBuffer,
    ) -> &'s [Plain] {
        if let Some(grids) = self.plain_strings(rows.clone(), spelling) {
            return grids;
        }
        let grids = &mut block.grids[..rows.len()];
        if spelling.blank.is_none()
            && let Some((numbers, rows)) = self.numbers(rows.clone(), CELLS)
            && narrow(numbers, rows, spelling, kernel, grids.as_flattened_mut())
        {
            return grids;
        }
        for (grid, row) in grids.iter_mut().zip(rows) {
            let value = if let Some(text) = self.text(row) {
                Some(Value::text(text))
            } else if let Some(notation) = self.decode(row, spelling, kernel, &mut block.text) {
                Some(Value { text: &block.text, notation })
            } else {
                self.value(row, &mut block.text)
            };
            *grid = *value.and_then(|value| value.plain(spelling)).unwrap_or(&[NO_CELL; CELLS]);
        }
        grids
    }

    /// Rows where they lie, if they are strings of 81 bytes that follow each other.
    #[inline(always)]
    fn plain_strings(&self, rows: Range<usize>, spelling: Spelling) -> Option<&'a [Plain]> {
        let Values::Strings { offsets, bytes } = self.values else { return None };
        let stored = self.stored_rows(rows.clone());
        if !spelling.is_classic() || self.has_nulls(rows.clone()) || offsets.common_size(stored.clone()) != Some(CELLS)
        {
            return None;
        }
        let text = bytes.get(offsets.span(stored))?;
        // The offsets have been read twice, and a mapped file may have changed in between.
        if text.len() != rows.len() * CELLS {
            return None;
        }
        for cache_line in 0..text.len().div_ceil(64) {
            prefetch_ahead(text, 64 * cache_line);
        }
        Some(text.as_chunks().0)
    }

    /// Rows of 9x9 grids where they lie, if each cell is one byte whose value is the digit.
    #[inline]
    pub(crate) fn bytes(&self, rows: Range<usize>, spelling: Spelling) -> Option<&'a [[u8; CELLS]]> {
        let (numbers, stored) = self.numbers(rows.clone(), CELLS)?;
        if !matches!(numbers.element, Element::I8 | Element::U8) || spelling != Spelling::default() {
            return None;
        }
        Some(numbers.contiguous_bytes(stored, rows.len() * CELLS)?.as_chunks().0)
    }

    /// How many different digits `row` has, if it is numbers and their count is among `counts`.
    pub(crate) fn distinct_digits(
        &self,
        row: usize,
        spelling: Spelling,
        counts: RangeInclusive<usize>,
    ) -> Option<usize> {
        let (items, rows) = self.innermost(row..row + 1, None)?;
        let Values::Strided(numbers) = &items.values else { return None };
        if !counts.contains(&rows.len().saturating_mul(numbers.elements_per_row)) {
            return None;
        }
        let mut seen = 0_u32;
        let mut has_text = false;
        numbers.for_each(items.stored_rows(rows), &mut |scalar| {
            has_text |= matches!(scalar, Scalar::Text(_) | Scalar::Utf32 { .. });
            seen |= 1 << scalar.whole().map_or(STRAY, |number| spelling.number(number.into()));
        });
        if has_text {
            return None;
        }
        let blank_or_stray = 1 | 1 << STRAY;
        Some((seen & !blank_or_stray).count_ones() as usize)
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
        let (items, rows) = self.innermost(row..row + 1, Some(count))?;
        let Values::Strided(numbers) = &items.values else { return items.join_symbols(rows, cells) };
        if numbers.element.is_text() {
            return None;
        }
        let stored = items.stored_rows(rows);
        cells.resize(count, 0);
        // The fast loops know no blank but 0, and take -1 or NaN for a bad cell.
        let is_done = narrow(numbers, stored.clone(), spelling, kernel, cells)
            && !(spelling.blank.is_some() && has_bad_cell(cells));
        if !is_done {
            cells.clear();
            numbers.for_each(stored, &mut |scalar| cells.push(cell_of(scalar, spelling)));
        }
        if spelling.shape.side() > 9 {
            // The values from 10 on are letters, which do not follow '9' in ASCII.
            const TEN: u8 = b'0' + 10;
            for cell in cells {
                *cell += if (TEN..NO_CELL).contains(cell) { b'A' - TEN } else { 0 };
            }
        }
        Some(Notation::Decoded)
    }

    /// A list of digits as strings, as Python's `list("4839…")` gives, is read as the one string.
    fn join_symbols(&self, rows: Range<usize>, cells: &mut Vec<u8>) -> Option<Notation> {
        cells.clear();
        for row in rows {
            match self.text(row)? {
                &[symbol] if is_cell(symbol) => cells.push(symbol),
                _ => return None,
            }
        }
        Some(Notation::Text)
    }

    /// The array inside all of this one's lists, and the rows of it that belong to `rows`. It is
    /// `None` if anything on the way is null. With `elements_per_row`, each of `rows` must have that
    /// many elements, and all lists at one depth must be equally long.
    #[inline]
    fn innermost(
        &self,
        mut rows: Range<usize>,
        mut elements_per_row: Option<usize>,
    ) -> Option<(&Array<'a>, Range<usize>)> {
        let mut array = self;
        while let Values::Lists { offsets, items } = &array.values {
            if array.has_nulls(rows.clone()) {
                return None;
            }
            let stored = array.stored_rows(rows);
            if let Some(elements) = &mut elements_per_row {
                let list_length = offsets.common_size(stored.clone())?;
                if list_length == 0 || !elements.is_multiple_of(list_length) {
                    return None;
                }
                *elements /= list_length;
            }
            array = items;
            rows = offsets.span(stored);
        }
        let elements = if let Values::Strided(strided) = &array.values { strided.elements_per_row } else { 1 };
        if elements_per_row.is_some_and(|wanted| wanted != elements) || array.has_nulls(rows.clone()) {
            return None;
        }
        Some((array, rows))
    }

    /// The numbers of `rows`, which must each have `count` of them, as rows of a strided array.
    #[inline]
    fn numbers(&self, rows: Range<usize>, count: usize) -> Option<(&Strided<'a>, Range<usize>)> {
        let (items, rows) = self.innermost(rows, Some(count))?;
        let Values::Strided(numbers) = &items.values else { return None };
        Some((numbers, items.stored_rows(rows)))
    }
}

/// Fills `cells` from `rows` in a fast loop. It returns `false` if they are not contiguous, or no loop suits them.
#[inline]
fn narrow(strided: &Strided<'_>, rows: Range<usize>, spelling: Spelling, kernel: Kernel, cells: &mut [u8]) -> bool {
    let Some(numbers) = strided.contiguous_bytes(rows, cells.len()) else { return false };
    kernel.run(Narrow { element: strided.element, numbers, spelling, cells })
}

/// `b'0'` plus the value of one number, or [`NO_CELL`].
#[inline]
fn cell_of(scalar: Scalar<'_>, spelling: Spelling) -> u8 {
    if spelling.blank == Some(Blank::Null) && scalar.is_nan() {
        return b'0';
    }
    match scalar.whole().map(|number| spelling.number(number.into())) {
        None | Some(STRAY) => NO_CELL,
        Some(value) => b'0' + value,
    }
}

/// It has no early exit, so that the loop vectorises.
#[inline]
fn has_bad_cell(cells: &[u8]) -> bool {
    cells.iter().fold(false, |any, &cell| any | (cell == NO_CELL))
}
