//! Everything that leaves a run: findings, split records and events.

use std::io;
use std::ops::ControlFlow;

use super::event::{Event, Progress};
use super::ledger::Entry;
use crate::check::Findings;
use crate::error::Error;
use crate::finding::{Finding, Summary};
use crate::io::Encoding;
use crate::read::Batch;
use crate::report::{Parts, Renderer, Sink, SplitWriter};

pub struct Outlet<'a> {
    sink: &'a mut dyn Sink,
    valid: Option<SplitWriter<'a>>,
    invalid: Option<SplitWriter<'a>>,
    listener: &'a mut (dyn FnMut(Event<'_>) + Send),
    total_bytes: Option<u64>,
    /// The first write that failed. It ends the run.
    pub failure: Option<Error>,
    sink_failed: bool,
}

/// The half of an outlet that runs on the workers.
#[derive(Clone, Copy)]
pub struct Packer {
    renderer: Option<Renderer>,
    wants_valid: bool,
    wants_invalid: bool,
}

/// One batch's output, ready to be written.
pub struct Parcel {
    findings: Listing,
    parts: Parts,
}

enum Listing {
    Rendered(io::Result<Vec<u8>>),
    Raw { all: Vec<Finding>, listed: usize },
}

impl Packer {
    pub fn splits(self) -> bool {
        self.wants_valid || self.wants_invalid
    }

    /// `text` is the batch's chunk, or empty if its records are not to be copied.
    pub fn pack(self, entry: Entry, batch: &Batch, text: &[u8]) -> Parcel {
        let Entry { findings: Findings { list: all, owners }, listed } = entry;
        let mut parts = Parts::default();
        let mut owners = owners.into_iter().peekable();
        for (index, held) in batch.held.iter().enumerate().take_while(|_| !text.is_empty()) {
            match owners.next_if_eq(&index) {
                Some(_) if self.wants_invalid => parts.invalid.extend_from_slice(&text[held.span.clone()]),
                None if self.wants_valid => parts.valid.extend_from_slice(&text[held.span.clone()]),
                _ => {}
            }
        }
        let findings = match self.renderer {
            Some(_) if listed == 0 => Listing::Rendered(Ok(Vec::new())),
            Some(Renderer(render)) => {
                let mut bytes = Vec::with_capacity(384 * listed);
                Listing::Rendered(render(&all[..listed], &mut bytes).map(|()| bytes))
            }
            None => Listing::Raw { all, listed },
        };
        Parcel { findings, parts }
    }
}

impl<'a> Outlet<'a> {
    pub fn new(
        sink: &'a mut dyn Sink,
        valid: Option<SplitWriter<'a>>,
        invalid: Option<SplitWriter<'a>>,
        listener: &'a mut (dyn FnMut(Event<'_>) + Send),
        total_bytes: Option<u64>,
    ) -> Outlet<'a> {
        Outlet { sink, valid, invalid, listener, total_bytes, failure: None, sink_failed: false }
    }

    pub fn packer(&self) -> Packer {
        Packer {
            renderer: self.sink.renderer(),
            wants_valid: self.valid.is_some(),
            wants_invalid: self.invalid.is_some(),
        }
    }

    pub fn tell(&mut self, event: Event<'_>) {
        (self.listener)(event);
    }

    pub fn advance(&mut self, progress: Progress) {
        self.tell(Event::Progress(Progress { total_bytes: self.total_bytes, ..progress }));
    }

    pub fn begin_split(&mut self, encoding: Encoding, header: Option<&[u8]>) {
        let written = self.splits().try_for_each(|out| out.begin(encoding, header));
        self.note(written);
    }

    pub fn deliver(&mut self, parcel: Parcel, progress: Progress) -> ControlFlow<()> {
        let reported = match parcel.findings {
            Listing::Rendered(bytes) => {
                bytes.and_then(|bytes| if bytes.is_empty() { Ok(()) } else { self.sink.rendered(&bytes) })
            }
            Listing::Raw { all, listed } => all[..listed]
                .iter()
                .try_for_each(|finding| self.sink.finding(finding))
                .map(|()| all[listed..].iter().for_each(|finding| self.sink.unlisted(finding))),
        };
        self.sink_failed |= reported.is_err();
        self.note(reported);
        let parts = [(&mut self.valid, parcel.parts.valid), (&mut self.invalid, parcel.parts.invalid)];
        let split =
            parts.into_iter().try_for_each(|(out, records)| out.as_mut().map_or(Ok(()), |out| out.write(&records)));
        self.note(split);
        self.advance(progress);
        if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Flushes the split outputs before the report ends, so that it can tell of their failure.
    pub fn finish(mut self, mut summary: Summary) -> Summary {
        if self.failure.is_none() {
            let flushed = self.splits().try_for_each(SplitWriter::flush);
            self.note(flushed);
        }
        self.confess(&mut summary);
        if !self.sink_failed {
            let finished = self.sink.finish(&summary);
            self.note(finished);
            self.confess(&mut summary);
        }
        summary
    }

    fn confess(&mut self, summary: &mut Summary) {
        if let Some(failure) = self.failure.take() {
            self.tell(Event::Failed(&failure));
            summary.errors.push(failure);
            summary.complete = false;
        }
    }

    fn splits(&mut self) -> impl Iterator<Item = &mut SplitWriter<'a>> {
        self.valid.iter_mut().chain(&mut self.invalid)
    }

    fn note(&mut self, written: io::Result<()>) {
        if let Err(error) = written {
            self.failure.get_or_insert_with(|| Error::writing(&error));
        }
    }
}
