//! What the charts show, counted over all findings in bounded memory.

use std::collections::BTreeMap;

use crate::finding::{Code, Finding, InputSummary, Summary};
use crate::grid::{BoxShape, Cell};
use crate::text::{percent, thousands};

/// An input's length is unknown until it ends, so its bins merge in pairs as it grows.
const MOST_BINS: usize = 96;

/// How many inputs get a strip. The worst ones are chosen.
const MOST_STRIPS: usize = 24;

/// The shades of a heat map, besides none.
const SHADES: u64 = 6;

#[derive(Default)]
pub struct ChartCounts {
    /// One for each size of grid.
    by_shape: Vec<CellCounts>,
    /// By the input's place in the run.
    positions: BTreeMap<usize, Positions>,
    findings: u64,
}

struct CellCounts {
    shape: BoxShape,
    cells: Vec<CellCount>,
}

#[derive(Clone, Copy, Default)]
struct CellCount {
    /// How many findings name the cell.
    findings: u64,
    /// The number of the last that did, so that one with several problems there counts once.
    last_finding: u64,
}

/// How many invalid records lie in each stretch of an input.
struct Positions {
    /// Records in each bin: a power of two.
    width: u64,
    bins: [u64; MOST_BINS],
}

impl Positions {
    fn widen_to(&mut self, records: u64) {
        while records > self.width * MOST_BINS as u64 {
            let narrow = self.bins;
            self.bins = std::array::from_fn(|bin| narrow.iter().skip(2 * bin).take(2).sum());
            self.width *= 2;
        }
    }
}

/// A bar of the code chart.
pub struct CodeBar {
    pub code: Code,
    pub count: String,
    pub length: u64,
}

pub struct HeatMap {
    pub shape: BoxShape,
    pub rows: Vec<Vec<HeatCell>>,
    /// The counts of the lightest shade and of the darkest.
    pub least: u64,
    pub most: u64,
}

pub struct HeatCell {
    pub label: String,
    pub title: String,
    /// From 0 for none to `SHADES`.
    pub shade: u64,
}

/// Where one input's invalid records lie.
pub struct Strip<'a> {
    pub input: &'a InputSummary,
    pub bins: Vec<Bin>,
    /// The share of invalid records in the tallest bar.
    pub top: String,
}

pub struct Bin {
    pub title: String,
    pub height: u64,
}

impl ChartCounts {
    pub fn add(&mut self, finding: &Finding) {
        self.findings += 1;
        for problem in finding.problems.iter().filter(|problem| !problem.cells.is_empty()) {
            let shape = problem.spelling.shape;
            let at = self.by_shape.iter().position(|counts| counts.shape == shape).unwrap_or_else(|| {
                self.by_shape.push(CellCounts { shape, cells: vec![CellCount::default(); shape.cells()] });
                self.by_shape.len() - 1
            });
            for cell in &problem.cells {
                let count = &mut self.by_shape[at].cells[cell.index(shape)];
                count.findings += u64::from(count.last_finding != self.findings);
                count.last_finding = self.findings;
            }
        }
        let positions = self.positions.entry(finding.input).or_insert(Positions { width: 1, bins: [0; MOST_BINS] });
        positions.widen_to(finding.record);
        positions.bins[((finding.record - 1) / positions.width) as usize] += 1;
    }

    pub fn heat_maps(&self) -> Vec<HeatMap> {
        self.by_shape.iter().map(CellCounts::map).collect()
    }

    pub fn strips<'a>(&mut self, summary: &'a Summary) -> Vec<Strip<'a>> {
        let strip = |(index, input)| Some(strip(input, self.positions.get_mut(&index)?));
        worst_first(summary).into_iter().filter_map(strip).take(MOST_STRIPS).collect()
    }
}

