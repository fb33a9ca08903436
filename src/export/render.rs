//! The workers' part of an export: from a batch to the bytes of its records.

use std::fmt::Display;
use std::io::Write;
use std::sync::Arc;

use super::columns::Filled;
use super::encoder::{Origin, OwnedRecord, Row, Tag, size_of_row};
use super::plan::stale;
use super::source::Source;
use super::{Plan, Selection};
use crate::datum::Datum;
use crate::detect::grids::{may_hold_grid, search};
use crate::detect::{ColumnSource, Holds};
use crate::error::{Error, ErrorCode};
use crate::grid::{Notation, Role, Spelling, Value};
use crate::options::Options;
use crate::property::{Facts, Property, PropertyValue};
use crate::records::{Batch, Layout, Loss, OtherGrid, Standing};
use crate::setting::Setting;
use crate::text::quoted;
use crate::write::Chunk;

/// About how much memory one batch's output may take while it waits to be written. Records with so many
/// copies that they pass it are encoded as they are written.
const MOST_ENCODED: usize = 2 << 20;

/// The same for all batches of one input.
pub(crate) struct Renderer<'a> {
    plan: &'a Plan,
    options: &'a Options,
    origin: Arc<Origin>,
    columns: Vec<Filled>,
    /// How many values are copied from each record.
    copies: usize,
    spelling: Spelling,
    splits_by_solutions: bool,
    /// Grids may go to the output as [`Datum::Plain`].
    takes_plain: bool,
}

/// What one batch adds to the export.
#[derive(Default)]
pub(crate) struct Rendered {
    /// One for each side.
    pub(super) chunks: Vec<Chunk>,
    /// The records after those. In a sample, that is all of them.
    pub(super) unencoded: Vec<OwnedRecord>,
    /// The numbers of the records that have lost their place in the sample.
    pub(super) dropped: Vec<u64>,
    /// About how many bytes of output it all comes to.
    size: usize,
}

impl Rendered {
    /// How heavy the batch was, in bytes of findings. Writing a record takes far less work than wording a finding.
    pub fn load(&self) -> usize {
        self.size / 4
    }
}

