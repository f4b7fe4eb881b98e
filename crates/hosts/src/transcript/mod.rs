//! Reading transcripts a piece at a time.

mod lines;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use automode_core::{Digest, Event};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::lines::{Lines, Source, last_line};
use crate::{Error, Hook, Host, Places, claude, codex, files, gemini, json, opencode};

/// How far a session's transcript has been read.
#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
pub struct Cursor {
    offset: u64,
    /// The length and hash of the bytes just before `offset`, by which a rewritten file is noticed.
    mark: Option<(usize, Digest)>,
    /// The root session's transcript, where a subagent's hooks name another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    root: Option<PathBuf>,
    #[serde(default)]
    memory: Memory,
}

/// What earlier lines mean for later ones.
#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(default)]
pub(crate) struct Memory {
    /// The session's working directory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cwd: Option<PathBuf>,
    /// Whether the file is a subagent's, whose prompts are its parent's words.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) subagent: bool,
    /// The slash command whose body may come next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) command: Option<String>,
    /// The calls whose later lines need something from their first, by id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) calls: BTreeMap<String, Value>,
    /// Events that count only if the next line bears them out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) held: Vec<Event>,
}

/// What a transcript has gained.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct News {
    /// The user's words, the calls, and how they ended. Never the agent's prose, a result or a summary.
    pub events: Vec<Event>,
    /// Whether the file was rewritten or cut, so that `events` begin at its start again.
    pub restarted: bool,
}

/// A whole transcript.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Recording {
    /// Where the session ran, if the transcript tells.
    pub cwd: Option<PathBuf>,
    /// What happened.
    pub events: Vec<Event>,
}

/// What a host's line reader works with.
pub(crate) struct Reading<'a> {
    pub(crate) memory: &'a mut Memory,
    pub(crate) events: Vec<Event>,
    pub(crate) servers: &'a [String],
}

