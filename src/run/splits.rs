//! Sends each record to the valid output or the invalid one.

use std::io;
use std::ops::{ControlFlow, Range};

use super::queue::Queue;
use crate::check::Verdicts;
use crate::detect::Request;
use crate::error::{Error, ErrorCode};
use crate::records::{Layout, Original};
use crate::setting::Setting;
use crate::write::{Destination, Encodings, SplitPlan, Splitter};

/// The caller's own test of each input, by its name and layout. An error refuses the whole run.
pub type Approval<'a> = dyn Fn(&str, &Layout) -> Result<(), Error> + Send + 'a;

/// The outputs for valid records and for invalid ones.
#[derive(Default)]
pub struct Splits<'a> {
    pub valid: Split<'a>,
    pub invalid: Split<'a>,
    pub approval: Option<Box<Approval<'a>>>,
    plan: SplitPlan,
    encodings: Encodings,
}

#[derive(Default)]
pub enum Split<'a> {
    #[default]
    Unwanted,
    /// It waits for the first input, whose format it takes.
    Waiting(Destination<'a>),
    Open(Splitter<'a>),
}

impl<'a> Splits<'a> {
    pub fn are_wanted(&self) -> bool {
        !matches!((&self.valid, &self.invalid), (Split::Unwanted, Split::Unwanted))
    }

    /// The outputs that wait, with a shorter lifetime and no approval.
    #[cfg(feature = "cli")]
    pub fn shorten<'b>(self) -> Splits<'b>
    where
        'a: 'b,
    {
        let shorten = |split: Split<'a>| match split {
            Split::Waiting(out) => Split::Waiting(out),
            Split::Unwanted | Split::Open(_) => Split::Unwanted,
        };
        Splits { valid: shorten(self.valid), invalid: shorten(self.invalid), ..Splits::default() }
    }

    /// Refuses, before any work, inputs whose records cannot all go into one file.
    pub fn verify(&mut self, inputs: &mut Queue<'_>, request: Request<'_>) -> Result<(), Error> {
        let refuse = |cause: String| Error::new(ErrorCode::Usage, format!("cannot split the records: {cause}"));
        if request.options.fail_fast {
            let fail_fast = request.options.word(Setting::FailFast);
            return Err(refuse(format!("{fail_fast} would leave some out of both outputs")));
        }
        self.plan = SplitPlan::new(inputs.names());
        let refusal = inputs.preview(Request { plans_split: true, ..request }, |file, layout| {
            if let Some(approve) = &self.approval
                && let Err(refusal) = approve(file, layout)
            {
                return ControlFlow::Break(refusal);
            }
            match self.plan.add(file, layout) {
                Ok(()) => ControlFlow::Continue(()),
                Err(cause) => ControlFlow::Break(refuse(cause).in_file(file)),
            }
        });
        refusal.map_or(Ok(()), Err)
    }

    /// Called for each input. The first one opens the outputs.
    pub fn begin(&mut self, layout: &Layout) -> io::Result<()> {
        for split in [&mut self.valid, &mut self.invalid] {
            *split = match std::mem::take(split) {
                Split::Waiting(out) => Split::Open(Splitter::begin(layout, &self.plan, out)?),
                other => other,
            };
            if let Split::Open(splitter) = split {
                splitter.begin_input(layout)?;
            }
        }
        Ok(())
    }

    pub fn write(&mut self, verdicts: &Verdicts) -> io::Result<()> {
        let batch = &verdicts.batch;
        let Some(original) = &batch.original else { return Ok(()) };
        if let Original::Text(text) = original
            && self.plan.has_several_inputs()
        {
            batch.spans.iter().for_each(|span| self.encodings.note(&verdicts.file, &text[span.clone()]));
        }
        let invalid: Vec<Range<usize>> = verdicts.invalid.iter().map(|&index| batch.kept[index].span.clone()).collect();
        if let Split::Open(splitter) = &mut self.valid {
            splitter.write(original, &without(&batch.spans, &invalid))?;
        }
        if let Split::Open(splitter) = &mut self.invalid {
            splitter.write(original, &invalid)?;
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        self.encodings.verify()?;
        for split in [self.valid, self.invalid] {
            if let Split::Open(splitter) = split {
                splitter.finish()?;
            }
        }
        Ok(())
    }
}

/// What `holes` leave of `spans`. Both are in order, and each hole lies within a span.
fn without(spans: &[Range<usize>], holes: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut rest = Vec::new();
    let mut holes = holes.iter().peekable();
    for span in spans {
        let mut start = span.start;
        while let Some(hole) = holes.next_if(|hole| hole.end <= span.end) {
            rest.push(start..hole.start);
            start = hole.end;
        }
        rest.push(start..span.end);
    }
    rest.retain(|span| !span.is_empty());
    rest
}
