//! The games: a solver for each, with the generator of its boards.

mod a_star;
mod amphipods;
mod blizzard;
mod crucible;
mod daleks;
mod fences;
mod fish_fillets;
mod flood_it;
mod game;
mod hike;
mod loopover;
mod numbers;
mod ricochet;
mod robo_rally;
mod roller_splat;
mod row_push;
mod same_game;
mod search;
mod theseus;
mod tilt;
mod twenty_forty_eight;
mod vault;
mod vexed;
mod water_sort;

use crate::input::{Options, Result, read};
use game::{Entry, entry};

const GAMES: &[Entry] = &[
    entry::<vexed::Vexed>("vexed"),
    entry::<tilt::Tilt>("tilt"),
    entry::<twenty_forty_eight::TwentyFortyEight>("2048"),
    entry::<theseus::Theseus>("theseus"),
    entry::<ricochet::Ricochet>("ricochet"),
    entry::<row_push::RowPush>("row-push"),
    entry::<flood_it::FloodIt>("flood-it"),
    entry::<water_sort::WaterSort>("water-sort"),
    entry::<loopover::Loopover>("loopover"),
    entry::<vault::Vault>("vault"),
    entry::<hike::Hike>("hike"),
    entry::<crucible::Crucible>("crucible"),
    entry::<blizzard::Blizzard>("blizzard"),
    entry::<amphipods::Amphipods>("amphipods"),
    entry::<same_game::SameGame>("same-game"),
    entry::<fish_fillets::FishFillets>("fish-fillets"),
    entry::<daleks::Daleks>("daleks"),
    entry::<roller_splat::RollerSplat>("roller-splat"),
    entry::<robo_rally::RoboRally>("robo-rally"),
];

pub fn usage() -> String {
    let names: Vec<&str> = GAMES.iter().map(|game| game.name).collect();
    let forms = "       baseline GAME FILE [PARAM=N ...]
       baseline make GAME seed=N count=N min_answer=N min_work=N max_work=N [OPTION=N ...]";
    format!("{forms}\ngames: {}", names.join(" "))
}

/// Nothing if the arguments name no game.
pub fn run(args: &[&str]) -> Option<Result<()>> {
    let find = |name: &str| GAMES.iter().find(|game| game.name == name);
    match *args {
        ["make", name, ref rest @ ..] => find(name).map(|game| (game.make)(&Options::parse(rest)?)),
        [name, file, ref rest @ ..] => {
            find(name).map(|game| (game.solve)(&read(file)?, &Options::parse(rest)?))
        }
        _ => None,
    }
}
