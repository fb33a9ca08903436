//! One input's records, with grids that other inputs supply record by record.

use std::io::{self, Write};
use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError};

use crate::columns::Slot;
use crate::error::{Error, ErrorCode};
use crate::finding::Origin;
use crate::grid::Role;
use crate::parallel::lock;
use crate::records::{
    Batch, Counts, Dataset, Handling, Keep, Layout, Pace, PassedOver, Place, Reader, Record, Source, Splitter,
};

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
) -> Result<Dataset<'a>, Error> {
    let mut layout = Layout { lone: None, ..main.layout.clone() };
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
        layout.columns[role].iter_mut().for_each(|column| column.file = Some(file.to_owned()));
        let is_supplied = |name: &&String| {
            partners.iter().any(|other| {
                other.file == file
                    && other.dataset.layout.columns[other.role].as_ref().is_some_and(|it| it.name == **name)
            })
        };
        layout.left_out.extend(dataset.layout.left_out.iter().filter(|name| !is_supplied(name)).cloned());
        let passed_over = dataset.layout.passed_over.iter().cloned();
        layout.passed_over.extend(passed_over.map(|grid| PassedOver { file: Some(Arc::clone(&name)), ..grid }));
        let handling = dataset.layout.handling(handling.kernel, Keep::AllUnchecked, false);
        let cursor = Cursor::new(dataset, handling);
        suppliers.push(Supplier { role, file: name, cursor, batch: Arc::new(Batch::new(handling)), used: 0 });
    }
    let own = main.layout.handling(handling.kernel, Keep::AllUnchecked, handling.splits);
    let source = Paired {
        source: &*main.source,
        pace: Pace::new(1..=1, None, None),
        main: Mutex::new(Cursor::new(main, own)),
        suppliers: Mutex::new(Some(suppliers)),
        returned: Condvar::new(),
        exhausted: OnceLock::new(),
    };
    Ok(Dataset { layout, source: Box::new(source) })
}

/// Pulls a source's batches one after the other.
struct Cursor<'a> {
    source: &'a dyn Source,
    reader: Box<dyn Reader + Send + 'a>,
    handling: Handling,
    counts: Counts,
    is_mid_job: bool,
    has_ended: bool,
}

impl<'a> Cursor<'a> {
    fn new(dataset: &'a Dataset<'a>, handling: Handling) -> Cursor<'a> {
        let (source, counts) = (&*dataset.source, dataset.layout.opening.counts);
        Cursor { source, reader: source.reader(), handling, counts, is_mid_job: false, has_ended: false }
    }

    /// The last batch may have a failure.
    fn next(&mut self) -> Option<Batch> {
        while !self.has_ended {
            let mut batch = Batch::new(self.handling);
            if self.is_mid_job || self.reader.claim() {
                self.is_mid_job = self.reader.read(&mut batch);
                if self.source.accept(&batch) {
                    self.source.pace().observe((batch.extent.end - batch.extent.start) as usize, batch.held.len());
                    self.has_ended = batch.failure.is_some();
                    let base = self.counts;
                    self.counts += batch.counts;
                    batch.base = base;
                    return Some(batch);
                }
            }
            let resumed = self.source.resume();
            (self.is_mid_job, self.has_ended) = (false, resumed != Ok(true));
            if let Err(failure) = resumed {
                return Some(Batch::failed(self.handling, self.counts, failure));
            }
        }
        None
    }
}

struct Supplier<'a> {
    role: Role,
    file: Arc<str>,
    cursor: Cursor<'a>,
    /// Its latest batch, of which so many records have been given out.
    batch: Arc<Batch>,
    used: usize,
}

/// Records of a partner, by their batch and their index in it.
struct Supply {
    role: Role,
    file: Arc<str>,
    parts: Vec<(Arc<Batch>, std::ops::Range<usize>)>,
}

