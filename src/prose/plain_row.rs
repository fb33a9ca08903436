//! The scanner's fast path: a line that is one row of digits, with no room for a label or a word.

/// The longest row whose cells are one digit each.
const MOST_CELLS: usize = 9;

/// `5 3 4 | 6 7 8 | 9 1 2`, `[5, 3, 4, 6, 7, 8, 9, 1, 2],` or `534678912`.
pub struct PlainRow {
    digits: [u8; MOST_CELLS],
    length: usize,
    /// It is one group of digits, or a bracket closes after it.
    pub ends_item: bool,
}

impl PlainRow {
    /// `None` leaves the line to the scanner.
    #[inline]
    pub fn of(line: &[u8], side: usize) -> Option<PlainRow> {
        let mut row = PlainRow { digits: [0; MOST_CELLS], length: 0, ends_item: false };
        // How many digits follow another with nothing between them.
        let (mut joined, mut previous) = (0, b' ');
        for &byte in line {
            if byte.is_ascii_digit() {
                *row.digits.get_mut(row.length)? = byte;
                row.length += 1;
                joined += usize::from(previous.is_ascii_digit());
            } else if byte == b']' && row.length == side {
                row.ends_item = true;
            } else {
                // Two commas have an empty cell between them.
                let is_separator = matches!(byte, b' ' | b'|' | b'[') || (byte == b',' && previous != b',');
                if !is_separator {
                    return None;
                }
            }
            previous = byte;
        }
        let is_one_group = joined + 1 == side;
        row.ends_item |= is_one_group;
        (row.length == side && (joined == 0 || is_one_group)).then_some(row)
    }

    pub fn digits(&self) -> &[u8] {
        &self.digits[..self.length]
    }
}
