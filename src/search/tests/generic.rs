//! Random puzzles with several pieces or vars, in which states are many and ways cross.

use fastrand::Rng;

use super::{Cap, assert_acted, assert_agrees, seeds, solve, with_model};
use crate::search::{Answer, Budget, Choice, Survey, Surveyor, Verdict};

fn one_of(random: &mut Rng, options: &str) -> String {
    super::one_of(random, options).to_owned()
}

/// A crowded board with one `A`, and blocks of one or two cells. Far walls may make it large.
fn grid(random: &mut Rng, height: usize, width: usize) -> String {
    let mut cells = vec!['.'; height * width];
    let mut free = cells.len() - random.usize(1..=4);
    for glyph in "ABCDEFGH".chars() {
        let (at, by) = (random.usize(..cells.len()), [0, 1, width][random.usize(..3)]);
        let fits = at + by < cells.len() && (by != 1 || (at + 1) % width > 0);
        let part = if fits && cells[at + by] == '.' { at + by } else { at };
        if cells[at] == '.' && free >= 2 {
            (cells[at], cells[part]) = (glyph, glyph);
            free -= 1 + usize::from(part != at);
        }
    }
    if let Some(cell) = cells.iter_mut().find(|cell| **cell == '.').filter(|_| random.u32(..5) == 0)
    {
        *cell = '#';
    }
    let padding = "#".repeat([0, 0, 0, 0, 0, 25, 140, 1030][random.usize(..8)]);
    let rows: Vec<_> = cells.chunks(width).map(|row| String::from_iter(row) + &padding).collect();
    format!("grid \"\"\"\n{}\n\"\"\"\nwall '#'", rows.join("\n"))
}

fn blocks(random: &mut Rng) -> String {
    let (height, width) = (random.usize(2..=3), random.usize(3..=4));
    let mut lines = vec![grid(random, height, width)];
    lines.push(one_of(
        random,
        "piece a at 'A' piece b at groups 'B'..'H' ; piece a at 'A' piece b at groups 'B'..'H' ; \
         piece a at each 'A' piece b at each 'B'..'H' ; piece a anywhere in row(0) piece b at groups 'B'..'H'",
    ));
    let has_var = random.u32(..4) == 0;
    for _ in 0..[1, 1, 1, 2][random.usize(..4)] {
        lines.push(one_of(
            random,
            "move a, b step orthogonal ; move a, b slide orthogonal ; move a, b wander orthogonal ; \
             move a, b wander orthogonal ; move a, b slide lengthwise move a step orthogonal ; \
             move a, b slide right, down, left ; move a, b wander right, down, (-1, -1) ; \
             move a, b slide (0, 1) clear (1, 0) symmetric ; move a, b slide orthogonal until blocked ; \
             move a, b step horizontal move a, b rotate cw, ccw about any clear none ; \
             move a step orthogonal move [a b _] -> [_ a b] ; move [b b _] -> [_ _ b] move a step orthogonal",
        ));
        lines.push(one_of(
            random,
            " ;  ;  ;  ;  ;  ; cost 2 ; cost 0 ; cost 1 + count(from & a) ; cost 1 + count(to & row(0)) ; \
             cost count(to & row(1)) ; when not to meets (0, 1) ; when not from meets near(a) ; when to meets around(a) | edge ; when ahead meets a | b",
        ));
        if has_var {
            lines.push(one_of(
                random,
                "set n = (n + 1) % 3 ; set n = 2 - n ; set n = n + 1 ; when n < 2 ; cost 1 + n ; set n = n + count(to & row(0)) ;  ",
            ));
        }
    }
    if has_var {
        lines.push(one_of(
            random,
            "var n in 0..2 = 0 ; var n in 0..2 = 0 goal n == 2 ; var n in 0..2 = 1 prune n == 0 ; var n in 0..2 = 0 prune n == 1 and a meets row(1)",
        ));
    }
    let (row, last) = (height - 1, width - 1);
    lines.push(one_of(random, &format!(
        "goal a meets row({row}) ; goal a meets row({row}) ; goal a meets ({row}, {last}) ; goal row(0) & board in b ; \
         goal not (a | b) meets column(0) ; goal a meets row({row}) and not b meets near(a) ; \
         goal a == ({row}, 1) and b == first(board) ; goal count(b & row(0)) == 1 and a in row({row})"
    )));
    lines.push(one_of(
        random,
        " ;  ;  ;  ;  ; prune b meets (1, 1) ; prune count(b & row(1)) > 2 ; prune a meets near(b & row(0)) ; prune count(b & column(0)) == 1 ; prune to meets (0, 0) ; \
         prune any p in pieces(b): p in around(a) & row(0) ; prune revisit ; prune from meets near(a) & row(0)",
    ));
    lines.join("\n")
}

