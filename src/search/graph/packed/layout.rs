//! Where each part of a state lies in its words.
//!
//! The pieces of a kind are a sorted list or, if that is longer, a bit for each placement. Either
//! way interchangeable pieces leave no trace of their order, so a state has one packing.

use std::ops::Range;

use crate::board::{Bits, Cell};
use crate::model::{FormId, KindId, Model, Part, Placement, State};
use crate::search::graph::numbering::{Numbering, possible_cells};

/// Some bits of one word.
#[derive(Clone, Copy)]
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
}

impl Field {
    #[inline(always)]
    fn get(self, key: &[u64]) -> u64 {
        key[self.word] >> self.shift & self.mask
    }

    #[inline(always)]
    fn set(self, key: &mut [u64], value: u64) {
        key[self.word] = key[self.word] & !(self.mask << self.shift) | value << self.shift;
    }
}

/// The codes of the pieces of one kind, the greatest first, and then zeros.
struct List {
    slots: Vec<Field>,
    forms: Vec<FormId>,
    form_bits: u32,
}

#[derive(Clone, Copy)]
enum Home {
    /// The list, and the form's index among its forms.
    Listed(usize, u64),
    /// The first of the form's bits.
    Plane(usize),
}

pub(super) struct Layout {
    bits: usize,
    anchors: Numbering,
    lists: Vec<List>,
    /// For each form.
    homes: Vec<Home>,
    /// Each with the var's least value.
    numbers: Vec<(Field, i64)>,
    /// The vars that hold cells and then the trail, if it is tracked, each with its first bit.
    sets: Vec<(usize, Numbering)>,
    tracks_trail: bool,
}

impl Layout {
    pub fn new(model: &Model) -> Self {
        let (logic, size) = (model.logic, model.size());
        let mut layout = Self {
            bits: 0,
            anchors: Numbering::new(&size.everywhere().minus(model.walls()), size.area()),
            lists: Vec::new(),
            homes: vec![Home::Plane(0); model.mechanics.forms.len()],
            numbers: Vec::new(),
            sets: Vec::new(),
            tracks_trail: logic.tracks.trail,
        };
        let mut forms = vec![Vec::new(); logic.kinds.len()];
        model.mechanics.forms.iter().zip(0..).for_each(|(form, id)| forms[form.kind].push(id));
        for (forms, most) in forms.into_iter().zip(most_pieces(model)) {
            layout.house(forms, most);
        }
        for var in &logic.vars {
            let Some((low, high)) = var.slot.range() else { continue };
            let field = layout.field(bits_for(high.abs_diff(low)));
            layout.numbers.push((field, low));
        }
        for set in
            possible_cells(model).into_iter().chain(logic.tracks.trail.then(|| size.everywhere()))
        {
            let numbering = Numbering::new(&set, size.area());
            layout.bits += numbering.len();
            layout.sets.push((layout.bits - numbering.len(), numbering));
        }
        layout
    }

    fn house(&mut self, forms: Vec<FormId>, most: usize) {
        let form_bits = bits_for(forms.len().saturating_sub(1) as u64);
        let code_bits = bits_for((self.anchors.len() as u64) << form_bits);
        if most.saturating_mul(code_bits as usize) >= forms.len() * self.anchors.len() {
            for form in forms {
                self.homes[form as usize] = Home::Plane(self.bits);
                self.bits += self.anchors.len();
            }
            return;
        }
        for (&form, index) in forms.iter().zip(0..) {
            self.homes[form as usize] = Home::Listed(self.lists.len(), index);
        }
        let slots = (0..most).map(|_| self.field(code_bits)).collect();
        self.lists.push(List { slots, forms, form_bits });
    }

    fn field(&mut self, bits: u32) -> Field {
        let bits = bits.max(1);
        if self.bits % 64 + bits as usize > 64 {
            self.bits = self.bits.next_multiple_of(64);
        }
        let field =
            Field { word: self.bits / 64, shift: self.bits as u32 % 64, mask: !0 >> (64 - bits) };
        self.bits += bits as usize;
        field
    }

    pub fn width(&self) -> usize {
        self.bits.div_ceil(64).max(1)
    }

    pub fn set_count(&self) -> usize {
        self.sets.len()
    }

    #[inline(always)]
    fn code(&self, list: usize, index: u64, anchor: Cell) -> u64 {
        ((self.anchors.rank(anchor) as u64) << self.lists[list].form_bits | index) + 1
    }

    /// Takes some pieces out and puts others in.
    #[inline]
    pub fn replace(&self, key: &mut [u64], removed: &[Placement], added: &[Placement]) {
        if let ([from], [to]) = (removed, added)
            && from.form == to.form
            && let Home::Listed(list, index) = self.homes[from.form as usize]
        {
            let (old, new) =
                (self.code(list, index, from.anchor), self.code(list, index, to.anchor));
            return self.lists[list].replace(key, old, new);
        }
        for &piece in removed {
            self.put(key, piece, false);
        }
        for &piece in added {
            self.put(key, piece, true);
        }
    }

    #[inline(always)]
    fn put(&self, key: &mut [u64], piece: Placement, comes: bool) {
        match self.homes[piece.form as usize] {
            Home::Plane(first) => toggle(key, first + self.anchors.rank(piece.anchor)),
            Home::Listed(list, index) => {
                let code = self.code(list, index, piece.anchor);
                let (old, new) = if comes { (0, code) } else { (code, 0) };
                self.lists[list].replace(key, old, new);
            }
        }
    }

