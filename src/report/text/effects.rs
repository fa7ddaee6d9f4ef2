//! Explains the effects of a move as the compiler understood them.

use std::ops::Range;

use indexmap::IndexSet;

use super::block::{Block, Ink, Look};
use super::cards::Cards;
use crate::diagnostic::printable;
use crate::model::{Clause, Effect, Every, KindId, Logic, Pattern, Truth};
use crate::report::story::{Stage, words};

/// How many pictures of one `every` are drawn unasked, and how many of its steps are named.
const MOST_CASES: usize = 4;
const INDENT: usize = 2;

/// A paragraph for each effect. Those in `told` have been explained under another move.
pub fn effects<'a>(
    stage: &Stage,
    effects: &'a [Effect],
    told: &mut IndexSet<&'a Effect>,
    look: Look,
) -> Block {
    let (mut block, mut cards) = (Block::default(), Cards::new(stage, look));
    for effect in effects {
        let is_long = matches!(effect, Effect::Repeat { .. });
        block.extend(if told.insert(effect) || !is_long {
            explained(effect, "then", &mut cards, look)
        } else {
            look.paragraph("then the same repeat as above", Ink::Plain)
        });
    }
    block.extend(cards.key());
    block
}

fn explained(effect: &Effect, lead: &str, cards: &mut Cards, look: Look) -> Block {
    let (logic, inner) = (
        cards.stage.model.logic,
        Look { width: look.width.saturating_sub(INDENT).max(20), ..look },
    );
    let names = effect.assignments().iter().map(|(var, _)| logic.vars[*var].name.clone());
    let vars = words::listed(&names.collect::<Vec<_>>(), "and");
    let provided = |condition: &Truth| match condition {
        Truth::Constant(true) => "",
        Truth::Constant(false) => ", but the condition never holds",
        _ => ", if the condition holds",
    };
    let mut parts = Block::default();
    let text = match effect {
        Effect::Prune(condition) => format!("cancel the move{}", provided(condition)),
        Effect::Set { when, .. } => format!("set {vars}{}", provided(when)),
        Effect::Repeat { most, choices } => {
            for (index, choice) in choices.iter().enumerate() {
                parts.extend(explained(choice, if index == 0 { "" } else { "else" }, cards, inner));
            }
            let most = most.map(|most| format!(", at most {}", words::counted(most, "time")));
            let what =
                if choices.len() == 1 { "while this acts" } else { "the first of these that acts" };
            format!("repeat {what}{}:", most.unwrap_or_default())
        }
        Effect::Every(every) => {
            let (text, drawn) = matches(every, cards, inner);
            parts = drawn;
            let setting = if vars.is_empty() { vars } else { format!("; if any does, set {vars}") };
            format!("{text}{setting}{}", if parts.0.is_empty() { "" } else { ":" })
        }
    };
    let mut block = look.paragraph(format!("{lead} {text}").trim_start(), Ink::Plain);
    block.extend(parts.indented(INDENT));
    block
}

/// What an `every` does in words, and its pictures.
fn matches(every: &Every, cards: &mut Cards, look: Look) -> (String, Block) {
    let logic = cards.stage.model.logic;
    let live = every.clauses.iter().filter(|clause| clause.when != Truth::Constant(false));
    let (mut movers, mut ways, mut pictures) = (IndexSet::new(), IndexSet::new(), IndexSet::new());
    for Clause { pattern, .. } in live.clone() {
        match pattern {
            Pattern::Step { kinds, by, lengthwise } => {
                movers.extend(kinds.iter().map(|kinds| kind_names(logic, kinds)));
                let way = words::direction(*by).unwrap_or_else(|| by.to_string());
                ways.insert(if *lengthwise { "lengthwise".into() } else { way });
            }
            Pattern::Jump { kinds, .. } => {
                movers.extend(kinds.iter().map(|it| kind_names(logic, it)));
            }
            Pattern::Picture { picture, .. } => _ = pictures.insert(picture),
        }
    }
    let most = if look.full { usize::MAX } else { MOST_CASES };
    let [movers, ways] = [(movers, "and"), (ways, "or")]
        .map(|(items, conjunction)| words::some_of(Vec::from_iter(items), most, conjunction));
    let mut text = match pictures.len() {
        0 if movers.is_empty() => "an `every` that nothing can match".into(),
        0 if ways.is_empty() => format!("every {movers} jumps"),
        0 => format!("every {movers} steps {ways}"),
        1 => "every match of this changes".into(),
        count if count > most => format!("every match of {count} pictures like these changes"),
        _ => "every match of these changes".into(),
    };
    if live.clone().any(|clause| clause.when != Truth::Constant(true)) {
        text += ", where the condition holds";
    }
    let drawn = pictures.iter().take(most).map(|picture| cards.of_picture(picture));
    (text, Block::flowed(drawn.collect(), look.width))
}

/// One kind's name, or that of the family of several.
pub fn kind_names(logic: &Logic, kinds: &Range<KindId>) -> String {
    let name = logic
        .kinds
        .get(kinds.start)
        .filter(|_| !kinds.is_empty())
        .map_or("no piece", |kind| &kind.name);
    printable(name.split_once('[').filter(|_| kinds.len() > 1).map_or(name, |parts| parts.0)).into()
}
