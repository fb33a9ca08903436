//! What a store's rows show before its fields have roles.

use std::ops::ControlFlow;

use super::{Holds, Outline, Store, walk};
use crate::array::TOO_LONG;
use crate::detect::grids::{holds_grid, may_hold_grid};
use crate::detect::{Request, SAMPLE, Sample};
use crate::error::Error;
use crate::grid::{BoxShape, Spelling, Value};

/// Of a longer value, the sample keeps this much of each end, where puzzles and answers stand.
const KEPT_END: usize = 128 << 10;

/// Stands for a value that is not decoded. It is no null, no flag and no grid.
const UNSEEN: &[u8] = b"(a value that was not read)";

/// The sample, and why a field could not be seen, if that is so of any.
pub fn take(store: &dyn Store, outline: &Outline, request: Request<'_>) -> Result<(Sample, Option<Error>), Error> {
    let Outline { fields, rows, .. } = outline;
    let wanted: Vec<bool> = fields.iter().map(|field| field.holds != Holds::Nothing).collect();
    let mut sample = Sample::new(fields.iter().map(|field| field.name.clone()).collect());
    let (mut cursor, mut scratch, mut obstacles) = (store.cursor(&wanted), Vec::new(), vec![None; fields.len()]);
    walk(&mut *cursor, &mut (0..(SAMPLE as u64).min(*rows)), &mut |_, slab, rows| {
        for row in rows {
            let record = sample.len();
            sample.add_record(None);
            for (field, array) in slab.iter().enumerate() {
                let value = match array {
                    Ok(array) if wanted[field] => array.value(row, &mut scratch),
                    _ => Some(Value::text(UNSEEN)),
                };
                if obstacles[field].is_none() {
                    let is_too_long = value.is_some_and(|value| value.text == TOO_LONG);
                    obstacles[field] =
                        array.as_ref().err().cloned().or_else(|| is_too_long.then(Error::value_too_long));
                }
                match value {
                    Some(Value { text, notation }) if text.len() > 2 * KEPT_END => {
                        let text = &[&text[..KEPT_END], b" and so on ", &text[text.len() - KEPT_END..]].concat();
                        sample.set(record, field, Value { text, notation });
                    }
                    value => value.into_iter().for_each(|value| sample.set(record, field, value)),
                }
            }
        }
        ControlFlow::Continue(())
    })?;
    cursor.verify()?;
    let mut obstacles = fields.iter().zip(obstacles).filter_map(|(field, error)| Some((&field.name, error?)));
    match obstacles.clone().find(|(name, _)| name.role().is_some_and(|role| request.wants(role) && name.depth == 0)) {
        Some((_, error)) => Err(error),
        None => Ok((sample, obstacles.next().map(|(_, error)| error))),
    }
}

/// Whether any row has a grid of any size. To skip a member after a look at its start would prove nothing.
pub fn has_grids(store: &dyn Store, outline: &Outline, request: Request<'_>) -> Result<bool, Error> {
    let wanted: Vec<bool> = outline.fields.iter().map(|field| field.holds == Holds::Anything).collect();
    let spellings = BoxShape::USUAL.map(|shape| Spelling { shape, ..request.spelling() });
    let (mut cursor, mut scratch, mut is_found) = (store.cursor(&wanted), Vec::new(), false);
    walk(&mut *cursor, &mut (0..if wanted.contains(&true) { outline.rows } else { 0 }), &mut |_, slab, rows| {
        is_found = slab.iter().zip(&wanted).filter(|(_, wanted)| **wanted).any(|(array, _)| {
            let Ok(array) = array else { return true };
            rows.clone().filter(|&row| !spellings.iter().all(|&it| array.lacks_digits(row, it))).any(|row| {
                let Some(value) = array.value(row, &mut scratch) else { return false };
                let finds = |&spelling: &Spelling| {
                    (request.options.no_fast_paths || may_hold_grid(value.text, spelling.shape))
                        && holds_grid(value, spelling)
                };
                value.text == TOO_LONG || spellings.iter().any(finds)
            })
        });
        if is_found { ControlFlow::Break(0) } else { ControlFlow::Continue(()) }
    })?;
    cursor.verify().and_then(|()| store.verify_end()).map(|()| is_found)
}
