//! Writes a state as a board on which the same rules start from it.
//!
//! Each cell gets a glyph that puts it in the right fixed sets. The result is then compiled, and
//! counts only if it meets the `require` statements, its start is that state, and no set that a
//! rule reads has changed.

use std::collections::VecDeque;

use indexmap::{IndexMap, IndexSet};
use unicode_segmentation::UnicodeSegmentation;

use super::compiler::follow_recipes;
use super::logic::Manner;
use super::lower::Lowering;
use super::placing::Placed;
use super::{
    Cells, Compiler, FixedId, GlyphTest, Model, Motion, Placement, Position, Reads, Setting, State,
    Term, TermRef, VarSlot, alphabet,
};
use crate::board::read::{self, Dialect, Layout, Stream, Style};
use crate::board::{Bits, Board, Cell, CellSet, Direction, Offset, Size};
use crate::check::rules::{Level, Rules};
use crate::diagnostic::{Origin, Span};

const MOST_CELLS: u32 = 1 << 14;
const MOST_GLYPHS: usize = 512;

/// The puzzle that a redrawn board is given back to.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub rules: &'a Rules,
    pub level: &'a Level,
    pub settings: &'a [(usize, Setting)],
}

/// The text of a grid, and how it is read. That is `style`, if the glyphs can be written in it.
pub fn redrawn(host: Host, model: &Model, state: &State, style: Style) -> Option<(String, Style)> {
    redraw(host, model, state, style, parsed)
}

/// The same for a board file, which may show only known glyphs, and loses what looks like a frame.
pub fn redrawn_as_file(host: Host, model: &Model, state: &State, style: Style) -> Option<String> {
    let own_size = Compiler::new(host.rules, host.level, host.settings).own_size().ok();
    let read = |text: &str, _| {
        let dialect = Dialect::new(style, alphabet(host.rules, host.settings), own_size);
        let mut entry =
            Stream::new(text.as_bytes(), Some(text.len()), Layout::Grid, dialect).only().ok()??;
        entry.parse().ok().map(|()| entry.board)
    };
    redraw(host, model, state, style, read).map(|(text, _)| text)
}

fn redraw(
    host: Host,
    model: &Model,
    state: &State,
    style: Style,
    read: impl Fn(&str, Style) -> Option<Board>,
) -> Option<(String, Style)> {
    let (logic, size) = (model.logic, model.size());
    let reads_glyphs =
        logic.terms().iter().any(|term| term.reads().intersects(Reads::GLYPHS | Reads::SPELLED));
    if size.area() > MOST_CELLS
        || logic.one_board_only
        || reads_glyphs
        || !logic.supplies.is_empty()
        || !logic.marks.is_empty()
        || !logic.layers.is_empty()
    {
        return None;
    }
    let kept = sets_in_rules(model);
    let glyphs = choose(model, state, &wanted_sets(model, state, &kept)?)?;
    let shows_them = |board: &Board| {
        board.size() == size
            && glyphs.iter().zip(0..).all(|(glyph, cell)| board.glyph(cell) == glyph)
    };
    let forms = [(style, ""), (style, " "), (Style::List, "")]
        .into_iter()
        .take(if style == Style::Fenced { 1 } else { 3 })
        .map(|(style, gap)| (written(&glyphs, model.board, style, gap), style));
    let mut readable = forms
        .filter(|(text, style)| *style == Style::List || !text.contains("\"\"\""))
        .filter_map(|(text, style)| Some((read(&text, style).filter(shows_them)?, text, style)));
    let (board, text, style) = readable.next()?;
    Lowering::new(host.rules, host.level, host.settings, &board).check_requirements().ok()?;
    starts_from(model, &board, state, &kept).then_some((text, style))
}

/// `board` gives the size and the fences.
fn written(glyphs: &[String], board: &Board, style: Style, gap: &str) -> String {
    let rows = glyphs.chunks(board.size().width as usize);
    if style == Style::List {
        return serde_json::json!(rows.collect::<Vec<_>>()).to_string();
    } else if style == Style::Fenced {
        return with_fences(glyphs, board);
    }
    let widest = glyphs.iter().map(|glyph| glyph.chars().count()).max().unwrap_or(0) * gap.len();
    let row = |row: &[String]| {
        row.iter().map(|glyph| format!("{glyph:>widest$}")).collect::<Vec<_>>().join(gap)
    };
    rows.map(row).collect::<Vec<_>>().join("\n")
}

