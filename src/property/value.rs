//! A property's value for one record.

use std::fmt;

use crate::grid::Grid;
use crate::rate::Rating;

/// The kind of [`PropertyValue`] that a property has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValueType {
    Text,
    Integer,
    Decimal,
    Grid,
}

/// It displays as text formats have it, with a grid in its input's symbols and 0 for a blank.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PropertyValue<'a> {
    Text(&'a str),
    Integer(u32),
    Decimal(Rating),
    Grid(Grid),
}

impl ValueType {
    pub fn is_number(self) -> bool {
        matches!(self, ValueType::Integer | ValueType::Decimal)
    }
}

impl fmt::Display for PropertyValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PropertyValue::Text(text) => f.write_str(text),
            PropertyValue::Integer(number) => number.fmt(f),
            PropertyValue::Decimal(rating) => rating.fmt(f),
            // In a larger grid, 0 may be a digit.
            PropertyValue::Grid(grid) if grid.shape.side() <= 9 => f.write_str(&grid.to_line().replace('.', "0")),
            PropertyValue::Grid(grid) => f.write_str(&grid.to_line()),
        }
    }
}
