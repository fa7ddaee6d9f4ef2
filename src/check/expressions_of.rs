//! Lists the whole expressions of a checked file that can mention cells or glyphs.

use super::expr::{Binder, Expr, KindRef};
use super::rules::{
    Action, Aim, Among, Effect, Heading, Pictured, Piece, Place, Query, Rules, Times,
};

impl Rules {
    /// Those of `piece` statements are apart, since they may see a family's variable.
    pub fn expressions_outside_pieces(&self) -> Vec<&Expr> {
        let mut all: Vec<&Expr> =
            self.walls.iter().chain(&self.fences).chain(&self.floors).collect();
        all.extend(self.params.iter().map(|param| &param.value));
        all.extend(self.requirements.iter().map(|requirement| &requirement.condition));
        all.extend(self.prunes.iter().map(|prune| &prune.condition));
        all.extend(self.goals.iter().map(|goal| &goal.condition));
        for mark in &self.marks {
            all.extend(mark.range.iter().flat_map(|(low, high)| [low, high]).chain([&mark.places]));
        }
        for var in &self.vars {
            all.extend(var.range.iter().flat_map(|(low, high)| [low, high]).chain([&var.first]));
        }
        all.extend(self.expressions_of_moves());
        for level in [&self.own].into_iter().chain(&self.levels) {
            all.extend(level.params.iter().map(|param| &param.1));
            if let Query::Most(asked)
            | Query::Least(asked)
            | Query::Every { among: Among::By(asked), .. } = &level.query
            {
                all.push(asked);
            }
        }
        all
    }

    /// Those of `move` statements and of `after`.
    pub fn expressions_of_moves(&self) -> Vec<&Expr> {
        let mut all = Vec::new();
        for rule in &self.moves {
            all.extend(rule.binders.iter().flat_map(Binder::expressions));
            all.extend(rule.when.iter().chain(&rule.cost).chain(rule.set.iter().map(|set| &set.1)));
            all.extend(rule.action.expressions());
        }
        all.extend(self.all_effects().into_iter().flat_map(Effect::expressions));
        all
    }

    /// Those of every move and of `after`, and all that lie within a `repeat`.
    pub fn all_effects(&self) -> Vec<&Effect> {
        let mut all: Vec<_> =
            self.moves.iter().flat_map(|rule| &rule.effects).chain(&self.after).collect();
        let mut next = 0;
        while let Some(&effect) = all.get(next) {
            if let Effect::Repeat { choices, .. } = effect {
                all.extend(choices);
            }
            next += 1;
        }
        all
    }
}

impl Binder {
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        [&self.list].into_iter().chain(&self.filter)
    }
}

impl Effect {
    /// Its own, without those of the effects within it.
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Self::Every { action, binders, when, set, .. } => {
                let binders = binders.iter().flat_map(Binder::expressions);
                binders
                    .chain(action.expressions())
                    .chain(when)
                    .chain(set.iter().map(|set| &set.1))
                    .collect()
            }
            Self::Set { set, when } => set.iter().map(|set| &set.1).chain(when).collect(),
            Self::Prune(condition) => vec![condition],
            Self::Repeat { most, .. } => most.iter().collect(),
        }
    }
}

impl Action {
    /// Its cells, directions and members of families.
    pub fn expressions(&self) -> Vec<&Expr> {
        fn members<'a>(
            kinds: impl IntoIterator<Item = &'a KindRef>,
        ) -> impl Iterator<Item = &'a Expr> {
            kinds.into_iter().filter_map(|kind| kind.member.as_deref())
        }
        fn computed(headings: &[Heading]) -> impl Iterator<Item = &Expr> {
            headings.iter().filter_map(|heading| match heading {
                Heading::Computed(expr) => Some(expr),
                _ => None,
            })
        }
        match self {
            Self::Shift { kinds, directions, .. } => {
                members(kinds).chain(computed(directions)).collect()
            }
            Self::Jump { kinds, targets } => members(kinds).chain([targets]).collect(),
            Self::Rotate { kinds, .. } => members(kinds).collect(),
            Self::Picture { before, after, aim } => {
                let kinds = before.iter().chain(after).flatten().filter_map(|place| match place {
                    Pictured::Kind(kind) => Some(kind),
                    _ => None,
                });
                let directions =
                    if let Aim::Toward(directions) = aim { &directions[..] } else { &[] };
                members(kinds).chain(computed(directions)).collect()
            }
            Self::Pick(cells) => vec![cells],
            Self::Stay => Vec::new(),
        }
    }
}

impl Piece {
    pub fn expressions(&self) -> Vec<&Expr> {
        let mut all: Vec<&Expr> = self.family.iter().flat_map(Binder::expressions).collect();
        match &self.place {
            Place::At(cells) | Place::AtEach(cells) | Place::AtGroups(cells) => all.push(cells),
            Place::Anywhere { within, times, .. } => {
                all.extend(within);
                match times {
                    Times::Exactly(count) => all.push(count),
                    Times::Between(least, most) => all.extend([least, most]),
                    Times::Once | Times::Any => {}
                }
            }
        }
        all
    }
}
