//! The fields in which a record says why its model stopped.

use super::Fields;
use crate::columns::{Name, Profile};
use crate::grid::Spelling;
use crate::prose::is_token_limit;

#[derive(Clone, Default)]
pub struct StopReasons {
    /// The column of the answers, if the records have one.
    answers: Option<Name>,
    fields: Vec<usize>,
}

impl StopReasons {
    pub fn new(columns: &[Profile], answers: Option<usize>) -> StopReasons {
        let Some(answers) = answers.map(|column| &columns[column].name) else { return StopReasons::default() };
        let reasons = columns.iter().filter(|column| column.name.is_stop_reason_of(answers));
        StopReasons { answers: Some(answers.clone()), fields: reasons.map(|column| column.fields.start).collect() }
    }

    pub fn uses(&self, field: usize) -> bool {
        self.fields.contains(&field)
    }

    /// Whether a record has `"finish_reason": "length"`, or the like.
    #[inline]
    pub fn is_truncated(&self, record: &impl Fields, scratch: &mut Vec<u8>) -> bool {
        self.fields.iter().any(|&field| {
            record.value(field, Spelling::default(), scratch).is_some_and(|reason| is_token_limit(reason.text))
        })
    }

    /// The same for a field that the sample lacked, as it does if only a cut response has its reason.
    pub fn is_late_truncation(&self, reason: &[u8], name: impl FnOnce() -> Name) -> bool {
        self.answers.as_ref().is_some_and(|answers| is_token_limit(reason) && name().is_stop_reason_of(answers))
    }
}
