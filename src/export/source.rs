//! Where a column of the output gets its values.

use crate::detect::ColumnSource;
use crate::property::Property;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Input(ColumnSource),
    Property(Property),
    /// The same for all records: a folder's name states it, or the input lacks the column and may.
    Constant(Option<String>),
}
