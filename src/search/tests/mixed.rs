//! Small random puzzles that mix features as no example does. The planner's choice must agree with
//! the plain engine on each.
//!
//! `PUZZLE_SEEDS=0..100000` runs other seeds than the few that every test run has.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::assert_agrees;

/// Writes a puzzle by choosing among templates, in which `<name>` stands for a further choice.
struct Writer {
    random: Rng,
    size: (usize, usize),
    kinds: &'static [&'static str],
    vars: Vec<&'static str>,
    has_trail: bool,
    spells: bool,
}

const SHAPES: &str =
    "\"#\" ; \"##\" ; \"##\" ; \"#/#\" ; \"##/#.\" ; \"###\" ; \"##/##\" ; \"#.#\" ; \".#/#.\"";
const DIRECTIONS: &str = "orthogonal ; orthogonal ; orthogonal ; orthogonal, diagonal ; horizontal ; right, down ; \
    diagonal ; (2, 1) symmetric ; (0, 1) clear (1, 0) symmetric ; (0, 2) clear (0, 1) symmetric ; up, left, (1, 1) ; \
    lengthwise";
const REGIONS: &str = "<cell> ; <cell> ; '1' ; '2' ; '1'..'2' ; '0' ; edge ; board ; row(<row>) ; column(<column>) ; \
    (<cell> | <cell>) ; (board - edge) ; (height - 1, width - 1)";
const PICTURES: &str = "[<kind> _] -> [_ <kind>] ; [a <kind> _] -> [_ a <kind>] ; [a a _] -> [_ _ a] ; \
    [<kind> <kind>] -> [_ <kind>] ; [a _ _] -> [_ a a] ; [a a _] -> [_ _ a] fixed ; [a ? _] -> [_ ? a] ; \
    [a _ / _ ?] -> [_ _ / a ?] ; [a] -> [_] ; [_] -> [<kind>] ; [a <kind>] -> [<kind> a] ; [a a / _ _] -> [_ _ / a a]";
/// Rules that are checked after moves only, though the `param` may fold the move out of them.
const FOLDED_PRUNES: &str = "param strict = true prune if strict then <state> else to meets <region> ; \
    param strict = false prune if strict then <state> else to meets <region> ; \
    param far = 0 prune (far > 0 and from meets <region> or <kind> meets <region>)";
/// Statements that mean little or nothing, and near misses that only seem to.
const DEAD_WEIGHT: &str = "var u = false ; var u = <region> ; var u in 0..2 = count(<kind> & <region>) ; \
    var u = <kind> prune <kind> meets near(u) & <region> ; var u in 0..3 = <small> goal <number> >= u ; \
    var u = a meets <region> goal u or <state> ; var u = <region> prune <kind> meets u ; \
    piece rock at each <region> - 'A'..'C' - walls ; piece rock at each '2' goal <set> meets near(rock) ; \
    piece rock at groups '1' goal count((rock | <kind>) & <region>) <compare> <small> ; \
    piece rock at each '2' goal count(pieces(rock)) <compare> <number> ; \
    piece rock at each '1' prune value(rock | <kind>) <compare> <small> ; \
    piece spare at each none ; piece spare anywhere times 0 prune spare meets <set> ; \
    piece spare anywhere in none times any goal all p in pieces(spare): p meets <region> ; \
    prune <number> > 20 ; prune <set> meets walls ; prune (<state> or <clash>) ; \
    prune <number> > <small> prune <number> > <small> goal <number> <compare> <small> ; \
    prune count(<kind> & edge) < <small> prune count(<kind> & edge) <compare> <small> ; \
    prune a meets <cell> prune a == <cell> prune <cell> in a prune <kind> meets <region> ; \
    prune a in <region> prune a in <region> ; goal min(<number>, <small>) <= max(<number>, 1) ; \
    goal count(<set> - <set>) + 1 <compare> count(near(<set>) ^ first(<set>))";
