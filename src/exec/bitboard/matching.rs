//! Where a stencil applies, and at which of those origins a condition holds.

use super::compiler::Compiler;
use super::frame::Frame;
use super::sets::{ALL, NONE, Set};
use super::stencil::Stencil;
use super::terms::{Name, Names};
use crate::board::Offset;
use crate::exec::arithmetic::Arithmetic;
use crate::exec::lower::displacement;
use crate::exec::program::Binary;
use crate::model::{Cells, Number, Reads, TermRef, Truth};

/// A condition is judged line by line if there are no more lines than this.
const MOST_LINES: u32 = 16;

impl Compiler<'_> {
    /// Joins the steps that differ only in which form of one layer they move.
    pub fn joined(&self, stencils: Vec<Stencil>) -> Vec<Stencil> {
        let mut joined: Vec<Stencil> = Vec::new();
        let layer = |stencil: &Stencil| {
            self.key.layers.iter().position(|it| it.code(stencil.takes[0].0[0]).is_some())
        };
        for stencil in stencils {
            let is_alike = |other: &&mut Stencil| {
                stencil.step.is_some()
                    && (other.step, &other.needs, layer(other))
                        == (stencil.step, &stencil.needs, layer(&stencil))
            };
            match joined.iter_mut().find(is_alike) {
                Some(other) => other.takes[0].0.extend(&stencil.takes[0].0),
                None => joined.push(stencil),
            }
        }
        joined
    }

    /// The origins from which all of some offsets lead into a set.
    pub fn wholly_in(&mut self, set: Set, offsets: &[Offset], origins: Set) -> Set {
        offsets.iter().fold(origins, |origins, &by| {
            let fits = self.displace(set, -by);
            self.sets.and(origins, fits)
        })
    }

    /// Of some origins from which all of some offsets stay within the frame, those from which none
    /// leads into a set.
    pub fn clear_of(&mut self, set: Set, offsets: &[Offset], origins: Set) -> Set {
        offsets.iter().fold(origins, |origins, &by| {
            let meets = self.displace_within(set, -by);
            self.sets.without(origins, meets)
        })
    }

    /// The origins at which the board allows a stencil, and the cells that it needs are clear.
    pub fn passable(&mut self, stencil: &Stencil, obstacles: Set) -> Set {
        let (floor, mut places) = (self.floor(), [&stencil.from[..], &stencil.needs].concat());
        let fits = self.wholly_in(floor, &[&stencil.to[..], &stencil.needs].concat(), ALL);
        let mut stopped = NONE;
        if let Some(by) = stencil.step {
            let crossings: Vec<Set> = stencil.from.iter().map(|&at| self.fenced(at, by)).collect();
            (stopped, places) = (self.sets.union(crossings), stencil.to.clone());
        }
        let parted = self.parted(&places);
        let stopped = self.sets.or(stopped, parted);
        let open = self.sets.without(fits, stopped);
        self.clear_of(obstacles, &stencil.needs, open)
    }

    /// The origins at which its pieces are there, and nothing is in its way.
    pub fn origins(&mut self, stencil: &Stencil) -> Set {
        let occupied = self.occupied();
        let open = self.passable(stencil, occupied);
        let there = stencil.takes.iter().fold(ALL, |origins, (forms, at)| {
            let anchors = self.anchors(forms);
            self.wholly_in(anchors, &[*at], origins)
        });
        self.sets.and(there, open)
    }

    fn lacking(&self, some: impl Iterator<Item = Offset>, others: &[Offset]) -> Vec<Offset> {
        some.filter(|&at| others.iter().all(|&other| self.shifts(other) != self.shifts(at)))
            .collect()
    }

    /// The unions of the names of the matches at some origins.
    pub fn names_at(&mut self, stencil: &Stencil, origins: Set) -> [Set; 4] {
        let entered = self.lacking(stencil.to.iter().copied(), &stencil.from);
        let [from, to, entered] =
            [&stencil.from, &stencil.to, &entered].map(|cells| self.cover(origins, cells));
        [from, to, entered, stencil.step.map_or(NONE, |by| self.ahead(origins, &stencil.to, by))]
    }

    /// The cells that one more step leads to from those at some offsets, less those.
    pub fn ahead(&mut self, origins: Set, cells: &[Offset], by: Offset) -> Set {
        self.lacking(cells.iter().map(|&at| at + by), cells).into_iter().fold(NONE, |all, at| {
            let fenced = self.fenced(at - by, by);
            let open = self.sets.without(origins, fenced);
            let onward = self.displace(open, at);
            self.sets.or(all, onward)
        })
    }

    /// A name that lies at these offsets from every origin.
    pub fn offsets_name(&mut self, offsets: &[Offset]) -> Name {
        let shifts: Vec<Offset> = offsets.iter().flat_map(|&by| self.shifts(by)).collect();
        let wraps = self.model.logic.wraps;
        Name::Offsets(
            shifts.into_iter().map(|by| (by, if wraps { self.on_grid(by) } else { ALL })).collect(),
        )
    }

    pub fn relative_names(&mut self, stencil: &Stencil) -> Names {
        let entered = self.lacking(stencil.to.iter().copied(), &stencil.from);
        let [from, to, entered] =
            [&stencil.from, &stencil.to, &entered].map(|cells| self.offsets_name(cells));
        Names([from, to, entered, Name::Unknown])
    }

    /// The origins of the matches of a stencil for which a condition holds.
    pub fn matches(&mut self, stencil: &Stencil, origins: Set, when: &Truth) -> Option<Set> {
        let relative = self.relative_names(stencil);
        self.filter(origins, when.conjuncts(), relative, &|this, origin| {
            this.names_at(stencil, origin)
        })
    }

    /// The cells of a set for which some conditions hold. They are judged for all at once, with
    /// the names `relative`, where that is possible and there may be many. Otherwise they are judged
    /// for each, with the names that `names_at` gives.
    pub fn filter(
        &mut self,
        mut origins: Set,
        conditions: &[Truth],
        relative: Names,
        names_at: &dyn Fn(&mut Self, Set) -> [Set; 4],
    ) -> Option<Set> {
        let is_few = self.sets.is_sparse(origins) || self.sets.most(origins) <= 1;
        let outer = std::mem::replace(&mut self.names, relative);
        let mut rest = Vec::new();
        for condition in conditions {
            let unfit = self.unfit;
            let is_apart = self.sets.is_sparse(origins) && self.is_relative(condition.reads());
            match if is_apart {
                None
            } else {
                self.holding(condition).or_else(|| (!is_few).then(|| self.by_lines(condition))?)
            } {
                Some(holding) => origins = self.sets.and(origins, holding),
                None => rest.push(condition),
            }
            self.unfit = unfit;
        }
        let kept = if rest.is_empty() {
            Some(origins)
        } else {
            self.gather(origins, |this, origin| {
                let only = this.sets.certain(origin);
                this.names = Names::of(names_at(this, only));
                let holds =
                    this.fold(Binary::And, &rest, |this, condition| this.truth(condition))?;
                Some(this.sets.gated(holds, origin))
            })
        };
        self.names = outer;
        kept
    }

    /// The origins for which a condition holds, if they can be found together.
    fn holding(&mut self, condition: &Truth) -> Option<Set> {
        if !self.is_relative(condition.reads()) {
            return self.truth(condition).map(|holds| self.sets.gated(holds, ALL));
        }
        let mut all = |parts: &[Truth], operation, neutral| {
            parts.iter().try_fold(neutral, |all, part| {
                self.holding(part).map(|part| self.sets.combine(operation, all, part))
            })
        };
        match condition {
            Truth::All(parts) => all(parts, Binary::And, ALL),
            Truth::Any(parts) => all(parts, Binary::Or, NONE),
            Truth::Not(inner) => self.holding(inner).map(|inner| self.sets.without(ALL, inner)),
            Truth::If(test, yes, no) => {
                let (test, yes, no) = (self.holding(test)?, self.holding(yes)?, self.holding(no)?);
                let (yes, no) = (self.sets.and(yes, test), self.sets.without(no, test));
                Some(self.sets.or(yes, no))
            }
            Truth::Within(Number::Count(cells), 1, i64::MAX) => self.meeting(cells),
            Truth::Within(Number::Count(cells), 0, 0) => self.missing(cells),
            _ => None,
        }
    }

    /// The origins for which a condition holds, if it reads nothing of a match but its column, or
    /// its row, so that it can be judged for a whole line at once.
    fn by_lines(&mut self, condition: &Truth) -> Option<Set> {
        let (relative, mut counts, mut places) = (self.names.clone(), [0; 3], [None; 4]);
        condition.as_term().walk(&mut |term| match term {
            TermRef::Number(number @ (Number::RowOf(name) | Number::ColumnOf(name))) => {
                if let Some(Name::Offsets(offsets)) = relative.get(name)
                    && let [(by, ALL)] = offsets[..]
                {
                    counts[usize::from(matches!(number, Number::ColumnOf(_)))] += 1;
                    Names::index(name).inspect(|&name| places[name] = Some(by));
                }
            }
            _ => counts[2] += usize::from(term.reads_itself().intersects(relative.relative())),
        });
        let (frame, are_columns) = (self.key.frame, counts[1] == counts[2]);
        let across = |at: Offset| if are_columns { at.column } else { at.row };
        let count = if are_columns { frame.size.width } else { frame.size.height };
        (count <= MOST_LINES && (are_columns || counts[0] == counts[2])).then_some(())?;
        self.names = Names(
            relative
                .0
                .clone()
                .map(|name| if let Name::Cells(_) = name { name } else { Name::Cells(NONE) }),
        );
        let holding = (0..count).try_fold(NONE, |all, line| {
            self.lines = places.map(|by| Some(across(frame.corner + by?) + line as i32));
            let cells = if are_columns { frame.size.column(line) } else { frame.size.row(line) };
            let (holds, cells) = (
                self.truth(condition)?,
                self.sets.constant(&Frame::whole(frame.size).copied(&cells, Offset::ZERO)),
            );
            let cells = self.sets.gated(holds, cells);
            Some(self.sets.or(all, cells))
        });
        (self.names, self.lines) = (relative, [None; 4]);
        holding
    }

    /// The origins for which a set has a cell.
    fn meeting(&mut self, cells: &Cells) -> Option<Set> {
        let each = self.support(cells)?.into_iter().map(|by| self.window(cells, by));
        let each = each.collect::<Option<Vec<_>>>()?;
        Some(self.sets.union(each))
    }

    /// The origins for which it has none.
    fn missing(&mut self, cells: &Cells) -> Option<Set> {
        if let Cells::Minus(kept, removed) = cells
            && let Some(Name::Offsets(offsets)) = self.names.get(removed)
            && let [(by, ALL)] = offsets[..]
            && !self.is_relative(kept.reads())
        {
            // Half of `from == X`: either X is empty, or it is that one cell.
            let ((whole, _), cell) = (self.at_home(kept)?, self.window(kept, by)?);
            let (any, first) = (self.sets.any(whole), self.sets.first(whole));
            let others = self.sets.without(whole, first);
            let has_others = self.sets.any(others);
            let only = self.sets.choose(has_others, NONE, cell);
            return Some(self.sets.choose(any, only, ALL));
        }
        if let Cells::Minus(kept, removed) = cells
            && let Some(Name::Offsets(offsets)) = self.names.get(kept)
            && let [(by, ALL)] = offsets[..]
        {
            return self.window(removed, by);
        }
        self.meeting(cells).map(|meeting| self.sets.without(ALL, meeting))
    }

    /// Offsets from the origin, among which are those of all the cells of a set.
    pub fn support(&self, cells: &Cells) -> Option<Vec<Offset>> {
        let mut offsets = match cells {
            Cells::Minus(kept, _) => self.support(kept)?,
            Cells::Intersection(parts) => {
                parts.iter().filter_map(|part| self.support(part)).min_by_key(Vec::len)?
            }
            Cells::Union(parts) | Cells::Xor(parts) => {
                parts.iter().map(|part| self.support(part)).collect::<Option<Vec<_>>>()?.concat()
            }
            Cells::If(_, yes, no) => [self.support(yes)?, self.support(no)?].concat(),
            _ if let Some((inner, steps)) = displacement(cells) => self
                .support(inner)?
                .into_iter()
                .flat_map(|at| steps.iter().map(move |&by| at + by))
                .collect(),
            _ if let Some(Name::Offsets(offsets)) = self.names.get(cells) => {
                offsets.iter().map(|it| it.0).collect()
            }
            _ => return None,
        };
        offsets.sort_unstable();
        offsets.dedup();
        (offsets.len() <= 64).then_some(offsets)
    }

    /// The pieces of some forms that might jump, by those of the conditions that read only `from`.
    pub fn jumpers(&mut self, forms: &[usize], when: &Truth) -> Option<Set> {
        let own: Vec<Truth> =
            when.conjuncts().iter().filter(|part| !reads_landing(part)).cloned().collect();
        let (anchors, from) = (self.anchors(forms), self.offsets_name(&[Offset::ZERO]));
        let relative = Names([from, Name::Unknown, Name::Unknown, Name::Unknown]);
        self.filter(anchors, &own, relative, &|_, from| [from, NONE, NONE, NONE])
    }

    /// Where one of those may jump to. It is no matter what this is for none.
    pub fn landings(&mut self, from: Set, targets: &Cells, when: &Truth) -> Option<Set> {
        let outer = self.names.clone();
        self.names.0[0] = Name::Cells(from);
        let targets = self.window(targets, Offset::ZERO);
        self.names = outer;
        let free = self.free();
        let (targets, to) = (self.sets.and(targets?, free), self.offsets_name(&[Offset::ZERO]));
        let own: Vec<Truth> =
            when.conjuncts().iter().filter(|part| reads_landing(part)).cloned().collect();
        let relative = Names([Name::Cells(from), to.clone(), to, Name::Cells(NONE)]);
        self.filter(targets, &own, relative, &|_, to| [from, to, to, NONE])
    }
}

fn reads_landing(condition: &Truth) -> bool {
    condition.reads().intersects(Reads::MOVE - Reads::FROM)
}
