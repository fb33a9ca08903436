//! What the flags mean to the library.

use std::num::NonZeroUsize;

use clap::ValueEnum;

use super::{
    AuditArgs, CheckArgs, ColumnArgs, ExplainArgs, MachineArgs, MatchArg, ReportArgs, RoleArg, ScoreArgs, ScoreFormat,
};
use crate::cli::output::format_extension;
use crate::{Error, ErrorCode, Matching, Options, ReportFormat, Role, Setting};

/// A setting as a flag: `--puzzles-only`, `--box 3x2` or `--offset=-1`.
fn as_flag(setting: Setting) -> String {
    let value = setting.value().map(|value| format!("{}{value}", if value.starts_with('-') { '=' } else { ' ' }));
    format!("--{}{}", setting.name().replace('_', "-"), value.unwrap_or_default())
}

impl MachineArgs {
    pub fn threads(&self) -> Option<NonZeroUsize> {
        self.threads.and_then(|threads| NonZeroUsize::new(threads.into()))
    }

    pub fn options(&self, columns: &ColumnArgs) -> Result<Options, Error> {
        let mut for_all_files = columns.offset.iter().filter(|it| it.file.is_none());
        let offset = for_all_files.next().map_or(0, |it| it.number);
        if for_all_files.next().is_some() {
            let message = "--offset N can be given only once; for one file, give --offset FILE=N";
            return Err(Error::new(ErrorCode::Usage, message));
        }
        Ok(Options {
            threads: self.threads(),
            kernel: self.kernel.parse()?,
            solution: columns.solution.clone(),
            puzzle: columns.puzzle.clone(),
            id: columns.id.clone(),
            join: columns.join.clone().unwrap_or_default(),
            only: columns.puzzles_only.then_some(Role::Puzzle).or(columns.solutions_only.then_some(Role::Solution)),
            delimiter: columns.delimiter,
            offset: offset.into(),
            file_offsets: columns.offset.iter().filter_map(|it| Some((it.file.clone()?, it.number.into()))).collect(),
            include: columns.include.clone(),
            exclude: columns.exclude.clone(),
            box_shape: columns.box_shape,
            extract: columns.extract,
            strict: columns.strict,
            wording: Some(as_flag),
            ..Options::default()
        })
    }
}

impl AuditArgs {
    pub fn apply(&self, options: &mut Options) {
        options.unique = self.unique;
        options.minimal = self.minimal;
        options.clues.clone_from(&self.clues);
        options.stats = self.stats;
        options.duplicates = self.duplicates;
        options.matching = match self.matching {
            None | Some(MatchArg::Exact) => Matching::Exact,
            Some(MatchArg::Equivalent) => Matching::Equivalent,
        };
        options.match_on = self.match_on.map(|role| match role {
            RoleArg::Puzzle => Role::Puzzle,
            RoleArg::Solution => Role::Solution,
        });
    }
}

impl CheckArgs {
    pub fn options(&self, machine: &MachineArgs) -> Result<Options, Error> {
        let mut options = machine.options(&self.columns)?;
        self.audit.apply(&mut options);
        options.max_findings = self.report.max_findings;
        options.fail_fast = self.report.fail_fast;
        Ok(options)
    }
}

impl ScoreArgs {
    pub fn options(&self, machine: &MachineArgs) -> Result<Options, Error> {
        let mut options = machine.options(&self.columns)?;
        options.wording = Some(|it| as_flag(if it == Setting::Column(Role::Solution) { Setting::Label } else { it }));
        Ok(options)
    }

    /// The format that the flag or the report's name asks for.
    pub fn chosen_format(&self) -> Option<ScoreFormat> {
        self.format.or_else(|| ScoreFormat::from_str(&format_extension(self.output.as_ref()?)?, true).ok())
    }
}

impl ExplainArgs {
    pub fn options(&self, machine: &MachineArgs) -> Result<Options, Error> {
        let (box_shape, offset, kernel) = (self.box_shape, self.offset.into(), machine.kernel.parse()?);
        Ok(Options { box_shape, offset, kernel, wording: Some(as_flag), ..Options::default() })
    }
}

impl ReportArgs {
    pub fn format(&self) -> ReportFormat {
        self.chosen_format().unwrap_or_default()
    }

    /// The format that the flag or the report's name asks for.
    pub fn chosen_format(&self) -> Option<ReportFormat> {
        self.format.or_else(|| ReportArgs::format_of(self.output.as_ref()?))
    }

    /// The format that a report's name asks for.
    pub fn format_of(path: &std::path::Path) -> Option<ReportFormat> {
        ReportFormat::from_str(&format_extension(path)?, true).ok()
    }
}
