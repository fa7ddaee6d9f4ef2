//! Random expressions, each worked out here as it is written, against their compiled form. The
//! engines all share the compiler, so comparing them could not show a fault in it.

#![expect(
    clippy::many_single_char_names,
    reason = "`x` and `y` are texts, `a` and `b` their values"
)]

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{search, with_model};
use crate::board::Bits;
use crate::model::{Laying, Position, Starts, Value};
use crate::search::{Answer, Choice, Solver, Verdict};

type Set = BTreeSet<(i64, i64)>;

/// A board of digits, with walls on the 9s and one-cell pieces `a` and `b` on the 1s and 2s.
struct World {
    random: Rng,
    digits: Vec<Vec<i64>>,
    /// The bound variables in scope, `s0` first.
    bound: Vec<Set>,
}

impl World {
    fn new(seed: u64, most_rows: usize, most_columns: usize) -> Self {
        let mut random = Rng::with_seed(seed);
        let (height, width) = (random.usize(1..=most_rows), random.usize(1..=most_columns));
        let mut digit = || [0, 0, 1, 2, 3, 9][random.usize(..6)];
        let digits = (0..height).map(|_| (0..width).map(|_| digit()).collect()).collect();
        Self { random, digits, bound: Vec::new() }
    }

    fn size(&self) -> (i64, i64) {
        (self.digits.len() as i64, self.digits[0].len() as i64)
    }

    fn digit(&self, (row, column): (i64, i64)) -> i64 {
        self.digits[row as usize][column as usize]
    }

    fn select(&self, keep: impl Fn((i64, i64)) -> bool) -> Set {
        let (height, width) = self.size();
        (0..height)
            .flat_map(|row| (0..width).map(move |column| (row, column)))
            .filter(|&at| keep(at))
            .collect()
    }

    fn showing(&self, digits: &[i64]) -> Set {
        self.select(|at| digits.contains(&self.digit(at)))
    }

    fn beside(&self, cells: &Set, diagonally: bool) -> Set {
        self.select(|(row, column)| {
            cells.iter().any(|&(r, c)| {
                let (down, across) = ((r - row).abs(), (c - column).abs());
                down + across == 1 || diagonally && (down, across) == (1, 1)
            })
        })
    }

    fn named_cells(&mut self) -> (String, Set) {
        let (height, width) = self.size();
        let (row, column) = (self.random.i64(0..height), self.random.i64(0..width));
        let (text, cells) = match self.random.u32(..15) {
            0..=2 => ("a", self.showing(&[1])),
            3 | 4 => ("b", self.showing(&[2])),
            5 => ("free", self.showing(&[0, 3])),
            6 => ("board", self.showing(&[0, 1, 2, 3])),
            7 => ("none", Set::new()),
            8 => ("everywhere", self.select(|_| true)),
            9 => ("'1'..'3'", self.showing(&[1, 2, 3])),
            10 => (
                "edge",
                self.select(|(r, c)| r % (height - 1).max(1) == 0 || c % (width - 1).max(1) == 0),
            ),
            11 => return (format!("({row}, {column})"), [(row, column)].into()),
            12 => return (format!("row({row})"), self.select(|at| at.0 == row)),
            _ if self.bound.is_empty() => ("walls", self.showing(&[9])),
            _ => {
                let index = self.random.usize(..self.bound.len());
                return (format!("s{index}"), self.bound[index].clone());
            }
        };
        (text.to_owned(), cells)
    }

