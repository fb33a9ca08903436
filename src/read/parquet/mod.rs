//! Apache Parquet. Workers take runs of rows, and decode only the columns that could hold a grid.

mod column;
mod pages;
mod schema;
mod seam;
mod split;
mod table;

use std::any::Any;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use super::array::{self, Cursor, Outline, Slab, Store, is_unreadable_field};
use crate::array::Array;
use crate::detect::{Refusal, Request};
use crate::error::{Error, ErrorCode};
use crate::io::Content;
use crate::records::{Dataset, Dialect, Splitter};
use column::Column;
use pages::{SLAB, corrupt, guarded};
use schema::{Leaf, Step};
use table::Table;

struct Parquet {
    table: Arc<Table>,
    /// The leaves of each field.
    fields: Vec<Range<usize>>,
}

pub fn open<'a>(content: Content<'a>, is_member: bool, request: Request<'_>) -> Result<Dataset<'a>, Refusal> {
    let Some(table) = Table::open(content.into_region()?)? else {
        let message = "this Parquet file has only the metadata of other files; check those, or their folder";
        return Err(if is_member { Refusal::NoGrids } else { Error::new(ErrorCode::Unsupported, message).into() });
    };
    let descriptor = table.metadata.file_metadata().schema_descr();
    let (fields, leaves) = schema::fields(descriptor, &table.leaves, request).into_iter().unzip();
    let (schema, rows) = (format!("{:?}", descriptor.root_schema().get_fields()), table.rows());
    let outline = Outline { dialect: Dialect::Parquet, fields, schema, rows, job_sizes: SLAB..=256 << 10 };
    array::open(Parquet { table: Arc::new(table), fields: leaves }, outline, is_member, request)
}

impl Store for Parquet {
    fn cursor<'s>(&'s self, wanted: &'s [bool]) -> Box<dyn Cursor + Send + 's> {
        Box::new(ParquetCursor { store: self, wanted, group: None, loaded: 0..0, fields: Vec::new() })
    }

    /// A job is whole slabs of one group.
    fn end_of_job(&self, rows: Range<u64>) -> u64 {
        let (_, group) = self.table.group_of(rows.start);
        group.end.min(rows.start + (rows.end - rows.start).next_multiple_of(SLAB as u64))
    }

    fn mark(&self, share: f64) {
        self.table.region.mark((self.table.region.len() as f64 * share) as u64);
    }

    fn verify_end(&self) -> Result<(), Error> {
        self.table.region.verify_unchanged()
    }

    fn original(&self) -> Box<dyn Any + Send + Sync> {
        Box::new(Arc::clone(&self.table))
    }

    fn splitter<'o>(&self, out: &'o mut (dyn Write + Send)) -> io::Result<Box<dyn Splitter + 'o>> {
        split::ParquetCopier::begin(&self.table, out).map(array::splitter)
    }
}

/// A worker's open columns. It keeps them from job to job, and skips what other workers took.
struct ParquetCursor<'s> {
    store: &'s Parquet,
    wanted: &'s [bool],
    group: Option<usize>,
    loaded: Range<u64>,
    /// Each field's columns: none if it is not wanted. One that has failed stays so for its group.
    fields: Vec<Result<Vec<Box<dyn Column>>, Error>>,
}

impl Cursor for ParquetCursor<'_> {
    fn show(&mut self, rows: Range<u64>, visit: &mut dyn FnMut(Range<u64>, &Slab<'_>)) -> Result<(), Error> {
        let Parquet { table, fields } = self.store;
        if !self.loaded.contains(&rows.start) {
            let (group, all) = table.group_of(rows.start);
            let start = rows.start - (rows.start - all.start) % SLAB as u64;
            if self.group.replace(group) != Some(group) || start < self.loaded.end {
                let open = |(leaves, &is_wanted): (&Range<usize>, &bool)| {
                    leaves.clone().filter(|_| is_wanted).map(|leaf| table.column(group, leaf)).collect()
                };
                (self.fields, self.loaded) = (fields.iter().zip(self.wanted).map(open).collect(), all.start..all.start);
            }
            let (passed, end) = ((start - self.loaded.end) as usize, all.end.min(start + SLAB as u64));
            let load = |column: &mut Box<dyn Column>| {
                column.skip(passed)?;
                column.load((end - start) as usize, end == all.end)?;
                column.lay_out()
            };
            for field in &mut self.fields {
                if let Ok(columns) = field
                    && let Err(failure) = guarded(|| columns.iter_mut().try_for_each(load))
                {
                    *field = Err(failure);
                }
            }
            self.loaded = start..end;
        }
        let mut slab = Vec::with_capacity(fields.len());
        for (columns, leaves) in self.fields.iter().zip(fields) {
            slab.push(match columns {
                Err(failure) if is_unreadable_field(failure) => Err(failure.clone()),
                Err(failure) => return Err(failure.clone()),
                Ok(columns) if columns.is_empty() => Ok(Array::nulls(SLAB)),
                Ok(columns) => {
                    let array = assemble(&table.leaves[leaves.clone()], columns);
                    Ok(array.map_err(|error| corrupt(&error.message))?)
                }
            });
        }
        visit(self.loaded.clone(), &slab);
        Ok(())
    }
}

/// A lone leaf keeps only its lists, so that a list of structs gives a list for each of their fields.
fn assemble<'c>(leaves: &[Leaf], columns: &'c [Box<dyn Column>]) -> Result<Array<'c>, Error> {
    let ([leaf], [column]) = (leaves, columns) else {
        return nest(leaves, columns, leaves[0].outer_steps().len() - 1, 0);
    };
    (0..leaf.lists().count())
        .rev()
        .try_fold(column.values()?, |items, depth| Array::lists(column.offsets(depth), items))
}

/// What `leaves` make up from their step number `step` on, inside `depth` lists.
fn nest<'c>(
    leaves: &[Leaf],
    mut columns: &'c [Box<dyn Column>],
    step: usize,
    depth: usize,
) -> Result<Array<'c>, Error> {
    match leaves[0].steps.get(step) {
        None => columns[0].values(),
        Some(Step::List(_)) => Array::lists(columns[0].offsets(depth), nest(leaves, columns, step + 1, depth + 1)?),
        Some(Step::Field(_)) => {
            let mut fields = Vec::new();
            for own in leaves.chunk_by(|one, other| one.steps.get(step) == other.steps.get(step)) {
                let columns = columns.split_off(..own.len()).unwrap_or_default();
                if let Some(Step::Field(name)) = own[0].steps.get(step) {
                    fields.push((name.clone(), nest(own, columns, step + 1, depth)?));
                }
            }
            Array::structs(fields[0].1.len(), fields)
        }
    }
}
