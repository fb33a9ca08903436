//! A check: every record is judged, and the findings go to a sink.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::comparable::{self, Side};
use super::export::Exporter;
use super::pairing::Inputs;
use super::pump::Steps;
use super::queue::Queue;
use super::reference;
use super::session::Session;
use super::splits::Splits;
use super::totals::{CheckTotals, Committed};
use crate::check::{Digits, Examined, Examiner, HintKind, OutOfStep, Unfit, Verdicts};
use crate::detect::{Request, RoleColumn};
use crate::error::{Error, ErrorCode};
use crate::export::{Rendered, Renderer};
use crate::finding::{Check, Code, CopySearch, Hint, HintCode, InputSummary, Reference, Summary};
use crate::grid::Role;
use crate::io::Provenance;
use crate::records::{Dataset, Keep, Layout};
use crate::report::{Findings, Sink};
use crate::setting::Setting;

/// Where a check writes records.
pub struct Outputs<'a, 'o> {
    pub splits: Splits<'o>,
    pub exporter: Option<Exporter<'a, 'o>>,
}

struct Checker<'a, 'o> {
    request: Request<'a>,
    totals: CheckTotals<'a>,
    sink: &'a mut dyn Sink,
    splits: Splits<'o>,
    exporter: Option<Exporter<'a, 'o>>,
    /// The grid that is compared. The first input decides it, unless the options do.
    match_on: Option<Role>,
    against: Vec<Reference>,
    /// What the compared grids of the inputs were like, and those of the references.
    sides: [Side; 2],
    sink_failed: bool,
    output_failure: Option<Error>,
}

pub fn run<'a>(
    mut session: Session<'_>,
    mut inputs: Inputs<'_, '_>,
    references: Queue<'_>,
    request: Request<'a>,
    Outputs { splits, exporter }: Outputs<'a, '_>,
    sink: &'a mut dyn Sink,
) -> Summary {
    let options = request.options;
    session.progress.total_bytes = inputs.main.size().zip(references.size()).map(|(ours, theirs)| ours + theirs);
    session.advance();
    let (mut match_on, mut register, mut against) = (options.match_on, None, Vec::new());
    let mut theirs = Side::default();
    if !references.is_empty() {
        let has_puzzles =
            |_: &str, layout: &Layout| ControlFlow::Break(request.supplied.puzzle || layout.has(Role::Puzzle));
        match_on = match_on.or_else(|| inputs.main.preview(request, has_puzzles).map(default_match));
        // With no readable input there is nothing to compare, and the inputs' errors say why.
        let (read, files) =
            match_on.map(|role| reference::read(&mut session, references, role, &mut theirs)).unwrap_or_default();
        (register, against) = (Some(read), files);
    }
    let totals = CheckTotals::new(options, options.max_findings.or(sink.needs().limit), register);
    let sides = [Side::default(), theirs];
    let mut checker = Checker {
        request,
        totals,
        sink,
        splits,
        exporter,
        match_on,
        against,
        sides,
        sink_failed: false,
        output_failure: None,
    };
    // Against references that were not read in full, "no overlap" would be no proof.
    if session.errors.is_empty() {
        let splits = checker.splits.are_wanted();
        session.for_each_paired(inputs, request, splits, &mut |session, from, dataset| {
            checker.check(session, from, dataset)
        });
    }
    let [ours, theirs] = &checker.sides;
    if session.errors.is_empty()
        && !session.has_stopped
        && let Err(error) = comparable::verify(ours, theirs, options)
    {
        session.fail(error);
    }
    checker.finish(session)
}

fn split_unpaired(file: &str) -> Hint {
    let message = "a split copies the records of this file alone, without their puzzles; to keep each with its puzzle, \
                   use `export` with the same inputs";
    Hint { code: HintCode::SplitUnpaired, file: file.to_owned(), line: None, message: message.to_owned() }
}

fn default_match(has_puzzles: bool) -> Role {
    if has_puzzles { Role::Puzzle } else { Role::Solution }
}

