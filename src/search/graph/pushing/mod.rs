//! Finds solutions where one agent walks about and displaces interchangeable loads, one at a time,
//! by pushing, pulling or any other shove that the transitions give.

mod aim;
mod corral;
mod course;
mod dead_groups;
mod estimate;
mod floor;
mod matching;
mod meeting;
mod queue;
mod route;
mod space;
mod yard;

use self::aim::Aim;
use self::meeting::{Meeting, Predicates};
use self::space::{FORWARDS, Space};
use self::yard::{Cast, Yard};
use super::grounding::{Grounding, mentions};
use crate::board::{Bits, Words};
use crate::model::{Model, Query};
use crate::search::Answer;
use crate::search::job::{Finding, Halt, Job};
use crate::search::replay::Route;

pub(super) fn solve(job: &mut Job) -> Finding {
    let model = job.model;
    let cast = Cast::of(&model).ok_or(Halt::Declined("no agent moves loads about".into()))?;
    let mut grounding = Grounding::new(&model)?;
    let agent = model.mechanics.form(cast.agent).kind;
    let ignores_agent = !grounding.state_prunes.iter().any(|prune| mentions(prune, agent));
    let aim = Aim::of(&model, cast).filter(|_| ignores_agent);
    let aim = aim.ok_or(Halt::Declined("a rule depends on each step of the agent".into()))?;
    let counts_costs = matches!(model.logic.query, Query::Shortest);
    let yard = Yard::new(&model, &mut grounding, (cast, &aim), counts_costs)?;
    job.using("walks between shoves as one move");
    let targets = yard.spots_in(&aim.targets).filter(|&spot| (spot as usize) < yard.live).count();
    if aim.least > targets.min(yard.loads.len()) || grounding.start_is_pruned() {
        return Ok(None);
    }
    let rules = Rules { grounding, aim: &aim, yard: &yard };
    if Space::<1>::fits(&yard) {
        search::<1>(job, rules)
    } else if Space::<2>::fits(&yard) {
        search::<2>(job, rules)
    } else if Space::<4>::fits(&yard) {
        search::<4>(job, rules)
    } else {
        search::<16>(job, rules)
    }
}

struct Rules<'a> {
    grounding: Grounding<'a>,
    aim: &'a Aim<'a>,
    yard: &'a Yard,
}

impl<const W: usize> Predicates<W> for Rules<'_> {
    fn has_prunes(&self) -> bool {
        !self.grounding.state_prunes.is_empty()
    }

    fn admit(&mut self, loads: Words<W>) -> bool {
        let yard = self.yard;
        self.grounding.admits(loads.cells().map(|spot| (yard.cast.load, yard.cells[spot as usize])))
    }

    fn accept(&mut self, loads: Words<W>) -> bool {
        self.admit(loads) && self.aim.rest.iter().all(|condition| self.grounding.holds(condition))
    }
}

fn search<const W: usize>(job: &mut Job, mut rules: Rules) -> Finding {
    let (model, yard) = (job.model, rules.yard);
    let space = Space::<W>::new(yard, rules.aim);
    let is_greedy = matches!(model.logic.query, Query::Any);
    let mut meeting = Meeting::new(&space, &mut rules, is_greedy, job.budget);
    let found = meeting.run(if has_fixed_parity(&model, &space) { 2 } else { 1 });
    let methods = [
        (true, "matching of loads to targets"),
        (meeting.is_two_sided, "search from both ends"),
        (meeting.uses_corrals, "sealed zones first"),
        (meeting.group_size > 1, "dead groups of loads"),
        (!yard.images.is_empty(), "symmetries"),
    ];
    methods.iter().filter(|method| method.0).for_each(|method| job.using(method.1));
    let Some((cost, middle)) = found? else { return Ok(None) };
    job.emit(|| Route {
        start: model.pieces.to_vec(),
        hops: route::hops(&space, &meeting.labels, middle),
    })?;
    Ok(Some(if is_greedy { Answer::Exists } else { Answer::Cost(u64::from(cost) * yard.unit) }))
}

/// Whether all solutions cost alike modulo 2: the loads have one way to end, and exactly the moves
/// of odd cost take a load to the other colour of a chessboard.
fn has_fixed_parity<const W: usize>(model: &Model, space: &Space<W>) -> bool {
    let (yard, end) = (space.yard, space.courses[FORWARDS].end);
    let colour = |spot: u32| {
        let at = model.size().position(yard.cells[spot as usize]);
        (at.row + at.column) as u32
    };
    let keeps_parity = |shove: &yard::Shove| {
        (colour(shove.load[0]) + colour(shove.load[1]) + shove.cost).is_multiple_of(2)
    };
    end.spare == 0
        && end.targets.count() as usize == yard.loads.len()
        && yard.walk_cost.is_multiple_of(2)
        && yard.shoves.iter().all(keeps_parity)
}
