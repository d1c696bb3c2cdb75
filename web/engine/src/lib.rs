//! Answers the playground's requests with the library. `web/src/engine/protocol.ts` has their types.
//!
//! Invariant: a request holds all that its answer depends on, so the page may restart the engine at
//! any time.

mod editor;
mod files;
mod hunt;
mod marks;
mod message;
mod proof;
mod prove;
mod run;
mod trace;
mod worker;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use twhile::Refusal;

use crate::message::Message;

#[derive(Deserialize)]
struct Request<'r> {
    kind: &'r str,
    #[serde(borrow)]
    parameters: &'r RawValue,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Reply<Answer> {
    Answer(Answer),
    Refused(Vec<Message>),
}

/// The reply to a request, both in JSON.
fn reply(request: &[u8]) -> serde_json::Result<String> {
    let Request { kind, parameters } = serde_json::from_slice(request)?;
    match kind {
        "folder" => handle(parameters, files::set_folder),
        "tokens" => handle(parameters, editor::tokens),
        "problems" => handle(parameters, editor::problems),
        "hover" => handle(parameters, editor::hover),
        "completions" => handle(parameters, editor::completions),
        "definition" => handle(parameters, editor::definition),
        "references" => handle(parameters, editor::references),
        "rename" => handle(parameters, editor::rename),
        "proof" => handle(parameters, proof::draw),
        "typeset" => handle(parameters, proof::typeset),
        "run" => handle(parameters, run::run),
        "trace" => handle(parameters, trace::trace),
        "hunt" => handle(parameters, hunt::hunt),
        "mark" => handle(parameters, marks::mark),
        "prove" => handle(parameters, prove::play),
        "hint" => handle(parameters, prove::hint),
        _ => Err(serde::de::Error::custom(format!("there is no request `{kind}`"))),
    }
}

fn handle<'r, Parameters: Deserialize<'r>, Answer: Serialize>(
    parameters: &'r RawValue,
    handler: fn(Parameters) -> Result<Answer, Refusal>,
) -> serde_json::Result<String> {
    serde_json::to_string(&match handler(serde_json::from_str(parameters.get())?) {
        Ok(answer) => Reply::Answer(answer),
        Err(refusal) => Reply::Refused(Message::of_refusal(refusal)),
    })
}
