//! Which moves need not be tried right after which, in a search that takes states cheapest first.
//!
//! Let `a` lead cheapest from `p` to `s`, and `b` from `s` to `t`. Then `b` is skipped if
//!
//! - it undoes `a`, or the two are one slide or wander: `t` is reached from `p` for no more; or
//! - `b` ranks below `a`, and the two commute. Then `b` and `a`, in that order, lead to `t` as
//!   cheaply. So of all the moves that end a cheapest way to `t`, the highest is never skipped.
//!   This needs every move to cost something, and mirror images of a move to have one rank.
//!
//! Two moves commute if neither changes a fact that the other asks about, they do not turn the dial
//! in different ways, and at most one changes what the prune rules watch: the state between them
//! then exists, as it looks to those rules like `p` or like `t`.

use super::facts::{Facts, Mask, mask};
use super::listing::Listed;
use super::menu::{Menu, MoveSets, ROW_MOVES};
use super::mirrors::Mirrors;
use crate::board::{Bits, Offset, Words};
use crate::model::Model;

pub(super) struct Sequels {
    /// For each move, those to skip after it; and last, none, for a start.
    pub skipped: MoveSets,
    /// Whether every move can be undone by another.
    pub is_reversible: bool,
}

/// The facts that are looked at only during the search.
#[derive(Clone, Copy)]
pub(super) struct Watched {
    pub by_prunes: Mask,
    pub by_guards: Mask,
}

impl Sequels {
    /// `reordering` is `None` if moves may not be reordered at all.
    pub fn new(
        model: &Model,
        facts: &Facts,
        menu: &Menu,
        mirrors: &Mirrors,
        reordering: Option<Watched>,
    ) -> Self {
        let moves = &menu.moves;
        let toggling = MoveSets::by_fact(64 * menu.width, moves, |listed| listed.toggles);
        let mut skipped = MoveSets::empty(moves.len() + 1, moves.len());
        if let Some(watched) = reordering {
            skip_swappable(menu, &toggling, mirrors, watched, facts.dial.digits(), &mut skipped);
        }
        let placements = facts.placements();
        let rivals: Vec<Mask> =
            (0..facts.all.len() as u32).map(|fact| facts.rivals(model, fact)).collect();
        let mut is_reversible = menu.guards.is_empty();
        for (index, first) in moves.iter().enumerate() {
            let known_false =
                first.needs.cells().fold(first.bars, |all, fact| all | rivals[fact as usize]);
            let given = (first.toggles - first.needs) & placements;
            let true_after = (first.needs - first.toggles) | given;
            let false_after = (known_false - first.toggles) | (first.needs & first.toggles);
            let mut is_undone = false;
            // Both a move's undoing and the rest of its journey need what it gives.
            let sequels = match given.first() {
                Some(fact) => menu.needing.members(fact as usize),
                None => toggling.members(first.toggles.first().unwrap_or(0) as usize),
            };
            for next in sequels {
                let second = &moves[next];
                let undoes = second.toggles == first.toggles && first.turn == 0 && second.turn == 0;
                is_undone |= undoes
                    && second.needs.is_subset(&true_after)
                    && second.bars.is_subset(&false_after);
                if undoes || are_one_journey(first, second) {
                    skipped.insert(index, next);
                }
            }
            is_reversible &= is_undone;
        }
        Self { skipped, is_reversible }
    }
}

fn skip_swappable(
    menu: &Menu,
    toggling: &MoveSets,
    mirrors: &Mirrors,
    watched: Watched,
    digits: Mask,
    skipped: &mut MoveSets,
) {
    let rank = |(listed, index): (&Listed, usize)| {
        let label =
            (!mirrors.is_empty()).then(|| mirrors.label_of_mask(listed.toggles, menu.width));
        (label.unwrap_or(mask(&[index as u64])), index)
    };
    let mut ranked: Vec<_> = menu.moves.iter().zip(0..).map(rank).collect();
    ranked.sort_unstable();
    let count = menu.moves.len();
    let turns = menu.moves.iter().map(|listed| listed.turn + 1).max().unwrap_or(1);
    // Whether a move alters what the prune rules watch, alters what guards do, or has such a guard.
    let roles = |listed: &Listed| {
        let changes = if listed.turn == 0 { listed.toggles } else { listed.toggles | digits };
        let is_judged = listed.guard.is_some_and(|guard| menu.guards[guard].case.is_some());
        [changes.meets(&watched.by_prunes), changes.meets(&watched.by_guards), is_judged]
    };
    let (mut by_turn, mut by_role) = (MoveSets::empty(turns, count), MoveSets::empty(3, count));
    for (index, listed) in menu.moves.iter().enumerate() {
        by_turn.insert(listed.turn, index);
        (0..)
            .zip(roles(listed))
            .filter(|role| role.1)
            .for_each(|(role, _)| by_role.insert(role, index));
    }
    let stoppers =
        |listed: &Listed| listed.guard.map(|guard| menu.guards[guard].stoppers).unwrap_or_default();
    let stopped = MoveSets::by_fact(64 * menu.width, &menu.moves, stoppers);
    for page in 0..menu.pages() {
        let (needing, barring, toggling) =
            (menu.needing.page(page), menu.barring.page(page), toggling.page(page));
        let (mut earlier, rows) = (Words::<8>::default(), skipped.page_mut(page));
        for equals in ranked.chunk_by(|a, b| a.0 == b.0) {
            for &(_, index) in equals {
                let (listed, mut swappable) = (&menu.moves[index], earlier);
                for fact in listed.toggles.cells() {
                    swappable -= needing[fact as usize].0
                        | barring[fact as usize].0
                        | stopped.page(page)[fact as usize].0;
                }
                for fact in (listed.needs | listed.bars | stoppers(listed)).cells() {
                    swappable -= toggling[fact as usize].0;
                }
                if listed.turn != 0 {
                    swappable &= by_turn.page(page)[0].0 | by_turn.page(page)[listed.turn].0;
                }
                for (has_role, clashing) in roles(listed).into_iter().zip([0, 2, 1]) {
                    if has_role {
                        swappable -= by_role.page(page)[clashing].0;
                    }
                }
                rows[index].0 = swappable;
            }
            for (_, index) in equals.iter().filter(|(_, index)| index / ROW_MOVES == page) {
                earlier.insert((index % ROW_MOVES) as u32);
            }
        }
    }
}

fn are_one_journey(first: &Listed, second: &Listed) -> bool {
    let (Some(a), Some(b)) = (first.journey, second.journey) else { return false };
    let is_in_line = |((i, one), (j, other))| i == j || one + other == Offset::ZERO;
    first.rule == second.rule && a.to == b.from && a.line.zip(b.line).is_none_or(is_in_line)
}
