//! The library's entry point: wires sources, formats, checks and sinks into a run.

mod check;
mod comparable;
mod event;
mod export;
mod hints;
mod misreadings;
mod offsets;
mod outcome;
mod pairing;
#[cfg(feature = "cli")]
mod probe;
mod pump;
mod queue;
mod reference;
mod score;
mod session;
mod splits;
mod totals;

use std::io::Write;
use std::sync::atomic::AtomicBool;

pub use event::{Event, Progress};
#[cfg(feature = "cli")]
pub(crate) use probe::holds_grids;
pub use score::Scorer;

use crate::detect::{Purpose, Request};
use crate::error::Error;
use crate::export::Export;
use crate::finding::Summary;
use crate::grid::{ByRole, Role};
use crate::io::{Input, Selection};
use crate::options::Options;
use crate::parallel::Threads;
use crate::report::Sink;
use check::Outputs;
use export::{Exporter, WantedExport};
use pairing::Inputs;
use queue::Queue;
use session::{Listener, Session};
use splits::{Split, Splits};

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

/// A run with more to it than [`validate`] takes: reference inputs, puzzles in a second input, split outputs, an
/// export or progress.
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
    puzzles: Option<Input<'a>>,
    splits: Splits<'a>,
    export: Option<WantedExport<'a>>,
    listener: Box<Listener<'a>>,
    cancel: Option<&'a AtomicBool>,
}

impl<'a> Validator<'a> {
    /// A run with these options.
    pub fn new(options: &Options) -> Validator<'a> {
        Validator {
            options: options.clone(),
            references: Vec::new(),
            puzzles: None,
            splits: Default::default(),
            export: None,
            listener: Box::new(|_| {}),
            cancel: None,
        }
    }

    /// Takes each record's puzzle from the record of the same number in `puzzles`, which may have
    /// any format. The run must then have one input.
    pub fn puzzles_from(mut self, puzzles: Input<'a>) -> Self {
        self.puzzles = Some(puzzles);
        self
    }

    /// Flags each record that also occurs in `reference`, whose own records are not reported on.
    /// It can be called again for more.
    pub fn against(mut self, reference: Input<'a>) -> Self {
        self.references.push(reference);
        self
    }

    /// Copies each valid record to `out`, in the input's format and with all of its columns.
    pub fn valid_out(mut self, out: &'a mut (dyn Write + Send)) -> Self {
        self.splits.valid = Split::Waiting(out);
        self
    }

    /// Copies each invalid record to `out`, in the input's format and with all of its columns.
    pub fn invalid_out(mut self, out: &'a mut (dyn Write + Send)) -> Self {
        self.splits.invalid = Split::Waiting(out);
        self
    }

    /// Writes the valid records as a new dataset. `outs` has one output, or with a split one for each of its
    /// [sides](crate::Shares::names). They are whole only if the summary is `complete`. [`Export`] has an example.
    pub fn export(mut self, export: &Export, outs: Vec<&'a mut (dyn Write + Send)>) -> Self {
        self.export = Some(WantedExport { export: export.clone(), outs });
        self
    }

    /// Tells `listener` what the run is doing. It is called often, and should be quick.
    pub fn on_event(mut self, listener: impl FnMut(Event<'_>) + Send + 'a) -> Self {
        self.listener = Box::new(listener);
        self
    }

    /// Ends the run soon after `flag` is set, with the error [`Cancelled`](crate::ErrorCode::Cancelled).
    pub fn cancel_on(mut self, flag: &'a AtomicBool) -> Self {
        self.cancel = Some(flag);
        self
    }

    #[cfg(feature = "cli")]
    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    #[cfg(feature = "cli")]
    pub(crate) fn other_paths(&self) -> impl Iterator<Item = &std::path::Path> {
        self.references.iter().chain(&self.puzzles).filter_map(Input::as_path)
    }

    /// [`Input::except`] for each of those inputs. The result can take outputs that do not live as long.
    #[cfg(feature = "cli")]
    pub(crate) fn except<'b>(self, files: &[std::path::PathBuf]) -> Validator<'b>
    where
        'a: 'b,
    {
        let Validator { options, references, puzzles, splits, export, listener, cancel } = self;
        let references = references.into_iter().map(|it| it.except(files)).collect();
        let (splits, export) = (splits.shorten(), export.map(WantedExport::shorten));
        Validator { options, references, puzzles: puzzles.map(|it| it.except(files)), splits, export, listener, cancel }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn approve_splits(&mut self, approval: Box<splits::Approval<'a>>) {
        self.splits.approval = Some(approval);
    }

    /// Checks `inputs`, as [`validate`] does.
    ///
    /// # Errors
    ///
    /// Only if the run is refused before any work: the options contradict each other, or the
    /// inputs cannot be split, exported or paired.
    pub fn run<'i>(self, inputs: impl IntoIterator<Item = Input<'i>>, sink: &mut dyn Sink) -> Result<Summary, Error> {
        let threads = Threads::new(self.options.threads);
        self.run_on(&threads, inputs, sink)
    }

    pub(crate) fn run_on<'i>(
        self,
        threads: &Threads,
        inputs: impl IntoIterator<Item = Input<'i>>,
        sink: &mut dyn Sink,
    ) -> Result<Summary, Error> {
        let Validator { mut options, references, puzzles, mut splits, export, mut listener, cancel } = self;
        options.verify()?;
        if let Some(WantedExport { export, outs }) = &export {
            export.verify(outs.len(), &options)?;
            options.exported = Some(export.columns.wants(export.format.has_types()));
        }
        let supplied = ByRole { puzzle: puzzles.is_some(), solution: false };
        let request = Request { supplied, ..Request::new(&options, Purpose::Check) };
        let selection = Selection::new(&options)?;
        let inputs = inputs.into_iter().map(|input| if options.fail_fast { input.allow_stalls() } else { input });
        let partners = puzzles.map(|it| (Role::Puzzle, Queue::new([it], &selection))).into_iter().collect();
        let mut inputs = Inputs { main: Queue::new(inputs, &selection), partners };
        let references = Queue::new(references, &selection);
        offsets::verify(&options, inputs.names().chain(references.names()))?;
        inputs.verify(request)?;
        if splits.are_wanted() {
            splits.verify(&mut inputs.main, request)?;
        }
        let (export, outs) = export.map(|it| (it.export, it.outs)).unzip();
        let plan = export.map(|export| export::plan(export, &mut inputs.main, request)).transpose()?;
        if let Some(plan) = &plan {
            plan.add_wants(&mut options);
        }
        let exporter = plan.as_ref().zip(outs).map(|(plan, outs)| Exporter::new(plan, outs, cancel));
        let request = Request { supplied, ..Request::new(&options, Purpose::Check) };
        let session = Session::new(&options, threads, &mut listener, cancel);
        Ok(check::run(session, inputs, references, request, Outputs { splits, exporter }, sink))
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
