//! Counts simple paths by length, merging those that have the same cell, cells left and meters.
//!
//! Such paths have the same completions, and so have their images under a symmetry of the
//! solutions. For a tour, a state is dropped if a cell that is left could not be passed through;
//! and if tours can be reversed, the second halves are first halves read backwards, so half the
//! lengths are enough.

use fearless_simd::dispatch;
use num_bigint::BigUint;

use super::super::graph::Graph;
use super::super::problem::PathProblem;
use super::meters::{Effect, Meters};
use crate::board::{Bits, Cell, CellSet, Words};
use crate::search::Limit;
use crate::search::job::Job;
use crate::search::layered::{Layer, LayeredCount};
use crate::search::successors::Successors;

/// A state is a set of cells, numbered from here, with the number of the piece's cell below them.
const FIRST: u32 = 8;
pub const MOST_CELLS: u32 = 128 - FIRST;

#[derive(Clone, Copy, Default)]
struct Spot<const N: usize> {
    onward: Words<N>,
    neighbours: Words<N>,
    /// What moving onto it does to a set, under each symmetry.
    landings: [Words<N>; 8],
    quotas: u8,
}

/// What is looked up about a set of cells.
#[derive(Clone, Copy, Default)]
struct Summary<const N: usize> {
    /// Under each symmetry, with the identity for those that are lacking.
    images: [Words<N>; 8],
    /// The cells with at least one, two and three neighbours in it.
    beside: [Words<N>; 3],
}

impl<const N: usize> Summary<N> {
    /// Adds a set that shares no cell with it.
    #[inline(always)]
    fn add(&mut self, other: &Self) {
        let ([one, two, three], more) = (self.beside, other.beside);
        self.beside = [
            one | more[0],
            two | more[1] | (one & more[0]),
            three | more[2] | (two & more[0]) | (one & more[1]),
        ];
        self.images.iter_mut().zip(&other.images).for_each(|(all, &some)| *all |= some);
    }
}

struct Subsets<'a, const N: usize> {
    meters: &'a Meters,
    /// By the numbers of an arc's cells.
    effects: Vec<[Effect; 128]>,
    spots: Vec<Spot<N>>,
    /// For each byte of a set after the first, by its value.
    summaries: Vec<Vec<Summary<N>>>,
    ends: Words<N>,
    required: Words<N>,
    is_tour: bool,
    /// One of two colours that every move swaps.
    light: Option<Words<N>>,
}

pub fn count(
    job: &mut Job,
    problem: &PathProblem,
    graph: &Graph,
    meters: &Meters,
) -> Result<BigUint, Limit> {
    let is_small = problem.demands.usable.count() <= 64 - FIRST;
    (if is_small { count_with::<1> } else { count_with::<2> })(job, problem, graph, meters)
}

