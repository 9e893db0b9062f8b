//! From named inputs to one number: a linear model, beside a small hidden layer.

use rten_simd::{Isa, SimdOp};

/// Few enough for the processor's registers. The first is the linear model.
pub const UNITS: usize = 16;

pub type Units = [f32; UNITS];

#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    /// What each unit adds to the output; then for each feature, its weight in each unit.
    pub layers: Vec<Units>,
}

impl Network {
    pub fn apply(&self, features: &[f32]) -> f32 {
        mean_output(std::slice::from_ref(self), features)
    }

    #[inline(always)]
    pub fn activities(&self, features: &[f32]) -> Units {
        let mut inputs = [0.0; UNITS];
        for (weights, feature) in self.layers[1..].iter().zip(features) {
            add_scaled(&mut inputs, *feature, weights);
        }
        activate(inputs)
    }

    #[inline(always)]
    pub fn output(&self, activities: &Units) -> f32 {
        activities.iter().zip(self.layers[0]).map(|(activity, weight)| activity * weight).sum()
    }

    /// Adds to `gradient` that of `slope` times the output, which these features gave through these activities.
    #[inline]
    pub fn differentiate(&self, features: &[f32], activities: &Units, slope: f32, gradient: &mut [Units]) {
        let mut steepness = activities.map(|activity| f32::from(activity > 0.0));
        steepness[0] = 1.0;
        let slopes: Units = std::array::from_fn(|unit| slope * self.layers[0][unit] * steepness[unit]);
        gradient[0].iter_mut().zip(activities).for_each(|(sum, activity)| *sum += slope * activity);
        for (sums, feature) in gradient[1..].iter_mut().zip(features) {
            sums.iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += feature * slope);
        }
    }
}

#[inline(always)]
fn add_scaled(inputs: &mut Units, feature: f32, weights: &Units) {
    inputs.iter_mut().zip(weights).for_each(|(input, weight)| *input += feature * weight);
}

#[inline(always)]
fn activate(inputs: Units) -> Units {
    let mut activities = inputs.map(|input| input.max(0.0));
    activities[0] = inputs[0];
    activities
}

/// In the widest registers that the processor has. The order of the sums is fixed, so the result is the same on any.
pub fn mean_output(networks: &[Network], features: &[f32]) -> f32 {
    struct Mean<'a>(&'a [Network], &'a [f32]);
    impl SimdOp for Mean<'_> {
        type Output = f32;

        #[inline(always)]
        fn eval<I: Isa>(self, _: I) -> f32 {
            let (mut sum, (triples, rest)) = (0.0, self.0.as_chunks::<3>());
            // Each sum waits for its last addition, so three networks take no longer than one.
            for [a, b, c] in triples {
                let mut inputs = [[0.0; UNITS]; 3];
                let weights = a.layers[1..].iter().zip(&b.layers[1..]).zip(&c.layers[1..]);
                for (((a, b), c), feature) in weights.zip(self.1) {
                    add_scaled(&mut inputs[0], *feature, a);
                    add_scaled(&mut inputs[1], *feature, b);
                    add_scaled(&mut inputs[2], *feature, c);
                }
                for (network, inputs) in [a, b, c].into_iter().zip(inputs) {
                    sum += network.output(&activate(inputs));
                }
            }
            for network in rest {
                sum += network.output(&network.activities(self.1));
            }
            sum / self.0.len() as f32
        }
    }
    Mean(networks, features).dispatch()
}

pub fn softplus(input: f32) -> f32 {
    input.max(0.0) + (1.0 + (-input.abs()).exp()).ln()
}
