//! Terms that are no pattern round the piece: they are evaluated for each row, column, glyph or
//! place that they can tell apart. None reads a set that differs from board to board, so the result
//! serves them all.

use std::rc::Rc;

use super::super::mask::{Layer, Mask, Spot, line_map};
use super::{Cases, MAX_CASES, Sight, Splitter, vars_read};
use crate::board::{Bits, Cell, CellSet, Offset};
use crate::model::{Cells, GlyphTest, Number, Reads, Scene, TermRef, Text, Truth, Value};

/// A map of more pieces takes longer to apply than the cells would one by one.
const MAX_PIECES: usize = 512;
/// A row or a column that is well beyond any board.
const FAR: i32 = 1 << 16;

/// By number, whether it follows the rows, the offsets that it sees, and the vars.
pub type Images = hashbrown::HashMap<(Number, bool, Vec<i32>, Vec<i64>), Rc<[Option<i32>]>>;

impl Splitter<'_> {
    /// The cells that a set may have, each with the mask under which it does.
    pub(super) fn spots(&mut self, term: &Cells, sight: &Sight) -> Option<Vec<(Spot, Mask)>> {
        if let Some(support) = self.support(term, sight) {
            let each = |at| Some((Spot::Near(at), self.member(term, at, sight)?));
            return support.into_iter().map(each).collect();
        }
        let parts =
            if let Cells::Intersection(parts) = term { parts } else { std::slice::from_ref(term) };
        let (at, spot) = parts.iter().enumerate().find_map(|(at, part)| {
            let Cells::At(row, column) = part else { return None };
            Some((at, self.mapped([row, column], sight)?))
        })?;
        let mut layers = [&parts[..at], &parts[at + 1..]].into_iter().flatten();
        let first = layers.next().map_or(Some(Layer::Grid), |part| self.layer(part, sight))?;
        let mut mask = self.masks.shows(first, spot);
        for part in layers {
            let shown = self.layer(part, sight).map(|layer| self.masks.shows(layer, spot))?;
            mask = self.masks.and(mask, shown);
        }
        Some(vec![(spot, mask)])
    }

    /// The cell with this row and column, if each follows that of the place.
    pub(super) fn mapped(&mut self, numbers: [&Number; 2], sight: &Sight) -> Option<Spot> {
        let size = self.model.size();
        let [rows, columns] =
            [self.images(numbers[0], true, sight)?, self.images(numbers[1], false, sight)?];
        let shift = |images: &[Option<i32>]| {
            let mut all = images.iter().zip(0..).filter_map(|(image, line)| Some((*image)? - line));
            let first = all.next()?;
            (all.all(|by| by == first) && first.abs() < FAR / 2).then_some(first)
        };
        if let (Some(row), Some(column), false) =
            (shift(&rows), shift(&columns), self.model.logic.wraps)
        {
            return Some(Spot::Near(Offset::new(row, column)));
        }
        let maps = [(rows, size.height), (columns, size.width)].map(|(images, lines)| {
            line_map(images.iter().map(|image| image.filter(|it| (0..lines as i32).contains(it))))
        });
        (maps[0].len() * maps[1].len() <= MAX_PIECES)
            .then(|| Spot::Mapped(self.masks.maps.insert_full(maps).0))
    }

    /// A number's value for each row of the place, or each column, that leaves the piece on the grid.
    fn images(
        &mut self,
        number: &Number,
        is_row: bool,
        sight: &Sight,
    ) -> Option<Rc<[Option<i32>]>> {
        let (size, geometry) = (self.model.size(), self.model.geometry());
        let names = self.names(number.as_term(), sight, &|part| match part {
            TermRef::Number(Number::RowOf(cells)) if is_row => Some(cells),
            TermRef::Number(Number::ColumnOf(cells)) if !is_row => Some(cells),
            _ => None,
        })?;
        let along = |at: &Offset| if is_row { at.row } else { at.column };
        let firsts: Vec<i32> =
            names.iter().map(|it| it.1.first().map(along)).collect::<Option<_>>()?;
        let key = (number.clone(), is_row, firsts.clone(), vars_read(number.as_term(), sight));
        if let Some(known) = self.images.get(&key) {
            return Some(Rc::clone(known));
        }
        let (lines, mut scene) = (if is_row { size.height } else { size.width }, self.stage(sight));
        let image = |line: i32| {
            for ((name, _), first) in names.iter().zip(&firsts) {
                let at = if is_row {
                    Offset::new(line + first, 0)
                } else {
                    Offset::new(0, line + first)
                };
                slot(&mut scene, name, sight).refill(&[geometry.cell(at)?]);
            }
            Some(self.evaluator.number(number, &scene).clamp((-FAR).into(), FAR.into()) as i32)
        };
        let images: Rc<[_]> = (0..lines as i32).map(image).collect();
        self.assumptions.visits += lines as usize / 16;
        self.images.insert(key, Rc::clone(&images));
        Some(images)
    }

    /// The cases of a number, or of a condition as 0 and 1, that sees only the glyph of one cell.
    pub(super) fn by_glyph(&mut self, term: TermRef, sight: &Sight) -> Option<Cases> {
        let names = self.names(term, sight, &|part| {
            if let TermRef::Text(Text::Glyphs(cells)) = part { Some(cells) } else { None }
        })?;
        let [(name, &[at])] = names[..] else { return None };
        let (board, mut scene, mut cases) = (self.model.board, self.stage(sight), Cases::new());
        let glyphs =
            self.assumptions.glyphs.get_or_insert_with(|| board.glyphs().map(Box::from).collect());
        for glyph in Some(glyphs).filter(|glyphs| glyphs.len() <= MAX_CASES)?.clone() {
            let layer = self.masks.derive(Cells::Showing(GlyphTest::Text((*glyph).into())), vec![]);
            let example = self.masks.cells(layer, &self.model).0?.first()?;
            slot(&mut scene, name, sight).refill(&[example]);
            let value = match self.evaluator.value(term, &scene) {
                Value::Number(number) => number,
                Value::Truth(holds) => holds.into(),
                Value::Cells(_) | Value::Text(_) => return None,
            };
            let shown = self.masks.has(layer, at);
            self.add_case(&mut cases, value, shown, shown);
        }
        Some(cases)
    }

    /// The mask of a condition that sees no glyph, from its value at each place.
    pub(super) fn by_place(&mut self, term: &Truth, sight: &Sight) -> Option<Mask> {
        let names = self.names(term.as_term(), sight, &|part| {
            if let TermRef::Cells(cells) = part { sight.cells(cells).map(|_| cells) } else { None }
        })?;
        let (size, geometry, mut scene) =
            (self.model.size(), self.model.geometry(), self.stage(sight));
        // Sets of cells take longer on a larger board.
        let work = size.area() as usize * (1 + size.area() as usize / 8192);
        let visits = Some(self.assumptions.visits + work).filter(|&all| all < super::MAX_VISITS)?;
        self.assumptions.visits = visits;
        let holds = |&place: &Cell| {
            for (name, cells) in &names {
                let cells = cells.iter().filter_map(|&at| geometry.beyond(place, at));
                *slot(&mut scene, name, sight) = cells.collect();
            }
            self.evaluator.holds(term, &scene)
        };
        let layer =
            Layer::Made(self.masks.made.insert_full((0..size.area()).filter(holds).collect()).0);
        Some(self.masks.has(layer, Offset::ZERO))
    }

    /// The sets of the piece and the move that a term reads, with their cells, if it reads them
    /// only in the parts that `through` knows, and nothing else but the vars.
    fn names<'t>(
        &self,
        term: TermRef<'t>,
        sight: &'t Sight,
        through: &dyn Fn(TermRef<'t>) -> Option<&'t Cells>,
    ) -> Option<Vec<(&'t Cells, &'t [Offset])>> {
        let (mut names, mut waiting) = (Vec::new(), vec![term]);
        while let Some(part) = waiting.pop() {
            if let Some(name) = through(part) {
                let is_plain = matches!(name, Cells::From | Cells::To | Cells::Entered)
                    || matches!(name, Cells::Kinds(kinds) if kinds.contains(&sight.kind));
                let entry = (name, sight.cells(name).filter(|_| is_plain)?);
                names.extend((!names.contains(&entry)).then_some(entry));
            } else if self.varies_itself(part) || !Reads::NUMBER_VARS.contains(part.reads_itself())
            {
                return None;
            } else {
                waiting.extend(part.operands());
            }
        }
        Some(names)
    }

    /// A scene with the vars, in which the piece is yet to be put.
    fn stage(&self, sight: &Sight) -> Scene<CellSet> {
        Scene {
            kinds: vec![CellSet::default(); self.model.logic.kinds.len()],
            ..sight.scene.clone()
        }
    }
}

fn slot<'s>(scene: &'s mut Scene<CellSet>, name: &Cells, sight: &Sight) -> &'s mut CellSet {
    match name {
        Cells::From => &mut scene.from,
        Cells::To => &mut scene.to,
        Cells::Entered => &mut scene.entered,
        _ => &mut scene.kinds[sight.kind],
    }
}
