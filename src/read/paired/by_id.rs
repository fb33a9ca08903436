//! Remembers a partner's records, to find them by id once the two inputs fall out of step.
//!
//! While the ids agree record by record, the records only go to a temporary file, so memory stays
//! flat. A later answer may still ask for any of them, and a pipe cannot be read again.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::{self, BufWriter, Read, Seek, Write};

use bytemuck::{Pod, Zeroable};
use tempfile::SpooledTempFile;
use xxhash_rust::xxh3::xxh3_128;

use crate::error::{Error, ErrorCode};
use crate::grid::tokens::trim;
use crate::grid::{Notation, Spelling, Value};
use crate::records::{ColumnValues, Place};

/// The records are kept in memory up to this, and in a temporary file beyond.
const IN_MEMORY: usize = 1 << 20;

const NOTATIONS: [Notation; 4] = [Notation::Text, Notation::List, Notation::Rows, Notation::Decoded];

/// A partner's record, with the one grid that it supplies.
#[derive(Clone, Copy)]
pub struct Supplied<'a> {
    pub id: &'a [u8],
    pub grid: Option<Value<'a>>,
    pub column_values: ColumnValues<'a>,
    pub is_damaged: bool,
    pub place: Place,
}

/// What stands before the id, the grid and the other values of each stored record.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Header {
    /// 0 where the format has no lines.
    line: u64,
    record: u64,
    id_length: u32,
    grid_length: u32,
    values_length: u32,
    /// An index into `NOTATIONS`, or past its end if there is no grid.
    notation: u8,
    is_damaged: u8,
    /// It is the last byte, which `mark_answered` relies on.
    is_answered: u8,
}

/// An id without what its format added: pandas writes the id 7 as `7.0` in a column that has a gap.
pub fn plain_id(id: Option<&[u8]>) -> &[u8] {
    let id = trim(id.unwrap_or_default());
    match id.strip_suffix(b".0") {
        Some(number) if !number.is_empty() && number.iter().all(u8::is_ascii_digit) => number,
        _ => id,
    }
}

fn write(record: Supplied<'_>, is_answered: bool, out: &mut impl Write) -> io::Result<()> {
    let text = record.grid.map_or(&[][..], |grid| grid.text);
    let notation = record.grid.and_then(|grid| NOTATIONS.iter().position(|&it| it == grid.notation));
    let header = Header {
        line: record.place.line.unwrap_or(0),
        record: record.place.record,
        id_length: record.id.len() as u32,
        grid_length: text.len() as u32,
        values_length: record.column_values.0.len() as u32,
        notation: notation.unwrap_or(NOTATIONS.len()) as u8,
        is_damaged: record.is_damaged.into(),
        is_answered: is_answered.into(),
    };
    out.write_all(bytemuck::bytes_of(&header))?;
    out.write_all(record.id)?;
    out.write_all(text)?;
    out.write_all(record.column_values.0)
}

fn cannot_keep(error: io::Error) -> Error {
    Error::new(ErrorCode::Unreadable, format!("cannot keep the records in a temporary file: {error}"))
}

/// The records that were paired while the two inputs were in step.
pub struct Answered(BufWriter<SpooledTempFile>);

impl Answered {
    pub fn new() -> Answered {
        Answered(BufWriter::with_capacity(64 << 10, SpooledTempFile::new(IN_MEMORY)))
    }

    pub fn add(&mut self, record: Supplied<'_>) -> Result<(), Error> {
        write(record, true, &mut self.0).map_err(cannot_keep)
    }

    /// Brings the records into memory.
    pub fn load(&mut self) -> Result<Index, Error> {
        let mut bytes = Vec::new();
        self.0.flush().map_err(cannot_keep)?;
        let file = self.0.get_mut();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map_err(cannot_keep)?;
        Ok(Index { bytes, starts: HashMap::new(), next_unanswered: 0 })
    }
}

/// All of a partner's records. Each takes its id, its values as written, a header of 31 bytes, and up
/// to 58 bytes in the map.
pub struct Index {
    bytes: Vec<u8>,
    /// For the 128-bit hash of each id, where its first record starts.
    starts: HashMap<[u64; 2], usize>,
    next_unanswered: usize,
}

/// One id on two different grids.
pub struct Clash {
    pub id: Vec<u8>,
    pub first: Place,
    pub second: Place,
}

fn hash(id: &[u8]) -> [u64; 2] {
    bytemuck::cast(xxh3_128(id))
}

struct Stored<'a> {
    record: Supplied<'a>,
    is_answered: bool,
    end: usize,
}

fn read(bytes: &[u8], start: usize) -> Stored<'_> {
    let id_start = start + size_of::<Header>();
    let header: Header = bytemuck::pod_read_unaligned(&bytes[start..id_start]);
    let grid_start = id_start + header.id_length as usize;
    let values_start = grid_start + header.grid_length as usize;
    let end = values_start + header.values_length as usize;
    let record = Supplied {
        id: &bytes[id_start..grid_start],
        grid: NOTATIONS
            .get(usize::from(header.notation))
            .map(|&notation| Value { text: &bytes[grid_start..values_start], notation }),
        column_values: ColumnValues(&bytes[values_start..end]),
        is_damaged: header.is_damaged != 0,
        place: Place { line: (header.line > 0).then_some(header.line), record: header.record },
    };
    Stored { record, is_answered: header.is_answered != 0, end }
}

fn mark_answered(bytes: &mut [u8], start: usize) {
    bytes[start + size_of::<Header>() - 1] = 1;
}

impl Index {
    pub fn add(&mut self, record: Supplied<'_>) {
        write(record, false, &mut self.bytes).expect("memory takes any bytes");
    }

    /// Call it once all records are added. A record that repeats an earlier one is the same puzzle.
    pub fn map_ids(&mut self, spelling: Spelling) -> Result<(), Clash> {
        let mut start = 0;
        while start < self.bytes.len() {
            let Stored { record, end, .. } = read(&self.bytes, start);
            if !record.id.is_empty() {
                match self.starts.entry(hash(record.id)) {
                    Entry::Vacant(entry) => drop(entry.insert(start)),
                    Entry::Occupied(entry) => {
                        let first = read(&self.bytes, *entry.get()).record;
                        if first.grid.map(|it| it.read(spelling)) != record.grid.map(|it| it.read(spelling)) {
                            return Err(Clash { id: record.id.to_vec(), first: first.place, second: record.place });
                        }
                        mark_answered(&mut self.bytes, start);
                    }
                }
            }
            start = end;
        }
        Ok(())
    }

    /// The record that an answer with this id belongs to.
    pub fn answer(&mut self, id: &[u8]) -> Option<Supplied<'_>> {
        let start = *self.starts.get(&hash(id))?;
        mark_answered(&mut self.bytes, start);
        Some(read(&self.bytes, start).record)
    }

    /// The next record that no answer has asked for.
    pub fn next_unanswered(&mut self) -> Option<Supplied<'_>> {
        while self.next_unanswered < self.bytes.len() {
            let stored = read(&self.bytes, self.next_unanswered);
            self.next_unanswered = stored.end;
            if !stored.is_answered {
                return Some(stored.record);
            }
        }
        None
    }
}
