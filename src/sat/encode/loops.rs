//! A single loop of links or borders.

use super::network::Network;
use super::{Encoded, Encoder};
use crate::board::Size;
use crate::model::{SegmentSet, Sort};
use crate::sat::formula::{Bit, Linear};

const FACES: &str = "the inside and the outside of a loop";

fn sum_of(bits: impl Iterator<Item = Bit>) -> Linear {
    let mut sum = Linear::default();
    bits.for_each(|bit| sum.add_bit(bit, 1));
    sum
}

impl<'a> Encoder<'a> {
    pub(super) fn is_loop(&mut self, sort: Sort, sides: &'a SegmentSet) -> Encoded<Bit> {
        let network = self.segments(sort, sides)?;
        let groups = sum_of(self.firsts(&network).into_iter());
        let mut parts = vec![self.equals(&groups, 1)?];
        for end in network.ends() {
            let has_two = self.equals(&sum_of(network.beside(end, &network.bits)), 2)?;
            parts.push(self.formula.or(!network.bits[end as usize], has_two));
        }
        Ok(self.formula.all(parts))
    }

    pub(super) fn require_loop(
        &mut self,
        guard: Bit,
        sort: Sort,
        sides: &'a SegmentSet,
    ) -> Encoded<()> {
        let network = self.segments(sort, sides)?;
        for end in network.ends() {
            self.pause()?;
            let segments = network.beside(end, &network.bits);
            let (is_on, count) = (network.bits[end as usize], network.next[end].len());
            for left_out in 0..count {
                let others =
                    segments.clone().enumerate().filter(|it| it.0 != left_out).map(|it| it.1);
                self.formula.clause(others.clone().chain([!is_on, !guard]));
                if count == 4 {
                    self.formula.clause(others.chain([guard]).map(|bit| !bit));
                }
            }
            if count == 3 {
                self.formula.clause(segments.chain([guard]).map(|bit| !bit));
            }
        }
        self.colour_faces(guard, &network)?;
        self.connect(guard, &network, true);
        Ok(())
    }

    /// A loop parts an inside from an outside. That follows from the rest, but only by counting
    /// crossings, which clause learning does badly.
    fn colour_faces(&mut self, guard: Bit, network: &Network) -> Encoded<()> {
        let Size { height, width } = self.model.size();
        let (rows, columns) = (2 * height as usize + 1, 2 * width as usize + 1);
        let mut lattice = vec![Bit::FALSE; rows * columns];
        for (&place, &bit) in network.places.iter().zip(&network.bits) {
            lattice[place as usize] = bit;
        }
        let (margin, mut faces) = (if network.sort == Sort::Links { 2 } else { 1 }, 0);
        for row in (margin..rows - margin).step_by(2) {
            for column in (margin..columns - margin).step_by(2) {
                self.pause()?;
                let at = row * columns + column;
                let sides = [
                    (at - 1, column > margin, at.wrapping_sub(2)),
                    (at - columns, row > margin, at.wrapping_sub(2 * columns)),
                ];
                let mut sides: Vec<_> = sides
                    .map(|(side, is_inner, face)| {
                        (lattice[side], if is_inner { lattice[face] } else { Bit::FALSE })
                    })
                    .into();
                sides.extend(
                    (column + 2 >= columns - margin).then(|| (lattice[at + 1], Bit::FALSE)),
                );
                sides.extend(
                    (row + 2 >= rows - margin).then(|| (lattice[at + columns], Bit::FALSE)),
                );
                let known = sides.iter().find_map(|&(side, other)| {
                    match (self.formula.fold(side), other) {
                        (side, Bit::FALSE) => Some(side),
                        (side @ (Bit::TRUE | Bit::FALSE), _) => Some(other.is(side == Bit::FALSE)),
                        _ => None,
                    }
                });
                let face = known.unwrap_or_else(|| self.formula.input());
                for (side, other) in sides {
                    for [a, b] in [[true, true], [true, false], [false, true], [false, false]] {
                        self.formula.clause([!guard, face.is(a), other.is(b), side.is(a != b)]);
                    }
                }
                (lattice[at], faces) = (face, faces + 1);
            }
        }
        self.note(FACES, faces, "faces");
        Ok(())
    }
}
