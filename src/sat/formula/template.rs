//! A rule on one group or piece, as a circuit whose inputs say which places are its members.
//!
//! It can be copied for a particular set, or probed: evaluated in three values, with only some of
//! the members known.

use std::ops::Range;

use super::{Addend, Bit, Formula};
use crate::search::lists::Lists;

/// Its bits are its own. Node 0 is the constant, and member `m` is node `m + 1`.
pub struct Template {
    members: u32,
    /// The nodes that stand for bits which do not depend on the members.
    pub outside: Vec<(u32, Bit)>,
    /// For each node its addends, none for an input, and what they must come to.
    addends: Lists<Addend>,
    needs: Vec<i64>,
    /// For each node, the gates that it is in, each with its weight there: negative if negated.
    users: Lists<(u32, i64)>,
    root: Bit,
}

/// A sum over the members that must reach a number.
pub struct Bound {
    pub weights: Vec<i64>,
    pub need: i64,
}

impl Bound {
    /// The size of the largest set that has one member and none that is barred, if each other
    /// member takes from the sum.
    pub fn most_members(&self, member: u32, is_barred: &[bool]) -> Option<u32> {
        let others =
            (0..).zip(&self.weights).filter(|it| it.0 != member && !is_barred[it.0 as usize]);
        let least_loss = others.map(|(_, weight)| -weight).min().filter(|&loss| loss > 0)?;
        u32::try_from(1 + (self.weights[member as usize] - self.need).max(0) / least_loss).ok()
    }
}

impl Template {
    /// `members` are the inputs that were made in a row, before all gates that depend on them.
    pub fn new(formula: &Formula, members: &[Bit], root: Bit) -> Self {
        let first = members.first().map_or(formula.gates.len(), |bit| bit.node());
        let inputs: Range<usize> = first..first + members.len();
        let gate = |node| formula.threshold(Bit::of(node)).unwrap_or_default();
        let mut gates: Vec<_> = (first..=root.node()).map(gate).collect();
        let mut depends = vec![false; gates.len()];
        let is_inner =
            |depends: &[bool], bit: Bit| bit.node() >= first && depends[bit.node() - first];
        for index in 0..gates.len() {
            depends[index] = index < members.len()
                || gates[index].0.iter().any(|addend| is_inner(&depends, addend.bit));
        }
        let mut used = vec![root.node()];
        let mut is_used = vec![false; gates.len()];
        let mut next = 0;
        while let Some(&node) = used.get(next) {
            next += 1;
            if is_inner(&depends, Bit::of(node))
                && !std::mem::replace(&mut is_used[node - first], true)
            {
                let operands = gates[node - first].0.iter().map(|addend| addend.bit.node());
                used.extend(operands.filter(|node| !inputs.contains(node)));
            }
        }
        used.retain(|node| *node != 0 && !inputs.contains(node));
        used.sort_unstable();
        used.dedup();
        let own = |bit: Bit| {
            let node = match bit.node() {
                0 => 0,
                node if inputs.contains(&node) => 1 + node - first,
                node => 1 + members.len() + used.partition_point(|&other| other < node),
            };
            Bit::of(node).is(bit.is_plain())
        };
        let (mut addends, mut needs) = (Lists::new(), vec![0; 1 + members.len() + used.len()]);
        (0..=members.len()).for_each(|_| addends.push(&[]));
        let mut outside = Vec::new();
        for &node in &used {
            if is_inner(&depends, Bit::of(node)) {
                let (operands, need) = &mut gates[node - first];
                for addend in operands.iter_mut() {
                    addend.bit = own(addend.bit);
                }
                needs[addends.len() as usize] = *need;
                addends.push(operands);
            } else {
                outside.push((addends.len(), Bit::of(node)));
                addends.push(&[]);
            }
        }
        let pairs = addends.pairs().map(|(gate, Addend { bit, weight, .. })| {
            (bit.node() as u32, (gate, if bit.is_plain() { weight } else { -weight }))
        });
        let users = Lists::grouped(needs.len(), &{ pairs });
        Self { members: members.len() as u32, outside, addends, needs, users, root: own(root) }
    }

    /// Whether the rule holds for the set that has these members.
    pub fn copy(&self, formula: &mut Formula, members: &[Bit]) -> Bit {
        let mut bits = [&[Bit::TRUE], members].concat();
        let copied = |bits: &[Bit], bit: Bit| bits[bit.node()].is(bit.is_plain());
        let mut outside = self.outside.iter().peekable();
        for node in 1 + self.members..self.addends.len() {
            let bit = outside.next_if(|it| it.0 == node).map_or_else(
                || {
                    let own = self.addends[node].iter();
                    let own =
                        own.map(|&addend| Addend { bit: copied(&bits, addend.bit), ..addend });
                    formula.at_least(own.collect(), self.needs[node as usize])
                },
                |it| it.1,
            );
            bits.push(bit);
        }
        copied(&bits, self.root)
    }

    fn total(&self, node: u32) -> i64 {
        self.addends[node].iter().map(|addend| addend.weight).sum()
    }

