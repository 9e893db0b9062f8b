//! Weighted PageRank by power iteration, as networkx computes it.

/// The chance of following a link rather than jumping, from Brin and Page.
const DAMPING: f64 = 0.85;

/// The total change in rank at which iteration stops. Each round shrinks it by `DAMPING` at least.
const TOLERANCE: f64 = 1e-4;

/// From one node to another. Repeats add up.
pub type Link = (u32, u32);

/// Ranks that sum to one. `jumps` has a positive number for each node: how likely a jump is to land on it.
pub fn page_rank(jumps: &[f64], links: &[Link]) -> Vec<f64> {
    let total: f64 = jumps.iter().sum();
    let jumps: Vec<f64> = jumps.iter().map(|jump| jump / total).collect();
    let mut links_out = vec![0.0; jumps.len()];
    links.iter().for_each(|&(from, _)| links_out[from as usize] += 1.0);
    let passed_on: Vec<f64> = links_out.iter().map(|&out| DAMPING / f64::max(out, 1.0)).collect();

    let mut ranks = jumps.clone();
    let mut next = vec![0.0; jumps.len()];
    loop {
        let mut followed = 0.0;
        for &(from, to) in links {
            let flow = ranks[from as usize] * passed_on[from as usize];
            next[to as usize] += flow;
            followed += flow;
        }
        let mut change = 0.0;
        for ((rank, next), jump) in ranks.iter_mut().zip(&mut next).zip(&jumps) {
            let new = std::mem::take(next) + (1.0 - followed) * jump;
            change += (new - std::mem::replace(rank, new)).abs();
        }
        if change < TOLERANCE || change.is_nan() {
            return ranks;
        }
    }
}
