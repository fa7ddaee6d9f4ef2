//! Draws a solution: as a path on the grid if one small piece makes it, else board by board.

use std::collections::{BTreeMap, BTreeSet};

use super::block::{Block, Ink, Look};
use super::sketch::{Sketch, Tile};
use crate::board::{Bits, Cell, Offset};
use crate::model::Model;
use crate::report::story::{Act, Ground, Patch, Stage, displacement, path, words};
use crate::search::Solution;

/// The most rows of a board that is drawn unasked, and the most cells of one that is drawn at all.
const MOST_ROWS: u32 = 60;
const MOST_CELLS: u32 = 250_000;
/// About how many lines the boards of a solution may take unasked, and how many cells at most.
const MOST_LINES: usize = 30;
const MOST_CELLS_IN_ALL: usize = 2_000_000;

/// A path that comes to one cell more often than this is a tangle.
const MOST_VISITS: usize = 3;

/// A drawing of a solution.
pub struct Drawing {
    pub block: Block,
    /// Whether `--full` would draw more.
    pub is_abridged: bool,
}

/// Whether the board has few enough cells to draw.
pub fn is_drawable(model: &Model, look: Look) -> bool {
    let size = model.size();
    let with_fences = |side: u32| if model.logic.fences.is_some() { 2 * side + 1 } else { side };
    let may_fit =
        with_fences(size.height) <= MOST_ROWS && with_fences(size.width) as usize <= look.width;
    size.area() <= MOST_CELLS && (look.full || may_fit)
}

/// The ground to draw on, if the board and its glyphs are small enough.
pub fn drawable<'a>(stage: &Stage<'a>, look: Look) -> Option<Ground<'a>> {
    let size = stage.model.size();
    let ground = is_drawable(&stage.model, look).then(|| Ground::new(stage))?;
    let cell = Sketch::of_stage(stage, &ground, &[]).widest();
    (look.full || cell == 1 || (cell + 1) * size.width as usize <= look.width + 1).then_some(ground)
}

/// `start` is the stage at the solution's start.
pub fn drawing<'a>(
    start: &Stage<'a>,
    ground: &Ground<'a>,
    solution: &Solution,
    look: Look,
) -> Drawing {
    let Model { logic, mechanics, .. } = start.model;
    let never_changes =
        mechanics.forms.is_empty() && solution.start.vars.sets.is_empty() && !logic.tracks.trail;
    if never_changes && !solution.steps.is_empty() {
        return Drawing { block: Block::default(), is_abridged: false };
    }
    match path(&start.model, solution)
        .and_then(|path| on_the_grid(start, ground, solution, &path, look))
    {
        Some(block) => Drawing { block, is_abridged: false },
        None => frames(start.clone(), ground, solution, look),
    }
}

/// The order of the path's cells, or arrows if numbers do not fit. Nothing if it is a tangle.
fn on_the_grid<'a>(
    start: &Stage<'a>,
    ground: &Ground<'a>,
    solution: &Solution,
    path: &[Cell],
    look: Look,
) -> Option<Block> {
    let (model, size) = (&start.model, start.model.size());
    let mut visits = BTreeMap::<Cell, Vec<String>>::new();
    for (index, &cell) in path.iter().enumerate() {
        if index == 0 || path[index - 1] != cell {
            let numbers = visits.entry(cell).or_default();
            if numbers.len() == MOST_VISITS {
                return None;
            }
            numbers.push(index.to_string());
        }
    }
    let mut board = Sketch::of_ground(size, ground);
    let mut order = board.clone();
    if ground.is_written {
        let open = (0..size.area()).filter(|&cell| !model.walls().contains(cell));
        open.for_each(|cell| *order.tile(cell) = Tile::BARE);
    }
    for (&cell, numbers) in &visits {
        board.tile(cell).ink = Ink::Piece(1);
        *order.tile(cell) = Tile::new(
            numbers.join(","),
            if cell == path[0] { Ink::Piece(0) } else { Ink::Piece(1) },
        );
    }
    board.tile(path[0]).ink = Ink::Piece(0);
    let mut block = order.draw(look);
    if block.width() > look.width {
        let mut arrows = Sketch::of_ground(size, ground);
        for (pair, step) in path.windows(2).zip(&solution.steps).filter(|it| it.0[0] != it.0[1]) {
            let by = displacement(model, &step.played, pair[0], pair[1]);
            *arrows.tile(pair[0]) = Tile::new(arrow(by)?, Ink::Accent);
        }
        *arrows.tile(*path.last()?) = Tile::new("◎", Ink::Accent);
        return Some(arrows.draw(look).under(look.line("path", Ink::Faint)));
    }
    block = block.under(look.line("order", Ink::Faint));
    if !ground.is_written {
        return Some(block);
    }
    if start.drawings().contains(path[0]) {
        board.tile(path[0]).text = start.actors[0].0.label.to_string().into();
    }
    let pair = [board.draw(look).under(look.line("board", Ink::Faint)), block];
    let beside = Block::beside(&pair);
    Some(if beside.width() <= look.width { beside } else { Block::flowed(pair.into(), 0) })
}

