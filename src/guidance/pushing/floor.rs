//! Where the agent can walk, on sets of spots.

use crate::board::{Bits, Words};

/// The rank of a cell among those that a piece can cover.
pub type Spot = u32;

/// The neighbours of each spot. Each spot is a neighbour of its neighbours.
#[derive(Clone, PartialEq, Eq)]
pub struct Floor<const W: usize> {
    neighbours: Vec<Words<W>>,
    pub all: Words<W>,
}

impl<const W: usize> Floor<W> {
    pub fn new(spots: usize, steps: impl Iterator<Item = [Spot; 2]>) -> Self {
        let mut neighbours = vec![Words::default(); spots];
        for [from, to] in steps {
            neighbours[from as usize].insert(to);
            neighbours[to as usize].insert(from);
        }
        Self { neighbours, all: set_of(0..spots as Spot) }
    }

    #[inline(always)]
    pub fn beside(&self, spot: Spot) -> Words<W> {
        self.neighbours[spot as usize]
    }

    /// The spots next to any of these.
    #[inline(always)]
    pub fn near(&self, spots: Words<W>) -> Words<W> {
        let mut near = Words::default();
        for_each(spots, |spot| near |= self.beside(spot));
        near
    }

    /// Where the agent can walk from a spot, past some boxes.
    #[inline(always)]
    pub fn region(&self, agent: Spot, boxes: Words<W>) -> Words<W> {
        self.flood(single(agent), single(agent), boxes)
    }

    /// Adds to `reached` all that can be walked to from the `front`, which is part of it.
    #[inline(always)]
    fn flood(&self, mut reached: Words<W>, mut front: Words<W>, boxes: Words<W>) -> Words<W> {
        while !front.is_empty() {
            front = self.near(front) - reached - boxes;
            reached |= front;
        }
        reached
    }

    /// The agent's region after a box has gone from one spot to another, given the one before.
    ///
    /// If the agent can get round the box's new spot, it keeps all the rest of the old region.
    #[inline(always)]
    pub fn region_after(
        &self,
        before: Words<W>,
        [from, to]: [Spot; 2],
        agent: Spot,
        boxes: Words<W>,
    ) -> Words<W> {
        let (mut reached, mut front) = (single(agent), single(agent));
        let cut_off = if before.contains(to) { self.beside(to) & before } else { Words::default() };
        while !front.is_empty() {
            if cut_off.is_subset(&reached) && reached.meets(&before) {
                let kept = before - boxes;
                let freed = if self.beside(from).meets(&kept) {
                    single(from) - boxes
                } else {
                    Words::default()
                };
                return self.flood(reached | kept | freed, (front | freed) - kept, boxes);
            }
            front = self.near(front) - reached - boxes;
            reached |= front;
        }
        reached
    }

    /// The spots that are no steps from `start`, then those one step away, and so on.
    #[inline(always)]
    pub fn rings(&self, start: Words<W>, boxes: Words<W>) -> impl Iterator<Item = Words<W>> {
        let mut reached = start | boxes;
        let next = move |ring: &Words<W>| {
            let next = self.near(*ring) - reached;
            reached |= next;
            (!next.is_empty()).then_some(next)
        };
        std::iter::successors(Some(start - boxes), next)
    }

    /// The regions into which the boxes cut the floor, as far as they meet `wanted`.
    pub fn regions(&self, mut wanted: Words<W>, boxes: Words<W>) -> impl Iterator<Item = Words<W>> {
        std::iter::from_fn(move || {
            let region = self.region((wanted - boxes).first()?, boxes);
            wanted -= region;
            Some(region)
        })
    }
}

#[inline(always)]
pub fn single<const W: usize>(spot: Spot) -> Words<W> {
    Words(std::array::from_fn(|word| {
        u64::from(W == 1 || word == spot as usize / 64) << (spot % 64)
    }))
}

pub fn set_of<const W: usize>(spots: impl IntoIterator<Item = Spot>) -> Words<W> {
    spots.into_iter().fold(Words::default(), |set, spot| set | single(spot))
}

/// A loop for each word, which is tighter than an iterator's.
#[inline(always)]
pub fn for_each<const W: usize>(spots: Words<W>, mut visit: impl FnMut(Spot)) {
    for (index, mut word) in spots.0.into_iter().enumerate() {
        while word != 0 {
            visit(64 * index as Spot + word.trailing_zeros());
            word &= word - 1;
        }
    }
}

/// Every subset of a size, unless there are more than `most`.
pub fn subsets<const W: usize>(of: Words<W>, size: usize, most: usize) -> Option<Vec<Words<W>>> {
    let mut partial = vec![(Words::default(), 0)];
    for (seen, spot) in of.cells().enumerate() {
        let left = of.count() as usize - seen - 1;
        let with =
            partial.iter().filter(|set| set.1 < size).map(|&(set, n)| (set | single(spot), n + 1));
        partial = partial.iter().copied().filter(|set| set.1 + left >= size).chain(with).collect();
        (partial.len() <= most).then_some(())?;
    }
    Some(partial.into_iter().filter(|set| set.1 == size).map(|set| set.0).collect())
}