fn count_with<const N: usize>(
    job: &mut Job,
    problem: &PathProblem,
    graph: &Graph,
    meters: &Meters,
) -> Result<BigUint, Limit> {
    let (demands, symmetries) = (&problem.demands, problem.symmetries());
    let cells: Vec<Cell> = demands.usable.cells().collect();
    let number = |cell: Cell| FIRST + cells.partition_point(|&other| other < cell) as u32;
    let list = |some: &[Cell]| {
        some.iter().fold(Words::<N>::default(), |all, &c| all | Words::single(number(c)))
    };
    let set = |some: &CellSet| list(&some.cells().collect::<Vec<_>>());
    let (mut spots, mut effects) = (vec![Spot::default(); 64 * N], vec![[0; 128]; 64 * N]);
    let mut summaries = vec![vec![Summary::default()]; cells.len().div_ceil(8)];
    for (index, &cell) in cells.iter().enumerate() {
        let numbers: [u32; 8] = std::array::from_fn(|by| {
            number(symmetries.get(by).map_or(cell, |all| all[cell as usize]))
        });
        let onward: Vec<Cell> = graph.onward[cell].iter().map(|arc| arc.to).collect();
        for &to in &onward {
            effects[number(cell) as usize][number(to) as usize] = meters.effect(cell, to);
        }
        spots[number(cell) as usize] = Spot {
            onward: list(&onward),
            neighbours: list(&graph.neighbours[cell]),
            quotas: meters.quotas_of(cell),
            landings: numbers.map(|number| with_head(Words::single(number), number)),
        };
        let beside = [list(&graph.neighbours[cell]), Words::default(), Words::default()];
        let (alone, table) =
            (Summary { images: numbers.map(Words::single), beside }, &mut summaries[index / 8]);
        table.extend_from_within(..);
        table[1 << (index % 8)..].iter_mut().for_each(|summary| summary.add(&alone));
    }
    let (all, is_tour) = (list(&cells), demands.is_tour());
    let light = is_tour.then(|| graph.colouring(&demands.usable).1).flatten();
    let (ends, required, light) =
        (set(&demands.ends), set(&demands.required), light.as_ref().map(set));
    let subsets = Subsets { meters, effects, spots, summaries, ends, required, is_tour, light };
    let (width, mut starts) = (subsets.width(), Successors::default());
    for head in set(&demands.starts).cells() {
        subsets.arrive(&mut starts, (0, meters.first), [0, head], subsets.least(all, head).0);
    }
    let (mut count, level) = (LayeredCount::new(width, (), job.budget), job.budget.tuning.level);
    let expand = |(): &mut (), keys: &[u64], next: &mut Successors, whole: &mut Vec<u32>| {
        dispatch!(level, _ => subsets.expand_each(keys, next, whole));
        Ok(())
    };
    let mut advance =
        |layer, steps| (0..steps).try_fold(layer, |layer, _| count.advance(&layer, &expand));
    let first = Layer::new(starts.keys, width);
    let folds = is_tour && graph.is_reversible() && demands.starts == demands.ends;
    let total = if folds && meters.are_idle() && cells.len() > 2 {
        // The halves share the cell where they meet.
        let shorter = advance(first, (cells.len() - 1) / 2)?;
        let longer = advance(shorter.clone(), 1 - cells.len() % 2)?;
        // Each count is that of a whole class, so a pair is divided by the size of the class: the
        // symmetries over those that fix the state. The identity stands in for any that are
        // lacking.
        let reverse = |(): &mut (), keys: &[u64], next: &mut Successors, _: &mut Vec<u32>| {
            for (parent, &key) in keys.as_chunks().0.iter().enumerate() {
                let (free, head) = parts(Words(key));
                next.push(parent, &subsets.least(all - free, head).0.0);
            }
            Ok(())
        };
        let fixing = |key: &[u64]| {
            let (free, head) = parts(Words(std::array::from_fn(|at| key[at])));
            (subsets.least(free | Words::single(head), head).1 + symmetries.len() - 7) as u32
        };
        count.meet(&shorter, &reverse, &longer, &fixing)? / (symmetries.len() + 1)
    } else {
        advance(first, cells.len())?;
        std::mem::take(&mut count.total)
    };
    job.acted("dynamic programming over subsets", count.merged, "paths merged");
    Ok(total)
}

fn with_head<const N: usize>(mut cells: Words<N>, head: u32) -> Words<N> {
    cells.0[0] |= u64::from(head);
    cells
}

#[inline(always)]
fn parts<const N: usize>(mut state: Words<N>) -> (Words<N>, u32) {
    let head = state.0[0] % (1 << FIRST);
    state.0[0] -= head;
    (state, head as u32)
}

