//! Which members of an archive or folder are read, which are named as skipped, and which go unmentioned.

use std::ops::ControlFlow;

use super::name::{file_name, is_named_as_archive};
use super::{Content, Found, Provenance, Visitor, unwrap};
use crate::error::Error;

/// What operating systems and version control leave behind.
const LITTER: [&str; 3] = ["__MACOSX", ".DS_Store", ".git"];

/// Documents and code may quote a grid, but are no datasets.
const DOCUMENT_STEMS: [&str; 6] = ["readme", "license", "licence", "copying", "changelog", "citation"];
const CODE_EXTENSIONS: [&str; 13] =
    ["py", "ipynb", "r", "js", "c", "cpp", "h", "rs", "java", "sh", "html", "svg", "docx"];

/// Shows `visit` the member at `path` in `parent`. It is opened only if its name allows for data.
/// `open` gives `None` for what is no file, such as a FIFO.
pub fn walk<'a>(
    parent: &Provenance,
    path: &str,
    visit: &mut Visitor<'_>,
    open: impl FnOnce() -> Result<Option<Content<'a>>, Error>,
) -> ControlFlow<()> {
    if is_litter(path) {
        return ControlFlow::Continue(());
    }
    let from = parent.member(path);
    if is_left_out(&from) {
        return visit(Found::LeftOut(from.name));
    }
    if !may_be_data(&from, path) {
        return visit(Found::Skipped(from.name));
    }
    match open() {
        Ok(None) => visit(Found::Skipped(from.name)),
        Ok(Some(content)) => unwrap(content, from, visit),
        Err(error) => visit(Found::Failed(error.in_file(&from.name))),
    }
}

/// Whether [`walk`] would open it.
pub fn is_read(parent: &Provenance, path: &str) -> bool {
    let member = parent.member(path);
    !is_litter(path) && !is_left_out(&member) && may_be_data(&member, path)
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
