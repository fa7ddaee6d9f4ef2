//! Follows named pieces and vars through a solution.

use std::rc::Rc;

use hashbrown::HashMap;
use indexmap::IndexMap;
use smallvec::SmallVec;

use super::cast::{Actor, Cast};
use super::runs::{changed_vars, own_vars, runs};
use super::way::{displacement, way};
use crate::board::{Bits, Cell, CellSet, Offset};
use crate::model::{
    Consequence, KindId, Model, Motion, Move, Placement, Placements, Position, State, Value,
};
use crate::search::Step;

/// A state whose pieces have identities.
#[derive(Clone)]
pub struct Stage<'a> {
    pub model: Model<'a>,
    cast: Rc<Cast<'a>>,
    /// Everyone who has been on the board, with the place of each who still is.
    pub actors: Vec<(Actor, Option<Placement>)>,
    occupants: HashMap<Placement, usize>,
    occupied: CellSet,
    name_counts: HashMap<Rc<str>, usize>,
    /// The value of each var.
    pub values: Vec<Value>,
    /// Empty unless the rules use it.
    pub trail: CellSet,
}

/// What a move did to one piece.
#[derive(Clone, Copy, Debug)]
pub struct Passage {
    /// An index into the stage's actors.
    pub actor: usize,
    pub from: Option<Placement>,
    pub to: Option<Placement>,
    /// How far its anchor goes, which on a wrapped board may be over the rim.
    pub by: Offset,
}

/// What the action of a move did, or a run of its effects.
pub struct Act<'m> {
    pub played: &'m Move,
    pub is_effect: bool,
    /// Those that move, in the order of their kinds; then those that go or come.
    pub passages: SmallVec<[Passage; 2]>,
    /// The steps of a step, a slide or a wander.
    pub way: SmallVec<[Offset; 2]>,
    /// Each var that changed, with the value that it had.
    pub changes: Vec<(usize, Value)>,
}

impl Act<'_> {
    /// The straight parts of its way.
    pub fn legs(&self) -> impl Iterator<Item = Offset> {
        self.way
            .chunk_by(|a, b| a == b)
            .map(|leg| leg.iter().fold(Offset::ZERO, |sum, &by| sum + by))
    }

    pub fn picked(&self) -> Option<Cell> {
        self.played.picked().filter(|_| !self.is_effect)
    }

    pub fn is_jump(&self) -> bool {
        !self.is_effect && self.played.transition.is_none() && !self.passages.is_empty()
    }

    /// Whether a board shows it.
    pub fn is_visible(&self) -> bool {
        let has_cells = self.changes.iter().any(|change| matches!(change.1, Value::Cells(_)));
        has_cells || !self.passages.is_empty() || self.picked().is_some()
    }

    fn transition(&self) -> Option<usize> {
        self.played.transition.filter(|_| !self.is_effect)
    }

    /// The centre of a rotation, and whether it is clockwise.
    pub fn turn(&self, model: &Model) -> Option<(Offset, bool)> {
        match model.mechanics.transitions[self.transition()?].motion {
            Motion::Turn { pivot, clockwise } => {
                Some((model.size().position(self.played.origin?) + pivot, clockwise))
            }
            _ => None,
        }
    }

    /// The cells that had to be free, apart from those that the pieces land on.
    pub fn clearance(&self, model: &Model) -> Vec<Cell> {
        let (Some(index), Some(origin)) = (self.transition(), self.played.origin) else {
            return Vec::new();
        };
        let (geometry, transitions) = (model.geometry(), &model.mechanics.transitions);
        let mut needed = CellSet::default();
        let mut need = |index: usize, origin: Cell| {
            needed.extend(
                transitions[index].needs.iter().filter_map(|&by| geometry.beyond(origin, by)),
            );
        };
        need(index, origin);
        if let [piece] = self.played.removed[..] {
            let mut anchor = piece.anchor;
            for &by in &self.way {
                let is_it = |index: &&usize| {
                    let transition = &transitions[**index];
                    transition.rule == self.played.rule && transition.motion == Motion::Step(by)
                };
                let step = model.mechanics.leaving[piece.form as usize].iter().find(is_it);
                if let Some(&index) = step {
                    need(index, anchor);
                }
                anchor = geometry.beyond(anchor, by).unwrap_or(anchor);
            }
        }
        needed.minus(&model.covered(&self.played.added)).cells().collect()
    }
}

impl<'a> Stage<'a> {
    pub fn new(model: &Model<'a>, start: &State) -> Self {
        Self::of(*model, Rc::new(Cast::new(model)), start)
    }

    /// The board as it is given, before any piece is laid.
    pub fn opening(model: &Model<'a>) -> Self {
        let mut position = Position::new(model);
        if model.logic.supplies.is_empty() && position.start(model.pieces).is_ok() {
            return Self::new(model, &position.state());
        }
        Self::new(model, &State { pieces: model.pieces.into(), ..State::default() })
    }

