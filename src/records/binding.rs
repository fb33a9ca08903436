//! Makes records of fields, by the roles that detection decided.

use std::ops::Range;

use super::fields::{Scratch, is_truncated, value_in, with_own_reasons};
use super::other_fields::OtherFields;
use super::{Batch, ColumnValues, Copier, Fields, Frame, Record, Standing};
use crate::detect::columns::Name;
use crate::detect::grids::{bare_or_extracted, extracted_if_worded};
use crate::detect::{Decision, Expected, Request, Sample};
use crate::grid::{ByRole, BySlot, Notation, Role, Slot, Spelling, Value};
use crate::prose::is_token_limit;

/// Where a record has one of its grids.
#[derive(Clone)]
struct GridColumn {
    fields: Range<usize>,
    spelling: Spelling,
    extraction: Extraction,
}

/// What is done with a value that is no bare grid.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extraction {
    /// It is taken as it stands. A score reads prose later, when it knows the record's size.
    Never,
    /// It is read as prose if it has an answer among words. The column has a prediction's name.
    IfWorded,
    Always,
}

/// Each reader has a copy, for its scratch space.
#[derive(Clone)]
pub(crate) struct Binding {
    spelling: Spelling,
    grids: BySlot<Option<GridColumn>>,
    id: Option<usize>,
    /// As in the [`Decision`].
    value_columns: Vec<Option<Range<usize>>>,
    /// Scratch space for a record's values in them.
    packed: Vec<u8>,
    /// The field that records are paired by, where that is not their id.
    key: Option<usize>,
    stop_reasons: Vec<usize>,
    /// The name of the predictions, by which a stop reason that the sample lacked is known.
    predictions: Option<Name>,
    /// As in [`OtherColumns`](crate::detect::OtherColumns).
    around_prediction: Option<usize>,
    pub others: OtherFields,
    /// Set in an export.
    pub copier: Option<Copier>,
    scratch: [Scratch; 7],
}

impl Binding {
    pub fn new(decision: &Decision, request: Request<'_>) -> Binding {
        let grid_column = |slot: Slot| {
            let column = decision.roles[slot].as_ref()?;
            let extraction = match slot {
                _ if request.scoring.is_some() => Extraction::Never,
                _ if column.is_prose => Extraction::Always,
                Slot::Solution if column.name.is_of_predictions() && column.fields.len() == 1 => Extraction::IfWorded,
                _ => Extraction::Never,
            };
            Some(GridColumn { fields: column.fields.clone(), spelling: column.spelling, extraction })
        };
        Binding {
            spelling: decision.spelling,
            grids: BySlot::from_fn(grid_column),
            id: decision.id,
            value_columns: decision.value_columns.clone(),
            packed: Vec::new(),
            key: decision.join.as_ref().filter(|column| !column.is_id).map(|column| column.field),
            stop_reasons: decision.stop_reasons.clone(),
            predictions: decision.roles[Slot::Prediction].as_ref().map(|column| column.name.clone()),
            around_prediction: decision.others.around_prediction,
            others: OtherFields::new(decision, request),
            copier: decision.exported.as_ref().map(|columns| Copier::new(columns, decision.spelling)),
            scratch: Default::default(),
        }
    }

    /// How the input writes its cells.
    pub fn spelling(&self) -> Spelling {
        self.spelling
    }

    pub fn fields_of(&self, slot: impl Into<Slot>) -> Option<Range<usize>> {
        self.grids[slot].as_ref().map(|column| column.fields.clone())
    }

    pub fn id(&self) -> Option<usize> {
        self.id
    }

    pub fn has_role(&self, field: usize) -> bool {
        self.grids.0.iter().flatten().any(|column| column.fields.contains(&field))
    }

    /// Whether any part of a record comes from `field`.
    pub fn uses(&self, field: usize) -> bool {
        if self.copier.as_ref().is_some_and(|copier| copier.uses(field)) {
            return true;
        }
        let has_value = self.value_columns.iter().flatten().any(|fields| fields.contains(&field));
        let names_record = has_value || [self.id, self.key].contains(&Some(field));
        self.has_role(field) || names_record || self.stop_reasons.contains(&field) || self.others.is_stop_reason(field)
    }

    /// Whether `field` is the whole of a record's prediction.
    pub fn is_prediction(&self, field: usize) -> bool {
        self.fields_of(Slot::Prediction) == Some(field..field + 1)
    }

    /// What `field` should hold, if the record has no use for it and the sample showed a grid by itself in it.
    pub fn other_grid_in(&self, field: usize) -> Option<Expected> {
        if self.uses(field) { None } else { self.others.grid_in(field) }
    }

    /// Whether a template has all that it needs: each cell is one digit, and a record is only its grids and its id.
    pub fn suits_templates(&self) -> bool {
        let has_digits = self.spelling.shape.side() <= 9 && self.spelling.offset == 0;
        let copies_nothing = self.copier.as_ref().is_none_or(Copier::is_idle);
        has_digits
            && copies_nothing
            && self.value_columns.is_empty()
            && self.key.is_none()
            && self.stop_reasons.is_empty()
    }

    /// Whether records have no more to them than a puzzle, a solution and an id.
    pub fn has_only_pairs(&self) -> bool {
        self.value_columns.is_empty() && self.key.is_none() && self.grids[Slot::Prediction].is_none()
    }

