//! The files of an export, and the records of a sample that wait for its end.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::encoder::OwnedRecord;
use super::sides::ignores_symmetry;
use super::{Plan, Rendered};
use crate::error::{Error, ErrorCode};
use crate::finding::{Hint, HintCode};
use crate::grid::Role;
use crate::options::Options;
use crate::setting::Setting;
use crate::text::{counted, quoted, thousands};
use crate::write::{Chunk, Destination, TableWriter};

/// An empty side is no accident if it should have had this many records.
const SURELY_FILLED: u64 = 20;

/// The copies of a unencoded record are written in chunks of about this many bytes.
const CHUNK_SIZE: usize = 256 << 10;

pub(crate) struct Outputs<'a, 'o> {
    plan: &'a Plan,
    sides: Vec<Side<'a, 'o>>,
    /// By their numbers.
    sample: BTreeMap<u64, OwnedRecord>,
    cancel: Option<&'a AtomicBool>,
}

struct Side<'a, 'o> {
    writer: TableWriter<'a, 'o>,
    /// Its records, without their copies.
    records: u64,
    /// The first column in which a formula was guarded.
    guarded: Option<usize>,
}

impl Side<'_, '_> {
    fn write(&mut self, chunk: &Chunk) -> Result<(), Error> {
        self.records += chunk.records;
        self.guarded = self.guarded.or(chunk.guarded);
        self.writer.write(chunk).map_err(|error| Error::writing(&error))
    }
}

impl<'a, 'o> Outputs<'a, 'o> {
    /// `outs` has a destination for each side.
    pub fn new(plan: &'a Plan, outs: Vec<Destination<'o>>, cancel: Option<&'a AtomicBool>) -> Self {
        let side = |out| Side { writer: TableWriter::new(&plan.table, out), records: 0, guarded: None };
        Outputs { plan, sides: outs.into_iter().map(side).collect(), sample: BTreeMap::new(), cancel }
    }

    pub fn write(&mut self, Rendered { chunks, unencoded, dropped, .. }: Rendered) -> Result<(), Error> {
        self.sides.iter_mut().zip(&chunks).try_for_each(|(side, chunk)| side.write(chunk))?;
        if self.plan.export.sample.is_none() {
            return unencoded.iter().try_for_each(|record| self.write_owned(record));
        }
        self.sample.extend(unencoded.into_iter().map(|record| (record.tag.number, record)));
        for number in dropped {
            self.sample.remove(&number);
        }
        Ok(())
    }

    fn write_owned(&mut self, record: &OwnedRecord) -> Result<(), Error> {
        let (side, mut chunk) = (&mut self.sides[record.tag.side], Chunk::default());
        // The copies of one batch may take minutes to write.
        let mut write = |chunk: &Chunk| match self.cancel {
            Some(flag) if flag.load(Relaxed) => Err(Error::cancelled()),
            _ => side.write(chunk),
        };
        self.plan.encode(&record.origin, &record.tag, &record.row(), &mut chunk, |chunk| {
            if chunk.bytes.len() < CHUNK_SIZE { Ok(()) } else { write(&std::mem::take(chunk)) }
        })?;
        chunk.records = 1;
        write(&chunk)
    }

    /// Writes the sample, if there is one.
    pub fn write_sample(&mut self) -> Result<(), Error> {
        std::mem::take(&mut self.sample).values().try_for_each(|record| self.write_owned(record))
    }

    /// Says that a formula was guarded, if one was. `file` is the first input.
    pub fn hint(&self, file: &str) -> Option<Hint> {
        let table = &self.plan.table;
        let column = table.opening().guarded.or(self.sides.iter().find_map(|side| side.guarded))?;
        let message = format!(
            "{} has text that a spreadsheet would run as a formula, so the CSV has a ' before it; JSON and Parquet \
             keep such text as it is",
            quoted(&table.columns[column].name)
        );
        Some(Hint { code: HintCode::GuardedFormula, file: file.to_owned(), line: None, message })
    }

    /// Ends each output, and returns how many rows each has.
    pub fn finish(self, options: &Options) -> Result<Vec<u64>, Error> {
        self.refuse_empty_side(options)?;
        let finish = |Side { writer, .. }: Side<'_, '_>| {
            let rows = writer.rows;
            writer.finish().map(|()| rows).map_err(|error| Error::writing(&error))
        };
        self.sides.into_iter().map(finish).collect()
    }

    /// A generator that disguises one base grid gives all of its records one solution, up to symmetry.
    fn refuse_empty_side(&self, options: &Options) -> Result<(), Error> {
        let Some(shares) = &self.plan.export.split else { return Ok(()) };
        let records = self.sides.iter().map(|side| side.records).sum();
        for (index, (side, name)) in self.sides.iter().zip(shares.names()).enumerate() {
            let expected = shares.expected(index, records);
            if side.records > 0 || expected < SURELY_FILLED {
                continue;
            }
            let (how, alike) = if ignores_symmetry(self.plan.table.style.shape) {
                (", up to symmetry,", "equivalent")
            } else {
                ("", "equal")
            };
            let cause = if self.plan.splits_by_solutions(options) {
                let by_puzzle = options.word(Setting::MatchOn(Role::Puzzle));
                format!(
                    "so few different solutions{how} that they cannot be divided without sharing one; to keep only \
                     {alike} puzzles together, split with {by_puzzle}"
                )
            } else {
                format!("so few different puzzles{how} that they cannot be divided without sharing one")
            };
            let (name, records, expected) = (quoted(name), counted(records, "record"), thousands(expected));
            let message =
                format!("the side {name} is empty, and should have had about {expected}: the {records} have {cause}");
            return Err(Error::new(ErrorCode::Usage, message));
        }
        Ok(())
    }
}