impl Supplier<'_> {
    /// Up to `wanted` records. Whatever else the partner has to tell goes into `out`.
    fn take(&mut self, mut wanted: usize, out: &mut Batch) -> Supply {
        let mut parts = Vec::new();
        while wanted > 0 {
            if self.used == self.batch.held.len() {
                let Some(mut batch) = self.cursor.next() else { break };
                batch.put_after(batch.base);
                let passed_over = batch.passed_over.drain(..);
                out.passed_over
                    .extend(passed_over.map(|grid| PassedOver { file: Some(Arc::clone(&self.file)), ..grid }));
                (self.batch, self.used) = (Arc::new(batch), 0);
            }
            let taken = wanted.min(self.batch.held.len() - self.used);
            parts.push((Arc::clone(&self.batch), self.used..self.used + taken));
            (self.used, wanted) = (self.used + taken, wanted - taken);
        }
        if wanted > 0 {
            out.failure = out.failure.take().or(self.batch.placed_failure().map(|error| error.in_file(&self.file)));
        }
        Supply { role: self.role, file: Arc::clone(&self.file), parts }
    }
}

/// One thread at a time pulls from the input, and one from its partners, so the two overlap.
struct Paired<'a> {
    source: &'a dyn Source,
    /// It steers nothing: each side keeps its own.
    pace: Pace,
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

    fn pace(&self) -> &Pace {
        &self.pace
    }

    fn accept(&self, _: &Batch) -> bool {
        true
    }

    fn resume(&self) -> Result<bool, Error> {
        Ok(false)
    }

    fn splitter<'o>(&self, out: &'o mut (dyn Write + Send)) -> io::Result<Box<dyn Splitter + 'o>> {
        self.source.splitter(out)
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
        let wanted = main.as_ref().map_or(SURPLUS, |main| main.held.len());
        let supplies: Vec<Supply> = self.suppliers.iter_mut().flatten().map(|it| it.take(wanted, batch)).collect();
        let lengths = || supplies.iter().map(|supply| supply.parts.iter().map(|(_, part)| part.len()).sum::<usize>());
        let records = match &main {
            // A partner that broke off says nothing of the records after the break.
            _ if batch.failure.is_some() => lengths().min().unwrap_or(0),
            Some(_) => wanted,
            None => lengths().max().unwrap_or(0),
        };
        if main.is_none() && records < SURPLUS {
            self.paired.exhausted.get_or_init(|| ());
        }
        self.return_suppliers();
        merge(main, &supplies, records, batch);
        false
    }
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

fn merge(main: Option<Batch>, supplies: &[Supply], records: usize, out: &mut Batch) {
    out.handling.has_lines &= main.is_some();
    out.is_surplus = main.is_none();
    let mut partners: Vec<_> = supplies
        .iter()
        .map(|supply| {
            (supply, supply.parts.iter().flat_map(|(batch, part)| part.clone().map(move |index| (&**batch, index))))
        })
        .collect();
    for index in 0..records {
        let mut record = main.as_ref().map_or_else(Record::default, |main| main.record(index));
        out.counts = main.as_ref().map_or(out.counts, |main| main.held[index].before);
        let mut puzzle_from = None;
        for (supply, records) in &mut partners {
            let Some((batch, index)) = records.next() else { continue };
            let held = &batch.held[index];
            record.values[Slot::from(supply.role)] = batch.value(held, supply.role);
            record.damage = record.damage.or(held.damage.as_deref());
            if supply.role == Role::Puzzle {
                puzzle_from = Some((&supply.file, batch, index));
            }
        }
        out.push(&record, 0);
        if out.held.len() > out.partners.len() {
            out.partners.push(puzzle_from.map(|(file, batch, index)| {
                let Place { line, record } = batch.place(index);
                Origin { file: Arc::clone(file), line, record }
            }));
        }
    }
    if let Some(main) = main {
        out.counts = main.held.get(records).map_or(main.counts, |unpaired| unpaired.before);
        out.passed_over.extend(main.passed_over);
        out.passed_over.sort_by_key(|grid| grid.place.record + if grid.file.is_none() { main.base.records } else { 0 });
        (out.original, out.spans, out.failure) = (main.original, main.spans, out.failure.take().or(main.failure));
    }
}
