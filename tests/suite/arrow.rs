//! Arrow's files and streams, as pyarrow and polars write them.

use sudoku_check::Options;

use crate::support::columnar::{fixture, split, survives_damage, try_split};
use crate::support::containers::Container;
use crate::support::{divided, gist, json, one_answer, options};

const FILES: [(&str, &str); 5] = [
    ("types.arrows", "20 records; 3:repeats; 11:missing-grid"),
    ("types-lz4.arrow", "20 records; 3:repeats; 11:missing-grid"),
    ("chat-zstd.arrows", "20 records; 3:repeats"),
    ("polars.arrow", "20 records; 3:repeats"),
    ("deltas.arrows", "20 records; 3:repeats"),
];

fn message(file: &[u8]) -> String {
    json(file, &Options::default())["summary"]["errors"][0]["message"].as_str().unwrap().to_owned()
}

#[test]
fn every_layout_of_a_column_is_read() {
    for (name, expected) in FILES {
        let report = one_answer(&fixture(name), &Options::default(), &[1, 5, 9]);
        let input = &report["summary"]["inputs"][0];
        assert_eq!(gist(&report), expected, "{name}");
        assert!(input["format"] == "arrow" && input["puzzle_column"].is_null() == (name == "deltas.arrows"), "{input}");
        assert_eq!(report["summary"]["hints"], serde_json::json!([]), "{name}");
        for container in [Container::Gzip, Container::Zip] {
            assert_eq!(gist(&json(container.pack(&fixture(name)), &Options::default())), expected, "{name}");
        }
    }
}

#[test]
fn a_split_has_every_column_of_its_records() {
    for (name, expected) in FILES {
        let file = fixture(name);
        let (valid, invalid, summary) = split(&[&file], &Options::default());
        assert!(split(&[&file], &divided(&Options::default(), 3, 2)).0 == valid && valid[..4] == file[..4], "{name}");
        assert_eq!(gist(&json(&valid, &Options::default())), format!("{} records", summary.valid), "{name}");
        let renumbered = expected.replace("20", &summary.invalid.to_string()).replace("3:", "1:").replace("11:", "2:");
        assert_eq!(gist(&json(&invalid, &Options::default())), renumbered, "{name}");
    }
    // A copy of a file with dictionaries shares them, and each of its records is a duplicate.
    let (file, duplicates) = (fixture("types-lz4.arrow"), options(|options| options.duplicates = true));
    let (_, invalid, _) = split(&[&file, &file], &duplicates);
    for column in ["id", "level", "price", "large", "flag", "tags", "data.rank"] {
        let ids = |file: &[u8]| {
            let all = options(|it| (it.id, it.clues) = (column.parse().ok(), Some(0..=0)));
            json(file, &all)["findings"].as_array().unwrap().iter().map(|it| it["id"].clone()).collect::<Vec<_>>()
        };
        assert!(ids(&file).len() == 20 && ids(&invalid).ends_with(&ids(&file)), "{column}");
    }
    assert_eq!(json(&file, &Options::default())["findings"][0]["id"], "00000000-0000-0000-0000-000000000002");
}

#[test]
fn a_column_of_a_type_that_is_not_read_is_named() {
    let file = fixture("run-ends.arrows");
    let report = json(&file, &Options::default());
    assert!(
        gist(&report) == "20 records; 3:repeats" && report["summary"]["inputs"][0]["unchecked_columns"][0] == "runs"
    );
    let chosen = json(&file, &options(|options| options.solution = "runs".parse().ok()));
    assert_eq!(gist(&chosen), "0 records; unsupported");
    assert!(try_split(&[&file], &Options::default()).unwrap_err().message.contains("run-end"));
}

#[test]
fn a_stream_that_breaks_off_is_checked_up_to_there() {
    let stream = fixture("chat-zstd.arrows");
    assert_eq!(gist(&json(&stream[..stream.len() - 100], &Options::default())), "16 records; 3:repeats; corrupt");
    assert!(message(&stream[..stream.len() - 8]).contains("truncated"));
    let packed = Container::Gzip.pack(&stream);
    assert!(message(&packed[..packed.len() - 100]).contains("gzip"));
}

#[test]
fn files_that_were_joined_are_refused() {
    for (name, _) in FILES {
        assert!(message(&fixture(name).repeat(2)).contains("joined"), "{name}");
    }
}

#[test]
fn damage_never_loses_a_record_in_silence() {
    for (name, _) in FILES {
        survives_damage(&fixture(name), 20, 29);
    }
}

#[test]
fn no_changed_bit_in_a_batchs_header_hides_the_batch() {
    let file = fixture("types.arrows");
    const SECOND_BATCH: usize = 5776;
    assert!(file[SECOND_BATCH..].starts_with(&[0xFF; 4]), "no message starts there");
    for (at, bit) in (SECOND_BATCH..SECOND_BATCH + 80).flat_map(|at| [(at, 0x01), (at, 0x08), (at, 0x40)]) {
        let mut changed = file.clone();
        changed[at] ^= bit;
        let summary = &json(changed, &Options::default())["summary"];
        assert!(summary["complete"] == false || summary["records"] == 20, "at {at}, bit {bit}");
    }
}

#[test]
fn no_length_that_is_zeroed_hides_a_batch() {
    let file = fixture("deltas.arrows");
    for at in (0..file.len()).step_by(8).filter(|&at| file[at..].starts_with(&8_u64.to_le_bytes())) {
        let mut changed = file.clone();
        changed[at] = 0;
        let summary = &json(changed, &Options::default())["summary"];
        assert!(summary["complete"] == false || summary["records"] == 20, "at {at}");
    }
}
