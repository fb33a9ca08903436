//! Arrow's types, reduced to how their values are laid out.

use std::fmt::{self, Write};

use polars_arrow_format::ipc::{self, DateUnit, IntervalUnit, Precision, Type, UnionMode, planus};

use super::{corrupt, malformed};
use crate::array::{Element, Holds, Offsets};
use crate::error::{Error, ErrorCode};
use crate::text::{quoted, thousands};

const MOST_FIELDS: usize = 100_000;
const MOST_DEPTH: usize = 64;

pub struct Field {
    pub name: String,
    pub kind: Kind,
    pub children: Vec<Field>,
}

pub enum Kind {
    Null,
    Bool,
    Fixed(Element),
    Strings(Width),
    StringViews,
    Lists(Width),
    FixedLists(usize),
    Struct,
    /// The id of its dictionary, the type of its keys, and the field of its values.
    Dictionary(i64, Element, Box<Field>),
    /// A type that is not read, with its name and how many buffers it has.
    Other(&'static str, usize),
}

/// The bytes of an offset.
#[derive(Clone, Copy)]
pub enum Width {
    Narrow = 4,
    Wide = 8,
}

impl Width {
    pub fn offsets(self, bytes: &[u8]) -> Offsets<'_> {
        match self {
            Width::Narrow => Offsets::I32(bytes),
            Width::Wide => Offsets::I64(bytes),
        }
    }
}

/// The schema, and its fields.
pub fn read(schema: ipc::SchemaRef<'_>) -> Result<(ipc::Schema, Vec<Field>), Error> {
    // A flatbuffer can point at one part many times, so a small one can stand for a huge tree.
    let mut spare = MOST_FIELDS;
    if !is_small(schema.fields(), 0, &mut spare).map_err(malformed)? || write!(Room(64 << 20), "{schema:?}").is_err() {
        let most = thousands(MOST_FIELDS as u64);
        let message = format!("the Arrow schema is past the limit of {most} fields, {MOST_DEPTH} levels or 64 MiB");
        return Err(Error::new(ErrorCode::Limit, message));
    }
    let schema = ipc::Schema::try_from(schema).map_err(malformed)?;
    if schema.endianness == ipc::Endianness::Big {
        return Err(Error::new(ErrorCode::Unsupported, "this Arrow data is big-endian, which is not read"));
    }
    let fields = schema.fields.iter().flatten().map(Field::of).collect::<Option<_>>();
    Ok((schema, fields.ok_or_else(|| corrupt("a column has no valid type"))?))
}

type FieldRefs<'a> = planus::Result<Option<planus::Vector<'a, planus::Result<ipc::FieldRef<'a>>>>>;

