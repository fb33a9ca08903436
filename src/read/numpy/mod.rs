//! NumPy's `.npy` file of one array, and its `.npz` archive, in which each array is a column.

mod header;
mod npy;

use std::io::{self, Read, Write};
use std::ops::Range;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;
use zip::CompressionMethod;

use super::array::{self, Contents, Cursor, Field, Slice, Store, has_grids, is_unreadable_field};
use crate::array::{Array, ValueKind};
use crate::detect::columns::Name;
use crate::detect::{Refusal, Request};
use crate::error::{Error, ErrorCode};
use crate::grid::BoxShape;
use crate::io::{Content, Region, open_zip, zip_error, zip_member};
use crate::records::{
    Constant, Dataset, Dialect, FormatSchema, InParts, NumpyArrayType, NumpyRows, NumpySchema, Original, OtherArray,
    Schema,
};
use crate::text::{counted, quoted};
use npy::{NpyArray, RowBuffer, in_array};

/// The fewest rows in a job, if that many fit a view.
const SMALLEST_JOB: usize = 64;

struct NumpyFile {
    region: Region,
    /// The arrays that have a row for each record.
    columns: Vec<NpyArray>,
    archive: Option<Archive>,
}

struct Archive {
    /// The arrays that have no row for each record and no grids, such as a version or a vocabulary.
    other_arrays: Vec<NpyArray>,
    /// The members that are not compressed. They are read in place, so their checksums are verified at the end.
    stored: Vec<usize>,
}

pub fn open_array<'a>(content: Content<'a>, is_member: bool, request: Request<'_>) -> Result<Dataset<'a>, Refusal> {
    let region = content.into_region()?;
    let mut columns = vec![NpyArray::open(String::new(), &region)?];
    columns[0].verify_readable()?;
    find_lone_grids(&mut columns, request)?;
    NumpyFile { region, columns, archive: None }.open(is_member, request)
}

pub fn open_archive<'a>(content: Content<'a>, is_member: bool, request: Request<'_>) -> Result<Dataset<'a>, Refusal> {
    let region = content.into_region()?;
    let mut zip = open_zip(region.quiet_reader())?;
    let mut arrays = Vec::new();
    let mut stored = Vec::new();
    for index in 0..zip.len() {
        let member = zip.by_index(index).map_err(zip_error)?;
        let name = member.name().map_err(zip_error)?;
        let name = name.strip_suffix(".npy").unwrap_or(&name).to_owned();
        if request.part.is_some_and(|part| part != name && part != format!("{name}.npy")) {
            continue;
        }
        let file = match (member.compression(), member.data_start()) {
            (CompressionMethod::Stored, Some(start)) => {
                stored.push(index);
                Ok(region.part(start..start.saturating_add(member.compressed_size())))
            }
            _ => {
                drop(member);
                zip_member(&mut zip, index).and_then(Content::into_region)
            }
        };
        arrays.push(file.and_then(|file| NpyArray::open(name.clone(), &file)).map_err(|it| in_array(&name, it))?);
    }
    if let (Some(part), []) = (request.part, &arrays[..]) {
        return Err(Error::new(ErrorCode::Unreadable, format!("the archive has no array {}", quoted(part))).into());
    }
    find_lone_grids(&mut arrays, request)?;
    let rows = count_records(&arrays, &region, request)?;
    let (columns, other_arrays) = arrays.into_iter().partition(|array| array.rows() == rows);
    NumpyFile { region, columns, archive: Some(Archive { other_arrays, stored }) }.open(is_member, request)
}

