//! What the flags mean to the library.

use std::num::NonZeroUsize;

use clap::ValueEnum;

use super::{AuditArgs, CheckArgs, ColumnArgs, ExplainArgs, MachineArgs, ReportArgs, ScoreArgs, ScoreFormat};
use crate::cli::output::format_extension;
use crate::{Error, ErrorCode, Options, ReportFormat, Role, Setting};

/// A setting as a flag: `--puzzles-only`, `--box 3x2` or `--offset=-1`.
fn as_flag(setting: Setting) -> String {
    let name = setting.name().replace('_', "-");
    match setting.value() {
        None => format!("--{name}"),
        Some(value) if value.starts_with('-') => format!("--{name}={value}"),
        Some(value) => format!("--{name} {value}"),
    }
}

/// A score calls its solutions labels.
fn as_score_flag(setting: Setting) -> String {
    as_flag(if setting == Setting::Column(Role::Solution) { Setting::Label } else { setting })
}

impl MachineArgs {
    pub fn threads(&self) -> Option<NonZeroUsize> {
        self.threads.and_then(|threads| NonZeroUsize::new(threads.into()))
    }

    pub fn options(&self, columns: &ColumnArgs) -> Result<Options, Error> {
        if columns.flags.values_of("offset").filter(|value| !value.contains('=')).count() > 1 {
            let message = "--offset N can be given only once; for one file, give --offset FILE=N";
            return Err(Error::new(ErrorCode::Usage, message));
        }
        let (threads, kernel) = (self.threads(), self.kernel.parse()?);
        let mut options = Options { threads, kernel, wording: Some(as_flag), ..Options::default() };
        columns.flags.apply(&mut options)?;
        Ok(options)
    }
}

impl AuditArgs {
    pub fn apply(&self, options: &mut Options) -> Result<(), Error> {
        self.flags.apply(options)
    }
}

impl CheckArgs {
    pub fn options(&self, machine: &MachineArgs) -> Result<Options, Error> {
        let mut options = machine.options(&self.columns)?;
        self.audit.apply(&mut options)?;
        self.report.limits.apply(&mut options)?;
        Ok(options)
    }
}

impl ScoreArgs {
    pub fn options(&self, machine: &MachineArgs) -> Result<Options, Error> {
        let mut options = machine.options(&self.columns)?;
        self.grouping.apply(&mut options)?;
        options.wording = Some(as_score_flag);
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
