//! Random games with effects: the engines agree, and the parts of the model bear each other out.

use fastrand::Rng;

use super::games::{FEW_STATES, random_effect, random_game, reachable};
use super::{assert_agrees, seeds, with_model};
use crate::board::Topology;
use crate::model::{Automorphism, Logic, Model, Position, Refusal, State, Symmetries, Truth};
use crate::search::Step;
use crate::search::replay::{Effects, Hop, Route, replay};
use crate::task::population::Population;

fn games(usual: u64) -> impl Iterator<Item = String> {
    let topologies = [Topology::Plain, Topology::Fenced, Topology::Plain, Topology::Wrapped];
    let game =
        move |seed| random_game(&mut Rng::with_seed(seed), topologies[seed as usize % 4], true);
    seeds(usual).map(game)
}

#[test]
fn effects_agree_with_the_plain_engine() {
    let compared: Vec<_> = games(100).map(|text| assert_agrees(&text, 600)).collect();
    assert!(2 * compared.iter().flatten().count() > compared.len());
}

#[test]
fn the_games_use_every_form_and_have_states() {
    let (mut all, mut large, mut acting, mut refusals) = (Vec::new(), 0, 0, Vec::new());
    for text in games(120) {
        with_model(&text, |model| {
            let (states, mut position) = (reachable(model, FEW_STATES), Position::new(model));
            let mut acts = false;
            for state in states.iter().take(FEW_STATES) {
                position.load(state);
                let moves = position.successors(|_, refusal| refusals.push(refusal));
                acts |= moves.iter().any(|(played, _)| !played.consequences.is_empty());
            }
            large += usize::from(states.len() >= FEW_STATES);
            acting += usize::from(acts);
        });
        all.push(text);
    }
    assert!(10 * large >= 9 * all.len(), "only {large} have more than a few states");
    assert!(3 * acting >= 2 * all.len(), "effects act in only {acting}");
    for refusal in [Refusal::Cancelled, Refusal::Endless, Refusal::OutOfRange(0)] {
        assert!(refusals.contains(&refusal), "no move is {refusal:?}");
    }
    let forms = "after ; repeat  { ; repeat 2 ; else every ; then prune ; then set ; every b jump ; \
        toward facing ; toward d ; every [t] ; t[k + 1] ; arrow[e] step e ; if k != n ; lengthwise ; \
        moved ; trail ; entered ; ahead ; for s in ; from meets s ; [w w] ; anywhere ; wander ; pick";
    for form in forms.split(" ; ") {
        assert!(all.iter().any(|text| text.contains(form)), "no game has `{form}`");
    }
}

#[test]
fn moves_with_effects_are_told_replayed_and_taken_back() {
    for text in games(80) {
        with_model(&text, |model| {
            let (mut position, population) = (Position::new(model), Population::of(model));
            for state in reachable(model, 6).iter().take(6) {
                position.load(state);
                let moves = position.successors(|_, _| {});
                assert_eq!(position.state(), *state, "{text}");
                for (played, after) in moves.into_iter().take(6) {
                    assert!(admits(model, &population, &after), "{after:?}\n{text}");
                    let step = Step::to(model, played, &after);
                    assert_leads_to(model, state, &step, &after, &text);
                    assert_replays(model, state, &step, &after, &text);
                }
            }
        });
    }
}

fn admits(model: &Model, population: &Population, state: &State) -> bool {
    let count = |form| state.pieces.iter().filter(|piece| piece.form == form).count() as u32;
    population.admits(model, &state.pieces)
        && population.forms.iter().zip(0..).all(|(range, form)| range.contains(&count(form)))
}

/// The net change and the final values are all that differs.
fn assert_leads_to(model: &Model, before: &State, step: &Step, after: &State, text: &str) {
    let [removed, added] = step.played.net_change();
    assert!(removed.iter().all(|piece| before.pieces.contains(piece)), "{text}");
    let staying = before.pieces.iter().filter(|piece| !removed.contains(piece));
    let mut pieces: Vec<_> = staying.chain(&added).copied().collect();
    pieces.sort_unstable();
    assert_eq!(pieces[..], after.pieces[..], "{text}");
    let mut values: Vec<_> = model.logic.vars.iter().map(|var| before.vars.get(var.slot)).collect();
    for (var, value) in step.final_values(model) {
        values[var] = value;
    }
    assert!(model.logic.vars.iter().map(|var| after.vars.get(var.slot)).eq(values), "{text}");
}

