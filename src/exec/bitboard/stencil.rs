//! What a step, a rotation or a picture does to the cells round its origin.

use crate::board::{Offset, Symmetry};
use crate::model::{Form, KindId, Model, Motion, Part, Pattern, Picture, along};

/// A form, by its place among all the forms in order. So it is the same on every board.
pub type Rank = usize;

/// The forms of the pieces that a stencil is sure to use up, and of those that it makes; both sorted.
pub type Recipe = (Vec<Rank>, Vec<Rank>);

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stencil {
    /// Each piece that it needs and removes, which may have any of some forms.
    pub takes: Vec<(Vec<Rank>, Offset)>,
    /// Empty for a step, whose piece keeps its form.
    pub gives: Vec<(Rank, Offset)>,
    pub step: Option<Offset>,
    /// The cells of the pieces before and after, and the others that must be free; all sorted.
    pub from: Vec<Offset>,
    pub to: Vec<Offset>,
    pub needs: Vec<Offset>,
}

/// The forms of a model, in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forms(pub Vec<Form>);

impl Forms {
    pub fn of(model: &Model) -> Self {
        let mut forms: Vec<Form> = model.mechanics.forms.iter().cloned().collect();
        forms.sort_unstable();
        Self(forms)
    }

    pub fn rank(&self, form: &Form) -> Option<Rank> {
        self.0.binary_search(form).ok()
    }

    pub fn of_kinds(&self, kinds: &[std::ops::Range<KindId>]) -> Vec<Rank> {
        let is_named = |&rank: &Rank| kinds.iter().any(|kinds| kinds.contains(&self.0[rank].kind));
        (0..self.0.len()).filter(is_named).collect()
    }

    fn cells(&self, parts: impl Iterator<Item = (Rank, Offset)>) -> Vec<Offset> {
        let mut cells: Vec<Offset> =
            parts.flat_map(|(rank, at)| self.0[rank].shape.at(at)).collect();
        cells.sort_unstable();
        cells
    }

    fn stencil(
        &self,
        takes: Vec<(Vec<Rank>, Offset)>,
        gives: Vec<(Rank, Offset)>,
        mut needs: Vec<Offset>,
    ) -> Stencil {
        let from = self.cells(takes.iter().map(|(ranks, at)| (ranks[0], *at)));
        let to = self.cells(gives.iter().copied());
        needs.retain(|cell| from.binary_search(cell).is_err());
        needs.sort_unstable();
        Stencil { takes, gives, step: None, from, to, needs }
    }

    fn step(&self, rank: Rank, by: Offset, needs: Vec<Offset>) -> Stencil {
        let stencil = self.stencil(vec![(vec![rank], Offset::ZERO)], vec![(rank, by)], needs);
        Stencil { gives: Vec::new(), step: Some(by), ..stencil }
    }

    /// Those of each rule's transitions.
    pub fn of_rules(&self, model: &Model) -> Vec<Vec<Stencil>> {
        let mut all = vec![Vec::new(); model.logic.moves.len()];
        let part = |part: &Part| {
            (self.rank(model.mechanics.form(part.form)).expect("it is a form"), part.at)
        };
        for transition in &model.mechanics.transitions {
            let (mut takes, needs) =
                (transition.removes.iter().map(part), transition.needs.clone());
            all[transition.rule].push(match transition.motion {
                Motion::Step(by) => {
                    self.step(takes.next().expect("a step has a piece").0, by, needs)
                }
                Motion::Turn { .. } | Motion::Picture => {
                    let takes = takes.map(|(rank, at)| (vec![rank], at)).collect();
                    self.stencil(takes, transition.adds.iter().map(part).collect(), needs)
                        .anchored()
                }
            });
        }
        for stencils in &mut all {
            stencils.sort_unstable();
        }
        all
    }

    /// Those of a step or a picture of an `every`. A step needs no cell to be free.
    pub fn of_pattern(&self, model: &Model, pattern: &Pattern) -> Vec<Stencil> {
        match pattern {
            Pattern::Step { kinds, by, lengthwise } => {
                let may_step =
                    |&rank: &Rank| !lengthwise || along(&self.0[rank].shape).contains(by);
                let ranks = self.of_kinds(kinds).into_iter().filter(may_step);
                ranks.map(|rank| self.step(rank, *by, Vec::new())).collect()
            }
            Pattern::Picture { picture, .. } => {
                self.of_picture(model, picture).into_iter().collect()
            }
            Pattern::Jump { .. } => Vec::new(),
        }
    }

    fn of_picture(&self, model: &Model, picture: &Picture) -> Option<Stencil> {
        let sides = picture.sides(model.logic, Symmetry::IDENTITY)?;
        let takes = sides.before.iter().map(|(wanted, at)| {
            let ranks: Vec<_> =
                (0..self.0.len()).filter(|&rank| wanted.accepts(&self.0[rank])).collect();
            (!ranks.is_empty()).then_some((ranks, *at))
        });
        let gives = sides.after.iter().map(|(form, at)| Some((self.rank(form)?, *at)));
        let (takes, gives) = (takes.collect::<Option<_>>()?, gives.collect::<Option<_>>()?);
        Some(self.stencil(takes, gives, sides.free).anchored())
    }
}

impl Stencil {
    /// With an origin that does not depend on how the forms are numbered.
    fn anchored(mut self) -> Self {
        let origin = self.from.first().or(self.needs.first()).copied().unwrap_or_default();
        let parts = self
            .takes
            .iter_mut()
            .map(|part| &mut part.1)
            .chain(self.gives.iter_mut().map(|part| &mut part.1));
        for at in parts.chain(&mut self.from).chain(&mut self.to).chain(&mut self.needs) {
            *at = *at - origin;
        }
        self.takes.sort_unstable();
        self.gives.sort_unstable();
        self
    }

    pub fn recipe(&self) -> Recipe {
        let named = self.takes.iter().filter(|part| part.0.len() == 1 && self.step.is_none());
        let (mut takes, mut gives): Recipe = (named.map(|part| part.0[0]).collect(), Vec::new());
        for &(form, _) in &self.gives {
            match takes.iter().position(|&taken| taken == form) {
                Some(kept) => _ = takes.remove(kept),
                None => gives.push(form),
            }
        }
        (takes, gives)
    }

    /// How many pieces of some forms it gives, less the least and the most that it takes.
    pub fn balance(&self, is_counted: impl Fn(Rank) -> bool) -> [i64; 2] {
        let given = self.gives.iter().filter(|part| is_counted(part.0)).count() as i64;
        let takes = || self.takes.iter().filter(|_| self.step.is_none()).map(|part| part.0.iter());
        let least = takes().filter(|ranks| ranks.clone().all(|&rank| is_counted(rank))).count();
        let most = takes().filter(|ranks| ranks.clone().any(|&rank| is_counted(rank))).count();
        [given - most as i64, given - least as i64]
    }
}
