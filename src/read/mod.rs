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
use crate::io::{Content, inner};
use crate::records::Dataset;
use crate::text::quoted;

/// Takes each dataset of some content. One that is only a part of it comes with that part's name.
pub(crate) type Visitor<'v> = dyn FnMut(Option<&str>, Dataset<'_>) -> ControlFlow<()> + 'v;

/// The flag says that the content is a member of an archive or folder.
type Open = for<'a> fn(Content<'a>, bool, Request<'_>) -> Result<Dataset<'a>, Refusal>;

struct Binary {
    /// The cargo feature that it needs, if any.
    feature: &'static str,
    /// Whether a file of it starts so.
    starts: fn(&[u8]) -> bool,
    /// `None` in a build without the feature.
    open: Option<Open>,
    /// Whether `open` takes [`Request::part`].
    has_parts: bool,
}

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
    Binary {
        feature: "parquet",
        starts: |head| head.starts_with(b"PAR1"),
        open: with_feature!("parquet", parquet::open),
        has_parts: false,
    },
    Binary { feature: "arrow", starts: starts_as_arrow, open: with_feature!("arrow", arrow::open), has_parts: false },
    Binary {
        feature: "",
        starts: |head| head.starts_with(b"\x93NUMPY"),
        open: Some(numpy::open_array),
        has_parts: false,
    },
    // Any other zip archive has been walked.
    Binary {
        feature: "",
        starts: |head| head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x07\x08"),
        open: Some(numpy::open_archive),
        has_parts: true,
    },
];

fn starts_as_arrow(head: &[u8]) -> bool {
    head.starts_with(b"ARROW1\0\0") || head.starts_with(b"\xFF\xFF\xFF\xFF") || starts_as_old_arrow(head) == Some(true)
}

/// Before version 0.15 a stream had no signature. It starts with a length, and a flatbuffer that is a schema.
fn starts_as_old_arrow(head: &[u8]) -> Option<bool> {
    const SCHEMA: u8 = 1;
    /// Where a message's list of fields says the kind of its header lies.
    const KIND_SLOT: usize = 6;
    let number = |at: usize| Some(u32::from_le_bytes(*head.get(at..)?.first_chunk()?) as usize);
    let (length, root) = (number(0)?, number(4)?);
    if length % 8 != 4 || length >= 64 << 20 || !(8..=64).contains(&root) {
        return None;
    }
    let message = 4 + root;
    let fields = message.checked_sub(number(message)?)?;
    Some(head.get(message + (number(fields + KIND_SLOT)? & 0xFFFF)) == Some(&SCHEMA))
}

/// Whether content that starts with `head` is Parquet or Arrow, whose writers leave parts with no rows.
pub(crate) fn is_columnar(head: &[u8]) -> bool {
    BINARY.iter().any(|format| matches!(format.feature, "parquet" | "arrow") && (format.starts)(head))
}

/// Detects the format and the layout of `content`. [`Refusal::NoGrids`] of a member of an archive
/// or folder means that it has nothing like a grid from its start to its end.
///
/// With [`Request::part`], `visit` sees only the datasets that their reader names as that part, or as lying in it.
pub(crate) fn open(
    content: Content<'_>,
    is_member: bool,
    request: Request<'_>,
    visit: &mut Visitor<'_>,
) -> Result<(), Refusal> {
    let Some(wanted) = request.part else { return open_all(content, is_member, request, visit) };
    let mut is_found = false;
    open_all(content, is_member, request, &mut |part, dataset| {
        if part.is_none_or(|part| inner::after(part, wanted).is_none()) {
            return ControlFlow::Continue(());
        }
        is_found = true;
        visit(part, dataset)
    })?;
    if !is_found {
        let message = format!("this file has no part {} that holds records", quoted(wanted));
        return Err(Error::new(ErrorCode::Unreadable, message).into());
    }
    Ok(())
}

fn open_all(
    mut content: Content<'_>,
    is_member: bool,
    request: Request<'_>,
    visit: &mut Visitor<'_>,
) -> Result<(), Refusal> {
    if let Some(table) = content.table {
        return array::memory::open(table, request).map(|dataset| _ = visit(None, dataset));
    }
    let head = content.stream.peek_fully(8);
    let Some(format) = BINARY.iter().find(|format| (format.starts)(head)) else {
        if is_member && let Some(error) = content.database_refusal() {
            return Err(text::refuse_if_it_has_grids(content.stream, error));
        }
        return text::open(content.into_text()?, is_member, request, visit);
    };
    let Some(open) = format.open else {
        let message = format!("this build lacks the `{}` feature, which reads this format", format.feature);
        return Err(Error::new(ErrorCode::Unsupported, message).into());
    };
    let part = if format.has_parts { request.part } else { None };
    open(content, is_member, request).map(|dataset| _ = visit(part, dataset))
}
