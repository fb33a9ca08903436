//! Columns and data frames that come through Arrow's C interface, read where they lie.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_void};

use arrow_data::ffi::FFI_ArrowArray;
use arrow_schema::DataType;
use arrow_schema::ffi::FFI_ArrowSchema;
use pyo3::exceptions::{PyOSError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use sudoku_check::{Array, Element, Error, Offsets};

/// A column's name and its chunks.
type Field<'a> = (String, Vec<Array<'a>>);

pub struct Arrow {
    layout: Layout,
    chunks: Vec<FFI_ArrowArray>,
}

/// A type, reduced to how its values lie in memory. A number is the size of an offset.
enum Layout {
    Null,
    Booleans,
    Fixed(Element),
    Strings(usize),
    StringViews,
    Lists(usize, Box<Layout>),
    FixedLists { size: usize, items: Box<Layout> },
    Structs(Vec<(String, Layout)>),
    Dictionary { keys: Box<Layout>, values: Box<Layout> },
}

/// `ArrowArrayStream` of the C stream interface. The reader in Arrow's crate takes only whole tables.
#[repr(C)]
struct Stream {
    get_schema: unsafe extern "C" fn(*mut Stream, *mut FFI_ArrowSchema) -> c_int,
    get_next: unsafe extern "C" fn(*mut Stream, *mut FFI_ArrowArray) -> c_int,
    get_last_error: unsafe extern "C" fn(*mut Stream) -> *const c_char,
    release: Option<unsafe extern "C" fn(*mut Stream)>,
    private_data: *mut c_void,
}

impl Arrow {
    /// Takes what `__arrow_c_stream__` or `__arrow_c_array__` returned.
    pub fn of(exported: &Bound<'_, PyAny>) -> PyResult<Arrow> {
        if let Ok(capsule) = exported.cast::<PyCapsule>() {
            return Arrow::of_stream(capsule);
        }
        let (schema, array): (Bound<'_, PyCapsule>, Bound<'_, PyCapsule>) = exported.extract()?;
        let (schema, array) =
            (schema.pointer_checked(Some(c"arrow_schema"))?, array.pointer_checked(Some(c"arrow_array"))?);
        // SAFETY: capsules of these names hold these structs, and the interface lets a consumer move one out.
        let (schema, array) = unsafe { (schema.cast().as_ref(), FFI_ArrowArray::from_raw(array.cast().as_ptr())) };
        Ok(Arrow { layout: Layout::of(schema)?, chunks: vec![array] })
    }

    /// The capsule releases the stream. Its chunks outlive it.
    fn of_stream(capsule: &Bound<'_, PyCapsule>) -> PyResult<Arrow> {
        let address = capsule.pointer_checked(Some(c"arrow_array_stream"))?.as_ptr().expose_provenance();
        // A producer's own threads may need the GIL.
        let ask = |request: &mut (dyn FnMut(*mut Stream) -> c_int + Send)| {
            capsule.py().detach(|| {
                let stream = std::ptr::with_exposed_provenance_mut::<Stream>(address);
                if request(stream) == 0 {
                    return Ok(());
                }
                // SAFETY: after a failure a stream gives null, or a C string that lasts until its next call.
                let cause = unsafe { ((*stream).get_last_error)(stream).as_ref().map(|it| CStr::from_ptr(it)) };
                Err(PyOSError::new_err(format!("an Arrow stream failed: {}", cause.unwrap_or(c"").to_string_lossy())))
            })
        };
        let (mut schema, mut chunks) = (FFI_ArrowSchema::empty(), Vec::new());
        // SAFETY: a capsule of this name holds a live stream, which nobody else has seen.
        ask(&mut |stream| unsafe { ((*stream).get_schema)(stream, &raw mut schema) })?;
        let layout = Layout::of(&schema)?;
        loop {
            let mut chunk = FFI_ArrowArray::empty();
            // SAFETY: it is the same stream, and it has not ended or failed.
            ask(&mut |stream| unsafe { ((*stream).get_next)(stream, &raw mut chunk) })?;
            if chunk.is_released() {
                return Ok(Arrow { layout, chunks });
            }
            chunks.push(chunk);
            capsule.py().check_signals()?;
        }
    }

