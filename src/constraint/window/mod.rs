//! Searches exact covers in a fixed order: always the first open item of a spine.
//!
//! Every earlier item is covered, so the option that covers this one starts here, and each solution
//! is built once. A partial solution is a window on the spine and a key for the other items; which
//! options fit it is a table look-up for each of their bytes.

mod batch;
mod reader;
mod tables;

use self::batch::{Batch, Course, Leaf};
use self::reader::{Node, Site};
use self::tables::{Tables, mark, spines, windows};
use super::problem::{Problem, Role};
use super::referee::Leftovers;
use super::symmetry::{Group, Orbit};
use super::tree::{self, Census};
use crate::model::Model;
use crate::search::job::Halt;
use crate::search::{Budget, Limit};

/// A search that is ready to run.
pub trait Window {
    /// About how much work it is.
    fn work(&self) -> f64;

    /// Whether it looks at only one of each set of symmetric solutions.
    fn breaks_symmetry(&self) -> bool;

    /// The number of solutions that the leftovers accept.
    fn count(&self, model: &Model, leftovers: &Leftovers, census: Census) -> Result<u128, Limit>;

    /// Hands over each solution that it looks at.
    fn visit(&self, budget: &Budget, leaf: &mut Leaf<Halt>) -> Result<(), Halt>;
}

pub fn prepare<'a>(
    problem: &'a Problem,
    model: &Model,
    group: &Group,
) -> Option<Box<dyn Window + 'a>> {
    spines(problem).find_map(|spine| {
        Prepared::<1>::boxed(problem, &spine, model, group)
            .or_else(|| Prepared::<4>::boxed(problem, &spine, model, group))
    })
}

struct Prepared<'a, const W: usize> {
    problem: &'a Problem,
    tables: Tables<W>,
    /// The options to be chosen first, in turn; empty if the search starts with none.
    openings: Vec<Orbit>,
}

/// A node, with its opening and the options that lead to it.
#[derive(Clone)]
struct Task<const W: usize> {
    opening: usize,
    chosen: Vec<u32>,
    node: Node<W>,
}

/// The orbits of the item that symmetry shrinks most, among the smallest, if it shrinks any.
fn openings(problem: &Problem, group: &Group) -> Vec<Orbit> {
    let exact = problem.each_item().filter(|(_, item)| item.is_exactly_one());
    let (cells, mut others): (Vec<_>, Vec<_>) =
        exact.partition(|(_, item)| matches!(item.role, Role::Cell(_)));
    others.sort_by_key(|(id, _)| problem.members[*id].len());
    let (mut best, mut gain) = (Vec::new(), 1.0);
    for &(item, _) in others.iter().take(2).chain(cells.first()) {
        let orbits = group.orbits(problem, item);
        let own = problem.members[item].len() as f64 / orbits.len() as f64;
        if own > 1.25 * gain {
            (best, gain) = (orbits, own);
        }
    }
    best
}

