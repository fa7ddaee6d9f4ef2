//! Finds the moves that the pieces and walls allow, on a board of any size. The work depends on
//! the pieces and how far they go, not on the size of the board.

use std::slice::from_ref;

use smallvec::SmallVec;

use crate::board::{Bits, Cell, Offset};
use crate::model::{Gait, Model, Placement};
use crate::search::graph::referee::Candidate;
use crate::search::graph::stride::Stride;

/// Takes the moves that are found.
pub(super) trait Taker {
    fn has(&self, piece: Placement) -> bool;
    fn take(&mut self, candidate: &Candidate);
}

/// The transitions of one rule that start from one form.
struct Bundle {
    gait: Gait,
    strides: Vec<Stride>,
}

/// A bit for each cell of the board.
struct Plane(Vec<u64>);

impl Plane {
    #[inline(always)]
    fn has(&self, cell: Cell) -> bool {
        self.0[cell as usize / 64] >> (cell % 64) & 1 == 1
    }

    #[inline(always)]
    fn toggle(&mut self, cell: Cell) {
        self.0[cell as usize / 64] ^= 1 << (cell % 64);
    }

    #[inline(always)]
    fn toggle_all(&mut self, anchor: Cell, shape: &[u32]) {
        for &by in shape {
            self.toggle(anchor.wrapping_add(by));
        }
    }

    #[inline(always)]
    fn allows(&self, stride: &Stride, origin: Cell, at: Offset) -> bool {
        stride.is_on_grid(at) && !stride.needs(origin).any(|cell| self.has(cell))
    }
}

pub(super) struct Finder<'a> {
    model: Model<'a>,
    /// For each form.
    shapes: Vec<SmallVec<[u32; 4]>>,
    leaving: Vec<Vec<Bundle>>,
    arising: Vec<Stride>,
    /// The walls, and the pieces that have been laid.
    blocked: Plane,
    /// Empty between wanders.
    wandered: Plane,
    stops: Vec<Placement>,
}

impl<'a> Finder<'a> {
    pub fn new(model: &Model<'a>) -> Self {
        let (mechanics, size) = (model.mechanics, model.size());
        let rule_of = |index: usize| mechanics.transitions[index].rule;
        let strides = |indices: &[usize]| -> Vec<_> {
            indices.iter().map(|&index| Stride::new(&mechanics.transitions[index], size)).collect()
        };
        let bundle = |indices: &[usize]| Bundle {
            gait: model.logic.moves[rule_of(indices[0])].gait(),
            strides: strides(indices),
        };
        let bundles = |all: &Vec<usize>| {
            all.chunk_by(|&a, &b| rule_of(a) == rule_of(b)).map(bundle).collect()
        };
        let shape = |form| model.cells(Placement { anchor: 0, form }).collect();
        let words = size.area().div_ceil(64) as usize;
        Self {
            model: *model,
            shapes: (0..mechanics.forms.len() as u32).map(shape).collect(),
            leaving: mechanics.leaving.iter().map(bundles).collect(),
            arising: strides(&mechanics.arising),
            blocked: Plane((0..words).map(|index| model.walls().word(index)).collect()),
            wandered: Plane(vec![0; words]),
            stops: Vec::new(),
        }
    }

    /// Lays pieces or, the second time, lifts them.
    #[inline]
    pub fn toggle(&mut self, pieces: &[Placement]) {
        for piece in pieces {
            self.blocked.toggle_all(piece.anchor, &self.shapes[piece.form as usize]);
        }
    }

    #[inline]
    pub fn is_free(&self, cell: Cell) -> bool {
        !self.blocked.has(cell)
    }

