//! The state of one search: for each digit and band, the cells where the digit may still go.
//!
//! A band is a 32-bit word. Its three rows take ten bits each: nine cells, and a spare bit that
//! catches carries, so that one addition serves all three rows.
//!
//! ```text
//! bit    31 30   29      28..20   19      18..10   9       8..0
//!      | unused | spare | row 2 | spare | row 1  | spare | row 0 |    Column 0 is a row's lowest bit.
//! ```

use crate::grid::{CELLS, low_bits};

pub const ROW_STRIDE: u32 = 10;

/// The first cell of each row.
pub const ROW_STARTS: u32 = 1 | 1 << ROW_STRIDE | 1 << (2 * ROW_STRIDE);

/// All 27 cells.
pub const BAND: u32 = 0x1FF * ROW_STARTS;

#[derive(Clone, Copy)]
pub struct Node {
    /// By digit, and then by band.
    pub candidates: [[u32; 3]; 9],
    /// Cells that are known to have one candidate.
    pub lone: [u32; 3],
}

impl Node {
    #[inline(always)]
    pub fn of(puzzle: &[u8; CELLS]) -> Node {
        // For each band, the cells whose digit has bit 0 set, those with bit 1, and so on.
        let mut planes = [[0; 4]; 3];
        for (row, cells) in puzzle.as_chunks::<9>().0.iter().enumerate() {
            let [first @ .., last] = *cells;
            for (bit, plane) in planes[row / 3].iter_mut().enumerate() {
                let eight = low_bits(u64::from_le_bytes(first) >> bit);
                *plane |= (u32::from(eight) | u32::from(last >> bit & 1) << 8) << (ROW_STRIDE * (row % 3) as u32);
            }
        }
        let mut node = Node { candidates: [[0; 3]; 9], lone: [0; 3] };
        for (band, planes) in planes.into_iter().enumerate() {
            node.lone[band] = planes[0] | planes[1] | planes[2] | planes[3];
            for (digit, bands) in (1..).zip(&mut node.candidates) {
                let clues = (0..4)
                    .fold(BAND, |cells, bit| cells & if digit >> bit & 1 == 1 { planes[bit] } else { !planes[bit] });
                bands[band] = clues | (BAND & !node.lone[band]);
            }
        }
        node
    }

    /// The grid of a node that has one candidate in each cell.
    pub fn solution(&self) -> [u8; CELLS] {
        let mut grid = [0; CELLS];
        for (band, rows) in grid.as_chunks_mut::<27>().0.iter_mut().enumerate() {
            // The cells whose digit has bit 0 set, those with bit 1, and so on.
            let mut planes = [0; 4];
            for (digit, bands) in (1..).zip(&self.candidates) {
                for (bit, plane) in planes.iter_mut().enumerate() {
                    *plane |= bands[band] * (digit >> bit & 1);
                }
            }
            for (row, cells) in (0..).zip(rows.as_chunks_mut::<9>().0) {
                let bytes = |bit: usize| BITS_AS_BYTES[usize::from((planes[bit] >> (ROW_STRIDE * row)) as u8)] << bit;
                let eight = bytes(0) | bytes(1) | bytes(2) | bytes(3);
                cells[..8].copy_from_slice(&eight.to_le_bytes());
                // A row adds up to 45, and this product has the sum of the eight bytes in its highest.
                cells[8] = 45 - (eight.wrapping_mul(u64::MAX / 0xFF) >> 56) as u8;
            }
        }
        grid
    }
}

/// For eight bits, eight bytes that are 0 or 1.
static BITS_AS_BYTES: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 1;
    while bits < 256 {
        table[bits] = table[bits >> 1] << 8 | bits as u64 & 1;
        bits += 1;
    }
    table
};
