//! Each cell's candidate kinds in a lane of a few vectors, and the search over them.
//!
//! A round permutes the cells into a lane for each unit, and what the units learn back again: a
//! kind that a cell has settled on leaves its units' other cells, and one with a single place in
//! a unit that needs it settles there. Both hold in every solution; a cell that two kinds need
//! takes the first, and the other is then missed. Where they leave each cell one
//! kind and no unit a kind twice, that is a solution.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x32};

use super::lanes::{LANES, Lanes, Permutation, limit, load, store};
use super::units::{Kinds, Units};
use crate::board::Bits;
use crate::model::Model;

/// A branch that is still to be searched.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Branch<const C: usize> {
    cells: [Lanes; C],
    /// Kinds that nothing has told apart yet.
    alike: Kinds,
    /// How many solutions each of its own stands for.
    times: u64,
}

/// Why a search came back.
pub enum Halted {
    /// `kind_at` shows a solution, which stands for this many.
    Solution(u64),
    Exhausted,
    Paused,
}

pub trait Search: Send {
    /// Sets up a board. If `merges`, solutions that differ by a swap of kinds may come as one.
    fn start(&mut self, model: &Model, units: &Units, merges: bool);
    /// Searches on, taking up branches until `states` reaches `until`.
    fn advance(&mut self, states: &mut u64, until: u64) -> Halted;
    fn kind_at(&self, cell: usize) -> usize;
    /// Gives up its oldest branch, if it has more than `kept`, as a search of its own.
    fn fork(&mut self, kept: usize) -> Option<Box<dyn Search>>;
}

/// A search for boards with these units, if they fit the vectors.
pub fn search(units: &Units, area: usize, level: Level) -> Option<Box<dyn Search>> {
    Candidates::<3, 1>::boxed(units, area, level)
        .or_else(|| Candidates::<8, 2>::boxed(units, area, level))
}

/// `C` vectors of cells and `U` of units.
#[derive(Clone)]
struct Candidates<const C: usize, const U: usize> {
    level: Level,
    /// For each vector of units: their first cells, their second, and so on.
    members: [Vec<Permutation<C>>; U],
    /// For each cell's first unit, second, and so on: a permutation for each vector of cells.
    homes: Vec<[Permutation<U>; C]>,
    /// For each unit, the kinds that it must have.
    needs: [Lanes; U],
    /// Lanes beyond the board hold one kind and are in no unit.
    blank: [Lanes; C],
    indices: [Lanes; C],
    branches: Vec<Branch<C>>,
    solution: [Lanes; C],
}

impl<const C: usize, const U: usize> Candidates<C, U> {
    fn boxed(units: &Units, area: usize, level: Level) -> Option<Box<dyn Search>> {
        (area <= C * LANES && units.regions.len() <= U * LANES).then_some(())?;
        let mut search = Self {
            level,
            members: [const { Vec::new() }; U],
            homes: Vec::new(),
            needs: [[0; LANES]; U],
            blank: [[1; LANES]; C],
            indices: std::array::from_fn(|vector| {
                std::array::from_fn(|lane| (vector * LANES + lane) as u16)
            }),
            branches: Vec::new(),
            solution: [[0; LANES]; C],
        };
        search.blank.as_flattened_mut()[..area].fill(units.all);
        let mut homes = vec![0; area];
        for (unit, cells) in units.regions.iter().enumerate() {
            let members = &mut search.members[unit / LANES];
            members.resize(members.len().max(cells.count() as usize), Permutation::NONE);
            for (permutation, cell) in
                members.iter_mut().zip(cells.cells().map(|cell| cell as usize))
            {
                permutation.link(unit % LANES, cell);
                search
                    .homes
                    .resize(search.homes.len().max(homes[cell] + 1), [Permutation::NONE; C]);
                search.homes[homes[cell]][cell / LANES].link(cell % LANES, unit);
                homes[cell] += 1;
            }
            if cells.count() == units.all.count_ones() {
                search.needs.as_flattened_mut()[unit] = units.all;
            }
        }
        Some(Box::new(search))
    }

    #[inline(always)]
    fn start_with<S: Simd>(&mut self, simd: S, model: &Model, units: &Units, merges: bool) {
        let mut cells = load(simd, &self.blank);
        if !units.confined.is_empty() || !model.pieces.is_empty() || !units.cell_limits.is_empty() {
            for &kind in &units.confined {
                limit(
                    simd,
                    &mut cells,
                    &model.fixed[model.logic.supplies[kind].within],
                    !0,
                    !(1 << kind),
                );
            }
            let mut lanes = store(&cells);
            lanes.as_flattened_mut()[model.size().area() as usize..].fill(1);
            for &piece in model.pieces {
                lanes.as_flattened_mut()[piece.anchor as usize] = 1 << model.kind(piece);
            }
            for &(cell, kept) in &units.cell_limits {
                lanes.as_flattened_mut()[cell as usize] &= kept;
            }
            cells = load(simd, &lanes);
        }
        for &(region, kept) in &units.limits {
            limit(simd, &mut cells, &model.fixed[region], 0, kept);
        }
        // Kinds are alike if no cell has settled on one and every other cell allows them all.
        let mut told_apart = u16x32::splat(simd, 0);
        for (cells, blank) in cells.into_iter().zip(load(simd, &self.blank)) {
            let is_settled = (cells & (cells - 1)).simd_eq(0) & blank.simd_ne(1);
            told_apart |= is_settled.select(cells, blank & !cells);
        }
        let told_apart = told_apart.as_slice().iter().fold(0, |all, lane| all | lane);
        let alike = if merges { units.all & !told_apart } else { 0 };
        self.branches.clear();
        self.branches.push(Branch { cells: store(&cells), alike, times: 1 });
    }

