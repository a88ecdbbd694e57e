//! A value that is made when first wanted, by work that can fail and that runs on rayon.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use crate::error::Error;
use crate::progress::Control;

/// How often a thread that waits for another's work asks whether it should stop.
const PATIENCE: Duration = Duration::from_millis(20);

pub(super) struct Lazy<T> {
    /// Some values are very large, and a short run would pay for each page of stack they crossed.
    value: OnceLock<Box<T>>,
    is_being_made: Mutex<bool>,
    has_ended: Condvar,
    /// The most milliseconds that have proved too few to make the value in.
    too_few_millis: AtomicU64,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self {
            value: OnceLock::new(),
            is_being_made: Mutex::new(false),
            has_ended: Condvar::new(),
            too_few_millis: AtomicU64::new(0),
        }
    }
}

impl<T> Lazy<T> {
    pub fn ready(value: T) -> Self {
        Self { value: Box::new(value).into(), ..Self::default() }
    }

    #[inline]
    pub fn get(&self) -> Option<&T> {
        self.value.get().map(Box::as_ref)
    }

    /// After a failure, the next call tries again. `control` bounds the wait for another thread.
    #[inline]
    pub fn get_or_make(
        &self,
        control: Control,
        make: impl FnOnce() -> Result<T, Error>,
    ) -> Result<&T, Error> {
        if let Some(value) = self.get() {
            return Ok(value);
        }
        // One of rayon's threads must not wait: the maker may be further up its own stack.
        let _turn =
            rayon::current_thread_index().is_none().then(|| self.take_turn(control)).transpose()?;
        match self.get() {
            Some(value) => Ok(value),
            None => make().map(|value| self.value.get_or_init(|| Box::new(value)).as_ref()),
        }
    }

    /// Whether the making has been cut short by a deadline.
    pub fn has_run_out_of_time(&self) -> bool {
        self.too_few_millis.load(Relaxed) > 0
    }

    /// [`get_or_make`](Self::get_or_make), or `None` if it is stopped. Work that has run out of time
    /// once must not take all the time of every later board, so it is tried again only with twice as much.
    pub fn get_if_in_time(
        &self,
        control: Control,
        make: impl FnOnce() -> Result<T, Error>,
    ) -> Result<Option<&T>, Error> {
        if let Some(value) = self.get() {
            return Ok(Some(value));
        }
        let millis = control.time_left().map_or(u64::MAX, |left| left.as_millis() as u64 + 1);
        if millis <= self.too_few_millis.load(Relaxed).saturating_mul(2) {
            return Ok(None);
        }
        match self.get_or_make(control, make) {
            Err(Error::Cancelled) => {
                if !control.without_deadline().is_stopped() {
                    self.too_few_millis.fetch_max(millis, Relaxed);
                }
                Ok(None)
            }
            made => made.map(Some),
        }
    }

    fn take_turn(&self, control: Control) -> Result<Turn<'_, T>, Error> {
        let mut is_being_made = self.is_being_made.lock().unwrap_or_else(PoisonError::into_inner);
        while *is_being_made {
            control.go_on()?;
            let woken = self.has_ended.wait_timeout(is_being_made, PATIENCE);
            is_being_made = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        *is_being_made = true;
        Ok(Turn(self))
    }
}

/// One thread's turn at making the value.
struct Turn<'a, T>(&'a Lazy<T>);

impl<T> Drop for Turn<'_, T> {
    fn drop(&mut self) {
        *self.0.is_being_made.lock().unwrap_or_else(PoisonError::into_inner) = false;
        self.0.has_ended.notify_all();
    }
}
