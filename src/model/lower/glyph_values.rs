//! Bounds on `value(S)`. They come from the glyphs of one board, and hold for any other that gives
//! the same bounds, so a batch of such boards is compiled once.

use hashbrown::HashMap;

use super::Lowering;
use super::ranges::Movers;
use crate::board::{Bits, Board, CellSet};
use crate::model::logic::{Manner, Placing};
use crate::model::{Cells, FixedId, Interval};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Region {
    Everywhere,
    Inside(FixedId),
    Outside(FixedId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Question {
    /// What one cell of the board can be worth.
    Cell,
    /// What some cells of a set can be worth.
    Part(FixedId),
    /// What so many cells of a region can be worth.
    Some(Region, Interval),
    /// 1 if the set has several cells, and else 0.
    IsSeveral(FixedId),
}

/// What compiling asked of the values of a board's glyphs, and the answers.
#[derive(Default)]
pub struct Appraisal {
    answers: HashMap<Question, Interval>,
    pub(super) placings: Vec<Placing>,
}

/// What the glyphs of a region are worth.
#[derive(Clone, Copy, Debug)]
struct Worth {
    any_set: Interval,
    any_cell: Interval,
}

/// Answers questions on one board, and looks at each region once.
struct Appraiser<'a> {
    board: &'a Board,
    fixed: &'a [CellSet],
    known: HashMap<Region, Worth>,
}

impl Appraisal {
    pub(super) fn any_cell(&self) -> Option<Interval> {
        self.answers.get(&Question::Cell).copied()
    }

    #[inline]
    pub fn holds_for(&self, board: &Board, fixed: &[CellSet]) -> bool {
        self.answers.is_empty() || {
            let mut appraiser = Appraiser { board, fixed, known: HashMap::new() };
            self.answers.iter().all(|(question, answer)| appraiser.answer(*question) == *answer)
        }
    }
}

impl Appraiser<'_> {
    fn answer(&mut self, question: Question) -> Interval {
        match question {
            Question::Cell => self.worth(Region::Everywhere).any_cell,
            Question::Part(id) => self.worth(Region::Inside(id)).any_set,
            Question::Some(region, sizes) => {
                let by_size = sizes.times(self.worth(region).any_cell);
                let all = self.worth(Region::Everywhere).any_set;
                Interval::new(by_size.low.max(all.low), by_size.high.min(all.high))
            }
            Question::IsSeveral(id) => Interval::exactly((self.fixed[id].count() > 1).into()),
        }
    }

    fn worth(&mut self, region: Region) -> Worth {
        let everywhere = || self.board.size().everywhere();
        let region = match region {
            Region::Outside(id) if self.fixed[id].is_empty() => Region::Everywhere,
            _ => region,
        };
        *self.known.entry(region).or_insert_with(|| match region {
            Region::Everywhere => worth_of(self.board, &everywhere()),
            Region::Inside(id) => worth_of(self.board, &self.fixed[id]),
            Region::Outside(id) => worth_of(self.board, &everywhere().minus(&self.fixed[id])),
        })
    }
}

fn worth_of(board: &Board, region: &CellSet) -> Worth {
    let mut counts = vec![0u32; board.id_limit() as usize];
    region.cells().for_each(|cell| counts[board.id(cell) as usize] += 1);
    let (mut any_set, mut any_cell) = (Interval::exactly(0), None::<Interval>);
    for (id, count) in (0..).zip(counts).filter(|&(_, count)| count > 0) {
        let value = i128::from(board.number_of(id).unwrap_or(0));
        // A glyph at either end of the range may have been clamped to it.
        let value = if value.abs() >= i64::MAX.into() { 2 * value } else { value };
        let one = Interval::new(value, value);
        any_set = any_set.plus(one.times(Interval::new(0, count)));
        any_cell = Some(any_cell.map_or(one, |cell| cell.hull(one)));
    }
    Worth { any_set, any_cell: any_cell.unwrap_or(Interval::exactly(0)) }
}

impl Lowering<'_> {
    pub(super) fn values(&mut self, cells: &Cells) -> Interval {
        self.ask(Question::Cell);
        let question = match (cells, self.movers.clone()) {
            (Cells::Fixed(id), _) => Question::Part(*id),
            (Cells::To, Movers::Picked(Cells::Fixed(id))) => {
                Question::Some(Region::Inside(id), Interval::exactly(1))
            }
            (Cells::From | Cells::To, Movers::Piece(kinds)) => {
                // Whether a piece has one cell may depend on the board too.
                let own = self.appraisal.placings.iter().filter(|placing| {
                    placing.manner != Manner::Each
                        && kinds.iter().any(|it| it.contains(&placing.kind))
                });
                for id in own.map(|placing| placing.cells).collect::<Vec<_>>() {
                    self.ask(Question::IsSeveral(id));
                }
                let is_single = kinds.into_iter().flatten().all(|kind| self.single[kind]);
                let most = if is_single { 1 } else { self.board.size().area() };
                let ground = self.walls.map_or(Region::Everywhere, Region::Outside);
                Question::Some(ground, Interval::new(1, most))
            }
            _ => Question::Some(Region::Everywhere, self.sizes(cells)),
        };
        self.ask(question)
    }

    fn ask(&mut self, question: Question) -> Interval {
        let (board, fixed) = (self.folder.board, self.folder.pool.sets());
        let answer = || Appraiser { board, fixed, known: HashMap::new() }.answer(question);
        *self.appraisal.answers.entry(question).or_insert_with(answer)
    }
}
