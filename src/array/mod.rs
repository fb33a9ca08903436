//! Columns of values in borrowed memory, laid out as NumPy and Arrow lay them out.
//!
//! NumPy, Arrow and Parquet files are all read through this one view. Constructors check that it
//! stays within its bytes. Those may be a mapped file that changes meanwhile, so no reading of
//! them relies on that check to avoid a panic.

mod cells;
mod chunks;
mod element;
mod narrow;
mod spell;
mod table;

use std::ops::Range;

pub(crate) use cells::{BLOCK, Block};
pub(crate) use chunks::{Piece, common_length, pieces};
pub use element::Element;
pub(crate) use element::{Holds, Scalar};
pub(crate) use narrow::NO_CELL;
pub(crate) use spell::TOO_LONG;
pub use table::Table;

use crate::error::{Error, ErrorCode};

/// A borrowed column: one value for each record, such as a grid or an id. No value is copied.
///
/// A grid is a string in any spelling, or numbers in one or more dimensions. A number that is not
/// whole or is out of range is a bad cell: it is never rounded or wrapped into a digit.
///
/// ```
/// use sudoku_check::{Array, Element, Input, Options, Table, validate};
///
/// let cells: [u8; 32] = [1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1].repeat(2).try_into().unwrap();
/// let solutions = Array::contiguous(&cells, Element::U8, &[2, 4, 4])?;
/// let puzzles = Array::texts([Some("1.3..4.22.4..3.1"), None]);
///
/// let mut table = Table::new(["puzzle", "solution"]);
/// table.push(vec![puzzles, solutions])?;
/// let summary = validate([Input::table("frame", table)], &Options::default(), &mut ())?;
/// assert_eq!((summary.valid, summary.invalid), (1, 1));
/// # Ok::<(), sudoku_check::Error>(())
/// ```
#[derive(Clone)]
pub struct Array<'a> {
    kind: Kind<'a>,
    /// The rows of `kind` that it shows.
    rows: Range<usize>,
    /// A row is null if any of these lacks its bit. A struct passes its own on to its fields.
    masks: Vec<Bits<'a>>,
}

