//! A model as bits: a bit for each form on each cell, and each move as a test and a toggle.

use std::array::from_fn;
use std::collections::BTreeMap;

use crate::board::{Bits, Cell, CellSet, Offset};
use crate::model::{Action, Evaluator, Model, Number, Part, Placement, Reads, Scene, Symmetries};
use crate::model::{Transition, Truth};
use crate::search::replay::{Hop, Route};

/// A word under each symmetry; the identity fills the spare places.
pub(super) type Images = [u64; 8];

/// Applies where the state's `tested` bits are `wanted`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Flip {
    pub toggled: u64,
    pub tested: u64,
    pub wanted: u64,
}

impl Flip {
    pub fn reversed(self) -> Self {
        Self { wanted: self.wanted ^ self.toggled, ..self }
    }
}

pub(super) struct Game<'a> {
    model: Model<'a>,
    evaluator: Evaluator<'a, CellSet>,
    /// The piece that each bit stands for, sorted.
    pub pieces: Vec<Placement>,
    pub start: u64,
    /// Sorted. No two can join the same two states.
    pub flips: Vec<Flip>,
    /// What each move adds to the number of pieces; never 0.
    pub growth: i32,
    pub cost: u64,
    pub symmetries: usize,
    /// The prune rules that look at the state.
    pub bans: Vec<&'a Truth>,
    /// The images of each value of each byte.
    images: Vec<[Images; 256]>,
}

/// What a rule may read and still be settled once for each place of each move.
const LOCAL: Reads = Reads::FROM.union(Reads::TO).union(Reads::GLYPHS);
const OF_STATE: Reads = Reads::KINDS.union(Reads::PIECES).union(Reads::GLYPHS);

impl<'a> Game<'a> {
    pub fn of(model: &Model<'a>) -> Option<Self> {
        let Model { logic, mechanics, .. } = *model;
        let growth_of = |step: &Transition| step.adds.len() as i32 - step.removes.len() as i32;
        let growth = mechanics.transitions.first().map(growth_of).filter(|&growth| growth != 0)?;
        let Number::Constant(cost) = logic.moves[0].cost else { return None };
        let ground = (model.size().area() - model.walls().count()) as usize;
        let suits = ground * mechanics.forms.len() <= 64
            && logic.vars.is_empty()
            && logic.supplies.is_empty()
            && !logic.tracks.entered
            && mechanics.forms.iter().all(|form| form.shape.area() == 1)
            && mechanics.transitions.iter().all(|step| growth_of(step) == growth)
            && logic.moves.iter().all(|rule| {
                matches!(rule.action, Action::Picture(_))
                    && LOCAL.contains(rule.reads)
                    && rule.cost == logic.moves[0].cost
            })
            && logic
                .prunes
                .iter()
                .all(|rule| if rule.on_starts { OF_STATE } else { LOCAL }.contains(rule.reads));
        if !suits {
            return None;
        }
        let cells = (0..model.size().area()).filter(|&cell| !model.walls().contains(cell));
        let forms =
            |anchor| (0..mechanics.forms.len() as u32).map(move |form| Placement { anchor, form });
        let mut game = Self {
            model: *model,
            evaluator: Evaluator::borrowing(model.board, model.fixed),
            pieces: cells.flat_map(forms).collect(),
            start: 0,
            flips: Vec::new(),
            growth,
            cost: cost as u64,
            symmetries: 1,
            bans: logic
                .prunes
                .iter()
                .filter(|rule| rule.on_starts)
                .map(|rule| &rule.condition)
                .collect(),
            images: Vec::new(),
        };
        game.start = game.bits(model.pieces.iter().copied())?;
        game.flips = game.all_flips()?;
        game.tabulate_images();
        Some(game)
    }

    /// `None` if one of the pieces is on a wall.
    fn bits(&self, pieces: impl IntoIterator<Item = Placement>) -> Option<u64> {
        pieces
            .into_iter()
            .try_fold(0, |bits, piece| Some(bits | 1 << self.pieces.binary_search(&piece).ok()?))
    }

    pub fn select(&self, keep: impl Fn(Placement) -> bool) -> u64 {
        (0..).zip(&self.pieces).fold(0, |bits, (bit, &piece)| bits | u64::from(keep(piece)) << bit)
    }

    fn unpack(&self, state: u64) -> impl Iterator<Item = Placement> {
        (0..)
            .zip(&self.pieces)
            .filter(move |(bit, _)| state >> bit & 1 == 1)
            .map(|(_, &piece)| piece)
    }

    /// `None` if two of them could be the same move, and so be counted twice.
    fn all_flips(&self) -> Option<Vec<Flip>> {
        let mut by_effect = BTreeMap::new();
        for transition in &self.model.mechanics.transitions {
            for origin in self.pieces.iter().filter(|piece| piece.form == 0) {
                if let Some(flip) = self.flip(transition, origin.anchor) {
                    let known = by_effect.insert((flip.toggled, flip.wanted & flip.toggled), flip);
                    if known.is_some_and(|known| known != flip) {
                        return None;
                    }
                }
            }
        }
        let mut flips: Vec<Flip> = by_effect.into_values().collect();
        flips.sort_unstable();
        Some(flips)
    }

