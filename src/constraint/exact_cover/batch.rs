//! Extends partial solutions a batch at a time, with no branch that depends on them.

use fearless_simd::{Level, dispatch};

use super::reader::{Node, Reader, Site};
use super::tables::{FEW_BYTES, Tables};
use crate::board::Words;
use crate::constraint::tree::Leaves;
use crate::search::{Budget, Limit};

/// The most nodes of one depth; a power of two.
const BATCH: usize = 1024;
/// The nodes made between two updates of what lives: a bit of a word for each.
const RUN: usize = 64;

/// The nodes of one depth, and which of them have options left.
pub struct Batch<const W: usize> {
    nodes: Box<[Node<W>; BATCH]>,
    live: Box<[u16; BATCH + RUN]>,
    len: usize,
}

/// One search over some tables.
pub struct View<'t, const W: usize> {
    pub tables: &'t Tables<W>,
    pub sites: &'t [Site<W>],
}

impl<const W: usize> View<'_, W> {
    #[inline(always)]
    fn reader(&self) -> Reader<'_, W> {
        let Tables { line, bytes, depth, .. } = *self.tables;
        Reader { sites: self.sites, line, bytes, depth }
    }

    /// Adds a node for each block of a position that has an option that fits.
    fn add_nodes(&self, site: usize, window: u64, key: Words<W>, nodes: &mut Vec<Node<W>>) {
        let node = |site| {
            let fits = self.reader().fits(site, window, &key);
            Node { window, key, fits, site: site as u32, ..Node::default() }
        };
        nodes.extend((site..site + self.tables.depth).map(node).filter(|node| node.fits != 0));
    }

    /// `None` if the spine is covered from the start.
    pub fn roots(&self, key: Words<W>) -> Option<Vec<Node<W>>> {
        let (mut window, mut roots) = (0, Vec::new());
        let site = self.reader().slide(0, &mut window)?;
        self.add_nodes(site, window, key, &mut roots);
        Some(roots)
    }

    /// Each option that fits a node, with the nodes that it leads to; `None` if it ends the spine.
    pub fn children(&self, node: Node<W>) -> impl Iterator<Item = (u32, Option<Vec<Node<W>>>)> {
        let rest = |&fits: &u64| Some(fits & (fits - 1)).filter(|&rest| rest != 0);
        std::iter::successors(Some(node.fits), rest).map(u64::trailing_zeros).map(move |bit| {
            let (site, window, key) = self.reader().child(&node, bit);
            let mut nodes = Vec::new();
            site.inspect(|&site| self.add_nodes(site, window, key, &mut nodes));
            (self.tables.blocks[node.site as usize].options[bit as usize], site.map(|_| nodes))
        })
    }

    /// Goes through the leaves below `root`, to which the options `first` lead.
    pub fn search(
        &self,
        root: Node<W>,
        first: &[u32],
        budget: &Budget,
        mut leaves: Leaves,
    ) -> Result<bool, Limit> {
        let (mut depth, mut ends, mut meter) = (0, Vec::new(), budget.meter(1 << 15));
        let mut batches = vec![Batch::new()];
        (batches[0].nodes[0], batches[0].live[0], batches[0].len) = (root, 0, 1);
        loop {
            batches.resize_with(batches.len().max(depth + 2), Batch::new);
            let [from, to] = &mut batches[depth..depth + 2] else { return Ok(true) };
            meter.add(self.extend(budget.tuning.level, from, to, &mut ends))?;
            for (parent, bit) in ends.drain(..) {
                if !leaves.take(|| [first, &self.options(&batches[..=depth], parent, bit)].concat())
                {
                    return Ok(false);
                }
            }
            let Some(deepest) = (0..depth + 2).rfind(|&depth| batches[depth].len > 0) else {
                return Ok(true);
            };
            depth = deepest;
        }
    }

    /// A batch stays as it is until all below it are done, so the way back can be followed.
    fn options(&self, batches: &[Batch<W>], mut index: u16, mut bit: u8) -> Vec<u32> {
        let step = |batch: &Batch<W>| {
            let node = &batch.nodes[usize::from(index)];
            let option = self.tables.blocks[node.site as usize].options[usize::from(bit)];
            (index, bit) = (node.parent, node.bit);
            option
        };
        batches.iter().rev().map(step).collect()
    }

    fn extend(
        &self,
        level: Level,
        from: &mut Batch<W>,
        to: &mut Batch<W>,
        ends: &mut Vec<(u16, u8)>,
    ) -> u64 {
        if W == 1 && (self.tables.bytes, self.tables.depth) == (FEW_BYTES, 1) {
            dispatch!(level, _ => {
                let reader = Reader { bytes: FEW_BYTES, depth: 1, ..self.reader() };
                self.extend_within(reader, from, to, ends)
            })
        } else {
            dispatch!(level, _ => self.extend_within(self.reader(), from, to, ends))
        }
    }

    /// Tries an option on each live node of `from`, again and again, until `to` is well filled.
    /// Notes the solutions in `ends`, and returns the number of tries.
    #[inline(always)]
    fn extend_within(
        &self,
        reader: Reader<W>,
        from: &mut Batch<W>,
        to: &mut Batch<W>,
        ends: &mut Vec<(u16, u8)>,
    ) -> u64 {
        let (mut added, mut tried) = (0, [0; RUN]);
        while from.len > 0 && added + RUN <= BATCH {
            let run = from.len.min(RUN / reader.depth);
            from.len -= run;
            tried.copy_from_slice(&from.live[from.len..][..RUN]);
            // What lives is noted in registers, so that no store waits for the look-ups.
            let (mut parents, mut children, base) = (0u64, 0u64, added);
            let (sources, targets) = (&mut *from.nodes, &mut *to.nodes);
            for (at, &parent) in tried[..run].iter().enumerate() {
                let node = &mut sources[usize::from(parent) % BATCH];
                let (bit, rest) =
                    (node.fits.trailing_zeros(), node.fits & node.fits.wrapping_sub(1));
                node.fits = rest;
                parents |= u64::from(rest != 0) << at;
                let (site, window, key) = reader.child(node, bit);
                let Some(first) = site else {
                    self.note_end(key, (parent, bit as u8), ends);
                    continue;
                };
                for site in first..first + reader.depth {
                    let fits = reader.fits(site, window, &key);
                    targets[added % BATCH] =
                        Node { window, key, fits, site: site as u32, parent, bit: bit as u8 };
                    children |= u64::from(fits != 0) << (added - base);
                    added += 1;
                }
            }
            from.revive(parents, |at| tried[at]);
            to.revive(children, |at| (base + at) as u16);
        }
        (added / reader.depth) as u64
    }

    #[cold]
    fn note_end(&self, key: Words<W>, end: (u16, u8), ends: &mut Vec<(u16, u8)>) {
        ends.extend(self.tables.floors.iter().all(|floor| floor.holds(&key)).then_some(end));
    }
}

impl<const W: usize> Batch<W> {
    /// The most blocks of a position for which a batch has room.
    pub const MAX_DEPTH: usize = RUN;

    /// Adds to the live nodes the one that each bit of `lanes` stands for.
    #[inline(always)]
    fn revive(&mut self, mut lanes: u64, node: impl Fn(usize) -> u16) {
        let len = self.len + lanes.count_ones() as usize;
        for live in &mut self.live[self.len..len] {
            *live = node(lanes.trailing_zeros() as usize % RUN);
            lanes &= lanes.wrapping_sub(1);
        }
        self.len = len;
    }

    fn new() -> Self {
        Self { nodes: Box::new([Node::default(); BATCH]), live: Box::new([0; BATCH + RUN]), len: 0 }
    }
}
