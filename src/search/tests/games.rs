//! Makes small random games, with effects or without, on plain, fenced and wrapped boards.
//!
//! Rules are drawn until they give a few states, and the goal is mostly taken from a state that
//! can be reached, so that a wrong move is likely to change the answer.

use fastrand::Rng;
use indexmap::IndexSet;

use super::{one_of, with_model};
use crate::board::Topology;
use crate::model::{Laying, Model, Position, Starts, State};

/// Rules with fewer states are drawn again, a few times.
pub const FEW_STATES: usize = 8;
/// How many states are looked at to choose a goal.
const SAMPLE: usize = 40;

const DECLARATIONS: &str = "wall '#' piece a at each 'a' piece b at each 'b' piece w at groups 'w'
piece t[k in 1..3] at each drawn(k)
piece arrow[e in orthogonal] at each (if e == right then '>' else if e == down then 'v' else none)
var n in 0..2 = 0 var on = false var lit = none var facing = right";

/// Actions that every board allows. `$D` stands for a direction.
const ACTIONS: &str = "a step orthogonal ; a step orthogonal ; a, b step orthogonal ; \
    a, b, t, w step orthogonal ; b, t step horizontal ; a, w step $D ; a, t[1] step $D, -$D ; \
    a, b step diagonal, up ; a, w step (0, 2) symmetric ; a step (1, 2) clear (0, 1) symmetric ; \
    a, w step (0, 1) clear (1, 0) symmetric ; b, w step lengthwise, down ; \
    a, b, w slide orthogonal until blocked ; a, t slide $D until blocked ; a, w slide orthogonal ; \
    b slide diagonal, right ; a slide (0, 2) clear (0, 1) symmetric until blocked ; \
    a, w wander orthogonal ; b wander $D, cw($D) ; a jump near(b | t) ; b jump ray(from, $D) ; \
    [a b _] -> [_ a b] ; [a t] -> [_ a] ; [a b] -> [b a] ; [a _] -> [_ a] toward $D ; \
    [a ? _] -> [_ ? a] ; [a _ / ? _] -> [_ _ / ? a] toward $D ; [a _ / b ?] -> [_ a / b ?] ; \
    [t t] -> [b _] toward horizontal ; [t[1] _] -> [_ t[2]] ; [_ _] -> [b _] fixed ; \
    [a _ ? ?] -> [_ a ? ?] ; [w w _] -> [_ w w] ; [a _] -> [arrow[$C] a] toward $C ; \
    pick row(0) ; pick a | b";

const CLAUSES: &str = " ;  ;  ;  ;  ;  ;  ;  ; cost 2 ; cost 1 + n ; cost 1 + count(to & edge) ; \
    when not to meets near(b) ; when ahead meets free ; when not ahead meets b | t ; \
    when count(entered) < 3 ; when $D != -facing set facing = $D ; set n = (n + 1) % 3 ; \
    set n = n + 1 ; set lit = lit ^ (to & row(0)) ; set lit = ahead & column(0) ; set on = not on";

/// What follows `every`, up to its `when`. `$C` is a direction that does not depend on the state.
const PATTERNS: &str = "b step $D ; b, t step $D ; a, b, t, w step $D ; a, b, t, w step $D ; \
    t, w step down ; b, t[2] step $D, cw($D) ; a, b step horizontal ; b, t step orthogonal ; \
    w, b step lengthwise ; b, w step (1, 1) ; a, b step (0, 2), up ; arrow[e] step e for e in orthogonal ; \
    t[k] step $D for k in [2, 1] ; t[k] step down for k in 1..3 if k != n ; \
    b jump shift(from, $D) ; b, t jump near(a) ; t jump first(free) ; b jump edge - near(from) ; \
    [b] -> [_] ; [t] -> [_] ; [t] -> [b] ; [b] -> [t[1]] ; [_] -> [b] ; [arrow] -> [_] ; [b] -> [b] ; \
    [t[k]] -> [t[k + 1]] for k in 1..3 ; [arrow[e]] -> [arrow[cw(e)]] for e in orthogonal ; \
    [t[k] t[k]] -> [_ t[k + 1]] toward $D for k in 1..3 ; [b b] -> [_ b] toward $D ; \
    [b _] -> [_ b] toward $D ; [b t] -> [t[1] b] toward orthogonal ; [t _] -> [_ b] toward vertical ; \
    [a b] -> [b a] fixed ; [b ? _] -> [_ ? b] toward $D ; [b _ / ? _] -> [_ _ / ? b] toward $D ; \
    [b / _] -> [_ / b] fixed ; [_ _] -> [_ t[1]] toward $C ; [w w] -> [b _] toward $D ; \
    [b b] -> [w w] toward $D";

