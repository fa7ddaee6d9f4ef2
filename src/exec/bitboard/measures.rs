//! What is asked of a set: its size, its first cell, each of its cells, and all that it leads to.

use super::sets::{ALL, NONE, Point, Set, Sets};
use crate::board::Offset;
use crate::exec::program::{Binary, FALSE, Node, TRUE};

type Step<'s, C> = &'s mut dyn FnMut(&mut C, Set, Vec<Node>) -> Option<Vec<Node>>;

impl Sets {
    /// The set where a condition holds, and otherwise none.
    pub fn gated(&mut self, test: Node, set: Set) -> Set {
        self.choose(test, set, NONE)
    }

    pub fn any(&mut self, set: Set) -> Node {
        if self.is_sparse(set) {
            let points = self.points(set);
            return self.builder.fold(Binary::Or, points.iter().map(|point| point.is_there));
        }
        let words = self.words(set);
        self.builder.any(words)
    }

    /// The cells of a sparse set, each once.
    pub fn distinct_points(&mut self, set: Set) -> Vec<Point> {
        let (mut points, mut earlier) = (self.points(set), NONE);
        for point in &mut points {
            let (own, is_twin) = (self.of_point(*point), self.contains(earlier, point.index));
            point.is_there = self.builder.without(point.is_there, is_twin);
            earlier = self.or(earlier, own);
        }
        points
    }

    pub fn count(&mut self, set: Set) -> Node {
        let parts: Vec<Node> = if self.is_sparse(set) {
            let points = self.distinct_points(set).into_iter();
            points.map(|point| self.builder.immediate(Binary::And, point.is_there, 1)).collect()
        } else {
            self.words(set).into_iter().map(|word| self.builder.count_ones(word)).collect()
        };
        self.builder.fold(Binary::Add, parts)
    }

    /// The one cell of a set that is known to have no more.
    pub fn only_point(&mut self, set: Set) -> Point {
        let points = if self.is_sparse(set) {
            self.points(set)
        } else {
            let words = (0..).step_by(64).zip(self.words(set));
            let point = |(first, word): (u64, Node)| {
                let below = self.builder.immediate(Binary::Subtract, word, 1);
                let bit = self.builder.count_ones(below);
                Point {
                    index: self.builder.immediate(Binary::Add, bit, first),
                    is_there: self.builder.any([word]),
                }
            };
            words.map(point).collect()
        };
        let either = |a: Point, b: Point| Point {
            index: self.builder.select(b.is_there, b.index, a.index),
            is_there: self.builder.or(a.is_there, b.is_there),
        };
        points.into_iter().reduce(either).unwrap_or(Point { index: FALSE, is_there: FALSE })
    }

    pub fn first(&mut self, set: Set) -> Set {
        if self.most(set) <= 1 {
            return set;
        }
        let words = self.words(set);
        let lowest = self.builder.lowest_bit(&words);
        self.of_words(lowest, 1)
    }

    /// The row and the column of a cell, in the frame.
    pub fn position(&mut self, index: Node) -> [Node; 2] {
        let (width, builder) = (u64::from(self.frame.size.width), &mut self.builder);
        if width.is_power_of_two() {
            let row = builder.immediate(Binary::ShiftRight, index, width.ilog2().into());
            return [row, builder.immediate(Binary::And, index, width - 1)];
        }
        // Exact, since neither the index nor the width has more than 16 bits.
        let scaled = builder.immediate(Binary::Multiply, index, (1u64 << 32).div_ceil(width));
        let row = builder.immediate(Binary::ShiftRight, scaled, 32);
        let first = builder.immediate(Binary::Multiply, row, width);
        [row, builder.binary(Binary::Subtract, index, first)]
    }

    /// Sets of at most one cell that together are this one, if it takes only a few.
    pub fn few_cells(&mut self, set: Set) -> Option<Vec<Set>> {
        if self.most(set) <= 1 {
            return Some(Vec::from_iter((set != NONE).then_some(set)));
        }
        let points = self.is_sparse(set).then(|| self.distinct_points(set))?;
        Some(points.into_iter().map(|point| self.of_point(point)).collect())
    }

    /// A set of at most one cell, where it only matters if it has that.
    pub fn certain(&mut self, cell: Set) -> Set {
        if !self.is_sparse(cell) {
            return cell;
        }
        let point = self.only_point(cell);
        self.of_point(Point { is_there: TRUE, ..point })
    }

    /// A set that is known to have no more cells than this.
    pub fn bounded(&mut self, set: Set, most: u32) -> Set {
        if self.most(set) <= most || self.is_sparse(set) && most > 1 {
            set
        } else if self.is_sparse(set) {
            let point = self.only_point(set);
            self.of_point(point)
        } else {
            let words = self.words(set);
            self.of_words(words, most)
        }
    }

