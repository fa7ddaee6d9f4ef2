//! Sets of the frame's cells, as a program holds them.
//!
//! A set is only described until something is asked of it. Then it becomes a bit for each cell or,
//! if it has few cells and the frame many, their numbers.

use std::ops::Range;

use hashbrown::HashMap;
use indexmap::IndexMap;

use super::frame::Frame;
use crate::board::Offset;
use crate::exec::program::{Binary, Builder, FALSE, Node, TRUE};

/// A set, by its index.
pub type Set = u32;

pub const NONE: Set = 0;
pub const ALL: Set = 1;
/// The most cells of a set that is handled as their numbers.
const MOST_POINTS: u32 = 12;

/// The number of a cell, which may be anything unless it is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    pub index: Node,
    pub is_there: Node,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Description {
    /// With the most cells that it can have.
    Words(Vec<Node>, u32),
    Point(Point),
    /// By `And`, `Or`, `Xor` or `Without`.
    Combined(Binary, Set, Set),
    /// With whether the cells that leave the frame are dropped.
    Shifted(Set, Offset, bool),
    Chosen(Node, Set, Set),
}

#[derive(Clone, Copy)]
struct Facts {
    most: u32,
    /// Whether it lies within a few points, and can be found from them.
    is_sparse: bool,
    /// Whether it is the same in every lane.
    is_uniform: bool,
}

pub struct Sets {
    pub builder: Builder,
    pub frame: Frame,
    all: IndexMap<Description, Facts, foldhash::fast::FixedState>,
    words: HashMap<Set, Vec<Node>>,
    members: HashMap<(Set, Node), Node>,
    pub(super) spreads: HashMap<(Set, Vec<(Offset, Set)>), Set>,
    /// The sets that differ from board to board, and have a table that says which cells they have.
    pub tables: IndexMap<Vec<Node>, Range<usize>, foldhash::fast::FixedState>,
}

impl Sets {
    pub fn new(frame: Frame) -> Self {
        let (builder, all, words, members, tables) = Default::default();
        let mut sets =
            Self { builder, frame, all, words, members, spreads: HashMap::new(), tables };
        let whole = Frame::whole(frame.size).copied(&frame.size.everywhere(), Offset::ZERO);
        assert_eq!([vec![0; frame.words()], whole].map(|words| sets.constant(&words)), [NONE, ALL]);
        sets
    }

    fn describe(&mut self, description: Description, facts: Facts) -> Set {
        let is_sparse = facts.is_sparse && facts.most <= MOST_POINTS && self.frame.words() > 1;
        self.all.insert_full(description, Facts { is_sparse, ..facts }).0 as Set
    }

    fn description(&self, set: Set) -> Description {
        self.all.get_index(set as usize).expect("it has been made").0.clone()
    }

    /// The most cells that it can have.
    pub fn most(&self, set: Set) -> u32 {
        self.all[set as usize].most
    }

    pub fn is_sparse(&self, set: Set) -> bool {
        self.all[set as usize].is_sparse
    }

    pub fn constant(&mut self, words: &[u64]) -> Set {
        let words = words.iter().map(|&word| self.builder.constant(word)).collect();
        self.of_words(words, u32::MAX)
    }

    /// Its words, if they are the same on every board.
    pub fn value(&mut self, set: Set) -> Option<Vec<u64>> {
        self.all[set as usize].is_uniform.then_some(())?;
        self.words(set).iter().map(|&word| self.builder.value(word)).collect()
    }

    pub fn of_words(&mut self, words: Vec<Node>, most: u32) -> Set {
        let known = words.iter().map(|&word| self.builder.value(word).map(u64::count_ones));
        let most = known.sum::<Option<u32>>().unwrap_or(most);
        let is_uniform = words.iter().all(|&word| self.builder.scalar(word).is_some());
        self.describe(Description::Words(words, most), Facts { most, is_sparse: false, is_uniform })
    }

    pub fn of_point(&mut self, point: Point) -> Set {
        if point.is_there == FALSE {
            return NONE;
        }
        self.describe(
            Description::Point(point),
            Facts { most: 1, is_sparse: true, is_uniform: false },
        )
    }

    /// Sets that are the same in every lane are worked out at once, so that constants fold.
    fn derive(&mut self, description: Description, facts: Facts) -> Set {
        let set = self.describe(description, facts);
        if !facts.is_uniform {
            return set;
        }
        let words = self.words(set);
        self.of_words(words, facts.most)
    }

