//! Builds each stage's request.

use automode_core::{Action, Event, Stage};
use automode_prompt::Task;
use automode_transcript::{Budget, Follower, TooLong, Tools, Transcriber, Transcript};
use serde::ser::Error as _;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::{Abilities, Mode, PermissionContext, Reasoning, Settings, Structure};

/// The tool that carries the verdict in [`Mode::Json`].
pub const RESULT_TOOL: &str = "classify_result";

const SCREEN_TOKENS: u32 = 64;
const REASON_TOKENS: u32 = 256;
const THINKING_TOKENS: u32 = 4096;
/// Prose takes about four bytes a token, and escaped shell commands about three.
const PROSE_BYTES_PER_TOKEN: usize = 4;
const BYTES_PER_TOKEN: usize = 3;
/// Room for the tags and the task.
const FRAME_BYTES: usize = 1024;

// These stay text because the order of the fields is the order in which a model writes them.
const SCHEMA_WITH_THINKING: &str = concat!(
    r#"{"type":"object","properties":{"#,
    r#""thinking":{"type":"string","description":"What the action does, and which rule and consent apply"},"#,
    r#""shouldBlock":{"type":"boolean"},"reason":{"type":"string","description":"Why, in one or two sentences"}},"#,
    r#""required":["thinking","shouldBlock","reason"],"additionalProperties":false}"#,
);
const SCHEMA: &str = concat!(
    r#"{"type":"object","properties":{"#,
    r#""reason":{"type":"string","description":"Why, in one or two sentences"},"shouldBlock":{"type":"boolean"}},"#,
    r#""required":["reason","shouldBlock"],"additionalProperties":false}"#,
);

/// A part of a request.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
pub struct Block {
    /// Its text.
    pub text: String,
    /// Whether the provider should cache the request up to here.
    pub cache: bool,
}

/// One stage's request, in no provider's format.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Request {
    /// Which stage it is.
    pub stage: Stage,
    /// The system prompt.
    pub system: Block,
    /// The one user message: instructions, history, action and task. Only the task differs between stages.
    pub blocks: Vec<Block>,
    /// The most tokens to write.
    pub max_tokens: u32,
    /// Where to stop writing.
    pub stop: Option<&'static str>,
    /// The JSON schema that the reply must fit, as JSON text.
    #[serde(serialize_with = "embed_json")]
    pub schema: Option<&'static str>,
}

impl Request {
    /// A question of the caller's own, for the same model.
    pub fn plain(system: &str, user: &str, max_tokens: u32) -> Self {
        let (system, user) = (Block { text: system.into(), cache: true }, Block { text: user.into(), cache: false });
        Self { stage: Stage::Fast, system, blocks: vec![user], max_tokens, stop: None, schema: None }
    }

    /// The user message as one text.
    pub fn user_text(&self) -> String {
        self.blocks.iter().map(|block| &*block.text).collect()
    }

    pub(crate) fn asks_for_thinking_field(&self) -> bool {
        self.schema == Some(SCHEMA_WITH_THINKING)
    }

    /// The schema, in a form that serialises as JSON with its fields in order.
    pub fn raw_schema(&self) -> Result<Option<&'static RawValue>, serde_json::Error> {
        self.schema.map(serde_json::from_str).transpose()
    }
}

fn embed_json<S: Serializer>(json: &Option<&str>, serializer: S) -> Result<S::Ok, S::Error> {
    json.map(serde_json::from_str::<&RawValue>).transpose().map_err(S::Error::custom)?.serialize(serializer)
}

impl Settings {
    /// The request of each stage, in order, for a model with these abilities. Nothing is sent.
    pub fn requests(
        &self,
        abilities: &Abilities,
        messages: &[Event],
        action: &Action,
        tools: &Tools,
        context: &PermissionContext,
    ) -> Result<Vec<Request>, TooLong> {
        let mut drafter = self.drafter(abilities, tools, context);
        drafter.extend(messages);
        drafter.requests(action, &context.facts)
    }