    pub fn rows(&self) -> usize {
        self.chunks.iter().map(FFI_ArrowArray::len).sum()
    }

    pub fn chunks(&self) -> Result<Vec<Array<'_>>, Error> {
        self.chunks.iter().map(|chunk| self.layout.view(chunk)).collect()
    }

    /// Its columns, if it is a data frame. A null row has only nulls.
    pub fn fields(&self) -> Option<Result<Vec<Field<'_>>, Error>> {
        let Layout::Structs(fields) = &self.layout else { return None };
        let column = |(nth, (name, layout)): (usize, &(String, Layout))| {
            let chunks = self.chunks.iter().map(|chunk| {
                let rows = layout.view(chunk.child(nth))?.slice(chunk.offset() / 8 * 8..chunk.offset() + chunk.len());
                with_nulls(rows, chunk)
            });
            Ok((name.clone(), chunks.collect::<Result<_, _>>()?))
        };
        Some(fields.iter().enumerate().map(column).collect())
    }
}

impl Layout {
    fn of(schema: &FFI_ArrowSchema) -> PyResult<Layout> {
        let child = || Layout::of(schema.child(0)).map(Box::new);
        let unread = || {
            let kind = DataType::try_from(schema).map_or(schema.format().to_owned(), |kind| kind.to_string());
            let name = schema.name().filter(|name| !name.is_empty()).map_or("a column".into(), |it| format!("{it:?}"));
            PyTypeError::new_err(format!("{name} has Arrow's type {kind}, which is not read; cast it"))
        };
        if schema.format() == "+s" {
            let named = |field: &FFI_ArrowSchema| Ok((field.name().unwrap_or_default().to_owned(), Layout::of(field)?));
            return schema.children().map(named).collect::<PyResult<_>>().map(Layout::Structs);
        }
        Ok(match DataType::try_from(schema).map_err(|_| unread())? {
            DataType::Null => Layout::Null,
            DataType::Boolean => Layout::Booleans,
            DataType::Utf8 | DataType::Binary => Layout::Strings(4),
            DataType::LargeUtf8 | DataType::LargeBinary => Layout::Strings(8),
            DataType::Utf8View | DataType::BinaryView => Layout::StringViews,
            DataType::List(_) | DataType::Map(..) => Layout::Lists(4, child()?),
            DataType::LargeList(_) => Layout::Lists(8, child()?),
            DataType::FixedSizeList(_, size) => Layout::FixedLists { size: size as usize, items: child()? },
            DataType::Dictionary(keys, _) => Layout::Dictionary {
                keys: Layout::Fixed(element(&keys).ok_or_else(unread)?).into(),
                values: Layout::of(schema.dictionary().ok_or_else(unread)?)?.into(),
            },
            other => Layout::Fixed(element(&other).ok_or_else(unread)?),
        })
    }

