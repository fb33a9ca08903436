//! Grids of every size: their cells, their units, and the ways people spell one.

mod any_size;
mod cell;
mod classic;
pub(crate) mod drawn;
mod matching;
mod role;
mod shape;
mod slot;
mod spelling;
pub(crate) mod symmetry;
pub(crate) mod tokens;
mod value;

pub(crate) use any_size::{CellValues, Grid, STRAY};
pub use cell::Cell;
pub(crate) use cell::{Cells, Unit};
pub(crate) use classic::{BLANKS, CELLS, ClassicGrid, Plain, cell_value, is_cell, is_plain, low_bits};
pub use matching::Matching;
pub(crate) use role::ByRole;
pub use role::Role;
pub use shape::BoxShape;
pub(crate) use slot::{BySlot, Slot};
pub(crate) use spelling::{Blank, Spelling, Symbols, is_decimal, whole_number};
pub(crate) use value::{Notation, Reading, Value, join_cells};
