//! A bounded, ordered parallel pipeline: the only code that knows about threads.
//!
//! Jobs pass through five stages. `take`, `commit` and `deliver` run on one thread at a time and
//! in order; `work` and `render` run on all threads at once. No thread is set aside for the serial
//! stages. Whoever finds the next job ready runs them, so a job tends to stay in one core's cache
//! and nobody has to be woken for it.
//!
//! A job that turns out to be too heavy hands in a part, and the same thread carries on with the
//! rest once that part is committed. So what is in flight stays bounded whatever a job holds.

use std::collections::{BTreeMap, VecDeque};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Jobs in flight for each thread: enough to ride out a slow one, few enough to bound memory.
const WINDOW_PER_THREAD: usize = 4;

/// Many threads share a reserve of this many.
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
            (helpers > 0).then(|| ThreadPoolBuilder::new().num_threads(helpers).build().ok())?
        };
        self.helpers.get_or_init(start).as_ref()
    }

    /// Runs the pipeline until `take` runs dry or a stage breaks. Helpers are called in only if
    /// `share` is set, which spares a tiny input the cost of waking them.
    pub fn run<'a, W, Job, Worked: Send, Committed: Send, Rendered: Send>(
        &'a self,
        share: bool,
        stages: Stages<'a, W, Job, Worked, Committed, Rendered>,
    ) {
        let pool = if share { self.helpers() } else { None };
        let helpers = pool.map_or(0, ThreadPool::current_num_threads);
        let pipeline = Pipeline::new(
            stages,
            (WINDOW_PER_THREAD * (helpers + 1)).min(helpers + MOST_SPARE_JOBS),
            &self.serial_nanos,
        );
        let Some(pool) = pool else { return pipeline.serve() };
        pool.in_place_scope(|scope| {
            (0..helpers).for_each(|_| scope.spawn(|_| pipeline.serve()));
            pipeline.serve();
        });
    }
}

/// Maps a slice on rayon's global pool, keeping the results that are `Some`, in order.
pub(crate) fn filter_map<T: Sync, U: Send>(items: &[T], map: impl Fn(usize, &T) -> Option<U> + Sync) -> Vec<U> {
    items.par_iter().enumerate().with_min_len(1024).filter_map(|(index, item)| map(index, item)).collect()
}

/// Which jobs wait for which stage. Jobs are numbered as they are taken, and their parts as they are committed.
struct Board<Worked, Committed, Rendered> {
    /// Each with whether its job has more parts.
    worked: BTreeMap<u64, (Worked, bool)>,
    committed: VecDeque<(u64, Committed)>,
    rendered: BTreeMap<u64, Rendered>,
    claimed_jobs: u64,
    /// These advance only when the stage has finished, which keeps the stage to one thread.
    next_job: u64,
    parts: u64,
    delivered_parts: u64,
    /// The thread that has the rest of `next_job` may go on with it.
    wants_rest: bool,
    /// How many threads have the rest of a job.
    unfinished_jobs: usize,
    /// The number of the first job that will not be committed, once that is known.
    end: u64,
    is_abandoned: bool,
    sleepers: usize,
}

enum Turn<Job, Worked, Committed, Rendered> {
    Take,
    CarryOn(u64, Job),
    Commit(Worked, bool),
    Render(u64, Committed),
    Deliver(Rendered),
}

impl<Worked, Committed, Rendered> Board<Worked, Committed, Rendered> {
    fn is_over(&self) -> bool {
        self.is_abandoned || (self.next_job >= self.end && self.delivered_parts == self.parts)
    }

    /// Later stages come first, since they free memory. `rest` is what the thread has left of a job.
    fn claim<Job>(
        &mut self,
        window: u64,
        rest: &mut Option<(u64, Job)>,
    ) -> Option<Turn<Job, Worked, Committed, Rendered>> {
        if let Some(rendered) = self.rendered.remove(&self.delivered_parts) {
            return Some(Turn::Deliver(rendered));
        }
        let undelivered = self.parts - self.delivered_parts;
        if let Some((number, committed)) = self.committed.pop_front() {
            return Some(Turn::Render(number, committed));
        }
        if self.next_job >= self.end {
            return None;
        }
        if let Some((worked, has_more)) = self.worked.remove(&self.next_job) {
            return Some(Turn::Commit(worked, has_more));
        }
        if rest.is_some() {
            let (number, job) =
                rest.take_if(|(number, _)| self.wants_rest && *number == self.next_job && undelivered < window)?;
            (self.wants_rest, self.unfinished_jobs) = (false, self.unfinished_jobs - 1);
            return Some(Turn::CarryOn(number, job));
        }
        (self.end == u64::MAX && self.claimed_jobs - self.next_job + undelivered < window).then(|| {
            self.claimed_jobs += 1;
            Turn::Take
        })
    }
}

struct Intake<'a, W, Job> {
    take: &'a mut (dyn FnMut(&mut W) -> Option<Job> + Send),
    taken: u64,
    dry: bool,
}

