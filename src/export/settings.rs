//! What to export, and how.

use std::num::NonZeroU64;

use super::{ColumnList, Shares};
use crate::error::{Error, ErrorCode};
use crate::generate::copies::MOST_COPIES;
use crate::grid::BoxShape;
use crate::options::Options;
use crate::setting::Setting;
use crate::text::thousands;
use crate::write::ExportFormat;

/// The characters that a check takes for blanks.
const BLANKS: &str = "0._-*?xX";

/// The settings of an export, for [`Validator::export`](crate::Validator::export). Start from the default and
/// change what you need.
///
/// ```
/// use sudoku_check::{Export, Input, Options, Validator};
///
/// let mut export = Export::default();
/// export.columns = "puzzle,n=@clues".parse()?;
/// let mut csv = Vec::new();
/// let validator = Validator::new(&Options::default()).export(&export, vec![&mut csv]);
/// assert!(validator.run([Input::path("data/train.csv")], &mut ())?.complete);
/// assert!(csv.starts_with(b"puzzle,n\n"));
/// # Ok::<(), sudoku_check::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Export {
    /// The format of the outputs.
    pub format: ExportFormat,
    /// The columns to write. By default, all of the inputs' own.
    pub columns: ColumnList,
    /// Divide the records among these sides, so that those which share a solution stay together.
    pub split: Option<Shares>,
    /// Keep only so many records, or with [`Options::by`] so many of each group.
    pub sample: Option<NonZeroU64>,
    /// Follow each record with so many random equivalent copies.
    pub augment: u32,
    /// Chooses the sample, the sides and the copies. It gives the same records in every release.
    pub seed: u64,
    /// The character for a blank, where grids are strings. By default, `0`.
    pub blank: Option<char>,
    /// What is added to each cell, where grids are NumPy arrays.
    pub output_offset: u8,
}

impl Export {
    /// Refuses settings that contradict each other, or the number of `outputs`.
    pub(crate) fn verify(&self, outputs: usize, options: &Options) -> Result<(), Error> {
        let refuse =
            |setting, cause: &str| Err(Error::new(ErrorCode::Usage, format!("{} {cause}", options.word(setting))));
        if outputs != self.split.as_ref().map_or(1, |shares| shares.names().len()) {
            return Err(Error::new(ErrorCode::Usage, "an export needs one output, or one for each side of its split"));
        }
        if options.fail_fast {
            return refuse(Setting::FailFast, "would leave records out of the export");
        }
        if self.augment > MOST_COPIES {
            return refuse(Setting::Augment, &format!("is at most {}", thousands(MOST_COPIES.into())));
        }
        if self.blank.is_some_and(|blank| !BLANKS.contains(blank)) {
            return refuse(Setting::Blank, &format!("must be one of {BLANKS}, so that a check reads the export back"));
        }
        if self.blank.is_some() && self.format.is_numpy() {
            let offset = options.word(Setting::OutputOffset);
            return refuse(Setting::Blank, &format!("is for strings; in an array a blank is 0, plus {offset}"));
        }
        if self.output_offset > 0 && !self.format.is_numpy() {
            return refuse(Setting::OutputOffset, "is for .npy and .npz files; in other formats a grid is a string");
        }
        if usize::from(self.output_offset) + BoxShape::LARGEST_SIDE > u8::MAX.into() {
            let most = usize::from(u8::MAX) - BoxShape::LARGEST_SIDE;
            return refuse(Setting::OutputOffset, &format!("is at most {most}, so that every digit fits in a byte"));
        }
        Ok(())
    }
}
