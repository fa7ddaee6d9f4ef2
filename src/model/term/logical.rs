//! Conditions in normal form.

use super::{Cells, Number, Truth};

impl Truth {
    /// Conditions that all hold exactly when this one does.
    pub fn conjuncts(&self) -> &[Self] {
        match self {
            Self::All(all) => all,
            Self::Constant(true) => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The opposite condition.
    pub fn negated(self) -> Self {
        match self {
            Self::Constant(holds) => Self::Constant(!holds),
            Self::Not(inner) => *inner,
            Self::All(all) => Self::any(all.into_iter().map(Self::negated)),
            Self::Any(any) => Self::all(any.into_iter().map(Self::negated)),
            Self::Within(number, low, high) => {
                let below = low.checked_sub(1).map(|below| (i64::MIN, below));
                let above = high.checked_add(1).map(|above| (above, i64::MAX));
                let outside = below.into_iter().chain(above);
                Self::any(outside.map(|(low, high)| Self::within(number.clone(), low, high)))
            }
            other => Self::Not(Box::new(other)),
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(parts, false)
    }

    fn junction(parts: impl IntoIterator<Item = Self>, every: bool) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::Constant(holds) if holds == every => {}
                Self::Constant(_) => return part,
                Self::All(inner) if every => flat.extend(inner),
                Self::Any(inner) if !every => flat.extend(inner),
                _ => flat.push(part),
            }
        }
        match (flat.len(), every) {
            (0, _) => Self::Constant(every),
            (1, _) => flat.swap_remove(0),
            (_, true) => Self::All(flat),
            (_, false) => Self::Any(flat),
        }
    }

    /// `number` is from `low` to `high`, in normal form.
    pub fn within(number: Number, low: i64, high: i64) -> Self {
        let least = if matches!(number, Number::Count(_)) { 0 } else { i64::MIN };
        let low = low.max(least);
        let each = |parts: Vec<Cells>| {
            parts.into_iter().map(move |part| Self::within(Number::Count(part), low, high))
        };
        // A fixed part stays in its union: whether it is empty may differ from board to board.
        let splits = |parts: &[Cells]| !matches!(parts.last(), Some(Cells::Fixed(_)));
        match (number, low, high) {
            _ if low > high => Self::Constant(false),
            _ if (low, high) == (least, i64::MAX) => Self::Constant(true),
            (Number::Constant(value), ..) => Self::Constant((low..=high).contains(&value)),
            (Number::Count(Cells::Union(parts)), 0, 0) if splits(&parts) => Self::all(each(parts)),
            (Number::Count(Cells::Union(parts)), 1, i64::MAX) if splits(&parts) => {
                Self::any(each(parts))
            }
            (Number::Sum(ref parts), ..)
                if let [count @ Number::Count(_), Number::Constant(more)] = &parts[..] =>
            {
                let high = if high == i64::MAX { high } else { high.saturating_sub(*more) };
                Self::within(count.clone(), low.saturating_sub(*more), high)
            }
            (number, ..) => Self::Within(number, low, high),
        }
    }
}
