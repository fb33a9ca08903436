//! Lets a run that may stop early look up from a pipe whose writer is slow or has paused.

use std::fs::File;
use std::io::{self, Read};

/// The error of a read that gave up waiting. Nothing is lost, and the next read waits again.
#[derive(Debug)]
struct Stall;

impl std::fmt::Display for Stall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("no more input has arrived yet")
    }
}

impl std::error::Error for Stall {}

/// `WouldBlock` is the kind after which decoders keep their state.
pub fn stall() -> io::Error {
    io::Error::new(io::ErrorKind::WouldBlock, Stall)
}

/// A caller's own `WouldBlock` is no stall: it comes without a wait, so to retry it would spin.
pub fn is_stall(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|cause| cause.is::<Stall>())
}

/// `file`, with stalls if it is a pipe or a socket.
#[cfg(unix)]
pub fn impatient(file: File) -> Box<dyn Read + Send> {
    use std::os::unix::fs::FileTypeExt;

    match file.metadata().map(|metadata| metadata.file_type()) {
        Ok(kind) if kind.is_fifo() || kind.is_socket() => Box::new(polled::Polled::new(file)),
        _ => Box::new(file),
    }
}

#[cfg(not(unix))]
pub fn impatient(file: File) -> Box<dyn Read + Send> {
    Box::new(file)
}

#[cfg(unix)]
mod polled {
    use std::time::{Duration, Instant};

    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    use super::{File, Read, io, stall};

    const PATIENCE: Duration = Duration::from_millis(200);

    pub struct Polled {
        file: File,
        /// Waits add up, since a solver that prints ten answers a second never pauses for long.
        patience: Duration,
    }

    impl Polled {
        pub fn new(file: File) -> Polled {
            Polled { file, patience: PATIENCE }
        }
    }

    impl Read for Polled {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let timeout = Timespec::try_from(self.patience).map_err(io::Error::other)?;
            let started = Instant::now();
            let ready = poll(&mut [PollFd::new(&self.file, PollFlags::IN)], Some(&timeout));
            self.patience = self.patience.saturating_sub(started.elapsed());
            if ready? == 0 {
                self.patience = PATIENCE;
                return Err(stall());
            }
            self.file.read(buffer)
        }
    }
}
