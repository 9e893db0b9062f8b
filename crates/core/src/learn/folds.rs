//! Stratified folds for cross-validation.

use rand::seq::SliceRandom;

use super::seeded;

/// Positions of the examples to learn from, and of those to be tested on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fold {
    pub train: Vec<usize>,
    pub test: Vec<usize>,
}

/// Every example is tested in exactly one fold, and each class is spread evenly over them.
pub fn stratified_folds(classes: &[usize], folds: usize) -> Vec<Fold> {
    let mut order: Vec<usize> = (0..classes.len()).collect();
    order.shuffle(&mut seeded());
    order.sort_by_key(|&example| classes[example]);
    let mut fold_of = vec![0; classes.len()];
    for (example, fold) in order.into_iter().zip((0..folds).cycle()) {
        fold_of[example] = fold;
    }
    let fold = |fold| {
        let (test, train) = (0..classes.len()).partition(|&example| fold_of[example] == fold);
        Fold { train, test }
    };
    (0..folds).map(fold).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn folds_test_each_example_once_and_share_each_class_evenly(
            classes in prop::collection::vec(0..4_usize, 0..60),
            count in 2..8_usize,
        ) {
            let folds = stratified_folds(&classes, count);
            let mut tested: Vec<usize> = folds.iter().flat_map(|fold| fold.test.clone()).collect();
            tested.sort_unstable();
            prop_assert!(tested.into_iter().eq(0..classes.len()));
            for fold in &folds {
                prop_assert_eq!(fold.train.len() + fold.test.len(), classes.len());
                prop_assert!(fold.train.iter().all(|example| !fold.test.contains(example)));
                for class in 0..4 {
                    let all = classes.iter().filter(|&&other| other == class).count();
                    let here = fold.test.iter().filter(|&&example| classes[example] == class).count();
                    prop_assert!((all / count..=all.div_ceil(count)).contains(&here));
                }
            }
        }
    }
}
