//! A run that stops at the first bad record does not wait for a pipe's writer.

use std::io::Write;
use std::process::Child;
use std::time::Duration;

use crate::support::command::Folder;
use crate::support::containers::Container;
use crate::support::gist;
use crate::support::grids::fill;

/// A writer's pause, which is the input that these tests are about. It is longer than the command
/// waits before it looks at what it has.
const PAUSE: Duration = Duration::from_millis(450);

fn answer(child: Child) -> String {
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait_with_output().unwrap()));
    let output = receiver.recv_timeout(Duration::from_secs(120)).expect("the command hangs");
    gist(&serde_json::from_slice(&output.stdout).unwrap())
}

/// The answer to `pieces`, with a pause between them, on a pipe that stays open unless it `ends`.
fn fed(pieces: &[&[u8]], ends: bool) -> String {
    let folder = Folder::with(&[]);
    let mut child = folder.command("--fail-fast -f json -j 3").spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    for (nth, piece) in pieces.iter().enumerate() {
        if nth > 0 {
            // The pause starts once the command has read what came before, however late it is in starting.
            while rustix::io::ioctl_fionread(&stdin).unwrap() > 0 && child.try_wait().unwrap().is_none() {
                std::thread::yield_now();
            }
            std::thread::sleep(PAUSE);
        }
        // The command may rightly stop before it has read everything.
        drop(stdin.write_all(piece));
    }
    let _open = (!ends).then_some(stdin);
    answer(child)
}

#[test]
fn the_answer_comes_once_the_bad_record_has() {
    let text = |template: &str| fill(template).into_bytes();
    assert_eq!(fed(&[&text("$W\n")], false), "1 records; 1:repeats");
    assert_eq!(fed(&[b"solution\n", &text("$S\n$W\n123")], false), "2 records; 3:repeats");
    assert_eq!(fed(&[&text(&"$S\n".repeat(5000)), &text("$W\n")], false), "5001 records; 5001:repeats");
}

#[test]
fn a_stall_passes_through_gzip_and_zstd() {
    for container in [Container::Gzip, Container::Zstd] {
        assert_eq!(fed(&[&container.pack(fill("$S\n$W\n").as_bytes())], false), "2 records; 2:repeats");
    }
}

#[test]
fn a_writer_that_never_pauses_for_long_is_not_waited_for() {
    let folder = Folder::with(&[]);
    let mut child = folder.command("--fail-fast -f json").spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(fill("$S\n$W\n").as_bytes()).unwrap();
    std::thread::spawn(move || {
        while stdin.write_all(b"\n").is_ok() {
            std::thread::sleep(Duration::from_millis(20));
        }
    });
    assert_eq!(answer(child), "2 records; 2:repeats");
}

#[test]
fn a_stall_anywhere_is_no_end() {
    let text = fill("$S\n$T\n$S\n").into_bytes();
    let packed = Container::ALL.map(|container| container.pack(&text));
    std::thread::scope(|scope| {
        for bytes in packed.iter().chain([&text]) {
            // In the signature, the header, the data and the trailer.
            let (middle, last) = (bytes.len() / 2, bytes.len() - 3);
            let pieces = [&bytes[..1], &bytes[1..6], &bytes[6..middle], &bytes[middle..last], &bytes[last..]];
            scope.spawn(move || assert_eq!(fed(&pieces, true), "3 records"));
        }
    });
}
