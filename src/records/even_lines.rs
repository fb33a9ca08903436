//! A plain file whose records seem to be one 9x9 grid on each line, so that each has a known place.

use std::ops::Range;

use crate::error::Error;
use crate::grid::{CELLS, Plain};
use crate::io::{Region, Window};

pub(crate) struct EvenLines {
    /// It starts with the first record.
    pub region: Region,
    pub has_crlf: bool,
}

impl EvenLines {
    #[inline(always)]
    pub fn length(&self) -> usize {
        CELLS + 1 + usize::from(self.has_crlf)
    }

    /// How many such lines the file has room for.
    pub fn count(&self) -> u64 {
        self.region.len() / self.length() as u64
    }

    pub fn offset_of(&self, line: u64) -> u64 {
        line * self.length() as u64
    }

    pub fn view<'w>(&self, lines: &Range<u64>, window: &'w mut Window) -> Result<&'w [u8], Error> {
        self.region.view(self.offset_of(lines.start)..self.offset_of(lines.end), window)
    }

    /// The bytes before the end of `line`, if it has the end that it should.
    #[inline(always)]
    pub fn grid_in<'l>(&self, line: &'l [u8]) -> Option<&'l Plain> {
        match line.split_first_chunk()? {
            (grid, b"\n" | b"\r\n") => Some(grid),
            _ => None,
        }
    }
}