#[derive(Clone)]
enum Kind<'a> {
    Nulls,
    Booleans(&'a [u8]),
    Strided(Strided<'a>),
    Texts(Vec<Option<&'a [u8]>>),
    Strings(Offsets<'a>, &'a [u8]),
    StringViews(&'a [[u8; 16]], Vec<&'a [u8]>),
    Lists(Offsets<'a>, Box<Array<'a>>),
    Structs(Vec<(String, Array<'a>)>),
    /// The keys, and the values in one or more parts.
    Dictionary(Box<Array<'a>>, Vec<Array<'a>>),
}

/// Where each string or list starts, and where the last one ends.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Offsets<'a> {
    /// The bytes of little-endian 32-bit integers: one more than there are rows.
    I32(&'a [u8]),
    /// The same with 64-bit integers.
    I64(&'a [u8]),
    /// So many rows, which all have one size.
    Fixed {
        /// The number of rows.
        rows: usize,
        /// The bytes of each string, or the items of each list.
        size: usize,
    },
}

#[derive(Clone)]
struct Strided<'a> {
    bytes: &'a [u8],
    element: Element,
    is_big_endian: bool,
    start: usize,
    stride: isize,
    /// The length and the stride of each dimension within a row.
    inner: Vec<(usize, isize)>,
    /// The elements in a row, and whether they follow each other in order.
    count: usize,
    is_packed: bool,
}

#[derive(Clone, Copy)]
struct Bits<'a> {
    bytes: &'a [u8],
    first: usize,
}

impl<'a> Array<'a> {
    fn new(rows: usize, kind: Kind<'a>) -> Array<'a> {
        Array { kind, rows: 0..rows, masks: Vec::new() }
    }

    /// An array in C order, as NumPy has by default. The first dimension of `shape` counts the rows.
    ///
    /// # Errors
    ///
    /// If `shape` is empty, or needs more bytes than there are.
    pub fn contiguous(bytes: &'a [u8], element: Element, shape: &[usize]) -> Result<Array<'a>, Error> {
        let mut strides = vec![0; shape.len()];
        let mut size = element.size();
        for (stride, &length) in strides.iter_mut().zip(shape).rev() {
            *stride = isize::try_from(size).unwrap_or(isize::MAX);
            size = size.saturating_mul(length);
        }
        Array::strided(bytes, 0, element, shape, &strides)
    }

    /// An array whose first element is at `start` in `bytes`. Each dimension has a stride in bytes,
    /// which may be zero or negative. Elements are little-endian, and need no alignment.
    ///
    /// # Errors
    ///
    /// If `shape` is empty or differs in length from `strides`, or an element lies outside `bytes`.
    pub fn strided(
        bytes: &'a [u8],
        start: usize,
        element: Element,
        shape: &[usize],
        strides: &[isize],
    ) -> Result<Array<'a>, Error> {
        let dimensions: Vec<(usize, isize)> = shape.iter().copied().zip(strides.iter().copied()).collect();
        let (Some((&(rows, stride), inner)), true) = (dimensions.split_first(), shape.len() == strides.len()) else {
            return Err(malformed("an array needs a dimension, and a stride for each"));
        };
        let reaches = || dimensions.iter().map(|&(length, stride)| (length as i128 - 1) * stride as i128);
        let lowest = reaches().map(|reach| reach.min(0)).fold(start as i128, i128::saturating_add);
        let highest = reaches().map(|reach| reach.max(0)).fold(start as i128, i128::saturating_add);
        let fits = lowest >= 0 && highest <= bytes.len() as i128 - element.size() as i128;
        require(fits || shape.contains(&0), "an array's elements lie outside its bytes")?;
        let (mut count, mut is_packed) = (1_usize, true);
        for &(length, stride) in inner.iter().rev() {
            is_packed &= length == 1 || usize::try_from(stride) == Ok(count.saturating_mul(element.size()));
            count = count.saturating_mul(length);
        }
        let inner = inner.to_vec();
        let strided = Strided { bytes, element, is_big_endian: false, start, stride, inner, count, is_packed };
        Ok(Array::new(rows, Kind::Strided(strided)))
    }

    /// Reads the elements of a contiguous or strided array with their highest byte first.
    #[must_use]
    pub fn big_endian(mut self) -> Array<'a> {
        if let Kind::Strided(strided) = &mut self.kind {
            strided.is_big_endian = strided.element.size() > 1;
        }
        self
    }

    /// Strings that lie anywhere, with `None` for a null.
    pub fn texts<T: AsRef<[u8]> + ?Sized + 'a>(texts: impl IntoIterator<Item = Option<&'a T>>) -> Array<'a> {
        let texts: Vec<Option<&[u8]>> = texts.into_iter().map(|text| text.map(T::as_ref)).collect();
        Array::new(texts.len(), Kind::Texts(texts))
    }

    /// Strings that follow each other in `bytes`, as in Arrow's string and binary types.
    ///
    /// # Errors
    ///
    /// If the offsets decrease, or lead outside `bytes`.
    pub fn strings(offsets: Offsets<'a>, bytes: &'a [u8]) -> Result<Array<'a>, Error> {
        Ok(Array::new(offsets.verify(bytes.len())?, Kind::Strings(offsets, bytes)))
    }

    /// Arrow's string views, which polars uses: 16 bytes for each row, that hold a short string or
    /// point into one of `buffers`. A view that points outside them is a null.
    pub fn string_views(views: &'a [u8], buffers: Vec<&'a [u8]>) -> Array<'a> {
        Array::new(views.len() / 16, Kind::StringViews(views.as_chunks().0, buffers))
    }

    /// Lists of the rows of `items`.
    ///
    /// # Errors
    ///
    /// If the offsets decrease, or lead outside `items`.
    pub fn lists(offsets: Offsets<'a>, items: Array<'a>) -> Result<Array<'a>, Error> {
        Ok(Array::new(offsets.verify(items.len())?, Kind::Lists(offsets, Box::new(items))))
    }

    /// Rows with named fields. As a column of a [`Table`], each field is a column of its own.
    ///
    /// # Errors
    ///
    /// If a field has fewer than `rows` rows.
    pub fn structs(rows: usize, fields: Vec<(String, Array<'a>)>) -> Result<Array<'a>, Error> {
        require(fields.iter().all(|(_, field)| field.len() >= rows), "a field is shorter than its struct")?;
        Ok(Array::new(rows, Kind::Structs(fields)))
    }

    /// Each of `keys` is the index of a row in `values`, whose parts count as one. Any other key is a null.
    pub fn dictionary(keys: Array<'a>, values: Vec<Array<'a>>) -> Array<'a> {
        Array::new(keys.len(), Kind::Dictionary(Box::new(keys), values))
    }

    /// Booleans of one bit each, the lowest bit first.
    ///
    /// # Errors
    ///
    /// If there are fewer than `rows` bits.
    pub fn booleans(rows: usize, bits: &'a [u8]) -> Result<Array<'a>, Error> {
        require(rows.div_ceil(8) <= bits.len(), "a column has fewer booleans than rows")?;
        Ok(Array::new(rows, Kind::Booleans(bits)))
    }

    /// So many nulls.
    pub fn nulls(rows: usize) -> Array<'a> {
        Array::new(rows, Kind::Nulls)
    }

    /// Makes each row null whose bit is clear, as Arrow's validity bitmap does. The lowest bit comes first.
    ///
    /// # Errors
    ///
    /// If there are fewer bits than rows.
    pub fn with_validity(mut self, bits: &'a [u8]) -> Result<Array<'a>, Error> {
        require(self.len().div_ceil(8) <= bits.len(), "a column's bitmap of nulls is too short")?;
        self.masks.push(Bits { bytes: bits, first: 0 });
        Ok(self)
    }

    /// As many of `rows` as there are.
    #[must_use]
    pub fn slice(mut self, rows: Range<usize>) -> Array<'a> {
        let end = rows.end.min(self.len());
        let start = rows.start.min(end);
        self.masks.iter_mut().for_each(|mask| mask.first += start);
        self.rows = self.rows.start + start..self.rows.start + end;
        self
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The dimensions within a row, if it is an array of numbers that has any.
    pub(crate) fn dimensions(&self) -> Option<impl Iterator<Item = usize> + Clone> {
        let Kind::Strided(Strided { element, inner, .. }) = &self.kind else { return None };
        (!element.is_text() && !inner.is_empty()).then(|| inner.iter().map(|&(length, _)| length))
    }

    /// Shows `visit` each field that is no struct, with the names that lead to it after `path`.
    pub(crate) fn flatten(self, path: &mut Vec<String>, visit: &mut dyn FnMut(&[String], Array<'a>)) {
        let Kind::Structs(fields) = self.kind else { return visit(path, self) };
        for (name, field) in fields {
            let mut field = field.slice(self.rows.clone());
            field.masks.extend(&self.masks);
            path.push(name);
            field.flatten(path, visit);
            path.pop();
        }
    }

    /// `is_listed` says that its rows are the items of lists.
    pub(crate) fn holds(&self, is_listed: bool) -> Holds {
        let most = |arrays: &mut dyn Iterator<Item = &Array<'a>>| arrays.map(|it| it.holds(is_listed)).max();
        match &self.kind {
            Kind::Nulls | Kind::Booleans(_) => Holds::of(Element::Bool, is_listed),
            Kind::Strided(strided) => Holds::of(strided.element, is_listed || !strided.inner.is_empty()),
            Kind::Texts(_) | Kind::Strings(..) | Kind::StringViews(..) => Holds::Anything,
            Kind::Lists(_, items) => items.holds(true),
            Kind::Structs(fields) => most(&mut fields.iter().map(|(_, field)| field)).unwrap_or(Holds::Nothing),
            Kind::Dictionary(_, values) => most(&mut values.iter()).unwrap_or(Holds::Scalar),
        }
    }

    #[inline]
    fn has_nulls(&self, rows: Range<usize>) -> bool {
        rows.start.max(rows.end) > self.len() || self.masks.iter().any(|mask| rows.clone().any(|row| !mask.get(row)))
    }

    /// The values of a dictionary, and the row of them that `row` stands for.
    fn look_up<'s>(keys: &Array<'a>, values: &'s [Array<'a>], row: usize) -> Option<(&'s Array<'a>, usize)> {
        let (Kind::Strided(strided), false) = (&keys.kind, keys.has_nulls(row..row + 1)) else { return None };
        let Scalar::Integer(key) = strided.scalar(strided.place(keys.rows.start + row)) else { return None };
        let mut key = usize::try_from(key).ok()?;
        let part = values.iter().find(|part| key.checked_sub(part.len()).map(|rest| key = rest).is_none())?;
        Some((part, key))
    }
}

