//! Keeps the findings' cards until the end: the totals come first on a page, and last in a run.

use std::io::{self, BufWriter, Seek, Write};

use tempfile::SpooledTempFile;

use crate::finding::{Code, CodeSet};

/// How many cards a page has if the options set no limit.
pub const LISTED: usize = 1000;

pub struct Cards {
    /// Under a limit that the options set, the first findings. There may be any number.
    first: BufWriter<SpooledTempFile>,
    in_first: usize,
    /// With no such limit, the cards that each code was given.
    shares: [Vec<KeptCard>; Code::ALL.len()],
    /// How many cards `offer` has taken, including those that were dropped again.
    offered: u64,
    /// For each code, how many cards show it.
    showing: [u64; Code::ALL.len()],
}

struct KeptCard {
    order: u64,
    codes: CodeSet,
    html: String,
}

impl Default for Cards {
    fn default() -> Cards {
        Cards {
            first: BufWriter::new(SpooledTempFile::new(4 << 20)),
            in_first: 0,
            shares: Default::default(),
            offered: 0,
            showing: Default::default(),
        }
    }
}

impl Cards {
    /// Adds a card that no later one can replace.
    pub fn push(&mut self, codes: CodeSet, html: &str) -> io::Result<()> {
        self.first.write_all(html.as_bytes())?;
        self.in_first += 1;
        for code in codes.iter() {
            self.showing[code as usize] += 1;
        }
        Ok(())
    }

    /// Gives a card to whichever of `codes` has the fewest. On a full page it takes the place of the
    /// last card of the code with the most, if that evens the shares. `render` is told how many its
    /// code has.
    pub fn offer(&mut self, codes: CodeSet, render: impl FnOnce(usize) -> io::Result<String>) -> io::Result<()> {
        let share = |code: &Code| self.shares[*code as usize].len();
        let (Some(fewest_code), Some(most_code)) =
            (codes.iter().min_by_key(share), Code::ALL.into_iter().max_by_key(share))
        else {
            return Ok(());
        };
        let (least, most) = (share(&fewest_code), share(&most_code));
        if self.len() == LISTED {
            if least + 1 >= most {
                return Ok(());
            }
            let dropped = self.shares[most_code as usize].pop().expect("this code has the most cards");
            for code in dropped.codes.iter() {
                self.showing[code as usize] -= 1;
            }
        }
        self.shares[fewest_code as usize].push(KeptCard { order: self.offered, codes, html: render(least)? });
        self.offered += 1;
        for code in codes.iter() {
            self.showing[code as usize] += 1;
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.in_first + self.shares.iter().map(Vec::len).sum::<usize>()
    }

    /// Whether a card has given way to a later one.
    pub fn are_chosen(&self) -> bool {
        self.offered > LISTED as u64
    }

    /// Each code that some cards show, and how many do.
    pub fn codes(&self) -> Vec<(Code, u64)> {
        Code::ALL.into_iter().zip(self.showing).filter(|&(_, cards)| cards > 0).collect()
    }

    /// In the order of their records.
    pub fn write_to(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.first.rewind()?;
        io::copy(self.first.get_mut(), out)?;
        let mut kept: Vec<&KeptCard> = self.shares.iter().flatten().collect();
        kept.sort_by_key(|card| card.order);
        kept.into_iter().try_for_each(|card| out.write_all(card.html.as_bytes()))
    }
}