impl Checker<'_, '_> {
    fn check(&mut self, session: &mut Session<'_>, from: &Provenance, dataset: &Dataset<'_>) -> Result<(), Error> {
        let (options, layout, file) = (self.request.options, &dataset.layout, from.name.as_str());
        session.announce(from, layout, self.request);
        let examiner = Examiner { options, file, compared: self.compared_grid(layout)? };
        examiner.verify(layout.shape, layout.has(Role::Puzzle))?;
        if layout.look_like_puzzles {
            session.hints.give(HintKind::PuzzlesOnly, file, None);
        }
        if let Some(seen) = &mut self.totals.seen {
            seen.begin_input(file);
        }
        if let Err(error) = self.splits.begin(layout) {
            (self.output_failure, session.has_stopped) = (Some(Error::writing(&error)), true);
            return Ok(());
        }

        let Checker { totals, sink, splits, exporter, sink_failed, .. } = self;
        let renderer = exporter.as_ref().map(|it| Renderer::new(it.plan, file, layout, options)).transpose()?;
        let (mut selector, mut outputs) = exporter.as_mut().map(|it| (&mut it.selector, &mut it.outputs)).unzip();
        let (needs, input, invalid_before) = (sink.needs(), totals.summary.inputs.len(), totals.summary.invalid);
        let keep = if examiner.needs_all() { Keep::All } else { Keep::Failures };
        let handling = layout.handling(options, keep, splits.are_wanted());
        let mut digits = Digits::default();
        let mut out_of_step = OutOfStep::watching(layout);
        let steps = Steps {
            examine: &|batch| examiner.examine(batch),
            commit: &mut |session, batch, mut examined: Examined| {
                digits.merge(examined.digits);
                let committed = totals.commit(batch, &mut examined, examiner.compared);
                if let Some(out_of_step) = &mut out_of_step {
                    let unfit = |&record: &usize| Unfit {
                        record,
                        changes_clues: examined.codes[record].contains(Code::ClueMismatch),
                    };
                    out_of_step.note(batch, committed.invalid.iter().map(unfit));
                }
                for (index, hint) in examined.hints {
                    session.hints.give(hint, file, batch.place(index).line);
                }
                (session.progress.records, session.progress.invalid) = (totals.summary.records, totals.summary.invalid);
                session.has_stopped |= options.fail_fast && totals.summary.invalid > 0;
                session.has_stopped |= totals.has_too_many_groups;
                let passing = (0..examined.codes.len()).filter(|&index| examined.codes[index].is_empty());
                let selection = selector.as_mut().map(|selector| selector.select(passing, &examined.groups));
                (committed, selection.map(|selection| (selection, examined.facts)))
            },
            render: &|batch, (Committed { invalid, mut audited, filled, listed }, selected)| {
                let exported =
                    renderer.as_ref().zip(selected).map(|(it, (records, facts))| it.render(&batch, &facts, records));
                audited.sort_by_key(|&(index, _)| index);
                let verdicts = Verdicts {
                    batch,
                    // The batch has a name of its own, so that threads do not share a reference count.
                    file: Arc::from(file),
                    input,
                    format: layout.dialect.format(),
                    invalid,
                    audited,
                    filled,
                    within_limit: options.max_findings.is_some().then_some(listed),
                    solves: options.solves(),
                    look_like_puzzles: layout.look_like_puzzles,
                };
                let (findings, size) = Findings::prepare(verdicts, listed, needs);
                let size = exported.iter().flatten().fold(size, |size, rendered| size.saturating_add(rendered.load()));
                ((findings, exported), size)
            },
            deliver: &mut |(findings, exported): (Findings, Option<Result<Rendered, Error>>)| {
                let reported = if findings.is_empty() { Ok(()) } else { sink.findings(&findings) };
                *sink_failed = reported.is_err();
                reported.and_then(|()| splits.write(&findings.verdicts)).map_err(|error| Error::writing(&error))?;
                outputs.as_mut().zip(exported).map_or(Ok(()), |(outputs, rendered)| outputs.write(rendered?))
            },
        };
        let mut outcome = session.pump(dataset, handling, examiner.needs_all(), steps);
        if let Some(renderer) = renderer {
            renderer.excuse(&mut outcome.other_grids);
        }
        if let Some((hint, line)) = out_of_step.and_then(|it| it.into_hint(outcome.counts.records)) {
            session.hints.give(hint, file, line);
        }
        if let Some(role) = examiner.compared {
            let [ours, _] = &mut self.sides;
            ours.add(file, layout, role, digits);
        }

        let name = |role: Role| layout.columns[role].as_ref().map(RoleColumn::report_name);
        let summary = InputSummary {
            file: file.to_owned(),
            format: layout.dialect.format(),
            box_shape: layout.shape,
            checks: self.checks(layout),
            puzzle_column: name(Role::Puzzle),
            solution_column: name(Role::Solution),
            unchecked_columns: session.hints.close_input(file, layout, &outcome, self.request),
            records: outcome.counts.records,
            invalid: self.totals.summary.invalid - invalid_before,
            skipped_lines: outcome.counts.skipped,
        };
        self.totals.summary.inputs.push(summary);
        self.output_failure = outcome.output_failure;
        outcome.failure.map_or(Ok(()), Err)
    }

