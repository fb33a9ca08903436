//! Arrow's IPC files and streams. Small batches are read where they lie, and others a slab at a time.

mod body;
mod gather;
mod index;
mod schema;
mod split;

use std::any::Any;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use polars_arrow_format::ipc::planus;

use super::array::{self, Cursor, Outline, Slab, Store, is_unreadable_field};
use crate::array::Array;
use crate::detect::columns::Name;
use crate::detect::{Refusal, Request};
use crate::error::{Error, ErrorCode};
use crate::io::{Content, Region, Window};
use crate::records::{Dataset, Dialect, Splitter};
use body::Body;
use gather::Gathered;
use index::Index;
use schema::{Field, Kind};

/// The largest batch that is viewed whole.
const SMALL_BATCH: u64 = 1 << 20;

pub fn open<'a>(content: Content<'a>, is_member: bool, request: Request<'_>) -> Result<Dataset<'a>, Refusal> {
    let (region, broken) = content.into_partial_region()?;
    let index = Index::read(region, broken)?;
    let mut fields = Vec::new();
    for field in &index.fields {
        field.flatten(&mut Vec::new(), &mut |path, holds| {
            fields.push(array::Field { name: Name::of_path(path), holds })
        });
    }
    let (region, rows) = (&index.region, index.rows());
    let in_view = (region.best_view() as f64 * rows as f64 / region.len() as f64) as usize;
    // A thread that shares a compressed batch waits while another decompresses it.
    let in_batch = index.batches.first().filter(|_| index.codec.is_some()).map_or(0, |&(_, end)| end.min(1 << 18));
    let most = in_view.max(in_batch as usize).clamp(1, 1 << 18);
    let schema = format!("{:?}", (index.is_file, &index.schema.fields));
    let outline = Outline { dialect: Dialect::Arrow, fields, schema, rows, job_sizes: most.min(64)..=most };
    array::open(Arc::new(index), outline, is_member, request)
}

impl Store for Arc<Index> {
    fn cursor<'s>(&'s self, mut wanted: &'s [bool]) -> Box<dyn Cursor + Send + 's> {
        let column = |field: &'s Field| {
            let mut width = 0;
            field.flatten(&mut Vec::new(), &mut |_, _| width += 1);
            let is_wanted = wanted.split_off(..width).is_some_and(|wanted| wanted.contains(&true));
            Column { field, width, is_wanted, gathered: Gathered::default(), failure: None }
        };
        let columns = self.fields.iter().map(column).collect();
        let (batch, window, viewed, gathered) = Default::default();
        Box::new(ArrowCursor { index: self, columns, batch, window, viewed, gathered })
    }

    fn end_of_job(&self, rows: Range<u64>) -> u64 {
        let (_, last) = self.batch_of(rows.end - 1);
        if last.start > rows.start && last.end > rows.end { last.start } else { rows.end }
    }

    fn mark(&self, share: f64) {
        self.region.mark((self.region.len() as f64 * share) as u64);
    }

    fn verify_end(&self) -> Result<(), Error> {
        self.region.verify_unchanged().and_then(|()| self.failure.clone().map_or(Ok(()), Err))
    }

    fn original(&self) -> Box<dyn Any + Send + Sync> {
        Box::new(Arc::clone(self))
    }

    fn splitter<'o>(&self, out: &'o mut (dyn Write + Send)) -> io::Result<Box<dyn Splitter + 'o>> {
        split::ArrowCopier::begin(self, out).map(array::splitter)
    }
}

struct ArrowCursor<'s> {
    index: &'s Index,
    columns: Vec<Column<'s>>,
    batch: Option<Batch>,
    window: Window,
    /// The bytes in the window, and the rows that the columns have gathered.
    viewed: Range<u64>,
    gathered: Range<u64>,
}

/// An outermost field.
struct Column<'s> {
    field: &'s Field,
    /// How many fields it flattens to.
    width: usize,
    is_wanted: bool,
    gathered: Gathered,
    failure: Option<Error>,
}

struct Batch {
    number: usize,
    body: Arc<Body>,
    /// The parts of its dictionaries, each with its id.
    dictionaries: Vec<(i64, Arc<Body>)>,
}

