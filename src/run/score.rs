//! A score: every prediction is marked, and the marks are added up.

use std::io::Write;
use std::num::NonZeroU32;
use std::sync::atomic::AtomicBool;

use super::misreadings::Misreadings;
use super::pairing::Inputs;
use super::pump::Steps;
use super::queue::Queue;
use super::session::{Listener, Session};
use super::{Event, offsets};
use crate::check::OutOfStep;
use crate::detect::{Purpose, Refusal, Request, RoleColumn};
use crate::error::Error;
use crate::finding::REPORT_VERSION;
use crate::grid::{ByRole, Role, Slot};
use crate::io::{Input, Provenance, Selection};
use crate::options::{Column, Options};
use crate::parallel::Threads;
use crate::records::{Dataset, Keep, Layout};
use crate::report::RowFormat;
use crate::score::{BadList, Grouper, Marked, Marker, Rules, ScoreSummary, ScoreTotals, ScoredInput, spread_samples};
use crate::setting::Setting;
use crate::text::quoted;

type Rows<'a> = Option<(RowFormat, &'a mut (dyn Write + Send))>;

/// Scores a model's answers in files or readers. For grids in memory, see [`Judge`](crate::Judge).
///
/// It reads what [`validate`](crate::validate) reads, by the same options, where
/// [`Options::solution`] chooses the labels. Audits and limits on findings do not apply.
///
/// ```
/// use sudoku_check::{Input, Options, Scorer};
///
/// let summary = Scorer::new(&Options::default()).run([Input::path("data/predictions.jsonl")])?;
/// assert!(summary.complete);
/// assert_eq!((summary.score.records, summary.score.parsed, summary.score.solved), (8, 7, Some(6)));
/// # Ok::<(), sudoku_check::Error>(())
/// ```
#[must_use]
pub struct Scorer<'a> {
    options: Options,
    prediction: Option<Column>,
    ks: Vec<NonZeroU32>,
    needs_tag: bool,
    partners: ByRole<Option<Input<'a>>>,
    rows: Rows<'a>,
    listener: Box<Listener<'a>>,
    cancel: Option<&'a AtomicBool>,
}

