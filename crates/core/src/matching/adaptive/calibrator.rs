//! The fitted part of `adaptive`, and the file of its weights, which `newsecho calibrate` writes.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Table;
use crate::matching::curve::Curve;
use crate::matching::model::{Model, Rule};
use crate::matching::network::{Network, Units, softplus};
use crate::matching::profile::Profile;
use crate::matching::stored_weights::{UnfitWeights, by_names, checksum, line_by_line};

const BUILT_IN: &str = include_str!("../../../assets/matching/calibrator.json");

pub const CALIBRATOR_CHECKSUM: u32 = checksum(BUILT_IN);

/// A lighter term could tip hardly any text, and would cost every search a look-up.
const LEAST_WEIGHT: f32 = 0.05;

#[derive(Debug, Clone, PartialEq)]
pub struct Calibrator {
    /// Weighs the seed.
    pub first: Pass,
    /// Weighs the terms of the seed and of the feedback set.
    pub second: Pass,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Pass {
    pub network: Network,
    pub curve: Curve,
    /// What each feature of a table's summary adds to the curve's bias, and to its length cost.
    pub tilts: Vec<[f32; 2]>,
}

#[derive(Serialize, Deserialize)]
struct StoredCalibrator {
    first: StoredPass,
    second: StoredPass,
}

#[derive(Serialize, Deserialize)]
struct StoredPass {
    curve: Curve,
    output: Units,
    /// By the name of the feature.
    inputs: BTreeMap<String, StoredInput>,
}

#[derive(Serialize, Deserialize)]
struct StoredInput {
    units: Units,
    tilt: [f32; 2],
}

impl Calibrator {
    pub fn built_in() -> &'static Self {
        static PARSED: LazyLock<Calibrator> = LazyLock::new(|| {
            Calibrator::from_json(BUILT_IN)
                .unwrap_or_else(|error| panic!("the built-in calibrator is outdated: {error}"))
        });
        &PARSED
    }

    /// Refuses weights whose names are not exactly those of the inputs.
    pub fn from_json(json: &str) -> Result<Self, UnfitWeights> {
        let StoredCalibrator { first, second } = serde_json::from_str(json)?;
        Ok(Self {
            first: first.load(&Table::seed_columns())?,
            second: second.load(&Table::feedback_columns())?,
        })
    }

    pub fn to_json(&self) -> serde_json::Result<String> {
        let first = self.first.store(&Table::seed_columns());
        line_by_line(&StoredCalibrator { first, second: self.second.store(&Table::feedback_columns()) })
    }
}

impl StoredPass {
    fn load(self, columns: &[&'static str]) -> Result<Pass, UnfitWeights> {
        let inputs = by_names(self.inputs, columns)?;
        let layers = [self.output].into_iter().chain(inputs.iter().map(|input| input.units)).collect();
        let tilts = inputs.iter().map(|input| input.tilt).collect();
        Ok(Pass { network: Network { layers }, curve: self.curve, tilts })
    }
}

impl Pass {
    fn store(&self, columns: &[&str]) -> StoredPass {
        let inputs = self.network.layers[1..]
            .iter()
            .zip(&self.tilts)
            .map(|(&units, &tilt)| StoredInput { units, tilt });
        let names = columns.iter().map(ToString::to_string);
        StoredPass { curve: self.curve, output: self.network.layers[0], inputs: names.zip(inputs).collect() }
    }

    /// The curve of one article, from its table's summary.
    pub fn curve_for(&self, summary: &[f32]) -> Curve {
        let tilt =
            |side: usize| self.tilts.iter().zip(summary).map(|(tilt, value)| tilt[side] * value).sum::<f32>();
        Curve { bias: self.curve.bias + tilt(0), length_cost: (self.curve.length_cost + tilt(1)).max(0.0) }
    }

    pub fn model(&self, table: &Table) -> Model {
        let weights = table
            .rows()
            .zip(&table.handicaps)
            .map(|(row, handicap)| softplus(self.network.apply(row)) - handicap);
        let weights = table.terms.iter().copied().zip(weights);
        Model {
            profile: Profile::new(weights.filter(|&(_, weight)| weight.abs() >= LEAST_WEIGHT)),
            rule: Rule::Calibrated(self.curve_for(&table.summary())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_are_read_back_by_name_and_refused_under_other_names() {
        let json = Calibrator::built_in().to_json().unwrap();
        assert_eq!(&Calibrator::from_json(&json).unwrap(), Calibrator::built_in());
        let renamed = Calibrator::from_json(&json.replace("in_title", "in_headline"));
        assert!(matches!(renamed, Err(UnfitWeights::Missing("in_title"))));
        let extra = format!(r#""inputs":{{"luck":{{"units":{:?},"tilt":[0,0]}},"#, Units::default());
        let extended = Calibrator::from_json(&json.replace(r#""inputs":{"#, &extra));
        assert!(matches!(extended, Err(UnfitWeights::Unknown(name)) if name == "luck"));
    }
}
