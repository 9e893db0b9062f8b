//! What breaks around the server, and what must hold all the same.

mod clients;
mod database;
mod failover;
mod jobs;
mod kills;
mod races;

use crate::app::story::{chat, link};

/// As JSON Lines. Every tenth tweet links the article.
fn file_of(ids: impl Iterator<Item = usize>) -> String {
    let line = |id: usize| format!("{}\n", if id.is_multiple_of(10) { link } else { chat }(&id.to_string()));
    ids.map(line).collect()
}
