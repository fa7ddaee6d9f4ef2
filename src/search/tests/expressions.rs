//! Random expressions, each worked out here as it is written, against their compiled form. The
//! engines all share the compiler, so comparing them could not show a fault in it.

#![expect(
    clippy::many_single_char_names,
    reason = "`x` and `y` are texts, `a` and `b` their values"
)]

mod geometry;
mod lists;
mod marks;

use std::collections::BTreeSet;

use fastrand::Rng;

use self::geometry::{DIRECTIONS, first_directions};
use super::{assert_agrees, one_of, search, with_model};
use crate::board::Bits;
use crate::model::{Laying, Position, Starts, Value};
use crate::search::{Answer, Choice, Solver, Verdict};

type Place = (i64, i64);
type Set = BTreeSet<Place>;

/// A board of digits, with walls on the 9s and one-cell pieces `a` and `b` on the 1s and 2s.
struct World {
    random: Rng,
    digits: Vec<Vec<i64>>,
    wraps: bool,
    /// By their midpoints.
    fences: Set,
    /// How many of the directions are in use.
    directions: usize,
    /// What the var of that name holds.
    facing: (&'static str, Place),
    /// The bound variables in scope, `s0` first.
    bound: Vec<Set>,
    pencil: Option<marks::Pencil>,
}

impl World {
    fn new(seed: u64, most_rows: usize, most_columns: usize) -> Self {
        let mut random = Rng::with_seed(seed);
        let (height, width) = (random.usize(1..=most_rows), random.usize(1..=most_columns));
        let mut digit = || [0, 0, 1, 2, 3, 9][random.usize(..6)];
        let digits = (0..height).map(|_| (0..width).map(|_| digit()).collect()).collect();
        let (sort, directions) = (random.u32(..3), if random.bool() { 4 } else { 8 });
        let (facing, bound) = (DIRECTIONS[random.usize(..directions)], Vec::new());
        let (wraps, fences) = (sort == 1, Set::new());
        let mut world =
            Self { random, digits, wraps, fences, directions, facing, bound, pencil: None };
        let borders = Self::sides(&world.select(|_| true), &first_directions(4)).into_iter();
        world.fences = borders.filter(|_| sort == 2 && world.random.u32(..4) == 0).collect();
        world
    }

