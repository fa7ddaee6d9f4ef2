//! Keeps the views of the pieces up to date, so that a move takes no time for the pieces that stay.

use super::Position;
use crate::board::{Bits, CellSet};
use crate::model::{Placement, Reads, lacking};

/// To change more pieces than this, the list of them is made anew.
const FEW_CHANGES: usize = 32;

impl Position<'_> {
    /// Makes the views that are wanted, unless they are being kept already.
    pub(super) fn refresh(&mut self, wanted: Reads) {
        let (model, stale) = (self.model, wanted - self.fresh);
        if stale.contains(Reads::KINDS) {
            self.scene.kinds.clear();
            self.scene.kinds.resize(model.logic.kinds.len(), CellSet::default());
            for &piece in &self.pieces {
                self.scene.kinds[model.kind(piece)].extend(model.cells(piece));
            }
        }
        if stale.contains(Reads::PIECES) {
            let view = |&piece: &Placement| (model.kind(piece), model.cells(piece).collect());
            self.scene.pieces = self.pieces.iter().map(view).collect();
        }
        self.fresh |= wanted;
    }

    /// Every piece of `removed` must be there. Both lists are sorted.
    pub(super) fn replace(&mut self, removed: &[Placement], added: &[Placement]) {
        let model = self.model;
        for (pieces, is_there) in [(removed, false), (added, true)] {
            for &piece in pieces {
                let has_kinds = self.fresh.contains(Reads::KINDS);
                let kind = has_kinds.then(|| &mut self.scene.kinds[model.kind(piece)]);
                for set in kind.into_iter().chain(&mut self.occupied) {
                    for cell in model.cells(piece) {
                        if is_there { set.insert(cell) } else { set.remove(cell) }
                    }
                }
            }
        }
        if removed.len() + added.len() > FEW_CHANGES {
            self.pieces = lacking(&self.pieces, removed).chain(added.iter().copied()).collect();
            self.pieces.sort();
            let kept = self.fresh;
            self.fresh -= Reads::PIECES;
            return self.refresh(kept);
        }
        for index in 0..removed.len().max(added.len()) {
            self.exchange(removed.get(index).copied(), added.get(index).copied());
        }
    }

    fn exchange(&mut self, old: Option<Placement>, new: Option<Placement>) {
        let place = |piece| (self.pieces.partition_point(|&other| other < piece), piece);
        let (model, has_views) = (self.model, self.fresh.contains(Reads::PIECES));
        let view = |piece| (model.kind(piece), model.cells(piece).collect());
        match (old.map(place), new.map(place)) {
            (Some((from, _)), Some((to, piece))) => {
                move_item(&mut self.pieces, from, to, piece);
                if has_views {
                    move_item(&mut self.scene.pieces, from, to, view(piece));
                }
            }
            (Some((from, _)), None) => {
                self.pieces.remove(from);
                if has_views {
                    self.scene.pieces.remove(from);
                }
            }
            (None, Some((to, piece))) => {
                self.pieces.insert(to, piece);
                if has_views {
                    self.scene.pieces.insert(to, view(piece));
                }
            }
            (None, None) => {}
        }
    }
}

/// Takes out the item at `from` and puts `item` before the one at `to`. Only those between shift.
fn move_item<T>(items: &mut [T], from: usize, to: usize, item: T) {
    items[from] = item;
    if from < to { items[from..to].rotate_left(1) } else { items[to..=from].rotate_right(1) }
}
