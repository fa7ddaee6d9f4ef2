//! The answer alone, on one line.

use std::io::Write;

use crate::model::Query;
use crate::search::{Answer, Verdict};

/// Adds the line for a board.
#[inline]
pub fn quiet(line: &mut Vec<u8>, query: &Query, verdict: &Verdict) {
    match (verdict, query) {
        (Verdict::Stopped(..), _) => line.push(b'?'),
        (Verdict::Solved(Answer::Exists), _) => line.extend(b"true"),
        (Verdict::Solved(Answer::Cost(cost)), _) => number(line, *cost),
        (Verdict::Solved(Answer::Value(value)), _) => {
            line.extend((*value < 0).then_some(b'-'));
            number(line, value.unsigned_abs());
        }
        (Verdict::Solved(Answer::Count { count, .. }), _) => match count.try_into() {
            Ok(small) => number(line, small),
            Err(_) => line.extend(count.to_string().bytes()),
        },
        (Verdict::Solved(Answer::Several { .. }), _) => line.extend(b"2+"),
        (Verdict::Unsolvable, Query::Any) => line.extend(b"false"),
        (Verdict::Unsolvable, Query::Shortest) => line.extend(b"-1"),
        (Verdict::Unsolvable, Query::Best { .. }) => line.extend(b"none"),
        (Verdict::Unsolvable, Query::Every { .. }) => line.push(b'0'),
    }
    line.push(b'\n');
}

#[inline]
fn number(line: &mut Vec<u8>, number: u64) {
    match number {
        0..=9 => line.push(b'0' + number as u8),
        _ => write!(line, "{number}").expect("writing to memory succeeds"),
    }
}
