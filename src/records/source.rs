//! What a format must provide.

use super::{Batch, EvenLines, JobSize, Layout};
use crate::error::Error;

/// An input whose layout is known.
pub(crate) struct Dataset<'a> {
    pub layout: Layout,
    pub source: Box<dyn Source + 'a>,
}

/// The records of one input, divided into jobs that threads can read at the same time.
pub(crate) trait Source: Sync {
    /// A reader for one thread.
    fn reader(&self) -> Box<dyn Reader + Send + '_>;

    /// How large its jobs are. The run tells it how heavy they turned out.
    fn job_size(&self) -> &JobSize;

    /// Sees each batch in order, and moves the progress meter. It returns `false` if the reader
    /// only guessed where its records start, and guessed wrong. All later batches are then dropped.
    fn accept(&self, batch: &Batch) -> bool;

    /// Called when the readers have run dry, or a batch was not accepted. It returns `true` if new
    /// readers should carry on, and fails if the input did not end as it should.
    fn resume(&self) -> Result<bool, Error>;

    /// Whether [`Reader::claim`] runs a decoder with megabytes of state, which is quickest if it stays on one core.
    fn claims_with_large_state(&self) -> bool {
        false
    }

    /// Its records as lines of one length, if the first ones are. Another reader may then take some of them.
    fn even_lines(&self) -> Option<EvenLines> {
        None
    }

    /// Leaves out the first `bytes` of [`Source::even_lines`]. No job may have been claimed yet.
    fn skip(&self, _bytes: u64) {}
}

pub(crate) trait Reader {
    /// Takes the next job, or returns `false` if there is none. Only one thread at a time is here,
    /// so it should be quick.
    fn claim(&mut self) -> bool;

    /// Adds the job's records to `batch`. It returns `true` if it stopped because the batch is
    /// full, and is then called again for the rest.
    fn read(&mut self, batch: &mut Batch) -> bool;
}
