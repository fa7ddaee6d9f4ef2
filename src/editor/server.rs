//! The conversation with the editor.
//!
//! Checking takes time in step with the text, so it is done at once. Compiling the boards may take
//! longer: it runs on another thread, one file at a time, and is only briefly waited for.

use std::error::Error;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use lsp_server::{Connection, Message, Notification};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, Exit, Notification as Method,
    PublishDiagnostics,
};
use lsp_types::{PublishDiagnosticsParams, Uri};

use super::compiled::Compiled;
use super::document::Document;
use super::lines::Lines;
use super::requests;
use crate::api::STACK;

/// How long diagnostics wait for those of the boards, so that they do not come in two parts.
const PATIENCE: Duration = Duration::from_millis(300);
/// How often a compilation that took longer is looked in on.
const POLL: Duration = Duration::from_millis(50);

pub type Documents = hashbrown::HashMap<Uri, Document>;
type Fallible<T> = Result<T, Box<dyn Error>>;

struct Server {
    connection: Connection,
    documents: Documents,
    /// Open files whose latest text has not been checked yet.
    edited: hashbrown::HashMap<Uri, (String, i32)>,
    /// The text that is being compiled, and where the result will come.
    compiling: Option<(Arc<Lines>, Receiver<Compiled>)>,
}

/// Serves an editor on standard input and output. Says whether it was shut down in order.
pub fn serve() -> Fallible<bool> {
    let (connection, threads) = Connection::stdio();
    let (id, _) = connection.initialize_start()?;
    let about = serde_json::json!({ "name": "puzzle", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(
        id,
        serde_json::json!({ "capabilities": requests::capabilities(), "serverInfo": about }),
    )?;
    let in_order = Server {
        connection,
        documents: Documents::new(),
        edited: hashbrown::HashMap::new(),
        compiling: None,
    }
    .converse()?;
    threads.join()?;
    Ok(in_order)
}

impl Server {
    fn converse(mut self) -> Fallible<bool> {
        loop {
            // While edits queue up, only the last is worth checking.
            if self.connection.receiver.is_empty() {
                self.catch_up()?;
            }
            let wait = if self.compiling.is_some() { POLL } else { Duration::MAX };
            match self.connection.receiver.recv_timeout(wait) {
                Ok(Message::Request(request)) if self.connection.handle_shutdown(&request)? => {
                    return Ok(true);
                }
                Ok(Message::Request(request)) => {
                    self.catch_up()?;
                    self.connection
                        .sender
                        .send(requests::answer(&self.documents, request).into())?;
                }
                Ok(Message::Notification(note)) if note.method == Exit::METHOD => return Ok(false),
                Ok(Message::Notification(note)) => self.take_note(&note)?,
                Err(error) if error.is_disconnected() => return Ok(false),
                Ok(Message::Response(_)) | Err(_) => {}
            }
        }
    }

    fn take_note(&mut self, note: &Notification) -> Fallible<()> {
        if let Some(opened) = read::<DidOpenTextDocument>(note) {
            let file = opened.text_document;
            self.edited.insert(file.uri, (file.text, file.version));
        } else if let Some(mut changed) = read::<DidChangeTextDocument>(note)
            && let Some(whole) = changed.content_changes.pop()
        {
            self.edited
                .insert(changed.text_document.uri, (whole.text, changed.text_document.version));
        } else if let Some(closed) = read::<DidCloseTextDocument>(note) {
            let uri = closed.text_document.uri;
            self.edited.remove(&uri);
            self.documents.remove(&uri);
            publish(&self.connection, PublishDiagnosticsParams::new(uri, Vec::new(), None))?;
        }
        Ok(())
    }

    /// Checks what was edited, moves compiling on, and publishes whatever is new.
    fn catch_up(&mut self) -> Fallible<()> {
        self.documents.extend(
            self.edited.drain().map(|(uri, (text, version))| (uri, Document::new(text, version))),
        );
        self.collect(Duration::ZERO);
        while self.compiling.is_none() && self.start_compiling()? {
            self.collect(PATIENCE);
        }
        for (uri, document) in
            self.documents.iter_mut().filter(|(_, document)| !document.is_published)
        {
            document.is_published = true;
            let diagnostics = document
                .diagnostics()
                .iter()
                .map(|diagnostic| document.shown(diagnostic, uri))
                .collect();
            publish(
                &self.connection,
                PublishDiagnosticsParams::new(uri.clone(), diagnostics, Some(document.version)),
            )?;
        }
        Ok(())
    }

    /// Says whether any file needed it.
    fn start_compiling(&mut self) -> Fallible<bool> {
        let mut waiting = self.documents.values().filter(|document| document.compiled.is_none());
        let Some((document, rules)) =
            waiting.find_map(|document| Some((document, document.rules.clone()?)))
        else {
            return Ok(false);
        };
        let (lines, known) = (document.lines.clone(), document.diagnostics().to_vec());
        let (sender, receiver) = mpsc::channel();
        self.compiling = Some((lines.clone(), receiver));
        std::thread::Builder::new()
            .stack_size(STACK)
            .spawn(move || sender.send(Compiled::new(&rules, &lines.text, known)))?;
        Ok(true)
    }

    /// Takes the result of compiling, if it comes in time and its text is still that of a file.
    fn collect(&mut self, wait: Duration) {
        let Some((lines, receiver)) = &self.compiling else { return };
        let compiled = match receiver.recv_timeout(wait) {
            Err(RecvTimeoutError::Timeout) => return,
            ended => ended.unwrap_or_default(),
        };
        if let Some(document) =
            self.documents.values_mut().find(|document| Arc::ptr_eq(&document.lines, lines))
        {
            (document.compiled, document.is_published) = (Some(compiled), false);
        }
        self.compiling = None;
    }
}

/// A notification has no reply, so one that cannot be read is dropped.
fn read<M: Method>(note: &Notification) -> Option<M::Params> {
    (note.method == M::METHOD).then(|| serde_json::from_value(note.params.clone()).ok())?
}

fn publish(connection: &Connection, diagnostics: PublishDiagnosticsParams) -> Fallible<()> {
    Ok(connection
        .sender
        .send(Notification::new(PublishDiagnostics::METHOD.into(), diagnostics).into())?)
}
