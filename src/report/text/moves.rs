//! Draws the moves of a rule as the compiler understood them: before, after and clearance cells.

use indexmap::IndexMap;

use super::block::{Block, Ink, Look};
use super::boards::drawable;
use super::sketch::{Sketch, Tile};
use crate::board::{Offset, Size};
use crate::diagnostic::printable;
use crate::model::{Action, Laying, Model, Motion, Part, Placement, Position, Starts, Transition};
use crate::report::story::{Stage, words};

/// The longest side of a move that is drawn, and how many of a rule's are drawn unasked.
const LONGEST_SIDE: i32 = 40;
const MOST_CARDS: usize = 64;
/// How many steps are spent on finding a start, to show where a jump or a pick can go.
const PATIENCE: usize = 10_000;

const CLEARANCE: &str = "×";
const PIVOT: &str = "◉";

/// Every rule's moves, each under its statement in `source`.
pub fn all_moves(model: &Model, source: &str, look: Look) -> String {
    if model.logic.moves.is_empty() {
        return "This puzzle has no moves: a solution is a way to lay its pieces.\n".into();
    }
    let (stage, mut all) = (Stage::opening(model), Block::default());
    for (index, rule) in model.logic.moves.iter().enumerate() {
        let statement = source.get(rule.span.bytes()).unwrap_or(&rule.name);
        let statement = statement.split_whitespace().collect::<Vec<_>>().join(" ");
        all.section(look.paragraph(&printable(&statement), Ink::Strong));
        all.extend(rule_block(&stage, index, look));
    }
    all.to_string()
}

/// One rule's moves, in plain text.
pub fn moves_of_rule(model: &Model, rule: usize) -> String {
    rule_block(&Stage::opening(model), rule, Look { width: 60, ..Look::PLAIN }).to_string()
}

fn rule_block(stage: &Stage, index: usize, look: Look) -> Block {
    let (model, rule) = (&stage.model, &stage.model.logic.moves[index]);
    let mut summary = format!("A move is {}", words::sort_of(rule));
    if rule.gait() != crate::model::Gait::Step {
        summary += ", made of these steps";
    }
    let mut block = look.paragraph(&(summary + "."), Ink::Plain);
    if matches!(rule.action, Action::Jump { .. } | Action::Pick(_) | Action::Stay) {
        block.section(destinations(stage, index, look).unwrap_or_default());
        return block;
    }
    // Kinds whose moves look alike, such as the members of a family, share their drawings.
    let mut by_kinds = IndexMap::<Vec<usize>, Vec<&Transition>>::new();
    for transition in model.mechanics.transitions.iter().filter(|each| each.rule == index) {
        let is_picture = transition.motion == Motion::Picture;
        let parts = transition.removes.iter().filter(|_| !is_picture);
        let kinds = parts.map(|part| model.mechanics.form(part.form).kind).collect();
        by_kinds.entry(kinds).or_default().push(transition);
    }
    let mut alike = IndexMap::<_, (Vec<String>, &[&Transition])>::new();
    for (kinds, transitions) in &by_kinds {
        let shape = |part: &Part| (&model.mechanics.form(part.form).shape, part.at);
        let looks = transitions.iter().map(|t| (t.removes.first().map(shape), t.motion, &t.needs));
        let names =
            &mut alike.entry(looks.collect::<Vec<_>>()).or_insert((Vec::new(), transitions)).0;
        names.extend(
            kinds.iter().map(|&kind| printable(&model.logic.kinds[kind].name).into_owned()),
        );
    }
    if alike.is_empty() {
        block.extend(look.paragraph("No piece on this board can ever make it.", Ink::Alarm));
    }
    let mut room = if look.full { usize::MAX } else { MOST_CARDS };
    let (mut left_out, mut key) = (0, indexmap::IndexSet::new());
    for (names, transitions) in alike.values() {
        let shown = transitions.len().min(room);
        room -= shown;
        left_out += transitions.len() - shown;
        let cards = transitions[..shown].iter().map(|each| card(stage, each, look, &mut key));
        let cards = Block::flowed(cards.collect(), look.width);
        let names = match &names[..] {
            [first, _, _, .., last] => format!("{first} … {last}"),
            few => few.join(", "),
        };
        block.section(if names.is_empty() || shown == 0 {
            cards
        } else {
            cards.under(look.line(&names, Ink::Accent))
        });
    }
    if !key.is_empty() {
        block.section(look.paragraph(&Vec::from_iter(key).join("   "), Ink::Faint));
    }
    if left_out > 0 {
        let note = format!("… and {left_out} more, which `puzzle moves --full` draws.");
        block.extend(look.paragraph(&note, Ink::Plain));
    }
    block
}

