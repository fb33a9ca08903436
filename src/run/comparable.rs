//! Refuses a comparison with references in which no grid could have matched.

use std::collections::BTreeMap;

use super::offsets;
use crate::check::{Digits, MissingDigit};
use crate::error::{Error, ErrorCode};
use crate::grid::{BoxShape, Role};
use crate::options::Options;
use crate::records::Layout;
use crate::setting::Setting;
use crate::text::counted;

/// What the compared grids of the inputs, or those of the references, were like.
#[derive(Default)]
pub struct Side {
    /// The files, by the length of a row of their grids.
    by_size: BTreeMap<usize, Vec<File>>,
}

struct File {
    name: String,
    shape: BoxShape,
    digits: Digits,
}

impl Side {
    /// `digits` are those of the `role` grids of the dataset `name`, which may come from its partner.
    pub fn add(&mut self, name: &str, layout: &Layout, role: Role, digits: Digits) {
        let partner = layout.partners[role].as_deref();
        let file = File { name: partner.unwrap_or(name).to_owned(), shape: layout.shape, digits };
        self.by_size.entry(layout.shape.side()).or_default().push(file);
    }
}

pub fn verify(inputs: &Side, references: &Side, options: &Options) -> Result<(), Error> {
    verify_sizes(inputs, references)?;
    for (size, inputs) in &inputs.by_size {
        let Some(references) = references.by_size.get(size) else { continue };
        verify_digits(references, inputs, "inputs", options)?;
        verify_digits(inputs, references, "references", options)?;
    }
    Ok(())
}

/// `test-9x9.csv --against train-4x4.csv` has the wrong file.
fn verify_sizes(inputs: &Side, references: &Side) -> Result<(), Error> {
    if inputs.by_size.keys().any(|size| references.by_size.contains_key(size)) {
        return Ok(());
    }
    let [input, reference] = [inputs, references].map(|side| side.by_size.values().flatten().next());
    let (Some(input), Some(reference)) = (input, reference) else { return Ok(()) };
    let message = format!(
        "this reference has {} grids and {} has {} ones, so none could match; give a reference of the inputs' size",
        reference.shape.size(),
        input.name,
        input.shape.size()
    );
    Err(Error::new(ErrorCode::Incomparable, message).in_file(&reference.name))
}

/// Each of `files` is looked at alone, since the others would hide that one of them is shifted.
/// Those too short for that are looked at together.
fn verify_digits(files: &[File], others: &[File], others_name: &str, options: &Options) -> Result<(), Error> {
    // An offset of 0 for that very file says that its digits are meant as they stand.
    let doubtful: Vec<&File> = files.iter().filter(|file| offsets::own(options, &file.name) != Some(0)).collect();
    let theirs = all_digits(others.iter());
    let alone = doubtful.iter().find_map(|file| Some((*file, file.digits.missing_from(theirs)?, "this file")));
    let together = || {
        let missing = all_digits(doubtful.iter().copied()).missing_from(theirs)?;
        Some((*doubtful.first()?, missing, "this file and those beside it"))
    };
    let Some((file, MissingDigit { digit, grids, shift }, place)) = alone.or_else(together) else { return Ok(()) };
    let advise = |offset: i32| options.word_for(Setting::FileOffset(offset), &file.name);
    let shifted = offsets::of(options, &file.name).saturating_add(shift);
    let hint = match shifted {
        0 => format!("read it with {}", advise(0)),
        _ => format!("read it with {}, or with {} if its digits are as they stand", advise(shifted), advise(0)),
    };
    let message = format!(
        "the {others_name} use the digit {digit} and the {} of {place} never do, so their digits seem to be \
         numbered differently, which would hide any overlap; {hint}",
        counted(grids, "grid")
    );
    Err(Error::new(ErrorCode::Incomparable, message).in_file(&file.name))
}

fn all_digits<'f>(files: impl Iterator<Item = &'f File>) -> Digits {
    let mut all = Digits::default();
    files.for_each(|file| all.merge(file.digits));
    all
}