    /// `array` was exported with this layout, which says how long each of its buffers is.
    fn view<'a>(&self, array: &'a FFI_ArrowArray) -> Result<Array<'a>, Error> {
        // It is viewed from the last row before its start that has the lowest bit of a byte.
        let (first, end) = (array.offset() / 8 * 8, array.offset() + array.len());
        let (rows, entries) = (end - first, |count: usize, size: usize| buffer(array, 1, first * size, count * size));
        let offsets =
            |size| if size == 4 { Offsets::I32(entries(end + 1, 4)) } else { Offsets::I64(entries(end + 1, 8)) };
        let whole = match self {
            _ if array.is_empty() && !matches!(self, Layout::Structs(_)) => return Ok(Array::nulls(0)),
            Layout::Null => return Ok(Array::nulls(array.len())),
            Layout::Booleans => Array::booleans(rows, buffer(array, 1, first / 8, end.div_ceil(8))),
            Layout::Fixed(element) => Array::contiguous(entries(end, element.size()), *element, &[rows]),
            &Layout::Strings(size) => Array::strings(
                offsets(size),
                buffer(array, 2, 0, integer(buffer(array, 1, end * size, (end + 1) * size))),
            ),
            Layout::StringViews => {
                // The last buffer has the lengths of those before it.
                let last = array.num_buffers() - 1;
                let data = |nth| buffer(array, nth, 0, integer(buffer(array, last, 8 * (nth - 2), 8 * (nth - 1))));
                Ok(Array::string_views(entries(end, 16), (2..last).map(data).collect()))
            }
            Layout::Lists(size, items) => Array::lists(offsets(*size), items.view(array.child(0))?),
            &Layout::FixedLists { size, ref items } => {
                Array::lists(Offsets::Fixed { rows, size }, items.view(array.child(0))?.slice(first * size..end * size))
            }
            Layout::Structs(fields) => {
                let named = |(nth, (name, field)): (usize, &(String, Layout))| {
                    Ok((name.clone(), field.view(array.child(nth))?.slice(first..end)))
                };
                Array::structs(rows, fields.iter().enumerate().map(named).collect::<Result<_, Error>>()?)
            }
            Layout::Dictionary { keys, values } => {
                let values = array.dictionary().map(|it| values.view(it)).into_iter().collect::<Result<_, _>>()?;
                return Ok(Array::dictionary(keys.view(array)?, values));
            }
        };
        with_nulls(whole?, array)
    }
}

/// Gives the nulls and the start of `array` to `rows`, which begin with a whole byte of its bitmap.
fn with_nulls<'a>(rows: Array<'a>, array: &'a FFI_ArrowArray) -> Result<Array<'a>, Error> {
    let bits = buffer(array, 0, array.offset() / 8, (array.offset() + array.len()).div_ceil(8));
    let rows = if bits.is_empty() || array.null_count_opt() == Some(0) { rows } else { rows.with_validity(bits)? };
    Ok(rows.slice(array.offset() % 8..usize::MAX))
}

/// Some bytes of a buffer, or none if it was left out. `end` must be within what the type gives it.
fn buffer(array: &FFI_ArrowArray, nth: usize, start: usize, end: usize) -> &[u8] {
    let data = array.buffer(nth);
    // SAFETY: callers reckon `end` as the C interface does, and a buffer is unchanged until its array is released.
    if data.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(data.add(start), end - start) } }
}

fn integer(bytes: &[u8]) -> usize {
    bytes.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte))
}

fn element(kind: &DataType) -> Option<Element> {
    Some(match *kind {
        DataType::Int8 => Element::I8,
        DataType::Int16 => Element::I16,
        DataType::Int32 | DataType::Date32 | DataType::Time32(_) => Element::I32,
        DataType::Int64 | DataType::Date64 | DataType::Time64(_) | DataType::Timestamp(..) | DataType::Duration(_) => {
            Element::I64
        }
        DataType::UInt8 => Element::U8,
        DataType::UInt16 => Element::U16,
        DataType::UInt32 => Element::U32,
        DataType::UInt64 => Element::U64,
        DataType::Float16 => Element::F16,
        DataType::Float32 => Element::F32,
        DataType::Float64 => Element::F64,
        DataType::FixedSizeBinary(size) => Element::Bytes(size.try_into().ok()?),
        DataType::Decimal32(_, scale @ 0..)
        | DataType::Decimal64(_, scale @ 0..)
        | DataType::Decimal128(_, scale @ 0..) => {
            Element::Decimal { size: kind.primitive_width()? as u8, scale: scale as u8 }
        }
        _ => Element::Opaque(kind.primitive_width()?),
    })
}
