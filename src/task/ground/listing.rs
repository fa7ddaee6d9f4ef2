//! The whole ground task: every operator that could ever apply, for puzzles that are small enough.

use smallvec::SmallVec;

use super::{Grounder, Operator, Site, Steps};
use crate::board::{Bits, CellSet};
use crate::model::{Model, Part, Placement, Scene, Transition};
use crate::search::{Budget, Limit};

/// The most ways through the steps of one site.
const MOST_WAYS: usize = 1 << 10;

/// An operator with one way to it. It applies if its pieces are there, the cells that it `needs`
/// are free, and, if it has `stoppers`, one of those is not.
#[derive(Clone, Debug, Default)]
pub struct Listed {
    pub operator: Operator,
    pub needs: CellSet,
    pub stoppers: CellSet,
}

#[derive(Clone)]
pub struct Ground {
    pub operators: Vec<Listed>,
    /// For each form, the anchors that its pieces can come to have if none is in another's way.
    pub anchors: Vec<CellSet>,
    /// The placements that some start has.
    seeds: Vec<Placement>,
}

impl Ground {
    /// The error completes "because ...".
    pub fn list(grounder: &Grounder, budget: &Budget) -> Result<Result<Self, &'static str>, Limit> {
        let (model, tuning) = (&grounder.model, budget.tuning);
        let most_cells = tuning.listed_cells[usize::from(grounder.population.is_lone())];
        if model.size().area() > most_cells || !grounder.aimed.is_empty() {
            return Ok(Err("the board is too large"));
        }
        let (mut operators, mut anchors) = (Vec::new(), Vec::new());
        anchors.resize(model.mechanics.forms.len(), CellSet::default());
        let (mut steps, mut scene, seeds) = (Steps::default(), Scene::default(), seeds(model));
        let (mut sites, room) = (vec![Site::Nowhere], most_free_cells(model));
        let mut reach = |piece: Placement, sites: &mut Vec<Site>| {
            if !anchors[piece.form as usize].contains(piece.anchor) {
                anchors[piece.form as usize].insert(piece.anchor);
                sites.push(Site::Piece(piece));
            }
        };
        for &piece in &seeds {
            reach(piece, &mut sites);
        }
        let (mut meter, mut listed_at) = (budget.meter(256), Vec::new());
        while let Some(site) = sites.pop() {
            meter.pause()?;
            grounder.ground(site, &mut steps, &mut scene, budget)?;
            let known = operators.len();
            if !list_ways(&steps, room, &mut operators) || operators.len() > tuning.listed_operators
            {
                return Ok(Err("there are too many moves"));
            }
            let added = operators[known..].iter().flat_map(|listed| &listed.operator.added);
            added.for_each(|&piece| reach(piece, &mut sites));
            listed_at.push((site.piece(), known..operators.len()));
        }
        // The order of the operators must not depend on the start.
        listed_at.sort_unstable_by_key(|site| site.0);
        let order = listed_at.into_iter().flat_map(|site| site.1);
        let operators = order.map(|index| std::mem::take(&mut operators[index])).collect();
        let mut ground = Self { operators, anchors, seeds };
        if model.mechanics.transitions.iter().any(|transition| transition.removes.len() > 1) {
            ground.retain(|operator| grounder.population.admits(model, &operator.removed));
        }
        Ok(Ok(ground))
    }

    /// Drops the operators that are not wanted, and all that only those lead to.
    pub fn retain(&mut self, is_wanted: impl Fn(&Operator) -> bool) {
        self.operators.retain(|listed| is_wanted(&listed.operator));
        self.anchors = self.reached_from(&self.seeds);
        self.operators.retain(|listed| applies(&listed.operator, &self.anchors));
    }

    /// Whether the starts of another board with the same rules lead to the same placements.
    pub fn suits(&self, model: &Model) -> bool {
        self.reached_from(&seeds(model)) == self.anchors
    }

    fn reached_from(&self, seeds: &[Placement]) -> Vec<CellSet> {
        let mut anchors = vec![CellSet::default(); self.anchors.len()];
        for piece in seeds {
            anchors[piece.form as usize].insert(piece.anchor);
        }
        let mut waiting: Vec<_> = self.operators.iter().map(|listed| &listed.operator).collect();
        let mut waited = usize::MAX;
        while waiting.len() < std::mem::replace(&mut waited, waiting.len()) {
            waiting.retain(|operator| {
                let applies = applies(operator, &anchors);
                for piece in operator.added.iter().filter(|_| applies) {
                    anchors[piece.form as usize].insert(piece.anchor);
                }
                !applies
            });
            waiting.reverse();
        }
        anchors
    }

    /// The task in which each operator is undone. The error is an operator that cannot be.
    pub fn reversed(&self, model: &Model) -> Result<Self, &Operator> {
        let reverse = |Listed { operator, needs, .. }: &Listed| {
            let (removed, added) = (operator.added.clone(), operator.removed.clone());
            let needs = needs.union(&model.covered(&added)).minus(&model.covered(&removed));
            let operator = Operator { removed, added, ..operator.clone() };
            Listed { operator, needs, stoppers: CellSet::default() }
        };
        if let Some(listed) = self.operators.iter().find(|listed| !listed.is_unconditional()) {
            return Err(&listed.operator);
        }
        let operators = self.operators.iter().map(reverse).collect();
        Ok(Self { operators, anchors: self.anchors.clone(), seeds: Vec::new() })
    }

    pub fn placements(&self) -> impl Iterator<Item = Placement> {
        let forms = (0..).zip(&self.anchors);
        forms.flat_map(|(form, anchors)| {
            anchors.cells().map(move |anchor| Placement { anchor, form })
        })
    }
}

