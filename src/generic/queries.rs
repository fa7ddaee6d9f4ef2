//! Turns the goals that a search meets into the query's answer.

use super::counting;
use super::problem::{Generator, Problem};
use crate::exec::Effects;
use crate::model::{Among, Position, Query, Value};
use crate::search::bidirectional::Bidirectional;
use crate::search::job::{Finding, Halt, Job};
use crate::search::plain::Chooser;
use crate::search::space::AnySpace;
use crate::search::successors::gather;
use crate::search::tree::{Exploration, Node, Tree};
use crate::search::{Answer, Limit};

pub fn minds_cost(query: &Query) -> bool {
    matches!(query, Query::Shortest | Query::Every { among: Among::Shortest, .. })
}

/// Hears of each bound that a search has proved, and may stop it.
pub type Overseer<'a> = dyn FnMut(u64) -> Result<(), Halt> + 'a;

/// Evaluates what the query asks of goal states.
struct Judge<'a> {
    problem: Problem<'a>,
    position: Position<'a>,
    effects: Option<Effects<'a>>,
    keys: Vec<u64>,
}

impl<'a> Judge<'a> {
    fn new(problem: Problem<'a>) -> Self {
        let effects = problem.generator.compiled().map(Effects::new);
        Self { problem, position: Position::new(problem.model), effects, keys: Vec::new() }
    }

    /// Empty if they have to be measured one by one.
    fn scores(&mut self, tree: &Tree, goals: &[Node]) -> Vec<i64> {
        match (&mut self.effects, self.problem.generator) {
            (Some(effects), _) => effects.scores(&tree.keys, goals),
            (_, Generator::Bitboards(bitboards)) => {
                gather(&mut self.keys, &tree.keys, goals, tree.width);
                let mut runner = bitboards.space(false, None, self.problem.budget);
                runner
                    .judge(&bitboards.programs.score, &self.keys)
                    .iter()
                    .map(|&score| score as i64)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn measure(&mut self, key: &[u64]) -> Vec<Value> {
        self.position.load(&self.problem.generator.unpack(key));
        self.position.measure()
    }
}

/// Runs a search for any query but one for every way. `space` is like the one that it searches.
pub fn explore(
    job: &mut Job,
    problem: Problem,
    (search, mut space): (&mut dyn Exploration, AnySpace),
    oversee: &mut Overseer,
) -> Finding {
    let (query, mut goals) = (&job.model.logic.query, Vec::new());
    let (mut judge, mut chooser) = (None, Chooser::default());
    let searched = (|| {
        while let Some(bound) = search.advance(&mut goals)? {
            if minds_cost(query) {
                job.budget.prove(bound * problem.unit);
            }
            let (tree, mut scores) = (search.tree(), Vec::new());
            match query {
                _ if goals.is_empty() => oversee(bound)?,
                Query::Every { among: Among::Shortest, .. } => return Ok(Some(bound)),
                Query::Best { .. } => {
                    scores = judge.get_or_insert_with(|| Judge::new(problem)).scores(tree, &goals);
                }
                Query::Any | Query::Shortest | Query::Every { .. } => {}
            }
            for (index, &goal) in goals.iter().enumerate() {
                let values = match scores.get(index) {
                    Some(&score) if !Chooser::improves(job, score) => continue,
                    Some(&score) => vec![Value::Number(score)],
                    None if query.terms().is_empty() => Vec::new(),
                    None => {
                        judge.get_or_insert_with(|| Judge::new(problem)).measure(tree.key(goal))
                    }
                };
                let path = if job.wants_routes() { space.unfold(tree.path(goal))? } else { vec![] };
                let cost = search.cost(goal) * problem.unit;
                if !chooser.offer(job, values, cost, &|| problem.route(&path))? {
                    return Ok(None);
                } else if problem.ceiling.is_some() && job.known.best_value == problem.ceiling {
                    job.using("a ceiling on the score");
                    return Ok(None);
                }
            }
        }
        Ok(None)
    })();
    if let Ok(Some(least)) = searched {
        return counting::shortest_ways(job, problem, (search, space), least);
    }
    chooser.finish(job, searched.map(drop))
}

/// Runs a search from both ends, for `any` or `shortest`.
pub fn meet(
    job: &mut Job,
    problem: Problem,
    mut search: Bidirectional,
    oversee: &mut Overseer,
) -> Finding {
    job.using("search from both ends");
    while let Some(bound) = search.advance()? {
        if minds_cost(&job.model.logic.query) {
            job.budget.prove(bound * problem.unit);
        }
        oversee(bound)?;
    }
    let Some(cost) = search.cost() else { return Ok(None) };
    found(job, problem, cost, || search.path())
}

/// The answer to `any` or `shortest`, given a solution.
pub fn found(
    job: &mut Job,
    problem: Problem,
    cost: u64,
    path: impl FnOnce() -> Result<Vec<u64>, Limit>,
) -> Finding {
    let path = if job.wants_routes() { path()? } else { Vec::new() };
    job.emit(|| problem.route(&path))?;
    let is_any = matches!(job.model.logic.query, Query::Any);
    Ok(Some(if is_any { Answer::Exists } else { Answer::Cost(cost * problem.unit) }))
}
