//! Runs the library's work so that other threads go on, Ctrl-C is heard, and a panic is an exception.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use sudoku_check::ErrorCode;

pyo3::import_exception!(sudoku_check._report, Error);

const TICK: Duration = Duration::from_millis(100);

/// How long cancelled work is given to stop, and to remove its temporary files.
const GRACE: Duration = Duration::from_millis(500);

/// How long some work may take.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Length {
    /// It keeps the GIL, which could take longer to get back.
    Instant,
    /// It ends before anyone could wish to interrupt it.
    Short,
    /// It gets a thread, since Python handles signals only on the calling one.
    Long,
}

struct Shared<F> {
    work: F,
    cancel: AtomicBool,
    is_done: Mutex<bool>,
    done: Condvar,
}

impl<F> Shared<F> {
    fn ends_within(&self, time: Duration) -> bool {
        let waited = self.is_done.lock().map(|is_done| self.done.wait_timeout_while(is_done, time, |it| !*it));
        !matches!(waited, Ok(Ok((is_done, _))) if !*is_done)
    }
}

/// Does `work`, which should stop when its flag is set. An exception from a signal or from `tick`
/// sets it. Work that is stuck, as on a silent pipe, is then left behind with all that it owns.
pub fn call<T: Send + 'static>(
    py: Python<'_>,
    length: Length,
    tick: &mut dyn FnMut() -> PyResult<()>,
    work: impl Fn(&AtomicBool) -> T + Send + Sync + 'static,
) -> PyResult<T> {
    let shared = Arc::new(Shared { work, cancel: false.into(), is_done: false.into(), done: Condvar::new() });
    let theirs = Arc::clone(&shared);
    let run = |shared: &Shared<_>| run_caught(&shared.work, &shared.cancel);
    let start = || {
        std::thread::Builder::new().spawn(move || {
            let outcome = run(&theirs);
            theirs.is_done.lock().into_iter().for_each(|mut is_done| *is_done = true);
            theirs.done.notify_one();
            outcome
        })
    };
    let outcome = match (length == Length::Long).then(start) {
        None if length == Length::Instant => run(&shared),
        // If the system refuses a thread, this one does the work.
        None | Some(Err(_)) => py.detach(|| run(&shared)),
        Some(Ok(thread)) => {
            while !py.detach(|| shared.ends_within(TICK)) {
                if let Err(error) = py.check_signals().and_then(|()| tick()) {
                    shared.cancel.store(true, Relaxed);
                    py.detach(|| shared.ends_within(GRACE).then(|| drop(thread.join())));
                    return Err(error);
                }
            }
            thread.join().flatten()
        }
    };
    outcome.map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        PyRuntimeError::new_err(format!("internal error, please report it: {}", message.unwrap_or("a panic")))
    })
}

fn run_caught<T>(work: &impl Fn(&AtomicBool) -> T, cancel: &AtomicBool) -> Result<T, Box<dyn Any + Send>> {
    catch_unwind(AssertUnwindSafe(|| work(cancel)))
}

pub fn error(error: sudoku_check::Error) -> PyErr {
    let code = serde_json::to_value(error.code).unwrap_or_default();
    Error::new_err((error.to_string(), code.as_str().map(String::from), error.file, error.line))
}

/// To a function of arrays, most failures are the fault of an argument.
pub fn in_memory_error(failure: sudoku_check::Error) -> PyErr {
    if failure.code == ErrorCode::Limit { error(failure) } else { PyValueError::new_err(failure.to_string()) }
}

pub fn to_json(value: &impl serde::Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(|error| PyRuntimeError::new_err(error.to_string()))
}
