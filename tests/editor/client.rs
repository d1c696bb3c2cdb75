//! A plain client of `twhile lsp`, with a scratch folder for its files.

#![allow(dead_code, reason = "the benchmark uses only a part of this")]

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fs, thread};

use lsp_server::{Message, Notification, Request, ResponseError};
use lsp_types::Url;
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Client {
    pub server: Child,
    pub capabilities: Value,
    /// The text of each open file.
    pub texts: HashMap<String, String>,
    /// When the last message had come in whole.
    pub arrival: Instant,
    messages: Receiver<(Instant, Vec<u8>)>,
    folder: TempDir,
    /// The diagnostics that were published last, by URI, and are not yet taken.
    published: HashMap<String, Value>,
    counter: i32,
}

/// A server that is silent for this long has hung.
const PATIENCE: Duration = Duration::from_secs(300);

impl Client {
    /// Starts a server in a folder that holds `files`.
    pub fn start(files: &[(&str, &str)], options: Value) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_twhile"));
        command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || {
            while let Some(body) = read_body(&mut output) {
                _ = sender.send((Instant::now(), body))
            }
        });
        let (folder, (capabilities, texts, published)) =
            (TempDir::new().unwrap(), Default::default());
        let mut client = Self {
            server,
            capabilities,
            texts,
            arrival: Instant::now(),
            messages,
            folder,
            published,
            counter: 0,
        };
        files.iter().for_each(|(name, text)| client.save(name, text));
        let params = json!({ "capabilities": {}, "rootUri": client.uri(""), "initializationOptions": options });
        client.capabilities = client.request("initialize", params).unwrap()["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        Url::from_file_path(self.path(name)).unwrap().into()
    }

    /// Writes a file, and does not tell the server.
    pub fn save(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Opens a file with this text, or changes it to that.
    pub fn edit(&mut self, name: &str, text: &str) {
        self.counter += 1;
        let (uri, version) = (self.uri(name), self.counter);
        self.published.remove(&uri);
        match self.texts.insert(name.to_owned(), text.to_owned()) {
            None => self.notify(
                "textDocument/didOpen",
                json!({ "textDocument": { "uri": uri, "version": version, "languageId": "twhile", "text": text } }),
            ),
            Some(_) => self.notify(
                "textDocument/didChange",
                json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [{ "text": text }] }),
            ),
        }
    }

    /// Waits until the server publishes a file's diagnostics of its own accord.
    pub fn published(&mut self, name: &str) -> Value {
        let uri = self.uri(name);
        loop {
            match self.published.remove(&uri) {
                Some(params) => return params,
                None => drop(self.receive()),
            }
        }
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params).into());
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.counter += 1;
        self.send(Request::new(self.counter.into(), method.to_owned(), params).into());
        loop {
            if let Message::Response(response) = self.receive() {
                assert_eq!(response.id, self.counter.into());
                return response.response_result;
            }
        }
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self) -> Message {
        let (arrival, body) = self.messages.recv_timeout(PATIENCE).expect("the server answers");
        let message = serde_json::from_slice(&body).unwrap();
        self.arrival = arrival;
        if let Message::Notification(Notification { params, .. }) = &message {
            self.published.insert(params["uri"].as_str().unwrap().to_owned(), params.clone());
        }
        message
    }
}

fn read_body(output: &mut impl BufRead) -> Option<Vec<u8>> {
    let header = output.lines().next()?.ok()?;
    let mut body = vec![0; header.strip_prefix("Content-Length: ")?.parse().ok()?];
    output.lines().next()?.ok()?;
    output.read_exact(&mut body).ok().map(|()| body)
}

/// A server leaves when its input ends.
impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.wait();
    }
}
