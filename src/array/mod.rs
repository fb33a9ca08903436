//! Columns of values in borrowed memory, laid out as NumPy and Arrow lay them out.
//!
//! NumPy, Arrow and Parquet files are all read through this one view. The constructors check that
//! it stays within its bytes. Every read checks that again, because the bytes may be a mapped file
//! that has changed since.

#[cfg(feature = "arrow")]
mod arrow;
mod cells;
mod chunks;
mod datum;
mod element;
mod narrow;
mod numbers;
mod offsets;
mod spell;
mod strided;
mod table;

use std::ops::Range;

#[cfg(feature = "arrow")]
pub use arrow::ArrowField;
#[cfg(feature = "parquet")]
pub(crate) use arrow::verify_unpermuted;
#[cfg(feature = "arrow")]
pub(crate) use arrow::{OffsetSize, Storage};
pub(crate) use cells::{BLOCK, GridBuffer};
pub(crate) use chunks::{Piece, common_length, pieces};
pub use element::Element;
use element::Scalar;
pub(crate) use element::ValueKind;
pub(crate) use narrow::NO_CELL;
pub use offsets::Offsets;
pub(crate) use offsets::StringView;
pub(crate) use spell::TooLong;
use strided::{Dimension, Strided};
pub use table::Table;

use crate::datum::ScalarType;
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
    values: Values<'a>,
    /// The rows of `values` that it shows.
    rows: Range<usize>,
    /// A row is null if its bit is clear in any of these. A struct passes its own on to its fields.
    validity: Vec<Bitmap<'a>>,
    /// The type that its format gives its values, where that says more than their bytes do.
    declared: Option<ScalarType>,
}

