//! Paths that nothing but the trail hinders, on a board whose corridors are contracted to links.
//!
//! A path that enters a corridor must go through it, so only the junctions are searched, depth
//! first. What can follow depends only on the head and on the junctions that are still of use, so
//! it is remembered. A path has two links at a junction, which bounds what it can still gain.

use super::graph::Graph;
use super::problem::PathProblem;
use super::score::Score;
use crate::board::{Bits, Cell, Words};
use crate::model::Query;
use crate::search::job::{Finding, Halt, Job, counted};
use crate::search::table::Table;
use crate::search::{Answer, Budget, Limit, Meter};

const METHOD: &str = "corridors as links";
const NONE: u32 = u32::MAX;
/// The positions that are remembered for each junction.
const REMEMBERED: usize = 1 << 15;

/// One way through a corridor.
struct Link {
    to: Cell,
    /// The cell that it enters first, and the weight of all that it enters.
    first: Cell,
    gain: i64,
}

pub struct Corridors<'a> {
    problem: &'a PathProblem<'a>,
    graph: &'a Graph,
    /// For each cell, how many neighbours it has that are in no dead end; 0 if it is in one itself.
    degrees: Vec<u32>,
    junctions: Vec<Cell>,
    numbers: Vec<u32>,
}

impl<'a> Corridors<'a> {
    /// `None`, with the reason noted, if there are too many junctions.
    pub fn new(job: &mut Job, problem: &'a PathProblem<'a>, graph: &'a Graph) -> Option<Self> {
        let (demands, area) = (&problem.demands, graph.area);
        let kept = demands.starts.union(&demands.ends).union(&demands.required);
        let mut degrees: Vec<u32> =
            (0..area).map(|cell| graph.neighbours[cell].len() as u32).collect();
        let is_leaf =
            |cell: Cell, degrees: &[u32]| degrees[cell as usize] == 1 && !kept.contains(cell);
        for mut cell in demands.usable.cells() {
            while is_leaf(cell, &degrees) {
                degrees[cell as usize] = 0;
                cell = *graph.neighbours[cell].iter().find(|&&near| degrees[near as usize] > 0)?;
                degrees[cell as usize] -= 1;
            }
        }
        let is_junction = |&cell: &Cell| degrees[cell as usize] > 2 || kept.contains(cell);
        let junctions: Vec<Cell> = demands.usable.cells().filter(is_junction).take(257).collect();
        let count = junctions.len() as u32;
        if count > 256 || count * job.budget.tuning.cells_per_junction > demands.usable.count() {
            job.passed_over(METHOD, "there are many junctions");
            return None;
        }
        let mut numbers = vec![NONE; area as usize];
        junctions.iter().zip(0..).for_each(|(&cell, number)| numbers[cell as usize] = number);
        Some(Self { problem, graph, degrees, junctions, numbers })
    }

    /// The cells from a first one up to the next junction, or as far as the moves lead.
    fn follow(&self, from: Cell, first: Cell) -> impl Iterator<Item = Cell> {
        let pairs = std::iter::successors(Some((from, first)), |&(last, cell)| {
            let mut onward = self.graph.onward[cell].iter().map(|arc| arc.to);
            let next = onward.find(|&next| next != last && self.degrees[next as usize] > 0);
            Some((cell, next.filter(|_| self.numbers[cell as usize] == NONE)?))
        });
        pairs.map(|pair| pair.1)
    }

    /// For each junction, its links, of which those that gain most come first.
    fn links(&self, weights: &[i64]) -> Vec<Vec<Link>> {
        let weight = |cell: Cell| weights.get(cell as usize).copied().unwrap_or(0);
        let of = |&from: &Cell| {
            let firsts =
                self.graph.onward[from].iter().filter(|arc| self.degrees[arc.to as usize] > 0);
            let links = firsts.filter_map(|arc| {
                let cells = self.follow(from, arc.to);
                let (last, gain) =
                    cells.fold((from, 0), |(_, gain), cell| (cell, gain + weight(cell)));
                let to = self.numbers[last as usize];
                (to != NONE && last != from).then_some(Link { to, first: arc.to, gain })
            });
            let mut links: Vec<Link> = links.collect();
            links.sort_by_key(|link| -link.gain);
            links
        };
        self.junctions.iter().map(of).collect()
    }

    /// The answer to `most` or `least` if there is a score, and else to `count`, unless that is huge.
    pub fn answer(&self, job: &mut Job, score: Option<&Score>) -> Option<Finding> {
        match self.junctions.len() {
            ..=64 => self.answer_with::<1>(job, score),
            65..=128 => self.answer_with::<2>(job, score),
            _ => self.answer_with::<4>(job, score),
        }
    }

