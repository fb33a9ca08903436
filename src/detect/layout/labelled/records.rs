//! Groups the items of a text into records.

use std::iter::Peekable;

use super::LabelledLayout;
use super::items::{Content, Item, Items};
use super::names::{Label, stem};
use crate::detect::columns::Name;
use crate::detect::grids::read_leniently;
use crate::detect::layout::turns::{has_blanks, is_answer_to};
use crate::grid::Reading;

/// A record ends after so many grids, even if no name has come again.
const MOST_ITEMS: usize = 64;

/// What an item is to its record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Field(usize),
    /// A field that the first records lacked.
    LateField,
    /// It has no name, or tells of a failure, and so is a record by itself.
    Alone,
}

pub struct Records<'t, 'l> {
    layout: &'l LabelledLayout,
    items: Peekable<Items<'t, 'l>>,
    record: Vec<(Part, Item<'t>)>,
}

impl<'t, 'l> Records<'t, 'l> {
    pub fn new(text: &'t [u8], layout: &'l LabelledLayout) -> Records<'t, 'l> {
        let items = Items::new(text, false, layout.spelling, &layout.expected).peekable();
        Records { layout, items, record: Vec::new() }
    }

    /// The items of the next record. It is empty at the end of the text.
    pub fn next_record(&mut self) -> &[(Part, Item<'t>)] {
        self.record.clear();
        while let Some(item) = self.items.peek()
            && let Some(part) = self.layout.part_in(&self.record, item)
            && let Some(item) = self.items.next()
        {
            self.record.push((part, item));
        }
        &self.record
    }
}

impl LabelledLayout {
    /// What `item` is to the record that has these items so far. `None` if it starts the next one.
    fn part_in(&self, record: &[(Part, Item<'_>)], item: &Item<'_>) -> Option<Part> {
        let part = self.part_of(item);
        let Some((last_part, last)) = record.last() else {
            let is_solution = self.is_in_turn && item.value().is_some_and(|value| !has_blanks(value, self.spelling));
            return Some(if is_solution && part == Part::Field(0) { Part::Field(1) } else { part });
        };
        if self.is_in_turn && part == Part::Field(0) {
            let is_answer = *last_part == Part::Field(0) && is_answer_to(last.value()?, item.value()?, self.spelling);
            return is_answer.then_some(Part::Field(1));
        }
        // A solution that lost its puzzle does not take the next one, which would put every later record out of step.
        if self.is_ordered && part == Part::Field(0) && matches!(last_part, Part::Field(1..)) && !self.agree(last, item)
        {
            return None;
        }
        let is_same = |(other_part, other): &(Part, Item<'_>)| match part {
            Part::LateField => other.name.map(|name| name.text) == item.name.map(|name| name.text),
            _ => *other_part == part,
        };
        let is_apart = part == Part::Alone || *last_part == Part::Alone || record.len() == MOST_ITEMS;
        (!is_apart && !record.iter().any(is_same)).then_some(part)
    }

    /// Whether both are grids, and no cell has a different digit in each.
    fn agree(&self, one: &Item<'_>, other: &Item<'_>) -> bool {
        let [one, other] = [one, other].map(|item| Some(read_leniently(item.value()?, self.spelling).0));
        let [Some(Reading::Grid(one)), Some(Reading::Grid(other))] = [one, other] else { return false };
        one.cells.iter().zip(&other.cells).all(|(&one, &other)| one == other || one == 0 || other == 0)
    }

    fn part_of(&self, item: &Item<'_>) -> Part {
        match (&item.content, item.name) {
            (Content::Failure(_), _) => Part::Alone,
            (_, Some(name)) if self.has_columns => self.column_of(name).map_or(Part::LateField, Part::Field),
            (_, None) if self.has_columns => Part::Alone,
            // A `solution` after a thousand puzzles alone is no further puzzle.
            (_, Some(name)) if self.column_of(name).is_none() && Name::of(stem(name.text)).is_label() => {
                Part::LateField
            }
            _ => Part::Field(0),
        }
    }

    /// `guess2` is no `guess` if it has a column of its own.
    fn column_of(&self, name: Label<'_>) -> Option<usize> {
        let names = || self.expected.names.iter();
        let exact = names().position(|known| known.text.eq_ignore_ascii_case(name.text));
        exact.or_else(|| names().position(|known| known.is_name_of(name)))
    }
}
