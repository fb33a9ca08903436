//! polars writes integers of 128 bits, and arrow-rs refuses a whole schema that has one. Decimals with no fraction
//! have the same bytes, so each such type is replaced before arrow-rs sees it.

use arrow_ipc::{Field, Type};

/// Where the type of a field lies in the metadata.
pub struct TypePlace {
    /// The byte that says which type it is.
    kind: usize,
    /// The offset that leads to the type's own table.
    offset: usize,
}

/// A flatbuffer table for `Decimal { precision: 38 }`, whose scale of 0 and width of 128 are the defaults. Its first
/// eight bytes list its fields, and the table itself starts with the distance back to them.
const DECIMAL: [u8; 16] = [6, 0, 8, 0, 4, 0, 0, 0, 8, 0, 0, 0, 38, 0, 0, 0];
const DECIMAL_TABLE: usize = 8;

pub fn find(schema: arrow_ipc::Schema<'_>) -> Vec<TypePlace> {
    let mut fields: Vec<Field<'_>> = schema.fields().into_iter().flatten().collect();
    let mut places = Vec::new();
    while let Some(field) = fields.pop() {
        fields.extend(field.children().into_iter().flatten());
        if field.type_as_int().is_some_and(|integer| integer.bitWidth() == 128) {
            let place = |slot| field._tab.loc() + usize::from(field._tab.vtable().get(slot));
            places.push(TypePlace { kind: place(Field::VT_TYPE_TYPE), offset: place(Field::VT_TYPE_) });
        }
    }
    places
}

/// `metadata` with a decimal type at each of `places`.
pub fn replace(metadata: &[u8], places: &[TypePlace]) -> Vec<u8> {
    let mut bytes = metadata.to_vec();
    bytes.resize(bytes.len().next_multiple_of(8), 0);
    let table = bytes.len() + DECIMAL_TABLE;
    bytes.extend(DECIMAL);
    for &TypePlace { kind, offset } in places {
        bytes[kind] = Type::Decimal.0;
        bytes[offset..offset + 4].copy_from_slice(&((table - offset) as u32).to_le_bytes());
    }
    bytes
}
