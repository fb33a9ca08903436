//! Which field has which role, and what that makes of each record.

use std::ops::Range;

use super::layout::{JoinColumn, Label};
use super::other_grids::is_copy_of_solution;
use super::stop_reason::StopReasons;
use super::watch::{Rule, Sighting, Watch};
use super::{Batch, Dialect, Expected, Layout, Misfit, Opening, OtherField, PassedOver, Place, Record};
use super::{Standing, Verifier};
use crate::columns::{self, BySlot, Name, Profile, Purpose, Refusal, Request, Roles, Sample, Slot};
use crate::finding::Damage;
use crate::grid::likeness::{is_lone_row, looks_like_grid};
use crate::grid::tokens::trim;
use crate::grid::{ByRole, Notation, Role, Spelling, Symbols, Value, join_cells};
use crate::prose::{bare_or_extracted, extract, has_second_grid, without_leading_reasoning};

/// One record's fields, as a reader found them.
pub(crate) trait Fields {
    /// A field's text as it is stored, with any quotes and escapes: empty if the record lacks the
    /// field, and `None` if it is not stored as text.
    fn stored(&self, field: usize) -> Option<&[u8]>;

    /// A field's value, or `None` if it is absent or null. `scratch` is for one that must be
    /// decoded, and `spelling` for one that is stored as numbers.
    fn value<'a>(&'a self, field: usize, spelling: Spelling, scratch: &'a mut Vec<u8>) -> Option<Value<'a>>;

    /// Where a grid with a field for each cell really ends, in a format whose records vary in width.
    fn end_of_cells(&self, fields: Range<usize>) -> usize {
        fields.end
    }
}

/// What a reader knows of a record beyond its fields.
#[derive(Default)]
pub(crate) struct Frame {
    pub span: Range<usize>,
    /// The line ends in it and after it.
    pub lines: u64,
    pub damage: Option<Damage>,
    /// It has more fields than its table.
    pub is_too_wide: bool,
}

/// A column with a role.
#[derive(Clone)]
struct Bound {
    fields: Range<usize>,
    spelling: Spelling,
    /// A value that is no bare grid is read as prose. A score does that later, when it knows the record's size.
    extracts: bool,
}

/// A column with no role, in which a grid may yet turn up.
#[derive(Clone)]
struct Watched {
    fields: Range<usize>,
    label: String,
    rule: Rule,
    /// What its values are verified as. It is always `Words` in a run that only names such grids.
    expected: Expected,
}

impl Watched {
    /// Whether even a short value has to be read.
    fn is_always_read(&self) -> bool {
        self.fields.len() > 1 || matches!(self.expected, Expected::Answer | Expected::Grid)
    }
}

/// What a run does with the grids that have no role.
#[derive(Clone, Copy)]
enum Treatment {
    Name,
    Verify(Verifier),
    /// The same, once a partner has supplied the record's puzzle.
    VerifyWhenPaired(Verifier),
}

impl Treatment {
    /// `own` are the puzzle and the solution of the record that is about to be added to `batch`.
    fn apply(
        &self,
        column: Option<&str>,
        expected: Expected,
        value: Value<'_>,
        own: ByRole<Option<Value<'_>>>,
        spelling: Spelling,
        batch: &mut Batch,
    ) {
        let standing = match self {
            Treatment::Name if batch.has_passed_over(column, Standing::Named) => return,
            Treatment::Name => Standing::Named,
            _ if expected != Expected::NoAnswer && is_copy_of_solution(value, own) => Standing::Sound,
            Treatment::Verify(verifier) => verifier.verify(expected, value, own),
            Treatment::VerifyWhenPaired(_) => return batch.keep_other_field(OtherField::new(column, expected, value)),
        };
        if !batch.has_passed_over(column, standing) {
            batch.pass_over(column, standing, extract(value.text, Role::Puzzle, spelling, &mut Vec::new()));
        }
    }
}

/// The first record of a sample, as fields.
struct FirstRecord<'a>(&'a Sample);

impl Fields for FirstRecord<'_> {
    fn stored(&self, _: usize) -> Option<&[u8]> {
        None
    }

    fn value<'a>(&'a self, field: usize, _: Spelling, _: &'a mut Vec<u8>) -> Option<Value<'a>> {
        if self.0.len() == 0 { None } else { self.0.field(0, field) }
    }
}

#[derive(Clone, Default)]
struct Scratch {
    decoded: Vec<u8>,
    cells: Vec<u8>,
    ends: Vec<usize>,
}

