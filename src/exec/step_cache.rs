//! Matches operators piece by piece, on a board of any size. A site is grounded when it is first
//! met, and its steps are kept until there are too many.

use std::ops::Range;

use super::effects::Interpreter;
use super::{Compiled, Operators};
use crate::board::{Bits, Cell, CellSet};
use crate::model::{Action, Placement, Placements, Scene};
use crate::search::Limit;
use crate::search::successors::Successors;
use crate::search::table::Table;
use crate::task::ground::{Site, Steps};

const NONE: u32 = u32::MAX;

struct CachedStep {
    /// Where its numbers lie: the cells that it needs; the anchor and form of each other piece
    /// that it removes; the next steps.
    bounds: [u32; 4],
    operator: u32,
    must_stop: bool,
    /// The last search of a site that came to it.
    visit: u64,
}

pub(super) struct StepCache<'a> {
    compiled: &'a Compiled<'a>,
    pub operators: Operators,
    steps: Vec<CachedStep>,
    numbers: Vec<u32>,
    /// For each site, a step that leads to its first ones.
    sites: Table<[u64; 2], u32>,
    grounded: (Steps, Scene<CellSet>),
    /// By form and anchor.
    pieces: Vec<Placement>,
    /// A bit for each cell; none if there is only ever one piece, which is never in its own way.
    covered: Vec<u64>,
    open: Vec<u32>,
    visits: u64,
}

impl<'a> StepCache<'a> {
    pub fn new(compiled: &'a Compiled<'a>) -> Self {
        let (steps, numbers, sites, grounded, pieces, open) = Default::default();
        let words = if compiled.grounder.population.is_lone() {
            0
        } else {
            compiled.model.size().area().div_ceil(64)
        };
        let (operators, covered) = (Operators::new(compiled), vec![0; words as usize]);
        Self {
            compiled,
            operators,
            steps,
            numbers,
            sites,
            grounded,
            pieces,
            covered,
            open,
            visits: 0,
        }
    }

