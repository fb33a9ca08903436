//! The chart of clue counts. Text and HTML share this.

use crate::finding::Stats;
use crate::text::counted;

/// Past this, each bar stands for a range of counts, so that the chart fits a screen.
const MOST_BARS: u32 = 24;

pub struct Histogram {
    /// `1,000 puzzles have 22 to 30 clues; the median is 24`.
    pub caption: String,
    pub bars: Vec<Bar>,
    /// The count of the longest bar.
    pub most: u64,
}

pub struct Bar {
    pub label: String,
    pub count: u64,
}

impl Histogram {
    /// `None` if no puzzle was readable.
    pub fn of_clues(Stats { clues }: &Stats) -> Option<Histogram> {
        let (&least, &most) = clues.keys().next().zip(clues.keys().next_back())?;
        let (puzzles, mut passed) = (clues.values().sum::<u64>(), 0);
        let (median, _) = clues.iter().find(|&(_, count)| {
            passed += count;
            2 * passed >= puzzles
        })?;
        let range = if least == most {
            counted(least.into(), "clue")
        } else {
            format!("{least} to {most} clues; the median is {median}")
        };
        let caption = format!("{} {} {range}", counted(puzzles, "puzzle"), if puzzles == 1 { "has" } else { "have" });

        let step = (most - least + 1).div_ceil(MOST_BARS);
        let bar = |first: u32| {
            let last = most.min(first + step - 1);
            let label = if first == last { first.to_string() } else { format!("{first}-{last}") };
            Bar { label, count: clues.range(first..=last).map(|(_, count)| count).sum() }
        };
        let bars: Vec<Bar> = (least..=most).step_by(step as usize).map(bar).collect();
        Some(Histogram { caption, most: bars.iter().map(|bar| bar.count).max()?, bars })
    }

    /// The length of `bar`, where the longest has `longest`. Only an empty one has none.
    pub fn length(&self, bar: &Bar, longest: u64) -> u64 {
        (longest * bar.count).div_ceil(self.most.max(1))
    }
}
