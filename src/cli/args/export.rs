//! The flags of `export`, and of its short forms.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::order::Order;
use super::{AuditArgs, ColumnArgs, MachineArgs};
use crate::cli::flags::COMPARISON;
use crate::cli::values::count;
use crate::{ColumnList, Error, Export, Options, Shares};

#[derive(Args)]
pub struct ExportArgs {
    /// Datasets, folders or patterns to export together; `-`, or none with input piped, reads standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub reading: ColumnArgs,
    #[command(flatten)]
    pub audit: AuditArgs,
    #[arg(skip)]
    pub order: Order,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Write to FILE: .csv, .jsonl, .json, .parquet, .txt, .npz or .npy, and then maybe .gz or .zst [default: CSV on standard output]
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    /// The columns to write: id, puzzle, solution, other names, properties such as @rating, and * for all; name= renames
    #[arg(long, value_name = "LIST")]
    columns: Option<ColumnList>,
    /// Divide the records, as in train=0.9,test=0.1, so that no solution is on two sides; -o needs {split} in it
    #[arg(long, value_name = "SHARES", group = COMPARISON)]
    split: Option<Shares>,
    /// Keep N records, chosen by the seed; with --by, N of each group
    #[arg(long, value_name = "N", value_parser = sample_size)]
    sample: Option<NonZeroU64>,
    /// Follow each record with N random equivalent copies
    #[arg(long, value_name = "N", value_parser = count)]
    augment: Option<u64>,
    /// The same seed gives the same sample, sides and copies
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The character for a blank [default: 0]
    #[arg(long, value_name = "CHAR", allow_hyphen_values = true)]
    blank: Option<char>,
    /// In NumPy arrays, store each digit plus N, and a blank as N
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true, allow_negative_numbers = true)]
    output_offset: u8,
    /// Also write the check's summary to FILE, as JSON
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub summary: Option<PathBuf>,
    /// List at most N of the invalid records; totals stay exact
    #[arg(long, value_name = "N", value_parser = count)]
    max_findings: Option<u64>,
}

fn sample_size(text: &str) -> Result<NonZeroU64, &'static str> {
    NonZeroU64::new(count(text)?).ok_or("give a whole number from 1")
}

/// `export`, or one of its short forms.
#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum ExportCommand {
    Export,
    Solve,
    Rate,
}

impl ExportArgs {
    pub fn options(&self, command: ExportCommand, machine: &MachineArgs) -> Result<Options, Error> {
        let mut options = machine.options(&self.reading)?;
        self.audit.apply(&mut options)?;
        if command != ExportCommand::Export {
            options.unique = true;
        }
        options.max_findings = self.output.max_findings;
        Ok(options)
    }

    /// The format is left to the output's name.
    pub fn export(&self, command: ExportCommand) -> Result<Export, Error> {
        let OutputArgs { columns, split, sample, augment, seed, blank, output_offset, .. } = &self.output;
        let usual_columns = match command {
            ExportCommand::Export => "*",
            ExportCommand::Solve => "puzzle,@solution",
            ExportCommand::Rate => "puzzle,@rating,@level,@technique",
        };
        let columns = match columns {
            Some(columns) => columns.clone(),
            None => usual_columns.parse()?,
        };
        Ok(Export {
            columns,
            split: split.clone(),
            sample: *sample,
            // A number that is cut down to fit is still far above the library's limit, and is refused there.
            augment: augment.unwrap_or(0).try_into().unwrap_or(u32::MAX),
            seed: *seed,
            blank: *blank,
            output_offset: *output_offset,
            ..Export::default()
        })
    }
}
