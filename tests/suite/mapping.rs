//! A mapped file gives the answer that reads give, also when it shrinks.

use std::io::{BufRead, BufReader, Read};

use serde_json::Value;

use crate::support::command::Folder;
use crate::support::grids::fill;

#[test]
fn mapping_changes_no_report() {
    let folder = Folder::with(&[]);
    folder.run("generate -n 150k --pairs --invalid 0.0002 -o in.csv");
    let read = folder.run("in.csv -f json --no-mmap");
    assert!(read.status == 1 && read.stdout.contains("\"records\":150000"));
    for threads in [1, 3] {
        assert_eq!(folder.run(&format!("in.csv -f json -j {threads}")).stdout, read.stdout);
    }
}

#[test]
fn a_file_that_is_cut_during_the_run_fails_cleanly() {
    let text = fill("$S\n").repeat(400_000);
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..12 {
        let folder = Folder::with(&[]);
        std::fs::write(folder.path("in.txt"), &text).unwrap();
        let mut child = folder.command("in.txt -j 3 -o r.json --valid-out - --invalid-out bad").spawn().unwrap();
        // The run cannot get far ahead of the reader of its output, so it is cut before its end.
        let mut valid = BufReader::new(child.stdout.take().unwrap());
        let seen = random.usize(1..100_000);
        assert_eq!(valid.by_ref().lines().take(seen).count(), seen);
        let file = std::fs::File::options().write(true).open(folder.path("in.txt")).unwrap();
        file.set_len(random.u64(..text.len() as u64)).unwrap();
        let mut rest = String::new();
        valid.read_to_string(&mut rest).unwrap();

        assert_eq!(child.wait().unwrap().code(), Some(2));
        let report: Value = serde_json::from_str(&folder.read("r.json")).unwrap();
        let summary = &report["summary"];
        assert!(summary["complete"] == false && summary["invalid"] == 0, "{summary}");
        assert!(summary["errors"][0]["message"].as_str().unwrap().contains("changed size"), "{summary}");
        assert!(text.ends_with(&rest) && summary["valid"] == seen + rest.lines().count());
        assert_eq!(folder.names(), ["in.txt", "r.json"]);
    }
}
