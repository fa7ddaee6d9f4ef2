//! Random marks, layers and links.

use std::collections::BTreeMap;

use super::geometry::{DIRECTIONS, first_directions, parts};
use super::{Place, Set, World};
use crate::model::{Laying, Marks, Model, Position, Sort, Starts, Value};
use crate::search::tests::{search, seeds, with_model};
use crate::search::{Answer, Choice, Solver, Verdict};

/// The marks `m`, `k` and `f`, on cells, links and borders, and the layer `tag`.
pub struct Pencil {
    statements: String,
    /// A segment is known by its midpoint.
    numbers: Vec<BTreeMap<Place, i64>>,
    tags: BTreeMap<Place, &'static str>,
}

const NAMES: [&str; 3] = ["m", "k", "f"];
const SORTS: [Sort; 3] = [Sort::Cells, Sort::Links, Sort::Borders];

/// The two centres of a link, or the two corners of a border.
fn ends(sort: Sort, (r, c): Place) -> [Place; 2] {
    if (r % 2 == 0) == (sort == Sort::Borders) {
        [(r, c - 1), (r, c + 1)]
    } else {
        [(r - 1, c), (r + 1, c)]
    }
}

fn groups(sort: Sort, segments: &Set) -> Vec<Set> {
    parts(segments, |a, b| ends(sort, a).iter().any(|end| ends(sort, b).contains(end)))
}

fn is_loop(sort: Sort, segments: &Set) -> bool {
    let all: Vec<_> = segments.iter().flat_map(|&it| ends(sort, it)).collect();
    groups(sort, segments).len() == 1
        && all.iter().all(|end| all.iter().filter(|other| *other == end).count() == 2)
}

impl World {
    /// Gives each mark at most so many places.
    fn with_pencil(mut self, most: [usize; 3]) -> Self {
        let all = self.select(|_| true);
        let tags: BTreeMap<_, _> = all
            .iter()
            .map(|&at| (at, [".", ".", "x", "2", "-5"][self.random.usize(..5)]))
            .collect();
        let rows: Vec<_> = tags.values().collect();
        let rows: Vec<_> = rows.chunks(self.size().1 as usize).collect();
        let (mut statements, mut numbers) = (format!("layer tag {rows:?}"), Vec::new());
        for mark in 0..if self.wraps { 1 } else { 3 } {
            let mut options = Vec::new();
            for (&at, (name, by)) in
                all.iter().flat_map(|at| DIRECTIONS[..4].iter().map(move |way| (at, way)))
            {
                let places = self.places(SORTS[mark], &[at].into(), &[*by]).into_iter();
                let text = [
                    format!("{at:?}"),
                    format!("links({at:?}, {name})"),
                    format!("borders({at:?}, {name})"),
                ];
                options.extend(places.map(|place| (place, text[mark].clone())));
            }
            self.random.shuffle(&mut options);
            let options: BTreeMap<_, _> = options.into_iter().take(most[mark]).collect();
            let nothing = ["none", "links(none)", "borders(none)"][mark].to_owned();
            let on: Vec<_> = options.values().cloned().chain([nothing]).collect();
            let (low, high) = [(0, 1), (0, 1), (0, 2), (1, 2), (-1, 1)][self.random.usize(..5)];
            statements =
                format!("{statements} mark {} in {low}..{high} on {}", NAMES[mark], on.join(" | "));
            numbers.push(options.into_keys().map(|at| (at, self.random.i64(low..=high))).collect());
        }
        Self { pencil: Some(Pencil { statements, numbers, tags }), ..self }
    }

    fn pencil(&self) -> &Pencil {
        self.pencil.as_ref().unwrap()
    }

    /// Whether to use a mark or a layer next.
    pub fn takes_pencil(&mut self) -> bool {
        self.pencil.is_some() && self.random.bool()
    }

    fn places(&self, sort: Sort, cells: &Set, ways: &[Place]) -> Set {
        let is_link = |at: Place, by| {
            self.digit(at) != 9 && self.step(at, by).is_some_and(|to| self.digit(to) != 9)
        };
        let pairs = cells.iter().flat_map(|&at| ways.iter().map(move |&by| (at, by)));
        match sort {
            Sort::Cells => cells.clone(),
            Sort::Borders => Self::sides(cells, ways),
            Sort::Links => pairs
                .filter(|&(at, by)| is_link(at, by))
                .flat_map(|(at, by)| Self::sides(&[at].into(), &[by]))
                .collect(),
        }
    }

