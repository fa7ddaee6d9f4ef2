//! Takes a model through the grounder and the compiler, and makes spaces of the result.

use std::sync::Arc;

use super::grounded::{Grounded, KeptMatcher, Purpose, unit_of};
use super::rules::{ByTheRules, Numbered};
use crate::exec::bitboard::{Bitboards, Library, Routine};
use crate::exec::{Compiled, Executor, Fired, Matcher, OperatorTable, Operators};
use crate::guidance::bitboard::Review;
use crate::guidance::symmetry::Group;
use crate::guidance::{Counts, GroundTask, move_pruning};
use crate::model::{Automorphism, Model, Position, State};
use crate::search::job::{Halt, Job};
use crate::search::plain::for_each_start;
use crate::search::replay::{Effects, Hop, Route};
use crate::search::space::AnySpace;
use crate::search::{Budget, Limit};
use crate::task::ground::{Ground, Grounder};

#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub model: &'a Model<'a>,
    pub budget: &'a Budget<'a>,
    pub generator: Generator<'a>,
    pub starts: &'a [u64],
    /// The error says why the operators were not listed.
    pub task: Result<GroundTask<'a>, &'static str>,
    /// If not, every move is taken to cost 1.
    pub has_costs: bool,
    /// What a cost of 1 in the search stands for.
    pub unit: u64,
    /// Kept only for a survey.
    pub fired: Option<&'a Fired>,
    /// What plug-ins say of states on bit boards, and the routine that gives their canonical forms.
    pub review: Option<(&'a Review<'a>, Option<&'a Routine>)>,
    /// No state has a better score.
    pub ceiling: Option<i64>,
}

/// What packs the states and makes their successors.
#[derive(Clone, Copy)]
pub enum Generator<'a> {
    Operators(&'a Compiled<'a>, &'a Grounded),
    Bitboards(&'a Bitboards<'a>),
    /// With the reason why it is neither of the others.
    Rules(&'a Numbered, &'static str),
}

/// What the last boards needed, in case the next does too.
#[derive(Default)]
pub struct Kept {
    grounded: Vec<Grounded>,
    programs: Library,
}

impl<'a> Generator<'a> {
    pub fn compiled(self) -> Option<&'a Compiled<'a>> {
        if let Self::Operators(compiled, _) = self { Some(compiled) } else { None }
    }

    pub fn width(self) -> usize {
        match self {
            Self::Operators(compiled, _) => compiled.layout.width,
            Self::Bitboards(bitboards) => bitboards.programs.key.width,
            Self::Rules(..) => 1,
        }
    }

    pub fn unpack(self, key: &[u64]) -> State {
        match self {
            Self::Operators(compiled, _) => compiled.layout.unpack(key),
            Self::Bitboards(bitboards) => bitboards.unpack(key),
            Self::Rules(states, _) => states.state(key[0]),
        }
    }

    /// All the bits of a key but those of the var with this index among the numbers.
    pub fn all_but(self, number: usize) -> Option<Vec<u64>> {
        let fields = match self {
            Self::Operators(compiled, _) => {
                std::slice::from_ref(&compiled.layout.numbers[number].0)
            }
            Self::Bitboards(bitboards) => bitboards.programs.key.fields_of(number),
            Self::Rules(..) => return None,
        };
        let mut bits = vec![!0; self.width()];
        for field in fields {
            field.set(&mut bits, 0);
        }
        Some(bits)
    }

    fn starts(self, model: &Model, budget: &Budget) -> Result<Vec<u64>, Halt> {
        let mut starts = Vec::new();
        for_each_start(model, budget, &mut |start| {
            budget.grow(&mut starts, self.width())?;
            match self {
                Self::Operators(compiled, _) => starts.extend(compiled.layout.pack(&start.state())),
                Self::Bitboards(bitboards) => bitboards.pack(&start.state(), &mut starts),
                Self::Rules(states, _) => starts.push(states.number(start.state())),
            }
            Ok(true)
        })?;
        Ok(starts)
    }
}

