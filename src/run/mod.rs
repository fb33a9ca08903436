//! The library's entry point: wires sources, formats, checks and sinks into a run.

mod dataset;
mod event;
mod feed;
mod ledger;
mod outlet;
mod pace;
mod preview;
mod probe;
mod run;

use std::io::Write;

pub use event::{Event, Progress};
pub use probe::Probe;

use crate::error::{Error, ErrorCode};
use crate::finding::Summary;
use crate::io::Input;
use crate::options::Options;
use crate::report::{Sink, SplitWriter};
use ledger::Ledger;
use outlet::Outlet;
use preview::Queue;
use run::Run;

/// Checks `inputs` and sends the findings to `sink`, in input order.
///
/// An input that cannot be read does not stop the others. It is in [`Summary::errors`], so look at
/// [`Summary::verdict`], not only at the counts.
///
/// # Errors
///
/// Only if the run is refused before any work, as with options that contradict each other.
///
/// ```
/// use sudoku_check::{Code, Input, Options, Verdict, validate};
///
/// let mut findings = Vec::new();
/// let summary = validate([Input::path("data/sample.csv")], &Options::default(), &mut findings)?;
/// assert_eq!((summary.records, summary.invalid), (20, 3));
/// assert_eq!(summary.verdict(), Verdict::Invalid);
/// assert_eq!(findings[0].problems()[0].code(), Code::RowRepeat);
/// # Ok::<(), sudoku_check::Error>(())
/// ```
pub fn validate<'a>(
    inputs: impl IntoIterator<Item = Input<'a>>,
    options: &Options,
    sink: &mut dyn Sink,
) -> Result<Summary, Error> {
    Validator::new(options).run(inputs, sink)
}

/// A run with more to it than [`validate`] takes: reference inputs, split outputs or progress.
///
/// ```
/// use sudoku_check::{Code, Input, Options, Validator};
///
/// let mut unseen = Vec::new();
/// let summary = Validator::new(&Options::default())
///     .against(Input::path("data/train.csv"))
///     .valid_out(&mut unseen)
///     .run([Input::path("data/test.csv")], &mut ())?;
/// assert_eq!(summary.codes[&Code::Overlap], 1);
/// assert!(unseen.starts_with(b"puzzle,solution\n"));
/// # Ok::<(), sudoku_check::Error>(())
/// ```
#[must_use]
pub struct Validator<'a> {
    options: Options,
    references: Vec<Input<'a>>,
    valid_out: Option<&'a mut (dyn Write + Send)>,
    invalid_out: Option<&'a mut (dyn Write + Send)>,
    listener: Box<dyn FnMut(Event<'_>) + Send + 'a>,
    probe: Option<&'a Probe>,
}

impl<'a> Validator<'a> {
    /// A run with these options.
    pub fn new(options: &Options) -> Validator<'a> {
        let listener = Box::new(|_: Event<'_>| {});
        Validator {
            options: options.clone(),
            references: Vec::new(),
            valid_out: None,
            invalid_out: None,
            listener,
            probe: None,
        }
    }

    /// Flags each record that also occurs in `reference`, whose own records are not reported on.
    /// It can be called again for more.
    pub fn against(mut self, reference: Input<'a>) -> Self {
        self.references.push(reference);
        self
    }

    /// Copies each valid record to `out`, byte for byte, under the input's header.
    pub fn valid_out(mut self, out: &'a mut (dyn Write + Send)) -> Self {
        self.valid_out = Some(out);
        self
    }

    /// Copies each invalid record to `out`, byte for byte, under the input's header.
    pub fn invalid_out(mut self, out: &'a mut (dyn Write + Send)) -> Self {
        self.invalid_out = Some(out);
        self
    }

    /// Tells `listener` what the run is doing. It is called often, and should be quick.
    pub fn on_event(mut self, listener: impl FnMut(Event<'_>) + Send + 'a) -> Self {
        self.listener = Box::new(listener);
        self
    }

    #[doc(hidden)]
    pub fn probe(mut self, probe: &'a Probe) -> Self {
        self.probe = Some(probe);
        self
    }

    /// Checks `inputs`, as [`validate`] does.
    ///
    /// # Errors
    ///
    /// Only if the run is refused before any work: the options contradict each other, or the
    /// inputs cannot be split.
    pub fn run<'i>(self, inputs: impl IntoIterator<Item = Input<'i>>, sink: &mut dyn Sink) -> Result<Summary, Error> {
        let Validator { options, references, valid_out, invalid_out, mut listener, probe } = self;
        options.verify()?;
        let inputs = inputs.into_iter().map(|input| if options.fail_fast { input.impatient() } else { input });
        let (mut inputs, references) = (Queue::new(inputs), Queue::new(references));
        if inputs.is_empty() {
            return Err(Error::new(ErrorCode::Usage, "there is no input to check"));
        }
        if valid_out.is_some() || invalid_out.is_some() {
            inputs.verify_splittable(&options)?;
        }
        let total_bytes = inputs.size().zip(references.size()).map(|(ours, theirs)| ours + theirs);
        let limit = options.max_findings.or(sink.default_limit());
        let ledger = Ledger::new(&options, limit, !references.is_empty());
        let [valid, invalid] = [valid_out, invalid_out].map(|out| Some(SplitWriter::new(out?)));
        let outlet = Outlet::new(sink, valid, invalid, &mut listener, total_bytes);
        Ok(Run::new(&options, ledger, outlet, probe).check(inputs, references))
    }
}

impl std::fmt::Debug for Validator<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Validator")
            .field("options", &self.options)
            .field("references", &self.references)
            .finish_non_exhaustive()
    }
}
