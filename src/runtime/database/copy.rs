//! Rows in the binary format of COPY, the fastest way into Postgres.

use sqlx::encode::IsNull;
use sqlx::postgres::PgArgumentBuffer;
use sqlx::{Encode, PgConnection, Postgres, Result};

/// The signature, then no flags and no header extension.
const HEADER: &[u8] = b"PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0";

const NULL: i32 = -1;

const END_OF_ROWS: i16 = -1;

const TEXT_OID: i32 = 25;

/// Postgres starts on the first message while the next ones are on their way.
const MESSAGE_BYTES: usize = 1 << 17;

pub struct Rows {
    buffer: PgArgumentBuffer,
    columns: i16,
    statement: String,
    first: Option<String>,
    count: usize,
}

impl Rows {
    pub fn new(table: &str, columns: &str) -> Self {
        let mut buffer = PgArgumentBuffer::default();
        buffer.extend_from_slice(HEADER);
        let statement = format!("COPY {table} ({columns}) FROM STDIN (FORMAT binary)");
        Self {
            first: super::citus::marking_as_written(table),
            buffer,
            columns: columns.split(',').count() as i16,
            statement,
            count: 0,
        }
    }

    /// Starts a row. A value for each column must follow.
    pub fn row(&mut self) -> &mut Self {
        self.count += 1;
        self.buffer.extend_from_slice(&self.columns.to_be_bytes());
        self
    }

    /// Takes the scalar types, whose encoding cannot fail.
    pub fn value<'a>(&mut self, value: impl Encode<'a, Postgres>) -> &mut Self {
        self.sized(|rows| matches!(value.encode_by_ref(&mut rows.buffer), Ok(IsNull::No)))
    }

    /// A `text[]`, null when it is empty.
    pub fn texts(&mut self, texts: &[String]) -> &mut Self {
        self.sized(|rows| {
            if !texts.is_empty() {
                let (dimensions, has_nulls, lower_bound) = (1, 0, 1);
                for word in [dimensions, has_nulls, TEXT_OID, texts.len() as i32, lower_bound] {
                    rows.buffer.extend_from_slice(&word.to_be_bytes());
                }
                texts.iter().fold(rows, |rows, text| rows.value(text));
            }
            !texts.is_empty()
        })
    }

    fn sized(&mut self, write: impl FnOnce(&mut Self) -> bool) -> &mut Self {
        let start = self.buffer.len() + size_of::<i32>();
        self.buffer.extend_from_slice(&NULL.to_be_bytes());
        if write(self) {
            let length = (self.buffer.len() - start) as i32;
            self.buffer[start - size_of::<i32>()..start].copy_from_slice(&length.to_be_bytes());
        }
        self
    }

    pub async fn copy(mut self, connection: &mut PgConnection) -> Result<()> {
        if self.count > 0 {
            if let Some(first) = self.first {
                sqlx::query(sqlx::AssertSqlSafe(first)).execute(&mut *connection).await?;
            }
            self.buffer.extend_from_slice(&END_OF_ROWS.to_be_bytes());
            let mut sink = connection.copy_in_raw(&self.statement).await?;
            for message in self.buffer.chunks(MESSAGE_BYTES) {
                sink.send(message).await?;
            }
            sink.finish().await?;
        }
        Ok(())
    }
}
