//! The fast path of the text formats: checks records in place, without parsing them.
//!
//! A template is the shape of one record that the general reader has read: its fixed text, its
//! grids, and fields of plain text. The cells of a grid that passes hold no separator, quote or line
//! end, so a record of that shape whose grids pass must parse the same way. **A template may only
//! say "valid".** A plain record of that shape with wrong digits is kept for the explainer, and any
//! other is left to the general reader.

mod framing;
mod gap;
mod pattern;
mod plain;
mod spelled;
mod variable;

pub use framing::{Follower, Framing};
pub use gap::Use;
pub use pattern::{Blanks, CellPattern};
pub use variable::Variable;

use crate::grid::{BoxShape, CELLS, Role, Slot};
use crate::kernel::GATHER_REACH;
use crate::records::{Batch, Binding, Handling, Keep};
use gap::{BareFields, Gap, Spot, Spots, Steps};
use pattern::Matcher;
use plain::PlainRecords;
use spelled::{Part, Parts, SpelledRecords};

/// How many of the first records are tried as templates, and how many each is tried on.
const CANDIDATES: usize = 8;
const TRIALS: usize = 64;

/// A part of a record's shape.
pub enum Piece<'a> {
    Text(&'a [u8]),
    /// A byte for each cell.
    Grid(Role),
    /// The same, where the value also has the padding or guards around them.
    Padded(Role),
    Spelled(Role, CellPattern),
    Variable(Variable, Use),
}

#[derive(Clone)]
pub struct Template {
    form: Form,
    first: Role,
    is_pair: bool,
    framing: Framing,
}

#[derive(Clone)]
enum Form {
    Plain(Box<Gaps>),
    Spelled(Parts),
}

/// What stands before the first plain grid, between the grids, and after the last.
#[derive(Clone)]
struct Gaps {
    steps: [Steps; 3],
    /// The same, where it has this quicker form.
    bare: Option<[BareFields; 3]>,
    /// The values are their cells and no more. Others are kept as found, which takes the general reader.
    is_verbatim: bool,
    has_id: bool,
}

impl Template {
    /// `pieces` covers a line, and `line_end` is what ended it. There is no template for a line that has no end.
    pub fn of_line<'a>(mut pieces: Vec<Piece<'a>>, line_end: &'a [u8], binding: &Binding) -> Option<Template> {
        pieces.push(match line_end {
            b"" => return None,
            // A lone CR must be told from the start of a CRLF.
            b"\r" => Piece::Variable(Variable::LineEnd, Use::ANYTHING),
            _ => Piece::Text(line_end),
        });
        Template::new(pieces, Framing::ONE_LINE, binding)
    }

    /// `pieces` covers a record and the text that leads up to it. There is no template without a grid.
    pub fn new(mut pieces: Vec<Piece<'_>>, framing: Framing, binding: &Binding) -> Option<Template> {
        if framing.follower == Follower::Comma {
            pieces.push(Piece::Text(b","));
        }
        let count = |spot: Spot| {
            pieces.iter().filter(|piece| matches!(piece, Piece::Variable(_, purpose) if purpose.spot == spot)).count()
        };
        // A record that lacks an answer fails, so it is no model for records that pass.
        let (answers, other_grids) = (count(Spot::Answer), count(Spot::OtherGrid));
        if answers != binding.others.answer_fields().count() || answers > 1 || other_grids > 1 {
            return None;
        }
        let predictions = count(Spot::Prediction);
        if (predictions == 1) != binding.fields_of(Slot::Prediction).is_some() {
            return None;
        }
        let roles: Vec<Role> = pieces.iter().filter_map(Piece::role).collect();
        let shape = binding.spelling().shape;
        let is_plain = shape == BoxShape::CLASSIC && !pieces.iter().any(|piece| matches!(piece, Piece::Spelled(..)));
        let form = if is_plain && framing.follower != Follower::SameShape {
            Form::Plain(Box::new(Gaps::of(&pieces, count(Spot::Id) > 0)?))
        } else if answers + other_grids + predictions == 0 {
            Form::Spelled(parts_of(&pieces, shape))
        } else {
            return None;
        };
        Some(Template { form, first: *roles.first()?, is_pair: roles.len() == 2, framing })
    }

    /// The template that fits most of `sample`, whose records come with all that a template covers. So an odd first
    /// record costs nothing, and a file of odd records is spared the attempts.
    pub fn choose(sample: &[&[u8]], mut template_of: impl FnMut(&[u8]) -> Option<Template>) -> Option<Template> {
        // Vectors look a little past the end.
        let padded = |record: &&[u8]| [record, &[0; GATHER_REACH][..]].concat();
        let trials: Vec<Vec<u8>> = sample.iter().take(TRIALS).map(padded).collect();
        let mut best: Option<(usize, Template)> = None;
        for mut template in sample.iter().take(TRIALS).filter_map(|record| template_of(record)).take(CANDIDATES) {
            let fits = template.try_on(&trials);
            let rank = |fits: usize, template: &Template| (fits, matches!(template.form, Form::Plain(_)));
            if best.as_ref().is_none_or(|(most, best)| rank(fits, &template) > rank(*most, best)) {
                best = Some((fits, template));
            }
            if fits == trials.len() {
                break;
            }
        }
        best.filter(|(fits, _)| 4 * fits >= trials.len()).map(|(_, template)| template)
    }

    /// How many of `records` have its shape, whatever their grids hold. It drops a quicker form that fits fewer.
    fn try_on(&mut self, records: &[Vec<u8>]) -> usize {
        let count = |fits: &dyn Fn(&[u8]) -> bool| records.iter().filter(|record| fits(record)).count();
        let is_pair = self.is_pair;
        match &mut self.form {
            Form::Spelled(parts) => count(&|record| parts.cross(record, 0, |_, _| {}).is_some()),
            Form::Plain(gaps) => {
                let steps = gaps.steps.each_ref().map(|gap| &gap.0[..]);
                let fits = count(&|record| fits_plain(steps, is_pair, record));
                gaps.bare = gaps.bare.filter(|&bare| count(&|record| fits_plain(bare, is_pair, record)) >= fits);
                fits
            }
        }
    }

    /// Whether it is one plain grid, and nothing else but `line_end`.
    pub fn is_lone_grid_before(&self, line_end: &[u8]) -> bool {
        let Form::Plain(gaps) = &self.form else { return false };
        let [before, _, after] = &gaps.steps;
        !self.is_pair && before.is_text(b"") && after.is_text(line_end)
    }

    /// Adds the records from `start` on to `batch`, and returns where the first one starts that it cannot read.
    pub fn read_matching(&self, chunk: &[u8], start: usize, batch: &mut Batch) -> usize {
        let Handling { kernel, keep, .. } = batch.handling;
        let Template { first, is_pair, framing, .. } = *self;
        let gaps = match &self.form {
            Form::Spelled(parts) if keep == Keep::Failures => {
                return kernel.run(SpelledRecords { parts, first, is_pair, framing, chunk, start, batch });
            }
            Form::Plain(gaps) if keep == Keep::Failures || gaps.is_verbatim => gaps,
            _ => return start,
        };
        let (can_keep, has_id) = (gaps.is_verbatim, gaps.has_id);
        match (gaps.steps.each_ref().map(|gap| gap.0.as_slice()), gaps.bare) {
            ([[before], [between], [after]], _) => {
                let gaps = [before.literal, between.literal, after.literal];
                kernel.run(PlainRecords { gaps, first, is_pair, can_keep, framing, chunk, start, batch })
            }
            // Kept records need their ids, which this form passes over.
            (_, Some(gaps)) if keep == Keep::Failures || !has_id => {
                let can_keep = can_keep && !has_id;
                kernel.run(PlainRecords { gaps, first, is_pair, can_keep, framing, chunk, start, batch })
            }
            (gaps, _) => kernel.run(PlainRecords { gaps, first, is_pair, can_keep, framing, chunk, start, batch }),
        }
    }
}

