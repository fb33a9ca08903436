//! What stands between a template's grids, in three forms from the quickest to the most general.

use std::ops::Range;

use super::variable::Variable;
use crate::bytes::{any_of, between, bits};
use crate::detect::Expected;
use crate::records::Binding;

/// Where a line has the fields that matter beside its puzzle and solution.
#[derive(Default)]
pub struct Spots {
    pub id: Option<Range<usize>>,
    /// The start of a grid with no role that must be the solution, and of one that may have blanks.
    pub answer: Option<usize>,
    pub other_grid: Option<usize>,
    /// The start of the prediction that a score marks.
    pub prediction: Option<usize>,
}

/// The spot that a variable fills.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Spot {
    #[default]
    None,
    Id,
    Answer,
    OtherGrid,
    Prediction,
}

pub trait Gap: Copy {
    /// Whether it has a [limit](Gap::most_covered). As a constant, it keeps unused loops from being compiled at all.
    const IS_SHORT: bool;

    /// The position after the gap that starts at `at`, if the text there fits it.
    fn cross(self, chunk: &[u8], at: usize, spots: &mut Spots) -> Option<usize>;

    /// The most bytes that it may cover, if this form has a limit. A loop that first cuts out so many needs no
    /// check of a bound.
    #[inline(always)]
    fn most_covered(self) -> Option<usize> {
        None
    }
}

/// A [`Literal`] looks at this many bytes, however short it is.
pub const LITERAL_REACH: usize = 8;

/// [`BareFields`] look at so many bytes at a time, and give up past so many.
const WINDOW: usize = 16;
const MOST_BARE: usize = 12 * WINDOW;

/// Up to eight bytes of fixed text, compared in one step.
#[derive(Clone, Copy, Default)]
pub struct Literal {
    bytes: u64,
    mask: u64,
    length: usize,
}

impl Literal {
    /// The remainder changes no length, but tells the compiler that it is small.
    #[inline(always)]
    fn length(self) -> usize {
        self.length % (2 * LITERAL_REACH)
    }

    fn is(self, byte: u8) -> bool {
        self.length == 1 && self.bytes == u64::from(byte)
    }
}

impl Gap for Literal {
    const IS_SHORT: bool = true;

    #[inline(always)]
    fn cross(self, chunk: &[u8], at: usize, _: &mut Spots) -> Option<usize> {
        let word = u64::from_le_bytes(*chunk.get(at..at + LITERAL_REACH)?.first_chunk()?);
        (word & self.mask == self.bytes).then_some(at + self.length())
    }

    #[inline(always)]
    fn most_covered(self) -> Option<usize> {
        Some(self.length())
    }
}

/// Fixed text, then some short fields of a table with no quotes, then fixed text again.
#[derive(Clone, Copy)]
pub struct BareFields {
    lead: Literal,
    count: usize,
    delimiter: u8,
    /// The fields are measured together, so their limit is the smallest of their own limits.
    most: usize,
    trail: Literal,
}

impl BareFields {
    pub fn of(steps: &[Step]) -> Option<BareFields> {
        let (last, fields) = steps.split_last().filter(|(last, _)| last.then.is_none())?;
        let Some(first) = fields.first() else {
            return Some(BareFields { lead: last.literal, count: 0, delimiter: 0, most: 0, trail: Literal::default() });
        };
        let Some(variable @ Variable::Field { delimiter }) = first.then else { return None };
        let is_run = fields[1..].iter().all(|step| step.then == Some(variable) && step.literal.is(delimiter));
        let most = fields.iter().map(|step| step.purpose.most).min()?;
        is_run.then_some(BareFields { lead: first.literal, count: fields.len(), delimiter, most, trail: last.literal })
    }
}

impl Gap for BareFields {
    const IS_SHORT: bool = true;

