//! Filling in the marks by hand.

use std::collections::BTreeMap;

use super::{Key, cycled};
use crate::board::{Bits, Offset};
use crate::diagnostic::printable;
use crate::model::{MarkId, Marks, Model, Place, Sort};
use crate::report::figure::{Figure, Flag, Pen};

type Entries = BTreeMap<(MarkId, Place), i64>;

/// What has been written so far, and where the next number goes.
pub struct Pencil {
    /// The givens are among them.
    entries: Entries,
    givens: Entries,
    /// Each place that was changed, with what it held before.
    earlier: Vec<((MarkId, Place), Option<i64>)>,
    pub mark: MarkId,
    /// A midpoint, which between links or borders may be that of no place.
    pub cursor: Offset,
    /// What the next key goes on from: the digits just typed, or a hinted number.
    typed: Option<i64>,
    hinted: Option<i64>,
}

impl Pencil {
    pub fn new(model: &Model, figure: &Figure) -> Self {
        let mut givens = Entries::new();
        if let Some(mark) = figure.pens.iter().position(|&pen| pen == Pen::Numeral) {
            let given = |cell: Place| {
                Some(((mark, cell), figure.squares[cell as usize].given.parse().ok()?))
            };
            givens.extend(model.places(mark).cells().filter_map(given));
        }
        let (entries, (earlier, mark, cursor, typed, hinted)) =
            (givens.clone(), Default::default());
        let mut pencil = Self { entries, givens, earlier, mark, cursor, typed, hinted };
        pencil.take_up(model, 0);
        pencil
    }

    /// How many places the player has filled.
    pub fn count(&self) -> usize {
        self.entries.len() - self.givens.len()
    }

    pub fn entries(&self) -> Vec<(MarkId, Place, i64)> {
        self.entries.iter().map(|(&(mark, place), &number)| (mark, place, number)).collect()
    }

    /// A place that is left empty holds 0, unless it waits for a numeral: then there are none.
    pub fn marks(&self, model: &Model, figure: &Figure) -> Option<Marks> {
        let mut is_whole = true;
        let marks = Marks::new(model, |mark, place| {
            let entry = self.entries.get(&(mark, place));
            is_whole &= entry.is_some() || figure.pens[mark] != Pen::Numeral;
            entry.copied().unwrap_or(0)
        });
        (is_whole && model.allows(&marks)).then_some(marks)
    }

    pub fn write_on(&self, model: &Model, figure: &mut Figure) {
        for (&(mark, place), &number) in &self.entries {
            figure.write(mark, place, number);
            if number == 0 && figure.pens[mark] != Pen::Numeral {
                let at = model.logic.marks[mark].sort.midpoint(model.size(), place);
                figure.flags.insert(at, Flag::Empty);
            }
        }
    }

    /// Says whether the marks changed, or why they could not.
    pub fn press(&mut self, key: Key, model: &Model, figure: &Figure) -> Result<bool, String> {
        let (mark, size) = (&model.logic.marks[self.mark], model.size());
        let (range, typed, hinted) = (mark.low..=mark.high, self.typed.take(), self.hinted.take());
        let place = self.place(model);
        let now = place.and_then(|place| self.entries.get(&(self.mark, place))).copied();
        let number = match key {
            Key::Arrow(by) => {
                let next = self.cursor + if mark.sort == Sort::Cells { by + by } else { by };
                let is_within = |at: i32, side: u32| (0..=2 * side as i32).contains(&at);
                if is_within(next.row, size.height) && is_within(next.column, size.width) {
                    self.cursor = next;
                }
                return Ok(false);
            }
            Key::Tab | Key::BackTab => {
                self.take_up(model, cycled(self.mark, model.logic.marks.len(), key == Key::Tab));
                return Ok(false);
            }
            Key::Enter => hinted.or_else(|| {
                let skips_zero = figure.pens[self.mark] != Pen::Numeral;
                let next = now.map_or(Some(mark.low), |now| now.checked_add(1))?;
                Some(next + i64::from(next == 0 && skips_zero)).filter(|it| range.contains(it))
            }),
            Key::Character('.') => None,
            Key::Character('x') => Some(0),
            Key::Character(key) if let Some(digit) = key.to_digit(10) => {
                let longer = typed.and_then(|it| it.checked_mul(10)?.checked_add(digit.into()));
                self.typed = longer.filter(|it| *it <= mark.high).or(Some(digit.into()));
                self.typed
            }
            Key::Character(_) => return Ok(false),
        };
        let name = printable(&mark.name);
        let place = (self.mark, place.ok_or_else(|| format!("`{name}` has no place here."))?);
        if self.givens.contains_key(&place) {
            return Err("That is given.".into());
        } else if number.is_some_and(|number| !range.contains(&number)) {
            return Err(format!("`{name}` is from {} to {}.", mark.low, mark.high));
        }
        self.earlier.push((place, now));
        self.set(place, number);
        Ok(true)
    }

    pub fn undo(&mut self) -> bool {
        (self.typed, self.hinted) = (None, None);
        self.earlier.pop().map(|(place, number)| self.set(place, number)).is_some()
    }

    /// Goes to the first empty place on which a solution has something to write, and says what.
    pub fn hint(&mut self, model: &Model, figure: &Figure, solution: &Marks) -> Option<String> {
        let (mark, place) = (0..figure.pens.len()).find_map(|mark| {
            let is_missing = |&place: &Place| {
                let shows = solution.get(mark, place) != 0 || figure.pens[mark] == Pen::Numeral;
                shows && !self.entries.contains_key(&(mark, place))
            };
            Some((mark, model.places(mark).cells().find(is_missing)?))
        })?;
        let (written, number) = (&model.logic.marks[mark], solution.get(mark, place));
        (self.mark, self.hinted) = (mark, Some(number));
        self.cursor = written.sort.midpoint(model.size(), place);
        Some(format!("Hint: `{}` is {number} here. Enter writes it.", printable(&written.name)))
    }

    fn set(&mut self, place: (MarkId, Place), number: Option<i64>) {
        match number {
            Some(number) => self.entries.insert(place, number),
            None => self.entries.remove(&place),
        };
    }

    fn place(&self, model: &Model) -> Option<Place> {
        let sort = model.logic.marks[self.mark].sort;
        model.places(self.mark).cells().find(|&it| sort.midpoint(model.size(), it) == self.cursor)
    }

    /// Turns to a mark, and to the nearest of its places.
    fn take_up(&mut self, model: &Model, mark: MarkId) {
        let (sort, places) = (model.logic.marks[mark].sort, model.places(mark));
        let distance =
            |at: &Offset| (at.row - self.cursor.row).abs() + (at.column - self.cursor.column).abs();
        let nearest = places.cells().map(|it| sort.midpoint(model.size(), it)).min_by_key(distance);
        (self.mark, self.cursor) = (mark, nearest.unwrap_or(Offset::new(1, 1)));
    }
}
