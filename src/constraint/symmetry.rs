//! Uses the symmetries that map every solution to a solution.

use std::cell::OnceCell;

use super::problem::{Choice, Fate, HOLE, Problem};
use crate::model::{Automorphism, Model, Placement, Symmetries};
use crate::search::plain::board_symmetries;

/// The symmetries of a model's solutions, worked out when first wanted.
pub struct Group<'a> {
    model: Model<'a>,
    maps: OnceCell<Vec<Automorphism>>,
}

/// An option, and how many options of its item have as many solutions as it has.
pub type Orbit = (u32, u64);

impl<'a> Group<'a> {
    pub fn new(model: &Model<'a>) -> Self {
        Self { model: *model, maps: OnceCell::new() }
    }

    /// The identity alone, for a problem whose solutions are only some of the model's.
    pub fn trivial(model: &Model<'a>) -> Self {
        Self { model: *model, maps: Vec::new().into() }
    }

    /// All but the identity.
    fn maps(&self) -> &[Automorphism] {
        let all = || Symmetries::of(&self.model).of_solutions().skip(1).cloned().collect();
        self.maps.get_or_init(all)
    }

    /// The symmetries of the board but the identity, if all of them are the solutions' too.
    pub fn of_board(&self) -> Option<Vec<&Automorphism>> {
        let others = board_symmetries(&self.model).into_iter().skip(1);
        others.map(|by| self.maps().iter().find(|map| map.by == by)).collect()
    }

    /// The members of an exactly-one item, one for each orbit under the symmetries that map the
    /// item onto itself. Such a symmetry pairs off the solutions of an option and of its image.
    pub fn orbits(&self, problem: &Problem, item: u32) -> Vec<Orbit> {
        let members: Vec<u32> = problem.members[item].iter().map(|member| member.index).collect();
        let images = |map| {
            let image =
                |&option| problem.image(map, option).filter(|i| members.binary_search(i).is_ok());
            members.iter().map(image).collect::<Option<Vec<u32>>>()
        };
        let images: Vec<_> = self.maps().iter().filter_map(images).collect();
        let earliest = |(index, &option): (usize, &u32)| {
            let orbit = images.iter().map(|images| images[index]).chain([option]);
            orbit.min_by_key(|&option| (problem.options[option as usize].rank, option))
        };
        let mut earliest: Vec<u32> = members.iter().enumerate().filter_map(earliest).collect();
        earliest.sort_unstable();
        earliest.chunk_by(|a, b| a == b).map(|orbit| (orbit[0], orbit.len() as u64)).collect()
    }
}

fn turned(map: &Automorphism, piece: Placement) -> Placement {
    match piece.form {
        HOLE => Placement { anchor: map.cell(piece.anchor), ..piece },
        _ => map.placement(piece),
    }
}

impl Problem {
    /// The options must be in order, holes last, as they are once the placed pieces are laid.
    fn option(&self, piece: Placement) -> Option<u32> {
        let key = |piece: Placement| (piece.form == HOLE, piece);
        Some(self.options.binary_search_by_key(&key(piece), |option| key(option.piece)).ok()? as u32)
    }

    fn image(&self, map: &Automorphism, option: u32) -> Option<u32> {
        self.option(turned(map, self.options[option as usize].piece))
    }

    /// A problem with as many solutions as this one has that a symmetry leaves as they are: each
    /// of its options is a whole orbit. The images of a laid piece are in every solution anyway.
    pub fn fixed_by(&self, map: &Automorphism) -> Option<Self> {
        let moves_every_member = |item| {
            let members = &self.members[item];
            members.iter().all(|member| {
                let image = self.image(map, member.index).filter(|&image| image != member.index);
                image.is_some_and(|image| members.binary_search_by_key(&image, |m| m.index).is_ok())
            })
        };
        let mut single = self.each_item().filter(|(_, item)| item.is_exactly_one());
        if single.any(|(id, _)| moves_every_member(id)) {
            return None;
        }
        let mut laid = self.laid.clone();
        laid.sort_unstable();
        let (mut fates, mut options) = (vec![Fate::Dropped; self.options.len()], Vec::new());
        for (own, &Choice { piece, .. }) in (0..).zip(&self.options) {
            let next = |&image: &Placement| Some(turned(map, image)).filter(|&next| next != piece);
            let orbit = std::iter::successors(Some(piece), next);
            let orbit = orbit.filter(|image| laid.binary_search(image).is_err());
            let orbit: Option<Vec<u32>> = orbit.map(|image| self.option(image)).collect();
            if let Some(orbit) = orbit.filter(|orbit| orbit.iter().all(|&option| option >= own)) {
                let mut rank = u32::MAX;
                for option in orbit {
                    fates[option as usize] = Fate::Joins(options.len() as u32);
                    rank = rank.min(self.options[option as usize].rank);
                }
                options.push(Choice { piece, rank });
            }
        }
        self.reduced(options, &fates)?.tightened()
    }
}
