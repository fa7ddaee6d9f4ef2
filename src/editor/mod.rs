//! The language server: the checker's view of open files, for any editor that speaks LSP.

mod compiled;
mod completion;
mod diagnostics;
mod document;
mod highlighting;
mod hover;
mod lines;
mod requests;
mod server;
mod transport;
mod uris;

pub use server::serve;