/// Nothing for an offset that is on no row, column or diagonal.
fn arrow(by: Offset) -> Option<&'static str> {
    const ARROWS: [&str; 9] = ["↖", "↑", "↗", "←", "", "→", "↙", "↓", "↘"];
    let index = 3 * (by.row.signum() + 1) + by.column.signum() + 1;
    words::direction(by).map(|_| ARROWS[index as usize])
}

/// Every board if there is room, else boards at even intervals. `--full` also has those of effects.
fn frames<'a>(
    mut stage: Stage<'a>,
    ground: &Ground<'a>,
    solution: &Solution,
    look: Look,
) -> Drawing {
    let first = Sketch::of_stage(&stage, ground, &[]);
    let (block, moves) = (first.draw(look), solution.steps.len());
    if moves == 0 {
        return Drawing { block, is_abridged: false };
    }
    let affordable = (MOST_CELLS_IN_ALL / first.tiles.len()).max(2);
    let rows = (MOST_LINES / (block.0.len() + 2)).max(1);
    let across = Block::fitting(block.width().max("start".len()), look.width);
    let room = if moves < rows * across { rows * across } else { rows.min(2) * across };
    let count = (moves + 1).min(if look.full { affordable } else { room.max(2) });
    let mut sketches = vec![("start".to_string(), first)];
    let effects: usize = solution.steps.iter().map(|step| step.played.consequences.len()).sum();
    let has_effects = look.full && moves + effects < affordable;
    let sketch = |stage: &Stage<'a>, acts: &[&Act]| {
        let actors = acts.iter().flat_map(|act| &act.passages).map(|passage| passage.actor);
        let mut sketch = Sketch::of_stage(stage, ground, &actors.collect::<Vec<_>>());
        acts[0].picked().into_iter().for_each(|cell| sketch.tile(cell).ink = Ink::Cursor);
        sketch
    };
    for (step, number) in solution.steps.iter().zip(1..) {
        let (mut part, before) = (0, sketches.len());
        if has_effects {
            stage.play(step, |stage, act| {
                sketches.extend(
                    act.is_visible().then(|| (numbered(number, part), sketch(stage, &[act]))),
                );
                part += 1;
            });
            if sketches.len() == before {
                sketches.push((number.to_string(), Sketch::of_stage(&stage, ground, &[])));
            }
            continue;
        }
        let acts = [&stage.begin(step), &stage.follow(&step.played, &step.played.consequences)];
        if number == before * moves / (count - 1) {
            sketches.push((number.to_string(), sketch(&stage, &acts)));
        }
    }
    let cell_width = sketches.iter().map(|(_, sketch)| sketch.widest()).max().unwrap_or(1);
    let blocks = sketches.into_iter().map(|(caption, sketch)| {
        Sketch { cell_width, ..sketch }.draw(look).under(look.line(&caption, Ink::Faint))
    });
    Drawing {
        block: Block::flowed(blocks.collect(), look.width),
        is_abridged: count <= moves && !look.full,
    }
}

/// `3` for the action of a move, and `3.1` for the first run of its effects.
pub fn numbered(number: usize, part: usize) -> String {
    if part == 0 { number.to_string() } else { format!("{number}.{part}") }
}

/// What the labels mean that the board did not supply, such as `R robot`.
pub fn invented_labels(stage: &Stage, solutions: &[Solution]) -> Vec<String> {
    let model = &stage.model;
    let steps = solutions.iter().flat_map(|solution| &solution.steps);
    let made = steps.flat_map(|step| {
        let matches = step.played.consequences.iter().flat_map(|effect| &effect.matches);
        matches.flat_map(|[_, after]| after).chain(&step.played.added)
    });
    let laid = solutions.iter().flat_map(|solution| &solution.start.pieces);
    let kinds: BTreeSet<_> = laid.chain(made).map(|&piece| model.kind(piece)).collect();
    let invented = kinds.iter().map(|&kind| stage.extra(kind)).filter(|it| !it.has_own_label);
    invented.map(|it| format!("{} {}", it.label, it.name)).collect()
}

/// Those, and the other signs.
pub fn key(stage: &Stage, ground: &Ground, solutions: &[Solution]) -> Vec<String> {
    let (logic, mut key) = (stage.model.logic, invented_labels(stage, solutions));
    let marks = logic.vars.iter().zip(&ground.var_marks).filter(|(_, mark)| !mark.is_empty());
    key.extend(marks.map(|(var, mark)| format!("{mark} {}", var.name)));
    let is_bare = |cell: Cell| ground.patches[cell as usize] == Patch::Bare;
    let has_targets = ground.targets.cells().any(is_bare);
    key.extend(has_targets.then(|| format!("{} named by the goal", ground.target_mark)));
    key.extend(logic.tracks.trail.then(|| format!("{} trail", ground.trail_mark)));
    key
}
