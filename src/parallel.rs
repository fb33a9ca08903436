//! A bounded, ordered parallel pipeline: the only code that knows about threads.
//!
//! Jobs pass through five stages. `take`, `commit` and `deliver` run on one thread at a time and
//! in order; `work` and `render` run on all threads at once. The serial stages have no thread of
//! their own. Whichever thread finds the next job ready runs them, so a job tends to stay in one
//! core's cache and no thread has to be woken for it.
//!
//! `work` may do only a part of a job, as when the job has very many findings. The same thread
//! resumes the job once that part is committed. So memory stays bounded whatever a job holds.

use std::collections::{BTreeMap, VecDeque};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Jobs in flight for each thread: enough that one slow job leaves no thread idle, and few enough to bound memory.
const WINDOW_PER_THREAD: usize = 4;

/// With many threads, the jobs in flight are one for each helper and this many more.
const MOST_SPARE_JOBS: usize = 32;

/// Does a job, and may give back what is left of it.
type Work<'a, W, Job, Worked> = &'a (dyn Fn(&mut W, Job) -> (Worked, Option<Job>) + Sync);

/// The stages of a pipeline. `W` is what each thread keeps between jobs, such as a buffer.
pub(crate) struct Stages<'a, W, Job, Worked, Committed, Rendered> {
    pub worker: &'a (dyn Fn() -> W + Sync),
    pub take: &'a mut (dyn FnMut(&mut W) -> Option<Job> + Send),
    pub work: Work<'a, W, Job, Worked>,
    /// `Break` makes this job the last: later ones are dropped, and it is still delivered.
    pub commit: &'a mut (dyn FnMut(Worked) -> ControlFlow<Committed, Committed> + Send),
    pub render: &'a (dyn Fn(Committed) -> Rendered + Sync),
    /// `Break` drops all later jobs.
    pub deliver: &'a mut (dyn FnMut(Rendered) -> ControlFlow<()> + Send),
}

/// The calling thread, and helpers that start when they are first needed.
pub(crate) struct Threads {
    wanted: Option<NonZeroUsize>,
    helpers: OnceLock<Option<ThreadPool>>,
    serial_nanos: AtomicU64,
}

impl Threads {
    pub fn new(wanted: Option<NonZeroUsize>) -> Threads {
        Threads { wanted, helpers: OnceLock::new(), serial_nanos: AtomicU64::new(0) }
    }

    /// The time spent so far in the stages that one thread at a time can run.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `bench` asks"))]
    pub fn serial_time(&self) -> Duration {
        Duration::from_nanos(self.serial_nanos.load(Relaxed))
    }

    /// If the system refuses threads, the caller does the work alone.
    fn helpers(&self) -> Option<&ThreadPool> {
        let start = || {
            let helpers = self.wanted.or_else(|| std::thread::available_parallelism().ok())?.get() - 1;
            if helpers == 0 {
                return None;
            }
            ThreadPoolBuilder::new().num_threads(helpers).build().ok()
        };
        self.helpers.get_or_init(start).as_ref()
    }

    /// Runs the pipeline until `take` has no more jobs or a stage breaks. Helpers are used only if
    /// `share` is set, which spares a tiny input the cost of waking them.
    pub fn run<'a, W, Job, Worked: Send, Committed: Send, Rendered: Send>(
        &'a self,
        share: bool,
        stages: Stages<'a, W, Job, Worked, Committed, Rendered>,
    ) {
        let pool = if share { self.helpers() } else { None };
        let helpers = pool.map_or(0, ThreadPool::current_num_threads);
        let window = (WINDOW_PER_THREAD * (helpers + 1)).min(helpers + MOST_SPARE_JOBS);
        let pipeline = Pipeline::new(stages, window, &self.serial_nanos);
        let Some(pool) = pool else { return pipeline.serve() };
        pool.in_place_scope(|scope| {
            for _ in 0..helpers {
                scope.spawn(|_| pipeline.serve());
            }
            pipeline.serve();
        });
    }
}