impl<'a> Scorer<'a> {
    /// A score with these options.
    pub fn new(options: &Options) -> Scorer<'a> {
        Scorer {
            options: options.clone(),
            prediction: None,
            ks: Vec::new(),
            needs_tag: false,
            partners: ByRole::default(),
            rows: None,
            listener: Box::new(|_| {}),
            cancel: None,
        }
    }

    /// The column or key that holds the model's answers, where detection should not choose.
    pub fn prediction(mut self, column: impl Into<Column>) -> Self {
        self.prediction = Some(column.into());
        self
    }

    /// Also gives the figures for each value of this column or property. It sets [`Options::by`].
    pub fn by(mut self, column: impl Into<Column>) -> Self {
        self.options.by = Some(column.into());
        self
    }

    /// Also estimates pass@k. It can be called again for more. The run then needs memory for each puzzle.
    pub fn pass_at(mut self, k: NonZeroU32) -> Self {
        self.ks.push(k);
        self
    }

    /// Counts only an answer that stands in an `<answer>` tag.
    pub fn answer_tag(mut self, is_needed: bool) -> Self {
        self.needs_tag = is_needed;
        self
    }

    /// Takes each record's puzzle from `puzzles`, paired as [`Options::join`] says. The run must then have one input.
    pub fn puzzles_from(mut self, puzzles: Input<'a>) -> Self {
        self.partners.puzzle = Some(puzzles);
        self
    }

    /// Takes each record's label from `labels`, paired as [`Options::join`] says. The run must then have one input.
    pub fn labels_from(mut self, labels: Input<'a>) -> Self {
        self.partners.solution = Some(labels);
        self
    }

    /// Writes each record's own figures to `out`, in input order.
    pub fn rows_out(mut self, format: RowFormat, out: &'a mut (dyn Write + Send)) -> Self {
        self.rows = Some((format, out));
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

    /// Scores `inputs` together. One that cannot be read does not stop the others, so look at
    /// [`ScoreSummary::complete`] before the figures.
    ///
    /// # Errors
    ///
    /// Only if the run is refused before any work: the options contradict each other, or the
    /// inputs cannot be paired.
    pub fn run<'i>(self, inputs: impl IntoIterator<Item = Input<'i>>) -> Result<ScoreSummary, Error> {
        let Scorer { options, prediction, ks, needs_tag, partners, rows, mut listener, cancel } = self;
        // Audits do not apply, and these would have their columns read and their puzzles rated.
        let options = Options { rate: false, rating: None, claims: Vec::new(), ..options };
        options.verify()?;
        let request = Request {
            supplied: ByRole::from_fn(|role| partners[role].is_some()),
            ..Request::new(&options, Purpose::Score).scoring(prediction.as_ref())
        };
        let selection = Selection::new(&options)?;
        // The last is opened first, and sets the size of the grids.
        let partners = [(Role::Solution, partners.solution), (Role::Puzzle, partners.puzzle)];
        let partners =
            partners.into_iter().filter_map(|(role, input)| Some((role, Queue::new([input?], &selection)))).collect();
        let mut inputs = Inputs { main: Queue::new(inputs, &selection), partners };
        offsets::verify(&options, inputs.names())?;
        inputs.verify(request)?;

        let threads = Threads::new(options.threads);
        let mut session = Session::new(&options, &threads, &mut listener, cancel);
        session.progress.total_bytes = inputs.main.size();
        session.advance();
        let mut run = Run {
            request,
            has_samples: !ks.is_empty(),
            needs_tag,
            totals: ScoreTotals::new(&options),
            rows,
            inputs: Vec::new(),
            misreadings: Misreadings::default(),
            output_failure: None,
        };
        match run.rows.as_mut().map(|(format, out)| out.write_all(format.header())) {
            Some(Err(error)) => run.output_failure = Some(Error::writing(&error)),
            _ => session.for_each_paired(inputs, request, false, &mut |session, from, it| run.score(session, from, it)),
        }
        Ok(run.finish(session, &ks))
    }
}

impl std::fmt::Debug for Scorer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scorer").field("options", &self.options).finish_non_exhaustive()
    }
}

struct Run<'a, 'o> {
    request: Request<'a>,
    has_samples: bool,
    needs_tag: bool,
    totals: ScoreTotals<'a>,
    rows: Rows<'o>,
    inputs: Vec<ScoredInput>,
    misreadings: Misreadings,
    output_failure: Option<Error>,
}

