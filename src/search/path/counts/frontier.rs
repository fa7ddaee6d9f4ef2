//! Counts simple paths without walking them, where every move can be taken back.
//!
//! A path is a set of links, so decide the links one by one, along the board. Of the choices so far,
//! all that matters is how the fragments end on the frontier: the cells that have links both decided
//! and undecided. Choices that agree on that are counted together. One more link, from outside to a
//! start, and another, to an end, give a path its direction.

use num_bigint::BigUint;

use super::super::course::Course;
use super::super::network::Network;
use super::census::{Census, Successors};
use crate::board::{Bits, Cell};
use crate::search::{Budget, Limit};

const SLOTS: u8 = 22;
/// What a slot holds: a cell with no link, with two, or the end of a fragment that leads to the
/// start, to the end, or to the slot `code - MATE`.
const BARE: u8 = 0;
const FULL: u8 = 1;
const START: u8 = 2;
const END: u8 = 3;
const MATE: u8 = 4;

/// Five bits for each slot; whether the start and the end have been linked; the number of links.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Profile([u64; 2]);

impl Profile {
    const FLAGS: u8 = 55;
    const LINKS: u8 = 56;

    #[inline(always)]
    fn get(self, slot: u8) -> u8 {
        (self.0[usize::from(slot & 1)] >> (slot / 2 * 5)) as u8 & 31
    }

    #[inline(always)]
    fn set(&mut self, slot: u8, code: u8) {
        let change = u64::from(self.get(slot) ^ code) << (slot / 2 * 5);
        self.0 =
            [self.0[0] ^ change * u64::from(!slot & 1), self.0[1] ^ change * u64::from(slot & 1)];
    }

    fn has(self, terminal: u8) -> bool {
        self.0[usize::from(terminal & 1)] >> Self::FLAGS & 1 == 1
    }

    /// The code of the far end of the fragment that a slot would extend, once it has a new link.
    #[inline(always)]
    fn attach(&mut self, end: u8) -> Option<u8> {
        let Some(slot) = end.checked_sub(MATE) else {
            let is_new = !self.has(end);
            self.0[usize::from(end & 1)] |= 1 << Self::FLAGS;
            return is_new.then_some(end);
        };
        match self.get(slot) {
            FULL => None,
            BARE => Some(end),
            far => {
                self.set(slot, FULL);
                Some(far)
            }
        }
    }
}

/// The decision on one link.
#[derive(Default)]
struct Link {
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
        let mut census = Census::new([Profile([0; 2])].into_iter());
        for link in &self.links {
            census.advance(budget, |profile, next| {
                link.close(profile, next);
                self.take(link, profile, next);
            })?;
        }
        Ok(census.finished.exact())
    }

    #[inline(always)]
    fn take(&self, link: &Link, mut profile: Profile, next: &mut Successors<Profile>) {
        let [Some(a), Some(b)] = link.ends.map(|end| profile.attach(end)) else { return };
        profile.0[0] += u64::from(self.length.is_some()) << Profile::LINKS;
        // A whole path has one link more than it has cells.
        let (cells, (least, most)) =
            (profile.0[0] >> Profile::LINKS, self.length.unwrap_or_default());
        let cells = cells.saturating_sub(1) as u32;
        if a == link.ends[1] || cells > most {
            return;
        }
        for (end, far) in [(a, b), (b, a)] {
            end.checked_sub(MATE).into_iter().for_each(|slot| profile.set(slot, far));
        }
        let is_done = |slot| match profile.get(slot) {
            BARE => link.required >> slot & 1 == 0,
            code => code == FULL,
        };
        if a.max(b) >= MATE {
            link.close(profile, next);
        } else if !link.more_required && cells >= least && (0..SLOTS).all(is_done) {
            next.finish();
        }
    }
}

impl Link {
    /// Passes on the profile without the cells that leave the frontier, if they are in order.
    #[inline(always)]
    fn close(&self, mut profile: Profile, next: &mut Successors<Profile>) {
        for &end in &self.closing {
            match end.checked_sub(MATE).map(|slot| (slot, profile.get(slot))) {
                None if profile.has(end) => {}
                Some((slot, BARE)) if self.required >> slot & 1 == 0 => {}
                Some((slot, FULL)) => profile.set(slot, BARE),
                _ => return,
            }
        }
        next.push(profile);
    }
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
        } else if slot >= SLOTS {
            return None;
        }
        let is_required = u32::from(demands.required.contains(cell));
        (used, required) = (used | 1 << slot, required | is_required << slot);
        (to_come, width) = (to_come - is_required, width.max(used.count_ones()));
        let mut others = Vec::new();
        for (code, _, left) in terminals.iter_mut().filter(|terminal| terminal.1.contains(cell)) {
            *left -= 1;
            others.push((*code, *left == 0));
        }
        for &near in &network.onward[cell] {
            if let Some((slot, left)) = &mut reached[near as usize] {
                *left -= 1;
                others.push((MATE + *slot, *left == 0));
            }
        }
        for (other, is_last) in others {
            undecided -= 1;
            let ends = [other, MATE + slot];
            let closing = ends.into_iter().zip([is_last, undecided == 0]).filter(|end| end.1);
            let closing = closing.map(|end| end.0).collect();
            let link = Link { ends, closing, required, more_required: to_come > 0 };
            for slot in link.closing.iter().filter_map(|end| end.checked_sub(MATE)) {
                (used, required) = (used & !(1 << slot), required & !(1 << slot));
            }
            links.push(link);
        }
        reached[cell as usize] = Some((slot, undecided));
    }
    Some((links, width))
}