/// Puzzles whose goal is one state.
fn patterns(random: &mut Rng) -> String {
    let (height, width) = (random.usize(2..=3), 3);
    let row = |_| (0..width).map(|_| ['.', '.', 'X'][random.usize(..3)]).collect::<String>();
    let rows: Vec<_> = (0..height).map(row).collect();
    let rules = one_of(
        random,
        "var lit = 'X' move pick board set lit = lit ^ (to | near(to)) goal lit == none ; \
         var lit = 'X' move pick board set lit = lit ^ (to | around(to)) cost 3 goal lit == board ; \
         var lit = 'X' move pick board - lit set lit = lit | near(to) goal lit == board ; \
         piece a at each 'X' move a step orthogonal goal a == row(0) ; \
         piece a at each 'X' move a step (2, 1) symmetric move a jump (1, 1) goal a == column(1) ; \
         piece a at each 'X' move a slide orthogonal prune count(a & row(1)) > 1 goal a == (0, 0) | (0, 2)",
    );
    format!("grid \"\"\"\n{}\n\"\"\"\n{}", rows.join("\n"), rules)
}

fn puzzle(random: &mut Rng) -> String {
    if random.u32(..4) == 0 { patterns(random) } else { blocks(random) }
}

fn is_legal(text: &str) -> bool {
    crate::check::check(text, None).rules.is_some()
}

#[test]
fn every_method_agrees_with_the_plain_engine() {
    for seed in seeds(200) {
        let mut random = Rng::with_seed(seed);
        let query = "shortest ; shortest ; shortest ; shortest ; any ; count ; all ; count shortest ; \
            all shortest ; most count(free & row(0)) ; all by free";
        let text = format!("{}\nfind {}", puzzle(&mut random), one_of(&mut random, query));
        if is_legal(&text) {
            assert_agrees(&text, 400);
        }
    }
    assert_acted(&[
        "grounding",
        "grounding on demand",
        "operator table",
        "compiled conditions",
        "interpreted conditions",
        "dead placements",
        "no undoing",
        "commuting moves",
        "symmetry",
        "search from both ends",
        "breadth-first search",
        "frontier search",
        "cheapest-first search",
        "distances of the pieces",
        "linear algebra over GF(2)",
        "counting through cheapest states",
        "depth-first count",
    ]);
}

#[test]
fn surveys_agree_with_the_plain_rules_and_the_plain_engine() {
    let mut compared = 0;
    for text in
        seeds(120).map(|seed| puzzle(&mut Rng::with_seed(seed))).filter(|text| is_legal(text))
    {
        let survey = |choice, cap| {
            let cap = Cap(cap);
            with_model(&text, |model| {
                Surveyor::new(choice).survey(model, &Budget::new(&cap, false)).unwrap()
            })
        };
        let Some(Survey::Moves(mut plain)) = survey(Choice::Plain, 600) else { continue };
        let Some(Survey::Moves(mut tuned)) = survey(Choice::Best, u64::MAX) else {
            panic!("{text}")
        };
        let hardest =
            [&mut plain, &mut tuned].map(|reach| reach.hardest.take().map(|hardest| hardest.0));
        assert_eq!(
            (format!("{tuned:?}"), hardest[1]),
            (format!("{plain:?}"), hardest[0]),
            "{text}"
        );
        let (query, answer) = match tuned.shortest_solutions {
            Some(count) if tuned.cost.is_some() => {
                ("count shortest", Some(Answer::Count { count, cost: tuned.cost }))
            }
            _ => ("shortest", tuned.cost.map(Answer::Cost)),
        };
        let expected = solve(&format!("{text}\nfind {query}"), Choice::Plain).verdict;
        assert_eq!(answer.map_or(Verdict::Unsolvable, Verdict::Solved), expected, "{text}");
        compared += 1;
    }
    assert!(compared > 60, "only {compared} surveys could be compared");
}

#[test]
fn wide_states_and_many_moves_take_several_words_and_rows() {
    for (side, pieces) in
        [(6, "b at each (2, 2)"), (9, "b at each (2, 2)"), (12, "b at each (0, 3)")]
    {
        let text = format!(
            "grid {side} by {side} piece a at (0, 0) piece {pieces} move a, b step orthogonal
             goal a == (3, 3) and b == (2, 1)"
        );
        assert_eq!(assert_agrees(&text, 5000), Some("generic"));
    }
}

#[test]
fn five_by_five_lights_take_fifteen_presses() {
    let text = "grid 5 by 5 var lit = board move pick board set lit = lit ^ (to | near(to)) goal lit == none";
    assert_eq!(solve(text, Choice::Best).verdict, Verdict::Solved(Answer::Cost(15)));
}
