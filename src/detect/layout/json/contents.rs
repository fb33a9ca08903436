//! What a value in a JSON document holds: a record, a collection of records, or containers on the way to them.
//!
//! A value may be cut short, since only its start is looked at.

use super::classifier::{Classifier, Contents, Position};
use super::keyed::{GridMember, is_keyed};
use super::likeness::{has_grid_among_words, is_bare_grid, is_series, is_structure, whole_grid};
use super::{Container, puzzles};
use crate::detect::SAMPLE;
use crate::detect::columns::Name;
use crate::grid::Spelling;
use crate::json::framing::{items, leaves, members};
use crate::prose::{Chat, is_chat};

/// How many brackets are looked through at once. The reader goes down, and asks again for what lies deeper.
const MOST_DEPTH: usize = 8;

/// So many groups at the start of a list show that it is a list of groups.
const ENOUGH_GROUPS: usize = 4;

impl Classifier<'_> {
    /// `name` is that of the member, if the value is one.
    pub fn contents(&self, value: &[u8], name: &Name, position: Position) -> Contents {
        self.at_depth(value, name, position, 0)
    }

    fn at_depth(&self, value: &[u8], name: &Name, position: Position, depth: usize) -> Contents {
        if value.len() < self.shortest_grid {
            return Contents::Nothing;
        }
        let contents = match value[0] {
            b'[' | b'{' if depth == MOST_DEPTH && self.finds_grid(value) => Contents::Containers,
            b'[' | b'{' if depth == MOST_DEPTH => Contents::Nothing,
            b'[' => self.of_list(value, name, position, depth),
            b'{' if position == Position::Member && whole_grid(value, &self.spellings).is_some() => Contents::Grid,
            b'{' => self.of_object(value, position, depth),
            _ => self.of_scalar(value, name, position),
        };
        if name.says_no_grids && matches!(contents, Contents::Grid | Contents::Words) {
            return Contents::Nothing;
        }
        // `{"id": 7, "outputs": [{"text": "…"}, …]}` is one record with several answers. A group has its own puzzles.
        let is_scored_item = self.is_score() && position == Position::Item;
        if is_scored_item && contents.has_collections() && !puzzles::are_in(value, name, self) {
            return Contents::Record;
        }
        contents
    }

    fn of_scalar(&self, value: &[u8], name: &Name, position: Position) -> Contents {
        let is_expected = name.role().is_some() || (position == Position::Item && value[0] == b'"');
        if is_bare_grid(value, &self.spellings, is_expected) {
            return Contents::Grid;
        }
        if has_grid_among_words(value, &self.spellings) { Contents::Words } else { Contents::Nothing }
    }

    fn of_list(&self, list: &[u8], name: &Name, position: Position, depth: usize) -> Contents {
        if !matches!(Chat::of(list), Chat::None | Chat::Damaged) {
            return if self.finds_grid(list) { Contents::Words } else { Contents::Nothing };
        }
        // The rows of a 16x16 grid would pass for 4x4 grids.
        if items(&list[1..]).nth(1).is_some() && whole_grid(list, &self.spellings).is_some() {
            return Contents::Grid;
        }
        let mut groups = 0;
        for (_, item) in items(&list[1..]) {
            match self.at_depth(item, &Name::default(), Position::Item, depth + 1) {
                Contents::Nothing => {}
                Contents::Collection(_) | Contents::Containers => groups += 1,
                Contents::Grid | Contents::Words if position == Position::Item && self.is_row(list) => {
                    return Contents::Record;
                }
                Contents::Grid | Contents::Words | Contents::Record => return Contents::Collection(Container::Array),
            }
            if groups == ENOUGH_GROUPS {
                break;
            }
        }
        if groups > 0 {
            return Contents::Containers;
        }
        let is_expected = name.role().is_some() || position == Position::Item;
        let is_grid_of = |spelling: &Spelling| {
            let is_marks = position != Position::Item && is_series(list, spelling.shape.cells());
            !is_marks && is_bare_grid(list, &[*spelling], is_expected)
        };
        if self.spellings.iter().any(is_grid_of) { Contents::Grid } else { Contents::Nothing }
    }

    /// Whether a list with grids in it is one record, as `[7, puzzle, solution]` is. Three or more puzzles, or as
    /// many full grids, with nothing else, are a level of a bank.
    fn is_row(&self, list: &[u8]) -> bool {
        let options = self.request.options;
        if options.puzzle.is_some() || options.solution.is_some() {
            return true;
        }
        let (mut puzzles, mut solutions) = (0, 0);
        for (_, item) in items(&list[1..]).take(SAMPLE) {
            match whole_grid(item, &self.spellings) {
                Some(grid) if puzzles::is_puzzle(&grid) => puzzles += 1,
                Some(_) => solutions += 1,
                // It is damaged, or the last one and cut short.
                None if is_bare_grid(item, &self.spellings, true) || puzzles + solutions >= 3 => {}
                None => return true,
            }
        }
        puzzles.min(solutions) > 0 || puzzles.max(solutions) < 3
    }

    fn of_object(&self, object: &[u8], position: Position, depth: usize) -> Contents {
        let mut with_grids = Vec::new();
        for (key, value) in members(object) {
            if value.len().max(key.len()) < self.shortest_grid {
                continue;
            }
            let name = Name::of(key);
            let contents = self.at_depth(value, &name, Position::Member, depth + 1);
            let is_key_a_grid = is_bare_grid(key, &self.spellings, false);
            if contents != Contents::Nothing || is_key_a_grid {
                with_grids.push(GridMember { key, value, name, contents, is_key_a_grid });
            }
            if with_grids.len() == SAMPLE {
                break;
            }
        }
        if with_grids.is_empty() {
            return Contents::Nothing;
        }
        if is_keyed(object, &with_grids, position, self) {
            return Contents::Collection(Container::Keyed);
        }
        let (groups, fields): (Vec<&GridMember<'_>>, Vec<&GridMember<'_>>) =
            with_grids.iter().partition(|member| member.contents.has_collections());
        if groups.is_empty() || self.is_record_with_lists(object, &fields, &groups, position) {
            return Contents::Record;
        }
        Contents::Containers
    }

    /// Whether an object with both grids of its own, in `fields`, and collections, in `groups`, is one record.
    fn is_record_with_lists(
        &self,
        object: &[u8],
        fields: &[&GridMember<'_>],
        groups: &[&GridMember<'_>],
        position: Position,
    ) -> bool {
        let has_named_grid = fields.iter().any(|field| field.names_a_role() || is_chat(field.value));
        match position {
            // `{"puzzle": …, "solution": …, "samples": [...]}`: each sample is a record, and shares the two grids.
            Position::Top => {
                let has_no_lists = groups.iter().all(|group| group.contents == Contents::Collection(Container::Keyed));
                has_named_grid && (has_no_lists || self.has_own_answer(object))
            }
            // `{"puzzle": …, "steps": [...]}` among others like it.
            Position::Member | Position::Item if has_named_grid => true,
            Position::Member => false,
            // `{"grid": …, "steps": [...]}` is a record, and `{"example": …, "puzzles": [...]}` a group.
            Position::Item => {
                let has_grid = fields.iter().any(|field| field.contents != Contents::Words);
                has_grid && !groups.iter().any(|group| group.name.role().is_some())
            }
        }
    }

    /// `{"input": …, "messages": [...], "events": [...]}` is the log of one answer.
    fn has_own_answer(&self, object: &[u8]) -> bool {
        leaves(object).iter().any(|leaf| {
            let name = Name::of_path(&leaf.path);
            if !leaf.value.starts_with(b"[") {
                return name.is_scored;
            }
            let is_list_of_answers = name.is_scored || (name.is_of_samples() && !is_structure(leaf.value));
            is_chat(leaf.value) || (self.is_score() && is_list_of_answers && !puzzles::are_in(leaf.value, &name, self))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::detect::{Purpose, Request};
    use crate::options::Options;
    use crate::testing::{PUZZLE, SOLVED};

    #[test]
    fn each_shape_of_document_is_told_apart() {
        use Contents::{Collection, Containers, Nothing, Record};
        let options = Options::default();
        let classifier = Classifier::new(Request::new(&options, Purpose::Check));
        for (text, expected) in [
            ("[R, R]", Collection(Container::Array)),
            ("[[P, S], [P, S]]", Collection(Container::Array)),
            (r#"[{"puzzle": P, "steps": [S, S, S]}]"#, Collection(Container::Array)),
            (r#"[{"truth": S, "guess": S}]"#, Collection(Container::Array)),
            ("[[P, P, P], [P, P, P]]", Containers),
            ("[[R], [R]]", Containers),
            (r#"[{"lesson": 1, "example": S, "puzzles": [P]}]"#, Containers),
            (r#"{"a": {"b": {"c": [R]}}}"#, Containers),
            (r#"{"puzzle": P, "samples": [{"response": S}]}"#, Containers),
            (r#"{"a": {"1": P, "2": P}, "b": {"1": P}}"#, Containers),
            (r#"{"no1": R, "no2": R}"#, Collection(Container::Keyed)),
            (r#"{"no1": S, "no2": null}"#, Collection(Container::Keyed)),
            (r#"{"easy": R, "hard": R}"#, Collection(Container::Keyed)),
            (r#"{"easy": P, "medium": P, "hard": P}"#, Collection(Container::Keyed)),
            (r#"{"a": [P, S], "b": [P, S]}"#, Collection(Container::Keyed)),
            ("{P: S}", Collection(Container::Keyed)),
            (r#"{"easy": R, "hard": "TODO"}"#, Collection(Container::Keyed)),
            (r#"{"first": R, "second": {"puzzle": "004300209000"}}"#, Collection(Container::Keyed)),
            (r#"{"canonical": [R]}"#, Containers),
            (r#"{"game": R, "error": null}"#, Record),
            ("R", Record),
            (r#"{"start": P, "end": S}"#, Record),
            (r#"{"grid1": P, "grid2": S}"#, Record),
            (r#"{"before": {"grid": P}, "after": {"grid": S}}"#, Record),
            (r#"{"doc": {"puzzle": P}, "reward": {"gold": S}}"#, Record),
            (r#"{"puzzle1": P, "solution1": S, "puzzle2": P, "solution2": S}"#, Record),
            (r#"{"puzzle": P, "response": "none", "events": [{"input": P}]}"#, Record),
            (r#"{"regions": S, "times": [1700000000000000], "authors": ["A. Writer"]}"#, Nothing),
        ] {
            let json = text.replace('R', r#"{"puzzle": P, "solution": S}"#);
            let json = json.replace('P', &format!("\"{PUZZLE}\"")).replace('S', &format!("\"{SOLVED}\""));
            assert_eq!(classifier.contents(json.as_bytes(), &Name::default(), Position::Top), expected, "{text}");
        }
    }
}
