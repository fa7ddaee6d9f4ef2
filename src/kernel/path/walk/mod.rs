//! The general method: a depth-first walk over paths, on an explicit stack, that stops at each goal.
//!
//! No path repeats a state (see `Reading::avoids`), so the paths that end at a goal are exactly
//! the solutions.

mod answers;
mod expand;
mod guide;
mod trail;

pub use answers::{answer, attempt};
pub use expand::centrality;
pub use guide::Guide;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use hashbrown::{HashMap, HashSet};

use super::moves::{Edge, Moves};
use super::referee::{Referee, referee};
use crate::board::Cell;
use crate::search::{Limit, Meter};
use trail::{NOWHERE, Totals, Trail};

/// A move that is yet to be tried.
#[derive(Clone, Copy)]
struct Step {
    edge: Edge,
    /// In the trie, after the move.
    node: u32,
    /// The cell on which the path is bound to end.
    last: Cell,
}

/// A state of the path.
#[derive(Clone, Copy)]
struct Frame {
    step: Step,
    cost: u64,
    /// Those of the trail before this step.
    totals: Totals,
    /// Where its untried steps begin.
    pending: usize,
    /// No path that goes on from here scores more.
    ceiling: i64,
    flooded: bool,
    /// The earliest frame, counted from 1, whose cells have stood in the way from here on.
    blocker: u32,
    /// The walk's counts of steps and goals when it came here.
    steps: u64,
    goals: u64,
}

/// How several walks divide one tree: each path of `depth` frames goes to whichever comes first.
struct Share<'a> {
    depth: usize,
    tickets: &'a AtomicU64,
    passed: u64,
    ticket: u64,
}

struct Walk<'a> {
    guide: &'a Guide<'a>,
    moves: &'a mut Moves,
    meter: Meter<'a>,
    trail: Trail<'a>,
    /// Made when first needed; it may lag behind the frames.
    referee: Option<Box<dyn Referee + 'a>>,
    refereed: usize,
    frames: Vec<Frame>,
    pending: Vec<Step>,
    weak: Vec<Cell>,
    started: usize,
    /// A path that was kept, and how many of the frames still agree with it.
    kept: Vec<Edge>,
    agreed: usize,
    /// Paths that cost more, or that cannot score more than `beat`, are cut.
    cost_limit: u64,
    least_cut: u64,
    beat: i64,
    /// By cell, trie node and the bits of the trail, a cost at or above which nothing new lies beyond.
    exhausted: HashMap<(Cell, u32, [u64; 2]), u64>,
    /// The words that have been judged, if a second path to one can change nothing.
    words: Option<HashSet<u32>>,
    /// Floods are paid for by steps, unless they cut, so fruitless ones cannot take over.
    credit: i64,
    steps: u64,
    goals: u64,
    /// The count of steps at which to stop as if there were no more goals.
    allowance: u64,
    share: Option<Share<'a>>,
    /// Whether every goal will be visited, so that their order does not matter.
    is_exhaustive: bool,
}

impl<'a> Walk<'a> {
    const WORTH_REMEMBERING: u64 = 24;
    const REMEMBERED: usize = 7 << 18;

    fn new(guide: &'a Guide<'a>, moves: &'a mut Moves) -> Self {
        let course = guide.course;
        let evaluates = course.reading.late || !course.reading.closing.is_empty();
        let period =
            if evaluates { (1 << 19) / course.model.size().area().max(128) } else { 1 << 13 };
        Self {
            guide,
            moves,
            meter: guide.budget.meter(period.max(1)),
            trail: Trail::new(guide),
            referee: None,
            refereed: 0,
            frames: Vec::new(),
            pending: Vec::new(),
            weak: Vec::new(),
            started: 0,
            kept: Vec::new(),
            agreed: 0,
            cost_limit: u64::MAX,
            least_cut: u64::MAX,
            beat: i64::MIN,
            exhausted: HashMap::new(),
            words: (course.is_by_word() && course.reading.judges_words).then(HashSet::new),
            credit: 0,
            steps: 0,
            goals: 0,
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
            let step = if self.frames.is_empty() {
                let Some(&(cell, _)) = self.guide.starts.get(self.started) else { break };
                self.started += 1;
                self.first_step(cell)
            } else if self.goes_on()? {
                self.pending.pop()
            } else {
                self.retreat();
                continue;
            };
            self.meter.tick()?;
            if let Some(cost) = step.and_then(|step| self.advance(step)) {
                self.expand()?;
                if self.is_goal() {
                    self.goals += 1;
                    return Ok(Some(cost));
                }
            }
        }
        Ok(None)
    }

    /// Whether the last frame has a step left that is worth trying.
    #[inline(always)]
    fn goes_on(&mut self) -> Result<bool, Limit> {
        let depth = self.frames.len();
        let frame = &mut self.frames[depth - 1];
        if self.pending.len() == frame.pending {
            return Ok(false);
        }
        // Walks that share a tree must agree on its top.
        let is_shared = self.share.as_ref().is_some_and(|share| depth < share.depth);
        if self.guide.floods && self.credit > 0 && !frame.flooded && !is_shared {
            let (ceiling, work) = self.trail.flood(self.moves, frame.step.edge.to);
            (0..work / 32).try_for_each(|_| self.meter.pause())?;
            (frame.flooded, frame.ceiling) = (true, ceiling.unwrap_or(i64::MIN));
            self.credit += i64::from(work) * if frame.ceiling > self.beat { -1 } else { 2 };
        }
        Ok(frame.ceiling > self.beat)
    }