    fn cells(&mut self, depth: u32) -> (String, Set) {
        if depth == 0 {
            return self.named_cells();
        }
        let ((x, a), (y, b)) =
            (self.cells(depth - 1), self.cells(self.random.clone().u32(..depth)));
        match self.random.u32(..14) {
            0 | 1 => (format!("({x} | {y})"), &a | &b),
            2 | 3 => (format!("({x} & {y})"), &a & &b),
            4 | 5 => (format!("({x} - {y})"), &a - &b),
            6 => (format!("({x} ^ {y})"), &a ^ &b),
            7 => (format!("near({x})"), self.beside(&a, false)),
            8 => (format!("around({x})"), self.beside(&a, true)),
            9 => (format!("first({x})"), a.into_iter().take(1).collect()),
            10 => {
                let (down, across) = (self.random.i64(-2..=2), self.random.i64(-2..=2));
                (
                    format!("shift({x}, {down}, {across})"),
                    self.select(|(r, c)| a.contains(&(r - down, c - across))),
                )
            }
            11 => {
                let grow = |cells: Set, _| &cells | &(&self.beside(&cells, false) & &b);
                (format!("reach({x}, {y})"), (0..b.len()).fold(a, grow))
            }
            12 => {
                let (test, holds) = self.truth(depth - 1);
                (format!("(if {test} then {x} else {y})"), if holds { a } else { b })
            }
            _ => {
                let (n, value) = self.number(depth - 1);
                (format!("drawn({n})"), self.showing(&[value]))
            }
        }
    }

    /// A quantifier's head, and the body's text and its value on each item.
    fn quantified<T>(&mut self, body: impl Fn(&mut Self) -> (String, T)) -> (String, Vec<T>) {
        let (list, items): (_, Vec<Set>) = match self.random.u32(..3) {
            0 => ("pieces(a)", self.showing(&[1]).into_iter().map(|at| [at].into()).collect()),
            1 => (
                "columns",
                (0..self.size().1).map(|column| self.select(|at| at.1 == column)).collect(),
            ),
            _ => ("[b, '3']", vec![self.showing(&[2]), self.showing(&[3])]),
        };
        let (before, name) = (self.random.clone(), self.bound.len());
        let mut at = |item: Set| {
            self.random = before.clone();
            self.bound.push(item);
            let result = body(self);
            self.bound.pop();
            result
        };
        let text = format!("s{name} in {list}: {}", at(Set::new()).0);
        (text, items.into_iter().map(|item| at(item).1).collect())
    }

    fn number(&mut self, depth: u32) -> (String, i64) {
        if depth == 0 {
            let value = self.random.i64(-2..5);
            return (format!("({value})"), value);
        }
        let (s, cells) = self.cells(depth - 1);
        let ((x, a), (y, b)) =
            (self.number(depth - 1), self.number(self.random.clone().u32(..depth)));
        let by = [-3, -1, 2, 3][self.random.usize(..4)];
        let quotient = (a as f64 / by as f64).floor() as i64;
        match self.random.u32(..14) {
            0..=3 => (format!("count({s})"), cells.len() as i64),
            4 => (format!("value({s})"), cells.iter().map(|&at| self.digit(at)).sum()),
            5 => (format!("({x} + {y})"), a + b),
            6 => (format!("({x} - {y})"), a - b),
            7 => (format!("({x} * {y})"), a * b),
            8 => (format!("({x} / {by})"), quotient),
            9 => (format!("({x} % {by})"), a - quotient * by),
            10 => (format!("abs({x})"), a.abs()),
            11 => (format!("(min({x}, {y}) - max({x}, 1))"), a.min(b) - a.max(1)),
            12 => (format!("length(glyph({s}))"), cells.len() as i64),
            _ => {
                let (text, values) = self.quantified(|world| world.number(depth - 1));
                (format!("(sum {text})"), values.into_iter().sum())
            }
        }
    }