impl std::fmt::Debug for Array<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Array").field("len", &self.len()).finish_non_exhaustive()
    }
}

impl Offsets<'_> {
    /// A negative offset comes out as one that is too large for anything.
    #[inline(always)]
    pub(crate) fn get(self, index: usize) -> usize {
        let offset = match self {
            Offsets::I32(bytes) => bytes.as_chunks().0.get(index).map(|&bytes| i32::from_le_bytes(bytes).into()),
            Offsets::I64(bytes) => bytes.as_chunks().0.get(index).map(|&bytes| i64::from_le_bytes(bytes)),
            Offsets::Fixed { size, .. } => return index.saturating_mul(size),
        };
        offset.and_then(|offset| usize::try_from(offset).ok()).unwrap_or(usize::MAX)
    }

    #[inline(always)]
    pub(crate) fn span(self, rows: Range<usize>) -> Range<usize> {
        self.get(rows.start)..self.get(rows.end)
    }

    /// The size that each of `rows` has, if they agree.
    #[inline(always)]
    fn common_size(self, rows: Range<usize>) -> Option<usize> {
        let first = self.span(rows.start..rows.start + 1);
        let is_even =
            |nth: usize| self.get(rows.start + nth).wrapping_sub(first.start) == first.len().wrapping_mul(nth);
        (2..rows.len() + 1).all(is_even).then_some(first.len())
    }

    /// The number of rows, if all lie within `length`.
    pub(crate) fn verify(self, length: usize) -> Result<usize, Error> {
        fn rise<const N: usize, T: PartialOrd>(bytes: &[u8], read: impl Fn([u8; N]) -> T) -> (usize, bool) {
            let (all, _) = bytes.as_chunks::<N>();
            let pairs = all.iter().zip(all.get(1..).unwrap_or_default());
            (all.len().saturating_sub(1), pairs.fold(true, |rises, (&a, &b)| rises & (read(a) <= read(b))))
        }
        let (rows, rises) = match self {
            Offsets::I32(bytes) => rise(bytes, i32::from_le_bytes),
            Offsets::I64(bytes) => rise(bytes, i64::from_le_bytes),
            Offsets::Fixed { rows, .. } => (rows, true),
        };
        let fits = rows == 0 || (rises && self.get(0) <= length && self.get(rows) <= length);
        require(fits, "a column's offsets decrease, or lead outside its values").map(|()| rows)
    }
}