/// With and without the hints that name the move.
fn assert_replays(model: &Model, before: &State, step: &Step, after: &State, text: &str) {
    let (resumed, goal) = (Some(before.clone()), Truth::Constant(true));
    let logic = Logic { resumed, goal, supplies: Vec::new(), ..model.logic.clone() };
    let model = Model { logic: &logic, pieces: &before.pieces, ..*model };
    let hinted = Hop::of(&step.played, after);
    let (vars, trail) = (Some(after.vars.clone()), Some(after.trail.clone()));
    let effects = Some(Effects { vars, trail, ..Effects::default() }.into());
    for hop in [hinted, Hop { effects, ..Hop::between(&before.pieces, &after.pieces) }] {
        let route = Route::new(before.pieces.to_vec(), vec![hop]);
        let solution = replay(&model, route).unwrap_or_else(|fault| panic!("{fault}\n{text}"));
        assert_eq!(solution.cost, step.played.cost, "{text}");
        assert_leads_to(&model, before, &solution.steps[0], after, text);
    }
}

/// Asserts that each symmetry maps moves to moves, and says how many there are.
pub fn assert_symmetries_hold(text: &str) -> usize {
    let image = |map: &Automorphism, state: &State| {
        let mut image = state.clone();
        image.pieces.iter_mut().for_each(|piece| *piece = map.placement(*piece));
        image.pieces.sort_unstable();
        image.vars.sets.iter_mut().chain([&mut image.trail]).for_each(|set| *set = map.cells(set));
        image
    };
    let count = with_model(text, |model| {
        let (maps, mut position) = (Symmetries::of(model).0, Position::new(model));
        let mut moves = |state: &State| {
            position.load(state);
            let moves = position.successors(|_, _| {}).into_iter();
            moves.map(|(played, after)| (after, played.cost)).collect::<hashbrown::HashSet<_>>()
        };
        for map in &maps[1..] {
            for state in reachable(model, 3).iter().take(3) {
                let turned = moves(state).into_iter().map(|(it, cost)| (image(map, &it), cost));
                assert_eq!(moves(&image(map, state)), turned.collect(), "{:?}\n{text}", map.by);
            }
        }
        maps.len()
    });
    count.expect("the puzzle compiles")
}

#[test]
fn symmetries_that_are_proved_of_effects_hold() {
    let (mut all, mut symmetric) = (0, 0);
    for seed in seeds(120) {
        let topology = [Topology::Plain, Topology::Wrapped][seed as usize % 2];
        let text = random_effect(&mut Rng::with_seed(seed), topology);
        if with_model(&text, |_| ()).is_some() {
            all += 1;
            symmetric += usize::from(assert_symmetries_hold(&text) > 1);
        }
    }
    assert!(4 * symmetric > all, "only {symmetric} of {all} are symmetric");
    let base = "grid \"\"\"\nbbb\n.b.\nb.b\n\"\"\" piece b at each 'b' goal b == none";
    for (rules, count) in [
        ("move go for d in orthogonal: repeat { every b step d }", 8),
        ("move go for d in orthogonal: every [b b] -> [_ b] toward d", 8),
        ("move b step horizontal after repeat { every b step down }", 2),
        // Left comes before right, and the first free cell is chosen in reading order.
        ("move b step vertical after every b step horizontal", 2),
        ("move b step orthogonal after every b jump edge", 1),
        ("move go for d in orthogonal: every [b / b] -> [_ / b] toward d", 1),
        ("var facing = up move b step facing move turn: set facing = cw(facing)", 1),
    ] {
        assert_eq!(assert_symmetries_hold(&format!("{base} {rules}")), count, "{rules}");
    }
}
