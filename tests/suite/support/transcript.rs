//! Runs the examples of a page of the docs, and compares what they print with what the page shows.
//!
//! An example stands in a `console` block. Its command starts with `$ `, and goes on while a line ends in `\`. The lines
//! under it are all that it prints, on both streams, except for the line that gives the speed. The commands of one page
//! run in order in one shell, beside a copy of `data/`, so `$ echo $?` shows an exit status.

use std::path::Path;

use super::command::{Folder, Outcome, PROGRAM};

#[derive(Debug, PartialEq)]
pub struct Example {
    pub command: String,
    pub shown: String,
}

/// The text of each block of `page` that is fenced as `language`.
pub fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fence = format!("```{language}\n");
    page.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

pub fn examples(page: &str) -> Vec<Example> {
    let mut examples: Vec<Example> = Vec::new();
    for block in blocks(page, "console") {
        assert!(block.starts_with("$ "), "a console block starts with no command:\n{block}");
        for line in block.split_inclusive('\n') {
            if let Some(command) = line.strip_prefix("$ ") {
                examples.push(Example { command: command.to_owned(), shown: String::new() });
                continue;
            }
            let example = examples.last_mut().unwrap();
            if example.command.ends_with("\\\n") {
                example.command.push_str(line);
            } else {
                example.shown.push_str(line);
            }
        }
    }
    examples
}

/// A folder like the top of a checkout, with the command installed.
pub struct Checkout(Folder);

impl Checkout {
    pub fn new() -> Checkout {
        let folder = Folder::with(&[]);
        let samples = std::env::current_dir().unwrap().join("data");
        assert_eq!(folder.shell(&format!("cp -R '{}' data", samples.display())).status, 0);
        Checkout(folder)
    }

    pub fn shell(&self, script: &str) -> Outcome {
        let programs = Path::new(PROGRAM).parent().unwrap().display();
        self.0.shell(&format!("PATH='{programs}':$PATH\n{script}"))
    }

    /// Runs the examples of `page`, and describes each one that does not print what the page shows.
    pub fn differences(&self, page: &str) -> Vec<String> {
        const END_OF_OUTPUT: char = '\u{1e}';
        let examples = examples(page);
        let mut script = "exec 2>&1\n".to_owned();
        for example in &examples {
            script += &format!("{}status=$?; printf '{END_OF_OUTPUT}'; (exit $status)\n", example.command);
        }
        let printed = self.shell(&script).stdout;
        let outputs: Vec<&str> = printed.split(END_OF_OUTPUT).collect();
        assert_eq!(outputs.len(), examples.len() + 1, "the shell stopped early:\n{printed}");

        let mut differences = Vec::new();
        for (Example { command, shown }, output) in examples.iter().zip(outputs) {
            let output: String = output.split_inclusive('\n').filter(|line| !gives_the_speed(line)).collect();
            if output != *shown {
                differences.push(format!("$ {command}The page shows:\n{shown}The command prints:\n{output}"));
            }
        }
        differences
    }
}

fn gives_the_speed(line: &str) -> bool {
    line.starts_with("checked in ") || line.starts_with("scored in ")
}
