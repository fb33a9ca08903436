//! Arrow's types, reduced to how their values lie in memory. Arrow files and Python's Arrow
//! columns both become [`Array`]s here.

use std::sync::Arc;

use arrow_data::ArrayData;
use arrow_schema::{DataType, Field, FieldRef, UnionMode};

use super::{Array, Bitmap, Element, Offsets, ValueKind, malformed};
use crate::datum::{ScalarType, Temporal, TimeUnit};
use crate::error::{Error, ErrorCode};
use crate::text::quoted;

/// An Arrow field, with how its values are stored.
pub struct ArrowField {
    pub(crate) field: FieldRef,
    pub(crate) storage: Storage,
    /// The items of a list, or the fields of a struct. A dictionary's values are not among them.
    pub(crate) children: Vec<ArrowField>,
}

pub(crate) enum Storage {
    Null,
    Booleans,
    Fixed(Element),
    Strings(OffsetSize),
    StringViews,
    Lists(OffsetSize),
    /// Lists that each have so many items.
    FixedLists(usize),
    Struct,
    Dictionary {
        keys: Element,
        values: Box<ArrowField>,
    },
    /// A type that is not read. A file's reader must still step over its buffers.
    Unread {
        buffers: usize,
    },
}

/// The bytes that one offset takes.
#[derive(Clone, Copy)]
pub(crate) enum OffsetSize {
    I32 = 4,
    I64 = 8,
}

impl OffsetSize {
    pub fn offsets(self, bytes: &[u8]) -> Offsets<'_> {
        match self {
            OffsetSize::I32 => Offsets::I32(bytes),
            OffsetSize::I64 => Offsets::I64(bytes),
        }
    }
}

impl ArrowField {
    /// Works out how `field` and the fields inside it are stored.
    pub fn new(field: &FieldRef) -> ArrowField {
        let children = match field.data_type() {
            DataType::List(items)
            | DataType::LargeList(items)
            | DataType::FixedSizeList(items, _)
            | DataType::Map(items, _)
            | DataType::ListView(items)
            | DataType::LargeListView(items) => vec![ArrowField::new(items)],
            DataType::Struct(fields) => fields.iter().map(ArrowField::new).collect(),
            DataType::Union(fields, _) => fields.iter().map(|(_, field)| ArrowField::new(field)).collect(),
            DataType::RunEndEncoded(ends, values) => vec![ArrowField::new(ends), ArrowField::new(values)],
            _ => Vec::new(),
        };
        ArrowField { field: Arc::clone(field), storage: Storage::of(field), children }
    }

    /// Fails if this field, or one inside it, has a type that is not read.
    ///
    /// # Errors
    ///
    /// The error names that field and its type.
    pub fn verify_readable(&self) -> Result<(), Error> {
        match &self.storage {
            Storage::Unread { .. } => Err(self.unread_error()),
            Storage::Dictionary { values, .. } => values.verify_readable(),
            _ => self.children.iter().try_for_each(ArrowField::verify_readable),
        }
    }

    pub(crate) fn unread_error(&self) -> Error {
        let type_name = match self.field.data_type() {
            DataType::Union(..) => "union".to_owned(),
            DataType::RunEndEncoded(..) => "run-end encoded".to_owned(),
            DataType::ListView(_) | DataType::LargeListView(_) => "list view".to_owned(),
            other => other.to_string(),
        };
        let name = if self.field.name().is_empty() { "a column".to_owned() } else { quoted(self.field.name()) };
        Error::new(ErrorCode::Unsupported, format!("{name} has Arrow's {type_name} type, which is not read; cast it"))
    }