    fn answer_with<const N: usize>(&self, job: &mut Job, score: Option<&Score>) -> Option<Finding> {
        let (demands, weights) = (&self.problem.demands, score.map_or(&[][..], |it| &it.weights));
        let links = self.links(weights);
        let mut search = Search::<N>::new(self, &links, weights, job.budget);
        let mut all = Words::default();
        (0..links.len() as u32).for_each(|junction| all.insert(junction));
        let mut starts = demands.starts.cells().map(|cell| (cell, self.numbers[cell as usize]));
        let Some(score) = score else {
            let count = starts.try_fold(0u128, |sum, (_, start)| {
                search.count(start, all).map(|more| sum.saturating_add(more))
            });
            job.acted(METHOD, search.steps, "steps");
            return (count != Ok(u128::MAX)).then(|| Ok(counted(count?, None)));
        };
        let searched = starts.try_for_each(|(cell, start)| {
            search.longest(start, all, score.base + weights[cell as usize])
        });
        job.acted(METHOD, search.steps, "steps");
        let sign = if matches!(job.model.logic.query, Query::Best { greatest: true, .. }) {
            1
        } else {
            -1
        };
        let mut emitted = Ok(());
        if !search.kept.is_empty() {
            job.known.best_value = Some(sign * search.best);
            emitted = job.emit(|| {
                let mut cells = vec![self.junctions[search.kept[0] as usize]];
                for pair in search.kept.windows(2) {
                    let link = links[pair[0] as usize].iter().find(|link| link.to == pair[1]);
                    cells
                        .extend(link.into_iter().flat_map(|it| {
                            self.follow(self.junctions[pair[0] as usize], it.first)
                        }));
                }
                PathProblem::route(&cells)
            });
        }
        Some(
            emitted
                .and(searched.map_err(Halt::from))
                .map(|()| job.known.best_value.map(Answer::Value)),
        )
    }
}

struct Junction<const N: usize> {
    onward: Words<N>,
    /// Those that are linked to it either way.
    near: Words<N>,
    /// Its own weight, or 0 if that is less; and that of the best corridor to each of those, likewise,
    /// the greatest first.
    weight: i64,
    corridors: Vec<(u32, i64)>,
}

struct Search<'a, const N: usize> {
    links: &'a [Vec<Link>],
    junctions: Vec<Junction<N>>,
    ends: Words<N>,
    required: Words<N>,
    /// By head and useful junctions: the most that can still be gained, or the number of paths.
    known: Vec<Table<Words<N>, [u64; 2]>>,
    path: Vec<u32>,
    kept: Vec<u32>,
    best: i64,
    steps: u64,
    budget: &'a Budget<'a>,
    meter: Meter<'a>,
}

impl<'a, const N: usize> Search<'a, N> {
    fn new(
        corridors: &Corridors,
        links: &'a [Vec<Link>],
        weights: &[i64],
        budget: &'a Budget<'a>,
    ) -> Self {
        let weight = |junction: u32| {
            weights.get(corridors.junctions[junction as usize] as usize).copied().unwrap_or(0)
        };
        let bare = |at| Junction {
            onward: Words::default(),
            near: Words::default(),
            weight: weight(at).max(0),
            corridors: Vec::new(),
        };
        let mut junctions: Vec<Junction<N>> = (0..links.len() as u32).map(bare).collect();
        for (from, own) in (0..).zip(links) {
            for link in own {
                junctions[from as usize].onward.insert(link.to);
                for (a, b) in [(from, link.to), (link.to, from)] {
                    junctions[a as usize].corridors.push((b, (link.gain - weight(link.to)).max(0)));
                }
            }
        }
        for Junction { near, corridors, .. } in &mut junctions {
            corridors.sort_by_key(|it| -it.1);
            corridors.retain(|it| {
                !near.contains(it.0) && {
                    near.insert(it.0);
                    true
                }
            });
        }
        let demands = &corridors.problem.demands;
        let [ends, required] = [&demands.ends, &demands.required].map(|cells| {
            Words::from_set(&cells.cells().map(|cell| corridors.numbers[cell as usize]).collect())
        });
        let (known, meter) = (vec![Table::default(); links.len()], budget.meter(1 << 12));
        Self {
            links,
            junctions,
            ends,
            required,
            known,
            path: Vec::new(),
            kept: Vec::new(),
            best: i64::MIN,
            steps: 0,
            budget,
            meter,
        }
    }

