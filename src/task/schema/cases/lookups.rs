//! Terms that are no pattern round the piece: they are evaluated for each row, column, glyph or
//! place that they can tell apart. None reads a set that differs from board to board, so the result
//! serves them all.

use super::super::mask::{Layer, Mask, Spot, line_map};
use super::{Cases, MAX_CASES, Sight, Splitter};
use crate::board::{Bits, Cell, CellSet, Offset};
use crate::model::{Cells, GlyphTest, Number, Reads, Scene, TermRef, Text, Truth, Value};

/// A map of more pieces takes longer to apply than the cells would one by one.
const MAX_PIECES: usize = 512;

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
    fn mapped(&mut self, numbers: [&Number; 2], sight: &Sight) -> Option<Spot> {
        let (size, geometry) = (self.model.size(), self.model.geometry());
        let maps = [true, false].map(|is_row| {
            let number = numbers[usize::from(!is_row)];
            let names = self.names(number.as_term(), sight, &|part| match part {
                TermRef::Number(Number::RowOf(cells)) if is_row => Some(cells),
                TermRef::Number(Number::ColumnOf(cells)) if !is_row => Some(cells),
                _ => None,
            })?;
            let (lines, mut scene) =
                (if is_row { size.height } else { size.width }, self.stage(sight));
            let image = |line: i32| {
                for (name, cells) in &names {
                    let at = *cells.first()?;
                    let at = if is_row { (line + at.row, 0) } else { (0, line + at.column) };
                    let cell = geometry.cell(Offset::new(at.0, at.1))?;
                    slot(&mut scene, name, sight).refill(&[cell]);
                }
                let image = self.evaluator.number(number, &scene);
                (0..lines.into()).contains(&image).then_some(image as i32)
            };
            names.iter().all(|it| !it.1.is_empty()).then(|| line_map((0..lines as i32).map(image)))
        });
        self.assumptions.visits += (size.height + size.width) as usize / 16;
        let [Some(rows), Some(columns)] = maps else { return None };
        (rows.len() * columns.len() <= MAX_PIECES)
            .then(|| Spot::Mapped(self.masks.maps.insert_full([rows, columns]).0))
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
                let named = (name, sight.cells(name).filter(|_| is_plain)?);
                names.extend((!names.contains(&named)).then_some(named));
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
