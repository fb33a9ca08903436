//! A table that the caller has in memory.

use std::ops::Range;

use super::{Contents, Cursor, Field, Slice, Store};
use crate::array::{Array, Table};
use crate::detect::columns::Name;
use crate::detect::{Refusal, Request};
use crate::error::Error;
use crate::records::{Dataset, Dialect, Original};

pub fn open<'a>(table: &'a Table<'a>, request: Request<'_>) -> Result<Dataset<'a>, Refusal> {
    let field = |(index, path): (usize, &Vec<String>)| {
        // Nothing says that all batches have one type.
        let holds = table.batches.iter().map(|(columns, _)| columns[index].holds(false)).max();
        Field { name: Name::of_path(path), holds: holds.unwrap_or(super::ValueKind::Nothing) }
    };
    let fields = table.paths.iter().enumerate().map(field).collect();
    let contents =
        Contents { dialect: Dialect::Memory, fields, schema: None, rows: table.len(), job_sizes: 64..=32 << 10 };
    let slice = |(columns, end): &(Vec<Array<'a>>, u64)| (columns.iter().cloned().map(Ok).collect(), *end);
    super::open(Memory(table.batches.iter().map(slice).collect()), contents, false, request)
}

/// Each batch, with the number of rows up to its end.
struct Memory<'a>(Vec<(Box<Slice<'a>>, u64)>);

impl Store for Memory<'_> {
    fn cursor<'s>(&'s self, _: &'s [bool]) -> Box<dyn Cursor + Send + 's> {
        Box::new(self)
    }

    fn mark(&self, _: f64) {}

    fn verify_end(&self) -> Result<(), Error> {
        Ok(())
    }

    fn original(&self) -> Option<Original> {
        None
    }
}

impl Cursor for &Memory<'_> {
    fn show(&mut self, rows: Range<u64>, visit: &mut dyn FnMut(Range<u64>, &Slice<'_>)) -> Result<(), Error> {
        let index = self.0.partition_point(|&(_, end)| end <= rows.start);
        let (slice, end) = &self.0[index];
        visit(index.checked_sub(1).map_or(0, |before| self.0[before].1)..*end, slice);
        Ok(())
    }
}
