//! From a record's values to its mark: its size, its grids among words, and its answer.

use super::Mark;
use crate::detect::grids::{Context, bare_or_extracted, find_answer};
use crate::detect::size::{Spellings, Values, other_size};
use crate::grid::{BoxShape, ByRole, BySlot, Notation, Role, Slot};
use crate::kernel::Kernel;
use crate::options::Options;
use crate::prose::is_truncated_chat;

/// A record's mark, and the bare grids that it was given for.
pub(super) struct Graded<'a> {
    pub mark: Mark,
    pub grids: Values<'a>,
    pub spellings: Spellings,
}

/// What holds for all records of an input or a call.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub kernel: Kernel,
    /// Whether a puzzle or a label may stand among words. A prediction always may.
    pub is_prose: ByRole<bool>,
    /// The user chose the usual size, so it holds wherever it fits.
    pub is_size_chosen: bool,
    /// Only what stands in an `<answer>` tag counts.
    pub needs_tag: bool,
    pub takes_shortcuts: bool,
}

/// Space for the grids that are taken out of words, at the usual size and at a record's own.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    usual: [Vec<u8>; 3],
    own: [Vec<u8>; 3],
}

impl Rules {
    pub fn new(options: &Options, is_prose: ByRole<bool>) -> Rules {
        let is_size_chosen = options.box_shape.is_some();
        Rules {
            kernel: options.kernel,
            is_prose,
            is_size_chosen,
            needs_tag: false,
            takes_shortcuts: !options.no_fast_paths,
        }
    }

    /// `is_truncated` is what the record says beside its response.
    pub(super) fn grade<'a>(
        self,
        values: &Values<'a>,
        usual: &Spellings,
        is_truncated: bool,
        scratch: &'a mut Scratch,
    ) -> Graded<'a> {
        let is_truncated = is_truncated || values[Slot::Prediction].is_some_and(|it| is_truncated_chat(it.text));
        let graded = self.grade_at(values, usual, is_truncated, &mut scratch.usual);
        if !graded.mark.bad_reference && !self.may_be_part_of_larger(&graded) {
            return graded;
        }
        match other_size(self.kernel, values, usual) {
            Some(own) => self.grade_at(values, &own, is_truncated, &mut scratch.own),
            None => graded,
        }
    }

    /// Among words, the last two rows of an 8x8 puzzle may pass for a 4x4 one, if no label shows otherwise.
    fn may_be_part_of_larger(self, Graded { grids, spellings, .. }: &Graded<'_>) -> bool {
        let Some((puzzle, spelling)) = grids[Slot::Puzzle].zip(spellings[Slot::Puzzle]) else { return false };
        self.is_prose.puzzle
            && !self.is_size_chosen
            && puzzle.notation == Notation::Decoded
            && spelling.shape != BoxShape::CLASSIC
            && spellings[Slot::Solution].is_none()
    }

    fn grade_at<'a>(
        self,
        values: &Values<'a>,
        spellings: &Spellings,
        is_truncated: bool,
        [puzzle_cells, label_cells, answer_cells]: &'a mut [Vec<u8>; 3],
    ) -> Graded<'a> {
        let reference = |role: Role, cells: &'a mut Vec<u8>| {
            let (value, spelling) = (values[role]?, spellings[role]?);
            if self.is_prose[role] { bare_or_extracted(value, role, spelling, cells) } else { Some(value) }
        };
        let (puzzle, label) = (reference(Role::Puzzle, puzzle_cells), reference(Role::Solution, label_cells));
        let Rules { needs_tag, takes_shortcuts, .. } = self;
        let context = Context { puzzle: puzzle.zip(spellings[Slot::Puzzle]), is_truncated, needs_tag, takes_shortcuts };
        let response = values[Slot::Prediction].zip(spellings[Slot::Prediction]);
        let answer = response.and_then(|(response, spelling)| find_answer(response, spelling, context, answer_cells));
        let grids = BySlot([puzzle, label, answer]);
        let mark_of = if takes_shortcuts { Mark::of } else { Mark::of_spelled };
        let mark = Mark { truncated: is_truncated, ..mark_of(self.kernel, &grids, spellings) };
        Graded { mark, grids, spellings: *spellings }
    }
}
