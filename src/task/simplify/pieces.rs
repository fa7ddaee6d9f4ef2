//! Drops the kinds that never have a piece, and makes walls of those whose pieces never change.
//!
//! Such pieces are the same in every state, and block a move or a supply exactly as a wall does. So
//! states and moves correspond one to one, and a term that names them can name their cells instead.

use std::borrow::Cow;
use std::ops::Range;

use hashbrown::HashMap;

use super::Change;
use super::draft::{Draft, ranks, retain};
use crate::board::Bits;
use crate::model::{Action, Among, Cells, Folder, Form, FormId, KindId, Mechanics, Number};
use crate::model::{OverPieces, Pictured, Query, Supply, TermRef, Truth};

pub fn drop_empty_supplies(draft: &mut Draft) {
    let lays = |supply: &Supply| {
        let has_no_room = draft.folder.pool.steady(supply.within).is_some_and(Bits::is_empty);
        supply.most > 0 && (supply.least > 0 || !has_no_room)
    };
    let kept: Vec<bool> = draft.logic.supplies.iter().map(lays).collect();
    if kept.contains(&false) {
        for supply in (0..kept.len()).filter(|&supply| !kept[supply]) {
            draft.note_kind(Change::EmptySupply, draft.logic.supplies[supply].kind);
        }
        retain(&mut draft.logic.supplies, &kept);
        retain(&mut draft.mechanics.to_mut().supplied, &kept);
    }
}

pub fn drop_idle(draft: &mut Draft) {
    let mechanics = &*draft.mechanics;
    let mut forms = vec![false; mechanics.forms.len()];
    let parts = mechanics.transitions.iter().flat_map(|step| step.removes.iter().chain(&step.adds));
    for form in parts.map(|part| part.form).chain(mechanics.supplied.iter().flatten().copied()) {
        forms[form as usize] = true;
    }
    let [mut kinds, mut placed] = [(); 2].map(|()| vec![false; draft.logic.kinds.len()]);
    for (index, form) in mechanics.forms.iter().enumerate() {
        kinds[form.kind] |= forms[index];
        placed[form.kind] |= draft.is_placed(index);
    }
    if kinds.contains(&false) {
        for kind in needed_as_pieces(draft).into_iter().flatten() {
            kinds[kind] |= placed[kind];
        }
    }
    for (index, form) in mechanics.forms.iter().enumerate() {
        forms[index] |= kinds[form.kind] && draft.is_placed(index);
    }
    if !kinds.contains(&false) && !forms.contains(&false) {
        return;
    }
    let mut idle = Vec::new();
    for kind in (0..kinds.len()).filter(|&kind| !kinds[kind]) {
        draft.note_kind(if placed[kind] { Change::IdleKind } else { Change::EmptyKind }, kind);
        idle.extend(placed[kind].then(|| (kind, draft.start_of(kind))));
    }
    let ranks = ranks(&kinds);
    fold_kinds(draft, &ranks, &idle);
    renumber(draft, &ranks, &forms);
    retain(&mut draft.logic.kinds, &kinds);
    retain(&mut draft.kinds, &kinds);
}

/// The kinds that walls could not stand in for, though no transition or supply has them.
fn needed_as_pieces(draft: &Draft) -> hashbrown::HashSet<Range<KindId>> {
    let (logic, mut needed) = (&draft.logic, hashbrown::HashSet::new());
    // `spelled` starts under the piece, a pick would add a wall to the trail though it has the
    // piece's cells already, and a symmetry may exchange walls but not kinds.
    if logic.tracks.spelled.is_some()
        || logic.tracks.trail && draft.has_picks()
        || matches!(logic.query, Query::Every { among: Among::UpToSymmetry, .. })
    {
        needed.insert(0..logic.kinds.len());
    }
    for rule in &logic.moves {
        if let Action::Jump { kinds, .. } = &rule.action {
            needed.extend(kinds.iter().cloned());
        }
    }
    for term in draft.terms() {
        term.walk(&mut |part| {
            if let TermRef::Number(Number::SumOverPieces(OverPieces { kinds, .. }))
            | TermRef::Truth(Truth::AnyPiece(OverPieces { kinds, .. })) = part
            {
                needed.insert(kinds.clone());
            }
        });
    }
    needed
}

