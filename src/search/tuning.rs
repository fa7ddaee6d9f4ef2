//! Every threshold at which a method switches on. No setting changes an answer, so tests vary them
//! to reach each method on small boards.

use std::sync::LazyLock;

use fearless_simd::Level;

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The vector instructions to use.
    pub level: Level,

    /// What backtracking gets before any table is built, in descents that meet no dead end.
    pub first_turn: u64,
    /// The share of a fixed-order search's work, of about a nanosecond a unit, that others get.
    pub turn_share: f64,
    /// A search of less work is simply run. One in a fixed order of more is no better than none.
    pub brief_work: f64,
    pub endless_work: f64,
    /// Whether partial solutions may be merged by their frontier.
    pub sweeps: bool,
    /// The states after which all-different, if it has no solution, gives way to backtracking.
    pub unlearning_states: u64,

    /// A long move is a portal if fewer than one cell in so many allows it, or fewer than so many.
    pub cells_per_portal: u32,
    pub few_portals: u32,
    /// Tiles are preferred if the vars have no more values together, and the moves no more costs.
    pub tiled_valuations: u64,
    pub tiled_costs: usize,
    /// The most costs that a lone piece's search keeps in arrays.
    pub dense_states: u64,
    /// The largest board whose fronts are taken whole, and the passes over it that they get free.
    pub front_cells: u32,
    pub thin_levels: u64,
    /// Vars of fewer bits, none of them for cells, are left to the planes.
    pub waypoint_bits: u32,
    /// On a smaller board with a lone cell, every cell is grounded.
    pub ordinary_cells: u32,
    /// Corridors are contracted if there are so many cells for each junction.
    pub cells_per_junction: u32,
    /// A frontier with no more slots than this is searched at once.
    pub narrow_frontier: u32,
    /// The steps for each cell that a walk of paths gets before a count is set up; and the steps
    /// that it gets before a frontier that is not narrow is searched for one path.
    pub trial_steps: u64,
    pub long_trial: u64,
    /// A walk that counts for more steps is shared between threads.
    pub unshared_steps: u64,
    /// The largest board on which words are spelled with its cells in a few words.
    pub word_cells: u32,

    /// The states that are expanded together while the closed list is in one piece, and after.
    pub batch: [usize; 2],
    /// A closed list of more states is split, so that threads can fill it without locks.
    pub unsharded_states: usize,
    /// A breadth-first search forgets no level while its closed list has fewer states.
    pub unforgotten_states: usize,
    /// An iteration of IDA* is shared between threads if the last one made more states.
    pub unshared_iteration: u64,
    /// The states whose counts a depth-first count remembers, if each is one word.
    pub remembered_counts: usize,

    /// The largest board that is grounded before the search, if it has several pieces and if it
    /// has one, whose search takes little longer than that; and the most operators.
    pub listed_cells: [u32; 2],
    pub listed_operators: usize,
    /// The most operators that are all tested at once by table.
    pub tabled_operators: usize,
    /// The steps that a thread keeps of those that it has grounded on demand.
    pub cached_steps: usize,
    /// On a larger board, a target that depends on the state is worked out, and not guessed.
    pub guessed_targets: u32,
    /// Pieces with no more places than this have a bit for each, however few they are.
    pub plane_cells: u32,
    /// A set that may hold more cells than this is kept outside the state.
    pub unpooled_cells: u32,
    /// The most cells of a set that a program holds as bits.
    pub dense_cells: u32,

    /// The most goal states that a search comes back from.
    pub goal_states: usize,
    /// The states after which a blind search begins again with the distances of the pieces.
    pub blind_states: u64,
    /// The states, for each word of a bit board, after which its dead ends are worked out.
    pub unreviewed_states: u64,
    /// The work that pays for tables of a given price, in sixteenths of that price.
    pub patience: u64,
    /// The states after which IDA* has a greedy search see whether there is a solution at all.
    pub unconfirmed_states: u64,
}

static USUAL: LazyLock<Tuning> = LazyLock::new(|| Tuning {
    level: Level::new(),
    first_turn: 3,
    turn_share: 1.0 / 48.0,
    brief_work: 2e7,
    endless_work: 1e15,
    sweeps: true,
    unlearning_states: 1 << 17,
    cells_per_portal: 1 << 10,
    few_portals: 128,
    tiled_valuations: 16,
    tiled_costs: 3,
    dense_states: 1 << 25,
    front_cells: 1 << 18,
    thin_levels: 1 << 11,
    waypoint_bits: 6,
    ordinary_cells: 100,
    cells_per_junction: 2,
    narrow_frontier: 12,
    trial_steps: 8,
    long_trial: 1 << 22,
    unshared_steps: 1 << 16,
    word_cells: 512,
    batch: [192, 2048],
    unsharded_states: 1 << 17,
    unforgotten_states: 1 << 11,
    unshared_iteration: 1 << 16,
    remembered_counts: 1 << 23,
    listed_cells: [1 << 16, 1 << 12],
    listed_operators: 1 << 17,
    tabled_operators: 1 << 12,
    cached_steps: 1 << 22,
    guessed_targets: 256,
    plane_cells: 128,
    unpooled_cells: 1 << 12,
    dense_cells: 1 << 10,
    goal_states: 1 << 13,
    blind_states: 1 << 17,
    unreviewed_states: 1 << 11,
    patience: 16,
    unconfirmed_states: 1 << 21,
});

impl Tuning {
    #[inline]
    pub fn usual() -> &'static Self {
        &USUAL
    }
}
