//! What the charts show, tallied over all findings in bounded memory.

use std::collections::BTreeMap;

use crate::finding::{Code, Finding, InputSummary, Summary};
use crate::grid::{BoxShape, CELLS, Cell};
use crate::text::{percent, thousands};

/// An input's length is unknown until it ends, so its bins merge in pairs as it grows.
const MOST_BINS: usize = 96;

/// Beside a large input, a small one's bins set the scale as if they had this many records.
const LEAST_SCALED_BIN: u64 = 1024;

/// How many inputs get a strip, and a row of the table. The worst ones are chosen.
const MOST_STRIPS: usize = 24;
const MOST_ROWS: usize = 200;

pub struct Tally {
    heat: [u64; CELLS],
    spreads: BTreeMap<usize, Spread>,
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

pub struct HeatCell {
    pub label: String,
    pub title: String,
    /// From 0 for none to 5 for the most.
    pub level: u64,
}

/// Where one input's invalid records lie.
pub struct Strip<'a> {
    pub input: &'a InputSummary,
    pub bins: Vec<Bin>,
}

pub struct Bin {
    pub title: String,
    pub height: u64,
}

impl Default for Tally {
    fn default() -> Tally {
        Tally { heat: [0; CELLS], spreads: BTreeMap::new() }
    }
}

impl Tally {
    pub fn add(&mut self, finding: &Finding) {
        let classic = finding.problems.iter().filter(|problem| problem.spelling.shape == BoxShape::CLASSIC);
        let cells: std::collections::BTreeSet<Cell> = classic.flat_map(|problem| problem.cells()).collect();
        cells.iter().for_each(|cell| self.heat[cell.index(BoxShape::CLASSIC)] += 1);
        let spread = self.spreads.entry(finding.input).or_insert(Spread { width: 1, bins: [0; MOST_BINS] });
        spread.widen_to(finding.record);
        spread.bins[((finding.record - 1) / spread.width) as usize] += 1;
    }

    /// Nine rows of nine, or nothing if no problem names a cell.
    pub fn heat_map(&self) -> Vec<Vec<HeatCell>> {
        let Some(&most) = self.heat.iter().max().filter(|&&most| most > 0) else { return Vec::new() };
        let cell = |index: usize| HeatCell {
            label: abbreviated(self.heat[index]),
            title: format!("{}: {}", Cell::at(index, BoxShape::CLASSIC), thousands(self.heat[index])),
            level: (5 * self.heat[index]).div_ceil(most),
        };
        (0..9).map(|row| (9 * row..9 * row + 9).map(cell).collect()).collect()
    }

    /// All strips share one scale, so that a bad shard stands out. Also returns that scale's top.
    pub fn strips<'a>(&mut self, summary: &'a Summary) -> (Vec<Strip<'a>>, String) {
        let mut counted = Vec::new();
        for (index, input) in worst(summary, MOST_STRIPS) {
            let Some(spread) = self.spreads.get_mut(&index) else { continue };
            spread.widen_to(input.records);
            let firsts = (0..input.records).step_by(spread.width as usize);
            let bins =
                firsts.zip(spread.bins).map(|(first, bad)| (first, spread.width.min(input.records - first), bad));
            counted.push((input, spread.width, bins.collect::<Vec<_>>()));
        }
        // For the scale a short bin counts as longer, or one bad record in it would dwarf the rest.
        let least = counted.iter().map(|&(_, width, _)| width.min(LEAST_SCALED_BIN)).max().unwrap_or(1);
        let shares =
            counted.iter().flat_map(|(_, width, bins)| bins.iter().map(|&(_, _, bad)| (bad, least.max(*width))));
        let share = |(bad, of): (u64, u64)| bad as f64 / of as f64;
        let top = shares.max_by(|&a, &b| share(a).total_cmp(&share(b))).unwrap_or((0, 1));
        let strip = |(input, _, bins): (&'a InputSummary, u64, Vec<(u64, u64, u64)>)| {
            let bin = |(first, size, bad): (u64, u64, u64)| Bin {
                title: format!(
                    "records {} to {}: {} invalid",
                    thousands(first + 1),
                    thousands(first + size),
                    thousands(bad)
                ),
                height: if bad == 0 { 0 } else { ((100.0 * share((bad, size)) / share(top)) as u64).clamp(4, 100) },
            };
            Strip { input, bins: bins.into_iter().map(bin).collect() }
        };
        (counted.into_iter().map(strip).collect(), percent(top.0, top.1))
    }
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

pub fn table_rows(summary: &Summary) -> Vec<&InputSummary> {
    worst(summary, MOST_ROWS).into_iter().map(|(_, input)| input).collect()
}

/// The inputs with the largest share of invalid records, in the run's order.
fn worst(summary: &Summary, most: usize) -> Vec<(usize, &InputSummary)> {
    let share = |input: &InputSummary| input.invalid as f64 / input.records.max(1) as f64;
    let mut inputs: Vec<(usize, &InputSummary)> = summary.inputs.iter().enumerate().collect();
    inputs.sort_by(|(_, a), (_, b)| share(b).total_cmp(&share(a)));
    inputs.truncate(most);
    inputs.sort_by_key(|&(index, _)| index);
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
