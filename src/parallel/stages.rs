//! What a caller gives the pipeline.

use std::ops::ControlFlow;

/// Does a job, and may give back what is left of it.
pub(super) type Work<'a, W, Job, Worked> = &'a (dyn Fn(&mut W, Job) -> (Worked, Option<Job>) + Sync);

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

/// Which threads a pipeline uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sharing {
    /// Only the calling thread, which spares a tiny input the cost of waking others.
    Nothing,
    AllStages,
    /// The calling thread takes every job, and hands it over together with its `W`. This is for a `take` with much
    /// state: zstd looks back over megabytes, and is a half slower if they move between the caches of two cores.
    AllButTaking,
}
