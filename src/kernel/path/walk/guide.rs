//! What is known of a board before it is walked, shared by every walk of it.

use super::super::course::Course;
use super::super::network::{Distance, Network};
use super::super::score::Score;
use super::super::spelling::Glyphs;
use crate::board::{Bits, Cell, CellSet};
use crate::model::Trie;
use crate::search::job::Job;
use crate::search::{Budget, Limit};

pub struct Guide<'a> {
    pub course: &'a Course<'a>,
    pub budget: &'a Budget<'a>,
    /// Each with the number of starts that it stands for.
    pub starts: Vec<(Cell, u32)>,
    pub letters: Option<(&'a Trie, &'a Glyphs)>,
    pub score: Option<Score>,
    /// Empty if they would tell nothing.
    pub distances: Vec<Distance>,
    /// The network, if the walk is to count each cell's free neighbours.
    pub links: Option<&'a Network>,
    /// The required cells that have fewer than two neighbours.
    pub leaves: Vec<Cell>,
    /// The least that entering each cell costs, if that is worth knowing, and any cell.
    pub tolls: Vec<u64>,
    pub least_toll: u64,
    /// Whether to look at what the piece can still reach.
    pub floods: bool,
    /// Whether to remember states whose ways on have been exhausted.
    pub remembers: bool,
    /// A bit for each cell, if those states include the trail; otherwise empty.
    pub bits: Vec<u128>,
    /// One of two colours that every move swaps, if the score is bounded.
    pub light: Option<CellSet>,
}

impl<'a> Guide<'a> {
    /// Beyond this, finding the symmetries costs more than it is likely to save.
    const SYMMETRIC_AREA: u32 = 1 << 12;

    /// There is a network only if paths avoid themselves and follow no trie.
    pub fn new<'j: 'a>(
        job: &mut Job<'j, '_>,
        course: &'a Course<'a>,
        network: Option<&'a Network>,
        glyphs: Option<&'a Glyphs>,
    ) -> Result<Self, Limit> {
        let Course { model, reading, demands } = course;
        let area = model.size().area();
        job.budget.reserve(if network.is_some() { 32 } else { 5 } * area as usize)?;
        let letters = reading.spelling.as_ref().map(|spelling| spelling.list.trie()).zip(glyphs);
        let lists = course.counts() && job.wants_routes();
        let folds = letters.is_none() && !lists && area <= Self::SYMMETRIC_AREA;
        let symmetries =
            if folds && demands.starts.count() > 1 { course.symmetries() } else { vec![] };
        let score = network.and_then(|_| Score::of(model, &demands.usable));
        let ends_anywhere = demands.ends == demands.usable;
        let distances = network.filter(|_| !ends_anywhere);
        let distances = distances.map(|network| network.distances(&demands.ends, job.budget));
        let single = network.filter(|_| !reading.slides);
        let links = single.filter(|_| !demands.required.is_empty() || score.is_some());
        let is_leaf = |&cell: &Cell| links.is_some_and(|links| links.neighbours(cell).len() < 2);
        let toll = |network: &Network, cell| network.inward[cell].iter().map(|edge| edge.1).min();
        let priced = single.filter(|_| course.minds_cost() && !demands.is_free());
        let tolls = priced.iter().flat_map(|network| (0..area).map(|cell| toll(network, cell)));
        let is_whole_state = model.logic.vars.is_empty() && model.logic.tracks.spelled.is_none();
        let transposes = is_whole_state && (course.minds_cost() || !course.counts());
        let mut bits = Vec::new();
        if transposes && network.is_some() && demands.usable.count() <= u128::BITS {
            bits.resize(area as usize, 0);
            demands.usable.cells().zip(0..).for_each(|(cell, at)| bits[cell as usize] = 1 << at);
        }
        let coloured = links.filter(|_| score.is_some());
        let guide = Self {
            course,
            budget: job.budget,
            starts: course.start_classes(&symmetries),
            letters,
            distances: distances.transpose()?.unwrap_or_default(),
            links,
            leaves: demands.required.cells().filter(is_leaf).collect(),
            least_toll: tolls.clone().flatten().min().unwrap_or(0),
            tolls: tolls.map(Option::unwrap_or_default).collect(),
            floods: network.is_some() && (!ends_anywhere || !demands.is_free() || score.is_some()),
            remembers: !bits.is_empty() || reading.forgetful && demands.is_free(),
            bits,
            light: coloured.and_then(|network| network.colouring(&demands.usable).1),
            score,
        };
        let methods = [
            (true, "depth-first walk"),
            (letters.is_some(), "trie"),
            (!symmetries.is_empty(), "symmetric starts"),
            (guide.score.is_some(), "score bound"),
            (!guide.distances.is_empty(), "distances to the goal"),
            (links.is_some(), "fewest onward moves first"),
            (guide.floods, "reachability cut"),
            (guide.remembers, "remembered dead ends"),
        ];
        methods.iter().filter(|method| method.0).for_each(|method| job.using(method.1));
        Ok(guide)
    }
}
