//! The still picture: boards in a strip, each with a caption.

use maud::{Markup, PreEscaped, html};
use unicode_width::UnicodeWidthStr;

use super::drawing::{self, UNIT};
use super::{Exhibit, Subject};
use crate::model::Model;
use crate::report::story::{Act, Stage, runs, shifts_pieces, words};
use crate::report::text::boards::numbered;
use crate::search::Solution;

const MOST_FRAMES: usize = 16;
const MOST_FRAMES_WITH_EFFECTS: usize = 48;
const MOST_CELLS_IN_ALL: usize = 20_000;
const MOST_NUMBERED: usize = 400;
/// In pixels: the widest row of boards, the widest board, and the space around each.
const PAGE: i32 = 880;
const GAP: i32 = 20;
const LINE: i32 = 17;
/// About the width of a letter of a caption.
const LETTER: i32 = 7;

/// The boards of one level, laid out.
pub struct Strip {
    body: Markup,
    width: i32,
    height: i32,
}

struct Frame {
    caption: String,
    layers: Markup,
}

/// An SVG file with the strips of the exhibits, one under another.
pub fn strip(exhibits: &[Exhibit]) -> String {
    let strips = exhibits.iter().map(|exhibit| &exhibit.strip);
    let width = strips.map(|strip| strip.width).max().unwrap_or(0) + GAP;
    let mut height = GAP;
    let tops: Vec<i32> = exhibits
        .iter()
        .map(|exhibit| {
            height += exhibit.strip.height;
            height - exhibit.strip.height
        })
        .collect();
    let svg = html! {
        svg.drawing xmlns="http://www.w3.org/2000/svg" role="img" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } {
            title { (exhibits.first().map_or("", |first| &first.title)) }
            style { (PreEscaped(drawing::STYLE)) }
            rect.paper width=(width) height=(height) rx="8" {}
            @for (exhibit, top) in exhibits.iter().zip(tops) {
                g transform={ "translate(" (GAP) " " (top) ")" } { (exhibit.strip.body) }
            }
        }
    };
    svg.0 + "\n"
}

impl Strip {
    pub(super) fn of(subject: &Subject) -> Self {
        let model = &subject.opening.model;
        let frames = frames(subject);
        let view = subject.view();
        // One board is drawn large, several small, and any within the page.
        let (cell, across) = match frames.len() {
            1 => (48, 1),
            _ if subject.figure.is_some() => (32, 2),
            _ => ((200 * UNIT / view.width).clamp(20, 40), 1),
        };
        let room = f64::from((PAGE + GAP) / across - GAP - (across - 1));
        let scale =
            (f64::from(cell) / f64::from(UNIT)).min(room / f64::from(view.width.max(view.height)));
        let [wide, tall] =
            [view.width, view.height].map(|side| (f64::from(side) * scale).ceil() as i32);
        let shift = if view.left > 0 {
            format!(" translate({} {})", view.left, view.top)
        } else {
            String::new()
        };
        let pitch = wide.max(120) + GAP;
        let row_count = frames.len().div_ceil(((PAGE + GAP) / pitch).max(1) as usize);
        let across = frames.len().div_ceil(row_count);
        let wrapped = |text: &str, width: i32, most: usize| {
            // The two numbers of a cell stay together.
            let parts = text.split_inclusive(')').map(|part| match part.rsplit_once('(') {
                Some((before, inside)) => {
                    format!("{before}({}", inside.replacen(", ", ",\u{a0}", 1))
                }
                None => part.into(),
            });
            let text: String = parts.collect();
            let lines = textwrap::wrap(&text, (width / LETTER) as usize);
            let ending =
                |index: usize| if index + 1 == most && lines.len() > most { "…" } else { "" };
            lines
                .iter()
                .take(most)
                .enumerate()
                .map(|(i, line)| format!("{line}{}", ending(i)))
                .collect::<Vec<_>>()
        };
        let width = (across as i32 * pitch).max(380);
        let title = words::heading(model.logic.title.as_deref(), subject.level.as_deref());
        let titles = title.map(|title| wrapped(&title, width * 3 / 4, 2)).unwrap_or_default();
        let mut head = [titles.clone(), wrapped(&subject.verdict, width - GAP, 4)].concat();
        head.retain(|line| !line.is_empty());
        let captions: Vec<_> = frames
            .iter()
            .map(|frame| {
                wrapped(
                    &frame.caption,
                    pitch - GAP,
                    3 + frame.caption.matches('\n').take(2).count(),
                )
            })
            .collect();
        let caption_lines =
            captions.iter().map(|lines| lines.iter().filter(|l| l.width() > 0).count()).max();
        let step = tall + caption_lines.unwrap_or(0) as i32 * LINE + GAP;
        let top = head.len() as i32 * (LINE + 3) + 10;
        let body = html! {
            @for (line, index) in head.iter().zip(0..) {
                @let is_title = (index as usize) < titles.len();
                text.words y=(index * (LINE + 3) + 13) font-size=(if is_title { 16 } else { 13 })
                    font-weight=[is_title.then_some(700)] { (line) }
            }
            @for (index, (frame, caption)) in frames.iter().zip(&captions).enumerate() {
                @let (x, y) = ((index % across) as i32 * pitch, top + (index / across) as i32 * step);
                g transform={ "translate(" (x) " " (y) ")" } {
                    g transform={ "scale(" (format!("{scale:.4}")) ")" (shift) } { (frame.layers) }
                    @for (line, number) in caption.iter().zip(1..) {
                        text.words y=(tall + number * LINE) font-size="12" { (line) }
                    }
                }
            }
        };
        Self { body, width, height: top + row_count as i32 * step }
    }
}

