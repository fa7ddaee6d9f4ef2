//! All that the rules remember of a path beyond its cells, in one word: how many cells it has of
//! each quota, and its vars.
//!
//! If the rules that are evaluated read only the move and the vars, each arc is a partial function
//! on the values of the vars, which is tabulated by playing it. If those functions commute, the
//! vars at the end of a path depend on its arcs and not on their order.

use hashbrown::HashMap;
use indexmap::IndexSet;

use super::super::graph::Graph;
use super::super::player::Player;
use super::super::problem::PathProblem;
use crate::board::{Bits, Cell, CellSet};
use crate::model::{Placement, Reads, State, Truth, Vars};

/// The vars' values are numbered in the low two bytes. Each quota has a byte above them.
const MOST_QUOTAS: usize = 6;
const MOST_VALUES: usize = 1 << 12;
const MOST_PLAYS: usize = 1 << 19;
const MOST_EFFECTS: usize = 64;
const REFUSED: u16 = u16::MAX;

/// An index into the tabulated functions. The first is the identity.
pub type Effect = u8;

#[derive(Default)]
pub struct Meters {
    pub first: u64,
    /// For each quota: its region, its least, the count at which it stops, and whether more is
    /// refused.
    quotas: Vec<(CellSet, u8, u8, bool)>,
    functions: IndexSet<Vec<u16>, foldhash::fast::FixedState>,
    effects: HashMap<(Cell, Cell), Effect>,
    /// For each value of the vars, whether the goal accepts it. Empty if nothing is evaluated.
    accepted: Vec<bool>,
}

impl Meters {
    /// The error completes "because ...".
    pub fn new(problem: &PathProblem, graph: &Graph) -> Result<Self, &'static str> {
        let (demands, conditions, mut meters) =
            (&problem.demands, problem.conditions, Self::default());
        let quotas = demands.quotas.iter().map(|quota| (&quota.region, quota.low, quota.high));
        let length = (demands.length != (1, u32::MAX)).then_some((
            &demands.usable,
            demands.length.0,
            demands.length.1,
        ));
        for (region, low, high) in quotas.chain(length) {
            let is_capped = high < region.count();
            let top = u8::try_from(if is_capped { high } else { low }).ok();
            let top = top
                .filter(|_| meters.quotas.len() < MOST_QUOTAS)
                .ok_or("the quotas are too large")?;
            meters.quotas.push((region.clone(), low as u8, top, is_capped));
        }
        if conditions.late.is_some() || !conditions.closing.is_empty() {
            let reads = conditions.closing.iter().map(Truth::reads).chain(conditions.late);
            if !Reads::NUMBER_VARS.contains(reads.collect()) {
                return Err("a rule reads more of the path than its vars");
            }
            meters
                .tabulate(problem, graph)
                .ok_or("the vars have too many values, or depend on the start")?;
        }
        Ok(meters)
    }

    fn tabulate(&mut self, problem: &PathProblem, graph: &Graph) -> Option<()> {
        let mut values = IndexSet::<Vec<i64>, foldhash::fast::FixedState>::from_iter([Vec::new()]);
        for var in &problem.model.logic.vars {
            let (low, high) = var.slot.range()?;
            let count =
                (high.abs_diff(low) as usize).saturating_add(1).saturating_mul(values.len());
            (count <= MOST_VALUES && count * graph.onward.total() <= MOST_PLAYS).then_some(())?;
            values = values
                .iter()
                .flat_map(|some| (low..=high).map(move |one| [&some[..], &[one]].concat()))
                .collect();
        }
        let mut player = Player::new(&problem.model, graph);
        let index = |player: &Player| values.get_index_of(&player.position.vars().numbers);
        let mut firsts = problem
            .demands
            .starts
            .cells()
            .map(|cell| player.start(cell).then(|| index(&player))?);
        let first = firsts.next()??;
        self.first = firsts.all(|other| other == Some(first)).then_some(first as u64)?;
        let stand = |player: &mut Player, anchor, numbers: &Vec<i64>| {
            let (pieces, trail) =
                ([Placement { anchor, form: 0 }][..].into(), CellSet::single(anchor));
            let vars = Vars { numbers: numbers.clone(), sets: Vec::new() };
            player.position.load(&State { pieces, vars, trail, ..State::default() });
        };
        self.functions.insert((0..values.len() as u16).collect());
        for (from, arc) in graph.onward.pairs() {
            let function = values.iter().map(|numbers| {
                stand(&mut player, from, numbers);
                let after = player.play(arc).and_then(|_| index(&player));
                player.take_back();
                after.map_or(REFUSED, |after| after as u16)
            });
            let effect = self.functions.insert_full(function.collect()).0;
            self.effects
                .insert((from, arc.to), (effect < MOST_EFFECTS).then_some(effect as Effect)?);
        }
        for numbers in &values {
            stand(&mut player, 0, numbers);
            self.accepted
                .push(problem.conditions.closing.iter().all(|part| player.position.holds(part)));
        }
        Some(())
    }

    /// Whether every path passes.
    pub fn are_idle(&self) -> bool {
        self.quotas.is_empty() && self.accepted.is_empty()
    }

    pub fn commute(&self) -> bool {
        let then = |f: &[u16], value: u16| f.get(usize::from(value)).copied().unwrap_or(REFUSED);
        let commute =
            |f: &[u16], g: &[u16]| f.iter().zip(g).all(|(&a, &b)| then(g, a) == then(f, b));
        self.functions.iter().all(|f| self.functions.iter().all(|g| commute(f, g)))
    }

    pub fn effect(&self, from: Cell, to: Cell) -> Effect {
        self.effects.get(&(from, to)).copied().unwrap_or(0)
    }

    /// A bit for each quota that has the cell.
    pub fn quotas_of(&self, cell: Cell) -> u8 {
        self.quotas.iter().rfold(0, |bits, quota| bits << 1 | u8::from(quota.0.contains(cell)))
    }

    /// The word once the path has an arc with this effect, and a new cell of these quotas.
    #[inline(always)]
    pub fn after(&self, mut word: u64, effect: Effect, mut quotas: u8) -> Option<u64> {
        if effect != 0 {
            let value = self.functions[usize::from(effect)][usize::from(word as u16)];
            word = (value != REFUSED).then_some(word >> 16 << 16 | u64::from(value))?;
        }
        while quotas != 0 {
            let index = quotas.trailing_zeros();
            let ((.., top, is_capped), shift) = (&self.quotas[index as usize], 16 + 8 * index);
            let has_room = ((word >> shift) as u8) < *top;
            word += (has_room || !is_capped).then_some(u64::from(has_room))? << shift;
            quotas &= quotas - 1;
        }
        Some(word)
    }

    /// Whether a path may end with this word.
    #[inline(always)]
    pub fn accept(&self, word: u64) -> bool {
        self.quotas.iter().zip(&word.to_le_bytes()[2..]).all(|(quota, &count)| count >= quota.1)
            && self.accepted.get(usize::from(word as u16)).is_none_or(|&accepted| accepted)
    }
}