    /// Every step, slide, wander, rotation and picture, for the pieces that have been laid.
    #[inline]
    pub fn transitions(&mut self, pieces: &[Placement], taker: &mut impl Taker) {
        let size = self.model.size();
        for &piece in pieces {
            let at = size.position(piece.anchor);
            for index in 0..self.leaving[piece.form as usize].len() {
                let Bundle { gait, strides } = &self.leaving[piece.form as usize][index];
                if *gait == Gait::Step {
                    for stride in strides {
                        self.once(stride, piece, at, taker);
                    }
                } else if strides.iter().any(|stride| self.blocked.allows(stride, piece.anchor, at))
                {
                    // On its way a piece may cross the cells that it started on.
                    let wanders = *gait == Gait::Wander;
                    self.toggle(&[piece]);
                    if wanders {
                        self.wander(index, piece, taker);
                    } else {
                        self.slide(index, piece, at, taker);
                    }
                    self.toggle(&[piece]);
                }
            }
        }
        for stride in &self.arising {
            for origin in 0..size.area() {
                if self.blocked.allows(stride, origin, size.position(origin)) {
                    Self::replace(stride, origin, taker);
                }
            }
        }
    }

    #[inline(always)]
    fn once(&self, stride: &Stride, piece: Placement, at: Offset, taker: &mut impl Taker) {
        let origin = piece.anchor;
        if !self.blocked.allows(stride, origin, at) {
            return;
        }
        if stride.heading.is_some() {
            return Self::shift(stride, piece, &[stride.stepped(piece)], taker);
        }
        let lies =
            |&other: &Placement| !self.model.walls().contains(other.anchor) && taker.has(other);
        if stride.sides(origin)[0].iter().all(lies) {
            Self::replace(stride, origin, taker);
        }
    }

    #[inline]
    fn replace(stride: &Stride, origin: Cell, taker: &mut impl Taker) {
        let [removed, added] = &stride.sides(origin);
        taker.take(&Candidate {
            rule: stride.rule,
            removed,
            added,
            stood: added,
            ..Candidate::default()
        });
    }

    #[inline(always)]
    fn shift(stride: &Stride, piece: Placement, stood: &[Placement], taker: &mut impl Taker) {
        let (rule, removed, added) = (stride.rule, from_ref(&piece), &stood[stood.len() - 1..]);
        taker.take(&Candidate {
            rule,
            removed,
            added,
            stood,
            heading: stride.heading,
            ..Candidate::default()
        });
    }

    #[inline]
    fn slide(&mut self, bundle: usize, piece: Placement, start: Offset, taker: &mut impl Taker) {
        let Bundle { gait, strides } = &self.leaving[piece.form as usize][bundle];
        for stride in strides {
            let (mut now, mut at) = (piece, start);
            self.stops.clear();
            while self.blocked.allows(stride, now.anchor, at) {
                (now, at) = (stride.stepped(now), at + stride.heading.unwrap_or_default());
                self.stops.push(now);
                if *gait == Gait::Slide {
                    Self::shift(stride, piece, &self.stops, taker);
                }
            }
            if *gait != Gait::Slide && now != piece {
                Self::shift(stride, piece, &self.stops, taker);
            }
        }
    }

    /// A wander may end where it began: with `set`, that is still a move.
    #[inline]
    fn wander(&mut self, bundle: usize, piece: Placement, taker: &mut impl Taker) {
        let strides = &self.leaving[piece.form as usize][bundle].strides;
        self.stops.clear();
        let (mut from, mut done) = (Some(piece), 0);
        while let Some(now) = from {
            let at = self.model.size().position(now.anchor);
            for stride in strides {
                let next = stride.stepped(now);
                if self.blocked.allows(stride, now.anchor, at) && !self.wandered.has(next.anchor) {
                    self.wandered.toggle(next.anchor);
                    self.stops.push(next);
                    let (removed, added) = (from_ref(&piece), from_ref(&next));
                    taker.take(&Candidate {
                        rule: stride.rule,
                        removed,
                        added,
                        ..Candidate::default()
                    });
                }
            }
            from = self.stops.get(done).copied();
            done += 1;
        }
        self.stops.iter().for_each(|stop| self.wandered.toggle(stop.anchor));
    }
}
