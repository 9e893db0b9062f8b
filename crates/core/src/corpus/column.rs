//! Arrays that live on the heap or in a mapped file, and read the same either way.

use std::marker::PhantomData;
use std::ops::{Deref, Range};

use bytemuck::Pod;
use bytes::Bytes;

/// Cheap to clone.
#[derive(Clone)]
pub(super) struct Column<T> {
    pub bytes: Bytes,
    values: PhantomData<T>,
}

struct Values<T>(Vec<T>);

impl<T: Pod> AsRef<[u8]> for Values<T> {
    fn as_ref(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Pod + Send> From<Vec<T>> for Column<T> {
    fn from(values: Vec<T>) -> Self {
        Self { bytes: Bytes::from_owner(Values(values)), values: PhantomData }
    }
}

impl<T: Pod> Deref for Column<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.bytes)
    }
}

/// A list of lists, stored end to end.
#[derive(Clone)]
pub(super) struct Lists<T> {
    starts: Column<u32>,
    values: Column<T>,
}

impl<T: Pod + Send> Lists<T> {
    pub fn from_parts(starts: Vec<u32>, values: Vec<T>) -> Self {
        Self { starts: starts.into(), values: values.into() }
    }

    #[inline]
    pub fn get(&self, at: usize) -> &[T] {
        let starts = &self.starts[at..at + 2];
        &self.values[starts[0] as usize..starts[1] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        self.starts.windows(2).map(|ends| &self.values[ends[0] as usize..ends[1] as usize])
    }

    pub fn columns(&mut self) -> [&mut Bytes; 2] {
        [&mut self.starts.bytes, &mut self.values.bytes]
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

impl<T: Pod + Send> ListsBuilder<T> {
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
