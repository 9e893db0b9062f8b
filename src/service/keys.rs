//! Making API keys, and knowing them without a trip to the database.

use std::sync::Arc;

use arc_swap::ArcSwap;
use rand::distr::{Alphanumeric, SampleString};
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::upkeep::FOLLOW_EVERY;
use super::{Result, Service};
pub use crate::store::{KeyHash, Scope};

/// About 238 bits.
const RANDOM_CHARACTERS: usize = 40;

/// Every server has seen a change of keys after this long.
pub const SPREAD: std::time::Duration = FOLLOW_EVERY.saturating_mul(3);

/// The scope is in the key, so that whoever pastes one into a page sees whether it belongs there.
pub fn generate(scope: Scope) -> String {
    format!("ne_{scope}_{}", Alphanumeric.sample_string(&mut rand::rng(), RANDOM_CHARACTERS))
}

pub fn hash(key: &str) -> KeyHash {
    Sha256::digest(key).into()
}

/// The keys as of a moment ago. Cheap to clone.
#[derive(Clone, Default)]
pub struct Keyring(Arc<ArcSwap<FxHashMap<KeyHash, Option<Scope>>>>);

impl Keyring {
    /// Revoked keys count.
    pub fn never_had_a_key(&self) -> bool {
        self.0.load().is_empty()
    }

    /// `None` for an unknown or revoked key.
    pub fn scope(&self, hash: &KeyHash) -> Option<Scope> {
        *self.0.load().get(hash)?
    }
}

impl Service {
    /// The stored keys, kept current from now on, and an admin key that is this process's alone.
    pub async fn follow_keys(&self, admin_key: Option<&str>) -> Result<Keyring> {
        let (keyring, own) = (Keyring::default(), admin_key.map(hash));
        self.read_keys(&keyring, own).await?;
        let followed = keyring.clone();
        self.repeat("following the keys", FOLLOW_EVERY, move |service| {
            let keyring = followed.clone();
            async move { service.read_keys(&keyring, own).await.map(|()| false) }
        });
        Ok(keyring)
    }

    async fn read_keys(&self, keyring: &Keyring, own: Option<KeyHash>) -> Result<()> {
        let stored = self.store.keys().await?;
        let stored = stored.iter().map(|key| (key.hash, key.revoked_at.is_none().then_some(key.scope)));
        let own = own.map(|hash| (hash, Some(Scope::Admin)));
        keyring.0.store(Arc::new(own.into_iter().chain(stored).collect()));
        Ok(())
    }
}