const DEAD_MOVES: &str = "var v = false move stay when <state> and not v set v = true ; \
    var v = false move <kind> step <ways> when v ; var v = true move <kind> step <ways> when v set v = true ; \
    var v in 0..2 = 0 move <kinds> step <ways> set v = v + 1 ; \
    var v in 0..2 = 0 move <kinds> step <ways> cost <cost> set v = (v + 1) % 3 ; \
    var v in 0..1 = 0 var w = false move stay set v = 1 - v move <kind> step <ways> set w = v == 1 goal w or <state> ; \
    var v in 0..1 = 0 move <kind> step <ways> set v = <number> ; \
    var v = none move pick <region> cost <cost> set v = v | to ; var v = none move <kind> step <ways> set v = trail ; \
    move <kind> step (5, 0) ; move <kind> jump walls ; move stay ; move pick <region> ; move [a a a] -> [_ a _] ; \
    piece ghost at each none move [ghost _] -> [a ghost] ; piece ghost at each none move [a] -> [ghost] when false ; \
    move a step orthogonal move a step orthogonal ; move <kinds> step <ways> when count(near(to) & <set>) < <small> ; \
    move <kinds> step <ways> when to != <cell> and not to meets <region> and to in <region> ; \
    move <kinds> step <ways> when count(from) <compare> <small> cost count(to) ; \
    move <kinds> slide <ways> when from != to ; prune from == to ; prune count(free) <compare> 4 + <small> ; \
    prune to meets <cell> prune to == <cell> prune (to meets <region> or <state>) ; prune count(trail) > 16";
const WORDS: &str = "\"01\" ; \"010\" ; \"1001\" ; \"0\" ; \"00100\" ; \"021\" ; \"\"";

impl Writer {
    fn one_in(&mut self, odds: u32) -> bool {
        self.random.u32(..odds) == 0
    }

    fn choose(&mut self, options: &str) -> String {
        let options: Vec<&str> = options.split(" ; ").collect();
        let mut rest = options[self.random.usize(..options.len())];
        let mut text = String::new();
        while let Some(start) = rest
            .match_indices('<')
            .map(|found| found.0)
            .find(|&at| rest[at + 1..].starts_with(char::is_alphabetic))
        {
            let end = start + rest[start..].find('>').unwrap();
            text += &rest[..start];
            text += &self.part(&rest[start + 1..end]);
            rest = &rest[end + 1..];
        }
        text + rest
    }

    fn part(&mut self, name: &str) -> String {
        let options = match name {
            "row" => return self.random.usize(..self.size.0).to_string(),
            "column" => return self.random.usize(..self.size.1).to_string(),
            "kind" => return self.kinds[self.random.usize(..self.kinds.len())].to_owned(),
            "kinds" if self.one_in(2) => return self.kinds.join(", "),
            "kinds" => "<kind>",
            "cell" => "(<row>, <column>)",
            "small" => "0 ; 1 ; 1 ; 2 ; 3",
            "compare" => "== ; == ; <= ; >= ; != ; > ; <",
            "shape" => SHAPES,
            "region" => REGIONS,
            "ways" => DIRECTIONS,
            "word" => WORDS,
            "set" if self.has_trail && self.one_in(2) => "trail",
            "set" if self.vars.contains(&"held") && self.one_in(2) => "held",
            "set" => {
                "<kind> ; <kind> ; <kind> ; <kind> ; <kind> ; free ; (<kind> | <kind>) ; near(<kind>)"
            }
            "number" if self.vars.contains(&"n") && self.one_in(2) => "n",
            "number" => {
                "count(<set> & <region>) ; count(<set>) ; value(<set>) ; count(pieces(<kind>))"
            }
            "lines" => {
                "rows ; columns ; rows + columns ; diagonals ; regions(board) ; boxes(2, 2) ; rows + columns + diagonals"
            }
            "state" if self.vars.contains(&"on") && self.one_in(3) => "on ; not on",
            "state" if self.vars.contains(&"n") && self.one_in(3) => "n <compare> <small>",
            "state" if self.spells && self.one_in(2) => {
                "spelled == <word> ; spelled in [<word>, <word>, <word>] ; length(spelled) <compare> <small>"
            }
            "state" if self.has_trail && self.one_in(3) => {
                "trail == board ; <region> in trail ; count(trail) <compare> 4"
            }
            "state" => {
                "<set> meets <region> ; <set> meets <region> ; <set> in <region> ; <region> in <set> ; \
                 <set> == <region> ; <number> <compare> <small> ; not <set> meets <region> ; \
                 (<state> or <state>) ; (<state> and <state>) ; <kind> meets near(<kind>) ; \
                 (all l in <lines>: count(<kind> & l) <compare> 1)"
            }
            "clash" => {
                "<state> ; <kind> meets <cell> ; <kind> meets around(<kind>) ; <kind> meets near(<kind>) ; \
                 any l in <lines>: count(<kind> & l) > 1 ; any p in pieces(<kind>): around(p) meets <kind> - p ; \
                 reach(first(free), free) != free"
            }
            "moved" => {
                "to meets <region> ; not to meets <region> ; from meets <region> ; value(to) >= value(from) ; \
                 ahead meets <set> ; ahead in free ; <state> ; to in near(<set>)"
            }
            "cost" => "0 ; 2 ; 3 ; 1 ; value(to) ; 1 + value(to) ; if <moved> then 1 else 4",
            _ => unreachable!("{name}"),
        };
        self.choose(options)
    }