fn with_fences(glyphs: &[String], board: &Board) -> String {
    let (Size { height, width }, length) =
        (board.size(), |glyph: &str| glyph.graphemes(true).count());
    let widest = glyphs.iter().map(|glyph| length(glyph)).max().unwrap_or(1);
    let cells = |row: u32| row * width..(row + 1) * width;
    let sign = |cell, side, fence| if board.is_fenced(cell, side) { fence } else { " " };
    let border = |row, side| {
        cells(row)
            .fold("+".to_owned(), |line, cell| line + &sign(cell, side, "-").repeat(widest) + "+")
    };
    let mut lines = vec![border(0, Direction::Up)];
    for row in 0..height {
        let mut line = sign(row * width, Direction::Left, "|").to_owned();
        for (cell, glyph) in cells(row).map(|cell| (cell, &glyphs[cell as usize])) {
            line.extend([
                &" ".repeat(widest - length(glyph)),
                glyph,
                sign(cell, Direction::Right, "|"),
            ]);
        }
        lines.extend([line.trim_end().into(), border(row, Direction::Down)]);
    }
    lines.join("\n")
}

fn parsed(text: &str, style: Style) -> Option<Board> {
    read::parse(text, style, Span::new(Origin::Board, 0..text.len())).ok()
}

fn fixed_sets(model: &Model, board: &Board) -> Vec<CellSet> {
    let mut fixed = model.fixed.to_vec();
    follow_recipes(model.logic, board, &mut fixed);
    fixed
}

/// The fixed sets that moves, prune rules and goals depend on.
fn sets_in_rules(model: &Model) -> IndexSet<FixedId> {
    let mut sets = IndexSet::from([model.logic.walls]);
    for term in model.logic.terms() {
        term.walk(&mut |term| {
            if let TermRef::Cells(Cells::Fixed(id)) = term {
                sets.insert(*id);
            }
        });
    }
    sets
}

/// What some fixed sets have to be on the new board.
fn wanted_sets(
    model: &Model,
    state: &State,
    kept: &IndexSet<FixedId>,
) -> Option<Vec<(FixedId, CellSet)>> {
    let (logic, size) = (model.logic, model.size());
    let mut wanted: Vec<_> =
        logic.placings.iter().map(|placing| (placing.cells, CellSet::default())).collect();
    for &piece in &state.pieces {
        let shape = model.shape(piece);
        let mut placings = logic.placings.iter().zip(&mut wanted);
        let (placing, (_, cells)) = placings.find(|(placing, (_, cells))| {
            let has_shape = placing
                .drawing
                .as_ref()
                .map_or(placing.manner != Manner::Each || shape.area() == 1, |drawn| {
                    drawn.0 == *shape
                });
            placing.kind == model.kind(piece)
                && has_shape
                && (placing.manner != Manner::One || cells.is_empty())
        })?;
        match &placing.drawing {
            Some((_, anchor)) => cells.insert(size.step(piece.anchor, -*anchor)?),
            None => cells.extend(model.cells(piece)),
        }
    }
    for var in &logic.vars {
        if let (VarSlot::Cells { index }, Term::Cells(Cells::Fixed(id))) = (var.slot, &var.first) {
            wanted.push((*id, state.vars.sets[index].clone()));
        }
    }
    wanted.extend(kept.iter().map(|&id| (id, model.fixed[id].clone())));
    Some(wanted)
}

/// The glyphs of the board, the commonest visible one first, and then those that the rules name.
fn palette(model: &Model) -> IndexSet<String> {
    let mut counts = IndexMap::<&str, usize>::new();
    (0..model.size().area())
        .for_each(|cell| *counts.entry(model.board.glyph(cell)).or_default() += 1);
    counts.sort_by_key(|glyph, count| (*glyph == " ", std::cmp::Reverse(*count)));
    let mut glyphs: IndexSet<String> = counts.into_keys().map(String::from).collect();
    for (_, recipe) in &model.logic.recipes {
        match recipe {
            Cells::Showing(GlyphTest::Text(text)) => _ = glyphs.insert(text.to_string()),
            Cells::Showing(GlyphTest::Numbers(low, high)) => {
                glyphs.extend((*low..=*high).take(32).map(|number| number.to_string()));
            }
            Cells::Showing(GlyphTest::Characters(low, high)) => {
                glyphs.extend((*low..=*high).take(32).map(String::from));
            }
            _ => {}
        }
    }
    glyphs.insert(".".into());
    glyphs.truncate(MOST_GLYPHS);
    glyphs
}

