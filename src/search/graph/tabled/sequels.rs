//! Which moves need not be tried right after which, in a search that takes states cheapest first.
//!
//! Let `a` lead cheapest from `p` to `s`, and `b` from `s` to `t`. Then `b` is skipped if
//!
//! - it undoes `a`, or the two are one slide or wander: `t` is reached from `p` for no more; or
//! - `b` ranks below `a`, and neither changes a fact that the other asks about. Then `b` and
//!   `a`, in that order, lead to `t` as cheaply. So of all the moves that end a cheapest way to
//!   `t`, the highest is never skipped. This needs every move to cost something, the state between
//!   them to exist, and mirror images of a move to have one rank.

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

impl Sequels {
    pub fn new(
        model: &Model,
        facts: &Facts,
        menu: &Menu,
        mirrors: &Mirrors,
        may_reorder: bool,
    ) -> Self {
        let moves = &menu.moves;
        let toggling = MoveSets::by_fact(64 * menu.width, moves, |listed| listed.toggles);
        let mut skipped = MoveSets::empty(moves.len() + 1, moves.len());
        if may_reorder {
            skip_swappable(menu, &toggling, mirrors, &mut skipped);
        }
        let rivals: Vec<Mask> =
            (0..facts.all.len() as u32).map(|fact| facts.rivals(model, fact)).collect();
        let mut is_reversible = true;
        for (index, first) in moves.iter().enumerate() {
            let known_false =
                first.needs.cells().fold(first.bars, |all, fact| all | rivals[fact as usize]);
            let true_after =
                (first.needs - first.toggles) | (known_false & first.toggles) | given(first, facts);
            let false_after = (known_false - first.toggles) | (first.needs & first.toggles);
            let mut is_undone = false;
            // Both a move's undoing and the rest of its journey need what it gives.
            let sequels = match given(first, facts).first() {
                Some(fact) => menu.needing.members(fact as usize),
                None => toggling.members(first.toggles.first().unwrap_or(0) as usize),
            };
            for next in sequels {
                let second = &moves[next];
                let undoes = second.toggles == first.toggles;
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

fn skip_swappable(menu: &Menu, toggling: &MoveSets, mirrors: &Mirrors, skipped: &mut MoveSets) {
    let rank = |(listed, index): (&Listed, usize)| {
        let label =
            (!mirrors.is_empty()).then(|| mirrors.label_of_mask(listed.toggles, menu.width));
        (label.unwrap_or(mask(&[index as u64])), index)
    };
    let mut ranked: Vec<_> = menu.moves.iter().zip(0..).map(rank).collect();
    ranked.sort_unstable();
    for page in 0..menu.pages() {
        let (needing, barring, toggling) =
            (menu.needing.page(page), menu.barring.page(page), toggling.page(page));
        let (mut earlier, rows) = (Words::<8>::default(), skipped.page_mut(page));
        for equals in ranked.chunk_by(|a, b| a.0 == b.0) {
            for &(_, index) in equals {
                let (listed, mut swappable) = (&menu.moves[index], earlier);
                for fact in listed.toggles.cells() {
                    swappable -= needing[fact as usize].0 | barring[fact as usize].0;
                }
                for fact in (listed.needs | listed.bars).cells() {
                    swappable -= toggling[fact as usize].0;
                }
                rows[index].0 = swappable;
            }
            for (_, index) in equals.iter().filter(|(_, index)| index / ROW_MOVES == page) {
                earlier.insert((index % ROW_MOVES) as u32);
            }
        }
    }
}

/// The placements and values that a move makes true.
fn given(listed: &Listed, facts: &Facts) -> Mask {
    (listed.toggles - listed.needs) & facts.exclusive
}

fn are_one_journey(first: &Listed, second: &Listed) -> bool {
    let (Some(a), Some(b)) = (first.journey, second.journey) else { return false };
    let is_in_line = |((i, one), (j, other))| i == j || one + other == Offset::ZERO;
    first.rule == second.rule && a.to == b.from && a.line.zip(b.line).is_none_or(is_in_line)
}
