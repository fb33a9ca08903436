//! Turns a run of numbers into cells of one byte each, in loops that vectorise.

use std::convert::identity;

use super::Element;
use crate::grid::Spelling;
use crate::kernel::{Core, Task, prefetch_ahead};

/// What a number becomes that is no digit and no blank.
pub const NO_CELL: u8 = b'~';

/// Gives each cell `b'0'` plus its value, or [`NO_CELL`]. The task returns `false` if it cannot,
/// as for an integer outside 0 to 127, and the numbers must then be read one by one.
pub struct Narrow<'a> {
    pub element: Element,
    /// Little-endian, with an element for each cell.
    pub numbers: &'a [u8],
    pub spelling: Spelling,
    pub cells: &'a mut [u8],
}

impl Task for Narrow<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<C: Core>(self, core: C) -> bool {
        let Narrow { element, numbers, spelling, cells } = self;
        // With so small an offset, no number up to 127 wraps round into a cell.
        let Ok(offset) = i8::try_from(spelling.offset) else { return false };
        let side = spelling.shape.side() as u8;
        let cell = |number: u8| {
            let value = number.wrapping_sub(offset as u8);
            if value <= side { b'0' + value } else { NO_CELL }
        };
        // The instruction set may have a loop of its own for 64-bit integers. It says how many it has done.
        let done = if matches!(element, Element::I64 | Element::U64) { core.pack_words(numbers, cells) } else { 0 };
        // Numbers are cut to their lowest byte, which is twice as fast as comparing each. All of
        // their bits together then show whether that lost anything, signed or not.
        macro_rules! lowest_bytes {
            ($type:ty, $finish:expr) => {{
                let mut bits = 0;
                convert(&numbers[8 * done..], &mut cells[done..], |bytes| {
                    bits |= <$type>::from_le_bytes(bytes);
                    $finish(<$type>::from_le_bytes(bytes) as u8)
                });
                bits < 128
            }};
        }
        macro_rules! floats {
            ($type:ty) => {{
                // Adding this leaves no bits for a fraction, and the whole number in the lowest ones.
                let shift = 1.5 / <$type>::EPSILON;
                let (lowest, highest) = (<$type>::from(offset), <$type>::from(offset) + <$type>::from(side));
                convert(numbers, cells, |bytes| {
                    let number = <$type>::from_le_bytes(bytes);
                    let is_cell = (number >= lowest) & (number <= highest) & (number + shift - shift == number);
                    // One less than the blank is no cell.
                    if is_cell { (number + shift).to_bits() as u8 } else { (offset as u8).wrapping_sub(1) }
                });
                true
            }};
        }
        let is_exact = match element {
            Element::I8 | Element::U8 => return lowest_bytes!(u8, cell),
            Element::I16 | Element::U16 => lowest_bytes!(u16, identity),
            Element::I32 | Element::U32 => lowest_bytes!(u32, identity),
            Element::I64 | Element::U64 => lowest_bytes!(u64, identity),
            Element::F32 => floats!(f32),
            Element::F64 => floats!(f64),
            _ => return false,
        };
        cells.iter_mut().for_each(|number| *number = cell(*number));
        is_exact
    }
}

/// Makes a cell of each number of `N` bytes, and prefetches the numbers that come next.
#[inline(always)]
fn convert<const N: usize>(numbers: &[u8], cells: &mut [u8], mut cell: impl FnMut([u8; N]) -> u8) {
    const PIECE: usize = 512;
    for (piece, cells) in numbers.chunks(PIECE).zip(cells.chunks_mut(PIECE / N)) {
        (0..piece.len().div_ceil(64)).for_each(|line| prefetch_ahead(piece, 64 * line));
        for (out, &number) in cells.iter_mut().zip(piece.as_chunks().0) {
            *out = cell(number);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{BoxShape, STRAY};
    use crate::kernel::Kernel;

    #[test]
    fn every_loop_agrees_with_reading_one_number() {
        use Element::*;
        let edges = [0, 1 << 7, 1 << 8, 1 << 15, 1 << 16, 1 << 23, 1 << 31, 1 << 32, 1 << 52, i64::MAX];
        let near = edges.into_iter().flat_map(|edge: i64| (-30..30).map(move |step| edge.wrapping_add(step)));
        let floats = || {
            let odd = [f64::NAN, f64::INFINITY, -0.0, 1e-30, 4.5, 7.000_001, 6.999_999, 1e30];
            near.clone().map(|number| number as f64).chain(odd)
        };
        for element in [I8, I16, I32, I64, U8, U16, U32, U64, F32, F64] {
            let numbers: Vec<u8> = match element {
                F32 => floats().flat_map(|number| (number as f32).to_le_bytes()).collect(),
                F64 => floats().flat_map(f64::to_le_bytes).collect(),
                _ => near.clone().flat_map(|number| number.to_le_bytes().into_iter().take(element.size())).collect(),
            };
            for (offset, side) in [(0, 9), (1, 9), (-1, 9), (120, 25), (-128, 4), (-20, 16)] {
                let spelling = Spelling { offset, ..Spelling::of(BoxShape::of_side(side).unwrap()) };
                let one = |bytes| element.read(bytes, false).whole().map_or(STRAY, |it| spelling.number(it.into()));
                // Each number stands in a run of zeros that is long enough for the vector loops.
                for (nth, number) in numbers.chunks(element.size()).enumerate() {
                    let (mut run, mut cells) = (vec![0; 81 * number.len()], [0; 81]);
                    run[nth % 81 * number.len()..][..number.len()].copy_from_slice(number);
                    let expected = if one(number) == STRAY { NO_CELL } else { b'0' + one(number) };
                    let is_small = element.read(number, false).whole().is_some_and(|it| (0..128).contains(&it));
                    for kernel in Kernel::available() {
                        let is_done = kernel.run(Narrow { element, numbers: &run, spelling, cells: &mut cells });
                        assert!(
                            if is_done { cells[nth % 81] == expected } else { !is_small },
                            "{element:?} {number:?}"
                        );
                    }
                }
            }
        }
    }
}
