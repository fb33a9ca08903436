//! How an input was understood, for reports and for the user's eyes.

use super::{CollectionPlace, Counts, Handling, Keep, OtherGrid, Place, Schema, Standing};
use crate::detect::{Decision, ExportedColumns, JoinColumn, Request, RoleColumn};
use crate::finding::InputFormat;
use crate::grid::{BoxShape, BySlot, Role, Slot};
use crate::io::Encoding;
use crate::options::Options;
use crate::text::{counted, quoted};

/// A format in enough detail to tell whether two inputs can share an output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Lines,
    Separated(u8),
    Blocks {
        has_titles: bool,
    },
    /// Each puzzle is followed by its solution.
    LinesInTurn,
    BlocksInTurn,
    Labelled {
        is_in_turn: bool,
    },
    JsonLines,
    JsonArray,
    /// An object with a member for each record.
    JsonKeyed,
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
            Dialect::Lines | Dialect::LinesInTurn | Dialect::Separated(_) => InputFormat::Table,
            Dialect::Blocks { .. } | Dialect::BlocksInTurn => InputFormat::Blocks,
            Dialect::Labelled { .. } => InputFormat::Labelled,
            Dialect::JsonLines => InputFormat::Jsonl,
            Dialect::JsonArray | Dialect::JsonKeyed | Dialect::JsonSequence => InputFormat::Json,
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
            Dialect::LinesInTurn => "one grid a line, each puzzle followed by its solution".to_owned(),
            Dialect::BlocksInTurn => format!("{lines} lines a grid, each puzzle followed by its solution"),
            Dialect::Labelled { is_in_turn: false } => "labelled text".to_owned(),
            Dialect::Labelled { is_in_turn: true } => "labelled text, each puzzle followed by its solution".to_owned(),
            Dialect::JsonLines => "JSON Lines".to_owned(),
            Dialect::JsonArray => "a JSON array".to_owned(),
            Dialect::JsonKeyed => "a JSON object with a key for each record".to_owned(),
            Dialect::JsonSequence => "JSON".to_owned(),
            Dialect::Parquet => "Parquet".to_owned(),
            Dialect::Arrow => "Arrow".to_owned(),
            Dialect::Npy => "a NumPy array".to_owned(),
            Dialect::Npz => "NumPy arrays".to_owned(),
            Dialect::Memory => "a table in memory".to_owned(),
        }
    }
}

/// What stands before an input's first record.
#[derive(Clone, Debug, Default)]
pub(crate) struct Opening {
    pub counts: Counts,
    /// What all records stand under: a header with its line end.
    pub header: Option<Vec<u8>>,
    /// What a binary format has in place of a header.
    pub schema: Option<Schema>,
    /// Where the records stand, if that is inside a JSON document.
    pub collection: Option<CollectionPlace>,
    /// The other lines that had text, quoted.
    pub titles: Vec<String>,
    pub encoding: Option<Encoding>,
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub dialect: Dialect,
    pub shape: BoxShape,
    pub columns: BySlot<Option<RoleColumn>>,
    /// The partner that supplies each kind of grid, if one does.
    pub partners: BySlot<Option<String>>,
    pub opening: Opening,
    /// The grids with no role that the sample and the opening show.
    pub other_grids: Vec<OtherGrid>,
    /// The columns of grids that the user asked to leave out.
    pub left_out: Vec<String>,
    /// What its grids seem to be, whatever they are checked as, if it has only one column of them.
    pub lone: Option<Role>,
    /// Unnamed puzzles are checked as solutions.
    pub look_like_puzzles: bool,
    /// The names of the columns that a setting can choose. A key that first comes after the sample is none.
    pub column_names: Vec<String>,
    /// Which of the options' value columns it has. Only a paired input may lack one.
    pub has_value_column: Vec<bool>,
    /// Empty unless the run is an export.
    pub exported: ExportedColumns,
    /// The column by which its records can be paired with those of another input.
    pub join_column: Option<JoinColumn>,
    /// The parts of its document that hold no grids, such as a list of authors.
    pub skipped_parts: Vec<String>,
}

impl Layout {
    pub fn new(decision: &Decision, dialect: Dialect, request: Request<'_>) -> Layout {
        // A column that is verified is sound until a record shows otherwise.
        let standing = if request.verifies_other_grids() { Standing::Sound } else { Standing::Named };
        let mut other_grids = Vec::new();
        for column in &decision.others.columns {
            let Some(first) = column.first_grid else { continue };
            let (column, place) = (Some(column.name.clone()), Place { line: first.line, record: first.record });
            other_grids.push(OtherGrid { column, place, is_puzzle: first.is_puzzle, standing, file: None });
        }
        Layout {
            dialect,
            shape: decision.spelling.shape,
            columns: decision.roles.clone(),
            partners: BySlot::default(),
            opening: Opening::default(),
            other_grids,
            left_out: decision.others.left_out.clone(),
            lone: decision.lone,
            look_like_puzzles: decision.look_like_puzzles,
            column_names: decision.column_names.clone(),
            has_value_column: decision.value_columns.iter().map(Option::is_some).collect(),
            exported: decision.exported.clone().unwrap_or_default(),
            join_column: decision.join.clone(),
            skipped_parts: Vec::new(),
        }
    }

