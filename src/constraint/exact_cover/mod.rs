//! Searches exact covers in a fixed order: always the first open item of a spine.
//!
//! Every earlier item is covered, so the option that covers this one starts here, and each solution
//! is built once. A partial solution is a window on the spine and a key for the other items; which
//! options fit it is a table look-up for each of their bytes.

mod batch;
mod reader;
mod tables;

use std::cell::OnceCell;
use std::sync::Arc;

use self::batch::{Batch, View};
use self::reader::{Node, Site};
use self::tables::{Tables, mark, spines, windows};
use super::problem::{Problem, Role};
use super::symmetry::{Group, Orbit};
use super::tree::{Enumeration, Leaves, Tree};
use crate::board::Size;
use crate::search::{Budget, Limit};

/// Without symmetry, an item with more options than this is not worth placing first.
const MAX_OPENINGS: usize = 64;

/// The trees that the problem has, each with the work of a node.
pub fn trees(problem: &Problem, size: Size, group: &Group) -> Vec<(Box<dyn Enumeration>, f64)> {
    let trees = spines(problem).find_map(|spine| {
        ExactCover::<1>::trees(problem, &spine, size, group)
            .or_else(|| ExactCover::<4>::trees(problem, &spine, size, group))
    });
    trees.unwrap_or_default()
}

struct ExactCover<const W: usize>(Vec<Opening<W>>);

/// The option that is chosen first, if any, and the search that follows it.
struct Opening<const W: usize> {
    first: Option<Orbit>,
    tables: Arc<Tables<W>>,
    sites: Vec<Site<W>>,
}

/// A node, with its opening and the options that lead to it.
#[derive(Clone)]
struct Task<const W: usize> {
    opening: usize,
    chosen: Vec<u32>,
    node: Node<W>,
}

/// The ways to begin that are worth sizing up: with the item that symmetry shrinks most, among the
/// smallest; or, if it shrinks none, with the smallest or with no item at all.
fn openings(problem: &Problem, group: &Group) -> Vec<Vec<Orbit>> {
    let exact = problem.each_item().filter(|(_, item)| item.is_exactly_one());
    let (cells, mut others): (Vec<_>, Vec<_>) =
        exact.partition(|(_, item)| matches!(item.role, Role::Cell(_)));
    others.sort_by_key(|(id, _)| problem.members[*id].len());
    let (mut best, mut gain) = (vec![Vec::new()], 1.0);
    for &(item, _) in others.iter().take(2).chain(cells.first()) {
        let orbits = group.orbits(problem, item);
        let own = problem.members[item].len() as f64 / orbits.len() as f64;
        if own > 1.25 * gain {
            (best, gain) = (vec![orbits], own);
        } else if item == others.first().map_or(!0, |first| first.0) && orbits.len() <= MAX_OPENINGS
        {
            best.push(orbits);
        }
    }
    best
}

impl<const W: usize> ExactCover<W> {
    fn trees(
        problem: &Problem,
        spine: &[Option<u32>],
        size: Size,
        group: &Group,
    ) -> Option<Vec<(Box<dyn Enumeration>, f64)>> {
        let make = |spine: &[Option<u32>]| {
            let tables = Tables::<W>::new(problem, spine, size)?;
            (tables.depth <= Batch::<W>::MAX_DEPTH).then(|| Arc::new(tables))
        };
        let (tables, reversed) = (make(spine)?, OnceCell::new());
        let work = ((tables.bytes[0] + tables.bytes[1]) * tables.depth) as f64;
        // An opening that is a whole solution leaves no node to start from.
        let open = tables.gaps.iter().filter(|&&gap| !gap).count() as u32;
        let is_whole =
            |orbit: &Orbit| tables.patterns[orbit.0 as usize].1.window.count_ones() == open;
        let tree = |orbits: Vec<Orbit>| {
            let mut firsts: Vec<_> = orbits.iter().copied().map(Some).collect();
            if orbits.is_empty() || orbits.iter().any(is_whole) {
                firsts = vec![None];
            }
            // An option cuts the more, the sooner the search comes to it.
            let opening = |first: Option<Orbit>| {
                let (option, end) = (first.map(|first| first.0), tables.gaps.len() as u32 - 1);
                let is_late = option.is_some_and(|option| {
                    let (position, pattern) = &tables.patterns[option as usize];
                    2 * position + pattern.window.ilog2() > end
                });
                let reverse =
                    || make(&spine.iter().map(|at| at.map(|at| end - at)).collect::<Vec<_>>());
                let nearer = is_late.then(|| reversed.get_or_init(reverse).as_ref()).flatten();
                let tables = Arc::clone(nearer.unwrap_or(&tables));
                Opening { first, sites: sites(problem, &tables, option), tables }
            };
            (
                Box::new(Self(firsts.into_iter().map(opening).collect())) as Box<dyn Enumeration>,
                work,
            )
        };
        Some(openings(problem, group).into_iter().map(tree).collect())
    }

