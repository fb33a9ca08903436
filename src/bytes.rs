//! Finds classes of bytes, 64 at a time, with the vectors that every CPU of an architecture has.
//!
//! A *class* is a function that flags lanes: it gives 0xFF for each byte that belongs, and 0 for the rest.
//!
//! ```text
//! text                 a  ,  1  2  ,  b
//! any_of(text, *b",")  00 FF 00 00 FF 00
//! bits                 0  1  0  0  1  0     the first byte is the lowest bit
//! ```

pub(crate) use wide::u8x16 as Lanes;

pub(crate) const BLOCK: usize = 64;

/// Flags the lanes that hold one of `wanted`.
#[inline(always)]
pub(crate) fn any_of<const N: usize>(lanes: Lanes, wanted: [u8; N]) -> Lanes {
    let mut found = Lanes::splat(0);
    for byte in wanted {
        found |= lanes.simd_eq(Lanes::splat(byte));
    }
    found
}

/// Flags the lanes from `least` to `most`.
#[inline(always)]
pub(crate) fn between(lanes: Lanes, least: u8, most: u8) -> Lanes {
    let above = lanes - Lanes::splat(least);
    above.min(Lanes::splat(most - least)).simd_eq(above)
}

/// A bit for each of 16 bytes that `class` flags.
#[inline(always)]
pub(crate) fn bits(bytes: &[u8; 16], class: impl Fn(Lanes) -> Lanes) -> u32 {
    class(Lanes::from_array(*bytes)).to_bitmask()
}

/// A bit for each of the first 64 bytes of `text` that `class` flags.
#[inline(always)]
pub(crate) fn block_bits(text: &[u8], class: impl Fn(Lanes) -> Lanes + Copy) -> u64 {
    #[inline(always)]
    fn whole(block: &[u8; BLOCK], class: impl Fn(Lanes) -> Lanes + Copy) -> u64 {
        let quarters = block.as_chunks().0;
        let [a, b, c, d] = [
            bits(&quarters[0], class),
            bits(&quarters[1], class),
            bits(&quarters[2], class),
            bits(&quarters[3], class),
        ];
        u64::from(a | b << 16) | u64::from(c | d << 16) << 32
    }
    match text.first_chunk() {
        Some(block) => whole(block, class),
        None => {
            let mut padded = [0; BLOCK];
            padded[..text.len()].copy_from_slice(text);
            whole(&padded, class) & ((1 << text.len()) - 1)
        }
    }
}

/// Whether `class` flags any byte of `text`. For a field or a record, this beats a call to `memchr`.
#[inline(always)]
pub(crate) fn has_any(text: &[u8], class: impl Fn(Lanes) -> Lanes + Copy) -> bool {
    let Some(&last) = text.last_chunk() else {
        return short_lanes(text).is_some_and(|lanes| class(lanes).to_bitmask() != 0);
    };
    let flags = |chunk: &[u8; 16]| class(Lanes::from_array(*chunk));
    text.as_chunks().0.iter().fold(flags(&last), |all, chunk| all | flags(chunk)).to_bitmask() != 0
}

/// Fills a vector with the bytes of a text of 1 to 15, and no others. Its two ends overlap, and are repeated as needed.
#[inline(always)]
fn short_lanes(text: &[u8]) -> Option<Lanes> {
    if let Some((&first, &last)) = text.first_chunk::<8>().zip(text.last_chunk::<8>()) {
        return Some(bytemuck::cast([first, last]));
    }
    let (first, last) = match text.first_chunk().zip(text.last_chunk()) {
        Some((&first, &last)) => (u32::from_ne_bytes(first), u32::from_ne_bytes(last)),
        None => {
            let [first, middle, last] = [*text.first()?, text[text.len() / 2], *text.last()?].map(u32::from);
            (first * 0x0101_0101, middle * 0x0101 + last * 0x0101_0000)
        }
    };
    Some(bytemuck::cast([first, last, first, last]))
}

/// The positions of the bytes that a class flags, such as a format's quotes, separators and line
/// ends. A reader looks at these alone, and so jumps over the text between them.
pub(crate) struct Marks<'a, F> {
    text: &'a [u8],
    class: F,
    /// Where the current block starts.
    block: usize,
    /// A bit for each mark of that block that is still to come.
    left: u64,
}

impl<'a, F: Fn(Lanes) -> Lanes + Copy> Marks<'a, F> {
    #[inline(always)]
    pub fn new(text: &'a [u8], start: usize, class: F) -> Self {
        Marks { text, class, block: start, left: block_bits(&text[start..], class) }
    }
}

impl<F: Fn(Lanes) -> Lanes + Copy> Iterator for Marks<'_, F> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.left == 0 {
            self.block += BLOCK;
            self.left = block_bits(self.text.get(self.block..)?, self.class);
        }
        let at = self.block + self.left.trailing_zeros() as usize;
        self.left &= self.left - 1;
        Some(at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_byte_is_found_at_every_length_and_place() {
        for (length, place) in (0..50).flat_map(|length| (0..=length).map(move |place| (length, place))) {
            let text: Vec<u8> = (0..length).map(|at| u8::from(at != place)).collect();
            assert_eq!(has_any(&text, |lanes| any_of(lanes, [0])), place < length);
        }
    }

    #[test]
    fn marks_are_found_at_every_length_and_start() {
        let random = &mut fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let text: Vec<u8> = (0..length).map(|_| *random.choice(b"\0,5:\xFF").unwrap()).collect();
            let start = random.usize(..=length);
            let marks = Marks::new(&text, start, |lanes| any_of(lanes, [0, b',']) | between(lanes, b'0', b'9'));
            assert!(marks.eq((start..length).filter(|&at| b"\0,5".contains(&text[at]))));
        }
    }
}
