//! Keeping a value until what it was made from has changed.

use std::hash::Hash;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quick_cache::{Equivalent, Weighter};

use super::error::Result;

/// A value with its basis: the versions of all that it depends on.
pub struct Entry<Basis, Value> {
    pub basis: Basis,
    pub value: Value,
    made_at: Instant,
    took: Duration,
}

impl<Basis, Value> Entry<Basis, Value> {
    pub fn age(&self) -> Duration {
        self.made_at.elapsed()
    }

    /// Keeping an outdated value while this holds bounds the share of the time that goes into making it, at a twentieth.
    pub fn is_too_costly_to_remake(&self) -> bool {
        self.age() < 20 * self.took
    }
}

pub type Kept<Basis, Value> = Arc<Entry<Basis, Value>>;

pub struct Cache<Key, Basis, Value>(quick_cache::sync::Cache<Key, Kept<Basis, Value>, Weight<Value>>);

#[derive(Clone)]
struct Weight<Value>(fn(&Value) -> u64);

impl<Key, Basis, Value> Weighter<Key, Kept<Basis, Value>> for Weight<Value> {
    fn weight(&self, _: &Key, entry: &Kept<Basis, Value>) -> u64 {
        self.0(&entry.value)
    }
}

impl<Key: Hash + Eq, Basis, Value: Clone> Cache<Key, Basis, Value> {
    pub fn new(capacity: usize) -> Self {
        Self::weighted(capacity, capacity as u64, |_| 1)
    }

    /// For values of very different sizes. No value may weigh more than `total` shared among `expected` / 32 shards.
    pub fn weighted(expected: usize, total: u64, weight: fn(&Value) -> u64) -> Self {
        // With room for just one, the library keeps none.
        Self(quick_cache::sync::Cache::with_weighter(expected, total.max(2), Weight(weight)))
    }

    /// The value for exactly this basis. `make` gets the outdated entry, if there is one, and may build on it.
    pub async fn get<Making: Future<Output = Result<Value>>>(
        &self,
        key: &Key,
        basis: Basis,
        make: impl FnOnce(Option<Kept<Basis, Value>>) -> Making,
    ) -> Result<Value>
    where
        Key: Clone,
        Basis: PartialEq,
    {
        self.get_if(key, basis, |entry, basis| entry.basis == *basis, make).await
    }

    /// As `get`, where `serves` decides whether an entry is good enough for the basis.
    /// Of the callers that find none that is, one makes the value and the others wait for it.
    pub async fn get_if<
        Name: Hash + Equivalent<Key> + ToOwned<Owned = Key> + ?Sized,
        Making: Future<Output = Result<Value>>,
    >(
        &self,
        key: &Name,
        basis: Basis,
        serves: impl Fn(&Entry<Basis, Value>, &Basis) -> bool,
        make: impl FnOnce(Option<Kept<Basis, Value>>) -> Making,
    ) -> Result<Value> {
        let mut outdated = None;
        loop {
            match self.0.get_value_or_guard_async(key).await {
                Ok(entry) if serves(&entry, &basis) => return Ok(entry.value.clone()),
                Ok(entry) => {
                    self.0.remove_if(key, |current| Arc::ptr_eq(current, &entry));
                    outdated = Some(entry);
                }
                Err(place) => {
                    // Boxed, so that a caller who finds a value does not pay for the size of this future.
                    let (started, value) = (Instant::now(), Box::pin(make(outdated)).await?);
                    let entry = Entry {
                        basis,
                        value: value.clone(),
                        made_at: Instant::now(),
                        took: started.elapsed(),
                    };
                    let _ = place.insert(Arc::new(entry));
                    return Ok(value);
                }
            }
        }
    }

    pub fn clear(&self) {
        self.0.clear();
    }
}

impl<Key: Hash + Eq + Clone, Value: Clone> Cache<Key, (), Value> {
    /// For a thread that may block, and a value that depends on its key alone.
    pub fn get_blocking(&self, key: &Key, make: impl FnOnce() -> Result<Value>) -> Result<Value> {
        let entry =
            |value| Arc::new(Entry { basis: (), value, made_at: Instant::now(), took: Duration::ZERO });
        Ok(self.0.get_or_insert_with(key, || make().map(entry))?.value.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_value_is_made_once_for_each_basis_and_can_build_on_the_last() {
        let cache = Cache::<(), u8, u32>::new(1);
        let count = |basis| {
            cache.get(&(), basis, |last| async move {
                tokio::task::yield_now().await;
                Ok(last.map_or(1, |last| last.value + 1))
            })
        };
        assert_eq!(tokio::try_join!(count(7), count(7)).unwrap(), (1, 1));
        assert_eq!([count(8).await.unwrap(), count(8).await.unwrap()], [2, 2]);
    }
}
