//! `run --svg` and `run --html`. What the page does in a browser is tested in `tests/browser`.

use crate::binary::{Folder, solve};

fn drawn(arguments: &[&str], option: &str) -> String {
    let folder = Folder::new();
    let run = folder.run(&[&["run", option, "picture"], arguments].concat());
    assert!(run.status < 2, "{run:?}");
    folder.read("picture")
}

#[test]
fn the_picture_in_the_readme_is_current() {
    let is_current = drawn(&["robot"], "--svg") == include_str!("../../docs/robot.svg");
    assert!(is_current, "run `cargo run -- run robot --svg docs/robot.svg`");
}

#[test]
fn a_rotation_shows_its_pivot_and_its_clearance() {
    let source = "grid 2 by 2 piece arm shape \"##\" at (0, 0) move arm rotate cw about (0, 0)
        goal arm == column(0)";
    let folder = Folder::new().with("p.puzzle", source);
    folder.run(&["run", "p.puzzle", "--svg", "p.svg"]);
    let text = folder.read("p.svg");
    let svg = roxmltree::Document::parse(&text).unwrap();
    let of = |class| svg.descendants().find(|node| node.attribute("class") == Some(class)).unwrap();
    assert_eq!(of("lit").attribute("d"), Some("M40 40h40v40h-40z"));
    assert_eq!([of("pivot").attribute("cx"), of("pivot").attribute("cy")], [Some("20"); 2]);
}

#[test]
fn users_text_stays_text() {
    let source = "puzzle \"</title><script>&\" grid [[\"<b>\", \"]]>\\uffff\"]]
        piece pen anywhere move pen step right prune revisit goal length(spelled) > 5";
    let folder = Folder::new().with("p.puzzle", source);
    assert_eq!(folder.run(&["run", "p.puzzle", "--svg=p.svg", "--html=p.html"]).status, 0);
    let text = folder.read("p.svg");
    let svg = roxmltree::Document::parse(&text).unwrap();
    let texts: Vec<_> = svg.descendants().filter_map(|node| node.text()).collect();
    assert!(texts.contains(&"</title><script>&") && texts.contains(&"<b>"), "{texts:?}");
    let page = folder.read("p.html");
    assert!(page.matches("<script>").count() == 1 && !page.contains("<b>"));
}

#[test]
fn a_count_is_pictured_by_its_solutions_and_printed_as_ever() {
    let folder = Folder::new();
    let run = folder.run(&["run", "queens", "--set=n=6", "--html=p.html", "--json"]);
    assert!(run.json()[0]["count"] == "4" && run.json()[0].get("solutions").is_none());
    assert_eq!(folder.read("p.html").matches("<section").count(), 4);
    let run = folder.run(&["run", "rook-paths", "--html=p.html", "-q"]);
    assert_eq!(run.answer(), (0, "184"));
    assert!(folder.read("p.html").contains("This page has the first 100."));
}

#[test]
fn a_board_without_a_solution_is_still_drawn() {
    let svg = drawn(&["robot", "--level", "No room to swing"], "--svg");
    assert!(svg.contains("No solution") && svg.contains("class=\"piece"));
}

#[test]
fn many_boards_come_in_order_whatever_the_threads() {
    let levels: Vec<_> = (0..230).map(|level| "0".repeat(3 + level % 5)).collect();
    let folder = Folder::new().with("levels", levels.join("\n\n"));
    let [one, two] = ["1", "2"].map(|threads| {
        let run = folder.run(&[
            "run",
            "robot",
            "-q",
            "--levels=levels",
            "--html=p",
            "--threads",
            threads,
        ]);
        assert!(run.stderr.contains("200 of 230 boards"), "{run:?}");
        folder.read("p")
    });
    assert!(one == two && one.contains("data-name=\"200\"") && one.contains("30 more boards"));
}

#[test]
fn what_cannot_be_drawn_or_written_is_refused() {
    solve("grid 600 by 600 piece p at (0, 0)", &["--svg=p.svg"]).refuses("too large to draw");
    let source = "grid 1 by 1 piece p at (0, 0)";
    solve(source, &["--html=no/p.html"]).refuses("cannot write");
    solve(source, &["--html=test.puzzle"]).refuses("files that this call reads");
}
