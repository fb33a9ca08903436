//! The loop that each thread runs: claim a step from the schedule, do it, and put back the result.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::lock::lock;
use super::schedule::{Duty, Handover, Numbered, Part, Schedule, Step};
use super::stages::{Stages, Work};

/// The `take` stage, which is never called again once it has given `None`.
struct Intake<'a, W, Job> {
    take: &'a mut (dyn FnMut(&mut W) -> Option<Job> + Send),
    taken: u64,
    is_exhausted: bool,
}

type Serial<'a, In, Out> = Mutex<&'a mut (dyn FnMut(In) -> Out + Send)>;

pub struct Pipeline<'a, W, Job, Worked, Committed, Rendered> {
    worker: &'a (dyn Fn() -> W + Sync),
    intake: Mutex<Intake<'a, W, Job>>,
    work: Work<'a, W, Job, Worked>,
    commit: Serial<'a, Worked, ControlFlow<Committed, Committed>>,
    render: &'a (dyn Fn(Committed) -> Rendered + Sync),
    deliver: Serial<'a, Rendered, ControlFlow<()>>,
    schedule: Mutex<Schedule<W, Job, Worked, Committed, Rendered>>,
    changed: Condvar,
    window: u64,
    serial_nanos: &'a AtomicU64,
}

impl<'a, W, Job, Worked, Committed, Rendered> Pipeline<'a, W, Job, Worked, Committed, Rendered> {
    pub fn new(
        stages: Stages<'a, W, Job, Worked, Committed, Rendered>,
        window: usize,
        serial_nanos: &'a AtomicU64,
    ) -> Self {
        Pipeline {
            worker: stages.worker,
            intake: Mutex::new(Intake { take: stages.take, taken: 0, is_exhausted: false }),
            work: stages.work,
            commit: Mutex::new(stages.commit),
            render: stages.render,
            deliver: Mutex::new(stages.deliver),
            schedule: Mutex::new(Schedule::new()),
            changed: Condvar::new(),
            window: window as u64,
            serial_nanos,
        }
    }

    /// Does steps on this thread until the run is over.
    pub fn serve(&self, duty: Duty) {
        // This runs on a panic too, so that the others are not left waiting for this thread's job.
        let _on_leaving = OnDrop(|| {
            lock(&self.schedule).is_abandoned = true;
            self.changed.notify_all();
        });
        let mut worker = (self.worker)();
        let mut rest = None;
        let mut schedule = lock(&self.schedule);
        let mut did_a_step = false;
        while !schedule.is_over() {
            let step = schedule.claim(duty, self.window, &mut rest);
            // Usually a thread that finds work wakes one sleeper, which does the same. But only one particular
            // thread can resume an unfinished job, or be the taker, so then all are woken after each step.
            let needs_particular_thread = schedule.unfinished_jobs > 0 || schedule.is_taker_asleep;
            if schedule.sleepers > 0 && needs_particular_thread && did_a_step {
                self.changed.notify_all();
            } else if schedule.sleepers > 0 && step.is_some() {
                self.changed.notify_one();
            }
            did_a_step = step.is_some();
            if let Some(step) = step {
                drop(schedule);
                schedule = self.run_step(duty, step, &mut worker, &mut rest);
            } else {
                schedule.sleepers += 1;
                schedule.is_taker_asleep |= duty == Duty::Taker;
                schedule = self.changed.wait(schedule).unwrap_or_else(PoisonError::into_inner);
                schedule.sleepers -= 1;
                schedule.is_taker_asleep &= duty != Duty::Taker;
            }
        }
    }

    /// Runs one stage of one job, and returns the schedule with the result in it.
    fn run_step(
        &self,
        duty: Duty,
        step: Step<W, Job, Worked, Committed, Rendered>,
        worker: &mut W,
        rest: &mut Option<Numbered<Job>>,
    ) -> MutexGuard<'_, Schedule<W, Job, Worked, Committed, Rendered>> {
        let mut schedule;
        match step {
            Step::Take => match self.take(worker) {
                (number, Some(job)) if duty == Duty::Taker => {
                    let spare = lock(&self.schedule).spare_workers.pop();
                    let worker = std::mem::replace(worker, spare.unwrap_or_else(self.worker));
                    schedule = lock(&self.schedule);
                    schedule.handed_over.push_back(Handover { worker, job: Numbered { number, job } });
                }
                (number, Some(job)) => return self.run_step(duty, Step::Work(Numbered { number, job }), worker, rest),
                (number, None) => {
                    schedule = lock(&self.schedule);
                    schedule.end = schedule.end.min(number);
                }
            },
            Step::Adopt(handover) => {
                let spare = std::mem::replace(worker, handover.worker);
                lock(&self.schedule).spare_workers.push(spare);
                return self.run_step(duty, Step::Work(handover.job), worker, rest);
            }
            Step::Work(Numbered { number, job }) => {
                let (worked, left) = (self.work)(worker, job);
                *rest = left.map(|job| Numbered { number, job });
                schedule = lock(&self.schedule);
                schedule.unfinished_jobs += usize::from(rest.is_some());
                schedule.worked.insert(number, Part { worked, ends_job: rest.is_none() });
            }
            Step::Commit(Part { worked, ends_job }) => {
                let flow = self.timed(|| lock(&self.commit)(worked));
                schedule = lock(&self.schedule);
                schedule.may_resume = !ends_job;
                schedule.next_job += u64::from(ends_job);
                if flow.is_break() {
                    schedule.end = schedule.next_job;
                }
                let (ControlFlow::Continue(committed) | ControlFlow::Break(committed)) = flow;
                let number = schedule.committed_parts;
                schedule.committed.push_back((number, committed));
                schedule.committed_parts += 1;
            }
            Step::Render(number, committed) => {
                let rendered = (self.render)(committed);
                schedule = lock(&self.schedule);
                schedule.rendered.insert(number, rendered);
            }
            Step::Deliver(rendered) => {
                let flow = self.timed(|| lock(&self.deliver)(rendered));
                schedule = lock(&self.schedule);
                schedule.delivered_parts += 1;
                schedule.is_abandoned |= flow.is_break();
            }
        }
        schedule
    }

    /// The number of the next job, and that job if there is one.
    fn take(&self, worker: &mut W) -> (u64, Option<Job>) {
        let mut intake = lock(&self.intake);
        let number = intake.taken;
        let job = if intake.is_exhausted { None } else { self.timed(|| (intake.take)(worker)) };
        intake.is_exhausted = job.is_none();
        intake.taken += u64::from(job.is_some());
        (number, job)
    }

    fn timed<T>(&self, stage: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let outcome = stage();
        self.serial_nanos.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        outcome
    }
}

/// Calls its function when it is dropped.
struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}
