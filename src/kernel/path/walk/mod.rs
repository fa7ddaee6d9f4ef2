//! The general method: a depth-first walk over simple paths, on an explicit stack, that stops at
//! each goal. No such path repeats a state, so those that end at a goal are exactly the solutions.

mod answers;
mod expand;
mod guidance;
mod trail;

pub use self::answers::{answer, attempt};
pub use self::expand::centrality;
pub use self::guidance::Guidance;
use self::trail::{NOWHERE, Totals, Trail};
use super::graph::Arc;
use super::player::Player;
use crate::board::Cell;
use crate::model::Position;
use crate::search::table::Table;
use crate::search::{Limit, Meter};

/// A move that is yet to be tried.
#[derive(Clone, Copy)]
struct Branch {
    arc: Arc,
    /// The cell on which the path is bound to end.
    last: Cell,
}

/// A state of the path.
#[derive(Clone, Copy)]
struct Frame {
    branch: Branch,
    cost: u64,
    /// Those of the trail before this step.
    totals: Totals,
    /// Where its untried branches begin.
    pending: usize,
    /// No path that goes on from here scores more.
    ceiling: i64,
    flooded: bool,
    /// The walk's counts of steps and goals when it came here.
    steps: u64,
    goals: u64,
}

/// How many paths each method has cut.
#[derive(Default)]
struct Cuts {
    degree: u64,
    reach: u64,
    score: u64,
    distance: u64,
    transposition: u64,
}

/// How several walks divide one tree: the paths of `depth` frames go to each of them in turn.
struct Share {
    depth: usize,
    /// The paths of that depth to pass over before the next of this walk's own.
    wait: usize,
}

struct Walk<'a> {
    guidance: &'a Guidance<'a>,
    meter: Meter<'a>,
    trail: Trail<'a>,
    /// Made when first needed. It has played so many of the frames.
    player: Option<Player<'a>>,
    played: usize,
    frames: Vec<Frame>,
    pending: Vec<Branch>,
    weak: Vec<Cell>,
    started: usize,
    /// A path that was kept, and how many of the frames still agree with it.
    kept: Vec<Cell>,
    agreed: usize,
    /// Paths that cost more, or that cannot score more than `beat`, are cut.
    cost_limit: u64,
    least_cut: u64,
    beat: i64,
    /// By cell and the bits of the trail, a cost at or above which nothing new lies beyond.
    exhausted: Table<[u64; 3], u64>,
    /// Floods are paid for by steps, unless they cut, so fruitless ones cannot take over.
    credit: i64,
    steps: u64,
    goals: u64,
    cuts: Cuts,
    /// The count of steps at which to stop as if there were no more goals.
    allowance: u64,
    share: Option<Share>,
    /// Whether every goal will be visited, so that their order does not matter.
    is_exhaustive: bool,
}

impl<'a> Walk<'a> {
    const WORTH_REMEMBERING: u64 = 24;
    const REMEMBERED: usize = 5 << 18;
    const SHARES: usize = 61;

    fn new(guidance: &'a Guidance<'a>) -> Self {
        let conditions = guidance.problem.conditions;
        let evaluates = conditions.late.is_some() || !conditions.closing.is_empty();
        let period = if evaluates { (1 << 18) / guidance.graph.area.max(128) } else { 1 << 13 };
        let (player, frames, pending, weak, kept, exhausted, cuts) = Default::default();
        Self {
            guidance,
            meter: guidance.budget.meter(period.max(1)),
            trail: Trail::new(guidance),
            player,
            played: 0,
            frames,
            pending,
            weak,
            started: 0,
            kept,
            agreed: 0,
            cost_limit: u64::MAX,
            least_cut: u64::MAX,
            beat: i64::MIN,
            exhausted,
            credit: 0,
            steps: 0,
            goals: 0,
            cuts,
            allowance: u64::MAX,
            share: None,
            is_exhaustive: false,
        }
    }

    /// Begins again, once `next_goal` has run out.
    fn restart(&mut self, cost_limit: u64) {
        (self.started, self.cost_limit, self.least_cut) = (0, cost_limit, u64::MAX);
        self.exhausted.clear();
    }

    fn was_interrupted(&self) -> bool {
        self.steps >= self.allowance
    }

    /// Walks on to the next goal, and gives the cost of the path to it.
    fn next_goal(&mut self) -> Result<Option<u64>, Limit> {
        while !self.was_interrupted() {
            let branch = if self.frames.is_empty() {
                let Some(&(to, _)) = self.guidance.starts.get(self.started) else { break };
                self.started += 1;
                Some(Branch { arc: Arc { to, ..Arc::default() }, last: NOWHERE })
            } else if self.goes_on()? {
                self.pending.pop()
            } else {
                self.retreat();
                continue;
            };
            self.meter.tick()?;
            if let Some(cost) = branch.and_then(|branch| self.advance(branch)) {
                self.expand()?;
                if self.is_goal() {
                    self.goals += 1;
                    return Ok(Some(cost));
                }
            }
        }
        Ok(None)
    }

