//! Giving an upload its id, and noting how it ended.

use std::sync::OnceLock;

use tokio::sync::OnceCell;

use super::report::UploadReport;
use super::sql::{self, UploadId, UploadKind};
use crate::runtime::{Database, Error, Result};

const MAX_NAME_BYTES: usize = 255;

/// What the files of one request share. It gets its id with the first record that is saved.
#[derive(Default)]
pub struct Receipt {
    name: OnceLock<String>,
    id: OnceCell<UploadId>,
}

impl Receipt {
    /// The first name stays.
    pub fn name(&self, name: &str) {
        self.name
            .get_or_init(|| name[..name.floor_char_boundary(MAX_NAME_BYTES)].replace(char::is_control, " "));
    }

    pub async fn id(&self, db: &Database, kind: UploadKind) -> Result<UploadId> {
        Ok(*self
            .id
            .get_or_try_init(|| sql::start_upload(db, kind, self.name.get().map(String::as_str)))
            .await?)
    }

    /// It has none until it saves something.
    pub fn given_id(&self) -> Option<UploadId> {
        self.id.get().copied()
    }

    /// Notes how an upload ended, and puts its id in the outcome.
    pub async fn close(&self, db: &Database, outcome: Result<UploadReport>) -> Result<UploadReport> {
        match (self.id.get(), outcome) {
            (Some(&id), Ok(report)) => {
                sql::finish_upload(
                    db,
                    id,
                    [report.inserted, report.updated, report.duplicates, report.rejected],
                )
                .await?;
                Ok(UploadReport { upload: Some(id.0.to_string()), ..report })
            }
            (Some(id), Err(error)) if error.code.status < 500 => Err(Error::new(
                error.code,
                format!("{error}; DELETE /uploads/{} takes back what was saved", id.0),
            )),
            (_, outcome) => outcome,
        }
    }
}
