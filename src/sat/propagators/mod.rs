//! Rules that would take too many clauses. Each looks at the solver's partial assignment, and says
//! what follows from it and why. None has anything to undo when the solver goes back.

mod connected;
mod firsts;
mod group_rule;
mod sum;
mod support;

use std::collections::VecDeque;

use batsat::{Lit, Theory, TheoryArg, lbool};

pub use self::connected::Connected;
pub use self::firsts::Firsts;
pub use self::group_rule::GroupRule;
pub use self::sum::Sum;
pub use self::support::Support;
use crate::search::lists::Lists;

/// A search of so many nodes takes about as long as a decision.
const NODES_PER_REST: u32 = 16;

/// The solver has been told that its assignment breaks a rule.
pub struct Conflict;

pub type Propagated = Result<(), Conflict>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Sum,
    GroupRule,
    Support,
    Connected,
}

impl Sort {
    /// The cheapest first, which is the order in which they run.
    pub const ALL: [Self; 4] = [Self::Sum, Self::GroupRule, Self::Support, Self::Connected];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sum => "propagation of sums",
            Self::GroupRule => "propagation of rules on groups",
            Self::Support => "propagation of reachability",
            Self::Connected => "propagation of connectivity",
        }
    }
}

pub trait Propagator {
    fn sort(&self) -> Sort;

    /// Visits each literal that, on becoming true, may let it deduce more, with a tag.
    fn watches(&self, watch: &mut dyn FnMut(Lit, u32));

    /// How many times in a row it may be passed over while it deduces nothing. A search of a large
    /// graph takes as long as many decisions, and most decisions do not concern it.
    fn most_rest(&self) -> u32 {
        0
    }

    /// Hears the tag of such a literal. It may be false again by the time of `propagate`.
    fn notice(&mut self, _tag: u32) {}

    /// If all its literals have values, it must find a conflict unless its rule holds.
    fn propagate(&mut self, trail: &mut Trail) -> Propagated;
}

/// A range of the stored literals, which are true and together imply something.
#[derive(Clone, Copy, Default)]
pub struct Reason(u32, u32);

struct Reasons {
    /// Two literals that are always false.
    padding: [Lit; 2],
    lits: Vec<Lit>,
    /// For each variable, why a propagator set it, and its place on the trail.
    of: Vec<Reason>,
    ages: Vec<u32>,
    deductions: u64,
}

/// The assignment so far, as a propagator sees and extends it.
pub struct Trail<'a, 'b> {
    solver: &'a mut TheoryArg<'b>,
    reasons: &'a mut Reasons,
}

impl Trail<'_, '_> {
    #[inline(always)]
    pub fn is_true(&self, lit: Lit) -> bool {
        self.solver.value(lit.var()) == lbool::new(lit.sign())
    }

    #[inline(always)]
    pub fn is_false(&self, lit: Lit) -> bool {
        self.is_true(!lit)
    }

    /// Less for a literal that has had its value for longer, which makes a better reason.
    #[inline(always)]
    pub fn age(&self, lit: Lit) -> u32 {
        self.reasons.ages[lit.var().idx() as usize]
    }

    pub fn reason(&mut self, lits: &[Lit]) -> Reason {
        debug_assert!(lits.iter().all(|&lit| self.is_true(lit)));
        let from = self.reasons.lits.len() as u32;
        self.reasons.lits.extend(lits);
        Reason(from, self.reasons.lits.len() as u32)
    }

    pub fn imply(&mut self, lit: Lit, reason: Reason) -> Propagated {
        if self.is_true(lit) {
            return Ok(());
        }
        self.reasons.deductions += 1;
        if self.is_false(lit) {
            let lits = self.reasons.lits[reason.0 as usize..reason.1 as usize].iter();
            // The solver mishandles a conflict of one literal that was false from the start.
            let clause: Vec<_> =
                lits.map(|&lit| !lit).chain([lit]).chain(self.reasons.padding).collect();
            self.solver.raise_conflict(&clause, false);
            return Err(Conflict);
        }
        self.reasons.of[lit.var().idx() as usize] = reason;
        self.solver.propagate(lit);
        Ok(())
    }

