//! Takes a model through the grounder and the compiler, and makes spaces of the result.

use std::sync::atomic::AtomicBool;

use super::queries::minds_cost;
use crate::board::CellSet;
use crate::exec::{Compiled, Executor, Fired, Matcher, OperatorTable, Operators};
use crate::guidance::distances::Distances;
use crate::guidance::symmetry::Group;
use crate::guidance::{Counts, GroundTask, move_pruning};
use crate::model::{Among, Automorphism, Model, Position, Query};
use crate::search::job::{Halt, Job};
use crate::search::plain::for_each_start;
use crate::search::replay::{Effects, Hop, Route};
use crate::search::space::AnySpace;
use crate::search::{Budget, Limit};
use crate::task::goal::GoalFacts;
use crate::task::ground::{Ground, Grounder, Possible, Residue};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Only the query's answer has to be kept.
    Answer,
    /// Every state and every move has to be kept.
    Survey,
    /// So it has, and the moves are left to the language's own rules.
    PlainSurvey,
}

#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub compiled: &'a Compiled<'a>,
    pub starts: &'a [u64],
    /// The error says why the operators were not listed.
    pub task: Result<GroundTask<'a>, &'static str>,
    /// What a cost of 1 in the search stands for.
    pub unit: u64,
    /// How many operators were dropped because they lead to no goal.
    dropped: usize,
}

impl Problem<'_> {
    pub fn with<T>(
        model: &Model,
        purpose: Purpose,
        budget: &Budget,
        solve: impl FnOnce(Problem) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let (logic, is_whole) = (model.logic, purpose != Purpose::Answer);
        let grounder = Grounder::new(model, is_whole, budget);
        let mut ground = match purpose {
            Purpose::PlainSurvey => Err("none is wanted"),
            Purpose::Answer | Purpose::Survey => Ground::list(&grounder, budget)?,
        };
        let minds_cost = is_whole || minds_cost(&logic.query);
        let unit = if minds_cost { only_cost(model, ground.as_ref().ok()) } else { Some(1) };
        let anywhere = |count: &std::ops::RangeInclusive<u32>| {
            if *count.end() == 0 { CellSet::default() } else { model.size().everywhere() }
        };
        let anchors = grounder.population.forms.iter().map(anywhere).collect();
        let (mut possible, mut goal, mut dropped) = (Possible::new(model, anchors), None, 0);
        if let Ok(ground) = &mut ground {
            let costs = ground.operators.iter_mut().map(|listed| &mut listed.operator.cost);
            costs.filter(|_| unit.is_some()).for_each(|cost| *cost = 1);
            let facts = goal.insert(GoalFacts::new(&grounder, ground, &possible.sets));
            if !is_whole {
                dropped =
                    Distances::new(model, ground, facts, false, budget)?.drop_dead_ends(ground);
            }
            if dropped > 0 {
                *facts = GoalFacts::new(&grounder, ground, &possible.sets);
            }
            possible.anchors.clone_from(&ground.anchors);
        }
        let mut compiled = Compiled::new(&grounder, &possible, unit.is_none(), budget);
        goal.iter().for_each(|goal| compiled.learn(goal));
        let none = |rules| (0..rules).map(|_| AtomicBool::new(false)).collect();
        compiled.fired = is_whole
            .then(|| Fired { moves: none(logic.moves.len()), prunes: none(logic.prunes.len()) });
        let (mut starts, counts) = (Vec::new(), &Counts::default());
        for_each_start(model, budget, &mut |start| {
            budget.grow(&mut starts, compiled.layout.width)?;
            starts.extend(compiled.layout.pack(&start.state()));
            Ok(true)
        })?;
        let (compiled, starts) = (&compiled, &starts[..]);
        let task = ground.as_ref().map_err(|why| *why).map(|ground| {
            let goal = goal.as_ref().expect("listed operators come with the goal's facts");
            GroundTask { compiled, ground, goal, starts, counts }
        });
        solve(Problem { compiled, starts, task, unit: unit.unwrap_or(1), dropped })
    }
}

/// The cost of every move, if they all cost the same and something.
fn only_cost(model: &Model, ground: Option<&Ground>) -> Option<u64> {
    let rules = &model.logic.moves;
    let mut ranges: Vec<_> = match ground {
        None => rules.iter().map(|rule| rule.cost_range).collect(),
        Some(ground) => {
            let operators = ground.operators.iter().map(|listed| &listed.operator);
            let range = |operator: &crate::task::ground::Operator| {
                let is_open = operator.residue.contains(Residue::COST);
                (operator.cost, if is_open { u64::MAX } else { operator.cost })
            };
            operators.map(range).collect()
        }
    };
    ranges.dedup();
    match ranges[..] {
        [] => Some(1),
        [(least, most)] if least == most && least > 0 => Some(least),
        _ => None,
    }
}

