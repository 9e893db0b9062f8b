//! MAP and NDCG of every mode of verification, on the sets in the folder `verification`.

use std::path::Path;

use anyhow::Result;
use newsecho_core::learn::encoder::Encoders;
use newsecho_core::verify::{Evaluation, Mode};
use strum::VariantArray;

use crate::cli::labelled::{self, ClaimSet, MEASURED_NOISE};
use crate::cli::table::Table;

pub fn print(dir: &Path, encoder: Option<&Encoders>) -> Result<()> {
    let headings = ["Set", "Mode", "MAP@5", "NDCG@5", "Claims covered", "Noise covered"];
    let mut table = Table::new("Verification", headings);
    for folder in labelled::sets(dir, "verification")? {
        let set = ClaimSet::read(&folder, MEASURED_NOISE)?;
        let mut push = |mode: String, found: Evaluation| {
            let figures = [
                Some(found.map_at_5),
                Some(found.ndcg_at_5),
                Some(found.claims_covered),
                found.noise_covered,
            ];
            let cells = figures.map(|figure| figure.map(|figure| format!("{figure:.3}")).unwrap_or_default());
            table.push([labelled::name(&folder), mode].into_iter().chain(cells));
        };
        if encoder.is_some() {
            push(
                "hybrid, with the encoder".into(),
                Evaluation::of(&set.index(encoder)?, Mode::Hybrid, &set.texts(encoder)?),
            );
        }
        let (index, texts) = (set.index(None)?, set.texts(None)?);
        for &mode in Mode::VARIANTS {
            push(mode.to_string(), Evaluation::of(&index, mode, &texts));
        }
    }
    Ok(table.print()?)
}
