//! Chooses what stands for each kind on a board, so that no two things share a label.

use std::rc::Rc;

use hashbrown::HashMap;
use unicode_segmentation::UnicodeSegmentation;

use super::Actor;
use super::words::brief;
use crate::board::{Bits, Direction};
use crate::diagnostic::printable;
use crate::model::{KindId, Model};

/// Labels for kinds on a board that is full of letters itself.
const SYMBOLS: [&str; 6] = ["●", "▲", "◆", "■", "★", "▼"];

/// Those for members whose index is a [`Direction`]. Single arrows mean a move.
const POINTERS: [&str; 8] = ["⇑", "⇒", "⇓", "⇐", "⇗", "⇘", "⇙", "⇖"];

/// The kind that each label stands for.
pub type Owners = HashMap<Rc<str>, KindId>;

/// An actor for each kind. `drawn` is the glyph that most of its pieces were drawn with, which is
/// its label if `owners` gives it to that kind. The other labels are added there.
pub fn extras(model: &Model, drawn: &[Option<&str>], owners: &mut Owners) -> Vec<Actor> {
    let kinds = &model.logic.kinds;
    let covered = model.covered(model.pieces);
    let sample = 0..model.size().area().min(10_000);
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
    let are_small = model.mechanics.forms.iter().all(|form| form.shape.area() == 1);
    // Where pieces of one member move about together, as gems do, its index is a colour.
    let mut seen = hashbrown::HashSet::new();
    let is_colour = |kind: KindId| {
        kinds[kind].member.as_deref().is_some_and(|it| Direction::named(it).is_none())
    };
    let mut placed = model.pieces.iter().map(|&piece| model.kind(piece));
    let has_colours =
        !model.logic.moves.is_empty() && placed.any(|kind| is_colour(kind) && !seen.insert(kind));
    let (mut hue, mut family) = (0, None);
    let actors = kinds.iter().enumerate().map(|(index, kind)| {
        let member = kind.member.as_deref().map(brief);
        let is_free = |label: &str| {
            let is_unseen = || member.is_some() || model.board.showing(label).is_subset(&covered);
            owners.get(label).map_or_else(is_unseen, |&owner| owner == index)
        };
        let own = drawn[index].map(brief).filter(|glyph| owners.get(&**glyph) == Some(&index));
        let label: Rc<str> = own.as_deref().map_or_else(
            || {
                let usual = match &member {
                    Some(member) => {
                        let pointer = Direction::named(member).map(|way| POINTERS[way as usize]);
                        vec![pointer.unwrap_or(member).into(), initial(&kind.name) + member]
                    }
                    None if takes_symbols => SYMBOLS.map(String::from).into(),
                    None if initials[&initial(&kind.name)] == 1 => vec![initial(&kind.name)],
                    None => Vec::new(),
                };
                let names =
                    (0..).map(|primes| format!("{}{}", printable(&kind.name), "'".repeat(primes)));
                usual
                    .into_iter()
                    .chain(names)
                    .find(|label| is_free(label))
                    .unwrap_or_default()
                    .into()
            },
            Rc::from,
        );
        owners.insert(Rc::clone(&label), index);
        // The labels of small family members say all: one colour serves the family.
        let own_family = kind.name.split('[').next();
        let is_kin = family == own_family && are_small && !(has_colours && is_colour(index));
        hue += usize::from(index > 0 && !is_kin);
        family = own_family;
        let has_own_label =
            *label == kind.name || member.map_or(own.is_some(), |member| *member == *label);
        Actor { kind: index, name: printable(&kind.name).into(), label, has_own_label, hue }
    });
    actors.collect()
}
