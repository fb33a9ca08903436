//! Whether the keys of an object are the ids of records, or the names of one record's fields.

use super::Container;
use super::likeness::{is_damaged_record, is_placeholder, whole_grid};
use super::puzzles::are_pair;
use super::survey::{Contents, Position, Survey};
use crate::detect::columns::Name;
use crate::detect::failure::mentions_failure;
use crate::detect::grids::{count_blanks, has_grid_run};
use crate::detect::{Request, SAMPLE};
use crate::grid::{Grid, Role, is_cell};
use crate::json::framing::{items, leaves, members};
use crate::text::is_among;

/// A row such as `[id, puzzle, solution]` has no more fields than this.
const LONGEST_ROW: usize = 8;

/// A member that has a grid in its key or its value.
pub struct Holder<'a> {
    pub key: &'a [u8],
    pub value: &'a [u8],
    pub name: Name,
    pub contents: Contents,
    pub is_key_a_grid: bool,
}

impl Holder<'_> {
    /// Whether its name is a role's, or it wraps a field that has one: `puzzle`, `doc.puzzle`. An `example` or a
    /// `daily` puzzle is a record of its own, and no wrapper.
    pub fn names_a_role(&self) -> bool {
        let is_role = |name: &Name| name.role().or(name.likely).is_some();
        let is_wrapper = is_among(self.key, &["doc", "meta", "metadata"]);
        is_role(&self.name) || (is_wrapper && leaves(self.value).iter().any(|leaf| is_role(&Name::of_path(&leaf.path))))
    }

    /// Its whole grids, each with the keys that lead to it.
    fn grids(&self, survey: &Survey<'_>) -> Vec<(Vec<&[u8]>, Grid)> {
        let leaves = leaves(self.value).into_iter();
        leaves.filter_map(|leaf| Some((leaf.path, whole_grid(leaf.value, &survey.spellings)?))).collect()
    }
}

