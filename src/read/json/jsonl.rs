//! JSON Lines: one record a line, so a damaged one spoils no other.

use super::records::Records;
use super::scan::verify_depth;
use crate::error::Error;
use crate::finding::InputFormat;
use crate::grid::spelling::trim;
use crate::lines::{Line, line_at, lines, whole_lines};
use crate::read::asides::{is_comment, is_fence};
use crate::read::batch::Batch;
use crate::read::columns::{Request, SAMPLE};
use crate::read::plan::{Head, Layout, Setback, TextFormat};
use crate::read::template::Template;

pub fn is_aside(line: &[u8]) -> bool {
    let line = trim(line);
    line.is_empty() || is_comment(line) || is_fence(line)
}

/// Python's `json.dumps` in a loop with `",\n"`, and an array's lines cut out, leave a comma.
fn record_in(line: &[u8]) -> &[u8] {
    let line = trim(line);
    line.strip_suffix(b",").unwrap_or(line)
}

#[derive(Clone)]
pub struct JsonLines {
    records: Records,
    template: Option<Template>,
}

impl JsonLines {
    /// The records start at `start`.
    pub fn detect(head: Head<'_>, start: usize, request: Request<'_>) -> Result<(JsonLines, Layout), Setback> {
        let text = head.whole_lines();
        let body = text.get(start..).unwrap_or_default();
        let sample: Vec<Line<'_>> = lines(body).filter(|line| !is_aside(line.text)).take(SAMPLE).collect();
        if let Some((line, too_deep)) = sample.iter().find_map(|line| Some((line, verify_depth(line.text).err()?))) {
            return Err(Error::from(too_deep).at_line(head.line_of(start + line.start)).into());
        }
        head.require_sample(sample.len())?;
        let texts: Vec<&[u8]> = sample.iter().map(|line| record_in(line.text)).collect();
        let (records, layout) =
            Records::detect(&texts, InputFormat::Jsonl, "JSON Lines", head.line_of(start), request)?;
        let line_end = |line: &Line<'_>| &body[line.start + line.text.len()..line.next];
        let template = Template::choose(sample.iter().filter_map(|line| records.template(line.text, line_end(line))));
        Ok((JsonLines { records, template }, layout))
    }
}

impl TextFormat for JsonLines {
    fn fork(&self) -> Box<dyn TextFormat> {
        Box::new(self.clone())
    }

    fn has_line_records(&self) -> bool {
        true
    }

    fn cut(&self, text: &[u8]) -> usize {
        whole_lines(text).len()
    }

    fn decode(&mut self, chunk: &[u8], _last: bool, batch: &mut Batch) -> usize {
        let mut at = 0;
        loop {
            at = self.template.as_ref().map_or(at, |template| template.skim(chunk, at, batch));
            if at == chunk.len() {
                return at;
            }
            let line = line_at(chunk, at);
            if is_aside(line.text) {
                batch.skip_lines(1);
            } else if let Err(too_deep) = self.records.read(record_in(line.text), at..line.next, 1, batch) {
                batch.failure = Some(too_deep.into());
                return at;
            }
            at = line.next;
        }
    }
}
