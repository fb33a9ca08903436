//! The values that a record states, and reading them as people write them.

use std::borrow::Cow;

use crate::detect::failure::is_empty_cell;
use crate::grid::tokens::unguard;
use crate::grid::{Notation, Value};
use crate::options::Lookup;
use crate::property::Facts;
use crate::records::Batch;

/// A record's value in a column, or of a property that stands for one.
pub(crate) struct Stated<'a> {
    pub text: Cow<'a, [u8]>,
    notation: Notation,
}

impl<'a> Stated<'a> {
    /// That of the kept record at `index`, which is record `nth` of `facts`. It is `None` for a null.
    pub fn of(lookup: Lookup, batch: &'a Batch, index: usize, facts: &Facts, nth: usize) -> Option<Stated<'a>> {
        match lookup {
            Lookup::Column(column) => {
                let Value { text, notation } = batch.column_values(&batch.kept[index]).get(column)?;
                Some(Stated { text: Cow::Borrowed(text), notation })
            }
            Lookup::Property(property) => {
                let text = facts.value(property, nth)?.to_string();
                Some(Stated { text: Cow::Owned(text.into_bytes()), notation: Notation::Text })
            }
        }
    }

    pub fn value(&self) -> Value<'_> {
        Value { text: &self.text, notation: self.notation }
    }

    /// Its text without padding, and without the guards that spreadsheets add.
    pub fn word(&self) -> &[u8] {
        unguard(&self.text)
    }

    /// Whether it is empty, or a word for that such as `NaN`.
    pub fn is_empty(&self) -> bool {
        is_empty_cell(self.word())
    }

    /// A spreadsheet may write 2630 as `2,630`, and in much of the world writes 2.6 as `2,6`.
    pub fn number(&self) -> Option<f64> {
        let text = str::from_utf8(self.word()).ok()?;
        let number: f64 = match text.split_once(',') {
            None => text.parse().ok()?,
            Some((first, rest)) if first != "0" && rest.split(',').all(|digits| digits.len() == 3) => {
                text.replace(',', "").parse().ok()?
            }
            Some((whole, decimals)) => format!("{whole}.{decimals}").parse().ok()?,
        };
        number.is_finite().then_some(number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_spreadsheets_write_them() {
        let number = |text: &str| Stated { text: text.as_bytes().into(), notation: Notation::Text }.number();
        let texts = [" 25.0", "2,6", "2,630", "1,000,000", "0,125", "'7", "1e3"];
        assert_eq!(texts.map(number), [25.0, 2.6, 2630.0, 1e6, 0.125, 7.0, 1000.0].map(Some));
        assert_eq!(["", "hard", "inf", "1,2,3"].map(number), [None; 4]);
    }
}
