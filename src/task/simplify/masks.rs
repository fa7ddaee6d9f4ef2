//! Merges the prune rules, and the parts of a guard, that only keep one set off some fixed cells.
//! A set meets one of several regions exactly when it meets their union.

use indexmap::IndexMap;

use super::Change;
use super::draft::{Draft, Site, retain};
use super::intervals::{Intervals, View};
use crate::board::Bits;
use crate::model::{Cells, FixedId, Folder, Interval, Number, Tally, Truth};

/// A condition that holds exactly when `subject` has a cell in the region, or else outside it.
struct Ban {
    subject: Cells,
    region: FixedId,
    is_inside: bool,
}

pub fn merge(draft: &mut Draft) {
    let logic = &draft.logic;
    if logic.prunes.len() < 2 && logic.moves.iter().all(|rule| rule.when.conjuncts().len() < 2) {
        return;
    }
    let (intervals, before) = (Intervals::of(draft), draft.changes.len());
    let rules = draft.logic.prunes.iter().map(|rule| (&rule.condition, rule.on_starts));
    let mut kept = vec![true; rules.len()];
    for (members, condition) in merged(&mut draft.folder, &intervals, Site::Prune(0), rules) {
        for &rule in &members {
            draft.note(Change::Masked, Site::Prune(rule));
            kept[rule] = rule == members[0];
        }
        draft.logic.prunes[members[0]].condition = condition;
    }
    retain(&mut draft.logic.prunes, &kept);
    for index in 0..draft.logic.moves.len() {
        let mut parts = draft.logic.moves[index].when.conjuncts().to_vec();
        let refusals: Vec<Truth> = parts.iter().cloned().map(Truth::negated).collect();
        let refusals = refusals.iter().map(|refusal| (refusal, false));
        let groups = merged(&mut draft.folder, &intervals, Site::Move(index), refusals);
        if groups.is_empty() {
            continue;
        }
        for (members, condition) in groups {
            for &part in &members[1..] {
                parts[part] = Truth::Constant(true);
            }
            parts[members[0]] = condition.negated();
        }
        draft.logic.moves[index].when = Truth::all(parts);
        draft.note(Change::Masked, Site::Move(index));
    }
    if draft.changes.len() > before {
        draft.refresh();
    }
}

/// Each group of bans with the same subject and flag, and a condition that holds when any does.
fn merged<'t>(
    folder: &mut Folder,
    intervals: &Intervals,
    site: Site,
    conditions: impl Iterator<Item = (&'t Truth, bool)>,
) -> Vec<(Vec<usize>, Truth)> {
    let mut groups = IndexMap::<_, (Vec<usize>, [Vec<Cells>; 2])>::new();
    for (index, (condition, flag)) in conditions.enumerate() {
        if let Some(ban) = Ban::of(condition, folder, intervals.at(folder, site)) {
            let (members, regions) = groups.entry((ban.subject, flag)).or_default();
            members.push(index);
            regions[usize::from(ban.is_inside)].push(Cells::Fixed(ban.region));
        }
    }
    let groups = groups.into_iter().filter(|(_, (members, _))| members.len() > 1);
    let merged = groups.map(|((subject, _), (members, [allowed, mut banned]))| {
        if !allowed.is_empty()
            && let Cells::Fixed(allowed) = folder.intersection(allowed)
        {
            banned.push(folder.complement(allowed));
        }
        let mask = folder.union(banned);
        let met = folder.intersection(vec![subject, mask]);
        let count = folder.rebuild(Number::Count(Cells::To).as_term(), vec![met.into()]);
        (members, Truth::within(count.number(), 1, i64::MAX))
    });
    merged.collect()
}

impl Ban {
    fn of(condition: &Truth, folder: &Folder, view: View) -> Option<Self> {
        // `p == cell`: for one cell, being there implies being nowhere else.
        if let Truth::All(both) = condition
            && let [a, b] = &both[..]
        {
            let (a, b) = (Self::of(a, folder, view)?, Self::of(b, folder, view)?);
            let (inside, outside) = if a.is_inside { (a, b) } else { (b, a) };
            let [cell, rest] = [&inside, &outside].map(|ban| folder.pool.steady(ban.region));
            let is_same =
                inside.is_inside && !outside.is_inside && inside.subject == outside.subject;
            return (is_same && !cell?.meets(rest?)).then_some(inside);
        }
        let Tally { subject, region, counts_missing, low, high } = Tally::of(condition)?;
        let is_one_cell = |cells: &Cells| view.size(cells) == Interval::new(1, 1);
        let is_inside = match (counts_missing, low, high) {
            (false, 1, i64::MAX) => true,
            (true, 0, 0) if is_one_cell(&Cells::Fixed(region?)) => true,
            (false, 0, 0) if is_one_cell(&subject) => false,
            _ => return None,
        };
        Some(Self { subject, region: region?, is_inside })
    }
}
