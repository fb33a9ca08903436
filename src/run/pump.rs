//! The one loop over a source: read, examine, commit, render, deliver.

use std::ops::ControlFlow;

use super::outcome::Outcome;
use super::session::Session;
use crate::error::Error;
use crate::parallel::{Sharing, Stages};
use crate::records::{Batch, Dataset, Handling, OtherGrid, Source};

/// An input may have this many unchecked columns named. A JSON file can have a new key in each record.
const MOST_UNCHECKED: usize = 1000;

/// What a kind of run does with each batch. `examine` and `render` run on all threads at once, and
/// `commit` and `deliver` on one at a time, in input order.
pub struct Steps<'s, 'a, Examined, Committed, Rendered> {
    pub examine: &'s (dyn Fn(&mut Batch) -> Examined + Sync),
    /// The batch's places are now those of the input. To end the run, it sets the session's `has_stopped`.
    pub commit: &'s mut (dyn FnMut(&mut Session<'a>, &mut Batch, Examined) -> Committed + Send),
    /// Also returns how many bytes of output that came to.
    pub render: &'s (dyn Fn(Batch, Committed) -> (Rendered, usize) + Sync),
    pub deliver: &'s mut (dyn FnMut(Rendered) -> Result<(), Error> + Send),
}

impl<'a> Session<'a> {
    /// `is_costly` says that each record takes far more work than its reading.
    pub fn pump<Examined: Send, Committed: Send, Rendered: Send>(
        &mut self,
        dataset: &Dataset<'_>,
        handling: Handling,
        is_costly: bool,
        steps: Steps<'_, 'a, Examined, Committed, Rendered>,
    ) -> Outcome {
        let (source, job_size, threads) = (&*dataset.source, dataset.source.job_size(), self.threads);
        let Steps { examine, commit, render, deliver } = steps;
        let (mut counts, mut failure, mut output_failure) = (dataset.layout.opening.counts, None, None);
        let mut other_grids = dataset.layout.other_grids.clone();
        if is_costly {
            job_size.spread();
        }
        loop {
            let stages = Stages {
                worker: &|| source.reader(),
                take: &mut |reader| reader.claim().then_some(()),
                work: &|reader, ()| {
                    let mut batch = Batch::new(handling);
                    let has_more = reader.read(&mut batch);
                    ((examine(&mut batch), batch), has_more.then_some(()))
                },
                commit: &mut |(examined, mut batch): (Examined, Batch)| {
                    if !source.accept(&batch) {
                        return ControlFlow::Break(None);
                    }
                    batch.put_after(counts);
                    let committed = commit(self, &mut batch, examined);
                    counts += batch.counts;
                    failure = batch.placed_failure();
                    add_new(batch.other_grids.drain(..), &mut other_grids);
                    self.advance();
                    let flow =
                        if failure.is_some() || self.has_stopped { ControlFlow::Break } else { ControlFlow::Continue };
                    flow(Some((batch, committed)))
                },
                render: &|committed: Option<(Batch, Committed)>| {
                    let (batch, committed) = committed?;
                    let (size, load) = ((batch.extent.end - batch.extent.start) as usize, batch.load());
                    let (rendered, bytes) = render(batch, committed);
                    job_size.observe(size, load.max(bytes / 64));
                    Some(rendered)
                },
                deliver: &mut |rendered: Option<Rendered>| {
                    output_failure = rendered.and_then(|rendered| deliver(rendered).err());
                    if output_failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                },
            };
            threads.run(sharing_for(source, is_costly), stages);
            self.has_stopped |= output_failure.is_some();
            if failure.is_some() || self.has_stopped {
                break;
            }
            match source.resume() {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => {
                    failure = Some(error);
                    break;
                }
            }
        }
        if counts.records == 0 && !self.has_stopped {
            failure = failure.or(Some(Error::no_records()));
        }
        // A partner is read ahead, and so may have told of records that the run never reached.
        other_grids.retain(|grid| grid.file.is_none() || grid.place.record <= counts.records + 1);
        other_grids.sort_by_key(|grid| (grid.place.record, grid.place.line));
        Outcome { counts, other_grids, failure, output_failure }
    }
}

fn sharing_for(source: &dyn Source, is_costly: bool) -> Sharing {
    if !source.job_size().is_worth_sharing(is_costly) {
        return Sharing::Nothing;
    }
    if source.claims_with_large_state() { Sharing::AllButTaking } else { Sharing::AllStages }
}

/// The first grid that failed is always kept, since it decides the run.
fn add_new(grids: impl Iterator<Item = OtherGrid>, known: &mut Vec<OtherGrid>) {
    for grid in grids {
        let is_first_failure = grid.standing.is_failed() && !known.iter().any(|other| other.standing.is_failed());
        let has_room = known.len() < MOST_UNCHECKED || is_first_failure;
        if has_room && !known.iter().any(|other| other.is_like(&grid)) {
            known.push(grid);
        }
    }
}
