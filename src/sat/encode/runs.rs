//! Groups within one line, which are runs.

use super::network::Network;
use super::rules::one_for_each;
use super::{Encoded, Encoder};
use crate::model::{Cells, Item, Items, Number, Parts, Term};
use crate::sat::formula::{Bit, Probe, Template};

const FORBIDDEN: &str = "clauses against runs";
const LENGTHS: &str = "an automaton for runs";

/// The groups whose sizes a list has.
fn sized_groups(items: &Items) -> Option<&Parts> {
    let (parts, variable, term) = one_for_each(items)?;
    (*term == Number::Count(Cells::Group(variable)).into() && matches!(parts, Parts::Groups(..)))
        .then_some(parts)
}

fn constants(items: &Items) -> Option<Vec<i64>> {
    let constant = |item: &Item| match item {
        Item::One(Term::Number(Number::Constant(number))) => Some(*number),
        _ => None,
    };
    items.iter().map(constant).collect()
}

impl<'a> Encoder<'a> {
    /// Requires a rule of every run: a clause against each shortest stretch that no run may hold,
    /// and against each other stretch that may not be a whole run.
    pub(super) fn rule_runs(&mut self, guard: Bit, line: &Network, rule: &Template) -> Encoded<()> {
        let (mut open, mut closed) = (Probe::new(rule, None), Probe::new(rule, Some(false)));
        let (mut shortest_bad, mut clauses) = (u32::MAX, 0);
        for first in line.nodes().rev() {
            let (mut last, mut clause) = (first, vec![!guard]);
            while last < shortest_bad {
                self.pause()?;
                open.set(rule, last, Some(true));
                closed.set(rule, last, Some(true));
                clause.push(!line.bits[last as usize]);
                if open.fails(rule) {
                    self.formula.clause(clause.iter().copied());
                    (shortest_bad, clauses) = (last, clauses + 1);
                    break;
                } else if !closed.passes(rule) {
                    let members =
                        line.nodes().map(|node| Bit::constant((first..=last).contains(&node)));
                    let holds = if closed.fails(rule) {
                        Bit::FALSE
                    } else {
                        rule.copy(&mut self.formula, &members.collect::<Vec<_>>())
                    };
                    let escapes = [line.along(first, -1), line.along(last, 1), holds];
                    self.formula.clause(clause.iter().copied().chain(escapes));
                    clauses += 1;
                }
                if line.along(last, 1) == Bit::FALSE {
                    break;
                }
                last += 1;
            }
            for node in first..=last {
                open.set(rule, node, None);
                closed.set(rule, node, Some(false));
            }
        }
        self.note(FORBIDDEN, clauses, "clauses");
        Ok(())
    }

    /// Requires two lists to be the same, and says so, if one is the lengths of the runs of a line
    /// and the other is constant.
    ///
    /// Each run has a bit for each distance that it may lie beyond its earliest place.
    pub(super) fn require_runs(&mut self, guard: Bit, [a, b]: [&'a Items; 2]) -> Encoded<bool> {
        let pair = |(a, b)| sized_groups(a).zip(constants(b));
        let Some((parts, lengths)) = pair((a, b)).or_else(|| pair((b, a))) else {
            return Ok(false);
        };
        let (network, mut line) = (self.network(parts)?, Vec::new());
        if !network.is_line() {
            return Ok(false);
        }
        for node in network.nodes() {
            line.push(network.bits[node as usize]);
            line.extend((network.along(node, 1) == Bit::FALSE).then_some(Bit::FALSE));
        }
        let room = line.len() as i64;
        let slack = lengths
            .iter()
            .fold(room, |left, length| left.saturating_sub(*length).saturating_sub(1));
        if slack < 0 || lengths.iter().any(|&length| length < 1) {
            self.formula.clause([!guard]);
            return Ok(true);
        }
        self.afford(8 * line.len() * (lengths.len() + 1))?;
        // The line ends in an empty cell, and an empty run lies before it and another after it.
        let formula = &mut self.formula;
        let beyond = |bits: &[Bit], by: i64| match usize::try_from(by - 1) {
            Ok(index) => bits.get(index).copied().unwrap_or(Bit::FALSE),
            Err(_) => Bit::TRUE,
        };
        let (mut earlier, mut earlier_end, mut start) = (Vec::new(), 0, 0);
        for length in lengths.iter().copied().map(Some).chain([None]) {
            let own: Vec<_> =
                (0..slack).map(|_| length.map_or(Bit::TRUE, |_| formula.input())).collect();
            for by in 1..=slack {
                formula.clause([!beyond(&own, by + 1), beyond(&own, by)]);
                formula.clause([!beyond(&earlier, by), beyond(&own, by)]);
            }
            for at in earlier_end..room.min(start + slack + length.unwrap_or(0)) {
                let (cell, starts_later) = (line[at as usize], beyond(&own, at - start + 1));
                formula.clause([
                    !guard,
                    beyond(&earlier, at - earlier_end + 1),
                    !starts_later,
                    !cell,
                ]);
                if let Some(length) = length {
                    formula.clause([
                        !guard,
                        starts_later,
                        !beyond(&own, at - start - length + 1),
                        cell,
                    ]);
                }
            }
            earlier_end = start + length.unwrap_or(0);
            (earlier, start) = (own, earlier_end + 1);
        }
        self.note(LENGTHS, lengths.len(), "runs");
        Ok(true)
    }
}