/// The figure, if there is one, and the boards that it leaves out.
fn frames(subject: &Subject) -> Vec<Frame> {
    let is_all = !subject.has_moves();
    if is_all && subject.solutions.len() > 1 {
        return boards(subject);
    }
    let figure = subject.figure(subject.solutions.first());
    let mut frames = Vec::from_iter(figure.map(|layers| Frame { caption: String::new(), layers }));
    if frames.is_empty() || !is_all {
        frames.extend(boards(subject));
    }
    frames
}

/// One solution move by move; or several, or a path, each as it ends.
fn boards(subject: &Subject) -> Vec<Frame> {
    let opening = &subject.opening;
    let affordable = MOST_CELLS_IN_ALL / opening.model.size().area() as usize;
    let room =
        affordable.clamp(1 + usize::from(opening.model.logic.query.is_unique()), MOST_FRAMES);
    let solutions = subject.solutions.iter().take(room).enumerate();
    match subject.solutions {
        [] => {
            vec![Frame { caption: String::new(), layers: layers(subject, opening, None, html! {}) }]
        }
        [first, ..]
            if first.steps.iter().any(shifts_pieces)
                || !first.steps.is_empty() && !drawing::has_trail(opening) =>
        {
            act_by_act(subject, first, affordable.min(MOST_FRAMES_WITH_EFFECTS))
                .unwrap_or_else(|| move_by_move(subject, first, room.max(2)))
        }
        [only] => vec![Frame { caption: String::new(), layers: ending(subject, only) }],
        _ => solutions
            .map(|(index, each)| Frame {
                caption: words::caption(&opening.model, index + 1, each),
                layers: subject.still(each),
            })
            .collect(),
    }
}

/// A board for each action and each run of effects, if there are effects and there is room.
fn act_by_act(subject: &Subject, solution: &Solution, room: usize) -> Option<Vec<Frame>> {
    let (mut stage, mut frames, mut has_effects) =
        (subject.opening.clone(), vec![start(subject)], false);
    for (step, number) in solution.steps.iter().zip(1..) {
        // What no board shows is told under the next one.
        let (mut told, mut part) = (Vec::new(), 0);
        stage.play(step, |stage, act| {
            let dot = if part == 0 { "." } else { "" };
            told.push(format!("{}{dot} {}", numbered(number, part), words::act(stage, act)));
            part += 1;
            if act.is_visible() && frames.len() <= room {
                has_effects |= act.is_effect;
                let way = way(
                    &stage.model,
                    &if act.is_effect { drawing::trail(&stage.model, act) } else { String::new() },
                );
                let caption = std::mem::take(&mut told).join("\n");
                frames.push(Frame { caption, layers: layers(subject, stage, Some(act), way) });
            }
        });
        if told.len() == part {
            frames.push(Frame {
                caption: told.join("\n"),
                layers: layers(subject, &stage, None, html! {}),
            });
        }
        (frames.len() <= room).then_some(())?;
    }
    has_effects.then_some(frames)
}

