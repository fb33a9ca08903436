//! What a sample shows of one column.

use std::ops::Range;

use super::Meaning;
use crate::grid::likeness::{count_blanks, has_unknown_blanks, is_zero_based, looks_like_grid, other_side};
use crate::grid::spelling::{self, Reading, trim};
use crate::read::batch::Value;
use crate::text::{excerpt, quoted};

/// The longest value that can be a flag or a count.
pub const SHORT: usize = 12;

#[derive(Clone, Debug)]
pub struct Profile {
    pub name: Option<String>,
    pub meaning: Option<Meaning>,
    /// The fields that it spans: one, or 81 where each cell has its own.
    pub fields: Range<usize>,
    /// The records in the sample, whether or not they have this column.
    records: usize,
    /// Of its values, those that look like grids, that have 81 cells, and that read as puzzles.
    pub grids: usize,
    pub exact: usize,
    pub puzzles: usize,
    pub zero_based: usize,
    pub blanks: usize,
    /// Values that are no grids, but hide one: it has unknown blanks, or stands inside an object.
    pub hidden: usize,
    flags: usize,
    /// Values that are no grids, flags or counts.
    others: usize,
    other_sides: Option<(usize, usize)>,
}

impl Profile {
    pub fn new(name: Option<&[u8]>, fields: Range<usize>, records: usize) -> Profile {
        let name = name.map(trim).filter(|name| !name.is_empty());
        // The columns `puzzle_0` to `puzzle_80` hold the puzzle.
        let stem = name.and_then(|name| name.split(|byte| fields.len() > 1 && !byte.is_ascii_alphabetic()).next());
        Profile {
            meaning: stem.and_then(Meaning::of),
            name: name.map(|name| excerpt(name, 200)),
            fields,
            records,
            grids: 0,
            exact: 0,
            puzzles: 0,
            zero_based: 0,
            blanks: 0,
            hidden: 0,
            flags: 0,
            others: 0,
            other_sides: None,
        }
    }

    pub fn observe(&mut self, value: Value<'_>) {
        let text = trim(value.text);
        if looks_like_grid(text) {
            self.grids += 1;
            let reading = spelling::read(text, value.notation);
            self.exact += usize::from(reading.has_81_cells());
            if let Reading::Grid(grid) = reading {
                let blanks = grid.0.iter().filter(|&&digit| digit == 0).count();
                self.blanks += blanks;
                let zero_based = is_zero_based(&grid);
                self.zero_based += usize::from(zero_based);
                self.puzzles += usize::from(blanks > 0 && !zero_based);
                return;
            }
            // A float's `.0` is no pair of blanks.
            self.blanks += count_blanks(text.strip_suffix(b".0").unwrap_or(text));
        } else if text.is_empty() || is_null_word(text) {
            return;
        } else if text.len() <= SHORT {
            self.flags += 1;
            return;
        } else {
            self.others += 1;
            self.hidden += usize::from(has_unknown_blanks(text));
        }
        if let Some(side) = other_side(text) {
            self.other_sides.get_or_insert((side, 0)).1 += 1;
        }
    }

    /// Counts a JSON object, which is never a grid itself.
    pub fn observe_object(&mut self, holds_grids: bool) {
        self.others += 1;
        self.hidden += usize::from(holds_grids);
    }

    /// Whether `count` values are most of the sample's.
    pub fn is_most(&self, count: usize) -> bool {
        count > 0 && 2 * count >= self.records
    }

    pub fn is_all(&self, count: usize) -> bool {
        count == self.records
    }

    pub fn holds_grids(&self) -> bool {
        self.is_most(self.grids) || (self.grids > 0 && matches!(self.meaning, Some(Meaning::Role(_))))
    }

    /// Whether the user should hear that this column was left out.
    pub fn may_hold_grids(&self) -> bool {
        self.holds_grids() || self.is_most(self.hidden) || (self.grids > 0 && self.meaning == Some(Meaning::Prediction))
    }

    /// Such a column may have a role's name and mean something else: `clues`, `Solved`.
    pub fn holds_only_flags(&self) -> bool {
        self.flags > 0 && self.others == 0 && self.grids == 0
    }

    /// The side of its grids, if they are not 9x9.
    pub fn other_side(&self) -> Option<usize> {
        self.other_sides.filter(|&(_, count)| self.is_most(count)).map(|(side, _)| side)
    }

    /// Its name in reports.
    pub fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!("#{}", self.fields.start + 1))
    }

    /// Its name in messages.
    pub fn mention(&self) -> String {
        self.name.as_ref().map_or_else(|| self.label(), quoted)
    }
}

/// What programs and spreadsheets write where they have no value.
pub fn is_null_word(text: &[u8]) -> bool {
    const WORDS: [&str; 19] = [
        "none", "null", "nan", "na", "n/a", "<na>", "inf", "error", "[]", "#n/a", "#num!", "#value!", "#ref!",
        "#div/0!", "#name?", "#null!", "#spill!", "#calc!", "#error!",
    ];
    WORDS.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(text))
}