/// Marks each array that is one grid, as one of shape (81,) or (9, 9) is. Beside 81 or 9 grids it
/// is a column instead, such as their ratings.
fn find_lone_grids(arrays: &mut [NpyArray], request: Request<'_>) -> Result<(), Refusal> {
    let may_be_many_grids = |array: &&NpyArray| array.as_one_grid().is_none() && array.holds() == ValueKind::Anything;
    let grid_counts: Vec<usize> = arrays.iter().filter(may_be_many_grids).map(NpyArray::rows).collect();
    for array in arrays {
        let Some(shape) = array.as_one_grid() else { continue };
        if grid_counts.contains(&array.rows()) {
            continue;
        }
        // The shape (16, 16) is also that of sixteen 4x4 grids.
        let smaller = BoxShape::USUAL.into_iter().find(|smaller| array.row_shape() == [smaller.cells()]);
        array.is_one_row = match (smaller, request.shape) {
            (Some(smaller), None) => return Err(Refusal::TwoSizes(smaller, shape)),
            (Some(smaller), Some(chosen)) => chosen != smaller,
            (None, _) => true,
        };
    }
    Ok(())
}

/// The length that the arrays of grids agree on.
fn count_records(arrays: &[NpyArray], region: &Region, request: Request<'_>) -> Result<usize, Error> {
    let first_length = arrays.first().map_or(0, NpyArray::rows);
    if arrays.iter().all(|array| array.rows() == first_length) {
        return Ok(first_length);
    }
    let mut with_grids: Vec<&NpyArray> = Vec::new();
    for array in arrays.iter().filter(|array| array.holds() == ValueKind::Anything) {
        let alone = Arc::new(NumpyFile { region: region.clone(), columns: vec![array.clone()], archive: None });
        let contents = alone.contents(request);
        let name = &contents.fields[0].name;
        // `savez(..., seed=None)` stores a pickle, which stands in the way only under the name of grids.
        if array.verify_readable().is_err() && name.role().is_none() && !name.is_scored {
            continue;
        }
        array.verify_readable()?;
        if name.role().is_some() || has_grids(&alone, &contents, request)? {
            with_grids.push(array);
        }
    }
    let Some(first) = with_grids.first() else {
        return arrays.iter().try_for_each(NpyArray::verify_readable).map(|()| first_length);
    };
    let Some(other) = with_grids.iter().find(|array| array.rows() != first.rows()) else { return Ok(first.rows()) };
    let describe = |array: &NpyArray| format!("{} has {}", quoted(&array.name), counted(array.rows() as u64, "row"));
    let alone = format!("{}/{}", request.file, first.name);
    let (first, other) = (describe(first), describe(other));
    let message = format!(
        "the arrays of grids differ in length: {first}, and {other}; save each set by itself, or name one array as {alone}"
    );
    Err(Error::new(ErrorCode::Ambiguous, message))
}

impl NumpyFile {
    fn open<'a>(self, is_member: bool, request: Request<'_>) -> Result<Dataset<'a>, Refusal> {
        if self.columns.iter().all(|column| column.data.len() == 0) {
            return Err(Refusal::Empty);
        }
        let mut contents = self.contents(request);
        if let (true, Some(schema)) = (request.plans_split, &mut contents.schema) {
            schema.constants = self.others().map(constant).collect::<Result<_, _>>()?;
        }
        let unread = self.others().filter(|array| array.verify_readable().is_err());
        let skipped_parts = unread.map(|array| array.name.clone()).collect();
        let mut dataset = array::open(Arc::new(self), contents, is_member, request)?;
        dataset.layout.skipped_parts = skipped_parts;
        Ok(dataset)
    }

    /// The arrays that have no row for each record.
    fn others(&self) -> impl Iterator<Item = &NpyArray> {
        self.archive.iter().flat_map(|archive| &archive.other_arrays)
    }

    fn contents(&self, request: Request<'_>) -> Contents {
        let rows = self.columns[0].rows() as u64;
        let obstacle = self.columns.iter().find_map(|column| column.verify_readable().err()).map(|it| it.message);
        let field = |column: &NpyArray| Field { name: Name::of(column.name.as_bytes()), holds: column.holds() };
        let most = self.rows_in_view();
        Contents {
            dialect: if self.archive.is_some() { Dialect::Npz } else { Dialect::Npy },
            fields: self.columns.iter().map(field).collect(),
            schema: Some(Schema { obstacle, ..Schema::new(FormatSchema::Numpy(self.schema()), rows, request) }),
            rows,
            job_sizes: most.min(SMALLEST_JOB)..=most,
        }
    }

    fn schema(&self) -> NumpySchema {
        let type_of = |column: &NpyArray| NumpyArrayType {
            name: column.name.clone(),
            descr: column.header.descr.clone(),
            row_shape: column.row_shape().to_vec(),
        };
        let method_of = |archive: &Archive| {
            if archive.stored.is_empty() { CompressionMethod::Deflated } else { CompressionMethod::Stored }
        };
        NumpySchema {
            arrays: self.columns.iter().map(type_of).collect(),
            archive: self.archive.as_ref().map(method_of),
        }
    }

    /// How many rows are best loaded at once.
    fn rows_in_view(&self) -> usize {
        let fitting = |column: &NpyArray| {
            let view = if column.header.is_fortran { Region::BEST_COPY } else { column.data.best_view() };
            view as u64 / column.row_size().max(1)
        };
        self.columns.iter().map(fitting).min().unwrap_or(0).max(1) as usize
    }
}

