//! Refuses a comparison of columns in which "no match" would prove nothing.

use crate::check::{Digits, Entry, MissingDigit};
use crate::error::{Error, ErrorCode};
use crate::grid::BoxShape;
use crate::options::Options;
use crate::setting::Setting;
use crate::text::{counted, thousands};

/// What the rows of one argument came to.
pub struct Side {
    name: &'static str,
    rows: u64,
    /// The index of the first row that is not known to be a grid.
    first_unread: u64,
    digits: Digits,
}

impl Side {
    pub fn new(name: &'static str, rows: usize) -> Side {
        Side { name, rows: rows as u64, first_unread: 0, digits: Digits::default() }
    }

    /// Takes the next rows that are grids, and their digits.
    pub fn add(&mut self, entries: &[Entry], digits: Digits) {
        for entry in entries {
            if entry.record == self.first_unread {
                self.first_unread += 1;
            }
        }
        self.digits.merge(digits);
    }

    fn unread(&self) -> u64 {
        self.rows - self.digits.grids()
    }

    /// In a column of prompts such as `Solve: 0043…`, every row would seem to be one of a kind.
    pub fn require_most_rows(&self, shape: BoxShape, options: &Options) -> Result<(), Error> {
        if 2 * self.unread() > self.rows { Err(self.unreadable(shape, options)) } else { Ok(()) }
    }

    /// A row of a reference that cannot be read may be the very one that matches.
    pub fn require_all_rows(&self, shape: BoxShape, options: &Options) -> Result<(), Error> {
        if self.unread() > 0 { Err(self.unreadable(shape, options)) } else { Ok(()) }
    }

    fn unreadable(&self, shape: BoxShape, options: &Options) -> Error {
        let message = format!(
            "{} of {} of `{}` cannot be read as {} grids, the first at index {}, so a match could go unseen; \
             drop those rows, give bare grids, or use an offset such as {} if each number is its digit plus a constant",
            thousands(self.unread()),
            counted(self.rows, "row"),
            self.name,
            shape.size(),
            self.first_unread,
            options.word(Setting::Offset(1))
        );
        Error::new(ErrorCode::Incomparable, message)
    }

    pub fn require_digits_of(&self, other: &Side) -> Result<(), Error> {
        let Some(MissingDigit { digit, grids, .. }) = self.digits.missing_from(other.digits) else { return Ok(()) };
        let message = format!(
            "`{}` uses the digit {digit} and the {} of `{}` never do, so their digits seem to be numbered \
             differently, which would hide any match; an offset applies to both, so subtract it from the one \
             that has it instead",
            other.name,
            counted(grids, "grid"),
            self.name
        );
        Err(Error::new(ErrorCode::Incomparable, message))
    }
}
