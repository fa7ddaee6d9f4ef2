//! Where each part of a state lies in its key. Two states are the same exactly if their keys are.

use std::sync::{Mutex, MutexGuard, PoisonError};

use indexmap::IndexSet;
use smallvec::SmallVec;

use crate::board::{Bits, Cell, CellSet, Numbering};
use crate::model::{Model, Placement, Placements, State, Value, Vars};
use crate::search::tuning::Tuning;
use crate::task::ground::{Operator, Possible};
use crate::task::population::Population;

/// Some bits within one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    pub mask: u64,
}

impl Field {
    #[inline(always)]
    pub fn get(self, key: &[u64]) -> u64 {
        key[self.word] >> self.shift & self.mask
    }

    #[inline(always)]
    pub fn set(self, key: &mut [u64], value: u64) {
        key[self.word] = key[self.word] & !(self.mask << self.shift) | value << self.shift;
    }
}

/// How a set of cells is kept.
#[derive(Debug)]
pub enum Encoding {
    /// A bit for each cell of the domain, from this bit of the key on.
    Plane(usize),
    /// The members' ranks in order, each plus `base`. If that is 1, a slot of 0 is vacant.
    List { slots: Vec<Field>, base: u64 },
    /// An index into the pool.
    Pooled(Field),
}

/// The anchors of a form, the cells of a var, or the trail.
pub struct SetLayout {
    pub domain: Numbering,
    pub encoding: Encoding,
}

impl SetLayout {
    /// The fields, of at most so many bits, into which a plane is cut, each with its first rank.
    pub fn chunks(&self, first: usize, bits: usize) -> impl Iterator<Item = (Field, usize)> {
        let (mut at, end) = (first, first + self.domain.len());
        std::iter::from_fn(move || {
            let length = bits.min(64 - at % 64).min(end - at);
            let field =
                Field { word: at / 64, shift: at as u32 % 64, mask: mask_of(length as u32) };
            at += length;
            (length > 0).then_some((field, at - length - first))
        })
    }
}

fn mask_of(bits: u32) -> u64 {
    !u64::MAX.unbounded_shl(bits)
}

pub struct Layout {
    pub width: usize,
    pub forms: Vec<SetLayout>,
    /// The vars of cells, and last the trail.
    pub sets: Vec<SetLayout>,
    /// Each holds its var less this, the least value.
    pub numbers: Vec<(Field, i64)>,
    /// An index into the pool.
    pub spelled: Option<Field>,
    /// The texts, and the sets that are too large for a key.
    pool: Mutex<IndexSet<Value, foldhash::fast::FixedState>>,
}

impl Layout {
    pub fn new(
        model: &Model,
        possible: &Possible,
        population: &Population,
        tuning: &Tuning,
    ) -> Self {
        let mut used = 0usize;
        let mut field = |greatest: u64| {
            let bits = (64 - greatest.leading_zeros()) as usize;
            used = if used % 64 + bits > 64 { used.next_multiple_of(64) } else { used } + bits;
            let first = if bits == 0 { 0 } else { used - bits };
            Field { word: first / 64, shift: first as u32 % 64, mask: mask_of(bits as u32) }
        };
        let mut lay = |cells: &CellSet, least: u32, most: u32| {
            let (domain, base) =
                (Numbering::new(cells, model.size().area()), u64::from(least < most));
            let greatest = (domain.len() as u64 + base).saturating_sub(1);
            let listed = u64::from(most) * u64::from(64 - greatest.leading_zeros());
            let is_few =
                most <= 1 || domain.len() as u64 > (2 * listed).max(tuning.plane_cells.into());
            let encoding = if is_few {
                Encoding::List { slots: (0..most).map(|_| field(greatest)).collect(), base }
            } else if most == u32::MAX && domain.len() > tuning.unpooled_cells as usize {
                Encoding::Pooled(field(u32::MAX.into()))
            } else {
                Encoding::Plane(0)
            };
            SetLayout { domain, encoding }
        };
        let forms = possible.anchors.iter().zip(&population.forms);
        let mut forms: Vec<_> =
            forms.map(|(cells, count)| lay(cells, *count.start(), *count.end())).collect();
        let sets = possible.sets.iter().chain([&possible.trail]);
        let mut sets: Vec<_> = sets.map(|cells| lay(cells, 0, u32::MAX)).collect();
        let ranges = model.logic.vars.iter().filter_map(|var| var.slot.range());
        let numbers = ranges.map(|(low, high)| (field(high.abs_diff(low)), low)).collect();
        let spelled = model.logic.tracks.spelled.map(|_| field(u32::MAX.into()));
        for set in forms.iter_mut().chain(&mut sets) {
            if let Encoding::Plane(first) = &mut set.encoding {
                (*first, used) = (used, used + set.domain.len());
            }
        }
        Self {
            width: used.div_ceil(64).max(1),
            forms,
            sets,
            numbers,
            spelled,
            pool: Mutex::default(),
        }
    }

