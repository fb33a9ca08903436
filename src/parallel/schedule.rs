//! Decides what a thread does next. It holds the jobs that wait, and runs none of them.

use std::collections::{BTreeMap, VecDeque};

/// Which jobs wait for which stage. Jobs are numbered as they are taken, and their parts as they are committed.
pub struct Schedule<W, Job, Worked, Committed, Rendered> {
    /// The jobs that a [`Duty::Taker`] has taken, in order.
    pub handed_over: VecDeque<Handover<W, Job>>,
    /// What the threads that adopted those had before, for the taker to fill again.
    pub spare_workers: Vec<W>,
    /// By the number of the job.
    pub worked: BTreeMap<u64, Part<Worked>>,
    /// These two are by the number of the part.
    pub committed: VecDeque<(u64, Committed)>,
    pub rendered: BTreeMap<u64, Rendered>,
    claimed_jobs: u64,
    /// The job whose turn it is to be committed. This and the next two advance only when their stage
    /// has finished, which keeps the stage to one thread.
    pub next_job: u64,
    pub committed_parts: u64,
    pub delivered_parts: u64,
    /// The thread that has the rest of `next_job` may resume it.
    pub may_resume: bool,
    /// How many threads have the rest of a job.
    pub unfinished_jobs: usize,
    /// The number of the first job that will not be committed, or `u64::MAX` until that is known.
    pub end: u64,
    pub is_abandoned: bool,
    /// How many threads wait for something to do.
    pub sleepers: usize,
    pub is_taker_asleep: bool,
}

/// What one call of `work` made.
pub struct Part<Worked> {
    pub worked: Worked,
    pub ends_job: bool,
}

/// A job, or what is left of one.
pub struct Numbered<Job> {
    pub number: u64,
    pub job: Job,
}

/// A job with the `W` that it was taken into.
pub struct Handover<W, Job> {
    pub worker: W,
    pub job: Numbered<Job>,
}

/// Which steps a thread does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Duty {
    /// All. It works on the jobs that it takes.
    Any,
    /// It takes every job and hands it over. It does other steps only while there is no room for another job.
    Taker,
    NoTaking,
}

/// What a thread does next.
pub enum Step<W, Job, Worked, Committed, Rendered> {
    Take,
    Adopt(Handover<W, Job>),
    Work(Numbered<Job>),
    Commit(Part<Worked>),
    Render(u64, Committed),
    Deliver(Rendered),
}

impl<W, Job, Worked, Committed, Rendered> Schedule<W, Job, Worked, Committed, Rendered> {
    pub fn new() -> Self {
        Schedule {
            handed_over: VecDeque::new(),
            spare_workers: Vec::new(),
            worked: BTreeMap::new(),
            committed: VecDeque::new(),
            rendered: BTreeMap::new(),
            claimed_jobs: 0,
            next_job: 0,
            committed_parts: 0,
            delivered_parts: 0,
            may_resume: false,
            unfinished_jobs: 0,
            end: u64::MAX,
            is_abandoned: false,
            sleepers: 0,
            is_taker_asleep: false,
        }
    }

    pub fn is_over(&self) -> bool {
        self.is_abandoned || (self.next_job >= self.end && self.delivered_parts == self.committed_parts)
    }

    /// Later stages come first, since they free memory. `rest` is what the thread has left of a job.
    pub fn claim(
        &mut self,
        duty: Duty,
        window: u64,
        rest: &mut Option<Numbered<Job>>,
    ) -> Option<Step<W, Job, Worked, Committed, Rendered>> {
        if duty == Duty::Taker && rest.is_none() && self.claim_new_job(window) {
            return Some(Step::Take);
        }
        if let Some(rendered) = self.rendered.remove(&self.delivered_parts) {
            return Some(Step::Deliver(rendered));
        }
        if let Some((number, committed)) = self.committed.pop_front() {
            return Some(Step::Render(number, committed));
        }
        if self.next_job >= self.end {
            return None;
        }
        if let Some(part) = self.worked.remove(&self.next_job) {
            return Some(Step::Commit(part));
        }
        let undelivered = self.committed_parts - self.delivered_parts;
        // A thread with the rest of a job takes no other.
        if let Some(Numbered { number, .. }) = *rest {
            if !self.may_resume || number != self.next_job || undelivered >= window {
                return None;
            }
            self.may_resume = false;
            self.unfinished_jobs -= 1;
            return rest.take().map(Step::Work);
        }
        if let Some(handover) = self.handed_over.pop_front() {
            return Some(Step::Adopt(handover));
        }
        if duty == Duty::Any && self.claim_new_job(window) { Some(Step::Take) } else { None }
    }

    /// Counts one more job, if there may be one and there is room for it.
    fn claim_new_job(&mut self, window: u64) -> bool {
        let in_flight = self.claimed_jobs - self.next_job + self.committed_parts - self.delivered_parts;
        if self.end != u64::MAX || in_flight >= window {
            return false;
        }
        self.claimed_jobs += 1;
        true
    }
}
