//! The workers' part of a score: each record's mark, and the keys that it is counted under.

use std::num::NonZeroU32;

use super::Mark;
use super::samples::Sample;
use crate::check::{Advice, Case, Key};
use crate::columns::Slot;
use crate::grid::{ByRole, Reading, Role};
use crate::records::{Batch, Held};

/// What the workers do with each record.
#[derive(Clone, Copy)]
pub(crate) struct Marker {
    pub has_groups: bool,
    pub has_samples: bool,
}

/// What became of a batch. Each list has an entry for every record, or is not wanted and empty.
#[derive(Default)]
pub(crate) struct Marked {
    pub marks: Vec<Mark>,
    pub(super) groups: Vec<Key>,
    pub(super) samples: Vec<Sample>,
    /// The first record to suggest each kind of hint.
    pub advice: Vec<(usize, Advice)>,
}

impl Marker {
    pub fn examine(self, batch: &Batch) -> Marked {
        let mut marked = Marked { marks: Vec::with_capacity(batch.held.len()), ..Marked::default() };
        for (index, held) in batch.held.iter().enumerate() {
            let mut mark = Mark::of(batch.handling.kernel, |slot| batch.value(held, slot), &batch.handling.spellings);
            mark.bad_reference |= held.damage.is_some();
            if mark.bad_reference || may_have_cause(batch, held, mark) {
                for advice in diagnose(batch, held, mark) {
                    advice.note_first(index, &mut marked.advice);
                }
            }
            marked.marks.push(mark);
        }
        if self.has_groups {
            marked.groups.extend(batch.held.iter().map(|held| Key::of(group_of(batch, held))));
        }
        if self.has_samples {
            marked.samples.extend(batch.held.iter().map(|held| sample_of(batch, held)));
        }
        marked
    }
}

impl Marked {
    /// Forgets all but the first `records`.
    pub(super) fn truncate(&mut self, records: usize) {
        self.marks.truncate(records);
        self.advice.retain(|(record, _)| *record < records);
    }
}

pub(super) fn group_of<'a>(batch: &'a Batch, held: &Held) -> &'a [u8] {
    batch.group(held).unwrap_or_default().trim_ascii()
}

/// Whether a wrong prediction could be class indexes, or be meant for other boxes. Most are just wrong.
#[inline]
fn may_have_cause(batch: &Batch, held: &Held, mark: Mark) -> bool {
    let shape = batch.handling.spellings[Slot::Prediction].unwrap_or_default().shape;
    let has_zero = || batch.value(held, Slot::Prediction).is_some_and(|it| memchr::memchr(b'0', it.text).is_some());
    mark.parsed && !mark.is_right() && (has_zero() || (mark.exact.is_none() && shape.rows() != shape.columns()))
}

#[cold]
fn diagnose(batch: &Batch, held: &Held, mark: Mark) -> Vec<Advice> {
    let slots =
        ByRole { puzzle: Slot::Puzzle, solution: if mark.bad_reference { Slot::Solution } else { Slot::Prediction } };
    let case = Case {
        values: ByRole::from_fn(|role| batch.value(held, slots[role])),
        readings: &ByRole::from_fn(|role| batch.read(held, slots[role])),
        spelling: batch.handling.spellings[Slot::Prediction].unwrap_or_default(),
        kernel: batch.handling.kernel,
    };
    let mut advice = case.diagnose();
    // An offset that suited the predictions would spoil the sound puzzles and labels.
    advice.retain(|advice| mark.bad_reference || matches!(advice, Advice::ZeroBased(_) | Advice::Box(_)));
    advice
}

/// Samples go by id, else by puzzle, else by label. A grid's spelling does not matter, if it can be read.
fn sample_of(batch: &Batch, held: &Held) -> Sample {
    let reference = Role::BOTH.into_iter().find_map(|role| match batch.read(held, role)? {
        Reading::Missing => None,
        Reading::Grid(grid) => Some((Key::of(&grid.cells), true)),
        _ => Some((Key::of(batch.value(held, role)?.text), false)),
    });
    let id = batch.id(held).map(<[u8]>::trim_ascii).filter(|id| !id.is_empty());
    Sample {
        key: id.map(Key::of).or(reference.map(|(key, _)| key)),
        grid: reference.filter(|&(_, is_readable)| is_readable).and_then(|(key, _)| NonZeroU32::new(key.short())),
    }
}