    pub fn trail(&self) -> &SetLayout {
        &self.sets[self.sets.len() - 1]
    }

    /// Whether every operator toggles the same bits, whatever the state, before its assignments.
    pub fn is_linear(&self) -> bool {
        self.forms.iter().chain(&self.sets).all(|set| match &set.encoding {
            Encoding::Plane(_) => true,
            Encoding::List { slots, .. } => slots.len() <= 1,
            Encoding::Pooled(_) => false,
        })
    }

    pub fn has_place_for(&self, piece: Placement) -> bool {
        self.forms[piece.form as usize].domain.contains(piece.anchor)
    }

    fn pool(&self) -> MutexGuard<'_, IndexSet<Value, foldhash::fast::FixedState>> {
        self.pool.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Visits the ranks of a set's cells, in order.
    #[inline(always)]
    pub fn for_each_rank(&self, set: &SetLayout, key: &[u64], mut visit: impl FnMut(usize)) {
        match &set.encoding {
            &Encoding::Plane(first) => {
                for (field, rank) in set.chunks(first, 64) {
                    let mut bits = field.get(key);
                    while bits != 0 {
                        visit(rank + bits.trailing_zeros() as usize);
                        bits &= bits - 1;
                    }
                }
            }
            Encoding::List { slots, base } => {
                for slot in slots {
                    slot.get(key)
                        .checked_sub(*base)
                        .into_iter()
                        .for_each(|rank| visit(rank as usize));
                }
            }
            Encoding::Pooled(_) => {
                self.read(set, key).cells().for_each(|cell| visit(set.domain.rank(cell)));
            }
        }
    }

    pub fn read(&self, set: &SetLayout, key: &[u64]) -> CellSet {
        let mut cells = CellSet::default();
        match set.encoding {
            Encoding::Pooled(field) => match &self.pool()[field.get(key) as usize] {
                Value::Cells(pooled) => cells.clone_from(pooled),
                _ => unreachable!("a set is pooled as a set"),
            },
            _ => self.for_each_rank(set, key, |rank| cells.insert(set.domain.cell(rank))),
        }
        cells
    }

    /// The cells come in order.
    pub fn write(&self, set: &SetLayout, key: &mut [u64], cells: impl Iterator<Item = Cell>) {
        match &set.encoding {
            &Encoding::Plane(first) => {
                set.chunks(first, 64).for_each(|(field, _)| field.set(key, 0));
                cells.for_each(|cell| toggle(set, key, cell));
            }
            Encoding::List { slots, base } => {
                let mut codes = cells.map(|cell| set.domain.rank(cell) as u64 + base);
                for slot in slots {
                    slot.set(key, codes.next().unwrap_or(0));
                }
            }
            Encoding::Pooled(field) => self.intern(*field, key, Value::Cells(cells.collect())),
        }
    }

    fn intern(&self, field: Field, key: &mut [u64], value: Value) {
        field.set(key, self.pool().insert_full(value).0 as u64);
    }

    pub fn spelled(&self, key: &[u64]) -> String {
        match self.spelled.map(|field| self.pool()[field.get(key) as usize].clone()) {
            Some(Value::Text(text)) => text,
            _ => String::new(),
        }
    }

    pub fn write_spelled(&self, key: &mut [u64], text: String) {
        self.spelled
            .into_iter()
            .zip([text])
            .for_each(|(field, text)| self.intern(field, key, Value::Text(text)));
    }