    /// The board, and the names that expressions may use, but for the kinds.
    fn declarations(&self) -> String {
        let lists = "param table = [[], [7, 7, -2, 5, 4]] let span = 3..5";
        let vars = format!("var zero in 0..1 = 0 var facing = {}", self.facing.0);
        format!("{}\nwall '9' {lists} {vars}", self.board())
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

    /// Moved by each of some offsets, whatever the fences.
    fn moved(&self, cells: &Set, offsets: &[Place]) -> Set {
        let each = |&at| offsets.iter().filter_map(move |&by| self.offset(at, by));
        cells.iter().flat_map(each).collect()
    }

    fn named_cells(&mut self) -> (String, Set) {
        if self.takes_pencil() {
            return self.pencilled_cells();
        }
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
        match self.random.u32(..22) {
            0 | 1 => (format!("({x} | {y})"), &a | &b),
            2 | 3 => (format!("({x} & {y})"), &a & &b),
            4 | 5 => (format!("({x} - {y})"), &a - &b),
            6 => (format!("({x} ^ {y})"), &a ^ &b),
            7 => (format!("near({x})"), self.stepped(&a, &first_directions(4))),
            8 => (format!("around({x})"), self.moved(&a, &first_directions(8))),
            9 => (format!("first({x})"), a.into_iter().take(1).collect()),
            10 => {
                let (down, across) = (self.random.i64(-2..=2), self.random.i64(-2..=2));
                let zero = if self.random.bool() { "zero + " } else { "" };
                (format!("shift({x}, {zero}{down}, {across})"), self.moved(&a, &[(down, across)]))
            }
            11 => (format!("reach({x}, {y})"), self.reached(a, &b, &first_directions(4))),
            choice @ 13..=18 => {
                let (d, ways) = self.ways(depth);
                match choice {
                    13 | 14 => (format!("shift({x}, {d})"), self.stepped(&a, &ways)),
                    15 => (format!("reach({x}, {y}, {d})"), self.reached(a, &b, &ways)),
                    _ => (format!("ray({y}, {d})"), self.rays(&b, &ways)),
                }
            }
            19 => {
                let (text, sets) = self.quantified(|world| world.cells(depth - 1));
                (format!("(union {text})"), sets.into_iter().flatten().collect())
            }
            20 => (
                format!("drawn(glyph({y}))"),
                match Vec::from_iter(b)[..] {
                    [only] => self.showing(&[self.digit(only)]),
                    _ => Set::new(),
                },
            ),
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

    fn number(&mut self, depth: u32) -> (String, i64) {
        if depth == 0 {
            let value = self.random.i64(-2..5);
            return (format!("({value})"), value);
        } else if self.takes_pencil() {
            return self.pencilled_number(depth - 1);
        }
        let (s, cells) = self.cells(depth - 1);
        let ((x, a), (y, b)) =
            (self.number(depth - 1), self.number(self.random.clone().u32(..depth)));
        let by = [-3, -1, 2, 3][self.random.usize(..4)];
        let quotient = (a as f64 / by as f64).floor() as i64;
        let first = cells.first().copied();
        match self.random.u32(..23) {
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
            13 => (format!("row_of({s})"), first.map_or(-1, |at| at.0)),
            14 => (format!("column_of({s})"), first.map_or(-1, |at| at.1)),
            15 => (
                format!("(code(glyph({s})) % 50)"),
                first.map_or(49, |at| (48 + self.digit(at)) % 50),
            ),
            16 | 17 if !self.wraps && self.bound.len() < 2 && depth > 1 => {
                self.of_borders(depth - 2)
            }
            _ if depth > 1 => self.of_list(depth - 2),
            _ => (format!("count({s})"), cells.len() as i64),
        }
    }

    fn truth(&mut self, depth: u32) -> (String, bool) {
        let (text, holds) = match self.random.u32(..if depth == 0 { 3 } else { 10 }) {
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
            6 | 7 => self.about_lists(),
            8 => {
                let ((x, a), (y, b)) = (self.direction(depth), self.direction(depth));
                (format!("{x} == {y} or {x} in vertical"), a == b || a.1 == 0)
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
    for seed in super::seeds(1500) {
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
            "{} piece a at each '1' piece b at each '2' find all by {expression}",
            world.declarations()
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
    for seed in super::seeds(400) {
        let mut world = World::new(seed, 2, 3);
        let b = if world.wraps {
            "anywhere times 0..1"
        } else {
            "shape \"##\" anywhere turned times any"
        };
        let pieces = format!("piece a anywhere times 0..2 piece b {b}");
        let goal = world.truth(2).0;
        let text = format!("{} {pieces} goal {goal} find count", world.declarations());
        with_model(&text, |model| {
            let (mut starts, mut position, mut goals) =
                (Starts::new(model, false), Position::new(model), 0u32);
            while let Some(laying) = starts.next() {
                let is_start = laying == Laying::Complete && starts.take_up(&mut position).is_ok();
                assert!(!is_start || !model.covered(starts.pieces()).meets(model.walls()));
                goals += u32::from(is_start && position.is_goal());
            }
            cut +=
                Starts::new(model, true).filter(|laying| matches!(laying, Laying::Cut(_))).count();
            let counted = Answer::Count { count: goals.into(), cost: None };
            let expected = if goals == 0 { Verdict::Unsolvable } else { Verdict::Solved(counted) };
            for choice in [Choice::Plain, Choice::Best] {
                let (outcome, _) =
                    search(model, &mut Solver::new(choice), u64::MAX, false).unwrap();
                assert_eq!(outcome.verdict, expected, "{text}");
            }
        })
        .unwrap();
    }
    assert!(cut > 100, "only {cut} partial starts were abandoned");
}

#[test]
fn every_engine_reads_them_as_plain_does() {
    let mut engines = BTreeSet::new();
    for seed in super::seeds(300) {
        let mut world = World::new(seed, 3, 3);
        let (a, b) = if world.random.bool() {
            ("at each '1'", "at each '2'")
        } else {
            ("at each first(board)", "at each none")
        };
        let (goal, when, ways) = (world.truth(1).0, world.truth(1).0, world.ways(1).0);
        let (score, cells) = (world.number(2).0, world.cells(1).0);
        let rules = [
            format!("move a step orthogonal goal {goal}"),
            format!("move a step orthogonal when {when} goal {goal} find count shortest"),
            format!("move a, b step orthogonal goal true find most {score}"),
            format!("move a step orthogonal prune revisit goal {goal} find count"),
            format!("move a jump {cells} cost min(3, max(0, {score})) goal {goal}"),
            format!(
                "move a {} {ways} move stay set facing = cw(facing) goal true find count by [a, {cells}]",
                one_of(&mut world.random, "step ; slide ; wander")
            ),
        ];
        let rules = &rules[seed as usize % rules.len()];
        let text = format!("{} piece a {a} piece b {b} {rules}", world.declarations());
        engines.extend(assert_agrees(&text, 2000));
    }
    assert!(engines.len() >= 3, "only {engines:?} took part");
}
