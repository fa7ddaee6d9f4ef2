//! Draws the moves of each statement as the compiler understood them.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};

use super::block::{Block, Ink, Look};
use super::boards::drawable;
use super::cards::Cards;
use super::effects::effects;
use super::sketch::{Sketch, Tile};
use crate::diagnostic::{Span, printable};
use crate::model::{
    Action, Effect, Gait, Laying, Model, Motion, Part, Position, Starts, Transition,
};
use crate::report::story::{Stage, words};

/// How many cards are drawn unasked for a statement of one rule and of more, and how many of its
/// bindings are named.
const MOST_CARDS: usize = 64;
const FEW_CARDS: usize = 12;
const FEW_NAMES: usize = 6;
/// How many steps are spent on finding a start, to show where a jump or a pick can go.
const PATIENCE: usize = 10_000;

/// Every statement's moves, each under its text in `source`.
pub fn all_moves(model: &Model, source: &str, look: Look) -> String {
    if model.logic.moves.is_empty() {
        let task =
            if model.logic.marks.is_empty() { "lay its pieces" } else { "fill in its marks" };
        return format!("This puzzle has no moves: a solution is a way to {task}.\n");
    }
    let (stage, mut told) = (Stage::opening(model), IndexSet::new());
    let mut all = board(&stage, look);
    for rules in words::statements(model.logic) {
        let rule = &model.logic.moves[rules.start];
        let statement = source.get(rule.span.bytes()).unwrap_or(&rule.name);
        let statement = statement.split_whitespace().collect::<Vec<_>>().join(" ");
        all.section(look.paragraph(&printable(&statement), Ink::Strong));
        all.extend(statement_block(&stage, rules, &mut told, look));
    }
    all.to_string()
}

/// Where each statement is written, and its moves in plain text.
pub fn moves_by_statement(model: &Model) -> Vec<(Span, String)> {
    let (stage, look) = (Stage::opening(model), Look { width: 60, ..Look::PLAIN });
    let drawn = words::statements(model.logic).map(|rules| {
        let span = model.logic.moves[rules.start].span;
        (span, statement_block(&stage, rules, &mut IndexSet::new(), look).to_string())
    });
    drawn.collect()
}

/// What the kind of board does to all moves.
fn board(stage: &Stage, look: Look) -> Block {
    let logic = stage.model.logic;
    if logic.fences.is_none() {
        return look
            .paragraph(if logic.wraps { "Opposite rims are joined." } else { "" }, Ink::Plain);
    }
    let mut block = look.paragraph(
        "Fences stop pictures, and steps to the next cell in a row or column.",
        Ink::Plain,
    );
    let sketch = drawable(stage, look).map(|ground| Sketch::of_stage(stage, &ground, &[]));
    block.section(sketch.map(|sketch| sketch.draw(look)).unwrap_or_default());
    block
}

fn statement_block<'a>(
    stage: &Stage<'a>,
    rules: Range<usize>,
    told: &mut IndexSet<&'a Effect>,
    look: Look,
) -> Block {
    let moves = &stage.model.logic.moves[rules.clone()];
    let (first, mut summary) = (&moves[0], format!("A move is {}", words::sort_of(&moves[0])));
    if first.gait() != Gait::Step {
        summary += ", made of these steps";
    }
    let mut bindings = IndexMap::new();
    for rule in moves {
        bindings.entry(words::verb(rule)).or_insert(rule);
    }
    if words::has_bindings(first) {
        let names = bindings.keys().map(|name| format!("`{name}`")).collect();
        summary += ": ";
        summary += &words::some_of(names, if look.full { usize::MAX } else { FEW_NAMES }, "or");
    }
    let mut block = look.paragraph(&(summary + "."), Ink::Plain);
    match first.action {
        Action::Stay => {}
        Action::Jump { .. } | Action::Pick(_) => {
            block.section(destinations(stage, &rules, look).unwrap_or_default());
        }
        _ => transitions(stage, &rules, look, &mut block),
    }
    let are_alike = moves.iter().all(|rule| rule.effects == first.effects);
    for (name, rule) in bindings.iter().take(if look.full && !are_alike { usize::MAX } else { 1 }) {
        let mut explained = effects(stage, &rule.effects, told, look);
        if !are_alike && !explained.0.is_empty() {
            explained = explained.indented(2).under(look.line(name, Ink::Accent));
        }
        block.section(explained);
    }
    if !are_alike && !look.full && bindings.len() > 1 {
        block.extend(left_out(bindings.len() - 1, look));
    }
    block
}