    fn grid(&mut self) -> String {
        let (height, width) = self.size;
        let walls = self.random.usize(..3);
        let mut cells: Vec<char> = (0..height * width)
            .map(|_| {
                b"#00000112"
                    [if self.random.usize(..9) < walls { 0 } else { self.random.usize(1..9) }]
                    as char
            })
            .collect();
        for (glyph, most) in [('B', 3), ('A', 1), ('C', 3)] {
            for _ in 0..self.random.usize(1..=most) {
                let at = self.random.usize(..cells.len());
                cells[at] = if cells[at] == 'A' { 'A' } else { glyph };
            }
        }
        // Far walls change how many words the board takes, and nothing else.
        let padding = "#".repeat(if self.one_in(8) { self.random.usize(10..70) } else { 0 });
        let rows = cells.chunks(width).map(|row| format!("{}{padding}", String::from_iter(row)));
        let rows = rows.collect::<Vec<_>>().join("\n");
        let rows = if self.one_in(4) && !rows.contains("A#") {
            rows.replace(['1', '2'], "0")
        } else {
            rows
        };
        format!("grid \"\"\"\n{rows}\n\"\"\"\nwall '#'")
    }

    fn pieces(&mut self, has_moves: bool) -> Vec<String> {
        let laid = "piece <kind> anywhere times <small> ; piece <kind> shape <shape> anywhere ; \
            piece <kind> shape <shape> anywhere turned times any ; piece <kind> anywhere in <region> times 0..2 ; \
            piece <kind> shape <shape> anywhere flipped times <small> ; piece <kind> anywhere times height";
        let first = match (has_moves, self.kinds.len()) {
            _ if self.spells => {
                "piece a anywhere ; piece a anywhere ; piece a at 'A' ; piece a anywhere in '0'"
            }
            (true, 1) => {
                "piece a at 'A' ; piece a at 'A' ; piece a anywhere ; piece a shape <shape> at 'A' ; \
                 piece a shape <shape> anywhere turned ; piece a at each 'B' | 'C' | 'A' ; piece a at groups 'A'..'C'"
            }
            (true, _) => {
                "piece a shape \"#\" at 'A' ; piece a at each 'A' ; piece a at each 'A' | 'C' ; piece a anywhere in '1'"
            }
            (false, _) => &laid.replace("<kind>", "a"),
        };
        let mut pieces = vec![self.choose(first)];
        if self.kinds.len() > 1 {
            let placed = "piece b at each 'B' ; piece b at each 'B' ; piece b at groups 'B'";
            let is_laid = self.one_in(8) == has_moves;
            pieces.push(self.choose(&if is_laid {
                laid.replace("<kind>", "b")
            } else {
                placed.to_owned()
            }));
        }
        if !has_moves && self.one_in(4) {
            pieces.push(self.choose(laid));
        }
        pieces
    }

    fn one_move(&mut self) -> String {
        let mut text = match self.random.u32(..16) {
            0..=6 => self.choose("move <kinds> step <ways>"),
            7 | 8 => self.choose("move <kinds> slide <ways> ; move <kinds> slide <ways> until blocked"),
            9 if !self.has_trail && !self.spells => self.choose("move <kinds> wander <ways>"),
            10 => self.choose("move <kind> jump <region> ; move <kind> jump near(from) | '1'"),
            11 => self.choose(
                "move <kinds> rotate cw, ccw about any ; move <kinds> rotate cw about any clear none ; \
                 move a rotate ccw about (0, 0) clear (-1, 1) ; move a rotate cw, ccw about (1, 1)",
            ),
            12 if !self.vars.is_empty() => self.choose("move stay ; move pick <region>"),
            13 if self.kinds.len() > 1 => "move [a b _] -> [_ a b]".to_owned(),
            _ => format!("move {}", self.choose(PICTURES)),
        };
        if self.one_in(5) {
            text += &self.choose(" when <moved>");
        }
        if self.one_in(4) {
            text += &self.choose(" cost <cost>");
        }
        if let Some(&var) = self.vars.get(self.random.usize(..=self.vars.len())) {
            text += &self.choose(match var {
                "n" => " set n = n + 1 ;  set n = (n + 1) % 3 ;  set n = n - value(to) ;  set n = count(to & <region>)",
                "on" => " set on = not on ;  set on = on or to meets <region> ;  set on = <moved>",
                _ => " set held = held | to & <region> ;  set held = held ^ (to | near(to)) & board ;  set held = held - from",
            });
        }
        text
    }

