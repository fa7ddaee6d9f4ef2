use std::io::Read;

use super::*;
use crate::board::{Alphabet, Bits, Direction};
use crate::diagnostic::{Origin, Source};

fn drawn(board: &Board) -> String {
    let Size { height, width } = board.size();
    let row = |row| (0..width).map(|c| board.glyph(row * width + c)).collect::<Vec<_>>().join("|");
    let fences = Direction::ORTHOGONAL.map(|side| board.fenced(side).cells().collect::<Vec<_>>());
    let fences = if fences.concat().is_empty() { String::new() } else { format!(" {fences:?}") };
    (0..height).map(row).collect::<Vec<_>>().join("/") + &fences
}

/// The board, or the code and the text that its mistake points at.
fn grid(text: &str, style: Style) -> String {
    match parse(text, style, Span::new(Origin::Rules, 0..text.len())) {
        Ok(board) => drawn(&board),
        Err(error) => format!("{}: {}", error.code, &text[error.labels[0].span.bytes()]),
    }
}

/// Gives a few bytes a read, as a pipe may.
struct Drip<'a>(&'a [u8], usize);

impl Read for Drip<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.by_ref().take(self.1 as u64).read(buffer)
    }
}

/// Each board as `name=cells`, or as `name!code@line`, checked to be the same however it arrives.
/// The puzzle knows `glyphs`, or any if there are none; with `W` any word, and with `N` any number.
fn boards(bytes: impl AsRef<[u8]>, layout: Layout, style: Style, glyphs: &str) -> Vec<String> {
    let [whole, dripped] = [usize::MAX, 1].map(|step| {
        let mut alphabet = Alphabet::default();
        alphabet.glyphs.extend(glyphs.chars().map(|glyph| glyph.to_string().into()));
        alphabet.anything = glyphs.is_empty();
        (alphabet.any_word, alphabet.any_number) = (glyphs.contains('W'), glyphs.contains('N'));
        let (bytes, dialect) =
            (bytes.as_ref(), Dialect::new(style, alphabet, Some(Size { height: 2, width: 2 })));
        let mut stream = Stream::new(Drip(bytes, step), Some(bytes.len()), layout, dialect);
        let (mut entry, mut found) = (Entry::default(), Vec::new());
        while stream.read(&mut entry).unwrap() {
            found.push(match entry.parse() {
                Ok(()) => format!("{}={}", entry.name(), drawn(&entry.board)),
                Err(error) => {
                    let source =
                        Source { name: "", text: &entry.text(), lines_before: entry.lines_before };
                    let line = source.position(error.labels[0].span.start).0;
                    format!("{}!{}@{line}", entry.name(), error.code)
                }
            });
        }
        found
    });
    assert_eq!(whole, dripped);
    whole
}

fn levels(text: &str, glyphs: &str) -> Vec<String> {
    boards(text, Layout::Levels, Style::Plain, glyphs)
}

fn lines(text: &str, glyphs: &str) -> Vec<String> {
    boards(text, Layout::Lines(Size { height: 2, width: 3 }), Style::Plain, glyphs)
}

#[test]
fn one_board_however_it_is_written() {
    let forms = [
        "10.\n.01",
        "\r\n\r\n  10.  \r\n  .01\r\n\r\n",
        "10.\r.01\r",
        "1 0  .\n. 0 1",
        "1\u{a0}0\u{a0}.\n. 0 1",
        "1,0,\n,0,1",
        "1; 0; .\n\"\";\"0\";\"1\"",
        "1\t0\t\n\t0\t1\n",
        "\n\t1 0 .\t\n\t. 0 1\t\n\t",
        "1,\t0,\t.\n.,\t0,\t1",
    ];
    for text in forms {
        assert_eq!(grid(text, Style::Plain), "1|0|./.|0|1", "{text:?}");
        assert_eq!(boards(text, Layout::Grid, Style::Plain, "01."), ["1=1|0|./.|0|1"], "{text:?}");
    }
    for text in ["[[1, 0, '.',],\n ['', \"0\", 1],]\n", "[\n \"10.\",\n \".\\u00301\"\n]"] {
        assert_eq!(grid(text, Style::List), "1|0|./.|0|1");
        assert_eq!(boards(text, Layout::Grid, Style::Exact, "01."), ["1=1|0|./.|0|1"], "{text:?}");
    }
}

