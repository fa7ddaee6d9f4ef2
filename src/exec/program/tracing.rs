//! Follows the bits of a value back to those of the state, where it only rearranges them.

use hashbrown::HashMap;

use super::builder::Definition;
use super::{Binary, Builder, Input, Node, Operation};

/// For each bit, the bit of the key that it is; `None` if it is 0.
type Sources = [Option<u32>; 64];

impl Builder {
    /// Each bit of the key with a bit of some words that is a copy of it, if all their others are 0.
    pub fn trace(&self, words: &[Node]) -> Option<Vec<[usize; 2]>> {
        let (mut known, mut links) = (HashMap::new(), Vec::new());
        for (index, &word) in words.iter().enumerate() {
            let sources = self.sources(word, &mut known)?.into_iter().zip(64 * index..);
            links.extend(sources.filter_map(|(source, bit)| Some([source? as usize, bit])));
        }
        Some(links)
    }

    fn sources(&self, node: Node, known: &mut HashMap<Node, Sources>) -> Option<Sources> {
        if let Some(&sources) = known.get(&node) {
            return Some(sources);
        }
        let sources = match self.definition(node) {
            Definition::Constant(0) => [None; 64],
            Definition::Computed(Operation::Input(Input::Before(word)), _) => {
                std::array::from_fn(|bit| Some(64 * word + bit as u32))
            }
            Definition::Computed(Operation::Binary(operation), [a, b, ..]) => {
                let mut sources = stacker::maybe_grow(1 << 16, 1 << 22, || self.sources(a, known))?;
                match (operation, self.value(b)) {
                    (Binary::And, Some(mask)) => {
                        sources = std::array::from_fn(|bit| {
                            sources[bit].filter(|_| mask >> bit & 1 == 1)
                        });
                    }
                    (Binary::RotateLeft, Some(by)) => sources.rotate_right(by as usize % 64),
                    (Binary::Or, _) => {
                        for (own, other) in sources.iter_mut().zip(self.sources(b, known)?) {
                            (own.is_none() || other.is_none()).then(|| *own = own.or(other))?;
                        }
                    }
                    _ => return None,
                }
                sources
            }
            _ => return None,
        };
        known.insert(node, sources);
        Some(sources)
    }
}
