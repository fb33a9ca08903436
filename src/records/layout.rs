//! How an input was understood, for reports and for the user's eyes.

use super::{Counts, Handling, Keep, PassedOver};
use crate::columns::{BySlot, Request, Slot};
use crate::finding::InputFormat;
use crate::grid::{BoxShape, Role, Spelling};
use crate::io::Encoding;
use crate::kernel::Kernel;
use crate::text::{counted, quoted};

/// A format in enough detail to tell whether two inputs can share an output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Lines,
    Separated(u8),
    Blocks {
        has_titles: bool,
    },
    JsonLines,
    JsonArray,
    /// An array that is the top object's member of this name.
    JsonMember(String),
    /// JSON values that follow each other, as `jq` prints them.
    JsonSequence,
    #[cfg_attr(not(feature = "parquet"), allow(dead_code))]
    Parquet,
    #[cfg_attr(not(feature = "arrow"), allow(dead_code))]
    Arrow,
    Npy,
    /// A zip archive of NumPy arrays.
    Npz,
    Memory,
}

impl Dialect {
    pub fn format(&self) -> InputFormat {
        match self {
            Dialect::Lines | Dialect::Separated(_) => InputFormat::Table,
            Dialect::Blocks { .. } => InputFormat::Blocks,
            Dialect::JsonLines => InputFormat::Jsonl,
            Dialect::JsonArray | Dialect::JsonMember(_) | Dialect::JsonSequence => InputFormat::Json,
            Dialect::Parquet => InputFormat::Parquet,
            Dialect::Arrow => InputFormat::Arrow,
            Dialect::Npy | Dialect::Npz => InputFormat::Npy,
            Dialect::Memory => InputFormat::Memory,
        }
    }

    fn describe(&self, shape: BoxShape) -> String {
        let lines = if shape == BoxShape::CLASSIC { "nine".to_owned() } else { shape.side().to_string() };
        match self {
            Dialect::Lines => "one grid a line".to_owned(),
            Dialect::Separated(b',') => "comma-separated".to_owned(),
            Dialect::Separated(b';') => "semicolon-separated".to_owned(),
            Dialect::Separated(b'\t') => "tab-separated".to_owned(),
            Dialect::Separated(b' ') => "space-separated".to_owned(),
            Dialect::Separated(other) => format!("separated by '{}'", other.escape_ascii()),
            Dialect::Blocks { has_titles: false } => format!("{lines} lines a grid"),
            Dialect::Blocks { has_titles: true } => format!("{lines} lines a grid, with titles"),
            Dialect::JsonLines => "JSON Lines".to_owned(),
            Dialect::JsonArray => "a JSON array".to_owned(),
            Dialect::JsonMember(name) => format!("the JSON array {}", quoted(name)),
            Dialect::JsonSequence => "JSON".to_owned(),
            Dialect::Parquet => "Parquet".to_owned(),
            Dialect::Arrow => "Arrow".to_owned(),
            Dialect::Npy => "a NumPy array".to_owned(),
            Dialect::Npz => "NumPy arrays".to_owned(),
            Dialect::Memory => "a table in memory".to_owned(),
        }
    }
}

/// A column that has a role.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    /// Its name, or `#2`.
    pub name: String,
    pub position: usize,
    pub is_prose: bool,
    /// It holds the labels of a score only for as long as each solves its puzzle.
    pub is_guess: bool,
    pub spelling: Spelling,
    /// The partner that has it.
    pub file: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct JoinColumn {
    pub name: String,
    /// It is the records' id too, and so is not read a second time as their key.
    pub is_id: bool,
}

