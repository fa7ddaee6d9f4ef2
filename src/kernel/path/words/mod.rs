//! Chooses the method for paths that spell a text of a list.

mod both_ends;
mod flat;
mod lexicon;
mod marks;
mod masks;
mod pile;
mod reuse;
mod sieve;
mod word;

use super::course::Course;
use super::moves::Moves;
use super::spelling::{Glyphs, Spelling};
use super::walk::{self, Guide};
use crate::board::{Bits, Board};
use crate::model::{Among, Query};
use crate::search::job::{Finding, Halt, Job, counted};
use both_ends::BothEnds;
use flat::Flat;
use lexicon::Lexicon;
use marks::Marks;
use masks::Masks;
use word::Word;

/// For each cell, the steps that a search of the flat board for any solution gets.
const FLAT_STEPS: u64 = 1000;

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
        mut course: Course,
        spelling: &Spelling,
        moves: &mut Moves,
    ) -> Finding {
        let (model, reading, demands) = (course.model, course.reading, &course.demands);
        let is_needed =
            |word: &&Word| spelling.whole || demands.length.0 as usize >= word.letters.len();
        let word =
            self.word.as_ref().filter(|word| is_needed(word) && word.suits(spelling, model.board));
        let query = &model.logic.query;
        let counts_all = matches!(query, Query::Every { among: Among::All, .. });
        self.glyphs.read(spelling, model.board);
        let is_plain =
            reading.is_plain() && demands.required.is_empty() && demands.quotas.is_empty();
        let counts_words =
            (counts_all || course.is_by_word()) && !job.wants_routes() && reading.judges_words;
        let method = match word {
            _ if !is_plain => None,
            Some(word) if reading.closing.is_empty() && course.measures_nothing() => {
                Some(Method::BothEnds(word))
            }
            _ if counts_words => Some(Method::Lexicon(&self.glyphs, &mut self.marks)),
            _ => None,
        };
        let finding = method.and_then(|method| match model.size().area() {
            ..=64 => self.small.0.solve(job, &course, spelling, moves, method),
            65..=128 => self.small.1.solve(job, &course, spelling, moves, method),
            129..=256 => self.small.2.solve(job, &course, spelling, moves, method),
            257..=512 => self.small.3.solve(job, &course, spelling, moves, method),
            _ => None,
        });
        if let Some(finding) = finding {
            return finding;
        }
        let strides = reading.strides(model.size()).filter(|all| all.len() <= sieve::MOST_STRIDES);
        if let (Some(word), Some(strides)) = (word, strides) {
            job.using("sieve of starts");
            course.demands.starts = sieve::sieve(&course, spelling, word, &strides, job.budget)?;
            if course.demands.starts.is_empty() {
                return Ok(None);
            }
        }
        let seeks_one = matches!(query, Query::Any) && spelling.whole && reading.closing.is_empty();
        if is_plain
            && (counts_words || seeks_one)
            && let Some(count) = self.search_flat(job, &course, spelling)?
        {
            return Ok(if counts_words { counted(count, None) } else { course.answer(count, 0) });
        }
        let is_pairs =
            !(reading.avoids || reading.late || reading.slides) && reading.closing.is_empty();
        if is_pairs && counts_all && !job.wants_routes() {
            job.using("count by cell and prefix");
            return Ok(counted(
                reuse::count((&course, spelling, &self.glyphs), moves, job.budget)?,
                None,
            ));
        }
        let guide = Guide::new(job, &course, None, Some(&self.glyphs))?;
        walk::answer(job, &guide, moves)
    }

    /// The count, or for `any` whether it is 0. `None` if the moves do not suit, or if `any` is taking
    /// so long that remembering dead ends may pay.
    fn search_flat(
        &mut self,
        job: &mut Job,
        course: &Course,
        spelling: &Spelling,
    ) -> Result<Option<u64>, Halt> {
        let (trie, budget) = (spelling.list.trie(), job.budget);
        let flat = course
            .reading
            .bare_steps()
            .map(|steps| Flat::new(course, (trie, &self.glyphs), &steps, budget));
        let Some(mut flat) = flat.transpose()?.flatten() else { return Ok(None) };
        job.using("flat board");
        if matches!(course.model.logic.query, Query::Any) {
            let allowance = FLAT_STEPS * u64::from(course.model.size().area());
            let found = flat.search(budget, allowance, &mut |_| false)?;
            if found == Some(true) {
                job.emit(|| Course::route_through(&flat.path()))?;
            }
            return Ok(found.map(u64::from));
        }
        let mut count = 0;
        self.marks.next_board(trie.nodes.len());
        flat.search(budget, u64::MAX, &mut |node| {
            count += self.marks.tally(course, spelling, &[node]);
            true
        })?;
        Ok(Some(count))
    }
}

impl<const N: usize> Small<N> {
    /// `None` if the costs of the moves need a more general method.
    fn solve(
        &mut self,
        job: &mut Job,
        course: &Course,
        spelling: &Spelling,
        moves: &mut Moves,
        method: Method,
    ) -> Option<Finding> {
        self.masks.take_if(|_| !course.reading.steady);
        let masks = self.masks.get_or_insert_with(|| Masks::new(course, moves));
        Some(match method {
            Method::BothEnds(word) => {
                let each = if course.minds_cost() { masks.uniform_cost? } else { 0 };
                let cost = each * (word.letters.len() as u64 - 1);
                let count = self.both_ends.count(job, (course, spelling, word), masks);
                count.map(|count| course.answer(count, cost))
            }
            Method::Lexicon(glyphs, seen) => {
                job.using("trie against all cells at once");
                let count = self.lexicon.count((course, spelling, glyphs), masks, seen, job.budget);
                count.map(|count| counted(count, None)).map_err(Into::into)
            }
        })
    }
}
