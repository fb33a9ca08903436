//! NumPy's `.npy` file of one array, and its `.npz` archive, in which each array is a column.

mod column;
mod header;
mod split;

use std::any::Any;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use zip::CompressionMethod;

use super::array::{self, Cursor, Field, Outline, Slab, Store, has_grids, is_unreadable_field};
use crate::array::{Array, Holds};
use crate::detect::columns::Name;
use crate::detect::{Refusal, Request};
use crate::error::{Error, ErrorCode};
use crate::grid::BoxShape;
use crate::io::{Content, Region, open_zip, zip_error, zip_member};
use crate::records::{Dataset, Dialect, Splitter};
use crate::text::{counted, quoted};
use column::{Column, Room};

#[derive(Clone)]
pub struct Arrays {
    region: Region,
    /// They have equally many rows.
    columns: Vec<Column>,
    archive: Option<Archive>,
}

#[derive(Clone, Default)]
struct Archive {
    /// The arrays that have no row for each record and no grids, such as a version or a vocabulary.
    asides: Vec<Column>,
    /// The members that are read in place, and so without a look at their checksums.
    stored: Vec<usize>,
}

pub fn open_array<'a>(content: Content<'a>, is_member: bool, request: Request<'_>) -> Result<Dataset<'a>, Refusal> {
    let region = content.into_region()?;
    let mut columns = vec![Column::open(String::new(), &region)?];
    find_lone_grids(&mut columns, request)?;
    Arrays { region, columns, archive: None }.open(is_member, request)
}

pub fn open_archive<'a>(content: Content<'a>, is_member: bool, request: Request<'_>) -> Result<Dataset<'a>, Refusal> {
    let region = content.into_region()?;
    let (mut zip, mut columns, mut archive) = (open_zip(region.quiet_reader())?, Vec::new(), Archive::default());
    for index in 0..zip.len() {
        let member = zip.by_index(index).map_err(zip_error)?;
        let name = member.name().map_err(zip_error)?;
        let name = name.strip_suffix(".npy").unwrap_or(&name).to_owned();
        let start = member.data_start().filter(|_| member.compression() == CompressionMethod::Stored);
        let in_place = start.map(|start| region.part(start..start.saturating_add(member.compressed_size())));
        drop(member);
        archive.stored.extend(start.map(|_| index));
        let bytes = in_place.map_or_else(|| zip_member(&mut zip, index)?.into_region(), Ok);
        let named = |error: Error| Error { message: format!("{}: {}", quoted(&name), error.message), ..error };
        columns.push(bytes.and_then(|bytes| Column::open(name.clone(), &bytes)).map_err(named)?);
    }
    find_lone_grids(&mut columns, request)?;
    let rows = count_records(&columns, &region, request)?;
    (columns, archive.asides) = columns.into_iter().partition(|column| column.rows() == rows);
    Arrays { region, columns, archive: Some(archive) }.open(is_member, request)
}

/// An array of shape (81,) or (9, 9) is one grid, unless it stands beside as many grids, as their ratings do.
fn find_lone_grids(columns: &mut [Column], request: Request<'_>) -> Result<(), Refusal> {
    let is_many = |column: &&Column| column.as_one_grid().is_none() && column.holds() == Holds::Anything;
    let lengths: Vec<usize> = columns.iter().filter(is_many).map(Column::rows).collect();
    for column in columns {
        let Some(shape) = column.as_one_grid().filter(|_| !lengths.contains(&column.rows())) else { continue };
        let small = BoxShape::USUAL.into_iter().find(|small| column.inner() == [small.cells()]);
        column.is_one_row = match (small, request.shape) {
            (Some(small), None) => return Err(Refusal::TwoSizes(small, shape)),
            (Some(small), Some(chosen)) => chosen != small,
            (None, _) => true,
        };
    }
    Ok(())
}

