//! Runs the command on a pseudo-terminal of 80 columns, with no colours unless it asks for them.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};

use super::command::Folder;

/// Only a test that fails waits this long.
const TIMEOUT: Duration = Duration::from_secs(120);

pub struct Terminal {
    child: Child,
    pieces: Receiver<Vec<u8>>,
    printed: Vec<u8>,
}

impl Terminal {
    /// Standard output and standard error go to the terminal. Standard input is a pipe.
    pub fn start(folder: &Folder, args: &str) -> Terminal {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let ours = openpt(flags).unwrap();
        unlockpt(&ours).unwrap();
        tcsetwinsize(&ours, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let theirs = ioctl_tiocgptpeer(&ours, flags).unwrap();
        let mut command = folder.command(args);
        command.env("TERM", "xterm").env("NO_COLOR", "1").stdout(theirs.try_clone().unwrap()).stderr(theirs);
        let child = command.spawn().unwrap();

        let (sender, pieces) = channel();
        std::thread::spawn(move || {
            let (mut ours, mut buffer) = (File::from(ours), [0; 4096]);
            // A read fails once the command has ended and all that it printed has been read.
            while let Ok(count @ 1..) = ours.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        Terminal { child, pieces, printed: Vec::new() }
    }

    pub fn feed(&mut self, input: &str) {
        self.child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
    }

    /// Fails unless the command prints `text` while its input is still open.
    pub fn wait_for(&mut self, text: &str) {
        let started = std::time::Instant::now();
        while !String::from_utf8_lossy(&self.printed).contains(text) {
            assert!(self.read() && started.elapsed() < TIMEOUT, "{text:?} was never printed");
        }
    }

    /// Ends the input, and returns what stays on the screen: each line without the progress bar that it replaced.
    pub fn finish(mut self) -> String {
        drop(self.child.stdin.take());
        while self.read() {}
        self.child.wait().unwrap();
        let printed = String::from_utf8(self.printed).unwrap();
        printed.lines().map(|line| line.rsplit("\x1b[2K").next().unwrap().to_owned() + "\n").collect()
    }

    /// Returns `false` if the command has ended.
    fn read(&mut self) -> bool {
        match self.pieces.recv_timeout(TIMEOUT) {
            Ok(piece) => self.printed.extend(piece),
            Err(RecvTimeoutError::Disconnected) => return false,
            Err(RecvTimeoutError::Timeout) => panic!("the command hangs"),
        }
        true
    }
}