/// Conditions on one match.
const MATCHES: &str = " ;  ;  ;  ;  ;  ; when from meets moved ; when not from meets moved ; \
    when from meets near(moved) ; when from meets near(a) ; when not to meets edge ; \
    when to meets row(0) | column(0) ; when not ahead meets b ; when entered meets near(t) ; \
    when from in reach(a, b | t, $D) ; when from meets ray(a, $D) ; when not to meets trail ; \
    when count(b) < 3 ; when on ; when row_of(to) >= row_of(a) ; when from meets $S";

const ASSIGNMENTS: &str = "n = (n + 1) % 3 ; n = n + 1 ; n = min(2, count(to)) ; on = not on ; \
    on = from meets edge ; lit = lit ^ (to & row(0)) ; lit = ahead & column(0), n = 0 ; \
    lit = first(entered) & edge ; facing = cw(facing) ; facing = $D ; n = count(moved) % 3 ; \
    on = $S meets b, facing = -facing";

const CONDITIONS: &str = "a meets near(t[3]) ; count(b) > 3 ; b meets (0, 0) ; n == 2 ; \
    moved meets (1, 1) ; to meets (0, 1) ; count(moved) > 2 ; on and facing == up ; \
    (any p in pieces(w): p in edge) ; count(trail) > 7 ; $S in b";

const QUERIES: &str = "shortest ; shortest ; shortest ; shortest ; any ; any ; count shortest ; \
    count shortest ; all shortest ; count ; all ; most count(b & edge) + n ; least count(t | b) ; \
    count by a ; all by [count(b), n]";

struct Maker<'a> {
    random: &'a mut Rng,
    topology: Topology,
    has_effects: bool,
    /// Whether the move that is being made binds a direction `d`, or a set `s`.
    binds: [bool; 2],
}

/// A game that compiles.
pub fn random_game(random: &mut Rng, topology: Topology, has_effects: bool) -> String {
    let mut maker = Maker { random, topology, has_effects, binds: [false; 2] };
    for attempt in 0..1000 {
        let rules = maker.rules();
        let trial = format!("{rules}\ngoal true");
        if crate::check::check(&trial, None).rules.is_none() {
            continue;
        }
        let goal = with_model(&trial, |model| {
            let states = reachable(model, SAMPLE);
            (states.len() >= FEW_STATES || attempt > 8).then(|| maker.goal(model, &states))
        });
        let Some(goal) = goal.flatten() else { continue };
        let text = format!("{rules}\ngoal {goal}\nfind {}", maker.pick(QUERIES));
        if with_model(&text, |_| ()).is_some() {
            return text;
        }
    }
    panic!("no game compiles, such as\n{}", maker.rules())
}

/// One effect on a board that has every symmetry, in a move that has them all too.
pub fn random_effect(random: &mut Rng, topology: Topology) -> String {
    let mut cells: Vec<char> = "abbb111.........".chars().collect();
    random.shuffle(&mut cells);
    let rows: Vec<_> = cells.chunks(4).map(<[char]>::to_vec).collect();
    let board = grid(random, topology, &rows);
    let effect = Maker { random, topology, has_effects: true, binds: [true, false] }.effect(0);
    format!(
        "{board}\n{DECLARATIONS}\nmove go for d in orthogonal: a, b step d then {effect} goal true"
    )
}

