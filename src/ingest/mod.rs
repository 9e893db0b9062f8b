//! What all uploads share: streaming a file in chunks, its report, and the record of what it changed.

pub mod chunks;
pub mod receipt;
pub mod report;
pub mod request;
pub mod sql;

pub use self::chunks::{Chunks, Upload};
pub use self::report::{Saved, UploadReport};
pub use self::request::{Batch, File, Form, receive};
pub use self::sql::{Effect, Undone, UploadId, UploadKind};
