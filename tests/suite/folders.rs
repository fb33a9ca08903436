//! Folders and patterns stand for their files, without the run's own outputs.

use serde_json::Value;
use sudoku_check::{Event, Input, Options, Validator};

use crate::support::command::Folder;

/// A folder `set`, made by `script` from the files `good` and `bad`.
fn set(script: &str) -> Folder {
    let folder = Folder::with(&[("good", "$S\n"), ("bad", "$W\n")]);
    assert_eq!(folder.shell(&format!("set -e; mkdir set; cd set; {script}")).status, 0);
    folder
}

/// The summary of a command line, and the files that it read.
fn read(folder: &Folder, args: &str) -> (Value, String) {
    let report: Value = serde_json::from_str(&folder.run(&format!("{args} -f json")).stdout).unwrap();
    let files = report["summary"]["inputs"].as_array().unwrap().iter().map(|input| input["file"].as_str().unwrap());
    (report["summary"].clone(), files.collect::<Vec<_>>().join(" "))
}

#[test]
fn a_folder_is_walked_in_sorted_order_by_the_rules_for_members() {
    let folder = set("mkdir b .git .cache empty; for f in c a b/z b/y; do cp ../good $f; done; gzip c
        for f in README.md .git/x .cache/x .DS_Store; do cp ../bad $f; done; ln -s ../bad link; mkfifo fifo
        ln -s /dev/zero zeros; echo Hello > notes");
    for name in ["set", "set/"] {
        let (summary, files) = read(&folder, name);
        assert_eq!(files, "set/a set/b/y set/b/z set/c.gz set/link");
        assert!(summary["complete"] == true && summary["invalid"] == 1);
        let skipped = ["set/.cache/x", "set/README.md", "set/fifo", "set/notes", "set/zeros"];
        assert_eq!(summary["skipped_members"], Value::from(skipped.to_vec()));
    }
    folder.run("set/empty").fails_saying("no records");
    // Only what is hidden below the folder counts, not the way to it.
    assert_eq!(read(&folder, "set/.cache").1, "set/.cache/x");
}

#[test]
fn a_folder_that_links_reach_twice_is_read_once() {
    let folder = set("mkdir 0; cp ../good 0/x; n=0
        while [ $n -lt 30 ]; do mkdir $((n+1)); ln -s ../$n $((n+1))/a; ln -s ../$n $((n+1))/b; n=$((n+1)); done");
    let (summary, _) = read(&folder, "set/30");
    assert!(summary["complete"] == true && summary["records"] == 1);
    assert_eq!(summary["skipped_members"].as_array().unwrap().len(), 30);
    assert_eq!(read(&folder, "set/30 --include **/b/x").0["records"], 1);
}

#[test]
fn a_way_that_reads_nothing_does_not_use_a_folder_up() {
    let folder = set("mkdir .store; cp ../bad .store/x; ln -s .store a; ln -s .store b");
    assert_eq!(read(&folder, "set").1, "set/a/x");
    for args in ["set --exclude a", "set --exclude a/x", "set --include b/*"] {
        assert_eq!(read(&folder, args).1, "set/b/x", "{args}");
    }
}

#[test]
fn a_link_that_leads_nowhere_fails_with_its_cause() {
    for (target, cause) in [(".", "loops"), ("link", "symbolic links"), ("gone", "no file")] {
        let folder = set(&format!("ln -s {target} link; cp ../good z"));
        let outcome = folder.run("set");
        outcome.fails_saying("set/link: cannot follow the link");
        outcome.fails_saying(cause);
        assert_eq!(read(&folder, "set").1, "set/z");
    }
}

#[test]
fn a_file_that_cannot_be_opened_fails_and_the_rest_is_read() {
    let folder = set("for f in a b c; do cp ../good $f; done");
    // Permissions would not stop root, so the file goes after the folder has been listed.
    let remove = |event: Event<'_>| {
        if matches!(event, Event::Reading { .. }) {
            let _ = std::fs::remove_file(folder.path("set/b"));
        }
    };
    let inputs = [Input::path(folder.path("set"))];
    let summary = Validator::new(&Options::default()).on_event(remove).run(inputs, &mut ()).unwrap();
    assert!(summary.records == 2 && summary.errors[0].to_string().contains("set/b: cannot open"), "{summary:?}");
}

#[test]
fn progress_covers_the_files_that_are_read() {
    let folder = set("for f in a b c README; do cp ../good $f; done");
    let mut seen = Vec::new();
    let note = |event: Event<'_>| {
        if let Event::Progress(progress) = event {
            seen.push((progress.bytes, progress.total_bytes));
        }
    };
    Validator::new(&Options::default()).on_event(note).run([Input::path(folder.path("set"))], &mut ()).unwrap();
    seen.dedup();
    assert_eq!(seen, [0, 82, 164, 246].map(|bytes| (bytes, Some(246))));
}