    fn flip(&self, transition: &Transition, origin: Cell) -> Option<Flip> {
        let (size, logic) = (self.model.size(), self.model.logic);
        let cell =
            |at: Offset| size.step(origin, at).filter(|&cell| !self.model.walls().contains(cell));
        let placed = |parts: &[Part]| {
            parts
                .iter()
                .map(|part| Some(Placement { anchor: cell(part.at)?, form: part.form }))
                .collect::<Option<Vec<_>>>()
        };
        let (before, after) = (placed(&transition.removes)?, placed(&transition.adds)?);
        let needed: CellSet =
            transition.needs.iter().map(|&need| cell(need)).collect::<Option<_>>()?;
        let scene = Scene {
            from: self.model.covered(&before),
            to: self.model.covered(&after),
            ..Scene::default()
        };
        let holds = |condition| self.evaluator.holds(condition, &scene);
        let is_pruned = logic.prunes.iter().any(|rule| !rule.on_starts && holds(&rule.condition));
        let tested =
            self.select(|piece| needed.contains(piece.anchor) || scene.from.contains(piece.anchor));
        let wanted = self.bits(before)?;
        (holds(&logic.moves[transition.rule].when) && !is_pruned).then_some(Flip {
            toggled: wanted ^ self.bits(after)?,
            tested,
            wanted,
        })
    }

    fn tabulate_images(&mut self) {
        let symmetries = Symmetries::of(&self.model);
        let maps: Vec<_> = symmetries.of_solutions().collect();
        self.symmetries = maps.len();
        let images_of = |piece: &Placement| -> Images {
            from_fn(|lane| {
                self.bits([maps.get(lane).unwrap_or(&maps[0]).placement(*piece)]).unwrap_or(0)
            })
        };
        let byte_table = |pieces: &[Placement]| {
            let mut table = [[0; 8]; 256];
            for (bit, images) in pieces.iter().map(images_of).enumerate() {
                for lower in 0..1 << bit {
                    table[1 << bit | lower] = from_fn(|lane| table[lower][lane] | images[lane]);
                }
            }
            table
        };
        self.images = self.pieces.chunks(8).map(byte_table).collect();
    }

    #[inline(always)]
    pub fn images(&self, state: u64) -> Images {
        let mut images = [0; 8];
        for (table, byte) in self.images.iter().zip(state.to_le_bytes()) {
            images = from_fn(|lane| images[lane] | table[usize::from(byte)][lane]);
        }
        images
    }

    /// The state that stands for all its images.
    #[inline(always)]
    pub fn canonical(&self, state: u64) -> u64 {
        self.images(state).into_iter().fold(u64::MAX, u64::min)
    }

    /// How many different images a state has.
    pub fn orbit(&self, state: u64) -> usize {
        self.symmetries
            / self.images(state)[..self.symmetries].iter().filter(|&&image| image == state).count()
    }

    pub fn scene(&self) -> Scene<CellSet> {
        Scene { kinds: vec![CellSet::default(); self.model.logic.kinds.len()], ..Scene::default() }
    }

    fn show(&self, state: u64, scene: &mut Scene<CellSet>) {
        scene.kinds.fill(CellSet::default());
        scene.pieces.clear();
        for piece in self.unpack(state) {
            scene.kinds[self.model.kind(piece)].insert(piece.anchor);
            scene.pieces.push((self.model.kind(piece), CellSet::single(piece.anchor)));
        }
    }

    /// Whether no prune rule holds in the state.
    #[inline(always)]
    pub fn allows(&self, state: u64, scene: &mut Scene<CellSet>) -> bool {
        self.bans.is_empty() || {
            self.show(state, scene);
            !self.bans.iter().any(|ban| self.evaluator.holds(ban, scene))
        }
    }

    pub fn is_goal(&self, state: u64, scene: &mut Scene<CellSet>) -> bool {
        self.show(state, scene);
        self.evaluator.holds(&self.model.logic.goal, scene)
    }

    /// The squared distance between the cells of two bits.
    pub fn separation(&self, a: u32, b: u32) -> i64 {
        let [a, b] = [a, b].map(|bit| self.model.size().position(self.pieces[bit as usize].anchor));
        i64::from(a.row - b.row).pow(2) + i64::from(a.column - b.column).pow(2)
    }

    pub fn route(&self, states: &[u64]) -> Route {
        let pieces: Vec<Vec<_>> =
            states.iter().map(|&state| self.unpack(state).collect()).collect();
        let hops = pieces.windows(2).map(|pair| Hop::between(&pair[0], &pair[1])).collect();
        Route { start: pieces[0].clone(), hops }
    }
}

/// Finds the flips that apply to a state, a byte of it at a time.
pub(super) struct Flips {
    pub all: Vec<Flip>,
    /// For each 64 flips, each byte of the state and each value of it: those that it allows.
    allowed: Vec<Vec<[u64; 256]>>,
}

impl Flips {
    pub fn new(all: Vec<Flip>, game: &Game) -> Self {
        let table = |flips: &[Flip], byte: usize| -> [u64; 256] {
            from_fn(|value| {
                let allows = |flip: &Flip| {
                    (value as u8 ^ flip.wanted.to_le_bytes()[byte])
                        & flip.tested.to_le_bytes()[byte]
                        == 0
                };
                flips.iter().rev().fold(0, |set, flip| set << 1 | u64::from(allows(flip)))
            })
        };
        let bytes = 0..game.pieces.len().div_ceil(8);
        let allowed = all
            .chunks(64)
            .map(|flips| bytes.clone().map(|byte| table(flips, byte)).collect())
            .collect();
        Self { all, allowed }
    }

    /// Gives the index of each flip that applies, in order.
    #[inline(always)]
    pub fn for_each(&self, state: u64, mut apply: impl FnMut(usize)) {
        for (group, tables) in self.allowed.iter().enumerate() {
            let bytes = tables.iter().zip(state.to_le_bytes());
            let mut legal = bytes.fold(!0, |legal, (table, byte)| legal & table[usize::from(byte)]);
            while legal != 0 {
                apply(64 * group + legal.trailing_zeros() as usize);
                legal &= legal - 1;
            }
        }
    }
}