    fn view(&self, opening: usize) -> View<'_, W> {
        View { tables: &self.0[opening].tables, sites: &self.0[opening].sites }
    }
}

/// The blocks as they are once an option has been chosen.
fn sites<const W: usize>(
    problem: &Problem,
    tables: &Tables<W>,
    first: Option<u32>,
) -> Vec<Site<W>> {
    let Tables { shared, blocks, depth, patterns, gaps, ties, .. } = tables;
    let (mut covered, mut allowed) =
        (gaps.clone(), blocks.iter().map(|block| block.present).collect::<Vec<_>>());
    if let Some(first) = first {
        let (position, pattern) = &patterns[first as usize];
        mark(&mut covered, *position, pattern.window, true);
        for &other in &problem.conflicts[first] {
            let start = patterns[other as usize].0 as usize * depth;
            for site in start..start + depth {
                let bits =
                    blocks[site].options.iter().zip(0..).filter(|(option, _)| **option == other);
                bits.for_each(|(_, bit): (_, u32)| allowed[site] &= !(1 << bit));
            }
        }
    }
    let covered = windows(&covered);
    let sites = blocks.iter().zip(allowed).enumerate().map(|(site, (block, allowed))| Site {
        patterns: Arc::clone(&shared[block.table].patterns),
        lookups: Arc::clone(&shared[block.table].lookups),
        allowed,
        covered: covered[site / depth],
        ties: ties[site / depth],
    });
    sites.collect()
}

impl<const W: usize> Tree for ExactCover<W> {
    type Node = Task<W>;

    fn roots(&self) -> Vec<(Task<W>, u64)> {
        let mut roots = Vec::new();
        for (opening, &Opening { first, ref tables, .. }) in self.0.iter().enumerate() {
            let (key, chosen) = (tables.first_key, Vec::from_iter(first.map(|first| first.0)));
            let effect = |(first, _): Orbit| tables.patterns[first as usize].1.effect.apply(key);
            let nodes =
                first.map_or(Some(key), effect).and_then(|key| self.view(opening).roots(key));
            for node in nodes.into_iter().flatten() {
                roots.push((
                    Task { opening, chosen: chosen.clone(), node },
                    first.map_or(1, |first| first.1),
                ));
            }
        }
        roots
    }

    fn children(&self, task: &Task<W>, children: &mut Vec<Task<W>>) -> u64 {
        let mut leaves = 0;
        for (option, nodes) in self.view(task.opening).children(task.node) {
            leaves += u64::from(nodes.is_none());
            let child =
                |node| Task { chosen: [&task.chosen[..], &[option]].concat(), node, ..*task };
            children.extend(nodes.into_iter().flatten().map(child));
        }
        leaves
    }

    fn search(&self, task: &Task<W>, budget: &Budget, leaves: Leaves) -> Result<bool, Limit> {
        self.view(task.opening).search(task.node, &task.chosen, budget, leaves)
    }
}