/// Each reader has a copy, for its scratch space.
#[derive(Clone)]
pub(crate) struct Binding {
    grids: BySlot<Option<Bound>>,
    id: Option<usize>,
    group: Option<usize>,
    key: Option<usize>,
    pub stop_reasons: StopReasons,
    watched: Vec<Watched>,
    /// A column of prose, its label, and the role that it was not given but may hold a grid for.
    second_grid: Option<(usize, String, Role)>,
    watch: Watch,
    treatment: Treatment,
    /// Titles and late keys with grids, which belong to the record that is read next.
    waiting: Vec<OtherField>,
    scratch: [Scratch; 7],
}

impl Binding {
    /// Gives the sample's columns their roles. `request` has the size of the grids.
    pub fn new(
        sample: &Sample,
        columns: &[Profile],
        dialect: Dialect,
        request: Request<'_>,
    ) -> Result<(Binding, Layout), Refusal> {
        let roles = columns::assign(sample, columns, request)?;
        let spelling = Spelling { symbols: commonest_symbols(columns, &roles, request)?, ..request.spelling() };
        let is_prose = |column: &Profile| column.is_prose() || (request.options.extract && column.fields.len() == 1);
        let grids = BySlot::from_fn(|slot| {
            let column = &columns[roles.slots[slot]?];
            let spelling = Spelling { blank: column.blank().filter(|_| slot == Slot::Puzzle), ..spelling };
            Some(Bound {
                fields: column.fields.clone(),
                spelling,
                extracts: is_prose(column) && request.scoring.is_none(),
            })
        });
        let label = |slot: Slot| {
            let (column, spelling) = (&columns[roles.slots[slot]?], grids[slot].as_ref()?.spelling);
            Some(Label {
                name: column.label(),
                position: column.fields.start,
                is_prose: is_prose(column),
                is_guess: slot == Slot::Solution && roles.is_label_guessed,
                spelling,
                file: None,
            })
        };
        let lone = match roles.slots.0.iter().flatten().collect::<Vec<_>>()[..] {
            [&lone] => Some(if columns[lone].is_most(columns[lone].puzzles) { Role::Puzzle } else { Role::Solution }),
            _ => None,
        };
        let mut layout = Layout {
            dialect,
            shape: spelling.shape,
            columns: BySlot::from_fn(label),
            opening: Opening::default(),
            passed_over: Vec::new(),
            left_out: Vec::new(),
            lone,
            seem_puzzles: roles.seem_puzzles,
            column_names: columns.iter().map(Profile::label).collect(),
            join_column: roles.join.map(|it| JoinColumn { name: columns[it].label(), is_id: roles.id == Some(it) }),
            skipped_parts: Vec::new(),
        };
        let own_spellings = ByRole::from_fn(|role| Some(grids[role].as_ref()?.spelling));
        let allows_examples = request.purpose == Purpose::Check;
        let verifier = Verifier { kernel: request.options.kernel, spelling, own_spellings, allows_examples };
        let treatment = if !request.verifies_other_grids() {
            Treatment::Name
        } else if request.supplied.puzzle {
            Treatment::VerifyWhenPaired(verifier)
        } else {
            Treatment::Verify(verifier)
        };
        let watch = Watch::new(columns, &roles, spelling, request);
        // A file's own puzzles are not left out by choice just because another file supplies some.
        let is_displaced = request.purpose == Purpose::Check && request.supplied.puzzle;
        let mut watched = Vec::new();
        for (index, column) in columns.iter().enumerate().filter(|&(index, _)| !roles.slots.0.contains(&Some(index))) {
            let is_unwanted = roles.left_out == Some(index)
                || column.name.role().or(column.name.likely).is_some_and(|role| !request.wants(role));
            let expected = if request.verifies_other_grids() { expected_in(column) } else { Expected::Words };
            let has_grids = column.holds_grids() || column.is_most(column.holders) || expected == Expected::Answer;
            let (fields, label) = (column.fields.clone(), column.label());
            let Some(first) = column.first_holder.filter(|_| has_grids) else {
                // Prose under a role's name that now and then quotes a grid is not damaged by one more.
                let is_prose = column.is_prose() && !column.holds_short_values();
                let name = if is_prose { &Name::default() } else { &column.name };
                let rule = watch.rule_for(name, column.holds_short_values());
                watched.push(Watched { fields, label, rule, expected });
                continue;
            };
            if is_unwanted && !is_displaced {
                layout.left_out.push(label);
                continue;
            }
            layout.passed_over.push(PassedOver {
                column: Some(label.clone()),
                place: Place { line: sample.line(first), record: first as u64 + 1 },
                is_puzzle: column.is_most(column.puzzles.max(column.worded.puzzle)),
                // It is sound until a record shows otherwise.
                standing: if request.verifies_other_grids() { Standing::Sound } else { Standing::Named },
                file: None,
            });
            if request.verifies_other_grids() {
                watched.push(Watched { fields, label, rule: Rule::HasGrids, expected });
            }
        }
        // `Puzzle: 0043… Solution: 8643…` as the only column, or a chat beside the `answer`.
        let second_grid = match Role::BOTH.map(|role| roles.slots[role].map(|column| &columns[column])) {
            _ if request.purpose != Purpose::Check => None,
            [None, Some(answer)] if is_prose(answer) => Some((answer, Role::Puzzle)),
            [Some(chat), answer] if chat.chats > 0 && answer.is_none_or(|it| it.fields != chat.fields) => {
                Some((chat, Role::Solution))
            }
            _ => None,
        };
        let second_grid = second_grid
            .filter(|&(_, role)| request.wants(role))
            .map(|(column, role)| (column.fields.start, column.label(), role));
        let key = roles.join.filter(|&column| roles.id != Some(column));
        let [id, group, key] = [roles.id, roles.group, key].map(|column| Some(columns[column?].fields.start));
        let (waiting, scratch) = Default::default();
        let stop_reasons = StopReasons::new(columns, roles.slots[Slot::Prediction]);
        Ok((
            Binding { grids, id, group, key, stop_reasons, watched, second_grid, watch, treatment, waiting, scratch },
            layout,
        ))
    }