/// Maps a slice on rayon's global pool, keeping the results that are `Some`, in order.
pub(crate) fn filter_map<T: Sync, U: Send>(items: &[T], map: impl Fn(usize, &T) -> Option<U> + Sync) -> Vec<U> {
    items.par_iter().enumerate().with_min_len(1024).filter_map(|(index, item)| map(index, item)).collect()
}

/// Which jobs wait for which stage. Jobs are numbered as they are taken, and their parts as they are committed.
struct Schedule<Worked, Committed, Rendered> {
    /// By the number of the job.
    worked: BTreeMap<u64, Part<Worked>>,
    /// These two are by the number of the part.
    committed: VecDeque<(u64, Committed)>,
    rendered: BTreeMap<u64, Rendered>,
    claimed_jobs: u64,
    /// The job whose turn it is to be committed. This and the next two advance only when their stage
    /// has finished, which keeps the stage to one thread.
    next_job: u64,
    committed_parts: u64,
    delivered_parts: u64,
    /// The thread that has the rest of `next_job` may resume it.
    may_resume: bool,
    /// How many threads have the rest of a job.
    unfinished_jobs: usize,
    /// The number of the first job that will not be committed, or `u64::MAX` until that is known.
    end: u64,
    is_abandoned: bool,
    /// How many threads wait for something to do.
    sleepers: usize,
}

/// What one call of `work` made.
struct Part<Worked> {
    worked: Worked,
    ends_job: bool,
}

/// A job, or what is left of one.
struct Numbered<Job> {
    number: u64,
    job: Job,
}

/// What a thread does next.
enum Step<Job, Worked, Committed, Rendered> {
    Take,
    Work(Numbered<Job>),
    Commit(Part<Worked>),
    Render(u64, Committed),
    Deliver(Rendered),
}

impl<Worked, Committed, Rendered> Schedule<Worked, Committed, Rendered> {
    fn is_over(&self) -> bool {
        self.is_abandoned || (self.next_job >= self.end && self.delivered_parts == self.committed_parts)
    }

    /// Later stages come first, since they free memory. `rest` is what the thread has left of a job.
    fn claim<Job>(
        &mut self,
        window: u64,
        rest: &mut Option<Numbered<Job>>,
    ) -> Option<Step<Job, Worked, Committed, Rendered>> {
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
        let in_flight = self.claimed_jobs - self.next_job + undelivered;
        if self.end != u64::MAX || in_flight >= window {
            return None;
        }
        self.claimed_jobs += 1;
        Some(Step::Take)
    }
}

/// The `take` stage, which is never called again once it has given `None`.
struct Intake<'a, W, Job> {
    take: &'a mut (dyn FnMut(&mut W) -> Option<Job> + Send),
    taken: u64,
    is_exhausted: bool,
}

type Serial<'a, In, Out> = Mutex<&'a mut (dyn FnMut(In) -> Out + Send)>;

struct Pipeline<'a, W, Job, Worked, Committed, Rendered> {
    worker: &'a (dyn Fn() -> W + Sync),
    intake: Mutex<Intake<'a, W, Job>>,
    work: Work<'a, W, Job, Worked>,
    commit: Serial<'a, Worked, ControlFlow<Committed, Committed>>,
    render: &'a (dyn Fn(Committed) -> Rendered + Sync),
    deliver: Serial<'a, Rendered, ControlFlow<()>>,
    schedule: Mutex<Schedule<Worked, Committed, Rendered>>,
    changed: Condvar,
    window: u64,
    serial_nanos: &'a AtomicU64,
}

