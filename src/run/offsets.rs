//! The offset of each file, where [`Options::file_offsets`] gives some their own.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use crate::error::{Error, ErrorCode};
use crate::io::{is_pattern, pattern_leads_to};
use crate::options::Options;
use crate::setting::Setting;

/// The offset that was given for the dataset `name`. That of `set/a.npy` outranks that of `set`.
pub fn own(options: &Options, name: &str) -> Option<i32> {
    let given = options.file_offsets.iter().filter(|(file, _)| stands_for(file, Path::new(name)));
    given.max_by_key(|(file, _)| (resolved(file).components().count(), !is_pattern(file))).map(|&(_, offset)| offset)
}

pub fn of(options: &Options, name: &str) -> i32 {
    own(options, name).unwrap_or(options.offset)
}

/// The options with which the file `name` is read.
pub fn options_for<'o>(options: &'o Options, name: &str) -> Cow<'o, Options> {
    match own(options, name) {
        Some(offset) => Cow::Owned(Options { offset, ..options.clone() }),
        None => Cow::Borrowed(options),
    }
}

/// Refuses an offset for a file that the run does not read, as a misspelt name would be, and two for one file.
pub fn verify<'n>(options: &Options, inputs: impl Iterator<Item = &'n str>) -> Result<(), Error> {
    let inputs: Vec<&Path> = inputs.map(Path::new).collect();
    for (nth, (file, offset)) in options.file_offsets.iter().enumerate() {
        let refuse = |cause: &str| {
            let setting = options.word_for(Setting::FileOffset(*offset), &file.to_string_lossy());
            Err(Error::new(ErrorCode::Usage, format!("{setting}: {cause}")))
        };
        if !inputs.iter().any(|input| stands_for(file, input) || may_be_member(file, input)) {
            return refuse("the run reads no such file; name it as you name the input");
        }
        let mut earlier = options.file_offsets[..nth].iter();
        if earlier.any(|(other, its_offset)| resolved(other) == resolved(file) && its_offset != offset) {
            return refuse("this file has been given another offset; keep one of them");
        }
    }
    Ok(())
}

/// Whether `name` is `file`, lies in it, or matches it.
fn stands_for(file: &Path, name: &Path) -> bool {
    resolved(name).starts_with(resolved(file)) || (is_pattern(file) && pattern_leads_to(file, name))
}

/// The members of an archive are not known until it is read, and those of a folder are.
fn may_be_member(file: &Path, input: &Path) -> bool {
    let could_exist = is_pattern(file) || file.ancestors().any(Path::is_file) || file.exists();
    resolved(file).starts_with(resolved(input)) && (could_exist || !input.is_dir())
}

/// One spelling for `a.npy`, `./a.npy` and `../data/a.npy`. Links are not followed to the end, so
/// that a link in a folder still lies in that folder.
fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let last_step_up = absolute.ancestors().find(|start| start.ends_with(".."));
    let stepped_up =
        last_step_up.and_then(|start| Some(start.canonicalize().ok()?.join(absolute.strip_prefix(start).ok()?)));
    stepped_up.unwrap_or(absolute)
}
