//! Random pictures that move, make, change and remove pieces, with goals that fix most of a state,
//! so that searches from both ends, invariants and lower bounds meet every kind of operator.

use fastrand::Rng;

use super::{assert_acted, assert_agrees, one_of, seeds};

fn picture(random: &mut Rng) -> String {
    let before: Vec<_> =
        (0..random.usize(1..=3)).map(|_| one_of(random, "a ; b ; b ; c ; _ ; _")).collect();
    let mut after = before.clone();
    random.shuffle(&mut after);
    if random.u32(..3) == 0 {
        after[0] = one_of(random, "a ; b ; c ; _ ; _ ; _");
    }
    let way = one_of(random, " ;  ; fixed");
    format!("move [{}] -> [{}] {way}", before.join(" "), after.join(" "))
}

fn puzzle(random: &mut Rng) -> String {
    let (height, width) = (random.usize(1..=3), random.usize(3..=4));
    let counts = [1, random.usize(1..=3), random.usize(..=2), random.usize(..=1)];
    let glyphs =
        "abc#".chars().zip(counts).flat_map(|(glyph, count)| std::iter::repeat_n(glyph, count));
    let mut cells: Vec<_> = glyphs.chain(std::iter::repeat('.')).take(height * width).collect();
    random.shuffle(&mut cells);
    let rows: Vec<_> = cells.chunks(width).map(String::from_iter).collect();
    let mut lines = vec![format!(
        "grid \"\"\"\n{}\n\"\"\" wall '#' var n in 0..2 = 0 var lit = none",
        rows.join("\n")
    )];
    for _ in 0..random.usize(2..=4) {
        let action = if random.bool() {
            picture(random)
        } else {
            one_of(random, "move a step orthogonal ; move a step orthogonal ; move a, b step orthogonal ; \
                move a, b, c step orthogonal ; move [a b _] -> [_ a b] ; move [a b _] -> [_ a b] ; move [_ a b] -> [a b _] ; \
                move b, c slide orthogonal ; move a, b slide orthogonal until blocked ; move a wander orthogonal ; \
                move b step (1, 2) symmetric ; move c jump free & edge ; move pick row(0)").to_owned()
        };
        let clause = one_of(
            random,
            " ;  ;  ;  ;  ;  ;  ;  ;  ; cost 0 ; cost 2 ; cost 1 + count(to & row(0)) ; cost 1 + n ; \
            when not a meets near(c) ; when not to meets (0, 1) ; set n = n + 1 ; set lit = lit ^ (to & row(0))",
        );
        lines.push(format!("{action} {clause}"));
    }
    random.shuffle(&mut cells);
    for kind in ['a', 'b', 'c'] {
        let homes = (0..cells.len()).filter(|&cell| cells[cell] == kind);
        let homes: Vec<_> =
            homes.map(|cell| format!("({}, {})", cell / width, cell % width)).collect();
        let homes = if homes.is_empty() { "none".to_owned() } else { homes.join(" | ") };
        let goal = one_of(
            random,
            "K == H ; K == H ; K in H ; K in H | row(0) ; H in K ; count(K) == 1 ; true ; true",
        );
        lines.push(format!(
            "piece {kind} at each '{kind}' goal {}",
            goal.replace('K', &kind.to_string()).replace('H', &homes)
        ));
    }
    lines.push(
        one_of(
            random,
            " ;  ;  ;  ;  ; goal n == 1 ; goal lit == (0, 0) ; prune a meets near(b) & row(1) ; \
        prune count(b & row(0)) > 1 ; prune from meets (0, 0) and b meets (0, 1)",
        )
        .to_owned(),
    );
    let query = "shortest ; shortest ; shortest ; any ; any ; count ; count shortest ; all shortest ; least count(b & edge)";
    format!("{}\nfind {}", lines.join("\n"), one_of(random, query))
}

#[test]
fn pictures_agree_with_the_plain_engine() {
    for text in seeds(400).map(|seed| puzzle(&mut Rng::with_seed(seed))) {
        if crate::check::check(&text, None).rules.is_some() {
            assert_agrees(&text, 1500);
        }
    }
    assert_acted(&[
        "search from both ends",
        "pattern databases",
        "matching of boxes to targets",
        "linear invariants",
    ]);
}
