//! Finds the reachable states cheapest first, a batch at a time, with hardly a branch that depends
//! on a state.
//!
//! If all moves cost the same and can be undone, a state's neighbours lie in its own level or the
//! two beside it. Earlier levels are then forgotten, so the table stays in the cache.

use std::collections::BTreeMap;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};

use super::menu::{Menu, ROW_MOVES, allowed};
use super::mirrors::{Mirrors, image, least};
use super::sequels::Sequels;
use crate::board::Words;
use crate::search::graph::store::make_room;
use crate::search::graph::table::Table;
use crate::search::{Budget, Limit};

#[derive(Clone, Copy, Default)]
pub(super) struct Node<const W: usize> {
    pub key: Words<W>,
    /// The index of the node before it; a start has its own.
    pub parent: u32,
    /// The move that led here; for a start, the number of moves.
    pub last: u32,
}

/// How to flood.
#[derive(Clone, Copy)]
pub(super) struct Course<'a> {
    pub menu: &'a Menu,
    pub sequels: &'a Sequels,
    pub mirrors: &'a Mirrors,
    pub budget: &'a Budget<'a>,
    /// What each move is taken to cost, if not its own cost.
    pub step: Option<u64>,
    /// Whether every node is kept, and not only those that are still needed.
    pub keeps_nodes: bool,
}

const BATCH: usize = 128;
/// Each word of each row of a batch, and room for one more vector.
const WORDS: usize = 8 * BATCH + 8;

#[derive(Default)]
pub(super) struct Flood<const W: usize> {
    pub nodes: Vec<Node<W>>,
    /// That of the nodes found last.
    pub cost: u64,
    /// The nodes of the level in hand that are still to be expanded. Those after it are new.
    unexpanded: Range<usize>,
    /// Where the level before it begins, and where it does itself.
    levels: [usize; 2],
    seen: Table<Words<W>>,
    /// How many more states the table may take before it is made anew.
    room: usize,
    /// States that may or may not be new.
    arrivals: Vec<Node<W>>,
    /// What stands for each of some nodes in the table.
    labels: Vec<Words<W>>,
    /// Arrivals that are not yet due, by cost.
    waiting: BTreeMap<u64, Vec<Node<W>>>,
    /// Words of rows that are not zero, and the node and first move that each stands for.
    pending: Vec<[u64; WORDS]>,
}

impl<const W: usize> Flood<W> {
    /// The starts must be distinct. They are the first nodes.
    pub fn begin(
        &mut self,
        course: &Course,
        starts: impl Iterator<Item = Words<W>>,
    ) -> Result<(), Limit> {
        self.nodes.clear();
        let last = course.menu.moves.len() as u32;
        for (key, parent) in starts.zip(0..) {
            make_room(&mut self.nodes, 1, course.budget)?;
            self.nodes.push(Node { key, parent, last });
        }
        (self.cost, self.unexpanded, self.levels) = (0, 0..0, [0; 2]);
        self.waiting.clear();
        self.pending.resize(2, [0; WORDS]);
        self.renew(course, 0)
    }

    /// Whether all the nodes of the present cost have been found, if moves cost the same.
    pub fn is_level_complete(&self) -> bool {
        self.unexpanded.is_empty()
    }

    /// The size of the level found last.
    pub fn front(&self) -> usize {
        self.nodes.len() - self.unexpanded.end
    }

    /// The label of the first of some nodes that has been found lately.
    pub fn first_known(&self, course: &Course, nodes: &[Node<W>]) -> Option<Words<W>> {
        let labels: Vec<_> = nodes.iter().map(|node| course.mirrors.label(node.key)).collect();
        for &label in &labels {
            self.seen.prefetch(label);
        }
        labels.into_iter().find(|&label| self.seen.get(label).is_some())
    }

    /// The states from a node back to its start, if nodes are kept.
    pub fn way_back(&self, index: usize) -> impl Iterator<Item = Words<W>> {
        let parent = |&index: &usize| {
            Some(self.nodes[index].parent as usize).filter(|&parent| parent != index)
        };
        std::iter::successors(Some(index), parent).map(|index| self.nodes[index].key)
    }

    /// Finds some more nodes, perhaps none, and returns the index of the first; or `None` when all
    /// have been found. The caller may remove any of them.
    /// `passes` is asked about guarded moves, by index, that lead from a state to one not yet seen.
    pub fn advance(
        &mut self,
        course: &Course,
        passes: &mut dyn FnMut(usize, Words<W>) -> bool,
    ) -> Result<Option<usize>, Limit> {
        if self.unexpanded.is_empty() {
            self.levels = [self.levels[1], self.unexpanded.end];
            self.unexpanded = self.unexpanded.end..self.nodes.len();
            match course.step {
                Some(_) if self.unexpanded.is_empty() => return Ok(None),
                Some(step) => self.cost += step,
                None if self.unexpanded.is_empty() => return self.take_waiting(course),
                None => {}
            }
        }
        let batch = self.unexpanded.start..self.unexpanded.end.min(self.unexpanded.start + BATCH);
        self.unexpanded.start = batch.end;
        let mut count =
            dispatch!(course.menu.level, simd => self.expand(simd, course, batch.clone()));
        if course.menu.uses_dial() {
            count = retain(&mut self.arrivals[..count], |node| {
                course.menu.turn(node.last as usize, &mut node.key.0)
            });
        }
        if !course.menu.guards.is_empty() {
            count = retain(&mut self.arrivals[..count], |node| {
                let is_new = self.seen.get(course.mirrors.label(node.key)).is_none();
                is_new && passes(node.last as usize, self.nodes[node.parent as usize].key)
            });
        }
        if course.step.is_some() {
            return self.admit(course, count).map(Some);
        }
        for node in &self.arrivals[..count] {
            let due = self
                .waiting
                .entry(self.cost + course.menu.moves[node.last as usize].cost)
                .or_default();
            make_room(due, 1, course.budget)?;
            due.push(*node);
        }
        Ok(Some(self.nodes.len()))
    }

