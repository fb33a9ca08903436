//! Apache Parquet. Threads take runs of rows, and decode only the columns that could hold a grid.
//!
//! arrow-rs decodes the pages. Its reader of whole Arrow batches is not used, because that must know
//! at the start which rows to skip, and a thread learns its rows one job at a time.

mod cursor;
mod declared;
mod error;
mod file;
mod joined;
mod leaf;
mod levels;
mod limits;
mod pages;
mod schema;

use std::ops::Range;
use std::sync::Arc;

use parquet::basic::Type as Physical;
use parquet::file::writer::SerializedColumnWriter;
use xxhash_rust::xxh3::Xxh3;

use super::array::{self, Contents, Cursor, Store};
use crate::array::verify_unpermuted;
use crate::detect::{Refusal, Request};
use crate::error::{Error, ErrorCode};
use crate::io::Content;
use crate::records::{
    ArrowColumns, Constant, Dataset, Dialect, FormatSchema, InParts, Original, ParquetRows, Schema, StoredStrings,
};
use crate::text::quoted;
use cursor::ParquetCursor;
use error::guarded;
use file::ParquetFile;
use leaf::LeafReader;
use pages::ROWS_AT_ONCE;

/// The most rows in a job.
const LARGEST_JOB: usize = 256 << 10;

/// Jobs shrink to this near the end, so that the threads finish together. Smaller ones would share too many pages.
const LAST_JOBS: u64 = 32 << 10;

struct ParquetStore {
    file: Arc<ParquetFile>,
    /// The leaves of each field.
    field_leaves: Vec<Range<usize>>,
}

pub fn open<'a>(content: Content<'a>, is_member: bool, request: Request<'_>) -> Result<Dataset<'a>, Refusal> {
    let Some(mut file) = ParquetFile::open(content.into_region()?)? else {
        let message = "this Parquet file has only the metadata of other files; check those, or their folder";
        return Err(if is_member { Refusal::NoGrids } else { Error::new(ErrorCode::Unsupported, message).into() });
    };
    let arrow = file.arrow_columns();
    for (leaf, path) in file.leaves.iter_mut().zip(arrow.iter().flat_map(ArrowColumns::leaves)) {
        leaf.unread = path.iter().find_map(|field| verify_unpermuted(field).err());
    }
    let constants = match &arrow {
        Some(arrow) if request.plans_split && file.rows() > 0 => ordered_categories(&file, arrow)?,
        _ => Vec::new(),
    };
    let format = FormatSchema::Parquet(file.schema(), arrow);
    if request.exported().is_some() {
        schema::keep_structs_in_lists(&mut file.leaves);
    }
    let (fields, field_leaves) = schema::fields(file.descriptor(), &file.leaves, request).into_iter().unzip();
    let contents = Contents {
        dialect: Dialect::Parquet,
        fields,
        schema: Some(Schema { constants, ..Schema::new(format, file.rows(), request) }),
        rows: file.rows(),
        job_sizes: ROWS_AT_ONCE..=LARGEST_JOB,
    };
    array::open(ParquetStore { file: Arc::new(file), field_leaves }, contents, is_member, request)
}

/// Readers join the categories of all row groups in the order in which they meet them, which would be a new order.
fn ordered_categories(file: &ParquetFile, arrow: &ArrowColumns) -> Result<Vec<Constant>, Error> {
    let mut constants = Vec::new();
    for (leaf, path) in arrow.leaves().into_iter().enumerate() {
        let field = path[path.len() - 1];
        // polars lists an `Enum`'s values in the field's metadata, and stores only those that are used.
        let is_ordered_by_page = field.dict_is_ordered() == Some(true) && field.metadata().is_empty();
        if !is_ordered_by_page || file.descriptor().column(leaf).physical_type() != Physical::BYTE_ARRAY {
            continue;
        }
        let mut hasher = Xxh3::new();
        for category in file.dictionary(leaf, 0)?.into_iter().flatten() {
            hasher.update(&category.len().to_le_bytes());
            hasher.update(&category);
        }
        let name = format!("the order of the categories in {}", quoted(path[0].name()));
        constants.push(Constant { name, hash: hasher.digest128() });
    }
    Ok(constants)
}

impl Store for ParquetStore {
    fn cursor<'s>(&'s self, wanted: &'s [bool]) -> Box<dyn Cursor + Send + 's> {
        Box::new(ParquetCursor::new(&self.file, &self.field_leaves, wanted))
    }

    /// A job lies in one row group, and is a multiple of the rows that are decoded at once.
    fn end_of_job(&self, rows: Range<u64>) -> u64 {
        let group_rows = self.file.rows_of(self.file.group_of(rows.start));
        let longest = LAST_JOBS.max((self.file.rows() - rows.start) / 4);
        let length = longest.min(rows.end - rows.start).next_multiple_of(ROWS_AT_ONCE as u64);
        group_rows.end.min(rows.start + length)
    }

    fn mark(&self, share: f64) {
        self.file.region.mark((self.file.region.len() as f64 * share) as u64);
    }

    fn verify_end(&self) -> Result<(), Error> {
        self.file.region.verify_unchanged()
    }

    fn original(&self) -> Option<Original> {
        Some(Original::Parquet(self.file.clone()))
    }
}

impl InParts for ParquetFile {
    fn end_of_part(&self, row: usize) -> usize {
        self.rows_of(self.group_of(row as u64)).end as usize
    }
}

impl ParquetRows for ParquetFile {
    fn copy_column(
        &self,
        leaf: usize,
        spans: &[Range<usize>],
        out: &mut SerializedColumnWriter<'_>,
    ) -> Result<parquet::errors::Result<()>, Error> {
        self.load_spans(leaf, spans, |reader| reader.write(out))
    }

    fn dictionary(&self, leaf: usize, row: usize) -> Result<Option<Vec<Vec<u8>>>, Error> {
        self.strings_in_dictionary(self.group_of(row as u64), leaf)
    }

    fn show_strings(
        &self,
        leaf: usize,
        spans: &[Range<usize>],
        visit: &mut dyn FnMut(StoredStrings<'_>),
    ) -> Result<(), Error> {
        let show = |reader: &dyn LeafReader| {
            reader.show_strings(visit);
            Ok(())
        };
        self.load_spans(leaf, spans, show).map(|_| ())
    }
}

impl ParquetFile {
    /// Loads the rows of `spans` a few at a time, for `write`. The inner error is that one's own.
    fn load_spans(
        &self,
        leaf: usize,
        spans: &[Range<usize>],
        mut write: impl FnMut(&dyn LeafReader) -> parquet::errors::Result<()>,
    ) -> Result<parquet::errors::Result<()>, Error> {
        let group = self.group_of(spans[0].start as u64);
        let mut reader = self.open_leaf(group, leaf)?;
        let mut next_row = self.rows_of(group).start as usize;
        for span in spans {
            for start in span.clone().step_by(ROWS_AT_ONCE) {
                let end = span.end.min(start + ROWS_AT_ONCE);
                // The writer is guarded too, since it gets levels that may be damaged.
                let written = guarded(|| {
                    reader.skip(start - next_row)?;
                    reader.load(end - start, false)?;
                    Ok(write(&*reader))
                })?;
                if written.is_err() {
                    return Ok(written);
                }
                next_row = end;
            }
        }
        Ok(Ok(()))
    }
}
