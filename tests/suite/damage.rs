//! Input that cannot be read is an error with a cause, never a pass, a panic or a hang.

use std::io::Read;

use sudoku_check::unstable::Recipe;
use sudoku_check::{ErrorCode, Input, Options, Summary, Verdict, validate};

use crate::support::containers::{Container, zip};
use crate::support::grids::{fill, generated};
use crate::support::{gist, json, one_answer};

fn check(reader: impl Read + Send) -> Summary {
    validate([Input::reader("in", reader)], &Options::default(), &mut ()).unwrap()
}

fn valid_text(records: u64) -> Vec<u8> {
    generated(Recipe { records, pairs: true, ..Recipe::default() }).into_bytes()
}

#[test]
fn a_container_cut_anywhere_fails_and_its_tail_is_no_finding() {
    for container in Container::ALL {
        let packed = container.pack_stream(&valid_text(6));
        for length in 0..packed.len() {
            let summary = check(&packed[..length]);
            assert_eq!((summary.verdict(), summary.invalid), (Verdict::Failed, 0), "{container:?} cut to {length}");
        }
    }
}

#[test]
fn a_changed_byte_never_passes_for_other_records() {
    for container in Container::ALL {
        let packed = container.pack_stream(&valid_text(6));
        let mut failures = 0;
        for at in 0..packed.len() {
            let mut changed = packed.clone();
            changed[at] ^= 0x55;
            let summary = check(&changed[..]);
            // Some bytes, such as a time stamp, carry no data.
            assert!(summary.verdict() == Verdict::Failed || summary.valid == 6, "{container:?} at {at}: {summary:?}");
            failures += usize::from(summary.verdict() == Verdict::Failed);
        }
        assert!(failures > packed.len() / 2);
    }
}

#[test]
fn a_break_is_placed_the_same_however_the_work_is_divided() {
    let text = valid_text(4000);
    for container in [Container::Gzip, Container::Zstd, Container::Xz] {
        let packed = container.pack(&text);
        let report = one_answer(&packed[..packed.len() * 9 / 10], &Options::default(), &[700, 200_000]);
        let records = report["summary"]["records"].as_u64().unwrap();
        assert!(records > 1000);
        assert_eq!(gist(&report), format!("{records} records; corrupt@{}", records + 2));

        let mut changed = packed.clone();
        changed[packed.len() * 2 / 3..][..40].fill(0xFF);
        assert_eq!(one_answer(&changed, &Options::default(), &[700, 200_000])["summary"]["complete"], false);
    }
}

#[test]
fn zstd_with_a_long_window() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.window_log(28).unwrap();
    std::io::copy(&mut &valid_text(3)[..], &mut encoder).unwrap();
    assert_eq!(check(&encoder.finish().unwrap()[..]).verdict(), Verdict::Valid);
}

#[test]
fn endless_input_is_refused_at_the_limit() {
    let starts =
        [("", 0), ("", b'1'), ("$S\n$S\n", b'1'), ("solution,note\n$S,a\n$S,\"", b'\n'), ("[\"$S\", \"", b'a')];
    for (start, byte) in starts {
        let errors = check(fill(start).as_bytes().chain(std::io::repeat(byte))).errors;
        assert!(errors[0].code == ErrorCode::Limit && errors[0].message.contains("16 MiB"), "{start:?}: {errors:?}");
    }
}

#[test]
fn the_record_limit_is_16_mib() {
    let with_line = |length: usize| {
        check(fill(&format!("solution,note\n$S,a\n$S,{}\r\n$S,b\n", "x".repeat(length - 82))).as_bytes())
    };
    assert_eq!(with_line(16 << 20).valid, 3);
    assert_eq!(with_line((16 << 20) + 4).errors[0].line, Some(3));
}

#[test]
fn the_depth_limit_is_128() {
    let record =
        |depth: usize| format!("{{\"solution\": \"$S\", \"x\": {}{}}}", "[".repeat(depth - 1), "]".repeat(depth - 1));
    let many = format!("{}\n", record(2)).repeat(300);
    let read = |text: String| gist(&json(fill(&text), &Options::default()));
    assert_eq!(read(format!("{many}{}", record(128))), "301 records");
    assert_eq!(read(format!("{many}{}", record(129))), "300 records; limit@301");
    let array = |records: &str| read(format!("[{}{}]", records.replace('\n', ",\n"), record(129)));
    assert_eq!([array(&many), array(&many.repeat(10))], ["0 records; limit@301", "3000 records; limit@3001"]);
    assert_eq!(read("[".repeat(100_000)), "0 records; limit@1");
}

