//! `puzzle lsp`, spoken to as an editor would.

use std::io::BufReader;
use std::process::{Child, ChildStdout};

use lsp_server::{Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::binary::Folder;

const URI: &str = "file:///test.puzzle";
const MAZE: &str = "grid 3 by 3\nparam far = 2\npiece robot shape \"##\" at (0, 0)\n\
    move robot rotate cw about (0, 0) clear (1, 1)\ngoal robot meets row(far)\n";

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    capabilities: Value,
    version: i32,
    /// The last that were published, and the version that they are for.
    published: Value,
    _folder: Folder,
}

impl Editor {
    fn open(text: &str) -> Self {
        let folder = Folder::new();
        let mut server = folder.command(&["lsp"]).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self {
            server,
            replies,
            capabilities: Value::Null,
            version: 0,
            published: Value::Null,
            _folder: folder,
        };
        editor.capabilities = editor
            .request("initialize", json!({ "capabilities": {} }))
            .response_result
            .unwrap()["capabilities"]
            .take();
        editor.notify("initialized", json!({}));
        editor.notify("textDocument/didOpen", json!({ "textDocument": { "uri": URI, "languageId": "puzzle", "version": 0, "text": text } }));
        editor
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params));
    }

    fn request(&mut self, method: &str, params: Value) -> Response {
        self.send(Request::new(1.into(), method.into(), params));
        loop {
            match Message::read(&mut self.replies).unwrap().expect("the server ended") {
                Message::Response(response) => return response,
                Message::Notification(note) => self.published = note.params,
                Message::Request(request) => panic!("{request:?}"),
            }
        }
    }

    fn edit(&mut self, text: &str) {
        self.version += 1;
        let document = json!({ "uri": URI, "version": self.version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    /// Every request here takes some of these parameters and ignores the others.
    fn ask(&mut self, about: &str, line: usize, character: usize) -> Value {
        let position = json!({ "line": line, "character": character });
        let params = json!({
            "textDocument": { "uri": URI }, "position": position, "range": { "start": position, "end": position },
            "context": { "diagnostics": [], "triggerKind": 1 }, "options": { "tabSize": 2, "insertSpaces": true },
        });
        self.request(&format!("textDocument/{about}"), params).response_result.unwrap()
    }

    fn hover(&mut self, line: usize, character: usize) -> String {
        self.ask("hover", line, character)["contents"]["value"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    /// Waits until there are some for the latest text.
    fn diagnostics(&mut self) -> Vec<Value> {
        while self.published["version"] != self.version
            || self.published["diagnostics"] == json!([])
        {
            if let Some(Message::Notification(note)) = Message::read(&mut self.replies).unwrap() {
                self.published = note.params;
            } else {
                panic!("the server ended");
            }
        }
        self.published["diagnostics"].as_array().unwrap().clone()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}

fn range(line: usize, start: usize, end: usize) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[test]
fn diagnostics_and_fixes_are_placed_right_after_emoji_and_crlf() {
    let mut editor = Editor::open("grid 2 by 2\r\n# 😀\r\ngoal \"😀é\" == glyph(bord)\r\n");
    let [mistake] = &editor.diagnostics()[..] else { panic!() };
    assert_eq!((&mistake["code"], &mistake["range"]), (&json!("unknown-name"), &range(2, 20, 24)));
    let edit = &editor.ask("codeAction", 2, 21)[0]["edit"]["changes"][URI];
    assert_eq!(*edit, json!([{ "range": range(2, 20, 24), "newText": "board" }]));
    assert_eq!(editor.ask("codeAction", 0, 0), json!([]));

    editor.edit(MAZE);
    editor.hover(0, 0);
    assert_eq!(editor.published, json!({ "uri": URI, "diagnostics": [], "version": 1 }));
}

#[test]
fn mistakes_on_the_board_are_shown_and_closing_clears_them() {
    let mut editor = Editor::open(&MAZE.replace("at (0, 0)", "at (7, 7)"));
    assert_eq!(editor.diagnostics()[0]["code"], "off-grid");
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": URI } }));
    assert_eq!(editor.ask("hover", 0, 0), Value::Null);
    assert_eq!(editor.published["diagnostics"], json!([]));
}

#[test]
fn completion_offers_what_fits() {
    let mut editor = Editor::open("");
    for (typed, offered, withheld) in [
        ("go", "goal", "robot"),
        ("move ", "robot", "far"),
        ("move robot ", "rotate", "goal"),
        ("move robot step ort", "orthogonal", "robot"),
        ("move robot step up ", "when", "down"),
        ("var on = true move stay set ", "on", "far"),
        ("goal ", "far", "step"),
        ("req", "require", "robot"),
        ("require ", "far", "step"),
        ("piece require ", "at", "far"),
        ("goal cou", "count", "goal"),
        ("goal all line in rows: ", "line", "when"),
        ("level \"A\" { param ", "far", "robot"),
        ("aft", "after", "every"),
        ("after ", "every", "robot"),
        ("after every ", "robot", "far"),
        ("move robot step up ", "then", "else"),
        ("move go for way in orthogonal: robot step ", "way", "far"),
        ("move [robot] -> [robot] ", "toward", "robot"),
        ("move [robot] -> [robot] toward ", "up_left", "board"),
        ("move go for way in orthogonal: repeat { prune ", "way", "every"),
        ("after repeat { prune true ", "else", "then"),
        ("after repeat { prune true } ", "then", "else"),
        ("var on = true after set on = false then every ", "robot", "on"),
        ("var on = true after every robot step up set ", "on", "robot"),
        ("goal 0 < max line in rows: ", "line", "when"),
        ("goal uni", "union", "step"),
        ("mar", "mark", "robot"),
        ("mark shade ", "on", "robot"),
        ("mark shade on ", "links", "step"),
        ("mark shade on board goal ", "shade", "step"),
        ("layer room level \"A\" { layer ", "room", "far"),
        ("piece room shape ", "rectangle", "robot"),
        ("find ", "unique", "robot"),
    ] {
        editor.edit(&format!("{MAZE}{typed}"));
        let items = editor.ask("completion", 5, typed.len());
        let has = |label| items.as_array().unwrap().iter().any(|item| item["label"] == label);
        assert!(has(offered) && !has(withheld), "{typed}: {items}");
    }
    editor.edit("# go");
    assert_eq!(editor.ask("completion", 0, 4), json!([]));
}

#[test]
fn a_name_leads_to_its_definition() {
    let mut editor =
        Editor::open(&format!("{MAZE}goal all far in rows: far != none\nprune robot meets"));
    assert_eq!(editor.ask("definition", 4, 22), json!({ "uri": URI, "range": range(1, 6, 9) }));
    assert_eq!(editor.ask("definition", 5, 22)["range"], range(5, 9, 12));
    assert_eq!(editor.ask("definition", 6, 8)["range"], range(2, 6, 11));
    assert_eq!(editor.ask("definition", 4, 18), Value::Null);
}

#[test]
fn marks_and_layers_are_known_where_they_stand() {
    let mut editor = Editor::open(
        "grid 2 by 2\nmark track on links(board)\nlayer room\ngoal track(links(room[1])) == 0",
    );
    assert_eq!(editor.ask("definition", 3, 6)["range"], range(1, 5, 10));
    assert_eq!(editor.ask("definition", 3, 18)["range"], range(2, 6, 10));
    assert!(editor.hover(3, 6).contains("a `mark`: links"));
    assert!(editor.hover(3, 18).contains("a `layer`: cells"));
}

#[test]
fn binders_and_built_ins_with_several_forms_are_known_where_they_stand() {
    let effect = "after every robot step way for way in vertical when shift(to, way) != none";
    let mut editor =
        Editor::open(&format!("{}{effect}", MAZE.replace("move robot rotate", "move stay # ")));
    assert_eq!(editor.ask("definition", 5, 24)["range"], range(5, 31, 34));
    assert!(editor.hover(5, 24).contains("a bound variable: a direction"));
    assert!(editor.hover(5, 40).contains("[up, down]"));
    assert!(editor.hover(5, 54).contains("shift(S, D)"));
    let offered = editor.ask("completion", 5, 25);
    assert!(offered.as_array().unwrap().iter().any(|item| item["label"] == "way"));
}

#[test]
fn hover_gives_meanings_types_and_drawings() {
    let mut editor = Editor::open(MAZE);
    // On a busy machine the move's drawing may come a little after the rest.
    let drawn = (0..50_000).map(|_| editor.hover(3, 12)).find(|hover| !hover.is_empty());
    assert!(
        drawn.is_some_and(|drawn| drawn.contains("clockwise") && drawn.contains("must be free"))
    );
    let hovers =
        [editor.hover(4, 18), editor.hover(4, 22), editor.hover(4, 6), editor.hover(2, 19)];
    insta::assert_snapshot!(hovers.join("\n\n====\n"));
}

#[test]
fn highlighting_tells_keywords_from_names() {
    let text = "grid \"\"\"\r\n😀a\r\n\"\"\" # c\r\npiece step at '😀' move step step up goal count(step) > 0 require true after repeat { every step step up }";
    let mut editor = Editor::open(text);
    let data: Vec<usize> =
        serde_json::from_value(editor.ask("semanticTokens/full", 0, 0)["data"].take()).unwrap();
    let (mut line, mut column, mut shown) = (0, 0, Vec::new());
    for token in data.chunks(5) {
        (line, column) =
            (line + token[0], if token[0] == 0 { column + token[1] } else { token[1] });
        let units: Vec<u16> = text.lines().nth(line).unwrap().encode_utf16().collect();
        let colour = editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
            [token[3]]
            .as_str()
            .unwrap();
        shown.push(format!(
            "{}={colour}",
            String::from_utf16(&units[column..column + token[2]]).unwrap()
        ));
    }
    assert_eq!(
        shown.join(" "),
        "grid=keyword \"\"\"=string 😀a=string \"\"\"=string # c=comment piece=keyword step=type at=keyword \
         '😀'=enumMember move=keyword step=type step=keyword up=variable goal=keyword count=function step=type \
         >=operator 0=number require=keyword true=keyword after=keyword repeat=keyword every=keyword \
         step=type step=keyword up=variable"
    );
}

#[test]
fn formatting_replaces_a_file_that_parses() {
    let mut editor = Editor::open("grid  2 by 2 #😀");
    assert_eq!(
        editor.ask("formatting", 0, 0),
        json!([{ "range": range(0, 0, 16), "newText": "grid 2 by 2 #😀\n" }])
    );
    editor.edit("grid  2 by");
    assert_eq!(editor.ask("formatting", 0, 0), Value::Null);
}

#[test]
fn every_half_typed_file_is_answered_and_shutdown_is_clean() {
    let text = format!(
        "{MAZE}level \"😀\" {{ grid \"\"\"\r\né.\r\n..\"\"\" find all by [1, 'a'] }}\n\
        after repeat {{ every [robot] -> [_] toward d for d in [x for x in vertical] else prune true }}"
    );
    let mut editor = Editor::open("");
    for (end, _) in text.char_indices() {
        editor.edit(&text[..end]);
        for about in
            ["hover", "completion", "definition", "codeAction", "formatting", "semanticTokens/full"]
        {
            editor.ask(
                about,
                text[..end].matches('\n').count(),
                if end % 2 == 0 { 999 } else { end % 30 },
            );
        }
    }
    for (method, code) in [("textDocument/rename", -32601), ("textDocument/hover", -32602)] {
        assert_eq!(editor.request(method, json!({})).response_result.unwrap_err().code, code);
    }
    editor.request("shutdown", Value::Null).response_result.unwrap();
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn any_uri_names_a_document_and_comes_back_as_it_was_sent() {
    for uri in ["file:///a [1]/b^%5B|é.puzzle", "untitled:{new}"] {
        let mut editor = Editor::open("");
        let text = "grid 2 by 2 let far = 1 piece p at (0, 0) goal p meets row(faar)";
        let file = json!({ "uri": uri, "languageId": "puzzle", "version": 0, "text": text });
        editor.notify("textDocument/didOpen", json!({ "textDocument": file }));
        let at = json!({ "line": 0, "character": 48 });
        let params = json!({
            "textDocument": { "uri": uri }, "position": { "line": 0, "character": 47 },
            "range": { "start": at, "end": at }, "context": { "diagnostics": [] },
        });
        let mut ask = |method| editor.request(method, params.clone()).response_result.unwrap();
        assert_eq!(ask("textDocument/definition")["uri"], uri);
        assert_eq!(ask("textDocument/codeAction")[0]["edit"]["changes"][uri][0]["newText"], "far");
    }
}

#[test]
fn edits_that_queue_up_are_checked_together() {
    const EDITS: i32 = 60;
    let (mut editor, goals) = (Editor::open(""), "goal true\n".repeat(2000));
    for _ in 0..EDITS {
        editor.edit(&format!("grid 1 by 1\n{goals}goal"));
    }
    let mut versions =
        std::iter::from_fn(|| match Message::read(&mut editor.replies).unwrap()? {
            Message::Notification(note) => Some(note.params["version"].clone()),
            other => panic!("{other:?}"),
        });
    assert!(versions.position(|version| version == EDITS).unwrap() < EDITS as usize);
}

#[test]
fn bad_messages_and_late_requests_get_errors() {
    let bodies = [
        r#"{"id":1,"method":"shutdown"}"#,
        r#"{"id":2,"method":"initialize","params":{}}"#,
        "{nonsense",
        "[]",
        r#"{"id":3,"method":7}"#,
        r#"{"id":4,"method":"shutdown"}"#,
        r#"{"id":5,"method":"textDocument/hover"}"#,
        r#"{"method":"exit"}"#,
    ];
    let input = bodies.map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len())).concat();
    let run = Folder::new().feed(&["lsp"], input);
    let replies = run.stdout.split("Content-Length").skip(1).map(|message| {
        let reply: Value = serde_json::from_str(message.split_once("\r\n\r\n").unwrap().1).unwrap();
        json!([reply["id"], reply["error"]["code"]])
    });
    let expected = json!([
        [1, -32002],
        [2, null],
        [null, -32700],
        [null, -32600],
        [3, -32600],
        [4, null],
        [5, -32600]
    ]);
    assert_eq!((run.status, replies.collect::<Value>()), (0, expected));
}
