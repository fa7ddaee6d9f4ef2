//! How many moves one state may have. On a huge board a single `pick` has millions, and a search
//! must know that before it lists them.

use super::{Action, Cells, Gait, Model};
use crate::board::Bits;

impl Model<'_> {
    /// About the most candidate moves from a state that has as many pieces as a start may.
    pub fn breadth(&self) -> u64 {
        let (size, logic) = (self.size(), self.logic);
        if logic.moves.is_empty() {
            return 0;
        }
        let area = u64::from(size.area());
        let laid = logic.supplies.iter().map(|supply| u64::from(supply.most)).sum::<u64>();
        let pieces = (self.pieces.len() as u64 + laid).min(area);
        let stops =
            |&index: &usize| match logic.moves[self.mechanics.transitions[index].rule].gait() {
                Gait::Step | Gait::SlideUntilBlocked => 1,
                Gait::Slide => size.height.max(size.width).into(),
                Gait::Wander => area / 4,
            };
        let of_one = self.mechanics.leaving.iter().map(|all| all.iter().map(stops).sum()).max();
        let chosen = logic.moves.iter().map(|rule| match &rule.action {
            Action::Jump { targets, .. } => pieces * self.most_cells(targets),
            Action::Pick(targets) => self.most_cells(targets),
            Action::Stay => 1,
            Action::Shift { .. } | Action::Rotate { .. } | Action::Picture(_) => 0,
        });
        let arising = self.mechanics.arising.len() as u64 * area;
        chosen.fold(
            pieces.saturating_mul(of_one.unwrap_or(0)).saturating_add(arising),
            u64::saturating_add,
        )
    }

    fn most_cells(&self, cells: &Cells) -> u64 {
        let area = self.size().area().into();
        let most = match cells {
            Cells::Fixed(id) => self.fixed[*id].count().into(),
            Cells::From | Cells::At(..) | Cells::First(_) => 1,
            Cells::Minus(kept, _) | Cells::Shift(kept, ..) => self.most_cells(kept),
            Cells::Near(inner) | Cells::Around(inner) => 8 * self.most_cells(inner),
            Cells::Union(parts) => parts.iter().map(|part| self.most_cells(part)).sum(),
            Cells::Intersection(parts) => {
                parts.iter().map(|part| self.most_cells(part)).fold(area, u64::min)
            }
            _ => area,
        };
        most.min(area)
    }
}
