//! Nothing is lost: output files appear whole or not at all.

use std::os::unix::fs::{MetadataExt, PermissionsExt};

use serde_json::Value;

use crate::support::command::Folder;
use crate::support::grids::fill;

fn folder() -> Folder {
    Folder::with(&[("in.txt", &"$S\n$W\n".repeat(3000)), ("old", "precious")])
}

#[track_caller]
fn assert_untouched(folder: &Folder) {
    assert_eq!(
        (folder.names(), folder.read("old")),
        (vec!["in.txt".to_owned(), "old".to_owned()], "precious".to_owned())
    );
}

#[test]
fn an_output_that_is_in_use_is_refused() {
    for script in [
        "check in.txt -o ./in.txt",
        "check --valid-out in.txt < in.txt",
        "check in.txt >> in.txt",
        "check old --against in.txt --summary in.txt",
        "ln -s in.txt link; check in.txt -o link",
        "ln in.txt link; check link --invalid-out in.txt",
    ] {
        let folder = folder();
        folder.shell(script).fails_saying("same file as the input");
        assert_eq!(folder.read("in.txt"), fill(&"$S\n$W\n".repeat(3000)));
    }
    for script in [
        "check in.txt -o new --summary ./new",
        "ln -s new link; check in.txt --valid-out new --invalid-out link",
        "check in.txt --valid-out -",
    ] {
        folder().shell(script).fails_saying("two outputs");
    }
}

#[test]
fn a_bad_path_fails_before_any_work() {
    for path in ["no/such/folder", ".", "new/"] {
        let folder = folder();
        let outcome = folder.run(&format!("in.txt -o old --valid-out {path}"));
        outcome.fails_saying(path);
        assert_eq!(outcome.stderr.lines().count(), 1);
        assert_untouched(&folder);
    }
}

#[test]
fn a_full_disk_leaves_the_earlier_file() {
    for flag in ["-o", "--valid-out"] {
        let folder = folder();
        folder.shell(&format!("ulimit -f 8; check in.txt {flag} old")).fails_saying("cannot write: old");
        assert_untouched(&folder);
    }
}

#[test]
fn corrupt_input_marks_the_report_and_drops_the_split() {
    let folder = folder();
    let run = || folder.run_fed("-o r.json --valid-out old --invalid-out new", &fill("$S\n$W\n\"$S\n"));
    run().fails_saying("quote");
    run().fails_saying("old: not written");
    assert!(folder.read("r.json").contains("\"complete\":false"));
    std::fs::remove_file(folder.path("r.json")).unwrap();
    assert_untouched(&folder);
}

