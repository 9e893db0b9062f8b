use rand::RngExt;

use super::*;
use crate::learn::seeded;

const LINEAR: [Learner; 3] = [
    Learner::LogisticRegression { cost: 1.0 },
    Learner::LinearSvm { cost: 1.0 },
    Learner::NaiveBayes { smoothing: 1.0 },
];

const CURVED: [Learner; 6] = [
    Learner::KernelSvm { cost: 10.0 },
    Learner::NearestNeighbours { k: 3 },
    Learner::DecisionTree { max_depth: 10, min_leaf: 1 },
    Learner::RandomForest { trees: 20, min_leaf: 1 },
    Learner::GradientBoosting { rounds: 40 },
    Learner::Perceptron { hidden_units: 16 },
];

fn dataset(examples: &[(Row, usize)], classes: usize) -> Dataset<'_> {
    Dataset::new(examples.iter().map(|(row, class)| (row, *class)), classes)
}

fn counts(values: [u8; 4]) -> Row {
    Row::sparse((0..).zip(values.map(f32::from)))
}

fn documents() -> Vec<(Row, usize)> {
    let rows =
        [[2, 1, 0, 0], [1, 0, 1, 0], [3, 0, 0, 1], [0, 2, 1, 0], [0, 1, 0, 0], [0, 0, 1, 2], [1, 0, 0, 3]];
    rows.map(counts).into_iter().zip([0, 0, 0, 1, 1, 2, 2]).collect()
}

#[test]
fn linear_models_give_the_probabilities_of_scikit_learn() {
    let documents = documents();
    let (plain, balanced) = (dataset(&documents, 3), dataset(&documents, 3).balanced());
    let cases = [
        (Learner::LogisticRegression { cost: 2.0 }, &plain, [0.4181, 0.3394, 0.2424]),
        (Learner::LogisticRegression { cost: 2.0 }, &balanced, [0.3742, 0.3687, 0.2572]),
        (Learner::LinearSvm { cost: 1.0 }, &plain, [0.3555, 0.3393, 0.3052]),
        (Learner::NaiveBayes { smoothing: 1.0 }, &plain, [0.5318, 0.2173, 0.2508]),
    ];
    for (learner, data, expected) in cases {
        let found = learner.fit(data).probabilities(&counts([1, 1, 0, 1]));
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.003), "{learner:?}: {found:?}");
    }
}

#[test]
fn curved_models_learn_exclusive_or_across_a_dense_and_a_sparse_column() {
    let mut random = seeded();
    let example = |index: usize| {
        let (first, second) = (index % 2, index / 2 % 2);
        let dense = first as f32 * 2.0 - 1.0 + random.random_range(-0.2..0.2);
        (Row::new(vec![dense], [(0, second as f32)]), first ^ second)
    };
    let examples: Vec<_> = (0..120).map(example).collect();
    let (train, test) = examples.split_at(80);
    for learner in CURVED {
        let model = learner.fit(&dataset(train, 2));
        let right = test.iter().filter(|(row, class)| model.predict(row) == *class).count();
        assert!(right >= 37, "{learner:?} has {right} of 40");
    }
}

#[test]
fn a_model_is_repeatable_survives_storage_and_takes_unseen_columns_and_empty_classes() {
    let documents = documents();
    let data = dataset(&documents, 4);
    for learner in LINEAR.into_iter().chain(CURVED) {
        let stored = postcard::to_stdvec(&learner.fit(&data)).unwrap();
        let (opened, again): (Model, _) = (postcard::from_bytes(&stored).unwrap(), learner.fit(&data));
        for row in [Row::default(), Row::sparse([(0, 3.0), (900, 1.0)])] {
            let probabilities = opened.probabilities(&row);
            assert_eq!(probabilities, again.probabilities(&row), "{learner:?}");
            assert!((probabilities.iter().sum::<f32>() - 1.0).abs() < 1e-5, "{learner:?}");
        }
        assert_eq!(opened.predict(&counts([3, 0, 0, 0])), 0, "{learner:?}");
    }
}

#[test]
fn a_tree_keeps_to_its_smallest_leaf() {
    let examples: Vec<_> = (0..6).map(|x| (Row::dense(vec![x as f32]), usize::from(x == 5))).collect();
    let model = Learner::DecisionTree { max_depth: 5, min_leaf: 2 }.fit(&dataset(&examples, 2));
    assert_eq!(model.probabilities(&Row::dense(vec![5.0])), [0.5, 0.5]);
    assert_eq!(model.probabilities(&Row::dense(vec![3.0])), [1.0, 0.0]);
}
