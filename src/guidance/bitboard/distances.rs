//! The fewest moves that bring a piece to where the goal allows it, if the others were anywhere.
//!
//! Only pieces that no effect moves have one, so that a move takes each through one stencil, or
//! through a slide or a wander. The largest of the distances is a lower bound.

use super::dead_ends::{Changes, allowed, origins};
use crate::exec::bitboard::{ALL, Bitboards, Compiler, NONE, Routine, Set, Stencil};
use crate::exec::program::{Binary, FALSE};
use crate::model::{Gait, MoveRule, Truth};
use crate::search::space::DEAD;

/// It gives the bound. `None` if that would always be 0.
pub fn routine(bitboards: Bitboards, has_costs: bool) -> Option<Routine> {
    let (mut compiler, logic) = (bitboards.compiler(), bitboards.model.logic);
    let (allowed, changes, mut bound) = (allowed(&mut compiler), Changes::of(bitboards)?, FALSE);
    let own = bitboards.forms.of_rules(&bitboards.model);
    for (layer, planes) in compiler.key.layers.iter().zip(compiler.world.planes.clone()) {
        let form = layer.forms[0];
        let takes = |stencil: &Stencil| stencil.takes.iter().any(|part| part.0.contains(&form));
        let of_actions =
            own.iter().flatten().filter(|stencil| takes(stencil) && stencil.step.is_some());
        let only_steps =
            of_actions.count() == changes.stencils.iter().filter(|change| takes(&change.0)).count();
        if !layer.is_single
            || allowed[form] == ALL
            || !only_steps
            || changes.jumpers.contains(&form)
        {
            continue;
        }
        let rules = logic
            .moves
            .iter()
            .zip(&own)
            .map(|(rule, all)| (rule, all.iter().filter(|it| takes(it)).collect::<Vec<_>>()));
        let rules: Vec<_> = rules.filter(|rule| !rule.1.is_empty()).collect();
        let least = rules.iter().map(|rule| if has_costs { rule.0.cost_range.0 } else { 1 }).min();
        let table = table(&mut compiler, &rules, allowed[form], least.unwrap_or(0))?;
        let (point, builder) = (compiler.sets.only_point(planes[0]), &mut compiler.sets.builder);
        let distance = builder.lookup(table, point.index);
        let distance = builder.and(distance, point.is_there);
        bound = builder.binary(Binary::Greatest, bound, distance);
    }
    (bound != FALSE).then(|| Routine::new(compiler, &[bound]))
}

/// For each anchor, its distance from some others, where each move costs at least `least`.
fn table(
    compiler: &mut Compiler,
    rules: &[(&MoveRule, Vec<&Stencil>)],
    ends: Set,
    least: u64,
) -> Option<Vec<u64>> {
    let (area, mut ways) = (compiler.key.frame.area(), Vec::new());
    for &(rule, ref steps) in rules {
        let when = if rule.gait() == Gait::Step { &rule.when } else { &Truth::Constant(true) };
        let mut gates = Vec::new();
        for &step in steps {
            let (open, by) = (origins(compiler, &(step.clone(), when), None), step.step?);
            let open = compiler.sets.value(open)?;
            gates.push(
                compiler.shifts(-by).iter().map(|&back| (back, open.clone())).collect::<Vec<_>>(),
            );
        }
        match rule.gait() {
            Gait::Wander => ways.push((gates.concat(), true)),
            gait => ways.extend(gates.into_iter().map(|gates| (gates, gait != Gait::Step))),
        }
    }
    let has = |words: &[u64], cell: u32| words[cell as usize / 64] >> (cell % 64) & 1 == 1;
    let (size, ends) =
        (compiler.key.frame.size, compiler.sets.value(ends).filter(|_| ends != NONE)?);
    let mut table: Vec<u64> =
        (0..area as u32).map(|cell| if has(&ends, cell) { 0 } else { DEAD }).collect();
    let (mut front, mut passed): (Vec<u32>, _) = (
        (0..area as u32).filter(|&cell| has(&ends, cell)).collect(),
        vec![vec![false; area]; ways.len()],
    );
    for moves in 1.. {
        let mut next = Vec::new();
        for ((gates, goes_on), passed) in ways.iter().zip(&mut passed) {
            let mut open = front.clone();
            while let Some(cell) = open.pop() {
                for earlier in gates
                    .iter()
                    .filter_map(|(back, gate)| size.step(cell, *back).filter(|&it| has(gate, it)))
                {
                    if table[earlier as usize] == DEAD {
                        table[earlier as usize] = moves * least;
                        next.push(earlier);
                    }
                    open.extend(
                        (*goes_on && !std::mem::replace(&mut passed[earlier as usize], true))
                            .then_some(earlier),
                    );
                }
            }
        }
        front = next;
        if front.is_empty() {
            break;
        }
    }
    Some(table)
}
