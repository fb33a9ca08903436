//! A bounded, ordered parallel pipeline: the only code that knows about threads.
//!
//! Jobs pass through five stages. `take`, `commit` and `deliver` run on one thread at a time and
//! in order; `work` and `render` run on all threads at once. The serial stages have no thread of
//! their own. Whichever thread finds the next job ready runs them, so a job tends to stay in one
//! core's cache and no thread has to be woken for it.
//!
//! `work` may do only a part of a job, as when the job has very many findings. The same thread
//! resumes the job once that part is committed. So memory stays bounded whatever a job holds.

mod lock;
mod pipeline;
mod schedule;
mod stages;

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub(crate) use lock::lock;
use pipeline::Pipeline;
use schedule::Duty;
pub(crate) use stages::{Sharing, Stages};

/// Jobs in flight for each thread: enough that one slow job leaves no thread idle, and few enough to bound memory.
const WINDOW_PER_THREAD: usize = 4;

/// With many threads, the jobs in flight are one for each helper and this many more.
const MOST_SPARE_JOBS: usize = 32;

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

    /// Runs the pipeline until `take` has no more jobs or a stage breaks.
    pub fn run<'a, W: Send, Job: Send, Worked: Send, Committed: Send, Rendered: Send>(
        &'a self,
        sharing: Sharing,
        stages: Stages<'a, W, Job, Worked, Committed, Rendered>,
    ) {
        let pool = if sharing == Sharing::Nothing { None } else { self.helpers() };
        let helpers = pool.map_or(0, ThreadPool::current_num_threads);
        let window = (WINDOW_PER_THREAD * (helpers + 1)).min(helpers + MOST_SPARE_JOBS);
        let pipeline = Pipeline::new(stages, window, &self.serial_nanos);
        let Some(pool) = pool else { return pipeline.serve(Duty::Any) };
        let (callers, others) =
            if sharing == Sharing::AllButTaking { (Duty::Taker, Duty::NoTaking) } else { (Duty::Any, Duty::Any) };
        pool.in_place_scope(|scope| {
            for _ in 0..helpers {
                scope.spawn(|_| pipeline.serve(others));
            }
            pipeline.serve(callers);
        });
    }
}

/// Maps a slice on rayon's global pool, keeping the results that are `Some`, in order.
pub(crate) fn filter_map<T: Sync, U: Send>(items: &[T], map: impl Fn(usize, &T) -> Option<U> + Sync) -> Vec<U> {
    items.par_iter().enumerate().with_min_len(1024).filter_map(|(index, item)| map(index, item)).collect()
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;

    /// Numbers of threads, each with both ways to share.
    fn teams() -> impl Iterator<Item = (usize, Sharing)> {
        [1, 2, 7, 40].into_iter().flat_map(|threads| [(threads, Sharing::AllStages), (threads, Sharing::AllButTaking)])
    }

    /// Passes the numbers below `jobs` through, and returns those delivered and the most in flight.
    fn pass_through(
        (threads, sharing): (usize, Sharing),
        jobs: u64,
        last: u64,
        work: impl Fn(u64) + Sync,
    ) -> (Vec<u64>, u64) {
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
        Threads::new(NonZeroUsize::new(threads)).run(sharing, stages);
        (delivered, most_in_flight)
    }

    fn uneven(n: u64) {
        (0..n % 7).for_each(|_| std::thread::yield_now());
    }

    #[test]
    fn jobs_arrive_in_order_within_the_window() {
        for team @ (threads, _) in teams() {
            let (delivered, most_in_flight) = pass_through(team, 2000, u64::MAX, uneven);
            assert!(delivered.into_iter().eq(0..2000));
            assert!(most_in_flight <= (threads * WINDOW_PER_THREAD) as u64);
        }
    }

    #[test]
    fn the_parts_of_a_heavy_job_arrive_in_order() {
        for (threads, sharing) in teams() {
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
            Threads::new(NonZeroUsize::new(threads)).run(sharing, stages);
            assert_eq!(delivered, expected);
        }
    }

    #[test]
    fn a_break_ends_an_endless_source_after_that_job() {
        for team in teams() {
            assert!(pass_through(team, u64::MAX, 99, uneven).0.into_iter().eq(0..100));
        }
    }

    #[test]
    fn one_thread_takes_all_jobs_and_each_stays_with_its_buffer() {
        let (caller, mut numbers, mut delivered) = (std::thread::current().id(), 0..2000, Vec::new());
        let stages = Stages {
            worker: &|| 0,
            take: &mut |buffer| {
                assert_eq!(std::thread::current().id(), caller);
                *buffer = numbers.next()?;
                Some(())
            },
            work: &|buffer, ()| {
                uneven(*buffer);
                (*buffer, None)
            },
            commit: &mut ControlFlow::Continue,
            render: &|n| n,
            deliver: &mut |n| {
                delivered.push(n);
                ControlFlow::Continue(())
            },
        };
        Threads::new(NonZeroUsize::new(4)).run(Sharing::AllButTaking, stages);
        assert!(delivered.into_iter().eq(0..2000));
    }

    #[test]
    #[should_panic(expected = "job 50")]
    fn a_panic_reaches_the_caller_and_hangs_nobody() {
        pass_through((4, Sharing::AllStages), 1000, u64::MAX, |n| assert!(n != 50, "job 50"));
    }
}