impl<'a> Problem<'a> {
    pub fn describe(&self, job: &mut Job) {
        match self.task {
            Ok(task) => job.acted("grounding", task.ground.operators.len() as u64, "operators"),
            Err(why) => {
                job.using("grounding on demand");
                job.passed_over("guidance", why);
            }
        }
        job.acted("packed states", 8 * self.compiled.layout.width as u64, "bytes each");
        let (instructions, interpreted) = self.compiled.size();
        job.acted("compiled conditions", instructions, "instructions");
        job.acted_if_any("interpreted conditions", interpreted, "terms");
        job.acted_if_any("dead placements", self.dropped as u64, "operators dropped");
    }

    pub fn report_counts(&self, job: &mut Job) {
        let Ok(GroundTask { counts, .. }) = self.task else { return };
        for (method, count, of) in [
            ("lower bounds", &counts.estimated, "states estimated"),
            ("symmetry", &counts.turned, "states replaced by an image"),
            ("walks as part of the next move", &counts.walked, "such moves"),
            ("frozen pieces", &counts.frozen, "states cut"),
            ("deadlock tables", &counts.deadlocked, "states cut"),
            ("corrals", &counts.corralled, "states with fewer moves"),
        ] {
            job.acted_if_any(method, count.get(), of);
        }
    }

    /// Matches the operators of the task, or of its reverse. The error says why there is no table.
    pub fn matcher_of(&self, ground: &Ground) -> Result<Result<Matcher, &'static str>, Limit> {
        let table = match OperatorTable::new(self.compiled, ground) {
            Ok(table) => table,
            Err(why) => return Ok(Err(why)),
        };
        let operators = Operators::of(self.compiled, ground)?;
        Ok(Ok(Matcher { operators, table, is_reversible: false, skips_undoing: false }))
    }

    /// A matcher that leaves out no move that a solution of the query needs.
    pub fn matcher(&self, job: &mut Job) -> Result<Option<Matcher>, Limit> {
        let Ok(task) = self.task else { return Ok(None) };
        let query = &job.model.logic.query;
        let counts =
            matches!(query, Query::Every { among, .. } if !matches!(among, Among::By { .. }));
        let matcher = self.matcher_of(task.ground)?;
        let mut matcher = matcher.inspect_err(|&why| job.passed_over("operator table", why)).ok();
        if let Some(matcher) = &mut matcher {
            job.using("operator table");
            let skipped = move_pruning::skip_undoing(task, matcher, counts);
            job.acted_if_any("no undoing", skipped as u64, "pairs of operators skipped");
        }
        Ok(matcher)
    }

    /// For a search that takes the states cheapest first, or that remembers none.
    pub fn skip_commuting(
        &self,
        job: &mut Job,
        matcher: &mut Option<Matcher>,
        group: Option<&Group>,
    ) {
        let (Ok(task), Some(matcher)) = (self.task, matcher) else { return };
        if let Some(free) = task.ground.operators.iter().find(|listed| listed.operator.cost == 0) {
            return job
                .passed_over("commuting moves", task.blame(&free.operator, "it can be free"));
        }
        let maps = group.map_or(&[][..], |group| &group.maps);
        let skipped = move_pruning::skip_commuting(task, matcher, maps);
        job.acted_if_any("commuting moves", skipped as u64, "pairs of operators skipped");
    }

    pub fn symmetries(
        &self,
        job: &mut Job,
        is_wanted: impl Fn(&Automorphism) -> bool,
    ) -> Option<Group<'a>> {
        let group = Group::new(self.task.ok()?, is_wanted);
        group.inspect_err(|&why| job.passed_over("symmetry", why)).ok()
    }

    pub fn space(
        &self,
        matcher: Option<&'a Matcher>,
        group: Option<&'a Group<'a>>,
    ) -> AnySpace<'a> {
        let space = Executor::boxed(self.compiled, matcher);
        match group {
            Some(group) => group.reduce(space),
            None => space,
        }
    }

    /// The route through some states, of which there is at least one.
    pub fn route(&self, path: &[u64]) -> Route {
        let (model, layout) = (&self.compiled.model, &self.compiled.layout);
        let mut states = path.chunks_exact(layout.width).map(|key| layout.unpack(key));
        let mut before = states.next().expect("a route has a start");
        let (start, mut position) = (before.pieces.to_vec(), Position::new(model));
        let hops = states.map(|after| {
            let mut hop = Hop::between(&before.pieces, &after.pieces);
            if model.logic.tracks.trail || model.logic.tracks.spelled.is_some() {
                // The two states do not tell in which order the cells were entered.
                position.load(&before);
                let moves = position.successors(|_, _| {}).into_iter();
                let played =
                    moves.filter(|(_, state)| *state == after).min_by_key(|way| way.0.cost);
                hop = played.map_or(hop, |(played, _)| Hop::of(&played, &after));
            } else if !model.logic.vars.is_empty() {
                hop.effects =
                    Some(Effects { vars: Some(after.vars.clone()), entered: None }.into());
            }
            before = after;
            hop
        });
        Route { start, hops: hops.collect() }
    }
}
