//! Repeated timings, reduced to a median and its spread.

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::cli::status::Failure;

const FEWEST_ROUNDS: usize = 3;

/// A median, with the quartiles around it.
#[derive(Clone, Copy, Serialize)]
pub struct Spread {
    pub median: f64,
    pub low: f64,
    pub high: f64,
}

impl Spread {
    pub fn of(samples: impl Iterator<Item = f64>) -> Spread {
        let mut samples: Vec<f64> = samples.collect();
        samples.sort_by(f64::total_cmp);
        let [low, median, high] = [1, 2, 3].map(|quarter| samples[samples.len() * quarter / 4]);
        Spread { median, low, high }
    }

    /// Half the distance between the quartiles, as a percentage of the median.
    pub fn percent(self) -> f64 {
        50.0 * (self.high - self.low) / self.median
    }
}

/// Runs `count` contenders in turns, so that noise hits them alike, and returns each one's seconds
/// for each round. The first round is a warm-up, and is not returned.
pub fn time_in_turns(
    count: usize,
    budget: Duration,
    mut run: impl FnMut(usize) -> Result<(), Failure>,
) -> Result<Vec<Vec<f64>>, Failure> {
    let deadline = Instant::now() + budget;
    (0..count).try_for_each(&mut run)?;
    let (mut seconds, mut rounds) = (vec![Vec::new(); count], 0);
    while rounds < FEWEST_ROUNDS || Instant::now() < deadline {
        for (contender, samples) in seconds.iter_mut().enumerate() {
            let start = Instant::now();
            run(contender)?;
            samples.push(start.elapsed().as_secs_f64());
        }
        rounds += 1;
    }
    Ok(seconds)
}

/// A fast run that got the wrong answer measures nothing.
pub fn verify<T: PartialEq + std::fmt::Debug>(what: &str, found: T, expected: T) -> Result<(), Failure> {
    if found == expected {
        Ok(())
    } else {
        Err(Failure::Message(format!("{what} counted {found:?}, not {expected:?}")))
    }
}
