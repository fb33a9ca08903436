//! The members of a zip archive.

use std::io::BufReader;
use std::ops::ControlFlow;

use zip::ZipArchive;
use zip::result::ZipError;

use super::decompress::Blamed;
use super::directory::count_members;
use super::input::Content;
use super::{Found, Provenance, Region, Visitor, unwrap};
use crate::error::{Error, ErrorCode};

/// Documents and code may quote a grid, but are no datasets.
const DOCUMENT_STEMS: [&str; 6] = ["readme", "license", "licence", "copying", "changelog", "citation"];
const CODE_EXTENSIONS: [&str; 13] =
    ["py", "ipynb", "r", "js", "c", "cpp", "h", "rs", "java", "sh", "html", "svg", "docx"];

pub fn walk(region: Region, from: &Provenance, visit: &mut Visitor<'_>) -> Result<ControlFlow<()>, Error> {
    let mut archive = ZipArchive::new(BufReader::with_capacity(64 << 10, region.reader())).map_err(unreadable)?;
    let names: Vec<String> =
        archive.file_names().map(|name| name.map(String::from)).collect::<Result<_, _>>().map_err(unreadable)?;
    if names.iter().any(|name| name == "xl/workbook.xml" || name == "content.xml") {
        let message = "this is a spreadsheet workbook (xlsx or ods); save it as CSV, with the grids as text";
        return Err(Error::new(ErrorCode::Unsupported, message));
    }
    // The reader shows only one of two members that share a name, and the other must not pass unseen.
    if archive.has_duplicate_names() {
        return Err(Error::new(ErrorCode::Ambiguous, "two members of the zip archive have the same name"));
    }
    let listed =
        count_members(&region.after(archive.central_directory_start())).map_err(|error| unreadable(error.into()))?;
    if archive.offset() > 0 || listed != Some(names.len()) {
        let message =
            "the zip archive is corrupt, or joined to other data: its directory does not cover the whole file";
        return Err(Error::new(ErrorCode::Corrupt, message));
    }
    for (index, member) in names.iter().enumerate().filter(|(_, member)| !is_ignored(member)) {
        let name = format!("{}/{member}", from.name);
        let flow = match archive.by_index(index) {
            _ if is_document(member) => visit(Found::Skipped(name)),
            Ok(decoder) => {
                let from = Provenance { name, in_archive: true, ..from.clone() };
                unwrap(Content::stream(Blamed { decoder, container: "zip" }), from, visit)
            }
            Err(error) => visit(Found::Failed(unreadable(error).in_file(&name))),
        };
        if flow.is_break() {
            return Ok(flow);
        }
    }
    Ok(ControlFlow::Continue(()))
}

fn unreadable(error: ZipError) -> Error {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            Error::new(ErrorCode::Unsupported, format!("cannot read this zip data: {error}"))
        }
        _ => Error::new(ErrorCode::Corrupt, format!("the zip archive is truncated or corrupt: {error}")),
    }
}

/// Folders, and what operating systems and tools leave in them.
fn is_ignored(member: &str) -> bool {
    let is_hidden = |part: &str| part == "__MACOSX" || (part.starts_with('.') && !matches!(part, "." | ".."));
    member.ends_with(['/', '\\']) || member.split(['/', '\\']).any(is_hidden)
}

fn is_document(member: &str) -> bool {
    let name = member.rsplit(['/', '\\']).next().unwrap_or(member).to_ascii_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let is_prose = matches!(extension, "" | "txt" | "md" | "rst" | "cff");
    (DOCUMENT_STEMS.contains(&stem) && is_prose) || CODE_EXTENSIONS.contains(&extension)
}