    /// How the input writes its cells.
    pub fn spelling(&self) -> Spelling {
        self.watch.spelling()
    }

    pub fn fields_of(&self, slot: impl Into<Slot>) -> Option<Range<usize>> {
        self.grids[slot].as_ref().map(|bound| bound.fields.clone())
    }

    pub fn id(&self) -> Option<usize> {
        self.id
    }

    pub fn has_role(&self, field: usize) -> bool {
        self.grids.0.iter().flatten().any(|bound| bound.fields.contains(&field))
    }

    /// Whether a record's grids, id, group or stop reason come from `field`.
    pub fn uses(&self, field: usize) -> bool {
        self.has_role(field) || [self.id, self.group, self.key].contains(&Some(field)) || self.stop_reasons.uses(field)
    }

    /// The longest that `field` can be without a look inside it.
    pub fn harmless_length(&self, field: usize) -> usize {
        match self.watched.iter().find(|column| column.fields.contains(&field)) {
            Some(column) if column.is_always_read() => 0,
            Some(column) => self.watch.harmless_length(column.rule),
            None => usize::MAX,
        }
    }

    /// The fields with no role that should have an answer in every record. Even an empty one needs a look.
    pub fn answer_fields(&self) -> impl Iterator<Item = usize> {
        self.watched.iter().filter(|it| it.expected == Expected::Answer).flat_map(|it| it.fields.clone())
    }

    /// What `field` should hold, if it has no role and the sample showed a grid by itself in it.
    pub fn other_grid_in(&self, field: usize) -> Option<Expected> {
        let column = self.watched.iter().find(|column| column.fields == (field..field + 1))?;
        let is_bare = column.rule == Rule::HasGrids && column.is_always_read() && !self.uses(field);
        is_bare.then_some(column.expected)
    }

    /// Whether a fast path that knows only plain 9x9 puzzles, solutions and ids has all that it needs.
    pub fn is_simple(&self) -> bool {
        self.spelling().is_classic() && self.has_only_pairs()
    }

    /// Whether records have no more to them than a puzzle, a solution and an id.
    pub fn has_only_pairs(&self) -> bool {
        self.group.is_none() && self.key.is_none() && self.grids[Slot::Prediction].is_none()
    }

