//! The workers' part of a score: each record's mark, and the keys that it is counted under.

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::grouper::References;
use super::record::{Graded, Rules, Scratch};
use super::{Grouper, Mark};
use crate::check::{Case, HintKind, Memberships, Unfit};
use crate::detect::failure::stands_for_a_grid;
use crate::grid::{ByRole, BySlot, Grid, Reading, Role, Slot, Spelling, Value};
use crate::kernel::{Core, Task};
use crate::records::{Batch, ComparedRecord, KeptRecord, hash_of_cells};

/// What the workers do with each record of one input.
#[derive(Clone, Copy)]
pub(crate) struct Marker<'a> {
    pub rules: Rules,
    /// The labels are such only for as long as each solves its puzzle.
    pub is_label_guessed: bool,
    pub grouper: Option<Grouper<'a>>,
    pub has_samples: bool,
    pub has_rows: bool,
    /// The puzzles come from another file by position, so the two may fall out of step.
    pub watches_step: bool,
}

/// What became of a batch. Each list has an entry for every kept record, or is not wanted and empty.
#[derive(Default)]
pub(crate) struct Marked {
    pub marks: Vec<Mark>,
    /// The grid that was scored, as bare cells.
    pub predictions: Vec<Option<String>>,
    /// A hash of the puzzle, or else of the label.
    pub(super) puzzles: Vec<Option<u64>>,
    pub groups: Memberships,
    /// What the samples of one puzzle share.
    pub(super) samples: Vec<Option<u128>>,
    /// The first record to suggest each cause of bad references.
    pub reference_hints: Vec<(usize, HintKind)>,
    /// Each record whose prediction seems to be written in another way than its references.
    pub misread: Vec<(usize, HintKind)>,
    /// The first record whose guessed label does not solve its puzzle.
    pub false_label: Option<usize>,
    /// The records after the last one whose prediction was plainly meant for its puzzle.
    pub unfit_end: Vec<Unfit>,
}

impl Marker<'_> {
    /// Whether a record of plain grids in these `spellings` adds to the totals and does no more, so that its reader
    /// need not keep it.
    pub fn needs_only_totals(self, spellings: &BySlot<Option<Spelling>>) -> bool {
        let are_plain = spellings.0.iter().flatten().all(|it| it.is_classic() && it.blank.is_none());
        are_plain && self.needs_only_marks() && self.grouper.is_none() && !self.has_samples && !self.watches_step
    }

    fn needs_only_marks(self) -> bool {
        let needs_grids = self.has_rows || self.grouper.is_some_and(|it| it.needs_grids());
        self.rules.takes_shortcuts && !self.rules.needs_tag && !needs_grids
    }

    /// A record that can have no group ends the batch, and the input.
    pub fn examine(self, batch: &mut Batch) -> Marked {
        let (records, usual, mut scratch) = (batch.kept.len(), &batch.handling.spellings, Scratch::default());
        let mut marked =
            Marked { marks: Vec::with_capacity(records), puzzles: Vec::with_capacity(records), ..Marked::default() };
        let (by_grids, mut references) = (self.grouper.filter(|it| it.needs_grids()), References::default());
        let needs_only_marks = self.needs_only_marks();
        loop {
            if needs_only_marks {
                self.rules.kernel.run(PlainMarks { batch, marked: &mut marked });
            }
            let Some(kept) = batch.kept.get(marked.marks.len()) else { break };
            let values = BySlot::from_fn(|slot| batch.value(kept, slot));
            let graded = self.rules.grade(&values, usual, kept.is_truncated, &mut scratch);
            if let Some(grouper) = by_grids {
                let readings = ByRole::from_fn(|role| read(&graded, role.into()));
                let grids = ByRole::from_fn(|role| readings[role].as_ref()?.grid());
                let spelling = graded.spellings[Role::Puzzle].or(graded.spellings[Role::Solution]);
                grouper.add(spelling.unwrap_or_default(), grids, &mut references);
            }
            self.add(graded, kept, &mut marked);
        }
        if let Some(grouper) = self.grouper
            && let Err((record, error)) = grouper.group(batch, references, &mut marked.groups)
        {
            marked.truncate(record);
            batch.fail_at(record, error);
        }
        if self.has_samples {
            let samples =
                batch.kept.iter().zip(&marked.puzzles).map(|(kept, &puzzle)| sample_of(batch.id(kept), puzzle));
            marked.samples.extend(samples);
        }
        if self.watches_step {
            marked.unfit_end = self.unfit_end(batch, &mut scratch);
        }
        marked
    }

    /// Goes back from the batch's end, so that files in step cost one more look for each batch.
    fn unfit_end(self, batch: &Batch, scratch: &mut Scratch) -> Vec<Unfit> {
        let mut unfit = Vec::new();
        for (record, kept) in batch.kept.iter().enumerate().rev() {
            let values = BySlot::from_fn(|slot| batch.value(kept, slot));
            let graded = self.rules.grade(&values, &batch.handling.spellings, kept.is_truncated, scratch);
            match changes_most_clues(&graded) {
                Some(false) => break,
                Some(true) => unfit.push(Unfit { record, changes_clues: true }),
                None => unfit.push(Unfit { record, changes_clues: false }),
            }
        }
        unfit.reverse();
        unfit
    }

    fn add(self, graded: Graded<'_>, kept: &KeptRecord, marked: &mut Marked) {
        let (index, mut mark) = (marked.marks.len(), graded.mark);
        if mark.bad_reference {
            if self.is_label_guessed && graded.grids[Slot::Solution].is_some_and(stands_for_a_grid) {
                marked.false_label.get_or_insert(index);
            }
            for hint in self.diagnose(&graded, Slot::Solution) {
                hint.note_first(index, &mut marked.reference_hints);
            }
        } else if may_have_cause(&graded) {
            // An offset that suited the predictions would spoil the sound puzzles and labels.
            let mut causes = self.diagnose(&graded, Slot::Prediction).into_iter();
            let cause = causes.find(|hint| matches!(hint, HintKind::ZeroBased(_) | HintKind::Box(_)));
            marked.misread.extend(cause.map(|cause| (index, cause)));
        }
        mark.bad_reference |= kept.malformation.is_some();
        marked.marks.push(mark);
        marked.puzzles.push(Role::BOTH.into_iter().find_map(|role| hash_of(&graded, role)));
        if self.has_rows {
            let prediction = read(&graded, Slot::Prediction);
            marked.predictions.push(prediction.as_ref().and_then(Reading::shaped).map(Grid::to_line));
        }
    }

    /// The likely causes of what is wrong with the puzzle and the grid in `solution`.
    #[cold]
    fn diagnose(self, graded: &Graded<'_>, solution: Slot) -> Vec<HintKind> {
        let slots = ByRole { puzzle: Slot::Puzzle, solution };
        let case = Case {
            values: ByRole::from_fn(|role| graded.grids[slots[role]]),
            readings: &ByRole::from_fn(|role| read(graded, slots[role])),
            spelling: graded.spellings[Slot::Prediction].unwrap_or_default(),
            kernel: self.rules.kernel,
        };
        let mut hints = case.diagnose();
        // Records of a score may differ in size, so a file for each would cure nothing.
        hints.retain(|hint| !matches!(hint, HintKind::MixedSizes { .. }));
        hints
    }
}

