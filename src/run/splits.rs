//! Sends each record to the valid output or the invalid one.

use std::io::{self, Write};
use std::ops::{ControlFlow, Range};

use super::queue::Queue;
use crate::check::Verdicts;
use crate::detect::Request;
use crate::error::{Error, ErrorCode};
use crate::records::{Layout, Source, Splitter};
use crate::setting::Setting;

/// Has the last word on whether records of a layout may be written where they would go.
pub type Approval<'a> = dyn Fn(&str, &Layout) -> Result<(), Error> + Send + 'a;

/// The outputs for valid records and for invalid ones.
#[derive(Default)]
pub struct Splits<'a> {
    /// Those that wait for the first input, whose format they take.
    pub waiting: [Option<&'a mut (dyn Write + Send)>; 2],
    open: [Option<Box<dyn Splitter + 'a>>; 2],
    pub approval: Option<Box<Approval<'a>>>,
}

impl Splits<'_> {
    pub fn are_wanted(&self) -> bool {
        self.waiting.iter().any(Option::is_some) || self.open.iter().any(Option::is_some)
    }

    /// Refuses, before any work, records that do not all fit under one header.
    pub fn verify(&self, inputs: &mut Queue<'_>, request: Request<'_>) -> Result<(), Error> {
        let refuse = |cause: String| Error::new(ErrorCode::Usage, format!("cannot split the records: {cause}"));
        if request.options.fail_fast {
            return Err(refuse(format!(
                "{} would leave some out of both outputs",
                request.options.word(Setting::FailFast)
            )));
        }
        let mut first: Option<(String, Layout)> = None;
        let refusal = inputs.preview(request, |file, layout| {
            let (first_file, first_layout) = first.get_or_insert_with(|| (file.to_owned(), layout.clone()));
            match self.approval.as_ref().map_or(Ok(()), |approve| approve(file, layout)) {
                Err(refusal) => ControlFlow::Break(refusal),
                Ok(()) if first_layout.is_like(layout) => ControlFlow::Continue(()),
                Ok(()) => {
                    let cause = format!("its layout differs from that of {first_file}; split them in separate runs");
                    ControlFlow::Break(refuse(cause).in_file(file))
                }
            }
        });
        refusal.map_or(Ok(()), Err)
    }

    pub fn begin(&mut self, source: &dyn Source) -> io::Result<()> {
        for (waiting, open) in self.waiting.iter_mut().zip(&mut self.open) {
            if let Some(out) = waiting.take() {
                *open = Some(source.splitter(out)?);
            }
        }
        Ok(())
    }

    pub fn write(&mut self, verdicts: &Verdicts) -> io::Result<()> {
        let Some(original) = &verdicts.batch.original else { return Ok(()) };
        let invalid: Vec<Range<usize>> =
            verdicts.invalid.iter().map(|&index| verdicts.batch.kept[index].span.clone()).collect();
        let parts = [without(&verdicts.batch.spans, &invalid), invalid];
        self.open
            .iter_mut()
            .zip(parts)
            .try_for_each(|(out, spans)| out.as_mut().map_or(Ok(()), |out| out.write(&**original, &spans)))
    }

    pub fn finish(self) -> io::Result<()> {
        self.open.into_iter().flatten().try_for_each(Splitter::finish)
    }
}

/// What `holes` leave of `spans`. Both are in order, and each hole lies within a span.
fn without(spans: &[Range<usize>], holes: &[Range<usize>]) -> Vec<Range<usize>> {
    let (mut rest, mut holes) = (Vec::new(), holes.iter().peekable());
    for span in spans {
        let mut start = span.start;
        while let Some(hole) = holes.next_if(|hole| hole.end <= span.end) {
            rest.push(std::mem::replace(&mut start, hole.end)..hole.start);
        }
        rest.push(start..span.end);
    }
    rest.retain(|span| !span.is_empty());
    rest
}
