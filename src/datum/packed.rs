//! Values one after another in a buffer of bytes, where they can wait in memory or in a file.
//!
//! ```text
//! | variant: 1 byte | length: 4 bytes, little-endian | the value's bytes |
//! ```

use super::Datum;

const NULL: u8 = 0;
const TEXT: u8 = 1;
const JSON: u8 = 2;
const GRID: u8 = 3;
const PLAIN: u8 = 4;

impl Datum<'_> {
    /// Appends it to `out`. The limit on records keeps a value far below 4 GiB.
    #[inline]
    pub fn pack(self, out: &mut Vec<u8>) {
        let (variant, bytes) = match self {
            Datum::Null => (NULL, &[][..]),
            Datum::Text(bytes) => (TEXT, bytes),
            Datum::Json(bytes) => (JSON, bytes),
            Datum::Grid(bytes) => (GRID, bytes),
            Datum::Plain(grid) => (PLAIN, &grid[..]),
        };
        let [a, b, c, d] = (bytes.len() as u32).to_le_bytes();
        out.extend_from_slice(&[variant, a, b, c, d]);
        out.extend_from_slice(bytes);
    }
}

/// The packed values that are still to be read.
#[derive(Clone)]
pub(crate) struct Packed<'a>(pub &'a [u8]);

impl<'a> Iterator for Packed<'a> {
    type Item = Datum<'a>;

    #[inline]
    fn next(&mut self) -> Option<Datum<'a>> {
        let (&[variant, length @ ..], rest) = self.0.split_first_chunk::<5>()?;
        let (bytes, rest) = rest.split_at_checked(u32::from_le_bytes(length) as usize)?;
        self.0 = rest;
        Some(match variant {
            TEXT => Datum::Text(bytes),
            JSON => Datum::Json(bytes),
            GRID => Datum::Grid(bytes),
            PLAIN => Datum::Plain(bytes.try_into().ok()?),
            _ => Datum::Null,
        })
    }
}
