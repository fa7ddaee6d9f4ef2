//! Counts simple paths without walking them, where every move can be taken back.
//!
//! A path is a set of links, so decide the links one by one, along the board. Of the choices so far,
//! all that matters is how the fragments end on the frontier: the cells that have links both decided
//! and undecided. Choices that agree on that are counted together. One more link, from outside to a
//! start, and another, to an end, give a path its direction.

use hashbrown::{HashMap, HashSet};
use num_bigint::BigUint;

use super::super::course::Course;
use super::super::network::Network;
use super::census::Census;
use super::profile::{BARE, END, FULL, MATE, Profile, SLOTS, START};
use crate::board::{Bits, Cell};
use crate::search::{Budget, Limit};

/// A bound on the length up to this leaves too few paths that could be counted together.
const SHORT: u32 = 16;

/// What a decision leads to.
enum Outcome {
    Open(Profile),
    Whole,
    Impossible,
}

/// The decision on one link.
struct Link {
    /// The first is `None` for a terminal.
    cells: (Option<Cell>, Cell),
    /// As codes: a terminal or a slot, and a slot.
    ends: [u8; 2],
    /// Those ends that have no later link.
    closing: smallvec::SmallVec<[u8; 2]>,
    /// The slots that hold required cells, and whether such cells are still to come.
    required: u32,
    more_required: bool,
}

pub struct Frontier {
    links: Vec<Link>,
    pub width: u32,
    length: Option<(u32, u32)>,
}

impl Frontier {
    /// `None` if the frontier is too wide along both sides of the board, or a demand does not fit.
    pub fn new(course: &Course, network: &Network) -> Option<Self> {
        let (size, demands) = (course.model.size(), &course.demands);
        let metered = !demands.is_unmetered();
        // The count of links has eight bits.
        if !network.is_reversible()
            || demands.length.1 <= SHORT
            || !demands.quotas.is_empty()
            || metered && demands.usable.count() > 250
        {
            return None;
        }
        let by_rows: Vec<Cell> = demands.usable.cells().collect();
        let mut by_columns = by_rows.clone();
        by_columns.sort_by_key(|cell| cell % size.width);
        let plans =
            [by_rows, by_columns].into_iter().filter_map(|order| plan(course, network, &order));
        let (links, width) = plans.min_by_key(|plan| plan.1)?;
        Some(Self { links, width, length: metered.then_some(demands.length) })
    }

    pub fn count(&self, budget: &Budget) -> Result<BigUint, Limit> {
        let mut census = Census::new([Profile::default()].into_iter());
        for link in &self.links {
            census.advance(budget, |profile, next| {
                for outcome in [link.close(profile), self.take(link, profile)] {
                    match outcome {
                        Outcome::Open(profile) => next.push(profile),
                        Outcome::Whole => next.finish(),
                        Outcome::Impossible => {}
                    }
                }
            })?;
        }
        Ok(census.finished.exact())
    }

