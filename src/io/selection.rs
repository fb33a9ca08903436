//! The members that the options `include` and `exclude` choose.

use std::sync::Arc;

use super::glob::Glob;
use super::name::file_name;
use crate::error::{Error, ErrorCode};
use crate::options::Options;
use crate::setting::Setting;

/// The globs of a run, and the way that a walk has taken to a member.
#[derive(Clone, Default)]
pub struct Selection {
    include: Arc<[Glob]>,
    exclude: Arc<[Glob]>,
    /// For each folder or archive around the member, outermost first, where the path inside it
    /// starts in the member's full name. For `set/a.zip/b.csv` they are 4 and 10.
    starts: Vec<usize>,
    /// The run looks for duplicates, so a link to a member that was read cannot just be skipped.
    pub(super) counts_copies: bool,
}

impl Selection {
    pub fn new(options: &Options) -> Result<Selection, Error> {
        let compile = |texts: &[String], setting: Setting| -> Result<Arc<[Glob]>, Error> {
            let refuse = |text: &str, error: globset::Error| {
                let (setting, cause) = (setting.name(), error.kind());
                let advice = "for a bracket or a brace itself, put it in brackets, as in [{]";
                Error::new(ErrorCode::Usage, format!("cannot {setting} '{text}': {cause}; {advice}"))
            };
            let glob = |text: &String| {
                let with_slashes = text.replace(std::path::MAIN_SEPARATOR, "/");
                Glob::new(with_slashes.trim_start_matches("./").trim_end_matches('/'))
            };
            texts.iter().map(|text| glob(text).map_err(|error| refuse(text, error))).collect()
        };
        Ok(Selection {
            include: compile(&options.include, Setting::Include)?,
            exclude: compile(&options.exclude, Setting::Exclude)?,
            starts: Vec::new(),
            counts_copies: options.duplicates,
        })
    }

    /// The selection for members whose own paths begin at the byte `start` of their full names.
    pub(super) fn inside(&self, start: usize) -> Selection {
        Selection { starts: [&self.starts[..], &[start]].concat(), ..self.clone() }
    }

    /// The full names of the member `name` and of the archives that it lies in, below the input itself.
    pub fn members_on_the_way<'n>(&self, name: &'n str) -> impl Iterator<Item = &'n str> {
        self.starts.iter().skip(1).map(|&start| &name[..start - 1]).chain([name])
    }

    /// Whether the member `name` is not to be read. With `has_members`, it is entered even if no
    /// `include` matches it, since one may match what it holds.
    pub(super) fn leaves_out(&self, name: &str, has_members: bool) -> bool {
        if self.exclude.iter().any(|glob| self.covers(glob, name)) {
            return true;
        }
        !self.include.is_empty() && !has_members && !self.include.iter().any(|glob| self.covers(glob, name))
    }

    /// How far each glob has matched on the way to the folder `name`. Two ways to a folder that agree
    /// in this choose the same files in it.
    pub(super) fn progress(&self, name: &str) -> Vec<bool> {
        let mut progress = Vec::new();
        for glob in self.include.iter().chain(self.exclude.iter()) {
            progress.push(self.covers(glob, name));
            progress.extend(glob.folders().iter().map(|folder| self.matches(folder, name)));
        }
        progress
    }

    /// The globs of `include` that match the member itself, and not just a folder that holds it.
    pub(super) fn globs_that_ask_for(&self, name: &str) -> impl Iterator<Item = &str> {
        self.include.iter().filter(move |glob| self.matches(glob, &name.replace('\\', "/"))).map(Glob::text)
    }

    /// Whether `glob` matches the member, or a folder or archive on the way to it.
    fn covers(&self, glob: &Glob, name: &str) -> bool {
        let Some(&first) = self.starts.first() else { return false };
        let name = name.replace('\\', "/");
        let folder_ends = name.match_indices('/').map(|(end, _)| end).filter(|&end| end > first);
        folder_ends.chain([name.len()]).any(|end| self.matches(glob, &name[..end]))
    }

    /// Whether `glob` matches the full name, the last name alone, or the path inside any folder or archive on the way.
    fn matches(&self, glob: &Glob, name: &str) -> bool {
        let Some(&first) = self.starts.first() else { return false };
        // A glob may start with the input itself, as the names in a report do: `shards/old-*` for the folder `shards`.
        let (root, full_name) = (name[..first].trim_start_matches("./"), name.trim_start_matches("./"));
        let matches_full_name = glob.text().starts_with(root) && glob.matches(full_name);
        let mut paths = self.starts.iter().filter_map(|&start| name.get(start..));
        matches_full_name || glob.matches(file_name(name)) || paths.any(|path| glob.matches(path))
    }
}
