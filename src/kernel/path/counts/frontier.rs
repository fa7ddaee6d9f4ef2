//! Counts simple paths without walking them, by frontier-based search.
//!
//! A path is a set of links, so decide the links one by one, along the board. Of the choices so
//! far, all that matters is the meters, and how the fragments end on the frontier: the cells that
//! have links both decided and undecided. Choices that agree on that are counted together.
//!
//! Two terminals, linked to the starts and to the ends, begin as one fragment, so a path closes a
//! cycle. A fragment has a direction only once it has the terminals, or a link that is not the same
//! both ways. So a few such links add few profiles.

use hashbrown::HashMap;
use num_bigint::BigUint;
use smallvec::{SmallVec, smallvec};

use super::super::graph::Graph;
use super::super::problem::PathProblem;
use super::meters::{Effect, Meters};
use super::profile::{BARE, EITHER, FULL, IN, OUT, Profile, SLOTS, Sense, opposite};
use crate::board::{Bits, Cell};
use crate::search::Limit;
use crate::search::job::Job;
use crate::search::layered::{Layer, LayeredCount};
use crate::search::successors::Successors;
use crate::search::table::Table;

pub const METHOD: &str = "frontier-based search";
/// A bound on the length up to this leaves too few paths that could be counted together.
const SHORT: u32 = 16;
/// Stand for the terminals among the cells.
const START: Cell = Cell::MAX - 1;
const END: Cell = Cell::MAX;

/// What a decision leads to, unless it is impossible.
enum Outcome {
    Open(Profile),
    Whole,
}

/// The decision on one link.
struct Link {
    cells: [Cell; 2],
    slots: [u8; 2],
    quotas: [u8; 2],
    /// The ways to take it, seen from its first end.
    ways: SmallVec<[(Sense, Effect); 2]>,
    /// The slots that have no later link.
    closing: SmallVec<[u8; 2]>,
    /// The slots that hold required cells, and whether such cells are still to come.
    required: u32,
    more_required: bool,
}

pub struct Frontier<'a> {
    links: Vec<Link>,
    pub slots: u32,
    meters: &'a Meters,
}

