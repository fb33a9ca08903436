//! Which members of an archive or folder are read, which are named as skipped, and which go unmentioned.

use std::ops::ControlFlow;

use super::inner::after;
use super::name::{file_name, is_named_as_archive};
use super::{Content, Found, Provenance, Visitor, table_log, unpack};
use crate::error::Error;

/// What operating systems and version control leave behind.
const LITTER: [&str; 3] = ["__MACOSX", ".DS_Store", ".git"];

/// Documents and code may quote a grid, but are no datasets.
const DOCUMENT_STEMS: [&str; 6] = ["readme", "license", "licence", "copying", "changelog", "citation"];
const CODE_EXTENSIONS: &[&str] = &[
    "c", "cc", "cjs", "clj", "cpp", "cs", "css", "cxx", "dart", "docx", "elm", "erl", "ex", "exs", "fs", "go",
    "gradle", "groovy", "h", "hpp", "hs", "htm", "html", "ipynb", "java", "jl", "js", "jsx", "kt", "kts", "lua", "m",
    "mjs", "ml", "mm", "php", "pl", "py", "r", "rb", "rs", "scala", "scss", "sh", "svelte", "svg", "swift", "ts",
    "tsx", "vue", "zig",
];

/// What becomes of a member, by its name alone.
pub enum Choice {
    Unmentioned,
    LeftOut(String),
    Skipped(String),
    Refused(Error),
    Read(Provenance),
}

/// Chooses for the member at `path` in `parent`.
pub fn choose(parent: &Provenance, path: &str) -> Choice {
    let from = parent.member(path);
    let Some(named) = &parent.inner else { return choose_found(from, path) };
    if let Some(rest) = after(named, path) {
        // What the caller names is always read, as a file is.
        let inner = if rest.is_empty() { None } else { Some(rest.to_owned()) };
        return Choice::Read(Provenance { is_member: false, inner, selection: parent.selection.clone(), ..from });
    }
    match after(path, named) {
        Some(in_named_folder) => choose_found(from, in_named_folder),
        None => Choice::Unmentioned,
    }
}

/// Chooses for a member that was found at `path` below what the caller named.
fn choose_found(member: Provenance, path: &str) -> Choice {
    if is_litter(path) {
        return Choice::Unmentioned;
    }
    // An `include` of a table's parts would take the dead ones too, so only `exclude` passes over its log.
    if let Some(refusal) = table_log::refusal(&member.name)
        && !member.selection.leaves_out(&member.name, true)
    {
        return Choice::Refused(refusal);
    }
    if is_left_out(&member) {
        return Choice::LeftOut(member.name);
    }
    if may_be_data(&member, path) { Choice::Read(member) } else { Choice::Skipped(member.name) }
}

impl Choice {
    pub fn is_read(&self) -> bool {
        matches!(self, Choice::Read(_))
    }

    /// Shows `visit` the member. `open` gives `None` for what is no file, such as a FIFO.
    pub fn show<'a>(
        self,
        visit: &mut Visitor<'_>,
        open: impl FnOnce() -> Result<Option<Content<'a>>, Error>,
    ) -> ControlFlow<()> {
        match self {
            Choice::Unmentioned => ControlFlow::Continue(()),
            Choice::LeftOut(name) => visit(Found::LeftOut(name)),
            Choice::Skipped(name) => visit(Found::Skipped(name)),
            Choice::Refused(error) => visit(Found::Failed(error)),
            Choice::Read(from) => match open() {
                Ok(None) => visit(Found::Skipped(from.name)),
                Ok(Some(content)) => unpack(content, from, visit),
                Err(error) => visit(Found::Failed(error.in_file(&from.name))),
            },
        }
    }
}

fn is_left_out(member: &Provenance) -> bool {
    member.selection.leaves_out(&member.name, is_named_as_archive(&member.name))
}

/// `include` overrules a name only if it means that kind of file. `*.py` asks for source code, but
/// `*.txt` does not ask for `README.txt`, nor `*.csv` for `.ipynb_checkpoints/a.csv`.
fn may_be_data(member: &Provenance, path: &str) -> bool {
    let globs: Vec<&str> = member.selection.globs_that_ask_for(&member.name).collect();
    if is_hidden(path) && !globs.iter().any(|glob| is_hidden(glob)) {
        return false;
    }
    if is_document(path) {
        return globs.iter().any(|glob| is_document(glob));
    }
    !is_code(path) || !globs.is_empty()
}

pub fn is_litter(path: &str) -> bool {
    path.split(['/', '\\']).any(|part| LITTER.contains(&part))
}

pub fn is_hidden(path: &str) -> bool {
    path.split(['/', '\\']).any(|part| part.starts_with('.') && !matches!(part, "." | ".."))
}

fn is_document(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    DOCUMENT_STEMS.contains(&stem) && matches!(extension, "" | "txt" | "md" | "rst" | "cff")
}

fn is_code(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    name.rsplit_once('.').is_some_and(|(_, extension)| CODE_EXTENSIONS.contains(&extension))
}