/// At least `most` states if there are so many, nearest first.
pub fn reachable(model: &Model, most: usize) -> IndexSet<State> {
    let (mut position, mut starts) = (Position::new(model), Starts::new(model, false));
    let mut states = IndexSet::new();
    while let Some(laying) = starts.next() {
        if laying == Laying::Complete && starts.take_up(&mut position).is_ok() {
            states.insert(position.state());
        }
    }
    let mut done = 0;
    while let Some(state) = states.get_index(done).filter(|_| states.len() < most) {
        position.load(state);
        states.extend(position.successors(|_, _| {}).into_iter().map(|next| next.1));
        done += 1;
    }
    states
}

/// A `grid` statement with these glyphs, and with fences at random if it is fenced.
pub fn grid(random: &mut Rng, topology: Topology, rows: &[Vec<char>]) -> String {
    let mut lines: Vec<String> = rows.iter().map(String::from_iter).collect();
    if topology == Topology::Fenced {
        let (height, width) = (rows.len(), rows[0].len());
        let mut fence = |is_rim, mark| if is_rim || random.u32(..6) == 0 { mark } else { ' ' };
        let mut mark = |row: usize, column: usize| match (row % 2, column % 2) {
            (0, 0) => '+',
            (0, _) => fence(row.is_multiple_of(2 * height), '-'),
            (_, 0) => fence(column.is_multiple_of(2 * width), '|'),
            _ => rows[row / 2][column / 2],
        };
        let line = |row| (0..=2 * width).map(|column| mark(row, column)).collect();
        lines = (0..=2 * height).map(line).collect();
    }
    let word = match topology {
        Topology::Plain => "",
        Topology::Fenced => "fenced",
        Topology::Wrapped => "wrapped",
    };
    format!("grid {word} \"\"\"\n{}\n\"\"\"", lines.join("\n"))
}