    /// Fills in the parents and operators of the successors of some states.
    pub fn match_all(
        &mut self,
        keys: &[u64],
        interpreter: &mut Interpreter,
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        let Compiled { model, layout, grounder, budget, .. } = self.compiled;
        if self.steps.len() > budget.tuning.cached_steps {
            *self = Self::new(self.compiled);
        }
        successors.clear();
        let starts_nowhere = !model.mechanics.arising.is_empty()
            || model
                .logic
                .moves
                .iter()
                .any(|rule| matches!(rule.action, Action::Pick(_) | Action::Stay));
        let mut visited = self.visits;
        for (key, parent) in keys.chunks_exact(layout.width).zip(0..) {
            self.pieces.clear();
            layout.pieces(key, &mut self.pieces);
            self.toggle_covered();
            for index in 0..self.pieces.len() {
                self.search(Site::Piece(self.pieces[index]), &mut successors.operators)?;
            }
            if starts_nowhere {
                self.search(Site::Nowhere, &mut successors.operators)?;
            }
            for &rule in &grounder.aimed {
                interpreter.show(key);
                self.aim(rule, interpreter, &mut successors.operators)?;
            }
            self.toggle_covered();
            successors.parents.resize(successors.operators.len(), parent);
            if self.visits - visited > 1 << 16 {
                visited = self.visits;
                budget.spend(0)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn toggle_covered(&mut self) {
        for &piece in if self.covered.is_empty() { &[] } else { &self.pieces[..] } {
            self.compiled
                .model
                .cells(piece)
                .for_each(|cell| self.covered[cell as usize / 64] ^= 1 << (cell % 64));
        }
    }

    /// Matches a jump or a pick to each of the targets that it has in the state shown.
    fn aim(
        &mut self,
        rule: usize,
        interpreter: &mut Interpreter,
        matched: &mut Vec<u32>,
    ) -> Result<(), Limit> {
        let (model, action) = (self.compiled.model, &self.compiled.model.logic.moves[rule].action);
        let jumps = self
            .pieces
            .iter()
            .filter_map(|&piece| Some((Some(piece), action.jump_of(model.kind(piece))?)));
        let pick = if let Action::Pick(targets) = action { Some((None, targets)) } else { None };
        for (piece, targets) in jumps.chain(pick).collect::<Vec<_>>() {
            interpreter.scene.from = model.covered(piece.as_slice());
            for cell in interpreter.evaluator.cells(targets, &interpreter.scene).cells() {
                self.search(Site::Target { rule, piece, cell }, matched)?;
                if self.visits.is_multiple_of(4096) {
                    self.compiled.budget.spend(0)?;
                }
            }
        }
        Ok(())
    }

    /// Adds the operators that open steps lead to.
    #[inline]
    fn search(&mut self, site: Site, matched: &mut Vec<u32>) -> Result<(), Limit> {
        let number = |piece: Placement| u64::from(piece.form) << 32 | u64::from(piece.anchor);
        let name = match site {
            Site::Piece(piece) => [number(piece), 1],
            Site::Nowhere => [0, 2],
            Site::Target { rule, piece, cell } => {
                [piece.map_or(!0, number), (rule as u64 + 1) << 32 | u64::from(cell)]
            }
        };
        let root = self.sites.get(name).map_or_else(|| self.ground(site, name), Ok)?;
        let Self { steps, numbers, covered, pieces, open, visits, .. } = self;
        let part = |step: &CachedStep, at: usize| -> Range<usize> {
            step.bounds[at] as usize..step.bounds[at + 1] as usize
        };
        let is_free = |&cell: &Cell| covered[cell as usize / 64] >> (cell % 64) & 1 == 0;
        let is_there = |&[anchor, form]: &[u32; 2]| {
            pieces.binary_search_by_key(&(form, anchor), |p| (p.form, p.anchor)).is_ok()
        };
        *visits += 1;
        open.push(root);
        while let Some(index) = open.pop() {
            let mut goes_on = false;
            for &next in &numbers[part(&steps[index as usize], 2)] {
                let step = &mut steps[next as usize];
                if step.visit != *visits
                    && (covered.is_empty() || numbers[part(step, 0)].iter().all(is_free))
                {
                    (step.visit, goes_on) = (*visits, true);
                    open.push(next);
                }
            }
            let step = &steps[index as usize];
            if step.operator != NONE
                && !(step.must_stop && goes_on)
                && numbers[part(step, 1)].as_chunks().0.iter().all(is_there)
            {
                matched.push(step.operator);
            }
        }
        Ok(())
    }

    #[cold]
    fn ground(&mut self, site: Site, name: [u64; 2]) -> Result<u32, Limit> {
        let Compiled { layout, grounder, budget, .. } = self.compiled;
        let Self { compiled, steps, numbers, operators, grounded: (grounded, scene), .. } = self;
        grounder.ground(site, grounded, scene, budget)?;
        let first = steps.len() as u32;
        budget.grow(steps, grounded.all.len() + 1)?;
        let mut push = |needs: &[Cell], others: &[Placement], next: &[u32], operator, must_stop| {
            let start = numbers.len();
            budget.grow(numbers, needs.len() + 2 * others.len() + next.len())?;
            numbers.extend(needs);
            numbers.extend(others.iter().flat_map(|piece| [piece.anchor, piece.form]));
            let bounds = [start, start + needs.len(), numbers.len(), numbers.len() + next.len()];
            // Reversed, so that the first is taken up first.
            numbers.extend(next.iter().rev().map(|index| first + index));
            u32::try_from(numbers.len()).map_err(|_| Limit::Memory)?;
            steps.push(CachedStep {
                bounds: bounds.map(|at| at as u32),
                operator,
                must_stop,
                visit: 0,
            });
            Ok(steps.len() as u32 - 1)
        };
        let mut meter = budget.meter(4096);
        for step in &grounded.all {
            meter.pause()?;
            let operator = step.operator.as_ref().filter(|operator| {
                operator
                    .removed
                    .iter()
                    .chain(&operator.added)
                    .all(|&piece| layout.has_place_for(piece))
            });
            let index = operator.map_or(Ok(NONE), |operator| operators.push(compiled, operator))?;
            let removed = operator.iter().flat_map(|operator| &operator.removed).copied();
            let others: Placements = removed.filter(|&piece| Some(piece) != site.piece()).collect();
            push(&step.needs, &others, &step.next, index, step.must_stop)?;
        }
        let root = push(&[], &[], &grounded.firsts, NONE, false)?;
        self.sites.make_room(1, budget)?;
        *self.sites.entry(name).0 = root;
        Ok(root)
    }
}
