//! Keeps the things that were used last, within a number of bytes.

use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;

const MOST_BYTES: u64 = 256 << 20;
/// About what a puzzle takes with its graph and its searches, before any table.
const BYTES_AT_LEAST: u64 = 256 << 10;

/// Something that holds tables in memory.
pub trait Weighed {
    /// The bytes of those tables. It may grow as the thing is used.
    fn bytes_held(&self) -> u64;
}

/// The values are in order, from the one that was used longest ago.
pub struct Cache<K, V>(Mutex<IndexMap<K, Arc<V>>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Weighed> Cache<K, V> {
    /// The value for `key`, which is made if it is not there. Older ones are dropped to make room.
    pub fn get_or_make<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<Arc<V>, E> {
        let mut values = self.lock();
        let value = match values.shift_remove(&key) {
            Some(value) => value,
            None => Arc::new(make()?),
        };
        let mut bytes = 0;
        let fits = |older: &&Arc<V>| {
            bytes += older.bytes_held() + BYTES_AT_LEAST;
            bytes <= MOST_BYTES
        };
        let dropped = values.len() - values.values().rev().take_while(fits).count();
        values.drain(..dropped);
        values.insert(key, value.clone());
        Ok(value)
    }

    /// The sum of some figure over all the values.
    pub fn sum(&self, figure: impl Fn(&V) -> u64) -> u64 {
        self.lock().values().map(|value| figure(value)).sum()
    }

    fn lock(&self) -> MutexGuard<'_, IndexMap<K, Arc<V>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Weighed for u64 {
        fn bytes_held(&self) -> u64 {
            *self
        }
    }

    /// How many values are made for these keys, if each has this many bytes.
    fn misses(keys: impl IntoIterator<Item = u8>, bytes: u64) -> usize {
        let cache = Cache::default();
        let mut made = 0;
        for key in keys {
            let make = || {
                made += 1;
                Ok::<_, ()>(bytes)
            };
            cache.get_or_make(key, make).unwrap();
            assert!(cache.sum(|&bytes| bytes) <= MOST_BYTES + bytes);
        }
        made
    }

    #[test]
    fn many_small_values_stay_and_the_oldest_large_one_goes() {
        assert_eq!(misses((0..100).cycle().take(1000), 1 << 20), 100);
        assert_eq!(misses([0, 1, 2, 0, 3, 0, 2], 100 << 20), 4);
        assert_eq!(misses([0, 1, 2, 0, 3, 1], 100 << 20), 5);
    }
}
