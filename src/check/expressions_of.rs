//! Lists the whole expressions of a checked file that can mention cells or glyphs.

use super::expr::Expr;
use super::rules::{Action, Among, Piece, Place, Query, Rules, Times};

impl Rules {
    /// Those of `piece` statements are apart, since they may see a family's variable.
    pub fn expressions_outside_pieces(&self) -> Vec<&Expr> {
        let mut all: Vec<&Expr> = self.walls.iter().chain(&self.floors).collect();
        all.extend(self.params.iter().map(|param| &param.value));
        all.extend(self.requirements.iter().map(|requirement| &requirement.condition));
        all.extend(self.prunes.iter().map(|prune| &prune.condition));
        all.extend(self.goals.iter().map(|goal| &goal.condition));
        for var in &self.vars {
            all.extend(var.range.iter().flat_map(|(low, high)| [low, high]).chain([&var.first]));
        }
        for rule in &self.moves {
            all.extend(rule.when.iter().chain(&rule.cost).chain(rule.set.iter().map(|set| &set.1)));
            if let Action::Jump { targets, .. } | Action::Pick(targets) = &rule.action {
                all.push(targets);
            }
        }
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
}

impl Piece {
    pub fn expressions(&self) -> Vec<&Expr> {
        let mut all: Vec<&Expr> = self.family.iter().map(|family| &family.list).collect();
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