impl Batch {
    fn open(index: &Index, number: usize) -> Result<Batch, Error> {
        let mut dictionaries = Vec::new();
        for (id, parts) in index.dictionaries_at(number) {
            let has_id = |field: &Field| matches!(field.kind, Kind::Dictionary(own, ..) if own == id);
            if let Some(Field { kind: Kind::Dictionary(_, _, values), .. }) =
                index.fields.iter().find_map(|field| field.find(&has_id))
            {
                for (message, _) in parts {
                    dictionaries.push((id, index.body(message, std::slice::from_ref(values))?));
                }
            }
        }
        Ok(Batch { number, body: index.body(&index.batches[number].0, &index.fields)?, dictionaries })
    }

    fn values(&self, id: i64, field: &Field) -> Result<Vec<Array<'_>>, Error> {
        let parts = self.dictionaries.iter().filter(|(own, _)| *own == id);
        parts.map(|(_, body)| body.values(field)?.view(field, &|_, _| Ok(Vec::new()))).collect()
    }
}

impl Cursor for ArrowCursor<'_> {
    fn show(&mut self, rows: Range<u64>, visit: &mut dyn FnMut(Range<u64>, &Slab<'_>)) -> Result<(), Error> {
        let (index, (number, mut shown)) = (self.index, self.index.batch_of(rows.start));
        // The last batch keeps alive the dictionaries that the next one shares.
        let last = self.batch.take();
        let batch = &*self.batch.insert(match last {
            Some(batch) if batch.number == number => batch,
            _ => Batch::open(index, number)?,
        });
        let (body, place) = (&batch.body, &index.batches[number].0.body);
        let is_in_place = !body.is_compressed() && body.size <= SMALL_BATCH;
        let mut bytes = &[][..];
        if is_in_place {
            if place.start < self.viewed.start || place.end > self.viewed.end {
                index.region.verify_view(&self.window)?;
                let job_end = index.batches[index.batch_of(rows.end - 1).0].0.body.end;
                let end = job_end.min(place.start + index.region.best_view() as u64 + SMALL_BATCH).max(place.end);
                self.viewed = 0..0;
                index.region.view(place.start..end, &mut self.window)?;
                self.viewed = place.start..end;
            }
            bytes = &self.window.bytes()[(place.start - self.viewed.start) as usize..][..body.size as usize];
        } else {
            let (slab, row) = (body.rows_in(Region::BEST_COPY), (rows.start - shown.start) as usize);
            let own = row - row % slab..body.rows.min(row - row % slab + slab);
            shown = shown.start + own.start as u64..shown.start + own.end as u64;
            if std::mem::replace(&mut self.gathered, shown.clone()) != shown {
                for (column, node) in self.columns.iter_mut().zip(&body.columns).filter(|(it, _)| it.is_wanted) {
                    column.gathered.clear();
                    column.failure = column.gathered.add(body, column.field, node, std::slice::from_ref(&own)).err();
                }
            }
        }
        let (mut slab, values) = (Vec::new(), |id, field: &Field| batch.values(id, field));
        for (column, node) in self.columns.iter().zip(&body.columns) {
            let array = match &column.failure {
                _ if !column.is_wanted => {
                    slab.extend(std::iter::repeat_n(
                        Ok(Array::nulls((shown.end - shown.start) as usize)),
                        column.width,
                    ));
                    continue;
                }
                _ if is_in_place => node.view(column.field, bytes, &values),
                None => column.gathered.view(column.field, &values),
                Some(failure) => Err(failure.clone()),
            };
            match array {
                Ok(array) => array.flatten(&mut Vec::new(), &mut |_, field| slab.push(Ok(field))),
                Err(error) if is_unreadable_field(&error) => slab.extend(std::iter::repeat_n(Err(error), column.width)),
                Err(error) => return Err(error),
            }
        }
        visit(shown, &slab);
        Ok(())
    }

    fn verify(&self) -> Result<(), Error> {
        self.index.region.verify_view(&self.window)
    }
}

fn corrupt(cause: &str) -> Error {
    Error::new(ErrorCode::Corrupt, format!("the Arrow data is corrupt: {cause}"))
}

fn malformed(_: planus::Error) -> Error {
    corrupt("its metadata cannot be parsed")
}

fn size(stored: i64) -> Result<usize, Error> {
    isize::try_from(stored)
        .ok()
        .and_then(|size| size.try_into().ok())
        .ok_or_else(|| corrupt("a length is out of range"))
}
