//! Measures of a ranked list. `hits` says of each place, from the top, whether it is right;
//! `relevant` is how many right answers exist.

pub fn average_precision(hits: &[bool], relevant: usize) -> f64 {
    let precisions = ranks(hits).zip(1..).map(|(rank, found): (f64, u32)| f64::from(found) / rank);
    precisions.sum::<f64>() / relevant.max(1) as f64
}

/// Normalised discounted cumulative gain of the first `depth` places.
pub fn ndcg(hits: &[bool], relevant: usize, depth: usize) -> f64 {
    let gain = |hits: &[bool]| ranks(hits).map(|rank| 1.0 / (rank + 1.0).log2()).sum::<f64>();
    gain(&hits[..depth.min(hits.len())]) / gain(&vec![true; relevant.min(depth)]).max(1.0)
}

fn ranks(hits: &[bool]) -> impl Iterator<Item = f64> {
    hits.iter().zip(1_u32..).filter(|&(&hit, _)| hit).map(|(_, rank)| f64::from(rank))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_answer_and_a_late_one_both_cost() {
        let hits = [true, false, true, false];
        assert_eq!(average_precision(&hits, 3), (1.0 + 2.0 / 3.0) / 3.0);
        assert!((ndcg(&hits, 3, 4) - 1.5 / 2.130_93).abs() < 1e-5);
    }

    #[test]
    fn a_perfect_list_scores_one() {
        assert_eq!(average_precision(&[true, true, false], 2), 1.0);
        assert_eq!(ndcg(&[true, true, false], 2, 3), 1.0);
    }
}
