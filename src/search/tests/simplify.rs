//! Each simplification acts where it should, keeps away where it would be wrong, and leaves the
//! answer that the plain engine gives.

use super::*;
use crate::board::{Board, Size};
use crate::task::{Change, Tasks};

const WALK: &str = "grid 3 by 3 piece p at (0, 0) move walk: p step right, down goal p == (2, 2)";
const SPELL: &str = "grid [[\"A\", \"B\"], [\"B\", \"A\"]] piece p anywhere move p step orthogonal \
    goal spelled == \"ABA\" find count";

/// What was simplified in a puzzle, on which the engines must agree.
fn changes(text: &str) -> Vec<(Change, String)> {
    assert!(assert_agrees(text, 100_000).is_some(), "{text}");
    solve(text, Choice::Best).stats.task.unwrap().changes.clone()
}

#[test]
fn each_simplification_acts() {
    use Change::*;
    assert_eq!(changes(WALK), []);
    for (more, change, statement) in [
        ("var v = false find count", ConstantVar, "var v"),
        ("var v = p prune v meets near(p) - (0, 0)", ConstantVar, "var v"),
        ("var v = true move p step up when v set v = true", ConstantVar, "var v"),
        ("var v = false move flip: stay set v = not v", Irrelevant, "move flip"),
        ("var v in 0..2 = 0 move p step up set v = (v + 1) % 3", Irrelevant, "var v"),
        ("var v = none move p step up set v = trail", Irrelevant, "trail"),
        ("piece spare at each none", EmptyKind, "piece spare"),
        ("piece spare anywhere times 0", EmptySupply, "piece spare"),
        ("piece rock at (1, 1) goal count(trail) == 6 find all", IdleKind, "piece rock"),
        ("piece rock at (1, 1) move roll: rock step (0, 3)", IdleKind, "piece rock"),
        ("move far: p step (0, 3), (0, 2)", DeadTransitions, "move far"),
        ("piece q at each (1, 1) move hop: [q q _] -> [_ _ q]", DeadMove, "move hop"),
        ("var v in 0..1 = 0 move stay set v = 1 goal v == 1 goal v > 1", Irrelevant, "var v"),
        ("wall (1, 1) move hop: p jump walls", DeadMove, "move hop"),
        ("var v in 0..1 = 0 move over: p step up set v = v + 2", DeadMove, "move over"),
        ("move back: p step up when count(near(to)) < 5", Decided, "move back"),
        ("move back: p step up cost count(to)", Decided, "move back"),
        ("move back: p step up when from != to", Decided, "move back"),
        ("wall (1, 1) prune roomy: count(free) > 7", DeadPrune, "prune roomy"),
        ("piece q at each row(1) move eat: [q q] -> [_ q] when count(q) > 0", Decided, "move eat"),
        ("goal count(p) == 1", Decided, "goal count(p) == 1"),
        ("wall '#' prune inside: p meets walls", DeadPrune, "prune inside"),
        ("prune loose: count(trail) > 6 prune count(trail) > 5", DeadPrune, "prune loose"),
        ("move again: p step right, down find count", Duplicate, "move again"),
        ("prune revisit prune again: revisit", Duplicate, "prune again"),
        ("prune either: (revisit or p meets (0, 0))", Split, "prune either"),
        ("prune p meets (0, 2) prune last: p == (2, 0) find count", Masked, "prune last"),
        ("move back: p step up when to != (0, 1) and not to meets (1, 1)", Masked, "move back"),
    ] {
        let changes = changes(&format!("{WALK} {more}"));
        assert!(changes.contains(&(change, statement.to_owned())), "{more}: {changes:?}");
    }
}

#[test]
fn a_word_bounds_the_length_of_spelled() {
    for prefix in ["", "prune not prefix(spelled, \"ABA\")"] {
        let drops = |most| {
            let changes =
                changes(&format!("{SPELL} prune long: length(spelled) > {most} {prefix}"));
            changes.contains(&(Change::DeadPrune, "prune long".to_owned()))
        };
        assert!(drops(3) && !drops(2), "{prefix}");
    }
}

