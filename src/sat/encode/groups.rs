//! Rules on the groups of a set: that there is one, that all obey a rule, or any use of their list.

use std::rc::Rc;

use hashbrown::HashSet;

use super::network::Network;
use super::reach::is_acyclic;
use super::sets::mentions_a_part;
use super::{Binding, Encoded, Encoder};
use crate::model::{Cells, Item, Parts, TermRef, Truth};
use crate::sat::formula::{Bit, Template};
use crate::sat::propagators::{Connected, Firsts, Graph, GroupRule, Support};
use crate::search::lists::Lists;

const CLOSED: &str = "checks of closed groups";
const LISTED: &str = "groups by their first places";

/// A condition that no group may meet, which is encoded for each group when a solution has it.
pub(super) struct Deferred<'a> {
    guard: Bit,
    network: Rc<Network>,
    scope: Vec<Binding>,
    variable: usize,
    body: &'a Truth,
    checked: HashSet<Vec<u32>>,
}

/// Whether gates alone say what a term is for a part: no propagator has to look at its members.
pub(super) fn is_circuit(body: &Truth) -> bool {
    let mut is_circuit = true;
    body.as_term().walk(&mut |term| {
        let mut has_groups = false;
        for items in term.lists() {
            items.walk(&mut |item| has_groups |= matches!(item, Item::Each(parts, ..) if !matches!(**parts, Parts::Pieces(_))));
        }
        let spreads = match term {
            TermRef::Cells(Cells::Spread(_, steps)) => !is_acyclic(steps.iter().map(|step| step.0)),
            other => matches!(other, TermRef::Cells(Cells::Reach(..)) | TermRef::Truth(Truth::Loop(..))),
        };
        is_circuit &= !((has_groups || spreads) && mentions_a_part(term));
    });
    is_circuit
}

