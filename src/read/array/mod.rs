//! Formats that store columns. Each is a [`Store`] that shows some of its rows as arrays, and the
//! rest is here: the sample, the jobs and the records.

#[cfg(feature = "arrow")]
mod index;
pub mod memory;
mod rows;
mod sample;
mod source;

use std::ops::{ControlFlow, Range, RangeInclusive};

use sample::Taken;
pub use sample::has_grids;

use crate::array::{Array, ValueKind};
use crate::detect::arrays::needs_grids_in;
use crate::detect::columns::Name;
use crate::detect::{Refusal, Request, decide_on};
use crate::error::{Error, ErrorCode};
use crate::records::{Binding, Dataset, Dialect, Layout, Original, Schema};

/// A column that is no struct.
#[derive(Clone)]
pub struct Field {
    pub name: Name,
    pub holds: ValueKind,
}

/// What a store is known to hold before any row is read.
pub struct Contents {
    pub dialect: Dialect,
    pub fields: Vec<Field>,
    /// `None` for a table in memory.
    pub schema: Option<Schema>,
    pub rows: u64,
    /// How many rows make a job.
    pub job_sizes: RangeInclusive<usize>,
}

pub trait Store: Sync {
    /// A cursor for one thread. It shows the fields that are not `wanted` as nulls, if that spares work.
    fn cursor<'s>(&'s self, wanted: &'s [bool]) -> Box<dyn Cursor + Send + 's>;

    /// Where a job ends that would like to have `rows`. They are not empty.
    fn end_of_job(&self, rows: Range<u64>) -> u64 {
        rows.end
    }

    /// Moves the progress meter to this share of the rows.
    fn mark(&self, share: f64);

    /// Fails if the input does not end as it should after its last row.
    fn verify_end(&self) -> Result<(), Error>;

    /// What a split copies rows from. A table in memory has none.
    fn original(&self) -> Option<Original>;
}

/// Some rows of each field. One that is too large or of an unknown type is its error, which ends
/// the run only if the field is checked.
pub type Slice<'a> = [Result<Array<'a>, Error>];

pub trait Cursor {
    /// Shows `visit` a slice that has the first of `rows`, with the slice's own rows.
    /// Damage must show at the same row however the work is divided, so it fails whole slices.
    fn show(&mut self, rows: Range<u64>, visit: &mut dyn FnMut(Range<u64>, &Slice<'_>)) -> Result<(), Error>;

    /// Fails if what was shown may not have been the file's bytes.
    fn verify(&self) -> Result<(), Error> {
        Ok(())
    }
}

/// Whether an error is of a field that cannot be looked through, and not of a damaged file.
pub fn is_unreadable_field(error: &Error) -> bool {
    matches!(error.code, ErrorCode::Limit | ErrorCode::Unsupported)
}

/// Gives the store's fields their roles.
pub fn open<'a>(
    store: impl Store + 'a,
    contents: Contents,
    is_member: bool,
    request: Request<'_>,
) -> Result<Dataset<'a>, Refusal> {
    if contents.rows == 0 || contents.fields.is_empty() {
        return Err(store.verify_end().map_or_else(Refusal::Failed, |()| Refusal::Empty));
    }
    let store: Box<dyn Store + 'a> = Box::new(store);
    #[cfg(feature = "arrow")]
    let (store, contents) = index::with_index(store, contents);
    let Taken { sample, obstacle, class_scores } = sample::take(&*store, &contents, request)?;
    let decision = match (decide_on(&sample, request), obstacle) {
        (Ok(decision), _) => decision,
        (Err(Refusal::NoGrids | Refusal::Lacks { .. }), Some(obstacle)) => return Err(obstacle.into()),
        (Err(Refusal::NoGrids), None) if is_member && !has_grids(&*store, &contents, request)? => {
            return Err(Refusal::NoGrids);
        }
        (Err(refusal), _) => {
            let lacks_grids = matches!(
                refusal,
                Refusal::NoGrids | Refusal::Lacks { .. } | Refusal::NamedWithoutGrids { .. } | Refusal::NoPrediction
            );
            return Err(match class_scores.into_iter().next() {
                Some((_, cause)) if lacks_grids => cause.into(),
                // It may not be skipped, since a later row has a grid.
                _ if is_member && matches!(refusal, Refusal::NoGrids) => refusal.into_error(request).into(),
                _ => refusal,
            });
        }
    };
    let needs_grids = |field: usize| needs_grids_in(field, &contents.fields[field].name, &decision, request);
    if let Some((_, cause)) = class_scores.into_iter().find(|&(field, _)| needs_grids(field)) {
        return Err(cause.into());
    }
    let binding = Binding::new(&decision, request);
    let mut layout = Layout::new(&decision, contents.dialect.clone(), request);
    layout.opening.schema = contents.schema.clone();
    Ok(Dataset { layout, source: Box::new(source::ArraySource::new(store, contents, binding, request.options)) })
}

/// Shows `visit` each slice, with its first row and the part of it that is in `rows`. To stop,
/// `visit` breaks with how far into the slice it came. `rows` is left as what remains.
fn walk(
    cursor: &mut dyn Cursor,
    rows: &mut Range<u64>,
    visit: &mut impl FnMut(u64, &Slice<'_>, Range<usize>) -> ControlFlow<usize>,
) -> Result<(), Error> {
    let mut goes_on = true;
    while goes_on && !rows.is_empty() {
        cursor.show(rows.clone(), &mut |Range { start: first, end }, slice| {
            let part = (rows.start - first) as usize..(rows.end.min(end) - first) as usize;
            let flow = visit(first, slice, part.clone());
            (goes_on, rows.start) = (flow.is_continue(), first + flow.break_value().unwrap_or(part.end) as u64);
        })?;
    }
    Ok(())
}
