//! Chooses the method for paths that spell a text of a list.

mod both_ends;
mod lexicon;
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
use crate::model::{Among, Query, Term};
use crate::search::job::{Finding, Job, counted};
use both_ends::BothEnds;
use lexicon::{Lexicon, Marks};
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
        mut course: Course,
        spelling: &Spelling,
        moves: &mut Moves,
    ) -> Finding {
        let (model, reading, demands) = (course.model, course.reading, &course.demands);
        let word = self.word.as_ref().filter(|word| word.suits(spelling, model.board));
        let query = &model.logic.query;
        let counts_all = matches!(query, Query::Every { among: Among::All, .. });
        let counts_words = matches!(query, Query::Every { among: Among::By { terms, .. }, .. }
            if matches!(&terms[..], [Term::Text(text)] if *text == spelling.text));
        self.glyphs.read(spelling, model.board);
        let method = match word {
            _ if !(reading.is_plain()
                && demands.required.is_empty()
                && demands.quotas.is_empty()) =>
            {
                None
            }
            Some(word) if reading.closing.is_empty() && course.measures_nothing() => {
                Some(Method::BothEnds(word))
            }
            _ if (counts_all || counts_words) && !job.wants_routes() && reading.judges_words => {
                Some(Method::Lexicon(&self.glyphs, &mut self.marks))
            }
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
        if let (Some(word), Some(steps)) = (word, reading.steps()) {
            job.using("sieve of starts");
            let size = model.size();
            let fits = |by: &&crate::board::Offset| {
                by.row.unsigned_abs() < size.height && by.column.unsigned_abs() < size.width
            };
            let strides: Vec<isize> =
                steps.iter().filter(fits).map(|&by| size.stride(by)).collect();
            course.demands.starts = sieve::sieve(&course, spelling, word, &strides, job.budget)?;
            if course.demands.starts.is_empty() {
                return Ok(None);
            }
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
            Method::Lexicon(glyphs, marks) => {
                job.using("trie against all cells at once");
                let count =
                    self.lexicon.count((course, spelling, glyphs), masks, marks, job.budget);
                count.map(|count| counted(count, None)).map_err(Into::into)
            }
        })
    }
}