    /// Takes some values through `step` with each cell of a set, as a set of its own: in reading
    /// order, if that is asked for. `step` may get an empty set too, and must then do nothing.
    pub fn fold_cells<C: AsMut<Self>>(
        context: &mut C,
        (set, is_ordered): (Set, bool),
        mut values: Vec<Node>,
        step: Step<C>,
    ) -> Option<Vec<Node>> {
        let sets = context.as_mut();
        if let Some(cells) = sets.few_cells(set).filter(|cells| !is_ordered || cells.len() <= 1) {
            return cells.into_iter().try_fold(values, |values, cell| step(context, cell, values));
        }
        let count = values.len();
        values.extend(sets.words(set));
        sets.has_room_for_a_loop().then_some(())?;
        let mut carried = sets.builder.begin(&values);
        let left = sets.of_words(carried.split_off(count), u32::MAX);
        let cell = sets.first(left);
        let stepped = step(context, cell, carried);
        context.as_mut().end_fold(stepped, left, cell)
    }

    /// Ends a loop that carries some values, and last the cells that are `left` for it to take.
    pub fn end_fold(
        &mut self,
        values: Option<Vec<Node>>,
        left: Set,
        taken: Set,
    ) -> Option<Vec<Node>> {
        let Some(values) = values else {
            self.builder.abandon();
            return None;
        };
        let rest = self.without(left, taken);
        let rest = self.words(rest);
        let again = self.builder.fold(Binary::Or, rest.clone());
        Some(self.builder.end(&[&values[..], &rest].concat(), again)[..values.len()].to_vec())
    }

    /// Leaves a few for the loops that have no others inside them.
    pub fn has_room_for_a_loop(&self) -> bool {
        self.builder.depth() < 8
    }

    /// A set, and all that steps lead to from it. Each offset may only lead into its own set.
    pub fn spread(&mut self, from: Set, gates: &[(Offset, Set)]) -> Set {
        let key = (from, gates.to_vec());
        let reached = self.spreads.get(&key).copied().unwrap_or_else(|| self.grow(from, gates));
        *self.spreads.entry(key).or_insert(reached)
    }

    fn grow(&mut self, mut reached: Set, gates: &[(Offset, Set)]) -> Set {
        let grown = |sets: &mut Self, reached: Set, gates: &[(Offset, Set)]| {
            gates.iter().fold(reached, |reached, &(by, gate)| {
                let moved = sets.shift(reached, by);
                let more = sets.and(moved, gate);
                sets.or(reached, more)
            })
        };
        let gates: Vec<_> = gates.iter().copied().filter(|gate| gate.1 != NONE).collect();
        let longest = self.most_of(&gates);
        if longest <= 2 {
            return (0..longest).fold(reached, |reached, _| grown(self, reached, &gates));
        }
        // A long line is covered in strides that double.
        if let [(mut by, mut gate)] = gates[..] {
            let mut covered = 0;
            while covered < longest && self.shift(ALL, by) != NONE {
                reached = grown(self, reached, &[(by, gate)]);
                let behind = self.shift(gate, by);
                (by, gate, covered) = (by + by, self.and(gate, behind), 2 * covered + 1);
            }
            return reached;
        }
        let is_known = gates.iter().all(|gate| self.value(gate.1).is_some());
        while is_known && self.value(reached).is_some() {
            let earlier = std::mem::replace(&mut reached, NONE);
            reached = grown(self, earlier, &gates);
            if reached == earlier {
                return reached;
            }
        }
        self.fixed_point(&[reached], |sets, reached| vec![grown(sets, reached[0], &gates)])[0]
    }

    /// The most cells that some gates have together.
    fn most_of(&self, gates: &[(Offset, Set)]) -> u32 {
        gates.iter().fold(0, |all, gate| self.most(gate.1).saturating_add(all))
    }

    /// Applies `step` to some sets until it changes none of them.
    pub fn fixed_point(
        &mut self,
        sets: &[Set],
        step: impl FnOnce(&mut Self, &[Set]) -> Vec<Set>,
    ) -> Vec<Set> {
        let firsts = self.all_words(sets);
        let carried = self.builder.begin(&firsts);
        let carried = self.split_words(&carried);
        let nexts = step(self, &carried);
        let nexts = self.all_words(&nexts);
        let results = self.builder.settle(&nexts);
        self.split_words(&results)
    }

    pub fn all_words(&mut self, sets: &[Set]) -> Vec<Node> {
        sets.iter().flat_map(|&set| self.words(set)).collect()
    }

    pub fn split_words(&mut self, words: &[Node]) -> Vec<Set> {
        words
            .chunks(self.frame.words())
            .map(|words| self.of_words(words.to_vec(), u32::MAX))
            .collect()
    }
}
