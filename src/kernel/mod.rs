//! Vector code for the few structures that earn their own: a lone piece, the paths of a lone cell,
//! and a lone cell whose vars change at few places.

pub mod bit_planes;
mod ordinary;
pub mod path;
pub mod waypoints;

/// A walk, with what lies between two visits to one state left out.
fn without_loops<T: Copy + Eq + std::hash::Hash>(walk: Vec<T>) -> Vec<T> {
    let mut kept = indexmap::IndexSet::<T, foldhash::fast::FixedState>::default();
    for state in walk {
        let at = kept.insert_full(state).0;
        kept.truncate(at + 1);
    }
    kept.into_iter().collect()
}
