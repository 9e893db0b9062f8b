//! Numbers, written one way whatever the language.

/// `1,000` and `1.000` give `1000`, `3,20` gives `3.2`, and `21st` gives `21`.
pub fn plain(written: &str) -> String {
    let number = written.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']);
    if written.len() == 2 && written.ends_with(['d', 'g']) {
        return written.to_owned();
    }
    let groups: Vec<&str> = number.split(['.', ',']).collect();
    let in_thousands = |groups: &[&str]| {
        groups[0].len() <= 3
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3)
    };
    match groups.as_slice() {
        all if in_thousands(all) => all.concat(),
        [whole @ .., fraction]
            if whole.len() == 1 || whole.len() > 1 && in_thousands(whole) && fraction.len() < 3 =>
        {
            format!("{}.{fraction}", whole.concat()).trim_end_matches('0').trim_end_matches('.').to_owned()
        }
        // A date, a version, or digits alone.
        all => all.join("."),
    }
}
