//! What the other members of an object mean for the collections beside them.

use super::Container;
use super::classifier::{Classifier, Contents, Position};
use super::likeness::{is_bare_grid, is_damaged_record, is_damaged_records, obeys_rules, whole_grid};
use super::puzzles;
use crate::detect::SAMPLE;
use crate::detect::columns::Name;
use crate::detect::failure::{
    is_failed_json_value, is_failure_member, is_failure_word, is_json_placeholder, mentions_failure,
};
use crate::grid::{Role, Spelling};
use crate::json::framing::{items, leaves, members};

/// What becomes of a member that has grids and is no collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbour {
    /// Its fields belong to each record beside it: one `puzzle` above its `samples`.
    Shared,
    /// It is a record by itself: a `daily` puzzle beside the levels.
    Record,
    /// Its grids stand among words, as in a `system_prompt`. They are treated as those of a title are.
    Title,
}

/// What such a member shows of itself. Its meaning is settled once the collections beside it are known.
#[derive(Clone, Copy)]
pub struct LooseGrids {
    /// The member is one grid, under a role's name.
    is_named_grid: bool,
    is_grid: bool,
    has_bare_grid: bool,
    pub has_puzzle: bool,
}

impl LooseGrids {
    pub fn of(value: &[u8], name: &Name, is_grid: bool, classifier: &Classifier<'_>) -> LooseGrids {
        // A list of counts or of seeds can have a grid's cells.
        let is_bare = |value: &[u8]| {
            (value.starts_with(b"\"") && is_bare_grid(value, &classifier.spellings[..1], true))
                || whole_grid(value, &classifier.spellings).is_some_and(|grid| obeys_rules(&grid))
        };
        let is_named_grid = is_grid && name.possible_role().is_some();
        let is_damaged = is_damaged_record(value, classifier.request.spelling());
        let has_bare_grid = is_named_grid || is_damaged || leaves(value).iter().any(|leaf| is_bare(leaf.value));
        LooseGrids { is_named_grid, is_grid, has_bare_grid, has_puzzle: puzzles::are_in(value, name, classifier) }
    }

    pub fn beside(self, records_have_puzzles: bool, classifier: &Classifier<'_>) -> Neighbour {
        let supplies_puzzle = self.has_puzzle && !records_have_puzzles && (self.is_grid || classifier.is_score());
        if self.is_named_grid || supplies_puzzle || (self.is_grid && classifier.is_score()) {
            return Neighbour::Shared;
        }
        if self.has_bare_grid { Neighbour::Record } else { Neighbour::Title }
    }
}

impl Classifier<'_> {
    /// Whether the first records of a collection have puzzles of their own.
    pub fn has_puzzles(&self, collection: &[u8], name: &Name) -> bool {
        puzzles::are_in(collection, name, self)
    }

    /// What a value in which no grid was found is, beside others that have some. `[{"solution": "timeout"}]` is a
    /// collection all the same, and `{"puzzle": "0043"}` a record.
    pub fn contents_if_damaged(&self, value: &[u8], position: Position) -> Contents {
        if is_damaged_records(value, self.request.spelling()) {
            return Contents::Collection(Container::Array);
        }
        // A log's settings may have `"output": null` or `"target": ""`.
        let has_piece =
            members(value).any(|(key, value)| Name::of(key).role().is_some() && !is_json_placeholder(value));
        let is_record = position != Position::Top && has_piece && is_damaged_record(value, self.request.spelling());
        if is_record { Contents::Record } else { Contents::Nothing }
    }

    /// Whether the records of a keyed collection are objects.
    pub fn has_objects(&self, keyed: &[u8]) -> bool {
        members(keyed).take(SAMPLE).any(|(_, value)| value.starts_with(b"{") && self.finds_grid(value))
    }

    /// Whether a score leaves out a collection with no puzzles, given that another has some. A log may repeat its
    /// answers, as Inspect's `reductions` do. Records that failed must count.
    pub fn skips_without_puzzles(&self, path: &str) -> bool {
        self.is_score() && !mentions_failure(path.as_bytes())
    }
}

/// Whether a list with no grid stands for records that failed: `"failed": [{"id": 9}]` or `"expert": ["TODO", ""]`.
pub fn is_list_of_failures(key: &[u8], list: &[u8]) -> bool {
    let Some(inside) = list.strip_prefix(b"[") else { return false };
    let values = || items(inside).map(|(_, item)| item);
    let is_text = |item: &[u8]| item.starts_with(b"\"") || item == b"null";
    values().next().is_some()
        && (mentions_failure(key) || (values().all(is_text) && values().any(is_failed_json_value)))
}

/// The same for an object beside a keyed collection: `"failed": {"no9": 3}` or `"expert": {"1": "TODO"}`.
pub fn is_object_of_failures(key: &[u8], object: &[u8]) -> bool {
    let has_ids = members(object).all(|(key, _)| key.iter().any(u8::is_ascii_digit));
    let has_failed = |value: &[u8]| is_json_placeholder(value) || is_damaged_record(value, Spelling::default());
    let are_all_failures = has_ids && members(object).all(|(_, value)| has_failed(value));
    members(object).next().is_some() && (mentions_failure(key) || are_all_failures)
}

/// Whether an item with no grid, in a list of groups, stands for one that failed: `{"pack": 2, "error": "timeout"}`.
pub fn is_failed_group(item: &[u8]) -> bool {
    is_failure_word(item) || members(item).any(|(key, value)| is_failure_member(key, value))
}

/// A member or an item that is a collection, or has some.
pub struct Sibling {
    pub name: Name,
    pub has_puzzles: bool,
    /// How many records it has, if it is a collection of bare grids.
    pub bare_grids: Option<u64>,
}

impl Sibling {
    pub fn is_named(&self) -> bool {
        self.role().is_some() || self.name.is_of_predictions()
    }

    fn role(&self) -> Option<Role> {
        self.name.possible_role()
    }

    /// Whether `answers` has the solutions or the predictions for this one's grids. Read apart, both could pass.
    pub fn is_answered_by(&self, answers: &Sibling) -> bool {
        // `{"puzzles": [...], "solutions": [...]}`.
        if self.role() == Some(Role::Puzzle) && answers.role() == Some(Role::Solution) {
            return true;
        }
        if self.bare_grids.is_none() || self.bare_grids != answers.bare_grids || answers.has_puzzles {
            return false;
        }
        // pandas writes a keyed object for each column: `{"start": {"0": …}, "end": {"0": …}}`.
        self.has_puzzles || (self.role() == Some(Role::Solution) && answers.name.is_of_predictions())
    }
}
