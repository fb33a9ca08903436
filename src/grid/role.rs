//! The two kinds of grid in a record.

use std::fmt;

/// The two kinds of grid that a record can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The clues, with blanks between them.
    Puzzle,
    /// The finished grid.
    Solution,
}

impl Role {
    pub(crate) const BOTH: [Role; 2] = [Role::Puzzle, Role::Solution];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Role::Puzzle => "puzzle",
            Role::Solution => "solution",
        }
    }

    pub(crate) fn other(self) -> Role {
        match self {
            Role::Puzzle => Role::Solution,
            Role::Solution => Role::Puzzle,
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// One value for the puzzle and one for the solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ByRole<T> {
    pub puzzle: T,
    pub solution: T,
}

impl<T> ByRole<T> {
    #[inline]
    pub fn from_fn(mut make: impl FnMut(Role) -> T) -> Self {
        ByRole { puzzle: make(Role::Puzzle), solution: make(Role::Solution) }
    }
}

impl<T> std::ops::Index<Role> for ByRole<T> {
    type Output = T;

    #[inline]
    fn index(&self, role: Role) -> &T {
        match role {
            Role::Puzzle => &self.puzzle,
            Role::Solution => &self.solution,
        }
    }
}

impl<T> std::ops::IndexMut<Role> for ByRole<T> {
    #[inline]
    fn index_mut(&mut self, role: Role) -> &mut T {
        match role {
            Role::Puzzle => &mut self.puzzle,
            Role::Solution => &mut self.solution,
        }
    }
}