fn start(subject: &Subject) -> Frame {
    Frame { caption: "Start".into(), layers: layers(subject, &subject.opening, None, html! {}) }
}

/// Where effects took pieces is drawn as lines.
fn move_by_move(subject: &Subject, solution: &Solution, room: usize) -> Vec<Frame> {
    let (mut stage, moves) = (subject.opening.clone(), solution.steps.len());
    let (model, count, mut frames) = (stage.model, room.min(moves + 1), vec![start(subject)]);
    for (step, number) in solution.steps.iter().zip(1..) {
        let act = stage.begin(step);
        let caption = format!("{number}. {}", words::act(&stage, &act));
        let effects = runs(&model, &step.played).map(|run| stage.follow(&step.played, run));
        let trail: String = effects.map(|effect| drawing::trail(&model, &effect)).collect();
        if number == frames.len() * moves / (count - 1) {
            frames.push(if count > moves {
                Frame { caption, layers: layers(subject, &stage, Some(&act), way(&model, &trail)) }
            } else {
                Frame {
                    caption: format!("After move {number}"),
                    layers: layers(subject, &stage, None, html! {}),
                }
            });
        }
    }
    frames
}

fn way(model: &Model, trail: &str) -> Markup {
    let line = || html! { path.trail style=[drawing::trail_style(model.size())] d=(trail) {} };
    html! { @if !trail.is_empty() { (drawing::clipped(model, line())) } }
}

/// The last state, with the way there.
pub(super) fn ending(subject: &Subject, solution: &Solution) -> Markup {
    let mut stage = subject.opening.restarted(&solution.start);
    let (model, mut trail) = (stage.model, String::new());
    for step in &solution.steps {
        stage.play(step, |_, act| trail += &drawing::trail(&model, act));
    }
    let path = crate::report::story::path(&model, solution).unwrap_or_default();
    let mut numbers = std::collections::BTreeMap::new();
    for (number, &cell) in path.iter().enumerate().filter(|_| path.len() <= MOST_NUMBERED) {
        numbers.entry(cell).or_insert(number);
    }
    let way = html! {
    (way(&model, &trail))
    @if let Some(&first) = path.first() {
        @let (x, y) = drawing::centre(model.size().position(first));
        circle.origin cx=(x) cy=(y) r="12" {}
    }
    };
    html! {
        (layers(subject, &stage, None, way))
        @for (cell, number) in numbers {
            @let (x, y) = drawing::centre(model.size().position(cell));
            text.order x=(x - 11) y=(y - 10) { (number) }
        }
    }
}

/// A state, with what `act` did to reach it and with `way` under the pieces.
#[expect(clippy::needless_pass_by_value, reason = "markup is made for the call")]
fn layers(subject: &Subject, stage: &Stage, act: Option<&Act>, way: Markup) -> Markup {
    let model = &stage.model;
    html! {
        (subject.scenery.marked(stage))
        @if let Some(act) = act {
            path.lit d=(drawing::lit(model, act)) {}
            @for passage in &act.passages {
                @if let Some(from) = passage.from {
                    (drawing::ghost(model, &stage.actors[passage.actor].0, from))
                }
            }
        }
        (way)
        @for (_, actor, piece) in stage.pieces() { (drawing::piece(model, &subject.ground, actor, piece)) }
        @if let Some((pivot, _)) = act.and_then(|act| act.turn(model)) {
            @let (x, y) = drawing::centre(pivot);
            circle.pivot cx=(x) cy=(y) r="4" {}
        }
    }
}