    /// Implies one literal by some others.
    pub fn deduce(&mut self, lit: Lit, because: &[Lit]) -> Propagated {
        let reason = self.reason(because);
        self.imply(lit, reason)
    }
}

/// When one propagator runs.
struct State {
    sort: Sort,
    is_queued: bool,
    most_rest: u32,
    /// How many times it is passed over between runs, and how many of those are left.
    rest: u32,
    resting: u32,
}

/// All the propagators of one solver.
pub struct Propagators {
    all: Vec<Box<dyn Propagator>>,
    /// Each watched literal's index, with its propagator and tag; and the same by literal.
    watched: Vec<(u32, (u32, u32))>,
    watchers: Lists<(u32, u32)>,
    queues: [VecDeque<u32>; Sort::ALL.len()],
    states: Vec<State>,
    reasons: Reasons,
    /// How much of the trail has been noticed.
    head: usize,
    /// For each level, where it begins on the trail and among the reasons.
    levels: Vec<(usize, usize)>,
    last_trail: Vec<(Lit, bool)>,
    /// For each sort, how many literals it has set and conflicts it has found.
    pub deductions: [u64; Sort::ALL.len()],
}

impl Propagators {
    pub fn new(padding: [Lit; 2]) -> Self {
        let (lits, of, ages) = Default::default();
        Self {
            all: Vec::new(),
            watched: Vec::new(),
            watchers: Lists::new(),
            queues: Default::default(),
            states: Vec::new(),
            reasons: Reasons { padding, lits, of, ages, deductions: 0 },
            head: 0,
            levels: Vec::new(),
            last_trail: Vec::new(),
            deductions: Default::default(),
        }
    }

    /// Returns how many literals it watches.
    pub fn add(&mut self, propagator: Box<dyn Propagator>) -> usize {
        let (id, before) = (self.all.len() as u32, self.watched.len());
        propagator.watches(&mut |lit, tag| self.watched.push((lit.idx(), (id, tag))));
        self.queues[propagator.sort() as usize].push_back(id);
        let (sort, most_rest) = (propagator.sort(), propagator.most_rest());
        self.states.push(State { sort, is_queued: true, most_rest, rest: 0, resting: 0 });
        self.all.push(propagator);
        self.watched.len() - before
    }

    pub fn has(&self, sort: Sort) -> bool {
        self.states.iter().any(|state| state.sort == sort)
    }

    /// Gets ready for a search over this many variables.
    pub fn prepare(&mut self, variables: usize) {
        if self.watchers.total() < self.watched.len() {
            self.watchers = Lists::grouped(2 * variables, &self.watched.iter().copied());
        }
        self.reasons.of.resize(variables, Reason::default());
        self.reasons.ages.resize(variables, 0);
    }

    /// The last solution from its first decision on, with whether each literal was a decision.
    pub fn last_trail(&self) -> &[(Lit, bool)] {
        &self.last_trail
    }

    fn notice(&mut self, trail: &[Lit]) {
        for (age, lit) in (self.head as u32..).zip(&trail[self.head..]) {
            self.reasons.ages[lit.var().idx() as usize] = age;
            if lit.idx() >= self.watchers.len() {
                continue;
            }
            for &(id, tag) in &self.watchers[lit.idx()] {
                let State { sort, is_queued, .. } = &mut self.states[id as usize];
                if *sort == Sort::GroupRule {
                    self.all[id as usize].notice(tag);
                }
                if !std::mem::replace(is_queued, true) {
                    self.queues[*sort as usize].push_back(id);
                }
            }
        }
        self.head = trail.len();
    }

