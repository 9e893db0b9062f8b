//! The index on disk. A server maps the files and reads only what it needs, so old tweets cost it no memory, and no
//! time at a start. The files are a cache: without them the index is made again from the database.

use std::fs::{self, DirBuilder, File};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use newsecho_core::corpus::{Corpus, FILE_FORMAT, SEALED_DOCS, Segment, Version};
use newsecho_core::records::Time;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

/// Some 70 MB. Past so many docs, sealed segments go to files at once.
const HEAP_DOCS: usize = 200_000;

/// Matching waits while files are written, a tenth of a second for each.
const COMPACTED_AT_ONCE: usize = 4;

const MANIFEST: &str = "manifest";

pub struct IndexFiles {
    data_dir: PathBuf,
    /// Of the folder. `None` if another server has it; the files then have no names, and end with this process.
    lock: Option<File>,
    next_number: AtomicU64,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    /// Another release may read a tweet differently.
    format: (String, u32),
    version: Version,
    /// When the database made that version. It tells one database, and one history, from another.
    made_at: Time,
    /// The number of each file, with its deleted docs.
    segments: Vec<(u64, Vec<u32>)>,
}

fn format() -> (String, u32) {
    (env!("CARGO_PKG_VERSION").into(), FILE_FORMAT)
}

impl IndexFiles {
    pub fn open(data_dir: PathBuf) -> Self {
        let mut files = Self { data_dir, lock: None, next_number: AtomicU64::new(0) };
        let folder = DirBuilder::new().recursive(true).mode(0o700).create(files.folder());
        files.lock = folder.ok().and_then(|()| files.try_lock());
        let names = fs::read_dir(files.folder()).into_iter().flatten().flatten();
        let last = names.filter_map(|entry| number_of(&entry.path())).max();
        Self { next_number: last.map_or(0, |last| last + 1).into(), ..files }
    }

    /// The index as it was last saved, with the time of its version. `None` if any of it is missing or outdated.
    pub fn load(&self) -> Option<(Corpus, Time)> {
        self.lock.as_ref()?;
        let manifest: Manifest = postcard::from_bytes(&fs::read(self.folder().join(MANIFEST)).ok()?).ok()?;
        let segment = |(number, deleted): &(u64, Vec<u32>)| {
            let segment = map(*number, &File::open(self.path(*number)).ok()?).ok()?;
            Some(Arc::new(segment.without(deleted)))
        };
        (manifest.format == format()).then_some(())?;
        let segments: Option<Vec<_>> = manifest.segments.iter().map(segment).collect();
        Some((Corpus::of_segments(segments?, manifest.version), manifest.made_at))
    }

    /// Bounds the memory of an index that grows faster than it is saved.
    pub fn spill(&self, corpus: Corpus) -> Corpus {
        let on_heap = corpus.segments().iter().filter(|segment| segment.file().is_none());
        if on_heap.map(|segment| segment.len()).sum::<usize>() <= HEAP_DOCS {
            return corpus;
        }
        self.store(&corpus, |segment| segment.file().is_none() && segment.len() >= SEALED_DOCS)
    }

    /// Gives every segment a file. The oldest files that hold deleted tweets are written anew without them.
    pub fn store_all(&self, corpus: &Corpus) -> Corpus {
        let marked = corpus.segments().iter().filter(|segment| !segment.deleted().is_empty());
        let mut oldest = Vec::from_iter(marked.filter_map(|segment| segment.file()));
        oldest.sort_unstable();
        oldest.truncate(COMPACTED_AT_ONCE);
        self.store(corpus, |segment| segment.file().is_none_or(|file| oldest.contains(&file)))
    }

    /// Files from this number on are written later.
    pub fn next_number(&self) -> u64 {
        self.next_number.load(Ordering::SeqCst)
    }

    /// Makes `corpus` what a start loads, and removes the other files that are numbered below `next_number`.
    pub fn commit(&self, corpus: &Corpus, made_at: Time, next_number: u64) -> io::Result<()> {
        if self.lock.is_none() {
            // What the other server left when it stopped would keep the tweets that are deleted from now on.
            return self.try_lock().map_or(Ok(()), |_lock| self.remove_unless(|_| false));
        }
        let written = self.write_manifest(corpus, made_at);
        let is_used = |number| {
            number >= next_number || corpus.segments().iter().any(|segment| segment.file() == Some(number))
        };
        // Also after a failure, which is mostly for lack of room.
        self.remove_unless(|path| {
            if path.ends_with(MANIFEST) { written.is_ok() } else { number_of(path).is_some_and(is_used) }
        })?;
        written
    }

    fn write_manifest(&self, corpus: &Corpus, made_at: Time) -> io::Result<()> {
        let listed = |segment: &Arc<Segment>| Some((segment.file()?, segment.deleted().to_vec()));
        let segments: Option<Vec<_>> = corpus.segments().iter().map(listed).collect();
        let segments = segments.ok_or_else(|| io::Error::other("a part of it has no file"))?;
        for &(number, _) in &segments {
            File::open(self.path(number))?.sync_all()?;
        }
        let manifest = Manifest { format: format(), version: corpus.version, made_at, segments };
        let mut file = NamedTempFile::new_in(self.folder())?;
        file.write_all(&postcard::to_stdvec(&manifest).map_err(io::Error::other)?)?;
        file.persist(self.folder().join(MANIFEST))?.sync_all()
    }

    fn remove_unless(&self, is_kept: impl Fn(&Path) -> bool) -> io::Result<()> {
        for entry in fs::read_dir(self.folder())? {
            let path = entry?.path();
            if !is_kept(&path) {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }

    fn try_lock(&self) -> Option<File> {
        File::open(self.folder()).ok().filter(|folder| folder.try_lock().is_ok())
    }

    fn store(&self, corpus: &Corpus, is_wanted: impl Fn(&Segment) -> bool) -> Corpus {
        let stored = |segment: &Arc<Segment>| match is_wanted(segment)
            .then(|| self.write(&segment.compacted()))
        {
            Some(Ok(stored)) => Arc::new(stored),
            Some(Err(error)) => {
                tracing::warn!(%error, "a part of the index stays in memory, as its file could not be written");
                segment.clone()
            }
            None => segment.clone(),
        };
        Corpus::of_segments(corpus.segments().iter().map(stored), corpus.version)
    }

    fn write(&self, segment: &Segment) -> io::Result<Segment> {
        let number = self.next_number.fetch_add(1, Ordering::SeqCst);
        let file = match self.lock {
            Some(_) => File::create_new(self.path(number))?,
            None => tempfile::tempfile_in(&self.data_dir)?,
        };
        let mut output = BufWriter::new(&file);
        let written = segment.write(&mut output).and_then(|()| output.flush());
        // On a full disk, the part that was written must not take the last room.
        written.inspect_err(|_| drop(file.set_len(0)))?;
        map(number, &file)
    }

    fn folder(&self) -> PathBuf {
        self.data_dir.join("index")
    }

    fn path(&self, number: u64) -> PathBuf {
        self.folder().join(number.to_string())
    }
}

fn number_of(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.parse().ok()
}

fn map(number: u64, file: &File) -> io::Result<Segment> {
    // SAFETY: a file is written once, before this, in a folder that is closed to other users and locked against other servers.
    #[allow(unsafe_code)]
    let map = unsafe { memmap2::Mmap::map(file)? };
    Segment::read(number, bytes::Bytes::from_owner(map)).ok_or_else(|| io::ErrorKind::InvalidData.into())
}