    /// The sums over members alone that the rule demands, and whether it demands nothing else.
    pub fn bounds(&self) -> (Vec<Bound>, bool) {
        let (mut bounds, mut is_all, mut open) = (Vec::new(), true, vec![self.root]);
        let is_member = |bit: Bit| (1..=self.members as usize).contains(&bit.node());
        let mut is_seen = vec![false; 2 * self.needs.len()];
        while let Some(bit) = open.pop() {
            if bit == Bit::TRUE || std::mem::replace(&mut is_seen[bit.0 as usize], true) {
                continue;
            }
            let (mut addends, mut need) =
                (self.addends[bit.node() as u32].to_vec(), self.needs[bit.node()]);
            if is_member(bit) {
                (addends, need) = (vec![Addend { bit, chain: 0, weight: 1 }], 1);
            } else if !bit.is_plain() {
                need = super::gates::negate(&mut addends, need);
            }
            if addends.is_empty() {
                is_all = false;
            } else if addends.iter().all(|addend| is_member(addend.bit)) {
                let mut weights = vec![0; self.members as usize];
                for Addend { bit, weight, .. } in addends {
                    weights[bit.node() - 1] += if bit.is_plain() { weight } else { -weight };
                    need -= if bit.is_plain() { 0 } else { weight };
                }
                bounds.push(Bound { weights, need });
            } else if need == self.total(bit.node() as u32) {
                open.extend(addends.iter().map(|addend| addend.bit));
            } else {
                is_all = false;
            }
        }
        (bounds, is_all)
    }
}

/// What a template comes to, kept up to date as its inputs change. It is never wrong, and is only
/// unknown while some input is.
#[derive(Clone)]
pub struct Probe {
    values: Vec<Option<bool>>,
    /// For each gate, the weight that holds and the weight that may hold.
    sums: Vec<[i64; 2]>,
    changes: Vec<(u32, bool)>,
}

impl Probe {
    /// With this value for every member, and all outside unknown.
    pub fn new(template: &Template, members: Option<bool>) -> Self {
        let nodes = template.addends.len();
        let sums = (0..nodes).map(|node| [0, template.total(node)]).collect();
        let mut probe = Self { values: vec![None; nodes as usize], sums, changes: Vec::new() };
        probe.values[0] = Some(true);
        (0..template.members).for_each(|member| probe.set(template, member, members));
        probe
    }

    #[inline]
    pub fn fails(&self, template: &Template) -> bool {
        self.holds(!template.root)
    }

    pub fn passes(&self, template: &Template) -> bool {
        self.holds(template.root)
    }

    #[inline]
    fn holds(&self, bit: Bit) -> bool {
        self.values[bit.node()] == Some(bit.is_plain())
    }

    #[inline]
    pub fn set(&mut self, template: &Template, member: u32, value: Option<bool>) {
        self.set_node(template, member + 1, value);
    }

    /// Forgets and then learns, so that in each pass a gate changes at most once.
    pub fn set_node(&mut self, template: &Template, node: u32, value: Option<bool>) {
        let old = std::mem::replace(&mut self.values[node as usize], value);
        if old != value {
            old.inspect(|&old| self.spread(template, (node, old), -1));
            value.inspect(|&value| self.spread(template, (node, value), 1));
        }
    }

    #[inline]
    fn spread(&mut self, template: &Template, change: (u32, bool), sign: i64) {
        let mut next = Some(change);
        while let Some((node, value)) = next {
            for &(gate, weight) in &template.users[node] {
                let ([low, high], need) =
                    (&mut self.sums[gate as usize], template.needs[gate as usize]);
                if (weight > 0) == value {
                    *low += sign * weight.abs();
                } else {
                    *high -= sign * weight.abs();
                }
                let new = (*low >= need || *high < need).then_some(*low >= need);
                let old = std::mem::replace(&mut self.values[gate as usize], new);
                if old != new {
                    self.changes.extend(old.or(new).map(|value| (gate, value)));
                }
            }
            next = self.changes.pop();
        }
    }

    /// Visits inputs, with their values, that are enough to make the rule fail, as it must.
    pub fn blame(&self, template: &Template, mut visit: impl FnMut(Input, bool)) {
        let (mut open, mut is_seen) = (vec![template.root.node()], vec![false; self.values.len()]);
        while let Some(node) = open.pop() {
            let (value, addends) =
                (self.values[node] == Some(true), &template.addends[node as u32]);
            if addends.is_empty() {
                match node as u32 {
                    0 => {}
                    node if node <= template.members => visit(Input::Member(node - 1), value),
                    node => {
                        visit(
                            Input::Outside(template.outside.partition_point(|it| it.0 < node)),
                            value,
                        );
                    }
                }
                continue;
            }
            let ([low, high], need) = (self.sums[node], template.needs[node]);
            let mut spare = if value { low - need } else { need - 1 - high };
            for addend in addends.iter().filter(|addend| self.holds(addend.bit.is(value))) {
                let operand = addend.bit.node();
                if is_seen[operand] {
                } else if addend.weight <= spare {
                    spare -= addend.weight;
                } else {
                    is_seen[operand] = true;
                    open.push(operand);
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
pub enum Input {
    Member(u32),
    /// An index into the template's `outside`.
    Outside(usize),
}
