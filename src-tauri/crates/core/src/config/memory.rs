//! What is slow to make, kept for as long as the process runs.

use crate::Result;
use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Has one value of each type that a feature asks for.
#[derive(Default)]
pub struct Memory(Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>);

impl Memory {
    pub fn of<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let mut values = locked(&self.0);
        let value = values.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default()));
        value.clone().downcast().expect("it is kept under its own type")
    }
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A value, for as long as its key is the one asked for.
pub struct Kept<K, T>(Mutex<Option<(K, Arc<T>)>>);

impl<K, T> Default for Kept<K, T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<K: PartialEq, T> Kept<K, T> {
    /// Callers that come meanwhile wait for `make`, rather than make it too.
    pub fn get(&self, key: K, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        self.renew(key, |_| make())
    }

    /// Like [`Self::get`], where `make` can use the outdated value.
    pub fn renew(&self, key: K, make: impl FnOnce(Option<Arc<T>>) -> Result<T>) -> Result<Arc<T>> {
        let mut kept = locked(&self.0);
        let value = match kept.take() {
            Some((known, same)) if known == key => same,
            outdated => Arc::new(make(outdated.map(|(_, value)| value))?),
        };
        Ok(kept.insert((key, value)).1.clone())
    }
}
