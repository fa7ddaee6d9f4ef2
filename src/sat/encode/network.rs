//! A set as a graph whose connected parts are its groups.

use super::sets::Set;
use super::{Encoded, Encoder};
use crate::board::{Bits, Offset};
use crate::model::{Cells, Parts, Place, SegmentSet, Sort, place_at};
use crate::sat::formula::{Bit, Formula};
use crate::sat::propagators::Graph;
use crate::search::lists::Lists;

/// The first nodes are the places, in reading order. Segments are followed by their ends, each of
/// which is there if a segment at it is.
pub(super) struct Network {
    pub sort: Sort,
    pub places: Vec<Place>,
    pub bits: Vec<Bit>,
    pub next: Lists<u32>,
}

impl Network {
    pub fn nodes(&self) -> std::ops::Range<u32> {
        0..self.bits.len() as u32
    }

    pub fn ends(&self) -> std::ops::Range<u32> {
        self.places.len() as u32..self.bits.len() as u32
    }

    /// Of some bits for the nodes, those of a node's neighbours.
    pub fn beside(&self, node: u32, bits: &[Bit]) -> impl Iterator<Item = Bit> + Clone {
        self.next[node].iter().map(|&next| bits[next as usize])
    }

    /// Whether it is cells of which each is joined at most to the one before and the one after.
    pub fn is_line(&self) -> bool {
        self.sort == Sort::Cells && self.next.pairs().all(|(a, b)| a.abs_diff(b) == 1)
    }

    /// The bit of a node's neighbour in a line.
    pub fn along(&self, node: u32, by: i32) -> Bit {
        let other = node.wrapping_add_signed(by);
        if self.next[node].contains(&other) { self.bits[other as usize] } else { Bit::FALSE }
    }

    pub fn graph(&self, formula: &mut Formula) -> Graph {
        Graph { lits: formula.lits(&self.bits), next: self.next.clone() }
    }
}

impl<'a> Encoder<'a> {
    pub(super) fn network(&mut self, parts: &'a Parts) -> Encoded<Network> {
        let (cells, steps) = match parts {
            Parts::Groups(cells, steps) => (cells, steps),
            Parts::SegmentGroups(sort, sides) => return self.segments(*sort, sides),
            Parts::Pieces(_) => unreachable!("pieces are options"),
        };
        let (model, mut next, mut own) = (self.model, Lists::new(), Vec::new());
        let (places, bits): (Vec<_>, Vec<_>) = self.members(cells)?.into_iter().unzip();
        let usual = Offset::ORTHOGONAL.iter().filter(|_| steps.is_empty()).map(|&by| (by, None));
        let gated = steps.iter().map(|(by, gate)| {
            let Cells::Fixed(gate) = gate else { unreachable!("fences are constant") };
            (*by, Some(&model.fixed[*gate]))
        });
        let steps: Vec<_> = usual.chain(gated).collect();
        for &cell in &places {
            own.clear();
            own.extend(steps.iter().filter_map(|(by, gate)| {
                let to = model
                    .size()
                    .step(cell, *by)
                    .filter(|&to| gate.is_none_or(|it| it.contains(to)))?;
                places.binary_search(&to).ok().map(|node| node as u32)
            }));
            own.sort_unstable();
            own.dedup();
            next.push(&own);
        }
        Ok(Network { sort: Sort::Cells, places, bits, next })
    }

    pub(super) fn segments(&mut self, sort: Sort, sides: &'a SegmentSet) -> Encoded<Network> {
        let size = self.model.size();
        let mut by_place = vec![Bit::FALSE; sort.limit(size)];
        for (cells, &side) in sides.iter().zip(sort.sides()) {
            for (cell, bit) in self.members(cells)? {
                by_place[place_at(size, cell, side) as usize] = bit;
            }
        }
        let (places, mut bits): (Vec<_>, Vec<_>) =
            (0..).zip(by_place).filter(|it| it.1 != Bit::FALSE).unzip();
        let (mut ends, mut edges) =
            (vec![0; (size.height as usize + 1) * (size.width as usize + 1)], Vec::new());
        let mut nodes = places.len() as u32;
        for (node, &place) in (0..).zip(&places) {
            for at in sort.ends(size, place) {
                let end =
                    &mut ends[at.row as usize * (size.width as usize + 1) + at.column as usize];
                if *end == 0 {
                    (*end, nodes) = (nodes, nodes + 1);
                }
                edges.extend([(node, *end), (*end, node)]);
            }
        }
        let next = Lists::grouped(nodes as usize, &edges.iter().copied());
        for end in places.len() as u32..nodes {
            bits.push(self.formula.any(next[end].iter().map(|&segment| bits[segment as usize])));
        }
        Ok(Network { sort, places, bits, next })
    }

    /// The sets of cells that stand for a group with these members.
    pub(super) fn sides(&self, network: &Network, members: &[Bit]) -> Vec<Set> {
        let members = network.places.iter().copied().zip(members.iter().copied());
        if network.sort == Sort::Cells {
            return vec![members.collect()];
        }
        let mut sides = vec![Vec::new(); 4];
        for (place, bit) in members.filter(|it| it.1 != Bit::FALSE) {
            for (cell, side) in network.sort.owners(self.model.size(), place) {
                sides[side.map_or(0, |side| side as usize)].push((cell, bit));
            }
        }
        sides.into_iter().map(Set::from_iter).collect()
    }
}
