//! What every goal state is like, as far as the goal says it of one form or one var at a time.

use std::ops::RangeInclusive;

use super::ground::{Ground, Grounder, kinds_read, show_pieces};
use crate::board::{Bits, CellSet};
use crate::model::{
    Cells, Evaluator, FormId, Model, Number, Placement, Reads, Scene, Tally, Truth,
};

/// Bounds on a set of cells: the anchors of a form, or a var.
#[derive(Clone, Debug)]
pub struct Bounds {
    pub required: CellSet,
    pub allowed: CellSet,
    pub count: RangeInclusive<u32>,
    /// The region in which the goal wants the most of the set, and how many.
    pub demand: (CellSet, u32),
}

#[derive(Clone, Debug)]
pub struct GoalFacts {
    pub forms: Vec<Bounds>,
    pub sets: Vec<Bounds>,
    pub numbers: Vec<RangeInclusive<i64>>,
    /// The fewest cells that the pieces cover.
    pub least_covered: u32,
    /// For each kind, whether the goal looks at it, and whether it says more than the allowed
    /// anchors do.
    pub reads: Vec<bool>,
    pub says_more: Vec<bool>,
    /// Whether every state whose pieces have allowed anchors is a goal.
    pub is_only_anchors: bool,
}

impl Bounds {
    fn new(allowed: CellSet, count: RangeInclusive<u32>) -> Self {
        Self { required: CellSet::default(), allowed, count, demand: Default::default() }
    }

    /// From `low` to `high` of the set lie in the region. Says whether `allowed` now says all that.
    fn bound(&mut self, region: &CellSet, low: u32, high: u32) -> bool {
        let (least, most) = (*self.count.start(), *self.count.end());
        let (inside, outside) = (self.allowed.intersection(region), self.allowed.minus(region));
        if low >= inside.count() {
            self.required = self.required.union(&inside);
        }
        let wanted = [(inside.clone(), low), (outside.clone(), least.saturating_sub(high))];
        self.demand =
            wanted.into_iter().fold(self.demand.clone(), |a, b| if b.1 > a.1 { b } else { a });
        self.count = least.max(low)..=most.min(high.saturating_add(outside.count()));
        let is_free = |cells: &CellSet| high >= most.min(cells.count());
        if low >= most {
            self.allowed = inside;
            least == most && low == most && is_free(&self.allowed)
        } else if high == 0 {
            self.allowed = outside;
            low == 0
        } else {
            low == 0 && is_free(&inside)
        }
    }

    /// Whether it is plain that no set is within the bounds.
    pub fn is_empty(&self) -> bool {
        self.count.is_empty()
            || self.demand.1 > self.demand.0.count()
            || self.allowed.count() < *self.count.start()
            || !self.required.is_subset(&self.allowed)
    }

    /// About how many [`Self::sets`] there are.
    pub fn size(&self) -> f64 {
        let (required, open) = (self.required.count(), self.allowed.minus(&self.required).count());
        let (mut size, mut ways) = (0.0, 1.0);
        for more in 0..=open.min(self.count.end().saturating_sub(required)) {
            size += if self.count.contains(&(required + more)) { ways } else { 0.0 };
            ways = f64::round(ways * f64::from(open - more) / f64::from(more + 1));
        }
        size
    }

    /// Every set within the bounds, but for the demand.
    pub fn sets(&self) -> Vec<CellSet> {
        let open = self.allowed.minus(&self.required);
        let mut sets = vec![self.required.clone()];
        for (cell, left) in open.cells().zip((0..open.count()).rev()) {
            let larger = sets.iter().filter(|set| set.count() < *self.count.end());
            let larger: Vec<_> = larger.map(|set| set.union(&CellSet::single(cell))).collect();
            sets.extend(larger);
            sets.retain(|set| set.count() + left >= *self.count.start());
        }
        sets.retain(|set| self.count.contains(&set.count()) && set.is_subset(&self.allowed));
        sets
    }
}