/// A run that has its outputs open and waits for more input. The shell runs `prelude` before it.
#[cfg(target_os = "linux")]
fn waiting(folder: &Folder, prelude: &str) -> std::process::Child {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // A child gets the default action for a signal that has a handler here, even under `nohup`.
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, std::sync::Arc::new(true.into())).unwrap();
    }
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{prelude}; exec \"$0\" -o old --valid-out new"), crate::support::command::PROGRAM]);
    let mut child = command.current_dir(folder.path("")).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(folder.read("in.txt").as_bytes()).unwrap();
    // Once it has said how it reads the input, its outputs are open.
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    assert_eq!(folder.names().len(), 4);
    child
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_leaves_the_earlier_file_and_no_other() {
    for signal in ["HUP", "INT", "TERM"] {
        let folder = folder();
        let mut child = waiting(&folder, "true");
        let _open = child.stdin.take();
        folder.shell(&format!("kill -{signal} {}", child.id()));
        assert_eq!(child.wait().unwrap().code(), None);
        assert_untouched(&folder);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_that_was_ignored_stays_ignored() {
    for signal in ["HUP", "INT", "TERM"] {
        let folder = folder();
        let mut child = waiting(&folder, &format!("trap '' {signal}"));
        folder.shell(&format!("kill -{signal} {}", child.id()));
        assert_eq!(child.wait().unwrap().code(), Some(1));
        assert_eq!(folder.read("new"), fill(&"$S\n".repeat(3000)));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_output_is_complete_beside_one_that_failed() {
    let is_incomplete =
        |summary: &Value| summary["complete"] == false && summary["errors"][0]["code"] == "write-failed";
    let parsed = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    for failing in ["--summary /dev/full --valid-out old", "--invalid-out /dev/full --valid-out old"] {
        let folder = folder();
        let outcome = folder.run(&format!("in.txt -f json {failing}"));
        outcome.fails_saying("cannot write: /dev/full");
        assert!(is_incomplete(&parsed(&outcome.stdout)["summary"]));
        assert_untouched(&folder);
        folder.run(&format!("in.txt -o r.json {failing}")).fails_saying("old: not written");
        assert!(is_incomplete(&parsed(&folder.read("r.json"))["summary"]));
    }
    // With no findings listed, the report fails only at its very end.
    for limit in [0, 3000] {
        let folder = folder();
        folder.run(&format!("in.txt --max-findings {limit} -o /dev/full --summary s.json")).fails_saying("/dev/full");
        assert!(is_incomplete(&parsed(&folder.read("s.json"))));
        assert_eq!(folder.names(), ["in.txt", "old", "s.json"]);
    }
}

#[test]
fn a_replaced_file_keeps_its_owner_group_and_mode() {
    let folder = folder();
    // Only root may give a file away. For others this proves the mode alone.
    folder.shell("chown 12345:54321 old; chmod 640 old");
    let ownership = || folder.path("old").metadata().map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
    let before = ownership();
    assert_eq!(folder.run("in.txt -o old").status, 1);
    assert!(ownership() == before && folder.read("old") != "precious");
}

#[test]
#[cfg(target_os = "linux")]
fn a_replaced_file_keeps_its_acl_or_its_lack_of_one() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};

    // After a version, each entry has a kind, its permissions and an id. One more user may read; the group may not.
    let entries = [(1_u16, 6_u16, u32::MAX), (2, 4, 1234), (4, 0, u32::MAX), (16, 4, u32::MAX), (32, 0, u32::MAX)];
    let mut acl = 2_u32.to_le_bytes().to_vec();
    for (kind, permissions, id) in entries {
        acl.extend([&kind.to_le_bytes()[..], &permissions.to_le_bytes(), &id.to_le_bytes()].concat());
    }
    let folder = Folder::with(&[("in.txt", "$S\n"), ("shared", ""), ("private", "")]);
    if setxattr(folder.path("shared"), "system.posix_acl_access", &acl, XattrFlags::empty()).is_err() {
        return eprintln!("not tried: this file system has no ACLs");
    }
    setxattr(folder.path("."), "system.posix_acl_default", &acl, XattrFlags::empty()).unwrap();
    assert_eq!(folder.run("in.txt --valid-out shared --summary private").status, 0);
    let acl_of = |name: &str| {
        let mut value = [0; 64];
        let length = getxattr(folder.path(name), "system.posix_acl_access", &mut value[..]).ok()?;
        Some(value[..length].to_vec())
    };
    assert_eq!([acl_of("shared"), acl_of("private")], [Some(acl), None]);
}

#[test]
fn standard_output_by_its_name_is_added_to() {
    let folder = Folder::with(&[("in.txt", "$S\n"), ("log", "earlier\n")]);
    assert_eq!(folder.shell("check in.txt -o /dev/null --valid-out /dev/stdout >> log").status, 0);
    assert_eq!(folder.read("log"), fill("earlier\n$S\n"));
}

#[test]
fn non_blocking_pipes_are_waited_for() {
    use std::io::{Read, Write};
    use std::os::fd::OwnedFd;
    use std::os::unix::net::UnixStream;
    use std::time::Duration;

    let [(mut to_input, input), (mut from_output, output)] = [(); 2].map(|()| UnixStream::pair().unwrap());
    let [input, output] = [input, output].map(|end| end.set_nonblocking(true).map(|()| OwnedFd::from(end)).unwrap());
    let (folder, grids) = (Folder::with(&[]), fill("$S\n").repeat(10_000));
    let mut child = folder.command("-o /dev/null --valid-out -").stdin(input).stdout(output).spawn().unwrap();
    let mut written = String::new();
    // The command finds its input empty at first, and then its output full.
    std::thread::sleep(Duration::from_millis(200));
    std::thread::scope(|scope| {
        let grids = &grids;
        scope.spawn(move || to_input.write_all(grids.as_bytes()).unwrap());
        std::thread::sleep(Duration::from_millis(300));
        from_output.read_to_string(&mut written).unwrap();
    });
    assert!(child.wait().unwrap().success() && written == grids);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs strace"]
fn a_folder_is_synced_after_its_rename() {
    let (folder, program) = (folder(), crate::support::command::PROGRAM);
    folder.shell(&format!("mkdir out; strace -f -y -o calls -e 'trace=/rename|fsync' '{program}' in.txt -o out/new"));
    let calls = folder.read("calls");
    assert!(calls.split_once("rename").is_some_and(|(_, later)| later.contains("/out>)")), "{calls}");
}

#[test]
fn a_closed_pipe_is_quiet_and_no_success() {
    let outcome = folder().shell("(check in.txt -q; echo $? >&2) | head -n 1");
    assert_eq!((outcome.stdout.lines().count(), outcome.stderr.as_str()), (1, "2\n"));
}

#[test]
fn links_fifos_and_permissions_are_respected() {
    let folder = folder();
    let script = "umask 022; chmod 600 old; ln -s old link; mkfifo fifo; cat fifo > piped &
        check in.txt -o new --valid-out link --invalid-out fifo --summary /dev/null; wait; test -p fifo && test -L link";
    assert_eq!(folder.shell(script).status, 0);
    assert!(folder.read("old") == fill(&"$S\n".repeat(3000)) && folder.read("piped") == fill(&"$W\n".repeat(3000)));
    assert_eq!(
        ["old", "new"].map(|name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777),
        [0o600, 0o644]
    );
}

#[test]
fn a_name_that_ends_in_gz_or_zst_compresses_any_output() {
    let folder = folder();
    let outputs =
        |end: &str| format!("in.txt -o r.csv{end} --summary s.json{end} --valid-out v{end} --invalid-out i{end}");
    for end in ["", ".gz", ".ZST"] {
        assert_eq!(folder.run(&outputs(end)).status, 1);
        assert_eq!(folder.run(&format!("generate -n 5000 -o g.txt{end}")).status, 0);
    }
    assert!(folder.read("r.csv").starts_with("file,line"));
    for name in ["r.csv", "s.json", "v", "i", "g.txt"] {
        let open = |end: &str| std::fs::File::open(folder.path(&format!("{name}{end}"))).unwrap();
        assert!(std::io::read_to_string(flate2::read::GzDecoder::new(open(".gz"))).unwrap() == folder.read(name));
        assert!(zstd::decode_all(open(".ZST")).unwrap() == folder.read(name).as_bytes());
    }
}

#[test]
fn a_full_disk_under_a_compressor_leaves_no_file() {
    for name in ["new.gz", "new.zst"] {
        let folder = folder();
        // So little is written that the compressor holds it all back until its end.
        let outcome = folder.shell(&format!("ulimit -f 0; check in.txt -f json --max-findings 0 --valid-out {name}"));
        outcome.fails_saying(&format!("cannot write: {name}"));
        assert!(outcome.stdout.contains("\"complete\":false"));
        assert_untouched(&folder);
    }
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let folder = folder();
    let reports = ["xlsx", "parquet", "csv.xz", "zip", "PDF", "tsv", "npy.gz"].map(|end| format!("in.txt -o r.{end}"));
    for args in reports.iter().map(String::as_str).chain(["in.txt --summary s.csv", "generate -n 1 -o g.parquet"]) {
        let outcome = folder.run(args);
        outcome.fails_saying("the name promises");
        assert_eq!(outcome.stderr.lines().count(), 1);
        assert_untouched(&folder);
    }
    assert_eq!(folder.run("in.txt -o r.xlsx --format csv").status, 1);
    assert!(folder.read("r.xlsx").starts_with("file,line"));
}
