//! Searches the text that has no role, so that no grid is passed over in silence.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::fields::{Scratch, is_truncated, value_in};
use super::other_grids::is_copy_of_solution;
use super::{Batch, Fields, Misfit, OtherField, Standing, Verifier};
use crate::detect::columns::Name;
use crate::detect::failure::SHORT;
use crate::detect::grids::{
    Placement, earlier_exchanges, extract, has_second_grid, is_lone_row, looks_like_grid, may_hold_grid, search,
    shortest_grid,
};
use crate::detect::{Decision, Expected, OtherColumn, OtherColumns, Purpose, Request, SearchRule, SecondGrid};
use crate::finding::Malformation;
use crate::grid::tokens::trim;
use crate::grid::{ByRole, BySlot, Notation, Role, Spelling, Value};
use crate::text::quoted;

/// A record's puzzle and solution.
type OwnValues<'a> = ByRole<Option<Value<'a>>>;

#[derive(Clone)]
pub(crate) struct OtherFields {
    decided: OtherColumns,
    /// The number of each field's column, and the fields that say why an answer stopped. A file may have thousands.
    column_numbers: Arc<HashMap<usize, usize>>,
    stop_reasons: Arc<HashSet<usize>>,
    searcher: Searcher,
    /// Titles and late keys with grids, which belong to the record that is read next.
    waiting: Vec<OtherField>,
    scratch: Scratch,
}

/// What a run does with the grids that have no role.
#[derive(Clone, Copy)]
enum Treatment {
    Name,
    Verify(Verifier),
    /// The same, once a partner has supplied the record's puzzle.
    VerifyWhenPaired(Verifier),
}

#[derive(Clone, Copy)]
struct Searcher {
    spelling: Spelling,
    treatment: Treatment,
    shortest_grid: usize,
    takes_shortcuts: bool,
}

/// What a value with no role turned out to have.
enum Sighting {
    Nothing,
    Grid,
    Malformed(Malformation),
}

impl OtherFields {
    pub(super) fn new(decision: &Decision, request: Request<'_>) -> OtherFields {
        let spelling = decision.spelling;
        let verifier = Verifier {
            kernel: request.options.kernel,
            spelling,
            own_spellings: ByRole::from_fn(|role| Some(decision.roles[role].as_ref()?.spelling)),
            allows_examples: !matches!(request.purpose, Purpose::Reference(_)),
            lacks_solutions: request.purpose == Purpose::Partner(Role::Puzzle),
        };
        let mut decided = decision.others.clone();
        let treatment = if !request.verifies_other_grids() {
            // The layout names these already.
            decided.columns.retain(|column| column.first_grid.is_none());
            Treatment::Name
        } else if request.supplied.puzzle && request.purpose != Purpose::Partner(Role::Puzzle) {
            Treatment::VerifyWhenPaired(verifier)
        } else {
            Treatment::Verify(verifier)
        };
        let takes_shortcuts = !request.options.no_fast_paths;
        let searcher = Searcher { spelling, treatment, shortest_grid: shortest_grid(spelling.shape), takes_shortcuts };
        let mut column_numbers = HashMap::new();
        for (number, column) in decided.columns.iter().enumerate().rev() {
            column_numbers.extend(column.fields.clone().map(|field| (field, number)));
        }
        let stop_reasons = decided.columns.iter().flat_map(|column| column.stop_reasons.iter().copied()).collect();
        let (column_numbers, stop_reasons) = (Arc::new(column_numbers), Arc::new(stop_reasons));
        OtherFields {
            decided,
            column_numbers,
            stop_reasons,
            searcher,
            waiting: Vec::new(),
            scratch: Scratch::default(),
        }
    }

    fn column_of(&self, field: usize) -> Option<&OtherColumn> {
        self.column_numbers.get(&field).map(|&number| &self.decided.columns[number])
    }

    /// The longest that `field` can be and need no look inside it.
    pub fn longest_unsearched(&self, field: usize) -> usize {
        match self.column_of(field) {
            Some(column) if column.is_always_read() => 0,
            Some(column) => self.searcher.longest_unsearched(column.search_rule),
            None => usize::MAX,
        }
    }

    /// The fields that should have an answer in every record. Even an empty one needs a look.
    pub fn answer_fields(&self) -> impl Iterator<Item = usize> {
        let answers = self.decided.columns.iter().filter(|column| column.expected == Expected::Answer);
        answers.flat_map(|column| column.fields.clone())
    }

    pub(super) fn is_stop_reason(&self, field: usize) -> bool {
        self.stop_reasons.contains(&field)
    }