/// Marks the next records of a batch, for as long as they are plain 9x9 grids that need nothing but their marks.
struct PlainMarks<'a> {
    batch: &'a Batch,
    marked: &'a mut Marked,
}

impl Task for PlainMarks<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Core>(self, core: C) {
        let PlainMarks { batch, marked } = self;
        for kept in &batch.kept[marked.marks.len()..] {
            if kept.is_truncated || kept.malformation.is_some() {
                return;
            }
            let grids = Mark::plain_grids(|slot| batch.value(kept, slot), &batch.handling.spellings);
            let Some(BySlot([puzzle, label, Some(prediction)])) = grids else { return };
            let Some(record) = ComparedRecord::of(core, kept.before.records, prediction, puzzle, label) else { return };
            let has = ByRole { puzzle: puzzle.is_some(), solution: label.is_some() };
            marked.marks.push(Mark::of_comparison(record.comparison, has));
            marked.puzzles.push(Some(record.puzzle));
        }
    }
}

impl Marked {
    /// Forgets all but the first `records`.
    pub(crate) fn truncate(&mut self, records: usize) {
        self.marks.truncate(records);
        self.reference_hints.retain(|(record, _)| *record < records);
        self.misread.retain(|(record, _)| *record < records);
        self.unfit_end.retain(|unfit| unfit.record < records);
        self.false_label.take_if(|record| *record >= records);
    }
}

fn read(graded: &Graded<'_>, slot: Slot) -> Option<Reading> {
    let spelling = graded.spellings[slot]?;
    Some(graded.grids[slot].map_or(Reading::Missing, |grid| grid.read(spelling)))
}

/// A weak model changes a few clues. The answer to another puzzle changes about eight in nine.
/// `None` if the puzzle or the prediction cannot be read.
fn changes_most_clues(graded: &Graded<'_>) -> Option<bool> {
    let (puzzle, prediction) = (read(graded, Slot::Puzzle)?, read(graded, Slot::Prediction)?);
    let (puzzle, prediction) = (puzzle.grid()?, prediction.grid()?);
    let is_changed = |&(&clue, &digit): &(&u8, &u8)| clue != 0 && digit != 0 && clue != digit;
    let changed = puzzle.cells.iter().zip(&prediction.cells).filter(is_changed).count();
    Some(2 * changed > puzzle.clues())
}

/// Whether a wrong prediction could be class indexes, or be meant for other boxes. Most are just wrong.
fn may_have_cause(Graded { mark, grids, spellings }: &Graded<'_>) -> bool {
    let shape = spellings[Slot::Prediction].unwrap_or_default().shape;
    let has_zero = || grids[Slot::Prediction].is_some_and(|it| memchr::memchr(b'0', it.text).is_some());
    mark.parsed && !mark.is_right() && (has_zero() || (mark.exact.is_none() && shape.rows() != shape.columns()))
}

/// A grid's spelling does not matter, if it can be read.
fn hash_of(graded: &Graded<'_>, role: Role) -> Option<u64> {
    let (grid, spelling): (Value<'_>, _) = (graded.grids[role]?, graded.spellings[role]?);
    match grid.read(spelling) {
        Reading::Missing => None,
        Reading::Grid(grid) => grid.cells.split_last().map(|(&last, rest)| hash_of_cells(rest, last)),
        _ => Some(xxh3_64(grid.text)),
    }
}

/// Samples have both their id and their puzzle in common, since ids may start again in each shard.
fn sample_of(id: Option<&[u8]>, puzzle: Option<u64>) -> Option<u128> {
    let id = id.unwrap_or_default().trim_ascii();
    (!id.is_empty() || puzzle.is_some()).then(|| xxh3_128_with_seed(id, puzzle.unwrap_or(0)))
}