    fn puzzle(seed: u64) -> String {
        let mut random = Rng::with_seed(seed);
        let size = (random.usize(1..=4), random.usize(2..=4));
        let has_moves = random.u32(..4) > 0;
        let spells = has_moves && random.u32(..6) == 0;
        let has_trail = has_moves && random.u32(..if spells { 1 } else { 5 }) == 0;
        let kinds: &[&str] = if spells || random.bool() { &["a"] } else { &["a", "b"] };
        let vars = ["n", "on", "held"].into_iter().filter(|_| random.u32(..8) == 0).collect();
        let mut writer = Self { random, size, kinds, vars, has_trail, spells };
        let mut lines = vec![writer.grid()];
        lines.extend(writer.pieces(has_moves));
        for var in writer.vars.clone() {
            lines.push(writer.choose(match var {
                "n" => "var n in 0..3 = <small> ; var n in -1..2 = count(a & '1')",
                "on" => "var on = false ; var on = a meets <region>",
                _ => "var held = none ; var held = <region> ; var held = a",
            }));
        }
        lines.extend(writer.rules(has_moves));
        lines.push(writer.choose(if has_moves {
            "find any ; find shortest ; find shortest ; find shortest ; find count ; find all ; find count shortest ; \
             find all shortest ; find most <number> ; find least <number> ; find all by <number> ; find count by <set>"
        } else {
            "find any ; find count ; find count ; find all ; find count up to symmetry ; find all up to symmetry ; \
             find most <number> ; find least <number> ; find all by <number> ; find shortest ; find count shortest"
        }));
        for (options, is_apt) in [(DEAD_WEIGHT, true), (DEAD_MOVES, has_moves)] {
            if is_apt && writer.one_in(3) {
                // Before the other pieces or after them, so that kinds and vars are renumbered.
                let at = if writer.one_in(2) { 1 } else { lines.len() };
                lines.insert(at, writer.choose(options));
            }
        }
        lines.join("\n")
    }

    fn rules(&mut self, has_moves: bool) -> Vec<String> {
        let moves = if has_moves { self.random.usize(1..=3) } else { 0 };
        let mut lines: Vec<String> = (0..moves).map(|_| self.one_move()).collect();
        if self.has_trail && !self.one_in(4) {
            lines.push("prune revisit".to_owned());
        }
        if self.spells {
            let word = self.choose(WORDS);
            lines.push(self.choose(&format!(
                "prune not prefix(spelled, {word}) goal spelled == {word} ; prune length(spelled) > 4 goal <state> ; \
                 prune length(spelled) > <small> + 2 goal spelled == {word} ; \
                 let words = [{word}, <word>, <word>] prune not prefix(spelled, words) goal spelled in words"
            )));
        } else {
            let tiling = "goal <state> ; goal free == none ; goal true ; goal all l in <lines>: count(<kind> & l) == 1";
            lines.push(self.choose(if has_moves { "goal <state>" } else { tiling }));
        }
        for (odds, options) in [
            (3, "prune <clash>"),
            (6, "goal <state>"),
            (if has_moves { 6 } else { u32::MAX }, "prune <moved>"),
            (6, FOLDED_PRUNES),
        ] {
            if self.one_in(odds) {
                lines.push(self.choose(options));
            }
        }
        lines
    }
}

/// The text of a small puzzle, which the checker may refuse.
pub fn random_puzzle(seed: u64) -> String {
    Writer::puzzle(seed)
}

#[test]
fn the_planner_agrees_with_the_plain_engine() {
    let seeds = super::seeds(800);
    let (mut engines, mut failed) = (BTreeMap::new(), Vec::new());
    for seed in seeds.clone() {
        let text = Writer::puzzle(seed);
        // Some choices do not go together, and the checker says so.
        if crate::check::check(&text, None).rules.is_some() {
            match std::panic::catch_unwind(|| assert_agrees(&text, 400)) {
                Ok(engine) => *engines.entry(engine).or_insert(0) += 1,
                Err(_) => failed.push((seed, text)),
            }
        }
        if failed.len() == 3 {
            break;
        }
    }
    println!("{engines:?}");
    assert!(
        failed.is_empty(),
        "{}",
        failed
            .iter()
            .map(|(seed, text)| format!("seed {seed}:\n{text}"))
            .collect::<Vec<_>>()
            .join("\n\n")
    );
    engines.remove(&None);
    let compared: usize = engines.values().sum();
    assert!(2 * compared > seeds.count(), "only {compared} puzzles could be compared");
}
