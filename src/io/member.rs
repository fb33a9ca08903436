//! Which members of an archive or folder are read, which are named as skipped, and which go unmentioned.

use std::ops::ControlFlow;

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
    let name = format!("{}/{path}", parent.name);
    if !may_be_data(path) {
        return visit(Found::Skipped(name));
    }
    match open() {
        Ok(None) => visit(Found::Skipped(name)),
        Ok(Some(content)) => {
            unwrap(content, Provenance { name, layers: parent.layers.clone(), is_member: true }, visit)
        }
        Err(error) => visit(Found::Failed(error.in_file(&name))),
    }
}

pub fn may_be_data(path: &str) -> bool {
    !(is_litter(path) || is_hidden(path) || is_document(path))
}

pub fn is_litter(path: &str) -> bool {
    path.split(['/', '\\']).any(|part| LITTER.contains(&part))
}

fn is_hidden(path: &str) -> bool {
    path.split(['/', '\\']).any(|part| part.starts_with('.') && !matches!(part, "." | ".."))
}

fn is_document(member: &str) -> bool {
    let name = member.rsplit(['/', '\\']).next().unwrap_or(member).to_ascii_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let is_prose = matches!(extension, "" | "txt" | "md" | "rst" | "cff");
    (DOCUMENT_STEMS.contains(&stem) && is_prose) || CODE_EXTENSIONS.contains(&extension)
}