impl GoalFacts {
    /// `sets` has all that each var of cells could hold.
    pub fn new(grounder: &Grounder, ground: &Ground, sets: &[CellSet]) -> Self {
        let (model, kinds) = (&grounder.model, grounder.model.logic.kinds.len());
        let forms = ground.anchors.iter().zip(&grounder.population.forms);
        let ranges = model.logic.vars.iter().filter_map(|var| var.slot.range());
        let mut facts = Self {
            forms: forms
                .map(|(anchors, count)| Bounds::new(anchors.clone(), count.clone()))
                .collect(),
            sets: sets.iter().map(|cells| Bounds::new(cells.clone(), 0..=cells.count())).collect(),
            numbers: ranges.map(|(low, high)| low..=high).collect(),
            least_covered: 0,
            reads: vec![false; kinds],
            says_more: vec![false; kinds],
            is_only_anchors: true,
        };
        kinds_read(model.logic.goal.as_term(), &mut facts.reads);
        for part in model.logic.goal.conjuncts() {
            if !facts.place_one(grounder, part) && facts.tally(model, part) != Some(true) {
                facts.range(part);
                facts.is_only_anchors = false;
                kinds_read(part.as_term(), &mut facts.says_more);
            }
        }
        for bounds in &mut facts.forms {
            // Every piece of the form has an allowed anchor, and that is as firm a demand as any.
            let (least, is_placed) = (*bounds.count.start(), bounds.demand.1 > 0);
            bounds.demand.0 = bounds.demand.0.intersection(&bounds.allowed);
            if is_placed && bounds.demand.0 == bounds.allowed {
                bounds.demand.1 = bounds.demand.1.max(least);
            }
        }
        facts
    }

    fn forms_of(model: &Model, is_wanted: impl Fn(usize) -> bool) -> Vec<FormId> {
        let forms = 0..model.mechanics.forms.len() as FormId;
        forms.filter(|&form| is_wanted(model.mechanics.form(form).kind)).collect()
    }

    /// Takes in a condition that reads only the one piece of some kind, by trying each place.
    fn place_one(&mut self, grounder: &Grounder, condition: &Truth) -> bool {
        let (model, mut read) = (&grounder.model, vec![false; self.reads.len()]);
        kinds_read(condition.as_term(), &mut read);
        let counts = grounder.population.kinds.iter().zip(&read).filter(|kind| *kind.1);
        if !(Reads::KINDS | Reads::PIECES | Reads::GLYPHS).contains(condition.reads())
            || !counts.map(|kind| kind.0).filter(|count| *count.end() > 0).eq([&(1..=1)])
        {
            return false;
        }
        let (evaluator, mut scene) =
            (Evaluator::borrowing(model.board, model.fixed), Scene::default());
        for form in Self::forms_of(model, |kind| read[kind]) {
            let bounds = &mut self.forms[form as usize];
            let holds = |&anchor: &u32| {
                show_pieces(model, &mut scene, &[Placement { anchor, form }]);
                evaluator.holds(condition, &scene)
            };
            bounds.allowed = bounds.allowed.cells().filter(holds).collect();
            bounds.demand = (bounds.allowed.clone(), *bounds.count.start());
        }
        true
    }

    /// Takes in a tally, and says whether the allowed anchors now say all of it.
    fn tally(&mut self, model: &Model, condition: &Truth) -> Option<bool> {
        let tally = Tally::of(condition)?;
        let everywhere = model.size().everywhere();
        let region = tally.region.map_or(&everywhere, |region| &model.fixed[region]);
        let (low, high) = tally.bounds(model);
        let [low, high] = [low, high].map(|bound| u32::try_from(bound.max(0)).unwrap_or(u32::MAX));
        match tally.subject {
            Cells::Var(set) => _ = self.sets[set].bound(region, low, high),
            Cells::Kinds(ref kinds) => {
                self.least_covered = self.least_covered.max(low);
                let forms = Self::forms_of(model, |kind| kinds.contains(&kind));
                let mut is_said = tally.bounds(model).1 >= 0;
                for &form in &forms {
                    let bounds = &mut self.forms[form as usize];
                    let meets = |&anchor: &u32| {
                        model.cells(Placement { anchor, form }).any(|cell| region.contains(cell))
                    };
                    let meeting = bounds.allowed.cells().filter(meets).collect();
                    let is_whole = forms.len() == 1 && model.mechanics.form(form).shape.area() == 1;
                    is_said &= bounds.bound(&meeting, if is_whole { low } else { 0 }, high);
                    is_said &= is_whole || (low, high) == (0, 0);
                }
                return Some(is_said && !forms.is_empty());
            }
            _ => {}
        }
        None
    }

    fn range(&mut self, condition: &Truth) {
        let (var, low, high) = match condition {
            &Truth::Within(Number::Var(var), low, high) => (var, low, high),
            &Truth::Var(var) => (var, 1, 1),
            Truth::Not(inner) if let Truth::Var(var) = **inner => (var, 0, 0),
            _ => return,
        };
        let range = &mut self.numbers[var];
        *range = low.max(*range.start())..=high.min(*range.end());
    }
}