    /// Borrows the values of `data`, which has this field's type.
    ///
    /// # Errors
    ///
    /// If the type is not read, or the buffers do not fit the rows.
    pub fn view<'a>(&self, data: &'a ArrayData) -> Result<Array<'a>, Error> {
        let child_fields = match &self.storage {
            Storage::Dictionary { values, .. } => std::slice::from_ref(&**values),
            _ => &self.children,
        };
        let children = child_fields.iter().zip(data.child_data()).map(|(field, child)| field.view(child));
        let buffers: Vec<&[u8]> = data.buffers().iter().map(|buffer| buffer.as_slice()).collect();
        let rows = data.offset()..data.offset() + data.len();
        let mut array = self.assemble(rows.end, &buffers, children.collect::<Result<_, _>>()?)?.slice(rows);
        if let Some(nulls) = data.nulls() {
            array.validity.push(Bitmap { bytes: nulls.validity(), first: nulls.offset() });
        }
        Ok(array)
    }

    /// Makes an array with no nulls from the buffers that follow the validity bitmap. `children`
    /// are a list's items, a struct's fields or the parts of a dictionary.
    pub(crate) fn assemble<'a>(
        &self,
        rows: usize,
        buffers: &[&'a [u8]],
        mut children: Vec<Array<'a>>,
    ) -> Result<Array<'a>, Error> {
        let buffer = |index: usize| buffers.get(index).copied().unwrap_or_default();
        // A buffer may be longer than its rows need.
        let first_buffer_cut_to = |entries: usize, entry_size: usize| {
            // A column with no rows need not have its one offset.
            let length = if rows == 0 { 0 } else { entries.saturating_mul(entry_size) };
            buffer(0).get(..length).ok_or_else(|| malformed("a buffer is too short for its rows"))
        };
        let offsets = |size: OffsetSize| first_buffer_cut_to(rows + 1, size as usize).map(|bytes| size.offsets(bytes));
        let mut items = || children.pop().ok_or_else(|| malformed("a list has no items"));
        let array = match self.storage {
            Storage::Null => Ok(Array::nulls(rows)),
            Storage::Booleans => Array::booleans(rows, buffer(0)),
            Storage::Fixed(element) => Array::contiguous(buffer(0), element, &[rows]),
            Storage::Strings(size) => Array::strings(offsets(size)?, buffer(1)),
            Storage::StringViews => {
                let texts = buffers.iter().skip(1).copied().collect();
                Ok(Array::string_views(first_buffer_cut_to(rows, super::StringView::SIZE)?, texts))
            }
            Storage::Lists(size) => Array::lists(offsets(size)?, items()?),
            Storage::FixedLists(size) => {
                verify_unpermuted(&self.field)?;
                Array::lists(Offsets::Fixed { rows, size }, items()?)
            }
            Storage::Struct => {
                let names = self.children.iter().map(|child| child.field.name().clone());
                Array::structs(rows, names.zip(children).collect())
            }
            Storage::Dictionary { keys, .. } => {
                Ok(Array::dictionary(Array::contiguous(buffer(0), keys, &[rows])?, children))
            }
            Storage::Unread { .. } => Err(self.unread_error()),
        };
        Ok(array?.declare(declared_type(self.field.data_type())))
    }

    /// Calls `visit` for each field that is not a struct, in the order of [`Array::flatten`].
    pub(crate) fn flatten(&self, path: &mut Vec<String>, visit: &mut dyn FnMut(&[String], ValueKind)) {
        path.push(self.field.name().clone());
        match self.storage {
            Storage::Struct => self.children.iter().for_each(|child| child.flatten(path, visit)),
            _ => visit(path, self.holds(false)),
        }
        path.pop();
    }

    fn holds(&self, is_in_list: bool) -> ValueKind {
        match &self.storage {
            Storage::FixedLists(0) | Storage::Fixed(Element::Bytes(0)) => ValueKind::Nothing,
            Storage::Null | Storage::Booleans => ValueKind::of(Element::Bool, is_in_list),
            Storage::Fixed(element) => ValueKind::of(*element, is_in_list),
            Storage::Dictionary { values, .. } => values.holds(is_in_list),
            Storage::Strings(_) | Storage::StringViews | Storage::Unread { .. } => ValueKind::Anything,
            Storage::Lists(_) | Storage::FixedLists(_) | Storage::Struct => {
                self.children.iter().map(|child| child.holds(true)).max().unwrap_or(ValueKind::Nothing)
            }
        }
    }
}

/// Fails for a tensor whose axes are stored in another order than they are meant in. Its grids would be read
/// transposed, and a transposed solution is a valid one.
pub(crate) fn verify_unpermuted(field: &Field) -> Result<(), Error> {
    #[derive(serde::Deserialize)]
    struct Tensor {
        permutation: Vec<usize>,
    }

    if field.extension_type_name() != Some("arrow.fixed_shape_tensor") {
        return Ok(());
    }
    let tensor = field.extension_type_metadata().and_then(|text| serde_json::from_str::<Tensor>(text).ok());
    if tensor.is_none_or(|tensor| tensor.permutation.is_sorted()) {
        return Ok(());
    }
    let name = if field.name().is_empty() { "a column".to_owned() } else { quoted(field.name()) };
    let message =
        format!("{name} is a tensor with permuted axes, which is not read; make it of numpy.ascontiguousarray");
    Err(Error::new(ErrorCode::Unsupported, message))
}

