//! A map from links in many parts, so that a changed copy shares nearly all of them with the original.

use std::sync::Arc;

use newsecho_core::links::LinkKey;
use rustc_hash::FxHashMap;

const PARTS: usize = 512;

#[derive(Clone)]
pub struct LinkMap<Value>(Vec<Arc<FxHashMap<LinkKey, Value>>>);

impl<Value> Default for LinkMap<Value> {
    fn default() -> Self {
        Self(std::iter::repeat_n(Arc::default(), PARTS).collect())
    }
}

impl<Value: Clone> LinkMap<Value> {
    pub fn get(&self, link: LinkKey) -> Option<&Value> {
        self.0[link.0 as usize % PARTS].get(&link)
    }

    pub fn set(&mut self, link: LinkKey, value: Option<Value>) {
        let part = Arc::make_mut(&mut self.0[link.0 as usize % PARTS]);
        match value {
            Some(value) => part.insert(link, value),
            None => part.remove(&link),
        };
    }
}