/// Puts the cells of the `idle` kinds among the walls, and in the terms that held them.
fn fold_kinds(draft: &mut Draft, ranks: &[usize], idle: &[(KindId, Cells)]) {
    let renumbered = |kinds: &Range<KindId>| ranks[kinds.start]..ranks[kinds.end];
    let cells = || idle.iter().map(|(_, cells)| cells.clone());
    let all = (!idle.is_empty()).then(|| draft.folder.union(cells().collect()));
    let mut known = HashMap::new();
    // Leaves are matched as they were, since a union of renumbered kinds may itself become one.
    draft.rewrite(|folder, _, old, new| {
        if let TermRef::Cells(Cells::Kinds(kinds)) = old
            && renumbered(kinds) != *kinds
        {
            let union = known.entry(kinds.clone()).or_insert_with(|| {
                let own = idle.iter().filter(|it| kinds.contains(&it.0)).map(|it| it.1.clone());
                folder.union(own.chain([Cells::Kinds(renumbered(kinds))]).collect())
            });
            Some(union.clone().into())
        } else if let TermRef::Cells(Cells::Trail) = old {
            Some(folder.union(vec![Cells::Trail, all.clone()?]).into())
        } else if let [
            TermRef::Number(Number::SumOverPieces(_)),
            TermRef::Number(Number::SumOverPieces(over)),
        ] = [old, new]
        {
            let kinds = renumbered(&over.kinds);
            Some(Number::SumOverPieces(OverPieces { kinds, ..over.clone() }).into())
        } else if let [TermRef::Truth(Truth::AnyPiece(_)), TermRef::Truth(Truth::AnyPiece(over))] =
            [old, new]
        {
            let kinds = renumbered(&over.kinds);
            Some(Truth::AnyPiece(OverPieces { kinds, ..over.clone() }).into())
        } else if let TermRef::Number(Number::Count(cells) | Number::Value(cells)) = new {
            let halves = apart(folder, cells, all.as_ref()?)?;
            let halves = halves.map(|half| folder.rebuild(new, vec![half.into()]));
            Some(folder.rebuild(Number::Sum(Vec::new()).as_term(), halves.into()))
        } else {
            None
        }
    });
    let (Some(all), Draft { logic, folder, .. }) = (all, &mut *draft) else { return };
    let id = |cells| if let Cells::Fixed(id) = cells { id } else { unreachable!("it is constant") };
    logic.walls = id(folder.union(vec![Cells::Fixed(logic.walls), all.clone()]));
    for supply in &mut logic.supplies {
        supply.within = id(folder.minus(Cells::Fixed(supply.within), all.clone()));
    }
    draft.refresh();
}

/// Splits a set in which the `idle` cells have joined the trail or other pieces, which never have
/// them. Counting the halves apart keeps a tally a tally.
fn apart(folder: &mut Folder, cells: &Cells, idle: &Cells) -> Option<[Cells; 2]> {
    let parts =
        if let Cells::Intersection(parts) = cells { parts } else { std::slice::from_ref(cells) };
    let (at, moving) = parts.iter().enumerate().find_map(|(at, part)| {
        let Cells::Union(both) = part else { return None };
        let [moving @ (Cells::Trail | Cells::Kinds(_)), fixed] = &both[..] else { return None };
        (fixed == idle).then_some((at, moving))
    })?;
    Some([moving, idle].map(|half| {
        folder.intersection([&parts[..at], std::slice::from_ref(half), &parts[at + 1..]].concat())
    }))
}

/// Gives the kinds their `ranks` outside terms, and keeps only some of the forms.
fn renumber(draft: &mut Draft, kind_ranks: &[usize], forms: &[bool]) {
    for supply in &mut draft.logic.supplies {
        supply.kind = kind_ranks[supply.kind];
    }
    for rule in &mut draft.logic.moves {
        match &mut rule.action {
            Action::Shift { kinds, .. }
            | Action::Rotate { kinds, .. }
            | Action::Jump { kinds, .. } => {
                kinds.retain_mut(|kinds| {
                    *kinds = kind_ranks[kinds.start]..kind_ranks[kinds.end];
                    kinds.start < kinds.end
                });
            }
            Action::Picture(picture) => {
                for held in picture.cells.iter_mut().flat_map(|cell| &mut cell.1) {
                    *held = match *held {
                        Pictured::Free => Pictured::Free,
                        Pictured::Kind(kind) => Pictured::Kind(kind_ranks[kind]),
                        Pictured::AnyOf(from, to) => {
                            Pictured::AnyOf(kind_ranks[from], kind_ranks[to])
                        }
                    };
                }
            }
            Action::Pick(_) | Action::Stay => {}
        }
    }
    let (Mechanics { mut supplied, mut transitions, forms: all, .. }, ranks) =
        (std::mem::take(&mut draft.mechanics).into_owned(), ranks(forms));
    let parts =
        transitions.iter_mut().flat_map(|step| step.removes.iter_mut().chain(&mut step.adds));
    for form in parts.map(|part| &mut part.form).chain(supplied.iter_mut().flatten()) {
        *form = ranks[*form as usize] as FormId;
    }
    let kept = all.into_iter().zip(forms).filter(|(_, kept)| **kept);
    let kept = kept.map(|(form, _)| Form { kind: kind_ranks[form.kind], ..form });
    draft.mechanics = Cow::Owned(Mechanics::of(kept.collect(), supplied, transitions));
    retain(&mut draft.forms, forms);
}