impl Maker<'_> {
    /// One of some options, with its directions and sets filled in.
    fn pick(&mut self, options: &str) -> String {
        let text = one_of(self.random, options);
        let (mut constant, mut any) =
            ("up ; right ; down ; left", "down ; down ; left ; up ; facing");
        if self.binds[0] {
            (constant, any) = ("d", "d ; d ; d ; d ; d ; cw(d) ; (-d) ; down ; ccw(facing)");
        }
        let set = if self.binds[1] { "s" } else { one_of(self.random, "edge ; lit ; near(b)") };
        let text = text.replace("$C", one_of(self.random, constant)).replace("$S", set);
        text.replace("$D", one_of(self.random, any))
    }

    fn one_in(&mut self, chances: u32) -> bool {
        self.random.u32(..chances) == 0
    }

    fn board(&mut self) -> String {
        let is_wrapped = self.topology == Topology::Wrapped;
        let least = if is_wrapped && self.one_in(3) { 1 } else { 3 };
        let (height, width) = (self.random.usize(least.min(2)..=4), self.random.usize(least..=4));
        let pieces =
            "ab ; abb ; abbb ; ab1 ; a11 ; ab112 ; abb# ; ab12# ; abb1> ; a122#v ; abb## ; aab";
        let pieces = one_of(self.random, pieces).chars().chain(std::iter::repeat('.'));
        let mut cells: Vec<char> = pieces.take(height * width).collect();
        self.random.shuffle(&mut cells);
        let mut rows: Vec<Vec<char>> = cells.chunks(width).map(<[char]>::to_vec).collect();
        if !is_wrapped && self.one_in(2) {
            let corner = [height, width].map(|side| self.random.usize(..side - 1));
            let shape = one_of(self.random, "01 ; 02 ; 012 ; 013 ; 123").bytes();
            for at in shape.map(|digit| usize::from(digit - b'0')) {
                let cell = &mut rows[corner[0] + at / 2][corner[1] + at % 2];
                *cell = if *cell == 'a' { 'a' } else { 'w' };
            }
        }
        grid(self.random, self.topology, &rows)
    }

    fn rules(&mut self) -> String {
        let mut lines = vec![self.board(), DECLARATIONS.to_owned()];
        if self.one_in(10) {
            lines.push(
                self.pick(
                    "piece b anywhere in row(0) ; piece t[1] anywhere in column(0) times 0..1",
                ),
            );
        }
        if self.topology != Topology::Wrapped && self.one_in(12) {
            lines.push(self.pick("wall borders((1, 1), $C) ; piece w shape \"##\" anywhere in row(0) | column(0) turned"));
        }
        for index in 0..self.random.usize(1..=3) {
            lines.push(self.move_rule(index));
        }
        self.binds = [false; 2];
        if self.has_effects && self.one_in(2) {
            lines.push(format!("after {}", self.effects()));
        }
        if self.one_in(5) {
            lines.push(self.pick(
                "prune a meets near(t[2]) ; prune count(b & row(0)) > 1 ; prune to meets (0, 0) and on ; \
                prune count(trail) > 8 ; prune ahead meets t",
            ));
        }
        lines.join("\n")
    }

    fn move_rule(&mut self, index: usize) -> String {
        self.binds = [false; 2];
        let binders = self.pick(
            " ;  ;  ; for d in orthogonal ; for d in orthogonal ; for d in orthogonal ; for d in horizontal ; \
            for d in [down, left, up] if d != facing ; for s in [near(a), b | t], d in vertical ; \
            for s in columns if s meets b ; for s in [ray(a, $D), lit]",
        );
        self.binds = ["d in", "s in"].map(|binder| binders.contains(binder));
        let mut parts = Vec::new();
        if !self.has_effects || !self.one_in(3) {
            let may_turn = self.topology == Topology::Plain && self.one_in(20);
            let action =
                self.pick(if may_turn { "w rotate cw about any clear none" } else { ACTIONS });
            parts.push(format!("{action} {}", self.pick(CLAUSES)));
        }
        if self.has_effects && (parts.is_empty() || index == 0 || self.one_in(2)) {
            parts.push(self.effects());
        }
        format!("move m{index} {binders}: {}", parts.join("\n  then "))
    }

    fn effects(&mut self) -> String {
        let count = [1, 1, 1, 2, 2, 3][self.random.usize(..6)];
        (0..count).map(|_| self.effect(0)).collect::<Vec<_>>().join("\n  then ")
    }

    fn effect(&mut self, depth: u32) -> String {
        match self.random.u32(..[14, 11, 10][depth as usize]) {
            0..8 => {
                let set = if self.one_in(4) {
                    format!("set {}", self.pick(ASSIGNMENTS))
                } else {
                    String::new()
                };
                format!("every {} {} {set}", self.pick(PATTERNS), self.pick(MATCHES))
            }
            8 if self.one_in(2) => format!("set {}", self.pick(ASSIGNMENTS)),
            8 => format!("set {} when {}", self.pick(ASSIGNMENTS), self.pick(CONDITIONS)),
            9 => format!("prune {}", self.pick(CONDITIONS)),
            _ => {
                let most = self.pick(" ;  ;  ;  ; 1 ; 2 ; 3 ; 1000000000001");
                let choices = (0..self.random.usize(1..=3)).map(|_| self.effect(depth + 1));
                format!("repeat {most} {{ {} }}", choices.collect::<Vec<_>>().join("\n    else "))
            }
        }
    }

    fn goal(&mut self, model: &Model, states: &IndexSet<State>) -> String {
        self.binds = [false; 2];
        if states.is_empty() || self.one_in(6) {
            return self.pick(
                "b == none ; a == (0, 0) ; b in row(0) and n == 1 ; t[3] != none ; \
                a meets near(b) and on ; count(lit) == 2 ; facing == left and a in edge",
            );
        }
        let state = &states[self.random.usize(states.len() / 2..states.len())];
        let mut parts = Vec::new();
        for name in one_of(self.random, "a ; b ; a b ; b t ; a b t w ; a b t w arrow").split(' ') {
            let is_named = |piece: &&_| model.logic.kinds[model.kind(**piece)].name == name;
            let cells = state.pieces.iter().filter(is_named).flat_map(|&piece| model.cells(piece));
            let cells: Vec<_> = cells.map(|cell| model.size().position(cell).to_string()).collect();
            let cells = if cells.is_empty() { "none".to_owned() } else { cells.join(" | ") };
            parts.push(format!("{name} == {cells}"));
        }
        if self.one_in(2) {
            parts.push(format!("n == {}", state.vars.numbers[0]));
        }
        parts.join(" and ")
    }
}
