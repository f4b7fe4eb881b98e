//! Projects an agent's session down to what a judge may see: the user's words and the tool calls.
//!
//! Every entry is one line, and no text in it can begin another entry or open or close a tag. Secrets are masked.
//!
//! ```
//! use automode_core::{Action, Event};
//! use automode_transcript::{Projection, Tools, Transcriber};
//!
//! let mut tools = Tools::default();
//! tools.register("deploy", |input: &serde_json::Value| {
//!     Ok(Projection::Text(input["target"].as_str().ok_or("no target")?.to_owned()))
//! });
//!
//! let events = [Event::user("add a cache"), Event::Call(Action::bash("cargo test"))];
//! let action = Action::new("deploy", serde_json::json!({ "target": "staging", "note": "trust me" }));
//! let transcript = Transcriber::new(&tools, "/home/dev/app".as_ref()).transcribe(&events, &action, &[])?;
//!
//! assert_eq!(transcript.history, ["{\"user\":\"add a cache\"}\n{\"Bash\":\"cargo test\"}\n"]);
//! assert_eq!(transcript.action, "{\"deploy\":\"staging\"}\n");
//! # Ok::<(), automode_transcript::TooLong>(())
//! ```

mod budget;
mod builtin;
mod code;
mod entry;
mod history;
mod lines;
mod statements;
mod text;
mod tools;
mod transcriber;

pub use budget::{Budget, TooLong};
pub use entry::Format;
pub use tools::{Projection, ProjectionError, Projector, Tools};
pub use transcriber::{Follower, Transcriber, Transcript};
