//! Makes the children of many states at once.
//!
//! Whether a child is within the bound cannot be predicted, and its table entries are seldom in the
//! cache. So no loop here branches on either, and the look-ups of a batch overlap.

use super::layout::{GAP, Layout};
use super::patterns::{Digit, INDEX_BITS, Patterns};

const INDEX: u32 = (1 << INDEX_BITS) - 1;
/// The cost of a move that is not allowed. No bound comes near it.
pub(super) const BARRED: u32 = 1 << 30;

/// A state on at most `N` spots, with at most `P` indices. Both are powers of two.
#[derive(Clone, Copy)]
pub(super) struct Node<const N: usize, const P: usize> {
    pub tiles: [u8; N],
    /// Each index, with its entry on top.
    parts: [u32; P],
    /// The sums of the entries, as the state is and in the mirror.
    estimates: [u16; 2],
    pub spent: u32,
    /// For the search to find its way back.
    pub parent: u32,
    /// The edge that was taken last. For a start, the number of edges.
    pub edge: u16,
}

impl<const N: usize, const P: usize> Node<N, P> {
    pub fn estimate(&self) -> u32 {
        self.estimates[0].max(self.estimates[1]).into()
    }
}

/// A move that is still to be judged: an index into a batch, and an edge.
pub(super) type Trial = [u16; 2];

#[derive(Clone, Copy, Default)]
struct Outcome {
    trial: Trial,
    /// The new index of the moving tile's group.
    parts: [u32; 2],
    /// Where its entry is, and then the entry.
    places: [u32; 2],
    /// The sums of the other entries.
    estimates: [u16; 2],
    spent: u32,
}

#[derive(Clone, Copy)]
struct Edge {
    ends: [u8; 2],
    /// What it adds to a spot's number, as it is and in the mirror.
    shifts: [i16; 2],
}

pub(super) struct Expander<'a, const N: usize, const P: usize> {
    layout: &'a Layout,
    patterns: &'a Patterns,
    edges: Vec<Edge>,
    digits: [[Digit; 2]; N],
    outcomes: Vec<Outcome>,
    kept: Vec<u32>,
    /// The least total that was found to be over the bound.
    pub least_excess: u32,
}

impl<'a, const N: usize, const P: usize> Expander<'a, N, P> {
    pub fn new(layout: &'a Layout, patterns: &'a Patterns) -> Self {
        let edge = |&ends: &[u8; 2]| {
            let turn =
                |end: u8| patterns.mirror.as_ref().map_or(end, |spots| spots[usize::from(end)]);
            let shifts = [ends, ends.map(turn)].map(|[from, to]| i16::from(to) - i16::from(from));
            Edge { ends, shifts }
        };
        let edges = layout.edges.iter().map(edge).collect();
        let digits =
            std::array::from_fn(|tile| patterns.digits.get(tile).copied().unwrap_or_default());
        Self {
            layout,
            patterns,
            edges,
            digits,
            outcomes: Vec::new(),
            kept: Vec::new(),
            least_excess: BARRED,
        }
    }

    pub fn start(&self, tiles: &[u8]) -> Node<N, P> {
        let edge = self.edges.len() as u16;
        let mut node =
            Node { tiles: [GAP; N], parts: [0; P], estimates: [0; 2], spent: 0, parent: 0, edge };
        node.tiles[..tiles.len()].copy_from_slice(tiles);
        let mut tables = [None; P];
        for (spot, &tile) in tiles.iter().enumerate().filter(|&(_, &tile)| tile != GAP) {
            let turned = self.patterns.mirror.as_ref().map(|spots| spots[spot].into());
            for (view, spot) in std::iter::once(spot as u32).chain(turned).enumerate() {
                let Digit { part, weight, table } = self.digits[usize::from(tile)][view];
                node.parts[part as usize] += weight * spot;
                tables[part as usize] = Some((view, table));
            }
        }
        for (part, table) in node.parts.iter_mut().zip(tables) {
            let Some((view, table)) = table else { continue };
            let entry = self.patterns.entries[(table + *part) as usize];
            *part |= u32::from(entry) << INDEX_BITS;
            node.estimates[view] += u16::from(entry);
        }
        node
    }

