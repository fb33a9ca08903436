//! What a run wants of an input.

use std::ops::Range;

use super::columns::{Meaning, Name};
use super::grids::may_hold_grid;
use crate::grid::{BoxShape, ByRole, Role, Slot, Spelling};
use crate::io::Provenance;
use crate::options::{Column, Join, Options};
use crate::setting::{FILE, Setting};

/// Why an input is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Check,
    Score,
    /// Only to compare this kind of grid with the inputs' own.
    Reference(Role),
    /// To supply this kind of grid to another input's records.
    Partner(Role),
}

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub options: &'a Options,
    pub purpose: Purpose,
    /// The grids that a partner supplies.
    pub supplied: ByRole<bool>,
    /// The choices that only a score has. It also calls its solutions labels.
    pub scoring: Option<Scoring<'a>>,
    /// The size of the grids, once it is chosen or while it is tried.
    pub shape: Option<BoxShape>,
    /// The input's name, for advice that applies to it alone.
    pub file: &'a str,
    /// The one part of it that is wanted: `packs/0/puzzles` for the input `bank.json/packs/0/puzzles`.
    pub part: Option<&'a str>,
    /// The input is looked at to learn whether it can be split, which takes more than its sample.
    pub plans_split: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Scoring<'a> {
    pub prediction: Option<&'a Column>,
}

impl<'a> Request<'a> {
    pub fn new(options: &'a Options, purpose: Purpose) -> Request<'a> {
        let (supplied, shape) = (ByRole::default(), options.box_shape);
        Request { options, purpose, supplied, scoring: None, shape, file: FILE, part: None, plans_split: false }
    }

    /// The same request of the content at `from`, which is read with `options`.
    pub fn of(self, from: &'a Provenance, options: &'a Options) -> Request<'a> {
        Request { options, file: &from.name, part: from.inner.as_deref(), ..self }
    }

    pub fn scoring(self, prediction: Option<&'a Column>) -> Request<'a> {
        Request { scoring: Some(Scoring { prediction }), ..self }
    }

    /// How cells are written, as far as the options tell.
    pub fn spelling(&self) -> Spelling {
        Spelling { offset: self.options.offset, ..Spelling::of(self.shape.unwrap_or_default()) }
    }

    /// Whether the input is one that is checked or scored, and no reference or partner.
    pub fn is_main(&self) -> bool {
        matches!(self.purpose, Purpose::Check | Purpose::Score)
    }

    /// Whether a search of `text` for a grid could find one.
    pub fn is_worth_searching(&self, text: &[u8]) -> bool {
        self.options.no_fast_paths || may_hold_grid(text, self.spelling().shape)
    }

    /// The spellings of all sizes that the grids may have.
    pub fn spellings(&self) -> Vec<Spelling> {
        let shapes = self.shape.map_or(BoxShape::USUAL.to_vec(), |shape| vec![shape]);
        shapes.into_iter().map(|shape| Spelling { shape, ..self.spelling() }).collect()
    }

    pub fn wants(&self, role: Role) -> bool {
        match self.purpose {
            Purpose::Check | Purpose::Score => self.options.only != Some(role.other()) && !self.supplied[role],
            Purpose::Reference(kind) | Purpose::Partner(kind) => kind == role,
        }
    }

    /// The kind of grid without which the input is of no use.
    pub fn needs(&self) -> Option<Role> {
        match self.purpose {
            Purpose::Reference(kind) | Purpose::Partner(kind) => Some(kind),
            Purpose::Check if self.options.puzzle_audit().is_some() && !self.supplied.puzzle => Some(Role::Puzzle),
            Purpose::Check => Some(self.options.only.unwrap_or(Role::Solution)),
            Purpose::Score => None,
        }
    }

    /// The column that the user chose for `slot`. A choice for a partner's grids applies to the partner.
    pub fn choice(&self, slot: Slot) -> Option<&'a Column> {
        match (slot, self.purpose) {
            (Slot::Prediction, Purpose::Score) => self.scoring?.prediction,
            (Slot::Prediction, _) => None,
            (_, Purpose::Reference(_)) => self.options.column(slot.role()),
            _ if self.wants(slot.role()) => self.options.column(slot.role()),
            _ => None,
        }
    }