#[test]
fn what_is_no_dataset_is_named() {
    let mut tar = vec![0; 1024];
    tar[257..263].copy_from_slice(b"ustar\0");
    let nested = (0..5).fold(valid_text(1), |data, _| Container::Gzip.pack_stream(&data));
    let noise: Vec<u8> = (0..4000_u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
    let cases: [(&[u8], &str); 10] = [
        (b"", "empty"),
        (b"puzzle,solution\n\n", "no records"),
        (b"Dear reader,\nthere are no grids here.\n", "no grids"),
        (b"version https://git-lfs.github.com/spec/v1\n", "LFS"),
        (b"\x93NUMPY\x01\0", "NumPy array is truncated"),
        (&zip(&[("xl/workbook.xml", b"<x/>")]), "xlsx"),
        (&Container::Gzip.pack(&tar), "tar"),
        (&noise, "binary"),
        (&nested, "nested"),
        (&zip(&[("README.md", b"Hello")]), "no member"),
    ];
    for (bytes, cause) in cases {
        let errors = check(bytes).errors;
        assert!(errors.len() == 1 && errors[0].message.contains(cause), "{cause}: {errors:?}");
    }
}

#[test]
fn an_archive_is_read_member_by_member() {
    let (good, bad) = (fill("$S\n"), fill("solution\n$W\n"));
    let late = fill(&format!("{}$W\n", "Just words.\n".repeat(30_000)));
    let archive = zip(&[
        ("README.md", good.as_bytes()),
        ("__MACOSX/._a.csv", b"\0\0"),
        ("set/.hidden", b"\0\0"),
        ("cover.png", b"\x89PNG\r\n"),
        ("about.json", b"{\"title\": \"A set\"}"),
        ("about.txt", format!("A set\n{}\nof grids.\n", "-".repeat(79)).as_bytes()),
        ("set/a.txt", good.as_bytes()),
        ("set/b.csv.gz", &Container::Gzip.pack(bad.as_bytes())),
        ("empty.csv", b""),
        ("late.txt", late.as_bytes()),
        ("x.npy", b"\x93NUMPY"),
    ]);
    let summary = check(&archive[..]);
    assert_eq!(
        summary.skipped_members,
        ["in/README.md", "in/set/.hidden", "in/cover.png", "in/about.json", "in/about.txt"]
    );
    let read: Vec<_> = summary.inputs.iter().map(|input| (input.file.as_str(), input.invalid)).collect();
    assert_eq!(read, [("in/set/a.txt", 0), ("in/set/b.csv.gz", 1)]);
    let failed: Vec<_> = summary.errors.iter().filter_map(|error| error.file.as_deref()).collect();
    assert_eq!(failed, ["in/late.txt", "in/x.npy", "in/empty.csv"]);
}

#[test]
fn an_unreadable_input_does_not_stop_the_others() {
    let text = fill("$W\n");
    let inputs = [Input::path("no/such/file"), Input::reader("in", text.as_bytes())];
    let summary = validate(inputs, &Options::default(), &mut ()).unwrap();
    assert_eq!((summary.verdict(), summary.invalid, summary.complete), (Verdict::Failed, 1, false));
    assert!(summary.errors[0].to_string().starts_with("no/such/file: cannot open"));
}

#[test]
fn a_file_that_changes_size_is_no_proof() {
    for change in [-100_000, 82] {
        let file = tempfile::NamedTempFile::new().unwrap();
        let length = std::io::copy(&mut &valid_text(4000)[..], &mut file.as_file()).unwrap();
        let resize = |event: sudoku_check::Event<'_>| {
            if matches!(event, sudoku_check::Event::Reading { .. }) {
                file.as_file().set_len(length.saturating_add_signed(change)).unwrap();
            }
        };
        let summary = sudoku_check::Validator::new(&Options::default())
            .on_event(resize)
            .run([Input::path(&file)], &mut ())
            .unwrap();
        assert!(summary.errors[0].message.contains("changed size"), "{summary:?}");
    }
}

#[test]
fn an_archive_must_account_for_all_of_its_bytes() {
    let (good, bad) = (fill("$S\n"), fill("$W\n"));
    let archive = |text: &str| zip(&[("a.txt", text.as_bytes())]);
    let mut miscounted = zip(&[("a.txt", good.as_bytes()), ("b.txt", bad.as_bytes())]);
    let end = miscounted.len() - 22;
    (miscounted[end + 8], miscounted[end + 10]) = (1, 1);
    for bytes in [
        [archive(&bad), archive(&good)].concat(),
        [archive(&good), archive(&bad.repeat(9))].concat(),
        [archive(&good), bad.clone().into_bytes()].concat(),
        miscounted,
    ] {
        assert_eq!(gist(&json(bytes, &Options::default())), "0 records; corrupt");
    }
    assert_eq!(check(&[archive(&good), vec![0; 500]].concat()[..]).verdict(), Verdict::Valid);
}

#[test]
fn a_member_whose_grids_cannot_be_read_is_never_skipped() {
    let labelled: String = fill("$R").lines().map(|row| format!("Row a: {row}\n")).collect();
    for member in [labelled, fill("$R\n").replace(['1', '2', '3'], "x"), "puzzle,solution\nERROR,ERROR\n".to_owned()] {
        let summary = check(&zip(&[("a.txt", fill("$S").as_bytes()), ("b.txt", member.as_bytes())])[..]);
        assert!(summary.verdict() != Verdict::Valid && summary.skipped_members.is_empty(), "{member}");
    }
}
