//! Locking that ignores poison.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic on another thread is passed on by rayon, so a poisoned lock adds nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