    /// Returns whether it deduced anything. After a conflict, it stays in its queue.
    fn run(&mut self, id: u32, solver: &mut TheoryArg) -> bool {
        self.reasons.deductions = 0;
        let outcome =
            self.all[id as usize].propagate(&mut Trail { solver, reasons: &mut self.reasons });
        let (state, has_acted) = (&mut self.states[id as usize], self.reasons.deductions > 0);
        self.deductions[state.sort as usize] += self.reasons.deductions;
        state.rest = if has_acted {
            state.rest / 4
        } else {
            state.most_rest.min(state.rest + 1 + state.rest / 4)
        };
        state.resting = state.rest;
        if outcome.is_err() && !std::mem::replace(&mut state.is_queued, true) {
            self.queues[state.sort as usize].push_back(id);
        }
        has_acted
    }
}

impl Theory for Propagators {
    /// Hands back to the clauses as soon as anything is deduced, since they are cheaper.
    fn partial_check(&mut self, solver: &mut TheoryArg) {
        self.notice(solver.model());
        for sort in 0..Sort::ALL.len() {
            while let Some(id) = self.queues[sort].pop_front() {
                let state = &mut self.states[id as usize];
                state.is_queued = false;
                if state.resting > 0 {
                    state.resting -= 1;
                } else if self.run(id, solver) {
                    return;
                }
            }
        }
    }

    /// The same assignment has just had a partial check, so only those that rest can object.
    fn final_check(&mut self, solver: &mut TheoryArg) {
        for id in 0..self.states.len() {
            if self.states[id].most_rest > 0 && self.run(id as u32, solver) {
                return;
            }
        }
        let first = self.levels.first().map_or(self.head, |level| level.0);
        self.last_trail.clear();
        self.last_trail.extend(solver.model()[first..].iter().map(|&lit| (lit, false)));
        for level in self.levels.iter().filter(|level| level.0 < self.head) {
            self.last_trail[level.0 - first].1 = true;
        }
    }

    fn create_level(&mut self) {
        self.levels.push((self.head, self.reasons.lits.len()));
    }

    fn pop_levels(&mut self, count: usize) {
        let kept = self.levels.len() - count;
        let (head, reasons) = self.levels[kept];
        self.head = head;
        self.reasons.lits.truncate(reasons);
        self.levels.truncate(kept);
    }

    fn n_levels(&self) -> usize {
        self.levels.len()
    }

    fn explain_propagation(&mut self, lit: Lit) -> &[Lit] {
        let Reason(from, to) = self.reasons.of[lit.var().idx() as usize];
        &self.reasons.lits[from as usize..to as usize]
    }
}

/// Marks nodes, and forgets them all at once.
pub struct Seen {
    stamps: Vec<u64>,
    now: u64,
}

impl Seen {
    pub fn new(nodes: usize) -> Self {
        Self { stamps: vec![0; nodes], now: 1 }
    }

    pub fn clear(&mut self) {
        self.now += 1;
    }

    #[inline(always)]
    pub fn has(&self, node: u32) -> bool {
        self.stamps[node as usize] == self.now
    }

    /// Returns whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, node: u32) -> bool {
        std::mem::replace(&mut self.stamps[node as usize], self.now) != self.now
    }
}

/// A graph whose nodes are there if their literals hold.
pub struct Graph {
    pub lits: Vec<Lit>,
    pub next: Lists<u32>,
}

impl Graph {
    #[inline(always)]
    fn lit(&self, node: u32) -> Lit {
        self.lits[node as usize]
    }

    /// Adds to `region` all that it leads to through nodes that may be there, and to `cut` why it
    /// leads no further.
    fn flood(&self, trail: &Trail, region: &mut Vec<u32>, seen: &mut Seen, cut: &mut Vec<Lit>) {
        seen.clear();
        for &node in &*region {
            seen.insert(node);
        }
        let mut done = 0;
        while let Some(&node) = region.get(done) {
            done += 1;
            for &next in self.next[node].iter().filter(|&&next| seen.insert(next)) {
                if trail.is_false(self.lit(next)) {
                    cut.push(!self.lit(next));
                } else {
                    region.push(next);
                }
            }
        }
    }

    fn watch_all(&self, watch: &mut dyn FnMut(Lit, u32)) {
        for (node, &lit) in (0..).zip(&self.lits) {
            watch(lit, node);
            watch(!lit, node);
        }
    }
}