    /// Adds a record to `batch`.
    #[inline]
    pub fn read(&mut self, fields: &impl Fields, frame: &Frame, batch: &mut Batch) {
        let Binding { grids, id, group, key, stop_reasons, watched, second_grid, watch, treatment, waiting, scratch } =
            self;
        let [puzzle, solution, prediction, id_text, group_text, key_text, other] = scratch;
        let (mut damage, spelling) = (None, watch.spelling());
        // The record is filled in place. Moving values that were just written stalls the CPU.
        let mut record = Record { span: frame.span.clone(), ..Record::default() };
        let BySlot([puzzle_value, solution_value, prediction_value]) = &mut record.values;
        read_grid(fields, &grids[Slot::Puzzle], Role::Puzzle, puzzle, puzzle_value);
        read_grid(fields, &grids[Slot::Solution], Role::Solution, solution, solution_value);
        read_grid(fields, &grids[Slot::Prediction], Role::Solution, prediction, prediction_value);
        if let Some(response) = prediction_value {
            response.text = without_leading_reasoning(response.text);
        }
        record.is_truncated = stop_reasons.is_truncated(fields, &mut other.decoded);
        let own = || ByRole::from_fn(|role| record.values[role]);
        for column in watched.iter() {
            let Watched { fields: place, label, rule, expected } = column;
            let is_suspect = |stored| watch.is_suspect(stored, *rule);
            if !column.is_always_read() && !fields.stored(place.start).is_none_or(is_suspect) {
                continue;
            }
            let value =
                value_in(fields, place.clone(), spelling, &mut other.decoded, &mut other.cells, &mut other.ends);
            let value = value.unwrap_or(Value::text(b""));
            match watch.search(value, label, *rule, frame.is_too_wide) {
                Sighting::Damage(found) => damage = damage.or(Some(found)),
                Sighting::Nothing if *expected != Expected::Grid || trim(value.text).is_empty() => {}
                Sighting::Nothing | Sighting::Grid => {
                    treatment.apply(Some(label), *expected, value, own(), spelling, batch);
                }
            }
        }
        if let Some((field, label, role)) = second_grid
            && let Some(value) = fields.value(*field, spelling, &mut other.decoded)
            && has_second_grid(value, *role, record.values[role.other()], spelling, &mut other.cells)
        {
            let (expected, value) = match role {
                Role::Puzzle => (Expected::WordsWithPuzzle, value),
                Role::Solution => (Expected::Answer, Value { text: &other.cells, notation: Notation::Decoded }),
            };
            if matches!(treatment, Treatment::Name) {
                batch.pass_over(Some(label), Standing::Named, *role == Role::Puzzle);
            } else {
                treatment.apply(Some(label), expected, value, own(), spelling, batch);
            }
        }
        if !waiting.is_empty() {
            for field in waiting.drain(..) {
                treatment.apply(field.column.as_deref(), field.expected, field.value(), own(), spelling, batch);
            }
        }
        record.damage = frame.damage.as_ref().or(damage.as_ref());
        record.id = id.and_then(|field| fields.value(field, spelling, &mut id_text.decoded)).map(|value| value.text);
        record.group =
            group.and_then(|field| fields.value(field, spelling, &mut group_text.decoded)).map(|value| value.text);
        record.key = key.and_then(|field| fields.value(field, spelling, &mut key_text.decoded)).map(|value| value.text);
        batch.push(&record, frame.lines);
    }

    /// Looks through a field that the sample lacked. Call it before [`Binding::read`].
    #[inline]
    pub fn pass_over_field<'a>(
        &mut self,
        stored: &[u8],
        decode: impl FnOnce() -> Option<(Name, Value<'a>)>,
    ) -> Option<Damage> {
        let is_suspect =
            self.watch.is_suspect(stored, Rule::Other) || looks_like_grid(Value::text(stored), self.spelling());
        let (name, value) = is_suspect.then(decode)??;
        let label = name.text.as_deref().unwrap_or_default();
        match self.watch.search(value, label, self.watch.rule_for(&name, false), false) {
            Sighting::Nothing => {}
            Sighting::Damage(damage) => return Some(damage),
            Sighting::Grid => {
                let expected = if name.is_of_predictions() { Expected::NoAnswer } else { Expected::Words };
                self.waiting.push(OtherField::new(Some(label), expected, value));
            }
        }
        None
    }

    /// Names a field with no role that is past a limit, or of a type that is not read.
    pub fn pass_over_unreadable(&self, field: usize, batch: &mut Batch) {
        let Some(column) = self.watched.iter().find(|column| column.fields.contains(&field)) else { return };
        if column.rule == Rule::Exempt {
            return;
        }
        let may_hold_answers = matches!(column.expected, Expected::Answer | Expected::NoAnswer);
        let standing = if may_hold_answers { Standing::Failed(Misfit::Unreadable) } else { Standing::Named };
        batch.pass_over(Some(&column.label), standing, false);
    }