impl Listed {
    /// Whether it leads from every state that has its pieces and its free cells, if to a state.
    pub fn is_unconditional(&self) -> bool {
        super::Residue::STATE_PRUNE.contains(self.operator.residue) && self.stoppers.is_empty()
    }
}

fn applies(operator: &Operator, anchors: &[CellSet]) -> bool {
    operator.removed.iter().all(|piece| anchors[piece.form as usize].contains(piece.anchor))
}

fn seeds(model: &Model) -> Vec<Placement> {
    let mut seeds = model.pieces.to_vec();
    let supplies = model.logic.supplies.iter().zip(&model.mechanics.supplied);
    for (supply, forms) in supplies.filter(|supply| supply.0.most > 0) {
        let within = &model.fixed[supply.within];
        let laid = within
            .cells()
            .flat_map(|anchor| forms.iter().map(move |&form| Placement { anchor, form }));
        seeds.extend(laid.filter(|&piece| model.lies_within(piece, within)));
    }
    seeds
}

/// No state has more.
fn most_free_cells(model: &Model) -> u32 {
    let area = |parts: &[Part]| -> usize {
        parts.iter().map(|part| model.mechanics.form(part.form).shape.area()).sum()
    };
    let frees = |transition: &Transition| area(&transition.adds) < area(&transition.removes);
    let floor = model.size().area() - model.walls().count();
    let covered = model.pieces.iter().map(|&piece| model.shape(piece).area() as u32).sum::<u32>();
    if model.mechanics.transitions.iter().any(frees) { floor } else { floor - covered }
}

/// Lists each way to an operator that needs at most `room` cells, unless another needs only some of
/// them. Says whether they were few enough.
fn list_ways(steps: &Steps, room: u32, listed: &mut Vec<Listed>) -> bool {
    let mut ways = SmallVec::<[(u32, CellSet); 16]>::new();
    let (mut next, mut so_far, mut done) = (&steps.firsts[..], CellSet::default(), 0);
    let can_meet = steps.all.iter().any(|step| step.next.len() > 1);
    loop {
        for &index in next {
            let mut needs = so_far.clone();
            needs.extend(steps.all[index as usize].needs.iter().copied());
            let is_known = |way: &(u32, CellSet)| way.0 == index && way.1.is_subset(&needs);
            let may_be_known = can_meet || done > 0 && ways.len() >= steps.all.len();
            if needs.count() <= room && !(may_be_known && ways.iter().any(is_known)) {
                ways.push((index, needs));
            }
        }
        let Some((index, needs)) = ways.get(done) else { break };
        if ways.len() > steps.all.len() + MOST_WAYS {
            return false;
        }
        (next, so_far, done) = (&steps.all[*index as usize].next, needs.clone(), done + 1);
    }
    for (index, needs) in ways {
        let step = &steps.all[index as usize];
        let beyond =
            step.next.first().filter(|_| step.must_stop).map(|&next| &steps.all[next as usize]);
        let stoppers: CellSet = beyond.iter().flat_map(|step| &step.needs).copied().collect();
        if let Some(operator) =
            step.operator.clone().filter(|_| beyond.is_none() || !stoppers.is_empty())
        {
            listed.push(Listed { operator, needs, stoppers });
        }
    }
    true
}