/// A glyph for each cell.
fn choose(model: &Model, state: &State, wanted: &[(FixedId, CellSet)]) -> Option<Vec<String>> {
    let (logic, size, palette) = (model.logic, model.size(), palette(model));
    let (covered, everywhere) = (model.covered(&state.pieces), size.everywhere());
    // Where each glyph would do, judged by a board that shows nothing else.
    let fitting = palette.iter().map(|glyph| {
        let glyphs = vec![glyph.clone(); size.area() as usize];
        let board = parsed(&written(&glyphs, model.board, Style::List, ""), Style::List)?;
        let fixed = fixed_sets(model, &board.fenced_like(model.board));
        let known = logic.floor.map(|(floor, _)| fixed[floor].union(model.walls()).union(&covered));
        let known = known.unwrap_or_else(|| everywhere.clone());
        Some(wanted.iter().fold(known, |fits, (id, cells)| fits.minus(&fixed[*id].xor(cells))))
    });
    let fitting: Vec<CellSet> = fitting.map(Option::unwrap_or_default).collect();
    let (mut chosen, mut uses) = (vec![None; size.area() as usize], vec![0; palette.len()]);
    let is_grouped = |piece: Placement| {
        let mut placings = logic.placings.iter();
        placings.any(|it| it.kind == model.kind(piece) && it.manner == Manner::Groups)
    };
    // Groups that show one glyph would be read as one if they touched.
    let suits = |chosen: &[Option<usize>], piece: Placement, glyph: usize| {
        let near = |cell| Offset::ORTHOGONAL.into_iter().filter_map(move |by| size.step(cell, by));
        let mut around = model.cells(piece).flat_map(near);
        model.cells(piece).all(|cell| fitting[glyph].contains(cell))
            && !(is_grouped(piece) && around.any(|cell| chosen[cell as usize] == Some(glyph)))
    };
    for (start, piece) in same_pieces(model, state) {
        let own = |cell| palette.get_index_of(model.board.glyph(cell));
        if let Some(glyph) = own(start.anchor)
            && model.cells(start).all(|cell| own(cell) == Some(glyph))
            && suits(&chosen, piece, glyph)
        {
            uses[glyph] += 1;
            model.cells(piece).for_each(|cell| chosen[cell as usize] = Some(glyph));
        }
    }
    for &piece in state.pieces.iter().filter(|&&piece| is_grouped(piece)) {
        if chosen[piece.anchor as usize].is_none() {
            let suitable = (0..palette.len()).filter(|&glyph| suits(&chosen, piece, glyph));
            let glyph = suitable.min_by_key(|&glyph| (uses[glyph], &palette[glyph]))?;
            uses[glyph] += 1;
            model.cells(piece).for_each(|cell| chosen[cell as usize] = Some(glyph));
        }
    }
    let glyph = |cell: Cell| {
        let own = palette.get_index_of(model.board.glyph(cell));
        let mut options = chosen[cell as usize].into_iter().chain(own).chain(0..palette.len());
        options.find(|&glyph| fitting[glyph].contains(cell)).map(|glyph| palette[glyph].clone())
    };
    (0..size.area()).map(glyph).collect()
}

/// Pairs pieces of the board with the pieces of `state` that they could have become.
///
/// Pieces of one form are interchangeable, so a state does not say. Those that keep to one row or
/// column cannot pass each other; of the rest, one that stands where one began is taken to be it.
fn same_pieces(model: &Model, state: &State) -> Vec<(Placement, Placement)> {
    let lane = |piece: Placement| {
        let at = model.size().position(piece.anchor);
        let moves = model.mechanics.leaving[piece.form as usize].iter();
        let all_steps = |is_along: fn(Offset) -> bool| {
            let mut motions = moves.clone().map(|&index| model.mechanics.transitions[index].motion);
            moves.len() > 0 && motions.all(|it| matches!(it, Motion::Step(by) if is_along(by)))
        };
        let row = all_steps(|by| by.row == 0).then_some(at.row);
        Some((piece.form, row.or(all_steps(|by| by.column == 0).then_some(at.column))?.into()))
    };
    let place = |piece: Placement| Some((piece.form, i64::from(piece.anchor)));
    let form = |piece: Placement| Some((piece.form, 0));
    let kind = |piece: Placement| Some((0, model.kind(piece) as i64));
    let (mut starts, mut ends, mut pairs) =
        (model.pieces.to_vec(), state.pieces.to_vec(), Vec::new());
    for likeness in [&lane as &dyn Fn(Placement) -> Option<(u32, i64)>, &place, &form, &kind] {
        let mut alike = IndexMap::<_, VecDeque<_>>::new();
        for start in starts {
            alike.entry(likeness(start)).or_default().push_back(start);
        }
        ends.retain(|&end| {
            let start = likeness(end).and_then(|key| alike.get_mut(&Some(key))?.pop_front());
            pairs.extend(start.map(|start| (start, end)));
            start.is_none()
        });
        starts = alike.into_values().flatten().collect();
        starts.sort_unstable();
    }
    pairs
}

fn starts_from(model: &Model, board: &Board, state: &State, kept: &IndexSet<FixedId>) -> bool {
    let (fixed, mut placed) = (fixed_sets(model, board), Placed::default());
    if placed.place(model.logic, board, &fixed).is_err()
        || kept.iter().any(|&id| fixed[id] != model.fixed[id])
    {
        return false;
    }
    let renumbered = placed.pieces.iter().map(|piece| {
        let form = model.mechanics.forms.get_index_of(&placed.forms[piece.form as usize])?;
        Some(Placement { form: form as u32, ..*piece })
    });
    let Some(pieces) = renumbered.collect::<Option<Vec<_>>>() else { return false };
    let mut position = Position::new(&Model { board, fixed: &fixed, pieces: &pieces, ..*model });
    position.start(&pieces).is_ok() && position.state() == *state
}