/// `holders` are the first members of `object` that have grids.
pub fn is_keyed(object: &[u8], holders: &[Holder<'_>], position: Position, survey: &Survey<'_>) -> bool {
    // `{"0043…": "8643…"}`.
    if holders.iter().all(|holder| holder.is_key_a_grid && !holder.contents.has_collections()) {
        return true;
    }
    if holders.iter().any(|holder| is_field_name(holder, survey.request)) || has_stems_of_both_roles(holders) {
        return false;
    }
    // `{"a": [puzzle, solution], "b": [puzzle, solution]}`. Any other lists are collections themselves.
    let lists = holders.iter().filter(|holder| holder.contents.has_collections()).count();
    if lists > 0 {
        let rows = holders.iter().filter(|holder| is_row_of_pair(holder, survey)).count();
        let are_short = holders.iter().all(|holder| items(&holder.value[1..]).count() <= LONGEST_ROW);
        return rows > 1 && 2 * rows > holders.len() && are_short;
    }
    let are_numbered = holders.iter().all(|holder| has_digit(holder.key));
    let are_objects = holders.iter().all(|holder| holder.contents == Contents::Record);
    // `[{"truth": "8643…", "guess": "8643…"}, …]`: the items of a list are records unless it is plain that they are not.
    if position == Position::Item && !are_objects && !(are_numbered && holders.len() >= 3) {
        return false;
    }
    let is_other_record =
        |(key, value): (&[u8], &[u8])| key != holders[0].key && is_damaged_record(value, survey.request.spelling());
    match holders {
        [_] if are_objects && members(object).take(SAMPLE).any(is_other_record) => true,
        [only] => only.contents != Contents::Words && is_one_of_a_series(only.key, object),
        [one, other] if are_puzzle_and_solution(one, other, survey) => false,
        _ if are_numbered => true,
        _ if are_objects => have_same_fields(holders, survey),
        _ => holders.iter().all(|holder| holder.contents == Contents::Grid),
    }
}

/// `puzzle`, `response`, or a key that the user chose.
fn is_field_name(holder: &Holder<'_>, request: Request<'_>) -> bool {
    let name = &holder.name;
    let is_chosen = |chosen: &str| chosen.split('.').any(|part| part.as_bytes().eq_ignore_ascii_case(holder.key));
    name.meaning.is_some()
        || name.likely.is_some()
        || name.is_scored
        || name.is_reasoning()
        || request.chosen_names().any(is_chosen)
}

/// `puzzle1`, `solution1`, `puzzle2`, `solution2`.
fn has_stems_of_both_roles(holders: &[Holder<'_>]) -> bool {
    Role::BOTH.into_iter().all(|role| holders.iter().any(|holder| holder.name.of_cells().role() == Some(role)))
}

fn is_row_of_pair(holder: &Holder<'_>, survey: &Survey<'_>) -> bool {
    if holder.contents != Contents::Collection(Container::Array) {
        return false;
    }
    let fields = items(&holder.value[1..]).take(LONGEST_ROW);
    let grids: Vec<Grid> = fields.filter_map(|(_, item)| whole_grid(item, &survey.spellings)).collect();
    matches!(&grids[..], [one, other] if are_pair(one, other))
}

/// `{"7": …}`, `{"no1": …, "no2": null}` or `{"easy": …, "hard": "TODO"}`.
fn is_one_of_a_series(key: &[u8], object: &[u8]) -> bool {
    let stem = |key: &[u8]| -> Vec<u8> { key.iter().copied().filter(|byte| !byte.is_ascii_digit()).collect() };
    let is_sibling = |(other, _): (&[u8], &[u8])| {
        other != key && ((has_digit(key) && stem(other) == stem(key)) || (is_level(key) && is_level(other)))
    };
    (has_digit(key) && stem(key).is_empty()) || members(object).take(SAMPLE).any(is_sibling)
}

/// `{"start": "0043…", "end": "8643…"}`, or the same with each grid in an object.
fn are_puzzle_and_solution(one: &Holder<'_>, other: &Holder<'_>, survey: &Survey<'_>) -> bool {
    match (&one.grids(survey)[..], &other.grids(survey)[..]) {
        ([(_, one)], [(_, other)]) => are_pair(one, other),
        // One of two bare grids is damaged. They are a pair if just one has many blanks.
        _ => one.contents == Contents::Grid && has_many_blanks(one.value) != has_many_blanks(other.value),
    }
}

fn has_many_blanks(grid: &[u8]) -> bool {
    5 * count_blanks(grid) >= grid.iter().filter(|&&byte| is_cell(byte)).count()
}

/// `{"easy": {"puzzle": …}, "hard": {"puzzle": …}}`, but not `{"doc": {"puzzle": …}, "reward": {"gold": …}}`.
fn have_same_fields(holders: &[Holder<'_>], survey: &Survey<'_>) -> bool {
    let first_field = |holder: &Holder<'_>| {
        members(holder.value).find(|&(_, value)| survey.finds_grid(value)).map(|(key, _)| key.to_vec())
    };
    let Some(field) = holders.first().and_then(first_field) else { return false };
    let with_field = holders.iter().filter(|holder| members(holder.value).any(|(key, _)| key == field)).count();
    2 * with_field > holders.len()
}

/// Whether a member at the start or the end of a keyed object describes the records and is none of them, as
/// `"version": 2` does. Any doubt makes it a record, so that `"hard": "TODO"` is a finding. If the records
/// `are_objects`, a string is seldom one of them.
pub fn describes_records(key: &[u8], value: &[u8], are_objects: bool, survey: &Survey<'_>) -> bool {
    const NAMES: &[&str] = &[
        "about",
        "author",
        "authors",
        "comment",
        "created",
        "date",
        "description",
        "difficulty",
        "info",
        "level",
        "licence",
        "license",
        "meta",
        "metadata",
        "name",
        "source",
        "title",
        "updated",
        "url",
        "version",
    ];
    if has_digit(key) || is_level(key) || mentions_failure(key) || is_placeholder(value) {
        return false;
    }
    let is_count_or_flag = matches!(value.first(), Some(b'0'..=b'9' | b't' | b'f'));
    let is_usual =
        is_among(key, NAMES) || matches!(key.first(), Some(b'_' | b'$')) || (are_objects && value.starts_with(b"\""));
    let has_piece = || has_grid_run(value, survey.request.spelling().shape) || survey.finds_grid(value);
    (is_count_or_flag || is_usual) && !has_piece()
}

fn is_level(key: &[u8]) -> bool {
    is_among(
        key,
        &["beginner", "easy", "medium", "normal", "hard", "expert", "master", "extreme", "evil", "diabolical"],
    )
}

fn has_digit(key: &[u8]) -> bool {
    key.iter().any(u8::is_ascii_digit)
}
