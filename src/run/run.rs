//! Takes each dataset through the pipeline: path, bytes, chunk, batch, findings, commit, sink.

use std::marker::PhantomData;
use std::ops::{ControlFlow, RangeInclusive};

use super::dataset::{Body, Dataset};
use super::event::{Event, Progress};
use super::feed::{Chunks, Feed, Ranges, TextDecoder};
use super::ledger::{Account, Ledger};
use super::outlet::Outlet;
use super::pace::Pace;
use super::preview::Queue;
use super::probe::{Probe, serial};
use crate::check::Examiner;
use crate::error::{Error, ErrorCode};
use crate::finding::Summary;
use crate::grid::{ByRole, Role};
use crate::io::{Content, Found, Meter, Provenance, Region, Stream, Text};
use crate::options::Options;
use crate::parallel::{Stages, Threads};
use crate::read::{Batch, Purpose, Request, Retain, Screen, TextFormat, refusal};

/// The sizes of a job of text, in bytes, and of Parquet, in rows.
const TEXT_JOBS: RangeInclusive<usize> = 8 << 10..=256 << 10;
#[cfg(feature = "parquet")]
const ROW_JOBS: RangeInclusive<usize> = 256..=256 << 10;

/// Less text than this is checked before a second thread could wake, unless there is solving to do.
const WORTH_SHARING: u64 = 256 << 10;

pub struct Run<'a> {
    options: &'a Options,
    threads: Threads,
    ledger: Ledger,
    outlet: Outlet<'a>,
    probe: Option<&'a Probe>,
    /// The grid that is compared. The first input decides it, unless the options do.
    match_on: Option<Role>,
    /// The bytes of the inputs that are done, and the place in the current one.
    bytes_done: u64,
    meter: Meter,
}

/// One dataset on its way through the pipeline.
struct Passage<'a> {
    examiner: Examiner<'a>,
    screen: Screen,
    account: Account,
}

