//! The docs keep up with the command.

use std::collections::BTreeSet;
use std::path::Path;

use crate::support::command::Folder;

fn read(path: &str) -> String {
    std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

/// The paths of the pages in `folder`.
fn pages_in(folder: &str) -> Vec<String> {
    let names = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".md")).map(|name| format!("{folder}/{name}")).collect()
}

fn all_pages() -> Vec<String> {
    [".", "data", "docs", "docs/guides"].into_iter().flat_map(pages_in).map(|page| page.replace("./", "")).collect()
}

#[test]
fn every_flag_is_in_the_docs() {
    let pages: String = pages_in("docs").iter().map(|page| read(page)).collect();
    let help: String = ["--help", "score --help", "export --help", "generate --help", "explain --help", "bench --help"]
        .map(|args| Folder::with(&[]).run(args).stdout)
        .concat();
    let (documented, offered) = (flags(&pages), flags(&help));
    assert!(offered.len() > 30);
    assert_eq!(offered.difference(&documented).collect::<Vec<_>>(), [&""; 0]);
}

/// Whole flags, so that `--puzzles-only` does not stand in for `--puzzle`.
pub fn flags(text: &str) -> BTreeSet<&str> {
    let words = text.split(|letter: char| !letter.is_ascii_lowercase() && letter != '-');
    words.filter(|word| word.starts_with("--") && word.ends_with(char::is_alphabetic)).collect()
}

#[test]
fn every_page_with_a_rust_example_is_a_doc_test() {
    let with_rust: Vec<String> = all_pages().into_iter().filter(|page| read(page).contains("```rust")).collect();
    assert!(!with_rust.is_empty());
    for page in with_rust {
        assert!(read("src/lib.rs").contains(&format!("include_str!(\"../{page}\")")), "src/lib.rs lacks {page}");
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in all_pages() {
        let text = read(&page);
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone().into() } else { Path::new(&page).with_file_name(file) };
            let has_heading = || anchors(&read(target.to_str().unwrap())).iter().any(|found| found == anchor);
            if !target.exists() || (!anchor.is_empty() && !has_heading()) {
                broken.push(format!("{page}: {link}"));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

/// The anchors that GitHub makes of the headings of `page`.
fn anchors(page: &str) -> Vec<String> {
    let headings = page.lines().filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches('#').trim());
    let is_dropped = |letter: char| !letter.is_alphanumeric() && !"-_".contains(letter);
    headings.map(|heading| heading.to_lowercase().replace(' ', "-").replace(is_dropped, "")).collect()
}

#[cfg(unix)]
mod examples {
    use super::{all_pages, pages_in, read};
    use crate::support::transcript::{Checkout, blocks, examples};

    const RECIPES: &str = "docs/recipes.md";

    #[track_caller]
    fn run_page(checkout: &Checkout, page: &str) {
        let differences = checkout.differences(&read(page));
        assert!(differences.is_empty(), "{page}\n{}", differences.join("\n"));
    }

    #[test]
    fn every_page_shows_what_its_commands_print() {
        for page in all_pages().iter().filter(|page| *page != RECIPES) {
            run_page(&Checkout::new(), page);
        }
    }

    #[test]
    #[ignore = "needs GNU parallel, jq and pandas"]
    fn the_recipes_show_what_they_print() {
        run_page(&Checkout::new(), RECIPES);
    }

    #[test]
    fn the_guides_and_recipes_have_no_command_that_is_not_run() {
        let guides = pages_in("docs/guides");
        assert_eq!(guides.len(), 4);
        for page in guides.iter().map(String::as_str).chain([RECIPES]) {
            let text = read(page);
            assert!(examples(&text).len() > 3, "{page}");
            assert!(["sh", "bash", "shell"].iter().all(|language| blocks(&text, language).is_empty()), "{page}");
        }
    }

    #[test]
    fn the_bank_guide_runs_the_command_of_its_workflow() {
        let page = read("docs/guides/guard-a-bank.md");
        let workflow = blocks(&page, "yaml")[0];
        let input = |name: &str| workflow.lines().find_map(|line| line.trim().strip_prefix(name)).unwrap();
        let command = format!("sudoku-check --format github {} -- {}\n", input("args: "), input("files: "));
        assert!(examples(&page).iter().any(|example| example.command == command), "{command}");
        assert!(workflow.contains(concat!("REPOSITORY@v", env!("CARGO_PKG_VERSION"), "\n")), "{workflow}");
    }

    #[test]
    fn a_page_that_shows_anything_else_fails() {
        let page = "```console\n\
            $ sudoku-check data/train.csv \\\n    --unique\n\
            data/train.csv: comma-separated; puzzles in \"puzzle\", solutions in \"solution\"; skipped the header\n\
            12 records: 12 valid, 0 invalid; 1 line skipped\n\
            $ echo $?\n\
            0\n\
            ```\n";
        let checkout = Checkout::new();
        assert_eq!(checkout.differences(page), [""; 0]);
        for (right, wrong) in [
            ("12 valid", "11 valid"),
            ("comma-separated", "tab-separated"),
            ("12 records: 12 valid, 0 invalid; 1 line skipped\n", ""),
            ("line skipped\n", "line skipped\nand one line more\n"),
            ("\n0\n", "\n1\n"),
            ("--unique", "--no-such-flag"),
            ("$ sudoku-check", "$ no-such-program"),
        ] {
            assert!(!checkout.differences(&page.replace(right, wrong)).is_empty(), "{wrong}");
        }
    }

    #[test]
    fn the_training_set_does_not_leak_and_its_proof_can_fail() {
        let (page, checkout) = ("docs/guides/build-a-training-set.md", Checkout::new());
        run_page(&checkout, page);
        let commands = examples(&read(page)).into_iter().map(|example| example.command);
        let proofs: Vec<String> = commands.filter(|command| command.contains("test.npz --against train.npz")).collect();
        assert_eq!(proofs.len(), 2);
        for proof in &proofs {
            assert_eq!(checkout.shell(proof).status, 0, "{proof}");
        }
        // This test side is in the training side only in disguise.
        let leak = "sudoku-check export -q clean-train.csv --sample 1 --augment 1 --seed 1 | tail -n 1 |
            sudoku-check export -q --columns inputs=puzzle,labels=solution --output-offset 1 -o test.npz";
        assert_eq!(checkout.shell(leak).status, 0);
        assert_eq!(checkout.shell("sudoku-check test.npz --against train.npz --offset 1").status, 0);
        for proof in &proofs {
            assert_eq!(checkout.shell(proof).status, 1, "{proof}");
        }
    }
}
