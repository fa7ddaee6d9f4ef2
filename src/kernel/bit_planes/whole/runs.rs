//! Schemas laid out for a search of single states, with forced runs as one edge.
//!
//! What can follow a state depends only on its place and on the edges that leave its plane. So a
//! cost is kept for a *station*, which is a set of edges, and planes that share edges share it. A
//! plane with one way in and one way on of its own needs no cost at all: the run goes straight on.
//! Each path of the schemas is still a sequence of runs, whichever planes are passed through.

use std::collections::BTreeMap;

use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};

use crate::board::{Offset, Size};
use crate::search::lists::Lists;
use crate::task::schema::{Extent, Mask, Schemas};

/// No run costs as much, so that a ring of buckets stays small.
const DEAR: u64 = 1 << 12;
const LONGEST_RUN: usize = 64;

/// Where a plane's states exist, and each cost of coming there under a mask, the dearest first.
pub type Tariff = (Mask, Vec<(u64, Mask)>);

/// All the edges that differ only in their costs and in the planes that they leave.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Way {
    pub to: usize,
    pub by: Offset,
    pub tariff: usize,
}

/// A step of a run.
pub struct Stride {
    pub way: Way,
    /// The station that learns of the cost.
    pub station: Option<usize>,
    /// The plane or the station that the run begins at, if this is its first step.
    pub origin: Option<usize>,
}

pub struct Runs {
    pub schemas: Schemas,
    pub tariffs: IndexSet<Tariff, FixedState>,
    pub strides: Vec<Stride>,
    /// The runs from each plane, and then those from each station, as ranges of strides.
    pub from: Lists<(u32, u32)>,
    pub stations: usize,
    /// No stride is longer, and no run costs more.
    pub margin: Offset,
    pub dearest: u64,
}

impl Runs {
    /// The schemas must be closed. They come back if a cost is too high.
    pub fn new(schemas: Schemas) -> Result<Self, Box<Schemas>> {
        if schemas.edges.keys().any(|edge| edge.cost >= DEAR) {
            return Err(schemas.into());
        }
        let planes = schemas.planes.len();
        let (mut tariffs, mut ways) =
            (IndexSet::<Tariff, FixedState>::default(), IndexSet::<Way, FixedState>::default());
        let leaving = (0..planes).map(|plane| {
            let mut costs = IndexMap::<_, BTreeMap<u64, Mask>, FixedState>::default();
            for (edge, &mask) in &schemas.edges[schemas.leaving(plane)] {
                costs.entry((edge.to, edge.by)).or_default().insert(edge.cost, mask);
            }
            let own = costs.into_iter().map(|((to, by), costs)| {
                let tariff =
                    tariffs.insert_full((schemas.exists[to], costs.into_iter().rev().collect())).0;
                ways.insert_full(Way { to, by, tariff }).0
            });
            own.collect()
        });
        let leaving: Vec<Vec<usize>> = leaving.collect();
        // A plane that only starts have is of no weight.
        let (mut is_entered, mut users, mut entries) =
            (vec![false; planes], vec![0; ways.len()], vec![0; planes]);
        ways.iter().for_each(|way| is_entered[way.to] = true);
        for &way in (0..planes).filter(|&plane| is_entered[plane]).flat_map(|plane| &leaving[plane])
        {
            entries[ways[way].to] += u32::from(users[way] == 0);
            users[way] += 1;
        }
        let price = |way: usize| tariffs[ways[way].tariff].1[0].0;
        let (mut stations, mut strides) =
            (IndexSet::<Vec<usize>, FixedState>::default(), Vec::new());
        let (mut from, mut dearest) = (Lists::new(), 0);
        for origin in 0.. {
            let firsts = leaving.get(origin).or_else(|| stations.get_index(origin - planes));
            let Some(firsts) = firsts.cloned() else { break };
            let run = |first: usize| {
                let (begins, mut onward, mut cost) = (strides.len(), Some(first), 0);
                while let Some(index) = onward {
                    let way = ways[index];
                    cost += price(index);
                    let (own, mut kept): (Vec<_>, _) =
                        leaving[way.to].iter().partition(|&&it| users[it] == 1);
                    let passes = entries[way.to] <= 1 && strides.len() - begins < LONGEST_RUN;
                    onward = own
                        .first()
                        .copied()
                        .filter(|&it| passes && own.len() == 1 && cost + price(it) < DEAR);
                    kept.extend(own.iter().filter(|_| onward.is_none()));
                    kept.sort_unstable();
                    let station = (!kept.is_empty()).then(|| stations.insert_full(kept).0);
                    strides.push(Stride {
                        way,
                        station,
                        origin: (strides.len() == begins).then_some(origin),
                    });
                }
                dearest = cost.max(dearest);
                (begins as u32, strides.len() as u32)
            };
            from.push(&firsts.into_iter().map(run).collect::<Vec<_>>());
        }
        let Extent { low, high } = ways.iter().map(|way| way.by).chain([Offset::ZERO]).collect();
        let margin = Offset::new(high.row.max(-low.row), high.column.max(-low.column));
        Ok(Self { schemas, tariffs, strides, from, stations: stations.len(), margin, dearest })
    }

    /// The size of a board with a margin that no stride crosses.
    pub fn padded(&self, Size { height, width }: Size) -> Size {
        Size {
            height: height + 2 * self.margin.row as u32,
            width: width + 2 * self.margin.column as u32,
        }
    }

    /// About how many numbers a search of a board keeps.
    pub fn room(&self, size: Size) -> u64 {
        let Size { height, width } = self.padded(size);
        let each =
            self.stations + self.tariffs.len() / 2 + self.schemas.masks.formulas.len() / 32 + 1;
        u64::from(height) * u64::from(width) * each as u64
    }
}