    /// The same as [`Self::apply`], if the layout is linear.
    #[inline]
    pub fn toggle_bits(&self, operator: &Operator, key: &mut [u64]) {
        for piece in operator.removed.iter().chain(&operator.added) {
            toggle(&self.forms[piece.form as usize], key, piece.anchor);
        }
        for (set, cells) in &operator.flips {
            cells.cells().for_each(|cell| toggle(&self.sets[*set], key, cell));
        }
    }

    /// Moves an operator's pieces and toggles its flips.
    pub fn apply(&self, operator: &Operator, key: &mut [u64]) {
        let pieces = || operator.removed.iter().chain(&operator.added);
        for (index, piece) in pieces().enumerate() {
            if pieces().take(index).all(|earlier| earlier.form != piece.form) {
                let alike = pieces().filter(|other| other.form == piece.form);
                self.toggle_all(
                    &self.forms[piece.form as usize],
                    key,
                    alike.map(|piece| piece.anchor),
                );
            }
        }
        for (set, cells) in &operator.flips {
            self.toggle_all(&self.sets[*set], key, cells.cells());
        }
    }

    fn toggle_all(&self, set: &SetLayout, key: &mut [u64], cells: impl Iterator<Item = Cell>) {
        if matches!(&set.encoding, Encoding::Plane(_))
            || matches!(&set.encoding, Encoding::List { slots, .. } if slots.len() == 1)
        {
            return cells.for_each(|cell| toggle(set, key, cell));
        }
        let mut members = SmallVec::<[Cell; 16]>::new();
        self.for_each_rank(set, key, |rank| members.push(set.domain.cell(rank)));
        for cell in cells {
            match members.binary_search(&cell) {
                Ok(index) => _ = members.remove(index),
                Err(index) => members.insert(index, cell),
            }
        }
        self.write(set, key, members.into_iter());
    }

    /// Adds the pieces of a state, form by form.
    #[inline]
    pub fn pieces(&self, key: &[u64], pieces: &mut impl Extend<Placement>) {
        for (set, form) in self.forms.iter().zip(0..) {
            let piece = |rank| Placement { anchor: set.domain.cell(rank), form };
            self.for_each_rank(set, key, |rank| pieces.extend([piece(rank)]));
        }
    }

    pub fn pack(&self, state: &State) -> Vec<u64> {
        let (mut key, mut pieces) = (vec![0; self.width], state.pieces.clone());
        pieces.sort_by_key(|piece| piece.form);
        let mut pieces = pieces.iter().peekable();
        for (set, form) in self.forms.iter().zip(0..) {
            let own =
                std::iter::from_fn(|| Some(pieces.next_if(|piece| piece.form == form)?.anchor));
            self.write(set, &mut key, own);
        }
        for (set, cells) in self.sets.iter().zip(state.vars.sets.iter().chain([&state.trail])) {
            self.write(set, &mut key, cells.cells());
        }
        for (&(field, low), value) in self.numbers.iter().zip(&state.vars.numbers) {
            field.set(&mut key, value.abs_diff(low));
        }
        self.write_spelled(&mut key, state.spelled.clone());
        key
    }

    pub fn unpack(&self, key: &[u64]) -> State {
        let mut pieces = Placements::new();
        self.pieces(key, &mut pieces);
        pieces.sort_unstable();
        let mut sets: Vec<_> = self.sets.iter().map(|set| self.read(set, key)).collect();
        let trail = sets.pop().unwrap_or_default();
        let numbers =
            self.numbers.iter().map(|(field, low)| low.wrapping_add_unsigned(field.get(key)));
        State {
            pieces,
            vars: Vars { numbers: numbers.collect(), sets },
            trail,
            spelled: self.spelled(key),
            marks: crate::model::Marks::default(),
        }
    }
}

/// Adds a cell to a plane or a list of one, or takes it away.
#[inline]
pub fn toggle(set: &SetLayout, key: &mut [u64], cell: Cell) {
    let rank = set.domain.rank(cell);
    match &set.encoding {
        Encoding::Plane(first) => key[(first + rank) / 64] ^= 1 << ((first + rank) % 64),
        Encoding::List { slots, base } => {
            key[slots[0].word] ^= (rank as u64 + base) << slots[0].shift;
        }
        Encoding::Pooled(_) => unreachable!("a pooled set has no bit for a cell"),
    }
}
