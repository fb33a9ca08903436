//! A prediction that is a list of answers. Each answer is a sample, and counts as a record.

use crate::detect::grids::{Response, UnclearKeys, samples_in};
use crate::error::{Error, ErrorCode};
use crate::grid::{Slot, Spelling, Value};
use crate::records::{Batch, KeptRecord};
use crate::text::{quoted, thousands};

/// Each sample is marked against its record's prompt, so their number bounds the work on one record.
const MOST_SAMPLES: usize = 100_000;

/// Why the samples of a record cannot be scored.
pub(crate) enum BadList {
    /// These keys of a sample could each hold its response.
    UnclearKeys(Vec<String>),
    TooLong,
}

impl BadList {
    /// `way_out` words the advice for one of the keys.
    pub fn into_error(self, column: &str, way_out: impl Fn(&str) -> String) -> Error {
        match self {
            BadList::UnclearKeys(keys) => {
                let message = format!(
                    "it is not clear which key of the samples in {column} holds the response: {}; {}",
                    keys.iter().map(quoted).collect::<Vec<_>>().join(" or "),
                    way_out(keys.last().map_or("", String::as_str))
                );
                Error::new(ErrorCode::Ambiguous, message)
            }
            BadList::TooLong => {
                let limit = thousands(MOST_SAMPLES as u64);
                Error::new(
                    ErrorCode::Limit,
                    format!("{column} has more than the limit of {limit} samples in one record"),
                )
            }
        }
    }
}

/// The samples in `prediction`, or `None` if it is one answer.
pub(crate) fn samples_of(
    prediction: Value<'_>,
    key: Option<&str>,
    spelling: Spelling,
) -> Result<Option<Vec<Response>>, BadList> {
    match samples_in(prediction, key, spelling) {
        Some(Ok(samples)) if samples.len() > MOST_SAMPLES => Err(BadList::TooLong),
        Some(Err(UnclearKeys(keys))) => Err(BadList::UnclearKeys(keys)),
        found => Ok(found.and_then(Result::ok)),
    }
}

/// Gives each sample a kept record of its own, at the place of its list. A bad list ends the batch and the input.
pub(crate) fn spread_samples(batch: &mut Batch, key: Option<&str>, refuse: impl Fn(BadList) -> Error) {
    let is_list =
        |kept: &KeptRecord| batch.value(kept, Slot::Prediction).is_some_and(|it| matches!(it.text, [b'[' | b'{', ..]));
    let Some(spelling) = batch.handling.spellings[Slot::Prediction] else { return };
    if !batch.kept.iter().any(is_list) {
        return;
    }
    for kept in std::mem::take(&mut batch.kept) {
        let prediction = batch.value(&kept, Slot::Prediction);
        match prediction.map_or(Ok(None), |prediction| samples_of(prediction, key, spelling)) {
            Ok(None) => batch.kept.push(kept),
            Ok(Some(samples)) => {
                for sample in samples {
                    batch.keep_sample(&kept, sample.value(), sample.is_truncated);
                }
            }
            Err(bad) => {
                batch.kept.push(kept);
                return batch.fail_at(batch.kept.len() - 1, refuse(bad));
            }
        }
    }
}
