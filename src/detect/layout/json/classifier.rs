//! The words for what a value in a JSON document holds, and the sizes of grid that are looked for.

use super::Container;
use crate::detect::grids::{search, shortest_grid};
use crate::detect::{Purpose, Request};
use crate::grid::{Notation, Spelling, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    Nothing,
    /// One grid by itself, however damaged.
    Grid,
    /// A grid among words, or in a chat.
    Words,
    /// An object or a row that has grids in its fields.
    Record,
    /// Its items, or the values of its members, are records.
    Collection(Container),
    /// The records lie further down.
    Containers,
}

impl Contents {
    pub fn has_collections(self) -> bool {
        matches!(self, Contents::Collection(_) | Contents::Containers)
    }
}

/// Where a value stands. `["0043…", "8643…"]` is a collection as a member, and one record as an item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    Top,
    Member,
    Item,
}

/// Says what the values of one document hold.
pub struct Classifier<'a> {
    pub(super) request: Request<'a>,
    /// One for each size that the grids may have. Collections may differ in size.
    pub(super) spellings: Vec<Spelling>,
    pub(super) shortest_grid: usize,
}

impl<'a> Classifier<'a> {
    pub fn new(request: Request<'a>) -> Classifier<'a> {
        let spellings = request.spellings();
        let shortest = spellings.iter().map(|spelling| shortest_grid(spelling.shape)).min().unwrap_or(0);
        // `8.64E+80` is what a spreadsheet leaves of a grid.
        Classifier { request, spellings, shortest_grid: shortest.min("6E+80".len()) }
    }

    pub(super) fn is_score(&self) -> bool {
        self.request.purpose == Purpose::Score
    }

    /// Whether there is a grid anywhere in `text`, even in a key.
    pub fn finds_grid(&self, text: &[u8]) -> bool {
        self.spellings.iter().any(|&spelling| search(Value { text, notation: Notation::List }, spelling).is_some())
    }
}
