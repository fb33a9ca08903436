//! The size and the spelling of one record's own grids. In a score, records may differ in size.

use std::cmp::Reverse;

use crate::detect::grids::{bare_or_extracted, is_bare, prose_symbols, read_leniently};
use crate::grid::{BoxShape, ByRole, BySlot, Notation, Reading, Role, Slot, Spelling, Symbols, Value, is_plain};
use crate::kernel::{Kernel, any_size};

/// A record's values as they stand, bare or among words.
pub(crate) type Values<'a> = BySlot<Option<Value<'a>>>;

/// How a record's grids are written. It is `None` for a kind of grid that the records do not have.
pub(crate) type Spellings = BySlot<Option<Spelling>>;

/// The spellings of a record that has another size than the `usual` ones, such as a 4x4 record among
/// 9x9 ones. It has the size at which its puzzle and label are sound; else that of its puzzle; else
/// that of its label.
pub(crate) fn other_size(kernel: Kernel, values: &Values<'_>, usual: &Spellings) -> Option<Spellings> {
    let role = Role::BOTH.into_iter().find(|&role| usual[role].is_some() && values[role].is_some())?;
    let (value, spelling) = (values[role]?, usual[role]?);
    if is_bare(value, spelling) && value.read(spelling).shaped().is_some() {
        return None;
    }
    // The largest come first, since two rows of an 8x8 grid have the cells of a 4x4 one.
    let mut shapes = BoxShape::USUAL.map(|it| if it.side() == spelling.shape.side() { spelling.shape } else { it });
    shapes.sort_by_key(|shape| Reverse(shape.side()));
    let trials = shapes.map(|shape| {
        let spellings = own_spellings(values, usual, shape);
        Trial { shape, spellings, readings: read_references(values, &spellings) }
    });
    let with_grid =
        |role: Role| trials.iter().find(|trial| trial.readings[role].as_ref().and_then(Reading::grid).is_some());
    let sound = trials.iter().find(|trial| are_sound(kernel, &trial.readings));
    let best = sound.or_else(|| with_grid(Role::Puzzle)).or_else(|| with_grid(Role::Solution))?;
    (best.shape != spelling.shape).then_some(best.spellings)
}

/// A record's puzzle and label, read at one size.
struct Trial {
    shape: BoxShape,
    spellings: Spellings,
    readings: ByRole<Option<Reading>>,
}

/// The `usual` spellings at `shape`, with the symbols and the blank that this record alone shows.
pub(crate) fn own_spellings(values: &Values<'_>, usual: &Spellings, shape: BoxShape) -> Spellings {
    let at_shape = |slot: Slot| Some(Spelling { offset: usual[slot]?.offset, ..Spelling::of(shape) });
    let mut symbols = Symbols::default();
    if shape.side() > 9 {
        // One choice for the record. On its own, an unfinished `1-9A-G` grid could pass for a `0-9A-F` one.
        let slots = [Slot::Solution, Slot::Puzzle, Slot::Prediction];
        symbols = slots.into_iter().find_map(|slot| symbols_of(values[slot]?, at_shape(slot)?)).unwrap_or_default();
    }
    let mut spellings = BySlot::from_fn(|slot| Some(Spelling { symbols, ..at_shape(slot)? }));
    if let (Some(puzzle), Some(spelling)) = (values[Slot::Puzzle], &mut spellings[Slot::Puzzle])
        && puzzle.notation != Notation::Decoded
        && !puzzle.plain(*spelling).is_some_and(is_plain)
    {
        spelling.blank = read_leniently(puzzle, *spelling).1;
    }
    spellings
}

fn symbols_of(grid: Value<'_>, spelling: Spelling) -> Option<Symbols> {
    let Value { text: text @ [_, ..], notation: Notation::Text } = grid else { return None };
    let suited = spelling.suited_to(text);
    Some(if is_bare(Value::text(text), suited) { suited.symbols } else { prose_symbols(text, spelling) })
}

/// Whether a record's puzzle and label pass the check, in these spellings.
pub(crate) fn has_sound_references(kernel: Kernel, values: &Values<'_>, spellings: &Spellings) -> bool {
    are_sound(kernel, &read_references(values, spellings))
}

fn are_sound(kernel: Kernel, readings: &ByRole<Option<Reading>>) -> bool {
    any_size::broken_rules_in(kernel, readings).is_some_and(|broken| !broken.any())
}

fn read_references(values: &Values<'_>, spellings: &Spellings) -> ByRole<Option<Reading>> {
    let mut cells = Vec::new();
    ByRole::from_fn(|role| {
        let spelling = spellings[role]?;
        let long_enough = values[role].filter(|value| value.text.len() >= spelling.shape.cells());
        let grid = long_enough.and_then(|value| bare_or_extracted(value, role, spelling, &mut cells));
        Some(grid.map_or(Reading::Missing, |grid| grid.read(spelling)))
    })
}
