//! Which moves need not be tried right after which, in a search that takes states cheapest first.
//!
//! Let `a` lead cheapest from `p` to `s`, and `b` from `s` to `t`. Then `b` is skipped if
//!
//! - it undoes `a`, or the two are one slide or wander: `t` is reached from `p` for no more; or
//! - `b` is listed before `a`, and neither changes a fact that the other asks about. Then `b` and
//!   `a`, in that order, lead to `t` as cheaply. So of all the moves that end a cheapest way to
//!   `t`, the one listed last is never skipped. This needs every move to cost something, and the
//!   state between them to exist.

use super::facts::{Facts, Mask};
use super::listing::Listed;
use super::menu::{Menu, MoveSets, ROW_MOVES, first_moves};
use crate::board::{Bits, Words};
use crate::model::Model;

pub(super) struct Sequels {
    /// For each move, those to skip after it; and last, none, for a start.
    pub skipped: MoveSets,
    /// Whether every move can be undone by another.
    pub is_reversible: bool,
}

impl Sequels {
    pub fn new(model: &Model, facts: &Facts, menu: &Menu, may_reorder: bool) -> Self {
        let moves = &menu.moves;
        let toggling = MoveSets::by_fact(64 * menu.width, moves, |listed| listed.toggles);
        let mut skipped = MoveSets::empty(moves.len() + 1, moves.len());
        for page in (0..menu.pages()).filter(|_| may_reorder) {
            let (needing, barring, toggling) =
                (menu.needing.page(page), menu.barring.page(page), toggling.page(page));
            for (index, (listed, row)) in moves.iter().zip(skipped.page_mut(page)).enumerate() {
                let mut swappable: Words<8> = first_moves(index.saturating_sub(page * ROW_MOVES));
                for fact in listed.toggles.cells() {
                    swappable -= needing[fact as usize].0 | barring[fact as usize].0;
                }
                for fact in (listed.needs | listed.bars).cells() {
                    swappable -= toggling[fact as usize].0;
                }
                row.0 = swappable;
            }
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
            // Both a move's undoing and the rest of its journey toggle the fact that it gives.
            let given = (first.toggles - first.needs).first().or(first.toggles.first());
            for next in toggling.members(given.unwrap_or(0) as usize) {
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

/// The placements and values that a move makes true.
fn given(listed: &Listed, facts: &Facts) -> Mask {
    (listed.toggles - listed.needs) & facts.exclusive
}

fn are_one_journey(first: &Listed, second: &Listed) -> bool {
    let (Some(a), Some(b)) = (first.journey, second.journey) else { return false };
    let is_in_line = |((i, one), (j, other))| i == j || one + other == crate::board::Offset::ZERO;
    first.rule == second.rule && a.to == b.from && a.line.zip(b.line).is_none_or(is_in_line)
}
