use rand::RngExt;

use super::tuning::{BATCH, Loss};
use super::*;
use crate::learn::seeded;
use crate::learn::vector::{dot, scale};

const WIDTH: usize = 8;

/// Two layers of random weights.
fn tiny() -> (Transformer, Tuned) {
    let mut random = seeded();
    let mut values = |count: usize| Vec::from_iter((0..count).map(|_| random.random_range(-0.6..0.6_f32)));
    let (words, positions) = (values(10 * WIDTH), values(6 * WIDTH));
    let mut affine = |inputs, outputs| Affine { weights: values(inputs * outputs), bias: values(outputs) };
    let layer = |_| Layer {
        project: affine(WIDTH, 3 * WIDTH),
        mix: affine(WIDTH, WIDTH),
        first_norm: affine(1, WIDTH),
        expand: affine(WIDTH, 2 * WIDTH),
        contract: affine(2 * WIDTH, WIDTH),
        second_norm: affine(1, WIDTH),
    };
    let layers = Vec::from_iter((0..2).map(layer));
    let words = words.into_iter().flat_map(f32::to_le_bytes).collect();
    let tuned = Tuned { layers: layers.clone(), head: affine(WIDTH, 3) };
    (Transformer { words, positions, norm: affine(1, WIDTH), layers, heads: 2 }, tuned)
}

fn examples() -> [Example; 2] {
    [(vec![1, 4, 2, 9], 0), (vec![7, 3, 3], 2)].map(|(tokens, class)| Example { tokens, class })
}

#[test]
fn every_slope_agrees_with_a_finite_difference() {
    let ((base, mut tuned), examples) = (tiny(), examples());
    let (examples, mut gradient) = (examples.each_ref(), tuned.zeroed());
    let loss = Loss { log_shares: [0.5, 0.2, 0.3].map(f32::ln).into() };
    let cross_entropy = |tuned: &Tuned, example: &Example| {
        let scores = tuned.head.dense(&base.encode_with(&tuned.layers, &[&example.tokens])[0]);
        -dot(
            &Vec::from_iter(loss.probabilities(scores).into_iter().map(f32::ln)),
            &loss.targets(example.class),
        )
    };
    tuned.add_gradient(&base, &loss, &examples, &mut gradient);
    for (part, slopes) in gradient.values_mut().into_iter().enumerate() {
        scale(slopes, BATCH as f32);
        assert!(slopes.iter().any(|slope| slope.abs() > 1e-3), "part {part} learns nothing");
        for (at, &slope) in slopes.iter().enumerate() {
            let [above, below, _] = [0.01, -0.02, 0.01].map(|step| {
                tuned.values_mut()[part][at] += step;
                examples.iter().map(|example| cross_entropy(&tuned, example)).sum::<f32>()
            });
            let expected = (above - below) / 0.02;
            assert!(
                (slope - expected).abs() < 2e-4 + 0.02 * slope.abs(),
                "{part}, {at}: {slope} for {expected}"
            );
        }
    }
}

#[test]
fn a_texts_vector_does_not_depend_on_its_company() {
    let ((base, _), [one, other]) = (tiny(), examples());
    assert_eq!(base.encode(&[&one.tokens, &other.tokens])[1], base.encode(&[&other.tokens])[0]);
}

#[test]
fn training_stops_when_it_is_told_to() {
    let ((base, _), examples) = (tiny(), examples());
    let examples = examples.each_ref().repeat(40);
    let stopped =
        Tuned::fit(&base, (&examples, &examples), 3, &|done| if done > 0.1 { Err(done) } else { Ok(()) });
    assert!(stopped.is_err_and(|done| done < 0.2));
}
