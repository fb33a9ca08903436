//! The columns that the user chose, and those that name, group and pair the records.

use super::chooser::{Chooser, Positions, Rule};
use crate::detect::columns::{Meaning, Profile};
use crate::detect::{Purpose, Refusal};
use crate::grid::Slot;
use crate::options::{Column, Join};
use crate::setting::Setting;

/// `--puzzle quiz --solution 3`.
pub fn chosen_roles(chooser: &mut Chooser<'_>) -> Result<(), Refusal> {
    for slot in Slot::ALL {
        let Some(column) = chosen_column(chooser, slot)? else { continue };
        let earlier = Slot::ALL.into_iter().find(|&other| chooser.roles.column(other) == Some(column));
        if let Some(earlier) = earlier
            && !chooser.is_free(column)
        {
            return Err(Refusal::SameColumn(earlier, slot));
        }
        chooser.give(slot, column, Rule::Chosen);
    }
    Ok(())
}

fn chosen_column(chooser: &Chooser<'_>, slot: Slot) -> Result<Option<usize>, Refusal> {
    let Some(choice) = chooser.request.choice(slot) else { return Ok(None) };
    if choice.position.is_some() && chooser.positions == Positions::Ignore {
        return Ok(None);
    }
    let found = find(chooser, choice, chooser.request.setting(slot));
    if slot == Slot::Prediction && found.is_err() {
        // `completions.text` is a key of each sample in the list `completions`.
        let lists = chooser.all(|column| column.lists_of_text > 0 && column.name.key_in(choice).is_some());
        return lists.first().copied().map_or(found, Ok).map(Some);
    }
    // A reference need not have the inputs' columns.
    if matches!(chooser.request.purpose, Purpose::Reference(_)) {
        return Ok(found.ok().filter(|&column| chooser.columns[column].with_grid > 0));
    }
    found.map(Some)
}

/// `--id`, `--by`, `--verify` and `--join`, or the columns that their defaults name.
pub fn id_group_and_join(chooser: &mut Chooser<'_>) -> Result<(), Refusal> {
    let request = chooser.request;
    let is_id =
        |column: &Profile| column.name.meaning == Some(Meaning::Id) && column.name.depth == 0 && !column.holds_grids();
    chooser.roles.id = match &request.options.id {
        Some(choice) if request.is_main() => Some(find(chooser, choice, Setting::Id)?),
        _ => chooser.columns.iter().position(is_id),
    };
    for (setting, choice) in request.value_columns() {
        let column = match find(chooser, choice, setting) {
            Ok(column) => Some(column),
            // Any one of paired inputs may have it, and the input itself comes first.
            Err(Refusal::NoSuchColumn { .. }) if request.is_paired() => None,
            Err(refusal) => return Err(refusal),
        };
        chooser.roles.value_columns.push(column);
    }
    chooser.roles.join = join_column(chooser)?;
    Ok(())
}

/// A batch API gives each result an `id` of its own, and returns the caller's as `custom_id`. Gemini's
/// returns it as `key`.
fn join_column(chooser: &Chooser<'_>) -> Result<Option<usize>, Refusal> {
    let request = chooser.request;
    if !request.is_paired() || request.options.join == Join::Position {
        return Ok(None);
    }
    if let Some(choice) = request.join_choice() {
        return find(chooser, choice, Setting::Join).map(Some);
    }
    let named = |name: &str| {
        let has_name = |column: &Profile| column.report_name().eq_ignore_ascii_case(name) && !column.holds_grids();
        chooser.columns.iter().position(has_name)
    };
    let has_choices = chooser.columns.iter().any(|column| column.name.is_of_choices() && column.name.is_scored);
    Ok(named("custom_id").or_else(|| named("id")).or_else(|| if has_choices { named("key") } else { None }))
}

/// `2` may be a name or a position, and is a doubt only if those are different columns.
fn find(chooser: &Chooser<'_>, choice: &Column, setting: Setting) -> Result<usize, Refusal> {
    let at_position = |position: usize| {
        let field = position.checked_sub(1)?;
        chooser.columns.iter().position(|column| column.fields.contains(&field))
    };
    let mut found: Vec<usize> = choice.position.and_then(at_position).into_iter().collect();
    if let Some(name) = &choice.name {
        found.extend(with_name(chooser, name));
    }
    found.dedup();
    match found[..] {
        [] => {
            let columns = chooser.quoted_names(&chooser.all(|_| true));
            Err(Refusal::NoSuchColumn { setting, choice: choice.clone(), columns })
        }
        [column] => Ok(column),
        [one, other, ..] => {
            let positions = [one, other].map(|column| chooser.columns[column].fields.start + 1);
            Err(Refusal::TwoColumns { setting, choice: choice.clone(), positions })
        }
    }
}

/// Letter case matters only where it tells two columns apart.
fn with_name(chooser: &Chooser<'_>, name: &str) -> Vec<usize> {
    let exact = chooser.all(|column| column.name.text.as_deref() == Some(name));
    if !exact.is_empty() {
        return exact;
    }
    chooser.all(|column| column.name.text.as_ref().is_some_and(|text| text.eq_ignore_ascii_case(name)))
}