impl Problem<'_> {
    /// Moves are grounded unless they have effects, or bit boards are preferred and can be had.
    pub fn with<T>(
        model: &Model,
        (purpose, prefers_bitboards): (Purpose, bool),
        kept: &mut Kept,
        budget: &Budget,
        solve: impl FnOnce(Problem) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let (logic, is_whole) = (model.logic, purpose != Purpose::Answer);
        let fired = is_whole.then(|| Fired::none(logic));
        let problem = |generator, starts, task, unit: Option<u64>| {
            let (has_costs, unit, fired) = (unit.is_none(), unit.unwrap_or(1), fired.as_ref());
            Problem {
                model,
                budget,
                generator,
                starts,
                task,
                has_costs,
                unit,
                fired,
                review: None,
                ceiling: None,
            }
        };
        let has_effects = logic.has_effects();
        let programs = match purpose {
            Purpose::PlainSurvey => Some(Err("none is wanted")),
            _ if has_effects || prefers_bitboards => {
                Some(kept.programs.programs(model, is_whole)).filter(|it| has_effects || it.is_ok())
            }
            _ => None,
        };
        if let Some(programs) = programs {
            let states = Numbered::default();
            let generator = programs
                .as_ref()
                .map_or_else(|why| Generator::Rules(&states, why), Generator::Bitboards);
            let (starts, unit) = (generator.starts(model, budget)?, unit_of(model, None, purpose));
            return solve(problem(generator, &starts, Err("the moves were not grounded"), unit));
        }
        let rules = Grounder::new(model, is_whole, budget);
        let grounded = Grounded::among(&mut kept.grounded, &rules, purpose, budget)?;
        let Grounded { listed, possible, unit, .. } = grounded;
        let mut compiled = Compiled::new(&rules, possible, unit.is_none(), budget);
        if let Ok((_, goal)) = listed {
            compiled.learn(goal);
        }
        compiled.fired = fired.as_ref();
        let (compiled, counts) = (&compiled, &Counts::default());
        let generator = Generator::Operators(compiled, grounded);
        let (starts, listed) =
            (&generator.starts(model, budget)?, listed.as_ref().map_err(|why| *why));
        let task =
            listed.map(|(ground, goal)| GroundTask { compiled, ground, goal, starts, counts });
        solve(problem(generator, starts, task, *unit))
    }
}

impl<'a> Problem<'a> {
    pub fn describe(&self, job: &mut Job) {
        let bytes = 8 * self.generator.width() as u64;
        match self.generator {
            Generator::Operators(compiled, grounded) => {
                match self.task {
                    Ok(task) => {
                        job.acted("grounding", task.ground.operators.len() as u64, "operators");
                    }
                    Err(why) => {
                        job.using("grounding on demand");
                        job.passed_over("guidance", why);
                    }
                }
                job.acted("packed states", bytes, "bytes each");
                let (instructions, interpreted) = compiled.size();
                job.acted("compiled conditions", instructions, "instructions");
                job.acted_if_any("interpreted conditions", interpreted, "terms");
                job.acted_if_any("dead placements", grounded.dropped as u64, "operators dropped");
            }
            Generator::Bitboards(bitboards) => {
                job.acted("bit boards", bitboards.programs.instructions() as u64, "instructions");
                job.acted("packed states", bytes, "bytes each");
            }
            Generator::Rules(_, why) => {
                job.using("moves by the plain rules");
                job.passed_over("bit boards", why);
            }
        }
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
        let Some(compiled) = self.generator.compiled() else {
            return Ok(Err("there are no operators"));
        };
        let table = match OperatorTable::new(compiled, ground) {
            Ok(table) => table,
            Err(why) => return Ok(Err(why)),
        };
        let operators = Operators::of(compiled, ground)?;
        Ok(Ok(Matcher { operators, table, is_reversible: false, skips_undoing: false }))
    }

    /// A matcher that leaves out no move that a solution of the query needs.
    pub fn matcher(&self, job: &mut Job) -> Result<Option<Arc<Matcher>>, Limit> {
        self.pruning_matcher(job, None)
    }