    /// The actor that a piece would be if it were laid.
    pub fn newcomer(&self, piece: Placement) -> Actor {
        self.cast.newcomer(piece)
    }

    /// The actor that stands for any piece of a kind.
    pub fn extra(&self, kind: KindId) -> &Actor {
        &self.cast.extras[kind]
    }

    /// Whether a text is the label of a piece.
    pub fn has_label(&self, text: &str) -> bool {
        self.cast.has_label(text)
    }

    /// The marks that are no label and no glyph of the board: those `liked`, and then no end of others.
    pub fn spare_marks(&self, liked: &[&str]) -> impl Iterator<Item = String> {
        let numbered = (1..).map(|number| format!("{}{number}", liked[0]));
        let marks = liked.iter().map(|&mark| mark.to_owned()).chain(numbered);
        marks.filter(|mark| !self.has_label(mark) && self.model.board.showing(mark).is_empty())
    }

    pub fn spare_mark(&self, liked: &[&str]) -> String {
        self.spare_marks(liked).next().unwrap_or_default()
    }

    /// The same puzzle at another start.
    pub fn restarted(&self, start: &State) -> Self {
        Self::of(self.model, Rc::clone(&self.cast), start)
    }

    fn of(model: Model<'a>, cast: Rc<Cast<'a>>, start: &State) -> Self {
        // A start that is still being laid has no vars yet.
        let has_vars = !start.vars.numbers.is_empty() || !start.vars.sets.is_empty();
        let vars = model.logic.vars.iter().filter(|_| has_vars);
        let mut stage = Self {
            model,
            cast,
            actors: Vec::new(),
            occupants: HashMap::new(),
            occupied: CellSet::default(),
            name_counts: HashMap::new(),
            values: vars.map(|var| start.vars.get(var.slot)).collect(),
            trail: start.trail.clone(),
        };
        for &piece in &start.pieces {
            let actor = stage.enter(stage.cast.starter(piece));
            stage.put(actor, piece);
        }
        stage
    }

    /// The cells whose glyphs only say that a piece starts there.
    pub fn drawings(&self) -> &CellSet {
        &self.cast.drawings
    }

    /// Whether the rules look at glyphs as the pieces move.
    pub fn reads_glyphs(&self) -> bool {
        self.cast.reads_glyphs
    }

    /// The pieces on the board, each with its index among the actors.
    pub fn pieces(&self) -> impl Iterator<Item = (usize, &Actor, Placement)> + Clone {
        let actors = self.actors.iter().enumerate();
        actors.filter_map(|(index, (actor, place))| Some((index, actor, (*place)?)))
    }

    /// An actor's name, with its place if others have that name too.
    pub fn address(&self, actor: usize, place: Placement) -> String {
        let name = &self.actors[actor].0.name;
        match self.name_counts[name] {
            1 => name.to_string(),
            _ => format!("{name} at {}", self.model.size().position(place.anchor)),
        }
    }

    pub fn occupant(&self, place: Placement) -> Option<usize> {
        self.occupants.get(&place).copied()
    }

    /// The actor that would lead a move, with its places before and after.
    pub fn lead(&self, played: &Move) -> Option<(usize, Placement, Placement)> {
        let pairs = paired(&self.model, played, &played.removed, &played.added);
        let moving = pairs.into_iter().filter_map(|(from, to)| from.zip(to));
        let (from, to) =
            moving.filter(|(from, to)| from != to).min_by_key(|pair| self.model.kind(pair.0))?;
        Some((self.occupant(from)?, from, to))
    }

    /// Plays a whole move. `watch` sees the stage after its action, and after each run of effects.
    pub fn play<'m>(&mut self, step: &'m Step, mut watch: impl FnMut(&Self, &Act<'m>)) {
        let (model, act) = (self.model, self.begin(step));
        watch(self, &act);
        for run in runs(&model, &step.played) {
            let act = self.follow(&step.played, run);
            watch(self, &act);
        }
    }