impl<'a> Run<'a> {
    pub fn new(options: &'a Options, ledger: Ledger, outlet: Outlet<'a>, probe: Option<&'a Probe>) -> Run<'a> {
        let threads = Threads::new(options.threads);
        Run {
            options,
            threads,
            ledger,
            outlet,
            probe,
            match_on: options.match_on,
            bytes_done: 0,
            meter: Meter::default(),
        }
    }

    pub fn check(mut self, mut inputs: Queue<'_>, references: Queue<'_>) -> Summary {
        self.outlet.advance(Progress::default());
        if !references.is_empty() {
            self.match_on = self.match_on.or_else(|| inputs.first_grids(self.options).map(default_match));
            // With no readable input there is nothing to compare, and the inputs' errors say why.
            if let Some(role) = self.match_on {
                self.read_all(references, Purpose::Reference(role));
            }
        }
        // Against references that were not read in full, "no overlap" would be no proof.
        if self.ledger.summary.errors.is_empty() {
            self.read_all(inputs, Purpose::Check);
        }
        self.outlet.finish(self.ledger.into_summary())
    }

    fn read_all(&mut self, inputs: Queue<'_>, purpose: Purpose) {
        for (input, size) in inputs.0 {
            if self.must_stop() {
                return;
            }
            self.meter = Meter::default();
            match input.and_then(|input| input.open(false)) {
                Err(error) => self.fail(error),
                Ok(mut opened) => {
                    let mut holds_data = false;
                    let _ = opened.walk(&self.meter.clone(), &mut |found| {
                        holds_data |= self.visit(found, purpose);
                        if self.must_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                    });
                    if !holds_data {
                        self.fail(refusal::no_members().in_file(opened.name()));
                    }
                }
            }
            self.bytes_done += size.unwrap_or(self.meter.get());
        }
    }

    fn must_stop(&self) -> bool {
        self.ledger.has_stopped() || self.outlet.failure.is_some()
    }

    /// Returns `false` if what was found is no data.
    fn visit(&mut self, found: Found<'_>, purpose: Purpose) -> bool {
        let skipped = match found {
            Found::Skipped(file) => Ok(Some(file)),
            Found::Failed(error) => Err(error),
            Found::Dataset(from, content) => match self.read(&from, content, purpose) {
                Ok(was_read) => Ok((!was_read).then_some(from.name)),
                Err(error) => Err(error.in_file(&from.name)),
            },
        };
        match skipped {
            Ok(None) => {}
            Err(error) => self.fail(error),
            Ok(Some(file)) => {
                self.outlet.tell(Event::Skipped { file: &file });
                self.ledger.summary.skipped_members.push(file);
                return false;
            }
        }
        true
    }

    fn fail(&mut self, error: Error) {
        self.outlet.tell(Event::Failed(&error));
        self.ledger.summary.errors.push(error);
    }

    fn read(&mut self, from: &Provenance, content: Content<'_>, purpose: Purpose) -> Result<bool, Error> {
        let options = self.options;
        let Some(dataset) = Dataset::detect(content, from, Request { options, purpose })? else { return Ok(false) };
        self.outlet.tell(Event::Reading { file: &from.name, how: &dataset.describe(from, purpose) });
        let (expects, is_check) = (dataset.expects(), purpose == Purpose::Check);
        let compare = self.compared_grid(expects)?.map(|role| (role, options.matching));
        let splits = is_check && self.outlet.packer().splits();
        let unique = is_check && options.unique;
        let Dataset { layout, opening, body } = dataset;
        let mut passage = Passage {
            examiner: Examiner {
                file: &from.name,
                input: self.ledger.summary.inputs.len(),
                format: layout.format,
                explain: is_check,
                unique,
                compare,
            },
            screen: Screen {
                kernel: options.kernel,
                expects,
                retain: if unique || splits || compare.is_some() { Retain::All } else { Retain::Unproved },
            },
            account: self.ledger.open(&from.name, &layout, purpose, opening.lines),
        };
        let unchanged = match body {
            Body::Text(text, format) => {
                if splits {
                    self.outlet.begin_split(text.encoding, opening.header.as_deref());
                }
                self.read_text(text, opening.bytes, &*format, splits, &mut passage)
            }
            #[cfg(feature = "parquet")]
            Body::Parquet(rows, region) => {
                let (pace, mut next) = (Pace::new(ROW_JOBS, options.chunk_size), Some(0));
                while let Some(row) = next {
                    next = self.pump(&*rows, row, &pace, rows.rows() > 256, Some(&region), &mut passage);
                }
                region.verify_unchanged()
            }
        };
        let records = passage.account.counts.records;
        match self.ledger.close(passage.account, &from.name, layout) {
            Some(failure) => Err(failure),
            None if self.must_stop() => Ok(true),
            None if records == 0 => Err(refusal::no_records()),
            None => unchanged.map(|()| true),
        }
    }

    fn compared_grid(&mut self, expects: ByRole<bool>) -> Result<Option<Role>, Error> {
        if !self.ledger.compares() {
            return Ok(None);
        }
        let role = *self.match_on.get_or_insert(default_match(expects));
        if !expects[role] {
            let message = format!(
                "the run compares {role}s, and this input is read as {}s alone; see --match-on and --{role}s-only",
                role.other()
            );
            return Err(Error::new(ErrorCode::Incomparable, message));
        }
        Ok(Some(role))
    }

    fn read_text(
        &mut self,
        text: Text<'_>,
        opening: usize,
        format: &dyn TextFormat,
        keep_text: bool,
        passage: &mut Passage<'_>,
    ) -> Result<(), Error> {
        let Text { mut stream, region, .. } = text;
        stream.skip(opening);
        let region = region.map(|region| region.after(opening as u64));
        let buffered = stream.end().map(|_| stream.buffered().len() as u64);
        let length = buffered.or(region.as_ref().map(Region::len)).unwrap_or(u64::MAX);
        let is_costly = passage.examiner.unique || passage.examiner.compare.is_some();
        let share = length > if is_costly { *TEXT_JOBS.start() as u64 } else { WORTH_SHARING };
        // A small file of hard puzzles needs many jobs, or one thread ends up with the last large one.
        let largest =
            if is_costly { length / 16 } else { u64::MAX }.clamp(*TEXT_JOBS.start() as u64, *TEXT_JOBS.end() as u64);
        let is_mapped = !is_costly && format.has_line_records() && region.as_ref().is_some_and(Region::is_mapped);
        let largest = if is_mapped { 4 << 20 } else { largest };
        let pace = Pace::new(*TEXT_JOBS.start()..=largest as usize, self.options.chunk_size);
        let decoder = TextDecoder { format, keep_text, reads_only: self.probe.is_some_and(|probe| probe.reads_only) };

        let is_large = buffered.is_none() || is_costly || self.options.chunk_size.is_some();
        if let Some(region) = region.filter(|_| is_large && format.has_line_records()) {
            let Some(offset) = self.pump(&Ranges { region: &region, decoder }, 0, &pace, share, Some(&region), passage)
            else {
                return region.verify_unchanged();
            };
            // A record runs over several lines, or a line over many ranges. One reader cannot guess wrong.
            stream = Stream::new(region.after(offset).reader());
        }
        self.pump(&Chunks { decoder, stream: PhantomData }, Some(stream), &pace, share, None, passage);
        Ok(())
    }

    /// Runs a feed until it ends or fails, or a job asks to resume somewhere, which is returned.
    fn pump<F: Feed>(
        &mut self,
        feed: &F,
        mut cursor: F::Cursor,
        pace: &Pace,
        share: bool,
        region: Option<&Region>,
        passage: &mut Passage<'_>,
    ) -> Option<u64> {
        let Run { threads, ledger, outlet, probe, bytes_done, meter, .. } = self;
        let (Passage { examiner, screen, account }, packer, probe) = (passage, outlet.packer(), *probe);
        let mut resume = None;
        let stages = Stages {
            worker: &|| feed.worker(),
            take: &mut |worker| serial(probe, || feed.take(&mut cursor, worker, pace.size())),
            work: &|worker, job| {
                let mut batch = Batch::new(*screen);
                let decoded = feed.decode(worker, job, &mut batch);
                let examined = examiner.examine(&batch);
                let problems: usize = examined.findings.list.iter().map(|finding| finding.problems.len()).sum();
                pace.observe(decoded.size, batch.held.len() + problems / 8);
                (batch, decoded, examined)
            },
            commit: &mut |(mut batch, decoded, examined)| {
                let entry = serial(probe, || ledger.commit(account, examiner, &mut batch, examined));
                probe.inspect(|probe| probe.count(decoded.size));
                region.zip(decoded.reached).inspect(|(region, reached)| region.mark(*reached));
                let Summary { records, invalid, .. } = ledger.summary;
                let progress = Progress { bytes: *bytes_done + meter.get(), total_bytes: None, records, invalid };
                let is_over = account.failure.is_some() || ledger.has_stopped();
                resume = decoded.resume.filter(|_| !is_over);
                let committed = (entry, batch, decoded.text, progress);
                if is_over || resume.is_some() {
                    ControlFlow::Break(committed)
                } else {
                    ControlFlow::Continue(committed)
                }
            },
            render: &|(entry, batch, text, progress)| (packer.pack(entry, &batch, &text), progress),
            deliver: &mut |(parcel, progress)| serial(probe, || outlet.deliver(parcel, progress)),
        };
        threads.run(share, stages);
        resume.filter(|_| self.outlet.failure.is_none())
    }
}

fn default_match(expects: ByRole<bool>) -> Role {
    if expects.puzzle { Role::Puzzle } else { Role::Solution }
}