type Serial<'a, In, Out> = Mutex<&'a mut (dyn FnMut(In) -> Out + Send)>;

struct Pipeline<'a, W, Job, Worked, Committed, Rendered> {
    worker: &'a (dyn Fn() -> W + Sync),
    intake: Mutex<Intake<'a, W, Job>>,
    work: Work<'a, W, Job, Worked>,
    commit: Serial<'a, Worked, ControlFlow<Committed, Committed>>,
    render: &'a (dyn Fn(Committed) -> Rendered + Sync),
    deliver: Serial<'a, Rendered, ControlFlow<()>>,
    board: Mutex<Board<Worked, Committed, Rendered>>,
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
            intake: Mutex::new(Intake { take: stages.take, taken: 0, dry: false }),
            work: stages.work,
            commit: Mutex::new(stages.commit),
            render: stages.render,
            deliver: Mutex::new(stages.deliver),
            board: Mutex::new(Board {
                worked: BTreeMap::new(),
                committed: VecDeque::new(),
                rendered: BTreeMap::new(),
                claimed_jobs: 0,
                next_job: 0,
                parts: 0,
                delivered_parts: 0,
                wants_rest: false,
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

    fn serve(&self) {
        // Also on a panic, so that the others are not left waiting for this thread's job.
        let _on_leaving = Finally(|| {
            lock(&self.board).is_abandoned = true;
            self.changed.notify_all();
        });
        let (mut worker, mut rest) = ((self.worker)(), None);
        let (mut board, mut has_played) = (lock(&self.board), false);
        while !board.is_over() {
            let turn = board.claim(self.window, &mut rest);
            // Each sleeper that finds work wakes the next. But a thread with the rest of a job takes
            // no other, and nobody else can take that rest, so then one woken at random will not do.
            if board.sleepers > 0 && board.unfinished_jobs > 0 && has_played {
                self.changed.notify_all();
            } else if board.sleepers > 0 && turn.is_some() {
                self.changed.notify_one();
            }
            has_played = turn.is_some();
            if let Some(turn) = turn {
                drop(board);
                board = self.play(turn, &mut worker, &mut rest);
            } else {
                board.sleepers += 1;
                board = self.changed.wait(board).unwrap_or_else(PoisonError::into_inner);
                board.sleepers -= 1;
            }
        }
    }

    /// Runs one stage of one job, and returns the board with the result on it.
    fn play(
        &self,
        turn: Turn<Job, Worked, Committed, Rendered>,
        worker: &mut W,
        rest: &mut Option<(u64, Job)>,
    ) -> MutexGuard<'_, Board<Worked, Committed, Rendered>> {
        let mut board;
        match turn {
            Turn::Take => match self.take(worker) {
                (number, Some(job)) => return self.play(Turn::CarryOn(number, job), worker, rest),
                (number, None) => {
                    board = lock(&self.board);
                    board.end = board.end.min(number);
                }
            },
            Turn::CarryOn(number, job) => {
                let (worked, left) = (self.work)(worker, job);
                *rest = left.map(|job| (number, job));
                board = lock(&self.board);
                board.unfinished_jobs += usize::from(rest.is_some());
                board.worked.insert(number, (worked, rest.is_some()));
            }
            Turn::Commit(worked, has_more) => {
                let flow = self.timed(|| lock(&self.commit)(worked));
                board = lock(&self.board);
                board.wants_rest = has_more;
                board.next_job += u64::from(!has_more);
                if flow.is_break() {
                    board.end = board.next_job;
                }
                let (ControlFlow::Continue(committed) | ControlFlow::Break(committed)) = flow;
                let number = board.parts;
                board.committed.push_back((number, committed));
                board.parts += 1;
            }
            Turn::Render(number, committed) => {
                let rendered = (self.render)(committed);
                board = lock(&self.board);
                board.rendered.insert(number, rendered);
            }
            Turn::Deliver(rendered) => {
                let flow = self.timed(|| lock(&self.deliver)(rendered));
                board = lock(&self.board);
                board.delivered_parts += 1;
                board.is_abandoned |= flow.is_break();
            }
        }
        board
    }

    fn take(&self, worker: &mut W) -> (u64, Option<Job>) {
        let mut intake = lock(&self.intake);
        let number = intake.taken;
        let job = if intake.dry { None } else { self.timed(|| (intake.take)(worker)) };
        intake.dry = job.is_none();
        intake.taken += u64::from(job.is_some());
        (number, job)
    }

    fn timed<T>(&self, stage: impl FnOnce() -> T) -> T {
        let (start, outcome) = (Instant::now(), stage());
        self.serial_nanos.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        outcome
    }
}

/// A panic on another thread is passed on by rayon, so a poisoned lock adds nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Finally<F: FnMut()>(F);

impl<F: FnMut()> Drop for Finally<F> {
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
            work: &|(), n| (work(n), (n, None)).1,
            commit: &mut |n| if n == last { ControlFlow::Break(n) } else { ControlFlow::Continue(n) },
            render: &|n| (work(n + 3), n).1,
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
                render: &|n| (uneven(n), n).1,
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