    /// A quote or a control character stops the run early. Then `trail` fits only if it is that line end,
    /// and a row may well lack its last fields.
    #[inline(always)]
    fn cross(self, chunk: &[u8], at: usize, spots: &mut Spots) -> Option<usize> {
        let start = self.lead.cross(chunk, at, spots)?;
        if self.count == 0 {
            return Some(start);
        }
        let (mut passed, mut to_pass) = (0, self.count - 1);
        while passed <= self.most.min(MOST_BARE) {
            let window = chunk.get(start + passed..start + passed + WINDOW)?.first_chunk()?;
            let mut delimiters = bits(window, |lanes| any_of(lanes, [self.delimiter]));
            let others = bits(window, |lanes| between(lanes, 0, b'\r') | any_of(lanes, *b"\"")) & !delimiters;
            while to_pass > 0 && delimiters != 0 {
                delimiters &= delimiters - 1;
                to_pass -= 1;
            }
            if delimiters | others != 0 {
                let length = passed + (delimiters | others).trailing_zeros() as usize;
                return if length <= self.most { self.trail.cross(chunk, start + length, spots) } else { None };
            }
            passed += WINDOW;
        }
        None
    }

    #[inline(always)]
    fn most_covered(self) -> Option<usize> {
        Some(MOST_BARE + 4 * WINDOW)
    }
}

/// Fixed text, and the variable text after it.
#[derive(Clone, Copy, Default)]
pub struct Step {
    pub literal: Literal,
    pub then: Option<Variable>,
    purpose: Use,
}

/// What matters about a step's variable.
#[derive(Clone, Copy, Default)]
pub struct Use {
    pub spot: Spot,
    /// Longer text could hold a grid, so the general reader must look at it.
    most: usize,
}

impl Use {
    pub const ANYTHING: Use = Use { spot: Spot::None, most: usize::MAX };
    pub const PREDICTION: Use = Use { spot: Spot::Prediction, most: usize::MAX };

    pub fn at_most(most: usize) -> Use {
        Use { spot: Spot::None, most }
    }

    pub fn of(field: usize, binding: &Binding) -> Use {
        let spot = if binding.id() == Some(field) { Spot::Id } else { Spot::None };
        Use { spot, most: binding.others.longest_unsearched(field) }
    }

    pub fn other_grid(expected: Expected) -> Use {
        Use { spot: if expected == Expected::Answer { Spot::Answer } else { Spot::OtherGrid }, most: usize::MAX }
    }
}

impl Gap for &[Step] {
    const IS_SHORT: bool = false;

    #[inline(always)]
    fn cross(self, chunk: &[u8], mut at: usize, spots: &mut Spots) -> Option<usize> {
        for step in self {
            at = step.literal.cross(chunk, at, spots)?;
            if let Some(variable) = step.then {
                let end = at + variable.length(&chunk[at..]).filter(|&length| length <= step.purpose.most)?;
                match step.purpose.spot {
                    Spot::None => {}
                    Spot::Id => spots.id = Some(at..end),
                    Spot::Answer => spots.answer = Some(at),
                    Spot::OtherGrid => spots.other_grid = Some(at),
                    Spot::Prediction => spots.prediction = Some(at),
                }
                at = end;
            }
        }
        Some(at)
    }
}

/// A gap being put together. Its last step has no variable yet.
#[derive(Clone)]
pub struct Steps(pub Vec<Step>);

impl Default for Steps {
    fn default() -> Steps {
        Steps(vec![Step::default()])
    }
}

impl Steps {
    pub fn push_text(&mut self, text: &[u8]) {
        for &byte in text {
            if self.last().literal.length == LITERAL_REACH {
                self.0.push(Step::default());
            }
            let literal = &mut self.last().literal;
            literal.bytes |= u64::from(byte) << (8 * literal.length);
            literal.mask |= 0xFF << (8 * literal.length);
            literal.length += 1;
        }
    }

    /// Whether it is `text`, of at most eight bytes, and nothing else.
    pub fn is_text(&self, text: &[u8]) -> bool {
        matches!(self.0[..], [Step { literal, .. }] if literal.bytes.to_le_bytes().get(..literal.length) == Some(text))
    }

    /// `None` if nothing has been pushed.
    pub fn unless_empty(self) -> Option<Steps> {
        (!self.is_text(b"")).then_some(self)
    }

    pub fn push_variable(&mut self, variable: Variable, purpose: Use) {
        *self.last() = Step { literal: self.last().literal, then: Some(variable), purpose };
        self.0.push(Step::default());
    }

    fn last(&mut self) -> &mut Step {
        let last = self.0.len() - 1;
        &mut self.0[last]
    }
}