    /// Adds a record to `batch`.
    #[inline(always)]
    pub fn read(&mut self, fields: &impl Fields, frame: &Frame, batch: &mut Batch) {
        let around_prediction = self.around_prediction;
        let Binding { spelling, grids, id, value_columns, packed, key, stop_reasons, others, copier, scratch, .. } =
            self;
        let [puzzle, solution, prediction, other_shape, id_text, column_text, key_text] = scratch;
        // The record is filled in place. Moving values that were just written stalls the CPU.
        let mut record = Record { span: frame.span.clone(), ..Record::default() };
        let BySlot([puzzle_value, solution_value, prediction_value]) = &mut record.values;
        read_grid(fields, &grids[Slot::Puzzle], Role::Puzzle, puzzle, puzzle_value);
        read_grid(fields, &grids[Slot::Solution], Role::Solution, solution, solution_value);
        match &grids[Slot::Prediction] {
            Some(column) if column.fields.len() == 1 && batch.handling.takes_shortcuts => {
                *prediction_value = fields.response(column.fields.start, column.spelling, &mut prediction.decoded);
            }
            column => read_grid(fields, column, Role::Solution, prediction, prediction_value),
        }
        if prediction_value.is_none()
            && let Some(column) = &grids[Slot::Prediction]
        {
            *prediction_value = response_of_other_shape(fields, column, around_prediction, &mut other_shape.decoded);
        }
        let with_reasons;
        if let Some(response) = prediction_value {
            record.is_truncated = is_truncated(fields, stop_reasons, *spelling, &mut key_text.decoded);
            with_reasons = with_own_reasons(response.text, fields, stop_reasons, *spelling, &mut key_text.decoded);
            if let Some(samples) = &with_reasons {
                *response = Value { text: samples, notation: Notation::List };
            }
        }
        let in_other_fields = others.read(fields, &record.values, frame.is_too_wide, batch);
        record.malformation = frame.malformation.as_ref().or(in_other_fields.as_ref());
        record.id = read_text(fields, *id, *spelling, id_text);
        if !value_columns.is_empty() {
            record.column_values = read_values(fields, value_columns, *spelling, column_text, packed);
        }
        record.key = read_text(fields, *key, *spelling, key_text);
        if let Some(copier) = copier {
            copier.copy(fields, *spelling, batch.kept.len(), &mut batch.copied);
        }
        batch.push(&record, frame.lines);
    }

    /// Whether a field that the sample lacked says that the prediction was cut off. Only the cut responses of a log
    /// may have a `finish_reason`.
    pub fn is_late_truncation(&self, reason: &[u8], name: impl FnOnce() -> Name) -> bool {
        let Some(predictions) = &self.predictions else { return false };
        is_token_limit(reason) && name().is_stop_reason_of(predictions)
    }

    /// What becomes of a grid that stands above all records, such as one in a title. It goes with the first.
    pub fn judge_above(&self, value: Value<'_>, sample: &Sample) -> Standing {
        let (record, mut own) = (FirstRecord(sample), ByRole::default());
        let [puzzle, solution] = &mut [Scratch::default(), Scratch::default()];
        read_grid(&record, &self.grids[Role::Puzzle], Role::Puzzle, puzzle, &mut own.puzzle);
        read_grid(&record, &self.grids[Role::Solution], Role::Solution, solution, &mut own.solution);
        self.others.judge_now(value, own)
    }
}

#[inline(always)]
fn read_grid<'a>(
    fields: &'a impl Fields,
    column: &Option<GridColumn>,
    role: Role,
    scratch: &'a mut Scratch,
    out: &mut Option<Value<'a>>,
) {
    let Some(GridColumn { fields: place, spelling, extraction }) = column else { return };
    let Scratch { decoded, cells, ends } = scratch;
    *out = value_in(fields, place.clone(), *spelling, decoded, cells, ends);
    if *extraction != Extraction::Never
        && let Some(value) = *out
    {
        *out = match extraction {
            Extraction::IfWorded => Some(extracted_if_worded(value, *spelling, cells)),
            _ => bare_or_extracted(value, role, *spelling, cells),
        };
    }
}

#[inline(always)]
fn read_text<'a>(
    fields: &'a impl Fields,
    field: Option<usize>,
    spelling: Spelling,
    scratch: &'a mut Scratch,
) -> Option<&'a [u8]> {
    Some(fields.value(field?, spelling, &mut scratch.decoded)?.text)
}

fn read_values<'a>(
    fields: &impl Fields,
    columns: &[Option<Range<usize>>],
    spelling: Spelling,
    Scratch { decoded, cells, ends }: &mut Scratch,
    packed: &'a mut Vec<u8>,
) -> ColumnValues<'a> {
    packed.clear();
    for column in columns {
        let value = column.clone().and_then(|place| value_in(fields, place, spelling, decoded, cells, ends));
        ColumnValues::pack(value, packed);
    }
    ColumnValues(packed)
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

/// A response that the sample did not foresee: an object where it had `"response": null`, or a string where it had
/// `"response": {"text": …}`.
#[cold]
fn response_of_other_shape<'a>(
    fields: &'a impl Fields,
    column: &GridColumn,
    around_prediction: Option<usize>,
    scratch: &'a mut Vec<u8>,
) -> Option<Value<'a>> {
    if let Some(object) = fields.object(column.fields.start) {
        return Some(Value::text(object));
    }
    fields.value(around_prediction?, column.spelling, scratch)
}
