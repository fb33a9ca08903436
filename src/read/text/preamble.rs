//! Passes over comments at the start of a text that are too long for detection to see past.

use super::head;
use crate::detect::layout::{Extent, leading_comments};
use crate::detect::{Refusal, Request};
use crate::error::Error;
use crate::io::Text;
use crate::lines::count_line_ends;
use crate::records::Layout;

/// The lines that were passed over. Detection counts lines from the first that it sees.
#[derive(Clone, Copy)]
pub struct Preamble(u64);

impl Preamble {
    pub fn skip(text: &mut Text<'_>, request: Request<'_>) -> Preamble {
        let (mut lines, mut bytes) = (0, 0);
        loop {
            let head = head::of(&mut text.stream, head::FIRST_LENGTH);
            let length = if head.extent == Extent::Partial { leading_comments(head, request) } else { 0 };
            if 2 * length < head::FIRST_LENGTH {
                break;
            }
            (lines, bytes) = (lines + count_line_ends(&head.text[..length]), bytes + length as u64);
            text.stream.skip(length);
        }
        if bytes > 0 {
            text.region = text.region.take().map(|region| region.after(bytes));
        }
        Preamble(lines)
    }

    pub fn add_to(self, layout: &mut Layout) {
        layout.opening.counts.lines += self.0;
        layout.opening.counts.skipped += self.0;
        for grid in &mut layout.other_grids {
            grid.place.line = grid.place.line.map(|line| line + self.0);
        }
    }

    pub fn place(self, refusal: Refusal) -> Refusal {
        match refusal {
            Refusal::Failed(error) => Refusal::Failed(Error { line: error.line.map(|line| line + self.0), ..error }),
            other => other,
        }
    }
}
