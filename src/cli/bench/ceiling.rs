//! Reads an input in the way that a check does, and does nothing with it. No check can be
//! faster, so this is the ceiling of the pipeline's speed.

use std::hint::black_box;
use std::io;
use std::ops::ControlFlow;

use crate::error::Error;
use crate::io::{Found, Input, Meter, Region, Window};
use crate::kernel::prefetch_ahead;
use crate::parallel::{Sharing, Stages, Threads};

/// Returns how many bytes there were, after any decompression.
pub fn read(input: Input<'_>, threads: &Threads) -> Result<u64, Error> {
    let mut total = Ok(0);
    let _ = input.open(false)?.walk(&Meter::default(), &mut |found| {
        let length = match found {
            Found::Dataset(_, mut content) => match content.region {
                Some(region) => in_views(&region, threads),
                None => io::copy(&mut content.stream, &mut io::sink()).map_err(Error::reading),
            },
            Found::Skipped(_) | Found::LeftOut(_) => Ok(0),
            Found::Failed(error) => Err(error),
        };
        total = total.clone().and_then(|total| Ok(total + length?));
        ControlFlow::Continue(())
    });
    total
}

fn in_views(region: &Region, threads: &Threads) -> Result<u64, Error> {
    let (mut starts, mut total) = ((0..region.len()).step_by(region.best_view()), Ok(0));
    let stages = Stages {
        worker: &Window::default,
        take: &mut |_| starts.next(),
        work: &|window, start| {
            let view = region.view(start..start + region.best_view() as u64, window);
            (view.map(|bytes| if region.is_mapped() { touch(bytes) } else { bytes.len() as u64 }), None)
        },
        commit: &mut ControlFlow::Continue,
        render: &|length| length,
        deliver: &mut |length: Result<u64, Error>| {
            total = total.clone().and_then(|total| Ok(total + length?));
            ControlFlow::Continue(())
        },
    };
    threads.run(Sharing::AllStages, stages);
    total
}

/// Mapped bytes are not fetched from memory until each cache line is looked at.
fn touch(bytes: &[u8]) -> u64 {
    const CACHE_LINE: usize = 64;
    let mut all = 0;
    for at in (0..bytes.len()).step_by(CACHE_LINE) {
        prefetch_ahead(bytes, at);
        all ^= bytes[at];
    }
    black_box(all);
    bytes.len() as u64
}
