//! Turns Parquet's definition and repetition levels into Arrow's offsets and validity bitmap.
//!
//! Parquet stores only the values that are present, and two levels for each value, null or empty
//! list. The definition level counts how many of the optional and repeated steps above it exist.
//! The repetition level is the depth of the list that it continues, and 0 starts a new row.

use crate::array::{Array, Offsets};
use crate::error::Error;

/// The levels of the rows that were last loaded from one leaf column.
#[derive(Default)]
pub struct Levels {
    pub definitions: Vec<i16>,
    pub repetitions: Vec<i16>,
    /// The definition level of a value that is not null.
    value_level: i16,
    /// From the outermost list in.
    lists: Vec<List>,
    /// For each struct that is read whole, a bit for each of its rows that is not null.
    structs: Vec<(StructPlace, Vec<u8>)>,
    /// How many innermost values there are, with the nulls.
    pub slots: usize,
    /// A bit for each slot that has a value. It is empty if all do.
    pub validity: Vec<u8>,
}

struct List {
    /// The least definition level of one of its items.
    item_level: i16,
    /// The bytes of its 32-bit offsets.
    offsets: Vec<u8>,
    /// A bit for each that is not null. It is empty if none is.
    validity: Vec<u8>,
}

/// A struct inside lists.
#[derive(Clone, Copy)]
pub struct StructPlace {
    /// How many lists are around it.
    pub depth: i16,
    /// The least definition level of an item of the innermost of them.
    pub item_level: i16,
    /// The least definition level at which the struct is not null.
    pub level: i16,
}

impl Levels {
    pub fn new(value_level: i16, item_levels: impl Iterator<Item = i16>, structs: Vec<StructPlace>) -> Levels {
        let lists =
            item_levels.map(|item_level| List { item_level, offsets: Vec::new(), validity: Vec::new() }).collect();
        let structs = structs.into_iter().map(|place| (place, Vec::new())).collect();
        Levels { value_level, lists, structs, ..Levels::default() }
    }

    pub fn has_lists(&self) -> bool {
        !self.lists.is_empty()
    }

    /// Works out the offsets, the slots and the bitmap. `value_count` values came with the levels.
    pub fn lay_out(&mut self, value_count: usize) {
        // A column that can have no nulls and no lists has no levels.
        self.slots = self.definitions.len().max(value_count);
        // What is defined to less than this lies in an outer list that is null or empty.
        let mut outer_level = 0;
        for (depth, List { item_level, offsets, validity }) in (0_i16..).zip(&mut self.lists) {
            let item_level = *item_level;
            let mut items = 0_u32;
            offsets.clear();
            validity.clear();
            for (&repetition, &definition) in self.repetitions.iter().zip(&self.definitions) {
                let starts_list = repetition <= depth && definition >= outer_level;
                if starts_list {
                    // An empty list is defined to one level below its items.
                    if definition < item_level - 1 {
                        let list = offsets.len() / size_of::<u32>();
                        validity.resize(self.definitions.len().div_ceil(8), u8::MAX);
                        validity[list / 8] &= !(1 << (list % 8));
                    }
                    offsets.extend(items.to_le_bytes());
                }
                let starts_item = (repetition <= depth + 1) & (definition >= item_level);
                items += u32::from(starts_item);
            }
            offsets.extend(items.to_le_bytes());
            self.slots = items as usize;
            outer_level = item_level;
        }

        self.lay_out_structs();
        self.validity.clear();
        if self.slots > value_count {
            self.validity.resize(self.slots.div_ceil(8), 0);
            let slot_levels = self.definitions.iter().filter(|&&level| level >= outer_level);
            for (slot, &level) in slot_levels.take(self.slots).enumerate() {
                self.validity[slot / 8] |= u8::from(level == self.value_level) << (slot % 8);
            }
        }
    }

    fn lay_out_structs(&mut self) {
        for (place, validity) in &mut self.structs {
            validity.clear();
            validity.resize(self.definitions.len().div_ceil(8), 0);
            let mut row = 0;
            for (&repetition, &definition) in self.repetitions.iter().zip(&self.definitions) {
                if repetition <= place.depth && definition >= place.item_level {
                    validity[row / 8] |= u8::from(definition >= place.level) << (row % 8);
                    row += 1;
                }
            }
        }
    }

    /// Gives their nulls to the `structs` that are null below the definition `level`.
    pub fn with_struct_nulls<'a>(&'a self, level: i16, structs: Array<'a>) -> Result<Array<'a>, Error> {
        match self.structs.iter().find(|(place, _)| place.level == level) {
            Some((_, validity)) => structs.with_validity(validity),
            None => Ok(structs),
        }
    }

    /// The lists at `depth`, which have these `items`.
    pub fn lists<'a>(&'a self, depth: usize, items: Array<'a>) -> Result<Array<'a>, Error> {
        let List { offsets, validity, .. } = &self.lists[depth];
        let lists = Array::lists(Offsets::I32(offsets), items)?;
        if validity.is_empty() { Ok(lists) } else { lists.with_validity(validity) }
    }

    /// The value in each slot, from `values`, which has no nulls.
    pub fn with_nulls<'v, V>(&self, values: &'v [V]) -> impl Iterator<Item = Option<&'v V>> {
        let mut values = values.iter();
        let has_value = |slot: usize| self.validity.get(slot / 8).is_none_or(|bits| bits >> (slot % 8) & 1 == 1);
        (0..self.slots).map(move |slot| if has_value(slot) { values.next() } else { None })
    }
}