impl CellCounts {
    /// The shades run from the least count to the greatest. If they ran from zero, errors that are
    /// spread almost evenly would all get one shade.
    fn map(&self) -> HeatMap {
        let shape = self.shape;
        let counts = self.cells.iter().map(|cell| cell.findings).filter(|&count| count > 0);
        let (least, most) = (counts.clone().min().unwrap_or(0), counts.max().unwrap_or(0));
        let cell = |index: usize| {
            let count = self.cells[index].findings;
            let shade = match count {
                0 => 0,
                _ if count == most => SHADES,
                _ => 1 + SHADES * (count - least) / (most - least),
            };
            let title = format!("{}: {}", Cell::at(index, shape), thousands(count));
            HeatCell { label: abbreviated(count), title, shade }
        };
        let side = shape.side();
        let rows = (0..side).map(|row| (side * row..side * (row + 1)).map(cell).collect()).collect();
        HeatMap { shape, rows, least, most }
    }
}

/// The records that one bar of a strip stands for.
#[derive(Clone, Copy)]
struct Stretch {
    /// From 0.
    first: u64,
    records: u64,
    invalid: u64,
}

impl Stretch {
    fn share(self) -> f64 {
        self.invalid as f64 / self.records as f64
    }

    /// Its bar, in a strip whose tallest is that of `worst`.
    fn bin(self, worst: Stretch) -> Bin {
        /// In percent. A lower bar could not be seen.
        const LEAST_HEIGHT: u64 = 4;
        let [first, last, invalid] = [self.first + 1, self.first + self.records, self.invalid].map(thousands);
        let height = if self.invalid == 0 {
            0
        } else {
            ((100.0 * self.share() / worst.share()).round() as u64).max(LEAST_HEIGHT)
        };
        Bin { title: format!("records {first} to {last}: {invalid} invalid"), height }
    }
}

/// Each strip has a scale of its own, or one bad shard would flatten all others.
fn strip<'a>(input: &'a InputSummary, positions: &mut Positions) -> Strip<'a> {
    positions.widen_to(input.records);
    let firsts = (0..input.records).step_by(positions.width as usize);
    let stretch = |(first, invalid)| Stretch { first, records: positions.width.min(input.records - first), invalid };
    let mut stretches: Vec<Stretch> = firsts.zip(positions.bins).map(stretch).collect();
    // One bad record in a short last stretch would dwarf the rest.
    if let [.., before, last] = &mut stretches[..]
        && 2 * last.records < positions.width
    {
        before.records += last.records;
        before.invalid += last.invalid;
        stretches.pop();
    }
    let worst = stretches.iter().copied().max_by(|a, b| a.share().total_cmp(&b.share()));
    let worst = worst.unwrap_or(Stretch { first: 0, records: 1, invalid: 0 });
    let bins = stretches.iter().map(|stretch| stretch.bin(worst)).collect();
    Strip { input, bins, top: percent(worst.invalid, worst.records) }
}

pub fn code_bars(summary: &Summary) -> Vec<CodeBar> {
    let most = summary.codes.values().copied().max().unwrap_or(1);
    let mut codes: Vec<(Code, u64)> = summary.codes.iter().map(|(&code, &count)| (code, count)).collect();
    codes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    codes
        .into_iter()
        .map(|(code, count)| CodeBar { code, count: thousands(count), length: (100 * count).div_ceil(most) })
        .collect()
}

/// The inputs by their share of invalid records, each with its place in the run.
pub fn worst_first(summary: &Summary) -> Vec<(usize, &InputSummary)> {
    let share = |input: &InputSummary| input.invalid as f64 / input.records.max(1) as f64;
    let mut inputs: Vec<(usize, &InputSummary)> = summary.inputs.iter().enumerate().collect();
    inputs.sort_by(|(_, a), (_, b)| share(b).total_cmp(&share(a)));
    inputs
}

/// At most four characters, to fit a cell.
fn abbreviated(count: u64) -> String {
    let scale = [(1_000_000_000, 'G'), (1_000_000, 'M'), (1000, 'k')].into_iter().find(|&(unit, _)| count >= unit);
    match scale {
        None if count == 0 => String::new(),
        None => count.to_string(),
        Some((unit, suffix)) if count < 10 * unit => format!("{}.{}{suffix}", count / unit, count % unit / (unit / 10)),
        Some((unit, suffix)) => format!("{}{suffix}", count / unit),
    }
}
