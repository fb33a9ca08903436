//! When two grids are the same.

/// What counts as the same grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Matching {
    /// The same digits in the same cells, however the blanks are spelled.
    #[default]
    Exact,
    /// The same up to relabelling digits, transposing, and reordering bands, stacks and the lines
    /// within them.
    Equivalent,
}

impl Matching {
    /// What a message adds when it calls two grids the same.
    pub(crate) fn proviso(self) -> &'static str {
        match self {
            Matching::Exact => "",
            Matching::Equivalent => ", up to symmetry",
        }
    }
}