#[derive(Clone)]
enum Values<'a> {
    Nulls,
    Booleans(Bitmap<'a>),
    Strided(Strided<'a>),
    /// Strings that lie anywhere.
    Texts(Vec<Option<&'a [u8]>>),
    Strings {
        offsets: Offsets<'a>,
        bytes: &'a [u8],
    },
    StringViews {
        views: &'a [[u8; StringView::SIZE]],
        buffers: Vec<&'a [u8]>,
    },
    Lists {
        offsets: Offsets<'a>,
        items: Box<Array<'a>>,
    },
    Structs(Vec<(String, Array<'a>)>),
    /// The rows of `parts`, one after another, are the values that the keys stand for.
    Dictionary {
        keys: Box<Array<'a>>,
        parts: Vec<Array<'a>>,
    },
}

/// A bit for each row, the lowest bit of a byte first.
#[derive(Clone, Copy)]
struct Bitmap<'a> {
    bytes: &'a [u8],
    /// The bit of the first row.
    first: usize,
}

impl<'a> Array<'a> {
    fn new(rows: usize, values: Values<'a>) -> Array<'a> {
        Array { values, rows: 0..rows, validity: Vec::new(), declared: None }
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
        require(shape.len() == strides.len(), "an array needs a dimension, and a stride for each")?;
        let dimensions: Vec<Dimension> =
            shape.iter().zip(strides).map(|(&length, &stride)| Dimension { length, stride }).collect();
        let strided = Strided::new(bytes, start, element, &dimensions)?;
        Ok(Array::new(shape[0], Values::Strided(strided)))
    }

    /// Reads the elements of a contiguous or strided array with their highest byte first.
    #[must_use]
    pub fn big_endian(mut self) -> Array<'a> {
        if let Values::Strided(strided) = &mut self.values {
            strided.is_big_endian = strided.element.size() > 1;
        }
        self
    }

    /// Strings that lie anywhere, with `None` for a null.
    pub fn texts<T: AsRef<[u8]> + ?Sized + 'a>(texts: impl IntoIterator<Item = Option<&'a T>>) -> Array<'a> {
        let texts: Vec<Option<&[u8]>> = texts.into_iter().map(|text| text.map(T::as_ref)).collect();
        Array::new(texts.len(), Values::Texts(texts))
    }

    /// Strings that follow each other in `bytes`, as in Arrow's string and binary types.
    ///
    /// # Errors
    ///
    /// If the offsets decrease, or lead outside `bytes`.
    pub fn strings(offsets: Offsets<'a>, bytes: &'a [u8]) -> Result<Array<'a>, Error> {
        Ok(Array::new(offsets.verify(bytes.len())?, Values::Strings { offsets, bytes }))
    }

    /// Arrow's string views, which polars uses: 16 bytes for each row, that hold a short string or
    /// point into one of `buffers`. A view that points outside them is a null.
    pub fn string_views(views: &'a [u8], buffers: Vec<&'a [u8]>) -> Array<'a> {
        let (views, _) = views.as_chunks();
        Array::new(views.len(), Values::StringViews { views, buffers })
    }

    /// Lists of the rows of `items`.
    ///
    /// # Errors
    ///
    /// If the offsets decrease, or lead outside `items`.
    pub fn lists(offsets: Offsets<'a>, items: Array<'a>) -> Result<Array<'a>, Error> {
        Ok(Array::new(offsets.verify(items.len())?, Values::Lists { offsets, items: Box::new(items) }))
    }

    /// Rows with named fields. As a column of a [`Table`], each field is a column of its own.
    ///
    /// # Errors
    ///
    /// If a field has fewer than `rows` rows.
    pub fn structs(rows: usize, fields: Vec<(String, Array<'a>)>) -> Result<Array<'a>, Error> {
        require(fields.iter().all(|(_, field)| field.len() >= rows), "a field is shorter than its struct")?;
        Ok(Array::new(rows, Values::Structs(fields)))
    }

    /// Each of `keys` is the index of a row in `values`, whose parts count as one. Any other key is a null.
    pub fn dictionary(keys: Array<'a>, values: Vec<Array<'a>>) -> Array<'a> {
        Array::new(keys.len(), Values::Dictionary { keys: Box::new(keys), parts: values })
    }

    /// Booleans of one bit each, the lowest bit first.
    ///
    /// # Errors
    ///
    /// If there are fewer than `rows` bits.
    pub fn booleans(rows: usize, bits: &'a [u8]) -> Result<Array<'a>, Error> {
        require(rows.div_ceil(8) <= bits.len(), "a column has fewer booleans than rows")?;
        Ok(Array::new(rows, Values::Booleans(Bitmap { bytes: bits, first: 0 })))
    }

    /// So many nulls.
    pub fn nulls(rows: usize) -> Array<'a> {
        Array::new(rows, Values::Nulls)
    }

    /// Makes each row null whose bit is clear, as Arrow's validity bitmap does. The lowest bit comes first.
    ///
    /// # Errors
    ///
    /// If there are fewer bits than rows.
    pub fn with_validity(mut self, bits: &'a [u8]) -> Result<Array<'a>, Error> {
        require(self.len().div_ceil(8) <= bits.len(), "a column's bitmap of nulls is too short")?;
        self.validity.push(Bitmap { bytes: bits, first: 0 });
        Ok(self)
    }

    /// Only `rows`, or as many of them as it has.
    #[must_use]
    pub fn slice(mut self, rows: Range<usize>) -> Array<'a> {
        let end = rows.end.min(self.len());
        let start = rows.start.min(end);
        for bitmap in &mut self.validity {
            bitmap.first += start;
        }
        self.rows = self.stored_rows(start..end);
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

    /// The named fields, if it is an array of structs. Where a struct is null, so are its fields.
    #[doc(hidden)]
    pub fn struct_fields(&self) -> Option<Vec<(String, Array<'a>)>> {
        let Values::Structs(fields) = &self.values else { return None };
        let mut shown = Vec::new();
        for (name, field) in fields {
            let mut field = field.clone().slice(self.rows.clone());
            field.validity.extend(&self.validity);
            shown.push((name.clone(), field));
        }
        Some(shown)
    }

    /// The dimensions within a row, if it is an array of numbers that has any.
    pub(crate) fn dimensions(&self) -> Option<impl Iterator<Item = usize> + Clone> {
        let Values::Strided(strided) = &self.values else { return None };
        if strided.element.is_text() || strided.row_shape.is_empty() {
            return None;
        }
        Some(strided.row_shape.iter().map(|dimension| dimension.length))
    }

    /// Calls `visit` for each field that is not a struct, at any depth. It gets `path`, and after
    /// that the names that lead to the field.
    pub(crate) fn flatten(self, path: &mut Vec<String>, visit: &mut dyn FnMut(&[String], Array<'a>)) {
        let Some(fields) = self.struct_fields() else { return visit(path, self) };
        for (name, field) in fields {
            path.push(name);
            field.flatten(path, visit);
            path.pop();
        }
    }

    /// What its type allows for. `is_in_list` says that its rows are the items of lists.
    pub(crate) fn holds(&self, is_in_list: bool) -> ValueKind {
        match &self.values {
            Values::Nulls | Values::Booleans(_) => ValueKind::of(Element::Bool, is_in_list),
            Values::Strided(strided) => ValueKind::of(strided.element, is_in_list || !strided.row_shape.is_empty()),
            Values::Texts(_) | Values::Strings { .. } | Values::StringViews { .. } => ValueKind::Anything,
            Values::Lists { items, .. } => items.holds(true),
            Values::Structs(fields) => {
                fields.iter().map(|(_, field)| field.holds(is_in_list)).max().unwrap_or(ValueKind::Nothing)
            }
            Values::Dictionary { parts, .. } => {
                parts.iter().map(|part| part.holds(is_in_list)).max().unwrap_or(ValueKind::Scalar)
            }
        }
    }

    /// Which rows of its values `rows` are. The two differ once it has been sliced.
    #[inline(always)]
    fn stored_rows(&self, rows: Range<usize>) -> Range<usize> {
        self.rows.start + rows.start..self.rows.start + rows.end
    }

    /// A row past the end counts as a null.
    #[inline]
    fn has_nulls(&self, rows: Range<usize>) -> bool {
        rows.start.max(rows.end) > self.len()
            || self.validity.iter().any(|bitmap| rows.clone().any(|row| !bitmap.get(row)))
    }

    /// The part of a dictionary, and the row in it, that the key in `row` stands for.
    fn look_up<'s>(keys: &Array<'a>, parts: &'s [Array<'a>], row: usize) -> Option<(&'s Array<'a>, usize)> {
        let Some(Scalar::Integer(key)) = keys.scalar(row) else { return None };
        let mut key = usize::try_from(key).ok()?;
        for part in parts {
            if key < part.len() {
                return Some((part, key));
            }
            key -= part.len();
        }
        None
    }
}

impl std::fmt::Debug for Array<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Array").field("len", &self.len()).finish_non_exhaustive()
    }
}

impl Bitmap<'_> {
    #[inline]
    fn get(self, index: usize) -> bool {
        let index = self.first + index;
        self.bytes.get(index / 8).is_some_and(|byte| byte >> (index % 8) & 1 == 1)
    }
}

fn malformed(cause: &str) -> Error {
    Error::new(ErrorCode::Corrupt, cause)
}

fn require(condition: bool, cause: &str) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(malformed(cause)) }
}