    /// Takes a step, unless a rule or a bound forbids it, and gives the cost so far.
    #[inline(always)]
    fn advance(&mut self, step: Step) -> Option<u64> {
        let (course, edge) = (self.guide.course, step.edge);
        let (mut cost, ceiling) = self.frames.last().map_or((0, i64::MAX), |f| (f.cost, f.ceiling));
        if edge.has_twin && course.counts() && !self.is_first_twin(&edge) {
            return None;
        }
        if course.reading.late {
            cost += self.referee().play(&edge)?;
            self.refereed += 1;
        } else {
            cost += edge.cost;
        }
        self.frames.push(Frame {
            step,
            cost,
            totals: self.trail.totals,
            pending: self.pending.len(),
            ceiling,
            flooded: false,
            blocker: u32::MAX,
            steps: self.steps,
            goals: self.goals,
        });
        self.steps += 1;
        self.credit += 1;
        if course.reading.avoids {
            edge.entered().for_each(|cell| self.trail.enter(cell, self.frames.len()));
        }
        if self.is_futile(step, cost) {
            self.retreat();
            return None;
        }
        Some(cost)
    }

    #[inline(always)]
    fn is_futile(&mut self, step: Step, cost: u64) -> bool {
        let guide = self.guide;
        let (to_go, hops) = guide.distances.get(step.edge.to as usize).copied().unwrap_or_default();
        if hops == u32::MAX || self.trail.is_excessive() {
            return true;
        }
        if guide.course.minds_cost() {
            let least = cost + to_go.max(self.trail.owed());
            if least > self.cost_limit {
                self.least_cut = self.least_cut.min(least);
                return true;
            }
        } else if self.trail.totals.cells + hops > guide.course.demands.length.1 {
            return true;
        }
        if let Some(share) = self.share.as_mut().filter(|share| share.depth == self.frames.len()) {
            share.passed += 1;
            if share.ticket < share.passed {
                share.ticket = share.tickets.fetch_add(1, Relaxed) + 1;
            }
            if share.ticket != share.passed {
                return true;
            }
        }
        !self.exhausted.is_empty()
            && self.exhausted.get(&self.key(step)).is_some_and(|&at| cost >= at)
    }

    #[inline(always)]
    fn is_goal(&mut self) -> bool {
        let (reading, step) = (self.guide.course.reading, self.frames[self.frames.len() - 1].step);
        self.trail.is_end(step.edge.to)
            && reading.spelling.as_ref().is_none_or(|spelling| spelling.accepts(step.node))
            && (!reading.avoids || self.trail.is_sufficient())
            && self.words.as_mut().is_none_or(|words| words.insert(step.node))
            && (reading.closing.is_empty() || self.referee().closes())
    }

    #[inline(always)]
    fn retreat(&mut self) {
        let Some(frame) = self.frames.pop() else { return };
        let depth = self.frames.len();
        self.pending.truncate(frame.pending);
        if self.guide.remembers
            && let Some(parent) = self.frames.last_mut()
        {
            parent.blocker = parent.blocker.min(frame.blocker);
            // The key has only the last of the cells that a slide entered.
            let beyond_key = depth + usize::from(frame.step.edge.steps > 1);
            let is_general = frame.blocker as usize > beyond_key || !self.guide.bits.is_empty();
            if is_general && self.steps - frame.steps > Self::WORTH_REMEMBERING {
                self.remember(&frame);
            }
        }
        if self.guide.course.reading.avoids {
            frame.step.edge.entered().for_each(|cell| self.trail.leave(cell));
            self.trail.totals = frame.totals;
        }
        self.agreed = self.agreed.min(depth);
        if self.refereed > depth {
            self.refereed = depth;
            self.referee.iter_mut().for_each(|referee| referee.take_back());
        }
    }

    #[inline(always)]
    fn key(&self, step: Step) -> (Cell, u32, [u64; 2]) {
        (step.edge.to, step.node, [self.trail.bits as u64, (self.trail.bits >> 64) as u64])
    }

    /// Either the key is the whole state, or nothing earlier in the path stood in the frame's way. So
    /// another path with that key can meet no goal that this one did not. A count needs those again,
    /// unless there were none.
    fn remember(&mut self, frame: &Frame) {
        let (course, table) = (self.guide.course, &mut self.exhausted);
        if self.share.is_none() && (frame.goals == self.goals || !course.counts()) {
            let lacks_room = || self.guide.budget.reserve(2 * table.allocation_size()).is_err();
            if table.len() == table.capacity() && (table.len() >= Self::REMEMBERED || lacks_room())
            {
                table.clear();
            }
            let cost = if course.minds_cost() { frame.cost } else { 0 };
            self.exhausted.insert(self.key(frame.step), cost);
        }
    }

    /// The referee, brought up to the last frame.
    fn referee(&mut self) -> &mut (dyn Referee + 'a) {
        let course = self.guide.course;
        let referee = self.referee.get_or_insert_with(|| referee(&course.model, course.reading));
        for frame in &self.frames[self.refereed..] {
            referee.play(&frame.step.edge);
        }
        self.refereed = self.frames.len();
        &mut **referee
    }

    /// Copies the path into `kept`, in time proportional to what has changed.
    fn keep(&mut self) {
        self.kept.truncate(self.agreed);
        self.kept.extend(self.frames[self.agreed..].iter().map(|frame| frame.step.edge));
        self.agreed = self.frames.len();
    }
}