    /// Whether the last frame has a branch left that is worth trying.
    #[inline(always)]
    fn goes_on(&mut self) -> Result<bool, Limit> {
        let depth = self.frames.len();
        let frame = &mut self.frames[depth - 1];
        if self.pending.len() == frame.pending {
            return Ok(false);
        }
        // Walks that share a tree must agree on its top.
        let is_shared = self.share.as_ref().is_some_and(|share| depth < share.depth);
        if self.guidance.floods && self.credit > 0 && !frame.flooded && !is_shared {
            let (ceiling, work) = self.trail.flood(frame.branch.arc.to);
            (0..work / 32).try_for_each(|_| self.meter.pause())?;
            (frame.flooded, frame.ceiling) = (true, ceiling.unwrap_or(i64::MIN));
            self.credit += i64::from(work) * if frame.ceiling > self.beat { -1 } else { 2 };
            self.cuts.reach += u64::from(ceiling.is_none());
        }
        self.cuts.score += u64::from(frame.ceiling <= self.beat && frame.ceiling > i64::MIN);
        Ok(frame.ceiling > self.beat)
    }

    /// Takes a branch, unless a rule or a bound forbids it, and gives the cost so far.
    #[inline(always)]
    fn advance(&mut self, branch: Branch) -> Option<u64> {
        let (mut cost, ceiling) = self.frames.last().map_or((0, i64::MAX), |f| (f.cost, f.ceiling));
        let is_late = self.guidance.problem.conditions.late.is_some();
        cost += if is_late { self.play(branch.arc)? } else { branch.arc.cost };
        let (totals, pending, steps, goals) =
            (self.trail.totals, self.pending.len(), self.steps, self.goals);
        self.frames.push(Frame {
            branch,
            cost,
            totals,
            pending,
            ceiling,
            flooded: false,
            steps,
            goals,
        });
        self.steps += 1;
        self.credit += 1;
        self.trail.enter(branch.arc.to);
        if self.is_futile(branch.arc.to, cost) {
            self.retreat();
            return None;
        }
        Some(cost)
    }

    #[inline(always)]
    fn is_futile(&mut self, head: Cell, cost: u64) -> bool {
        let problem = self.guidance.problem;
        let (to_go, hops) = self.guidance.distances.get(head as usize).copied().unwrap_or_default();
        if hops == u32::MAX || self.trail.is_excessive() {
            return true;
        }
        let is_too_far = if problem.minds_cost() {
            let least = cost + to_go.max(self.trail.owed());
            self.least_cut =
                self.least_cut.min(if least > self.cost_limit { least } else { u64::MAX });
            least > self.cost_limit
        } else {
            self.trail.totals.cells + hops > problem.demands.length.1
        };
        if is_too_far {
            self.cuts.distance += 1;
            return true;
        }
        if let Some(share) = self.share.as_mut().filter(|share| share.depth == self.frames.len()) {
            share.wait = (share.wait + Self::SHARES - 1) % Self::SHARES;
            return share.wait != 0;
        }
        let is_known = self.exhausted.len() > 0
            && self.exhausted.get(self.key(head)).is_some_and(|at| cost >= at);
        self.cuts.transposition += u64::from(is_known);
        is_known
    }

    #[inline(always)]
    fn is_goal(&mut self) -> bool {
        self.trail.is_end(self.frames[self.frames.len() - 1].branch.arc.to)
            && self.trail.is_sufficient()
            && (self.guidance.problem.conditions.closing.is_empty() || self.position().is_goal())
    }

    #[inline(always)]
    fn retreat(&mut self) {
        let Some(frame) = self.frames.pop() else { return };
        let depth = self.frames.len();
        self.pending.truncate(frame.pending);
        if !self.guidance.bits.is_empty() && self.steps - frame.steps > Self::WORTH_REMEMBERING {
            self.remember(&frame);
        }
        self.trail.leave(frame.branch.arc.to);
        self.trail.totals = frame.totals;
        self.agreed = self.agreed.min(depth);
        if self.played > depth {
            self.played = depth;
            self.player.iter_mut().for_each(Player::take_back);
        }
    }

    #[inline(always)]
    fn key(&self, head: Cell) -> [u64; 3] {
        [head.into(), self.trail.bits as u64, (self.trail.bits >> 64) as u64]
    }

    /// The key is the whole state, so another path with it can meet no goal that this one did not.
    /// A count needs those again, unless there were none.
    fn remember(&mut self, frame: &Frame) {
        let (problem, key) = (self.guidance.problem, self.key(frame.branch.arc.to));
        if self.share.is_none() && (frame.goals == self.goals || !problem.counts()) {
            let table = &mut self.exhausted;
            if table.len() < Self::REMEMBERED && table.make_room(1, self.guidance.budget).is_ok() {
                *table.entry(key).0 = if problem.minds_cost() { frame.cost } else { 0 };
            } else {
                table.clear();
            }
        }
    }

    /// Has the player make one more move, and gives its cost if it is allowed.
    fn play(&mut self, arc: Arc) -> Option<u64> {
        let Guidance { problem, graph, .. } = self.guidance;
        let player = self.player.get_or_insert_with(|| Player::new(&problem.model, graph));
        let cost =
            if self.played == 0 { player.start(arc.to).then_some(0) } else { player.play(arc) };
        self.played += usize::from(cost.is_some());
        cost
    }

    /// The state at the end of the path, which must be within the demands.
    fn position(&mut self) -> &mut Position<'a> {
        while let Some(frame) = self.frames.get(self.played) {
            self.play(frame.branch.arc).expect("the graph and the demands hold every rule");
        }
        &mut self.player.as_mut().expect("a path has a start").position
    }

    /// Copies the path into `kept`, in time proportional to what has changed.
    fn keep(&mut self) {
        self.kept.truncate(self.agreed);
        self.kept.extend(self.frames[self.agreed..].iter().map(|frame| frame.branch.arc.to));
        self.agreed = self.frames.len();
    }
}