    /// The piece's anchor must be no wall.
    #[inline]
    pub fn has(&self, key: &[u64], piece: Placement) -> bool {
        match self.homes[piece.form as usize] {
            Home::Plane(first) => {
                let bit = first + self.anchors.rank(piece.anchor);
                key[bit / 64] >> (bit % 64) & 1 == 1
            }
            Home::Listed(list, index) => {
                let code = self.code(list, index, piece.anchor);
                self.lists[list].slots.iter().any(|slot| slot.get(key) == code)
            }
        }
    }

    #[inline]
    pub fn pieces(&self, key: &[u64], pieces: &mut Vec<Placement>) {
        pieces.clear();
        for List { slots, forms, form_bits } in &self.lists {
            for code in slots.iter().map_while(|slot| slot.get(key).checked_sub(1)) {
                let anchor = self.anchors.cell((code >> form_bits) as usize);
                pieces
                    .push(Placement { anchor, form: forms[(code & !(!0 << form_bits)) as usize] });
            }
        }
        for (home, form) in self.homes.iter().zip(0..) {
            if let Home::Plane(first) = *home {
                for_each_one(key, first..first + self.anchors.len(), |rank| {
                    pieces.push(Placement { anchor: self.anchors.cell(rank), form });
                });
            }
        }
    }

    #[inline]
    pub fn numbers(&self, key: &[u64]) -> impl Iterator<Item = i64> {
        self.numbers.iter().map(|(field, low)| low.wrapping_add_unsigned(field.get(key)))
    }

    #[inline]
    pub fn set_number(&self, key: &mut [u64], index: usize, value: i64) {
        let (field, low) = self.numbers[index];
        field.set(key, value.abs_diff(low));
    }

    #[inline]
    pub fn cells(&self, key: &[u64], set: usize, cells: &mut Vec<Cell>) {
        let (first, numbering) = &self.sets[set];
        cells.clear();
        for_each_one(key, *first..first + numbering.len(), |rank| cells.push(numbering.cell(rank)));
    }

    #[inline]
    pub fn toggle_cell(&self, key: &mut [u64], set: usize, cell: Cell) {
        let (first, numbering) = &self.sets[set];
        toggle(key, first + numbering.rank(cell));
    }

    pub fn pack(&self, state: &State) -> Vec<u64> {
        let mut key = vec![0; self.width()];
        self.replace(&mut key, &[], &state.pieces);
        for (index, &value) in state.vars.numbers.iter().enumerate() {
            self.set_number(&mut key, index, value);
        }
        for (set, cells) in state.vars.sets.iter().chain([&state.trail]).enumerate() {
            cells.cells().for_each(|cell| self.toggle_cell(&mut key, set, cell));
        }
        key
    }

    pub fn unpack(&self, key: &[u64]) -> State {
        let (mut state, mut pieces, mut cells) = (State::default(), Vec::new(), Vec::new());
        self.pieces(key, &mut pieces);
        pieces.sort_unstable();
        state.pieces = pieces.into();
        state.vars.numbers.extend(self.numbers(key));
        for set in 0..self.sets.len() {
            self.cells(key, set, &mut cells);
            state.vars.sets.push(cells.iter().copied().collect());
        }
        state.trail = state.vars.sets.pop_if(|_| self.tracks_trail).unwrap_or_default();
        state
    }
}

impl List {
    /// `old` must be there.
    #[inline(always)]
    fn replace(&self, key: &mut [u64], old: u64, new: u64) {
        let slots = &self.slots[..];
        let mut at = 0;
        if slots.len() > 1 {
            at = slots.iter().map(|slot| usize::from(slot.get(key) > old)).sum();
            while at > 0 && slots[at - 1].get(key) < new {
                slots[at].set(key, slots[at - 1].get(key));
                at -= 1;
            }
            while at + 1 < slots.len() && slots[at + 1].get(key) > new {
                slots[at].set(key, slots[at + 1].get(key));
                at += 1;
            }
        }
        slots[at].set(key, new);
    }
}

fn bits_for(greatest: u64) -> u32 {
    64 - greatest.leading_zeros()
}

#[inline(always)]
fn toggle(key: &mut [u64], bit: usize) {
    key[bit / 64] ^= 1 << (bit % 64);
}

/// Visits the set bits of a range, numbered from its start.
#[inline(always)]
fn for_each_one(key: &[u64], bits: Range<usize>, mut visit: impl FnMut(usize)) {
    let mut at = bits.start;
    while at < bits.end {
        let len = (64 - at % 64).min(bits.end - at);
        let mut word = key[at / 64] >> (at % 64) & !0 >> (64 - len);
        while word != 0 {
            visit(at - bits.start + word.trailing_zeros() as usize);
            word &= word - 1;
        }
        at += len;
    }
}

/// For each kind, a number of pieces that no state exceeds.
pub(in crate::search::graph) fn most_pieces(model: &Model) -> Vec<usize> {
    let Model { logic, mechanics, .. } = model;
    let mut most = vec![0usize; logic.kinds.len()];
    model.pieces.iter().for_each(|&piece| most[model.kind(piece)] += 1);
    for supply in &logic.supplies {
        most[supply.kind] = most[supply.kind].saturating_add(supply.most as usize);
    }
    let grows = mechanics.transitions.iter().any(|change| change.adds.len() > change.removes.len());
    let all =
        if grows { usize::MAX } else { most.iter().fold(0, |all, &one| one.saturating_add(all)) };
    let kind_of = |part: &Part| mechanics.form(part.form).kind;
    let count =
        |parts: &[Part], kind: KindId| parts.iter().filter(|part| kind_of(part) == kind).count();
    for change in &mechanics.transitions {
        for kind in change.adds.iter().map(kind_of) {
            if count(&change.adds, kind) > count(&change.removes, kind) {
                most[kind] = all;
            }
        }
    }
    most
}
