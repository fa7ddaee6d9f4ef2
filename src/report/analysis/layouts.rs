//! The survey of a puzzle without moves: which places are forced, and which are open.

use serde_json::{Map, Value, json};

use super::Analysis;
use crate::board::Bits;
use crate::model::{Place, Sort, State};
use crate::report::figure::{Figure, Flag, middle};
use crate::report::json::exact;
use crate::report::story::words::{self, counted, grouped};
use crate::report::story::{Ground, Stage};
use crate::report::text::block::{Block, Ink, Look};
use crate::report::text::sketch::{Sketch, Tile};
use crate::report::text::{boards, figure};
use crate::search::{Layouts, Verdict};

/// How many places are open.
pub fn open_places(layouts: &Layouts) -> u32 {
    layouts.differing.count() + layouts.open_marks.iter().map(Bits::count).sum::<u32>()
}

/// What follows a number that may be too small.
pub fn or_more(is_exact: bool) -> &'static str {
    if is_exact { "" } else { "+" }
}

impl Analysis<'_> {
    pub(super) fn layouts(&self, layouts: &Layouts, look: Look) -> Block {
        let model = self.model;
        let Some(first) = &layouts.first else {
            let verdict = words::verdict(model.logic, &Verdict::Unsolvable, None);
            return look.paragraph(&verdict, Ink::Strong);
        };
        let mut block = look.paragraph(&self.headline(layouts), Ink::Strong);
        let (drawing, sign) = match Figure::of(self.host, model) {
            Some(printed) => (self.forced_figure(&printed, layouts, first, look), "?".into()),
            None if model.logic.marks.is_empty() && boards::is_drawable(model, look) => {
                let stage = Stage::new(model, first);
                let ground = Ground::new(&stage);
                let mut sketch = Sketch::of_stage(&stage, &ground, &[]);
                let sign = stage.spare_mark(&["?", "¿"]);
                for cell in layouts.differing.cells() {
                    *sketch.tile(cell) = Tile::new(sign.clone(), Ink::Alarm);
                }
                (Some(sketch.draw(look)), sign)
            }
            None => (None, String::new()),
        };
        let Some(drawing) = drawing else { return block };
        block.section(drawing);
        if open_places(layouts) > 0 {
            let rest = if layouts.is_exact { "; the rest is forced" } else { "" };
            let key = format!("{sign} marks where they differ{rest}");
            block.extend(look.paragraph(&key, Ink::Faint));
        }
        block
    }

    fn headline(&self, layouts: &Layouts) -> String {
        let (open, marks) = (open_places(layouts), &self.model.logic.marks);
        if open == 0 {
            return "Exactly 1 solution: it is unique.".into();
        }
        let bound = if layouts.is_counted { "Exactly" } else { "At least" };
        let solutions = format!("{bound} {}.", counted(&layouts.count, "solution"));
        let least = if layouts.is_exact { "" } else { "at least " };
        if marks.is_empty() || !layouts.is_exact || !self.model.logic.supplies.is_empty() {
            let noun = if marks.is_empty() { "cell" } else { "place" };
            return format!("{solutions} They differ in {least}{}.", counted(open, noun));
        }
        let all: u32 = (0..marks.len()).map(|mark| self.model.places(mark).count()).sum();
        let (all, forced) = (counted(all, "place"), grouped(all - open));
        format!("{solutions} Of {all}: {forced} forced, {} open.", grouped(open))
    }

    fn forced_figure(
        &self,
        printed: &Figure,
        Layouts { differing, open_marks, .. }: &Layouts,
        first: &State,
        look: Look,
    ) -> Option<Block> {
        let (model, size) = (self.model, self.model.size());
        let mut forced = first.clone();
        forced.pieces.retain(|piece| {
            !differing.contains(model.cells(*piece).next().unwrap_or(piece.anchor))
        });
        let mut drawn = printed.with_pieces(&Stage::new(model, &forced));
        drawn.write_all(model, first, |mark, place| !open_marks[mark].contains(place));
        let marks = model.logic.marks.iter().zip(open_marks);
        let places =
            marks.flat_map(|(mark, open)| open.cells().map(|at| mark.sort.midpoint(size, at)));
        let cells = differing.cells().map(|cell| middle(size, cell));
        let drawn = [(None, drawn.flagged(places.chain(cells), Flag::Open))];
        let mut block = figure::draw(&drawn, look)?;
        block.extend(look.paragraph(&figure::key(&drawn[0].1, look).join("   "), Ink::Faint));
        Some(block)
    }

    /// Under each mark's name, its places. Nothing if there is no mark or no solution.
    pub(super) fn marks_json(&self, layouts: &Layouts) -> Option<Map<String, Value>> {
        let (model, first) = (self.model, layouts.first.as_ref()?);
        let marks = model.logic.marks.iter().zip(&layouts.open_marks).enumerate();
        let marks = marks.map(|(id, (mark, open))| {
            let at = |place: Place| {
                let ends = mark.sort.ends(model.size(), place).map(|end| [end.row, end.column]);
                if mark.sort == Sort::Cells { json!(ends[0]) } else { json!(ends) }
            };
            let forced = model.places(id).minus(open);
            let entry =
                |place| json!({ "at": at(place), "value": exact(first.marks.get(id, place)) });
            let (forced, open): (Value, Value) =
                (forced.cells().map(entry).collect(), open.cells().map(at).collect());
            (mark.name.clone(), json!({ "forced": forced, "open": open }))
        });
        Some(marks.collect()).filter(|marks: &Map<_, _>| !marks.is_empty())
    }
}
