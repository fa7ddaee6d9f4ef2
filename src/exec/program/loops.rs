//! Loops in a program's graph. A value that depends on nothing that a loop carries lies outside it.

use super::builder::Definition;
use super::{Builder, FALSE, Node};

pub type LoopId = u32;

#[derive(Default)]
pub(super) struct LoopNodes {
    /// For each value that it carries: at first, within a round, and at the end of one.
    pub firsts: Vec<Node>,
    pub carried: Vec<Node>,
    pub nexts: Vec<Node>,
    pub again: Node,
    pub emissions: Vec<Node>,
    pub ended: Node,
    /// Those of the enclosing loop, while this one is being built.
    outer_emissions: Vec<Node>,
}

impl Builder {
    /// Begins a loop, and returns what it carries.
    pub fn begin(&mut self, firsts: &[Node]) -> Vec<Node> {
        let (id, depth) = (self.loops.len() as LoopId, self.open.len());
        self.open.push(id);
        let carry = |index| self.define(Definition::Carried(id, index), 1 << depth, None);
        let carried: Vec<Node> = (0..firsts.len() as u32).map(carry).collect();
        let outer_emissions = std::mem::take(&mut self.emissions);
        let (firsts, own) = (firsts.to_vec(), carried.clone());
        self.loops.push(LoopNodes {
            firsts,
            carried: own,
            outer_emissions,
            ..LoopNodes::default()
        });
        carried
    }

    /// Ends the innermost loop, and returns what it leaves. In a lane where `again` does not hold,
    /// further rounds must change and emit nothing.
    pub fn end(&mut self, nexts: &[Node], again: Node) -> Vec<Node> {
        let id = self.open.pop().expect("a loop has begun");
        let outer = std::mem::take(&mut self.loops[id as usize].outer_emissions);
        let emissions = std::mem::replace(&mut self.emissions, outer);
        let parts = [&self.loops[id as usize].firsts[..], nexts, &[again], &emissions];
        let depths = self.depths(&parts.concat()) & !(!0 << self.open.len());
        let ended = self.define(Definition::Ended(id), depths, None);
        self.emissions.extend((!emissions.is_empty()).then_some(ended));
        let own = &mut self.loops[id as usize];
        (own.nexts, own.again, own.emissions, own.ended) =
            (nexts.to_vec(), again, emissions, ended);
        let result = |index| self.define(Definition::Result(id, index), depths, None);
        (0..nexts.len() as u32).map(result).collect()
    }

    /// Gives up the innermost loop, which has emitted nothing.
    pub fn abandon(&mut self) {
        self.end(&[], FALSE);
    }

    /// How many loops are being built. There can be 64.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Applies `step` to some words until no lane changes.
    pub fn fixed_point(
        &mut self,
        words: &[Node],
        step: impl FnOnce(&mut Self, &[Node]) -> Vec<Node>,
    ) -> Vec<Node> {
        let carried = self.begin(words);
        let nexts = step(self, &carried);
        self.settle(&nexts)
    }

    /// Ends the innermost loop, which goes on until it changes nothing.
    pub fn settle(&mut self, nexts: &[Node]) -> Vec<Node> {
        let carried = self.loops[self.open[self.depth() - 1] as usize].carried.clone();
        let differences = self.zip(super::Binary::Xor, &carried, nexts);
        let again = self.fold(super::Binary::Or, differences);
        self.end(nexts, again)
    }
}
