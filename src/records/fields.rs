//! One record's fields, as a reader found them.

use std::ops::Range;

use crate::datum::{Datum, Uncopyable};
use crate::detect::grids::with_stop_reasons;
use crate::finding::Malformation;
use crate::grid::tokens::trim;
use crate::grid::{Spelling, Value, join_cells};
use crate::prose::{is_object_with_token_limit, is_token_limit, is_truncated_chat, without_leading_reasoning};

pub(crate) trait Fields {
    /// A field's text as it is stored, with any quotes and escapes: empty if the record lacks the
    /// field, and `None` if it is not stored as text.
    fn stored(&self, field: usize) -> Option<&[u8]>;

    /// A field's value, or `None` if it is absent or null. `scratch` is for one that must be
    /// decoded, and `spelling` for one that is stored as numbers.
    fn value<'a>(&'a self, field: usize, spelling: Spelling, scratch: &'a mut Vec<u8>) -> Option<Value<'a>>;

    /// The value of a field with a model's response. It may lack the reasoning that it starts with.
    #[inline]
    fn response<'a>(&'a self, field: usize, spelling: Spelling, scratch: &'a mut Vec<u8>) -> Option<Value<'a>> {
        let response = self.value(field, spelling, scratch)?;
        Some(Value { text: without_leading_reasoning(response.text), ..response })
    }

    /// The text of a field whose value is an object. Only JSON has one, since its members are fields of their own.
    fn object(&self, _field: usize) -> Option<&[u8]> {
        None
    }

    /// A field's value with its type, for an export. A format with no types has only text.
    fn datum<'a>(
        &'a self,
        field: usize,
        spelling: Spelling,
        scratch: &'a mut Vec<u8>,
    ) -> Result<Datum<'a>, Uncopyable> {
        Ok(self.value(field, spelling, scratch).map_or(Datum::Null, |value| Datum::of_text(value.text)))
    }

    /// Whether it has more than spaces or a comment past its table's last column.
    fn has_surplus_value(&self) -> bool {
        false
    }

    /// Where a grid with a field for each cell really ends, in a format whose records vary in width.
    fn end_of_cells(&self, fields: Range<usize>) -> usize {
        fields.end
    }
}

/// What a reader knows of a record beyond its fields.
#[derive(Default)]
pub(crate) struct Frame {
    pub span: Range<usize>,
    /// The line ends in it and after it.
    pub lines: u64,
    pub malformation: Option<Malformation>,
    /// It has more fields than its table.
    pub is_too_wide: bool,
}

/// Room for the value of one column. It is reused, so a record allocates nothing.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    pub decoded: Vec<u8>,
    pub cells: Vec<u8>,
    pub ends: Vec<usize>,
}

/// The value of a column: one field, or one for each cell.
#[inline(always)]
pub(super) fn value_in<'a>(
    fields: &'a impl Fields,
    place: Range<usize>,
    spelling: Spelling,
    decoded: &'a mut Vec<u8>,
    cells: &mut Vec<u8>,
    ends: &mut Vec<usize>,
) -> Option<Value<'a>> {
    if place.len() == 1 {
        return fields.value(place.start, spelling, decoded);
    }
    cells.clear();
    ends.clear();
    ends.push(0);
    for field in place.start..fields.end_of_cells(place) {
        cells.extend_from_slice(fields.value(field, spelling, decoded).map_or(&[][..], |value| trim(value.text)));
        ends.push(cells.len());
    }
    let notation = join_cells(ends.windows(2).map(|cell| &cells[cell[0]..cell[1]]), decoded);
    (ends.len() > 1).then_some(Value { text: decoded, notation })
}

/// Whether one of the fields `stop_reasons` says that a limit on tokens stopped the model.
#[inline(always)]
pub(super) fn is_truncated(
    fields: &impl Fields,
    stop_reasons: &[usize],
    spelling: Spelling,
    scratch: &mut Vec<u8>,
) -> bool {
    let says_so = |Value { text, .. }: Value<'_>| {
        is_token_limit(text) || is_truncated_chat(text) || is_object_with_token_limit(text)
    };
    stop_reasons.iter().any(|&field| fields.value(field, spelling, scratch).is_some_and(says_so))
}

/// A list of `responses` in which each has its own reason to stop, if one of `stop_reasons` lists those.
#[inline(always)]
pub(super) fn with_own_reasons(
    responses: &[u8],
    fields: &impl Fields,
    stop_reasons: &[usize],
    spelling: Spelling,
    scratch: &mut Vec<u8>,
) -> Option<Vec<u8>> {
    if !responses.starts_with(b"[") {
        return None;
    }
    stop_reasons.iter().find_map(|&field| with_stop_reasons(responses, fields.value(field, spelling, scratch)?.text))
}
