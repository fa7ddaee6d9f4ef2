//! Where a condition could hold for a match, in any state at all.
//!
//! Each set is bounded from both sides, knowing only the board and the match's own pieces.

use crate::board::Offset;
use crate::exec::bitboard::{ALL, Compiler, NONE, Name, Rank, Set, Stencil};
use crate::exec::displacement;
use crate::model::{Cells, Number, Truth};

pub struct Possible<'c, 'a> {
    compiler: &'c mut Compiler<'a>,
    /// The match, if the terms see one.
    stencil: Option<&'c Stencil>,
    /// A form that is taken to have no pieces but the match's.
    scarce: Option<Rank>,
    allowance: u32,
}

impl<'c, 'a> Possible<'c, 'a> {
    pub fn new(
        compiler: &'c mut Compiler<'a>,
        stencil: Option<&'c Stencil>,
        scarce: Option<Rank>,
    ) -> Self {
        compiler.names =
            stencil.map(|stencil| compiler.relative_names(stencil)).unwrap_or_default();
        Self { compiler, stencil, scarce, allowance: 1 << 12 }
    }

    /// Origins among which are all at which a condition can hold.
    pub fn origins(&mut self, condition: &Truth) -> Set {
        match condition {
            Truth::Constant(false) => NONE,
            Truth::All(parts) => parts.iter().fold(ALL, |all, part| {
                let own = self.origins(part);
                self.compiler.sets.and(all, own)
            }),
            Truth::Any(parts) => parts.iter().fold(NONE, |all, part| {
                let own = self.origins(part);
                self.compiler.sets.or(all, own)
            }),
            Truth::Within(Number::Count(cells), low, high) if *low > 0 || *high == 0 => {
                let Some(support) = self.compiler.support(cells) else { return ALL };
                let each: Vec<Set> =
                    support.into_iter().map(|by| self.bound(cells, by, *low > 0)).collect();
                let any = self.compiler.sets.union(each);
                if *low > 0 { any } else { self.compiler.sets.without(ALL, any) }
            }
            _ => ALL,
        }
    }

    /// The origins for which a set may have the cell at an offset, or else those for which it must.
    pub fn bound(&mut self, term: &Cells, by: Offset, is_upper: bool) -> Set {
        let unknown = if is_upper { ALL } else { NONE };
        // Steps within steps multiply the work.
        let Some(left) = self.allowance.checked_sub(1) else { return unknown };
        self.allowance = left;
        let mut each = |parts: &mut dyn Iterator<Item = (&Cells, Offset)>| {
            parts.map(|(part, by)| self.bound(part, by, is_upper)).collect::<Vec<Set>>()
        };
        match term {
            Cells::Fixed(id) => self.compiler.fixed(*id, by),
            Cells::Union(parts) => {
                let each = each(&mut parts.iter().map(|part| (part, by)));
                self.compiler.sets.union(each)
            }
            Cells::Intersection(parts) => {
                let each = each(&mut parts.iter().map(|part| (part, by)));
                each.into_iter().fold(ALL, |all, part| self.compiler.sets.and(all, part))
            }
            Cells::Minus(kept, removed) => {
                let (kept, removed) =
                    (self.bound(kept, by, is_upper), self.bound(removed, by, !is_upper));
                self.compiler.sets.without(kept, removed)
            }
            Cells::Kinds(kinds) => self.pieces(
                &self.compiler.forms.of_kinds(std::slice::from_ref(kinds)),
                by,
                is_upper,
            ),
            _ if let Some((inner, offsets)) = displacement(term) => {
                let each = each(&mut offsets.into_iter().map(|offset| (inner, by - offset)));
                let (all, on_grid) = (self.compiler.sets.union(each), self.compiler.on_grid(by));
                self.compiler.sets.and(all, on_grid)
            }
            Cells::Reach(from, through) => {
                self.spread(from, &Offset::ORTHOGONAL.map(|by| (by, &**through)), by, is_upper)
            }
            Cells::Spread(from, gates) => self.spread(
                from,
                &gates.iter().map(|(by, gate)| (*by, gate)).collect::<Vec<_>>(),
                by,
                is_upper,
            ),
            Cells::First(inner) if is_upper => self.bound(inner, by, true),
            _ if let Some(Name::Offsets(offsets)) = self.compiler.names.get(term).cloned() => {
                self.compiler.sets.union(offsets.into_iter().filter(|it| it.0 == by).map(|it| it.1))
            }
            _ => unknown,
        }
    }

    fn pieces(&mut self, forms: &[Rank], by: Offset, is_upper: bool) -> Set {
        let (all, wraps) = (&self.compiler.forms.0, self.compiler.model.logic.wraps);
        let mut takes = self.stencil.iter().flat_map(|stencil| &stencil.takes);
        if let Some((own, _)) =
            takes.find(|(own, at)| all[own[0]].shape.at(*at).any(|cell| cell == by))
        {
            let count = own.iter().filter(|form| forms.contains(form)).count();
            return if count == own.len() || is_upper && count > 0 { ALL } else { NONE };
        } else if !is_upper || !wraps && forms.iter().all(|&form| Some(form) == self.scarce) {
            return NONE;
        }
        let (walls, on_grid) =
            (self.compiler.fixed(self.compiler.model.logic.walls, by), self.compiler.on_grid(by));
        self.compiler.sets.without(on_grid, walls)
    }

    /// A cell is reached if it is a first one, or a step leads into it from one that could be reached.
    fn spread(
        &mut self,
        from: &Cells,
        gates: &[(Offset, &Cells)],
        by: Offset,
        is_upper: bool,
    ) -> Set {
        let mut all = self.bound(from, by, is_upper);
        for &(step, gate) in gates.iter().filter(|_| is_upper) {
            let sources = gates.iter().map(|gate| gate.1).chain([from]);
            let sources: Vec<Set> =
                sources.map(|source| self.bound(source, by - step, true)).collect();
            let (sources, gate) = (self.compiler.sets.union(sources), self.bound(gate, by, true));
            let entered = self.compiler.sets.and(sources, gate);
            all = self.compiler.sets.or(all, entered);
        }
        all
    }
}
