//! Hands out the records of one partner, by position or by id.

use std::ops::Range;
use std::sync::Arc;

use super::by_id::{Answered, Clash, Index, Supplied, plain_id};
use super::cursor::Cursor;
use crate::detect::JoinColumn;
use crate::error::{Error, ErrorCode};
use crate::finding::Malformation;
use crate::grid::{Role, Slot};
use crate::options::Options;
use crate::records::{Batch, Counts, Dataset, Handling, KeptRecord, OtherGrid, Place, Record};
use crate::setting::Setting;
use crate::text::quoted;

pub struct Supplier<'a> {
    pub role: Role,
    pub file: Arc<str>,
    options: &'a Options,
    cursor: Cursor<'a>,
    /// Its latest batch, of which so many records have been given out.
    batch: Arc<Batch>,
    used: usize,
    /// `None` if its records are paired by position.
    ids: Option<Ids>,
}

struct Ids {
    column: JoinColumn,
    stage: Stage,
    /// Another partner, which has no ids and so can follow only while all are in step.
    partner_without_ids: Option<String>,
}

enum Stage {
    InStep(Answered),
    OutOfStep(Index),
}

/// Records of a partner, by their batch and their index in it.
pub struct Supply {
    pub role: Role,
    pub file: Arc<str>,
    pub parts: Vec<(Arc<Batch>, Range<usize>)>,
}

impl Supply {
    pub fn len(&self) -> usize {
        self.parts.iter().map(|(_, part)| part.len()).sum()
    }

    pub fn records(&self) -> impl Iterator<Item = (&Batch, usize)> {
        self.parts.iter().flat_map(|(batch, part)| part.clone().map(move |index| (&**batch, index)))
    }
}

/// The value by which a record is paired. It is empty if the record has none.
pub fn join_value<'b>(batch: &'b Batch, kept: &KeptRecord, column: &JoinColumn) -> &'b [u8] {
    plain_id(if column.is_id { batch.id(kept) } else { batch.key(kept) })
}

fn supplied<'b>(batch: &'b Batch, index: usize, role: Role, column: &JoinColumn) -> Supplied<'b> {
    let kept = &batch.kept[index];
    let (id, grid) = (join_value(batch, kept, column), batch.value(kept, role));
    let column_values = batch.column_values(kept);
    Supplied { id, grid, column_values, is_damaged: kept.malformation.is_some(), place: batch.place(index) }
}

/// Adds `record` to `found`, at the place that it has in its own input.
fn keep(record: Supplied<'_>, role: Role, found: &mut Batch) {
    let Supplied { id, grid, column_values, is_damaged, place } = record;
    let mut record = Record {
        id: Some(id),
        column_values,
        malformation: is_damaged.then_some(&Malformation::InPartner),
        ..Record::default()
    };
    record.values[Slot::from(role)] = grid;
    found.counts = Counts { records: place.record - 1, lines: place.line.map_or(0, |line| line - 1), skipped: 0 };
    found.keep(&record, false);
}

fn describe(place: Place) -> String {
    place.line.map_or_else(|| format!("record {}", place.record), |line| format!("line {line}"))
}

impl<'a> Supplier<'a> {
    pub fn new(role: Role, file: Arc<str>, dataset: &'a Dataset<'a>, handling: Handling, options: &'a Options) -> Self {
        let (cursor, batch) = (Cursor::new(dataset, handling), Arc::new(Batch::new(handling)));
        Supplier { role, file, options, cursor, batch, used: 0, ids: None }
    }

    pub fn pair_by_id(&mut self, column: JoinColumn, partner_without_ids: Option<String>) {
        self.ids = Some(Ids { column, stage: Stage::InStep(Answered::new()), partner_without_ids });
    }

    pub fn skip_lines(&mut self, records: u64, bytes: u64) {
        self.cursor.skip_lines(records, bytes);
    }

    pub fn has_ids(&self) -> bool {
        self.ids.is_some()
    }

    /// Whether `batch` has a record at `used`. Whatever else the partner has to tell goes into `out`.
    fn has_next(&mut self, out: &mut Batch) -> bool {
        while self.used == self.batch.kept.len() {
            let Some(mut batch) = self.cursor.next() else { return false };
            batch.put_after(batch.base);
            let other_grids = batch.other_grids.drain(..);
            out.other_grids.extend(other_grids.map(|grid| OtherGrid { file: Some(Arc::clone(&self.file)), ..grid }));
            (self.batch, self.used) = (Arc::new(batch), 0);
        }
        true
    }

    /// What ended the partner early, once it has no next record.
    fn failure(&self) -> Option<Error> {
        self.batch.placed_failure().map(|error| error.in_file(&self.file))
    }

    fn supply(&self, parts: Vec<(Arc<Batch>, Range<usize>)>) -> Supply {
        Supply { role: self.role, file: Arc::clone(&self.file), parts }
    }

