//! The places that a record has for grids.

use super::Role;

/// The grids that a record can have. In a score, the solution is the label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    Puzzle,
    Solution,
    Prediction,
}

impl Slot {
    pub const ALL: [Slot; 3] = [Slot::Puzzle, Slot::Solution, Slot::Prediction];

    /// What its grids are: puzzles, or meant to be finished.
    pub fn role(self) -> Role {
        if self == Slot::Puzzle { Role::Puzzle } else { Role::Solution }
    }
}

impl From<Role> for Slot {
    #[inline]
    fn from(role: Role) -> Slot {
        match role {
            Role::Puzzle => Slot::Puzzle,
            Role::Solution => Slot::Solution,
        }
    }
}

/// One value for each slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BySlot<T>(pub [T; 3]);

impl<T> BySlot<T> {
    #[inline(always)]
    pub fn from_fn(mut make: impl FnMut(Slot) -> T) -> Self {
        BySlot([make(Slot::Puzzle), make(Slot::Solution), make(Slot::Prediction)])
    }
}

impl<T, S: Into<Slot>> std::ops::Index<S> for BySlot<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: S) -> &T {
        &self.0[slot.into() as usize]
    }
}

impl<T, S: Into<Slot>> std::ops::IndexMut<S> for BySlot<T> {
    #[inline]
    fn index_mut(&mut self, slot: S) -> &mut T {
        &mut self.0[slot.into() as usize]
    }
}
