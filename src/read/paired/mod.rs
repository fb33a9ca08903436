//! One input's records, with grids that other inputs supply.

mod by_id;
mod cursor;
mod side_by_side;
mod supplier;

use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError};

use crate::detect::{JoinColumn, Purpose, Refusal, Request};
use crate::error::{Error, ErrorCode};
use crate::finding::Origin;
use crate::grid::{ByRole, Role, Slot};
use crate::parallel::lock;
use crate::records::{
    Batch, ColumnValues, Dataset, Handling, JobSize, Keep, Layout, OtherGrid, Place, Reader, Record, Source, Verifier,
};
use crate::text::{counted, quoted};
use cursor::Cursor;
use side_by_side::SideBySide;
use supplier::{Supplier, Supply, join_value};

/// An input that supplies one kind of grid.
#[derive(Clone, Copy)]
pub(crate) struct Partner<'a> {
    pub role: Role,
    pub file: &'a str,
    pub dataset: &'a Dataset<'a>,
}

/// `handling` is that of the run, and says whether records are copied out.
pub(crate) fn pair<'a>(
    main: &'a Dataset<'a>,
    partners: &[Partner<'a>],
    handling: Handling,
    request: Request<'a>,
) -> Result<Dataset<'a>, Error> {
    let mut layout = Layout { lone: None, ..main.layout.clone() };
    let without_ids = partners.iter().find(|partner| partner.dataset.layout.join_column.is_none());
    let mut suppliers = Vec::new();
    for &Partner { role, file, dataset } in partners {
        if dataset.layout.shape != layout.shape {
            let (ours, theirs) = (layout.shape.size(), dataset.layout.shape.size());
            return Err(Error::new(
                ErrorCode::Usage,
                format!("its grids are {ours}, but those of {file} are {theirs}"),
            ));
        }
        let name: Arc<str> = file.into();
        layout.columns[role].clone_from(&dataset.layout.columns[role]);
        layout.partners[role] = Some(file.to_owned());
        let is_supplied = |name: &&String| {
            partners.iter().any(|other| {
                other.file == file
                    && other.dataset.layout.columns[other.role].as_ref().is_some_and(|it| it.report_name() == **name)
            })
        };
        layout.left_out.extend(dataset.layout.left_out.iter().filter(|name| !is_supplied(name)).cloned());
        let other_grids = dataset.layout.other_grids.iter().cloned();
        layout.other_grids.extend(other_grids.map(|grid| OtherGrid { file: Some(Arc::clone(&name)), ..grid }));
        let handling = dataset.layout.handling(request.options, Keep::AllUnchecked, false);
        let mut supplier = Supplier::new(role, name, dataset, handling, request.options);
        if let (Some(_), Some(column)) = (&main.layout.join_column, &dataset.layout.join_column) {
            supplier.pair_by_id(column.clone(), without_ids.map(|partner| partner.file.to_owned()));
        }
        suppliers.push(supplier);
    }
    if !suppliers.iter().any(Supplier::has_ids) {
        layout.join_column = None;
    }
    let own = main.layout.handling(request.options, Keep::AllUnchecked, handling.splits);
    let source = Paired {
        join_column: layout.join_column.clone(),
        value_sources: value_sources(main, partners, request)?,
        needs_equal_lengths: request.purpose == Purpose::Score,
        job_size: JobSize::new(1..=1, None, None),
        main: Mutex::new(Cursor::new(main, own)),
        suppliers: Mutex::new(Some(suppliers)),
        returned: Condvar::new(),
        exhausted: OnceLock::new(),
    };
    if let [Partner { role: Role::Puzzle, file, dataset: puzzles }] = partners
        && main.layout.has(Slot::Solution)
        && let (Some(ours), Some(theirs)) = (main.source.even_lines(), puzzles.source.even_lines())
    {
        let lines_above = puzzles.layout.opening.counts.lines;
        let source = SideBySide::new([ours, theirs], (*file).into(), lines_above, source, request.options);
        return Ok(Dataset { layout, source: Box::new(source) });
    }
    Ok(Dataset { layout, source: Box::new(source) })
}