type Visitor<'v, 'a> = dyn FnMut(&mut Encoder<'a>, Bit) -> Encoded<()> + 'v;

impl<'a> Encoder<'a> {
    pub(super) fn require_connected(
        &mut self,
        guard: Bit,
        parts: &'a Parts,
        is_inhabited: bool,
    ) -> Encoded<()> {
        let network = self.network(parts)?;
        self.connect(guard, &network, is_inhabited);
        Ok(())
    }

    pub(super) fn connect(&mut self, guard: Bit, network: &Network, is_inhabited: bool) {
        if is_inhabited {
            self.formula
                .clause(network.bits[..network.places.len()].iter().copied().chain([!guard]));
        }
        let (guard, graph) = (self.formula.lit(guard), network.graph(&mut self.formula));
        self.formula.add(Connected::new(guard, graph));
    }

    /// For each place, whether it is the first of a group.
    pub(super) fn firsts(&mut self, network: &Network) -> Vec<Bit> {
        let (formula, places) = (&mut self.formula, 0..network.places.len() as u32);
        if network.is_line() {
            let starts = |node| formula.and(network.bits[node as usize], !network.along(node, -1));
            return places.map(starts).collect();
        }
        let mut firsts = vec![Bit::FALSE; network.bits.len()];
        for node in places.clone() {
            let first = formula.input();
            firsts[node as usize] = first;
            formula.clause([!first, network.bits[node as usize]]);
            for &earlier in network.next[node].iter().filter(|&&other| other < node) {
                formula.clause([!first, !network.bits[earlier as usize]]);
            }
        }
        let (graph, lits, count) =
            (network.graph(formula), formula.lits(&firsts), network.nodes().end);
        let arcs = network.next.pairs().chain(places.clone().map(|node| (count + node, node)));
        let next = Lists::grouped(network.bits.len() + places.len(), &arcs);
        let with_sources = Graph { lits: [&graph.lits, &lits[..places.len()]].concat(), next };
        formula.add(Support::new(with_sources, (count..count + places.end).collect(), None));
        formula.add(Firsts::new(graph, lits));
        firsts.truncate(places.len());
        firsts
    }

    /// Visits the group that each place would be the first of, with whether it is. The variable
    /// is left out if nothing reads it.
    pub(super) fn each_group(
        &mut self,
        parts: &'a Parts,
        variable: Option<usize>,
        visitor: &mut Visitor<'_, 'a>,
    ) -> Encoded<()> {
        let network = self.network(parts)?;
        let (firsts, is_line) = (self.firsts(&network), network.is_line());
        self.note(LISTED, firsts.len(), "places");
        self.afford(variable.map_or(0, |_| firsts.len().saturating_mul(network.bits.len())))?;
        for (first, is_first) in (0..).zip(firsts).filter(|it| it.1 != Bit::FALSE) {
            let Some(variable) = variable else {
                visitor(self, is_first)?;
                continue;
            };
            let mut members = vec![Bit::FALSE; network.bits.len()];
            members[first as usize] = Bit::TRUE;
            if is_line {
                for node in first..network.nodes().end - 1 {
                    members[node as usize + 1] =
                        self.formula.and(members[node as usize], network.along(node, 1));
                }
            } else {
                let later = network.next.pairs().filter(|&(from, to)| from >= first && to > first);
                let edge = |(from, to)| (from - first, to - first, network.bits[to as usize]);
                members[first as usize] = is_first;
                let reached =
                    self.closure(&members[first as usize..], &later.map(edge).collect::<Vec<_>>())?;
                members[first as usize..].copy_from_slice(&reached);
            }
            let sides = self.sides(&network, &members);
            self.with_bound(variable, sides, |encoder| visitor(encoder, is_first))?;
        }
        Ok(())
    }

    /// Requires, where `guard` holds, that no group meets a condition.
    pub(super) fn forbid_groups(
        &mut self,
        guard: Bit,
        parts: &'a Parts,
        variable: usize,
        body: &'a Truth,
    ) -> Encoded<()> {
        let network = self.network(parts)?;
        if !is_circuit(body) {
            self.formula.lits(&network.bits);
            self.formula.lit(guard);
            let (network, scope, checked) = (network.into(), self.scope.clone(), HashSet::new());
            self.deferred.push(Deferred { guard, network, scope, variable, body, checked });
            return Ok(());
        }
        let members: Vec<_> = network.nodes().map(|_| self.formula.input()).collect();
        for end in network.ends() {
            self.formula.name_any(network.beside(end, &members), members[end as usize]);
        }
        let sides = self.sides(&network, &members);
        let is_bad = self.with_bound(variable, sides, |encoder| encoder.truth(body))?;
        let rule = Template::new(&self.formula, &members, !is_bad);
        if network.is_line() {
            return self.rule_runs(guard, &network, &rule);
        } else if guard != Bit::TRUE || !self.own_groups(&network, &rule)? {
            let outside = rule.outside.iter().map(|it| self.formula.lit(it.1)).collect();
            let (guard, graph) = (self.formula.lit(guard), network.graph(&mut self.formula));
            self.formula.add(GroupRule::new(guard, graph, rule, outside));
        }
        Ok(())
    }

    /// Encodes the deferred rules for the new groups of the last solution. Returns whether there
    /// were any, in which case it may be no solution.
    pub(super) fn check_closed_groups(&mut self) -> Encoded<bool> {
        let mut new = Vec::new();
        for (index, Deferred { guard, network, checked, .. }) in
            self.deferred.iter_mut().enumerate()
        {
            let is_there = |&bit| self.formula.found(*guard) && self.formula.found(bit);
            let mut left: Vec<bool> = network.bits.iter().map(is_there).collect();
            for first in network.nodes() {
                let (mut group, mut open) = (Vec::new(), vec![first]);
                while let Some(node) = open.pop() {
                    if std::mem::take(&mut left[node as usize]) {
                        group.push(node);
                        open.extend(&network.next[node]);
                    }
                }
                group.sort_unstable();
                if !group.is_empty() && checked.insert(group.clone()) {
                    new.push((index, group));
                }
            }
        }
        for (index, group) in &new {
            let Deferred { guard, variable, body, ref network, ref scope, .. } =
                self.deferred[*index];
            let (network, mut is_it) = (Rc::clone(network), vec![guard]);
            self.scope = scope.clone();
            let mut members = vec![Bit::FALSE; network.bits.len()];
            for &node in group {
                members[node as usize] = Bit::TRUE;
            }
            for &node in group.iter().flat_map(|node| network.next[*node].iter().chain([node])) {
                is_it.push(network.bits[node as usize].is(members[node as usize] == Bit::TRUE));
            }
            let (is_it, sides) = (self.formula.all(is_it), self.sides(&network, &members));
            self.with_bound(variable, sides, |encoder| encoder.require(is_it, (body, false)))?;
            self.formula.charge(group.len() / 8);
            self.note(CLOSED, 1, "groups");
        }
        self.scope.clear();
        self.write_units()?;
        Ok(!new.is_empty())
    }
}
