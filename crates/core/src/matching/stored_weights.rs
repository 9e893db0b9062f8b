//! What the files of fitted weights share: each input's weights stand under its name.

use std::collections::BTreeMap;

use serde::Serialize;

#[derive(Debug, thiserror::Error)]
pub enum UnfitWeights {
    #[error(transparent)]
    Layout(#[from] serde_json::Error),
    #[error("there are no weights for the input `{0}`: run `newsecho calibrate`")]
    Missing(&'static str),
    #[error("there are weights for `{0}`, which is no input: run `newsecho calibrate`")]
    Unknown(String),
}

/// In the order of `names`, which must be exactly those stored.
pub fn by_names<T>(mut stored: BTreeMap<String, T>, names: &[&'static str]) -> Result<Vec<T>, UnfitWeights> {
    let found = names.iter().map(|&name| stored.remove(name).ok_or(UnfitWeights::Missing(name)));
    let found = found.collect::<Result<_, _>>()?;
    stored.pop_first().map_or(Ok(found), |(name, _)| Err(UnfitWeights::Unknown(name)))
}

/// JSON with a line for each input, so that a change reads well in a diff.
pub fn line_by_line(stored: &impl Serialize) -> serde_json::Result<String> {
    let json =
        serde_json::to_string(stored)?.replace("]},", "]},\n").replace("\"inputs\":{", "\"inputs\":{\n");
    Ok(json.replace("],\"", "],\n\"").replace("\n\"tilt\"", "\"tilt\"") + "\n")
}

pub const fn checksum(json: &str) -> u32 {
    let (mut sum, mut rest) = (0_u32, json.as_bytes());
    while let [a, b, c, d, tail @ ..] = rest {
        (sum, rest) = (sum.wrapping_mul(31).wrapping_add(u32::from_le_bytes([*a, *b, *c, *d])), tail);
    }
    sum
}