impl<'a, const W: usize> Prepared<'a, W> {
    fn boxed(
        problem: &'a Problem,
        spine: &[Option<u32>],
        model: &Model,
        group: &Group,
    ) -> Option<Box<dyn Window + 'a>> {
        let tables = Tables::new(problem, spine, model.size())?;
        (tables.depth <= Batch::<W>::MAX_DEPTH).then_some(())?;
        let mut prepared = Self { problem, tables, openings: openings(problem, group) };
        // An opening that is a whole solution leaves no node to start from.
        let open = prepared.tables.gaps.iter().filter(|&&gap| !gap).count() as u32;
        let patterns = &prepared.tables.patterns;
        if prepared
            .openings
            .iter()
            .any(|&(option, _)| patterns[option as usize].1.window.count_ones() == open)
        {
            prepared.openings.clear();
        }
        Some(Box::new(prepared))
    }

    /// The search for each opening, and the nodes that they start from.
    fn courses(&self) -> (Vec<Course<'_, W>>, Vec<Task<W>>) {
        let mut tasks = Vec::new();
        let course = |opening: usize| {
            let first = self.openings.get(opening).map(|orbit| orbit.0);
            let course = self.course(first);
            let key = self.tables.first_key;
            let key = first.map_or(Some(key), |first| {
                self.tables.patterns[first as usize].1.effect.apply(key)
            });
            let roots = key.and_then(|key| course.roots(key)).into_iter().flatten();
            tasks.extend(roots.map(|node| Task {
                opening,
                chosen: first.into_iter().collect(),
                node,
            }));
            course
        };
        ((0..self.openings.len().max(1)).map(course).collect(), tasks)
    }

    fn course(&self, first: Option<u32>) -> Course<'_, W> {
        let Tables { shared, blocks, depth, patterns, gaps, ties, .. } = &self.tables;
        let (mut covered, mut allowed) =
            (gaps.clone(), blocks.iter().map(|block| block.present).collect::<Vec<_>>());
        if let Some(first) = first {
            let (position, pattern) = &patterns[first as usize];
            mark(&mut covered, *position, pattern.window, true);
            for &rival in &self.problem.rivals[first] {
                let start = patterns[rival as usize].0 as usize * depth;
                for site in start..start + depth {
                    let bits = blocks[site]
                        .options
                        .iter()
                        .zip(0..)
                        .filter(|(option, _)| **option == rival);
                    bits.for_each(|(_, bit): (_, u32)| allowed[site] &= !(1 << bit));
                }
            }
        }
        let covered = windows(&covered);
        let sites = blocks.iter().zip(allowed).enumerate().map(|(site, (block, allowed))| Site {
            patterns: &shared[block.table].patterns,
            lookups: &shared[block.table].lookups,
            allowed,
            covered: covered[site / depth],
            ties: ties[site / depth],
        });
        Course { tables: &self.tables, sites: sites.collect() }
    }
}

impl<const W: usize> Window for Prepared<'_, W> {
    fn work(&self) -> f64 {
        let (courses, tasks) = self.courses();
        let roots = tasks.iter().map(|task| (task.opening, task.node)).collect();
        let nodes = tree::size(roots, |&(opening, node), children| {
            let nodes = courses[opening].children(node).filter_map(|child| child.1).flatten();
            children.extend(nodes.map(|node| (opening, node)));
        });
        nodes * ((self.tables.bytes[0] + self.tables.bytes[1]) * self.tables.depth) as f64
    }

    fn breaks_symmetry(&self) -> bool {
        !self.openings.is_empty()
    }

    fn count(&self, model: &Model, leftovers: &Leftovers, census: Census) -> Result<u128, Limit> {
        let (courses, mut tasks) = self.courses();
        if census.budget.parallel {
            tasks = tree::split(tasks, |task, tasks| {
                let children: Option<Vec<_>> = courses[task.opening]
                    .children(task.node)
                    .map(|(option, nodes)| Some((option, nodes?)))
                    .collect();
                tasks.extend(children.is_none().then(|| task.clone()));
                for (option, nodes) in children.into_iter().flatten() {
                    let chosen = [&task.chosen[..], &[option]].concat();
                    tasks.extend(nodes.into_iter().map(|node| Task {
                        chosen: chosen.clone(),
                        node,
                        ..*task
                    }));
                }
            });
        }
        let (problem, openings) = (self.problem, &self.openings);
        let scratch = || (Vec::new(), (!leftovers.is_empty()).then(|| leftovers.referee(model)));
        census.add_up(&tasks, scratch, |(batches, referee), task| {
            let (mut count, mut meter) = (0, census.budget.meter(1 << 16));
            let mut leaf = |options: &dyn Fn() -> Vec<u32>| {
                let pieces = || problem.pieces(&[options(), task.chosen.clone()].concat());
                count += u64::from(
                    referee.as_mut().is_none_or(|referee| referee.judge(&pieces()).is_some()),
                );
                Ok::<_, Limit>(true)
            };
            courses[task.opening].search(batches, task.node, &mut meter, &mut leaf)?;
            Ok(count * openings.get(task.opening).map_or(1, |orbit| orbit.1))
        })
    }

    fn visit(&self, budget: &Budget, leaf: &mut Leaf<Halt>) -> Result<(), Halt> {
        let ((courses, tasks), mut batches) = (self.courses(), Vec::new());
        let mut meter = budget.meter(1 << 12);
        for task in tasks {
            let mut leaf = |options: &dyn Fn() -> Vec<u32>| {
                leaf(&|| [options(), task.chosen.clone()].concat())
            };
            if !courses[task.opening].search(&mut batches, task.node, &mut meter, &mut leaf)? {
                break;
            }
        }
        Ok(())
    }
}
