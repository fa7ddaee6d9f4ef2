//! Draws and plays seeded random pencil puzzles.

use fastrand::Rng;

use super::{Figure, Flag, differences};
use crate::board::Offset;
use crate::model::{Compiler, Host, Model};
use crate::report::story::Stage;
use crate::report::text::figure::draw;
use crate::report::{Album, Game, Key, Look, strip};
use crate::search::tests::{Cap, one_of, rules, search};
use crate::search::{Choice, Solver};

/// Its clues, `7`, `123`, `語` and `k`, are in no answer and in no label.
fn random_puzzle(random: &mut Rng) -> String {
    let (height, width) = (random.usize(1..3), random.usize(1..4));
    let mut drawing = |glyphs: &str| {
        let mut row = || (0..width).map(|_| one_of(random, glyphs)).collect::<Vec<_>>();
        format!("{:?}", (0..height).map(|_| row()).collect::<Vec<_>>())
    };
    let (grid, room, sign) =
        (drawing(". ; . ; # ; 7 ; 語"), drawing("A ; B ; ."), drawing(". ; . ; k ; 123"));
    let mut text = format!("grid {grid} wall '#' layer room {room} layer sign {sign}\n");
    for name in ["a", "b"].iter().take(random.usize(1..3)) {
        let places = one_of(random, "board ; links(board) ; borders(board)");
        let range = one_of(random, "0..1 ; 0..1 ; 0..3 ; -1..1");
        text.extend(["mark ", name, " in ", range, " on ", places, "\n"]);
    }
    let more = "goal all r in regions(room): count(r) > 0 ; goal count(boxes(1, 2)) >= 0 ; \
        goal all c in cells(sign): ray(c, down) != c ; piece room2 shape rectangle anywhere ; \
        piece star anywhere ; goal [count(r) for r in rows] != [0]";
    text + one_of(random, more) + "\n" + one_of(random, "goal a != none ; ") + " find unique"
}

fn each_figure(mut visit: impl FnMut(&Model, Figure, &mut Rng, &str)) {
    for seed in 0..120 {
        let mut random = Rng::with_seed(seed);
        let text = random_puzzle(&mut random);
        let rules = rules(&text);
        let host = Host { rules: &rules, level: &rules.own, settings: &[] };
        let mut compiler = Compiler::new(host.rules, host.level, host.settings);
        let board = compiler.own_board().unwrap();
        let Ok(model) = compiler.compile(&board) else { continue };
        visit(&model, Figure::of(host, &model).unwrap(), &mut random, &text);
    }
}

#[test]
fn no_clue_is_hidden_by_an_answer_or_a_difference() {
    let mut pairs = 0;
    each_figure(|model, printed, random, text| {
        let (outcome, found) = search(model, &mut Solver::new(Choice::Best), 500, false).unwrap();
        let [first, second] = &found[..] else { return };
        let differing = differences(model, [&first.start, &second.start]);
        assert!(!differing.is_empty(), "{text}");
        let filled = printed.filled(&Stage::opening(model), &second.start);
        let look = Look { width: random.usize(5..60), ..Look::PLAIN };
        let drawn = draw(&[(None, filled.flagged(differing, Flag::Differs))], look);
        let drawn = drawn.unwrap().to_string();
        let mut album = Album::new(model, Some(&printed)).unwrap();
        album.add(first);
        album.add(second);
        let svg = strip(&[album.exhibit(None, Some(&outcome.verdict)).unwrap()]);
        let svg = roxmltree::Document::parse(&svg).unwrap();
        let texts = svg.descendants().filter(|node| node.has_tag_name("text"));
        let texts = texts.filter_map(|node| node.text()).collect::<Vec<_>>().join(" ");
        for clue in ["7", "123", "語", "k"] {
            let count = text.matches(&format!("\"{clue}\"")).count();
            assert_eq!(drawn.matches(clue).count(), count, "{text}\n{drawn}");
            assert_eq!(texts.matches(clue).count(), 2 * count, "{text}");
        }
        pairs += 1;
    });
    assert!(pairs > 50, "only {pairs} puzzles had two solutions");
}

#[test]
fn hints_finish_whatever_is_not_lost() {
    let mut keys = vec![Key::Tab, Key::Enter, Key::Enter];
    keys.extend(
        Offset::ORTHOGONAL.map(Key::Arrow).into_iter().chain("12x.mu".chars().map(Key::Character)),
    );
    let mut won = 0;
    each_figure(|model, printed, random, text| {
        let mut game = Game::new(model, Some(printed), None).unwrap();
        for _ in 0..random.usize(..10) {
            game.press(keys[random.usize(..keys.len())]);
            game.screen(Look { width: random.usize(20..90), ..Look::PLAIN }, random.usize(1..30));
        }
        let mut said = String::new();
        for _ in 0..50 {
            game.hint(&Cap(2000));
            said = game.screen(Look { width: 200, ..Look::PLAIN }, 50).join("\n");
            if !said.contains("Hint: ") {
                break;
            }
            game.press(Key::Enter);
        }
        assert!(
            game.is_solved() || said.contains("lost") || said.contains("No hint"),
            "{text}\n{said}"
        );
        won += usize::from(game.is_solved());
    });
    assert!(won > 50, "only {won} were won");
}