/// For each value column, the role of the partner that has it, or `None` if the input itself does.
fn value_sources(
    main: &Dataset<'_>,
    partners: &[Partner<'_>],
    request: Request<'_>,
) -> Result<Vec<Option<Role>>, Error> {
    let partners = partners.iter().map(|partner| (Some(partner.role), &partner.dataset.layout));
    let layouts: Vec<(Option<Role>, &Layout)> = [(None, &main.layout)].into_iter().chain(partners).collect();
    let mut sources = Vec::new();
    for (column, (setting, choice)) in request.options.value_columns().enumerate() {
        let Some(&(source, _)) = layouts.iter().find(|(_, layout)| layout.has_value_column[column]) else {
            let columns = layouts.iter().flat_map(|(_, layout)| &layout.column_names).map(quoted).collect();
            return Err(Refusal::NoSuchColumn { setting, choice: choice.clone(), columns }.into_error(request));
        };
        sources.push(source);
    }
    Ok(sources)
}

/// One thread at a time pulls from the input, and one from its partners, so the two overlap.
struct Paired<'a> {
    /// The input's column of ids, if any partner is paired by id.
    join_column: Option<JoinColumn>,
    /// See [`value_sources`].
    value_sources: Vec<Option<Role>>,
    /// By position, one lost answer gives all later ones the wrong puzzle. A check would show that, but a score would not.
    needs_equal_lengths: bool,
    /// It steers nothing: each side keeps its own.
    job_size: JobSize,
    main: Mutex<Cursor<'a>>,
    /// `None` while a reader has them.
    suppliers: Mutex<Option<Vec<Supplier<'a>>>>,
    returned: Condvar,
    /// Set once the partners have no records left either.
    exhausted: OnceLock<()>,
}

impl Source for Paired<'_> {
    fn reader(&self) -> Box<dyn Reader + Send + '_> {
        Box::new(PairedReader { paired: self, main: None, suppliers: None })
    }

    fn job_size(&self) -> &JobSize {
        &self.job_size
    }

    fn accept(&self, _: &Batch) -> bool {
        true
    }

    fn resume(&self) -> Result<bool, Error> {
        Ok(false)
    }
}

struct PairedReader<'p, 'a> {
    paired: &'p Paired<'a>,
    /// `None` for a job of the partners' surplus records.
    main: Option<Batch>,
    suppliers: Option<Vec<Supplier<'a>>>,
}

/// How many of the partners' surplus records make a job.
const SURPLUS: usize = 512;

impl Reader for PairedReader<'_, '_> {
    fn claim(&mut self) -> bool {
        let Paired { main, suppliers, returned, exhausted, .. } = self.paired;
        self.main = lock(main).next();
        self.suppliers =
            returned.wait_while(lock(suppliers), |it| it.is_none()).unwrap_or_else(PoisonError::into_inner).take();
        let has_job = exhausted.get().is_none();
        if !has_job {
            self.return_suppliers();
        }
        has_job
    }

    fn read(&mut self, batch: &mut Batch) -> bool {
        let main = self.main.take();
        let suppliers = self.suppliers.as_deref_mut().unwrap_or_default();
        let supplies = match &main {
            Some(main) => self.paired.supplies_for(main, suppliers, batch),
            None => self.paired.surplus(suppliers, batch),
        };
        let lengths = || supplies.iter().map(Supply::len);
        let records = match &main {
            // A partner that broke off says nothing of the records after the break.
            _ if batch.failure.is_some() => lengths().min().unwrap_or(0),
            Some(main) => main.kept.len(),
            None => lengths().max().unwrap_or(0),
        };
        if main.is_none() && records < SURPLUS {
            self.paired.exhausted.get_or_init(|| ());
        }
        self.return_suppliers();
        merge(main, &supplies, records, &self.paired.value_sources, batch);
        false
    }
}

