//! The docs keep up with the command.

use std::collections::BTreeSet;

use crate::support::command::Folder;

fn read(path: &str) -> String {
    std::fs::read_to_string(path).unwrap()
}

#[test]
fn every_flag_is_in_the_docs() {
    let pages: String = std::fs::read_dir("docs")
        .unwrap()
        .filter_map(|page| std::fs::read_to_string(page.unwrap().path()).ok())
        .collect();
    let help: String = ["--help", "score --help", "export --help", "generate --help", "explain --help", "bench --help"]
        .map(|args| Folder::with(&[]).run(args).stdout)
        .concat();
    let (documented, offered) = (flags(&pages), flags(&help));
    assert!(offered.len() > 30);
    assert_eq!(offered.difference(&documented).collect::<Vec<_>>(), [&""; 0]);
}

/// Whole flags, so that `--puzzles-only` does not stand in for `--puzzle`.
fn flags(text: &str) -> BTreeSet<&str> {
    let words = text.split(|letter: char| !letter.is_ascii_lowercase() && letter != '-');
    words.filter(|word| word.starts_with("--") && word.ends_with(char::is_alphabetic)).collect()
}

#[test]
fn the_readme_shows_what_its_first_command_prints() {
    let folder = Folder::with(&[]);
    std::fs::create_dir(folder.path("data")).unwrap();
    std::fs::copy("data/sample.csv", folder.path("data/sample.csv")).unwrap();
    let printed = folder.run("data/sample.csv").stdout;
    assert!(printed.contains("20 records"), "{printed}");
    assert!(read("README.md").replace("\r\n", "\n").contains(&format!("```text\n{printed}```")), "{printed}");
}

#[test]
fn every_page_with_a_rust_example_is_a_doc_test() {
    let pages = std::fs::read_dir("docs").unwrap().map(|page| format!("docs/{}", page.unwrap().file_name().display()));
    let pages = pages.chain(["README.md".to_owned()]).filter(|page| page.ends_with(".md"));
    let with_rust: Vec<String> = pages.filter(|page| read(page).contains("```rust")).collect();
    assert!(!with_rust.is_empty());
    for page in with_rust {
        assert!(read("src/lib.rs").contains(&format!("include_str!(\"../{page}\")")), "src/lib.rs lacks {page}");
    }
}

#[test]
fn the_examples_of_reports_audits_and_scores_show_what_they_print() {
    let (pages, folder) = (
        ["docs/reports.md", "docs/audit.md", "docs/rating.md", "docs/score.md"]
            .map(read)
            .concat()
            .replace("\r\n", "\n"),
        Folder::with(&[]),
    );
    let examples: Vec<&str> = pages.split("```console\n$ sudoku-check ").skip(1).collect();
    assert!(examples.len() > 4);
    for example in examples {
        let (args, shown) = example.split("```").next().unwrap().split_once('\n').unwrap();
        let printed = folder.command(args).current_dir(".").output().unwrap().stdout;
        assert_eq!(String::from_utf8(printed).unwrap(), shown, "{args}");
    }
}

/// The recipes' scripts, and the workflow's check.
#[cfg(unix)]
fn recipes() -> Vec<String> {
    let page = read("docs/recipes.md");
    let scripts = page.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap());
    let steps = page
        .lines()
        .filter_map(|line| line.trim().strip_prefix("- run: "))
        .filter(|step| step.starts_with("sudoku-check"));
    steps.chain(scripts).map(String::from).collect()
}

#[cfg(unix)]
#[test]
#[ignore = "needs bash, GNU parallel, jq and pandas"]
fn every_recipe_runs_and_fails_without_what_it_needs() {
    // What each recipe prints. One that prints nothing has a command after it that looks at its result.
    let expected = [
        ("true", "12 records"),
        ("true", "16 records: 16 valid"),
        ("true", "12 records: 12 valid"),
        ("true", "bad-length"),
        ("true", "\"invalid\": 3"),
        ("check generated.csv --max-findings 0; test $? = 1", "50,000 records: 49,500 valid, 500 invalid"),
    ];
    assert_eq!(recipes().len(), expected.len());
    let root = std::env::current_dir().unwrap();
    for (recipe, (after, expected)) in recipes().iter().zip(expected) {
        let folder = Folder::with(&[("recipe", recipe)]);
        let install =
            format!("ln -s {:?} data; mkdir bin; ln -s {:?} bin", root.join("data"), crate::support::command::PROGRAM);
        let outcome = folder.shell(&format!("{install}; PATH=$PWD/bin:$PATH bash recipe && {{ {after}; }}"));
        assert!(
            outcome.status == 0 && (outcome.stdout.contains(expected) || outcome.stderr.contains(expected)),
            "{recipe}{}{}",
            outcome.stdout,
            outcome.stderr
        );
        for tool in ["sudoku-check", "parallel", "jq", "python3"].into_iter().filter(|tool| recipe.contains(tool)) {
            let hide = format!(
                "mkdir -p without-{tool}; echo 'exit 127' > without-{tool}/{tool}; chmod +x without-{tool}/{tool}"
            );
            let outcome = folder.shell(&format!("{hide}; PATH=$PWD/without-{tool}:$PWD/bin:$PATH bash recipe"));
            assert_ne!(outcome.status, 0, "without {tool}: {recipe}");
        }
    }
}