impl<'a> Frontier<'a> {
    /// The error completes "because ...".
    pub fn new(
        problem: &PathProblem,
        graph: &Graph,
        meters: &'a Meters,
    ) -> Result<Self, &'static str> {
        if problem.demands.length.1 <= SHORT {
            return Err("the paths are short");
        } else if !meters.commute() {
            return Err("the vars depend on the order of the moves");
        }
        let by_rows: Vec<Cell> = problem.demands.usable.cells().collect();
        let mut by_columns = by_rows.clone();
        by_columns.sort_by_key(|cell| cell % problem.model.size().width);
        let plans = [by_rows, by_columns].map(|order| Self::along(problem, graph, meters, &order));
        plans.into_iter().flatten().min_by_key(|plan| plan.slots).ok_or("the board is too wide")
    }

    /// The links in the order of their later cells.
    fn along(
        problem: &PathProblem,
        graph: &Graph,
        meters: &'a Meters,
        order: &[Cell],
    ) -> Option<Self> {
        let demands = &problem.demands;
        let terminals = [(START, &demands.starts), (END, &demands.ends)];
        // For each cell on the frontier, its slot and how many of its links are undecided.
        let mut open: HashMap<Cell, (u8, u32)> = terminals
            .iter()
            .zip(0..)
            .map(|(&(cell, linked), slot)| (cell, (slot, linked.count())))
            .collect();
        let (mut links, mut used, mut required, mut slots) = (Vec::new(), 0b11u32, 0b11u32, 2);
        let mut to_come = demands.required.count();
        for &cell in order {
            let outer = terminals.iter().filter(|(_, linked)| linked.contains(cell)).map(|it| it.0);
            let others: Vec<Cell> = outer.chain(graph.neighbours[cell].iter().copied()).collect();
            if others.is_empty() {
                // If it is required, then it stays to come for ever.
                continue;
            }
            let slot = Some(used.trailing_ones() as u8).filter(|&slot| slot < SLOTS)?;
            let is_required = u32::from(demands.required.contains(cell));
            (used, required) = (used | 1 << slot, required | is_required << slot);
            (to_come, slots) = (to_come - is_required, slots.max(u32::from(slot) + 1));
            open.insert(cell, (slot, others.len() as u32));
            for other in others {
                let Some(&(first, _)) = open.get(&other) else { continue };
                let (cells, more_required) = ([other, cell], to_come > 0);
                let quotas =
                    cells.map(|cell| if cell < START { meters.quotas_of(cell) } else { 0 });
                let (ways, closing) = (ways(graph, meters, cells), SmallVec::new());
                let mut link = Link {
                    cells,
                    slots: [first, slot],
                    quotas,
                    ways,
                    closing,
                    required,
                    more_required,
                };
                for cell in cells {
                    let (slot, undecided) = open.get_mut(&cell)?;
                    *undecided -= 1;
                    if *undecided == 0 {
                        link.closing.push(*slot);
                        (used, required) = (used & !(1 << *slot), required & !(1 << *slot));
                        open.remove(&cell);
                    }
                }
                links.push(link);
            }
        }
        Some(Self { links, slots, meters })
    }

    /// Where the meters' word is in a profile.
    fn meters_at(&self) -> usize {
        self.slots.div_ceil(8) as usize % 4
    }

    fn first(&self) -> Profile {
        let mut profile = Profile::default();
        profile.join([1, 0], OUT);
        profile.0[self.meters_at()] = self.meters.first;
        profile
    }

    pub fn count(&self, job: &mut Job) -> Result<BigUint, Limit> {
        let width = self.meters_at() + usize::from(!self.meters.are_idle());
        let mut count = LayeredCount::new(width, (), job.budget);
        let mut layer = Layer::new(self.first().0[..width].to_vec(), width);
        for link in &self.links {
            let expand = |(): &mut (),
                          keys: &[u64],
                          next: &mut Successors,
                          whole: &mut Vec<u32>| {
                for (parent, key) in keys.chunks_exact(width).enumerate() {
                    let profile =
                        Profile(std::array::from_fn(|at| key.get(at).copied().unwrap_or(0)));
                    for choice in 0..=link.ways.len() {
                        match self.decide(link, choice, profile) {
                            Some(Outcome::Open(profile)) => next.push(parent, &profile.0[..width]),
                            Some(Outcome::Whole) => whole.push(parent as u32),
                            None => {}
                        }
                    }
                }
                Ok(())
            };
            layer = count.advance(&layer, &expand)?;
        }
        job.acted(METHOD, count.merged, "sets of fragments merged");
        Ok(count.total)
    }

    /// One path, found by making the same decisions depth first and never meeting a profile twice.
    pub fn find(&self, job: &mut Job) -> Result<Option<Vec<Cell>>, Limit> {
        let (mut seen, budget) = (vec![Table::<[u64; 4]>::default(); self.links.len()], job.budget);
        // For each link so far, the profile before it and how many ways it has been decided.
        let (mut stack, mut meter, mut merged) =
            (vec![(self.first(), 0)], budget.meter(1 << 13), 0);
        while let Some(index) = stack.len().checked_sub(1) {
            meter.tick()?;
            let (profile, tried) = stack[index];
            let Some(link) = self.links.get(index).filter(|link| tried <= link.ways.len()) else {
                stack.pop();
                continue;
            };
            stack[index].1 += 1;
            match self.decide(link, tried, profile) {
                Some(Outcome::Open(profile)) => {
                    seen[index].make_room(1, budget)?;
                    let is_new = seen[index].entry(profile.0).1;
                    stack.extend(is_new.then_some((profile, 0)));
                    merged += u64::from(!is_new);
                }
                Some(Outcome::Whole) => break,
                None => {}
            }
        }
        job.acted(METHOD, merged, "sets of fragments met again");
        let taken =
            self.links.iter().zip(&stack).filter(|(link, (_, tried))| *tried <= link.ways.len());
        Ok((!stack.is_empty()).then(|| path_of(taken.map(|(link, _)| link.cells))))
    }

    /// Takes a link in one of its ways or, after the last of them, leaves it.
    #[inline(always)]
    fn decide(&self, link: &Link, choice: usize, mut profile: Profile) -> Option<Outcome> {
        let is_bare = |slot: u8, code| code == BARE && link.required >> slot & 1 == 0;
        if let Some(&(sense, effect)) = link.ways.get(choice) {
            let [a, b] = link.slots;
            let ((far_a, from_a), (far_b, from_b)) = (profile.attach(a)?, profile.attach(b)?);
            let sense = Some(sense | from_a | opposite(from_b)).filter(|&all| all != OUT | IN)?;
            let word = &mut profile.0[self.meters_at()];
            *word =
                self.meters.after(*word, effect, if far_a == a { link.quotas[0] } else { 0 })?;
            *word = self.meters.after(*word, 0, if far_b == b { link.quotas[1] } else { 0 })?;
            if far_a == b {
                let is_accepted = !link.more_required && self.meters.accept(*word);
                let is_done = |slot| profile.get(slot) == FULL || is_bare(slot, profile.get(slot));
                return (is_accepted && (0..self.slots as u8).all(is_done))
                    .then_some(Outcome::Whole);
            }
            profile.join([far_a, far_b], sense);
        }
        for &slot in &link.closing {
            let code = profile.get(slot);
            (code == FULL || is_bare(slot, code)).then(|| profile.set(slot, BARE))?;
        }
        Some(Outcome::Open(profile))
    }
}

/// The ways to take a link. The first of its cells may be a terminal.
fn ways(graph: &Graph, meters: &Meters, [a, b]: [Cell; 2]) -> SmallVec<[(Sense, Effect); 2]> {
    let effect = |from: Cell, to: Cell| {
        let arcs = (a < START).then(|| graph.onward[from].binary_search_by_key(&to, |arc| arc.to));
        arcs.is_none_or(|found| found.is_ok()).then(|| meters.effect(from, to))
    };
    match (effect(a, b), effect(b, a)) {
        (Some(out), Some(back)) if out == back => smallvec![(EITHER, out)],
        (out, back) => out.map(|it| (OUT, it)).into_iter().chain(back.map(|it| (IN, it))).collect(),
    }
}

/// The cells of the path that these links make, from its start.
fn path_of(links: impl Iterator<Item = [Cell; 2]>) -> Vec<Cell> {
    let (mut path, mut joined) = (vec![START], HashMap::<Cell, Vec<Cell>>::new());
    for [a, b] in links {
        joined.entry(a).or_default().push(b);
        joined.entry(b).or_default().push(a);
    }
    while let Some(onward) = path.last().and_then(|cell| joined.remove(cell)) {
        path.extend(onward.into_iter().filter(|cell| joined.contains_key(cell)));
    }
    path[1..path.len() - 1].to_vec()
}