    /// What `field` should hold, if the sample showed a grid by itself in it.
    pub(super) fn grid_in(&self, field: usize) -> Option<Expected> {
        let column = self.column_of(field)?;
        let has_bare_grids = column.first_grid.is_some() && column.fields.len() == 1 && column.is_always_read();
        has_bare_grids.then_some(column.expected)
    }

    /// Searches the record that is about to be added to `batch`. It returns what is wrong with the record as a whole.
    #[inline(always)]
    pub(super) fn read(
        &mut self,
        fields: &impl Fields,
        values: &BySlot<Option<Value<'_>>>,
        is_too_wide: bool,
        batch: &mut Batch,
    ) -> Option<Malformation> {
        let OtherFields { decided, searcher, waiting, scratch, .. } = self;
        let Scratch { decoded, cells, ends } = scratch;
        let own = || ByRole::from_fn(|role| values[role]);
        let mut malformation = None;
        for column in &decided.columns {
            let needs_search = |stored| searcher.needs_search(stored, column.search_rule);
            if !column.is_always_read() && !fields.stored(column.fields.start).is_none_or(needs_search) {
                continue;
            }
            let is_cut = is_truncated(fields, &column.stop_reasons, searcher.spelling, decoded);
            let expected = if is_cut { Expected::CutAnswer } else { column.expected };
            let value = value_in(fields, column.fields.clone(), searcher.spelling, decoded, cells, ends);
            let found =
                searcher.read_value(column, expected, value.unwrap_or(Value::text(b"")), own(), is_too_wide, batch);
            malformation = malformation.or(found);
        }
        if let Some(column) = &decided.second_grid
            && let Some(value) = fields.value(column.field, searcher.spelling, decoded)
        {
            searcher.read_second_grid(column, value, own(), cells, batch);
        }
        for column in &decided.chats {
            let Some(chat) = fields.value(column.field, searcher.spelling, decoded) else { continue };
            for exchange in earlier_exchanges(chat.text, searcher.spelling) {
                searcher.treat(Some(&column.name), Expected::Words, Value::text(&exchange), own(), batch);
            }
        }
        if !waiting.is_empty() {
            for field in waiting.drain(..) {
                searcher.treat(field.column.as_deref(), field.expected, field.value(), own(), batch);
            }
        }
        malformation
    }

    /// Searches a field that the sample lacked. Call it before its record is read.
    #[inline]
    pub fn read_late_field<'a>(
        &mut self,
        stored: &[u8],
        decode: impl FnOnce() -> Option<(Name, Value<'a>)>,
    ) -> Option<Malformation> {
        let searcher = &self.searcher;
        if !searcher.needs_search(stored, SearchRule::Other) && !looks_like_grid(Value::text(stored), searcher.spelling)
        {
            return None;
        }
        let (name, value) = decode()?;
        let column = name.text.as_deref().unwrap_or_default();
        match searcher.search(value, column, self.decided.rule_for_name(&name), false) {
            Sighting::Nothing => {}
            Sighting::Malformed(malformation) => return Some(malformation),
            Sighting::Grid => {
                let expected = if name.is_of_predictions() { Expected::NoAnswer } else { Expected::Words };
                self.waiting.push(OtherField::new(Some(column), expected, value));
            }
        }
        None
    }

    /// Takes a title that has a grid for a field of the record under it. Call it before that record is read.
    pub fn read_title(&mut self, title: &[u8]) {
        self.waiting.push(OtherField::new(None, Expected::Words, Value::text(title)));
    }

    /// Searches a comment that starts on the current line.
    pub fn read_comment(&self, text: &[u8], batch: &mut Batch) {
        let is_first = !batch.has_noted(None, Standing::Named);
        if is_first && (self.finds_grid(text) || is_lone_row(text, self.searcher.spelling.shape)) {
            batch.note_other_grid(None, Standing::Named, false);
        }
    }

    /// Names a field that is past a limit, or of a type that is not read.
    pub fn note_unreadable(&self, field: usize, batch: &mut Batch) {
        let Some(column) = self.column_of(field) else { return };
        if column.search_rule == SearchRule::NamedAsNoGrids {
            return;
        }
        let may_hold_answers = matches!(column.expected, Expected::Answer | Expected::NoAnswer);
        let standing = if may_hold_answers { Standing::Failed(Misfit::Unreadable) } else { Standing::Named };
        batch.note_other_grid(Some(&column.name), standing, false);
    }