    pub fn combine(&mut self, operation: Binary, a: Set, b: Set) -> Set {
        use Binary::{And, Or, Without, Xor};
        let (first, second) = (self.all[a as usize], self.all[b as usize]);
        let (most, is_sparse) = match (operation, a, b) {
            (And, ALL, other)
            | (And, other, ALL)
            | (Or | Xor, NONE, other)
            | (Or | Xor | Without, other, NONE) => {
                return other;
            }
            (And | Without, NONE, _) | (And, _, NONE) | (Without, _, ALL) => return NONE,
            (Or, ALL, _) | (Or, _, ALL) => return ALL,
            _ if a == b => return if matches!(operation, And | Or) { a } else { NONE },
            (And, ..) if second.is_sparse && !(first.is_sparse && first.most <= second.most) => {
                return self.combine(And, b, a);
            }
            (And | Without, ..)
                if second.is_uniform
                    && let Description::Combined(And, inner, mask) = self.description(a)
                    && self.all[mask as usize].is_uniform =>
            {
                let mask = self.combine(operation, mask, b);
                return self.combine(And, inner, mask);
            }
            (And, ..) => (first.most.min(second.most), first.is_sparse),
            (Without, ..) => (first.most, first.is_sparse),
            _ => (first.most.saturating_add(second.most), first.is_sparse && second.is_sparse),
        };
        let is_uniform = first.is_uniform && second.is_uniform;
        self.derive(Description::Combined(operation, a, b), Facts { most, is_sparse, is_uniform })
    }

    pub fn and(&mut self, a: Set, b: Set) -> Set {
        self.combine(Binary::And, a, b)
    }

    pub fn or(&mut self, a: Set, b: Set) -> Set {
        self.combine(Binary::Or, a, b)
    }

    pub fn without(&mut self, a: Set, b: Set) -> Set {
        self.combine(Binary::Without, a, b)
    }

    pub fn union(&mut self, sets: impl IntoIterator<Item = Set>) -> Set {
        sets.into_iter().fold(NONE, |all, set| self.or(all, set))
    }

    /// Less what leaves the frame.
    pub fn shift(&mut self, set: Set, by: Offset) -> Set {
        self.shifted(set, by, true)
    }

    /// A shift that takes fewer instructions, since what leaves the frame may turn up anywhere.
    pub fn slip(&mut self, set: Set, by: Offset) -> Set {
        self.shifted(set, by, self.all[set as usize].is_uniform)
    }

    fn shifted(&mut self, set: Set, by: Offset, is_exact: bool) -> Set {
        let size = self.frame.size;
        if by == Offset::ZERO {
            set
        } else if set == NONE
            || by.row.unsigned_abs() >= size.height
            || by.column.unsigned_abs() >= size.width
        {
            NONE
        } else {
            self.derive(Description::Shifted(set, by, is_exact), self.all[set as usize])
        }
    }

    pub fn choose(&mut self, test: Node, yes: Set, no: Set) -> Set {
        if test == TRUE || test == FALSE || yes == no {
            return if test == TRUE { yes } else { no };
        }
        let (a, b) = (self.all[yes as usize], self.all[no as usize]);
        let is_sparse =
            [(yes, a), (no, b)].iter().all(|(set, facts)| facts.is_sparse || *set == NONE);
        let is_uniform = a.is_uniform && b.is_uniform && self.builder.scalar(test).is_some();
        self.derive(
            Description::Chosen(test, yes, no),
            Facts { most: a.most.max(b.most), is_sparse, is_uniform },
        )
    }

    /// The cells that a shift leads to from within the frame.
    fn arrivals(&self, by: Offset) -> Vec<u64> {
        Frame::whole(self.frame.size).copied(&self.frame.size.everywhere(), -by)
    }

    pub fn words(&mut self, set: Set) -> Vec<Node> {
        if let Some(known) = self.words.get(&set) {
            return known.clone();
        }
        let words = stacker::maybe_grow(1 << 16, 1 << 22, || match self.description(set) {
            Description::Words(words, _) => words,
            Description::Point(Point { index, is_there }) => {
                let (builder, count) = (&mut self.builder, self.frame.words() as u64);
                let one = builder.immediate(Binary::And, is_there, 1);
                let word = |word: u64| {
                    let bit = builder.immediate(Binary::Subtract, index, 64 * word);
                    builder.binary(Binary::ShiftLeft, one, bit)
                };
                (0..count).map(word).collect()
            }
            Description::Combined(operation, a, b) => {
                let (a, b) = (self.words(a), self.words(b));
                self.builder.zip(operation, &a, &b)
            }
            Description::Shifted(inner, by, is_exact) => self.shifted_words(inner, by, is_exact),
            Description::Chosen(test, yes, no) => {
                let pairs = self.words(yes).into_iter().zip(self.words(no));
                pairs.map(|(yes, no)| self.builder.select(test, yes, no)).collect()
            }
        });
        self.words.insert(set, words.clone());
        words
    }

    fn shifted_words(&mut self, set: Set, by: Offset, is_exact: bool) -> Vec<Node> {
        let arrivals = if is_exact { self.arrivals(by) } else { vec![!0; self.frame.words()] };
        let (source, stride) = (self.words(set), self.frame.size.stride(by));
        let (words, bits) = (stride.div_euclid(64), stride.rem_euclid(64) as u32);
        if let ([word], false) = (&source[..], is_exact) {
            return vec![self.builder.immediate(Binary::RotateLeft, *word, bits.into())];
        }
        let word = |(at, arrivals): (isize, u64)| {
            let parts = [(at - words, !0 << bits), (at - words - 1, !(!0 << bits))];
            parts.into_iter().fold(FALSE, |word, (from, mask)| {
                let source = source.get(from as usize).copied().unwrap_or(FALSE);
                self.builder.deposit(source, (mask & arrivals).rotate_right(bits), bits, word)
            })
        };
        (0..).zip(arrivals).map(word).collect()
    }