/// The length that the arrays of grids agree on.
fn count_records(columns: &[Column], region: &Region, request: Request<'_>) -> Result<usize, Error> {
    let first = columns.first().map_or(0, Column::rows);
    if columns.iter().all(|column| column.rows() == first) {
        return Ok(first);
    }
    let mut holders: Vec<&Column> = Vec::new();
    for column in columns.iter().filter(|column| column.holds() == Holds::Anything) {
        let alone = Arc::new(Arrays { region: region.clone(), columns: vec![column.clone()], archive: None });
        let outline = alone.outline();
        if outline.fields[0].name.role().is_some() || has_grids(&alone, &outline, request)? {
            holders.push(column);
        }
    }
    let describe = |column: &Column| format!("{} has {}", quoted(&column.name), counted(column.rows() as u64, "row"));
    match (holders.first(), holders.iter().find(|column| column.rows() != holders[0].rows())) {
        (Some(one), Some(other)) => {
            let (one, other) = (describe(one), describe(other));
            let message = format!("the arrays of grids differ in length: {one}, and {other}; save each set by itself");
            Err(Error::new(ErrorCode::Ambiguous, message))
        }
        (one, _) => Ok(one.map_or(first, |column| column.rows())),
    }
}

impl Arrays {
    fn open<'a>(self, is_member: bool, request: Request<'_>) -> Result<Dataset<'a>, Refusal> {
        if self.columns.iter().all(|column| column.data.len() == 0) {
            return Err(Refusal::Empty);
        }
        let outline = self.outline();
        array::open(Arc::new(self), outline, is_member, request)
    }

    fn outline(&self) -> Outline {
        let field = |column: &Column| Field { name: Name::of(column.name.as_bytes()), holds: column.holds() };
        let schema: Vec<_> = self.columns.iter().map(|it| (&it.name, &it.header.descr, it.inner())).collect();
        let most = self.rows_in_view();
        Outline {
            dialect: if self.archive.is_some() { Dialect::Npz } else { Dialect::Npy },
            fields: self.columns.iter().map(field).collect(),
            schema: format!("{schema:?}"),
            rows: self.columns[0].rows() as u64,
            job_sizes: most.min(64)..=most,
        }
    }

    /// How many rows are best loaded at once.
    fn rows_in_view(&self) -> usize {
        let fitting = |column: &Column| {
            let view = if column.header.is_fortran { Region::BEST_COPY } else { column.data.best_view() };
            view as u64 / column.row_size().max(1)
        };
        self.columns.iter().map(fitting).min().unwrap_or(0).max(1) as usize
    }
}

impl Store for Arc<Arrays> {
    fn cursor<'s>(&'s self, wanted: &'s [bool]) -> Box<dyn Cursor + Send + 's> {
        Box::new(ArraysCursor { arrays: self, wanted, rooms: wanted.iter().map(|_| Room::default()).collect() })
    }

    fn mark(&self, share: f64) {
        self.region.mark((self.region.len() as f64 * share) as u64);
    }

    fn verify_end(&self) -> Result<(), Error> {
        if let Some(Archive { stored, .. }) = &self.archive {
            let mut zip = open_zip(self.region.quiet_reader())?;
            for &index in stored {
                io::copy(&mut zip_member(&mut zip, index)?.stream, &mut io::sink()).map_err(Error::reading)?;
            }
        }
        self.region.verify_unchanged()
    }

    fn original(&self) -> Box<dyn Any + Send + Sync> {
        Box::new(Arc::clone(self))
    }

    fn splitter<'o>(&self, out: &'o mut (dyn Write + Send)) -> io::Result<Box<dyn Splitter + 'o>> {
        Ok(array::splitter(split::ArraysCopier::new(self, out)))
    }
}

struct ArraysCursor<'s> {
    arrays: &'s Arrays,
    wanted: &'s [bool],
    rooms: Vec<Room>,
}

impl Cursor for ArraysCursor<'_> {
    fn show(&mut self, rows: Range<u64>, visit: &mut dyn FnMut(Range<u64>, &Slab<'_>)) -> Result<(), Error> {
        // The views of the last slab go now.
        self.verify()?;
        let rows = rows.start..rows.end.min(rows.start + self.arrays.rows_in_view() as u64);
        let (own, mut slab) = (rows.start as usize..rows.end as usize, Vec::new());
        for ((column, room), &is_wanted) in self.arrays.columns.iter().zip(&mut self.rooms).zip(self.wanted) {
            match if is_wanted { column.array(own.clone(), room) } else { Ok(Array::nulls(own.len())) } {
                Err(error) if !is_unreadable_field(&error) => return Err(error),
                array => slab.push(array),
            }
        }
        visit(rows, &slab);
        Ok(())
    }

    fn verify(&self) -> Result<(), Error> {
        self.arrays.columns.iter().zip(&self.rooms).try_for_each(|(column, room)| column.data.verify_view(&room.window))
    }
}
