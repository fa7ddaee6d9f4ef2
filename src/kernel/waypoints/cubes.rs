//! Turns what the grounder leaves open of one move into cubes of the word, by evaluating it.
//!
//! A term that can tell few bits apart is evaluated for each of their values. A set that is made of
//! one var by set algebra has each cell according to that cell's bit alone, so two values of the
//! var tell all of it. `None` means that there are too many cases.

use smallvec::{SmallVec, smallvec};

use super::word::{Change, Cube, Word};
use crate::board::{Bits, CellSet};
use crate::model::{Cells, Evaluator, Number, Reads, Scene, Term, TermRef, Truth, Value, VarSlot};

const VARS: Reads = Reads::NUMBER_VARS.union(Reads::CELL_VARS);
const MOST_BITS: u32 = 8;
const MOST_CASES: usize = 256;

pub type Cases<T> = SmallVec<[(Cube, T); 2]>;
/// Any of these cubes, which may overlap.
pub type Cubes = Cases<()>;

/// Each pair of cases that can arise together.
pub fn product<A: Copy, B: Copy, C>(
    a: &Cases<A>,
    b: &Cases<B>,
    join: impl Fn(A, B) -> C,
) -> Option<Cases<C>> {
    let mut all = Cases::new();
    for &(first, x) in a {
        all.extend(b.iter().filter_map(|&(second, y)| Some((first.and(second)?, join(x, y)))));
        (all.len() <= MOST_CASES).then_some(())?;
    }
    Some(all)
}

/// The one var of cells that a set is made of, if it is made so, and reads no other var.
pub fn pointwise(term: &Cells) -> Option<usize> {
    fn find(term: &Cells, var: &mut Option<usize>) -> bool {
        match term {
            Cells::Var(index) => *var.get_or_insert(*index) == *index,
            Cells::Union(parts) | Cells::Intersection(parts) | Cells::Xor(parts) => {
                parts.iter().all(|part| find(part, var))
            }
            Cells::Minus(a, b) => find(a, var) && find(b, var),
            Cells::If(test, a, b) => !test.reads().intersects(VARS) && find(a, var) && find(b, var),
            _ => !term.reads().intersects(VARS),
        }
    }
    let mut var = None;
    find(term, &mut var).then_some(var)?
}

/// The scene has the move and the piece.
pub struct Judge<'a> {
    pub evaluator: Evaluator<'a, CellSet>,
    pub scene: Scene<CellSet>,
}