impl<'a> Run<'a, '_> {
    fn marker<'f>(&self, file: &'f str, layout: &Layout, watches_step: bool) -> Marker<'f>
    where
        'a: 'f,
    {
        let options = self.request.options;
        let is_prose = ByRole::from_fn(|role| layout.columns[role].as_ref().is_some_and(|column| column.is_prose));
        Marker {
            rules: Rules { needs_tag: self.needs_tag, ..Rules::new(options, is_prose) },
            is_label_guessed: layout.columns[Slot::Solution].as_ref().is_some_and(|labels| labels.must_solve_puzzles),
            grouper: Grouper::new(options, file),
            has_samples: self.has_samples,
            has_rows: self.rows.is_some(),
            watches_step,
        }
    }

    fn score(&mut self, session: &mut Session<'_>, from: &Provenance, dataset: &Dataset<'_>) -> Result<(), Error> {
        let mut out_of_step = OutOfStep::watching(&dataset.layout);
        let marker = self.marker(&from.name, &dataset.layout, out_of_step.is_some());
        let Run { request, totals, rows, misreadings, .. } = self;
        let (layout, file, format) = (&dataset.layout, from.name.as_str(), rows.as_ref().map(|(format, _)| *format));
        session.announce(from, layout, *request);
        for (_, property) in request.options.properties() {
            property.verify(layout.shape, layout.has(Role::Puzzle))?;
        }
        let records_before = totals.score().records;
        let predictions = layout.columns[Slot::Prediction].as_ref();
        let sample_key = predictions.and_then(|column| column.sample_key.as_deref());
        let refuse = |bad: BadList| {
            let column = predictions.map(RoleColumn::report_name).unwrap_or_default();
            let setting = request.options.word(Setting::Prediction);
            bad.into_error(&quoted(&column), |key| format!("choose it as in {setting} {column}.{key}"))
        };
        let steps = Steps {
            examine: &|batch| {
                spread_samples(batch, sample_key, refuse);
                marker.examine(batch)
            },
            commit: &mut |session, batch, mut marked: Marked| {
                if let Some((index, labels)) = marked.false_label.zip(layout.columns[Slot::Solution].as_ref()) {
                    marked.truncate(index);
                    batch.fail_at(index, Refusal::DisprovedLabel(quoted(labels.report_name())).into_error(*request));
                }
                session.has_stopped |= !totals.commit(batch, &mut marked);
                if let Some(out_of_step) = &mut out_of_step {
                    out_of_step.note(batch, marked.unfit_end.iter().copied());
                }
                misreadings.note(file, batch, &marked, totals.score(), *request);
                (session.progress.records, session.progress.invalid) = (totals.score().records, totals.wrong);
                marked
            },
            render: &|batch, marked| {
                let text = format.map(|format| format.render(file, &batch, &marked)).unwrap_or_default();
                let bytes = text.len();
                (text, bytes)
            },
            deliver: &mut |text: Vec<u8>| {
                rows.iter_mut().try_for_each(|(_, out)| out.write_all(&text)).map_err(|error| Error::writing(&error))
            },
        };
        let mut handling = layout.handling(request.options, Keep::AllUnchecked, false);
        handling.compares = marker.needs_only_totals(&handling.spellings);
        let outcome = session.pump(dataset, handling, true, steps);
        if let Some((hint, line)) = out_of_step.and_then(|it| it.into_hint(outcome.counts.records)) {
            session.hints.give(hint, file, line);
        }

        let name = |slot: Slot| layout.columns[slot].as_ref().map(RoleColumn::report_name);
        let mut roles = layout.describe_roles(*request);
        if layout.is_paired_by_position() {
            roles += "; paired by position";
        }
        self.inputs.push(ScoredInput {
            file: file.to_owned(),
            format: layout.dialect.format(),
            box_shape: layout.shape,
            prediction_column: name(Slot::Prediction),
            puzzle_column: name(Slot::Puzzle),
            label_column: name(Slot::Solution),
            unchecked_columns: session.hints.close_input(file, layout, &outcome, *request),
            records: self.totals.score().records - records_before,
            skipped_lines: outcome.counts.skipped,
            roles,
        });
        self.output_failure = outcome.output_failure;
        outcome.failure.map_or(Ok(()), Err)
    }

    fn finish(self, mut session: Session<'_>, ks: &[NonZeroU32]) -> ScoreSummary {
        let Run { request, totals, rows, inputs, misreadings, output_failure, .. } = self;
        let output_failure = output_failure.or_else(|| rows?.1.flush().err().map(|error| Error::writing(&error)));
        if let Some(error) = output_failure {
            session.fail(error);
        }
        if let Some(refusal) = misreadings.finish(totals.score(), request, &mut session.hints) {
            session.fail(refusal);
        }
        // Samples that were never read are not missing.
        let (score, groups, too_few) = totals.finish(if session.errors.is_empty() { ks } else { &[] }, &inputs);
        let (hints, unchecked) = session.hints.finish(request.options, false);
        for error in too_few.into_iter().chain(unchecked) {
            session.fail(error);
        }
        ScoreSummary {
            version: REPORT_VERSION,
            complete: session.errors.is_empty(),
            score,
            groups,
            errors: session.errors,
            hints,
            inputs,
            skipped_members: session.skipped_members,
            by: request.options.by.as_ref().map(Column::to_string),
        }
    }
}
