//! Counting and dividing, for the methods that size their tables beforehand.

/// The ways to choose `k` of `n`.
pub fn binomial(n: usize, k: usize) -> usize {
    (0..k).fold(1, |product, i| product * n.saturating_sub(i) / (i + 1))
}

/// The greatest number that divides all the costs, or 1 if all are 0.
pub fn common_unit(costs: impl Iterator<Item = u64>) -> u64 {
    let euclid = |mut a: u64, mut b: u64| {
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    };
    costs.fold(0, euclid).max(1)
}
