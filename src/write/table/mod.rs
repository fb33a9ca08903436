//! Writes rows of typed values as a dataset, in the format that the user chose.
//!
//! Workers turn rows into a [`Chunk`] with [`Table::encode`]. For a format of text, that is the output
//! itself. Parquet and NumPy store columns, so their chunks hold packed values, which the
//! [`TableWriter`] gathers into groups.

mod arrays;
mod delimited;
mod groups;
mod json;
#[cfg(feature = "parquet")]
mod leaves;

use std::io::{self, BufWriter, Write};

use super::{BUFFER_SIZE, Destination};
use crate::bytes::{Lanes, any_of, between};
use crate::datum::{DataType, Datum, ScalarType};
use crate::grid::{BoxShape, Plain};
use crate::text::quoted;
use arrays::Arrays;
use delimited::Separator;
use groups::Grouped;

/// The formats of an export.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum ExportFormat {
    /// Commas between the columns, under a header.
    #[default]
    Csv,
    /// A JSON object for each record, each on a line.
    #[strum(to_string = "jsonl", serialize = "ndjson")]
    Jsonl,
    /// One JSON array of objects.
    Json,
    /// Apache Parquet.
    #[cfg(feature = "parquet")]
    #[strum(to_string = "parquet", serialize = "pq")]
    Parquet,
    /// A space between the columns, and no header.
    Txt,
    /// A NumPy array for each column.
    Npz,
    /// One NumPy array, of the only column.
    Npy,
}

impl ExportFormat {
    pub(crate) fn is_numpy(self) -> bool {
        matches!(self, ExportFormat::Npz | ExportFormat::Npy)
    }

    /// Whether its rows are written one by one, as text.
    pub(crate) fn is_text(self) -> bool {
        matches!(self, ExportFormat::Csv | ExportFormat::Txt | ExportFormat::Jsonl | ExportFormat::Json)
    }

    /// Whether it tells a number from the same digits as text.
    pub(crate) fn has_types(self) -> bool {
        !matches!(self, ExportFormat::Csv | ExportFormat::Txt)
    }
}

pub(crate) struct TableColumn {
    pub name: String,
    /// What the inputs declare.
    pub data_type: DataType,
    /// Some input declares nothing, as JSON does, so the type is settled only by the last value.
    pub is_inferred: bool,
    pub holds_grids: bool,
}

/// How the cells of a grid are written.
#[derive(Clone, Copy)]
pub(crate) struct GridStyle {
    pub shape: BoxShape,
    /// The character for a blank, in a string.
    pub blank: u8,
    /// What is added to each cell, in an array.
    pub offset: u8,
}

impl GridStyle {
    /// Appends a grid as a string. The digits past 9 are letters from `A`.
    #[inline(always)]
    fn write(self, cells: &[u8], out: &mut Vec<u8>) {
        append_converted(cells, out, |cells| {
            let is_blank = any_of(cells, [0]);
            let past_nine = !between(cells, 0, 9) & Lanes::splat(b'A' - 10 - b'0');
            is_blank & Lanes::splat(self.blank) | !is_blank & (cells + Lanes::splat(b'0') + past_nine)
        });
    }

    /// The same for a grid that is spelled already, though with other blanks.
    #[inline(always)]
    fn write_plain(self, grid: &Plain, out: &mut Vec<u8>) {
        append_converted(grid, out, |bytes| {
            let is_digit = between(bytes, b'1', b'9');
            is_digit & bytes | !is_digit & Lanes::splat(self.blank)
        });
    }
}

/// Appends what `convert` makes of a grid's bytes, which are at least 16. The last sixteen overlap those before them.
#[inline(always)]
fn append_converted(grid: &[u8], out: &mut Vec<u8>, convert: impl Fn(Lanes) -> Lanes) {
    let start = out.len();
    out.resize(start + grid.len(), 0);
    let written = &mut out[start..][..grid.len()];
    for (from, to) in grid.as_chunks().0.iter().zip(written.as_chunks_mut().0) {
        *to = convert(Lanes::from_array(*from)).to_array();
    }
    let (from, to) = grid.last_chunk().zip(written.last_chunk_mut()).expect("the smallest grid has 16 cells");
    *to = convert(Lanes::from_array(*from)).to_array();
}

/// All that is fixed about an output before its first row.
pub(crate) struct Table {
    pub format: ExportFormat,
    pub columns: Vec<TableColumn>,
    pub style: GridStyle,
    /// For JSON, what stands before each column's value.
    keys: Vec<Vec<u8>>,
}

/// Some rows that follow each other.
#[derive(Default)]
pub(crate) struct Chunk {
    pub bytes: Vec<u8>,
    pub rows: u64,
    /// How many of the rows are records, and not the copies of `--augment`. The caller counts these.
    pub records: u64,
    /// What the values have shown of each column whose type is inferred. It may be empty.
    types: Vec<DataType>,
    /// The first column with a value that a spreadsheet would run as a formula, and that was marked as text.
    pub guarded: Option<usize>,
}

/// A value that the format cannot hold.
pub(crate) struct Unwritable {
    pub column: usize,
    pub cause: &'static str,
}

const NOT_UTF8: &str = "is not UTF-8, which this format's text must be; convert the input, or export it to CSV";

impl Table {
    pub fn new(format: ExportFormat, columns: Vec<TableColumn>, style: GridStyle) -> Table {
        let keys = json::keys(columns.iter().map(|column| column.name.as_str()), format == ExportFormat::Json);
        Table { format, columns, style, keys }
    }

