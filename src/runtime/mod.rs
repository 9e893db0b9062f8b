//! What every feature stands on. Nothing here imports a feature.

pub mod admission;
pub mod cache;
pub mod changes;
pub mod codes;
pub mod database;
pub mod error;
pub mod lock;
pub mod outbound;
pub mod progress;
pub mod queue;
pub mod tasks;
pub mod workers;

pub use self::admission::Admission;
pub use self::cache::{Cache, Entry, Kept};
pub use self::changes::Changes;
pub(crate) use self::database::mapping::{column_type, from_row, undecodable};
pub use self::database::pool::Database;
pub use self::error::{Error, Result};
pub use self::lock::locked;
pub use self::outbound::client::Fetcher;
pub use self::progress::Progress;
pub use self::queue::job::{Job, JobKind, NewJob, Outcome};
pub use self::queue::sql::add_jobs;
pub use self::tasks::{Again, Tasks};

use self::admission::disk::DiskReserve;

#[derive(Clone)]
pub struct Runtime {
    pub db: Database,
    pub changes: Changes,
    pub admission: Admission,
    pub tasks: Tasks,
    pub fetcher: Fetcher,
}

impl Runtime {
    pub async fn start(db: Database, fetcher: Fetcher, disk_reserve: Option<DiskReserve>) -> Result<Self> {
        let changes = Changes::new(db.clone()).await?;
        let tasks = Tasks::new(changes.clone());
        tasks.spawn(changes.clone().follow());
        Ok(Self { admission: Admission::new(changes.clone(), disk_reserve), db, changes, tasks, fetcher })
    }
}
