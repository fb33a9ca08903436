//! Whether the keys of an object are the ids of records, or the names of one record's fields.

use super::Container;
use super::classifier::{Classifier, Contents, Position};
use super::likeness::{is_damaged_record, whole_grid};
use super::puzzles::{are_many_blanks, are_pair};
use crate::detect::columns::Name;
use crate::detect::failure::{is_explicit_failure, is_json_placeholder, mentions_failure};
use crate::detect::grids::{count_blanks, has_grid_run};
use crate::detect::{Request, SAMPLE};
use crate::grid::tokens::without_digits;
use crate::grid::{Grid, Role, is_cell};
use crate::json::framing::{items, leaves, members};
use crate::text::is_among;

/// A row such as `[id, puzzle, solution]` has no more fields than this.
const LONGEST_ROW: usize = 8;

/// A member that has a grid in its key or its value.
pub struct GridMember<'a> {
    pub key: &'a [u8],
    pub value: &'a [u8],
    pub name: Name,
    pub contents: Contents,
    pub is_key_a_grid: bool,
}

impl GridMember<'_> {
    /// Whether its name is a role's, or it wraps a field that has one: `puzzle`, `doc.puzzle`. An `example` or a
    /// `daily` puzzle is a record of its own, and no wrapper.
    pub fn names_a_role(&self) -> bool {
        let is_role = |name: &Name| name.possible_role().is_some();
        let is_wrapper = is_among(self.key, &["doc", "meta", "metadata"]);
        is_role(&self.name) || (is_wrapper && leaves(self.value).iter().any(|leaf| is_role(&Name::of_path(&leaf.path))))
    }

    /// Its whole grids, each with the keys that lead to it.
    fn grids(&self, classifier: &Classifier<'_>) -> Vec<(Vec<&[u8]>, Grid)> {
        let leaves = leaves(self.value).into_iter();
        leaves.filter_map(|leaf| Some((leaf.path, whole_grid(leaf.value, &classifier.spellings)?))).collect()
    }
}

