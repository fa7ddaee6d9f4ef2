//! Plays an engine's solution by the language's own rules before anyone sees it.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use hashbrown::HashSet;

use super::{Solution, Step};
use crate::board::{Bits, Cell, CellSet};
use crate::model::{Marks, Model, Move, Placement, Placements, Position, State, Vars, lacking};
use crate::task::Lifting;

/// A solution as an engine knows it.
#[derive(Clone, Debug, Default)]
pub struct Route {
    /// Every piece of the start, in any order.
    pub start: Vec<Placement>,
    pub marks: Marks,
    pub hops: Vec<Hop>,
}

/// One move, by the change from its beginning to its end. The replay takes the cheapest move that
/// makes it.
#[derive(Clone, Debug, Default)]
pub struct Hop {
    /// The pieces that go and those that come, in any order. One that stays is in neither.
    pub removed: Placements,
    pub added: Placements,
    /// Needed only where moves that change the pieces alike can lead to different states.
    pub effects: Option<Box<Effects>>,
}

/// The rest of a move's effect. What is `None` may be anything.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// The vars after the move.
    pub vars: Option<Vars>,
    /// The cells entered, in order.
    pub entered: Option<Vec<Cell>>,
    /// The trail after the move. Without effects, `entered` tells it.
    pub trail: Option<CellSet>,
    /// The move's rule, and the pieces that its action alone removes and adds. Where rules have
    /// effects, these spare the replay playing every move.
    pub rule: Option<usize>,
    pub action: Option<[Placements; 2]>,
}

impl Route {
    /// One in a puzzle without marks.
    pub fn new(start: Vec<Placement>, hops: Vec<Hop>) -> Self {
        Self { start, marks: Marks::default(), hops }
    }

    pub fn from_state(start: &State, hops: Vec<Hop>) -> Self {
        Self { start: start.pieces.to_vec(), marks: start.marks.clone(), hops }
    }

    /// About how many bytes its replay takes.
    pub fn room_to_replay(&self) -> usize {
        self.hops.len() * (size_of::<Step>() + 3 * size_of::<Fingerprint>())
    }
}

impl Hop {
    /// One piece goes from one placement to another.
    pub fn shift(from: Placement, to: Placement) -> Self {
        Self {
            removed: Placements::from_slice(&[from]),
            added: Placements::from_slice(&[to]),
            effects: None,
        }
    }

    /// The change from one set of pieces to another.
    pub fn between(before: &[Placement], after: &[Placement]) -> Self {
        // Most pieces stay, and keep their order.
        let same = |pair: &(&Placement, &Placement)| pair.0 == pair.1;
        let head = before.iter().zip(after).take_while(same).count();
        let (before, after) = (&before[head..], &after[head..]);
        let tail = before.iter().rev().zip(after.iter().rev()).take_while(same).count();
        let [before, after] = [before, after].map(|pieces| sorted(&pieces[..pieces.len() - tail]));
        let (removed, added) =
            (lacking(&before, &after).collect(), lacking(&after, &before).collect());
        Self { removed, added, effects: None }
    }

    /// The effect of a move that led to `after`.
    pub fn of(played: &Move, after: &State) -> Self {
        let effects = Effects {
            vars: Some(after.vars.clone()),
            entered: Some(played.entered.to_vec()),
            trail: (!after.trail.is_empty()).then(|| after.trail.clone()),
            rule: Some(played.rule),
            action: Some([played.removed.clone(), played.added.clone()]),
        };
        let [removed, added] = played.net_change();
        Self { effects: Some(effects.into()), ..Self::between(&removed, &added) }
    }

    /// Whether it is the change from some sorted pieces to others.
    fn leads(&self, before: &[Placement], after: &[Placement]) -> bool {
        lacking(after, before).eq(self.added.iter().copied())
            && lacking(before, after).eq(self.removed.iter().copied())
    }

    /// Passes on every candidate that could be this move, as far as its action tells.
    fn candidates(&self, position: &mut Position, has_effects: bool, found: &mut impl FnMut(Move)) {
        let known = self.effects.as_deref();
        let entered = known.and_then(|known| known.entered.as_ref());
        let rule = known.and_then(|known| known.rule).filter(|_| has_effects);
        let given = known.and_then(|known| known.action.as_ref()).filter(|_| has_effects);
        let given = given.map(|[removed, added]| Self::between(removed, added));
        let action = if has_effects { given.as_ref() } else { Some(self) };
        let mut offer = |candidate: Move| {
            if action.is_none_or(|action| action.leads(&candidate.removed, &candidate.added))
                && rule.is_none_or(|rule| rule == candidate.rule)
                && entered.is_none_or(|entered| entered[..] == candidate.entered[..])
            {
                found(candidate);
            }
        };
        match action {
            Some(it) => position.for_each_candidate_like(rule, &it.removed, &it.added, &mut offer),
            None => position.for_each_candidate_of(rule, &mut offer),
        }
    }

