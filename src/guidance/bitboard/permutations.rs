//! Moves that only ever rearrange the bits of a state in one way, as on a board that is full of
//! tiles. Those can be played backwards, so a search can come back from the goal.

use crate::board::Bits;
use crate::exec::bitboard::{Bitboards, Choice};
use crate::exec::program::{Run, TRUE, runs_of};
use crate::model::{Action, Cells, Placement, Position, State, Tally, Truth};
use crate::search::Limit;
use crate::search::space::{AnySpace, Nature, Space};
use crate::search::successors::Successors;

pub struct Permutations {
    /// Forwards and backwards, for each rule.
    runs: [Vec<Vec<Run>>; 2],
    costs: Vec<u64>,
    width: usize,
    pub goal: Vec<u64>,
}

impl Permutations {
    /// The error completes "because ...".
    pub fn new(bitboards: Bitboards) -> Result<Self, &'static str> {
        let (logic, key) = (bitboards.model.logic, &bitboards.programs.key);
        let is_bare = logic.moves.iter().all(|rule| {
            rule.action == Action::Stay
                && rule.when == Truth::Constant(true)
                && rule.cost_range.0 == rule.cost_range.1
        });
        let irreversible = "a move cannot be played backwards";
        if !is_bare
            || !logic.prunes.is_empty()
            || key.layers.iter().any(|layer| layer.first_code() > 0)
        {
            return Err(irreversible);
        }
        let goal = only_goal(bitboards).ok_or("there is not just one goal state")?;
        let (mut compiler, mut runs) = (bitboards.compiler(), [Vec::new(), Vec::new()]);
        let start = compiler.world.clone();
        let floor = compiler.floor();
        for rule in &logic.moves {
            compiler.world = start.clone();
            // No state has a bit on a wall.
            for plane in compiler.world.planes.iter_mut().flatten() {
                *plane = compiler.sets.and(*plane, floor);
            }
            let before = compiler.traced_key().ok_or(irreversible)?;
            compiler.act(rule, &Choice::Stay).ok_or(irreversible)?;
            rule.effects
                .iter()
                .try_for_each(|effect| compiler.effect(effect, TRUE).map(drop))
                .ok_or(irreversible)?;
            let links = compiler
                .traced_key()
                .filter(|_| compiler.world.is_alive == TRUE)
                .ok_or(irreversible)?;
            let sorted = |side: usize| {
                let mut bits: Vec<usize> = links.iter().map(|link| link[side]).collect();
                bits.sort_unstable();
                bits.into_iter().eq(before.iter().map(|link| link[0]))
            };
            (sorted(0) && sorted(1)).then_some(()).ok_or(irreversible)?;
            runs[0].push(runs_of(links.iter().map(|&[from, to]| (from, to))));
            runs[1].push(runs_of(links.iter().map(|&[from, to]| (to, from))));
        }
        Ok(Self {
            runs,
            costs: logic.moves.iter().map(|rule| rule.cost_range.0).collect(),
            width: key.width,
            goal,
        })
    }

    /// It knows no goal.
    pub fn space(&self, is_backwards: bool, has_costs: bool) -> AnySpace<'_> {
        let costs = if has_costs { &self.costs[..] } else { &[] };
        Box::new(Permuting {
            runs: &self.runs[usize::from(is_backwards)],
            costs,
            width: self.width,
        })
    }
}

/// The goal's key, if it says what stands on every cell of the floor.
fn only_goal(bitboards: Bitboards) -> Option<Vec<u64>> {
    let (model, mut state) = (bitboards.model, State::default());
    model.logic.vars.is_empty().then_some(())?;
    for tally in model.logic.goal.conjuncts().iter().filter_map(Tally::of) {
        let (Cells::Kinds(kinds), Some(region), true, 0) =
            (tally.subject, tally.region, tally.counts_missing, tally.high)
        else {
            continue;
        };
        let mut forms =
            (0..).zip(&model.mechanics.forms).filter(|form| kinds.contains(&form.1.kind));
        if let (Some((form, _)), None) = (forms.next(), forms.next()) {
            state
                .pieces
                .extend(model.fixed[region].cells().map(|anchor| Placement { anchor, form }));
        }
    }
    state.pieces.sort_unstable();
    state.pieces.dedup();
    let floor = model.size().everywhere().minus(model.walls());
    (!model.logic.tracks.trail && state.pieces.iter().map(|piece| piece.anchor).eq(floor.cells()))
        .then_some(())?;
    let (mut position, mut key) = (Position::new(&model), Vec::new());
    position.load(&state);
    bitboards.pack(&state, &mut key);
    position.is_goal().then_some(key)
}

#[derive(Clone, Copy)]
struct Permuting<'a> {
    runs: &'a [Vec<Run>],
    costs: &'a [u64],
    width: usize,
}

impl Space for Permuting<'_> {
    fn nature(&self) -> Nature {
        let (width, has_costs) = (self.width, !self.costs.is_empty());
        Nature {
            width,
            breadth: self.runs.len(),
            has_costs,
            is_reversible: false,
            skips_undoing: false,
        }
    }

    fn fork<'b>(&self) -> AnySpace<'b>
    where
        Self: 'b,
    {
        Box::new(*self)
    }

    fn expand(
        &mut self,
        keys: &[u64],
        _: Option<&[u32]>,
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        let (width, rules) = (self.width, self.runs.len());
        successors.clear();
        successors.keys.resize(keys.len() * rules, 0);
        for (rule, runs) in self.runs.iter().enumerate() {
            for &Run { from, to, mask, rotation } in runs {
                let pairs = successors.keys[rule * width + to..]
                    .iter_mut()
                    .step_by(rules * width)
                    .zip(keys[from..].iter().step_by(width));
                pairs.for_each(|(after, before)| *after |= (before & mask).rotate_left(rotation));
            }
        }
        for parent in 0..(keys.len() / width) as u32 {
            successors.parents.extend(std::iter::repeat_n(parent, rules));
            successors.operators.extend(0..rules as u32);
            successors.costs.extend(self.costs);
        }
        Ok(())
    }

    fn goals(&mut self, _: &[u64], goals: &mut Vec<u32>) {
        goals.clear();
    }
}
