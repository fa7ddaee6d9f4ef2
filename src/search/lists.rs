//! Many short lists in one allocation.

use std::ops::Index;

use super::{Budget, Limit};

/// A list for each index from 0.
#[derive(Clone, Debug)]
pub struct Lists<T> {
    starts: Vec<u32>,
    all: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    pub fn new() -> Self {
        Self { starts: vec![0], all: Vec::new() }
    }

    /// `count` lists, from pairs of an index and an element. Each list keeps the pairs' order.
    pub fn grouped(count: usize, pairs: &(impl Iterator<Item = (u32, T)> + Clone)) -> Self {
        let mut starts = vec![0u32; count + 2];
        pairs.clone().for_each(|(index, _)| starts[index as usize + 2] += 1);
        for index in 2..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut all = vec![T::default(); starts[count + 1] as usize];
        pairs.clone().for_each(|(index, element)| {
            let next = &mut starts[index as usize + 1];
            all[*next as usize] = element;
            *next += 1;
        });
        starts.pop();
        Self { starts, all }
    }

    pub fn push(&mut self, list: &[T]) {
        self.all.extend_from_slice(list);
        self.starts.push(self.all.len() as u32);
    }

    /// As `push`, if there is room.
    pub fn try_push(&mut self, list: &[T], budget: &Budget) -> Result<(), Limit> {
        u32::try_from(self.all.len() + list.len()).map_err(|_| Limit::Memory)?;
        budget.grow(&mut self.all, list.len())?;
        budget.grow(&mut self.starts, 1)?;
        self.push(list);
        Ok(())
    }

    pub fn len(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// The elements of all the lists together.
    pub fn total(&self) -> usize {
        self.all.len()
    }

    /// Every element, with the index of its list.
    pub fn pairs(&self) -> impl Iterator<Item = (u32, T)> + Clone {
        (0..self.len()).flat_map(|index| self[index].iter().map(move |&element| (index, element)))
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, index: u32) -> &[T] {
        let index = index as usize;
        &self.all[self.starts[index] as usize..self.starts[index + 1] as usize]
    }
}