impl Judge<'_> {
    /// A set with each of two values for a var.
    pub fn extremes(&mut self, term: &Cells, var: usize, values: &[CellSet; 2]) -> [CellSet; 2] {
        values.each_ref().map(|value| {
            self.scene.sets[var].clone_from(value);
            self.evaluator.cells(term, &self.scene)
        })
    }

    /// The words in which a pointwise set has the fewest cells, and how many those are. Each bit that
    /// differs from theirs adds one.
    pub fn count(&mut self, word: &Word, cells: &Cells, var: usize) -> (Cube, u32) {
        let field = &word.sets[var];
        let [without, with] = self.extremes(cells, var, &field.bounds);
        let care = field.bits_in(&without.xor(&with));
        let value = field.bits_in(&without) & care;
        (Cube { care, value }, without.count() - value.count_ones())
    }

    /// The words in which a condition has the `wanted` value.
    pub fn cubes(&mut self, word: &Word, term: &Truth, wanted: bool) -> Option<Cubes> {
        let certain = |holds: bool| if holds { smallvec![(Cube::ALL, ())] } else { Cubes::new() };
        match term {
            Truth::Not(inner) => self.cubes(word, inner, !wanted),
            Truth::All(parts) | Truth::Any(parts) => {
                let needs_all = matches!(term, Truth::All(_)) == wanted;
                let mut all = certain(needs_all);
                for part in parts {
                    let own = self.cubes(word, part, wanted)?;
                    if own == certain(!needs_all) {
                        return Some(own);
                    } else if needs_all {
                        all = product(&all, &own, |(), ()| ())?;
                    } else {
                        all.extend(own);
                    }
                }
                Some(all)
            }
            Truth::Within(Number::Count(cells), low, high) if let Some(var) = pointwise(cells) => {
                let (fewest @ Cube { care, .. }, sure) = self.count(word, cells, var);
                let (most, bits) = (Cube { care, value: fewest.value ^ care }, care.count_ones());
                let passes = |count: u32| (*low..=*high).contains(&(sure + count).into()) == wanted;
                let others = |Cube { value, .. }| {
                    let each = (0..u64::BITS).map(|bit| 1 << bit).filter(|bit| care & bit != 0);
                    Some(each.map(|bit| (Cube { care: bit, value: !value & bit }, ())).collect())
                };
                match (
                    (1..bits).filter(|&count| passes(count)).count() as u32,
                    passes(0),
                    passes(bits),
                ) {
                    (0, first, last) if bits > 1 || first != last => {
                        let ends = [(fewest, first), (most, last)].into_iter();
                        Some(ends.filter(|end| end.1).map(|end| (end.0, ())).collect())
                    }
                    (0, holds, _) => Some(certain(holds)),
                    (inner, true, true) if inner == bits - 1 => Some(certain(true)),
                    (inner, false, true) if inner == bits - 1 => others(fewest),
                    (inner, true, false) if inner == bits - 1 => others(most),
                    _ => self.listed(word, term, wanted),
                }
            }
            _ => self.listed(word, term, wanted),
        }
    }

    fn listed(&mut self, word: &Word, term: &Truth, wanted: bool) -> Option<Cubes> {
        let values = self.values(word, term.as_term())?;
        Some(
            values
                .into_iter()
                .filter(|it| it.1 == i64::from(wanted))
                .map(|it| (it.0, ()))
                .collect(),
        )
    }

    /// The values of a number, or of a condition as 0 and 1.
    pub fn values(&mut self, word: &Word, term: TermRef) -> Option<Cases<i64>> {
        let care =
            Some(self.bits_read(word, term)).filter(|bits| bits.count_ones() <= MOST_BITS)?;
        let (mut cases, mut value, reads) = (Cases::new(), 0u64, term.reads());
        loop {
            let exists = |field: &super::word::Field| field.bits_of(field.number(value)).is_some();
            if word.numbers.iter().all(exists) {
                self.scene.numbers.clear();
                self.scene.numbers.extend(word.numbers.iter().map(|field| field.number(value)));
                if reads.contains(Reads::CELL_VARS) {
                    self.scene.sets = word.sets.iter().map(|field| field.set(value)).collect();
                }
                cases.push((
                    Cube { care, value },
                    match self.evaluator.value(term, &self.scene) {
                        Value::Number(number) => number,
                        Value::Truth(holds) => holds.into(),
                        Value::Cells(_) | Value::Text(_) => return None,
                    },
                ));
            }
            value = value.wrapping_sub(care) & care;
            if value == 0 {
                let is_constant = cases.iter().all(|case| case.1 == cases[0].1);
                return Some(if is_constant { smallvec![(Cube::ALL, cases[0].1)] } else { cases });
            }
        }
    }

    fn bits_read(&mut self, word: &Word, term: TermRef) -> u64 {
        if let TermRef::Number(&Number::Var(at)) | TermRef::Truth(&Truth::Var(at)) = term {
            word.numbers[at].mask
        } else if let TermRef::Cells(cells) = term
            && !term.reads().contains(Reads::PIECES)
            && let Some(var) = pointwise(cells)
        {
            let [without, with] = self.extremes(cells, var, &word.sets[var].bounds);
            word.sets[var].bits_in(&without.xor(&with))
        } else {
            term.operands().into_iter().fold(0, |bits, part| bits | self.bits_read(word, part))
        }
    }

    /// What an assignment does. It has no case in which the value is out of range.
    pub fn assignment(
        &mut self,
        word: &Word,
        slot: VarSlot,
        value: &Term,
    ) -> Option<Cases<Change>> {
        match (slot, value) {
            (VarSlot::Cells { index }, Term::Cells(cells)) => {
                let field = &word.sets[index];
                let [without, with] =
                    self.extremes(cells, index, &field.bounds).map(|set| field.bits_in(&set));
                Some(smallvec![(
                    Cube::ALL,
                    Change { keep: !field.mask | (without ^ with), flip: without }
                )])
            }
            (VarSlot::Number { index, .. } | VarSlot::Truth { index }, _) => {
                let (field, values) = (&word.numbers[index], self.values(word, value.as_term())?);
                let change = |&(cube, number): &(Cube, i64)| {
                    let flip = field.bits_of(number)?;
                    // Changes that toggle the same bits are then one.
                    let toggled = Change { keep: !0, flip: flip ^ (cube.value & field.mask) };
                    Some((
                        cube,
                        if cube.care & field.mask == 0 {
                            Change { keep: !field.mask, flip }
                        } else {
                            toggled
                        },
                    ))
                };
                let cases: Cases<Change> = values.iter().filter_map(change).collect();
                let is_one =
                    cases.len() == values.len() && cases.iter().all(|case| case.1 == cases[0].1);
                Some(if is_one { smallvec![(Cube::ALL, cases[0].1)] } else { cases })
            }
            (VarSlot::Cells { .. }, _) => None,
        }
    }
}
