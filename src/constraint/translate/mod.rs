//! Writes a model without moves as a [`Problem`], and sets aside the rules that do not fit one.

mod cliques;
mod conflicts;
mod linear;
mod options;
mod witness;

use std::cell::OnceCell;
use std::ops::Range;

use self::linear::Linear;
use self::options::Options;
use super::problem::{Draft, Entry, Problem, Role};
use super::residual::Residual;
use crate::board::{Bits, CellSet, Words};
use crate::model::{Cells, Evaluator, KindId, Logic, Model, Number, Query, Scene, Tally, Truth};
use crate::search::Budget;
use crate::search::job::Halt;
use crate::search::lists::Lists;

/// Conditions that all hold exactly when a start is not pruned and is a goal.
pub fn requirements(logic: &Logic) -> Vec<Truth> {
    let prunes = logic.prunes.iter().filter(|rule| rule.on_starts);
    let kept = prunes.map(|rule| rule.condition.clone().negated());
    match Truth::all(kept.chain([logic.goal.clone()])) {
        Truth::All(all) => all,
        other => other.conjuncts().to_vec(),
    }
}

struct Translator<'a, 'm> {
    model: &'a Model<'m>,
    budget: &'a Budget<'a>,
    evaluator: Evaluator<'m, CellSet>,
    small_evaluator: OnceCell<Evaluator<'m, Words<4>>>,
    /// The empty board, but for the moment between `show` and `hide`.
    scene: Scene<CellSet>,
    options: Options,
    draft: Draft,
}

/// The solutions of the model are those of the problem that the residual constraints accept. `None`
/// if there is plainly none.
pub fn translate(model: &Model, budget: &Budget) -> Result<Option<(Problem, Residual)>, Halt> {
    let options = Options::list(model, budget)?;
    let kinds = vec![CellSet::default(); model.logic.kinds.len()];
    let mut translator = Translator {
        model,
        budget,
        evaluator: Evaluator::borrowing(model.board, model.fixed),
        small_evaluator: OnceCell::new(),
        scene: Scene { kinds, ..Scene::default() },
        draft: Draft::new(options.choices.clone()),
        options,
    };
    let (mut filled, mut requirements) = (CellSet::default(), requirements(model.logic));
    requirements.retain(|rule| translator.fill(rule, &mut filled).is_none());
    let Translator { options, draft, .. } = &mut translator;
    options.bound_cells(model, &filled, draft);
    let shares_unsure = !options.bound_supplies(model, draft);
    let (mut rules, mut meter) = (Vec::new(), budget.meter(16));
    for rule in requirements {
        meter.pause()?;
        let is_bound = translator.bound(&rule).or_else(|| translator.reach_each(&rule)).is_some();
        if !is_bound && !translator.forbid(&rule.clone().negated())? {
            rules.push(rule);
        }
    }
    translator.gather_lines();
    translator.score();
    let residual = Residual::new(model.logic, rules, shares_unsure);
    Ok(translator.draft.finish().map(|problem| (problem, residual)))
}

impl Translator<'_, '_> {
    fn kind(&self, option: u32) -> KindId {
        self.model.kind(self.options.choices[option as usize].piece)
    }

    fn options_of(&self, kinds: &Range<KindId>) -> Vec<u32> {
        let options = 0..self.options.choices.len() as u32;
        options.filter(|&option| kinds.contains(&self.kind(option))).collect()
    }

    /// Puts an option in the scene, alone.
    fn show(&mut self, option: u32) {
        let (kind, piece) = (self.kind(option), self.options.choices[option as usize].piece);
        self.scene.kinds[kind] = self.model.cells(piece).collect();
        self.scene.pieces.push((kind, self.scene.kinds[kind].clone()));
    }

    fn hide(&mut self, option: u32) {
        let kind = self.kind(option);
        self.scene.kinds[kind] = CellSet::default();
        self.scene.pieces.clear();
    }

    /// A rule that some kinds cover a whole region: its cells are filled, and by no other kind.
    fn fill(&mut self, rule: &Truth, filled: &mut CellSet) -> Option<()> {
        let tally = Tally::of(rule)?;
        let Cells::Kinds(kinds) = &tally.subject else { return None };
        let region = tally.region.map_or(self.evaluator.everywhere(), |id| &self.model.fixed[id]);
        let size = i64::from(region.count());
        (tally.bounds(self.model) == (size, size)).then_some(())?;
        let options = region.cells().flat_map(|cell| &self.options.covering[cell]);
        let intruders = options.filter(|&&option| !kinds.contains(&self.kind(option)));
        let mut intruders = intruders.copied().map(Entry::unit).collect();
        self.draft.bound(&mut intruders, 0, 0, Role::Rule);
        *filled = filled.union(region);
        Some(())
    }

    /// A rule that bounds a sum over the pieces.
    fn bound(&mut self, rule: &Truth) -> Option<()> {
        let (sum, low, high): (Linear, _, _) = match rule {
            Truth::Within(number, low, high) => (self.linear(&[(number, 1)])?, *low, *high),
            Truth::Equal(a, b) => (self.linear(&[(a, 1), (b, -1)])?, 0, 0),
            Truth::Less(a, b) => (self.linear(&[(b, 1), (a, -1)])?, 1, i64::MAX),
            Truth::Not(inner) => match &**inner {
                Truth::Less(a, b) => (self.linear(&[(a, 1), (b, -1)])?, 0, i64::MAX),
                other => (self.witnesses(other)?, 0, 0),
            },
            Truth::Any(parts) => (self.hits(parts)?, 1, i64::MAX),
            _ => (self.witnesses(rule)?, 1, i64::MAX),
        };
        let (low, high) = (low.saturating_sub(sum.constant), high.saturating_sub(sum.constant));
        self.draft.bound(&mut sum.members()?, low, high, Role::Rule);
        Some(())
    }

    /// A rule that each cell of a region is in a set to which single pieces add cells.
    fn reach_each(&mut self, rule: &Truth) -> Option<()> {
        let tally = Tally::of(rule).filter(|tally| tally.counts_missing && tally.high == 0)?;
        witness::pieces_per_cell(&tally.subject).filter(|&pieces| pieces == 1)?;
        let bare = self.evaluator.cells(&tally.subject, &self.scene);
        let (wanting, mut reached) = (self.model.fixed[tally.region?].minus(&bare), Vec::new());
        for option in 0..self.options.choices.len() as u32 {
            self.show(option);
            let cells = self.evaluator.cells(&tally.subject, &self.scene).intersection(&wanting);
            reached.extend(cells.cells().map(|cell| (cell, Entry::unit(option))));
            self.hide(option);
        }
        let reaching = Lists::grouped(self.model.size().area() as usize, &reached.into_iter());
        for cell in wanting.cells() {
            self.draft.bound(&mut reaching[cell].to_vec(), 1, i64::MAX, Role::Rule);
        }
        Some(())
    }

    /// Adds the query's score as an item, if it is a sum over the pieces.
    fn score(&mut self) -> Option<()> {
        let Query::Best { score, greatest } = &self.model.logic.query else { return None };
        let terms: [(&Number, i64); 1] = [(score, if *greatest { 1 } else { -1 })];
        let sum = self.linear(&terms)?;
        let role = Role::Score(sum.constant);
        self.draft.bound(&mut sum.members()?, i64::MIN, i64::MAX, role);
        Some(())
    }
}