    /// Runs rounds until nothing changes. Returns whether there may still be a solution.
    #[inline(always)]
    fn settle<S: Simd>(&self, simd: S, cells: &mut [u16x32<S>; C]) -> bool {
        let none = u16x32::splat(simd, 0);
        loop {
            let (mut taken, mut lone, mut faults) = ([none; U], [none; U], none);
            for vector in 0..U {
                let (mut once, mut twice) = (none, none);
                for permutation in &self.members[vector] {
                    let kinds = permutation.gather(simd, cells);
                    let settled = (kinds & (kinds - 1)).simd_eq(0).select(kinds, none);
                    faults |= taken[vector] & settled;
                    taken[vector] |= settled;
                    twice |= once & kinds;
                    once |= kinds;
                }
                let needs = u16x32::from_slice(simd, &self.needs[vector]);
                faults |= needs & !once;
                lone[vector] = needs & !twice;
            }
            if faults.simd_ne(0).any_true() {
                return false;
            }
            let (mut gone, mut due) = ([none; C], [none; C]);
            for permutations in &self.homes {
                for vector in 0..C {
                    gone[vector] |= permutations[vector].gather(simd, &taken);
                    due[vector] |= permutations[vector].gather(simd, &lone);
                }
            }
            let (mut changes, mut least) = (none, !none);
            for vector in 0..C {
                let before = cells[vector];
                let left =
                    (before & (before - 1)).simd_eq(0).select(before, before & !gone[vector]);
                let due = left & due[vector];
                cells[vector] = due.simd_ne(0).select(due & (none - due), left);
                changes |= cells[vector] ^ before;
                least = least.min(cells[vector]);
            }
            if least.simd_eq(0).any_true() {
                return false;
            }
            if changes.simd_eq(0).all_true() {
                return true;
            }
        }
    }

    #[inline(always)]
    fn advance_with<S: Simd>(&mut self, simd: S, states: &mut u64, until: u64) -> Halted {
        let indices = load(simd, &self.indices);
        while *states < until {
            let Some(Branch { cells, mut alike, mut times }) = self.branches.pop() else {
                return Halted::Exhausted;
            };
            let mut cells = load(simd, &cells);
            *states += 1;
            while self.settle(simd, &mut cells) {
                // The first cell with the fewest candidates; a settled cell's count wraps round.
                let mut keys = u16x32::splat(simd, !0);
                for vector in 0..C {
                    keys = keys.min((cells[vector].count_ones() - 2) << 8 | indices[vector]);
                }
                let (key, mut rest) = (keys.reduce_min(), store(&cells));
                if key >= 0xFF00 {
                    self.solution = rest;
                    return Halted::Solution(times);
                }
                let left = &mut rest.as_flattened_mut()[usize::from(key & 0xFF)];
                let kind = *left & left.wrapping_neg();
                let stands_for = if kind & alike == 0 { kind } else { alike };
                *left &= !stands_for;
                self.branches.push(Branch { cells: rest, alike, times });
                (alike, times) = (alike & !kind, times * u64::from(stands_for.count_ones()));
                for vector in 0..C {
                    cells[vector] = indices[vector]
                        .simd_eq(key & 0xFF)
                        .select(u16x32::splat(simd, kind), cells[vector]);
                }
                *states += 1;
            }
        }
        Halted::Paused
    }
}

impl<const C: usize, const U: usize> Search for Candidates<C, U> {
    fn start(&mut self, model: &Model, units: &Units, merges: bool) {
        dispatch!(self.level, simd => self.start_with(simd, model, units, merges));
    }

    fn advance(&mut self, states: &mut u64, until: u64) -> Halted {
        dispatch!(self.level, simd => self.advance_with(simd, states, until))
    }

    fn fork(&mut self, kept: usize) -> Option<Box<dyn Search>> {
        let branches = vec![(self.branches.len() > kept).then(|| self.branches.remove(0))?];
        Some(Box::new(Self { branches, ..self.clone() }))
    }

    fn kind_at(&self, cell: usize) -> usize {
        self.solution.as_flattened()[cell].trailing_zeros() as usize
    }
}