    fn truth(&mut self, depth: u32) -> (String, bool) {
        let (text, holds) = match self.random.u32(..if depth == 0 { 3 } else { 7 }) {
            0 | 1 => {
                let ((x, a), (y, b)) = (self.cells(depth), self.cells(depth / 2));
                let tests = [
                    ("in", a.is_subset(&b)),
                    ("meets", !a.is_disjoint(&b)),
                    ("==", a == b),
                    ("!=", a != b),
                ];
                let (operator, holds) = tests[self.random.usize(..4)];
                (format!("{x} {operator} {y}"), holds)
            }
            2 => {
                let ((x, a), (y, b)) = (self.number(depth.max(1)), self.number(depth / 2));
                let tests = [
                    ("<", a < b),
                    ("<=", a <= b),
                    (">", a > b),
                    (">=", a >= b),
                    ("==", a == b),
                    ("!=", a != b),
                ];
                match tests.get(self.random.usize(..8)) {
                    Some((operator, holds)) => (format!("{x} {operator} {y}"), *holds),
                    None => (
                        format!("{x} in 1..2 or {y} in [0, {x}]"),
                        [1, 2].contains(&a) || [0, a].contains(&b),
                    ),
                }
            }
            3 | 4 => {
                let ((x, a), (y, b)) = (self.truth(depth - 1), self.truth(depth - 1));
                let tests = [("and", a && b), ("or", a || b), ("and not", a && !b), ("==", a == b)];
                let (operator, holds) = tests[self.random.usize(..4)];
                (format!("{x} {operator} {y}"), holds)
            }
            5 => {
                let (text, values) = self.quantified(|world| world.truth(depth - 1));
                if self.random.bool() {
                    (format!("all {text}"), !values.contains(&false))
                } else {
                    (format!("any {text}"), values.contains(&true))
                }
            }
            _ => {
                let (x, cells) = self.cells(depth - 1);
                let glyphs: String = cells.iter().map(|&at| self.digit(at).to_string()).collect();
                let holds = "120".starts_with(&glyphs) || ["0", "11"].contains(&&*glyphs);
                (
                    format!(
                        "prefix(glyph({x}), \"120\") or glyph({x}) == \"0\" or \"11\" == glyph({x})"
                    ),
                    holds,
                )
            }
        };
        if self.random.u32(..4) == 0 {
            (format!("(not ({text}))"), !holds)
        } else {
            (format!("({text})"), holds)
        }
    }
}

#[test]
fn compiled_expressions_have_the_values_that_they_are_written_to_have() {
    for seed in 0..1500 {
        // One board in ten has more than one word of cells.
        let mut world =
            if seed % 10 == 0 { World::new(seed, 3, 40) } else { World::new(seed, 4, 4) };
        let (expression, expected) = match seed % 3 {
            0 => {
                let (text, cells) = world.cells(3);
                (
                    text,
                    Value::Cells(
                        cells.iter().map(|(r, c)| (r * world.size().1 + c) as u32).collect(),
                    ),
                )
            }
            1 => {
                let (text, value) = world.number(3);
                (text, Value::Number(value))
            }
            _ => {
                let (text, holds) = world.truth(2);
                (text, Value::Truth(holds))
            }
        };
        let text = format!(
            "grid {:?} wall '9' piece a at each '1' piece b at each '2' find all by {expression}",
            world.digits
        );
        let found = with_model(&text, |model| {
            let mut position = Position::new(model);
            position.start(model.pieces).unwrap();
            position.measure()
        });
        assert_eq!(found, Some(vec![expected]), "{text}");
    }
}

#[test]
fn abandoning_partial_starts_loses_no_solution() {
    let mut cut = 0;
    for seed in 0..400 {
        let mut world = World::new(seed, 2, 3);
        let pieces = "piece a anywhere times 0..2 piece b shape \"##\" anywhere turned times any";
        let goal = world.truth(2).0;
        let text = format!("grid {:?} wall '9' {pieces} goal {goal} find count", world.digits);
        with_model(&text, |model| {
            let (mut starts, mut position, mut goals) =
                (Starts::new(model, false), Position::new(model), 0u32);
            while let Some(laying) = starts.next() {
                let is_start =
                    laying == Laying::Complete && position.start(starts.pieces()).is_ok();
                assert!(!is_start || !model.covered(starts.pieces()).meets(model.walls()));
                goals += u32::from(is_start && position.is_goal());
            }
            cut +=
                Starts::new(model, true).filter(|laying| matches!(laying, Laying::Cut(_))).count();
            let counted = Answer::Count { count: goals.into(), cost: None };
            let expected = if goals == 0 { Verdict::Unsolvable } else { Verdict::Solved(counted) };
            let (outcome, _) =
                search(model, &mut Solver::new(Choice::Plain), u64::MAX, false).unwrap();
            assert_eq!(outcome.verdict, expected, "{text}");
        })
        .unwrap();
    }
    assert!(cut > 100, "only {cut} partial starts were abandoned");
}
