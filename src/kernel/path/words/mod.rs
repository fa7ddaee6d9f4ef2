//! Chooses the method for paths that spell a text of a list.

mod both_ends;
mod flat;
mod lexicon;
mod marks;
mod masks;
mod pile;
mod sieve;
mod word;

use super::problem::PathProblem;
use super::spelling::{Glyphs, Spelling};
use crate::board::{Bits, Board};
use crate::model::{Among, Query};
use crate::search::job::{Finding, Halt, Job, counted};
use crate::search::plain::Chooser;
use crate::search::replay::replay;
use both_ends::BothEnds;
use flat::Flat;
use lexicon::Lexicon;
use marks::Marks;
use masks::Masks;
use word::Word;

/// What is kept for all the boards of one logic.
pub struct Speller {
    word: Option<Word>,
    glyphs: Glyphs,
    marks: Marks,
    small: (Small<1>, Small<2>, Small<4>, Small<8>),
}

/// For boards whose cells fit in `N` words.
#[derive(Default)]
struct Small<const N: usize> {
    masks: Option<Masks<N>>,
    both_ends: BothEnds<N>,
    lexicon: Lexicon<N>,
}

/// A method for small boards.
enum Method<'a> {
    BothEnds(&'a Word),
    Lexicon(&'a Glyphs, &'a mut Marks),
}

impl Speller {
    pub fn new(spelling: &Spelling, board: &Board) -> Self {
        let (glyphs, marks, small) = Default::default();
        Self { word: Word::new(spelling, board), glyphs, marks, small }
    }

    pub fn solve(
        &mut self,
        job: &mut Job,
        mut problem: PathProblem,
        spelling: &Spelling,
    ) -> Finding {
        let (model, conditions, demands) = (problem.model, problem.conditions, &problem.demands);
        let is_needed =
            |word: &&Word| spelling.whole || demands.length.0 as usize >= word.letters.len();
        let word =
            self.word.as_ref().filter(|word| is_needed(word) && word.suits(spelling, model.board));
        self.glyphs.read(spelling, model.board);
        let is_plain =
            conditions.late.is_none() && demands.required.is_empty() && demands.quotas.is_empty();
        let counts_all = matches!(model.logic.query, Query::Every { among: Among::All, .. });
        let counts_words =
            is_plain && conditions.judges_words && (counts_all || problem.is_by_word());
        let needs_no_more = is_plain && conditions.closing.is_empty() && problem.measures_nothing();
        let cost = match word.filter(|_| problem.minds_cost()) {
            None if problem.minds_cost() => None,
            None => Some(0),
            Some(word) => {
                let costs = || model.logic.moves.iter().map(|rule| rule.cost_range);
                let each = costs()
                    .map(|range| range.0)
                    .min()
                    .filter(|&least| costs().all(|range| range.1 == least));
                each.map(|each| each * (word.letters.len() as u64 - 1))
            }
        };
        let Some(cost) = cost else {
            return Err(Halt::Declined("spellings may differ in cost".into()));
        };
        let method = match word {
            _ if model.size().area() > job.budget.tuning.word_cells.min(512) => None,
            Some(word) if needs_no_more => Some(Method::BothEnds(word)),
            _ if counts_words && !job.wants_routes() => {
                Some(Method::Lexicon(&self.glyphs, &mut self.marks))
            }
            _ => None,
        };
        if let Some(method) = method {
            let count = match model.size().area() {
                ..=64 => self.small.0.count(job, &problem, spelling, method),
                65..=128 => self.small.1.count(job, &problem, spelling, method),
                129..=256 => self.small.2.count(job, &problem, spelling, method),
                _ => self.small.3.count(job, &problem, spelling, method),
            }?;
            return Ok(if counts_words {
                counted(count, None)
            } else {
                problem.answer(count, cost)
            });
        }
        let Some((steps, are_bare)) =
            conditions.steps.as_ref().filter(|steps| Flat::suits(&steps.0))
        else {
            return Err(Halt::Declined("the piece spells by more than a few short steps".into()));
        };
        if let Some(word) = word {
            problem.demands.starts = sieve::sieve(job, &problem, (spelling, word), steps)?;
        }
        // Paths by any of the steps include the solutions. If they may be more, each is replayed.
        let (problem, tallies) = (&problem, counts_words && *are_bare);
        let (mut chooser, mut count, is_exact) =
            (Chooser::default(), 0, needs_no_more && *are_bare);
        self.marks.next_board(spelling.list.trie().nodes.len());
        let (mut flat, budget) =
            (Flat::new(problem, (spelling, &self.glyphs), steps, job.budget)?, job.budget);
        let searched = flat.search(budget, &mut |node, path| {
            let (route, mut values) = (|| PathProblem::route(&path()), Vec::new());
            if tallies && self.marks.tally(problem, spelling, &[node]) == 0 {
                return Ok(true);
            } else if !tallies && !is_exact {
                let Ok(solution) = replay(&model, route()) else {
                    return Ok(budget.spend(0).map(|()| true)?);
                };
                values = solution.values;
            }
            if !tallies && !problem.counts() {
                return chooser.offer(job, values, cost, &route);
            }
            count += 1;
            job.known.count_at_least = job.known.count_at_least.max(count);
            job.emit(route).map(|()| true)
        });
        job.acted("depth-first search in a trie", flat.steps, "steps");
        let chosen = chooser.finish(job, searched)?;
        Ok(chosen.or_else(|| counted(count, problem.minds_cost().then_some(cost))))
    }
}

impl<const N: usize> Small<N> {
    /// The number of solutions; if the query does not count, only whether that is 0.
    fn count(
        &mut self,
        job: &mut Job,
        problem: &PathProblem,
        spelling: &Spelling,
        method: Method,
    ) -> Result<u64, Halt> {
        let masks = match &mut self.masks {
            Some(masks) if problem.conditions.steady => masks,
            stale => stale.insert(Masks::new(problem, job.budget)?),
        };
        match method {
            Method::BothEnds(word) => self.both_ends.count(job, (problem, spelling, word), masks),
            Method::Lexicon(glyphs, seen) => {
                let count =
                    self.lexicon.count((problem, spelling, glyphs), masks, seen, job.budget)?;
                job.acted("trie against all cells at once", count, "spellings");
                Ok(count)
            }
        }
    }
}