    fn take_waiting(&mut self, course: &Course) -> Result<Option<usize>, Limit> {
        let Some(mut due) = self.waiting.first_entry() else { return Ok(None) };
        self.cost = *due.key();
        let stay = due.get().len().saturating_sub(16 * BATCH);
        self.arrivals.clear();
        self.arrivals.extend(due.get_mut().drain(stay..));
        if stay == 0 {
            due.remove();
        }
        self.admit(course, self.arrivals.len()).map(Some)
    }

    /// Puts the successors of some nodes first among the arrivals, and says how many there are.
    #[inline(always)]
    fn expand<S: Simd>(&mut self, simd: S, course: &Course, batch: Range<usize>) -> usize {
        let [words, places] = &mut self.pending[..] else { unreachable!("there are two lists") };
        let toggles = course.menu.toggles.as_chunks::<W>().0;
        let (nodes, mut count) = (&self.nodes[batch.clone()], 0);
        for page in 0..course.menu.pages() {
            let (tables, skipped) =
                (&course.menu.tables(page)[..W], course.sequels.skipped.page(page));
            let mut place = u64x8::from_fn(simd, |word| (page * ROW_MOVES + 64 * word) as u64);
            let mut len = 0;
            for node in nodes {
                let wanted = !u64x8::from_slice(simd, &skipped[node.last as usize].0.0);
                let moves = allowed(tables, &node.key.0, wanted);
                let has_moves = !moves.simd_eq(0);
                moves.compress(has_moves).store_slice(&mut words[len..len + 8]);
                place.compress(has_moves).store_slice(&mut places[len..len + 8]);
                len += has_moves.to_bitmask().count_ones() as usize;
                place += 1 << 32;
            }
            // Each round takes one move from every word, and keeps the words that have more.
            while len > 0 {
                if self.arrivals.len() < count + len {
                    self.arrivals.resize(count + len, Node::default());
                }
                let mut kept = 0;
                for (index, arrival) in self.arrivals[count..count + len].iter_mut().enumerate() {
                    let (word, place) = (words[index], places[index]);
                    let (from, last) =
                        ((place >> 32) as usize, place as u32 + word.trailing_zeros());
                    let key = nodes[from].key ^ Words(toggles[last as usize]);
                    *arrival = Node { key, parent: (batch.start + from) as u32, last };

                    (words[kept], places[kept]) = (word & (word - 1), place);
                    kept += usize::from(word & (word - 1) != 0);
                }
                count += len;
                len = kept;
            }
        }
        count
    }

    /// Makes nodes of those of the first arrivals that are new. Returns the index of the first.
    fn admit(&mut self, course: &Course, count: usize) -> Result<usize, Limit> {
        if self.seen.len() + count > self.room {
            self.renew(course, count)?;
        }
        let (arrivals, mut kept) = (&mut self.arrivals[..count], 0);
        label(arrivals, course.mirrors, &mut self.labels);
        self.seen.add_all(&self.labels, |index, is_new| {
            arrivals[kept] = arrivals[index];
            kept += usize::from(is_new);
        });
        if self.nodes.len() + kept >= u32::MAX as usize {
            return Err(Limit::Memory);
        }
        make_room(&mut self.nodes, kept, course.budget)?;
        self.nodes.extend_from_slice(&arrivals[..kept]);
        Ok(self.nodes.len() - kept)
    }

    /// Makes the table anew, of the states that may still be met, with room for `more` and beyond.
    #[cold]
    fn renew(&mut self, course: &Course, more: usize) -> Result<(), Limit> {
        let forgets = course.sequels.is_reversible && course.step.is_some();
        let mut first = if forgets { self.levels[0] } else { 0 };
        if !course.keeps_nodes {
            self.nodes.drain(..first);
            self.unexpanded = self.unexpanded.start - first..self.unexpanded.end - first;
            self.levels = self.levels.map(|start| start - first);
            first = 0;
        }
        let needed = self.nodes.len() - first + more;
        self.room = self.seen.clear_for(needed, course.budget)?;
        for (index, chunk) in self.nodes[first..].chunks(256).enumerate() {
            if index % 256 == 255 {
                course.budget.spend(0)?;
            }
            label(chunk, course.mirrors, &mut self.labels);
            self.seen.add_all(&self.labels, |_, _| {});
        }
        Ok(())
    }
}

#[inline]
fn label<const W: usize>(nodes: &[Node<W>], mirrors: &Mirrors, labels: &mut Vec<Words<W>>) {
    labels.clear();
    labels.extend(nodes.iter().map(|node| node.key));
    for mirror in mirrors.each() {
        for (label, node) in labels.iter_mut().zip(nodes) {
            *label = least(*label, image(mirror, node.key));
        }
    }
}

/// Moves the nodes that are kept to the front, without a branch, and says how many they are.
#[inline(always)]
pub(super) fn retain<const W: usize>(
    nodes: &mut [Node<W>],
    mut keeps: impl FnMut(&mut Node<W>) -> bool,
) -> usize {
    let mut kept = 0;
    for index in 0..nodes.len() {
        let mut node = nodes[index];
        let is_kept = keeps(&mut node);
        nodes[kept] = node;
        kept += usize::from(is_kept);
    }
    kept
}
