//! Rows as structs, and columns as our own types. sqlx can derive both, but its macros compile all of sqlx a second time.

/// Reads each field from the column of its name or, after `=`, with a function of the row.
macro_rules! from_row {
    ($name:ident { $($field:ident $(= $read:expr)?),* $(,)? }) => {
        impl sqlx::FromRow<'_, sqlx::postgres::PgRow> for $name {
            fn from_row(row: &sqlx::postgres::PgRow) -> sqlx::Result<Self> {
                Ok(Self { $($field: from_row!(@read row, $field $(, $read)?)),* })
            }
        }
    };
    (@read $row:ident, $field:ident) => { sqlx::Row::try_get($row, stringify!($field))? };
    (@read $row:ident, $field:ident, $read:expr) => {{
        let read: fn(&sqlx::postgres::PgRow) -> sqlx::Result<_> = $read;
        read($row)?
    }};
}

/// Stores a type as text by `Display` and `FromStr`, or as another type by two functions.
macro_rules! column_type {
    ($name:ident) => {
        column_type!($name as String, ToString::to_string, |text: String| text.parse());
    };
    ($name:ident as $stored:ty, $write:expr, $read:expr) => {
        impl sqlx::Type<sqlx::Postgres> for $name {
            fn type_info() -> sqlx::postgres::PgTypeInfo {
                <$stored as sqlx::Type<sqlx::Postgres>>::type_info()
            }
        }

        impl sqlx::Encode<'_, sqlx::Postgres> for $name {
            fn encode_by_ref(
                &self,
                buffer: &mut sqlx::postgres::PgArgumentBuffer,
            ) -> std::result::Result<sqlx::encode::IsNull, sqlx::error::BoxDynError> {
                <$stored as sqlx::Encode<sqlx::Postgres>>::encode($write(self), buffer)
            }
        }

        impl sqlx::Decode<'_, sqlx::Postgres> for $name {
            fn decode(
                value: sqlx::postgres::PgValueRef,
            ) -> std::result::Result<Self, sqlx::error::BoxDynError> {
                Ok($read(<$stored as sqlx::Decode<sqlx::Postgres>>::decode(value)?)?)
            }
        }
    };
}

pub(crate) use {column_type, from_row};

/// For a stored value that does not read as the type that wrote it.
pub fn undecodable(error: impl Into<sqlx::error::BoxDynError>) -> sqlx::Error {
    sqlx::Error::Decode(error.into())
}
