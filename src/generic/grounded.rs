//! A board's ground task, which serves the next board too if only its start is different.

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::queries::minds_cost;
use crate::board::{CellSet, Symmetry};
use crate::exec::Matcher;
use crate::guidance::distances::Distances;
use crate::model::{FixedId, Model, Reads};
use crate::search::{Budget, Limit};
use crate::task::goal::GoalFacts;
use crate::task::ground::{Ground, Grounder, Listed, Possible, Residue};

const KEPT: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Only the query's answer has to be kept.
    Answer,
    /// Every state and every move has to be kept.
    Survey,
    /// So it has, and the moves are left to the language's own rules.
    PlainSurvey,
}

pub struct Grounded {
    /// The error says why the operators were not listed.
    pub listed: Result<(Ground, GoalFacts), &'static str>,
    pub possible: Possible,
    /// If costs do not matter or are all alike, each is taken to be 1 of these.
    pub unit: Option<u64>,
    /// How many operators were dropped because they lead to no goal.
    pub dropped: usize,
    pub matcher: Cell<Option<KeptMatcher>>,
    basis: Option<Basis>,
}

pub struct KeptMatcher {
    /// Those by which it ranks moves that commute, if it does.
    pub symmetries: Option<Vec<Symmetry>>,
    pub matcher: Arc<Matcher>,
    /// The pairs that undo each other, and those that commute.
    pub skipped: [usize; 2],
}

/// All that grounding sees of a board but where its pieces start.
struct Basis {
    ids: [u64; 2],
    population: Vec<RangeInclusive<u32>>,
    census: Vec<u32>,
    sets: Vec<(FixedId, CellSet)>,
}

impl Basis {
    /// `None` if the rules read the glyphs.
    fn of(grounder: &Grounder, census: Vec<u32>) -> Option<Self> {
        let (model, logic) = (&grounder.model, grounder.model.logic);
        let (sets, reads) = logic.varying_sets();
        (!reads.contains(Reads::GLYPHS)).then(|| Self {
            ids: [logic.id, model.mechanics.id],
            population: grounder.population.forms.clone(),
            census,
            sets: sets.into_iter().map(|set| (set, model.fixed[set].clone())).collect(),
        })
    }
}

impl Grounded {
    /// One of those that are kept, or else a new one, which is kept in turn.
    pub fn among<'a>(
        kept: &'a mut Vec<Self>,
        grounder: &Grounder,
        purpose: Purpose,
        budget: &Budget,
    ) -> Result<&'a Self, Limit> {
        let mut census = Vec::new();
        grounder.model.census(&mut census);
        let known = kept
            .iter()
            .rposition(|grounded| grounded.suits(grounder, &census))
            .map(|at| kept.remove(at));
        // A large one is not worth the memory that the next board may need.
        let is_small = |(ground, _): &(Ground, _)| ground.operators.len() <= 1 << 10;
        kept.retain(|grounded| {
            grounded.basis.is_some() && grounded.listed.as_ref().is_ok_and(is_small)
        });
        kept.drain(..kept.len().saturating_sub(KEPT));
        kept.push(known.map_or_else(|| Self::new(grounder, census, purpose, budget), Ok)?);
        Ok(&kept[kept.len() - 1])
    }

    fn new(
        grounder: &Grounder,
        census: Vec<u32>,
        purpose: Purpose,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let (model, is_whole) = (&grounder.model, purpose != Purpose::Answer);
        let ground = Ground::list(grounder, budget)?;
        let unit = unit_of(model, ground.as_ref().ok(), purpose);
        let anywhere = |count: &RangeInclusive<u32>| {
            if *count.end() == 0 { CellSet::default() } else { model.size().everywhere() }
        };
        let anchors = grounder.population.forms.iter().map(anywhere).collect();
        let (mut possible, mut dropped) = (Possible::new(model, anchors), 0);
        let mut listed = ground.map(|ground| {
            let goal = GoalFacts::new(grounder, &ground, &possible.sets);
            (ground, goal)
        });
        if let Ok((ground, goal)) = &mut listed {
            let costs = ground.operators.iter_mut().map(|listed| &mut listed.operator.cost);
            costs.filter(|_| unit.is_some()).for_each(|cost| *cost = 1);
            if !is_whole {
                dropped =
                    Distances::new(model, ground, goal, false, budget)?.drop_dead_ends(ground);
            }
            if dropped > 0 {
                *goal = GoalFacts::new(grounder, ground, &possible.sets);
            }
            possible.anchors.clone_from(&ground.anchors);
        }
        let basis = listed.is_ok().then(|| Basis::of(grounder, census)).flatten();
        Ok(Self { listed, possible, unit, dropped, matcher: None.into(), basis })
    }

    /// Whether grounding another board would give the same.
    fn suits(&self, grounder: &Grounder, census: &[u32]) -> bool {
        let (Some(basis), Ok((ground, _))) = (&self.basis, &self.listed) else { return false };
        let model = &grounder.model;
        basis.ids == [model.logic.id, model.mechanics.id]
            && basis.population == grounder.population.forms
            && basis.census == census
            && basis.sets.iter().all(|(id, set)| model.fixed[*id] == *set)
            && ground.suits(model)
    }
}

/// The cost of every move, if they all cost the same and something, or if that is no matter.
pub fn unit_of(model: &Model, ground: Option<&Ground>, purpose: Purpose) -> Option<u64> {
    if purpose == Purpose::Answer && !minds_cost(&model.logic.query) {
        return Some(1);
    }
    let range = |Listed { operator, .. }: &Listed| {
        let is_open = operator.residue.contains(Residue::COST);
        (operator.cost, if is_open { u64::MAX } else { operator.cost })
    };
    let mut ranges: Vec<_> = match ground {
        None => model.logic.moves.iter().map(|rule| rule.cost_range).collect(),
        Some(ground) => ground.operators.iter().map(range).collect(),
    };
    ranges.dedup();
    match ranges[..] {
        [] => Some(1),
        [(least, most)] if least == most && least > 0 => Some(least),
        _ => None,
    }
}
