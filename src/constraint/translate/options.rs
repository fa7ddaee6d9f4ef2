//! Lists every piece that a start could have, and bounds them by the cells and the supplies.

use crate::board::{Bits, Cell, CellSet, Shape, Size};
use crate::constraint::problem::{Choice, Draft, Entry, HOLE, Role};
use crate::model::{Model, Placement, Supply};
use crate::search::Budget;
use crate::search::job::Halt;
use crate::search::lists::Lists;

/// The most cells that the options may have together.
const MAX_CELLS: u64 = 1 << 25;
/// About what the whole search takes for each of them.
const BYTES_PER_CELL: usize = 96;

/// The options of a model. The placed pieces are options too, and come first.
pub struct Options {
    pub choices: Vec<Choice>,
    /// For each cell, the options that cover it.
    pub covering: Lists<u32>,
    /// For each supply, the options that it can lay, in order.
    supplied: Vec<Vec<u32>>,
}

/// A cell's place in a scan along the short side.
pub fn rank(size: Size, cell: Cell) -> u32 {
    if size.width > size.height {
        cell % size.width * size.height + cell / size.width
    } else {
        cell
    }
}

impl Options {
    pub fn list(model: &Model, budget: &Budget) -> Result<Self, Halt> {
        let (size, supplies) = (model.size(), &model.logic.supplies);
        let cells = supplies.iter().map(|supply| {
            let each: usize = supply.shapes.iter().map(Shape::area).sum();
            each as u64 * u64::from(model.fixed[supply.within].count())
        });
        let cells = cells.fold(size.area().into(), u64::saturating_add);
        if cells > MAX_CELLS {
            return Err(Halt::Declined("there are too many placements to list".into()));
        }
        budget.reserve(cells as usize * BYTES_PER_CELL)?;
        let (taken, mut meter) = (model.covered(model.pieces), budget.meter(4096));
        let mut pieces = model.pieces.to_vec();
        let mut sourced = vec![Vec::new(); supplies.len()];
        let rooms: Vec<CellSet> =
            supplies.iter().map(|supply| model.fixed[supply.within].minus(&taken)).collect();
        let offers = (0..supplies.len()).filter(|&supply| supplies[supply].most > 0);
        let mut offers: Vec<_> = offers
            .flat_map(|supply| model.mechanics.supplied[supply].iter().map(move |&f| (f, supply)))
            .collect();
        offers.sort_unstable();
        for anchor in 0..size.area() {
            for &(form, supply) in &offers {
                meter.pause()?;
                let piece = Placement { anchor, form };
                if model.lies_within(piece, &rooms[supply]) {
                    if pieces.last() != Some(&piece) {
                        pieces.push(piece);
                    }
                    sourced[supply].push(pieces.len() as u32 - 1);
                }
            }
        }
        let under = |(id, &piece): (u32, _)| model.cells(piece).map(move |cell| (cell, id));
        let covering = Lists::grouped(size.area() as usize, &(0..).zip(&pieces).flat_map(under));
        let mut choices: Vec<_> = pieces.iter().map(|&piece| Choice { piece, rank: !0 }).collect();
        for cell in 0..size.area() {
            let rank = rank(size, cell);
            for &option in &covering[cell] {
                choices[option as usize].rank = choices[option as usize].rank.min(rank);
            }
        }
        Ok(Self { choices, covering, supplied: sourced })
    }