#[test]
fn the_runs_own_outputs_are_left_out() {
    for input in ["set", "'set/*'", "'set/*' --against 'bad*'"] {
        let folder = set("cp ../good a; ln -s clean link");
        std::fs::write(folder.path("set/clean"), "earlier").unwrap();
        for _ in 0..2 {
            let outputs = "--valid-out ./set/../set/clean --exclude clean --exclude link --summary set/s.json > set/out 2> set/log";
            assert_eq!(folder.shell(&format!("check {input} {outputs}")).status, 0, "{}", folder.read("set/log"));
            let summary: Value = serde_json::from_str(&folder.read("set/s.json")).unwrap();
            assert!(summary["records"] == 1 && summary["skipped_members"] == Value::Array(Vec::new()), "{summary}");
        }
    }
    // A pattern that matches only the output must not read it, and nothing may replace it.
    let folder = set("cp ../good a");
    folder.run("set/* --valid-out set/a").fails_saying("--exclude");
    folder.run("set/* --valid-out set/a --exclude a").fails_saying("no file matches");
    assert_eq!(folder.read("set/a"), folder.read("good"));
}

#[test]
fn a_pattern_stands_for_its_matches_in_sorted_order() {
    let folder = set("mkdir d d/e '[v]'; for f in t-2.csv t-1.csv .t-3.csv u.txt d/x.csv d/e/y.csv '[v]/w' '[u].txt'
        do cp ../good \"$f\"; done");
    for (pattern, files) in [
        ("set/*.csv", "set/t-1.csv set/t-2.csv"),
        ("s?t/t-[2-9].csv", "set/t-2.csv"),
        ("*/*/x.csv", "set/d/x.csv"),
        ("**/[xy].csv", "set/d/e/y.csv set/d/x.csv"),
        ("set/d/**", "set/d/e/y.csv set/d/x.csv"),
        ("set/[v]/*", "set/[v]/w"),
        ("set/[u].txt", "set/[u].txt"),
    ] {
        assert_eq!(read(&folder, pattern).1, files);
    }
    for args in ["set/*.json", "good nowhere/*", "good --against set/v-*", "set/["] {
        folder.run(args).fails_saying("no file matches");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf8_is_matched_too() {
    let folder = set("cp ../good a.txt; cp ../bad \"$(printf 'b\\351.txt')\"");
    assert_eq!(read(&folder, "set/*.txt").0["invalid"], 1);
}

#[test]
fn what_tar_writes_is_read_from_a_pipe() {
    let folder = set("mkdir d; cp ../good a; cp ../bad d/$(printf '%0120d' 7); ln a hard; mkfifo fifo");
    let outcome = folder.shell("tar -czf - ./set | check");
    assert!(outcome.status == 1 && outcome.stdout.contains("-/set/d/000"), "{}", outcome.stderr);
    assert!(outcome.stdout.contains("2 records"));
    folder.shell("ln -s ../bad set/link; tar -cf - set | check").fails_saying("-/set/link: this is a link to");
}
