//! A dataset whose layout is known, and the members of archives that are none.

use crate::error::{Error, ErrorCode};
use crate::grid::likeness::{is_row_with_any_blanks, longest_spelled_run, may_hold_grid};
use crate::grid::{ByRole, Role};
use crate::io::{Buffer, Content, Ending, Provenance, Region, Stream, Text};
use crate::lines::{lines, whole_lines};
#[cfg(feature = "parquet")]
use crate::read::parquet;
use crate::read::{self, Layout, Opening, Purpose, Request, TextFormat, TextPlan, refusal};
use crate::text::{counted, quoted};

pub struct Dataset<'a> {
    pub layout: Layout,
    pub opening: Opening,
    pub body: Body<'a>,
}

pub enum Body<'a> {
    Text(Text<'a>, Box<dyn TextFormat>),
    #[cfg(feature = "parquet")]
    Parquet(Box<parquet::Dataset>, Region),
}

impl<'a> Dataset<'a> {
    /// `None` for a member of an archive that has nothing like a grid from its start to its end.
    pub fn detect(
        mut content: Content<'a>,
        from: &Provenance,
        request: Request<'_>,
    ) -> Result<Option<Dataset<'a>>, Error> {
        if content.stream.peek(4).starts_with(b"PAR1") {
            return Dataset::parquet(content.into_region()?, request).map(Some);
        }
        let mut text = content.into_text()?;
        if let Err(xml) = text.refuse_xml() {
            return if from.is_member && is_free_of_grids(text.stream)? { Ok(None) } else { Err(xml) };
        }
        match read::detect(&mut text.stream, request) {
            Ok(TextPlan { layout, opening, format }) => {
                Ok(Some(Dataset { layout, opening, body: Body::Text(text, format) }))
            }
            Err(error) if from.is_member && is_no_data(&error, &from.name) && is_free_of_grids(text.stream)? => {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    #[cfg(feature = "parquet")]
    fn parquet(region: Region, request: Request<'_>) -> Result<Dataset<'a>, Error> {
        let (rows, layout) = parquet::Dataset::detect(region.clone(), request)?;
        Ok(Dataset { layout, opening: Opening::default(), body: Body::Parquet(Box::new(rows), region) })
    }

    #[cfg(not(feature = "parquet"))]
    fn parquet(_: Region, _: Request<'_>) -> Result<Dataset<'a>, Error> {
        Err(Error::new(ErrorCode::Unsupported, "this is Parquet, and this build lacks the `parquet` feature"))
    }

    pub fn expects(&self) -> ByRole<bool> {
        ByRole::from_fn(|role| self.layout.columns[role].is_some())
    }

    /// How the dataset is read, in one line, so that a wrong guess is seen at once.
    pub fn describe(&self, from: &Provenance, purpose: Purpose) -> String {
        const MOST_TITLES: usize = 3;
        let Dataset { layout, opening, .. } = self;
        let encoding = match &self.body {
            Body::Text(text, _) if text.encoding.is_utf16() => Some("UTF-16"),
            _ => None,
        };
        let wrapping: Vec<&str> =
            from.layers.iter().copied().chain(encoding).chain([layout.dialect.as_str()]).collect();
        let column = |role: Role| {
            let label = layout.columns[role].as_ref()?;
            let is_named = label.name != format!("#{}", label.position + 1);
            Some(format!(
                "{role}s in {}",
                if is_named { quoted(&label.name) } else { format!("column {}", label.position + 1) }
            ))
        };
        let mut parts =
            vec![wrapping.join(", "), Role::BOTH.into_iter().filter_map(column).collect::<Vec<_>>().join(", ")];
        let mut skipped: Vec<String> = opening.titles.iter().take(MOST_TITLES).cloned().collect();
        if opening.titles.len() > MOST_TITLES {
            skipped.push(counted((opening.titles.len() - MOST_TITLES) as u64, "more line"));
        }
        skipped.extend(opening.header.as_ref().map(|_| "the header".to_owned()));
        if !skipped.is_empty() {
            parts.push(format!("skipped {}", skipped.join(", ")));
        }
        if purpose != Purpose::Check {
            parts.push("for comparison only".to_owned());
        }
        parts.join("; ")
    }
}

/// An empty shard is a failed export, but an empty note is nothing.
fn is_no_data(error: &Error, name: &str) -> bool {
    let name = name.rsplit('/').next().unwrap_or(name).to_ascii_lowercase();
    let is_named_as_data =
        name.split('.').skip(1).any(|part| ["csv", "tsv", "jsonl", "ndjson", "parquet"].contains(&part));
    *error == refusal::no_grids() || (error.code == ErrorCode::NoRecords && !is_named_as_data)
}

/// Detection saw only the start, and to skip the rest unseen would prove nothing.
fn is_free_of_grids(mut stream: Stream<'_>) -> Result<bool, Error> {
    let (mut chunk, mut rows) = (Buffer::default(), 0);
    // Nine lines in a row with nine cells each are a grid, whatever stands around them.
    let mut ends_grid = |line: &[u8]| {
        rows = if longest_spelled_run(line) >= 9 || is_row_with_any_blanks(line) { rows + 1 } else { 0 };
        rows == 9 || may_hold_grid(line)
    };
    loop {
        let ending = stream.next_chunk(&mut chunk, 256 << 10, &|text| whole_lines(text).len());
        match ending {
            _ if lines(&chunk).any(|line| ends_grid(line.text)) => return Ok(false),
            Ending::More => {}
            Ending::Last => return Ok(true),
            Ending::Overflow => return Err(Error::record_too_long()),
            Ending::Broken(error) => return Err(error),
        }
    }
}
