//! Whether a column with no label's name holds the right answers. A log may keep its own parse of
//! each response, and scored against that, the model would be its own label.

use super::own_size::{has_sound_references, other_size, own_spellings};
use super::{BySlot, Profile, Request, SHORT, Sample, is_failure_word};
use crate::grid::Value;

/// Whether each grid that the sample has in `labels` solves the record's grid in `puzzles`.
pub(super) fn solves_its_puzzles(sample: &Sample, puzzles: &Profile, labels: &Profile, request: Request<'_>) -> bool {
    let (kernel, spelling) = (request.options.kernel, request.spelling());
    let (mut puzzle_cells, mut label_cells) = (Vec::new(), Vec::new());
    (0..sample.len()).all(|record| {
        let puzzle = sample.value(record, puzzles.fields.clone(), &mut puzzle_cells);
        let label = sample.value(record, labels.fields.clone(), &mut label_cells);
        if !label.is_some_and(stands_for_a_grid) {
            return true;
        }
        let values = BySlot([puzzle, label, None]);
        let usual = own_spellings(&values, &BySlot([Some(spelling), Some(spelling), None]), spelling.shape);
        has_sound_references(kernel, &values, &usual)
            || other_size(kernel, &values, &usual).is_some_and(|own| has_sound_references(kernel, &values, &own))
    })
}

/// Whether a value in a column of grids is more than `N/A` or `no solution found`.
pub(crate) fn stands_for_a_grid(value: Value<'_>) -> bool {
    value.text.trim_ascii().len() > SHORT && !is_failure_word(value.text)
}
