//! An export: a check whose valid records are written as a new dataset.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use super::event::Event;
use super::queue::Queue;
use super::session::Session;
use crate::detect::Request;
use crate::error::Error;
use crate::export::{Context, Export, Outputs, Plan, Selector};
use crate::finding::Hint;
use crate::write::Destination;

/// An export that a run is asked for, with an output for each side.
pub struct WantedExport<'o> {
    pub export: Export,
    pub outs: Vec<Destination<'o>>,
}

#[cfg(feature = "cli")]
impl<'o> WantedExport<'o> {
    /// The same with a shorter lifetime.
    pub fn shorten<'s>(self) -> WantedExport<'s>
    where
        'o: 's,
    {
        WantedExport { export: self.export, outs: self.outs.into_iter().map(|out| out as Destination<'s>).collect() }
    }
}

/// Looks at every input, and refuses before any work those that cannot go into the export.
pub fn plan(export: Export, inputs: &mut Queue<'_>, request: Request<'_>) -> Result<Plan, Error> {
    let mut plan = Plan::new(export, Context::new(inputs.names(), request.supplied.puzzle));
    let refusal = inputs.preview(request, |file, layout| match plan.add(file, layout, request.options) {
        Ok(()) => ControlFlow::Continue(()),
        Err(refusal) => ControlFlow::Break(refusal.in_file(file)),
    });
    refusal.map_or(Ok(plan), Err)
}

/// What an export keeps from batch to batch.
pub struct Exporter<'a, 'o> {
    pub plan: &'a Plan,
    pub selector: Selector,
    pub outputs: Outputs<'a, 'o>,
}

impl<'a, 'o> Exporter<'a, 'o> {
    pub fn new(plan: &'a Plan, outs: Vec<Destination<'o>>, cancel: Option<&'a AtomicBool>) -> Self {
        Exporter { plan, selector: Selector::new(plan), outputs: Outputs::new(plan, outs, cancel) }
    }

    /// Ends the outputs of a run that has had no error. Returns a hint about them, if there is one.
    pub fn finish(mut self, session: &mut Session<'_>, first_input: &str) -> Result<Option<Hint>, Error> {
        let options = session.options;
        self.selector.verify(options)?;
        self.outputs.write_sample()?;
        let hint = self.outputs.hint(first_input);
        for (output, rows) in self.outputs.finish(options)?.into_iter().enumerate() {
            session.tell(Event::Exported { output, rows });
        }
        Ok(hint)
    }
}
