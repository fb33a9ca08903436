//! The settings that name columns.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use crate::error::{Error, ErrorCode};
use crate::property::Property;

/// A column or key, chosen by name (`"prediction"`) or by position from 1 (`"3"` or `"#3"`).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub(crate) name: Option<String>,
    pub(crate) position: Option<usize>,
}

impl Column {
    /// The property that it names, where one can stand for a column. Any other name with an `@` is a column's.
    pub(crate) fn property(&self) -> Option<Property> {
        Property::named(self.name.as_deref()?)
    }
}

impl From<Property> for Column {
    fn from(property: Property) -> Column {
        Column { name: Some(property.to_string()), position: None }
    }
}

impl From<&str> for Column {
    fn from(text: &str) -> Column {
        match text.strip_prefix('#').and_then(|digits| digits.parse().ok()) {
            Some(position) => Column { name: None, position: Some(position) },
            None => Column { name: Some(text.trim().to_owned()), position: text.parse().ok() },
        }
    }
}

impl FromStr for Column {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Column, Infallible> {
        Ok(text.into())
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.name, self.position) {
            (Some(name), _) => f.write_str(name),
            (None, position) => write!(f, "#{}", position.unwrap_or_default()),
        }
    }
}

/// How the records of two inputs are paired. It parses from `none`, `COL` or `COL=COL`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Join {
    /// By id if both inputs have a column named `custom_id` or `id`, and otherwise by position.
    #[default]
    Detect,
    /// The first record with the first, and so on.
    Position,
    /// By the values in a column of the input, and in one of the input that supplies its puzzles or labels.
    Columns(Column, Column),
}

impl FromStr for Join {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Join, Infallible> {
        if text == "none" {
            return Ok(Join::Position);
        }
        let (inputs, partners) = text.split_once('=').unwrap_or((text, text));
        Ok(Join::Columns(inputs.into(), partners.into()))
    }
}

/// A column that states a property of each record. It parses from `COL=@PROPERTY`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// Where the records state it.
    pub column: Column,
    /// What they state.
    pub property: Property,
}

impl Claim {
    /// The claim that `column` has each record's `property`.
    pub fn new(column: impl Into<Column>, property: Property) -> Claim {
        Claim { column: column.into(), property }
    }
}

impl FromStr for Claim {
    type Err = Error;

    fn from_str(text: &str) -> Result<Claim, Error> {
        match text.rsplit_once('=') {
            Some((column, property)) if !column.trim().is_empty() => Ok(Claim::new(column, property.parse()?)),
            _ => Err(Error::new(ErrorCode::Usage, "give a column and a property, such as difficulty=@level")),
        }
    }
}
