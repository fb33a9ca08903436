//! Follows the signs that a score's grids are misread. A few give hints, and most records refuse the score.

use super::hints::Hints;
use crate::check::HintKind;
use crate::detect::Request;
use crate::error::Error;
use crate::grid::{BySlot, Role, Slot};
use crate::records::{Batch, Place};
use crate::score::misread::{MOST_TRIED, bad_references, fitting_offset, is_most, misread_predictions};
use crate::score::{Marked, Score};
use crate::setting::Setting;

/// Where a record stands in a run.
struct Spot {
    file: String,
    place: Place,
}

impl Spot {
    fn in_words(&self) -> String {
        match self.place.line {
            Some(_) => "here".to_owned(),
            None => format!("in record {}", self.place.record),
        }
    }

    fn locate(&self, error: Error) -> Error {
        Error { line: self.place.line, ..error.in_file(&self.file) }
    }
}

#[derive(Default)]
pub struct Misreadings {
    first_bad_reference: Option<Spot>,
    /// The first of each cause of bad references.
    causes: Vec<(HintKind, Spot)>,
    /// An offset that makes a bad reference sound, and how many were tried for one.
    offset: Option<HintKind>,
    tried: usize,
    first_misread_prediction: Option<(HintKind, Spot)>,
    misread_predictions: u64,
}

impl Misreadings {
    /// `score` includes the batch.
    pub fn note(&mut self, file: &str, batch: &Batch, marked: &Marked, score: &Score, request: Request<'_>) {
        let spot = |index: usize| Spot { file: file.to_owned(), place: batch.place(index) };
        for (index, hint) in &marked.reference_hints {
            if self.causes.iter().all(|(known, _)| known.code() != hint.code()) {
                self.causes.push((hint.clone(), spot(*index)));
            }
        }
        self.misread_predictions += marked.misread.len() as u64;
        if self.first_misread_prediction.is_none() {
            self.first_misread_prediction = marked.misread.first().map(|(index, cause)| (cause.clone(), spot(*index)));
        }
        if score.bad_references == self.tried as u64 || self.tried == MOST_TRIED {
            return;
        }
        let bad = (0..marked.marks.len()).filter(|&index| marked.marks[index].bad_reference);
        for index in bad.take(MOST_TRIED - self.tried) {
            self.tried += 1;
            self.first_bad_reference.get_or_insert_with(|| spot(index));
            if self.offset.is_none() {
                let values = BySlot::from_fn(|slot| batch.value(&batch.kept[index], slot));
                self.offset = fitting_offset(&values, &batch.handling.spellings, request.options);
            }
        }
    }

    /// Gives the hints, or else the refusal that takes their place. A user who chose a column means it as it stands.
    pub fn finish(self, score: &Score, request: Request<'_>, hints: &mut Hints) -> Option<Error> {
        let options = request.options;
        if let Some(first) = &self.first_bad_reference
            && is_most(score.bad_references, score.records)
            && options.solution.is_none()
        {
            let way_out = self.way_out(score, request);
            return Some(first.locate(bad_references(
                score.bad_references,
                score.records,
                &first.in_words(),
                &way_out,
            )));
        }
        for (hint, spot) in self.causes {
            hints.give(hint, &spot.file, spot.place.line);
        }
        if let Some(Spot { file, place: Place { line, record } }) = self.first_bad_reference {
            let record = line.is_none().then_some(record);
            hints.give(HintKind::BadReferences { records: score.bad_references, record }, &file, line);
        }
        let (cause, first) = self.first_misread_prediction?;
        if is_most(self.misread_predictions, score.records) && request.choice(Slot::Prediction).is_none() {
            let error =
                misread_predictions(self.misread_predictions, score.records, &first.in_words(), &cause, options);
            return Some(first.locate(error));
        }
        hints.give(cause, &first.file, first.place.line);
        None
    }

    fn way_out(&self, score: &Score, request: Request<'_>) -> String {
        let word = |setting| request.options.word(setting);
        if let Some(offset) = &self.offset {
            return offset.message(request.options);
        }
        // An offset that suits only one of a record's grids is no way out.
        let cause = self.causes.iter().map(|(cause, _)| cause).find(|cause| !matches!(cause, HintKind::Offset(_)));
        let cause = match cause {
            Some(cause) => cause.message(request.options),
            None => "a check of the same columns says what is wrong".to_owned(),
        };
        match score.exact {
            Some(_) => {
                format!("{cause}; to score by the labels as they stand, choose them with {}", word(Setting::Label))
            }
            None => format!("{cause}; {} chooses another column of puzzles", word(Setting::Column(Role::Puzzle))),
        }
    }
}
