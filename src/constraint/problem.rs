//! A puzzle without moves as a bounded cover: choose *options* so that the weight that they bring
//! to each *item* lies within its bounds, and no two of them *conflict*.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::model::{FormId, Placement};
use crate::search::lists::Lists;

/// The form of an option that stands for leaving its cell free, and is no piece.
pub const HOLE: FormId = FormId::MAX;

/// A piece that a solution may have.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub piece: Placement,
    /// The first of its cells in a scan along the board's short side. Options of one rank overlap.
    pub rank: u32,
}

/// An option in an item's list, or an item in an option's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Entry {
    pub index: u32,
    pub weight: i32,
}

impl Entry {
    pub fn unit(index: u32) -> Self {
        Self { index, weight: 1 }
    }
}

/// Where an item comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The cell of this rank.
    Cell(u32),
    Supply,
    Rule,
    /// The number to be made greatest is this plus the item's weight. It is the last item.
    Score(i64),
}

#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub low: i64,
    pub high: i64,
    /// The weight with only the negative members, and with only the positive ones.
    pub span: (i64, i64),
    /// The greatest magnitude of a member's weight.
    pub heaviest: i64,
    pub role: Role,
}

impl Item {
    /// Whether every member has weight 1.
    pub fn counts(&self) -> bool {
        self.heaviest == 1 && self.span.0 == 0
    }

    pub fn is_score(&self) -> bool {
        matches!(self.role, Role::Score(_))
    }

    pub fn is_at_most_one(&self) -> bool {
        self.counts() && self.high == 1
    }

    pub fn is_exactly_one(&self) -> bool {
        self.is_at_most_one() && self.low == 1
    }
}

#[derive(Debug)]
pub struct Problem {
    pub options: Vec<Choice>,
    /// The pieces that every solution has beside its options.
    pub laid: Vec<Placement>,
    pub items: Vec<Item>,
    /// For each item, its options, in order.
    pub members: Lists<Entry>,
    /// For each option, its items, in order.
    pub entries: Lists<Entry>,
    pub conflicts: Lists<u32>,
}

/// What becomes of an option in a smaller problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Dropped,
    /// The options that it conflicts with must be dropped.
    Laid,
    /// It is chosen exactly when this option of the new problem is.
    Joins(u32),
}

impl Problem {
    pub fn option_ids(&self) -> std::ops::Range<u32> {
        0..self.options.len() as u32
    }

    /// The items, with their indices.
    pub fn each_item(&self) -> impl Iterator<Item = (u32, &Item)> + Clone {
        (0..).zip(&self.items)
    }

    /// The item that holds the score, and what is added to its weight.
    pub fn score(&self) -> Option<(u32, i64)> {
        let Role::Score(base) = self.items.last()?.role else { return None };
        Some((self.items.len() as u32 - 1, base))
    }

    /// What an option adds to the score.
    pub fn gain(&self, option: u32) -> i64 {
        let last = self.entries[option].last().zip(self.score());
        last.filter(|(entry, score)| entry.index == score.0).map_or(0, |last| last.0.weight.into())
    }

    /// The pieces of the solution that has these options.
    pub fn pieces(&self, chosen: &[u32]) -> Vec<Placement> {
        let chosen = chosen.iter().map(|&option| self.options[option as usize].piece);
        self.laid.iter().copied().chain(chosen).filter(|piece| piece.form != HOLE).collect()
    }

    /// The same options under only some of the items, and under the conflicts if `conflicts`.
    pub fn part(&self, keeps: impl Fn(u32, &Item) -> bool, conflicts: bool) -> Self {
        let mut draft = Draft::new(self.options.clone());
        draft.conflicts.extend(self.conflicts.pairs().filter(|_| conflicts));
        for (id, item) in self.each_item().filter(|&(id, item)| keeps(id, item)) {
            draft.bound(&mut self.members[id].to_vec(), item.low, item.high, item.role);
        }
        draft.finish().expect("the bounds were possible before")
    }

    /// Whether some options are a solution. `weights` is only a buffer.
    #[inline]
    pub fn admits(&self, chosen: &[u32], weights: &mut Vec<i64>) -> bool {
        weights.clear();
        weights.resize(self.items.len(), 0);
        for entry in chosen.iter().flat_map(|&option| &self.entries[option]) {
            weights[entry.index as usize] += i64::from(entry.weight);
        }
        let clashes = |&one: &u32| self.conflicts[one].iter().any(|other| chosen.contains(other));
        self.items.iter().zip(&*weights).all(|(item, sum)| (item.low..=item.high).contains(sum))
            && (self.conflicts.total() == 0 || !chosen.iter().any(clashes))
    }