    /// A number, which may seem to depend on the state.
    fn wanted(&mut self) -> (String, i64) {
        let value = self.random.i64(-1..=2);
        (format!("{}{value}", if self.random.u32(..3) == 0 { "zero + " } else { "" }), value)
    }

    fn marked(&mut self, mark: usize) -> (String, Set) {
        let ((v, wanted), is_bare) = (self.wanted(), self.random.bool());
        let numbers = self.pencil().numbers[mark].iter();
        let places = numbers.filter(|it| if is_bare { *it.1 != 0 } else { *it.1 == wanted });
        let name = NAMES[mark];
        (
            if is_bare { name.into() } else { format!("{name}[{v}]") },
            places.map(|it| *it.0).collect(),
        )
    }

    pub fn pencilled_cells(&mut self) -> (String, Set) {
        let (choice, (v, wanted)) = (self.random.u32(..9), self.wanted());
        let tagged = |keep: &dyn Fn(&str) -> bool| self.select(|at| keep(self.pencil().tags[&at]));
        match choice {
            0 => ("tag".into(), tagged(&|tag| tag != ".")),
            1 => ("tag[if zero == 0 then \"x\" else \".\"]".into(), tagged(&|tag| tag == "x")),
            2 => (format!("tag[{v}]"), tagged(&|tag| tag.parse() == Ok(wanted))),
            3 if !self.wraps => {
                let (x, links) = self.marked(1);
                let centres = links.into_iter().flat_map(|link| ends(Sort::Links, link));
                (format!("ends({x})"), centres.map(|(r, c)| (r / 2, c / 2)).collect())
            }
            _ => self.marked(0),
        }
    }

    fn segments(&mut self, mark: usize, depth: u32) -> (String, Set) {
        let (sort, name) = (SORTS[mark], ["", "links", "borders"][mark]);
        let (s, cells) = self.cells(depth.min(1));
        match self.random.u32(..if depth == 0 { 4 } else { 10 }) {
            0 => (format!("{name}({s})"), self.places(sort, &cells, &first_directions(4))),
            1 => {
                let (d, ways) = self.ways(0);
                (format!("{name}({s}, {d})"), self.places(sort, &cells, &ways))
            }
            2 | 3 => self.marked(mark),
            // The outline of some cells, or the links within them, is often a loop.
            4 => {
                let [inner, outer] = [cells.clone(), &self.select(|_| true) - &cells]
                    .map(|cells| self.places(sort, &cells, &first_directions(4)));
                if sort == Sort::Links {
                    (format!("(links({s}) - links(everywhere - {s}))"), &inner - &outer)
                } else {
                    (format!("(borders({s}) & borders(everywhere - {s}))"), &inner & &outer)
                }
            }
            choice => {
                let ((x, a), (y, b)) = (self.segments(mark, depth - 1), self.segments(mark, 0));
                match choice {
                    5 => (format!("({x} | {y})"), &a | &b),
                    6 => (format!("({x} & {y})"), &a & &b),
                    7 => (format!("({x} - {y})"), &a - &b),
                    8 => (format!("({x} ^ {y})"), &a ^ &b),
                    _ => {
                        let holds = cells.is_empty();
                        (
                            format!("(if {s} == none then none else {x})"),
                            if holds { Set::new() } else { a },
                        )
                    }
                }
            }
        }
    }

