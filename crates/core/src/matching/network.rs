//! From named inputs to one number: a linear model, beside a small hidden layer.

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
        self.output(&self.activities(features))
    }

    #[inline]
    pub fn activities(&self, features: &[f32]) -> Units {
        let mut inputs = [0.0; UNITS];
        for (weights, feature) in self.layers[1..].iter().zip(features) {
            inputs.iter_mut().zip(weights).for_each(|(input, weight)| *input += feature * weight);
        }
        let mut activities = inputs.map(|input| input.max(0.0));
        activities[0] = inputs[0];
        activities
    }

    #[inline]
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

pub fn softplus(input: f32) -> f32 {
    input.max(0.0) + (1.0 + (-input.abs()).exp()).ln()
}