    /// Whether it has the cell with a number. Any answer will do for a number outside the frame.
    pub fn contains(&mut self, set: Set, index: Node) -> Node {
        if let Some(&known) = self.members.get(&(set, index)) {
            return known;
        }
        let has = stacker::maybe_grow(1 << 16, 1 << 22, || match self.description(set) {
            Description::Words(words, _)
                if self.all[set as usize].is_uniform && words.len() > 1 =>
            {
                self.look_up(set, words, index)
            }
            Description::Words(words, _) => {
                let point = self.of_point(Point { index, is_there: TRUE });
                let bits = self.words(point);
                let shared = self.builder.zip(Binary::And, &words, &bits);
                self.builder.any(shared)
            }
            Description::Point(point) => {
                let is_same = self.builder.binary(Binary::Equal, point.index, index);
                self.builder.and(is_same, point.is_there)
            }
            Description::Combined(operation, a, b) => {
                let (a, b) = (self.contains(a, index), self.contains(b, index));
                self.builder.binary(operation, a, b)
            }
            Description::Shifted(inner, by, is_exact) => {
                let source = self.builder.immediate(
                    Binary::Subtract,
                    index,
                    self.frame.size.stride(by) as u64,
                );
                let (arrives, has) = (
                    if is_exact { self.stays(index, -by) } else { TRUE },
                    self.contains(inner, source),
                );
                self.builder.and(arrives, has)
            }
            Description::Chosen(test, yes, no) => {
                let (yes, no) = (self.contains(yes, index), self.contains(no, index));
                self.builder.select(test, yes, no)
            }
        });
        self.members.insert((set, index), has);
        has
    }

    /// Whether an offset from the cell with a number stays within the frame.
    fn stays(&mut self, index: Node, by: Offset) -> Node {
        let (size, column) = (self.frame.size, self.position(index)[1]);
        let mut fits = |at: Node, by: i64, end: u32| match by {
            ..0 => self.builder.within(at, -by, i64::MAX),
            0 => TRUE,
            _ => self.builder.within(at, i64::MIN, i64::from(end) - 1 - by),
        };
        let in_rows = fits(index, i64::from(by.row) * i64::from(size.width), size.area());
        let in_columns = fits(column, by.column.into(), size.width);
        self.builder.and(in_rows, in_columns)
    }

    fn look_up(&mut self, set: Set, words: Vec<Node>, index: Node) -> Node {
        let area = self.frame.area();
        if let Some(words) = self.value(set) {
            let entries =
                (0..area).map(|cell| (words[cell / 64] >> (cell % 64) & 1).wrapping_neg());
            return self.builder.lookup(entries.collect(), index);
        }
        let table =
            self.tables.entry(words).or_insert_with(|| self.builder.blank_table(area)).clone();
        self.builder.entry(table, index)
    }

    /// The cells of a sparse set, some perhaps twice.
    pub fn points(&mut self, set: Set) -> Vec<Point> {
        let narrow = |sets: &mut Self,
                      points: Vec<Point>,
                      keeps: &dyn Fn(&mut Self, Point) -> Node| {
            let kept = |point: Point| Point { is_there: keeps(sets, point), ..point };
            points.into_iter().map(kept).filter(|point| point.is_there != FALSE).collect::<Vec<_>>()
        };
        match self.description(set) {
            Description::Words(..) => Vec::new(),
            Description::Point(point) => vec![point],
            Description::Combined(Binary::Or, a, b) => [self.points(a), self.points(b)].concat(),
            Description::Combined(Binary::Xor, a, b) => {
                let halves = [self.without(a, b), self.without(b, a)];
                halves.map(|half| self.points(half)).concat()
            }
            Description::Combined(operation, a, b) => {
                let points = self.points(a);
                narrow(self, points, &|sets, point| {
                    let has = sets.contains(b, point.index);
                    sets.builder.binary(operation, point.is_there, has)
                })
            }
            Description::Shifted(inner, by, is_exact) => {
                let (mut points, stride) = (self.points(inner), self.frame.size.stride(by) as u64);
                for point in &mut points {
                    let stays = if is_exact { self.stays(point.index, by) } else { TRUE };
                    point.is_there = self.builder.and(point.is_there, stays);
                    point.index = self.builder.immediate(Binary::Add, point.index, stride);
                }
                points
            }
            Description::Chosen(test, yes, no) => {
                let (yes, no) = (self.points(yes), self.points(no));
                let pairs = (0..yes.len().max(no.len())).map(|at| {
                    let absent =
                        Point { is_there: FALSE, ..*yes.get(at).unwrap_or_else(|| &no[at]) };
                    let (yes, no) =
                        (*yes.get(at).unwrap_or(&absent), *no.get(at).unwrap_or(&absent));
                    let index = self.builder.select(test, yes.index, no.index);
                    Point { index, is_there: self.builder.select(test, yes.is_there, no.is_there) }
                });
                pairs.collect()
            }
        }
    }
}
