//! The order of Turkish suffixes, as a graph. [`Context::spell`](super::sounds::Context::spell) explains the
//! notation.

/// What has been read so far, which settles what may follow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Noun,
    /// Past the place of the plural.
    Numbered,
    /// Past the place of the possessive.
    Possessed,
    /// After "his" or "their", where a case takes an n.
    ThirdPerson,
    /// After a locative or genitive, where -ki may come.
    Located,
    /// Where "to be" may come.
    Predicate,
    Verb,
    /// A verb that has lost its last vowel: `başl` of `başlıyor`.
    Clipped,
    Negated,
    /// Past the place of the negative.
    Polar,
    Tensed,
    /// After the past or the conditional, which take the short personal endings.
    Past,
    End,
}

/// A template, its rough rarity in centibels, and where it leads. An empty template skips a place.
pub type Suffix = (&'static str, i32, State);

impl State {
    #[rustfmt::skip]
    pub fn suffixes(self) -> &'static [Suffix] {
        use State::*;
        match self {
            Noun => &[
                ("", 0, Numbered), ("lAr", 60, Numbered),
                // For derived words that the list of roots lacks.
                ("lI", 300, Noun), ("sIz", 300, Noun), ("lIK", 300, Noun), ("CI", 300, Noun),
                ("lAş", 300, Verb), ("lAn", 300, Verb),
            ],
            Numbered => &[
                ("", 0, Possessed), ("s?I", 40, ThirdPerson),
                ("I?m", 120, Possessed), ("I?n", 150, Possessed), ("I?mIz", 130, Possessed), ("I?nIz", 140, Possessed),
            ],
            Possessed => &[
                ("", 0, Predicate), ("y?I", 70, End), ("y?A", 70, Predicate), ("DA", 70, Located),
                ("DAn", 90, Predicate), ("n?In", 70, Located), ("y?lA", 110, Predicate), ("CA", 220, Predicate),
            ],
            ThirdPerson => &[
                ("", 0, Predicate), ("nI", 40, End), ("nA", 50, Predicate), ("ndA", 50, Located),
                ("ndAn", 70, Predicate), ("nIn", 60, Located), ("ylA", 90, Predicate), ("ncA", 200, Predicate),
            ],
            Located => &[("", 0, Predicate), ("ki", 40, ThirdPerson), ("kiler", 120, Numbered)],
            Predicate => &[
                ("", 0, End), ("DIr", 130, End), ("DIrlAr", 200, End), ("y?ken", 200, End),
                ("y?Im", 200, End), ("sIn", 200, End), ("y?Iz", 200, End), ("sInIz", 200, End),
                ("y?DI", 170, Past), ("y?sA", 220, Past), ("y?mIş", 220, Tensed),
            ],
            Verb => &[
                ("", 0, Polar), ("mA", 70, Negated), ("y?AmA", 110, Negated),
                ("Iyor", 30, Tensed), ("mIyor", 80, Tensed), ("y?AmIyor", 110, Tensed),
                // As spoken, and so as typed: geliyo, gelmiyo, yapıcak, yapcak.
                ("Iyo", 200, Tensed), ("mIyo", 230, Tensed), ("I?CAK", 250, Tensed), ("CAK", 250, Tensed),
                ("A?r", 60, Tensed), ("Ir", 60, Tensed),
                // Passive, causative, "can" and "quickly".
                ("Il", 80, Verb), ("I?n", 100, Verb), ("DIr", 110, Verb), ("t", 150, Verb),
                ("y?Abil", 90, Verb), ("y?Iver", 180, Verb),
            ],
            Clipped => &[("Iyor", 30, Tensed), ("Iyo", 200, Tensed)],
            Negated => &[
                ("", 0, Polar), ("z", 30, Tensed), ("m", 70, End), ("yIz", 90, End), ("dAn", 40, End),
                ("yAbil", 120, Verb),
            ],
            Polar => &[
                ("DI", 20, Past), ("sA", 110, Past), ("mIş", 50, Tensed), ("y?AcAK", 60, Tensed),
                ("mAktA", 100, Tensed), ("mAlI", 110, Tensed),
                // Commands and wishes.
                ("", 90, End), ("y?In", 110, End), ("y?InIz", 160, End), ("sIn", 100, End), ("sInlAr", 150, End),
                ("y?A", 220, Tensed), ("y?AyIm", 120, End), ("y?AlIm", 120, End), ("sAnA", 180, End),
                // Nouns and participles.
                ("mAK", 40, Noun), ("mA", 40, Noun), ("y?Iş", 160, Noun), ("y?An", 40, Noun), ("DIK", 20, Noun),
                ("y?AcAK", 70, Noun), ("mIş", 170, Noun), ("y?IcI", 220, Noun),
                // Adverbs.
                ("y?Ip", 80, End), ("y?ArAk", 80, End), ("y?IncA", 110, End), ("y?IncAyA", 180, End),
                ("DIkçA", 140, End), ("y?AlI", 220, End), ("mAksIzIn", 180, End),
            ],
            Tensed => &[
                ("", 0, End), ("y?Im", 50, End), ("sIn", 80, End), ("y?Iz", 70, End), ("sInIz", 90, End),
                ("lAr", 60, Predicate), ("DIr", 70, End), ("ImdIr", 180, End), ("sIndIr", 180, End),
                ("y?DI", 50, Past), ("y?sA", 90, Past), ("y?mIş", 120, Tensed), ("y?ken", 80, End),
                ("CAsInA", 180, End), ("mI", 220, Predicate),
            ],
            Past => &[
                ("", 0, End), ("m", 40, End), ("n", 80, End), ("k", 70, End), ("nIz", 90, End),
                ("lAr", 70, Predicate), ("yDI", 100, Past), ("ysA", 130, Past),
            ],
            End => &[],
        }
    }
}
