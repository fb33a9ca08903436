//! Apache Parquet. Workers take runs of rows, and read only the columns that have a role.

mod column;
mod pages;
mod scalar;
mod seam;

use std::ops::Range;

use csv::ByteRecord;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};

use parquet::file::reader::Length;

use super::batch::{Batch, Record, Value};
use super::columns::{self, Profile, Request, SAMPLE, Watched, cells};
use super::plan::Layout;
use super::refusal;
use crate::error::{Error, ErrorCode};
use crate::finding::InputFormat;
use crate::grid::spelling::{Notation, join_cells};
use crate::grid::{ByRole, Role};
use crate::io::Region;
use column::{Column, SLAB, too_few_rows, verify_lengths};
use pages::{File, guarded};

/// A batch ends early once it holds this much, which bounds memory when a long run of rows is bad.
const MOST_HELD: usize = 8192;
const MOST_STORED: usize = 8 << 20;

/// Detection needs no more of a value than this.
const SAMPLED_LENGTH: usize = 4096;

pub struct Dataset {
    file: File,
    metadata: ParquetMetaData,
    /// The first row of each group, and then the number of rows.
    starts: Vec<u64>,
    grids: ByRole<Option<Range<usize>>>,
    id: Option<usize>,
    watched: Vec<Watched>,
}

/// A worker's open columns. It keeps them from job to job, and skips what other workers took.
pub struct Cursor {
    group: usize,
    row: u64,
    grids: ByRole<Vec<Box<dyn Column>>>,
    id: Option<Box<dyn Column>>,
    watched: Vec<Box<dyn Column>>,
}

impl Dataset {
    pub fn detect(region: Region, request: Request<'_>) -> Result<(Dataset, Layout), Error> {
        let file = File::new(region.clone());
        let metadata = guarded(|| ParquetMetaDataReader::new().parse_and_finish(&file))?;
        if guarded(|| seam::has_seam(&region, &metadata))? {
            let message = "several Parquet files are joined together, which corrupts them; name each as an input";
            return Err(Error::new(ErrorCode::Corrupt, message));
        }
        let mut starts = vec![0_u64];
        for group in metadata.row_groups() {
            starts.push(starts[starts.len() - 1].saturating_add(group.num_rows().unsigned_abs()));
        }
        let mut dataset = Dataset { file, metadata, starts, grids: ByRole::default(), id: None, watched: Vec::new() };
        if u64::try_from(dataset.metadata.file_metadata().num_rows()) != Ok(dataset.rows()) {
            let message = "the Parquet file is corrupt: its row groups do not add up to its rows";
            return Err(Error::new(ErrorCode::Corrupt, message));
        }
        if dataset.rows() == 0 {
            return Err(refusal::empty());
        }
        let profiles = dataset.profiles()?;
        let roles = columns::assign(&profiles, request)?;
        dataset.grids = ByRole::from_fn(|role| roles.grids[role].map(|column| profiles[column].fields.clone()));
        dataset.id = roles.id.map(|column| profiles[column].fields.start);
        dataset.watched.clone_from(&roles.watched);
        Ok((dataset, Layout::new(InputFormat::Parquet, "Parquet", &profiles, &roles)))
    }

    fn profiles(&self) -> Result<Vec<Profile>, Error> {
        let schema = self.metadata.file_metadata().schema_descr();
        let width = schema.num_columns();
        let has_siblings = |leaf: usize| {
            let root = |leaf: usize| (leaf < width).then(|| schema.get_column_root_idx(leaf));
            root(leaf.wrapping_sub(1)) == root(leaf) || root(leaf + 1) == root(leaf)
        };
        let name = |leaf| {
            if has_siblings(leaf) {
                schema.column(leaf).path().string()
            } else {
                schema.get_column_root(leaf).name().to_owned()
            }
        };
        let names: ByteRecord = (0..width).map(name).collect();

        let mut rows = vec![ByteRecord::new(); self.rows().min(SAMPLE as u64) as usize];
        for leaf in 0..width {
            let mut unfilled = &mut rows[..];
            for group in self.metadata.row_groups() {
                let wanted = group.num_rows().unsigned_abs().min(unfilled.len() as u64) as usize;
                let Some(rows) = unfilled.split_off_mut(..wanted).filter(|rows| !rows.is_empty()) else { continue };
                let column = guarded(|| {
                    let mut column = column::open(&self.file, group, leaf)?;
                    if column.load(wanted)? == wanted { Ok(column) } else { Err(too_few_rows()) }
                })?;
                for (number, row) in rows.iter_mut().enumerate() {
                    let text = column.value(number).map_or(&[][..], |value| value.text);
                    row.push_field(&text[..text.len().min(SAMPLED_LENGTH)]);
                }
            }
        }
        let mut joined = Vec::new();
        let profile = |fields: Range<usize>| {
            let mut profile = Profile::new(names.get(fields.start), fields.clone(), rows.len());
            for row in &rows {
                let cells = fields.clone().map(|field| &row[field]);
                let notation = if fields.len() > 1 { join_cells(cells, &mut joined) } else { Notation::Text };
                profile.observe(Value { text: if fields.len() > 1 { &joined } else { &row[fields.start] }, notation });
            }
            profile
        };
        Ok(cells::columns(width, Some(&names), &rows.iter().collect::<Vec<_>>()).into_iter().map(profile).collect())
    }

