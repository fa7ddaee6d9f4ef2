//! Gives each piece a name, a label and a colour, from how the board drew it.

use std::rc::Rc;

use hashbrown::HashMap;
use unicode_segmentation::UnicodeSegmentation;

use super::words::brief;
use crate::board::{Bits, CellSet, GlyphId};
use crate::diagnostic::printable;
use crate::model::{KindId, Model, Placement, Reads, TermRef};

/// One piece, which keeps its identity from move to move.
#[derive(Clone, Debug)]
pub struct Actor {
    pub kind: KindId,
    /// Such as `robot`, `car Z` or `tile[3]`.
    pub name: Rc<str>,
    /// What stands for it on a board.
    pub label: Rc<str>,
    /// Whether the board or the family supplied the label.
    pub has_own_label: bool,
    /// An index into a palette, of any size.
    pub hue: usize,
}

/// Labels for kinds on a board that is full of letters itself.
const SYMBOLS: [&str; 6] = ["●", "▲", "◆", "■", "★", "▼"];

/// Knows how the pieces of one model are called.
#[derive(Clone)]
pub struct Cast<'a> {
    model: Model<'a>,
    /// For each kind, the actor that stands for a piece of it which the board did not draw.
    extras: Vec<Actor>,
    /// The actors of the model's placed pieces.
    placed: Vec<Actor>,
    /// The cells whose glyphs only say that a piece starts there.
    pub drawings: CellSet,
    /// Whether the rules look at glyphs as the pieces move.
    pub reads_glyphs: bool,
}

impl<'a> Cast<'a> {
    pub fn new(model: &Model<'a>) -> Self {
        let only_draws = drawing_glyphs(model);
        let glyphs = model.pieces.iter().map(|&piece| {
            let id = model.board.id(piece.anchor);
            let is_drawn = model.logic.tracks.spelled.is_none()
                && model.cells(piece).all(|cell| model.board.id(cell) == id)
                && only_draws[id as usize];
            is_drawn.then(|| model.board.text_of(id))
        });
        let glyphs: Vec<Option<&str>> = glyphs.collect();
        let mut uses = HashMap::<(KindId, &str), usize>::new();
        let drawn_pieces = || model.pieces.iter().zip(&glyphs).filter_map(|(&p, &g)| Some((p, g?)));
        for (piece, glyph) in drawn_pieces() {
            *uses.entry((model.kind(piece), glyph)).or_default() += 1;
        }
        let mut extras = extras(model);
        let mut most_uses = vec![0; extras.len()];
        for (piece, glyph) in drawn_pieces().filter(|(_, glyph)| !is_blank(glyph)) {
            let kind = model.kind(piece);
            if model.logic.kinds[kind].member.is_none() && uses[&(kind, glyph)] > most_uses[kind] {
                most_uses[kind] = uses[&(kind, glyph)];
                extras[kind].label = brief(glyph).into();
                extras[kind].has_own_label = true;
            }
        }
        let placed = model.pieces.iter().zip(&glyphs).map(|(&piece, glyph)| {
            let mut actor = extras[model.kind(piece)].clone();
            // Punctuation says what a piece is, and may say what is under it, but is no name.
            let is_name =
                |glyph: &&str| !glyph.bytes().all(|b| b.is_ascii_punctuation() || b == b' ');
            let is_member = model.logic.kinds[actor.kind].member.is_some();
            if let Some(glyph) = glyph.filter(is_name).filter(|_| !is_member) {
                actor.label = brief(glyph).into();
                if uses[&(actor.kind, glyph)] == 1 && *actor.name != *glyph {
                    actor.name = format!("{} {}", actor.name, actor.label).into();
                }
            }
            actor
        });
        let placed = placed.collect();
        let drawings = drawn_pieces().flat_map(|(piece, _)| model.cells(piece)).collect();
        Self { model: *model, extras, placed, drawings, reads_glyphs: reads_glyphs(model) }
    }

