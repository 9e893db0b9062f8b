//! Descent by noisy gradients (Kingma and Ba, 2015).

/// How much of the running means of a slope, and of its square, a step keeps.
const MEMORY: (f32, f32) = (0.9, 0.99);

pub struct Adam {
    /// The two running means, for each value.
    moments: Vec<(f32, f32)>,
    steps: i32,
}

impl Adam {
    pub fn new(values: usize) -> Self {
        Self { moments: vec![(0.0, 0.0); values], steps: 0 }
    }

    /// Moves each value against its slope, by about `rate`.
    pub fn step<'a>(&mut self, values: impl Iterator<Item = (&'a mut f32, f32)>, rate: f32) {
        let (short, long) = MEMORY;
        self.steps += 1;
        let rate = rate * (1.0 - long.powi(self.steps)).sqrt() / (1.0 - short.powi(self.steps));
        for ((value, slope), (mean, square)) in values.zip(&mut self.moments) {
            *mean = short * *mean + (1.0 - short) * slope;
            *square = long * *square + (1.0 - long) * slope * slope;
            *value -= rate * *mean / (square.sqrt() + 1e-6);
        }
    }
}