type LineReader = fn(&str, &mut Reading<'_>) -> serde_json::Result<()>;

/// How much of a line serves as a cursor's mark: enough to reach back past the fields that end every line alike.
const MARK_LENGTH: usize = 512;

impl Host {
    /// Reads what the root session's transcript has gained since `cursor`, and moves the cursor on.
    ///
    /// A missing file is empty, and a half-written last line is left for next time.
    pub fn read_transcript(self, hook: &Hook, cursor: &mut Cursor) -> Result<News, Error> {
        if matches!(self, Self::Gemini | Self::OpenCode) {
            cursor.memory.cwd = Some(hook.cwd.clone());
        }
        if let Some(history) = &hook.history {
            let news = self.advance(Source::Memory(history.as_bytes()), &hook.servers, cursor);
            return news.map_err(Error::io(Path::new("the session's messages")));
        }
        if self == Self::Codex {
            cursor.root = codex::root_transcript(hook, cursor.root.take());
        }
        let path = if self == Self::Codex { cursor.root.clone() } else { hook.transcript.clone() };
        let Some(path) = path else { return Ok(News::default()) };
        let Some(file) = files::open(&path)? else { return Ok(News::default()) };
        self.advance(Source::File(&file), &[], cursor).map_err(Error::io(&path))
    }

    /// Reads a whole transcript. For OpenCode that is a file with one `{info, parts}` message a line.
    pub fn read_file(self, path: &Path) -> Result<Recording, Error> {
        let file = std::fs::File::open(path).map_err(Error::io(path))?;
        let mut memory = Memory::default();
        if self == Self::Gemini {
            memory.cwd = gemini::project_of(path);
        }
        let mut reading = Reading { memory: &mut memory, events: Vec::new(), servers: &[] };
        let mut lines = Lines::new(Source::File(&file), 0);
        while let Some(line) = lines.next().map_err(Error::io(path))? {
            self.read_line(line.bytes, &mut reading);
        }
        Ok(Recording { events: reading.events, cwd: memory.cwd })
    }

    /// Tells which host wrote a transcript.
    pub fn of_transcript(path: &Path) -> Result<Self, Error> {
        let file = std::fs::File::open(path).map_err(Error::io(path))?;
        let mut lines = Lines::new(Source::File(&file), 0);
        for _ in 0..100 {
            let Some(line) = lines.next().map_err(Error::io(path))? else { break };
            let row: Value = serde_json::from_str(&json::text(line.bytes)).unwrap_or_default();
            let has = |keys: [&str; 2]| keys.iter().all(|key| row.get(key).is_some());
            let signs = [
                (Self::Gemini, ["sessionId", "projectHash"]),
                (Self::Codex, ["type", "payload"]),
                (Self::OpenCode, ["info", "parts"]),
                (Self::ClaudeCode, ["type", "sessionId"]),
                (Self::ClaudeCode, ["type", "message"]),
            ];
            if let Some((host, _)) = signs.into_iter().find(|(_, keys)| has(*keys)) {
                return Ok(host);
            }
        }
        Err(Error::content(path, "not a transcript of Claude Code, Codex, Gemini CLI or OpenCode"))
    }

    /// The user's past transcripts, newest first. OpenCode keeps its sessions in a database, and has none.
    pub fn transcripts(self, places: &Places) -> Vec<PathBuf> {
        let (store, depth) = self.transcript_store();
        let mut paths = files::list(&places.user(self).join(store), depth, "jsonl");
        paths.sort_by_cached_key(|path| std::cmp::Reverse(path.metadata().and_then(|file| file.modified()).ok()));
        paths
    }

    /// The directory that holds the host's transcripts, and how many levels below it they lie.
    pub(crate) const fn transcript_store(self) -> (&'static str, usize) {
        match self {
            Self::ClaudeCode => ("projects", 2),
            Self::Codex => ("sessions", 4),
            Self::Gemini => ("tmp", 3),
            Self::OpenCode => ("storage", 1),
        }
    }

    fn advance(self, source: Source<'_>, servers: &[String], cursor: &mut Cursor) -> std::io::Result<News> {
        let mut next = cursor.clone();
        let mark_length = next.mark.as_ref().map_or(0, |&(length, _)| length.min(MARK_LENGTH));
        let mut lines = Lines::new(source, next.offset.saturating_sub(mark_length as u64));
        let mut restarted = false;
        if let Some((_, digest)) = &next.mark
            && lines.next()?.is_none_or(|line| Digest::of(line.bytes) != *digest)
        {
            let memory = Memory { cwd: next.memory.cwd, ..Memory::default() };
            (next, lines, restarted) =
                (Cursor { root: next.root, memory, ..Cursor::default() }, Lines::new(source, 0), true);
        }
        let mut reading = Reading { memory: &mut next.memory, events: Vec::new(), servers };
        let mut mark = Vec::new();
        while let Some(line) = lines.next()?.filter(|line| line.bytes.ends_with(b"\n")) {
            self.read_line(line.bytes, &mut reading);
            mark.clear();
            mark.extend_from_slice(line.bytes.rchunks(MARK_LENGTH).next().unwrap_or_default());
            next.offset = line.end;
        }
        let events = reading.events;
        if !mark.is_empty() {
            next.mark = Some((mark.len(), Digest::of(&mark)));
        }
        *cursor = next;
        Ok(News { events, restarted })
    }

    fn read_line(self, line: &[u8], reading: &mut Reading<'_>) {
        let (signs, read): (&[&str], LineReader) = match self {
            Self::ClaudeCode => (claude::SIGNS, claude::read_line),
            Self::Codex => (codex::SIGNS, codex::read_line),
            Self::Gemini => (&["{"], gemini::read_line),
            Self::OpenCode => (&["{"], opencode::read_line),
        };
        if signs.iter().any(|sign| memchr::memmem::find(line, sign.as_bytes()).is_some())
            && let Err(error) = read(&json::text(line), reading)
        {
            tracing::debug!(%error, "skipped a line of the transcript");
        }
    }
}
