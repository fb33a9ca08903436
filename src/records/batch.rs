//! The one shape that every format decodes into.

use std::ops::Range;
use std::sync::Arc;

use super::{ColumnValues, ComparedRecord, CopiedValues, Original, OtherField, Standing};
use crate::error::Error;
use crate::finding::{Malformation, Origin};
use crate::grid::{ByRole, BySlot, CellValues, Notation, Reading, Role, Slot, Spelling, Value};
use crate::kernel::{Kernel, any_size};

/// A batch is full at either of these, which bounds memory however bad the input is.
const MOST_KEPT: usize = 4096;
const MOST_STORED: usize = 1 << 20;

/// A compared record is small, but its text is mapped while the job runs.
const COMPARED_TO_A_KEPT: usize = 4;

/// How far into a batch, or an input, something lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub records: u64,
    pub lines: u64,
    /// The lines that are part of no record.
    pub skipped: u64,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, more: Counts) {
        self.records += more.records;
        self.lines += more.lines;
        self.skipped += more.skipped;
    }
}

/// Where a record starts in its input. Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub line: Option<u64>,
    pub record: u64,
}

/// Which records a batch keeps. The others are only counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    /// Those that did not pass as they stood.
    Failures,
    All,
    /// All, and without a look at whether they pass.
    AllUnchecked,
}

/// How to fill the batches of one input.
#[derive(Clone, Copy)]
pub(crate) struct Handling {
    pub kernel: Kernel,
    /// A record that is plainly valid is spared the explainer.
    pub takes_shortcuts: bool,
    /// The grids that each record must have, and how they are written.
    pub spellings: BySlot<Option<Spelling>>,
    pub has_lines: bool,
    pub keep: Keep,
    /// A score needs only its totals, so a template may compare a record's grids and not keep it.
    pub compares: bool,
    /// Records are to be copied out, so each batch needs its `original`.
    pub splits: bool,
}

/// A record with its fields in their roles.
#[derive(Default)]
pub(crate) struct Record<'a> {
    /// Its bytes with their line end, or its row, in the batch's `original`.
    pub span: Range<usize>,
    pub id: Option<&'a [u8]>,
    pub column_values: ColumnValues<'a>,
    /// What it is paired by, where that is not its id.
    pub key: Option<&'a [u8]>,
    pub values: BySlot<Option<Value<'a>>>,
    pub malformation: Option<&'a Malformation>,
    /// It says that the model was stopped by a limit on tokens.
    pub is_truncated: bool,
}

/// A record that the batch keeps.
#[derive(Clone, Default)]
pub(crate) struct KeptRecord {
    /// What stands before it in the batch.
    pub before: Counts,
    pub span: Range<usize>,
    /// It passed as it stood.
    pub has_passed: bool,
    pub is_truncated: bool,
    pub malformation: Option<Box<Malformation>>,
    id: Option<Range<u32>>,
    column_values: Range<u32>,
    key: Option<Range<u32>>,
    values: BySlot<Option<(Range<u32>, Notation)>>,
}

/// A grid that has no role.
#[derive(Clone, Debug)]
pub(crate) struct OtherGrid {
    /// The name of its column, or `None` if it stands in a comment or a title.
    pub column: Option<String>,
    pub place: Place,
    /// It has blanks, so it would be checked as a puzzle.
    pub is_puzzle: bool,
    pub standing: Standing,
    /// The partner that it stands in, whose places do not count from the batch's start.
    pub file: Option<Arc<str>>,
}

impl OtherGrid {
    /// Whether both tell the same of one column, so that the first of them is enough.
    pub fn is_like(&self, other: &OtherGrid) -> bool {
        self.column == other.column && self.file == other.file && self.standing.is_like(other.standing)
    }
}