    /// Why the format cannot hold these columns, if that is so.
    pub fn obstacle(&self) -> Option<String> {
        let names: Vec<String> = self.columns.iter().map(|column| quoted(&column.name)).collect();
        if self.format == ExportFormat::Npy && names.len() > 1 {
            return Some(format!("an .npy file holds one column, and there are {}", names.join(", ")));
        }
        if self.format == ExportFormat::Npz
            && let Some(column) = self.columns.iter().position(|column| column.name.contains(['/', '\\', '\0']))
        {
            return Some(format!("{} cannot be the name of an array in an .npz file", names[column]));
        }
        None
    }

    /// Adds a row, which has a value for each column. After a failure, the chunk may end within the row.
    #[inline]
    pub fn encode(&self, row: &[Datum<'_>], chunk: &mut Chunk) -> Result<(), Unwritable> {
        match self.format {
            ExportFormat::Csv => delimited::write_row(row, Separator::Comma, self.style, chunk),
            ExportFormat::Txt => delimited::write_row(row, Separator::Space, self.style, chunk),
            ExportFormat::Jsonl | ExportFormat::Json => {
                json::write_object(row, &self.keys, self.style, &mut chunk.bytes)?;
                if self.format == ExportFormat::Jsonl {
                    chunk.bytes.push(b'\n');
                }
            }
            _ => self.pack(row, chunk)?,
        }
        chunk.rows += 1;
        Ok(())
    }

    fn pack(&self, row: &[Datum<'_>], chunk: &mut Chunk) -> Result<(), Unwritable> {
        chunk.types.resize(row.len(), DataType::Unknown);
        for (index, (&datum, column)) in row.iter().zip(&self.columns).enumerate() {
            let is_numpy = self.format.is_numpy();
            if let Datum::Text(text) | Datum::Json(text) = datum {
                if is_numpy && column.holds_grids {
                    return Err(Unwritable { column: index, cause: "is no grid, so an array of grids cannot hold it" });
                }
                let takes_any_bytes = !is_numpy && column.data_type == DataType::Scalar(ScalarType::Binary);
                if !takes_any_bytes && str::from_utf8(text).is_err() {
                    return Err(Unwritable { column: index, cause: NOT_UTF8 });
                }
            }
            if column.is_inferred {
                chunk.types[index].observe(datum);
            }
            datum.pack(&mut chunk.bytes);
        }
        Ok(())
    }

    /// What stands before the first row of a text.
    pub fn opening(&self) -> Chunk {
        let mut chunk = Chunk::default();
        if self.format == ExportFormat::Csv {
            let names: Vec<Datum<'_>> = self.columns.iter().map(|column| Datum::Text(column.name.as_bytes())).collect();
            delimited::write_row(&names, Separator::Comma, self.style, &mut chunk);
        } else if self.format == ExportFormat::Json {
            chunk.bytes.push(b'[');
        }
        chunk
    }
}

/// One output. Nothing reaches it before its first row or its end.
pub(crate) struct TableWriter<'t, 'o> {
    table: &'t Table,
    pub rows: u64,
    body: Body<'t, 'o>,
}

enum Body<'t, 'o> {
    Text(BufWriter<Destination<'o>>),
    Numpy(Box<Grouped<'t, Arrays<'t, 'o>>>),
    #[cfg(feature = "parquet")]
    Parquet(Box<Grouped<'t, leaves::Leaves<'t, 'o>>>),
}

impl<'t, 'o> TableWriter<'t, 'o> {
    pub fn new(table: &'t Table, out: Destination<'o>) -> Self {
        let body = match table.format {
            ExportFormat::Npz | ExportFormat::Npy => {
                Body::Numpy(Box::new(Grouped::new(table, Arrays::new(table, out))))
            }
            #[cfg(feature = "parquet")]
            ExportFormat::Parquet => Body::Parquet(Box::new(Grouped::new(table, leaves::Leaves::new(table, out)))),
            _ => Body::Text(BufWriter::with_capacity(BUFFER_SIZE, out)),
        };
        TableWriter { table, rows: 0, body }
    }

    pub fn write(&mut self, chunk: &Chunk) -> io::Result<()> {
        if chunk.rows == 0 {
            return Ok(());
        }
        let is_first = self.rows == 0;
        self.rows += chunk.rows;
        match &mut self.body {
            Body::Text(out) if is_first => {
                out.write_all(&self.table.opening().bytes)?;
                // Each object of an array comes with a comma before it, which the first must lose.
                let start = if self.table.format == ExportFormat::Json { 1 } else { 0 };
                out.write_all(&chunk.bytes[start..])
            }
            Body::Text(out) => out.write_all(&chunk.bytes),
            Body::Numpy(grouped) => grouped.add(chunk),
            #[cfg(feature = "parquet")]
            Body::Parquet(grouped) => grouped.add(chunk),
        }
    }

    /// Ends the output, and flushes it.
    pub fn finish(self) -> io::Result<()> {
        match self.body {
            Body::Text(mut out) => {
                if self.rows == 0 {
                    out.write_all(&self.table.opening().bytes)?;
                }
                if self.table.format == ExportFormat::Json {
                    out.write_all(b"\n]\n")?;
                }
                out.flush()
            }
            Body::Numpy(grouped) => grouped.finish(),
            #[cfg(feature = "parquet")]
            Body::Parquet(grouped) => grouped.finish(),
        }
    }
}

/// The error for a value that its column's type would change.
fn misfit(column: &TableColumn, value: &[u8]) -> io::Error {
    let (column, value) = (quoted(&column.name), quoted(value));
    io::Error::other(format!(
        "{column} has the value {value}, which the type of its other values cannot hold; export it to JSON Lines or CSV"
    ))
}

/// The float that `text` stands for. `None` for a whole number that a float would round.
fn exact_float(text: &str) -> Option<f64> {
    let float: f64 = text.parse().ok()?;
    match text.parse::<i128>() {
        Ok(whole) if float as i128 != whole => None,
        _ => Some(float),
    }
}