impl<'a, W, Job, Worked, Committed, Rendered> Pipeline<'a, W, Job, Worked, Committed, Rendered> {
    fn new(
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
            schedule: Mutex::new(Schedule {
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
            }),
            changed: Condvar::new(),
            window: window as u64,
            serial_nanos,
        }
    }

    /// Does steps on this thread until the run is over.
    fn serve(&self) {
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
            let step = schedule.claim(self.window, &mut rest);
            // Usually a thread that finds work wakes one sleeper, which does the same. But only one
            // particular thread can resume an unfinished job, so then all are woken after each step.
            if schedule.sleepers > 0 && schedule.unfinished_jobs > 0 && did_a_step {
                self.changed.notify_all();
            } else if schedule.sleepers > 0 && step.is_some() {
                self.changed.notify_one();
            }
            did_a_step = step.is_some();
            if let Some(step) = step {
                drop(schedule);
                schedule = self.run_step(step, &mut worker, &mut rest);
            } else {
                schedule.sleepers += 1;
                schedule = self.changed.wait(schedule).unwrap_or_else(PoisonError::into_inner);
                schedule.sleepers -= 1;
            }
        }
    }

    /// Runs one stage of one job, and returns the schedule with the result in it.
    fn run_step(
        &self,
        step: Step<Job, Worked, Committed, Rendered>,
        worker: &mut W,
        rest: &mut Option<Numbered<Job>>,
    ) -> MutexGuard<'_, Schedule<Worked, Committed, Rendered>> {
        let mut schedule;
        match step {
            Step::Take => match self.take(worker) {
                (number, Some(job)) => return self.run_step(Step::Work(Numbered { number, job }), worker, rest),
                (number, None) => {
                    schedule = lock(&self.schedule);
                    schedule.end = schedule.end.min(number);
                }
            },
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

/// A panic on another thread is passed on by rayon, so a poisoned lock adds nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Calls its function when it is dropped.
struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Passes the numbers below `jobs` through, and returns those delivered and the most in flight.
    fn pass_through(threads: usize, jobs: u64, last: u64, work: impl Fn(u64) + Sync) -> (Vec<u64>, u64) {
        let (mut numbers, mut delivered, mut most_in_flight) = (0..jobs, Vec::new(), 0);
        let done = AtomicU64::new(0);
        let stages = Stages {
            worker: &|| (),
            take: &mut |()| numbers.next().inspect(|n| most_in_flight = most_in_flight.max(n + 1 - done.load(Relaxed))),
            work: &|(), n| {
                work(n);
                (n, None)
            },
            commit: &mut |n| if n == last { ControlFlow::Break(n) } else { ControlFlow::Continue(n) },
            render: &|n| {
                work(n + 3);
                n
            },
            deliver: &mut |n| {
                delivered.push(n);
                done.fetch_add(1, Relaxed);
                ControlFlow::Continue(())
            },
        };
        Threads::new(NonZeroUsize::new(threads)).run(true, stages);
        (delivered, most_in_flight)
    }

    fn uneven(n: u64) {
        (0..n % 7).for_each(|_| std::thread::yield_now());
    }

    #[test]
    fn jobs_arrive_in_order_within_the_window() {
        for threads in [1, 2, 7] {
            let (delivered, most_in_flight) = pass_through(threads, 2000, u64::MAX, uneven);
            assert!(delivered.into_iter().eq(0..2000));
            assert!(most_in_flight <= (threads * WINDOW_PER_THREAD) as u64);
        }
    }

    #[test]
    fn the_parts_of_a_heavy_job_arrive_in_order() {
        for threads in [1, 2, 7, 40] {
            let (mut jobs, mut delivered) = ((0..300).map(|job| 10 * job..10 * job + 1 + job % 4 * 3), Vec::new());
            let expected: Vec<u64> = jobs.clone().flatten().collect();
            let stages = Stages {
                worker: &|| (),
                take: &mut |()| jobs.next(),
                work: &|(), mut job: std::ops::Range<u64>| (job.next().unwrap(), (!job.is_empty()).then_some(job)),
                commit: &mut ControlFlow::Continue,
                render: &|n| {
                    uneven(n);
                    n
                },
                deliver: &mut |n| {
                    delivered.push(n);
                    ControlFlow::Continue(())
                },
            };
            Threads::new(NonZeroUsize::new(threads)).run(true, stages);
            assert_eq!(delivered, expected);
        }
    }

    #[test]
    fn a_break_ends_an_endless_source_after_that_job() {
        for threads in [1, 2, 7] {
            assert!(pass_through(threads, u64::MAX, 99, uneven).0.into_iter().eq(0..100));
        }
    }

    #[test]
    #[should_panic(expected = "job 50")]
    fn a_panic_reaches_the_caller_and_hangs_nobody() {
        pass_through(4, 1000, u64::MAX, |n| assert!(n != 50, "job 50"));
    }
}
