//! `twhile lsp`: a thin layer between the Language Server Protocol and `twhile::editor`.
//!
//! Invariant: all that has arrived is read before any work is done, so a slow check is made once for
//! many keys. A document's diagnostics go out before any answer about it.

mod files;
mod requests;
mod workspace;

use std::collections::VecDeque;
use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{Request as _, Shutdown};
use lsp_types::{PublishDiagnosticsParams, Url};
use serde_json::{Value, from_value, json};
use twhile::{Shipped, Verdict};

use self::workspace::Workspace;
use crate::output::Output;
use crate::project::absolute;

#[derive(clap::Args)]
#[command(
    after_help = "An editor starts this command itself. Example:\n  twhile lsp --rules my.rules"
)]
pub struct Lsp {
    /// The language of the programs and derivations that no twhile.toml lists [default: by the file's extension, else twhile]
    #[arg(long, value_name = "NAME|FILE")]
    rules: Option<String>,
    /// Talk on standard input and output, as it does anyway
    #[arg(long)]
    stdio: bool,
}

struct Server {
    workspace: Workspace,
    /// What has arrived and is not yet handled.
    queue: VecDeque<Message>,
    /// The folder from which the client's setting names a rule file.
    root: PathBuf,
    /// The command line's `--rules`, which holds while the client sets none.
    rules: Option<String>,
    /// How long the last check or answer took.
    last_work: Duration,
    is_shut_down: bool,
}

type Failure = Box<dyn Error>;

/// How often the files that are not open are looked at. Few clients would say when they change.
const POLL: Duration = Duration::from_millis(300);

/// After work this slow, a request about a text that has changed again is not answered.
const SLOW: Duration = Duration::from_millis(250);

impl Lsp {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        let (connection, threads) = Connection::stdio();
        let served = Server::start(&connection, self.rules.clone())
            .and_then(|server| server.run(connection));
        // After a failure the reader may wait for input for ever.
        match served.and_then(|is_orderly| Ok(threads.join().map(|()| is_orderly)?)) {
            Ok(true) => output.record(Verdict::Accepted),
            Ok(false) => output.record(Verdict::Rejected),
            Err(error) => output.refuse(format!("cannot talk to the editor: {error}")),
        }
        Ok(())
    }
}

impl Server {
    fn start(connection: &Connection, rules: Option<String>) -> Result<Self, Failure> {
        let (id, client) = connection.initialize_start()?;
        let server = json!({ "name": "twhile", "version": env!("CARGO_PKG_VERSION") });
        connection.initialize_finish(
            id,
            json!({ "capabilities": requests::capabilities(), "serverInfo": server }),
        )?;
        let root =
            ["/workspaceFolders/0/uri", "/rootUri"].into_iter().find_map(|key| uri(&client, key));
        let mut server = Self {
            workspace: Workspace::default(),
            queue: VecDeque::new(),
            root: root.and_then(|uri| uri.to_file_path().ok()).unwrap_or_default(),
            rules: rules.map(|name| rules_in(Path::new(""), &name)),
            last_work: Duration::ZERO,
            is_shut_down: false,
        };
        server.configure(&client["initializationOptions"]);
        Ok(server)
    }

    /// Serves until the client leaves, and says whether it shut the server down first.
    fn run(mut self, Connection { sender, receiver }: Connection) -> Result<bool, Failure> {
        // This frees standard output for `send`.
        drop(sender);
        let mut polled = Instant::now();
        loop {
            // The slower the work, the longer it pays to wait for a further key.
            let is_idle = self.queue.is_empty() && self.workspace.stale.is_empty();
            let patience = if is_idle { POLL } else { (self.last_work / 20).min(POLL) };
            match receiver.recv_timeout(patience) {
                Ok(message) => {
                    self.queue.push_back(message);
                    continue;
                }
                Err(error) if error.is_disconnected() && self.queue.is_empty() => {
                    return Ok(self.is_shut_down);
                }
                Err(_) => {}
            }
            if polled.elapsed() >= POLL {
                self.workspace.poll();
                polled = Instant::now();
            }
            let request =
                self.queue.iter().position(|message| matches!(message, Message::Request(_)));
            for message in Vec::from_iter(self.queue.drain(..request.unwrap_or(self.queue.len()))) {
                if let Message::Notification(notification) = message
                    && let Err(error) = self.heed(notification)
                {
                    eprintln!("twhile: a notification was ignored: {error}");
                }
            }
            let begun = Instant::now();
            match (self.queue.pop_front(), self.workspace.stale.front().cloned()) {
                (Some(Message::Request(request)), _) => self.answer(request)?,
                (None, Some(name)) if !self.is_shut_down => self.publish(&name)?,
                (None, Some(_)) => self.workspace.stale.clear(),
                _ => continue,
            }
            self.last_work = begun.elapsed().max(self.last_work / 2);
        }
    }

