//! A rule on groups under which each group must hold one of a few nodes, the *anchors*.
//!
//! Then each anchor gets a bit for each node that its group could have, and the rule is copied for
//! those. What is learnt about one group then holds whatever shape it takes.

use super::network::Network;
use super::{Encoded, Encoder};
use crate::model::Sort;
use crate::sat::formula::{Bit, Probe, Template};
use crate::sat::propagators::{Graph, Support};
use crate::search::lists::Lists;

const METHOD: &str = "groups by the places that they must hold";
/// There must be at least so many nodes for each anchor, and no more pairs of the two than this.
const NODES_PER_ANCHOR: usize = 3;
const MOST_PAIRS: usize = 1 << 22;

/// What the group of one anchor could be.
struct Territory {
    /// The anchor first.
    nodes: Vec<u32>,
    /// How many of them it can have at most, if that is known.
    limit: Option<u32>,
}

/// Nodes such that the rule fails for every group without any of them.
fn anchors(network: &Network, rule: &Template) -> Option<Vec<u32>> {
    let mut probe = Probe::new(rule, Some(false));
    let mut order: Vec<u32> = network.nodes().collect();
    order.sort_by_key(|&node| network.bits[node as usize] == Bit::TRUE);
    probe.fails(rule).then_some(())?;
    order.retain(|&node| {
        probe.set(rule, node, None);
        let is_anchor = !probe.fails(rule);
        probe.set(rule, node, is_anchor.then_some(false));
        is_anchor
    });
    let is_few = NODES_PER_ANCHOR * order.len() <= network.bits.len();
    (is_few && order.len() * network.bits.len() <= MOST_PAIRS).then_some(order)
}

/// Whether the rule fails if a node is in the group, or is not.
fn fails_if(probe: &mut Probe, rule: &Template, node: u32, is_in: bool) -> bool {
    probe.set(rule, node, Some(is_in));
    let fails = probe.fails(rule);
    probe.set(rule, node, None);
    fails
}

impl Encoder<'_> {
    /// Requires the rule of every group, and says so, if it has anchors.
    pub(super) fn own_groups(&mut self, network: &Network, rule: &Template) -> Encoded<bool> {
        let Some(anchors) = anchors(network, rule) else { return Ok(false) };
        let (bounds, mut probe) = (rule.bounds().0, Probe::new(rule, None));
        let (mut owners, mut territories, mut are_apart) = (Vec::new(), Vec::new(), true);
        let mut is_barred = vec![false; network.bits.len()];
        for &anchor in &anchors {
            self.budget.spend(0)?;
            probe.set(rule, anchor, Some(true));
            // The group of an anchor that needs an earlier one is that one's.
            if !owners.iter().any(|&earlier| fails_if(&mut probe, rule, earlier, false)) {
                is_barred.fill(false);
                for &other in anchors.iter().filter(|&&other| other != anchor) {
                    is_barred[other as usize] = fails_if(&mut probe, rule, other, true);
                }
                are_apart &= owners.iter().all(|&earlier| is_barred[earlier as usize]);
                let limits =
                    bounds.iter().filter_map(|bound| bound.most_members(anchor, &is_barred));
                territories.push(territory(network, anchor, &is_barred, limits.min()));
                owners.push(anchor);
            }
            probe.set(rule, anchor, None);
        }
        let mut claims = Vec::new();
        for territory in &territories {
            self.afford(16 * territory.nodes.len())?;
            let members = self.claim(network, territory, are_apart);
            let holds = rule.copy(&mut self.formula, &members);
            self.formula.require(network.bits[territory.nodes[0] as usize], holds);
            claims.extend(territory.nodes.iter().map(|&node| (node, members[node as usize])));
        }
        let claims = Lists::grouped(network.bits.len(), &claims.iter().copied());
        for node in if network.sort == Sort::Cells { network.nodes() } else { network.ends() } {
            self.formula.clause(claims[node].iter().copied().chain([!network.bits[node as usize]]));
            if are_apart {
                self.formula.at_most_one(Bit::TRUE, &claims[node]);
            }
        }
        // If no node has two owners, a group that reaches any anchor has only that one's bits.
        if are_apart && territories.iter().any(|territory| territory.limit.is_none()) {
            let graph = network.graph(&mut self.formula);
            self.formula.add(Support::new(graph, owners.clone(), None));
        }
        self.note(METHOD, owners.len(), "groups");
        Ok(true)
    }

    /// For each node, whether it is in an anchor's group.
    fn claim(&mut self, network: &Network, territory: &Territory, are_apart: bool) -> Vec<Bit> {
        let (formula, nodes) = (&mut self.formula, &territory.nodes);
        let bit = |node: u32| network.bits[node as usize];
        let is_segment = |node: u32| network.sort != Sort::Cells && !network.ends().contains(&node);
        let mut members = vec![Bit::FALSE; network.bits.len()];
        let (anchor, mut indices) = (nodes[0], vec![u32::MAX; network.bits.len()]);
        (0..).zip(nodes).for_each(|(index, &node)| indices[node as usize] = index);
        for &node in nodes.iter().filter(|&&node| node != anchor && !is_segment(node)) {
            members[node as usize] = formula.input();
            formula.clause([!members[node as usize], bit(node)]);
        }
        members[anchor as usize] = bit(anchor);
        for &node in nodes.iter().filter(|&&node| node != anchor && is_segment(node)) {
            members[node as usize] =
                formula.and(bit(node), members[network.next[node][0] as usize]);
        }
        for &node in nodes {
            let own = members[node as usize];
            for &next in network.next[node].iter().filter(|_| node == anchor || !is_segment(node)) {
                let is_bridge =
                    is_segment(next) && next != anchor && indices[next as usize] != u32::MAX;
                let beyond = network.next[next].iter().find(|&&end| is_bridge && end != node);
                formula.clause([!own, !bit(next), members[*beyond.unwrap_or(&next) as usize]]);
            }
            if node != anchor && network.sort == Sort::Cells {
                formula.clause(network.beside(node, &members).chain([!own]));
            }
        }
        if !are_apart || territory.limit.is_some() {
            let arcs = (0..).zip(nodes).flat_map(|(index, &node)| {
                network.next[node].iter().map(move |&next| (index, next))
            });
            let arcs =
                arcs.map(|(from, to)| (from, indices[to as usize])).filter(|arc| arc.1 != u32::MAX);
            let lits = nodes.iter().map(|&node| formula.lit(members[node as usize])).collect();
            let graph = Graph { lits, next: Lists::grouped(nodes.len(), &arcs) };
            formula.add(Support::new(graph, vec![0], territory.limit));
        }
        members
    }
}

/// The nodes that a group of at most `limit` could reach from its anchor.
fn territory(network: &Network, anchor: u32, is_barred: &[bool], limit: Option<u32>) -> Territory {
    let (mut nodes, mut is_seen) = (vec![anchor], is_barred.to_vec());
    let draws_in =
        |&other: &u32| is_barred[other as usize] && network.bits[other as usize] == Bit::TRUE;
    let (mut done, mut distance) = (0, 1);
    is_seen[anchor as usize] = true;
    while done < nodes.len() && limit.is_none_or(|limit| distance < limit) {
        for index in std::mem::replace(&mut done, nodes.len())..nodes.len() {
            for &next in &network.next[nodes[index]] {
                if !std::mem::replace(&mut is_seen[next as usize], true)
                    && !network.next[next].iter().any(draws_in)
                {
                    nodes.push(next);
                }
            }
        }
        distance += 1;
    }
    Territory { nodes, limit }
}
