//! The docs keep up with the command.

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
    let help: String = ["--help", "generate --help", "explain --help", "bench --help"]
        .map(|args| Folder::with(&[]).run(args).stdout)
        .concat();
    let flags: Vec<&str> = help.split([' ', ',', '\n']).filter(|word| word.starts_with("--")).collect();
    assert!(flags.len() > 30);
    for flag in flags {
        assert!(pages.contains(flag), "{flag}");
    }
}

#[test]
fn the_readme_shows_what_its_first_command_prints() {
    let folder = Folder::with(&[]);
    std::fs::create_dir(folder.path("data")).unwrap();
    std::fs::copy("data/sample.csv", folder.path("data/sample.csv")).unwrap();
    assert!(read("README.md").replace("\r\n", "\n").contains(&folder.run("data/sample.csv").stdout));
}
