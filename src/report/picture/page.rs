//! The page that replays solutions. It holds every drawing; its script only moves them about.

use indexmap::IndexMap;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::{Value, json};

use super::drawing::{self, UNIT, View};
use super::{Exhibit, Subject};
use crate::model::{FormId, Placement};
use crate::report::figure::rivals;
use crate::report::story::{Act, Passage, Stage, words};
use crate::search::Solution;

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// One file that needs nothing else. `left_out` boards did not fit.
pub fn page(exhibits: &[Exhibit], left_out: usize) -> String {
    let title = exhibits.first().map_or("Puzzle", |first| &first.title);
    let button = |id: &str, name: &str, icon: &str| {
        html! {
            button id=(id) type="button" title=(name) aria-label=(name) {
                svg viewBox="0 0 24 24" aria-hidden="true" { path d=(icon) {} }
            }
        }
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(drawing::STYLE)) (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { (title) }
                    nav #chooser hidden {
                        (button("previous", "Previous solution", "M16 4v16L5 12z"))
                        select #choice aria-label="Solution" {}
                        (button("next", "Next solution", "M8 4v16l11-8z"))
                    }
                }
                main { @for exhibit in exhibits { (exhibit.sections) } }
                div #controls hidden {
                    (button("back", "Step back", "M5 5h3v14H5zM19 5v14L9 12z"))
                    (button("play", "Play", "M7 4v16l13-8z"))
                    (button("forward", "Step forward", "M16 5h3v14h-3zM5 5v14l10-7z"))
                    input #scrubber type="range" min="0" value="0" aria-label="Move";
                    output #counter {}
                }
                @if left_out > 0 { footer { (words::counted(left_out, "more board")) " did not fit on this page." } }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.0 + "\n"
}

/// A section for each solution, or one for the board alone.
pub(super) fn sections(subject: &Subject) -> Markup {
    if rivals(&subject.opening.model, subject.solutions).is_some() && !subject.has_moves() {
        return pair(subject);
    }
    html! {
        @for (index, solution) in subject.solutions.iter().enumerate() { (section(subject, Some((index + 1, solution)))) }
        @if subject.solutions.is_empty() { (section(subject, None)) }
    }
}

fn verdict(subject: &Subject) -> Markup {
    html! { p.verdict { @if let Some(level) = &subject.level { span.level { (level) } } (subject.verdict) } }
}

#[expect(clippy::needless_pass_by_value, reason = "markup is made for the call")]
fn board(view: View, inside: Markup) -> Markup {
    html! {
        svg.drawing viewBox=(view.view_box()) role="img" aria-label="The board"
            style={ "max-width:" (view.width * 5 / 2) "px" } { (inside) }
    }
}

/// The two solutions that show a puzzle without moves not to be unique, side by side.
fn pair(subject: &Subject) -> Markup {
    let model = &subject.opening.model;
    html! {
        section.pair data-name=(subject.level.as_deref().unwrap_or_default()) {
            div.answer { (verdict(subject)) p.aside { "The places where they differ are marked in orange." } }
            @for (solution, number) in subject.solutions.iter().zip(1..) {
                figure {
                    (board(subject.view(), subject.still(solution)))
                    figcaption { (words::caption(model, number, solution)) }
                }
            }
        }
    }
}

