//! Links, repeated names, old kinds of tar and limits.

use std::io::{Cursor, Write};

use sudoku_check::{Input, Verdict, validate};
use tar::{EntryType, Header};
use zip::write::SimpleFileOptions;

use super::{check, says, tar};
use crate::support::containers::zip;
use crate::support::grids::fill;
use crate::support::options;

#[derive(Clone, Copy)]
enum Entry {
    File(&'static str),
    Hard(&'static str),
    Soft(&'static str),
}
use Entry::{File, Hard, Soft};

fn tar_with_links(entries: &[(&str, Entry)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for &(name, entry) in entries {
        let mut header = Header::new_gnu();
        header.set_size(0);
        match entry {
            File(template) => {
                header.set_size(fill(template).len() as u64);
                archive.append_data(&mut header, name, fill(template).as_bytes())
            }
            Hard(target) | Soft(target) => {
                header.set_entry_type(if matches!(entry, Hard(_)) { EntryType::Link } else { EntryType::Symlink });
                archive.append_link(&mut header, name, target)
            }
        }
        .unwrap();
    }
    archive.into_inner().unwrap()
}

fn zip_with_links(entries: &[(&str, Entry)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for &(name, entry) in entries {
        match entry {
            File(template) => {
                archive.start_file(name, SimpleFileOptions::default()).unwrap();
                archive.write_all(fill(template).as_bytes()).unwrap();
            }
            Hard(target) | Soft(target) => archive.add_symlink(name, target, SimpleFileOptions::default()).unwrap(),
        }
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_link_passes_if_its_target_was_read() {
    let entries = [
        ("snapshot/a.txt", Soft("../blobs/12")),
        ("latest", Soft("blobs")),
        ("again.txt", Soft("./snapshot/a.txt")),
        ("blobs/12", File("$S\n$W\n")),
        ("blobs/README", File("Hello")),
    ];
    for archive in [tar_with_links(&entries), zip_with_links(&entries)] {
        let summary = check(&archive[..]);
        assert_eq!((summary.verdict(), summary.records), (Verdict::Invalid, 2));
        assert_eq!(summary.skipped_members, ["in/blobs/README", "in/snapshot/a.txt", "in/latest", "in/again.txt"]);
    }
}

#[test]
fn a_link_to_what_was_not_read_fails() {
    for link in [Hard(".cache/12"), Soft(".cache/12"), Soft(".cache"), Soft("/a.txt"), Soft("../a.txt"), Soft("b.txt")]
    {
        let entries = [("a.txt", File("$S\n")), (".cache/12", File("$W\n")), ("b.txt", link)];
        for archive in [tar_with_links(&entries), zip_with_links(&entries)] {
            let summary = check(&archive[..]);
            assert!(says(&summary, "which was not read"), "{summary:?}");
            assert_eq!(summary.errors[0].file.as_deref(), Some("in/b.txt"));
        }
    }
}

#[test]
fn a_link_does_not_hide_duplicates() {
    let archive = tar_with_links(&[("train.txt", File("$S\n")), ("test.txt", Hard("train.txt"))]);
    assert_eq!(check(&archive[..]).verdict(), Verdict::Valid);
    let summary = validate([Input::reader("in", &archive[..])], &options(|it| it.duplicates = true), &mut ()).unwrap();
    assert!(says(&summary, "duplicates"));
}

#[test]
fn a_repeated_name_fails_if_it_is_data() {
    assert!(says(&check(&tar(&[("a.txt", "$W\n"), ("./a.txt", "$S\n")])[..]), "only the last"));
    assert_eq!(check(&tar(&[("README", "A"), ("a.txt", "$S\n"), ("README", "B")])[..]).verdict(), Verdict::Valid);
    let given_twice = tar_with_links(&[("a.txt", File("$S\n")), ("a.txt", Hard("a.txt"))]);
    assert_eq!(check(&given_twice[..]).verdict(), Verdict::Valid);
}

#[test]
fn old_labelled_and_incremental_tars_are_read() {
    let entry = |kind: u8, name: &str, data: Option<&[u8]>| {
        let mut header = Header::new_old();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.as_old_mut().linkflag = [kind];
        if let Some(data) = data {
            header.set_size(data.len() as u64);
        }
        header.set_cksum();
        let mut bytes = [header.as_bytes(), data.unwrap_or_default()].concat();
        bytes.resize(bytes.len().next_multiple_of(512), 0);
        bytes
    };
    let data = entry(0, "set/a.txt", Some(fill("$S\n$W\n").as_bytes()));
    for first in [Vec::new(), entry(b'V', "Backup 3", None), entry(b'D', "set/", Some(b"Ya.txt\0\0"))] {
        let summary = check(&[first, data.clone(), vec![0; 1024]].concat()[..]);
        assert_eq!((summary.verdict(), summary.records, summary.skipped_members), (Verdict::Invalid, 2, Vec::new()));
    }
}

#[test]
fn a_content_xml_does_not_make_a_spreadsheet() {
    let grids = fill("$S\n");
    assert_eq!(check(&zip(&[("content.xml", b"<a><b/></a>"), ("a.txt", grids.as_bytes())])[..]).records, 1);
    let workbook = zip(&[("mimetype", b""), ("content.xml", b""), ("META-INF/manifest.xml", b"")]);
    assert!(says(&check(&workbook[..]), "spreadsheet"));
}

#[test]
fn a_table_with_a_log_fails_once() {
    for (log, format) in
        [("_delta_log/0#.json", "Delta Lake"), (".hoodie/#", "Hudi"), ("metadata/v#.metadata.json", "Iceberg")]
    {
        let [first, second] = ["1", "2"].map(|number| format!("set/{}", log.replace('#', number)));
        let archive = tar(&[(&first, "{}"), (&second, "{}"), ("set/part-0.txt", "$S\n")]);
        let only_parts = options(|it| it.include = vec!["*.txt".to_owned()]);
        let summary = validate([Input::reader("in", &archive[..])], &only_parts, &mut ()).unwrap();
        assert!(says(&summary, format) && summary.errors.len() == 1, "{summary:?}");
        assert_eq!(summary.errors[0].file.as_deref(), Some("in/set"));
    }
}

#[test]
fn a_zip_that_claims_too_much_is_refused_at_once() {
    let members = 1_000_001_u64.to_le_bytes();
    let zip64_end = [&b"PK\x06\x06"[..], &44_u64.to_le_bytes(), &[0; 12], &members, &members, &[0; 16]].concat();
    let ends = [&b"PK\x03\x04"[..], &zip64_end, b"PK\x06\x07", &[0; 16], b"PK\x05\x06", &[0; 18]].concat();
    assert!(says(&check(&ends[..]), "limit of 1,000,000"));

    let mut overlapping = zip(&[("a.txt", fill("$S\n").as_bytes())]);
    let compressed_size = memchr::memmem::find(&overlapping, b"PK\x01\x02").unwrap() + 20;
    overlapping[compressed_size + 2] = 1;
    assert!(says(&check(&overlapping[..]), "claim more bytes"));
}

#[test]
fn a_huge_header_or_window_is_past_a_limit() {
    assert!(says(&check(&tar(&[(&"a".repeat(1 << 20), "$S\n")])[..]), "limit of 1 MiB"));
    let zstd_with_window_of_a_terabyte = b"\x28\xB5\x2F\xFD\0\xF0\x01\0\0";
    assert!(says(&check(&zstd_with_window_of_a_terabyte[..]), "larger window"));
}