    pub fn rows(&self) -> u64 {
        self.starts[self.starts.len() - 1]
    }

    /// About where `row` lies in the file, for the progress bar.
    pub fn offset_of(&self, row: u64) -> u64 {
        (self.file.len() as f64 * row as f64 / self.rows() as f64) as u64
    }

    fn group_of(&self, row: u64) -> usize {
        self.starts.partition_point(|&start| start <= row) - 1
    }

    /// About `size` rows from `start` on: whole slabs of one group.
    pub fn run_from(&self, start: u64, size: usize) -> Range<u64> {
        start..self.starts[self.group_of(start) + 1].min(start + size.next_multiple_of(SLAB) as u64)
    }

    /// Adds the rows of a run to `batch`, or as many of them as it has room for.
    pub fn read(&self, rows: Range<u64>, kept: &mut Option<Cursor>, batch: &mut Batch) -> Result<(), Error> {
        let group = self.group_of(rows.start);
        let mut cursor = match kept.take() {
            Some(cursor) if cursor.group == group && cursor.row <= rows.start => cursor,
            _ => guarded(|| self.open(group))?,
        };
        let passed = (rows.start - cursor.row) as usize;
        guarded(|| cursor.columns().try_for_each(|column| column.skip(passed)))?;
        cursor.row = rows.start;
        while cursor.row < rows.end && batch.held.len() < MOST_HELD && batch.stored_bytes() < MOST_STORED {
            let slab = (rows.end - cursor.row).min(SLAB as u64) as usize;
            cursor.load(slab, slab)?;
            cursor.push(slab, &self.watched, batch)?;
        }
        if cursor.row == self.starts[group + 1] {
            // Rows that the metadata does not count would otherwise go unchecked.
            cursor.load(1, 0)?;
        }
        *kept = Some(cursor);
        Ok(())
    }

    fn open(&self, group: usize) -> parquet::errors::Result<Cursor> {
        let open = |leaf| column::open(&self.file, self.metadata.row_group(group), leaf);
        let open_all = |role: Role| self.grids[role].clone().into_iter().flatten().map(open).collect::<Result<_, _>>();
        let grids = ByRole { puzzle: open_all(Role::Puzzle)?, solution: open_all(Role::Solution)? };
        let watched = self.watched.iter().map(|column| open(column.field)).collect::<Result<_, _>>()?;
        Ok(Cursor { group, row: self.starts[group], grids, id: self.id.map(open).transpose()?, watched })
    }
}

impl Cursor {
    fn columns(&mut self) -> impl Iterator<Item = &mut Box<dyn Column>> {
        self.grids.puzzle.iter_mut().chain(&mut self.grids.solution).chain(&mut self.id).chain(&mut self.watched)
    }

    fn load(&mut self, rows: usize, expected: usize) -> Result<(), Error> {
        self.row += expected as u64;
        guarded(|| {
            self.columns()
                .try_for_each(|column| if column.load(rows)? == expected { Ok(()) } else { Err(too_few_rows()) })
        })
    }

    fn push(&mut self, rows: usize, watched: &[Watched], batch: &mut Batch) -> Result<(), Error> {
        for column in self.columns() {
            verify_lengths((0..rows).filter_map(|row| column.value(row)).map(|value| value.text.len()))?;
        }
        let mut joined = ByRole::<Vec<u8>>::default();
        for row in 0..rows {
            let values = ByRole {
                puzzle: grid_in(&self.grids.puzzle, row, &mut joined.puzzle),
                solution: grid_in(&self.grids.solution, row, &mut joined.solution),
            };
            let id = self.id.as_ref().and_then(|column| column.value(row)).map(|id| id.text);
            let damage =
                watched.iter().zip(&self.watched).find_map(|(watch, column)| watch.damage(column.value(row)?.text));
            batch.push(Record { id, values, damage, ..Record::default() }, 0);
        }
        Ok(())
    }
}

#[inline]
fn grid_in<'a>(columns: &'a [Box<dyn Column>], row: usize, joined: &'a mut Vec<u8>) -> Option<Value<'a>> {
    match columns {
        [] => None,
        [column] => column.value(row),
        cells => {
            let notation =
                join_cells(cells.iter().map(|cell| cell.value(row).map_or(&[][..], |value| value.text)), joined);
            Some(Value { text: joined, notation })
        }
    }
}