    /// One for a search that takes the states cheapest first, and perhaps merges their images.
    pub fn ordering_matcher(
        &self,
        job: &mut Job,
        group: Option<&Group>,
    ) -> Result<Option<Arc<Matcher>>, Limit> {
        let mut operators = self.task.iter().flat_map(|task| &task.ground.operators);
        if let (Ok(task), Some(free)) =
            (self.task, operators.find(|listed| listed.operator.cost == 0))
        {
            job.passed_over("commuting moves", task.blame(&free.operator, "it can be free"));
            return self.matcher(job);
        }
        self.pruning_matcher(job, Some(group.map_or(&[], |group| &group.maps)))
    }

    fn pruning_matcher(
        &self,
        job: &mut Job,
        maps: Option<&[Automorphism]>,
    ) -> Result<Option<Arc<Matcher>>, Limit> {
        let (Ok(task), Generator::Operators(_, grounded)) = (self.task, self.generator) else {
            return Ok(None);
        };
        let query = &job.model.logic.query;
        let symmetries = maps.map(|maps| maps.iter().map(|map| map.by).collect());
        let kept = grounded.matcher.take().filter(|kept| kept.symmetries == symmetries);
        let kept = if let Some(kept) = kept {
            kept
        } else {
            let Ok(mut matcher) = self
                .matcher_of(task.ground)?
                .inspect_err(|&why| job.passed_over("operator table", why))
            else {
                return Ok(None);
            };
            let undoing = move_pruning::skip_undoing(task, &mut matcher, query.counts_ways());
            let commuting =
                maps.map_or(0, |maps| move_pruning::skip_commuting(task, &mut matcher, maps));
            KeptMatcher { symmetries, matcher: matcher.into(), skipped: [undoing, commuting] }
        };
        job.using("operator table");
        for (method, skipped) in ["no undoing", "commuting moves"].into_iter().zip(kept.skipped) {
            job.acted_if_any(method, skipped as u64, "pairs of operators skipped");
        }
        let matcher = Arc::clone(&kept.matcher);
        grounded.matcher.set(Some(kept));
        Ok(Some(matcher))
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
        let space: AnySpace = match self.generator {
            Generator::Operators(compiled, _) => Executor::boxed(compiled, matcher),
            Generator::Bitboards(it) => Box::new(it.space(self.has_costs, self.fired, self.budget)),
            Generator::Rules(states, _) => Box::new(ByTheRules {
                states,
                model: self.model,
                budget: self.budget,
                fired: self.fired,
                has_costs: self.has_costs,
            }),
        };
        match (group, self.review) {
            (Some(group), _) => group.reduce(space),
            (_, Some((review, canonical))) => review.apply(space, canonical),
            _ => space,
        }
    }

    /// The route through some states, of which there is at least one.
    pub fn route(&self, path: &[u64]) -> Route {
        let (model, generator) = (self.model, self.generator);
        let mut states = path.chunks_exact(generator.width()).map(|key| generator.unpack(key));
        let mut before = states.next().expect("a route has a start");
        let (start, mut position) = (before.pieces.to_vec(), Position::new(model));
        let mut rules = match generator {
            Generator::Bitboards(bitboards) => bitboards.rules_along(path, self.budget),
            Generator::Operators(..) | Generator::Rules(..) => Vec::new(),
        }
        .into_iter();
        let hops = states.map(|after| {
            let rule = rules.next().flatten();
            let mut hop = Hop::between(&before.pieces, &after.pieces);
            if model.logic.tracks.trail || model.logic.tracks.spelled.is_some() {
                // The two states do not tell in which order the cells were entered.
                position.load(&before);
                let moves = position.successors(|_, _| {}).into_iter();
                let played =
                    moves.filter(|(_, state)| *state == after).min_by_key(|way| way.0.cost);
                hop = played.map_or(hop, |(played, _)| Hop::of(&played, &after));
            } else if !model.logic.vars.is_empty() || rule.is_some() {
                hop.effects = Some(
                    Effects { vars: Some(after.vars.clone()), rule, ..Effects::default() }.into(),
                );
            }
            before = after;
            hop
        });
        Route::new(start, hops.collect())
    }
}
