//! Thresholds so low that small boards reach the methods for large ones.

use std::hash::BuildHasher;

use fastrand::Rng;
use fearless_simd::Level;

use crate::search::tuning::Tuning;

/// Every level of vector instructions that this processor has.
pub fn levels() -> Vec<Level> {
    let mut levels = vec![Level::baseline(), Level::new()];
    #[cfg(target_arch = "x86_64")]
    {
        levels.extend(Level::new().as_sse4_2().map(Level::Sse4_2));
        levels.extend(Level::new().as_avx2().map(Level::Avx2));
    }
    levels
}

/// Always the same for the same text.
pub fn random(text: &str) -> Tuning {
    let mut random = Rng::with_seed(foldhash::fast::FixedState::default().hash_one(text));
    let mut tuning = Tuning { level: random.choice(levels()).unwrap(), ..*Tuning::usual() };
    macro_rules! lower {
        ($($threshold:ident: one in $odds:literal to $value:expr,)*) => {$(
            if random.u32(..$odds) == 0 {
                tuning.$threshold = $value;
            }
        )*};
    }
    lower! {
        batch: one in 2 to [random.usize(1..5), random.usize(1..5)],
        unsharded_states: one in 2 to random.usize(..30),
        unforgotten_states: one in 2 to 0,
        unshared_iteration: one in 2 to 0,
        remembered_counts: one in 4 to 40,
        listed_cells: one in 6 to [0; 2],
        listed_operators: one in 12 to 10,
        tabled_operators: one in 5 to 0,
        cached_steps: one in 2 to random.usize(..20),
        guessed_targets: one in 3 to 0,
        plane_cells: one in 4 to 0,
        unpooled_cells: one in 6 to 0,
        dense_cells: one in 3 to 0,
        goal_states: one in 3 to 0,
        blind_states: one in 2 to random.u64(..20),
        unreviewed_states: one in 1 to random.u64(..2) * 10,
        patience: one in 2 to random.u64(1..3),
        unconfirmed_states: one in 2 to 0,
        first_turn: one in 2 to 0,
        turn_share: one in 2 to 0.0,
        brief_work: one in 2 to 0.0,
        endless_work: one in 3 to -1.0,
        sweeps: one in 3 to false,
        cells_per_portal: one in 2 to random.u32(1..5),
        tiled_valuations: one in 2 to random.choice([0, 0, 1000]).unwrap(),
        tiled_costs: one in 3 to 1000,
        dense_states: one in 6 to 0,
        front_cells: one in 3 to 0,
        thin_levels: one in 4 to random.u64(..30),
        waypoint_bits: one in 2 to 0,
        cells_per_junction: one in 2 to 0,
        narrow_frontier: one in 3 to 0,
        ordinary_cells: one in 1 to random.choice([0, 0, 100]).unwrap(),
        trial_steps: one in 2 to 0,
        long_trial: one in 2 to 0,
        unshared_steps: one in 2 to random.u64(..20),
        word_cells: one in 2 to 0,
    }
    tuning
}
