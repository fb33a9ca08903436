//! Containers are read as their formats allow, and what cannot be read is refused by name.

mod archives;
#[cfg(all(feature = "cli", unix))]
mod inner_paths;

use std::io::{self, Read};

use sudoku_check::{Event, Input, InputFormat, Options, Summary, Validator, Verdict, validate};

use crate::support::containers::{Container, utf16, zip};
use crate::support::grids::fill;

fn check(reader: impl Read + Send) -> Summary {
    validate([Input::reader("in", reader)], &Options::default(), &mut ()).unwrap()
}

fn says(summary: &Summary, words: &str) -> bool {
    summary.errors.iter().any(|error| error.message.contains(words))
}

#[test]
fn compressed_data_may_end_in_zeros_and_nothing_else() {
    for (container, name) in [(Container::Gzip, "gzip"), (Container::Bzip2, "bzip2"), (Container::Zstd, "zstd")] {
        let packed = container.pack(fill("$S\n$T\n").as_bytes());
        let with_tail = |tail: &[u8]| check(&[&packed, tail].concat()[..]);
        for zeros in [1, 9, 512, 300_000] {
            let summary = with_tail(&vec![0; zeros]);
            assert_eq!((summary.verdict(), summary.records), (Verdict::Valid, 2), "{name}");
        }
        let second_file = [&[0; 512], &packed[..]].concat();
        for tail in [b"\n".to_vec(), b"\0\0\0x".to_vec(), fill("$W\n").into_bytes(), second_file] {
            assert!(says(&with_tail(&tail), name), "{name}");
        }
    }
    let padded_xz = [Container::Xz.pack(fill("$S\n").as_bytes()), vec![0; 512]].concat();
    assert_eq!(check(&padded_xz[..]).verdict(), Verdict::Valid);
}

#[test]
fn an_interrupted_read_is_tried_again() {
    struct Interrupted<'a>(&'a [u8], bool);
    impl Read for Interrupted<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.1 = !self.1;
            if self.1 { Err(io::ErrorKind::Interrupted.into()) } else { (&mut self.0).take(7).read(buffer) }
        }
    }
    for container in Container::ALL {
        let summary = check(Interrupted(&container.pack(fill("$S\n$T\n").as_bytes()), false));
        assert_eq!((summary.verdict(), summary.records), (Verdict::Valid, 2), "{container:?}");
    }
}

#[test]
fn encrypted_parquet_is_told_from_a_header() {
    for start in [&b"PARE\x15\x04"[..], b"PARE\x2e\0\0\0nonce", b"PARE\n\x01\0\0"] {
        assert!(says(&check(start), "encrypted"));
    }
    assert_eq!(check(fill("PARENT,solution\n1,$S\n").as_bytes()).verdict(), Verdict::Valid);
}

#[test]
fn xml_is_told_from_text_that_starts_with_a_tag() {
    for xml in [
        "<?xml version=\"1.0\"?>\n<a>\n$S\n</a>",
        "<!-- A bank -->\n<a>\n$S\n</a>",
        "<bank>\n  <game data=\"$S\"/>\n</bank>",
        "<bank><game><grid>$S</grid></game></bank>",
        "<game level='easy'>\n$S\n</game>",
    ] {
        let xml = fill(xml);
        let marked = format!("\u{FEFF} \r\n{xml}");
        for bytes in [xml.as_bytes(), marked.as_bytes(), &utf16(&xml, u16::to_le_bytes)] {
            let summary = check(bytes);
            assert_eq!((summary.verdict(), summary.inputs[0].format), (Verdict::Valid, InputFormat::Labelled), "{xml}");
        }
    }
    for text in [
        "<answer>$S</answer>\n",
        "<think>\n<step>Row 1</step>\n</think>\n$S\n",
        "<output><answer>$S</answer></output>\n",
        "<puzzle> <solution>\n$P $S\n",
    ] {
        assert_eq!(check(fill(text).as_bytes()).inputs[0].format, InputFormat::Table, "{text}");
    }
}

#[test]
fn an_xml_member_is_checked_only_if_it_has_grids() {
    let with = |xml: &str| check(&zip(&[("a.txt", fill("$S").as_bytes()), ("b.xml", fill(xml).as_bytes())])[..]);
    assert_eq!(with("<?xml version=\"1.0\"?><about year=\"2024\"/>").skipped_members, ["in/b.xml"]);
    assert_eq!(with("<?xml version=\"1.0\"?><game data=\"$W\"/>").invalid, 1);
}

#[test]
fn hidden_members_are_named_and_litter_is_not() {
    let (good, bad) = (fill("$S"), fill("$W"));
    let hidden = [".b.txt", "set/.cache/b.txt", ".gitignore", "__MACOSX/._a.txt", "set/.DS_Store", ".git/HEAD"];
    let members: Vec<_> =
        hidden.map(|name| (name, bad.as_bytes())).into_iter().chain([("a", good.as_bytes())]).collect();
    let summary = check(&zip(&members)[..]);
    assert_eq!(summary.verdict(), Verdict::Valid);
    assert_eq!(summary.skipped_members, ["in/.b.txt", "in/set/.cache/b.txt", "in/.gitignore"]);
}

#[test]
fn an_archive_that_changes_size_is_no_proof() {
    let text = fill("$S\n");
    let bytes = zip(&[("a.txt", text.as_bytes()), ("b.txt", text.as_bytes())]);
    for length in [10, bytes.len() - 1, bytes.len() + 1] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &bytes).unwrap();
        let resize = |event: Event<'_>| {
            if matches!(event, Event::Reading { .. }) {
                file.as_file().set_len(length as u64).unwrap();
            }
        };
        let summary = Validator::new(&Options::default()).on_event(resize).run([Input::path(&file)], &mut ()).unwrap();
        assert!(says(&summary, "changed size") && !says(&summary, "corrupt"), "{summary:?}");
    }
}

