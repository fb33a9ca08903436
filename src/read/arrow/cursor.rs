//! One thread's way through the batches. A small batch is read where it lies. A large or compressed
//! one is copied out a few rows at a time.

use std::ops::Range;

use super::batch::OpenBatch;
use super::gather::gather;
use super::index::Index;
use super::node::Node;
use crate::array::{Array, ArrowField};
use crate::error::Error;
use crate::io::{Region, Window};
use crate::read::array::{Cursor, Slice, is_unreadable_field};

/// The largest batch that is read where it lies.
const SMALL_BATCH: u64 = 1 << 20;

pub struct ArrowCursor<'s> {
    index: &'s Index,
    columns: Vec<TopColumn<'s>>,
    batch: Option<OpenBatch>,
    window: BatchWindow,
    /// The rows of the input that the columns have copies of.
    copied_rows: Range<u64>,
}

/// A column that is not inside another.
struct TopColumn<'s> {
    field: &'s ArrowField,
    /// How many fields it flattens to: more than one if it is a struct.
    field_count: usize,
    is_wanted: bool,
    /// Where its copied rows lie in `copied_bytes`.
    copy: Result<Node, Error>,
    copied_bytes: Vec<u8>,
}

/// A view of the input that covers several small batches.
#[derive(Default)]
struct BatchWindow {
    window: Window,
    covered: Range<u64>,
}

impl<'s> ArrowCursor<'s> {
    /// `wanted` has a flag for each flattened field.
    pub fn new(index: &'s Index, mut wanted: &[bool]) -> ArrowCursor<'s> {
        let mut columns = Vec::new();
        for field in &index.fields {
            let mut field_count = 0;
            field.flatten(&mut Vec::new(), &mut |_, _| field_count += 1);
            let is_wanted = wanted.split_off(..field_count).is_some_and(|own| own.contains(&true));
            columns.push(TopColumn {
                field,
                field_count,
                is_wanted,
                copy: Ok(Node::default()),
                copied_bytes: Vec::new(),
            });
        }
        ArrowCursor { index, columns, batch: None, window: BatchWindow::default(), copied_rows: 0..0 }
    }
}

impl Cursor for ArrowCursor<'_> {
    fn show(&mut self, rows: Range<u64>, visit: &mut dyn FnMut(Range<u64>, &Slice<'_>)) -> Result<(), Error> {
        let index = self.index;
        let batch = OpenBatch::move_to(&mut self.batch, index, index.batch_of(rows.start))?;
        let (body, message) = (&batch.body, &index.batches[batch.number]);
        let dictionary = |field: &ArrowField| batch.view_dictionary(field);

        if !body.is_compressed() && body.size <= SMALL_BATCH {
            let end_of_job = index.batches[index.batch_of(rows.end - 1)].place.body.end;
            let bytes = self.window.view(&index.region, message.place.body.clone(), end_of_job)?;
            let view =
                |number: usize, column: &TopColumn<'_>| body.columns[number].view(column.field, bytes, &dictionary);
            visit(message.rows.clone(), &flatten(&self.columns, body.rows, view)?);
            return Ok(());
        }

        // The parts count from the start of the batch, so they are the same however the work is divided.
        let part_length = body.rows_in(Region::BEST_COPY);
        let start = (rows.start - message.rows.start) as usize / part_length * part_length;
        let part = start..body.rows.min(start + part_length);
        let shown = message.rows.start + part.start as u64..message.rows.start + part.end as u64;
        if self.copied_rows != shown {
            for (column, node) in self.columns.iter_mut().zip(&body.columns) {
                if column.is_wanted {
                    let spans = std::slice::from_ref(&part);
                    column.copy = gather(body, column.field, node, spans, &mut column.copied_bytes);
                }
            }
            self.copied_rows = shown.clone();
        }
        let arrays = flatten(&self.columns, part.len(), |_, column| match &column.copy {
            Ok(node) => node.view(column.field, &column.copied_bytes, &dictionary),
            Err(error) => Err(error.clone()),
        });
        visit(shown, &arrays?);
        Ok(())
    }

    fn verify(&self) -> Result<(), Error> {
        self.index.region.verify_view(&self.window.window)
    }
}

/// An array for each flattened field. `view` gives the array of a column that is wanted.
fn flatten<'a, 's>(
    columns: &'a [TopColumn<'s>],
    rows: usize,
    view: impl Fn(usize, &'a TopColumn<'s>) -> Result<Array<'a>, Error>,
) -> Result<Vec<Result<Array<'a>, Error>>, Error> {
    let mut arrays = Vec::new();
    for (number, column) in columns.iter().enumerate() {
        if !column.is_wanted {
            arrays.extend(std::iter::repeat_n(Ok(Array::nulls(rows)), column.field_count));
            continue;
        }
        match view(number, column) {
            Ok(array) => array.flatten(&mut Vec::new(), &mut |_, field| arrays.push(Ok(field))),
            Err(error) if is_unreadable_field(&error) => {
                arrays.extend(std::iter::repeat_n(Err(error), column.field_count));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(arrays)
}

impl BatchWindow {
    /// The bytes of one batch's `body`. A new view also takes in later batches, as far as `end_of_job`.
    fn view(&mut self, region: &Region, body: Range<u64>, end_of_job: u64) -> Result<&[u8], Error> {
        if body.start < self.covered.start || body.end > self.covered.end {
            region.verify_view(&self.window)?;
            let furthest = body.start + region.best_view() as u64 + SMALL_BATCH;
            let wanted = body.start..end_of_job.min(furthest).max(body.end);
            // If the view fails, the window covers nothing.
            self.covered = 0..0;
            region.view(wanted.clone(), &mut self.window)?;
            self.covered = wanted;
        }
        let first = self.covered.start;
        Ok(&self.window.bytes()[(body.start - first) as usize..(body.end - first) as usize])
    }
}