impl<'a> Strided<'a> {
    #[inline(always)]
    fn place(&self, row: usize) -> usize {
        self.start.wrapping_add_signed(self.stride.wrapping_mul(row as isize))
    }

    #[inline]
    fn scalar(&self, place: usize) -> Scalar<'a> {
        let bytes = self.bytes.get(place..).and_then(|rest| rest.get(..self.element.size()));
        bytes.map_or(Scalar::Null, |bytes| self.element.read(bytes, self.is_big_endian))
    }

    /// Shows `visit` each element of the `inner` dimensions that start at `place`.
    fn for_each(&self, place: usize, inner: &[(usize, isize)], visit: &mut impl FnMut(Scalar<'a>)) {
        let Some((&(length, stride), inner)) = inner.split_first() else { return visit(self.scalar(place)) };
        (0..length).for_each(|nth| self.for_each(place.wrapping_add_signed(stride * nth as isize), inner, visit));
    }
}

impl Bits<'_> {
    #[inline]
    fn get(self, index: usize) -> bool {
        let index = self.first + index;
        self.bytes.get(index / 8).is_some_and(|byte| byte >> (index % 8) & 1 == 1)
    }
}

fn malformed(cause: &str) -> Error {
    Error::new(ErrorCode::Corrupt, cause)
}

fn require(holds: bool, cause: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(malformed(cause)) }
}
