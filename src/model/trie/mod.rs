//! The prefixes of a list of texts as a tree, eight bytes a node.
//!
//! Nodes lie level by level, so that the ones a search meets most often share cache lines, a
//! node's children are adjacent, and a child's number is greater than its parent's.

mod code;

use code::Code;
pub use code::Symbols;

use super::TextList;

#[derive(Clone, Copy, Debug, Default)]
pub struct TrieNode {
    /// A bit for each symbol that has a child; the top bit is set if a text ends here.
    pub symbols: u32,
    first_child: u32,
}

impl TrieNode {
    const WORD: u32 = 1 << 31;

    #[inline(always)]
    pub fn is_word(self) -> bool {
        self.symbols & Self::WORD != 0
    }

    /// `bit` must be one of its `symbols`.
    #[inline(always)]
    pub fn child(self, bit: u32) -> u32 {
        self.first_child + (self.symbols & bit.wrapping_sub(1)).count_ones()
    }
}

#[derive(Debug)]
pub struct Trie {
    code: Code,
    /// The root comes first.
    pub nodes: Vec<TrieNode>,
    /// For a node at which a text ends, that text's index in the list.
    pub words: Vec<u32>,
    /// Where each level ends, if each is one character as a reader sees it; otherwise empty.
    levels: Vec<u32>,
}

impl Trie {
    pub(super) fn new(list: &TextList, joined: &str) -> Self {
        let (code, sorted) = (Code::new(joined), list.sorted());
        let text = |rank: usize| list.get(sorted[rank] as usize);
        let (nodes, words, mut levels) = if let Some(symbols) = code.by_byte() {
            build(sorted, |rank| text(rank).as_bytes(), &symbols)
        } else {
            let spelled: Vec<_> = (0..sorted.len()).filter_map(|at| code.spell(text(at))).collect();
            build(sorted, |rank| &spelled[rank], &std::array::from_fn(|symbol| symbol as u8))
        };
        if code.by_byte().is_none() || code.spell("\r").is_some() {
            levels.clear();
        }
        Self { code, nodes, words, levels }
    }

    /// The number of characters in a node's text, if its place tells that.
    pub fn length(&self, node: u32) -> Option<i64> {
        (!self.levels.is_empty()).then(|| self.levels.partition_point(|&end| end <= node) as i64)
    }

    /// `None` if the text has a character that no text of the list has.
    pub fn spell(&self, text: &str) -> Option<Symbols> {
        self.code.spell(text)
    }

    #[inline(always)]
    pub fn follow(&self, node: u32, symbols: &[u8]) -> Option<u32> {
        symbols.iter().try_fold(node, |node, symbol| {
            let (node, bit) = (self.nodes[node as usize], 1 << symbol);
            (node.symbols & bit != 0).then(|| node.child(bit))
        })
    }
}

/// In sorted order, each text adds a node for each byte beyond those it shares with the one before.
fn build<'a>(
    sorted: &[u32],
    text: impl Fn(usize) -> &'a [u8],
    symbols: &[u8; 256],
) -> (Vec<TrieNode>, Vec<u32>, Vec<u32>) {
    let mut shared = Vec::with_capacity(sorted.len());
    // How many more nodes each level has than the one above it; then where its next node goes.
    let mut next = vec![1u32, u32::MAX, 0];
    let mut before: &[u8] = &[];
    for word in (0..sorted.len()).map(&text) {
        let common = before.iter().zip(word).take_while(|(a, b)| a == b).count();
        if next.len() < word.len() + 2 {
            next.resize(word.len() + 2, 0);
        }
        next[common + 1] = next[common + 1].wrapping_add(1);
        next[word.len() + 1] = next[word.len() + 1].wrapping_sub(1);
        shared.push(common as u32);
        before = word;
    }
    let (mut level, mut total) = (0u32, 0);
    for entry in &mut next {
        level = level.wrapping_add(*entry);
        *entry = total;
        total += level;
    }
    let mut nodes = vec![TrieNode::default(); total as usize];
    let mut words = vec![0; total as usize];
    (nodes[0].first_child, next[0]) = (1, 1);
    for (rank, &common) in shared.iter().enumerate() {
        let mut node = next[common as usize] as usize - 1;
        for (depth, &byte) in text(rank).iter().enumerate().skip(common as usize) {
            nodes[node].symbols |= 1 << symbols[usize::from(byte)];
            node = next[depth + 1] as usize;
            next[depth + 1] += 1;
            nodes[node].first_child = next[depth + 2];
        }
        nodes[node].symbols |= TrieNode::WORD;
        words[node] = sorted[rank];
    }
    (nodes, words, next)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holds_exactly_the_prefixes_whatever_the_alphabet() {
        let mut random = fastrand::Rng::with_seed(1);
        for (first, letters) in [(97, 2), (97, 26), (33, 90), (0x430, 33), (0xAC00, 2000)] {
            let mut draw = || -> String {
                let length = random.usize(..4);
                (0..length).filter_map(|_| char::from_u32(first + random.u32(..letters))).collect()
            };
            let list: TextList = (0..1500).map(|_| draw()).collect();
            let trie = list.trie();
            for text in list.iter().map(String::from).chain((0..1500).map(|_| draw())) {
                let node = trie.spell(&text).and_then(|symbols| trie.follow(0, &symbols));
                assert_eq!(node.is_some(), list.has_prefix(&text), "{text}");
                let length = node.and_then(|node| trie.length(node));
                assert!(length.is_none_or(|length| length == text.len() as i64));
                let end = node.filter(|&node| trie.nodes[node as usize].is_word());
                let word = end.map(|node| list.get(trie.words[node as usize] as usize));
                assert_eq!(word, list.contains(&text).then_some(&*text));
            }
        }
    }
}