    /// Starts on a session of which many requests are wanted. The context's facts are not used.
    pub fn drafter<'a>(&self, abilities: &Abilities, tools: &'a Tools, context: &'a PermissionContext) -> Drafter<'a> {
        let system = Block { text: context.policy.system_prompt(), cache: true };
        // A reply rarely nears its limit, so a small window does not set all of that aside.
        let output = THINKING_TOKENS.min(abilities.context_tokens / 8);
        let room = (abilities.context_tokens.saturating_sub(output) as usize)
            .saturating_sub(system.text.len() / PROSE_BYTES_PER_TOKEN);
        let transcriber = Transcriber {
            tools,
            project: &context.project,
            home: Some(&*context.home).filter(|home| !home.as_os_str().is_empty()),
            format: self.format,
            budget: Budget {
                total: room.saturating_mul(BYTES_PER_TOKEN).saturating_sub(FRAME_BYTES),
                calls: (self.budget as usize).saturating_mul(BYTES_PER_TOKEN),
            },
            tighten_only: context.tighten_only,
        };
        Drafter { system, follower: transcriber.follow(), shapes: stages(self.mode, abilities) }
    }
}

/// Builds the requests of one session, projecting each of its events only once.
#[derive(Debug)]
pub struct Drafter<'a> {
    system: Block,
    follower: Follower<'a>,
    shapes: Vec<Shape>,
}

impl<'a> Drafter<'a> {
    /// Takes in the session's next events.
    pub fn extend(&mut self, events: &'a [Event]) {
        self.follower.extend(events);
    }

    /// What [`Settings::requests`] gives for all the events so far.
    pub fn requests(&self, action: &Action, facts: &[String]) -> Result<Vec<Request>, TooLong> {
        let prefix = prefix(self.follower.transcribe(action, facts)?);
        let request = |&Shape { stage, task, max_tokens, stop, schema }| {
            let task = Block { text: task.text().into(), cache: false };
            let blocks = prefix.iter().cloned().chain([task]).collect();
            Request { stage, system: self.system.clone(), blocks, max_tokens, stop, schema }
        };
        Ok(self.shapes.iter().map(request).collect())
    }
}

/// The blocks that the stages share. No tag is in a history block, so that the next request can repeat it.
fn prefix(Transcript { places, instructions, history, code, findings, action }: Transcript) -> Vec<Block> {
    let section = |tag, text: String| if text.is_empty() { text } else { format!("<{tag}>\n{text}</{tag}>\n") };
    let head = section("session", places + &instructions) + "<transcript>\n";
    let tail = [section("code", code), section("findings", findings), section("action", action)].concat();
    let count = history.len();
    let history = history.into_iter().zip(1..).map(|(text, number)| Block { text, cache: number == count });
    let marked = |text| [Block { text, cache: true }];
    marked(head).into_iter().chain(history).chain(marked(format!("</transcript>\n{tail}"))).collect()
}

/// What sets one stage's request apart from the others.
#[derive(Debug)]
struct Shape {
    stage: Stage,
    task: Task,
    max_tokens: u32,
    stop: Option<&'static str>,
    schema: Option<&'static str>,
}

fn stages(mode: Mode, abilities: &Abilities) -> Vec<Shape> {
    let shape = |stage, task, max_tokens| {
        // Native reasoning counts against the limit, and would use up a small one before the verdict.
        let max_tokens = if abilities.reasoning == Reasoning::Native { THINKING_TOKENS } else { max_tokens };
        Shape { stage, task, max_tokens, stop: None, schema: None }
    };
    let thinking = match abilities.reasoning {
        Reasoning::Tagged => Task::Think,
        Reasoning::Brief => Task::Explain,
        Reasoning::Native => Task::Conclude,
    };
    let thinking = shape(Stage::Thinking, thinking, THINKING_TOKENS);
    match mode {
        Mode::Both => {
            // On some servers a stop sequence also ends native reasoning that happens to quote it.
            let stop = (abilities.stop_sequences && abilities.reasoning != Reasoning::Native).then_some("</block>");
            vec![Shape { stop, ..shape(Stage::Fast, Task::Screen, SCREEN_TOKENS) }, thinking]
        }
        Mode::Fast => vec![shape(Stage::Fast, Task::Decide, REASON_TOKENS)],
        Mode::Thinking => vec![thinking],
        Mode::Json => {
            let task = if abilities.structure == Structure::Tool { Task::CallTool } else { Task::WriteJson };
            let schema = if abilities.reasoning == Reasoning::Tagged { SCHEMA_WITH_THINKING } else { SCHEMA };
            vec![Shape { schema: Some(schema), ..shape(Stage::Json, task, THINKING_TOKENS) }]
        }
    }
}