impl<const N: usize> Subsets<'_, N> {
    fn width(&self) -> usize {
        N + usize::from(!self.meters.are_idle())
    }

    /// Adds the state that an arc leads to, if the meters allow it.
    #[inline(always)]
    fn arrive(
        &self,
        next: &mut Successors,
        (parent, word): (usize, u64),
        [from, to]: [u32; 2],
        state: Words<N>,
    ) {
        if self.meters.are_idle() {
            return next.push(parent, &state.0);
        }
        let effect = self.effects[from as usize][to as usize];
        if let Some(word) = self.meters.after(word, effect, self.spot(to).quotas) {
            next.push(parent, &state.0);
            next.keys.push(word);
        }
    }

    #[inline(always)]
    fn expand_each(&self, keys: &[u64], next: &mut Successors, whole: &mut Vec<u32>) {
        for (parent, key) in keys.chunks_exact(self.width()).enumerate() {
            let (free, head) = parts(Words(std::array::from_fn(|at| key[at])));
            let word = key.get(N).copied().unwrap_or(0);
            if !free.meets(&self.required) && self.ends.contains(head) && self.meters.accept(word) {
                whole.push(parent as u32);
            }
            self.expand((free, head), (parent, word), next);
        }
    }

    #[inline(always)]
    fn spot(&self, cell: u32) -> &Spot<N> {
        &self.spots[cell as usize]
    }

    #[inline(always)]
    fn summary(&self, cells: Words<N>) -> Summary<N> {
        let mut summary = Summary::default();
        for (byte, table) in (1..).zip(&self.summaries) {
            summary.add(&table[usize::from((cells.0[byte / 8 % N] >> (byte % 8 * 8)) as u8)]);
        }
        summary
    }

    /// The images of the state in which the piece has moved onto one of a set with these images.
    #[inline(always)]
    fn landed(&self, images: &[Words<N>; 8], head: u32) -> [Words<N>; 8] {
        std::array::from_fn(|by| images[by] ^ self.spot(head).landings[by])
    }

    /// The least image of that state, and how many of the eight images are the state itself.
    #[inline(always)]
    fn least(&self, cells: Words<N>, head: u32) -> (Words<N>, usize) {
        let images = self.landed(&self.summary(cells).images, head);
        let own = with_head(cells - Words::single(head), head);
        (
            images.into_iter().fold(own, Ord::min),
            images.iter().filter(|&&image| image == own).count(),
        )
    }

    #[inline(always)]
    fn expand(&self, (free, head): (Words<N>, u32), parent: (usize, u64), next: &mut Successors) {
        let options = self.spot(head).onward & free;
        if !self.is_tour {
            for to in options.cells() {
                let reached = self.reach(to, free);
                if (free & self.required).is_subset(&reached) && reached.meets(&self.ends) {
                    self.arrive(next, parent, [head, to], self.least(reached, to).0);
                }
            }
            return;
        }
        let Summary { images, beside: [one, two, three] } = self.summary(free);
        let ends = self.light.map_or(self.ends, |light| {
            let ends_light = light.contains(head) == (free.count() % 2 == 0);
            if ends_light { self.ends & light } else { self.ends - light }
        });
        for to in options.cells() {
            let (near, left) = (self.spot(to).neighbours, free - Words::single(to));
            let (linked, passable) = (two | (one - near), three | (two - near));
            // These can be entered and left only by coming straight from `to`; the rest never.
            let (urgent, last) = ((left - passable) & near, left - passable - near);
            let ends = if last.is_empty() { ends & left } else { ends & last };
            let is_viable = left.is_subset(&linked)
                & (last.count() < 2)
                & !ends.is_empty()
                & ((urgent - ends).count() < 2)
                & ((urgent | last).count() < 3);
            if is_viable || left.count() < 2 {
                let images = self.landed(&images, to);
                self.arrive(next, parent, [head, to], images.into_iter().fold(images[0], Ord::min));
            }
        }
    }

    /// The cell, and all that moves through `free` lead to from it.
    #[inline(always)]
    fn reach(&self, from: u32, free: Words<N>) -> Words<N> {
        let (mut reached, mut front) = (Words::single(from), Words::<N>::single(from));
        while !front.is_empty() {
            let onward =
                front.cells().fold(Words::default(), |all, cell| all | self.spot(cell).onward);
            front = (onward & free) - reached;
            reached |= front;
        }
        reached
    }
}
