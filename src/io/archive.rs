//! The members of a zip archive.

use std::io::{BufReader, Read};
use std::ops::ControlFlow;

use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::decompress::Blamed;
use super::input::Content;
use super::listing::{Link, Listing, verify_count};
use super::region::RegionReader;
use super::zip_directory::{claimed_members, count_members};
use super::{Found, Provenance, Region, Visitor};
use crate::error::{Error, ErrorCode};

type Archive = ZipArchive<BufReader<RegionReader>>;

/// No system has longer paths.
const LONGEST_LINK: u64 = 32 << 10;

pub fn walk(region: Region, from: Provenance, visit: &mut Visitor<'_>) -> Result<ControlFlow<()>, Error> {
    verify_count(claimed_members(&region).map_err(Error::reading)?)?;
    let mut archive = open_zip(region.reader())?;
    let names: Vec<String> =
        archive.file_names().map(|name| name.map(String::from)).collect::<Result<_, _>>().map_err(unreadable)?;
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    if has("xl/workbook.xml") {
        let message = "this is an Excel workbook (xlsx); convert its first sheet with `xlsx2csv FILE > grids.csv`";
        return Err(Error::new(ErrorCode::Unsupported, message));
    }
    if has("content.xml") && has("mimetype") && has("META-INF/manifest.xml") {
        let message = "this is a spreadsheet workbook (ods); save it as CSV, with the grids as text";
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
    verify_no_overlap(&archive, &region)?;
    // In an npz file the members are the columns of one dataset.
    if !names.is_empty() && names.iter().all(|name| name.ends_with(".npy")) {
        return Ok(visit(Found::Dataset(from, Content::in_file(region))));
    }
    let from = from.within("zip")?;
    let mut listing = Listing::new(&from);
    for (index, path) in names.iter().enumerate() {
        let is_folder = path.ends_with(['/', '\\']);
        if is_folder {
            continue;
        }
        let archive = &mut archive;
        let flow = match link_at(archive, index)? {
            Some(link) => listing.add_link(path, &link, visit)?,
            None => listing.add_file(path, visit, move || zip_member(archive, index).map(Some))?,
        };
        if flow.is_break() {
            return Ok(flow);
        }
    }
    region.verify_unchanged()?;
    listing.finish(visit)
}

/// Members that share their bytes let a small file stand for any amount of data.
fn verify_no_overlap(archive: &Archive, region: &Region) -> Result<(), Error> {
    let mut stored = 0_u64;
    for index in 0..archive.len() {
        stored = stored.saturating_add(archive.by_index_data(index).map_err(unreadable)?.compressed_size());
    }
    if stored > region.len() {
        let message = "the zip archive is corrupt: its members claim more bytes than it has";
        return Err(Error::new(ErrorCode::Corrupt, message));
    }
    Ok(())
}

/// A symbolic link's data is the path of its target.
fn link_at(archive: &mut Archive, index: usize) -> Result<Option<Link>, Error> {
    if !archive.by_index_data(index).map_err(unreadable)?.is_symlink() {
        return Ok(None);
    }
    let mut target = Vec::new();
    zip_member(archive, index)?.stream.take(LONGEST_LINK).read_to_end(&mut target).map_err(Error::reading)?;
    Ok(Some(Link::Symbolic(String::from_utf8_lossy(&target).into_owned())))
}

pub fn open_zip(reader: RegionReader) -> Result<Archive, Error> {
    ZipArchive::new(BufReader::with_capacity(64 << 10, reader)).map_err(unreadable)
}

/// The member's checksum is verified when it has been read to its end.
pub fn zip_member(archive: &mut Archive, index: usize) -> Result<Content<'_>, Error> {
    let decoder = archive.by_index(index).map_err(unreadable)?;
    let has_large_state = matches!(decoder.compression(), CompressionMethod::Zstd | CompressionMethod::Bzip2);
    Ok(Content::decoded(Blamed { decoder, container: "zip" }, has_large_state))
}

pub fn unreadable(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) if error.get_ref().is_some_and(|cause| cause.is::<Error>()) => Error::reading(error),
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            Error::new(ErrorCode::Unsupported, format!("cannot read this zip data: {error}"))
        }
        _ => Error::new(ErrorCode::Corrupt, format!("the zip archive is truncated or corrupt: {error}")),
    }
}