    /// Plays the action of a move, without its effects.
    pub fn begin<'m>(&mut self, step: &'m Step) -> Act<'m> {
        let (model, played) = (self.model, &step.played);
        let way = way(&model, played, &self.occupied);
        let mut passages =
            self.pass(played, paired(&model, played, &played.removed, &played.added));
        if let ([passage], [_, ..]) = (&mut passages[..], &way[..]) {
            passage.by = way.iter().fold(Offset::ZERO, |sum, &by| sum + by);
        }
        if model.logic.tracks.trail {
            self.trail.extend(played.entered.iter().copied());
        }
        Act { played, is_effect: false, passages, way, changes: self.set(own_vars(&model, step)) }
    }

    /// Plays the next effects of a move as one: just one, one of its [`runs`], or all.
    pub fn follow<'m>(&mut self, played: &'m Move, run: &[Consequence]) -> Act<'m> {
        let (model, mut passages) = (self.model, IndexMap::<usize, Passage>::new());
        for effect in run {
            let pairs =
                effect.matches.iter().flat_map(|[from, to]| paired(&model, played, from, to));
            for next in self.pass(played, pairs.collect()) {
                let extend = |it: &mut Passage| (it.to, it.by) = (next.to, it.by + next.by);
                passages.entry(next.actor).and_modify(extend).or_insert(next);
            }
            if model.logic.tracks.trail {
                let landed = effect.matches.iter().flat_map(|[_, after]| after);
                self.trail.extend(landed.flat_map(|&piece| model.cells(piece)));
            }
        }
        let changes = self.set(run.iter().flat_map(changed_vars));
        Act {
            played,
            is_effect: true,
            passages: passages.into_values().collect(),
            way: SmallVec::new(),
            changes,
        }
    }

    /// Moves, takes and makes pieces, all at once.
    fn pass(&mut self, played: &Move, pairs: Pairs) -> SmallVec<[Passage; 2]> {
        let (model, mut passages) = (self.model, SmallVec::<[Passage; 2]>::new());
        for (from, to) in pairs {
            from.iter()
                .flat_map(|&from| model.cells(from))
                .for_each(|cell| self.occupied.remove(cell));
            let known = from.and_then(|from| self.occupants.remove(&from));
            let newcomer = || to.map(|to| self.enter(self.cast.newcomer(to)));
            let by =
                from.zip(to).map(|(from, to)| displacement(&model, played, from.anchor, to.anchor));
            let by = by.unwrap_or_default();
            passages.extend(known.or_else(newcomer).map(|actor| Passage { actor, from, to, by }));
        }
        for &Passage { actor, to, .. } in &passages {
            self.actors[actor].1 = None;
            if let Some(to) = to {
                self.put(actor, to);
            }
        }
        passages.retain(|passage| passage.from != passage.to);
        passages.sort_by_key(|p| (p.from.is_none(), p.to.is_none(), self.actors[p.actor].0.kind));
        passages
    }

    /// Gives each var that changes, with the value that it had.
    fn set<'v>(&mut self, values: impl Iterator<Item = (usize, &'v Value)>) -> Vec<(usize, Value)> {
        let swapped = values.filter_map(|(var, value)| {
            let now = &mut self.values[var];
            (now != value).then(|| (var, std::mem::replace(now, value.clone())))
        });
        swapped.collect()
    }

    fn enter(&mut self, actor: Actor) -> usize {
        *self.name_counts.entry(Rc::clone(&actor.name)).or_default() += 1;
        self.actors.push((actor, None));
        self.actors.len() - 1
    }

    fn put(&mut self, actor: usize, place: Placement) {
        self.actors[actor].1 = Some(place);
        self.occupants.insert(place, actor);
        self.occupied.extend(self.model.cells(place));
    }
}

type Pairs = SmallVec<[(Option<Placement>, Option<Placement>); 2]>;

/// Pairing takes quadratic time, and the sum of a very long run of effects may change every piece.
const MOST_PAIRED: usize = 2_000;

/// Which removed piece is which added one. The rules do not say, so this goes by how it looks:
/// as many as before keep their order, and otherwise the mover is the one that goes furthest,
/// over those that it takes.
fn paired(model: &Model, played: &Move, removed: &[Placement], added: &[Placement]) -> Pairs {
    if removed.len() > MOST_PAIRED {
        let gone = removed.iter().map(|&from| (Some(from), None));
        return gone.chain(added.iter().map(|&to| (None, Some(to)))).collect();
    }
    let mut pairs = Pairs::new();
    let mut leaving = Placements::from_slice(removed);
    let count =
        |pieces: &[Placement], kind| pieces.iter().filter(|&&p| model.kind(p) == kind).count();
    for &to in added {
        let kind = model.kind(to);
        let keeps_order = count(removed, kind) == count(added, kind);
        let mut kin = leaving.iter().enumerate().filter(|(_, from)| model.kind(**from) == kind);
        let chosen = if keeps_order {
            kin.next()
        } else {
            let may_be = |(_, from): &(usize, &Placement)| **from == to || !added.contains(from);
            let distance = |from: &Placement| {
                let by = displacement(model, played, from.anchor, to.anchor);
                by.row.abs() + by.column.abs()
            };
            kin.filter(may_be).max_by_key(|(_, from)| (**from == to, distance(from)))
        };
        pairs.push((chosen.map(|chosen| chosen.0).map(|index| leaving.remove(index)), Some(to)));
    }
    pairs.extend(leaving.into_iter().map(|from| (Some(from), None)));
    pairs
}
