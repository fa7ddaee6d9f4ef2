//! The cells that a set could hold in some state, so that no bit is spent on the others.

use crate::board::{Bits, CellSet};
use crate::model::{Cells, Evaluator, Model, Reads, Term, VarSlot};

/// For each form, the anchors that its pieces could have; for each var of cells, and for the trail,
/// all that they could hold.
pub struct Possible {
    pub anchors: Vec<CellSet>,
    pub sets: Vec<CellSet>,
    pub trail: CellSet,
}

impl Possible {
    pub fn new(model: &Model, anchors: Vec<CellSet>) -> Self {
        let (logic, vars) = (model.logic, &model.logic.vars);
        let count = vars.iter().filter(|var| matches!(var.slot, VarSlot::Cells { .. })).count();
        let trail = if logic.tracks.trail { logic.size.everywhere() } else { CellSet::default() };
        let mut possible = Self { anchors, sets: vec![CellSet::default(); count], trail };
        if let Some(state) = &logic.resumed {
            possible.sets.clone_from(&state.vars.sets);
        }
        let firsts = vars.iter().map(|var| &var.first).enumerate();
        let mut assignments = Vec::new();
        for rule in &logic.moves {
            assignments.extend(&rule.set);
            for effect in &rule.effects {
                effect.walk(&mut |effect| assignments.extend(effect.assignments()));
            }
        }
        let later = assignments.iter().map(|(var, term)| (*var, term));
        let evaluator = Evaluator::borrowing(model.board, model.fixed);
        for round in 0.. {
            let known = possible.sets.clone();
            for (var, term) in firsts.clone().chain(later.clone()) {
                if let (VarSlot::Cells { index }, Term::Cells(term)) = (vars[var].slot, term) {
                    let more = possible.cells(model, &evaluator, term);
                    // A set that creeps outwards is not followed all the way.
                    let creeps = round > count && !more.is_subset(&possible.sets[index]);
                    let more = if creeps { evaluator.everywhere() } else { &more };
                    possible.sets[index] = possible.sets[index].union(more);
                }
            }
            if known == possible.sets {
                break;
            }
        }
        possible
    }

    pub fn cells(&self, model: &Model, evaluator: &Evaluator<CellSet>, term: &Cells) -> CellSet {
        at_most(term, evaluator, &|part| match part {
            Cells::Fixed(id) => Some(model.fixed[*id].clone()),
            Cells::Var(index) => Some(self.sets[*index].clone()),
            _ => None,
        })
    }
}

/// All the cells that a set could have, given those of some of its parts.
pub(super) fn at_most(
    term: &Cells,
    evaluator: &Evaluator<CellSet>,
    known: &dyn Fn(&Cells) -> Option<CellSet>,
) -> CellSet {
    let of = |part| at_most(part, evaluator, known);
    known(term).unwrap_or_else(|| match term {
        Cells::Union(parts) | Cells::Xor(parts) => {
            parts.iter().fold(CellSet::default(), |all, part| all.union(&of(part)))
        }
        Cells::Intersection(parts) => {
            parts[1..].iter().fold(of(&parts[0]), |all, part| all.intersection(&of(part)))
        }
        Cells::Minus(whole, _) | Cells::First(whole) => of(whole),
        Cells::If(_, a, b) | Cells::Reach(a, b) => of(a).union(&of(b)),
        Cells::Spread(from, gates) => gates.iter().fold(of(from), |all, it| all.union(&of(&it.1))),
        Cells::Near(inner) => evaluator.near(&of(inner)),
        Cells::Around(inner) => evaluator.around(&of(inner)),
        _ => evaluator.everywhere().clone(),
    })
}

/// Whether a set lies within one that reads no more than this.
pub(super) fn is_bounded(term: &Cells, settled: Reads) -> bool {
    match term {
        Cells::Intersection(parts) => parts.iter().any(|part| is_bounded(part, settled)),
        Cells::Minus(whole, _) | Cells::First(whole) => is_bounded(whole, settled),
        _ => settled.contains(term.reads()),
    }
}