/// What stands before an input's first record.
#[derive(Clone, Debug, Default)]
pub(crate) struct Opening {
    pub counts: Counts,
    /// What all records stand under: a header with its line end, or a binary format's schema.
    pub header: Option<Vec<u8>>,
    /// The other lines that had text, quoted.
    pub titles: Vec<String>,
    pub encoding: Option<Encoding>,
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub dialect: Dialect,
    pub shape: BoxShape,
    pub columns: BySlot<Option<Label>>,
    pub opening: Opening,
    /// The grids with no role that the sample and the opening show.
    pub passed_over: Vec<PassedOver>,
    /// The columns of grids that the user asked to leave out.
    pub left_out: Vec<String>,
    /// What its grids seem to be, whatever they are checked as, if it has only one column of them.
    pub lone: Option<Role>,
    /// Unnamed puzzles are checked as solutions.
    pub seem_puzzles: bool,
    /// The names of the columns that a setting can choose. A key that first comes after the sample is none.
    pub column_names: Vec<String>,
    /// The column by which its records can be paired with those of another input.
    pub join_column: Option<JoinColumn>,
    /// The parts of its document that hold no grids, such as a list of authors.
    pub skipped_parts: Vec<String>,
}

impl Layout {
    pub fn has(&self, slot: impl Into<Slot>) -> bool {
        self.columns[slot].is_some()
    }

    pub fn handling(&self, kernel: Kernel, keep: Keep, splits: bool) -> Handling {
        let spellings = BySlot::from_fn(|slot| self.columns[slot].as_ref().map(|column| column.spelling));
        Handling { kernel, spellings, has_lines: self.dialect.format().has_lines(), keep, splits }
    }

    /// Whether the records of both have the same columns in the same places.
    pub fn is_like(&self, other: &Layout) -> bool {
        let columns = |layout: &Layout| {
            // Keys are found by name, wherever they stand.
            let is_placed = layout.dialect.format() == InputFormat::Table;
            Slot::ALL.map(|slot| {
                layout.columns[slot].clone().map(|it| (it.name, is_placed.then_some(it.position), it.is_prose))
            })
        };
        let header = |layout: &Layout| layout.opening.header.as_deref().map(|header| header.trim_ascii().to_vec());
        (&self.dialect, self.shape, columns(self), header(self))
            == (&other.dialect, other.shape, columns(other), header(other))
    }

    /// How the input is read, in one line, so that a wrong guess is seen at once.
    pub fn describe(&self, containers: &[&str], request: Request<'_>) -> String {
        const MOST_TITLES: usize = 3;
        let Layout { dialect, shape, opening, .. } = self;
        let mut form: Vec<String> = containers.iter().map(|&container| container.to_owned()).collect();
        form.extend(opening.encoding.filter(|encoding| encoding.is_utf16()).map(|_| "UTF-16".to_owned()));
        form.push(dialect.describe(*shape));
        form.extend((*shape != BoxShape::CLASSIC).then(|| format!("{} grids with {shape} boxes", shape.size())));
        let mut parts = vec![form.join(", "), self.describe_roles(request)];
        parts.extend(self.join_column.as_ref().map(|column| format!("paired by {}", quoted(&column.name))));
        let mut skipped: Vec<String> = opening.titles.iter().take(MOST_TITLES).cloned().collect();
        if opening.titles.len() > MOST_TITLES {
            skipped.push(counted((opening.titles.len() - MOST_TITLES) as u64, "more line"));
        }
        skipped.extend(
            opening.header.as_ref().filter(|_| dialect.format() == InputFormat::Table).map(|_| "the header".to_owned()),
        );
        parts.extend((!skipped.is_empty()).then(|| format!("skipped {}", skipped.join(", "))));
        parts.join("; ")
    }

    /// Which column has which role.
    pub fn describe_roles(&self, request: Request<'_>) -> String {
        let column = |slot: Slot| {
            let Label { name, position, is_prose, file, .. } = self.columns[slot].as_ref()?;
            let place = match (file, *name == format!("#{}", position + 1)) {
                (None, true) => format!("column {}", position + 1),
                (None, false) => quoted(name),
                (Some(file), true) => format!("column {} of {file}", position + 1),
                (Some(file), false) => format!("{} of {file}", quoted(name)),
            };
            Some(format!(
                "{}s {} {place}",
                request.setting(slot).name(),
                if *is_prose { "extracted from the prose in" } else { "in" }
            ))
        };
        Slot::ALL.into_iter().filter_map(column).collect::<Vec<_>>().join(", ")
    }
}