    /// Takes a title that has a grid for a field of the record under it. Call it before [`Binding::read`].
    pub fn pass_over_title(&mut self, title: &[u8]) {
        self.waiting.push(OtherField::new(None, Expected::Words, Value::text(title)));
    }

    /// What becomes of a grid that stands above all records, such as one in a title. It goes with the first.
    pub fn judge_above(&self, value: Value<'_>, sample: &Sample) -> Standing {
        let (Treatment::Verify(verifier) | Treatment::VerifyWhenPaired(verifier)) = &self.treatment else {
            return Standing::Named;
        };
        let (record, mut own) = (FirstRecord(sample), ByRole::default());
        let [puzzle, solution] = &mut [Scratch::default(), Scratch::default()];
        read_grid(&record, &self.grids[Role::Puzzle], Role::Puzzle, puzzle, &mut own.puzzle);
        read_grid(&record, &self.grids[Role::Solution], Role::Solution, solution, &mut own.solution);
        verifier.verify(Expected::Words, value, own)
    }

    /// Looks through a comment that starts on the current line.
    pub fn pass_over_comment(&self, text: &[u8], batch: &mut Batch) {
        let is_new = !batch.has_passed_over(None, Standing::Named);
        if is_new && (self.finds_grid(text) || is_lone_row(text, self.spelling().shape)) {
            batch.pass_over(None, Standing::Named, false);
        }
    }

    /// Whether `text` holds a grid of the input's size, in any spelling.
    #[inline]
    pub fn finds_grid(&self, text: &[u8]) -> bool {
        self.watch.finds_grid(text)
    }
}

/// What the values of a column with no role should be, by its name and its sample.
fn expected_in(column: &Profile) -> Expected {
    match (column.name.is_of_predictions(), column.holders) {
        (true, 0) => Expected::NoAnswer,
        (true, _) => Expected::Answer,
        (false, _) if column.holds_only_bare_grids() => Expected::Grid,
        (false, _) => Expected::Words,
    }
}

/// Symbols are chosen once for an input. Read one by one, an unfinished `1-9A-G` grid could pass for a `0-9A-F` one.
fn commonest_symbols(columns: &[Profile], roles: &Roles, request: Request<'_>) -> Result<Symbols, Refusal> {
    let votes: Vec<Symbols> =
        roles.slots.0.iter().flatten().flat_map(|&column| columns[column].symbols()).copied().collect();
    let count = |symbols: &Symbols| votes.iter().filter(|vote| *vote == symbols).count();
    let commonest =
        [Symbols::Numbers, Symbols::Letters, Symbols::FromZero, Symbols::FromOne].into_iter().max_by_key(count);
    match commonest.unwrap_or_default() {
        _ if request.spelling().shape.side() <= 9 => Ok(Symbols::Numbers),
        symbols if 3 * count(&symbols) < 2 * votes.len() && request.options.box_shape.is_none() => {
            Err(Refusal::TwoAlphabets)
        }
        symbols => Ok(symbols),
    }
}

#[inline(always)]
fn read_grid<'a>(
    fields: &'a impl Fields,
    bound: &Option<Bound>,
    role: Role,
    scratch: &'a mut Scratch,
    out: &mut Option<Value<'a>>,
) {
    let Some(Bound { fields: place, spelling, extracts }) = bound else { return };
    let Scratch { decoded, cells, ends } = scratch;
    *out = value_in(fields, place.clone(), *spelling, decoded, cells, ends);
    if *extracts && let Some(value) = *out {
        *out = bare_or_extracted(value, role, *spelling, cells);
    }
}

/// The value of a column: one field, or one for each cell.
#[inline(always)]
fn value_in<'a>(
    fields: &'a impl Fields,
    place: Range<usize>,
    spelling: Spelling,
    decoded: &'a mut Vec<u8>,
    cells: &mut Vec<u8>,
    ends: &mut Vec<usize>,
) -> Option<Value<'a>> {
    if place.len() == 1 {
        return fields.value(place.start, spelling, decoded);
    }
    cells.clear();
    ends.clear();
    ends.push(0);
    for field in place.start..fields.end_of_cells(place) {
        cells.extend_from_slice(fields.value(field, spelling, decoded).map_or(&[][..], |value| trim(value.text)));
        ends.push(cells.len());
    }
    let notation = join_cells(ends.windows(2).map(|cell| &cells[cell[0]..cell[1]]), decoded);
    (ends.len() > 1).then_some(Value { text: decoded, notation })
}