    /// What becomes of the grids among the words of `value`, with no wait for a partner's puzzle.
    pub(super) fn judge_now(&self, value: Value<'_>, own: OwnValues<'_>) -> Standing {
        match &self.searcher.treatment {
            Treatment::Name => Standing::Named,
            Treatment::Verify(verifier) | Treatment::VerifyWhenPaired(verifier) => {
                verifier.verify(Expected::Words, value, own)
            }
        }
    }

    /// Whether `text` holds a grid of the input's size, in any spelling.
    #[inline]
    pub fn finds_grid(&self, text: &[u8]) -> bool {
        self.searcher.needs_search(text, SearchRule::Other)
            && search(Value::text(text), self.searcher.spelling).is_some()
    }
}

impl Searcher {
    #[inline]
    fn longest_unsearched(&self, rule: SearchRule) -> usize {
        if rule == SearchRule::RoleName { SHORT } else { self.shortest_grid - 1 }
    }

    /// Whether text, as it is stored, needs to be decoded and searched.
    #[inline]
    fn needs_search(&self, stored: &[u8], rule: SearchRule) -> bool {
        if stored.len() <= self.longest_unsearched(rule) {
            return false;
        }
        rule == SearchRule::RoleName || !self.takes_shortcuts || may_hold_grid(stored, self.spelling.shape)
    }

    fn search(&self, value: Value<'_>, column: &str, rule: SearchRule, is_too_wide: bool) -> Sighting {
        if rule == SearchRule::HasGrids {
            return Sighting::Grid;
        }
        let placement = search(value, self.spelling);
        if rule == SearchRule::RoleName && (placement.is_some() || looks_like_grid(value, self.spelling)) {
            return Sighting::Malformed(Malformation::LateGrid(quoted(column)));
        }
        let Some(placement) = placement else { return Sighting::Nothing };
        let is_glued = placement == Placement::Glued;
        let has_lost_newline = match rule {
            SearchRule::NamedAsNoGrids => is_glued && is_too_wide,
            SearchRule::ShortValues => is_glued || is_too_wide,
            _ => is_too_wide,
        };
        if has_lost_newline {
            return Sighting::Malformed(Malformation::GluedGrid(quoted(column)));
        }
        if rule == SearchRule::NamedAsNoGrids { Sighting::Nothing } else { Sighting::Grid }
    }

    fn read_value(
        &self,
        column: &OtherColumn,
        expected: Expected,
        value: Value<'_>,
        own: OwnValues<'_>,
        is_too_wide: bool,
        batch: &mut Batch,
    ) -> Option<Malformation> {
        match self.search(value, &column.name, column.search_rule, is_too_wide) {
            Sighting::Malformed(malformation) => return Some(malformation),
            // In a column of bare grids, `timeout` is a grid that failed.
            Sighting::Nothing if expected != Expected::Grid || trim(value.text).is_empty() => {}
            Sighting::Nothing | Sighting::Grid => self.treat(Some(&column.name), expected, value, own, batch),
        }
        None
    }

    fn read_second_grid(
        &self,
        column: &SecondGrid,
        value: Value<'_>,
        own: OwnValues<'_>,
        cells: &mut Vec<u8>,
        batch: &mut Batch,
    ) {
        let name = Some(column.name.as_str());
        if !has_second_grid(value, column.role, own[column.role.other()], self.spelling, cells) {
            return;
        }
        match (self.treatment, column.role) {
            (Treatment::Name, role) => batch.note_other_grid(name, Standing::Named, role == Role::Puzzle),
            (_, Role::Puzzle) => self.treat(name, Expected::WordsWithPuzzle, value, own, batch),
            (_, Role::Solution) => {
                self.treat(name, Expected::Answer, Value { text: cells, notation: Notation::Decoded }, own, batch);
            }
        }
    }

    fn treat(&self, column: Option<&str>, expected: Expected, value: Value<'_>, own: OwnValues<'_>, batch: &mut Batch) {
        let standing = match &self.treatment {
            Treatment::Name => Standing::Named,
            _ if expected != Expected::NoAnswer && is_copy_of_solution(value, own) => Standing::Sound,
            Treatment::Verify(verifier) => verifier.verify(expected, value, own),
            Treatment::VerifyWhenPaired(_) => return batch.keep_other_field(OtherField::new(column, expected, value)),
        };
        if !batch.has_noted(column, standing) {
            let is_puzzle = extract(value.text, Role::Puzzle, self.spelling, &mut Vec::new());
            batch.note_other_grid(column, standing, is_puzzle);
        }
    }
}