#[test]
#[cfg(all(feature = "cli", unix))]
#[ignore = "needs python3, sqlite3 and xlsx2csv"]
fn the_advice_to_convert_a_file_works() {
    use crate::support::command::Folder;

    let folder = Folder::with(&[]);
    folder.shell(&fill("sqlite3 bank.db \"create table game(solution text); insert into game values ('$S'), ('$W')\""));
    std::fs::write(folder.path("bank.xlsx"), workbook(&["solution", &fill("$S"), &fill("$W")])).unwrap();
    for file in ["bank.db", "bank.xlsx"] {
        let refusal = folder.run(file);
        refusal.fails_saying("`");
        let advice = refusal.stderr.split('`').nth(1).unwrap();
        let advice = advice.replace("FILE", file).replace("TABLE", "game");
        let outcome = folder.shell(&format!("{advice} && check {}", advice.rsplit(' ').next().unwrap()));
        assert!(outcome.stdout.contains("2 records: 1 valid, 1 invalid"), "{file}: {}", outcome.stderr);
    }

    /// An Excel workbook with one column of text.
    fn workbook(cells: &[&str]) -> Vec<u8> {
        const SCHEMAS: &str = "http://schemas.openxmlformats.org";
        let row = |(n, text)| format!("<row r='{n}'><c r='A{n}' t='inlineStr'><is><t>{text}</t></is></c></row>");
        let rows: String = (1..).zip(cells).map(row).collect();
        let (main, links) =
            (format!("{SCHEMAS}/spreadsheetml/2006/main"), format!("{SCHEMAS}/officeDocument/2006/relationships"));
        let kind = "application/vnd.openxmlformats-officedocument.spreadsheetml";
        let types = format!(
            "<Types xmlns='{SCHEMAS}/package/2006/content-types'>\
             <Override PartName='/xl/workbook.xml' ContentType='{kind}.sheet.main+xml'/>\
             <Override PartName='/xl/worksheets/sheet1.xml' ContentType='{kind}.worksheet+xml'/></Types>"
        );
        let book = format!(
            "<workbook xmlns='{main}' xmlns:r='{links}'><sheets><sheet name='a' sheetId='1' r:id='rId1'/></sheets></workbook>"
        );
        let book_links = format!(
            "<Relationships xmlns='{SCHEMAS}/package/2006/relationships'>\
             <Relationship Id='rId1' Type='{links}/worksheet' Target='worksheets/sheet1.xml'/></Relationships>"
        );
        let sheet = format!("<worksheet xmlns='{main}'><sheetData>{rows}</sheetData></worksheet>");
        zip(&[
            ("[Content_Types].xml", types.as_bytes()),
            ("xl/workbook.xml", book.as_bytes()),
            ("xl/_rels/workbook.xml.rels", book_links.as_bytes()),
            ("xl/worksheets/sheet1.xml", sheet.as_bytes()),
        ])
    }
}

fn tar(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, template) in members {
        let (mut header, data) = (tar::Header::new_gnu(), fill(template));
        header.set_size(data.len() as u64);
        archive.append_data(&mut header, name, data.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap()
}

#[test]
fn a_tar_is_read_by_the_rules_of_a_zip() {
    let (long, large) = (format!("{}b.csv", "deep/".repeat(40)), "$S\n".repeat(4096));
    let members =
        [("BM", "$S\n"), ("README", "$W"), (".git/x", "$W"), (".a", &large), (&long, "$S\n$W"), ("c", &large)];
    let filled = members.map(|(name, template)| (name, fill(template)));
    let expected = check(&zip(&filled.each_ref().map(|(name, data)| (*name, data.as_bytes())))[..]);
    assert_eq!((expected.records, expected.invalid, expected.complete), (4099, 1, true));
    assert_eq!(check(&tar(&members)[..]), expected);
    for container in [Container::Gzip, Container::Zstd, Container::Xz, Container::Bzip2] {
        assert_eq!(check(&container.pack(&tar(&members))[..]), expected);
    }
}

#[test]
fn a_tar_cut_anywhere_fails_and_its_tail_is_no_finding() {
    let whole = tar(&[("a.txt", "$S\n$T\n"), ("README", "Hello"), (&"b".repeat(120), "$S\n$T\n")]);
    assert_eq!(check(&whole[..]).verdict(), Verdict::Valid);
    for length in 0..whole.len() {
        let summary = check(&whole[..length]);
        assert_eq!((summary.verdict(), summary.invalid), (Verdict::Failed, 0), "cut to {length}");
        assert!(length < 263 || says(&summary, "truncated"), "cut to {length}: {summary:?}");
    }
}

#[test]
fn nothing_hides_behind_the_end_of_a_tar() {
    let (good, bad) = (tar(&[("a.txt", "$S\n")]), tar(&[("b.txt", "$W\n")]));
    assert_eq!(check(&[&good[..], &[0; 9000]].concat()[..]).verdict(), Verdict::Valid);
    for tail in [bad, fill("$W").into_bytes()] {
        assert!(says(&check(&[&good[..], &tail].concat()[..]), "end marker"));
    }
    let mut packed = Container::Gzip.pack_stream(&good);
    *packed.last_mut().unwrap() ^= 1;
    assert!(says(&check(&packed[..]), "gzip"));
}

#[test]
fn a_zip_of_arrays_is_one_dataset() {
    let summary = check(&zip(&[("a.npy", b"\x93NUMPY"), ("b.npy", b"\x93NUMPY")])[..]);
    let failed: Vec<_> = summary.errors.iter().map(|error| error.file.as_deref()).collect();
    assert_eq!(failed, [Some("in")]);
}
