//! A grid's text, as a finding keeps it.

use crate::grid::{Plain, is_plain};
use crate::text::excerpt;

/// The bytes of a value or an id that a finding keeps: enough for any spelling of a grid.
pub(crate) const VALUE_LIMIT: usize = 1000;

/// Most invalid grids are still 81 digits and blanks, which need no allocation and no escaping.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum KeptValue {
    Plain(Plain),
    Other(String),
}

impl KeptValue {
    #[inline]
    pub fn of(text: &[u8]) -> KeptValue {
        match text.try_into() {
            Ok(plain) if is_plain(plain) => KeptValue::Plain(*plain),
            _ => KeptValue::Other(excerpt(text, VALUE_LIMIT)),
        }
    }

    pub fn as_str(&self) -> &str {
        match self {
            KeptValue::Plain(plain) => str::from_utf8(plain).expect("digits and blanks are ASCII"),
            KeptValue::Other(text) => text,
        }
    }
}

impl std::fmt::Debug for KeptValue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.as_str().fmt(f)
    }
}
