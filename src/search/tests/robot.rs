//! The robot's rules, against a solver that knows nothing of the language.

use std::collections::{HashSet, VecDeque};

use fastrand::Rng;

use super::solve;
use crate::search::{Answer, Choice, Verdict};

const SWINGS: &str = "move robot rotate cw about (0, 0) clear (1, 1)
    move robot rotate ccw about (0, 0) clear (-1, 1)";

fn puzzle(rows: &[String], shape: &str, swings: &str) -> String {
    format!(
        "grid \"\"\"\n{}\n\"\"\" wall '1'
        piece robot shape \"{shape}\" at (0, 0)
        move robot step orthogonal {swings}
        goal robot meets (height - 1, width - 1)",
        rows.join("\n")
    )
}

/// A breadth-first search over the pairs of cells that the robot covers.
fn fewest_moves(rows: &[String], start: [(i32, i32); 2]) -> Option<u64> {
    let glyph = |(row, column): (i32, i32)| rows.get(row as usize)?.as_bytes().get(column as usize);
    let corner = (rows.len() as i32 - 1, rows[0].len() as i32 - 1);
    let (mut seen, mut queue) = (HashSet::from([start]), VecDeque::from([(start, 0)]));
    while let Some(([a, b], moves)) = queue.pop_front() {
        if a == corner || b == corner {
            return Some(moves);
        }
        for (down, right) in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
            let [c, d] = [a, b].map(|(row, column)| (row + down, column + right));
            if [c, d].map(glyph) != [Some(&b'0'); 2] {
                continue;
            }
            // A swing sweeps the same two cells that a sideways step lands on.
            let ways = if c == b || d == a { 1 } else { 3 };
            for mut next in [[c, d], [a, c], [b, d]].into_iter().take(ways) {
                next.sort_unstable();
                if seen.insert(next) {
                    queue.push_back((next, moves + 1));
                }
            }
        }
    }
    None
}

fn assert_costs(text: &str, cost: Option<u64>) {
    let expected = cost.map_or(Verdict::Unsolvable, |cost| Verdict::Solved(Answer::Cost(cost)));
    // On a board of two cells no move fits, and nothing is left to search.
    let best = if super::with_model(text, |model| model.size().area()) == Some(2) {
        "plain"
    } else {
        "bit planes"
    };
    for (choice, engine) in [(Choice::Plain, "plain"), (Choice::Best, best)] {
        let outcome = solve(text, choice);
        assert_eq!((outcome.stats.engine, &outcome.verdict), (engine, &expected), "{text}");
    }
}

#[test]
fn both_engines_agree_with_a_direct_solver() {
    let mut random = Rng::with_seed(2);
    let thin = [(1, 1), (1, 2), (2, 1), (1, 9), (9, 1), (1, 64), (1, 65)];
    let sizes = [(2, 2), (3, 7), (8, 5), (4, 63), (5, 64), (3, 65), (64, 3), (16, 33)];
    let (mut unsolvable, mut at_once, mut long) = (0, 0, 0);
    for (height, width) in [&thin[..], &sizes].concat().repeat(6) {
        let (shape, other_end) = match (height, width) {
            (1, 1) => ("#", (0, 0)),
            (_, 1) => ("#/#", (1, 0)),
            _ => ("##", (0, 1)),
        };
        let percent = random.u32(..30);
        let mut glyph = |at| {
            let is_wall = at != (0, 0) && at != other_end && random.u32(..100) < percent;
            if is_wall { '1' } else { '0' }
        };
        let rows: Vec<String> = (0..height)
            .map(|row| (0..width).map(|column| glyph((row, column))).collect())
            .collect();
        let cost = fewest_moves(&rows, [(0, 0), other_end]);
        let swings = if shape == "##" { SWINGS } else { "move robot rotate cw, ccw about any" };
        assert_costs(&puzzle(&rows, shape, swings), cost);
        unsolvable += u32::from(cost.is_none());
        at_once += u32::from(cost == Some(0));
        long += u32::from(cost > Some(60));
    }
    assert!(unsolvable.min(at_once).min(long) >= 5, "{unsolvable} {at_once} {long}");
}

#[test]
fn a_swing_needs_its_clearance() {
    let rows = ["001", "101", "100"].map(String::from);
    assert_costs(&puzzle(&rows, "##", SWINGS), None);
    assert_costs(
        &puzzle(&rows, "##", "move robot rotate cw, ccw about (0, 0) clear none"),
        Some(3),
    );
}

/// The goal's tile is flooded while a neighbour has yet to take up its part of the same level.
#[test]
fn a_way_is_traced_when_the_search_stops_within_a_level() {
    let rows = [
        "001010110001100000100100110000000",
        "000100000101000010001001000000000",
        "000001010000010100000000000000000",
        "100000000001000001010000010001010",
        "101101000000000000000000101000000",
        "010000001000101000000001100000110",
        "000000000000000000001000000110000",
        "000000000011010000000100001000000",
        "000000000000011000010000000000000",
        "010100000000000100000100010000001",
        "100000110110100001000100010010000",
        "000000000010000101000000000001000",
        "001000000000110100101001000000000",
        "000010000100010000010000000111000",
        "000000111000000010100100010000011",
        "000100000000001000001101000100000",
        "000001000011100000010010010000100",
    ]
    .map(String::from);
    assert_costs(&puzzle(&rows, "##", SWINGS), fewest_moves(&rows, [(0, 0), (0, 1)]));
}