impl Paired<'_> {
    /// Leaves out the first `records`, which take these numbers of bytes in the input and in its one partner.
    fn skip_lines(&self, records: u64, own_bytes: u64, partner_bytes: u64) {
        lock(&self.main).skip_lines(records, own_bytes);
        for supplier in lock(&self.suppliers).iter_mut().flatten() {
            supplier.skip_lines(records, partner_bytes);
        }
    }

    /// What each partner has for the records of `main`.
    fn supplies_for(&self, main: &Batch, suppliers: &mut [Supplier<'_>], out: &mut Batch) -> Vec<Supply> {
        let (mut supplies, mut wanted) = (Vec::new(), main.kept.len());
        for supplier in suppliers {
            let earlier_failure = out.failure.take();
            let supply = match &self.join_column {
                Some(column) if supplier.has_ids() => {
                    supplier.take_by_id(main.kept[..wanted].iter().map(|kept| join_value(main, kept, column)), out)
                }
                _ => supplier.take(wanted, out),
            };
            if self.needs_equal_lengths && supply.len() < wanted {
                let records = counted(main.base.records + supply.len() as u64, "record");
                out.failure.get_or_insert(unequal_lengths(&format!("{} ends after {records}", supplier.file)));
            }
            // The failure at the earliest record is the one to tell, wherever batches end.
            if out.failure.is_some() {
                wanted = supply.len();
            }
            out.failure = out.failure.take().or(earlier_failure);
            supplies.push(supply);
        }
        supplies
    }

    /// The next of the partners' records that the input has no record for.
    fn surplus(&self, suppliers: &mut [Supplier<'_>], out: &mut Batch) -> Vec<Supply> {
        let mut supplies: Vec<Supply> = Vec::new();
        let are_all_by_id = suppliers.iter().all(Supplier::has_ids);
        for supplier in suppliers {
            let supply = match supplies.first() {
                // The puzzles that are unanswered say which labels are.
                Some(puzzles) if are_all_by_id => {
                    let ids = puzzles.records().map(|(batch, index)| batch.id(&batch.kept[index]).unwrap_or_default());
                    supplier.take_by_id(ids, out)
                }
                _ if supplier.has_ids() => supplier.take_unanswered(SURPLUS, out),
                _ if self.needs_equal_lengths => {
                    if supplier.take(1, out).len() > 0 {
                        let cause = format!("the predictions end before {} does", supplier.file);
                        out.failure.get_or_insert(unequal_lengths(&cause));
                    }
                    supplier.take(0, out)
                }
                _ => supplier.take(SURPLUS, out),
            };
            supplies.push(supply);
        }
        supplies
    }
}

fn unequal_lengths(cause: &str) -> Error {
    let message = format!(
        "{cause}, and the two are paired by position, so if a record was lost, as an empty line is, all after it met \
         the wrong partner; write a word such as `failed` for each missing answer, or give both files an id column"
    );
    Error::new(ErrorCode::Ambiguous, message)
}

impl PairedReader<'_, '_> {
    fn return_suppliers(&mut self) {
        if let Some(suppliers) = self.suppliers.take() {
            *lock(&self.paired.suppliers) = Some(suppliers);
            self.paired.returned.notify_one();
        }
    }
}

impl Drop for PairedReader<'_, '_> {
    /// After a panic, the next reader must not wait for ever.
    fn drop(&mut self) {
        self.return_suppliers();
    }
}

fn merge(main: Option<Batch>, supplies: &[Supply], records: usize, value_sources: &[Option<Role>], out: &mut Batch) {
    out.handling.has_lines &= main.is_some();
    let mut partners: Vec<_> = supplies.iter().map(|supply| (supply, supply.records())).collect();
    let mut other_fields = main.iter().flat_map(|main| &main.other_fields).peekable();
    let own_spellings = ByRole::from_fn(|role| out.handling.spellings[role]);
    let spelling = own_spellings.solution.unwrap_or_default();
    let verifier = Verifier {
        kernel: out.handling.kernel,
        spelling,
        own_spellings,
        allows_examples: true,
        lacks_solutions: false,
    };
    let mut packed = Vec::new();
    for index in 0..records {
        let mut record = main.as_ref().map_or_else(Record::default, |main| main.record(index));
        out.counts = main.as_ref().map_or(out.counts, |main| main.kept[index].before);
        let (mut puzzle_from, mut supplied_values) = (None, ByRole::<ColumnValues<'_>>::default());
        for (supply, records) in &mut partners {
            let Some((batch, index)) = records.next() else { continue };
            let kept = &batch.kept[index];
            record.values[Slot::from(supply.role)] = batch.value(kept, supply.role);
            supplied_values[supply.role] = batch.column_values(kept);
            record.malformation = record.malformation.or(kept.malformation.as_deref());
            if main.is_none() {
                record.id = record.id.or(batch.id(kept));
            }
            if supply.role == Role::Puzzle {
                puzzle_from = Some((&supply.file, batch, index));
            }
        }
        packed.clear();
        for (column, source) in value_sources.iter().enumerate() {
            let values = source.map_or(record.column_values, |role| supplied_values[role]);
            ColumnValues::pack(values.get(column), &mut packed);
        }
        record.column_values = ColumnValues(&packed);
        while let Some((_, field)) = other_fields.next_if(|(owner, _)| *owner == index) {
            let standing = verifier.verify(field.expected, field.value(), ByRole::from_fn(|role| record.values[role]));
            out.note_other_grid(field.column.as_deref(), standing, false);
        }
        out.push(&record, 0);
        if out.kept.len() > out.partners.len() {
            out.partners.push(puzzle_from.map(|(file, batch, index)| {
                let Place { line, record } = batch.place(index);
                Origin { file: Arc::clone(file), line, record }
            }));
        }
    }
    if let Some(main) = main {
        out.counts = main.kept.get(records).map_or(main.counts, |unpaired| unpaired.before);
        out.other_grids.extend(main.other_grids);
        // An export keeps every record, so each has the index that it had.
        out.copied = main.copied;
        out.other_grids.sort_by_key(|grid| grid.place.record + if grid.file.is_none() { main.base.records } else { 0 });
        (out.original, out.spans, out.failure) = (main.original, main.spans, out.failure.take().or(main.failure));
    }
}
