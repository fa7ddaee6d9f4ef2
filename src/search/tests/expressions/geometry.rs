//! Random directions, steps and borders, on boards that are plain, fenced or wrapped.

use std::collections::BTreeSet;

use super::{Place, Set, World};

/// The orthogonal ones clockwise, and then the diagonal ones.
pub const DIRECTIONS: [(&str, Place); 8] = [
    ("up", (-1, 0)),
    ("right", (0, 1)),
    ("down", (1, 0)),
    ("left", (0, -1)),
    ("up_right", (-1, 1)),
    ("down_right", (1, 1)),
    ("down_left", (1, -1)),
    ("up_left", (-1, -1)),
];

pub fn first_directions(count: usize) -> Vec<Place> {
    DIRECTIONS[..count].iter().map(|direction| direction.1).collect()
}

/// A border is known by its midpoint, on a grid in which a cell's centre is `(2r + 1, 2c + 1)`.
fn midpoint((row, column): Place, by: Place) -> Place {
    (2 * row + 1 + by.0, 2 * column + 1 + by.1)
}

/// The parts of a set, in the order of their first places.
pub fn parts(places: &Set, are_joined: impl Fn(Place, Place) -> bool) -> Vec<Set> {
    let mut parts: Vec<Set> = Vec::new();
    for &place in places {
        let joins = |part: &Set| part.iter().any(|&other| are_joined(place, other));
        let (joined, apart): (Vec<_>, _) = parts.into_iter().partition(joins);
        parts = apart;
        parts.push(joined.into_iter().flatten().chain([place]).collect());
    }
    parts.sort_unstable();
    parts
}

pub fn share_a_corner(a: Place, b: Place) -> bool {
    let ends = |(r, c): Place| {
        if r % 2 == 0 { [(r, c - 1), (r, c + 1)] } else { [(r - 1, c), (r + 1, c)] }
    };
    ends(a).iter().any(|end| ends(b).contains(end))
}

impl World {
    /// The statements that give the board and its fences.
    pub fn board(&self) -> String {
        if self.wraps || self.fences.is_empty() {
            return format!("grid {} {:?}", if self.wraps { "wrapped" } else { "" }, self.digits);
        }
        // Half of the fences are drawn, and half are walls.
        let (height, width) = self.size();
        let is_drawn = |at: &Place| self.fences.contains(at) && (at.0 + at.1) % 4 == 1;
        let mark = |at: Place| match (at.0 % 2, at.1 % 2) {
            (0, 0) => "+".to_owned(),
            (1, 1) => self.digit((at.0 / 2, at.1 / 2)).to_string(),
            _ => if is_drawn(&at) { "x" } else { " " }.to_owned(),
        };
        let line = |row| (0..=2 * width).map(|column| mark((row, column))).collect::<String>();
        let lines: Vec<_> = (0..=2 * height).map(line).collect();
        let mut statements = vec![format!("grid fenced \"\"\"\n{}\n\"\"\"", lines.join("\n"))];
        for &fence in self.fences.iter().filter(|fence| !is_drawn(fence)) {
            let cells = self.select(|_| true).into_iter();
            let mut sides = cells.flat_map(|at| DIRECTIONS[..4].iter().map(move |side| (at, side)));
            let (at, (name, _)) = sides.find(|(at, side)| midpoint(*at, side.1) == fence).unwrap();
            statements.push(format!("wall borders({at:?}, {name})"));
        }
        statements.join("\n")
    }

    pub fn sides(cells: &Set, ways: &[Place]) -> Set {
        let orthogonal = || ways.iter().filter(|by| by.0 * by.1 == 0);
        cells.iter().flat_map(|&at| orthogonal().map(move |&by| midpoint(at, by))).collect()
    }

    /// Where an offset leads, whatever the fences.
    pub fn offset(&self, at: Place, by: Place) -> Option<Place> {
        let ((height, width), (row, column)) = (self.size(), (at.0 + by.0, at.1 + by.1));
        let wrapped = (row.rem_euclid(height), column.rem_euclid(width));
        (self.wraps || wrapped == (row, column)).then_some(wrapped)
    }

    pub fn step(&self, at: Place, by: Place) -> Option<Place> {
        self.offset(at, by).filter(|_| !self.fences.contains(&midpoint(at, by)))
    }

    pub fn stepped(&self, cells: &Set, ways: &[Place]) -> Set {
        cells.iter().flat_map(|&at| ways.iter().filter_map(move |&by| self.step(at, by))).collect()
    }