    fn heed(&mut self, Notification { method, params }: Notification) -> Result<(), Failure> {
        match method.as_str() {
            notification::DidOpenTextDocument::METHOD => {
                let opened: lsp_types::DidOpenTextDocumentParams = from_value(params)?;
                self.workspace.open(opened.text_document);
            }
            notification::DidChangeTextDocument::METHOD => {
                let mut changed: lsp_types::DidChangeTextDocumentParams = from_value(params)?;
                let whole = changed.content_changes.pop().filter(|change| change.range.is_none());
                self.workspace
                    .change(changed.text_document, whole.ok_or("it lacks the whole text")?.text);
            }
            notification::DidCloseTextDocument::METHOD => {
                let closed: lsp_types::DidCloseTextDocumentParams = from_value(params)?;
                self.workspace.close(&closed.text_document.uri);
                send(&PublishDiagnosticsParams::new(closed.text_document.uri, Vec::new(), None))?;
            }
            notification::DidChangeConfiguration::METHOD if !params["settings"].is_null() => {
                self.configure(&params["settings"]);
            }
            notification::DidChangeWatchedFiles::METHOD => self.workspace.poll(),
            _ => {}
        }
        Ok(())
    }

    /// Some clients send their settings under the server's name, and some do not.
    fn configure(&mut self, settings: &Value) {
        let rules = settings.get("twhile").unwrap_or(settings)["rules"].as_str();
        let rules = rules.filter(|name| !name.is_empty()).map(|name| rules_in(&self.root, name));
        self.workspace.set_rules(rules.or(self.rules.clone()));
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Result<(), Failure> {
        let document = uri(&params, "/textDocument/uri");
        let later = |method: &str, is_meant: &dyn Fn(&Value) -> bool| {
            self.queue.iter().any(|message| matches!(message, Message::Notification(own) if own.method == method && is_meant(&own.params)))
        };
        let is_changed = |change: &Value| uri(change, "/textDocument/uri") == document;
        let result = if self.is_shut_down {
            Err((ErrorCode::InvalidRequest, "the server is shut down".to_owned()))
        } else if method == Shutdown::METHOD {
            self.is_shut_down = true;
            Ok(Value::Null)
        } else if later(notification::Cancel::METHOD, &|cancel| cancel["id"] == json!(id)) {
            Err((ErrorCode::RequestCanceled, "it was cancelled".to_owned()))
        } else if self.last_work > SLOW
            && later(notification::DidChangeTextDocument::METHOD, &is_changed)
        {
            Err((ErrorCode::ContentModified, "the document has changed".to_owned()))
        } else {
            let name = document.as_ref().map(files::name).unwrap_or_default();
            if self.workspace.stale.contains(&name) {
                self.publish(&name)?;
            }
            requests::answer(&mut self.workspace, &name, &method, params)
        };
        let response = match result {
            Ok(value) => Response::new_ok(id, value),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        };
        Ok(Message::from(response).write(&mut io::stdout())?)
    }

    fn publish(&mut self, name: &str) -> Result<(), Failure> {
        self.workspace.stale.retain(|own| own != name);
        requests::diagnostics(&mut self.workspace, name).map_or(Ok(()), |params| send(&params))
    }
}

/// A [`Message`] would copy them into a [`Value`] first, which takes longer than to check a program.
fn send(diagnostics: &PublishDiagnosticsParams) -> Result<(), Failure> {
    let method = notification::PublishDiagnostics::METHOD;
    let params = serde_json::to_string(diagnostics)?;
    let body = format!(r#"{{"jsonrpc":"2.0","method":"{method}","params":{params}}}"#);
    write!(io::stdout(), "Content-Length: {}\r\n\r\n{body}", body.len())?;
    Ok(io::stdout().flush()?)
}

fn uri(params: &Value, pointer: &str) -> Option<Url> {
    params.pointer(pointer)?.as_str()?.parse().ok()
}

/// The shipped language, or the path of the rule file, that a name means in a folder.
fn rules_in(folder: &Path, name: &str) -> String {
    match Shipped::named(name) {
        Some(shipped) => shipped.name.to_owned(),
        None => absolute(&folder.join(name)).to_string_lossy().into_owned(),
    }
}
