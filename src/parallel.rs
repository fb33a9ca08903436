//! A bounded, ordered parallel pipeline: the only code that knows about threads.
//!
//! Jobs pass through five stages. `take`, `commit` and `deliver` run on one thread at a time and
//! in order; `work` and `render` run on all threads at once. No thread is set aside for the serial
//! stages. Whoever finds the next job ready runs them, so a job tends to stay in one core's cache
//! and nobody has to be woken for it.

use std::collections::{BTreeMap, VecDeque};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Jobs in flight for each thread: enough to ride out a slow one, few enough to bound memory.
const WINDOW_PER_THREAD: usize = 4;

/// The stages of a pipeline. `W` is what each thread keeps between jobs, such as a buffer.
pub(crate) struct Stages<'a, W, Job, Worked, Committed, Rendered> {
    pub worker: &'a (dyn Fn() -> W + Sync),
    pub take: &'a mut (dyn FnMut(&mut W) -> Option<Job> + Send),
    pub work: &'a (dyn Fn(&mut W, Job) -> Worked + Sync),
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
}

impl Threads {
    pub fn new(wanted: Option<NonZeroUsize>) -> Threads {
        Threads { wanted, helpers: OnceLock::new() }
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
    pub fn run<W, Job, Worked: Send, Committed: Send, Rendered: Send>(
        &self,
        share: bool,
        stages: Stages<'_, W, Job, Worked, Committed, Rendered>,
    ) {
        let pool = if share { self.helpers() } else { None };
        let helpers = pool.map_or(0, ThreadPool::current_num_threads);
        let pipeline = Pipeline::new(stages, WINDOW_PER_THREAD * (helpers + 1));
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

/// Which jobs wait for which stage. Jobs are numbered as they are taken.
struct Board<Worked, Committed, Rendered> {
    worked: BTreeMap<u64, Worked>,
    committed: VecDeque<(u64, Committed)>,
    rendered: BTreeMap<u64, Rendered>,
    /// These advance only when the stage has finished, which keeps the stage to one thread.
    next_commit: u64,
    next_delivery: u64,
    claimed: u64,
    /// The number of the first job that will not be delivered, once that is known.
    end: u64,
    sleepers: usize,
}

enum Turn<Worked, Committed, Rendered> {
    Take,
    Commit(u64, Worked),
    Render(u64, Committed),
    Deliver(Rendered),
}

impl<Worked, Committed, Rendered> Board<Worked, Committed, Rendered> {
    /// Later stages come first, since they free memory.
    fn claim(&mut self, window: u64) -> Option<Turn<Worked, Committed, Rendered>> {
        if let Some(rendered) = self.rendered.remove(&self.next_delivery) {
            return Some(Turn::Deliver(rendered));
        }
        if let Some((number, committed)) = self.committed.pop_front() {
            return Some(Turn::Render(number, committed));
        }
        if self.next_commit < self.end
            && let Some(worked) = self.worked.remove(&self.next_commit)
        {
            return Some(Turn::Commit(self.next_commit, worked));
        }
        (self.end == u64::MAX && self.claimed < self.next_delivery + window).then(|| {
            self.claimed += 1;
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
    work: &'a (dyn Fn(&mut W, Job) -> Worked + Sync),
    commit: Serial<'a, Worked, ControlFlow<Committed, Committed>>,
    render: &'a (dyn Fn(Committed) -> Rendered + Sync),
    deliver: Serial<'a, Rendered, ControlFlow<()>>,
    board: Mutex<Board<Worked, Committed, Rendered>>,
    changed: Condvar,
    window: u64,
}

impl<'a, W, Job, Worked, Committed, Rendered> Pipeline<'a, W, Job, Worked, Committed, Rendered> {
    fn new(stages: Stages<'a, W, Job, Worked, Committed, Rendered>, window: usize) -> Self {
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
                next_commit: 0,
                next_delivery: 0,
                claimed: 0,
                end: u64::MAX,
                sleepers: 0,
            }),
            changed: Condvar::new(),
            window: window as u64,
        }
    }

    fn serve(&self) {
        // Also on a panic, so that the others are not left waiting for this thread's job.
        let _on_leaving = Finally(|| {
            lock(&self.board).end = 0;
            self.changed.notify_all();
        });
        let mut worker = (self.worker)();
        let mut board = lock(&self.board);
        while board.next_delivery < board.end {
            let Some(turn) = board.claim(self.window) else {
                board.sleepers += 1;
                board = self.changed.wait(board).unwrap_or_else(PoisonError::into_inner);
                board.sleepers -= 1;
                continue;
            };
            // Each sleeper that finds work wakes the next, so one call is enough.
            let wake = board.sleepers > 0;
            drop(board);
            if wake {
                self.changed.notify_one();
            }
            board = self.play(turn, &mut worker);
        }
    }

    /// Runs one stage of one job, and returns the board with the result on it.
    fn play(
        &self,
        turn: Turn<Worked, Committed, Rendered>,
        worker: &mut W,
    ) -> MutexGuard<'_, Board<Worked, Committed, Rendered>> {
        let mut board;
        match turn {
            Turn::Take => {
                let (number, job) = self.take(worker);
                let worked = job.map(|job| (self.work)(worker, job));
                board = lock(&self.board);
                match worked {
                    Some(worked) => drop(board.worked.insert(number, worked)),
                    None => board.end = board.end.min(number),
                }
            }
            Turn::Commit(number, worked) => {
                let flow = lock(&self.commit)(worked);
                board = lock(&self.board);
                if flow.is_break() {
                    board.end = board.end.min(number + 1);
                }
                let (ControlFlow::Continue(committed) | ControlFlow::Break(committed)) = flow;
                board.committed.push_back((number, committed));
                board.next_commit += 1;
            }
            Turn::Render(number, committed) => {
                let rendered = (self.render)(committed);
                board = lock(&self.board);
                board.rendered.insert(number, rendered);
            }
            Turn::Deliver(rendered) => {
                let flow = lock(&self.deliver)(rendered);
                board = lock(&self.board);
                board.next_delivery += 1;
                if flow.is_break() {
                    board.end = 0;
                }
            }
        }
        board
    }

    fn take(&self, worker: &mut W) -> (u64, Option<Job>) {
        let mut intake = lock(&self.intake);
        let number = intake.taken;
        let job = if intake.dry { None } else { (intake.take)(worker) };
        intake.dry = job.is_none();
        intake.taken += u64::from(job.is_some());
        (number, job)
    }
}

/// A panic on another thread is passed on by rayon, so a poisoned lock adds nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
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
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    use super::*;

    /// Passes the numbers below `jobs` through, and returns those delivered and the most in flight.
    fn pass_through(threads: usize, jobs: u64, last: u64, work: impl Fn(u64) + Sync) -> (Vec<u64>, u64) {
        let (mut numbers, mut delivered, mut most_in_flight) = (0..jobs, Vec::new(), 0);
        let done = AtomicU64::new(0);
        let stages = Stages {
            worker: &|| (),
            take: &mut |()| numbers.next().inspect(|n| most_in_flight = most_in_flight.max(n + 1 - done.load(Relaxed))),
            work: &|(), n| (work(n), n).1,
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