    /// Whether the user chose the column with this name and these fields for a role.
    pub fn chooses(&self, name: &Name, fields: &Range<usize>) -> bool {
        Slot::ALL.into_iter().filter_map(|slot| self.choice(slot)).any(|choice| fits(choice, name, fields))
    }

    /// Whether that column states a property. A position counts in the input alone, and not in its partner too.
    pub fn is_claim(&self, name: &Name, fields: &Range<usize>) -> bool {
        let mut claims = self.options.claims.iter().map(|claim| &claim.column);
        claims.any(|column| (self.is_main() || column.position.is_none()) && fits(column, name, fields))
    }

    /// The columns whose values this input's records carry, each after the setting that names it.
    pub fn value_columns(&self) -> impl Iterator<Item = (Setting, &'a Column)> + use<'a> {
        let is_reference = matches!(self.purpose, Purpose::Reference(_));
        self.options.value_columns().take(if is_reference { 0 } else { usize::MAX })
    }

    /// Whether puzzles with no solutions will do, though no setting asks for puzzles.
    pub fn takes_puzzles_alone(&self) -> bool {
        self.purpose == Purpose::Check && self.options.takes_either_grid() && self.wants(Role::Puzzle)
    }

    /// Whether grids with no role must fit their record. A user who says what to check has left them out.
    pub fn verifies_other_grids(&self) -> bool {
        let says_what_to_check = self.options.solution.is_some() || self.options.only.is_some();
        self.scoring.is_none() && !says_what_to_check
    }

    /// Whether the input's records are paired with those of another.
    pub fn is_paired(&self) -> bool {
        self.supplied.puzzle || self.supplied.solution
    }

    /// The column by which the user chose to pair this input's records.
    pub fn join_choice(&self) -> Option<&'a Column> {
        match (&self.options.join, self.purpose) {
            (Join::Columns(_, partners), Purpose::Partner(_)) => Some(partners),
            (Join::Columns(inputs, _), Purpose::Check | Purpose::Score) => Some(inputs),
            _ => None,
        }
    }

    /// The setting that chooses the column for `slot`.
    pub fn setting(&self, slot: Slot) -> Setting {
        match slot {
            Slot::Prediction => Setting::Prediction,
            Slot::Solution if self.scoring.is_some() => Setting::Label,
            _ => Setting::Column(slot.role()),
        }
    }

    /// The delimiter that the user chose. A second file that lacks it must have another.
    pub fn delimiter(&self, head: &[u8]) -> Option<u8> {
        self.options.delimiter.filter(|byte| self.is_main() || head.contains(byte))
    }

    /// The names of the columns that the user chose.
    pub fn chosen_names(&self) -> impl Iterator<Item = &'a str> {
        let (options, scoring) = (self.options, self.scoring);
        let own = [&options.solution, &options.puzzle, &options.id].into_iter().flatten();
        let chosen = own.chain(scoring.and_then(|scoring| scoring.prediction)).chain(self.join_choice());
        let chosen = chosen.chain(self.value_columns().map(|(_, column)| column));
        chosen.filter(|column| column.position.is_none()).filter_map(|column| column.name.as_deref())
    }

    /// Whether `name` marks a line as a header: it has a meaning, or the user chose it.
    pub fn knows(&self, name: &[u8]) -> bool {
        Meaning::of(name).is_some() || self.chosen_names().any(|chosen| chosen.as_bytes().eq_ignore_ascii_case(name))
    }

    /// Whether a column of this name could get a role, or be left alone, because of it.
    pub fn gives_meaning_to(&self, name: &[u8]) -> bool {
        let Name { likely, is_scored, says_no_grids, .. } = Name::of(name);
        self.knows(name) || likely.is_some() || is_scored || says_no_grids
    }
}

/// Whether `choice` could mean the column with this name and these fields.
fn fits(choice: &Column, name: &Name, fields: &Range<usize>) -> bool {
    let name = name.or_position(fields.start);
    let has_name = choice.name.as_ref().is_some_and(|chosen| chosen.eq_ignore_ascii_case(&name));
    has_name || choice.position.is_some_and(|position| fields.contains(&position.wrapping_sub(1)))
}