    fn checks(&self, layout: &Layout) -> Vec<Check> {
        let options = self.request.options;
        let checks = [
            (Check::Solution, layout.has(Role::Solution)),
            (Check::Clues, layout.has(Role::Puzzle)),
            (Check::Unique, options.solves() && layout.has(Role::Puzzle)),
            (Check::Minimal, options.minimal),
            (Check::ClueCount, options.clues.is_some()),
            (Check::Rating, options.rating.is_some()),
            (Check::Claims, !options.claims.is_empty()),
            (Check::Duplicates, self.totals.seen.is_some()),
            (Check::Overlap, self.totals.references.is_some()),
        ];
        checks.into_iter().filter_map(|(check, is_made)| is_made.then_some(check)).collect()
    }

    fn compared_grid(&mut self, layout: &Layout) -> Result<Option<Role>, Error> {
        if self.totals.seen.is_none() && self.totals.references.is_none() {
            return Ok(None);
        }
        let role = *self.match_on.get_or_insert(default_match(layout.has(Role::Puzzle)));
        if !layout.has(role) {
            let word = |setting| self.request.options.word(setting);
            let message = format!(
                "the run compares {role}s, and this input is read as {}s alone; see {} and {}",
                role.other(),
                word(Setting::MatchOn(role.other())),
                word(Setting::Only(role))
            );
            return Err(Error::new(ErrorCode::Incomparable, message));
        }
        Ok(Some(role))
    }

    /// Ends the other outputs before the report, so that it can tell of their failure.
    fn finish(self, mut session: Session<'_>) -> Summary {
        let Checker { request, totals, sink, splits, exporter, match_on, against, sink_failed, output_failure, .. } =
            self;
        // An export would pass a doubt on, however many other records are invalid.
        let fails_anyway = totals.summary.invalid > 0 && exporter.is_none();
        let (mut hints, unchecked) = session.hints.finish(request.options, fails_anyway);
        let first_input = totals.summary.inputs.first().map_or("", |input| &input.file);
        if splits.are_wanted() && request.is_paired() && !first_input.is_empty() {
            hints.push(split_unpaired(first_input));
        }
        let output_failure = output_failure.or_else(|| splits.finish().err().map(|error| Error::writing(&error)));
        for error in [unchecked, output_failure].into_iter().flatten() {
            session.fail(error);
        }
        if let Some(exporter) = exporter
            && session.errors.is_empty()
            && !session.has_stopped
        {
            match exporter.finish(&mut session, first_input) {
                Ok(hint) => hints.extend(hint),
                Err(error) => session.fail(error),
            }
        }
        let compares = totals.seen.is_some() || totals.references.is_some();
        let mut summary = totals.into_summary();
        if compares && let Some(match_on) = match_on {
            summary.comparison = Some(CopySearch { matching: request.options.matching, match_on, against });
        }
        summary.complete = session.errors.is_empty() && !session.has_stopped;
        (summary.hints, summary.errors) = (hints, session.errors.clone());
        summary.skipped_members = std::mem::take(&mut session.skipped_members);
        if !sink_failed && let Err(error) = sink.finish(&summary) {
            session.fail(Error::writing(&error));
            (summary.errors, summary.complete) = (session.errors, false);
        }
        summary
    }
}
