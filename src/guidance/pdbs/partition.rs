//! Divides the tiles into groups. Any division is sound; tiles whose homes lie close together get
//! in each other's way the most, so those are put together.

use super::tiles::Tiles;
use crate::board::Bits;

/// Groups of `size` tiles, and one of the rest. A tile that may end anywhere is in none.
pub fn partition(task: &Tiles, size: usize) -> Vec<Vec<u8>> {
    let is_placed = |&tile: &u8| (task.homes[usize::from(tile)].count() as usize) < task.spots();
    let mut tiles: Vec<u8> = (0..task.len() as u8).filter(is_placed).collect();
    if size > 1 {
        let affinity = affinities(task);
        let mut best = (0, tiles.clone());
        for _ in 0..tiles.len().min(size * size) {
            let mut tried = tiles.clone();
            let score = improve(&mut tried, size, &affinity);
            if score > best.0 {
                best = (score, tried);
            }
            tiles.rotate_left(1);
        }
        tiles = best.1;
    }
    tiles.chunks(size).map(<[u8]>::to_vec).collect()
}

/// For each two tiles, how much it is worth to have them in one group. The last moves of every
/// solution are near the gap's home, so tiles there count for more, above all its neighbours.
fn affinities(task: &Tiles) -> Vec<Vec<u64>> {
    let spot = |tile: usize| task.homes[tile].first().unwrap_or(0) as usize;
    let gap = task.distances_from(task.vacant_at_goal().first().unwrap_or(0) as usize);
    let row = |a: usize| {
        let distances = task.distances_from(spot(a));
        let affinity = |b: usize| {
            let depth = |tile| u64::from(gap[spot(tile)].unwrap_or(0));
            let closeness = match distances[spot(b)] {
                _ if a == b => 0,
                _ if task.forms[a] == task.forms[b] => 20,
                Some(..=1) => 10,
                Some(2) => 3,
                Some(3) => 1,
                _ => 0,
            };
            let depths = depth(a) + depth(b);
            let last_move = if a != b && depths == 2 { 10 } else { 0 };
            (closeness + last_move) * (20 - depths.min(18))
        };
        (0..task.len()).map(affinity).collect()
    };
    (0..task.len()).map(row).collect()
}

/// Swaps tiles between groups while that gains, and returns the affinity within the groups.
fn improve(tiles: &mut [u8], size: usize, affinity: &[Vec<u64>]) -> u64 {
    let bond = |tiles: &[u8], at: usize| -> u64 {
        let group = tiles[at / size * size..].iter().take(size);
        group.map(|&other| affinity[usize::from(tiles[at])][usize::from(other)]).sum()
    };
    loop {
        let mut gained = false;
        for a in 0..tiles.len() {
            for b in 0..a / size * size {
                let before = bond(tiles, a) + bond(tiles, b);
                tiles.swap(a, b);
                if bond(tiles, a) + bond(tiles, b) > before {
                    gained = true;
                } else {
                    tiles.swap(a, b);
                }
            }
        }
        if !gained {
            return (0..tiles.len()).map(|at| bond(tiles, at)).sum();
        }
    }
}
