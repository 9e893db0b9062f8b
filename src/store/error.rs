//! What can go wrong in the database, sorted by what a caller can do about it.

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Trying again later may work.
    #[error("the database is unavailable: {0}")]
    Unavailable(sqlx::Error),
    #[error("the database's disk is full")]
    DiskFull,
    /// Postgres cannot hold a value, such as a text with NUL.
    #[error("{0}")]
    UnstorableValue(String),
    #[error("a key is already stored")]
    Duplicate,
    #[error("a row refers to one that has been deleted")]
    Orphan,
    #[error(transparent)]
    Other(sqlx::Error),
}

impl Error {
    /// Is the fault in the moment, not in the work?
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Unavailable(_) | Self::DiskFull)
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error::{Database, Io, PoolClosed, PoolTimedOut, Protocol, Tls};
        // The codes are those of Appendix A of the PostgreSQL manual.
        match &error {
            Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed => Self::Unavailable(error),
            Database(refusal) => match refusal.code().as_deref().unwrap_or_default() {
                "53100" => Self::DiskFull,
                "23505" => Self::Duplicate,
                "23503" => Self::Orphan,
                "22021" | "22P05" => Self::UnstorableValue("a text holds a NUL character: remove it".into()),
                "22008" => Self::UnstorableValue("a time is out of range: use years 1 to 9999".into()),
                "3D000" | "55000" | "25006" | "25P03" => Self::Unavailable(error),
                code if ["08", "28", "40", "53", "57", "58"].iter().any(|class| code.starts_with(class)) => {
                    Self::Unavailable(error)
                }
                _ => Self::Other(error),
            },
            _ => Self::Other(error),
        }
    }
}

/// For a stored value that does not read as the type that wrote it.
pub(super) fn undecodable(error: impl Into<sqlx::error::BoxDynError>) -> sqlx::Error {
    sqlx::Error::Decode(error.into())
}
