//! Taking a mutex.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Our mutexes guard only values that a panic leaves usable.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
