//! Making API keys, and knowing them without a trip to the database.

pub mod sql;

use std::sync::Arc;
use std::time::Duration;

use arc_swap::ArcSwap;
use rand::distr::{Alphanumeric, SampleString};
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use self::sql::{KeyHash, Scope};
use crate::runtime::changes::POLL_EVERY;
use crate::runtime::{Again, Database, Result, Runtime};

/// About 238 bits.
const RANDOM_CHARACTERS: usize = 40;

/// Every server has seen a change of keys after this long, even one that hears no notices.
pub const SPREAD: Duration = POLL_EVERY.saturating_add(Duration::from_millis(300));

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

    /// The stored keys, kept current from now on, and an admin key that is this process's alone.
    pub async fn follow(runtime: &Runtime, admin_key: Option<&str>) -> Result<Self> {
        let (keyring, own) = (Self::default(), admin_key.map(hash));
        let state = (keyring.clone(), runtime.db.clone());
        keyring.read(&runtime.db, own).await?;
        runtime.tasks.follow(
            "reading the keys",
            &state,
            |progress| progress.keys_version,
            move |(keyring, db)| async move { keyring.read(&db, own).await.map(|()| Again::OnChange) },
        );
        Ok(keyring)
    }

    async fn read(&self, db: &Database, own: Option<KeyHash>) -> Result<()> {
        let stored = sql::keys(db).await?;
        let stored = stored.iter().map(|key| (key.hash, key.revoked_at.is_none().then_some(key.scope)));
        self.0
            .store(Arc::new(own.map(|hash| (hash, Some(Scope::Admin))).into_iter().chain(stored).collect()));
        Ok(())
    }
}
