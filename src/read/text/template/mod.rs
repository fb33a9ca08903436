//! The fast path of the line formats: checks lines in place, without parsing them.
//!
//! A template is the shape of one record that the general reader has read: its fixed text, its
//! grids, and fields of plain text. The cells of a grid that passes hold no separator, quote or line
//! end, so a line of that shape whose grids pass must parse the same way. **A template may only
//! say "valid".** A line of that shape with wrong digits is kept for the explainer, and any other
//! line is left to the general reader.

mod gap;
mod lines;
mod pattern;
mod variable;

pub use gap::Use;
pub use pattern::{Blanks, CellPattern};
pub use variable::Variable;

use crate::grid::{CELLS, Role};
use crate::records::{Batch, Binding, Handling, Keep};
use gap::{BareFields, Gap, Spot, Spots, Steps};
use lines::{PlainLines, SpelledLines};

/// How many of the first records are tried as templates, and how many each is tried on.
const CANDIDATES: usize = 8;
const TRIALS: usize = 64;

/// A part of a record's shape.
pub enum Piece<'a> {
    Text(&'a [u8]),
    /// 81 digits and blanks.
    Grid(Role),
    /// The same, where the value also has the padding or guards around them.
    Padded(Role),
    Spelled(Role, Box<CellPattern>),
    Variable(Variable, Use),
}

#[derive(Clone)]
pub struct Template {
    /// What stands before the first grid, between the grids, and after the last.
    gaps: [Steps; 3],
    /// The same, where it has this quicker form.
    bare: Option<[BareFields; 3]>,
    first: Role,
    is_pair: bool,
    /// Each grid's, if any is spelled out.
    patterns: Option<Vec<(Role, CellPattern)>>,
    /// The values are their cells and no more. Others are kept as found, which takes the general reader.
    is_verbatim: bool,
    has_id: bool,
}

impl Template {
    /// `pieces` covers a line, and `line_end` is what ended it. There is no template without a
    /// grid, or for a line that has no end.
    pub fn new(pieces: &[Piece<'_>], line_end: &[u8], binding: &Binding) -> Option<Template> {
        let count = |spot: Spot| {
            pieces.iter().filter(|piece| matches!(piece, Piece::Variable(_, purpose) if purpose.spot == spot)).count()
        };
        // A line that lacks an answer fails, so it is no model for lines that pass.
        let answers = count(Spot::Answer);
        if answers != binding.others.answer_fields().count() || answers > 1 || count(Spot::OtherGrid) > 1 {
            return None;
        }
        let (mut gaps, mut gap, mut grids) = (Vec::new(), Steps::default(), Vec::new());
        for piece in pieces {
            match *piece {
                Piece::Text(text) => gap.push_text(text),
                Piece::Variable(variable, purpose) => gap.push_variable(variable, purpose),
                Piece::Grid(role) | Piece::Padded(role) => grids.push((role, None)),
                Piece::Spelled(role, ref pattern) => grids.push((role, Some(&**pattern))),
            }
            if gaps.len() < grids.len() {
                gaps.push(std::mem::take(&mut gap));
            }
        }
        match line_end {
            b"" => return None,
            // A lone CR must be told from the start of a CRLF.
            b"\r" => gap.push_variable(Variable::LineEnd, Use::ANYTHING),
            _ => gap.push_text(line_end),
        }
        gaps.extend((grids.len() == 1).then(Steps::default).into_iter().chain([gap]));
        let gaps: [Steps; 3] = gaps.try_into().ok()?;
        let bare = match gaps.each_ref().map(|gap| BareFields::of(&gap.0)) {
            [Some(before), Some(between), Some(after)] => Some([before, between, after]),
            _ => None,
        };
        let patterns: Option<Vec<_>> = grids.iter().any(|(_, pattern)| pattern.is_some()).then(|| {
            grids.iter().map(|&(role, pattern)| (role, pattern.cloned().unwrap_or_else(CellPattern::plain))).collect()
        });
        let is_verbatim = !pieces.iter().any(|piece| matches!(piece, Piece::Padded(_) | Piece::Spelled(..)));
        if patterns.is_some() && answers + count(Spot::OtherGrid) > 0 {
            return None;
        }
        let has_id = count(Spot::Id) > 0;
        Some(Template { gaps, bare, first: grids[0].0, is_pair: grids.len() == 2, patterns, is_verbatim, has_id })
    }

    /// The template that fits most of `sample`: records with their line ends. So an odd first
    /// record costs nothing, and a file of odd records is spared the attempts.
    pub fn choose(sample: &[&[u8]], mut template_of: impl FnMut(&[u8]) -> Option<Template>) -> Option<Template> {
        // Gaps look a little past their end.
        let trials: Vec<Vec<u8>> = sample.iter().take(TRIALS).map(|line| [line, &[0; 32][..]].concat()).collect();
        let candidates: Vec<Template> =
            sample.iter().take(TRIALS).filter_map(|line| template_of(line)).take(CANDIDATES).collect();
        let fitted = candidates.into_iter().map(|mut template| {
            let fits = trials
                .iter()
                .filter(|line| template.fits(template.gaps.each_ref().map(|gap| &gap.0[..]), line))
                .count();
            template.bare =
                template.bare.filter(|&bare| trials.iter().filter(|line| template.fits(bare, line)).count() >= fits);
            (fits, template)
        });
        let (fits, best) = fitted.rev().max_by_key(|(fits, template)| (*fits, template.patterns.is_none()))?;
        (4 * fits >= trials.len()).then_some(best)
    }

    /// Whether `line` has the template's shape, whatever its grids hold.
    fn fits(&self, [before, between, after]: [impl Gap; 3], line: &[u8]) -> bool {
        let length = |grid: usize| self.patterns.as_ref().map_or(CELLS, |patterns| patterns[grid].1.length());
        let mut at = before.cross(line, 0, &mut Spots::default()).map(|at| at + length(0));
        if self.is_pair {
            at = at.and_then(|at| between.cross(line, at, &mut Spots::default())).map(|at| at + length(1));
        }
        at.and_then(|at| after.cross(line, at, &mut Spots::default())).is_some()
    }

    /// Adds the valid lines from `start` on to `batch`, and returns where the first other line starts.
    pub fn read_matching_lines(&self, chunk: &[u8], start: usize, batch: &mut Batch) -> usize {
        let Handling { kernel, keep, .. } = batch.handling;
        let (first, is_pair, can_keep) = (self.first, self.is_pair, self.is_verbatim);
        let gaps = self.gaps.each_ref().map(|gap| gap.0.as_slice());
        if keep != Keep::Failures && !self.is_verbatim {
            return start;
        }
        if let Some(grids) = &self.patterns {
            return kernel.run(SpelledLines { gaps, grids, chunk, start, batch });
        }
        match (gaps, self.bare) {
            ([[before], [between], [after]], _) => {
                let gaps = [before.literal, between.literal, after.literal];
                kernel.run(PlainLines { gaps, first, is_pair, can_keep, chunk, start, batch })
            }
            // Kept records need their ids, which this form passes over.
            (_, Some(gaps)) if keep == Keep::Failures || !self.has_id => {
                kernel.run(PlainLines { gaps, first, is_pair, can_keep: can_keep && !self.has_id, chunk, start, batch })
            }
            (gaps, _) => kernel.run(PlainLines { gaps, first, is_pair, can_keep, chunk, start, batch }),
        }
    }
}
