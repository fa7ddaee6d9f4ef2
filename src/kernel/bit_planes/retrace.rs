//! Finds the way to a state that a flood has reached, backwards from the levels alone.
//!
//! An edge is tight if its reduced cost is the difference between the levels of its ends. Every
//! reached state ends a way of tight edges from a start, and every such way is a cheapest one. So a
//! tight edge with a reduced cost may be followed blindly; those without one can form cycles, and
//! are searched.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use indexmap::IndexMap;

use super::flood::Flood;
use super::layout::Buckets;
use super::tiles::{Terrain, TileId};
use crate::board::Offset;
use crate::task::schema::{Edge, Node};

/// An edge, with its reduced cost and where its mask is in a tile.
type Inlet = (Edge, u64, Option<usize>);

pub struct Tracer<'a> {
    terrain: &'a Terrain<'a>,
    flood: &'a Flood,
    /// For each plane, the edges that lead to it.
    inlets: Vec<Vec<Inlet>>,
    /// For each end of a portal, its beginnings with their reduced costs.
    portals: BTreeMap<Node, Vec<(Node, u64)>>,
}

impl<'a> Tracer<'a> {
    pub fn new(terrain: &'a Terrain<'a>, buckets: &Buckets, flood: &'a Flood) -> Self {
        let layout = terrain.layout;
        let mut inlets = vec![Vec::new(); layout.planes()];
        for edge in layout.schemas.edges.keys() {
            inlets[edge.to].push((
                *edge,
                buckets.potential.reduced_cost(edge) as u64,
                layout.mask_of(edge),
            ));
        }
        let mut portals = BTreeMap::<_, Vec<_>>::new();
        for portal @ (from, to, _) in terrain.portals.each() {
            portals.entry(to).or_default().push((from, buckets.potential.reduced(portal) as u64));
        }
        Self { terrain, flood, inlets, portals }
    }

    /// The nodes of a cheapest way to `goal`, from the last to the first.
    pub fn way_back(&self, goal: Node, mut level: u64) -> Vec<Node> {
        let (mut way, mut node) = (vec![goal], goal);
        while !self.is_start(node, level) {
            match self.tight(node, level).find(|edge| edge.1 > 0) {
                Some((before, reduced_cost)) => {
                    level -= reduced_cost;
                    way.push(before);
                }
                None => way.extend(self.way_out(node, level)),
            }
            node = way[way.len() - 1];
        }
        way
    }

    fn is_start(&self, node: Node, level: u64) -> bool {
        self.flood.starts.binary_search(&(level, node)).is_ok()
    }

    /// The nodes after `last` on a way back within its level, to a start or to an edge with a
    /// reduced cost. Those nearest to a start are tried first, which keeps both the search and the
    /// way short.
    fn way_out(&self, last: Node, level: u64) -> Vec<Node> {
        let home = self.flood.starts[0].1.at;
        let mut onward = IndexMap::<Node, usize, foldhash::fast::FixedState>::default();
        let mut open = BinaryHeap::from([Reverse((0, onward.insert_full(last, 0).0))]);
        while let Some(Reverse((_, index))) = open.pop() {
            let node = onward.keys()[index];
            if self.is_start(node, level) || self.tight(node, level).any(|edge| edge.1 > 0) {
                let indices = std::iter::successors(Some(index), |&index| Some(onward[index]));
                let nodes =
                    indices.take_while(|&index| index != 0).map(|index| onward.keys()[index]);
                return nodes.collect::<Vec<_>>().into_iter().rev().collect();
            }
            for (before, _) in self.tight(node, level) {
                if !onward.contains_key(&before) {
                    let away = before.at - home;
                    let distance = away.row.abs() + away.column.abs();
                    open.push(Reverse((distance, onward.insert_full(before, index).0)));
                }
            }
        }
        unreachable!("every state that was reached was reached from a start")
    }

    /// The beginnings of the tight edges that end at a node, with their reduced costs.
    #[inline]
    fn tight(&self, node: Node, level: u64) -> impl Iterator<Item = (Node, u64)> {
        let (tile, at) = self.locate(node.at).expect("a reached state has a tile");
        let first = self.flood.tiles.list[tile as usize].first;
        let portals = self.portals.get(&node).into_iter().flatten().filter(move |(from, cost)| {
            let before = self.locate(from.at).and_then(|place| self.level(place, from.plane));
            before.is_some_and(|before| before + cost == level)
        });
        let edges =
            self.inlets[node.plane].iter().filter_map(move |&(edge, reduced_cost, mask)| {
                if mask.is_some_and(|mask| !self.flood.tiles.windows[first + mask].has(at)) {
                    return None;
                }
                let (before, near) =
                    (Node { plane: edge.from, at: node.at - edge.by }, at - edge.by);
                let is_near = self.terrain.layout.tiling.core.has(near);
                let place = if is_near { (tile, near) } else { self.locate(before.at)? };
                (self.level(place, edge.from)? + reduced_cost == level)
                    .then_some((before, reduced_cost))
            });
        edges.chain(portals.copied())
    }

    fn locate(&self, at: Offset) -> Option<(TileId, Offset)> {
        self.terrain.model.size().cell(at)?;
        let (tile, at) = self.terrain.layout.tiling.locate(at);
        Some((self.flood.tiles.find(tile)?, at))
    }

    #[inline]
    fn level(&self, (tile, at): (TileId, Offset), plane: usize) -> Option<u64> {
        let Flood { tiles, history, .. } = self.flood;
        let unreached = tiles.windows[tiles.list[tile as usize].first + plane].has(at);
        (!unreached).then(|| history.level(tile, plane, at))?
    }
}
