//! What every kind of run shares: it walks the inputs, and keeps the errors, the hints and the progress.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::event::{Event, Progress};
use super::hints::Hints;
use super::offsets;
use super::queue::Queue;
use crate::detect::members::{DataNames, Gridless, MemberFormat};
use crate::detect::{Purpose, Refusal, Request};
use crate::error::{Error, ErrorCode};
use crate::io::{Found, Meter, Provenance};
use crate::options::Options;
use crate::parallel::Threads;
use crate::read;
use crate::records::{Dataset, Layout};
use crate::report::is_own_output;

/// How many layouts are remembered, to tell whether an input is read like an earlier one.
const MOST_LAYOUTS: usize = 64;

pub type Listener<'a> = dyn FnMut(Event<'_>) + Send + 'a;

/// Reads one dataset. Its error ends that dataset, and no other.
pub type Visitor<'v, 's> = dyn FnMut(&mut Session<'s>, &Provenance, &Dataset<'_>) -> Result<(), Error> + 'v;

pub struct Session<'a> {
    pub options: &'a Options,
    pub threads: &'a Threads,
    listener: &'a mut Listener<'a>,
    cancel: Option<&'a AtomicBool>,
    pub errors: Vec<Error>,
    pub hints: Hints,
    pub skipped_members: Vec<String>,
    /// No more should be read.
    pub has_stopped: bool,
    /// Its bytes are those of the inputs that are done. `meter` has the place in the current one.
    pub progress: Progress,
    meter: Meter,
    layouts: Vec<(Purpose, Layout)>,
}

/// What the members of one archive or folder came to.
#[derive(Default)]
struct Members {
    has_data: bool,
    data: DataNames,
    /// They are among the skipped ones, until all data has been seen and shows which of them failed.
    gridless: Vec<Gridless>,
    has_left_out: bool,
    last_failure: Option<Error>,
}

impl<'a> Session<'a> {
    pub fn new(
        options: &'a Options,
        threads: &'a Threads,
        listener: &'a mut Listener<'a>,
        cancel: Option<&'a AtomicBool>,
    ) -> Self {
        Session {
            options,
            threads,
            listener,
            cancel,
            errors: Vec::new(),
            hints: Hints::default(),
            skipped_members: Vec::new(),
            has_stopped: false,
            progress: Progress::default(),
            meter: Meter::default(),
            layouts: Vec::new(),
        }
    }

    pub fn fail(&mut self, error: Error) {
        (self.listener)(Event::Failed(&error));
        self.errors.push(error);
    }

    pub fn tell(&mut self, event: Event<'_>) {
        (self.listener)(event);
    }

    /// Tells the listener how far the run has come, and notices if the caller has cancelled it.
    pub fn advance(&mut self) {
        (self.listener)(Event::Progress(Progress { bytes: self.progress.bytes + self.meter.get(), ..self.progress }));
        if !self.has_stopped && self.cancel.is_some_and(|flag| flag.load(Relaxed)) {
            self.has_stopped = true;
            self.fail(Error::cancelled());
        }
    }

    /// Says how `file` is read.
    pub fn announce(&mut self, from: &Provenance, layout: &Layout, request: Request<'_>) {
        let mut how = layout.describe(&from.layers, request);
        how.push_str(if matches!(request.purpose, Purpose::Reference(_)) { "; for comparison only" } else { "" });
        let is_repeat =
            self.layouts.iter().any(|(purpose, known)| *purpose == request.purpose && known.is_like(layout));
        if !is_repeat && self.layouts.len() < MOST_LAYOUTS {
            self.layouts.push((request.purpose, layout.clone()));
        }
        (self.listener)(Event::Reading { file: &from.name, how: &how, is_repeat });
    }

