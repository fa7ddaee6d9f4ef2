//! "Did you mean".

use super::Diagnostic;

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

impl Diagnostic {
    /// Helps with the choice that `word` misspells, or else with the first few of the `what` there are.
    pub fn choices(self, word: &str, what: &str, choices: &[&str]) -> Self {
        const LISTED: usize = 8;
        let listed: Vec<_> = choices.iter().take(LISTED).map(|one| format!("`{one}`")).collect();
        self.help(match (closest(word, choices.iter().copied()), choices.len()) {
            (Some(near), _) => format!("did you mean `{near}`?"),
            (None, 0) => format!("there are no {what}"),
            (None, 1..=LISTED) => format!("the {what} are {}", listed.join(", ")),
            (None, _) => format!("the {what} begin {}", listed.join(", ")),
        })
    }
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
