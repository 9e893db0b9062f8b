//! Arrays that live on the heap or in a scratch file, and read the same either way.

use std::io;
use std::ops::{Deref, Range};

use bytemuck::Pod;
use bytes::Bytes;

/// Keeps a copy of some bytes outside the heap, aligned for any number.
pub type Scratch = dyn Fn(&[u8]) -> io::Result<Bytes> + Send + Sync;

pub(super) enum Column<T> {
    Heap(Vec<T>),
    Mapped(Bytes),
}

impl<T: Pod> Column<T> {
    pub fn spill(&mut self, scratch: &Scratch) -> io::Result<()> {
        if matches!(self, Self::Heap(values) if !values.is_empty()) {
            *self = Self::Mapped(scratch(bytemuck::cast_slice(self))?);
        }
        Ok(())
    }
}

impl<T: Pod> Deref for Column<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Heap(values) => values,
            Self::Mapped(map) => bytemuck::cast_slice(map),
        }
    }
}

/// A list of lists, stored end to end.
pub(super) struct Lists<T> {
    starts: Column<u32>,
    values: Column<T>,
}

impl<T: Pod> Lists<T> {
    pub fn from_parts(starts: Vec<u32>, values: Vec<T>) -> Self {
        Self { starts: Column::Heap(starts), values: Column::Heap(values) }
    }

    #[inline]
    pub fn get(&self, at: usize) -> &[T] {
        let starts = &self.starts[at..at + 2];
        &self.values[starts[0] as usize..starts[1] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        self.starts.windows(2).map(|ends| &self.values[ends[0] as usize..ends[1] as usize])
    }

    pub fn spill(&mut self, scratch: &Scratch) -> io::Result<()> {
        self.starts.spill(scratch)?;
        self.values.spill(scratch)
    }
}

impl Lists<u8> {
    pub fn text(&self, at: usize) -> &str {
        str::from_utf8(self.get(at)).unwrap_or_default()
    }
}

pub(super) struct ListsBuilder<T> {
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T> Default for ListsBuilder<T> {
    fn default() -> Self {
        Self { starts: vec![0], values: Vec::new() }
    }
}

impl<T: Pod> ListsBuilder<T> {
    pub fn with_room_for<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let mut starts = Vec::with_capacity(parts.clone().map(|part| part.starts.len()).sum());
        starts.push(0);
        Self { starts, values: Vec::with_capacity(parts.map(Self::total).sum()) }
    }

    pub fn total(&self) -> usize {
        self.values.len()
    }

    /// Where a list lies among all the values.
    pub fn range(&self, at: usize) -> Range<usize> {
        self.starts[at] as usize..self.starts[at + 1] as usize
    }

    pub fn get(&self, at: usize) -> &[T] {
        &self.values[self.range(at)]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        (0..self.starts.len() - 1).map(|at| self.get(at))
    }

    pub fn push_each(&mut self, list: impl Iterator<Item = T>) {
        self.values.extend(list);
        self.starts.push(self.values.len() as u32);
    }

    pub fn push(&mut self, list: &[T]) {
        self.values.extend_from_slice(list);
        self.starts.push(self.values.len() as u32);
    }

    pub fn finish(mut self) -> Lists<T> {
        self.values.shrink_to_fit();
        Lists::from_parts(self.starts, self.values)
    }
}
