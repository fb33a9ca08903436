//! Fixed bytes with cells at fixed places, such as `1,2,3,…`, an indented list or a drawn box.

use crate::grid::{BLANKS, Grid};
use crate::kernel::{Core, GATHER_REACH, Gather};

/// So many bytes are compared at a time. A pattern is padded to a multiple of it.
const BLOCK: usize = 64;

/// A longer spelling of one grid is too odd to be worth a template.
const LONGEST: usize = 64 << 10;

/// The blanks that may stand in a pattern's cells. A dash never may: it can be part of a drawn rule.
#[derive(Clone, Copy)]
pub enum Blanks {
    /// For cells that are JSON numbers.
    Zero,
    ZeroOrDot,
}

/// Some text, with holes where its cells were.
#[derive(Clone, Default)]
pub struct CellPattern {
    /// For each byte, the least that it may be, and by how much it may exceed that.
    least: Vec<u8>,
    leeway: Vec<u8>,
    holes: Vec<usize>,
}

impl CellPattern {
    /// `grid` is what the general reader made of `text`. There is a pattern only if the cells of
    /// that grid are the only digits and blanks in the text. With `has_rules`, its dashes are no blanks.
    pub fn of(text: &[u8], grid: &Grid, blanks: Blanks, has_rules: bool) -> Option<CellPattern> {
        // The range from `.` also has `/`, which no kernel passes.
        let cells = match blanks {
            Blanks::Zero => b'0'..=b'9',
            Blanks::ZeroOrDot => b'.'..=b'9',
        };
        let is_hole = |byte: &u8| cells.contains(byte) && *byte != b'/';
        let is_other_blank = |byte: &u8| BLANKS.contains(byte) && !is_hole(byte) && !has_rules;
        let values = text.iter().filter(|byte| is_hole(byte)).map(|byte| byte.saturating_sub(b'0'));
        if text.len() > LONGEST || text.iter().any(is_other_blank) || !values.eq(grid.cells.iter().copied()) {
            return None;
        }
        let (least, leeway) = text
            .iter()
            .map(|byte| if is_hole(byte) { (*cells.start(), cells.end() - cells.start()) } else { (*byte, 0) })
            .unzip();
        Some(CellPattern { least, leeway, holes: (0..text.len()).filter(|&at| is_hole(&text[at])).collect() })
    }

    /// A grid that is its cells and no more. The kernel judges all of its bytes.
    pub fn plain(cells: usize) -> CellPattern {
        CellPattern { least: vec![0; cells], leeway: vec![u8::MAX; cells], holes: (0..cells).collect() }
    }

    pub(super) fn push_text(&mut self, text: &[u8]) {
        self.least.extend_from_slice(text);
        self.leeway.resize(self.least.len(), 0);
    }

    pub(super) fn push_cells(&mut self, cells: &CellPattern) {
        self.holes.extend(cells.holes.iter().map(|hole| self.least.len() + hole));
        self.least.extend_from_slice(&cells.least);
        self.leeway.extend_from_slice(&cells.leeway);
    }

    /// Its text, if it has no holes.
    pub(super) fn as_text(&self) -> Option<&[u8]> {
        self.holes.is_empty().then_some(&self.least)
    }
}

/// A pattern in the form that vectors compare and shuffle.
#[derive(Clone)]
pub struct Matcher {
    pub length: usize,
    blocks: Vec<Block>,
    gather: Gather,
}

#[derive(Clone)]
#[repr(align(64))]
struct Block {
    least: [u8; BLOCK],
    leeway: [u8; BLOCK],
}

impl Matcher {
    pub fn new(pattern: CellPattern) -> Matcher {
        let block = |(least, leeway): (&[u8], &[u8])| Block {
            least: std::array::from_fn(|at| least.get(at).copied().unwrap_or(0)),
            leeway: std::array::from_fn(|at| leeway.get(at).copied().unwrap_or(u8::MAX)),
        };
        let blocks = pattern.least.chunks(BLOCK).zip(pattern.leeway.chunks(BLOCK)).map(block).collect();
        Matcher { length: pattern.least.len(), blocks, gather: Gather::new(pattern.holes) }
    }

    pub fn cells(&self) -> usize {
        self.gather.cells()
    }

    /// Whether `text` starts with the pattern, and goes on for as far as the vectors reach.
    #[inline(always)]
    pub fn fits(&self, text: &[u8]) -> bool {
        if text.len() < self.length + GATHER_REACH {
            return false;
        }
        // No short circuit, so that the loops vectorise.
        let mut excess = [0_u8; BLOCK];
        for (bytes, Block { least, leeway }) in text.as_chunks::<BLOCK>().0.iter().zip(&self.blocks) {
            for lane in 0..BLOCK {
                excess[lane] |= bytes[lane].wrapping_sub(least[lane]).saturating_sub(leeway[lane]);
            }
        }
        excess == [0; BLOCK]
    }

    /// Copies the cells of a text that fits.
    #[inline(always)]
    pub fn gather<C: Core>(&self, core: C, text: &[u8], cells: &mut [u8]) {
        core.gather(&self.gather, text, cells);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{PUZZLE, SOLVED, grid};

    fn list(cells: &str) -> Vec<u8> {
        format!("[{}]", cells.chars().map(String::from).collect::<Vec<_>>().join(", ")).into_bytes()
    }

    #[test]
    fn a_pattern_fits_the_same_spelling_only() {
        let fits = |blanks, text: &[u8]| {
            let pattern = CellPattern::of(&list(SOLVED), &Grid::from_classic(grid(SOLVED)), blanks, false).unwrap();
            Matcher::new(pattern).fits(&[text, &[0; GATHER_REACH]].concat())
        };
        let dotted = PUZZLE.replace('0', ".");
        assert!(fits(Blanks::Zero, &list(PUZZLE)) && fits(Blanks::ZeroOrDot, &list(&dotted)));
        assert!(!fits(Blanks::Zero, &list(&dotted)) && !fits(Blanks::Zero, &list(&format!("{SOLVED}1"))));
    }
}
