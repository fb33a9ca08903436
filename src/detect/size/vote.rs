//! One pass over the start of an input, which counts cells and so needs no size to read them by.

use crate::grid::{BoxShape, whole_number};
use crate::lines::lines;

/// Enough for some records of any size, in any spelling.
const MOST_READ: usize = 64 << 10;

/// A record may have up to three grids that follow each other, and a few more numbers such as its id.
const MOST_GRIDS: usize = 3;
const MOST_OTHER_NUMBERS: usize = 3;

/// The sizes that something in a text has the length of.
#[derive(Default)]
pub(crate) struct SizeVote {
    sizes: Vec<BoxShape>,
    /// The numbers and blanks since the last word or quote, on this line and those before it.
    numbers: usize,
    /// How many lines with `row_length` cells follow each other.
    rows: usize,
    row_length: usize,
}

impl SizeVote {
    pub fn of(texts: &[impl AsRef<[u8]>]) -> SizeVote {
        let (mut vote, mut room) = (SizeVote::default(), MOST_READ);
        for text in texts.iter().map(AsRef::as_ref) {
            let text = &text[..text.len().min(room)];
            room -= text.len();
            // In a JSON string, the rows of a grid end in `\n`.
            for line in lines(text).flat_map(|line| line.text.split(|&byte| byte == b'\\')) {
                vote.add_line(line.strip_prefix(b"n").unwrap_or(line));
                if vote.sizes.contains(&BoxShape::CLASSIC) {
                    return vote;
                }
            }
            vote.end_numbers();
        }
        vote
    }

    /// The sizes to try, in rounds. A round is tried only if no size before it fits most records.
    pub fn rounds(&self) -> Vec<Vec<BoxShape>> {
        let others = BoxShape::USUAL.into_iter().filter(|&shape| shape != BoxShape::CLASSIC);
        let (voted, unvoted): (Vec<_>, Vec<_>) = others.partition(|shape| self.sizes.contains(shape));
        if self.sizes.contains(&BoxShape::CLASSIC) {
            return vec![vec![BoxShape::CLASSIC], [voted, unvoted].concat()];
        }
        vec![voted, vec![BoxShape::CLASSIC], unvoted]
    }

    fn add_line(&mut self, line: &[u8]) {
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-*?+".contains(byte);
        let (mut numbers, mut symbols, numbers_before) = (0, 0, self.numbers);
        for field in line.split(|&byte| byte == b'"') {
            for word in field.split(|byte| !is_in_word(byte)).filter(|word| !word.is_empty()) {
                // `4312213434211243`. A 9x9 puzzle may have any letter for a blank.
                self.add(|shape| word.len() == shape.cells() && (shape == BoxShape::CLASSIC || is_symbols(word)));
                if word.len() <= 2 || whole_number(word).is_some_and(|number| number < 100) {
                    self.numbers += 1;
                    numbers += 1;
                } else {
                    self.end_numbers();
                }
                symbols += if is_symbols(word) { word.len() } else { 0 };
            }
        }
        // `17,4,3,1,2,…`: a line that has a whole grid is a record of its own.
        if numbers_before == 0 && numbers > BoxShape::LARGEST_SIDE {
            self.end_numbers();
        } else if numbers > 0 {
            self.add(|shape| is_about_grids(numbers, shape));
        }
        if line.iter().any(u8::is_ascii_alphanumeric) {
            self.add_row(if BoxShape::of_side(numbers).is_some() { numbers } else { symbols });
        }
    }

    /// `[[4, 3, 1, 2], [2, 1, 3, 4], …`, on one line or many.
    fn end_numbers(&mut self) {
        let numbers = std::mem::take(&mut self.numbers);
        self.add(|shape| is_about_grids(numbers, shape));
    }

    /// `4 3 | 1 2` on each of four lines.
    fn add_row(&mut self, length: usize) {
        self.rows = if length == self.row_length { self.rows + 1 } else { 1 };
        self.row_length = length;
        let rows = self.rows;
        self.add(|shape| length == shape.side() && rows == shape.side());
    }

    fn add(&mut self, fits: impl Fn(BoxShape) -> bool) {
        for shape in BoxShape::USUAL {
            if fits(shape) && !self.sizes.contains(&shape) {
                self.sizes.push(shape);
            }
        }
    }
}

/// Whether `word` could be cells. Small letters are likelier a word.
fn is_symbols(word: &[u8]) -> bool {
    word.iter().all(|byte| !byte.is_ascii_lowercase() || *byte == b'x')
}

fn is_about_grids(numbers: usize, shape: BoxShape) -> bool {
    (1..=MOST_GRIDS).contains(&(numbers / shape.cells())) && numbers % shape.cells() <= MOST_OTHER_NUMBERS
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{PUZZLE, grouped, nested};

    #[test]
    fn the_first_round_has_the_size_of_the_grids_alone() {
        let small = "4312213434211243";
        let large: Vec<String> = (0..256).map(|cell| (cell % 16 + 1).to_string()).collect();
        for (text, side) in [
            (format!("puzzle,solution\n{small},{small}\n"), 4),
            (format!("7,{}\n8,{0}\n", grouped(small, 1, ",")), 4),
            (grouped(small, 4, "\n"), 4),
            (format!(r#"{{"question": "Solve:\n{}\n"}}"#, grouped(small, 4, r"\n")), 4),
            (format!(r#"{{"grid": [{}]}}"#, large.join(", ")), 16),
            (format!("{small},{PUZZLE}"), 9),
            (nested(PUZZLE), 9),
            (grouped(PUZZLE, 9, "\n"), 9),
        ] {
            assert_eq!(SizeVote::of(&[text.as_bytes()]).rounds()[0], [BoxShape::of_side(side).unwrap()], "{text}");
        }
    }
}
