//! "Did you mean".

/// Nobody misspells a longer word, and the distance takes quadratic time.
const LONGEST_WORD: usize = 100;

/// The candidate that `word` most likely misspells, if any is near. Ties go to the first.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = word.to_lowercase();
    let allowed = (word.chars().count() + 1) / 3;
    let comparable = |other: &&str| *other != word && other.len().max(word.len()) <= LONGEST_WORD;
    let distance = |other: &str| strsim::osa_distance(&lower, &other.to_lowercase());
    let scored = candidates.into_iter().filter(comparable).map(|other| (distance(other), other));
    scored.filter(|scored| scored.0 <= allowed).min_by_key(|scored| scored.0).map(|best| best.1)
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn suggests_only_near_words() {
        let words = ["goal", "grid", "orthogonal", "k"];
        assert_eq!(closest("gaol", words), Some("goal"));
        assert_eq!(closest("orthagonal", words), Some("orthogonal"));
        assert_eq!(closest("K", words), Some("k"));
        assert_eq!(closest("n", words), None);
        assert_eq!(closest("wall", words), None);
    }
}