    /// The actor for a piece of a start.
    pub fn starter(&self, piece: Placement) -> Actor {
        let index = self.model.pieces.binary_search(&piece);
        index.map_or_else(|_| self.newcomer(piece), |index| self.placed[index].clone())
    }

    /// The actor for a piece that is laid, or that a move makes.
    pub fn newcomer(&self, piece: Placement) -> Actor {
        let mut actor = self.extras[self.model.kind(piece)].clone();
        // With nothing else to tell pieces apart, the way that they lie does.
        if self.extras.len() == 1 && self.model.logic.moves.is_empty() {
            actor.hue = piece.form as usize;
        }
        actor
    }
}

/// For each glyph, whether it is at a piece's anchor and shows only under pieces.
fn drawing_glyphs(model: &Model) -> Vec<bool> {
    const FEW: usize = 32;
    let (board, covered) = (model.board, model.covered(model.pieces));
    let (mut only_draws, mut ids) = (vec![false; board.id_limit() as usize], Vec::<GlyphId>::new());
    for id in model.pieces.iter().map(|piece| board.id(piece.anchor)) {
        if !std::mem::replace(&mut only_draws[id as usize], true) {
            ids.push(id);
        }
    }
    // Looking for one glyph is fast, but takes the whole board each time.
    if ids.len() <= FEW {
        for id in ids {
            only_draws[id as usize] = board.showing(board.text_of(id)).is_subset(&covered);
        }
    } else {
        for cell in (0..model.size().area()).filter(|&cell| !covered.contains(cell)) {
            only_draws[board.id(cell) as usize] = false;
        }
    }
    only_draws
}

fn is_blank(glyph: &str) -> bool {
    glyph == "." || glyph.trim().is_empty()
}

fn extras(model: &Model) -> Vec<Actor> {
    let kinds = &model.logic.kinds;
    let sample = 0..model.size().area().min(10_000);
    let covered = model.covered(model.pieces);
    let mut ground =
        sample.filter(|&cell| !covered.contains(cell) && !model.walls().contains(cell));
    let is_lettered = ground.any(|cell| model.board.glyph(cell).starts_with(char::is_alphabetic));
    let initial = |name: &str| name.graphemes(true).next().unwrap_or_default().to_uppercase();
    let plain_kinds = || kinds.iter().filter(|kind| kind.member.is_none());
    let mut initials = HashMap::<String, usize>::new();
    for kind in plain_kinds() {
        *initials.entry(initial(&kind.name)).or_default() += 1;
    }
    let takes_symbols = is_lettered && plain_kinds().count() <= SYMBOLS.len();
    let mut symbols = SYMBOLS.iter().filter(|_| takes_symbols);
    let are_small = model.mechanics.forms.iter().all(|form| form.shape.area() == 1);
    let (mut hue, mut family) = (0, None);
    let actors = kinds.iter().enumerate().map(|(index, kind)| {
        let label = match &kind.member {
            Some(member) => brief(member).into_owned(),
            None => match symbols.next() {
                Some(&symbol) => symbol.into(),
                None if initials[&initial(&kind.name)] == 1 => initial(&kind.name),
                None => kind.name.clone(),
            },
        };
        // The labels of small family members say all: one colour serves the family.
        let own_family = kind.name.split('[').next();
        let is_kin = family == own_family && are_small;
        hue += usize::from(index > 0 && !is_kin);
        family = own_family;
        let has_own_label = kind.member.is_some() || label == kind.name;
        let name = printable(&kind.name).into();
        Actor { kind: index, name, label: label.into(), has_own_label, hue }
    });
    actors.collect()
}

fn reads_glyphs(model: &Model) -> bool {
    let logic = model.logic;
    let reads = (logic.moves.iter().map(|rule| rule.reads))
        .chain(logic.prunes.iter().map(|rule| rule.reads))
        .chain(logic.query.terms().into_iter().map(TermRef::reads))
        .chain([logic.goal.reads()]);
    reads.collect::<Reads>().intersects(Reads::GLYPHS | Reads::SPELLED)
}
