//! Remembers what was worked out about each word, in a fixed 8 MB that all threads share without a lock.
//!
//! A slot holds the answer, and the key XOR the answer. A slot that two threads wrote at once then matches no
//! key, and is only a miss (Hyatt and Mann's lockless transposition table).

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Language;

const BUCKETS: usize = 1 << 17;
const SLOTS: usize = 4;

struct Slot {
    check: AtomicU64,
    answer: AtomicU64,
}

/// One line of the processor's cache.
#[repr(align(64))]
struct Bucket([Slot; SLOTS]);

static TABLE: [Bucket; BUCKETS] =
    [const { Bucket([const { Slot { check: AtomicU64::new(0), answer: AtomicU64::new(0) } }; SLOTS]) };
        BUCKETS];

/// Random, so that nobody can prepare a word that takes another's answer.
static SEED: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(0));

#[derive(Clone, Copy)]
pub enum Question {
    Term(Language),
    /// Of a word in a handle or ticker, whose spelling is never corrected.
    NameTerm(Language),
    Evidence,
    HashtagCuts,
    HandleCuts,
    CompoundCuts(Language),
}

/// The hash of a word as it is written.
#[derive(Clone, Copy)]
pub struct Key(u64);

impl Key {
    #[inline]
    pub fn of(word: &str) -> Self {
        Self(xxh3_64_with_seed(word.as_bytes(), *SEED))
    }

    /// The answers about one word lie together.
    fn slots(self) -> &'static [Slot; SLOTS] {
        &TABLE[(self.0 >> 32) as usize % BUCKETS].0
    }

    /// Starts to load those answers from memory. Done for several words in a row, their waits overlap.
    #[inline]
    pub fn prefetch(self) {
        std::hint::black_box(self.slots()[0].check.load(Relaxed));
    }
}

#[inline]
pub fn remember(question: Question, word: Key, work_out: impl FnOnce() -> u64) -> u64 {
    let salt: u64 = match question {
        Question::Evidence => 0,
        Question::HashtagCuts => 1,
        Question::HandleCuts => 2,
        Question::Term(language) => 3 + 3 * language as u64,
        Question::NameTerm(language) => 4 + 3 * language as u64,
        Question::CompoundCuts(language) => 5 + 3 * language as u64,
    };
    let (key, slots) = (word.0 ^ salt, word.slots());
    for slot in slots {
        let answer = slot.answer.load(Relaxed);
        if slot.check.load(Relaxed) ^ answer == key {
            return answer;
        }
    }
    let answer = work_out();
    // The oldest answer makes way.
    for at in (1..SLOTS).rev() {
        slots[at].check.store(slots[at - 1].check.load(Relaxed), Relaxed);
        slots[at].answer.store(slots[at - 1].answer.load(Relaxed), Relaxed);
    }
    slots[0].check.store(key ^ answer, Relaxed);
    slots[0].answer.store(answer, Relaxed);
    answer
}