/// Some records that follow each other.
pub(crate) struct Batch {
    pub handling: Handling,
    /// What stands before it in the input. That is known only once the batches are in order.
    pub base: Counts,
    pub counts: Counts,
    pub kept: Vec<KeptRecord>,
    /// The ids and values of the kept records.
    store: Vec<u8>,
    /// The records that were compared instead of being kept, in order.
    pub compared: Vec<ComparedRecord>,
    /// For each kept record, where its puzzle stands, if that is in a partner.
    pub partners: Vec<Option<Origin>>,
    /// Fields with no role that wait for a partner's puzzle, each after the index of its kept record.
    pub other_fields: Vec<(usize, OtherField)>,
    other_bytes: usize,
    /// The columns that an export wants of the kept records, beside their grids and ids.
    pub copied: CopiedValues,
    /// The first grid of each standing in each column that has no role, and in comments and titles.
    pub other_grids: Vec<OtherGrid>,
    /// What the records were read from, and the parts of it that they cover. Only for a split.
    pub original: Option<Original>,
    pub spans: Vec<Range<usize>>,
    /// What it covers of the input, in the source's own unit.
    pub extent: Range<u64>,
    /// What ended the input, right after what `counts` covers.
    pub failure: Option<Error>,
    /// Scratch space.
    cells: ByRole<CellValues>,
}

impl Batch {
    pub fn new(handling: Handling) -> Batch {
        Batch {
            handling,
            base: Counts::default(),
            counts: Counts::default(),
            kept: Vec::new(),
            store: Vec::new(),
            compared: Vec::new(),
            partners: Vec::new(),
            other_fields: Vec::new(),
            other_bytes: 0,
            copied: CopiedValues::default(),
            other_grids: Vec::new(),
            original: None,
            spans: Vec::new(),
            extent: 0..0,
            failure: None,
            cells: ByRole::default(),
        }
    }

    /// A batch with no records, which ends the input after `base`.
    pub fn failed(handling: Handling, base: Counts, failure: Error) -> Batch {
        Batch { base, failure: Some(failure), ..Batch::new(handling) }
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.kept.len() >= MOST_KEPT
            || self.store.len() + self.other_bytes + self.copied.size() >= MOST_STORED
            || self.other_grids.len() >= MOST_KEPT
    }

    /// How many kept records its memory is worth. A job's size follows from it.
    pub fn load(&self) -> usize {
        self.kept.len() + self.compared.len() / COMPARED_TO_A_KEPT
    }

    /// Counts lines that are part of no record.
    pub fn skip_lines(&mut self, lines: u64) {
        self.counts.lines += lines;
        self.counts.skipped += lines;
    }

    /// Counts records that passed or are kept, and the line ends in and after them.
    #[inline]
    pub fn count(&mut self, records: u64, lines: u64, span: Range<usize>) {
        self.counts.records += records;
        self.counts.lines += lines;
        if self.handling.splits {
            match self.spans.last_mut() {
                Some(last) if last.end == span.start => last.end = span.end,
                _ => self.spans.extend((records > 0).then_some(span)),
            }
        }
    }

    /// Adds a record that starts on the current line and is followed by `lines` line ends.
    #[inline(always)]
    pub fn push(&mut self, record: &Record<'_>, lines: u64) {
        let (span, keep) = (record.span.clone(), self.handling.keep);
        let is_checked_here = self.handling.takes_shortcuts && keep != Keep::AllUnchecked;
        let has_passed = is_checked_here && record.malformation.is_none() && self.passes(&record.values);
        if !has_passed || keep == Keep::All {
            self.keep(record, has_passed);
        }
        self.count(1, lines, span);
    }

    /// Whether the grids are plainly valid. `false` only leaves the verdict to the explainer.
    #[inline(always)]
    fn passes(&mut self, values: &BySlot<Option<Value<'_>>>) -> bool {
        let Handling { kernel, spellings, keep, .. } = &self.handling;
        let plain = ByRole::from_fn(|role| values[role].as_ref()?.plain(spellings[role]?));
        let is_plain = |role: Role| plain[role].is_some() == spellings[role].is_some();
        if is_plain(Role::Puzzle)
            && is_plain(Role::Solution)
            && spellings[Role::Puzzle].is_none_or(|it| it.blank.is_none())
        {
            return kernel.passes(plain.puzzle, plain.solution);
        }
        // A record that is kept anyway is read once, later.
        *keep == Keep::Failures && self.passes_spelled(values)
    }