    /// One path, found by making the same decisions depth first and never meeting a profile twice.
    pub fn find(&self, budget: &Budget) -> Result<Option<Vec<Cell>>, Limit> {
        let mut seen = vec![HashSet::new(); self.links.len()];
        // For each link so far, the profile before it and how many ways it has been decided.
        let (mut stack, mut meter) = (vec![(Profile::default(), 0)], budget.meter(1 << 13));
        while let Some(index) = stack.len().checked_sub(1) {
            meter.tick()?;
            let (profile, tried) = &mut stack[index];
            *tried += 1;
            let outcome = match (self.links.get(index), *tried) {
                (Some(link), 1) => self.take(link, *profile),
                (Some(link), 2) => link.close(*profile),
                _ => {
                    stack.pop();
                    continue;
                }
            };
            match outcome {
                Outcome::Open(profile) if seen[index].insert(profile) => stack.push((profile, 0)),
                Outcome::Whole => {
                    let taken = self.links.iter().zip(stack).filter(|(_, (_, tried))| *tried == 1);
                    return Ok(Some(path_of(taken.map(|decided| decided.0))));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn take(&self, link: &Link, mut profile: Profile) -> Outcome {
        let (Some(a), Some(b)) = (profile.attach(link.ends[0]), profile.attach(link.ends[1]))
        else {
            return Outcome::Impossible;
        };
        // A whole path has one link more than it has cells.
        let cells = if self.length.is_some() { profile.count_link() - 1 } else { 0 };
        let (least, most) = self.length.unwrap_or_default();
        if a == link.ends[1] || cells > most {
            return Outcome::Impossible;
        }
        for (end, far) in [(a, b), (b, a)] {
            end.checked_sub(MATE).into_iter().for_each(|slot| profile.set(slot, far));
        }
        let is_done = |slot| match profile.get(slot) {
            BARE => link.required >> slot & 1 == 0,
            code => code == FULL,
        };
        if a.max(b) >= MATE {
            link.close(profile)
        } else if !link.more_required && cells >= least && (0..SLOTS).all(is_done) {
            Outcome::Whole
        } else {
            Outcome::Impossible
        }
    }
}

impl Link {
    /// The profile without the cells that leave the frontier, if they are in order.
    #[inline(always)]
    fn close(&self, mut profile: Profile) -> Outcome {
        for &end in &self.closing {
            match end.checked_sub(MATE).map(|slot| (slot, profile.get(slot))) {
                None if profile.has(end) => {}
                Some((slot, BARE)) if self.required >> slot & 1 == 0 => {}
                Some((slot, FULL)) => profile.set(slot, BARE),
                _ => return Outcome::Impossible,
            }
        }
        Outcome::Open(profile)
    }
}

/// The cells of the path that these links make, from its start.
fn path_of<'a>(links: impl Iterator<Item = &'a Link>) -> Vec<Cell> {
    let (mut path, mut joined) = (Vec::new(), HashMap::<Cell, Vec<Cell>>::new());
    for link in links {
        match link.cells {
            (Some(a), b) => {
                joined.entry(a).or_default().push(b);
                joined.entry(b).or_default().push(a);
            }
            (None, cell) => path.extend((link.ends[0] == START).then_some(cell)),
        }
    }
    while let Some(onward) = path.last().and_then(|cell| joined.remove(cell)) {
        path.extend(onward.into_iter().filter(|cell| joined.contains_key(cell)));
    }
    path
}

/// The links in the order of their later cells, and the most slots in use at once.
fn plan(course: &Course, network: &Network, order: &[Cell]) -> Option<(Vec<Link>, u32)> {
    let demands = &course.demands;
    // For each cell that has been reached, its slot and how many of its links are undecided.
    let mut reached = vec![None::<(u8, usize)>; network.area as usize];
    let mut terminals =
        [(START, &demands.starts), (END, &demands.ends)].map(|t| (t.0, t.1, t.1.count()));
    let (mut links, mut used, mut required, mut width) = (Vec::new(), 0u32, 0u32, 0);
    let mut to_come = demands.required.count();
    for &cell in order {
        let outer = terminals.iter().filter(|terminal| terminal.1.contains(cell)).count();
        let (slot, mut undecided) =
            (used.trailing_ones() as u8, outer + network.onward[cell].len());
        if undecided == 0 {
            // If it is required, then it stays to come for ever.
            continue;
        }
        if slot >= SLOTS {
            return None;
        }
        let is_required = u32::from(demands.required.contains(cell));
        (used, required) = (used | 1 << slot, required | is_required << slot);
        (to_come, width) = (to_come - is_required, width.max(used.count_ones()));
        let mut others = Vec::new();
        for (code, _, left) in terminals.iter_mut().filter(|terminal| terminal.1.contains(cell)) {
            *left -= 1;
            others.push((None, *code, *left == 0));
        }
        for &near in &network.onward[cell] {
            if let Some((slot, left)) = &mut reached[near as usize] {
                *left -= 1;
                others.push((Some(near), MATE + *slot, *left == 0));
            }
        }
        for (near, other, is_last) in others {
            undecided -= 1;
            let ends = [other, MATE + slot];
            let closing = ends.into_iter().zip([is_last, undecided == 0]).filter(|end| end.1);
            let closing = closing.map(|end| end.0).collect();
            let link =
                Link { cells: (near, cell), ends, closing, required, more_required: to_come > 0 };
            for slot in link.closing.iter().filter_map(|end| end.checked_sub(MATE)) {
                (used, required) = (used & !(1 << slot), required & !(1 << slot));
            }
            links.push(link);
        }
        reached[cell as usize] = Some((slot, undecided));
    }
    Some((links, width))
}