#[test]
fn what_only_seems_needless_stays() {
    for more in [
        "var v = false move stay set v = not v find count",
        "var v in 0..1 = 0 move p step diagonal set v = v + 1",
        "var v in 0..0 = count(p & edge & near(p) | p)",
        "piece rock at (1, 1) move pick (1, 1) | (0, 1) prune revisit find count",
        "prune p meets (0, 1) prune to meets (0, 0)",
    ] {
        let mut changes = changes(&format!("{WALK} {more}"));
        changes.retain(|change| change.0 != Change::Decided);
        assert_eq!(changes, [], "{more}");
    }
    let mirrored =
        "grid 1 by 4 wall (0, 0) piece rock at (0, 3) piece p anywhere find count up to symmetry";
    assert_eq!(changes(mirrored), []);
}

#[test]
fn boards_share_a_task_only_where_they_agree_on_what_it_assumed() {
    let rules = rules(
        "grid 1 by 5 wall '#' piece p at each 'p' piece rock at each 'r' move p step horizontal \
         when count(p) < 2 goal p meets (0, 3) and count(rock) < 2",
    );
    let (mut compiler, mut tasks) = (Compiler::new(&rules, &rules.own, &[]), Tasks::default());
    let (mut solver, mut ids) = (Solver::new(Choice::Best), Vec::new());
    for row in ["p...r", "p.r..", "pp..r", "rp..r", "rp...", "p#..r"] {
        let board = Board::from_ascii(Size { height: 1, width: 5 }, row.into());
        let model = compiler.compile(&board).unwrap();
        let [best, plain] = [&mut solver, &mut Solver::new(Choice::Plain)]
            .map(|solver| search(&model, solver, u64::MAX, false).unwrap().0.verdict);
        assert_eq!(best, plain, "{row}");
        ids.push(tasks.of(&model).model.mechanics.id);
    }
    let is_as_first: Vec<bool> = ids.iter().map(|&id| id == ids[0]).collect();
    assert_eq!(is_as_first, [true, true, false, false, true, true]);
}

#[test]
fn a_solution_shows_what_was_dropped() {
    let text = "grid 1 by 4 piece rock at (0, 0) piece p at (0, 1) var odd = false \
        move stay cost 0 set odd = not odd move p step right set odd = not odd goal p == (0, 3)";
    let found = with_model(text, |model| search(model, &mut Solver::new(Choice::Best), !0, false));
    let (outcome, solutions) = found.unwrap().unwrap();
    assert_eq!(outcome.stats.task.unwrap().changes.len(), 3);
    assert_eq!(solutions[0].start.pieces.len(), 2);
    let steps: Vec<_> =
        solutions[0].steps.iter().map(|step| (step.played.rule, step.set[0].clone())).collect();
    assert_eq!(steps, [true, false].map(|odd| (1, crate::model::Value::Truth(odd))));
}

#[test]
fn the_explanation_names_the_statements() {
    let text = format!("{WALK} var v = false move warp: p wander diagonal");
    let mut stats = solve(&text, Choice::Best).stats;
    stats.methods.push("dead cells");
    stats.counts.push(("dead cells", 12, "moves dropped"));
    let reason = crate::search::Reason { why: "it jumps", rule: Some("move warp".into()) };
    stats.passed_over.push(("parity", reason));
    let explanation = crate::report::explanation(&stats);
    for line in [
        "simplified: folded, as it never changes: `var v`",
        "  using dead cells: 12 moves dropped",
        "  not using parity, because it jumps (`move warp`)",
        "  constraint declined, because it does not support steps (`move walk`)",
        "  path declined, because it does not support wanders (`move warp`)",
    ] {
        assert!(explanation.lines().any(|shown| shown == line), "{line}\n{explanation}");
    }
}