    fn supply_found(&self, found: Batch) -> Supply {
        let all = 0..found.kept.len();
        self.supply(vec![(Arc::new(found), all)])
    }

    /// Its next records, up to `wanted` of them.
    pub fn take(&mut self, mut wanted: usize, out: &mut Batch) -> Supply {
        let mut parts = Vec::new();
        while wanted > 0 && self.has_next(out) {
            let taken = wanted.min(self.batch.kept.len() - self.used);
            parts.push((Arc::clone(&self.batch), self.used..self.used + taken));
            (self.used, wanted) = (self.used + taken, wanted - taken);
        }
        if wanted > 0 {
            out.failure = out.failure.take().or(self.failure());
        }
        self.supply(parts)
    }

    /// A record for each of `ids`. It ends early, with a failure in `out`, at one that it cannot supply.
    pub fn take_by_id<'i>(&mut self, ids: impl Iterator<Item = &'i [u8]>, out: &mut Batch) -> Supply {
        let mut found = Batch::new(self.batch.handling);
        for id in ids {
            if let Err(failure) = self.find(id, &mut found, out) {
                out.failure.get_or_insert(failure);
                break;
            }
        }
        self.supply_found(found)
    }

    /// Up to `wanted` of the records that no answer has asked for, each with its id.
    pub fn take_unanswered(&mut self, wanted: usize, out: &mut Batch) -> Supply {
        let mut found = Batch::new(self.batch.handling);
        while found.kept.len() < wanted {
            let has_next = self.has_next(out);
            let Some(Ids { column, stage, .. }) = &mut self.ids else { break };
            let record = match stage {
                Stage::OutOfStep(index) => index.next_unanswered(),
                Stage::InStep(_) if has_next => Some(supplied(&self.batch, self.used, self.role, column)),
                Stage::InStep(_) => None,
            };
            let Some(record) = record else {
                out.failure = out.failure.take().or(self.failure());
                break;
            };
            keep(record, self.role, &mut found);
            self.used += usize::from(has_next);
        }
        self.supply_found(found)
    }

    fn find(&mut self, id: &[u8], found: &mut Batch, out: &mut Batch) -> Result<(), Error> {
        let has_next = self.has_next(out);
        if let Some(Ids { column, stage: Stage::InStep(answered), .. }) = &mut self.ids {
            if has_next {
                let next = supplied(&self.batch, self.used, self.role, column);
                // A damaged line has no id, and is no reason to think that the order has changed.
                if next.id == id || next.id.is_empty() || id.is_empty() {
                    keep(next, self.role, found);
                    self.used += 1;
                    return answered.add(next);
                }
            }
            self.fall_out_of_step(out)?;
        }
        if let Some(Ids { stage: Stage::OutOfStep(index), .. }) = &mut self.ids
            && let Some(record) = index.answer(id)
        {
            keep(record, self.role, found);
            return Ok(());
        }
        let cause = if id.is_empty() {
            format!("this record has no id to be found by in {}", self.file)
        } else {
            format!("no record of {} has the id {}", self.file, quoted(id))
        };
        Err(self.refusal(&cause))
    }

    /// Reads the rest of the partner, and maps all of its ids.
    fn fall_out_of_step(&mut self, out: &mut Batch) -> Result<(), Error> {
        let Some(Ids { column, stage: Stage::InStep(answered), partner_without_ids }) = &mut self.ids else {
            return Ok(());
        };
        if let Some(other) = partner_without_ids.clone() {
            let cause = format!("the ids are in another order than in {}, and {other} has none to follow", self.file);
            return Err(self.refusal(&cause));
        }
        let (column, mut index) = (column.clone(), answered.load()?);
        while self.has_next(out) {
            index.add(supplied(&self.batch, self.used, self.role, &column));
            self.used += 1;
        }
        if let Some(failure) = self.failure() {
            return Err(failure);
        }
        let spelling = self.batch.handling.spellings[self.role].unwrap_or_default();
        index.map_ids(spelling).map_err(|Clash { id, first, second }| {
            let (id, first, second) = (quoted(id), describe(first), describe(second));
            let error = self.refusal(&format!("the id {id} is on two different grids, at {first} and {second}"));
            error.in_file(&self.file)
        })?;
        self.ids = Some(Ids { column, stage: Stage::OutOfStep(index), partner_without_ids: None });
        Ok(())
    }

    pub fn refusal(&self, cause: &str) -> Error {
        let (join, by_position) = (self.options.word(Setting::Join), self.options.word_with(Setting::Join, "none"));
        let hint = format!("name the columns to pair by with {join}, or pair by position with {by_position}");
        Error::new(ErrorCode::Ambiguous, format!("{cause}; {hint}"))
    }
}
