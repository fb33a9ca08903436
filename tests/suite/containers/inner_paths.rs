//! A name that a report prints can be given as an input.

use super::tar;
use crate::support::command::Folder;
use crate::support::containers::{Container, zip};
use crate::support::gist;
use crate::support::grids::fill;

fn folder() -> Folder {
    let folder = Folder::with(&[("a.txt", "$S\n"), ("bank.json", r#"{"easy": ["$S"], "hard": ["$S", "$W"]}"#)]);
    let inner = Container::Gzip.pack(&tar(&[("./x/a.txt", "$S\n$S\n$W\n"), ("x/b.txt", "$S\n"), ("y.txt", "$W\n")]));
    let packed = Container::Xz.pack(fill("$S\n$W\n").as_bytes());
    let bank = folder.read("bank.json");
    let members = [("in.tgz", &inner[..]), ("b[1].txt.xz", &packed), (".c/bank.json", bank.as_bytes())];
    std::fs::write(folder.path("set.zip"), zip(&members)).unwrap();
    folder
}

#[test]
fn a_path_goes_on_into_archives_and_documents() {
    let folder = folder();
    for (path, first_input, expected) in [
        ("set.zip/b[1].txt.xz", "", "2 records; 2:repeats"),
        ("set.zip/in.tgz/x/a.txt", "", "3 records; 3:repeats"),
        ("set.zip/in.tgz/x/", "set.zip/in.tgz/x/a.txt", "4 records; 3:repeats"),
        ("bank.json/easy", "", "1 records"),
        ("set.zip/.c/bank.json/easy", "", "1 records"),
    ] {
        let report: serde_json::Value = serde_json::from_str(&folder.run(&format!("{path} -f json")).stdout).unwrap();
        assert_eq!(gist(&report), expected, "{path}");
        assert_eq!(report["summary"]["inputs"][0]["file"], if first_input.is_empty() { path } else { first_input });
        assert_eq!(report["summary"]["skipped_members"], serde_json::json!([]));
    }
}

#[test]
fn a_path_to_nothing_says_where_it_ends() {
    let folder = folder();
    folder.run("set.zip/in.tgz/z.txt").fails_saying("set.zip/in.tgz: the archive has no member \"z.txt\"");
    folder.run("a.txt/easy").fails_saying("a.txt: this file has no part \"easy\"");
    folder.run("bank.json/eas").fails_saying("\"eas\"");
}

#[test]
fn an_output_never_replaces_the_file_that_an_input_lies_in() {
    folder().run("bank.json/easy --valid-out bank.json").fails_saying("would overwrite it");
}

#[test]
fn an_annotation_points_at_the_real_file() {
    let folder = folder();
    assert!(folder.run("set.zip/in.tgz/y.txt -f github").stdout.starts_with("::error file=set.zip,title="));
    assert!(folder.run("bank.json -f github").stdout.starts_with("::error file=bank.json,line=1,"));
}
