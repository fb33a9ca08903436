//! Apache Parquet. Workers take runs of rows, and read only the columns that could hold a grid.

mod column;
mod pages;
mod scalar;
mod seam;

use std::io::{self, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};

use crate::columns::{Name, Profile, Refusal, Request, SAMPLE, Sample, choose_size};
use crate::error::{Error, ErrorCode};
use crate::grid::{Spelling, Value};
use crate::io::{Content, Region};
use crate::records::{Batch, Binding, Dataset, Dialect, Fields, Frame, Pace, Reader, Source, Splitter};
use column::{Column, SLAB, too_few_rows, verify_lengths};
use pages::{File, guarded};

struct Table {
    region: Region,
    file: File,
    metadata: ParquetMetaData,
    /// The first row of each group, and then the number of rows.
    starts: Vec<u64>,
}

struct ParquetSource {
    table: Table,
    binding: Binding,
    next_row: AtomicU64,
    pace: Pace,
}

pub fn open<'a>(content: Content<'a>, _: bool, request: Request<'_>) -> Result<Dataset<'a>, Refusal> {
    let table = Table::open(content.into_region()?)?;
    if table.rows() == 0 {
        return Err(Refusal::Empty);
    }
    let sample = table.sample()?;
    let ((), profiles, request) = choose_size(request, |request| Ok(((), Profile::of_all(&sample, request))))?;
    let (binding, layout) = Binding::new(&sample, &profiles, Dialect::Parquet, request)?;
    let pace = Pace::new(SLAB..=256 << 10, Some(32 * table.rows()), request.options.chunk_size);
    Ok(Dataset { layout, source: Box::new(ParquetSource { table, binding, next_row: 0.into(), pace }) })
}

impl Table {
    fn open(region: Region) -> Result<Table, Error> {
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
        let table = Table { region, file, metadata, starts };
        if u64::try_from(table.metadata.file_metadata().num_rows()) != Ok(table.rows()) {
            let message = "the Parquet file is corrupt: its row groups do not add up to its rows";
            return Err(Error::new(ErrorCode::Corrupt, message));
        }
        Ok(table)
    }

    fn width(&self) -> usize {
        self.metadata.file_metadata().schema_descr().num_columns()
    }

    fn name(&self, leaf: usize) -> Name {
        let column = self.metadata.file_metadata().schema_descr().column(leaf);
        let (root, inner) =
            column.path().parts().split_first().map_or(("", &[][..]), |(root, inner)| (root.as_str(), inner));
        let inner = inner.iter().filter(|part| !["list", "element", "item", "bag", "array"].contains(&part.as_str()));
        inner.fold(Name::of(root.as_bytes()), |name, part| name.child(part.as_bytes()))
    }

    fn sample(&self) -> Result<Sample, Error> {
        let mut sample = Sample::new((0..self.width()).map(|leaf| self.name(leaf)).collect());
        (0..self.rows().min(SAMPLE as u64)).for_each(|_| sample.add_record(None));
        for leaf in 0..self.width() {
            for (group, &start) in self.metadata.row_groups().iter().zip(&self.starts) {
                let wanted = group.num_rows().unsigned_abs().min((sample.len() as u64).saturating_sub(start)) as usize;
                if wanted == 0 {
                    continue;
                }
                let column = guarded(|| {
                    let mut column = column::open(&self.file, group, leaf)?;
                    if column.load(wanted)? == wanted { Ok(column) } else { Err(too_few_rows()) }
                })?;
                for row in 0..wanted {
                    column.value(row).into_iter().for_each(|value| sample.set(start as usize + row, leaf, value));
                }
            }
        }
        Ok(sample)
    }

    fn rows(&self) -> u64 {
        self.starts[self.starts.len() - 1]
    }

    fn group_of(&self, row: u64) -> usize {
        self.starts.partition_point(|&start| start <= row) - 1
    }
}

