//! The models that labelled trends have taught. None is stored, so what is deleted from the tables is in no model either.

use newsecho_core::trends::{Categories, Evaluation, Example};
use tokio::sync::OnceCell;

pub struct Learned {
    pub examples: Vec<Example>,
    pub categories: Categories,
    pub evaluation: OnceCell<Evaluation>,
}
