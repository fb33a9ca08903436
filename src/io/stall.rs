//! Reads from a pipe with a timeout. A read that times out is a *stall*.
//!
//! A stream is read in large blocks. With `--fail-fast`, a bad record from a slow writer would go
//! unreported until its block was full. After a stall, the run checks what has arrived so far.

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

/// A `WouldBlock` from a caller's own reader is no stall. It comes at once, so retrying it would spin.
pub fn is_stall(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|cause| cause.is::<Stall>())
}

/// A reader of `file` that waits for its bytes. With `may_stall`, that of a pipe or a socket has stalls.
#[cfg(unix)]
pub fn waiting_reader(file: File, may_stall: bool) -> Box<dyn Read + Send> {
    use std::os::unix::fs::FileTypeExt;

    match file.metadata().map(|metadata| metadata.file_type()) {
        Ok(kind) if may_stall && (kind.is_fifo() || kind.is_socket()) => Box::new(polled::Polled::new(file)),
        _ => Box::new(polled::Blocking(file)),
    }
}

#[cfg(not(unix))]
pub fn waiting_reader(file: File, _: bool) -> Box<dyn Read + Send> {
    Box::new(file)
}

#[cfg(unix)]
mod polled {
    use std::time::{Duration, Instant};

    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    use super::{File, Read, io, stall};

    const TIMEOUT: Duration = Duration::from_millis(200);

    /// Node.js, for one, leaves the pipes that it shares with its children non-blocking.
    pub struct Blocking(pub File);

    impl Read for Blocking {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            loop {
                match self.0.read(buffer) {
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                        poll(&mut [PollFd::new(&self.0, PollFlags::IN)], None)?;
                    }
                    outcome => return outcome,
                }
            }
        }
    }

    pub struct Polled {
        file: File,
        /// The waits of all reads since the last stall count towards the timeout. Otherwise a solver
        /// that prints ten answers a second would never cause one.
        time_left: Duration,
    }

    impl Polled {
        pub fn new(file: File) -> Polled {
            Polled { file, time_left: TIMEOUT }
        }
    }

    impl Read for Polled {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let timeout = Timespec::try_from(self.time_left).map_err(io::Error::other)?;
            let started = Instant::now();
            let ready = poll(&mut [PollFd::new(&self.file, PollFlags::IN)], Some(&timeout));
            self.time_left = self.time_left.saturating_sub(started.elapsed());
            if ready? == 0 {
                self.time_left = TIMEOUT;
                return Err(stall());
            }
            self.file.read(buffer)
        }
    }
}
