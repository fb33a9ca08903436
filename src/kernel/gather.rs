//! Lifts the cells of a grid out of the text between them.
//!
//! Each step loads one vector of text, shuffles its cells to the front, and stores the whole vector. The next step's
//! store starts where those cells end, and overwrites the rest.
//!
//! ```text
//! text      5 , 3 , 4 , 6 , 7 , 8 , 9 , 1 , | 2 , 6 , 7 , …
//! step 1    5 3 4 6 7 8 9 1 . . . . . . . .
//! step 2                    2 6 7 …
//! ```

/// How far past the last cell a gather may read in the text, and write in its output.
pub(crate) const GATHER_REACH: usize = 64;

/// The places of some cells in a text, and the shuffles that collect them.
#[derive(Clone)]
pub(crate) struct Gather {
    pub(super) places: Vec<usize>,
    /// For AVX2 and NEON, which shuffle 16 bytes at a time.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    narrow: Vec<Shuffle<16>>,
    /// For AVX-512.
    #[cfg(target_arch = "x86_64")]
    pub(super) wide: Vec<Shuffle<64>>,
}

/// One step, on vectors of `N` bytes.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[derive(Clone)]
pub(super) struct Shuffle<const N: usize> {
    /// Where its load starts in the text, and its store in the output.
    from: usize,
    to: usize,
    /// For each lane of the store, the lane of the load that it takes.
    lanes: [u8; N],
}

impl Gather {
    /// `places` must rise.
    pub fn new(places: Vec<usize>) -> Gather {
        Gather {
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            narrow: Shuffle::all_for(&places),
            #[cfg(target_arch = "x86_64")]
            wide: Shuffle::all_for(&places),
            places,
        }
    }

    pub fn cells(&self) -> usize {
        self.places.len()
    }

    /// Collects the cells with the 16-byte shuffle of `core`.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    #[inline(always)]
    pub(super) fn by_narrow_shuffles(&self, core: impl super::Core, text: &[u8], cells: &mut [u8]) {
        for step in &self.narrow {
            step.apply(
                text,
                cells,
                #[inline(always)]
                |bytes, lanes| core.shuffle(bytes, lanes),
            );
        }
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
impl<const N: usize> Shuffle<N> {
    fn all_for(places: &[usize]) -> Vec<Shuffle<N>> {
        let (mut shuffles, mut to) = (Vec::new(), 0);
        while let Some(&from) = places.get(to) {
            let count = places[to..].iter().take_while(|&&place| place < from + N).count();
            let lanes = std::array::from_fn(|lane| if lane < count { (places[to + lane] - from) as u8 } else { 0 });
            shuffles.push(Shuffle { from, to, lanes });
            to += count;
        }
        shuffles
    }

    /// Takes the step, with `shuffle` as the instruction.
    #[inline(always)]
    pub fn apply(&self, text: &[u8], cells: &mut [u8], shuffle: impl Fn([u8; N], [u8; N]) -> [u8; N]) {
        let mut loaded = [0; N];
        loaded.copy_from_slice(&text[self.from..self.from + N]);
        cells[self.to..self.to + N].copy_from_slice(&shuffle(loaded, self.lanes));
    }
}