    pub fn pencilled_number(&mut self, depth: u32) -> (String, i64) {
        let mark = self.random.usize(..self.pencil().numbers.len());
        let (x, a) = if mark == 0 { self.cells(depth) } else { self.segments(mark, depth.min(1)) };
        let (sort, name, choice) = (SORTS[mark], NAMES[mark], self.random.u32(..8));
        let sum =
            |places: &Set| places.iter().filter_map(|at| self.pencil().numbers[mark].get(at)).sum();
        let tags = &self.pencil().tags;
        match (sort, choice) {
            (_, 0..=2) | (Sort::Cells, 3 | 4) => (format!("{name}({x})"), sum(&a)),
            (Sort::Cells, 5) => {
                let met =
                    ["x", "2", "-5"].into_iter().filter(|tag| a.iter().any(|at| tags[at] == *tag));
                (format!("count([r for r in regions(tag) if r meets {x}])"), met.count() as i64)
            }
            (Sort::Cells, _) => {
                (format!("tag({x})"), a.iter().filter_map(|at| tags[at].parse::<i64>().ok()).sum())
            }
            (_, 3) => (format!("count({x})"), a.len() as i64),
            (_, 4) => {
                let most = groups(sort, &a).iter().map(sum).max();
                (format!("(max g in groups({x}): {name}(g))"), most.unwrap_or(0))
            }
            (_, 5) => {
                let is_any = groups(sort, &a).iter().any(|group| group.len() > 1 && sum(group) > 0);
                let test = format!("any g in groups({x}): count(g) > 1 and {name}(g) > 0");
                (format!("(if ({test}) then 1 else 0)"), is_any.into())
            }
            _ => (format!("(if loop({x}) then 1 else 0)"), is_loop(sort, &a).into()),
        }
    }

    fn marks(&self, model: &Model) -> Marks {
        Marks::new(model, |mark, place| {
            let at = SORTS[mark].midpoint(model.size(), place);
            let (at, scale) =
                ((i64::from(at.row), i64::from(at.column)), if mark == 0 { 2 } else { 1 });
            self.pencil().numbers[mark][&(at.0 / scale, at.1 / scale)]
        })
    }

    fn pencil_file(&self, statements: &str) -> String {
        format!("{} {} {statements}", self.declarations(), self.pencil().statements)
    }
}

#[test]
fn marks_and_layers_have_the_values_that_they_are_written_to_have() {
    let mut loops = 0;
    for seed in seeds(1000) {
        let world = if seed % 10 == 0 { World::new(seed, 3, 25) } else { World::new(seed, 3, 4) };
        let mut world = world.with_pencil([30, 30, 30]);
        let (expression, expected) = if seed % 3 == 0 {
            let (text, holds) = world.truth(2);
            (text, Value::Truth(holds))
        } else {
            let (text, value) = world.pencilled_number(2);
            loops += u32::from(text.starts_with("(if loop") && value == 1);
            (text, Value::Number(value))
        };
        let text = world.pencil_file(&format!(
            "piece a at each '1' piece b at each '2' find all by {expression}"
        ));
        let found = with_model(&text, |model| {
            let mut position = Position::new(model);
            position.start_with(model.pieces, world.marks(model)).unwrap();
            position.measure()
        });
        assert_eq!(found, Some(vec![expected]), "{text}");
    }
    assert!(loops > 0);
}

#[test]
fn abandoning_partial_marks_loses_no_solution() {
    let mut answers = [0; 3];
    for seed in seeds(200) {
        let mut world = World::new(seed, 2, 3)
            .with_pencil([[4, 0, 0], [1, 3, 0], [1, 0, 3]][seed as usize % 3]);
        let a = if seed % 4 == 0 { "anywhere times 0..1" } else { "at each '1'" };
        let ((x, value), goal) = (world.pencilled_number(1), world.truth(1).0);
        let text = world.pencil_file(&format!(
            "piece a {a} piece b at each '2' goal {x} == {value} goal {goal}"
        ));
        let goals = with_model(&text, |model| {
            let (mut starts, mut position) = (Starts::new(model, false), Position::new(model));
            let mut goals = 0u32;
            while let Some(laying) = starts.next() {
                let is_start = laying == Laying::Complete && starts.take_up(&mut position).is_ok();
                goals += u32::from(is_start && position.is_goal());
            }
            goals
        });
        let goals = goals.unwrap();
        answers[goals.min(2) as usize] += 1;
        for query in ["count", "unique"] {
            let expected = match (goals, query) {
                (0, _) => Verdict::Unsolvable,
                (2.., "unique") => Verdict::Solved(Answer::Several { cost: None }),
                _ => Verdict::Solved(Answer::Count { count: goals.into(), cost: None }),
            };
            with_model(&format!("{text} find {query}"), |model| {
                for choice in [Choice::Plain, Choice::Best] {
                    let (outcome, _) =
                        search(model, &mut Solver::new(choice), u64::MAX, false).unwrap();
                    assert_eq!(outcome.verdict, expected, "{choice:?} {query}\n{text}");
                }
            })
            .unwrap();
        }
    }
    assert!(answers.iter().all(|&count| count > 3), "{answers:?}");
}
