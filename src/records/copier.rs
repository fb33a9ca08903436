//! CopiedValues the columns that an export wants from each record, with their types.

use super::Fields;
use super::fields::{Scratch, value_in};
use crate::datum::{Datum, Packed, Uncopyable};
use crate::detect::{Content, CopiedColumn, ExportedColumns};
use crate::grid::tokens::trim;
use crate::grid::{CellValues, Spelling};

/// Why a record cannot be exported in full. It matters only if the record is to be written.
#[derive(Clone)]
pub(crate) enum Loss {
    Value {
        column: String,
        cause: Uncopyable,
    },
    /// A JSON key that the first records lacked.
    LateKey(String),
    /// It has more values than its input has columns.
    Surplus,
}

/// What was copied from the records of one batch, by the index of each among the kept ones.
#[derive(Default)]
pub(crate) struct CopiedValues {
    values: Vec<u8>,
    /// `None` for a record that no copier saw.
    starts: Vec<Option<usize>>,
    losses: Vec<(usize, Loss)>,
}

impl CopiedValues {
    pub fn size(&self) -> usize {
        self.values.len()
    }

    /// The record's values, in the order of [`ExportedColumns::copies`], and then those of later records.
    #[inline]
    pub fn from(&self, index: usize) -> Packed<'_> {
        Packed(self.starts.get(index).copied().flatten().map_or(&[], |start| &self.values[start..]))
    }

    #[inline]
    pub fn loss(&self, index: usize) -> Option<&Loss> {
        let nth = self.losses.binary_search_by_key(&index, |&(owner, _)| owner).ok()?;
        Some(&self.losses[nth].1)
    }
}

#[derive(Clone)]
pub(crate) struct Copier {
    columns: Vec<CopiedColumn>,
    wants_all: bool,
    is_padded: bool,
    /// What the record that is read next will lose.
    loss: Option<Loss>,
    scratch: Scratch,
    cells: CellValues,
}

impl Copier {
    pub(super) fn new(columns: &ExportedColumns, spelling: Spelling) -> Copier {
        Copier {
            columns: columns.copies.clone(),
            wants_all: !columns.all.is_empty(),
            is_padded: columns.is_padded,
            loss: None,
            scratch: Scratch::default(),
            cells: CellValues::from_elem(0, spelling.shape.cells()),
        }
    }

    /// Whether it has no column to copy. Otherwise no fast path may keep a record that passes.
    pub(super) fn is_idle(&self) -> bool {
        self.columns.is_empty()
    }

    pub(super) fn uses(&self, field: usize) -> bool {
        fn has(content: &Content, field: usize) -> bool {
            match content {
                Content::Field(own) => *own == field,
                Content::Grids(fields) => fields.contains(&field),
                Content::Object(members) => members.iter().any(|(_, member)| has(member, field)),
            }
        }
        self.columns.iter().any(|column| has(&column.content, field))
    }

    /// Notes a value that has no field, with the `keys` that lead to it. Call it before its record is read.
    pub fn note_surplus(&mut self, keys: &[Vec<u8>]) {
        let is_inside = |column: &CopiedColumn| keys.len() > 1 && column.name.as_bytes() == keys[0];
        if !self.wants_all || self.loss.is_some() || self.columns.iter().any(is_inside) {
            return;
        }
        self.loss = Some(match keys {
            [] => Loss::Surplus,
            _ => Loss::LateKey(String::from_utf8_lossy(&keys.join(&b'.')).into_owned()),
        });
    }

    /// CopiedValues from the record that will be kept at `index`.
    pub(super) fn copy(&mut self, fields: &impl Fields, spelling: Spelling, index: usize, out: &mut CopiedValues) {
        if fields.has_surplus_value() {
            self.note_surplus(&[]);
        }
        let Copier { columns, is_padded, loss, scratch: Scratch { decoded, cells: joined, ends }, cells, .. } = self;
        out.starts.resize(index, None);
        out.starts.push(Some(out.values.len()));
        for CopiedColumn { name, content } in &*columns {
            let datum = match content {
                Content::Field(field) => match fields.datum(*field, spelling, decoded) {
                    Ok(Datum::Text(text)) if *is_padded => Ok(Datum::of_text(trim(text))),
                    datum => datum,
                },
                Content::Grids(place) => Ok(match value_in(fields, place.clone(), spelling, decoded, joined, ends) {
                    Some(value) if value.read_cells(spelling, cells) => Datum::Grid(cells),
                    Some(value) => Datum::of_text(trim(value.text)),
                    None => Datum::Null,
                }),
                Content::Object(_) => {
                    joined.clear();
                    let has_value = write_json(content, fields, spelling, decoded, joined);
                    has_value.map(|has_value| if has_value { Datum::Json(joined) } else { Datum::Null })
                }
            };
            if let Err(cause) = datum {
                loss.get_or_insert(Loss::Value { column: name.clone(), cause });
            }
            datum.unwrap_or(Datum::Null).pack(&mut out.values);
        }
        out.losses.extend(loss.take().map(|loss| (index, loss)));
    }
}

/// Appends a member of an object, and returns whether it is more than a null. A struct that is null
/// shows only as nulls in all of its fields.
fn write_json(
    content: &Content,
    fields: &impl Fields,
    spelling: Spelling,
    scratch: &mut Vec<u8>,
    out: &mut Vec<u8>,
) -> Result<bool, Uncopyable> {
    let members = match content {
        Content::Object(members) => members,
        Content::Field(field) | Content::Grids(std::ops::Range { start: field, .. }) => {
            let datum = fields.datum(*field, spelling, scratch)?;
            return datum.write_json(out).map(|()| datum != Datum::Null);
        }
    };
    let (start, mut has_value) = (out.len(), false);
    for (nth, (key, member)) in members.iter().enumerate() {
        out.push(if nth == 0 { b'{' } else { b',' });
        Datum::Text(key.as_bytes()).write_json(out)?;
        out.push(b':');
        has_value |= write_json(member, fields, spelling, scratch, out)?;
    }
    out.push(b'}');
    if !has_value {
        out.truncate(start);
        Datum::Null.write_json(out)?;
    }
    Ok(has_value)
}
