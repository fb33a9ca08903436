//! What a store's rows show before its fields have roles.

use std::ops::ControlFlow;

use super::{Contents, Store, ValueKind, walk};
use crate::array::{Array, TooLong};
use crate::detect::arrays::{is_grid_at_some_offset, lacks_digits, refuse_class_scores};
use crate::detect::columns::Name;
use crate::detect::grids::{holds_grid, may_hold_grid};
use crate::detect::{Request, SAMPLE, Sample};
use crate::error::Error;
use crate::grid::{BoxShape, Spelling, Value};
use crate::text::quoted;

/// Of a longer value, the sample keeps this much of each end, where puzzles and answers stand.
const KEPT_END: usize = 128 << 10;

/// Stands for a value that is not decoded. It is no null, no flag and no grid.
const UNSEEN: &[u8] = b"(a value that was not read)";

pub struct Taken {
    pub sample: Sample,
    /// Why a field could not be seen, if that is so of any.
    pub obstacle: Option<Error>,
    /// The fields that hold logits or one-hot cells, each with its refusal.
    pub class_scores: Vec<(usize, Error)>,
}

pub fn take(store: &dyn Store, contents: &Contents, request: Request<'_>) -> Result<Taken, Error> {
    let Contents { fields, rows, .. } = contents;
    let wanted: Vec<bool> = fields.iter().map(|field| field.holds != ValueKind::Nothing).collect();
    // A list of booleans is no grid, but one that stands where a grid should may be one-hot.
    let is_meant_as_grid = |name: &Name| fields.len() == 1 || name.meaning.is_some() || name.is_scored;
    // An export needs the type of every field.
    let is_export = request.exported().is_some();
    let shown: Vec<bool> =
        fields.iter().zip(&wanted).map(|(it, &wanted)| wanted || is_export || is_meant_as_grid(&it.name)).collect();
    let mut class_scores = Vec::new();
    let mut sample = Sample::new(fields.iter().map(|field| field.name.clone()).collect());
    let (mut cursor, mut scratch, mut obstacles) = (store.cursor(&shown), Vec::new(), vec![None; fields.len()]);
    walk(&mut *cursor, &mut (0..(SAMPLE as u64).min(*rows)), &mut |_, slice, rows| {
        if is_export {
            sample.types = slice.iter().map(|array| array.as_ref().map(Array::data_type).unwrap_or_default()).collect();
        }
        if is_export && sample.len() == 0 {
            let count = |array: &Array<'_>| array.shape_of(rows.start).map(|shape| shape.iter().product());
            sample.numbers_in_first_row = slice.iter().map(|array| count(array.as_ref().ok()?)).collect();
        }
        for row in rows {
            let record = sample.len();
            sample.add_record(None);
            for (field, array) in slice.iter().enumerate() {
                if let (0, Ok(array)) = (record, array) {
                    let subject = fields[field].name.text.as_ref().map_or("the array".to_owned(), quoted);
                    class_scores.extend(refuse_class_scores(array, row, contents.rows, &subject).map(|it| (field, it)));
                }
                let value = match array {
                    Ok(array) if wanted[field] => array.try_value(row, &mut scratch),
                    _ => Ok(Some(Value::text(UNSEEN))),
                };
                if obstacles[field].is_none() {
                    let is_too_long = value.is_err();
                    obstacles[field] =
                        array.as_ref().err().cloned().or_else(|| is_too_long.then(Error::value_too_long));
                }
                match value.unwrap_or_else(|too_long| Some(too_long.placeholder())) {
                    Some(Value { text, notation }) if text.len() > 2 * KEPT_END => {
                        let text = &[&text[..KEPT_END], b" and so on ", &text[text.len() - KEPT_END..]].concat();
                        sample.set(record, field, Value { text, notation });
                    }
                    Some(value) => sample.set(record, field, value),
                    None => {}
                }
            }
        }
        ControlFlow::Continue(())
    })?;
    cursor.verify()?;
    let mut obstacles = fields.iter().zip(obstacles).filter_map(|(field, error)| Some((&field.name, error?)));
    match obstacles.clone().find(|(name, _)| name.role().is_some_and(|role| request.wants(role) && name.depth == 0)) {
        Some((_, error)) => Err(error),
        None => Ok(Taken { sample, obstacle: obstacles.next().map(|(_, error)| error), class_scores }),
    }
}

/// Whether any row has a grid of any size. To skip a member after a look at its start would prove nothing.
pub fn has_grids(store: &dyn Store, contents: &Contents, request: Request<'_>) -> Result<bool, Error> {
    let wanted: Vec<bool> = contents.fields.iter().map(|field| field.holds == ValueKind::Anything).collect();
    let spellings = BoxShape::USUAL.map(|shape| Spelling { shape, ..request.spelling() });
    let (mut cursor, mut scratch, mut is_found) = (store.cursor(&wanted), Vec::new(), false);
    walk(&mut *cursor, &mut (0..if wanted.contains(&true) { contents.rows } else { 0 }), &mut |_, slice, rows| {
        is_found = slice.iter().zip(&wanted).filter(|(_, wanted)| **wanted).any(|(array, _)| {
            let Ok(array) = array else { return true };
            if rows.clone().any(|row| is_grid_at_some_offset(array, row)) {
                return true;
            }
            rows.clone().filter(|&row| !spellings.iter().all(|&it| lacks_digits(array, row, it))).any(|row| {
                let value = match array.try_value(row, &mut scratch) {
                    Ok(Some(value)) => value,
                    Ok(None) => return false,
                    Err(TooLong) => return true,
                };
                let finds = |&spelling: &Spelling| {
                    let is_worth_searching = request.options.no_fast_paths || may_hold_grid(value.text, spelling.shape);
                    is_worth_searching && holds_grid(value, spelling)
                };
                spellings.iter().any(finds)
            })
        });
        if is_found { ControlFlow::Break(0) } else { ControlFlow::Continue(()) }
    })?;
    cursor.verify().and_then(|()| store.verify_end()).map(|()| is_found)
}