/// One transition, before and after. `key` collects what its marks mean.
fn card(
    stage: &Stage,
    transition: &Transition,
    look: Look,
    key: &mut indexmap::IndexSet<String>,
) -> Block {
    let cells = |part: &Part| stage.model.mechanics.form(part.form).shape.at(part.at);
    let (pivot, caption) = match transition.motion {
        Motion::Step(by) => (None, words::direction(by).unwrap_or_else(|| by.to_string())),
        Motion::Turn { pivot, clockwise } => (Some(pivot), words::sense(clockwise).into()),
        Motion::Picture => (None, String::new()),
    };
    let own = transition.removes.iter().flat_map(cells);
    let all: Vec<Offset> = own.chain(transition.needs.iter().copied()).chain(pivot).collect();
    let extreme = |pick: fn(i32, i32) -> i32| {
        let each = |a: Offset, b: Offset| Offset::new(pick(a.row, b.row), pick(a.column, b.column));
        all.iter().copied().reduce(each).unwrap_or_default()
    };
    let (corner, extent) = (extreme(i32::min), extreme(i32::max) - extreme(i32::min));
    if extent.row.max(extent.column) >= LONGEST_SIDE {
        return Block(vec![look.line(&format!("{caption}: too large to draw"), Ink::Plain)]);
    }
    let size = Size { height: extent.row as u32 + 1, width: extent.column as u32 + 1 };
    let landing: Vec<Offset> = transition.adds.iter().flat_map(cells).collect();
    let [before, after] = [&transition.removes, &transition.adds].map(|parts| {
        let mut sketch = Sketch::blank(size);
        let mut put =
            |at: Offset, tile| size.cell(at - corner).map(|cell| *sketch.tile(cell) = tile);
        let positions = (0..size.area()).map(|cell| corner + size.position(cell));
        for at in positions.filter(|at| transition.motion == Motion::Picture && !all.contains(at)) {
            put(at, Tile::new("?", Ink::Faint));
            key.insert("? anything".into());
        }
        for &at in transition.needs.iter().filter(|at| !landing.contains(at)) {
            put(at, Tile::new(CLEARANCE, Ink::Accent));
            key.insert(format!("{CLEARANCE} must be free"));
        }
        let mut pivot_ink = Ink::Strong;
        for (index, part) in parts.iter().enumerate() {
            let actor = stage.newcomer(Placement { anchor: 0, form: part.form });
            let is_picture = transition.motion == Motion::Picture;
            let label = if is_picture { actor.label.to_string() } else { "■".into() };
            key.extend(
                (is_picture && *actor.name != label).then(|| format!("{label} {}", actor.name)),
            );
            for at in cells(part) {
                put(
                    at,
                    Tile { owner: Some(index), ..Tile::new(label.clone(), Ink::Piece(actor.hue)) },
                );
                pivot_ink = if pivot == Some(at) { Ink::Piece(actor.hue) } else { pivot_ink };
            }
        }
        if let Some(pivot) = pivot {
            put(pivot, Tile::new(PIVOT, pivot_ink));
            key.insert(format!("{PIVOT} pivot"));
        }
        sketch.draw(look)
    });
    let arrow = |row| look.line(if row == extent.row / 2 { "→" } else { " " }, Ink::Faint);
    // The empty block keeps cards further apart than their halves.
    let margin = Block(vec![look.line("  ", Ink::Plain)]);
    let card =
        Block::spaced(&[before, Block((0..=extent.row).map(arrow).collect()), after, margin], 1);
    if caption.is_empty() { card } else { card.under(look.line(&caption, Ink::Faint)) }
}

/// Where a jump or a pick can go at the first start.
fn destinations(opening: &Stage, rule: usize, look: Look) -> Option<Block> {
    let model = &opening.model;
    if matches!(model.logic.moves[rule].action, Action::Stay) {
        return None;
    }
    let ground = drawable(opening, look)?;
    let (mut starts, mut position) = (Starts::new(model, false), Position::new(model));
    (0..PATIENCE).find(|_| {
        starts.next() == Some(Laying::Complete) && position.start(starts.pieces()).is_ok()
    })?;
    let stage = opening.restarted(&position.state());
    let mut sketch = Sketch::of_stage(&stage, &ground, &[]);
    position.for_each_candidate(None, &mut |candidate| {
        let end = candidate.added.first().map(|piece| piece.anchor).or(candidate.picked());
        if let Some(cell) = end.filter(|_| candidate.rule == rule) {
            *sketch.tile(cell) = Tile::new("+", Ink::Accent);
        }
    });
    let mut block = sketch.draw(look);
    block.section(
        look.paragraph("+ where it can go at a start, before `when` and `prune`", Ink::Faint),
    );
    Some(block)
}