impl Piece<'_> {
    fn role(&self) -> Option<Role> {
        match *self {
            Piece::Grid(role) | Piece::Padded(role) | Piece::Spelled(role, _) => Some(role),
            Piece::Text(_) | Piece::Variable(..) => None,
        }
    }
}

impl Gaps {
    fn of(pieces: &[Piece<'_>], has_id: bool) -> Option<Gaps> {
        let (mut gaps, mut gap) = (Vec::new(), Steps::default());
        for piece in pieces {
            match *piece {
                Piece::Text(text) => gap.push_text(text),
                Piece::Variable(variable, purpose) => gap.push_variable(variable, purpose),
                Piece::Grid(_) | Piece::Padded(_) | Piece::Spelled(..) => gaps.push(std::mem::take(&mut gap)),
            }
        }
        if gaps.len() == 1 {
            gaps.push(Steps::default());
        }
        gaps.push(gap);
        let steps: [Steps; 3] = gaps.try_into().ok()?;
        let bare = match steps.each_ref().map(|gap| BareFields::of(&gap.0)) {
            [Some(before), Some(between), Some(after)] => Some([before, between, after]),
            _ => None,
        };
        Some(Gaps { steps, bare, is_verbatim: !pieces.iter().any(|piece| matches!(piece, Piece::Padded(_))), has_id })
    }
}

fn fits_plain([before, between, after]: [impl Gap; 3], is_pair: bool, record: &[u8]) -> bool {
    let mut at = before.cross(record, 0, &mut Spots::default()).map(|at| at + CELLS);
    if is_pair {
        at = at.and_then(|at| between.cross(record, at, &mut Spots::default())).map(|at| at + CELLS);
    }
    at.and_then(|at| after.cross(record, at, &mut Spots::default())).is_some()
}

/// All that lies between two variables is one pattern, if it has cells.
fn parts_of(pieces: &[Piece<'_>], shape: BoxShape) -> Parts {
    let (mut parts, mut gap) = (Vec::new(), Steps::default());
    let mut end_pattern = |pattern: CellPattern, gap: &mut Steps| match pattern.as_text() {
        Some(text) => gap.push_text(text),
        None => parts.push(Part { before: std::mem::take(gap).unless_empty(), pattern: Matcher::new(pattern) }),
    };
    let mut pattern = CellPattern::default();
    for piece in pieces {
        match piece {
            Piece::Text(text) => pattern.push_text(text),
            Piece::Grid(_) | Piece::Padded(_) => pattern.push_cells(&CellPattern::plain(shape.cells())),
            Piece::Spelled(_, cells) => pattern.push_cells(cells),
            Piece::Variable(variable, purpose) => {
                end_pattern(std::mem::take(&mut pattern), &mut gap);
                gap.push_variable(*variable, *purpose);
            }
        }
    }
    end_pattern(pattern, &mut gap);
    Parts { parts, after: gap.unless_empty(), shape }
}
