//! Set algebra in normal form: constants are gathered into one mask, and differences move outwards.

use super::{Folder, Lowering, Result};
use crate::board::Bits;
use crate::model::{Cells, FixedId};

impl Lowering<'_> {
    pub(super) fn walls(&mut self) -> Result<FixedId> {
        if let Some(walls) = self.walls {
            return Ok(walls);
        }
        let parts = self.rules.walls.iter().map(|wall| self.cells(wall));
        let parts = parts.collect::<Result<_>>()?;
        let Cells::Fixed(walls) = self.union(parts) else { unreachable!("walls are constant") };
        Ok(*self.walls.insert(walls))
    }

    /// `board`: every cell but the walls.
    pub(super) fn ground(&mut self) -> Result<Cells> {
        let walls = self.walls()?;
        Ok(self.complement(walls))
    }
}

impl Folder<'_> {
    pub fn complement(&mut self, set: FixedId) -> Cells {
        let all = self.everywhere();
        if self.is_none(&Cells::Fixed(set)) {
            return all;
        }
        self.settle(Cells::Minus(all.into(), Cells::Fixed(set).into()))
    }

    /// The number of cells in a set that is the same on every board.
    fn steady_count(&self, cells: &Cells) -> Option<u32> {
        let Cells::Fixed(id) = cells else { return None };
        self.pool.steady(*id).map(Bits::count)
    }

    pub(super) fn is_none(&self, cells: &Cells) -> bool {
        matches!(cells, Cells::Fixed(id) if self.pool.steady(*id).is_some_and(Bits::is_empty))
    }

    /// Joins the parts, the fixed ones first into a mask; one of `neutral` cells is left out.
    fn gather(&mut self, parts: Vec<Cells>, join: fn(Vec<Cells>) -> Cells, neutral: u32) -> Cells {
        let (mut fixed, mut changing): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|part| matches!(part, Cells::Fixed(_)));
        let mut spare = None;
        fixed.retain(|part| {
            let is_neutral = self.steady_count(part) == Some(neutral);
            spare = Some(part.clone());
            !is_neutral
        });
        changing.extend(if fixed.len() > 1 { Some(self.settle(join(fixed))) } else { fixed.pop() });
        match changing.len() {
            0 => spare.unwrap_or_else(|| self.none()),
            1 => changing.swap_remove(0),
            _ => join(changing),
        }
    }

    pub fn union(&mut self, parts: Vec<Cells>) -> Cells {
        let (mut flat, mut kinds) = (Vec::new(), Vec::new());
        let inner = |part| if let Cells::Union(inner) = part { inner } else { vec![part] };
        for part in parts.into_iter().flat_map(inner) {
            match part {
                Cells::Kinds(range) => kinds.push(range),
                _ => flat.push(part),
            }
        }
        kinds.retain(|range| !range.is_empty());
        kinds.sort_unstable_by_key(|range| range.start);
        kinds.dedup_by(|next, run| {
            let joins = next.start <= run.end;
            run.end = if joins { run.end.max(next.end) } else { run.end };
            joins
        });
        flat.extend(kinds.into_iter().map(Cells::Kinds));
        self.gather(flat, Cells::Union, 0)
    }

    pub(super) fn xor(&mut self, parts: Vec<Cells>) -> Cells {
        let inner = |part| if let Cells::Xor(inner) = part { inner } else { vec![part] };
        self.gather(parts.into_iter().flat_map(inner).collect(), Cells::Xor, 0)
    }

    pub fn intersection(&mut self, parts: Vec<Cells>) -> Cells {
        self.filter(parts, Vec::new())
    }

    pub fn minus(&mut self, kept: Cells, removed: Cells) -> Cells {
        self.filter(vec![kept], vec![removed])
    }

    /// The first less all the others.
    pub(super) fn difference(&mut self, mut parts: Vec<Cells>) -> Cells {
        self.filter(vec![parts.remove(0)], parts)
    }

    /// The cells that are in all of `required`, which is not empty, and none of `excluded`.
    pub(super) fn filter(&mut self, mut required: Vec<Cells>, mut excluded: Vec<Cells>) -> Cells {
        if required.iter().any(|part| self.is_none(part)) {
            return self.none();
        }
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        while let Some(part) = required.pop() {
            match part {
                Cells::Intersection(inner) => required.extend(inner),
                Cells::Minus(kept, removed) => {
                    required.push(*kept);
                    excluded.push(*removed);
                }
                _ => inside.push(part),
            }
        }
        inside.reverse();
        let excluded = self.union(excluded);
        for part in if let Cells::Union(parts) = excluded { parts } else { vec![excluded] } {
            match part {
                _ if self.is_none(&part) => {}
                Cells::Fixed(id) => inside.push(self.complement(id)),
                _ => outside.push(part),
            }
        }
        let kept = self.gather(inside, Cells::Intersection, self.board.size().area());
        let mask =
            if let Cells::Intersection(parts) = &kept { &parts[parts.len() - 1] } else { &kept };
        if self.is_none(mask) {
            self.none()
        } else if outside.is_empty() {
            kept
        } else {
            Cells::Minus(kept.into(), self.union(outside).into())
        }
    }
}
