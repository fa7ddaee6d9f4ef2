//! What steps lead to from a set.

use super::sets::Set;
use super::{Encoded, Encoder};
use crate::board::{Bits, Cell, CellSet, Offset};
use crate::model::Cells;
use crate::sat::formula::Bit;
use crate::sat::propagators::{Graph, Support};
use crate::search::lists::Lists;

/// Whether steps all go onward in reading order, or all back, so that they make no ring.
pub(super) fn is_acyclic(mut steps: impl Iterator<Item = Offset> + Clone) -> bool {
    steps.clone().all(|by| by > Offset::ZERO) || steps.all(|by| by < Offset::ZERO)
}

/// A step from one node to another, which can be taken if its bit holds.
pub(super) type Edge = (u32, u32, Bit);

impl<'a> Encoder<'a> {
    pub(super) fn reach(&mut self, from: &'a Cells, steps: &[(Offset, &'a Cells)]) -> Encoded<Set> {
        let (size, from) = (self.model.size(), self.members(from)?.into_iter().collect::<Set>());
        let mut open: Vec<Cell> = from.members.iter().map(|member| member.0).collect();
        let (mut seen, mut edges) = (open.iter().copied().collect::<CellSet>(), Vec::new());
        while let Some(cell) = open.pop() {
            self.pause()?;
            for &(by, gate) in steps {
                let Some(to) = size.step(cell, by) else { continue };
                let passes = self.member(gate, to)?;
                if self.formula.fold(passes) != Bit::FALSE {
                    edges.push((cell, to, passes));
                    open.extend((!seen.contains(to)).then_some(to));
                    seen.insert(to);
                }
            }
        }
        let cells: Vec<Cell> = seen.cells().collect();
        let node = |cell| cells.partition_point(|&other| other < cell) as u32;
        for edge in &mut edges {
            *edge = (node(edge.0), node(edge.1), edge.2);
        }
        let mut bits: Vec<_> = cells.iter().map(|&cell| from.has(cell)).collect();
        if is_acyclic(steps.iter().map(|step| step.0)) {
            edges.sort_unstable_by_key(|edge| if edge.0 < edge.1 { edge.0 } else { !edge.0 });
            for (from, to, passes) in edges {
                let arrives = self.formula.and(bits[from as usize], passes);
                bits[to as usize] = self.formula.or(bits[to as usize], arrives);
            }
        } else {
            bits = self.closure(&bits, &edges)?;
        }
        Ok(cells.into_iter().zip(bits).collect())
    }

    /// For each node, whether edges lead to it from a node that is a start.
    ///
    /// Clauses say that all that follows is reached, and a propagator that nothing else is. Where
    /// the edges into a node have different bits, each is a node of its own to the propagator.
    pub(super) fn closure(&mut self, starts: &[Bit], edges: &[Edge]) -> Encoded<Vec<Bit>> {
        self.afford(8 * (starts.len() + edges.len()))?;
        let formula = &mut self.formula;
        let into =
            Lists::grouped(starts.len(), &edges.iter().map(|edge| (edge.1, (edge.0, edge.2))));
        let fresh = |&start: &Bit| if start == Bit::TRUE { start } else { formula.input() };
        let reached: Vec<Bit> = starts.iter().map(fresh).collect();
        let (mut nodes, mut arcs, mut sources) = (reached.clone(), Vec::new(), Vec::new());
        for (to, (&start, &own)) in (0..).zip(starts.iter().zip(&reached)) {
            if start != Bit::FALSE {
                sources.push(nodes.len() as u32);
                arcs.push((nodes.len() as u32, to));
                nodes.push(start);
                formula.clause([!start, own]);
            }
            let is_uniform =
                start == Bit::FALSE && into[to].windows(2).all(|it| it[0].1 == it[1].1);
            let mut supports = vec![!own, start];
            for &(from, passes) in into[to].iter().filter(|_| start != Bit::TRUE) {
                formula.clause([!reached[from as usize], !passes, own]);
                if is_uniform {
                    arcs.push((from, to));
                    supports.push(reached[from as usize]);
                } else {
                    arcs.extend([(from, nodes.len() as u32), (nodes.len() as u32, to)]);
                    nodes.push(formula.and(reached[from as usize], passes));
                    supports.extend(nodes.last());
                }
            }
            if let Some(&(_, passes)) = into[to].first().filter(|_| is_uniform) {
                formula.clause([!own, passes]);
            }
            formula.clause(supports);
        }
        let next = Lists::grouped(nodes.len(), &arcs.iter().copied());
        let graph = Graph { lits: formula.lits(&nodes), next };
        formula.add(Support::new(graph, sources, None));
        Ok(reached)
    }
}
