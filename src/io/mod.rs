//! From an input to named streams of bytes: open, recognise, decompress, unpack, decode.
//!
//! This layer knows containers and encodings, and nothing of records.

mod archive;
mod buffer;
mod decompress;
mod encoding;
mod exclusions;
mod folder;
mod glob;
pub(crate) mod inner;
mod input;
mod listing;
mod magic;
#[cfg(target_os = "linux")]
mod mapping;
mod member;
mod meter;
pub(crate) mod name;
pub(crate) mod partition;
mod pattern;
mod region;
mod replay;
mod selection;
mod stall;
mod stream;
mod table_log;
mod tar;
mod window;
mod zip_directory;

use std::ops::ControlFlow;

pub(crate) use archive::{open_zip, unreadable as zip_error, zip_member};
pub(crate) use buffer::Buffer;
#[cfg(feature = "arrow")]
pub(crate) use decompress::Blamed;
pub(crate) use encoding::Encoding;
pub(crate) use input::Content;
pub use input::Input;
#[cfg(feature = "cli")]
pub(crate) use input::duplicate;
pub(crate) use meter::Meter;
pub(crate) use pattern::{is_pattern, leads_to as pattern_leads_to};
pub(crate) use region::Region;
#[cfg(feature = "parquet")]
pub(crate) use region::RegionReader;
pub(crate) use selection::Selection;
pub(crate) use stream::{Ending, Stream};
pub(crate) use window::Window;

use crate::error::{Error, ErrorCode};
use magic::FileType;

/// Real data has one or two containers. More is a mistake or a bomb.
const MOST_LAYERS: usize = 4;

/// Text in UTF-8, past its byte order mark.
pub(crate) struct Text<'a> {
    pub stream: Stream<'a>,
    /// The same bytes in a file, where each worker can read its own part.
    pub region: Option<Region>,
    pub encoding: Encoding,
}

/// Where some content came from.
#[derive(Clone)]
pub(crate) struct Provenance {
    pub name: String,
    /// The containers around it, outermost first.
    pub layers: Vec<&'static str>,
    /// It was found in an archive or folder, not named by the caller.
    pub is_member: bool,
    pub selection: Selection,
    /// The rest of a path that goes on past the content: a member of it, or a part such as `packs/0/puzzles`.
    pub inner: Option<String>,
}

impl Provenance {
    /// The name of the content, or of one part of it.
    pub fn name_of(&self, part: Option<&str>) -> String {
        part.map_or_else(|| self.name.clone(), |part| format!("{}/{part}", self.name))
    }

    /// That of the member at `path` in this folder or archive.
    fn member(&self, path: &str) -> Provenance {
        let selection = self.selection.inside(self.name.len() + 1);
        let name = format!("{}/{path}", self.name);
        Provenance { name, layers: self.layers.clone(), is_member: true, selection, inner: None }
    }

    fn within(mut self, layer: &'static str) -> Result<Provenance, Error> {
        self.layers.push(layer);
        if self.layers.len() > MOST_LAYERS {
            let message = format!("containers are nested deeper than the limit of {MOST_LAYERS}");
            return Err(Error::new(ErrorCode::Limit, message));
        }
        Ok(self)
    }
}

/// One thing that an input turned out to hold.
#[expect(clippy::large_enum_variant, reason = "each is handed on at once, and never stored")]
pub(crate) enum Found<'a> {
    Dataset(Provenance, Content<'a>),
    /// A member of an archive or folder that is no data.
    Skipped(String),
    /// A member, or a match of a pattern, that `include` or `exclude` leaves out.
    LeftOut(String),
    Failed(Error),
}

pub(crate) type Visitor<'v> = dyn FnMut(Found<'_>) -> ControlFlow<()> + 'v;

fn unpack(raw: Content<'_>, from: Provenance, visit: &mut Visitor<'_>) -> ControlFlow<()> {
    let name = from.name.clone();
    peel(raw, from, visit).unwrap_or_else(|error| visit(Found::Failed(error.in_file(&name))))
}

/// Takes off the outermost container, or hands over the content if there is none.
fn peel(mut raw: Content<'_>, from: Provenance, visit: &mut Visitor<'_>) -> Result<ControlFlow<()>, Error> {
    Ok(match magic::recognise(magic::head(&mut raw.stream)) {
        FileType::Compressed(codec) => {
            let has_large_state = raw.stream.has_large_state || codec.has_large_state();
            let content = Content::decoded(codec.decoder(raw.stream)?, has_large_state);
            unpack(content, from.within(codec.name())?, visit)
        }
        FileType::Zip => archive::walk(raw.into_region()?, from, visit)?,
        FileType::Tar => tar::walk(raw.stream, &from.within("tar")?, visit)?,
        FileType::NoData(_) if from.is_member => visit(Found::Skipped(from.name)),
        _ => visit(Found::Dataset(from, raw)),
    })
}

impl<'a> Content<'a> {
    /// The error for a database. Its strings can be seen from outside, so one with no grids can be skipped.
    pub fn database_refusal(&mut self) -> Option<Error> {
        let head = magic::head(&mut self.stream);
        match magic::recognise(head) {
            FileType::Unsupported(cause) if head.starts_with(magic::SQLITE) => {
                Some(Error::new(ErrorCode::Unsupported, cause))
            }
            _ => None,
        }
    }

    /// Reads content that is in none of the binary formats as text. What is known to be no text
    /// either, such as a picture, is refused by name.
    pub fn into_text(mut self) -> Result<Text<'a>, Error> {
        match magic::recognise(magic::head(&mut self.stream)) {
            FileType::NoData(cause) | FileType::Unsupported(cause) => Err(Error::new(ErrorCode::Unsupported, cause)),
            _ => Ok(encoding::decode(self)),
        }
    }
}