impl<'a> Renderer<'a> {
    pub fn new(plan: &'a Plan, file: &str, layout: &Layout, options: &'a Options) -> Result<Renderer<'a>, Error> {
        let columns = plan.fill(file, layout, options)?;
        plan.verify_types(&columns)?;
        let origin = Arc::new(Origin { file: file.to_owned(), moves: columns.iter().map(Filled::moves).collect() });
        let own = Role::BOTH.into_iter().find_map(|role| layout.columns[role].as_ref());
        let spelling = own.map_or(Spelling::of(layout.shape), |column| column.spelling);
        let (copies, splits_by_solutions) = (layout.exported.copies.len(), plan.splits_by_solutions(options));
        let takes_plain = plan.export.format.is_text() && plan.export.augment == 0 && !options.no_fast_paths;
        Ok(Renderer { plan, options, origin, columns, copies, spelling, splits_by_solutions, takes_plain })
    }

    /// A grid with no role need not fit its record if the export leaves its column out. It is then only named.
    pub fn excuse(&self, grids: &mut [OtherGrid]) {
        let is_exported = |name: &str| {
            let mut exported = self.columns.iter().filter(|it| !it.moves()).filter_map(|it| it.report_name.as_deref());
            exported.any(|own| name.strip_prefix(own).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
        };
        for grid in grids {
            let is_left_out =
                !self.plan.export.columns.has_all() && grid.column.as_deref().is_some_and(|it| !is_exported(it));
            if is_left_out && grid.standing.is_failed() {
                grid.standing = Standing::Named;
            }
        }
    }

    pub fn render(&self, batch: &Batch, facts: &Facts, selection: Selection) -> Result<Rendered, Error> {
        let (plan, export) = (self.plan, &self.plan.export);
        let sides = export.split.as_ref().map_or(1, |shares| shares.names().len());
        let mut rendered = Rendered { dropped: selection.dropped, ..Rendered::default() };
        rendered.chunks.resize_with(sides, Chunk::default);
        let (mut scratch, mut cells) = (vec![Vec::new(); self.columns.len()], Vec::new());
        let mut copied = Vec::with_capacity(self.copies);
        for &(index, number) in &selection.records {
            let place = batch.place(index);
            copied.clear();
            copied.extend(batch.copied.from(index).take(self.copies));
            assert_eq!(copied.len(), self.copies, "every record that passes goes through the copier");
            let mut row = Row::new();
            for (column, scratch) in self.columns.iter().zip(&mut scratch) {
                // Each arm has its own push. A datum that came through one shared place would stall the CPU.
                match column.source {
                    Source::Input(ColumnSource::Role(role)) => {
                        row.push(self.datum_of_grid(batch, index, role, scratch))
                    }
                    Source::Input(ColumnSource::Id) => {
                        row.push(Datum::of_text(batch.id(&batch.kept[index]).unwrap_or_default()));
                    }
                    Source::Input(ColumnSource::Copy(nth)) => row.push(copied[nth]),
                    Source::Property(property) => row.push(property_of(facts, index, property, scratch)),
                    Source::Constant(None) => row.push(Datum::Null),
                    Source::Constant(Some(ref value)) => row.push(Datum::Text(value.as_bytes())),
                }
            }
            self.verify(batch.copied.loss(index), &row).map_err(|error| self.origin.place(error, place))?;
            let mut tag = Tag { number, side: 0, deciding_grid: None, place };
            if let Some(shares) = &export.split
                && let Some(grid) = self.deciding_grid(batch, facts, index, &mut cells)
            {
                tag.side = shares.side_of(export.seed, self.spelling.shape, grid);
                tag.deciding_grid = plan.copies_may_stray().then(|| grid.into());
            }
            let size = size_of_row(&row).saturating_mul(1 + export.augment as usize);
            rendered.size = rendered.size.saturating_add(size);
            if export.sample.is_some() || rendered.size > MOST_ENCODED {
                rendered.unencoded.push(OwnedRecord::new(&self.origin, tag, &row));
                continue;
            }
            let chunk = &mut rendered.chunks[tag.side];
            if chunk.rows == 0 {
                chunk.bytes.reserve(MOST_ENCODED.min(size * selection.records.len()) / sides);
            }
            plan.encode(&self.origin, &tag, &row, chunk, |_| Ok(()))?;
            chunk.records += 1;
        }
        Ok(rendered)
    }

    #[inline(always)]
    fn datum_of_grid<'d>(&self, batch: &'d Batch, index: usize, role: Role, cells: &'d mut Vec<u8>) -> Datum<'d> {
        let kept = &batch.kept[index];
        if self.takes_plain
            && kept.has_passed
            && let Some((value, spelling)) = batch.value(kept, role).zip(batch.handling.spellings[role])
            && let Some(grid) = value.plain(spelling)
        {
            return Datum::Plain(grid);
        }
        grid_of(batch, index, role, cells).map_or(Datum::Null, Datum::Grid)
    }

    /// Refuses a record that would lose a value, or whose copies would have a stale one.
    #[inline]
    fn verify(&self, loss: Option<&Loss>, row: &[Datum<'_>]) -> Result<(), Error> {
        if let Some(loss) = loss {
            return Err(Error::new(ErrorCode::Unsupported, describe(loss, self.options)));
        }
        if self.plan.export.augment == 0 {
            return Ok(());
        }
        for (column, datum) in self.columns.iter().zip(row) {
            let value = match *datum {
                Datum::Text(text) => Value::text(text),
                Datum::Json(text) => Value { text, notation: Notation::List },
                Datum::Null | Datum::Grid(_) | Datum::Plain(_) => continue,
            };
            let is_searched = matches!(column.source, Source::Input(_)) && column.holds != Holds::Forms;
            if is_searched && may_hold_grid(value.text, self.spelling.shape) && search(value, self.spelling).is_some() {
                return Err(stale(&column.name, self.options));
            }
        }
        Ok(())
    }

    /// The grid that gives a record its side.
    fn deciding_grid<'g>(
        &self,
        batch: &Batch,
        facts: &'g Facts,
        index: usize,
        cells: &'g mut Vec<u8>,
    ) -> Option<&'g [u8]> {
        if self.splits_by_solutions {
            if grid_of(batch, index, Role::Solution, cells).is_some() {
                return Some(cells);
            }
            if let Some(solution) = facts.only_solution(index) {
                return Some(solution);
            }
        }
        grid_of(batch, index, Role::Puzzle, cells)
    }
}

#[inline(always)]
fn grid_of<'c>(batch: &Batch, index: usize, role: Role, cells: &'c mut Vec<u8>) -> Option<&'c [u8]> {
    let spelling = batch.handling.spellings[role]?;
    cells.resize(spelling.shape.cells(), 0);
    batch.value(&batch.kept[index], role)?.read_cells(spelling, cells).then_some(cells)
}

#[inline]
fn property_of<'a>(facts: &'a Facts, index: usize, property: Property, scratch: &'a mut Vec<u8>) -> Datum<'a> {
    match facts.value(property, index) {
        None => Datum::Null,
        Some(PropertyValue::Text(text)) => Datum::Text(text.as_bytes()),
        Some(PropertyValue::Grid(grid)) => {
            scratch.clear();
            scratch.extend_from_slice(&grid.cells);
            Datum::Grid(scratch)
        }
        Some(number @ (PropertyValue::Integer(_) | PropertyValue::Decimal(_))) => number_of(number, scratch),
    }
}

fn number_of(number: impl Display, scratch: &mut Vec<u8>) -> Datum<'_> {
    scratch.clear();
    // Writing to memory cannot fail.
    let _ = write!(scratch, "{number}");
    Datum::Json(scratch)
}

fn describe(loss: &Loss, options: &Options) -> String {
    let columns = options.word(Setting::Columns);
    match loss {
        Loss::Value { column, cause } => {
            format!("{} {}; leave it out with {columns}", quoted(column), cause.describe())
        }
        Loss::LateKey(key) => format!(
            "the first records have no key {}, so the export has no column for it; keep it with {}, or name only the \
             columns to keep",
            quoted(key),
            options.word_with(Setting::Columns, &format!("*,{key}?"))
        ),
        Loss::Surplus => format!(
            "this record has more values than its input has columns, and the export would lose them; mend it, or \
             name the columns to keep with {columns}"
        ),
    }
}