    /// Whether a move that has just been played ends as this one does.
    fn ends_like(&self, played: &Move, position: &Position) -> bool {
        let [removed, added] = played.net_change();
        let trail = self.effects.as_ref().and_then(|effects| effects.trail.as_ref());
        self.leads(&removed, &added) && trail.is_none_or(|trail| trail == position.trail())
    }
}

fn sorted(pieces: &[Placement]) -> Cow<'_, [Placement]> {
    let mut sorted = Cow::from(pieces);
    if !pieces.is_sorted() {
        sorted.to_mut().sort();
    }
    sorted
}

/// The solution that a route stands for, or what is wrong with it.
pub fn replay(model: &Model, route: Route) -> Result<Solution, &'static str> {
    replay_as(model, route, None)
}

/// With a `lifting`, the hops are made by the rules that it kept, and give only the vars it kept.
pub(super) fn replay_as(
    model: &Model,
    route: Route,
    lifting: Option<&Lifting>,
) -> Result<Solution, &'static str> {
    let mut position = Position::new(model);
    if !model.is_start(&route.start)
        || !model.allows(&route.marks)
        || position.start_with(&route.start, route.marks).is_err()
    {
        return Err("its start is not one that the rules allow");
    }
    let start = position.state();
    let mut history = Vec::with_capacity(route.hops.len() + 1);
    let (mut pieces, mut vars) = (sum_of(&start.pieces), fingerprint(&start.vars));
    history.push(combined(pieces, vars, position.growth()));
    let mut steps = Vec::with_capacity(route.hops.len());
    let mut candidates = Vec::new();
    let has_effects = model.logic.has_effects();
    for mut hop in route.hops {
        hop.removed.sort_unstable();
        hop.added.sort_unstable();
        // Effects that were simplified away move no piece.
        hop.candidates(
            &mut position,
            lifting.map_or(has_effects, |it| it.keeps_effects),
            &mut |candidate| {
                if lifting.is_none_or(|it| it.keeps_rule(candidate.rule)) {
                    candidates.push(candidate);
                }
            },
        );
        let fits = |played: &Move, position: &Position| {
            let vars = hop.effects.as_ref().and_then(|effects| effects.vars.as_ref());
            (!has_effects || hop.ends_like(played, position))
                && vars.is_none_or(|vars| {
                    let now = position.vars();
                    let now = lifting.map(|lifting| lifting.kept_vars(&now)).unwrap_or(now);
                    vars.are(&now.numbers, &now.sets)
                })
        };
        let played = play_cheapest(&mut position, &mut candidates, fits)
            .ok_or("one of its moves is not allowed")?;
        let step = if has_effects || !model.logic.moves[played.rule].set.is_empty() {
            let now = position.vars();
            vars = fingerprint(&now);
            Step::leaving(model, played, &now)
        } else {
            Step { played, set: Box::default() }
        };
        pieces = pieces.wrapping_sub(sum_of(&hop.removed)).wrapping_add(sum_of(&hop.added));
        history.push(combined(pieces, vars, position.growth()));
        steps.push(step);
    }
    // In a loop of their own, the misses of the cache overlap.
    let mut distinct = HashSet::with_capacity(history.len());
    if !history.iter().all(|state| distinct.insert(state)) {
        return Err("it repeats a state");
    }
    if !position.is_goal() {
        return Err("it does not end at a goal");
    }
    let cost = steps.iter().map(|step| step.played.cost).sum();
    Ok(Solution { start, steps, cost, values: position.measure() })
}

/// Plays the cheapest candidate that `fits` once it has been played. Empties `candidates`.
fn play_cheapest(
    position: &mut Position,
    candidates: &mut Vec<Move>,
    fits: impl Fn(&Move, &Position) -> bool,
) -> Option<Move> {
    let only_one = candidates.len() == 1;
    let mut cheapest: Option<Move> = None;
    for mut candidate in candidates.drain(..) {
        let Ok(undo) = position.play(&mut candidate) else { continue };
        let fits = fits(&candidate, position);
        if fits && only_one {
            return Some(candidate);
        }
        position.take_back(&candidate, undo);
        if fits && cheapest.as_ref().is_none_or(|known| candidate.cost < known.cost) {
            cheapest = Some(candidate);
        }
    }
    cheapest.and_then(|mut played| position.play(&mut played).ok().map(|_| played))
}

/// Stands for a state along one solution. A clash could only refuse a solution, never pass one.
type Fingerprint = u128;

fn fingerprint(value: &impl Hash) -> Fingerprint {
    let [high, low] = [1, 2].map(|seed| FixedState::with_seed(seed).hash_one(value));
    u128::from(high) << 64 | u128::from(low)
}

fn combined(pieces: Fingerprint, vars: Fingerprint, growth: usize) -> Fingerprint {
    pieces.wrapping_add(vars).wrapping_add(growth as u128)
}

/// A sum, so that a move can change it without a look at the pieces that stay.
fn sum_of(pieces: &[Placement]) -> Fingerprint {
    pieces.iter().map(fingerprint).fold(0, u128::wrapping_add)
}
