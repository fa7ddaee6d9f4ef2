//! A constant list of texts, such as a word list of a million entries, in two allocations.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::Trie;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Case {
    Lower,
    Upper,
}

impl Case {
    /// Changes each character alone, so that a prefix stays a prefix. For the same reason both
    /// Greek small sigmas become `σ`.
    pub fn apply(self, text: &str) -> Cow<'_, str> {
        match (self, text.is_ascii()) {
            (Self::Lower, true) if !text.bytes().any(|byte| byte.is_ascii_uppercase()) => {
                text.into()
            }
            (Self::Lower, true) => text.to_ascii_lowercase().into(),
            (Self::Upper, true) => text.to_ascii_uppercase().into(),
            (Self::Lower, false) => {
                let small = text.chars().flat_map(char::to_lowercase);
                small.map(|letter| if letter == 'ς' { 'σ' } else { letter }).collect()
            }
            (Self::Upper, false) => text.chars().flat_map(char::to_uppercase).collect(),
        }
    }
}

/// Texts in the order given, repeats included.
#[derive(Debug, Default)]
pub struct TextList {
    joined: String,
    ends: Vec<usize>,
    sorted: OnceLock<Vec<u32>>,
    trie: OnceLock<Trie>,
    longest: OnceLock<usize>,
    /// `None` if the list is in that case already.
    in_case: [OnceLock<Option<Arc<TextList>>>; 2],
}

impl TextList {
    pub fn push(&mut self, text: &str) {
        self.joined.push_str(text);
        self.ends.push(self.joined.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.joined[start..self.ends[index]]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The indices of the distinct texts, in byte order of the texts.
    pub fn sorted(&self) -> &[u32] {
        self.sorted.get_or_init(|| {
            let mut order: Vec<u32> = (0..self.len() as u32).collect();
            if !self.iter().is_sorted_by(|a, b| a < b) {
                order.sort_unstable_by_key(|&index| self.get(index as usize));
                order.dedup_by_key(|index| self.get(*index as usize));
            }
            order
        })
    }

    /// The most code points that any text has.
    pub fn longest(&self) -> usize {
        *self
            .longest
            .get_or_init(|| self.iter().map(|text| text.chars().count()).max().unwrap_or(0))
    }

    /// Built once, for every board and thread.
    #[inline]
    pub fn trie(&self) -> &Trie {
        self.trie.get_or_init(|| Trie::new(self, &self.joined))
    }

    pub fn contains(&self, text: &str) -> bool {
        self.first_from(text) == Some(text)
    }

    pub fn has_prefix(&self, prefix: &str) -> bool {
        self.starting_with(prefix).is_some()
    }

    pub(super) fn starting_with(&self, prefix: &str) -> Option<&str> {
        self.first_from(prefix).filter(|text| text.starts_with(prefix))
    }

    fn first_from(&self, text: &str) -> Option<&str> {
        if self.len() == 1 {
            return Some(self.get(0));
        }
        let sorted = self.sorted();
        let at = sorted.partition_point(|&index| self.get(index as usize) < text);
        sorted.get(at).map(|&index| self.get(index as usize))
    }

    /// Worked out once, so that every board and thread shares the result.
    pub fn in_case(self: &Arc<Self>, case: Case) -> Arc<Self> {
        let changed = self.in_case[case as usize].get_or_init(|| {
            let differs = case.apply(&self.joined) != self.joined;
            differs.then(|| Arc::new(self.iter().map(|text| case.apply(text)).collect()))
        });
        Arc::clone(changed.as_ref().unwrap_or(self))
    }
}

impl<T: AsRef<str>> FromIterator<T> for TextList {
    fn from_iter<I: IntoIterator<Item = T>>(texts: I) -> Self {
        let mut list = Self::default();
        texts.into_iter().for_each(|text| list.push(text.as_ref()));
        list
    }
}

impl PartialEq for TextList {
    fn eq(&self, other: &Self) -> bool {
        self.ends == other.ends && self.joined == other.joined
    }
}

impl Eq for TextList {}

impl Hash for TextList {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // A word list is too long to read each time that a term is hashed.
        let bytes = self.joined.as_bytes();
        (bytes.len(), &bytes[..bytes.len().min(256)]).hash(state);
    }
}
