//! Judges starts, partly laid or whole, by the rules that a problem could not hold.

use super::assignment::Status;
use super::problem::{HOLE, Problem};
use crate::board::{Bits, Words};
use crate::model::{Evaluator, KindId, Logic, Model, Partial, Placement, Position, Query};
use crate::model::{Reads, Scene, Truth, Value};

/// What is left to be judged of a problem's solutions.
#[derive(Debug)]
pub struct Residual {
    rules: Vec<Truth>,
    /// Whether a solution may have pieces that the supplies cannot share out.
    shares_unsure: bool,
    /// Whether a state holds more than its pieces.
    has_state: bool,
    reads_pieces: bool,
    /// The size of the rules and the query.
    terms: usize,
}

impl Residual {
    pub fn new(logic: &Logic, rules: Vec<Truth>, shares_unsure: bool) -> Self {
        let (mut reads, mut terms) = (Reads::empty(), 0);
        for whole in rules.iter().map(Truth::as_term).chain(logic.query.terms()) {
            whole.walk(&mut |term| (reads, terms) = (reads | term.reads_itself(), terms + 1));
        }
        let has_state = !logic.vars.is_empty() || reads.intersects(Reads::TRAIL | Reads::SPELLED);
        Self { rules, shares_unsure, has_state, reads_pieces: reads.contains(Reads::PIECES), terms }
    }

    /// Whether every solution of the problem is one of the model.
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty() && !self.shares_unsure && !self.has_state
    }

    pub fn evaluator<'a>(&'a self, model: &Model<'a>) -> Box<dyn ResidualEvaluator + 'a> {
        if model.size().area() <= 256 {
            Box::new(OnSets::<Words<4>>::new(model, self, Evaluator::new(model)))
        } else {
            Box::new(OnSets::new(model, self, Evaluator::borrowing(model.board, model.fixed)))
        }
    }
}

pub trait ResidualEvaluator {
    /// The values of the query's terms, if the pieces are a solution.
    fn judge(&mut self, pieces: &[Placement]) -> Option<Vec<Value>>;

    /// Whether no way of deciding the open options gives a solution that beats the score `best`.
    /// The problem must be the same in every call.
    fn is_hopeless(&mut self, problem: &Problem, statuses: &[Status], best: Option<i64>) -> bool;

    /// About how much work `is_hopeless` is, in entries looked at.
    fn effort(&self, problem: &Problem, best: Option<i64>) -> u64;
}

struct OnSets<'a, S: Bits> {
    model: Model<'a>,
    residual: &'a Residual,
    evaluator: Evaluator<'a, S>,
    scene: Scene<S>,
    partial: Partial<S>,
    /// The problem's options, then its laid pieces.
    views: Vec<(KindId, S)>,
}

fn view<S: Bits>(model: &Model, piece: Placement) -> (KindId, S) {
    let mut cells = S::default();
    if piece.form == HOLE {
        return (0, cells);
    }
    model.cells(piece).for_each(|cell| cells.insert(cell));
    (model.kind(piece), cells)
}

fn clear<S: Bits>(model: &Model, kinds: &mut Vec<S>) {
    kinds.clear();
    kinds.resize(model.logic.kinds.len(), S::default());
}

impl<'a, S: Bits> OnSets<'a, S> {
    fn new(model: &Model<'a>, residual: &'a Residual, evaluator: Evaluator<'a, S>) -> Self {
        let (scene, partial, views) = Default::default();
        Self { model: *model, residual, evaluator, scene, partial, views }
    }
}

impl<S: Bits> ResidualEvaluator for OnSets<'_, S> {
    fn judge(&mut self, pieces: &[Placement]) -> Option<Vec<Value>> {
        let Self { model, residual, evaluator, scene, .. } = self;
        if residual.shares_unsure && !model.is_start(pieces) {
            return None;
        }
        if residual.has_state {
            let mut position = Position::new(model);
            position.start(pieces).ok()?;
            return position.is_goal().then(|| position.measure());
        }
        clear(model, &mut scene.kinds);
        scene.pieces.clear();
        for &piece in pieces {
            let cells = &mut scene.kinds[model.kind(piece)];
            model.cells(piece).for_each(|cell| cells.insert(cell));
            scene.pieces.extend(residual.reads_pieces.then(|| view(model, piece)));
        }
        residual.rules.iter().all(|rule| evaluator.holds(rule, scene)).then(|| {
            model.logic.query.terms().into_iter().map(|term| evaluator.value(term, scene)).collect()
        })
    }

    fn is_hopeless(&mut self, problem: &Problem, statuses: &[Status], best: Option<i64>) -> bool {
        let Self { model, residual, evaluator, partial, views, .. } = self;
        if residual.rules.is_empty() && best.is_none() {
            return false;
        }
        if views.is_empty() {
            let pieces = problem.options.iter().map(|option| &option.piece).chain(&problem.laid);
            views.extend(pieces.map(|&piece| view(model, piece)));
        }
        clear(model, &mut partial.certain);
        clear(model, &mut partial.possible);
        partial.pieces.clear();
        let statuses = statuses.iter().chain(std::iter::repeat(&Status::In));
        for (view, &status) in views.iter().zip(statuses).filter(|(_, s)| **s != Status::Out) {
            let (kind, cells) = (view.0, &view.1);
            partial.possible[kind] = partial.possible[kind].union(cells);
            if status == Status::In {
                partial.certain[kind] = partial.certain[kind].union(cells);
                partial
                    .pieces
                    .extend((residual.reads_pieces && !cells.is_empty()).then(|| view.clone()));
            }
        }
        if let (Query::Best { score, greatest }, Some(best)) = (&model.logic.query, best) {
            let (low, high) = partial.range(evaluator, score);
            if if *greatest { high <= best.into() } else { low >= best.into() } {
                return true;
            }
        }
        residual.rules.iter().any(|rule| partial.decides(evaluator, rule) == Some(false))
    }

    fn effort(&self, problem: &Problem, best: Option<i64>) -> u64 {
        let Residual { rules, terms, reads_pieces, .. } = self.residual;
        let repeats = if *reads_pieces { 1 + self.partial.pieces.len() } else { 1 };
        let effort = (problem.options.len() + 4 * terms * repeats)
            * (1 + self.model.size().area() as usize / 128);
        if rules.is_empty() && best.is_none() { 0 } else { effort as u64 }
    }
}