/// An output can have only one array of each name.
fn constant(array: &NpyArray) -> Result<Constant, Error> {
    let (mut hasher, mut file, mut block) = (Xxh3::new(), array.file.quiet_reader(), vec![0; 64 << 10]);
    while let count @ 1.. = file.read(&mut block).map_err(Error::reading)? {
        hasher.update(&block[..count]);
    }
    Ok(Constant { name: format!("its array {}", quoted(&array.name)), hash: hasher.digest128() })
}

impl Store for Arc<NumpyFile> {
    fn cursor<'s>(&'s self, wanted: &'s [bool]) -> Box<dyn Cursor + Send + 's> {
        Box::new(NumpyCursor { file: self, wanted, buffers: wanted.iter().map(|_| RowBuffer::default()).collect() })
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

    fn original(&self) -> Option<Original> {
        Some(Original::Numpy(self.clone()))
    }
}

impl InParts for NumpyFile {
    fn end_of_part(&self, row: usize) -> usize {
        row + self.rows_in_view()
    }
}

impl NumpyRows for NumpyFile {
    fn copy_array(&self, array: usize, spans: &[Range<usize>], out: &mut dyn Write) -> io::Result<()> {
        let column = &self.columns[array];
        let rows = spans[0].start..spans[spans.len() - 1].end;
        let mut buffer = RowBuffer::default();
        let bytes = column.bytes(rows.clone(), &mut buffer).map_err(io::Error::other)?;
        let place_of = |row: usize| (row - rows.start) * column.row_size() as usize;
        for span in spans {
            out.write_all(&bytes[place_of(span.start)..place_of(span.end)])?;
        }
        column.data.verify_view(&buffer.window).map_err(io::Error::other)
    }

    fn other_arrays(&self) -> Vec<OtherArray> {
        self.others().map(|array| OtherArray { name: array.name.clone(), file: array.file.clone() }).collect()
    }
}

struct NumpyCursor<'s> {
    file: &'s NumpyFile,
    wanted: &'s [bool],
    buffers: Vec<RowBuffer>,
}

impl Cursor for NumpyCursor<'_> {
    fn show(&mut self, rows: Range<u64>, visit: &mut dyn FnMut(Range<u64>, &Slice<'_>)) -> Result<(), Error> {
        // The earlier views are about to be replaced, so this is the last chance to verify them.
        self.verify()?;
        let rows = rows.start..rows.end.min(rows.start + self.file.rows_in_view() as u64);
        let range = rows.start as usize..rows.end as usize;
        let mut arrays = Vec::new();
        for ((column, buffer), &is_wanted) in self.file.columns.iter().zip(&mut self.buffers).zip(self.wanted) {
            let array = if is_wanted { column.array(range.clone(), buffer) } else { Ok(Array::nulls(range.len())) };
            match array {
                Err(error) if !is_unreadable_field(&error) => return Err(error),
                array => arrays.push(array),
            }
        }
        visit(rows, &arrays);
        Ok(())
    }

    fn verify(&self) -> Result<(), Error> {
        self.file
            .columns
            .iter()
            .zip(&self.buffers)
            .try_for_each(|(column, buffer)| column.data.verify_view(&buffer.window))
    }
}
