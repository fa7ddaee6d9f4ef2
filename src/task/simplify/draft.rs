//! A model in the course of being simplified, and where each of its parts came from.

use std::borrow::Cow;

use super::Change;
use crate::board::CellSet;
use crate::model::{Action, Among, Cells, Folder, FormId, Goal, KindId, Logic, Mechanics, Model};
use crate::model::{
    Clause, Effect, MoveRule, Number, Pattern, PruneRule, Query, Term, TermRef, Transition, Truth,
    Var, VarSlot,
};
use crate::task::statement;

pub struct Draft<'a> {
    pub original: Model<'a>,
    pub logic: Logic,
    pub mechanics: Cow<'a, Mechanics>,
    pub folder: Folder<'a>,
    /// For each kind, form, move rule and var, what it is in the original.
    pub kinds: Vec<KindId>,
    pub forms: Vec<FormId>,
    pub rules: Vec<usize>,
    pub slots: Vec<VarSlot>,
    /// For each original form, how many pieces are placed, and whether a step has asked.
    census: &'a [u32],
    pub counted: Vec<bool>,
    /// For each original kind, the cells of its placed pieces, and whether boards differ in them.
    starts: Vec<(CellSet, bool)>,
    pub changes: Vec<(Change, String)>,
}

/// Where a term stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    First(usize),
    Move(usize),
    Prune(usize),
    Goal(usize),
    Query,
}

impl<'a> Draft<'a> {
    pub fn new(model: &Model<'a>, census: &'a [u32]) -> Self {
        let logic = model.logic;
        Self {
            original: *model,
            logic: logic.clone(),
            mechanics: Cow::Borrowed(model.mechanics),
            folder: Folder::over(model),
            kinds: (0..logic.kinds.len()).collect(),
            forms: (0..census.len() as FormId).collect(),
            rules: (0..logic.moves.len()).collect(),
            slots: logic.vars.iter().map(|var| var.slot).collect(),
            census,
            counted: vec![false; census.len()],
            starts: Vec::new(),
            changes: Vec::new(),
        }
    }

    pub fn note(&mut self, change: Change, site: Site) {
        let name = match site {
            Site::First(var) => statement("var", &self.logic.vars[var].name),
            Site::Move(rule) => statement("move", &self.logic.moves[rule].name),
            Site::Prune(rule) => statement("prune", &self.logic.prunes[rule].name),
            Site::Goal(goal) => statement("goal", &self.logic.goals[goal].text),
            Site::Query => "find".to_owned(),
        };
        self.changes.push((change, name));
    }

    pub fn note_kind(&mut self, change: Change, kind: KindId) {
        self.changes.push((change, statement("piece", &self.logic.kinds[kind].name)));
    }

    /// Notes the statements that are not `kept`, and says whether there are any.
    pub fn note_dropped(&mut self, change: Change, site: fn(usize) -> Site, kept: &[bool]) -> bool {
        (0..kept.len()).filter(|&at| !kept[at]).for_each(|at| self.note(change, site(at)));
        kept.contains(&false)
    }

    /// The same on every board that has these mechanics.
    pub fn is_placed(&self, form: usize) -> bool {
        self.census[self.forms[form] as usize] > 0
    }

    /// How many pieces of the form are placed. The result then holds only for boards that agree.
    pub fn placed(&mut self, form: usize) -> u32 {
        self.counted[self.forms[form] as usize] = true;
        self.census[self.forms[form] as usize]
    }

    /// The cells under the placed pieces of a kind. If boards differ, the recipe of the set is the
    /// original kind.
    pub fn start_of(&mut self, kind: KindId) -> Cells {
        let (model, kind) = (self.original, self.kinds[kind]);
        if self.starts.is_empty() {
            self.starts.resize(model.logic.kinds.len(), Default::default());
            for &piece in model.pieces {
                self.starts[model.kind(piece)].0.extend(model.cells(piece));
            }
            for placing in &model.logic.placings {
                self.starts[placing.kind].1 |= model.logic.varies(placing.cells);
            }
        }
        match self.starts[kind].clone() {
            (cells, true) => {
                Cells::Fixed(self.folder.pool.varying(Cells::Kinds(kind..kind + 1), cells))
            }
            (cells, false) => self.folder.set(cells),
        }
    }

    pub fn has_picks(&self) -> bool {
        self.logic.moves.iter().any(|rule| matches!(rule.action, Action::Pick(_)))
    }

    /// Keeps some of the move rules, and some of the transitions of those.
    pub fn retain_moves(&mut self, rules: &[bool], transitions: impl Fn(usize) -> bool) {
        let (Mechanics { forms, supplied, .. }, ranks) = (&*self.mechanics, ranks(rules));
        let all = self.mechanics.transitions.iter().enumerate();
        let kept = all
            .filter(|(index, step)| rules[step.rule] && transitions(*index))
            .map(|(_, step)| Transition { rule: ranks[step.rule], ..step.clone() });
        self.mechanics = Cow::Owned(Mechanics::of(forms.clone(), supplied.clone(), kept.collect()));
        retain(&mut self.logic.moves, rules);
        retain(&mut self.rules, rules);
    }

