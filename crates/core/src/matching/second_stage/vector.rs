//! Meanings as compact vectors.

use serde::{Deserialize, Serialize};

/// A direction, with a byte for each dimension. The default has a cosine of zero with every other.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Vector {
    steps: Box<[i8]>,
    /// Brings it to length one.
    scale: f32,
}

impl Vector {
    pub fn of(values: &[f32]) -> Self {
        let step = values.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs())) / 127.0;
        let unscaled =
            Self { steps: values.iter().map(|value| (value / step).round() as i8).collect(), scale: 1.0 };
        Self { scale: 1.0 / unscaled.cosine(&unscaled).sqrt().max(1.0), ..unscaled }
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        let products = self.steps.iter().zip(&other.steps).map(|(&a, &b)| i32::from(a) * i32::from(b));
        products.sum::<i32>() as f32 * self.scale * other.scale
    }

    /// What is left of it at a right angle to `other`.
    pub fn without(&self, other: &Self) -> Self {
        Sum::of([(self, 1.0), (other, -self.cosine(other))]).direction
    }
}

/// A weighted sum of directions.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sum {
    pub direction: Vector,
    pub length: f32,
}

impl Sum {
    pub fn of<'a>(parts: impl IntoIterator<Item = (&'a Vector, f32)>) -> Self {
        let mut sum = Vec::new();
        for (part, weight) in parts {
            sum.resize(sum.len().max(part.steps.len()), 0.0);
            sum.iter_mut()
                .zip(&part.steps)
                .for_each(|(sum, &step)| *sum += weight * part.scale * f32::from(step));
        }
        Self {
            direction: Vector::of(&sum),
            length: sum.iter().map(|value| value * value).sum::<f32>().sqrt(),
        }
    }

    fn dot(&self, other: &Vector) -> f32 {
        self.length * self.direction.cosine(other)
    }

    /// The cosine of `part` with this sum, once `weight` of it is taken out.
    pub fn cosine_without(&self, part: &Vector, weight: f32) -> f32 {
        let dot = self.dot(part);
        (dot - weight) / (self.length.powi(2) - 2.0 * weight * dot + weight.powi(2)).max(0.01).sqrt()
    }

    /// The cosine of two directions as they are seen from this point.
    pub fn cosine_between(&self, a: &Vector, b: &Vector) -> f32 {
        let (square, to_a, to_b) = (self.length.powi(2), self.dot(a), self.dot(b));
        let distance = |dot: f32| (1.0 - 2.0 * dot + square).max(0.01).sqrt();
        (a.cosine(b) - to_a - to_b + square) / (distance(to_a) * distance(to_b))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cosines_agree_with_plane_geometry() {
        let [east, north, between] = [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|values| Vector::of(&values));
        let is_near = |found: f32, expected: f32| (found - expected).abs() < 0.01;
        assert!(is_near(east.cosine(&between), 0.5_f32.sqrt()));
        let sum = Sum::of([(&east, 3.0), (&north, 4.0)]);
        assert!(is_near(sum.length, 5.0) && is_near(sum.cosine_without(&north, 4.0), 0.0));
        assert!(is_near(Sum::of([(&east, 0.5), (&north, 0.5)]).cosine_between(&east, &north), -1.0));
    }
}