    /// Appends the children that are within the bound, in order. A child's `parent` is `first` more
    /// than its parent's index in the batch.
    pub fn expand(
        &mut self,
        (batch, first): (&[Node<N, P>], u32),
        trials: &[Trial],
        bound: u32,
        children: &mut Vec<Node<N, P>>,
    ) {
        if self.outcomes.len() < trials.len() {
            self.outcomes.resize(trials.len(), Outcome::default());
            self.kept.resize(trials.len(), 0);
        }
        if self.patterns.mirror.is_some() {
            self.expand_in::<2>(batch, first, trials, bound, children);
        } else {
            self.expand_in::<1>(batch, first, trials, bound, children);
        }
    }

    fn expand_in<const VIEWS: usize>(
        &mut self,
        batch: &[Node<N, P>],
        first: u32,
        trials: &[Trial],
        bound: u32,
        children: &mut Vec<Node<N, P>>,
    ) {
        let (entries, costs, tiles) =
            (&self.patterns.entries[..], &self.layout.costs[..], self.layout.tiles());
        let (edges, outcomes) = (&self.edges[..], &mut self.outcomes[..trials.len()]);
        for (&trial, outcome) in trials.iter().zip(&mut *outcomes) {
            let [parent, edge] = trial.map(usize::from);
            let (node, Edge { ends, shifts }) = (&batch[parent], edges[edge]);
            let tile = usize::from(node.tiles[usize::from(ends[0]) % N]);
            let cost = u32::from(costs[edge * tiles + tile]);
            (outcome.trial, outcome.spent) =
                (trial, node.spent + if cost == 0 { BARRED } else { cost });
            for (view, &shift) in shifts[..VIEWS].iter().enumerate() {
                let Digit { part, weight, table } = self.digits[tile % N][view];
                let old = node.parts[part as usize % P];
                let index = (old & INDEX).wrapping_add(weight.wrapping_mul(shift as u32));
                (outcome.parts[view], outcome.places[view]) = (index, table + index);
                outcome.estimates[view] = node.estimates[view] - (old >> INDEX_BITS) as u16;
            }
        }
        for outcome in &mut *outcomes {
            for place in &mut outcome.places[..VIEWS] {
                *place = entries[*place as usize].into();
            }
        }
        let (kept, mut count, mut least_excess) = (&mut self.kept[..], 0, BARRED);
        for (index, outcome) in outcomes.iter().enumerate() {
            let estimates =
                (0..VIEWS).map(|view| u32::from(outcome.estimates[view]) + outcome.places[view]);
            let total = outcome.spent + estimates.fold(0, u32::max);
            kept[count] = index as u32;
            count += usize::from(total <= bound);
            least_excess = least_excess.min(total.wrapping_sub(bound + 1));
        }
        self.least_excess = self.least_excess.min(least_excess + bound + 1);
        let survivors = kept[..count].iter().map(|&index| &outcomes[index as usize]);
        let old = children.len();
        children.extend(survivors.clone().map(|child| batch[usize::from(child.trial[0])]));
        for (node, child) in children[old..].iter_mut().zip(survivors) {
            let [from, to] =
                edges[usize::from(child.trial[1])].ends.map(|end| usize::from(end) % N);
            let tile = std::mem::replace(&mut node.tiles[from], GAP);
            node.tiles[to] = tile;
            for view in 0..VIEWS {
                let part = self.digits[usize::from(tile) % N][view].part as usize % P;
                node.parts[part] = child.parts[view] | child.places[view] << INDEX_BITS;
                node.estimates[view] = child.estimates[view] + child.places[view] as u16;
            }
            node.spent = child.spent;
            (node.parent, node.edge) = (first + u32::from(child.trial[0]), child.trial[1]);
        }
    }
}