/// `with_grids` are the first members of `object` that have grids.
pub fn is_keyed(object: &[u8], with_grids: &[GridMember<'_>], position: Position, classifier: &Classifier<'_>) -> bool {
    // `{"0043…": "8643…"}`.
    if with_grids.iter().all(|member| member.is_key_a_grid && !member.contents.has_collections()) {
        return true;
    }
    if with_grids.iter().any(|member| is_field_name(member, classifier.request)) || has_stems_of_both_roles(with_grids)
    {
        return false;
    }
    // `{"a": [puzzle, solution], "b": [puzzle, solution]}`. Any other lists are collections themselves.
    let lists = with_grids.iter().filter(|member| member.contents.has_collections()).count();
    if lists > 0 {
        let rows = with_grids.iter().filter(|member| is_row_of_pair(member, classifier)).count();
        let are_short = with_grids.iter().all(|member| items(&member.value[1..]).count() <= LONGEST_ROW);
        return rows > 1 && 2 * rows > with_grids.len() && are_short;
    }
    let are_numbered = with_grids.iter().all(|member| has_digit(member.key));
    let are_objects = with_grids.iter().all(|member| member.contents == Contents::Record);
    // `[{"truth": "8643…", "guess": "8643…"}, …]`: the items of a list are records unless it is plain that they are not.
    if position == Position::Item && !are_objects && !(are_numbered && with_grids.len() >= 3) {
        return false;
    }
    let is_other_record = |(key, value): (&[u8], &[u8])| {
        key != with_grids[0].key && is_damaged_record(value, classifier.request.spelling())
    };
    match with_grids {
        [_] if are_objects && members(object).take(SAMPLE).any(is_other_record) => true,
        [only] => only.contents != Contents::Words && is_one_of_a_series(only.key, object),
        [one, other] if are_puzzle_and_solution(one, other, classifier) => false,
        _ if are_numbered => true,
        _ if are_objects => have_same_fields(with_grids, classifier),
        _ => with_grids.iter().all(|member| member.contents == Contents::Grid),
    }
}

/// `puzzle`, `response`, or a key that the user chose.
fn is_field_name(member: &GridMember<'_>, request: Request<'_>) -> bool {
    let name = &member.name;
    let is_chosen = |chosen: &str| chosen.split('.').any(|part| part.as_bytes().eq_ignore_ascii_case(member.key));
    name.meaning.is_some()
        || name.likely.is_some()
        || name.is_scored
        || name.is_reasoning()
        || request.chosen_names().any(is_chosen)
}

/// `puzzle1`, `solution1`, `puzzle2`, `solution2`.
fn has_stems_of_both_roles(with_grids: &[GridMember<'_>]) -> bool {
    Role::BOTH.into_iter().all(|role| with_grids.iter().any(|member| member.name.of_cells().role() == Some(role)))
}

fn is_row_of_pair(member: &GridMember<'_>, classifier: &Classifier<'_>) -> bool {
    if member.contents != Contents::Collection(Container::Array) {
        return false;
    }
    let fields = items(&member.value[1..]).take(LONGEST_ROW);
    let grids: Vec<Grid> = fields.filter_map(|(_, item)| whole_grid(item, &classifier.spellings)).collect();
    matches!(&grids[..], [one, other] if are_pair(one, other))
}

/// `{"7": …}`, `{"no1": …, "no2": null}` or `{"easy": …, "hard": "TODO"}`.
fn is_one_of_a_series(key: &[u8], object: &[u8]) -> bool {
    let is_sibling = |(other, _): (&[u8], &[u8])| {
        other != key
            && ((has_digit(key) && without_digits(other) == without_digits(key)) || (is_level(key) && is_level(other)))
    };
    (has_digit(key) && without_digits(key).is_empty()) || members(object).take(SAMPLE).any(is_sibling)
}

/// `{"start": "0043…", "end": "8643…"}`, or the same with each grid in an object.
fn are_puzzle_and_solution(one: &GridMember<'_>, other: &GridMember<'_>, classifier: &Classifier<'_>) -> bool {
    match (&one.grids(classifier)[..], &other.grids(classifier)[..]) {
        ([(_, one)], [(_, other)]) => are_pair(one, other),
        // One of two bare grids is damaged. They are a pair if just one has many blanks.
        _ => one.contents == Contents::Grid && has_many_blanks(one.value) != has_many_blanks(other.value),
    }
}

fn has_many_blanks(grid: &[u8]) -> bool {
    are_many_blanks(count_blanks(grid), grid.iter().filter(|&&byte| is_cell(byte)).count())
}

/// `{"easy": {"puzzle": …}, "hard": {"puzzle": …}}`, but not `{"doc": {"puzzle": …}, "reward": {"gold": …}}`.
fn have_same_fields(with_grids: &[GridMember<'_>], classifier: &Classifier<'_>) -> bool {
    let first_field = |member: &GridMember<'_>| {
        members(member.value).find(|&(_, value)| classifier.finds_grid(value)).map(|(key, _)| key.to_vec())
    };
    let Some(field) = with_grids.first().and_then(first_field) else { return false };
    let with_field = with_grids.iter().filter(|member| members(member.value).any(|(key, _)| key == field)).count();
    2 * with_field > with_grids.len()
}

/// Whether a member at the start or the end of a keyed object describes the records and is none of them, as
/// `"version": 2` does. Any doubt makes it a record, so that `"hard": "TODO"` is a finding. If the records
/// `are_objects`, a string is seldom one of them.
pub fn describes_records(key: &[u8], value: &[u8], are_objects: bool, classifier: &Classifier<'_>) -> bool {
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
    if has_digit(key) || is_level(key) || mentions_failure(key) || is_explicit_failure(value) {
        return false;
    }
    // Under such a name even `""` or `null` is no lost record.
    let has_usual_name = is_among(key, NAMES) || matches!(key.first(), Some(b'_' | b'$'));
    let is_count_or_flag = matches!(value.first(), Some(b'0'..=b'9' | b't' | b'f'));
    let is_note = are_objects && value.starts_with(b"\"") && !is_json_placeholder(value);
    let has_piece = || has_grid_run(value, classifier.request.spelling().shape) || classifier.finds_grid(value);
    (has_usual_name || is_count_or_flag || is_note) && !has_piece()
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
