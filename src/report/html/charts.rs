//! What the charts show, tallied over all findings in bounded memory.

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
pub struct Tally {
    /// One for each size of grid.
    heats: Vec<Heat>,
    spreads: BTreeMap<usize, Spread>,
    findings: u64,
}

struct Heat {
    shape: BoxShape,
    /// For each cell, how many findings name it, and the last that did.
    cells: Vec<(u64, u64)>,
}

struct Spread {
    /// Records in each bin: a power of two.
    width: u64,
    bins: [u64; MOST_BINS],
}

impl Spread {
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

impl Tally {
    pub fn add(&mut self, finding: &Finding) {
        self.findings += 1;
        for problem in finding.problems.iter().filter(|problem| !problem.cells.is_empty()) {
            let shape = problem.spelling.shape;
            let at = self.heats.iter().position(|heat| heat.shape == shape).unwrap_or_else(|| {
                self.heats.push(Heat { shape, cells: vec![(0, 0); shape.cells()] });
                self.heats.len() - 1
            });
            for cell in &problem.cells {
                let (count, last) = &mut self.heats[at].cells[cell.index(shape)];
                *count += u64::from(std::mem::replace(last, self.findings) != self.findings);
            }
        }
        let spread = self.spreads.entry(finding.input).or_insert(Spread { width: 1, bins: [0; MOST_BINS] });
        spread.widen_to(finding.record);
        spread.bins[((finding.record - 1) / spread.width) as usize] += 1;
    }

    pub fn heat_maps(&self) -> Vec<HeatMap> {
        self.heats.iter().map(Heat::map).collect()
    }

    pub fn strips<'a>(&mut self, summary: &'a Summary) -> Vec<Strip<'a>> {
        let strip = |(index, input)| Some(strip(input, self.spreads.get_mut(&index)?));
        worst_first(summary).into_iter().filter_map(strip).take(MOST_STRIPS).collect()
    }
}

impl Heat {
    /// The shades run from the least count to the greatest. From zero, even damage would be one shade.
    fn map(&self) -> HeatMap {
        let (shape, counts) = (self.shape, self.cells.iter().map(|&(count, _)| count).filter(|&count| count > 0));
        let (least, most) = (counts.clone().min().unwrap_or(0), counts.max().unwrap_or(0));
        let cell = |index: usize| {
            let count = self.cells[index].0;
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

/// Each strip has a scale of its own, or one bad shard would flatten all others.
fn strip<'a>(input: &'a InputSummary, spread: &mut Spread) -> Strip<'a> {
    spread.widen_to(input.records);
    let firsts = (0..input.records).step_by(spread.width as usize);
    let mut bins: Vec<(u64, u64, u64)> =
        firsts.zip(spread.bins).map(|(first, bad)| (first, spread.width.min(input.records - first), bad)).collect();
    // One bad record in a short last bin would dwarf the rest.
    if let [.., before, last] = &mut bins[..]
        && 2 * last.1 < spread.width
    {
        *before = (before.0, before.1 + last.1, before.2 + last.2);
        bins.pop();
    }
    let share = |&(_, size, bad): &(u64, u64, u64)| bad as f64 / size as f64;
    let top = bins.iter().copied().max_by(|a, b| share(a).total_cmp(&share(b))).unwrap_or((0, 1, 0));
    let bin = |bin @ &(first, size, bad): &(u64, u64, u64)| Bin {
        title: format!("records {} to {}: {} invalid", thousands(first + 1), thousands(first + size), thousands(bad)),
        height: if bad == 0 { 0 } else { ((100.0 * share(bin) / share(&top)).round() as u64).max(4) },
    };
    Strip { input, bins: bins.iter().map(bin).collect(), top: percent(top.2, top.1) }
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