    pub fn reached(&self, from: Set, through: &Set, ways: &[Place]) -> Set {
        let grow = |cells: Set, _| &cells | &(&self.stepped(&cells, ways) & through);
        (0..through.len()).fold(from, grow)
    }

    pub fn rays(&self, cells: &Set, ways: &[Place]) -> Set {
        let mut lit = BTreeSet::new();
        for (&start, &by) in cells.iter().flat_map(|at| ways.iter().map(move |by| (at, by))) {
            let next =
                |at: &Place| self.step(*at, by).filter(|&to| to != start && self.digit(to) != 9);
            lit.extend(std::iter::successors(next(&start), next));
        }
        lit
    }

    pub fn direction(&mut self, depth: u32) -> (String, Place) {
        let choice = self.random.u32(..if depth == 0 { 2 } else { 6 });
        if choice < 2 {
            let (name, by) = DIRECTIONS[self.random.usize(..self.directions)];
            return if choice == 0 { (name.into(), by) } else { ("facing".into(), self.facing.1) };
        }
        let (x, (row, column)) = self.direction(depth - 1);
        match choice {
            2 => (format!("(-{x})"), (-row, -column)),
            3 => (format!("cw({x})"), (column, -row)),
            4 => (format!("ccw({x})"), (-column, row)),
            _ => {
                let ((test, holds), (y, other)) = (self.truth(0), self.direction(depth - 1));
                (
                    format!("(if {test} then {x} else {y})"),
                    if holds { (row, column) } else { other },
                )
            }
        }
    }

    /// A direction, or a list of them.
    pub fn ways(&mut self, depth: u32) -> (String, Vec<Place>) {
        let ((x, a), (y, b)) = (self.direction(depth), self.direction(0));
        match self.random.u32(..8) {
            0 => ("orthogonal".into(), first_directions(4)),
            1 => ("horizontal".into(), vec![(0, -1), (0, 1)]),
            2 if self.directions == 8 => ("diagonal".into(), first_directions(8).split_off(4)),
            3 => (format!("[{x}, {y}]"), vec![a, b]),
            _ => (x, vec![a]),
        }
    }

    pub fn borders(&mut self, depth: u32) -> (String, Set) {
        let (s, cells) = self.cells(depth.min(1));
        match self.random.u32(..if depth == 0 { 3 } else { 8 }) {
            0 => (format!("borders({s})"), Self::sides(&cells, &first_directions(4))),
            1 => {
                let (d, ways) = self.ways(0);
                (format!("borders({s}, {d})"), Self::sides(&cells, &ways))
            }
            2 => ("fences".into(), self.fences.clone()),
            choice => {
                let ((x, a), (y, b)) = (self.borders(depth - 1), self.borders(depth - 1));
                let (test, holds) = self.truth(0);
                match choice {
                    3 => (format!("({x} | {y})"), &a | &b),
                    4 => (format!("({x} & {y})"), &a & &b),
                    5 => (format!("({x} - {y})"), &a - &b),
                    6 => (format!("({x} ^ {y})"), &a ^ &b),
                    _ => (
                        format!("(if {test} then {x} else none)"),
                        if holds { a } else { Set::new() },
                    ),
                }
            }
        }
    }

    /// A number that tells of a set of borders.
    pub fn of_borders(&mut self, depth: u32) -> (String, i64) {
        let ((x, a), (y, b)) = (self.borders(depth), self.borders(0));
        let groups = parts(&a, share_a_corner);
        let flag = |test: String, holds: bool| (format!("(if {test} then 1 else 0)"), holds.into());
        match self.random.u32(..8) {
            0 => flag(format!("{x} in {y}"), a.is_subset(&b)),
            1 => flag(format!("{x} meets {y}"), !a.is_disjoint(&b)),
            2 => flag(format!("{x} == {y} or {x} == none"), a == b || a.is_empty()),
            3 => (format!("count(groups({x}))"), groups.len() as i64),
            4 => {
                let sizes: Vec<_> = groups.iter().map(Set::len).collect();
                // The text must not depend on the values, so the sizes are held against a pattern.
                flag(format!("[count(g) for g in groups({x})] == [4, 1]"), sizes == [4, 1])
            }
            5 => {
                let met = groups.iter().filter(|group| !group.is_disjoint(&b)).flatten();
                (format!("count(union g in groups({x}) if g meets {y}: g)"), met.count() as i64)
            }
            _ => (format!("count({x})"), a.len() as i64),
        }
    }
}
