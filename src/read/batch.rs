//! The one shape that every format decodes into.

use std::ops::Range;

use crate::error::Error;
use crate::finding::Damage;
use crate::grid::spelling::{self, Notation};
use crate::grid::{ByRole, ClassicGrid, Plain, Role};
use crate::kernel::Kernel;

/// How far into a chunk, or an input, something lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub records: u64,
    pub lines: u64,
    /// The lines that are part of no record.
    pub skipped: u64,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, more: Counts) {
        self.records += more.records;
        self.lines += more.lines;
        self.skipped += more.skipped;
    }
}

/// Which records a batch holds on to. The others are only counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Retain {
    /// Those that the kernel did not pass as they stood.
    Unproved,
    All,
}

/// How to fill a batch. It is the same for all batches of an input.
#[derive(Clone, Copy)]
pub struct Screen {
    pub kernel: Kernel,
    /// The grids that each record must have.
    pub expects: ByRole<bool>,
    pub retain: Retain,
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub text: &'a [u8],
    pub notation: Notation,
}

impl<'a> Value<'a> {
    pub fn text(text: &'a [u8]) -> Value<'a> {
        Value { text, notation: Notation::Text }
    }

    /// The value, if it is 81 bytes that a kernel can judge.
    pub fn plain(self) -> Option<&'a Plain> {
        self.text.try_into().ok().filter(|_| self.notation == Notation::Text)
    }

    /// The grid in the value, in any spelling.
    #[inline]
    pub fn grid(self) -> Option<ClassicGrid> {
        spelling::read(self.text, self.notation).grid()
    }
}

/// A record as a format found it.
#[derive(Default)]
pub struct Record<'a> {
    /// Its bytes in the chunk, with the line end.
    pub span: Range<usize>,
    pub id: Option<&'a [u8]>,
    pub values: ByRole<Option<Value<'a>>>,
    pub damage: Option<Damage>,
}

/// A record that the batch holds on to.
pub struct Held {
    /// What stands before it in the chunk.
    pub before: Counts,
    pub span: Range<usize>,
    /// The kernel passed it as it stood.
    pub proved: bool,
    pub damage: Option<Box<Damage>>,
    id: Option<Range<usize>>,
    values: ByRole<Option<(Range<usize>, Notation)>>,
}

/// The records of one chunk. Positions count from the chunk's start.
pub struct Batch {
    pub screen: Screen,
    pub counts: Counts,
    pub held: Vec<Held>,
    /// The ids and values of the held records.
    store: Vec<u8>,
    /// What ended the input, right after what `counts` covers.
    pub failure: Option<Error>,
}

impl Batch {
    pub fn new(screen: Screen) -> Batch {
        Batch { screen, counts: Counts::default(), held: Vec::new(), store: Vec::new(), failure: None }
    }

    /// Counts lines that are part of no record.
    pub fn skip_lines(&mut self, lines: u64) {
        self.counts.lines += lines;
        self.counts.skipped += lines;
    }

    /// Adds a record that starts on the current line and is followed by `lines` line ends.
    #[inline]
    pub fn push(&mut self, record: Record<'_>, lines: u64) {
        let plain = ByRole::from_fn(|role| record.values[role].and_then(Value::plain));
        let proved = record.damage.is_none()
            && Role::BOTH.iter().all(|&role| plain[role].is_some() == self.screen.expects[role])
            && self.screen.kernel.passes(plain.puzzle, plain.solution);
        if !proved || self.screen.retain == Retain::All {
            self.hold(record, proved);
        }
        self.counts.records += 1;
        self.counts.lines += lines;
    }

    /// Holds a record without counting it.
    #[inline]
    pub fn hold(&mut self, record: Record<'_>, proved: bool) {
        let mut store = |text: &[u8]| {
            self.store.extend_from_slice(text);
            self.store.len() - text.len()..self.store.len()
        };
        let id = record.id.map(&mut store);
        let values = ByRole::from_fn(|role| record.values[role].map(|value| (store(value.text), value.notation)));
        let damage = record.damage.map(Box::new);
        self.held.push(Held { before: self.counts, span: record.span, proved, damage, id, values });
    }

    pub fn id(&self, held: &Held) -> Option<&[u8]> {
        held.id.clone().map(|place| &self.store[place])
    }

    pub fn value(&self, held: &Held, role: Role) -> Option<Value<'_>> {
        held.values[role].clone().map(|(place, notation)| Value { text: &self.store[place], notation })
    }

    /// The grid in a value, if it has one.
    #[inline]
    pub fn grid(&self, held: &Held, role: Role) -> Option<ClassicGrid> {
        let value = self.value(held, role)?;
        if held.proved { ClassicGrid::from_plain(value.text) } else { value.grid() }
    }

    /// The bytes of the held ids and values.
    #[cfg(feature = "parquet")]
    pub fn stored_bytes(&self) -> usize {
        self.store.len()
    }
}