    /// No cell is covered twice, and those of `filled` are covered. So are all that can be, if
    /// the pieces that must be laid need every one of them. If they need nearly all, each cell
    /// gets a hole to cover it instead, and the holes are limited to the cells that are spare.
    pub fn bound_cells(&self, model: &Model, filled: &CellSet, draft: &mut Draft) {
        let size = model.size();
        let is_usable = |&cell: &Cell| !self.covering[cell].is_empty();
        let usable = (0..size.area()).filter(is_usable).count();
        let supplies = model.logic.supplies.iter();
        let owed = supplies.map(|supply| supply.least as usize * supply.shapes[0].area());
        let placed = model.pieces.iter().map(|&piece| model.shape(piece).area());
        let owed = owed.chain(placed).fold(0, usize::saturating_add);
        if owed > usable {
            draft.refute();
        }
        let (spare, mut holes) = (usable.saturating_sub(owed), vec![None; size.area() as usize]);
        let is_bulky = |supply: &Supply| supply.least == supply.most && supply.shapes[0].area() > 1;
        if spare > 0 && 4 * spare <= usable && model.logic.supplies.iter().all(is_bulky) {
            for anchor in
                (0..size.area()).filter(|&cell| is_usable(&cell) && !filled.contains(cell))
            {
                holes[anchor as usize] = Some(Entry::unit(draft.options.len() as u32));
                draft.options.push(Choice {
                    piece: Placement { anchor, form: HOLE },
                    rank: rank(size, anchor),
                });
            }
        }
        let (mut cells, mut members) = ((0..size.area()).collect::<Vec<_>>(), Vec::new());
        cells.sort_by_cached_key(|&cell| rank(size, cell));
        for (rank, cell) in (0..).zip(cells) {
            let hole = holes[cell as usize];
            members.extend(self.covering[cell].iter().copied().map(Entry::unit).chain(hole));
            let low =
                filled.contains(cell) || hole.is_some() || (spare == 0 && !members.is_empty());
            draft.bound(&mut members, low.into(), 1, Role::Cell(rank));
        }
        draft.bound(&mut holes.into_iter().flatten().collect(), 0, spare as i64, Role::Supply);
        members.extend((0..model.pieces.len() as u32).map(Entry::unit));
        draft.bound(&mut members, model.pieces.len() as i64, i64::MAX, Role::Rule);
    }

    /// Bounds the pieces of each supply, and returns whether those bounds say all.
    ///
    /// By Hall's theorem some pieces can be shared out exactly if, for each set of supplies, those
    /// that only it can lay are not too many and those that it can lay are not too few. The sets
    /// tried are each supply and each group joined by common options: all, in a group of two.
    pub fn bound_supplies(&self, model: &Model, draft: &mut Draft) -> bool {
        let mut pools =
            indexmap::IndexMap::<&[u32], (i64, i64), foldhash::fast::FixedState>::default();
        for (supply, options) in model.logic.supplies.iter().zip(&self.supplied) {
            let pool = pools.entry(options).or_default();
            *pool = (pool.0 + i64::from(supply.least), pool.1 + i64::from(supply.most));
        }
        let mut sources = vec![0u32; self.choices.len()];
        pools.keys().copied().flatten().for_each(|&option| sources[option as usize] += 1);
        let mut bound = |options: &mut dyn Iterator<Item = &u32>, low, high| {
            let mut members = options.copied().map(Entry::unit).collect();
            draft.bound(&mut members, low, high, Role::Supply);
        };
        let mut groups: Vec<(CellSet, (i64, i64), usize)> = Vec::new();
        for (options, &(least, most)) in &pools {
            let is_own = |option: &&u32| sources[**option as usize] == 1;
            if options.iter().all(|option| is_own(&option)) {
                bound(&mut options.iter(), least, most);
                continue;
            }
            bound(&mut options.iter(), least, i64::MAX);
            bound(&mut options.iter().filter(is_own), 0, most);
            let own: CellSet = options.iter().copied().collect();
            let joined = groups.extract_if(.., |group| group.0.meets(&own));
            let group = joined.fold((own.clone(), (least, most), 1), |(a, b, c), (d, e, f)| {
                (a.union(&d), (b.0 + e.0, b.1 + e.1), c + f)
            });
            groups.push(group);
        }
        for (options, (least, most), _) in &groups {
            bound(&mut options.cells().collect::<Vec<_>>().iter(), *least, *most);
        }
        groups.iter().all(|group| group.2 <= 2)
    }
}