    fn passes_spelled(&mut self, values: &BySlot<Option<Value<'_>>>) -> bool {
        /// `Some(None)` is a grid that the records do not have.
        #[inline(always)]
        fn cells<'a>(
            value: &Option<Value<'_>>,
            spelling: &Option<Spelling>,
            room: &'a mut CellValues,
        ) -> Option<Option<&'a [u8]>> {
            let Some(spelling) = spelling else { return Some(None) };
            if room.len() != spelling.shape.cells() {
                room.resize(spelling.shape.cells(), 0);
            }
            value.as_ref()?.read_cells(*spelling, room).then_some(Some(room))
        }
        let (Handling { kernel, spellings, .. }, ByRole { puzzle, solution }) = (&self.handling, &mut self.cells);
        if let Some(puzzle) = cells(&values[Role::Puzzle], &spellings[Role::Puzzle], puzzle)
            && let Some(solution) = cells(&values[Role::Solution], &spellings[Role::Solution], solution)
            && let Some(spelling) = spellings[Role::Solution].as_ref().or(spellings[Role::Puzzle].as_ref())
        {
            return !any_size::broken_rules(*kernel, spelling.shape, puzzle, solution).any();
        }
        false
    }

    /// Keeps a record without counting it.
    #[inline(always)]
    pub fn keep(&mut self, record: &Record<'_>, has_passed: bool) {
        if self.kept.is_empty() && self.handling.keep != Keep::Failures {
            self.kept.reserve(MOST_KEPT);
            self.store.reserve(MOST_KEPT * 128);
        }
        // It is filled in place. Moving values that were just written stalls the CPU.
        self.kept.resize_with(self.kept.len() + 1, KeptRecord::default);
        let Some(kept) = self.kept.last_mut() else { return };
        let mut store = |text: &[u8]| {
            self.store.extend_from_slice(text);
            (self.store.len() - text.len()) as u32..self.store.len() as u32
        };
        (kept.before, kept.span, kept.has_passed) = (self.counts, record.span.clone(), has_passed);
        kept.is_truncated = record.is_truncated;
        if let Some(malformation) = record.malformation {
            kept.malformation = Some(Box::new(malformation.clone()));
        }
        (kept.id, kept.key) = (record.id.map(&mut store), record.key.map(&mut store));
        if !record.column_values.0.is_empty() {
            kept.column_values = store(record.column_values.0);
        }
        for slot in Slot::ALL {
            if let Some(value) = &record.values[slot] {
                kept.values[slot] = Some((store(value.text), value.notation));
            }
        }
    }

    /// Keeps `record` again, with one sample from its list of predictions.
    pub fn keep_sample(&mut self, record: &KeptRecord, sample: Value<'_>, is_truncated: bool) {
        let (mut kept, start) = (record.clone(), self.store.len() as u32);
        self.store.extend_from_slice(sample.text);
        kept.values[Slot::Prediction] = Some((start..self.store.len() as u32, sample.notation));
        kept.is_truncated |= is_truncated;
        self.kept.push(kept);
    }

    /// Notes a grid that the current line or record has in `column`, or in a comment or a title.
    pub fn note_other_grid(&mut self, column: Option<&str>, standing: Standing, is_puzzle: bool) {
        if !self.has_noted(column, standing) {
            let (column, place) = (column.map(str::to_owned), self.place_after(self.counts));
            self.other_grids.push(OtherGrid { column, place, is_puzzle, standing, file: None });
        }
    }

    pub fn has_noted(&self, column: Option<&str>, standing: Standing) -> bool {
        self.other_grids.iter().any(|known| known.column.as_deref() == column && known.standing.is_like(standing))
    }

    /// Keeps a field of the current record until a partner has supplied its puzzle.
    pub fn keep_other_field(&mut self, field: OtherField) {
        self.other_bytes += field.value().text.len();
        self.other_fields.push((self.kept.len(), field));
    }

    /// Sets what stands before the batch, and so makes its places those of the input.
    pub fn put_after(&mut self, base: Counts) {
        self.base = base;
        for OtherGrid { place, .. } in self.other_grids.iter_mut().filter(|grid| grid.file.is_none()) {
            *place = Place { line: place.line.map(|line| line + base.lines), record: place.record + base.records };
        }
    }

    /// Drops all that follows the kept record at `index`.
    pub fn end_with(&mut self, index: usize) {
        self.kept.truncate(index + 1);
        let last = self.place(index);
        self.counts = Counts { records: self.kept[index].before.records + 1, ..self.kept[index].before };
        self.other_grids.retain(|grid| grid.place.record <= last.record);
        self.compared.retain(|record| u64::from(record.before) < self.counts.records);
        self.failure = None;
    }

    /// Ends the input just before the kept record at `index`.
    pub fn fail_at(&mut self, index: usize, failure: Error) {
        let before = self.kept[index].before;
        self.end_with(index);
        self.kept.pop();
        (self.counts, self.failure) = (before, Some(failure));
    }

    #[inline]
    pub fn place(&self, index: usize) -> Place {
        self.place_after(self.kept[index].before)
    }

    #[inline]
    fn place_after(&self, before: Counts) -> Place {
        let line = self.handling.has_lines.then_some(self.base.lines + before.lines + 1);
        Place { line, record: self.base.records + before.records + 1 }
    }

    /// What ended the input, with its place.
    pub fn placed_failure(&self) -> Option<Error> {
        let failure = self.failure.clone()?;
        Some(match self.place_after(self.counts) {
            _ if failure.file.is_some() => failure,
            Place { line: Some(line), .. } => failure.at_line(line),
            Place { record, .. } => Error { message: format!("{} (from record {record})", failure.message), ..failure },
        })
    }

    #[inline]
    fn stored(&self, place: &Range<u32>) -> &[u8] {
        &self.store[place.start as usize..place.end as usize]
    }

    /// A kept record, as it was pushed.
    #[inline(always)]
    pub fn record(&self, index: usize) -> Record<'_> {
        let kept = &self.kept[index];
        let (span, malformation) = (kept.span.clone(), kept.malformation.as_deref());
        let values = BySlot::from_fn(|slot| self.value(kept, slot));
        Record {
            span,
            id: self.id(kept),
            column_values: self.column_values(kept),
            key: None,
            values,
            malformation,
            is_truncated: kept.is_truncated,
        }
    }

    #[inline]
    pub fn id(&self, kept: &KeptRecord) -> Option<&[u8]> {
        kept.id.as_ref().map(|place| self.stored(place))
    }

    #[inline]
    pub fn column_values(&self, kept: &KeptRecord) -> ColumnValues<'_> {
        ColumnValues(self.stored(&kept.column_values))
    }

    #[inline]
    pub fn key(&self, kept: &KeptRecord) -> Option<&[u8]> {
        kept.key.as_ref().map(|place| self.stored(place))
    }

    #[inline]
    pub fn value(&self, kept: &KeptRecord, slot: impl Into<Slot>) -> Option<Value<'_>> {
        kept.values[slot].as_ref().map(|(place, notation)| Value { text: self.stored(place), notation: *notation })
    }

    /// `None` if the input has no such grids, or the record's damage explains why this one is absent.
    #[inline]
    pub fn read(&self, kept: &KeptRecord, slot: impl Into<Slot> + Copy) -> Option<Reading> {
        let spelling = self.handling.spellings[slot]?;
        self.value(kept, slot)
            .map(|value| value.read(spelling))
            .or(kept.malformation.is_none().then_some(Reading::Missing))
    }

    /// [`Batch::read`] for a loop, which passes the same `reading` each time.
    #[inline(always)]
    pub fn read_into(&self, kept: &KeptRecord, role: Role, reading: &mut Option<Reading>) {
        match self.handling.spellings[role].zip(self.value(kept, role)) {
            Some((spelling, value)) => value.read_into(spelling, reading),
            None => {
                *reading = self.handling.spellings[role].and(kept.malformation.is_none().then_some(Reading::Missing))
            }
        }
    }
}