fn is_small(fields: FieldRefs<'_>, depth: usize, spare: &mut usize) -> planus::Result<bool> {
    for field in fields?.into_iter().flatten() {
        *spare = spare.saturating_sub(1);
        if *spare == 0 || depth == MOST_DEPTH || !is_small(field?.children(), depth + 1, spare)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Takes so many bytes of text, and keeps none.
struct Room(usize);

impl Write for Room {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.checked_sub(text.len()).map(|rest| self.0 = rest).ok_or(fmt::Error)
    }
}

impl Field {
    fn of(field: &ipc::Field) -> Option<Field> {
        let children: Vec<Field> = field.children.iter().flatten().map(Field::of).collect::<Option<_>>()?;
        let is_uuid = field.custom_metadata.iter().flatten().any(|it| it.value.as_deref() == Some("arrow.uuid"));
        let kind = match kind_of(field.type_.as_ref()?)? {
            Kind::Fixed(Element::Bytes(16)) if is_uuid => Kind::Fixed(Element::Opaque(16)),
            kind => kind,
        };
        let name = field.name.clone().unwrap_or_default();
        match kind {
            Kind::Struct | Kind::Other(..) => {}
            Kind::Lists(_) | Kind::FixedLists(_) => (children.len() == 1).then_some(())?,
            _ => children.is_empty().then_some(())?,
        }
        let values = Field { name: name.clone(), kind, children };
        let Some(dictionary) = &field.dictionary else { return Some(values) };
        let keys = dictionary.index_type.as_deref().map_or(Some(Element::I32), integer)?;
        let kind = match values.find(&|field| matches!(field.kind, Kind::Dictionary(..))) {
            Some(_) => Kind::Other("dictionary of dictionaries", 2),
            None => Kind::Dictionary(dictionary.id, keys, Box::new(values)),
        };
        Some(Field { name, kind, children: Vec::new() })
    }

    /// The first of itself and the fields inside it that `test` likes. A dictionary's values are not inside.
    pub fn find(&self, test: &dyn Fn(&Field) -> bool) -> Option<&Field> {
        if test(self) { Some(self) } else { self.children.iter().find_map(|child| child.find(test)) }
    }

    /// Shows `visit` each field that is no struct, as [`Array::flatten`](crate::Array::flatten) does.
    pub fn flatten(&self, path: &mut Vec<String>, visit: &mut dyn FnMut(&[String], Holds)) {
        path.push(self.name.clone());
        match self.kind {
            Kind::Struct => self.children.iter().for_each(|child| child.flatten(path, visit)),
            _ => visit(path, self.holds(false)),
        }
        path.pop();
    }

    fn holds(&self, is_listed: bool) -> Holds {
        match &self.kind {
            Kind::FixedLists(0) | Kind::Fixed(Element::Bytes(0)) => Holds::Nothing,
            Kind::Null | Kind::Bool => Holds::of(Element::Bool, is_listed),
            Kind::Fixed(element) => Holds::of(*element, is_listed),
            Kind::Dictionary(_, _, values) => values.holds(is_listed),
            Kind::Strings(_) | Kind::StringViews | Kind::Other(..) => Holds::Anything,
            Kind::Lists(_) | Kind::FixedLists(_) | Kind::Struct => {
                self.children.iter().map(|child| child.holds(true)).max().unwrap_or(Holds::Nothing)
            }
        }
    }

    pub fn unsupported(&self) -> Error {
        let kind = if let Kind::Other(kind, _) = self.kind { kind } else { "unknown" };
        let message = format!("{} has Arrow's {kind} type, which is not read; cast it", quoted(&self.name));
        Error::new(ErrorCode::Unsupported, message)
    }
}

fn kind_of(stored: &Type) -> Option<Kind> {
    Some(match stored {
        Type::Null(_) => Kind::Null,
        Type::Bool(_) => Kind::Bool,
        Type::Int(int) => Kind::Fixed(integer(int)?),
        Type::FloatingPoint(float) => Kind::Fixed(match float.precision {
            Precision::Half => Element::F16,
            Precision::Single => Element::F32,
            Precision::Double => Element::F64,
        }),
        Type::Decimal(decimal) => {
            let size = u8::try_from(decimal.bit_width / 8).ok().filter(|&size| size > 0)?;
            let element = u8::try_from(decimal.scale).map(|scale| Element::Decimal { size, scale });
            Kind::Fixed(element.unwrap_or(Element::Opaque(size.into())))
        }
        Type::Date(date) if date.unit == DateUnit::Day => Kind::Fixed(Element::I32),
        Type::Time(time) if time.bit_width == 32 => Kind::Fixed(Element::I32),
        Type::Date(_) | Type::Time(_) | Type::Timestamp(_) | Type::Duration(_) => Kind::Fixed(Element::I64),
        Type::Interval(interval) => Kind::Fixed(Element::Opaque(match interval.unit {
            IntervalUnit::YearMonth => 4,
            IntervalUnit::DayTime => 8,
            IntervalUnit::MonthDayNano => 16,
        })),
        Type::FixedSizeBinary(binary) => Kind::Fixed(Element::Bytes(binary.byte_width.try_into().ok()?)),
        Type::Binary(_) | Type::Utf8(_) => Kind::Strings(Width::Narrow),
        Type::LargeBinary(_) | Type::LargeUtf8(_) => Kind::Strings(Width::Wide),
        Type::BinaryView(_) | Type::Utf8View(_) => Kind::StringViews,
        Type::List(_) | Type::Map(_) => Kind::Lists(Width::Narrow),
        Type::LargeList(_) => Kind::Lists(Width::Wide),
        Type::FixedSizeList(list) => Kind::FixedLists(list.list_size.try_into().ok()?),
        Type::Struct(_) => Kind::Struct,
        Type::Union(union) => Kind::Other("union", if union.mode == UnionMode::Dense { 2 } else { 1 }),
        Type::RunEndEncoded(_) => Kind::Other("run-end encoded", 0),
        Type::ListView(_) | Type::LargeListView(_) => Kind::Other("list view", 3),
    })
}

fn integer(int: &ipc::Int) -> Option<Element> {
    use Element::*;
    let sizes = if int.is_signed { [I8, I16, I32, I64] } else { [U8, U16, U32, U64] };
    sizes.into_iter().find(|element| 8 * element.size() as i32 == int.bit_width)
}