    pub fn has(&self, slot: impl Into<Slot>) -> bool {
        self.columns[slot].is_some()
    }

    pub fn is_paired_by_position(&self) -> bool {
        self.join_column.is_none() && self.partners.0.iter().any(Option::is_some)
    }

    pub fn handling(&self, options: &Options, keep: Keep, splits: bool) -> Handling {
        let spellings = BySlot::from_fn(|slot| self.columns[slot].as_ref().map(|column| column.spelling));
        Handling {
            kernel: options.kernel,
            takes_shortcuts: !options.no_fast_paths,
            spellings,
            has_lines: self.dialect.format().has_lines(),
            keep,
            compares: false,
            splits,
        }
    }

    /// Whether the records of both have the same columns in the same places.
    pub fn is_like(&self, other: &Layout) -> bool {
        // Keys are found by name, wherever they stand.
        let is_placed = self.dialect.format() == InputFormat::Table;
        let has_same_column = |slot: Slot| match (&self.columns[slot], &other.columns[slot]) {
            (Some(ours), Some(theirs)) => {
                let is_in_same_place = !is_placed || ours.fields.start == theirs.fields.start;
                ours.report_name() == theirs.report_name() && is_in_same_place && ours.is_prose == theirs.is_prose
            }
            (ours, theirs) => ours.is_none() && theirs.is_none(),
        };
        let [our_header, their_header] = [self, other].map(|it| it.opening.header.as_deref().map(<[u8]>::trim_ascii));
        self.dialect == other.dialect
            && self.shape == other.shape
            && our_header == their_header
            && self.opening.schema == other.opening.schema
            && Slot::ALL.into_iter().all(has_same_column)
    }

    /// How the input is read, in one line, so that a wrong guess is seen at once.
    pub fn describe(&self, containers: &[&str], request: Request<'_>) -> String {
        const MOST_TITLES: usize = 3;
        let Layout { dialect, shape, opening, .. } = self;
        let mut form: Vec<String> = containers.iter().map(|&container| container.to_owned()).collect();
        if opening.encoding.is_some_and(|encoding| encoding.is_utf16()) {
            form.push("UTF-16".to_owned());
        }
        form.push(match &opening.collection {
            Some(place) if !place.path.is_empty() => format!("{} at {}", dialect.describe(*shape), quoted(&place.path)),
            _ => dialect.describe(*shape),
        });
        if *shape != BoxShape::CLASSIC {
            form.push(format!("{} grids with {shape} boxes", shape.size()));
        }
        let mut skipped: Vec<String> = opening.titles.iter().take(MOST_TITLES).cloned().collect();
        if opening.titles.len() > MOST_TITLES {
            skipped.push(counted((opening.titles.len() - MOST_TITLES) as u64, "more line"));
        }
        if opening.header.is_some() && dialect.format() == InputFormat::Table {
            skipped.push("the header".to_owned());
        }

        let mut parts = vec![form.join(", "), self.describe_roles(request)];
        if let Some(column) = &self.join_column {
            parts.push(format!("paired by {}", quoted(&column.name)));
        } else if self.is_paired_by_position() {
            parts.push("paired by position".to_owned());
        }
        if !skipped.is_empty() {
            parts.push(format!("skipped {}", skipped.join(", ")));
        }
        parts.join("; ")
    }

    /// Which column has which role, and why if its name does not say.
    pub fn describe_roles(&self, request: Request<'_>) -> String {
        let mut roles = Vec::new();
        for slot in Slot::ALL {
            let Some(column) = &self.columns[slot] else { continue };
            let place = column.name.text.as_ref().map_or_else(|| format!("column {}", column.fields.start + 1), quoted);
            let how = if column.is_prose { "extracted from the prose in" } else { "in" };
            let mut role = format!("{}s {how} {place}", request.setting(slot).name());
            if let Some(key) = &column.sample_key {
                role += &format!(" under the key {}", quoted(key));
            }
            if let Some(file) = &self.partners[slot] {
                role += &format!(" of {file}");
            }
            if let Some(reason) = column.rule.reason() {
                role += &format!(" ({reason})");
            }
            roles.push(role);
        }
        roles.join(", ")
    }
}
