//! From the paths on a command line to inputs.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::args::MachineArgs;
use super::output::{Output, stderr_path, stdout_path};
use super::status::Failure;
use crate::Input;

const STANDARD_INPUT: &str = "-";

/// `files`, or standard input if there are none. `None` if that is a terminal, so that there is nothing to read.
pub fn or_standard_input(files: &[PathBuf]) -> Option<Vec<PathBuf>> {
    if !files.is_empty() {
        return Some(files.to_vec());
    }
    if io::stdin().is_terminal() { None } else { Some(vec![STANDARD_INPUT.into()]) }
}

pub fn refuse_second_standard_input(paths: impl Iterator<Item = impl AsRef<Path>>) -> Result<(), Failure> {
    if paths.filter(|path| path.as_ref() == Path::new(STANDARD_INPUT)).count() > 1 {
        return Err(Failure::Message("standard input (-) can be read only once".to_owned()));
    }
    Ok(())
}

/// Makes inputs of paths. A folder or a pattern leaves out the run's own outputs.
pub struct Opener {
    own_files: Vec<PathBuf>,
    may_map: bool,
}

impl Opener {
    pub fn new<'a>(outputs: impl Iterator<Item = &'a Output>, machine: &MachineArgs) -> Opener {
        // The shell may have sent these two into a folder that is read.
        let standard = [stdout_path(), stderr_path()].into_iter().flatten();
        let own_files = outputs.flat_map(Output::paths).map(PathBuf::from).chain(standard).collect();
        Opener { own_files, may_map: !machine.no_mmap }
    }

    pub fn input<'a>(&self, path: &Path) -> Input<'a> {
        let input =
            if path == Path::new(STANDARD_INPUT) { Input::stdin() } else { Input::path(path).except(&self.own_files) };
        if self.may_map { input.mapped() } else { input }
    }
}