    /// Shows `visit` each dataset of `inputs`, until the run stops.
    pub fn for_each_dataset(&mut self, inputs: Queue<'_>, request: Request<'_>, visit: &mut Visitor<'_, 'a>) {
        for (input, size) in inputs.0 {
            if self.has_stopped {
                return;
            }
            // A partner is read beside the input that it supplies, and the bar follows that one.
            let meter = Meter::default();
            let is_partner = matches!(request.purpose, Purpose::Partner(_));
            self.meter = if is_partner { Meter::default() } else { meter.clone() };
            match input.and_then(|input| input.open(false)) {
                Err(error) => self.fail(error),
                Ok(mut opened) => {
                    let mut members = Members::default();
                    let _ = opened.walk(&meter, &mut |found| {
                        self.take(found, request, &mut members, visit);
                        if self.has_stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                    });
                    if !opened.is_left_out() {
                        self.settle(members, opened.name());
                    }
                }
            }
            self.progress.bytes += if is_partner { 0 } else { size.unwrap_or(meter.get()) };
        }
    }

    fn take(&mut self, found: Found<'_>, request: Request<'_>, members: &mut Members, visit: &mut Visitor<'_, 'a>) {
        let (from, content) = match found {
            Found::Skipped(file) => return self.skip(file, false),
            Found::LeftOut(file) => {
                members.has_left_out = true;
                return self.skip(file, true);
            }
            Found::Failed(error) => {
                members.has_data = true;
                // Each file of a table's log refuses the whole table.
                if members.last_failure.replace(error.clone()).as_ref() != Some(&error) {
                    self.fail(error);
                }
                return;
            }
            Found::Dataset(from, content) => (from, content),
        };
        let options = offsets::options_for(request.options, &from.name_of(from.inner.as_deref()));
        let request = request.of(&from, &options);
        let buffered = content.stream.buffered();
        let head = buffered[..buffered.len().min(HEAD)].to_vec();
        let opened = read::open(content, from.is_member, request, &mut |part, dataset| {
            dataset.layout.skipped_parts.iter().for_each(|part| self.skip(from.name_of(Some(part)), false));
            let from = Provenance { name: from.name_of(part), ..from.clone() };
            if let Err(error) = visit(self, &from, &dataset) {
                self.fail(error.in_file(&from.name));
            }
            if self.has_stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        match opened {
            Err(refusal @ (Refusal::NoGrids | Refusal::Empty | Refusal::NoRecords)) if from.is_member => {
                let is_empty = !matches!(refusal, Refusal::NoGrids);
                self.skipped_members.push(from.name.clone());
                let emptiness = is_empty.then(|| refusal.into_error(request));
                members.gridless.push(Gridless::new(from.name.clone(), &head, member_format(&head), emptiness));
                return;
            }
            Err(refusal) => self.fail(refusal.into_error(request).in_file(&from.name)),
            Ok(()) => members.data.add(&from),
        }
        members.has_data = true;
    }

    fn skip(&mut self, file: String, is_left_out: bool) {
        (self.listener)(Event::Skipped { file: &file, is_left_out });
        self.skipped_members.push(file);
    }

    /// Fails the members that should have had grids, or else an input `name` in which none had any.
    fn settle(&mut self, members: Members, name: &str) {
        let mut failed = HashSet::new();
        for member in members.gridless {
            match member.failure(&members.data, self.options) {
                Some(error) => {
                    self.fail(error);
                    failed.insert(member.name);
                }
                None => (self.listener)(Event::Skipped { file: &member.name, is_left_out: false }),
            }
        }
        if !failed.is_empty() {
            self.skipped_members.retain(|file| !failed.contains(file));
        } else if !members.has_data {
            let which = if members.has_left_out { ", but for any that are excluded or not included" } else { "" };
            let message = format!("no records: no member of it holds grids{which}");
            self.fail(Error::new(ErrorCode::NoRecords, message).in_file(name));
        }
    }
}

/// How much of a member's start shows whether it is a shard that failed.
const HEAD: usize = 4 << 10;

fn member_format(head: &[u8]) -> MemberFormat {
    if read::is_columnar(head) {
        return MemberFormat::Columnar;
    }
    if is_own_output(head) { MemberFormat::OwnOutput } else { MemberFormat::Other }
}
