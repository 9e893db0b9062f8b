//! Vowel harmony, and the changes of consonants where a suffix joins.

pub fn is_vowel(letter: char) -> bool {
    matches!(letter, 'a' | 'e' | 'ı' | 'i' | 'o' | 'ö' | 'u' | 'ü')
}

/// The circumflex is optional, and mostly left out.
pub fn without_circumflex(letter: char) -> char {
    match letter {
        'â' => 'a',
        'î' => 'i',
        'û' => 'u',
        _ => letter,
    }
}

/// What a keyboard without Turkish letters gives.
pub fn plain(letter: char) -> char {
    match letter {
        'ç' => 'c',
        'ğ' => 'g',
        'ı' => 'i',
        'ö' => 'o',
        'ş' => 's',
        'ü' => 'u',
        _ => letter,
    }
}

/// 0 for the right letter, 1 for its plain stand-in, and `None` for any other.
pub fn slips(right: char, typed: char) -> Option<i32> {
    (typed == right || typed == plain(right)).then_some(i32::from(typed != right))
}

/// All that the spelling of a suffix depends on.
#[derive(Debug, Clone, Copy)]
pub struct Context {
    front: bool,
    rounded: bool,
    after_vowel: bool,
    after_voiceless: bool,
}

pub struct Spelt<'a> {
    pub context: Context,
    pub rest: &'a [char],
    pub slips: i32,
}

impl Context {
    /// `front` is for loans such as `saat`, which take front vowels after a back one.
    pub fn after(stem: &str, front: bool) -> Self {
        let start = Self { front: true, rounded: false, after_vowel: false, after_voiceless: false };
        let context = stem.chars().fold(start, Self::then);
        Self { front: front || context.front, ..context }
    }

    /// Harmony follows the sound of a foreign word, which its spelling may hide: twitter'da, Trump'ın.
    pub fn after_foreign(stem: &str) -> impl Iterator<Item = Self> {
        let spelt = Self::after(stem, false);
        [(false, false), (false, true), (true, false), (true, true)]
            .into_iter()
            .map(move |(front, rounded)| Self { front, rounded, ..spelt })
    }

    /// The harmony of this context, with the last letter of `stem`: `ağz` still harmonises as `ağız`.
    pub fn ending_as(self, stem: &str) -> Self {
        Self { front: self.front, rounded: self.rounded, ..Self::after(stem, false) }
    }

    fn then(self, letter: char) -> Self {
        let after_vowel = is_vowel(letter);
        Self {
            front: if after_vowel { matches!(letter, 'e' | 'i' | 'ö' | 'ü') } else { self.front },
            rounded: if after_vowel { matches!(letter, 'o' | 'ö' | 'u' | 'ü') } else { self.rounded },
            after_vowel,
            after_voiceless: matches!(letter, 'ç' | 'f' | 'h' | 'k' | 'p' | 's' | 'ş' | 't'),
        }
    }

    /// Spells a suffix here, if `rest` starts with it.
    ///
    /// `A` is a or e, `I` is ı, i, u or ü, `D` is d or t, `C` is c or ç, and `K` is k or ğ. A letter before `?` is
    /// there only to keep two vowels, or two consonants, apart.
    pub fn spell<'a>(self, template: &str, rest: &'a [char]) -> Option<Spelt<'a>> {
        let mut spelt = Spelt { context: self, rest, slips: 0 };
        let mut symbols = template.chars().peekable();
        while let Some(symbol) = symbols.next() {
            let Self { front, rounded, after_vowel, after_voiceless } = spelt.context;
            if symbols.next_if_eq(&'?').is_some() && after_vowel == matches!(symbol, 'A' | 'I') {
                continue;
            }
            let (&typed, rest) = spelt.rest.split_first()?;
            let letter = match symbol {
                'A' => ['a', 'e'][usize::from(front)],
                'I' => [['ı', 'u'], ['i', 'ü']][usize::from(front)][usize::from(rounded)],
                'D' => ['d', 't'][usize::from(after_voiceless)],
                'C' => ['c', 'ç'][usize::from(after_voiceless)],
                'K' => ['k', 'ğ'][usize::from(rest.first().is_some_and(|&next| is_vowel(next)))],
                _ => symbol,
            };
            if after_vowel && is_vowel(letter) {
                return None;
            }
            spelt = Spelt {
                context: spelt.context.then(letter),
                rest,
                slips: spelt.slips + slips(letter, typed)?,
            };
        }
        Some(spelt)
    }
}