impl Storage {
    fn of(field: &Field) -> Storage {
        let storage = match field.data_type() {
            DataType::Null => Some(Storage::Null),
            DataType::Boolean => Some(Storage::Booleans),
            DataType::Utf8 | DataType::Binary => Some(Storage::Strings(OffsetSize::I32)),
            DataType::LargeUtf8 | DataType::LargeBinary => Some(Storage::Strings(OffsetSize::I64)),
            DataType::Utf8View | DataType::BinaryView => Some(Storage::StringViews),
            DataType::List(_) | DataType::Map(..) => Some(Storage::Lists(OffsetSize::I32)),
            DataType::LargeList(_) => Some(Storage::Lists(OffsetSize::I64)),
            DataType::FixedSizeList(_, size) => usize::try_from(*size).ok().map(Storage::FixedLists),
            DataType::Struct(_) => Some(Storage::Struct),
            DataType::Dictionary(keys, values) => {
                let values = Arc::new(field.clone().with_data_type(DataType::clone(values)));
                element_of(keys).map(|keys| Storage::Dictionary { keys, values: Box::new(ArrowField::new(&values)) })
            }
            DataType::FixedSizeBinary(16) if field.extension_type_name() == Some("arrow.uuid") => {
                Some(Storage::Fixed(Element::Uuid))
            }
            other => element_of(other).map(Storage::Fixed),
        };
        storage.unwrap_or_else(|| {
            let buffers = match field.data_type() {
                DataType::RunEndEncoded(..) => 0,
                DataType::Union(_, UnionMode::Dense) => 2,
                DataType::ListView(_) | DataType::LargeListView(_) => 3,
                _ => 1,
            };
            Storage::Unread { buffers }
        })
    }
}

/// `None` if the type's values differ in size. Dates and times are read as the integers that store them.
fn element_of(data_type: &DataType) -> Option<Element> {
    Some(match *data_type {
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
        DataType::Decimal32(_, scale @ 0..) => Element::Decimal { size: 4, scale: scale.cast_unsigned() },
        DataType::Decimal64(_, scale @ 0..) => Element::Decimal { size: 8, scale: scale.cast_unsigned() },
        DataType::Decimal128(_, scale @ 0..) => Element::Decimal { size: 16, scale: scale.cast_unsigned() },
        DataType::Decimal256(_, scale @ 0..) => Element::Decimal { size: 32, scale: scale.cast_unsigned() },
        _ => Element::Opaque(data_type.primitive_width()?),
    })
}

/// What the type says beyond its [`Storage`].
fn declared_type(data_type: &DataType) -> Option<ScalarType> {
    let unit_of = |unit: &arrow_schema::TimeUnit| match unit {
        arrow_schema::TimeUnit::Second => TimeUnit::Seconds,
        arrow_schema::TimeUnit::Millisecond => TimeUnit::Millis,
        arrow_schema::TimeUnit::Microsecond => TimeUnit::Micros,
        arrow_schema::TimeUnit::Nanosecond => TimeUnit::Nanos,
    };
    Some(match data_type {
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView => ScalarType::Binary,
        DataType::Date32 => ScalarType::Temporal(Temporal::Date),
        DataType::Date64 => ScalarType::Temporal(Temporal::Timestamp { unit: TimeUnit::Millis, is_utc: false }),
        DataType::Time32(unit) | DataType::Time64(unit) => ScalarType::Temporal(Temporal::Time(unit_of(unit))),
        DataType::Timestamp(unit, zone) => {
            ScalarType::Temporal(Temporal::Timestamp { unit: unit_of(unit), is_utc: zone.is_some() })
        }
        DataType::Decimal32(precision, scale @ 0..)
        | DataType::Decimal64(precision, scale @ 0..)
        | DataType::Decimal128(precision, scale @ 0..) => {
            ScalarType::Decimal { precision: *precision, scale: scale.cast_unsigned() }
        }
        _ => return None,
    })
}