#[test]
fn a_character_is_what_a_reader_sees() {
    assert_eq!(grid("e\u{301}👨‍👩‍👧\n\u{1112}\u{1161}\u{11ab}é", Style::Plain), "é|👨‍👩‍👧/한|é");
    assert_eq!(grid(r#"[["\ud83d\ude00", '\'', "Qu"]]"#, Style::List), "😀|'|Qu");
    assert_eq!(grid("\",\",\"\"\"\"\na,b", Style::Plain), ",|\"/a|b");
}

#[test]
fn exact_keeps_spaces() {
    assert_eq!(
        grid("\n   ##  \n  # ,#\n\n  #\n  ", Style::Exact),
        " |#|#| /#| |,|#/ | | | /#| | | "
    );
}

#[test]
fn mistakes_point_at_their_place() {
    assert_eq!(grid("abc\nde\nfgh", Style::Plain), "ragged-grid: de");
    assert_eq!(grid("ab\ncde\nfgh", Style::Plain), "ragged-grid: ab");
    assert_eq!(grid("abc\nd f\nghi", Style::Plain), "ragged-grid: d f");
    assert_eq!(grid("ab\n\ncd", Style::Plain), "blank-row: ");
    assert_eq!(grid("a\u{200b}b", Style::Plain), "invisible-character: \u{200b}");
    assert_eq!(grid("#\t#", Style::Exact), "tab-in-grid: \t");
    assert_eq!(grid("[[1, 2], [3]]", Style::List), "ragged-grid: [3]");
    assert_eq!(grid("[[1.5]]", Style::List), "bad-grid-list: 1.5");
    assert_eq!(grid("[[]]", Style::List), "empty-grid: [[]]");
    assert_eq!(grid(&"a\n".repeat(MAX_SIDE + 1), Style::Plain), "grid-too-large: a");
    assert!(grid(&"a".repeat(MAX_SIDE + 1), Style::Plain).starts_with("grid-too-large"));
}

#[test]
fn cells_are_located() {
    let forms =
        [("ab\n  c한", Style::Plain), ("a, b\nc, 한", Style::Plain), (" ab\n c한", Style::Exact)];
    for (text, style) in forms.into_iter().chain([("[[1, 2], [3, '한']]", Style::List)]) {
        let span = locate(text, style, Span::new(Origin::Rules, 5..5 + text.len()), 1, 1).unwrap();
        assert_eq!(text[span.start - 5..span.end - 5].trim_matches('\''), "한");
    }
}

#[test]
fn encodings() {
    let text = "\u{feff}é1\r\n01\r\n";
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &wide] {
        assert_eq!(boards(bytes, Layout::Grid, Style::Plain, ""), ["1=é|1/0|1"]);
        assert_eq!(decode(bytes, Origin::Rules), ("é1\r\n01\r\n".into(), None));
    }
    assert_eq!(boards(b"01\n\xe91", Layout::Grid, Style::Plain, ""), ["1!not-utf8@2"]);
    assert!(decode(b"caf\xe9", Origin::Rules).1.is_some());
}

#[test]
fn titles_before_and_after() {
    let text = "A set of mazes\n-- by me\n\n;First\n01\n10\n\n; 2\n'Its name'\n\n11\n11\n \n00\n00\n\
                Title: Third\nAuthor: me\n\n01\n01\nMaze 5\n10\n10";
    let expected = ["First=0|1/1|0", "2=1|1/1|1", "Third=0|0/0|0", "4=0|1/0|1", "Maze 5=1|0/1|0"];
    assert_eq!(levels(text, "01"), expected);
    assert_eq!(levels("ab\n; one\n\ncd\n; two\n", ""), ["one=a|b", "two=c|d"]);
}

#[test]
fn a_typo_never_splits_or_drops_a_board() {
    for typo in ["0O100", "OOOOO", "abc00", ";0100", "010", "01 00"] {
        for row in 0..3 {
            let mut rows = ["00100"; 3];
            rows[row] = typo;
            let found = levels(&format!("{}\n\n11\n", rows.join("\n")), "01");
            assert_eq!(found[1..], ["2=1|1"], "{rows:?}");
            assert!(found[0].contains('!') || found[0].matches('/').count() == 2, "{found:?}");
        }
    }
    assert_eq!(levels("abc\ndef\n\n11", "01"), ["1!stray-glyph@1", "2=1|1"]);
    let walled = boards("####\n#abc#\nXXXX\n;###\n####", Layout::Levels, Style::Exact, "# ");
    assert_eq!(walled, ["1!stray-glyph@2"]);
}

#[test]
fn empty_cells_are_not_comments_or_blank_lines() {
    assert_eq!(levels(";;1\n;;\n;2;\n3;;\n\n; 2\n1;2", ""), ["1=.|.|1/.|.|./.|2|./3|.|.", "2=1|2"]);
    assert_eq!(levels("1\t2\n\t\n3\t\n", ""), ["1=1|2/.|./3|."]);
    assert_eq!(levels("12\n\t\n34\n", ""), ["1=1|2", "2=3|4"]);
}

#[test]
fn separators_that_the_puzzle_knows_are_cells() {
    assert_eq!(levels(",,\n01\n;0\n", "01,;"), ["1=,|,/0|1/;|0"]);
    assert_eq!(levels("|   | 1 |\n|   | 0 |", "01."), ["1=.|1/.|0"]);
}

#[test]
fn a_bad_board_does_not_stop_the_others() {
    assert_eq!(levels("ab\ncd\n\nab\ncd\ne\n\nab", ""), ["1=a|b/c|d", "2!ragged-grid@6", "3=a|b"]);
    assert_eq!(
        lines("123456\n12345\n#23456\n", ""),
        ["1=1|2|3/4|5|6", "2!wrong-line-length@2", "3=#|2|3/4|5|6"]
    );
}

#[test]
fn a_board_among_the_fields_of_a_line() {
    let forms = [
        "123456",
        "# From a friend\n#\n\n60 123456 2332\r\n",
        "quiz,solution\n\"123456\",654321",
        "123456:1:654321",
        "1 2 3 4 5 6",
        "1,2,3,4,5,6",
        " 1   1 2 3 4 5 6",
        "1. 1 2 3 4 5 6 57",
        "1: 1 2 3 4 5 6",
        "77\t1 2 3 4 5 6\t57",
        "123/456",
        "[1, 2, 3, 4, 5, 6]",
        "[[1, 2, 3], [4, 5, 6]]",
    ];
    for text in forms {
        assert_eq!(lines(text, "123456"), ["1=1|2|3/4|5|6"], "{text:?}");
    }
}

#[test]
fn an_index_never_stands_in_for_a_cell() {
    let found = lines("1 1 2 3 4 5 6\n2 1 2 3 4 5\n3 6 5 4 3 2 1", "");
    assert_eq!(found, ["1=1|2|3/4|5|6", "2!wrong-line-length@2", "3=6|5|4/3|2|1"]);
    assert_eq!(lines("6 5 4 3 2 1 57", ""), ["1!wrong-line-length@1"]);
}

#[test]
fn the_last_line_is_read_like_the_others() {
    assert_eq!(lines("a:b:cd\na:b:cd", ""), ["1=a|:|b/:|c|d", "2=a|:|b/:|c|d"]);
}

#[test]
fn a_board_past_a_limit_is_refused_and_passed_over() {
    let text = format!("{}\n{}\na\n\nb", "a\n".repeat(MAX_SIDE + 5), "a,".repeat(MAX_SIDE));
    assert_eq!(levels(&text, ""), ["1!grid-too-large@10001", "2!grid-too-large@10007", "3=b"]);
}

#[test]
fn word_lists() {
    let words: Vec<_> = listed("a \r\n\r\n\"b\"\re\u{301}").collect();
    assert_eq!(words, ["a", "b", "é"]);
    assert_eq!(comma_separated("a, \"b,c\",").collect::<Vec<_>>(), ["a", "b,c"]);
}

#[test]
fn vector_passes_agree_with_a_look_at_each_cell() {
    let mut random = fastrand::Rng::with_seed(1);
    for width in (1..140).chain([700]) {
        let limit = [10, 14, 60, 900][width % 4].max(width.saturating_sub(139));
        let mut glyph = || match random.usize(..=limit) {
            0 => random.alphabetic().to_string(),
            number => (number as i64 - 2).to_string(),
        };
        let text = (0..width).map(|_| glyph()).collect::<Vec<_>>().join(" ");
        let board = parse(&text, Style::Plain, Span::default()).unwrap();
        let cells = |wanted: &dyn Fn(&str) -> bool| {
            (0..board.size().area()).filter(|&cell| wanted(board.glyph(cell))).collect::<Vec<_>>()
        };
        assert!(board.showing("7").cells().eq(cells(&|glyph| glyph == "7")));
        for (low, high) in [(-1, 3), (5, 400), (10, 12), (4, 2), (i64::MIN, i64::MAX)] {
            let within = |glyph: &str| glyph.parse().is_ok_and(|n| (low..=high).contains(&n));
            assert!(board.showing_numbers(low, high).cells().eq(cells(&within)));
        }
        let within = |glyph: &str| glyph.parse::<char>().is_ok_and(|c| ('5'..='한').contains(&c));
        assert!(board.showing_characters('5', '한').cells().eq(cells(&within)));
    }
}

#[test]
fn a_set_of_bytes_ends_a_run_at_the_first_outside_it() {
    let set = crate::board::scan::AsciiSet::of(|byte| byte % 3 == 1);
    for (byte, before) in (0..=255).zip((0..150).cycle()) {
        let run = [vec![b'1'; before], vec![byte]].concat();
        let is_inside = byte < 128 && byte % 3 == 1;
        assert_eq!(
            (set.contains(byte), set.prefix(&run)),
            (is_inside, before + usize::from(is_inside))
        );
    }
}

#[test]
fn random_text_reads_the_same_however_it_arrives() {
    let parts: Vec<_> =
        "0~1~01~101~110~ ~ ~\t~\n~\n~\n~\r\n~\r~,~;~:~|~/~\"~[~]~[[~#~ab~Title:~Abc~2~.~---~=~(~{~1.0~+0~한~\u{301}~\u{a0}~\\u"
            .split('~')
            .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..8000 {
        let text: String =
            (0..random.usize(..14)).map(|_| parts[random.usize(..parts.len())]).collect();
        let size = Size { height: random.u32(1..3), width: random.u32(1..4) };
        let layout = [Layout::Grid, Layout::Levels, Layout::Lines(size)][random.usize(..3)];
        let style = [Style::Plain, Style::Exact][random.usize(..2)];
        let glyphs = ["", "01 #", "012.;", "W", "N"][random.usize(..5)];
        std::panic::catch_unwind(|| boards(&text, layout, style, glyphs))
            .unwrap_or_else(|_| panic!("{text:?} {layout:?} {style:?} {glyphs:?}"));
    }
}

#[test]
fn a_line_that_breaks_the_index_of_one_cell_boards_is_an_error() {
    let layout = Layout::Lines(Size { height: 1, width: 1 });
    let found = boards("1,2(>,\n2,\n65,\n;", layout, Style::Plain, "0123456789.");
    assert!(found[0].contains('!') && found.len() >= 3, "{found:?}");
}

const FENCED: &str = "+-+ +\n|a|b\n+ +-+\n . .|\n+-+-+";
const FENCES: &str = "a|b/.|. [[0, 3], [0, 3], [1, 2, 3], [0, 1]]";

#[test]
fn one_fenced_board_however_it_is_drawn() {
    let forms = [
        FENCED.into(),
        "\n  +-+ +  \r\n  |a|b \r\n  + +-+\r\n      |\r\n  +-+-+\r\n  ".into(),
        "o---o   o\n| a |  b\no   o - o\n        |\no-------o".into(),
        "┼─┼ ┼\n│a│b\n┼ ┼─┼\n . .│\n┼─┼─┼".into(),
        format!("\t{}\n\t", FENCED.replace('\n', "\n\t")),
    ];
    for form in forms {
        assert_eq!(grid(&form, Style::Fenced), FENCES, "{form}");
        assert_eq!(boards(&form, Layout::Grid, Style::Fenced, "ab."), [format!("1={FENCES}")]);
    }
    assert_eq!(grid("+   + +\n 1 2 é\n\n\n+   + +", Style::Fenced), "12|é/.|.");
}

#[test]
fn a_malformed_fenced_drawing_is_blamed_where_it_goes_wrong() {
    let cases = [
        ("+-+-\n|a|b\n+-+-", "+-+-"),
        ("###\n#a#\n###", "###"),
        ("+-+", "+-+"),
        ("+-+\n|a|", "|a|"),
        ("+-+\n|a|\n|b|\n+-+", "|b|"),
        ("+-+\n+ +\n|a|\n|b|\n+-+", "+ +"),
        ("+-+\n|a| x\n+-+", "x"),
        (" +-+\n|a|\n +-+", "|a|"),
        ("+-+-+\n|ab|\n+-+-+", "|"),
        ("+-+-+-+\n|a b c|\n++ +-+\n|a b c|\n+-+-+-+", "+"),
    ];
    for (text, blamed) in cases {
        assert_eq!(grid(text, Style::Fenced), format!("bad-fenced-grid: {blamed}"), "{text}");
    }
    assert_eq!(grid("+-+\n|\t|\n+-+", Style::Fenced), "tab-in-grid: \t");
}

#[test]
fn fenced_boards_are_parted_by_blank_lines_and_titles_but_not_by_typos() {
    let read = |text: String, layout| boards(text, layout, Style::Fenced, "ab.");
    let text =
        format!("; A\n{FENCED}\n     \n{FENCED}\nTitle: B\n\n7\n===\n{FENCED}\nLast one\n{FENCED}");
    let names = ["A", "B", "7", "Last one"];
    assert_eq!(read(text, Layout::Levels), names.map(|name| format!("{name}={FENCES}")));
    let typos = [FENCED.replace('b', "x"), FENCED.replace("|a|b", "ab.|a|b"), "ab\n..".into()];
    let found = read(typos.join("\n\n"), Layout::Levels);
    assert_eq!(found, ["1!stray-glyph@2", "2!bad-fenced-grid@8", "3!bad-fenced-grid@13"]);
    assert_eq!(read(format!("{FENCED}\n\n{FENCED}"), Layout::Grid), ["1!blank-row@6"]);
}