    /// The problem over `options` that the fates of this one's options leave, unless it plainly
    /// has no solution.
    pub fn reduced(&self, options: Vec<Choice>, fates: &[Fate]) -> Option<Self> {
        let mut draft = Draft::new(options);
        let laid = self.options.iter().zip(fates).filter(|(_, fate)| **fate == Fate::Laid);
        draft.laid = self.laid.iter().copied().chain(laid.map(|(laid, _)| laid.piece)).collect();
        for (one, other) in self.conflicts.pairs().filter(|(one, other)| one < other) {
            if let (Fate::Joins(a), Fate::Joins(b)) = (fates[one as usize], fates[other as usize]) {
                draft.forbid(a, b);
            }
        }
        let mut members = Vec::new();
        for (id, item) in self.each_item() {
            let mut brought = 0;
            for member in &self.members[id] {
                match fates[member.index as usize] {
                    Fate::Dropped => {}
                    Fate::Laid => brought += i64::from(member.weight),
                    Fate::Joins(index) => members.push(Entry { index, ..*member }),
                }
            }
            let role = if let Role::Score(base) = item.role {
                Role::Score(base + brought)
            } else {
                item.role
            };
            draft.bound(&mut members, item.low - brought, item.high - brought, role);
        }
        draft.finish()
    }
}

/// A problem being written.
pub struct Draft {
    pub options: Vec<Choice>,
    laid: Vec<Placement>,
    items: Vec<Item>,
    members: Lists<Entry>,
    /// The items by their members, so that two bounds on one sum become one item.
    known: HashTable<(u64, u32)>,
    /// Each pair is there both ways round.
    pub conflicts: Vec<(u32, u32)>,
    possible: bool,
}

impl Draft {
    pub fn new(options: Vec<Choice>) -> Self {
        let (laid, items, known, conflicts) = Default::default();
        Self { options, laid, items, members: Lists::new(), known, conflicts, possible: true }
    }

    /// Notes that there is no solution.
    pub fn refute(&mut self) {
        self.possible = false;
    }

    /// No solution has both options. If they are the same, none has it.
    pub fn forbid(&mut self, one: u32, other: u32) {
        if one == other {
            self.bound(&mut vec![Entry::unit(one)], 0, 0, Role::Rule);
        } else {
            self.conflicts.extend([(one, other), (other, one)]);
        }
    }

    /// Bounds the weight of `members`, which may repeat options, and is left empty.
    pub fn bound(&mut self, members: &mut Vec<Entry>, low: i64, high: i64, role: Role) {
        add_up(members);
        let is_score = matches!(role, Role::Score(_));
        let (mut low, mut high) = (low.max(-i64::MAX), high.max(-i64::MAX));
        // Equal weights become 1, so that a count is known as one however it was worded.
        if let Some(&Entry { weight, .. }) = members.first().filter(|_| !is_score) {
            if members.iter().all(|member| member.weight < 0) {
                for member in &mut *members {
                    member.weight = -member.weight;
                }
                (low, high) = (-high, -low);
            }
            if members.iter().all(|member| member.weight == weight.abs()) {
                for member in &mut *members {
                    member.weight = 1;
                }
                let step = weight.abs().into();
                (low, high) = (-(-low).div_euclid(step), high.div_euclid(step));
            }
        }
        let (mut span, mut heaviest) = ((0, 0), 0);
        for weight in members.iter().map(|member| i64::from(member.weight)) {
            span = (span.0 + weight.min(0), span.1 + weight.max(0));
            heaviest = weight.abs().max(heaviest);
        }
        let item = Item { low: low.max(span.0), high: high.min(span.1), span, heaviest, role };
        if is_score || (item.low, item.high) != span {
            self.keep(item, members);
        }
        members.clear();
    }

    fn keep(&mut self, item: Item, members: &[Entry]) {
        let hash = FixedState::default().hash_one(members);
        let twin = self.known.find(hash, |&(_, id)| self.members[id] == *members);
        if let Some(&(_, id)) = twin.filter(|_| !item.is_score()) {
            let twin = &mut self.items[id as usize];
            (twin.low, twin.high) = (twin.low.max(item.low), twin.high.min(item.high));
        } else {
            self.known.insert_unique(hash, (hash, self.members.len()), |known| known.0);
            self.items.push(item);
            self.members.push(members);
        }
    }

    /// `None` if there is plainly no solution.
    pub fn finish(self) -> Option<Problem> {
        let Self { options, laid, items, members, mut conflicts, possible, .. } = self;
        if !possible || items.iter().any(|item| item.low > item.high) {
            return None;
        }
        conflicts.sort_unstable();
        conflicts.dedup();
        let conflicts = Lists::grouped(options.len(), &conflicts.iter().copied());
        let entry = |(index, member): (u32, Entry)| (member.index, Entry { index, ..member });
        let entries = Lists::grouped(options.len(), &members.pairs().map(entry));
        Some(Problem { options, laid, items, members, entries, conflicts })
    }
}

/// Leaves one entry for each option whose weights do not cancel, in order.
fn add_up(members: &mut Vec<Entry>) {
    members.sort_unstable_by_key(|member| member.index);
    members.dedup_by(|next, kept| {
        kept.weight += if next.index == kept.index { next.weight } else { 0 };
        next.index == kept.index
    });
    members.retain(|member| member.weight != 0);
}