fn transitions(stage: &Stage, rules: &Range<usize>, look: Look, block: &mut Block) {
    let model = &stage.model;
    // Kinds whose moves look alike, such as the members of a family, share their drawings.
    let mut by_kinds = IndexMap::<Vec<usize>, IndexMap<_, &Transition>>::new();
    for each in model.mechanics.transitions.iter().filter(|each| rules.contains(&each.rule)) {
        let parts = each.removes.iter().filter(|_| each.motion != Motion::Picture);
        let kinds = parts.map(|part| model.mechanics.form(part.form).kind).collect();
        let change = (&each.removes, &each.adds, &each.needs, each.motion);
        by_kinds.entry(kinds).or_default().entry(change).or_insert(each);
    }
    let mut alike = IndexMap::<_, (Vec<String>, _)>::new();
    for (kinds, transitions) in &by_kinds {
        let shape = |part: &Part| (&model.mechanics.form(part.form).shape, part.at);
        let looks =
            transitions.values().map(|t| (t.removes.first().map(shape), t.motion, &t.needs));
        let names =
            &mut alike.entry(looks.collect::<Vec<_>>()).or_insert((Vec::new(), transitions)).0;
        names.extend(kinds.iter().map(|&kind| stage.extra(kind).name.to_string()));
    }
    if alike.is_empty() {
        block.extend(look.paragraph("No piece on this board can ever make it.", Ink::Alarm));
    }
    let usual = if rules.len() == 1 { MOST_CARDS } else { FEW_CARDS };
    let (mut room, mut rest) = (if look.full { usize::MAX } else { usual }, 0);
    let mut cards = Cards::new(stage, look);
    for (names, transitions) in alike.values() {
        let shown = transitions.len().min(room);
        room -= shown;
        rest += transitions.len() - shown;
        let drawn = transitions.values().take(shown).map(|each| {
            let rule = &model.logic.moves[each.rule];
            let name = if words::has_bindings(rule) { words::verb(rule) } else { String::new() };
            let heading = rule.heading.filter(|_| name.is_empty());
            cards.of_transition(each, heading.map_or(&name, |heading| heading.name()))
        });
        let drawn = Block::flowed(drawn.collect(), look.width);
        let names = match &names[..] {
            [first, _, _, .., last] => format!("{first} … {last}"),
            few => few.join(", "),
        };
        block.section(if names.is_empty() || shown == 0 {
            drawn
        } else {
            drawn.under(look.line(&names, Ink::Accent))
        });
    }
    block.section(cards.key());
    if rest > 0 {
        block.extend(left_out(rest, look));
    }
}

fn left_out(count: usize, look: Look) -> Block {
    let note = format!("… and {} more, which `puzzle moves --full` draws.", words::grouped(count));
    look.paragraph(&note, Ink::Plain)
}

/// Where a jump or a pick can go at the first start.
fn destinations(opening: &Stage, rules: &Range<usize>, look: Look) -> Option<Block> {
    let model = &opening.model;
    let ground = drawable(opening, look)?;
    let (mut starts, mut position) = (Starts::new(model, false), Position::new(model));
    (0..PATIENCE).find(|_| {
        starts.next() == Some(Laying::Complete) && starts.take_up(&mut position).is_ok()
    })?;
    let stage = opening.restarted(&position.state());
    let (mut sketch, mark) =
        (Sketch::of_stage(&stage, &ground, &[]), stage.spare_mark(&["+", "⊕"]));
    position.for_each_candidate(None, &mut |candidate| {
        let end = candidate.added.first().map(|piece| piece.anchor).or(candidate.picked());
        if let Some(cell) = end.filter(|_| rules.contains(&candidate.rule)) {
            *sketch.tile(cell) = Tile::new(mark.clone(), Ink::Accent);
        }
    });
    let mut block = sketch.draw(look);
    let key = format!("{mark} where it can go at a start, before `when` and `prune`");
    block.section(look.paragraph(&key, Ink::Faint));
    Some(block)
}
