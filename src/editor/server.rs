//! The conversation with the editor.
//!
//! Checking takes time in step with the text, so it is done at once. Compiling the boards may take
//! longer: it runs on another thread, one file at a time, and is only briefly waited for.

use std::error::Error;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, Exit, Notification as Method,
    PublishDiagnostics,
};
use lsp_types::request::{Initialize, Request as _, Shutdown};
use lsp_types::{PublishDiagnosticsParams, Uri};
use serde_json::json;

use super::compiled::Compiled;
use super::document::Document;
use super::lines::Lines;
use super::{requests, transport};

/// How long diagnostics wait for those of the boards, so that they do not come in two parts.
const PATIENCE: Duration = Duration::from_millis(300);
/// How often a compilation that took longer is looked in on.
const POLL: Duration = Duration::from_millis(50);

pub type Documents = hashbrown::HashMap<Uri, Document>;
type Fallible<T> = Result<T, Box<dyn Error>>;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Starting,
    Serving,
    ShutDown,
}

#[derive(Default)]
struct Server {
    phase: Phase,
    /// The size of the compiling thread's stack.
    stack: usize,
    documents: Documents,
    /// Open files whose latest text has not been checked yet.
    edited: hashbrown::HashMap<Uri, (String, i32)>,
    /// The text that is being compiled, and where the result will come.
    compiling: Option<(Arc<Lines>, Receiver<Compiled>)>,
}

/// Serves an editor on standard input and output. Says whether it was shut down in order.
pub fn serve(stack: usize) -> Fallible<bool> {
    let (mut server, incoming) = (Server { stack, ..Server::default() }, transport::incoming()?);
    loop {
        // While edits queue up, only the last is worth checking.
        let next = if let Ok(queued) = incoming.try_recv() {
            Ok(queued)
        } else {
            server.catch_up()?;
            incoming.recv_timeout(if server.compiling.is_some() { POLL } else { Duration::MAX })
        };
        match next {
            Ok(Ok(Message::Request(request))) => transport::send(server.answer(request)?)?,
            Ok(Ok(Message::Notification(note))) if note.method == Exit::METHOD => break,
            Ok(Ok(Message::Notification(note))) if server.phase == Phase::Serving => {
                server.take_note(&note)?;
            }
            Ok(Err(garbled)) => transport::refuse(garbled)?,
            Err(RecvTimeoutError::Disconnected) => break,
            Ok(Ok(_)) | Err(RecvTimeoutError::Timeout) => {}
        }
    }
    Ok(server.phase == Phase::ShutDown)
}

impl Server {
    fn answer(&mut self, request: Request) -> Fallible<Response> {
        let (code, why) = match (self.phase, &*request.method) {
            (Phase::Starting, Initialize::METHOD) => {
                self.phase = Phase::Serving;
                let about = json!({ "name": "puzzle", "version": env!("CARGO_PKG_VERSION") });
                let offer =
                    json!({ "capabilities": requests::capabilities(), "serverInfo": about });
                return Ok(Response::new_ok(request.id, offer));
            }
            (Phase::Starting, _) => (ErrorCode::ServerNotInitialized, "`initialize` comes first"),
            (Phase::Serving, Initialize::METHOD) => (ErrorCode::InvalidRequest, "it has been done"),
            (Phase::Serving, Shutdown::METHOD) => {
                self.catch_up()?;
                *self = Self { phase: Phase::ShutDown, ..Self::default() };
                return Ok(Response::new_ok(request.id, ()));
            }
            (Phase::Serving, _) => {
                self.catch_up()?;
                return Ok(requests::answer(&self.documents, request));
            }
            (Phase::ShutDown, _) => (ErrorCode::InvalidRequest, "the server has been shut down"),
        };
        Ok(Response::new_err(request.id, code as i32, why.into()))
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
            publish(PublishDiagnosticsParams::new(uri, Vec::new(), None))?;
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
            publish(PublishDiagnosticsParams::new(
                uri.clone(),
                diagnostics,
                Some(document.version),
            ))?;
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
            .stack_size(self.stack)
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

fn publish(diagnostics: PublishDiagnosticsParams) -> Fallible<()> {
    Ok(transport::send(Notification::new(PublishDiagnostics::METHOD.into(), diagnostics))?)
}
