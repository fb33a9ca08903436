//! Grids that are spelled out, such as `1,2,3,…` or `[[1, 2, 3, …`, always in the same way.

use crate::grid::{BLANKS, CELLS, ClassicGrid, Plain};

/// The blanks that may stand in a pattern's cells. A dash never may: it can be part of a drawn rule.
#[derive(Clone, Copy)]
pub enum Blanks {
    /// For cells that are JSON numbers.
    Zero,
    ZeroOrDot,
}

/// The spelling of one grid, with holes where its cells were.
#[derive(Clone)]
pub struct CellPattern {
    /// For each byte, the least that it may be, and by how much it may exceed that.
    least: Vec<u8>,
    leeway: Vec<u8>,
    holes: [u16; CELLS],
}

impl CellPattern {
    /// `grid` is what the general reader made of `text`. There is a pattern only if the cells of
    /// that grid are the only digits and blanks in the text.
    pub fn of(text: &[u8], grid: ClassicGrid, blanks: Blanks) -> Option<CellPattern> {
        // The range from `.` also has `/`, which no kernel passes.
        let cells = match blanks {
            Blanks::Zero => b'0'..=b'9',
            Blanks::ZeroOrDot => b'.'..=b'9',
        };
        let is_hole = |byte: &u8| cells.contains(byte) && *byte != b'/';
        let holes = (0..u16::try_from(text.len()).ok()?).filter(|&at| is_hole(&text[usize::from(at)]));
        let (least, leeway) = text
            .iter()
            .map(|byte| if is_hole(byte) { (*cells.start(), cells.end() - cells.start()) } else { (*byte, 0) })
            .unzip();
        let pattern = CellPattern { least, leeway, holes: holes.collect::<Vec<u16>>().try_into().ok()? };
        let has_other_blanks = text.iter().any(|byte| BLANKS.contains(byte) && !is_hole(byte));
        let mut gathered = [0; CELLS];
        pattern.gather(text, &mut gathered)?;
        (!has_other_blanks && ClassicGrid::from_plain(&gathered) == Some(grid)).then_some(pattern)
    }

    /// For a plain grid beside one that is spelled out. The kernel judges all of its bytes.
    pub fn plain() -> CellPattern {
        CellPattern {
            least: vec![0; CELLS],
            leeway: vec![u8::MAX; CELLS],
            holes: std::array::from_fn(|cell| cell as u16),
        }
    }

    pub fn length(&self) -> usize {
        self.least.len()
    }

    /// Copies the cells at the start of `text`, if all between them is as it was.
    #[inline(always)]
    pub fn gather(&self, text: &[u8], cells: &mut Plain) -> Option<()> {
        let text = text.get(..self.length())?;
        // No short circuit, so that the loop vectorises.
        let excess = |((byte, least), leeway): ((&u8, &u8), &u8)| byte.wrapping_sub(*least).saturating_sub(*leeway);
        if text.iter().zip(&self.least).zip(&self.leeway).map(excess).fold(0, |all, one| all | one) != 0 {
            return None;
        }
        for (cell, &hole) in cells.iter_mut().zip(&self.holes) {
            *cell = text[usize::from(hole)];
        }
        Some(())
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
    fn a_stencil_lifts_the_cells_of_the_same_spelling_only() {
        let gather = |blanks, text: &[u8]| {
            let (pattern, mut cells) = (CellPattern::of(&list(SOLVED), grid(SOLVED), blanks).unwrap(), [0; CELLS]);
            pattern.gather(text, &mut cells).map(|()| String::from_utf8(cells.to_vec()).unwrap())
        };
        let dotted = PUZZLE.replace('0', ".");
        assert_eq!(gather(Blanks::Zero, &list(PUZZLE)).as_deref(), Some(PUZZLE));
        assert_eq!(gather(Blanks::ZeroOrDot, &list(&dotted)), Some(dotted.clone()));
        assert_eq!(gather(Blanks::Zero, &list(&dotted)), None);
        assert_eq!(gather(Blanks::Zero, &list(&format!("{SOLVED}1"))), None);
    }
}
