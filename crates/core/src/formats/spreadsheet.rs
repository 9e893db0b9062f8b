//! Keeping a cell from running as a formula, and undoing that when the file comes back.

use std::borrow::Cow;

/// What starts a formula, in its plain and its full-width form.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Puts an apostrophe wherever a cell could start with a formula.
pub fn defused(text: &str) -> String {
    pieces(text).flat_map(|piece| [if is_risky(piece) { "'" } else { "" }, piece]).collect()
}

pub(super) fn restored(cell: Cow<str>) -> Cow<str> {
    if !cell.contains('\'') {
        return cell;
    }
    pieces(&cell)
        .map(|piece| piece.strip_prefix('\'').filter(|rest| is_risky(rest)).unwrap_or(piece))
        .collect::<String>()
        .into()
}

/// Where lists are separated by semicolons, as in Turkey, Excel also starts a cell after each of those
/// and on each new line.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive([';', '\t', '\n', '\r'])
}

/// A text that has its own apostrophe there gets one more, so that it can be restored.
fn is_risky(piece: &str) -> bool {
    piece
        .trim_start_matches('\'')
        .trim_start_matches(|c: char| c.is_whitespace() || c == '"')
        .starts_with(FORMULA_SIGNS)
}
