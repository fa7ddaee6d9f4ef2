//! States from which some piece can come neither to a cell that the goal allows it, nor to an end.
//!
//! Each piece is followed alone, through every step and picture that could apply to it with the
//! other pieces anywhere at all. That only adds ways, so a place with no way is dead.

use super::possible::Possible;
use crate::board::Offset;
use crate::exec::bitboard::{ALL, Bitboards, Compiler, NONE, Rank, Routine, Set, Stencil};
use crate::exec::program::{Binary, FALSE};
use crate::model::{Cells, Effect, Gait, Pattern, Tally, Truth};

/// With more ways than this to move a piece, the work would outlast most searches.
const MOST_STENCILS: usize = 1 << 10;

/// All that can happen to pieces.
pub(super) struct Changes<'a> {
    pub stencils: Vec<(Stencil, &'a Truth)>,
    pub jumpers: Vec<Rank>,
}

impl<'a> Changes<'a> {
    pub fn of(bitboards: Bitboards<'a>) -> Option<Self> {
        let Bitboards { model, forms, .. } = bitboards;
        let (mut stencils, mut jumpers, mut seen) = (Vec::new(), Vec::new(), Vec::new());
        for (rule, own) in model.logic.moves.iter().zip(forms.of_rules(&model)) {
            // A slide or a wander is judged only where it ends.
            let when = if rule.gait() == Gait::Step { &rule.when } else { &Truth::Constant(true) };
            stencils.extend(own.into_iter().map(|stencil| (stencil, when)));
            jumpers.extend(
                (0..forms.0.len())
                    .filter(|&rank| rule.action.jump_of(forms.0[rank].kind).is_some()),
            );
            for effect in &rule.effects {
                effect.walk(&mut |effect| {
                    if let Effect::Every(every) = effect {
                        seen.extend(&every.clauses);
                    }
                });
            }
        }
        for clause in seen.into_iter().collect::<indexmap::IndexSet<_>>() {
            let own = forms.of_pattern(&model, &clause.pattern);
            stencils.extend(own.into_iter().map(|stencil| (stencil, &clause.when)));
            if let Pattern::Jump { kinds, .. } = &clause.pattern {
                jumpers.extend(forms.of_kinds(kinds));
            }
        }
        (stencils.len() <= MOST_STENCILS).then_some(Self { stencils, jumpers })
    }
}

/// For each form, the anchors at which the goal allows its pieces.
pub(super) fn allowed(compiler: &mut Compiler) -> Vec<Set> {
    let (forms, mut allowed) = (compiler.forms, vec![ALL; compiler.forms.0.len()]);
    for tally in compiler.model.logic.goal.conjuncts().iter().filter_map(Tally::of) {
        let (Cells::Kinds(kinds), 0, false) = (tally.subject, tally.high, tally.counts_missing)
        else {
            continue;
        };
        let region = tally.region.map_or(ALL, |region| compiler.fixed(region, Offset::ZERO));
        for rank in forms.of_kinds(&[kinds]) {
            allowed[rank] = compiler.clear_of(region, forms.0[rank].shape.offsets(), allowed[rank]);
        }
    }
    allowed
}

/// The origins at which a stencil could ever apply.
pub(super) fn origins(
    compiler: &mut Compiler,
    (stencil, when): &(Stencil, &Truth),
    scarce: Option<Rank>,
) -> Set {
    let (open, floor) = (compiler.passable(stencil, NONE), compiler.floor());
    let open = compiler.wholly_in(floor, &stencil.from, open);
    let holds = Possible::new(compiler, Some(stencil), scarce).origins(when);
    compiler.sets.and(open, holds)
}

/// Adds the anchors from which a piece could come to a live one, or could cease to be of its kind.
fn revive(compiler: &mut Compiler, stencils: &[(Stencil, &Truth)], live: &mut [Set]) {
    let (forms, mut ways) = (&compiler.forms.0, Vec::new());
    for change @ (stencil, _) in stencils {
        let takes = || {
            stencil.takes.iter().flat_map(|(ranks, at)| ranks.iter().map(move |&rank| (rank, *at)))
        };
        let origins = if takes().all(|(rank, _)| live[rank] == ALL) {
            NONE
        } else {
            origins(compiler, change, None)
        };
        for (rank, at) in takes().filter(|_| origins != NONE) {
            let (anchors, is_kin) = (compiler.displace(origins, at), |other: Rank| {
                forms[other].kind == forms[rank].kind
            });
            if stencil.balance(is_kin)[0] < 0 {
                live[rank] = compiler.sets.or(live[rank], anchors);
            }
            let ends = stencil
                .gives
                .iter()
                .copied()
                .filter(|end| is_kin(end.0))
                .chain(stencil.step.map(|by| (rank, by)));
            ways.extend(ends.map(|(end, to)| (rank, anchors, to - at, end)));
        }
    }
    loop {
        let before = live.to_vec();
        for &(rank, anchors, by, end) in &ways {
            let more = compiler.wholly_in(live[end], &[by], anchors);
            live[rank] = compiler.sets.or(live[rank], more);
        }
        if before == live {
            return;
        }
    }
}

/// The fewest pieces of a form that there must be for any of them to go.
fn quorum(compiler: &mut Compiler, stencils: &[(Stencil, &Truth)], form: Rank) -> u64 {
    let mut least = u64::MAX;
    for change @ (stencil, _) in stencils {
        let [lowest, highest] = stencil.balance(|rank| rank == form);
        if highest > 0 {
            return 0;
        } else if lowest < 0 {
            // A picture of whole families may take any number of this member.
            let named = stencil.takes.iter().filter(|part| part.0 == [form]).count() as u64;
            let needs_another = origins(compiler, change, Some(form)) == NONE;
            least = least.min(named.max(1) + u64::from(needs_another));
        }
    }
    least
}

/// It gives a truth value. `None` if no state is known to be dead.
pub fn routine(bitboards: Bitboards) -> Option<Routine> {
    let mut compiler = bitboards.compiler();
    let allowed = allowed(&mut compiler);
    let Changes { stencils, jumpers } =
        allowed.iter().any(|&set| set != ALL).then(|| Changes::of(bitboards))??;
    let (mut live, mut is_dead) = (allowed.clone(), FALSE);
    for rank in jumpers {
        live[rank] = ALL;
    }
    revive(&mut compiler, &stencils, &mut live);
    let floor = compiler.floor();
    for (rank, (live, allowed)) in live.into_iter().zip(allowed).enumerate() {
        let (anchors, dead) = (compiler.anchors(&[rank]), compiler.sets.without(floor, live));
        let stranded = compiler.sets.and(anchors, dead);
        let mut is_lost = compiler.sets.any(stranded);
        if allowed == NONE
            && let least @ 2..=0xffff = quorum(&mut compiler, &stencils, rank)
        {
            let count = compiler.sets.count(anchors);
            let too_few = compiler.sets.builder.within(count, 1, least as i64 - 1);
            is_lost = compiler.sets.builder.or(is_lost, too_few);
        }
        is_dead = compiler.sets.builder.binary(Binary::Or, is_dead, is_lost);
    }
    (is_dead != FALSE).then(|| Routine::new(compiler, &[is_dead]))
}
