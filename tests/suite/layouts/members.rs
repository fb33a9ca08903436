//! An app's repository, named as a whole.

use sudoku_check::{Input, Options, Summary, Verdict, validate};

use crate::support::containers::zip;
use crate::support::grids::fill;

/// The outcome of an archive with a bank named `bank`, and one more member.
fn beside(bank: &str, name: &str, content: &[u8]) -> Summary {
    let grids = fill(if bank.ends_with(".json") { "[\"$S\"]" } else { "<a b='$S'/>" });
    let archive = zip(&[(bank, grids.as_bytes()), (name, content)]);
    validate([Input::reader("app", &archive[..])], &Options::default(), &mut ()).unwrap()
}

fn noise() -> Vec<u8> {
    (0..5000_u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 13) as u8).collect()
}

#[test]
fn a_member_with_nothing_like_a_grid_is_skipped_and_named() {
    let database = [&b"SQLite format 3\0"[..], &noise()].concat();
    let wrong_in_code = fill("val broken = \"$W\"");
    for (bank, name, content) in [
        ("bank.json", "package.json", &br#"{"name": "game", "target": "es6 or any later one", "input": null}"#[..]),
        ("bank.json", "pubspec.yaml", b"name: game\noutput: build\n"),
        ("bank.json", "faq.csv", b"question,answer\nHow do I play it?,Fill in every cell\n"),
        ("bank.json", "notes.txt", b"\"Never closed\nquote\n"),
        ("bank.json", "gradlew", b"echo ............................................................\n"),
        ("bank.json", "icon.xml", b"<a><path d='M3 4 0-1.41l-2.34-2.34c-.39-.39-1.02-.39-1.41 0z'/></a>"),
        ("bank.json", "click.wav", &noise()),
        ("bank.json", "scores.db", &database),
        ("bank.json", "BankTest.kt", wrong_in_code.as_bytes()),
        ("bank.csv", "stats.csv", b"name,count,errors\neasy,3,0\n"),
        ("bank.plist", "Info.plist", b"<?xml version=\"1.0\"?>\n<plist><dict/></plist>"),
        ("values/strings.xml", "values-de/strings.xml", b"<resources><string name=\"a\">Spiel</string></resources>"),
    ] {
        let summary = beside(bank, name, content);
        assert_eq!((summary.verdict(), summary.skipped_members), (Verdict::Valid, vec![format!("app/{name}")]));
    }
}

#[test]
fn a_member_that_may_have_had_grids_is_not() {
    let database = [b"SQLite format 3\0", &noise()[..], fill("$W").as_bytes()].concat();
    let cells: Vec<u8> = fill("$P").bytes().map(|digit| digit - b'0').collect();
    for (name, content) in [
        ("more.jsonl", &b"{\"id\": 1, \"solution\": null}\n{\"id\": 2, \"solution\": null}\n"[..]),
        ("more.csv", b"Error: no file, no grids\n"),
        ("more.csv", &[0; 4096]),
        ("more.zip", &noise()),
        ("bank.db", &database),
        ("bank.bin", &[noise(), vec![255], cells].concat()),
    ] {
        let summary = beside("bank.csv", name, content);
        assert!(summary.verdict() != Verdict::Valid && summary.skipped_members.is_empty(), "{name}");
    }
}