fn section(subject: &Subject, solution: Option<(usize, &Solution)>) -> Markup {
    let model = &subject.opening.model;
    let start = solution
        .map_or_else(|| subject.opening.clone(), |(_, it)| subject.opening.restarted(&it.start));
    let script = Script::of(&start, solution.map(|solution| solution.1));
    let is_one_of_several = subject.solutions.len() > 1 || subject.has_more;
    let caption = solution
        .filter(|_| is_one_of_several)
        .map(|(number, it)| words::caption(model, number, it));
    let name: Vec<&str> = subject.level.iter().chain(&caption).map(String::as_str).collect();
    // Room for the rim of the board, and for the arcs of jumps.
    let margin = if script.has_jumps { UNIT / 2 } else { 2 };
    let figure = subject.figure(solution.map(|solution| solution.1));
    let is_replayed = figure.is_none() || subject.has_moves();
    html! {
        section data-name=(name.join(" · ")) data-moves=(Value::from(script.moves).to_string()) {
            div.answer {
                (verdict(subject))
                p.aside {
                    @if script.lines.len() > 1 { (words::what_a_move_is(model.logic).unwrap_or_default().replace('`', "")) " " }
                    @if subject.has_more && solution.is_some() { "This page has the first " (subject.solutions.len()) "." }
                }
            }
            figure {
                @if let Some(figure) = figure { (board(subject.view(), figure)) }
                @if is_replayed { (board(View::round(model.size(), margin), html! {
                    (subject.scenery.marked(&start))
                    path.lit {}
                    (drawing::clipped(model, html! {
                        g.trail style=[drawing::trail_style(model.size())] { path {} path pathLength="1" {} }
                        g.sprites {
                            @for (index, (&(actor, _), &piece)) in script.sprites.iter().enumerate() {
                                g.sprite display=[(index >= start.actors.len()).then_some("none")] {
                                    (drawing::piece(model, &subject.ground, &script.end.actors[actor].0, piece))
                                }
                            }
                        }
                    }))
                    circle.pivot r="4" display="none" {}
                })) }
                figcaption aria-live="polite" {}
            }
            @if script.lines.len() > 1 {
                ol start="0" {
                    @for (line, vars, is_effect) in &script.lines {
                        li class=[is_effect.then_some("effect")] data-vars=(vars) { button type="button" { (line) } }
                    }
                }
            }
        }
    }
}

/// A solution as the page's script takes it.
struct Script<'a> {
    /// Each actor in each of its forms, where it is first seen; those of the start come first.
    sprites: IndexMap<(usize, FormId), Placement>,
    /// Each action, and each run of effects: see `Act` in the script.
    moves: Vec<Value>,
    /// The start and each of those in words, the vars as they then are, and whether it is an effect.
    lines: Vec<(String, String, bool)>,
    has_jumps: bool,
    end: Stage<'a>,
}

impl<'a> Script<'a> {
    fn of(start: &Stage<'a>, solution: Option<&Solution>) -> Self {
        let (model, mut stage, has_trail) =
            (&start.model, start.clone(), drawing::has_trail(start));
        let mut sprites: IndexMap<_, _> =
            start.pieces().map(|(actor, _, piece)| ((actor, piece.form), piece)).collect();
        let vars = |stage: &Stage| words::vars(stage).join(", ");
        let (mut moves, mut lines) = (Vec::new(), vec![("Start".into(), vars(start), false)]);
        let mut has_jumps = false;
        let mut note = |stage: &Stage, act: &Act| {
            has_jumps |= act.is_jump();
            let passages = act.passages.iter().map(|&Passage { actor, from, to, by }| {
                let [from, to] = [from, to].map(|piece| {
                    let entry = sprites.entry((actor, piece?.form));
                    let (sprite, (x, y)) = (entry.index(), drawing::corner(model, piece?));
                    entry.or_insert(piece?);
                    Some((sprite, x, y))
                });
                (from, to, drawing::scaled(by))
            });
            let passages: Vec<_> = passages.collect();
            let turn = act.turn(model).map(|(pivot, clockwise)| {
                (drawing::centre(pivot), if clockwise { 90 } else { -90 })
            });
            let marks: Vec<_> =
                act.changes.iter().map(|&(var, _)| (var, drawing::mark(stage, var))).collect();
            let trail = if has_trail { drawing::trail(model, act) } else { String::new() };
            moves.push(json!([
                passages,
                drawing::legs(act),
                turn,
                drawing::lit(model, act),
                trail,
                marks
            ]));
            lines.push((words::act(stage, act), vars(stage), act.is_effect));
        };
        for step in solution.iter().flat_map(|solution| &solution.steps) {
            stage.play(step, &mut note);
        }
        Self { sprites, moves, lines, has_jumps, end: stage }
    }
}
