//! From bytes to sources of records.
//!
//! A binary format is one file or folder, with a line in [`BINARY`]. Whatever none of them claims is text.

mod array;
#[cfg(feature = "arrow")]
mod arrow;
mod numpy;
mod paired;
#[cfg(feature = "parquet")]
mod parquet;
mod text;

use std::ops::ControlFlow;

pub(crate) use paired::{Partner, pair};

use crate::detect::{Refusal, Request};
use crate::error::{Error, ErrorCode};
use crate::io::Content;
use crate::records::Dataset;

/// Takes each dataset of some content. One that is only a part of it comes with that part's name.
pub(crate) type Visitor<'v> = dyn FnMut(Option<&str>, Dataset<'_>) -> ControlFlow<()> + 'v;

/// The flag says that the content is a member of an archive or folder.
type Open = for<'a> fn(Content<'a>, bool, Request<'_>) -> Result<Dataset<'a>, Refusal>;

/// A binary format: the cargo feature that it needs, if any, how its files start, and how to open one.
struct Binary(&'static str, &'static [&'static [u8]], Option<Open>);

/// `Some(open)` in a build with the feature.
macro_rules! with_feature {
    ($feature:literal, $open:path) => {{
        #[cfg(feature = $feature)]
        let open: Option<Open> = Some($open);
        #[cfg(not(feature = $feature))]
        let open = None;
        open
    }};
}

const BINARY: [Binary; 4] = [
    Binary("parquet", &[b"PAR1"], with_feature!("parquet", parquet::open)),
    Binary("arrow", &[b"ARROW1\0\0", b"\xFF\xFF\xFF\xFF"], with_feature!("arrow", arrow::open)),
    Binary("", &[b"\x93NUMPY"], Some(numpy::open_array)),
    // Any other zip archive has been walked.
    Binary("", &[b"PK\x03\x04", b"PK\x07\x08"], Some(numpy::open_archive)),
];

/// Whether content that starts with `head` is Parquet or Arrow, whose writers leave parts with no rows.
pub(crate) fn is_columnar(head: &[u8]) -> bool {
    let mut formats = BINARY.iter().filter(|Binary(feature, ..)| matches!(*feature, "parquet" | "arrow"));
    formats.any(|Binary(_, signatures, _)| signatures.iter().any(|signature| head.starts_with(signature)))
}

/// Detects the format and the layout of `content`. [`Refusal::NoGrids`] of a member of an archive
/// or folder means that it has nothing like a grid from its start to its end.
pub(crate) fn open(
    mut content: Content<'_>,
    is_member: bool,
    request: Request<'_>,
    visit: &mut Visitor<'_>,
) -> Result<(), Refusal> {
    if let Some(table) = content.table {
        return array::memory::open(table, request).map(|dataset| _ = visit(None, dataset));
    }
    let head = content.stream.peek_fully(8);
    match BINARY.iter().find(|Binary(_, signatures, _)| signatures.iter().any(|signature| head.starts_with(signature)))
    {
        None => text::open(content.into_text()?, is_member, request, visit),
        Some(Binary(_, _, Some(open))) => open(content, is_member, request).map(|dataset| _ = visit(None, dataset)),
        Some(Binary(feature, _, None)) => {
            let message = format!("this build lacks the `{feature}` feature, which reads this format");
            Err(Error::new(ErrorCode::Unsupported, message).into())
        }
    }
}