impl Source for ParquetSource {
    fn reader(&self) -> Box<dyn Reader + Send + '_> {
        Box::new(ParquetReader { source: self, binding: self.binding.clone(), rows: 0..0, cursor: None })
    }

    fn pace(&self) -> &Pace {
        &self.pace
    }

    fn accept(&self, batch: &Batch) -> bool {
        let Table { region, .. } = &self.table;
        region.mark((region.len() as f64 * batch.extent.end as f64 / self.table.rows() as f64) as u64);
        true
    }

    fn resume(&self) -> Result<bool, Error> {
        self.table.region.verify_unchanged().map(|()| false)
    }

    fn splitter<'o>(&self, _: &'o mut (dyn Write + Send)) -> io::Result<Box<dyn Splitter + 'o>> {
        Err(io::Error::other("Parquet cannot be split"))
    }
}

struct ParquetReader<'a> {
    source: &'a ParquetSource,
    binding: Binding,
    /// What is left of its job: whole slabs of one group.
    rows: Range<u64>,
    cursor: Option<Cursor>,
}

/// A worker's open columns. It keeps them from job to job, and skips what other workers took.
struct Cursor {
    group: usize,
    row: u64,
    columns: Vec<Box<dyn Column>>,
}

impl Reader for ParquetReader<'_> {
    fn claim(&mut self) -> bool {
        let ParquetSource { table, next_row, pace, .. } = self.source;
        let start = next_row.load(Relaxed);
        if start < table.rows() {
            self.rows =
                start..table.starts[table.group_of(start) + 1].min(start + pace.size().next_multiple_of(SLAB) as u64);
            next_row.store(self.rows.end, Relaxed);
        }
        start < table.rows()
    }

    fn read(&mut self, batch: &mut Batch) -> bool {
        let start = self.rows.start;
        batch.failure = self.read_rows(batch).err();
        batch.extent = start..self.rows.start;
        batch.failure.is_none() && !self.rows.is_empty()
    }
}

impl ParquetReader<'_> {
    fn read_rows(&mut self, batch: &mut Batch) -> Result<(), Error> {
        let (table, rows) = (&self.source.table, &mut self.rows);
        let group = table.group_of(rows.start);
        let mut cursor = match self.cursor.take() {
            Some(cursor) if cursor.group == group && cursor.row <= rows.start => cursor,
            _ => {
                let open = |leaf| column::open(&table.file, table.metadata.row_group(group), leaf);
                Cursor { group, row: table.starts[group], columns: guarded(|| (0..table.width()).map(open).collect())? }
            }
        };
        let passed = (rows.start - cursor.row) as usize;
        guarded(|| cursor.columns.iter_mut().try_for_each(|column| column.skip(passed)))?;
        while !rows.is_empty() && !batch.is_full() {
            let slab = (rows.end - rows.start).min(SLAB as u64) as usize;
            cursor.load(slab, slab)?;
            for row in 0..slab {
                let place = rows.start as usize + row;
                self.binding.read(
                    &Row(&cursor.columns, row),
                    Frame { span: place..place + 1, ..Frame::default() },
                    batch,
                );
            }
            rows.start += slab as u64;
        }
        cursor.row = rows.start;
        if cursor.row == table.starts[group + 1] {
            // Rows that the metadata does not count would otherwise go unchecked.
            cursor.load(1, 0)?;
        }
        self.cursor = Some(cursor);
        Ok(())
    }
}

impl Cursor {
    fn load(&mut self, rows: usize, expected: usize) -> Result<(), Error> {
        for column in &mut self.columns {
            guarded(|| if column.load(rows)? == expected { Ok(()) } else { Err(too_few_rows()) })?;
            verify_lengths((0..expected).filter_map(|row| column.value(row)).map(|value| value.text.len()))?;
        }
        Ok(())
    }
}

struct Row<'a>(&'a [Box<dyn Column>], usize);

impl Fields for Row<'_> {
    #[inline]
    fn stored(&self, field: usize) -> Option<&[u8]> {
        Some(self.0[field].value(self.1).map_or(&[], |value| value.text))
    }

    #[inline]
    fn value<'a>(&'a self, field: usize, _: Spelling, _: &'a mut Vec<u8>) -> Option<Value<'a>> {
        self.0[field].value(self.1)
    }
}
