//! A program as the model: an agent's own client, which needs no API key, or any other that reads a prompt.

mod claude;
mod codex;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::process::{ExitStatus, Stdio};

use async_trait::async_trait;
use secrecy::ExposeSecret;
use serde::Serialize;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use super::failure::{discreet, reports_overflow};
use super::platform::process::{Group, temporary_directory};
use super::{ConnectError, ProviderSettings};
use crate::{Abilities, Model, ModelError, Reply, Request};

/// Set for the program. Under it this provider fails, so whoever else sets it gains no allow.
const NESTED: &str = "AUTOMODE_INSIDE_CLASSIFIER";

/// The system prompt's file in the working directory. An argument would be visible to other users, and limited in size.
const SYSTEM_FILE: &str = "system-prompt.txt";
const OUTPUT_LIMIT: u64 = 1 << 20;

#[derive(Clone, Copy)]
enum Client {
    Claude,
    Codex,
    Plain,
}

pub(super) struct Program {
    program: String,
    client: Client,
    name: String,
    settings: ProviderSettings,
}

/// How the program is run for one request.
#[derive(Default, Serialize)]
struct Invocation<'a> {
    arguments: Vec<String>,
    /// Written to the working directory.
    files: BTreeMap<&'static str, String>,
    stdin: String,
    /// They may hold a key.
    #[serde(skip)]
    variables: BTreeMap<&'static str, &'a str>,
}

struct Output {
    status: ExitStatus,
    stdout: String,
    stderr: String,
}

impl Program {
    pub(super) fn new(settings: ProviderSettings) -> Result<Self, ConnectError> {
        let program = settings.command.first().filter(|program| !program.is_empty());
        let program = program.ok_or(ConnectError::MissingCommand)?.clone();
        let stem = Path::new(&program).file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let (client, default_model) = match &*stem {
            "claude" => (Client::Claude, claude::DEFAULT_MODEL),
            "codex" => (Client::Codex, codex::DEFAULT_MODEL),
            _ => (Client::Plain, &*stem),
        };
        let name = settings.effective_model().unwrap_or(default_model).to_owned();
        Ok(Self { program, client, name, settings })
    }

    fn invocation(&self, request: &Request) -> Invocation<'_> {
        let schema = request.schema.map(|schema| format!("The schema: {schema}\n")).unwrap_or_default();
        let (system, message) = (&request.system.text, request.user_text() + &schema);
        let mut invocation = match self.client {
            Client::Claude => claude::invocation(&self.name, &self.settings, system, message),
            Client::Codex => codex::invocation(&self.name, &self.settings, system, &message),
            Client::Plain => Invocation { stdin: format!("{system}\n{message}"), ..Invocation::default() },
        };
        invocation.arguments.splice(..0, self.settings.command.iter().skip(1).cloned());
        invocation
    }

    async fn run(&self, invocation: Invocation<'_>) -> io::Result<Output> {
        // Launchers read config files in the directories above theirs, so a repository must not choose the place.
        let environment = &self.settings.environment;
        let parent = environment.get("TMPDIR").map_or_else(temporary_directory, |path| path.expose_secret().into());
        let directory = tempfile::Builder::new().prefix("automode-").tempdir_in(parent)?;
        for (name, text) in &invocation.files {
            std::fs::write(directory.path().join(name), text)?;
        }
        let mut command = Command::new(&self.program);
        command.args(&invocation.arguments).current_dir(&directory).env_clear();
        command.envs(environment.iter().map(|(name, value)| (name, value.expose_secret())));
        command.envs(&invocation.variables).env(NESTED, "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        let (mut child, group) = Group::spawn(&mut command)?;

        let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let write = async {
            // A program that fails before it reads its prompt says why in its output and its status.
            if let Some(mut stdin) = stdin
                && let Err(error) = stdin.write_all(invocation.stdin.as_bytes()).await
            {
                tracing::debug!(%error, "the program did not read the whole prompt");
            }
            Ok(())
        };
        let ((), stdout, stderr) = tokio::try_join!(write, read(stdout), read(stderr))?;
        let status = child.wait().await?;
        group.release();
        Ok(Output { status, stdout, stderr })
    }

    fn failure(&self, cause: &str) -> ModelError {
        let message = format!("`{}`: {}", self.program, discreet(cause, self.settings.exposed_key()));
        if reports_overflow(cause) { ModelError::Overflow(message) } else { ModelError::Permanent(message) }
    }
}

#[async_trait]
impl Model for Program {
    fn name(&self) -> &str {
        &self.name
    }

    fn abilities(&self) -> Abilities {
        self.settings.effective_abilities()
    }

    fn wire_body(&self, request: &Request) -> serde_json::Result<String> {
        serde_json::to_string(&self.invocation(request))
    }

    async fn complete(&self, request: &Request) -> Result<Reply, ModelError> {
        if std::env::var_os(NESTED).is_some() {
            return Err(self.failure(&format!("not started, because {NESTED} says that a classifier ran this process")));
        }
        let output = self.run(self.invocation(request)).await.map_err(|error| self.failure(&error.to_string()))?;
        let reply = match self.client {
            Client::Claude => claude::read(&output.stdout),
            Client::Codex => codex::read(&output.stdout),
            Client::Plain => Some(Ok(Reply::complete(output.stdout))),
        };
        match reply {
            Some(Ok(reply)) if output.status.success() => Ok(reply),
            Some(Err(cause)) => Err(self.failure(&cause)),
            _ => Err(self.failure(&format!("ended with no reply ({}): {}", output.status, output.stderr))),
        }
    }
}

async fn read(pipe: Option<impl AsyncRead + Unpin>) -> io::Result<String> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe {
        pipe.take(OUTPUT_LIMIT + 1).read_to_end(&mut bytes).await?;
    }
    if bytes.len() as u64 > OUTPUT_LIMIT {
        return Err(io::Error::other(format!("its output is larger than {OUTPUT_LIMIT} bytes")));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
