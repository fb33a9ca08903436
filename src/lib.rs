//! Validates Sudoku datasets: streams millions of grids, checks them in parallel, and reports every
//! invalid record.
//!
//! | To check | Call |
//! |---|---|
//! | One grid, or one puzzle with its solution | [`check_grid`], [`check_pair`] |
//! | The same at any size, drawn as text or HTML | [`Explanation`] |
//! | Many grids in memory | [`check_batch`], or [`Kernel`] for pass or fail alone |
//! | Arrays in memory, for an answer in each row | [`ArrayChecker`] |
//! | Files or readers, in any supported format | [`validate`] |
//! | Arrays or a data frame in memory | [`validate`], with a [`Table`] of [`Array`]s |
//! | The same, with references, split outputs or progress | [`Validator`] |
//! | The same, to write the valid records as a new dataset | [`Validator::export`], with an [`Export`] |
//! | A model's answers, for a score | [`Scorer`] for files, [`Judge`] in memory |
//!
//! ```
//! use sudoku_check::{Input, Options, Verdict, validate};
//!
//! let csv = "id,solution\n\
//!            a,483921657967345821251876493548132976729564138136798245372689514814253769695417382\n\
//!            b,657291843894673215123584796568347182731928564482165379276839451345716928918452637\n";
//! let mut findings = Vec::new();
//! let summary = validate([Input::reader("two.csv", csv.as_bytes())], &Options::default(), &mut findings)?;
//!
//! assert_eq!(summary.verdict(), Verdict::Invalid);
//! assert_eq!((findings[0].line(), findings[0].id()), (Some(3), Some("b")));
//! assert_eq!(findings[0].problems()[0].to_string(), "8 appears twice in row 4 (r4c3, r4c8)");
//! # Ok::<(), sudoku_check::Error>(())
//! ```
//!
//! The `cli` feature builds the command, and `parquet` and `arrow` read those formats. All are on by default.

mod array;
mod bits;
mod bytes;
mod canon;
mod check;
#[cfg(feature = "cli")]
pub mod cli;
mod csv_field;
mod datum;
mod delimited;
mod detect;
mod error;
mod export;
mod finding;
mod generate;
mod grid;
mod in_memory;
mod io;
mod json;
mod kernel;
mod lines;
mod options;
mod parallel;
mod property;
mod prose;
mod rate;
mod read;
mod records;
mod report;
mod run;
mod score;
mod setting;
mod solver;
#[cfg(test)]
mod testing;
mod text;
mod write;

pub use array::{Array, Element, Offsets, Table};
pub use check::{Explanation, check_batch, check_grid, check_pair};
pub use error::{Error, ErrorCode};
pub use export::{ColumnList, Export, Shares};
pub use finding::{
    Check, Code, Finding, GroupStats, Hint, HintCode, InputFormat, InputSummary, Origin, Problem, Stats, Summary,
    Verdict,
};
pub use grid::{BoxShape, Cell, Matching, Role};
pub use in_memory::ArrayChecker;
pub use io::Input;
pub use kernel::Kernel;
pub use options::{Bins, Claim, Column, Join, Options, RatingRange};
pub use property::Property;
pub use rate::{Difficulty, Level, ParseRatingError, Rating, Technique};
pub use report::{Findings, Needs, Report, ReportFormat, RowFormat, Sink};
pub use run::{Event, Progress, Scorer, Validator, validate};
pub use score::{GridRef, Group, Judge, Mark, Score, ScoreSummary};
pub use setting::Setting;
pub use write::ExportFormat;

/// What the benchmarks, the tests and the Python binding need beyond the library's promise. It may change in any release.
#[doc(hidden)]
pub mod unstable {
    #[cfg(feature = "arrow")]
    pub use crate::array::ArrowField;
    pub use crate::generate::Recipe;
    pub use crate::rate::{Action, Candidate, Step, Walkthrough, rate, walk_through};
}

/// `cargo test` runs the Rust examples of these pages.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;

    #[doc = include_str!("../docs/rating.md")]
    struct Ratings;

    #[doc = include_str!("../docs/score.md")]
    struct Scoring;
}
