//! How the items of a family and the bindings of a move are shown.

use super::{List, Lowered, Lowering};
use crate::board::{Bits, Direction};
use crate::model::{Cells, FixedId, Number, Term, Text, Truth, VarSlot};

/// A longer list is shown by its place among the others.
const LONGEST_SHOWN: usize = 16;

impl Lowering<'_> {
    /// A pinned item of a family's list, as it is shown between the brackets.
    pub(super) fn item_name(&self, item: &Term, is_direction: bool) -> String {
        match item {
            Term::Number(Number::Constant(value)) if is_direction => {
                Direction::ALL[*value as usize].to_string()
            }
            Term::Number(Number::Constant(value)) => value.to_string(),
            Term::Truth(Truth::Constant(holds)) => holds.to_string(),
            Term::Text(Text::Constant(text)) => text.to_string(),
            Term::Cells(Cells::Fixed(id)) if !self.pool.sets()[*id].is_empty() => {
                let cells = self.pool.sets()[*id].cells();
                let cells = cells.map(|cell| self.board.size().position(cell).to_string());
                cells.collect::<Vec<_>>().join(" | ")
            }
            _ => "none".to_owned(),
        }
    }

    /// An item of a `for`, unless it has no short name that holds in every state and on every board.
    pub(super) fn binding_name(&mut self, item: &Lowered, is_direction: bool) -> Option<String> {
        let var = |wanted: &dyn Fn(VarSlot) -> bool| {
            Some(self.rules.vars[self.vars.iter().position(|&slot| wanted(slot))?].name.clone())
        };
        match item {
            Lowered::One(Term::Cells(Cells::Fixed(id))) => self.set_name(*id),
            Lowered::One(term) if term.as_term().is_constant() => {
                Some(self.item_name(term, is_direction))
            }
            Lowered::One(Term::Cells(Cells::Kinds(kinds))) => {
                let at = self.families.iter().position(|it| it.kinds.contains(&kinds.start))?;
                let (family, name) = (&self.families[at], &self.rules.kinds[at].name);
                if family.kinds == *kinds {
                    return Some(name.clone());
                }
                let member = family.items.get_index(kinds.start - family.kinds.start)?;
                let member = self.item_name(member, family.of_directions);
                (kinds.len() == 1).then(|| format!("{name}[{member}]"))
            }
            Lowered::One(Term::Cells(Cells::Var(own))) => {
                var(&|slot| slot == VarSlot::Cells { index: *own })
            }
            Lowered::One(Term::Number(Number::Var(own)) | Term::Truth(Truth::Var(own))) => var(
                &|slot| matches!(slot, VarSlot::Number { index, .. } | VarSlot::Truth { index } if index == *own),
            ),
            Lowered::List(list) => self.list_name(list, is_direction),
            Lowered::One(_) | Lowered::Segments(_) => None,
        }
    }

    fn list_name(&mut self, list: &List, is_direction: bool) -> Option<String> {
        (!list.is_changing() && list.len() <= LONGEST_SHOWN).then_some(())?;
        let name = |index| {
            let item = self.entry(list, index).into();
            self.binding_name(&item, is_direction)
        };
        Some(format!("[{}]", (0..list.len()).map(name).collect::<Option<Vec<_>>>()?.join(", ")))
    }

    fn set_name(&self, id: FixedId) -> Option<String> {
        let Some(set) = self.pool.steady(id) else {
            let Some(Cells::Showing(test)) = self.pool.recipe(id) else { return None };
            return Some(test.to_string());
        };
        let (size, count) = (self.board.size(), set.count());
        let at = size.position(set.first().unwrap_or(0));
        if count > 1 && count == size.width && *set == size.row(at.row as u32) {
            Some(format!("row({})", at.row))
        } else if count > 1 && count == size.height && *set == size.column(at.column as u32) {
            Some(format!("column({})", at.column))
        } else {
            (count as usize <= LONGEST_SHOWN)
                .then(|| self.item_name(&Cells::Fixed(id).into(), false))
        }
    }
}
