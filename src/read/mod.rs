//! From bytes to sources of records.
//!
//! A binary format is one file or folder, with a line in [`BINARY`]. Whatever none of them claims is text.

mod paired;
#[cfg(feature = "parquet")]
mod parquet;
mod text;

use std::ops::ControlFlow;

pub(crate) use paired::{Partner, pair};

use crate::columns::{Refusal, Request};
use crate::error::{Error, ErrorCode};
use crate::io::Content;
use crate::records::Dataset;

/// Takes each dataset of some content. One that is only a part of it comes with that part's name.
pub(crate) type Visitor<'v> = dyn FnMut(Option<&str>, Dataset<'_>) -> ControlFlow<()> + 'v;

type Open = for<'a> fn(Content<'a>, Request<'_>) -> Result<Dataset<'a>, Refusal>;

/// A binary format: the cargo feature that it needs, how its files start, and how to open one.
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

const BINARY: [Binary; 1] = [Binary("parquet", &[b"PAR1"], with_feature!("parquet", parquet::open))];

/// Detects the format and the layout of `content`. [`Refusal::NoGrids`] of a member of an archive
/// or folder means that it has nothing like a grid from its start to its end.
pub(crate) fn open(
    mut content: Content<'_>,
    is_member: bool,
    request: Request<'_>,
    visit: &mut Visitor<'_>,
) -> Result<(), Refusal> {
    let head = content.stream.peek_fully(8);
    match BINARY.iter().find(|Binary(_, signatures, _)| signatures.iter().any(|signature| head.starts_with(signature)))
    {
        None => text::open(content.into_text()?, is_member, request, visit),
        Some(Binary(_, _, Some(open))) => open(content, request).map(|dataset| _ = visit(None, dataset)),
        Some(Binary(feature, _, None)) => {
            let message = format!("this build lacks the `{feature}` feature, which reads this format");
            Err(Error::new(ErrorCode::Unsupported, message).into())
        }
    }
}