    /// Rewrites every term, as [`Folder::rewrite`] does one. Returns the statements that changed.
    pub fn rewrite(
        &mut self,
        mut rewriter: impl FnMut(&mut Folder<'a>, Site, TermRef, TermRef) -> Option<Term>,
    ) -> Vec<Site> {
        let mut changed = Vec::new();
        let mut new = |site, term: TermRef| {
            let new =
                self.folder.rewrite(term, &mut |folder, old, new| rewriter(folder, site, old, new));
            changed.extend(new.is_some().then_some(site));
            new
        };
        macro_rules! renew {
            ($site:expr, $term:expr, $typed:expr) => {
                if let Some(term) = new($site, $term.as_term()) {
                    *$term = $typed(term);
                }
            };
        }
        let Logic { vars, moves, prunes, goals, query, .. } = &mut self.logic;
        for (index, Var { first, is_direction: _, name: _, slot: _ }) in vars.iter_mut().enumerate()
        {
            renew!(Site::First(index), first, Term::from);
        }
        for (index, MoveRule { action, when, cost, set, held, effects, .. }) in
            moves.iter_mut().enumerate()
        {
            renew!(Site::Move(index), when, Term::truth);
            renew!(Site::Move(index), cost, Term::number);
            for value in set.iter_mut().map(|set| &mut set.1).chain(held) {
                renew!(Site::Move(index), value, Term::from);
            }
            for effect in effects {
                effect.walk_mut(&mut |effect| {
                    for (_, value) in effect.assignments_mut() {
                        renew!(Site::Move(index), value, Term::from);
                    }
                    match effect {
                        Effect::Every(every) => {
                            for Clause { pattern, when } in &mut every.clauses {
                                renew!(Site::Move(index), when, Term::truth);
                                if let Pattern::Jump { targets, .. } = pattern {
                                    renew!(Site::Move(index), targets, Term::cells);
                                }
                            }
                        }
                        Effect::Set { when: condition, .. } | Effect::Prune(condition) => {
                            renew!(Site::Move(index), condition, Term::truth);
                        }
                        Effect::Repeat { .. } => {}
                    }
                });
            }
            match action {
                Action::Jump { targets, .. } | Action::Pick(targets) => {
                    renew!(Site::Move(index), targets, Term::cells);
                }
                Action::Shift { .. }
                | Action::Rotate { .. }
                | Action::Picture(_)
                | Action::Stay => {}
            }
        }
        for (index, PruneRule { condition, .. }) in prunes.iter_mut().enumerate() {
            renew!(Site::Prune(index), condition, Term::truth);
        }
        for (index, Goal { condition, .. }) in goals.iter_mut().enumerate() {
            renew!(Site::Goal(index), condition, Term::truth);
        }
        match query {
            Query::Best { score, .. } => renew!(Site::Query, score, Term::number),
            Query::Every { among: Among::By { terms, .. }, .. } => {
                for term in terms {
                    renew!(Site::Query, term, Term::from);
                }
            }
            Query::Any
            | Query::Shortest
            | Query::Every { among: Among::All | Among::Shortest | Among::UpToSymmetry, .. } => {}
        }
        if !changed.is_empty() {
            self.refresh();
        }
        changed.dedup();
        changed
    }

    /// Brings up to date what the logic holds about its own terms.
    pub fn refresh(&mut self) {
        let logic = &mut self.logic;
        logic.goal = Truth::all(logic.goals.iter().map(|goal| goal.condition.clone()));
        logic.recipes = self.folder.pool.recipes();
        for rule in &mut logic.prunes {
            rule.reads = rule.condition.reads();
        }
        for rule in &mut logic.moves {
            let assigned = rule.set.iter().map(|(_, value)| value.as_term().reads()).collect();
            rule.reads = rule.when.reads() | rule.cost.reads() | assigned;
            if let Number::Constant(cost) = rule.cost
                && (rule.cost_range.0..=rule.cost_range.1).contains(&(cost as u64))
            {
                rule.cost_range = (cost as u64, cost as u64);
            }
        }
    }

    /// Every term, the first values of the vars included.
    pub fn terms(&self) -> impl Iterator<Item = TermRef<'_>> {
        self.logic.terms().into_iter().chain(self.logic.vars.iter().map(|var| var.first.as_term()))
    }
}

/// For each item, and for the end, how many before it are kept.
pub fn ranks(kept: &[bool]) -> Vec<usize> {
    let mut ranks = vec![0];
    for &keep in kept {
        ranks.push(ranks[ranks.len() - 1] + usize::from(keep));
    }
    ranks
}

pub fn retain<T>(items: &mut Vec<T>, kept: &[bool]) {
    let mut kept = kept.iter();
    items.retain(|_| kept.next() == Some(&true));
}
