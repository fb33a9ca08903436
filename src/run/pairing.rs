//! Opens the inputs that supply puzzles or labels, beside the one input that they belong to.

use std::ops::ControlFlow;

use super::queue::Queue;
use super::session::{Session, Visitor};
use crate::detect::{Purpose, Request};
use crate::error::{Error, ErrorCode};
use crate::grid::Role;
use crate::options::Join;
use crate::read::{Partner, pair};
use crate::records::Keep;
use crate::setting::Setting;

/// The inputs of a run, and those that supply their puzzles or their labels.
pub struct Inputs<'a, 'p> {
    pub main: Queue<'a>,
    pub partners: Vec<(Role, Queue<'p>)>,
}

fn request_for(role: Role, request: Request<'_>) -> Request<'_> {
    Request { purpose: Purpose::Partner(role), ..request }
}

impl Inputs<'_, '_> {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.main.names().chain(self.partners.iter().flat_map(|(_, partner)| partner.names()))
    }

    /// Refuses, before any work, inputs that cannot be paired record by record.
    pub fn verify(&mut self, request: Request<'_>) -> Result<(), Error> {
        if self.main.is_empty() {
            return Err(Error::new(ErrorCode::Usage, "there is no input to check"));
        }
        if self.partners.is_empty() && request.options.join != Join::Detect {
            let (join, from) = (request.options.word(Setting::Join), request.options.word(Setting::PuzzlesFrom));
            return Err(Error::new(ErrorCode::Usage, format!("{join} pairs two inputs, so it needs {from}")));
        }
        for (role, partner) in &mut self.partners {
            let setting = if *role == Role::Puzzle { Setting::PuzzlesFrom } else { Setting::LabelsFrom };
            if request.options.only.is_some_and(|only| only == Role::Puzzle || *role == Role::Puzzle) {
                return Err(request
                    .options
                    .contradiction(setting, Setting::Only(request.options.only.unwrap_or(*role))));
            }
            if let Some(file) =
                second_dataset(&mut self.main, request).or_else(|| second_dataset(partner, request_for(*role, request)))
            {
                let message = format!(
                    "{} pairs one dataset with one other, and this is one too many",
                    request.options.word(setting)
                );
                return Err(Error::new(ErrorCode::Usage, message).in_file(&file));
            }
        }
        Ok(())
    }
}

fn second_dataset(inputs: &mut Queue<'_>, request: Request<'_>) -> Option<String> {
    let mut seen = 0;
    inputs.preview(request, |file, _| {
        seen += 1;
        if seen > 1 { ControlFlow::Break(file.to_owned()) } else { ControlFlow::Continue(()) }
    })
}

impl<'a> Session<'a> {
    /// Shows `visit` each dataset of the main inputs, with the grids of any partners in its records.
    pub fn for_each_paired(
        &mut self,
        inputs: Inputs<'_, '_>,
        request: Request<'_>,
        splits: bool,
        visit: &mut Visitor<'_, 'a>,
    ) {
        self.open_partners(inputs, &[], request, splits, visit);
    }

    fn open_partners(
        &mut self,
        mut inputs: Inputs<'_, '_>,
        open: &[Partner<'_>],
        request: Request<'_>,
        splits: bool,
        visit: &mut Visitor<'_, 'a>,
    ) {
        let Some((role, partner)) = inputs.partners.pop() else {
            return self.for_each_dataset(inputs.main, request, &mut |session, from, dataset| match open {
                [] => visit(session, from, dataset),
                _ => visit(
                    session,
                    from,
                    &pair(dataset, open, dataset.layout.handling(request.options, Keep::All, splits), request)?,
                ),
            });
        };
        let mut rest = Some(inputs);
        self.for_each_dataset(partner, request_for(role, request), &mut |session, from, dataset| {
            let open: Vec<Partner<'_>> =
                open.iter().copied().chain([Partner { role, file: &from.name, dataset }]).collect();
            // Answers that all failed show no size of their own.
            let request = Request { shape: Some(dataset.layout.shape), ..request };
            let inputs =
                rest.take().ok_or_else(|| Error::new(ErrorCode::Usage, "this is one dataset too many to pair"))?;
            session.open_partners(inputs, &open, request, splits, visit);
            Ok(())
        });
    }
}
