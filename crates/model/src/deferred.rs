//! A result that is worked out once, by the first thread that asks for it.

use std::fmt;
use std::sync::{Arc, LazyLock};

type Work<T> = Box<dyn FnOnce() -> T + Send>;

/// Its clones share the result, so an idle thread can be given one and get ahead.
pub struct Deferred<T>(Arc<LazyLock<T, Work<T>>>);

impl<T> Deferred<T> {
    pub fn new(work: impl FnOnce() -> T + Send + 'static) -> Deferred<T> {
        Deferred(Arc::new(LazyLock::new(Box::new(work))))
    }

    /// Does the work, or waits for the thread that is doing it. If the work panicked there, this panics too.
    pub fn get(&self) -> &T {
        &self.0
    }
}

impl<T> Clone for Deferred<T> {
    fn clone(&self) -> Deferred<T> {
        Deferred(self.0.clone())
    }
}

impl<T: Default + 'static> Default for Deferred<T> {
    fn default() -> Deferred<T> {
        Deferred::new(T::default)
    }
}

impl<T: fmt::Debug> fmt::Debug for Deferred<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