    /// Those of the free junctions that the head leads to, less the dead ends among them; or none, if
    /// those lack what a path needs.
    #[inline(always)]
    fn useful(&self, head: u32, free: Words<N>) -> Words<N> {
        let (mut reached, mut front) =
            (Words::default(), self.junctions[head as usize].onward & free);
        let (mut weak, open) = (Words::default(), free | Words::single(head));
        while !front.is_empty() {
            reached |= front;
            let mut next = Words::default();
            for at in front.cells() {
                let junction = &self.junctions[at as usize];
                next |= junction.onward;
                weak |= if has_two(junction.near & open) {
                    Words::default()
                } else {
                    Words::single(at)
                };
            }
            front = (next & free).minus(&reached);
        }
        while let Some(at) = weak.minus(&self.ends).first() {
            weak.remove(at);
            let near = self.junctions[at as usize].near;
            if !has_two(near & (reached | Words::single(head))) {
                reached.remove(at);
                weak |= near & reached;
            }
        }
        let is_enough = reached.meets(&self.ends) && !(free - reached).meets(&self.required);
        if is_enough { reached } else { Words::default() }
    }

    /// No path from the head through the free junctions gains more.
    #[inline(always)]
    fn ceiling(&self, head: u32, free: Words<N>) -> i64 {
        let best = |at: u32, open: Words<N>, mut links: u32| {
            let corridors = self.junctions[at as usize].corridors.iter();
            corridors.fold(0, |sum, &(to, weight)| {
                let counts = u32::from(open.contains(to)).min(links);
                links -= counts;
                sum + weight * i64::from(counts)
            })
        };
        let open = free | Words::single(head);
        let each =
            free.cells().map(|at| best(at, open, 2) + 2 * self.junctions[at as usize].weight);
        best(head, free, 1).midpoint(each.sum())
    }

    fn is_end(&self, head: u32, free: Words<N>) -> bool {
        self.ends.contains(head) && !free.meets(&self.required)
    }

    fn remember(&mut self, head: u32, free: Words<N>, value: u128) -> Result<(), Limit> {
        let table = &mut self.known[head as usize];
        if table.len() >= REMEMBERED {
            table.clear();
        }
        table.make_room(1, self.budget)?;
        *table.entry(free).0 = [value as u64, (value >> 64) as u64];
        Ok(())
    }

    /// Tries each way to go on from a path that has come to the head with a score.
    fn longest(&mut self, head: u32, free: Words<N>, score: i64) -> Result<(), Limit> {
        self.steps += 1;
        self.meter.tick()?;
        self.path.push(head);
        let mut free = free - Words::single(head);
        if score > self.best && self.is_end(head, free) {
            self.best = score;
            self.kept.clone_from(&self.path);
        }

        let has_choice = has_two(self.junctions[head as usize].onward & free);
        free = if has_choice { self.useful(head, free) } else { free };
        let is_futile = has_choice && {
            let known = self.known[head as usize].get(free);
            score.saturating_add(known.map_or_else(|| self.ceiling(head, free), |it| it[0] as i64))
                <= self.best
        };
        if !is_futile && free.meets(&self.ends) {
            let mut untried = free;
            for link in &self.links[head as usize] {
                if untried.contains(link.to) {
                    untried.remove(link.to);
                    self.longest(link.to, free, score + link.gain)?;
                }
            }
            if has_choice {
                self.remember(head, free, self.best.saturating_sub(score) as u128)?;
            }
        }
        self.path.pop();
        Ok(())
    }

    /// The paths that go on from the head, or end there.
    fn count(&mut self, head: u32, free: Words<N>) -> Result<u128, Limit> {
        self.steps += 1;
        self.meter.tick()?;
        let free = free - Words::single(head);
        let (here, free) = (u128::from(self.is_end(head, free)), self.useful(head, free));
        if let Some([low, high]) = self.known[head as usize].get(free) {
            return Ok(here.saturating_add(u128::from(high) << 64 | u128::from(low)));
        }
        let mut count = 0u128;
        for link in self.links[head as usize].iter().filter(|link| free.contains(link.to)) {
            count = count.saturating_add(self.count(link.to, free)?);
        }
        self.remember(head, free, count).map(|()| count.saturating_add(here))
    }
}

#[inline(always)]
fn has_two<const N: usize>(set: Words<N>) -> bool {
    if N == 1 { set.0[0] & set.0[0].wrapping_sub(1) != 0 } else { set.count() > 1 }
}
