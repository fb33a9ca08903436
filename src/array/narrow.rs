//! Turns a run of numbers into one byte each, in loops that vectorise.

use super::Element;
use crate::grid::Spelling;
use crate::kernel::{Core, Task, prefetch_ahead};

/// What a number becomes that is no digit and no blank.
pub const NO_CELL: u8 = b'~';

/// Gives each cell `b'0'` plus its value, or [`NO_CELL`]. The task returns `false`, and does
/// nothing, for what has no such loop.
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
    fn run<C: Core>(self, _: C) -> bool {
        let Narrow { element, numbers, spelling, cells } = self;
        // Small bounds are exact as floats, and as any integer that they are clamped to.
        let Ok(offset) = i8::try_from(spelling.offset).map(i16::from) else { return false };
        let (lowest, highest, to_cell) =
            (offset, offset + spelling.shape.side() as i16, b'0'.wrapping_sub(offset as u8));
        macro_rules! integers {
            ($type:ty) => {{
                let clamped = |bound: i16| i128::from(bound).clamp(<$type>::MIN.into(), <$type>::MAX.into()) as $type;
                let (first, last) = (clamped(lowest), clamped(highest));
                if i128::from(last) > highest.into() {
                    return false;
                }
                convert(numbers, cells, |bytes| {
                    let number = <$type>::from_le_bytes(bytes);
                    if (number >= first) & (number <= last) { (number as u8).wrapping_add(to_cell) } else { NO_CELL }
                });
            }};
        }
        macro_rules! floats {
            ($type:ty) => {{
                // Adding this leaves no bits for a fraction, and the whole number in the lowest ones.
                let shift = 1.5 / <$type>::EPSILON;
                convert(numbers, cells, |bytes| {
                    let number = <$type>::from_le_bytes(bytes);
                    let is_cell =
                        (number >= lowest.into()) & (number <= highest.into()) & (number + shift - shift == number);
                    if is_cell { ((number + shift).to_bits() as u8).wrapping_add(to_cell) } else { NO_CELL }
                });
            }};
        }
        match element {
            Element::I8 => integers!(i8),
            Element::U8 => integers!(u8),
            Element::I16 => integers!(i16),
            Element::I32 => integers!(i32),
            Element::I64 => integers!(i64),
            // Only where a negative number is no cell can these be read as signed.
            Element::U16 if offset >= 0 => integers!(i16),
            Element::U32 if offset >= 0 => integers!(i32),
            Element::U64 if offset >= 0 => integers!(i64),
            Element::F32 => floats!(f32),
            Element::F64 => floats!(f64),
            _ => return false,
        }
        true
    }
}

#[inline(always)]
fn convert<const N: usize>(numbers: &[u8], cells: &mut [u8], cell: impl Fn([u8; N]) -> u8) {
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
                let values = numbers.chunks(element.size()).map(one);
                let expected: Vec<u8> = values.map(|it| if it == STRAY { NO_CELL } else { b'0' + it }).collect();
                for kernel in Kernel::available() {
                    let mut cells = vec![0; expected.len()];
                    let has_loop = kernel.run(Narrow { element, numbers: &numbers, spelling, cells: &mut cells });
                    assert!(if has_loop { cells == expected } else { offset < 0 }, "{element:?} {offset} {kernel}");
                }
            }
        }
    }
}
