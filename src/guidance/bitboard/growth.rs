//! A lower bound for a var of cells that only grows, and has to take in some cells.
//!
//! Guards are dropped, and a larger set is then never worse. A rule that alone can add a missing
//! cell is a landmark, and if it adds now all that it ever could, it may as well be played now.
//! While there is no such rule, playing all the rules at once is at least as good as playing one.

use super::possible::Possible;
use crate::board::Offset;
use crate::exec::bitboard::{Bitboards, Compiler, NONE, Routine, Set};
use crate::exec::displacement;
use crate::exec::program::{Binary, FALSE};
use crate::model::{Cells, FixedId, Model, Reads, Tally, Term, VarSlot};
use crate::search::space::DEAD;

const MOST_RULES: usize = 64;

pub struct Growth<'a> {
    var: usize,
    wanted: FixedId,
    /// The values that rules give it, and the least that any of those rules costs.
    values: Vec<&'a Cells>,
    least_cost: u64,
}

/// Whether a set is at least as large whenever the var is, and reads nothing else.
fn is_monotone(term: &Cells, var: usize) -> bool {
    match term {
        Cells::Var(index) => *index == var,
        Cells::Union(parts) | Cells::Intersection(parts) => {
            parts.iter().all(|part| is_monotone(part, var))
        }
        Cells::Reach(from, through) => is_monotone(from, var) && is_monotone(through, var),
        Cells::Spread(from, gates) => {
            is_monotone(from, var) && gates.iter().all(|gate| is_monotone(&gate.1, var))
        }
        _ => displacement(term)
            .map_or(matches!(term, Cells::Fixed(_)), |(inner, _)| is_monotone(inner, var)),
    }
}

/// Sets that hold all that a term adds to the var, if it keeps all of that.
fn additions(term: &Cells) -> Option<Vec<&Cells>> {
    match term {
        Cells::Var(_) => Some(Vec::new()),
        Cells::Reach(from, through) => Some([additions(from)?, vec![through]].concat()),
        Cells::Spread(from, gates) => {
            Some([additions(from)?, gates.iter().map(|gate| &gate.1).collect()].concat())
        }
        Cells::Union(parts) => {
            let keeps = parts.iter().any(|part| additions(part).is_some());
            keeps.then(|| {
                parts
                    .iter()
                    .flat_map(|part| additions(part).unwrap_or_else(|| vec![part]))
                    .collect()
            })
        }
        _ => None,
    }
}

impl<'a> Growth<'a> {
    pub fn of(model: &Model<'a>) -> Option<Self> {
        let logic = model.logic;
        logic
            .goal
            .conjuncts()
            .iter()
            .filter(|part| part.reads() == Reads::CELL_VARS)
            .filter_map(Tally::of)
            .find_map(|tally| {
                let (Cells::Var(var), Some(wanted), true, 0) =
                    (tally.subject, tally.region, tally.counts_missing, tally.high)
                else {
                    return None;
                };
                let is_own =
                    |set: &&(usize, Term)| logic.vars[set.0].slot == VarSlot::Cells { index: var };
                let (mut values, mut least_cost, mut is_hidden) = (Vec::new(), u64::MAX, false);
                for rule in &logic.moves {
                    is_hidden |=
                        rule.assignments().into_iter().skip(rule.set.len()).any(|set| is_own(&set));
                    if let Some((_, Term::Cells(value))) = rule.set.iter().find(is_own) {
                        (is_monotone(value, var) && additions(value).is_some()).then_some(())?;
                        values.push(value);
                        least_cost = least_cost.min(rule.cost_range.0);
                    }
                }
                let suits =
                    !is_hidden && least_cost > 0 && (1..=MOST_RULES).contains(&values.len());
                suits.then_some(Self { var, wanted, values, least_cost })
            })
    }

    /// It gives the bound, or else [`DEAD`].
    pub fn routine(&self, bitboards: Bitboards, has_costs: bool) -> Option<Routine> {
        let mut compiler = bitboards.compiler();
        let wanted = compiler.confined(&Cells::Fixed(self.wanted))?;
        let reaches: Vec<Set> =
            self.values.iter().map(|value| reach_of(&mut compiler, value)).collect();
        let firsts = [compiler.sets.words(compiler.world.sets[self.var]), vec![FALSE]].concat();
        let carried = compiler.sets.builder.begin(&firsts);
        let (own, mut moves) =
            (compiler.sets.split_words(&carried[..firsts.len() - 1])[0], carried[firsts.len() - 1]);
        compiler.world.sets[self.var] = own;
        let missing = compiler.sets.without(wanted, own);
        let (mut by_all, mut by_landmarks, mut has_landmark) = (own, own, FALSE);
        for (index, value) in self.values.iter().enumerate() {
            let grown = compiler.confined(value)?;
            let sets = &mut compiler.sets;
            let others = sets.union(
                reaches.iter().enumerate().filter(|other| other.0 != index).map(|other| *other.1),
            );
            let only_here = sets.without(reaches[index], others);
            let (needed, left) =
                (sets.and(missing, only_here), sets.without(reaches[index], grown));
            let (is_needed, leaves_some) = (sets.any(needed), sets.any(left));
            let is_played = sets.builder.without(is_needed, leaves_some);
            let played = sets.gated(is_played, grown);
            (by_all, by_landmarks) = (sets.or(by_all, grown), sets.or(by_landmarks, played));
            (has_landmark, moves) = (
                sets.builder.or(has_landmark, is_played),
                sets.builder.binary(Binary::Subtract, moves, is_played),
            );
        }
        let sets = &mut compiler.sets;
        let (is_short, next) = (sets.any(missing), sets.choose(has_landmark, by_landmarks, by_all));
        let (more, next) = (sets.without(next, own), sets.choose(is_short, next, own));
        let (grows, left) = (sets.any(more), sets.without(wanted, next));
        let (is_round, is_left) = (sets.builder.and(is_short, grows), sets.any(left));
        let plays_all = sets.builder.without(is_round, has_landmark);
        let nexts =
            [sets.words(next), vec![sets.builder.binary(Binary::Subtract, moves, plays_all)]]
                .concat();
        let again = sets.builder.and(is_round, is_left);
        let results = sets.builder.end(&nexts, again);
        let last = sets.split_words(&results[..nexts.len() - 1])[0];
        let left = sets.without(wanted, last);
        let (is_stuck, dead) = (sets.any(left), sets.builder.constant(DEAD));
        let bound = sets.builder.immediate(
            Binary::Multiply,
            results[nexts.len() - 1],
            if has_costs { self.least_cost } else { 1 },
        );
        let bound = sets.builder.select(is_stuck, dead, bound);
        Some(Routine::new(compiler, &[bound]))
    }
}

/// All that a rule could ever add.
fn reach_of(compiler: &mut Compiler, value: &Cells) -> Set {
    additions(value).unwrap_or_default().into_iter().fold(NONE, |all, part| {
        let own = Possible::new(compiler, None, None).bound(part, Offset::ZERO, true);
        compiler.sets.or(all, own)
    })
}
